"""Taking goals and hypotheses apart by their shapes."""

import zlib
from collections.abc import Iterator

from relucheck.language import Expr
from relucheck.language.expr import FALSE, make, node, num, walk
from relucheck.language.printing import show
from relucheck.provers.general.goals import Goal, Move, closed_terms, is_general
from relucheck.provers.general.instances import candidates, names_in, pattern_of
from relucheck.provers.general.rows import is_plain
from relucheck.provers.scalar.sketches import step

MAX_WITNESSES = 10


def fresh_names(goal: Goal, binder: Expr) -> list[str]:
    values: list[Expr] = []
    for _ in binder.args[1:]:
        values.append(goal.context.fresh(binder, goal.formula, *values))
    return [x.value for x in values]


def _is_side_condition(formula: Expr) -> bool:
    """Whether it looks like the condition for a term to be defined."""
    if formula.op == "all":
        return _is_side_condition(formula.args[0].args[0])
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
    simple = [_inner_points(pattern.ends(x), pattern.names) for x in pattern.unknowns]
    found += [[points[min(k, len(points) - 1)] for points in simple] for k in range(4)]
    if pattern.codes:
        found += [
            [
                zeros(formula) if x in pattern.codes else points[0]
                for x, points in zip(pattern.unknowns, simple, strict=True)
            ]
        ]
    trivial = pattern.body.op == "true"
    for values in dict.fromkeys(map(tuple, found[::-1] if trivial and pattern.codes else found)):
        sketch = goal.step("exhibit", values)
        if sketch and all(goal.context.truth(leaf.goal) is not False for leaf in sketch.leaves()):
            yield Move(sketch, 0)


def zeros(near: Expr) -> Expr:
    """The zero vector, as long as the first range in a formula."""
    span = next(part for part in walk(near) if part.op == "range" and len(part.args) == 3)
    return node("pack", (num(0), span))


def _inner_points(ends: list[Expr], unknown: set[str]) -> list[Expr]:
    ends = [end for end in ends if unknown.isdisjoint(names_in(end))]
    if len(ends) == 2:
        return [*ends, (ends[0] + ends[1]) / 2]
    return [ends[0], ends[0] + 1, ends[0] - 1] if ends else [num(0), num(1), num(-1)]


def absurd(goal: Goal) -> Iterator[Move]:
    """Suppose that an `any` or a `not` fails."""
    formula = goal.formula
    if formula.op in ("any", "not") and goal.depth and (sketch := goal.step("cases", formula)):
        yield Move(sketch.then(1, lambda denied: step(denied, "know", [FALSE])))


def equation(goal: Goal) -> Iterator[Move]:
    if goal.formula.op == "eq" and goal.depth and is_general(goal.formula):
        extreme = any(term.op in ("greatest", "maximum") for term in goal.terms)
        yield Move(goal.step("parts"), 0 if extreme else 1)


def cases(goal: Goal) -> Iterator[Move]:
    """On a hypothesis `or` that arithmetic cannot read."""
    for choice in goal.context.choices if goal.depth else ():
        if not is_plain(choice):
            yield Move(goal.step("cases", min(choice.args, key=lambda part: not is_plain(part))))
            return
