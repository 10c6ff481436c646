"""Suprema and maxima: they exist if they are bounded, lie above each value, and below each bound."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import laws
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Atom, Poly
from relucheck.kernel.rules.scalar.signs import NEGATIVE, NONZERO, POSITIVE, opposite, product_signs, sign_of
from relucheck.language import Expr
from relucheck.language.binders import fresh_index
from relucheck.language.expr import conjuncts, make, node, num, substitute, var, walk
from relucheck.language.operations import OPERATIONS
from relucheck.provers.general.goals import Fact, Goal, Move
from relucheck.provers.general.instances import candidates
from relucheck.provers.general.patterns import names_in, pattern_of
from relucheck.provers.general.rows import is_plain, rows_of
from relucheck.provers.general.tactics.logic.bounding import upper_bounds
from relucheck.provers.general.tactics.logic.connectives import chosen_names
from relucheck.provers.general.tactics.logic.hypotheses import instance_at
from relucheck.provers.scalar.sketches import Sketch, step
from relucheck.provers.scalar.solving import deep_atoms, solve

EXTREMES = ("greatest", "maximum")


def _upper(supremum: Expr, sequent: Sequent) -> Sketch | None:
    return step(sequent, "upper", supremum)


def _is_nested(terms: Sequence[Expr]) -> bool:
    """Then the values at which two suprema meet are not among the terms."""
    return any(part.op in EXTREMES for term in terms if term.op in EXTREMES for part in walk(term.args[0]))


def _is_opnorm(term: Expr) -> bool:
    """The tactics for matrices have better facts on these."""
    body = term.args[0].args[0] if term.op == "greatest" else term
    return body.op == "sqrt" and any(part.op == "entry" and part.args[0].op == "entry" for part in walk(body))


def members(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact]:
    """A supremum lies above its values at the terms at hand."""
    for supremum in (term for term in terms if term.op in EXTREMES and (goal.depth > 1 or not _is_opnorm(term))):
        bound = plain(conjuncts(laws.upper(supremum)[1])[0])
        for values in candidates(goal.context, bound, terms, 12, wide=_is_nested(terms), without=supremum):
            yield from instance_at(goal, bound, values, (), partial(_upper, supremum))


def effects(context: Context, p: Poly, signs: int, found: dict[Atom, int]) -> dict[Atom, int]:
    """For each atom, the ways in which something may move as it grows. `signs` are those for `p` itself."""
    for m, c in p:
        for atom, k in m:
            others = context.monomial(tuple(pair for pair in m if pair[0] is not atom))[1]
            own = context.monomial(((atom, 1),))[1] if k != 1 else POSITIVE
            slope = NONZERO if own & NEGATIVE else POSITIVE if k > 0 else NEGATIVE
            effect = product_signs(product_signs(signs, sign_of(c)), product_signs(others, slope)) & NONZERO
            found[atom] = found.get(atom, 0) | effect
            op = atom.expr.op if atom.op == "opaque" else atom.op
            rising = op in ("base", "max", "min") or (op in OPERATIONS and OPERATIONS[op].rising)
            for arg in atom.args:
                effects(context, arg, effect if rising else NONZERO, found)
    return found


def _harmful(goal: Goal, op: str) -> list[Atom]:
    """The suprema for which an upper bound helps."""
    context, found = goal.context, dict[Atom, int]()
    for formula in filter(is_plain, (plain(goal.formula, False), *context.facts, *context.choices)):
        if formula.height > 3:
            for p, _ in (literal for row in rows_of(context, formula) for literal in row.literals):
                effects(context, p, opposite(POSITIVE), found)
    return [atom for atom, signs in found.items() if atom.expr.op == op and signs & NEGATIVE]


def _mentions(goal: Goal, op: str) -> bool:
    return any(term.op == op for term in goal.near)


def _choosing(goal: Goal, maximum: Expr, names: list[str]) -> Sketch | None:
    (needed,), somewhere = laws.attained(maximum)
    sketch = goal.step("choose", somewhere, names) if goal.context.evident(plain(needed)) else None
    return sketch and sketch.then(0, lambda sequent: step(sequent, "attained", maximum))


def attaining(goal: Goal) -> Iterator[Move]:
    """Name an index at which a maximum is attained."""
    if not _mentions(goal, "maximum") or not (is_plain(goal.formula) or goal.formula.op == "any"):
        return
    if goal.formula.op == "eq" and any(map(_is_opened, goal.terms)):
        return
    harmful, context = _harmful(goal, "maximum"), goal.context
    written = {context.poly(term).atom: term for term in reversed(goal.near) if term.op == "maximum"}
    for maximum in (written.get(atom, atom.expr) for atom in harmful):
        if names := chosen_names(goal, maximum):
            yield Move(_choosing(goal, maximum, names), 0, forced=True)


def best_index(goal: Goal) -> Iterator[Move]:
    """If an inequality holds at one of finitely many integers, it holds where its gap is greatest."""
    if goal.formula.op != "any" or not goal.depth or (pattern := pattern_of(goal.formula)).kinds != ["int"]:
        return
    (x,), ends, i = pattern.unknowns, pattern.ends(pattern.unknowns[0]), fresh_index(goal.formula)
    if len(ends) == 2 and pattern.body.op in ("le", "lt") and pattern.triggers:
        low, high = pattern.body.args
        gap = make("add", *(side for side in (high, -low) if x.value in names_in(side)))
        maximum = node("maximum", (substitute(gap, {x: i}), node("range", (i, *ends))))
        if (names := chosen_names(goal, maximum)) and (sketch := _choosing(goal, maximum, names)):
            yield Move(sketch.then(1, lambda chosen: step(chosen, "exhibit", [var(names[0])])))


def _isolated(context: Context, gap: Poly, atom: Atom) -> tuple[Poly, Poly] | None:
    """A monomial c and a polynomial r without the atom, such that the gap is r - c*atom."""
    own = [(m, c) for m, c in gap if (atom, 1) in m]
    rest = gap - Poly(dict(own))
    if not own or atom in effects(context, rest, POSITIVE, {}):
        return None
    return Poly({tuple(pair for pair in m if pair[0] is not atom): -c for m, c in own}), rest


def _bound(context: Context, gap: Poly, atom: Atom) -> Expr | None:
    """The gap is at least 0 if the atom is at most this."""
    if not (parts := _isolated(context, gap, atom)) or not context.at_least_zero(parts[0]):
        return None
    c, rest = parts
    if len(c) == 1:
        quotient = rest * c**-1
        if all(k > 0 or context.positive(Poly.product([(a, 1)])) for m, _ in quotient for a, k in m):
            return quotient.expr
    return rest.expr / c.expr if context.positive(c) else None


def _solved(context: Context, gap: Poly, atom: Atom) -> Expr | None:
    """The same, for an atom that stands under a root, a power or a logarithm."""
    if effects(context, gap, POSITIVE, {}).get(atom) == POSITIVE:
        return None
    x = var("#supremum")
    others = [make("lt", num(0), other.expr) for other in gap.atoms if other.expr.op in EXTREMES and other is not atom]
    for assumed in ([], [make("le", num(0), x)], others):
        inner = context.assuming(*assumed)
        found = solve(inner, inner.poly(substitute(gap.expr, {atom.expr: x})), x.value)
        if found and found[1] < 0:
            return found[0].expr
    rest = Poly({m: c for m, c in gap if m != ((atom, 2),)})
    square = gap.terms.get(((atom, 2),), 0)
    return make("sqrt", rest.expr / -square) if square < 0 and atom not in rest.atoms else None


def _is_opened(term: Expr) -> bool:
    """A maximum too, if its values have binders: their tactics look only at the goal."""
    inner = walk(term.args[0]) if term.op == "maximum" else ()
    return term.op == "greatest" or any(part.op in ("greatest", "sum", "expect", "area") for part in inner)


def bounded(goal: Goal) -> Iterator[Move]:
    """To bound a supremum, bound each value."""
    if goal.formula.op != "le" or not any(map(_is_opened, goal.terms)):
        return
    context, gap = goal.context, goal.context.gap(goal.formula)
    written = {context.poly(term).atom: term for term in goal.terms if _is_opened(term)}
    for atom in (atom for atom in deep_atoms(gap) if _is_opened(atom.expr)):
        supremum = written.get(atom, atom.expr)
        if bound := _bound(context, gap, atom) or _solved(context, gap, atom):
            if plain(make("le", supremum, bound)) not in context.hypotheses:
                yield Move(goal.step("least", supremum, bound), 0)
            return
        if (parts := _isolated(context, gap, atom)) and context.at_least_zero(parts[0]) and parts[0].constant is None:
            yield Move(goal.step("cases", make("lt", num(0), parts[0].expr)), 0)
            return


def at_one_value(goal: Goal) -> Iterator[Move]:
    """To bound a supremum of sums from below, take one of its values. The tactics for sums look only at the goal."""
    extremes = [term for term in goal.terms if term.op in EXTREMES] if goal.formula.op == "le" else []
    if len(extremes) != 1 or _is_opnorm(supremum := extremes[0]) or all(x.op != "sum" for x in walk(supremum)):
        return
    if all(x.op != "sum" for x in walk(substitute(goal.formula, {supremum: num(0)}))):
        return
    atom = goal.context.poly(supremum).atom
    if atom and effects(goal.context, goal.context.gap(goal.formula), POSITIVE, {}).get(atom) == POSITIVE:
        for fact in islice(members(goal, goal.terms), 1):
            if fact.formula.op == "le" and fact.formula.args[1] is supremum:
                there = substitute(goal.formula, {supremum: fact.formula.args[0]})
                yield Move(goal.using([goal.claim(there, goal.depth), fact]), 0)


def with_its_bound(goal: Goal) -> Iterator[Move]:
    """Where a supremum is to exist and to lie below something, one step shows both."""
    if goal.formula.op != "and":
        return
    context, parts = goal.context, goal.formula.args
    first = next((part for part in parts if part.op != "all" and not context.evident(part)), None)
    if first and first.op == "exists" and (supremum := first.args[0]).op == "greatest":
        atom = context.poly(supremum).atom
        for gap in (context.gap(part) for part in parts if part.op in ("le", "lt", "eq") and atom):
            alone = sum(other.expr.op == "greatest" for other in gap.atoms) == 1
            if atom and alone and (bound := _bound(context, gap, atom) or _bound(context, -gap, atom)):
                yield Move(goal.using([goal.law("least", supremum, bound)]), 0)
                return


def existence(goal: Goal) -> Iterator[Move]:
    if goal.formula.op == "exists" and (supremum := goal.formula.args[0]).op == "greatest":
        for bound in upper_bounds(goal, supremum):
            yield Move(goal.step("least", supremum, bound), 0)


def ceilings(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    """A supremum lies below what the hypotheses say of each value."""
    if any(h.op == "all" for h in goal.context.predicates):
        for supremum in (term for term in terms if term.op in EXTREMES and not _is_opnorm(term)):
            if pattern_of(plain(conjuncts(laws.upper(supremum)[1])[0])).triggers:
                for bound in upper_bounds(goal, supremum, exactly=True):
                    yield goal.law("least", supremum, bound)
