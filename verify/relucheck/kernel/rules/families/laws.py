"""The laws of the network calculus that the rule takes on trust, by the kinds of parts in the recipes that it reads."""

from collections.abc import Iterator

from relucheck.kernel.rules.families.paths import member_of, paths
from relucheck.kernel.verdicts import Law
from relucheck.language import Statement, families
from relucheck.language.expr import var, walk
from relunet.recipes import Block, Composition, Family, Member, Parallel, Recipe, Summation

SHAPES = {
    Composition: Law("a composition of networks has the hidden layers of its parts, in turn (Proposition 2.14)"),
    Parallel: Law("the widths of networks in parallel add up (Proposition 2.17)"),
    Block: Law("each block of a family's recipe has the architecture that the recipe states"),
}
REALIZATIONS = {
    Composition: Law("a composition of networks realizes the composition of their functions (Proposition 2.14 (iv))"),
    Parallel: Law("networks in parallel act separately on their own inputs (Proposition 2.17 (iii))"),
    Summation: Law("the summing network adds its inputs (Proposition 2.23 (ii))"),
}


def shape_laws(statement: Statement) -> frozenset[str]:
    return frozenset(SHAPES[kind] for kind in _kinds(statement, families.SIZES) & SHAPES.keys())


def realization_laws(statement: Statement) -> frozenset[str]:
    """With them come the laws on shapes, by which the parts fit together."""
    kinds = _kinds(statement, ("image",))
    return frozenset(laws[kind] for laws in (SHAPES, REALIZATIONS) for kind in kinds & laws.keys())


def _kinds(statement: Statement, operations: tuple[str, ...]) -> set[type]:
    """Those in the recipes of the families to which the statement applies these operations."""
    members, seen = (
        [member_of(part.args[0]) for part in walk(statement.conclusion) if part.op in operations],
        set[Family](),
    )
    return {type(part) for member in members for part in _parts(member, seen)}


def _parts(recipe: Recipe, seen: set[Family]) -> Iterator[Recipe]:
    yield recipe
    match recipe:
        case Composition(parts):
            yield from (inner for part in parts for inner in _parts(part, seen))
        case Parallel(groups):
            yield from (inner for _, part in groups for inner in _parts(part, seen))
        case Member(family) if family not in seen:
            seen.add(family)
            for _, unfolded in paths(lambda path: family.recipe(path, *map(var, family.least))):
                yield from _parts(unfolded, seen)
