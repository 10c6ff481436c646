"""Taking goals and hypotheses apart by their shapes."""

import zlib
from collections.abc import Iterator

from relucheck.language import Expr
from relucheck.language.binders import fresh_index
from relucheck.language.expr import FALSE, TRUE, free_indices, make, node, num, walk
from relucheck.language.printing import show
from relucheck.provers.general.goals import Goal, Move, closed_terms, is_general
from relucheck.provers.general.instances import candidates
from relucheck.provers.general.patterns import Pattern, names_in, pattern_of
from relucheck.provers.general.rows import is_plain
from relucheck.provers.scalar.sketches import step

MAX_WITNESSES = 10


def fresh_names(goal: Goal, binder: Expr) -> list[str]:
    values: list[Expr] = []
    for _ in binder.args[1:]:
        values.append(goal.context.fresh(binder, goal.formula, *values))
    return [x.value for x in values]


def is_idle(body: Expr) -> bool:
    """That a sum of squares is at least 0 is known without it."""
    low, high = body.args if body.op == "le" else (body, body)
    return low is num(0) and high.op == "sum" and high.args[0].op == "pow" and high.args[0].args[1] is num(2)


def _is_side_condition(formula: Expr) -> bool:
    """Whether it looks like the condition for a term to be defined."""
    if formula.op == "all":
        return _is_side_condition(formula.args[0].args[0]) and not is_idle(formula.args[0].args[0])
    if formula.op in ("and", "or"):
        return all(map(_is_side_condition, formula.args))
    return formula.op == "exists" or (formula.op in ("le", "lt", "ne") and num(0) in formula.args)


def by_shape(goal: Goal) -> Iterator[Move]:
    formula = goal.formula
    if formula.op == "and":
        first = next((part for part in formula.args if not goal.context.evident(part)), formula.args[-1])
        helps = first is not formula.args[-1] and _is_side_condition(first) and first.op != "or"
        yield Move(goal.using([goal.claim(first)]) if helps else goal.step("parts"), 0, forced=True)
    elif formula.op == "all":
        yield Move(goal.step("arbitrary", fresh_names(goal, formula)), 0, forced=True)
    elif formula.op == "surely":
        yield Move(goal.step("outcome", *fresh_names(goal, formula)), 0, forced=True)


def power_defined(goal: Goal) -> Iterator[Move]:
    """A positive power of a general term is defined if the term is at least 0, however large the term is."""
    formula = goal.formula
    if formula.op == "or" and [part.op for part in formula.args] == ["lt", "and", "and"] and is_general(formula):
        positive, at_zero, _ = formula.args
        if positive.args[0] is num(0) and goal.context.evident(at_zero.args[-1]):
            sketch = goal.using([goal.claim(make("le", *positive.args))])
            yield Move(sketch and sketch.then(-1, lambda rest: step(rest, "cases", positive)), 0)


def chosen_names(goal: Goal, key: Expr) -> list[str] | None:
    """Names for the values that an `any` or a maximum speaks of, unless they have been chosen."""
    names = [f"#{zlib.crc32(show(key).encode())}.{k}" for k in range(len(key.args) - 1)]
    taken = goal.context.integers.union(*map(names_in, (*goal.context.hypotheses, goal.formula)))
    return names if taken.isdisjoint(names) else None


def choosing(goal: Goal) -> Iterator[Move]:
    for formula in (h for h in goal.context.predicates if h.op == "any"):
        pattern = pattern_of(formula)
        spoken = pattern.names & (names_in(pattern.body) | names_in(pattern.guard))
        if spoken and (names := chosen_names(goal, formula)):
            yield Move(goal.step("choose", formula, names), 0, forced=True)


def either(goal: Goal) -> Iterator[Move]:
    """Prove a part of an `or` that arithmetic cannot read, where the other parts fail."""
    if goal.formula.op != "or" or is_plain(goal.formula):
        return
    for part in (part for part in goal.formula.args if not is_plain(part) and goal.context.truth(part) is None):
        others = make("or", *(other for other in goal.formula.args if other is not part))
        if sketch := goal.step("cases", others):
            yield Move(sketch.then(1, lambda rest: step(rest, "know", [part])), 0)  # noqa: B023


def witnesses(goal: Goal) -> Iterator[Move]:
    """Values for an `any`: terms at hand, and ends and inner points of its range."""
    formula = goal.formula
    if formula.op != "any":
        return
    pattern = pattern_of(formula)
    terms = closed_terms(*filter(is_plain, reversed(goal.context.hypotheses)), formula)
    found = candidates(goal.context, formula, terms, MAX_WITNESSES, wide=True)
    simple = [_vectors(formula, pattern) if x in pattern.codes else _numbers(pattern, x) for x in pattern.unknowns]
    likely = list(map(tuple, found[:3]))
    usual = [[points[min(k, len(points) - 1)] for points in simple] for k in range(3)]
    for values in dict.fromkeys(map(tuple, [*usual, *found] if pattern.body is TRUE else [*found, *usual])):
        sketch = goal.step("exhibit", values)
        if sketch and all(goal.context.truth(leaf.goal) is not False for leaf in sketch.leaves()):
            yield Move(sketch, 0 if pattern.body is TRUE or values in likely else 1)


def _vectors(formula: Expr, pattern: Pattern) -> list[Expr]:
    """Constant vectors: 0, and a corner of a box."""
    parts = list(walk(pattern.guard, pattern.body))
    span = next((part for part in parts if part.op == "range" and len(part.args) == 3), None)
    ends = [b for a, b in (c.args for c in parts if c.op in ("le", "lt")) if a.op == "index"]
    lows = [a for a, b in (c.args for c in parts if c.op == "le") if b.op == "entry" and not free_indices(a)]
    span = node("range", (fresh_index(formula), *(span.args[1:] if span else (num(0), *(ends[:1] or [num(0)])))))
    return [node("pack", (entry, span)) for entry in (*lows[:1], num(0))]


def _numbers(pattern: Pattern, x: Expr) -> list[Expr]:
    if len(ends := pattern.ends(x)) == 2:
        return ends if pattern.sort(x) == "int" else [*ends, (ends[0] + ends[1]) / 2]
    return [ends[0], ends[0] + 1, ends[0] - 1] if ends else [num(0), num(1), num(-1)]


def absurd(goal: Goal) -> Iterator[Move]:
    """Suppose that the goal fails: an `any`, a `not`, or a bound on a supremum that is perhaps not attained."""
    formula = goal.formula
    unbounded = (t for t in goal.terms if t.op == "greatest" and len(t.args) == 2 and not pattern_of(t).triggers)
    fits = formula.op in ("any", "not") or (formula.op == "le" and any(unbounded))
    if fits and goal.depth and (sketch := goal.step("cases", formula)):
        yield Move(sketch.then(1, lambda denied: step(denied, "know", [FALSE])))


def equation(goal: Goal) -> Iterator[Move]:
    if goal.formula.op == "eq" and is_general(goal.formula) and {side.op for side in goal.formula.args} == {"abs"}:
        yield Move(goal.using([goal.claim(make("eq", *(side.args[0] for side in goal.formula.args)), goal.depth)]), 0)
    if goal.formula.op == "eq" and is_general(goal.formula):
        extreme = any(term.op in ("greatest", "maximum") for term in goal.terms)
        yield Move(goal.step("parts"), 0 if extreme else 1)


def cases(goal: Goal) -> Iterator[Move]:
    """On a hypothesis `or` that arithmetic cannot read."""
    for choice in goal.context.choices if goal.depth else ():
        if not is_plain(choice):
            yield Move(goal.step("cases", min(choice.args, key=lambda part: not is_plain(part))))
            return
