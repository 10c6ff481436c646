"""Identities such as `M(x) == max(x)` for a whole family.

Let f be a function in FOLDS, and g the one that joins its parts. A network *keeps* f if g(outputs) == f(inputs).

- A composition keeps f if the part that acts first keeps f, and the others keep g (Proposition 2.14 (iv)).
- Networks in parallel keep f if each does (Proposition 2.17 (iii)).
- The summing network keeps the sum (Proposition 2.23 (ii)).
- A family keeps f if its recipe does wherever the smaller members do, by induction.
- For a fixed network it is a statement about its weights, which must be proved.
"""

from collections.abc import Iterator

from relucheck.kernel.rules.families.paths import paths
from relucheck.kernel.verdicts import Refusal
from relucheck.language import Expr, Statement, parse
from relucheck.language.expr import var
from relucheck.language.families import FOLDS
from relunet.recipes import Composition, Family, Fixed, Member, Parallel, Recipe, Summation


def sides(formula: Expr) -> tuple[Expr, Expr, str] | None:
    """The family, the vector and the name f, if the formula says that the one maps the other to f of it."""
    for image, reduced in (formula.args, formula.args[::-1]) if formula.op == "eq" else ():
        if (image.op, reduced.op) == ("image", "reduced") and image.args[1] is reduced.args[0]:
            return image.args[0], image.args[1], reduced.value
    return None


def blocks_of(recipe: Recipe, f: str, assumed: set[tuple[Family, str]]) -> Iterator[Statement]:
    """Statements about fixed networks, from which it follows that the recipe keeps f."""
    match recipe:
        case Fixed(network):
            yield parse(f"x in R^{network.inputs} => {FOLDS[f]}(N(x)) == {f}(x)", {"N": network})
        case Composition([*later, first]):
            for part, kept in [(first, f), *((part, FOLDS[f]) for part in later)]:
                yield from blocks_of(part, kept, assumed)
        case Parallel(groups):
            for _, part in groups:
                yield from blocks_of(part, f, assumed)
        case Summation() if f == "sum":
            pass
        case Member(family):
            if (family, f) not in assumed:
                assumed.add((family, f))
                for _, unfolded in paths(lambda path: family.recipe(path, *map(var, family.least))):
                    yield from blocks_of(unfolded, f, assumed)
        case _:
            raise Refusal(f"no law says that this part of the network keeps {f}")
