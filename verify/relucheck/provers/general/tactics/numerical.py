"""Where a goal has no unknowns, floating point tells which point to exhibit and what a supremum is."""

from collections.abc import Iterator
from functools import lru_cache

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import laws
from relucheck.language import Expr
from relucheck.language.expr import TRUE, conjuncts, make, node, num, var, variables, walk
from relucheck.provers.general.goals import Goal, Move, Source, Tactic
from relucheck.provers.general.patterns import pattern_of
from relucheck.provers.models.numerics import enclosures, point_for
from relucheck.provers.scalar.sketches import Sketch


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

    def citing(here: Goal, *cited: tuple[object, ...]) -> Sketch | None:
        name, *args = cited[0]
        sketch = here.using([here.law(str(name), *args)])
        return (
            sketch and cited[1:] and sketch.then(-1, lambda s: citing(Goal(s, 0, goal.prove), *cited[1:]))
        ) or sketch

    return citing(goal, ("least", supremum, high), ("upper", supremum), ("specialise", above, point))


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


TACTICS: list[Tactic] = [exhibited, enclosed, outgrown]
SOURCES: list[Source] = []
