"""Sketches: proofs that may still have open goals as leaves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

from relucheck.base import budget
from relucheck.kernel import Proof, Refusal
from relucheck.kernel.rules.scalar import AGAIN
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.steps import STEPS
from relucheck.language import Expr
from relucheck.language.arithmetic import TooLarge
from relucheck.language.expr import walk


@dataclass(eq=False)
class Sketch:
    """One step of the kernel, with a sketch or an open goal for each of its premises."""

    name: str
    args: tuple[Any, ...]
    premises: list["Sketch | Sequent"]

    def leaves(self) -> Iterator[Sequent]:
        for premise in self.premises:
            yield from premise.leaves() if isinstance(premise, Sketch) else [premise]

    def is_longer_than(self, steps: int) -> bool:
        """When it is written out. Its parts may be shared, so that this takes exponentially many steps."""
        pending = [self]
        while pending and steps > 0:
            pending += [premise for premise in pending.pop().premises if isinstance(premise, Sketch)]
            steps -= 1
        return bool(pending)

    def then(self, which: int | Expr, how: Callable[[Sequent], "Sketch | None"]) -> "Sketch":
        """Go on with one premise, chosen by its place or by its goal. It stays open if `how` fails."""
        for k, premise in enumerate(self.premises):
            if isinstance(premise, Sequent) and (premise.goal is which or which in (k, k - len(self.premises))):
                self.premises[k] = how(premise) or premise
        return self


Onwards = Callable[[Sequent], Sketch | None]

EVIDENT = Sketch("evident", (), [])

Move = tuple[float, Sketch | None]
"""A sketch with a handicap in bits: one more bit halves its share of the work."""


def step(sequent: Sequent, name: str, *args: Any) -> Sketch | None:
    """Let the kernel apply a step."""
    try:
        return Sketch(name, args, list(STEPS[name][0](sequent, *args)))
    except (Refusal, TooLarge):
        return None


def continued(sketch: Sketch | None, *ways: Onwards | None) -> Sketch | None:
    """Go on with its first premises, each in its own way."""
    for k, how in enumerate(ways):
        if sketch and how:
            sketch.then(k, how)
    return sketch


def shortened(sketch: Sketch, goal: Sequent) -> Sketch:
    """A complete proof of the goal, in which a goal that comes up again is not proved again."""
    top = Sketch("", (), [sketch])
    pending, begun, closed = [(top, 0, goal)], list[tuple[int, Sequent]](), set[Sequent]()
    while pending:
        parent, k, sequent = pending.pop()
        begun.append((len(pending), sequent))
        own = cast(Sketch, parent.premises[k])
        if own.premises and sequent in closed:
            parent.premises[k] = Sketch(AGAIN, (), [])
        elif own.premises:
            parent.premises[k] = copy = Sketch(own.name, own.args, [*own.premises])
            pending += reversed([(copy, *pair) for pair in enumerate(STEPS[own.name][0](sequent, *own.args))])
        while begun and begun[-1][0] == len(pending):
            closed.add(begun.pop()[1])
    return cast(Sketch, top.premises[0])


def written(sketches: Sequence[Sketch], **more: Any) -> Proof:
    """Sketches without open goals as JSON data, with any further entries of the proof."""
    rows: dict[Expr, int] = {}
    terms: list[list[Any]] = []

    def encoded(arg: Any) -> Any:
        if not isinstance(arg, Expr):
            return [encoded(item) for item in arg] if isinstance(arg, list | tuple) else arg
        for part in () if arg in rows else walk(arg):
            if part not in rows:
                rows[part] = len(terms)
                terms.append([part.op, str(part.value) if part.op == "num" else part.value, *map(rows.get, part.args)])
        return rows[arg]

    steps, pending = [], list[Sketch | Sequent](reversed(sketches))
    while pending:
        top = pending.pop()
        assert isinstance(top, Sketch)
        budget.spend(5)
        steps.append([top.name, *map(encoded, top.args)])
        pending += reversed(top.premises)
    return {"rule": "scalar", **{key: encoded(value) for key, value in more.items()}, "steps": steps, "terms": terms}
