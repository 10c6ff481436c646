"""Instances of the quantified hypotheses that speak of given random terms."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product

from relucheck.kernel.rules.scalar.context import SIGNS, Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.language import Expr
from relucheck.language.binders import kinds
from relucheck.language.expr import conjuncts, free_indices, make, num, opened, substitute, var, variables, walk
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.tactics.probability.terms import OUTCOME, body, is_random, means_in, split, within
from relucheck.provers.scalar.sketches import Sketch

MAX_INSTANCES = 8


def holes_of(formula: Expr) -> list[Expr]:
    return [var(f"#hole {k}") for k in range(len(formula.args) - 1)]


def matches(pattern: Expr, term: Expr, holes: Sequence[Expr], found: dict[Expr, Expr]) -> bool:
    """Whether the term is the pattern with values for its holes. These go to `found`."""
    if pattern in holes:
        return found.setdefault(pattern, term) is term
    if pattern.op == "add" and len(pattern.args) == 2 and pattern.args[0] in holes and pattern.args[1].op == "num":
        shifted = term.op == "add" and len(term.args) == 2 and term.args[1] is pattern.args[1]
        return matches(pattern.args[0], term.args[0] if shifted else term - pattern.args[1], holes, found)
    if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
        return False
    return all(matches(a, b, holes, found) for a, b in zip(pattern.args, term.args, strict=True))


def _calls(*roots: Expr) -> list[Expr]:
    """The calls and entries, with `OUTCOME` for every outcome, that hold no other bound index."""
    parts = list(walk(*roots))
    outcomes = {part.args[-1].args[0] for part in parts if part.op in ("expect", "surely", "independent")}
    put = dict.fromkeys(outcomes, OUTCOME)
    calls = (part for part in parts if part.op in ("call", "entry"))
    return list(dict.fromkeys(substitute(call, put) for call in calls if _only_outcomes(call, outcomes)))


def _only_outcomes(call: Expr, outcomes: set[Expr]) -> bool:
    """An index that is an outcome in one place may be a position in another."""
    last = {part.args[-1] for part in walk(call) if part.op == "call"}
    others = {arg for part in walk(call) for arg in (part.args[:-1] if part.op == "call" else part.args)}
    return free_indices(call) <= (outcomes & last) - others


def values_for(formula: Expr, terms: Sequence[Expr]) -> Iterator[list[Expr]]:
    """Values for the indices of an `all` at which it has calls of the terms. An index in no call stays a hole."""
    holes = holes_of(formula)
    options: dict[Expr, dict[Expr, None]] = {hole: {} for hole in holes}
    patterns = [call for call in _calls(opened(formula, *holes).args[0]) if set(holes).intersection(walk(call))]
    for pattern, call in product(patterns, _calls(*terms)):
        if matches(pattern, call, holes, found := dict[Expr, Expr]()):
            for hole, value in found.items():
                options[hole][value] = None
    if kinds(formula) == ["real", "real"] and all(
        options.values()
    ):  # As in a Lipschitz condition, which needs a second point.
        options[holes[1]][num(0)] = None
    fixed = set(walk(*patterns))
    choices = (options[hole] if hole in fixed else [hole] for hole in holes)
    return map(list, islice(product(*choices), MAX_INSTANCES))


def _cores(context: Context, term: Expr) -> list[Poly]:
    """What tells random terms of one shape apart: the exponent, or the gap of the event."""
    p = context.poly(term)
    if term.op == "ind" and term.args[0].op in SIGNS:
        return [context.gap(term.args[0])]
    random = split(p)[0]
    exponential = [m for m in random if all(atom.op == "exp" for atom, _ in m)]
    return [context.ln(Poly.product(m)) for m in exponential] or [
        a.args[1] for a in p.atoms if a.expr.op == "pow" and len(a.args) == 2
    ]


def solved(context: Context, pattern: Expr, term: Expr, hole: Expr) -> Iterator[Expr]:
    """Values of the hole that make the pattern much the same as the term."""
    for own, wanted in product(_cores(context, pattern), _cores(context, term)):
        rest = context.poly(substitute(own.expr, {hole: make("add")}))
        slope = context.poly(substitute(own.expr, {hole: make("mul")})) - rest
        (parts, fixed), (others, _) = split(slope), split(rest)
        for sign in (1, -1) if term.op == "ind" else (1,):
            targets, level = split(wanted * sign - rest)
            pairs = [(targets[m], c) for m, c in parts.items() if m in targets] if parts else [(level, fixed)]
            if pairs and pairs[0][1] and (parts or (others and not targets)):
                yield context.poly(pairs[0][0].expr / pairs[0][1].expr).expr


def completed(context: Context, formula: Expr, terms: Sequence[Expr]) -> Iterator[list[Expr]]:
    """Values for all the indices of an `all` about means, from the random terms of other means."""
    holes = holes_of(formula)
    for values in values_for(formula, terms):
        left = [hole for hole in holes if hole in values]
        if not left:
            yield values
        elif len(left) == 1:
            own = [body(m) for m in means_in(opened(formula, *values).args[0]) if left[0].value in variables(m)]
            found = (
                x
                for pattern, term in product(own, filter(is_random, terms))
                for x in solved(within(context), pattern, term, left[0])
            )
            for x in dict.fromkeys(found):
                yield [x if value is left[0] else value for value in values]


def quantified_hypotheses(context: Context) -> list[Expr]:
    return [h for h in context.predicates if h.op == "all"]


@lru_cache(maxsize=4096)
def is_about_chance(formula: Expr) -> bool:
    return any(part.op in ("expect", "surely", "independent") for part in walk(formula))


def specialised(goal: Goal, formula: Expr, values: Sequence[Expr]) -> Fact | None:
    """An instance that is new, and not evidently out of range."""
    fact = goal.law("specialise", formula, values)
    if not fact or set(conjuncts(fact.formula)) <= set(goal.context.hypotheses):
        return None
    needed = fact.sketch.premises if isinstance(fact.sketch, Sketch) else []
    whole = "int" in kinds(formula)
    truths = [goal.context.truth(premise.goal) for premise in needed[1:] if isinstance(premise, Sequent)]
    return None if False in truths or (whole and None in truths and not goal.depth) else fact


def instances(goal: Goal, terms: Sequence[Expr]) -> Iterator[Fact | None]:
    for formula in filter(is_about_chance, quantified_hypotheses(goal.context)):
        for values in completed(goal.context, formula, terms):
            if not any(map(is_random, values)):
                yield specialised(goal, formula, values)
