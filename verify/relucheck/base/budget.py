"""Limits on time and work. Long loops call `spend`, which raises `Exhausted` once a limit is passed."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


class Exhausted(Exception):
    """A limit was passed. The `limit` block that set it catches this."""

    def __init__(self, budget: "Budget") -> None:
        super().__init__("out of time" if time.monotonic() > budget.deadline else "out of work")
        self.budget = budget


@dataclass(eq=False)
class Budget:
    deadline: float
    work: float
    """What is left. A unit is about a microsecond's work, and is the same on every machine."""
    exhausted: bool = False


_ACTIVE: ContextVar[tuple[Budget, ...]] = ContextVar("budgets", default=())


@contextmanager
def limit(*, seconds: float | None = None, work: float | None = None) -> Iterator[Budget]:
    """Leave the block early, with `exhausted` set, if it passes a limit. Enclosing limits still apply."""
    budget = Budget(math.inf if seconds is None else time.monotonic() + seconds, math.inf if work is None else work)
    token = _ACTIVE.set((*_ACTIVE.get(), budget))
    try:
        yield budget
    except Exhausted as stop:
        if stop.budget is not budget:
            raise
        budget.exhausted = True
    finally:
        _ACTIVE.reset(token)


def spend(work: float = 0) -> None:
    """Charge `work` to every open limit."""
    now = time.monotonic()
    for budget in _ACTIVE.get():
        budget.work -= work
        if budget.work < 0 or now > budget.deadline:
            raise Exhausted(budget)


def deadline() -> float:
    """The nearest deadline, by `time.monotonic`. Infinite if there is none."""
    return min((budget.deadline for budget in _ACTIVE.get()), default=math.inf)


def seconds_left() -> float:
    """The time until then, for solvers that keep their own clock."""
    return deadline() - time.monotonic()


def extend(seconds: float) -> None:
    """Put off every open deadline."""
    for budget in _ACTIVE.get():
        budget.deadline += seconds
