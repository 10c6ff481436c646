"""Reducing a statement about families to statements about numbers and fixed networks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.rules.families.paths import Path, member_of, paths, term
from relucheck.kernel.rules.families.realizations import blocks_of, sides
from relucheck.kernel.verdicts import Refusal
from relucheck.language import Expr, Link, Statement, families
from relucheck.language.expr import conjuncts, free_indices, make, num, rebuild, substitute, var, variables, walk
from relucheck.language.values import whole_numbers
from relunet.recipes import Family
from relunet.shapes import Shape


@dataclass(frozen=True)
class Offer:
    """An instance of a lemma or of the induction hypothesis: `fact` may be assumed once `condition` is proved."""

    condition: Statement
    fact: Expr


@dataclass(frozen=True)
class Obligation:
    statement: Statement
    offers: Sequence[Offer] = ()

    def using(self, offers: Iterable[Offer]) -> Statement:
        return _within(self.statement, [offer.fact for offer in offers], self.statement.links)


def check_form(statement: Statement) -> None:
    if any(part.op in families.OPERATIONS for part in walk(*statement.hypotheses)):
        raise Refusal("a hypothesis cannot speak of a symbolic size: conclude 'i > depth(M) or ...' instead")
    if any(
        part.op in (*families.SIZES, "image", "vector") and free_indices(part) for part in walk(statement.conclusion)
    ):
        raise Refusal("a symbolic size cannot depend on the index of a sum")


def obligations(statement: Statement, lemmas: Sequence[Statement], induction: str | None) -> list[Obligation]:
    """Statements that together, and with the lemmas, imply `statement`.

    With `induction`, each recursive family that it names is unfolded once, and the statement itself is on offer
    wherever that integer variable is smaller and not negative.
    """
    for each in (statement, *lemmas):
        check_form(each)
    if induction is not None and statement.variables.get(induction) != "int":
        raise Refusal("an induction runs over an integer variable")
    identities = {link: parts for link in statement.links if (parts := sides(link.formula))}
    others = [link for link in statement.links if link not in identities]

    cited = {_kind(size) for lemma in lemmas for size in _sizes(lemma)}

    def follow(path: Path) -> list[Link]:
        for of, vector, _ in identities.values():
            shape = _shape(path, of, False)
            path.require(shape.inputs, "==", vector.args[0])
            path.require(shape.outputs, "==", 1)
        return [Link(text, _unfolded(path, formula, induction is not None, cited)) for text, formula in others]

    followed = list(paths(follow))
    found = _required(statement, [path for path, _ in followed])
    for path, links in followed if others else ():
        offers = [offer for lemma in lemmas for offer in _offers(statement, path, lemma, None)]
        offers += _offers(statement, path, statement, induction) if induction else []
        found.append(Obligation(_within(statement, path.facts, links), offers))
    for of, _, fold in identities.values():
        found += map(Obligation, blocks_of(member_of(of), fold, set()))
    named = list(dict.fromkeys(member_of(part).family for part in walk(statement.conclusion) if part.op == "family"))
    for family in named:
        found += _well_formed(family, named)
    return found


def _shape(path: Path, of: Expr, deeply: bool) -> Shape:
    """Its sizes must be allowed. That the recipe then fits together is left to `_well_formed`."""
    member = member_of(of)
    member.require_sizes(path)
    path.trusting = True
    shape = (member.unfolded(path) if deeply else member).shape(path)
    path.trusting = False
    return shape


def _within(statement: Statement, facts: Iterable[Expr], links: Iterable[Link]) -> Statement:
    """The statement with more hypotheses and another conclusion. Their new variables are sizes, so natural numbers."""
    facts, links = conjuncts(*facts), tuple(links)
    new = [name for name in variables(*facts, *(link.formula for link in links)) if name not in statement.variables]
    hypotheses = (*statement.hypotheses, *(make("le", num(0), var(name)) for name in new), *facts)
    kinds = {**statement.variables, **dict.fromkeys(new, "int")}
    return replace(statement, variables=kinds, hypotheses=hypotheses, links=links)


def _links(formulas: Iterable[Expr]) -> list[Link]:
    return [Link(repr(formula), formula) for formula in dict.fromkeys(formulas)]


def _required(statement: Statement, followed: Iterable[Path]) -> list[Obligation]:
    groups: dict[tuple[Expr, ...], list[Expr]] = {}
    for facts, formula in (entry for path in followed for entry in path.required):
        groups.setdefault(facts, []).append(formula)
    return [Obligation(_within(statement, facts, _links(formulas))) for facts, formulas in groups.items()]


def _without_sizes(formula: Expr, size: Callable[[Expr], Expr]) -> Expr:
    done: dict[Expr, Expr] = {}
    for part in walk(formula):
        if part.op == "vector":
            raise Refusal("of a vector of symbolic length, only 'M(x) == max(x)' and its like can be proved")
        rebuilt = rebuild(part, [done[arg] for arg in part.args]) if part.args else part
        done[part] = size(rebuilt) if part.op in families.SIZES else rebuilt
    return done[formula]


def _sizes(statement: Statement) -> list[Expr]:
    return [part for part in walk(statement.conclusion) if part.op in families.SIZES]


def _kind(size: Expr) -> tuple[str, str]:
    return size.op, size.args[0].value


def _unfolded(path: Path, formula: Expr, deeply: bool, cited: set[tuple[str, str]]) -> Expr:
    """The formula with its sizes by the shape rules. Outside an induction, those that lemmas speak of stay unknown."""

    def size(part: Expr) -> Expr:
        of, *layer = part.args
        path.need(make("and", *whole_numbers(tuple(layer)), *(make("le", num(0), i) for i in layer)))
        if _kind(part) in cited and not deeply:
            member_of(of).require_sizes(path)
            return path.unknown(part)
        return term(families.measured(path, _shape(path, of, deeply), part.op, *layer))

    return _without_sizes(formula, size)


def _offers(statement: Statement, path: Path, known: Statement, decreasing: str | None) -> Iterator[Offer]:
    """The instances of `known` that speak of the path's unknown sizes. Any instance would be sound."""
    puts: dict[tuple[tuple[Expr, Expr], ...], None] = {}
    for pattern, size in ((pattern, size) for pattern in _sizes(known) for size in path.unknowns):
        if _kind(pattern) == _kind(size):
            pairs = zip((*pattern.args[0].args, *pattern.args[1:]), (*size.args[0].args, *size.args[1:]), strict=True)
            puts[tuple((old, new) for old, new in pairs if old.op == "var")] = None
    for put in map(dict, puts):
        if all(var(name) in put or name in statement.variables for name in known.variables):
            needed = whole_numbers(tuple(var(name) for name, kind in known.variables.items() if kind == "int"))
            needed += [formula for h in known.hypotheses for formula in (defined(h), h)]
            needed = [substitute(formula, put) for formula in needed] + [defined(new) for new in put.values()]
            if decreasing:
                smaller = put.get(var(decreasing), var(decreasing))
                needed += [make("le", num(0), smaller), make("lt", smaller, var(decreasing))]
            fact = _without_sizes(substitute(known.conclusion, put), path.variable)
            yield Offer(_within(statement, path.facts, _links(conjuncts(*needed))), fact)


def _well_formed(family: Family, named: list[Family]) -> list[Obligation]:
    """At all its sizes the recipe fits together. If recursive, it has the declared ends and recurs at smaller sizes.

    The recursive families that it names are added to `named`.
    """
    sizes = [var(name) for name in family.least]

    def follow(path: Path) -> None:
        shape = family.recipe(path, *sizes).shape(path)
        named.extend(dict.fromkeys(member.family for member in path.members if member.family not in named))
        if family.ends:
            for found, declared in zip((shape.inputs, shape.outputs), family.ends(*sizes), strict=True):
                path.require(found, "==", declared)
            for member in path.members:
                path.require(member.sizes[0], "<=", sizes[0] - 1)

    kinds = {name: "real" if least is None else "int" for name, least in family.least.items()}
    allowed = (
        make("lt" if least is None else "le", num(least or 0), var(name)) for name, least in family.least.items()
    )
    return _required(Statement(kinds, tuple(allowed), ()), [path for path, _ in paths(follow)])
