"""Where a goal has no unknowns, floating point tells which point to exhibit and how large a term is."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import laws
from relucheck.language import Expr
from relucheck.language.binders import function, with_body
from relucheck.language.expr import TRUE, conjuncts, make, node, num, substitute, var, variables, walk
from relucheck.provers.general.goals import Goal, Move, Source, Tactic
from relucheck.provers.general.patterns import pattern_of
from relucheck.provers.models.numerics import enclosures, point_for
from relucheck.provers.scalar.sketches import Sketch

FIRST_TERMS = 12


@lru_cache(1024)
def _is_fixed(term: Expr) -> bool:
    return not any(part.op in ("var", "call", "entry") for part in walk(term))


def exhibited(goal: Goal) -> Iterator[Move]:
    if goal.formula.op == "any" and _is_fixed(goal.formula) and (point := point_for(goal.formula)):
        yield Move(goal.step("exhibit", point), 0)


def enclosed(goal: Goal) -> Iterator[Move]:
    """A bound above a supremum, and its value at a point where it is nearly attained."""
    for supremum in (term for term in goal.terms if term.op == "greatest" and _is_fixed(term)):
        if goal.formula.op in ("all", "any"):
            return
        ends = enclosures(supremum)
        if not any(make("le", supremum, high) in goal.context.hypotheses for _, high in ends):
            yield from (Move(_between(goal, supremum, low, high), 0) for low, high in ends)
            return


def _between(goal: Goal, supremum: Expr, low: Expr, high: Expr) -> Sketch | None:
    (body, guard), spans = supremum.args[0].args, supremum.args[1:]
    if not (point := point_for(node("any", (node("where", (make("le", low, body), guard)), *spans)))):
        return None
    above = plain(conjuncts(laws.upper(supremum)[1])[0])
    return _citing(goal, ("least", supremum, high), ("upper", supremum), ("specialise", above, point))


def _citing(goal: Goal, first: tuple[Any, ...], *later: tuple[Any, ...]) -> Sketch | None:
    """Laws, of which each may need those before it. The goal stays open."""
    sketch = goal.using([goal.law(*first)])
    return sketch.then(-1, lambda rest: _citing(Goal(rest, 0, goal.prove), *later)) if sketch and later else sketch


def truncated(goal: Goal) -> Iterator[Move]:
    """Split off the first terms of a series: those that a table changes, or enough of them for a lower bound."""
    for series in (term for term in goal.terms if term.op == "series" and _is_fixed(term)):
        body, (index, low, high) = series.args[0], series.args[1].args
        marks = [part for part in walk(body) if part.op == "ind" and part.args[0].op == "eq"]
        places = {mark: x.value for mark in marks for i, x in [mark.args[0].args] if i is index and x.op == "num"}
        if low.op != "num" or (not places and goal.formula.op not in ("lt", "le", "ne")):
            continue
        last = num(max(low.value.ceil(), *(k.ceil() for k in places.values() or [low.value + FIRST_TERMS])))
        tail = node("series", (body, node("range", (index, last + 1, high))))
        if laws.cut(series, last)[1].args[-1] in goal.context.hypotheses:
            continue
        zero: tuple[Any, ...] = ("linear", tail, (), ())
        rest = function(substitute(body, dict.fromkeys(places, num(0))), index)
        if places:
            yield Move(_citing(goal, zero, ("same", tail, rest), ("cut", series, last)), 0)
        else:
            yield Move(_citing(goal, ("cut", series, last), zero, ("order", with_body(tail, num(0)), rest, False)))
        return


def outgrown(goal: Goal) -> Iterator[Move]:
    """To get past a given constant, go far out in the range, or close to its lower end."""
    formula = goal.formula
    if formula.op != "any" or len(formula.args) > 2 or not goal.depth or formula.args[0].args[0] is TRUE:
        return
    if len(names := variables(formula)) != 1 or any(part.op in ("call", "entry") for part in walk(formula)):
        return
    pattern, size = pattern_of(formula), make("abs", var(names[0])) + 2
    ends = [end for x in pattern.unknowns for end in pattern.ends(x)] or [num(0)]
    for far in (size, size**2, make("exp", size), size**4):
        if formula.args[1].value == "int" or len(ends) == 1:
            yield Move(goal.step("exhibit", [make("ceil", ends[0] + far)]))
        if formula.args[1].value != "int":
            yield Move(goal.step("exhibit", [ends[0] + (ends[-1] - ends[0] if ends[1:] else 1) / far]))


TACTICS: list[Tactic] = [exhibited, enclosed, truncated, outgrown]
SOURCES: list[Source] = []
