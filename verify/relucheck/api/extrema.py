"""The certified maximum, minimum and Lipschitz constant of an expression in networks."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from typing import Any

from flint import fmpq

from relucheck.api.proving import DEFAULT_TIMEOUT, check_timeout, witness_text
from relucheck.base import budget
from relucheck.base.errors import InputError
from relucheck.kernel import Certificate, Verdict
from relucheck.kernel.arithmetic.hinge_forms import box_of
from relucheck.kernel.rules.branches.steepness import Lipschitz
from relucheck.kernel.rules.points import written
from relucheck.language import Expr, Link, Statement, parse
from relucheck.language.expr import make, num
from relucheck.language.given import Given
from relucheck.language.values import Misuse, scalar
from relucheck.provers import driver
from relucheck.provers.branches.climb import Climb

DEFAULT_GAP = "1e-6"
NORMS = {"1": "norm1", "2": "norm2", "inf": "norminf"}


@dataclass(frozen=True)
class Extremum:
    """The quantity `of` lies in [low, high]. An end is None if nothing is certain of it."""

    of: str
    low: Fraction | None
    high: Fraction | None
    reached: bool
    """Whether the enclosure is as narrow as was asked for."""
    point: Mapping[str, Any] | None = None
    """Where the inner end is attained: `low` for a maximum or a Lipschitz constant, and `high` for a minimum."""
    rests_on: tuple[str, ...] = ()
    detail: str = ""
    certificate: Certificate | None = field(default=None, repr=False)
    """It proves the outer end."""

    @property
    def verdict(self) -> Verdict:
        return Verdict.PROVED if self.reached else Verdict.UNKNOWN

    def to_json(self) -> dict[str, Any]:
        ends = {name: None if end is None else str(end) for name, end in (("low", self.low), ("high", self.high))}
        return {
            "verdict": self.verdict,
            "of": self.of,
            **ends,
            "point": self.point,
            "rests_on": self.rests_on,
            "detail": self.detail,
        }

    @property
    def interval(self) -> str:
        """The enclosure in decimals, rounded outwards."""
        ends = [end for end in (self.low, self.high) if end is not None]
        width = max(ends) - min(ends) if len(ends) == 2 else 0
        digits = min(30, 4 + len(str(int(max(map(abs, ends)) / width)))) if width else 12
        low, high = (
            text if end is None else f"{Context(digits, mode).divide(Decimal(end.numerator), end.denominator):g}"
            for end, mode, text in ((self.low, ROUND_FLOOR, "-inf"), (self.high, ROUND_CEILING, "inf"))
        )
        return f"[{low}, {high}]"

    def __str__(self) -> str:
        lines = [f"{self.verdict}: {self.of} lies in {self.interval}"]
        lines += [f"  it is exactly {self.low}"] if self.reached and self.low == self.high else []
        lines += [f"  best point: {witness_text(self.point)}"] if self.point else []
        lines += [f"  {self.detail}"] if self.detail else []
        lines += [f"  rests on {', '.join(self.rests_on)}"] if self.rests_on else []
        return "\n".join(lines)


def maximum(
    expression: str,
    domain: str,
    given: Given | None = None,
    *,
    gap: Any = DEFAULT_GAP,
    relative: Any = 0,
    timeout: float | None = DEFAULT_TIMEOUT,
    work: float | None = None,
) -> Extremum:
    """Enclose the supremum of an expression, such as "abs(N(x) - x[0]*x[1])", on a domain such as "x in [0,1]^2".

    The search ends when high - low is at most `gap`, or `relative` times the value. If `timeout` or `work` runs out
    first, the result holds the best enclosure that was certified, and its verdict is `unknown`.
    """
    return _extremum(1, expression, domain, given, _gap(gap, relative), timeout, work)


def minimum(
    expression: str,
    domain: str,
    given: Given | None = None,
    *,
    gap: Any = DEFAULT_GAP,
    relative: Any = 0,
    timeout: float | None = DEFAULT_TIMEOUT,
    work: float | None = None,
) -> Extremum:
    """Enclose the infimum. See `maximum`."""
    return _extremum(-1, expression, domain, given, _gap(gap, relative), timeout, work)


def lipschitz(
    expression: str,
    domain: str,
    given: Given | None = None,
    *,
    norm: Any = 1,
    gap: Any = DEFAULT_GAP,
    relative: Any = 0,
    timeout: float | None = DEFAULT_TIMEOUT,
    work: float | None = None,
) -> Extremum:
    """Enclose the least L with |g(x) - g(y)| <= L |x - y| in a box, for a piecewise linear g and the norm 1, 2 or inf.

    For a vector g it is the greatest L of an entry. See `maximum` for the other options.
    """
    if (name := NORMS.get(str(norm).lower())) is None:
        raise InputError(f"the norm is 1, 2 or inf, got {norm!r:.40}")
    space = parse(f"{domain}\n=> true", given)
    box, names = box_of(space.hypotheses), [*space.vectors] or [*space.variables]
    whole = len(box) == len(space.variables) and all(box_of([h]) for h in space.hypotheses)
    if len(names) != 1 or not whole or any(a is None or b is None or a >= b for a, b in box.values()):
        raise InputError(
            "a Lipschitz constant needs a box in one variable, such as x in [0,1]^3, with no side of length 0"
        )
    space.read(expression)
    x, (y, g) = (
        names[0],
        (next(n for n in (stem + "'" * k for k in range(99)) if n not in space.scope) for stem in "yg"),
    )
    sides = [f"{low} <= {y}{part.value.removeprefix(x)} <= {high}" for part, (low, high) in box.items()]
    head = "; ".join(
        [domain, f"{y} in R^{len(box)}" if space.vectors else f"{y} real", *sides, f"{g}({x}) := {expression}"]
    )

    def bounded(c: fmpq) -> Statement:
        return parse(f"{head} => norminf({g}({x}) - {g}({y})) <= {_text(c)}*{name}({x} - {y})", given)

    first = bounded(fmpq(1))
    if not Lipschitz.of(first):
        raise InputError(f"{expression!r:.100} does not depend on {x}, or {x} is not a vector of real numbers")
    ratio = scalar(first.read(f"norminf({g}({x}) - {g}({y})) / {name}({x} - {y})"))
    title = f"the Lipschitz constant of {expression} for the {norm}-norm"
    return _enclosed(title, 1, Climb(bounded, ratio, _gap(gap, relative), driver.search), timeout, work, strict=True)


def enclosure_of(statement: Statement) -> Extremum | None:
    """What is certain of an undecided inequality, within the enclosing limit: the extreme of a side or the margin."""
    conclusion = statement.conclusion
    try:
        sign, objective, title = 1, -_margin(conclusion, True), "the least margin by which the conclusion holds"
    except Misuse:
        return None
    if conclusion.op in ("le", "lt") and "num" in (conclusion.args[0].op, conclusion.args[1].op):
        upper = conclusion.args[1].op == "num"
        side = conclusion.args[0 if upper else 1]
        sign, objective, title = (1, side, "maximum") if upper else (-1, -side, "minimum")
        title = f"the {title} of {side!r:.100}"
    else:
        sign = -1

    def bounded(c: fmpq) -> Statement:
        formula = make("le", objective, num(c)) if sign == 1 else make("le", num(-c), objective.args[0])
        return replace(statement, links=(Link("", formula),))

    if Lipschitz.of(statement) or not statement.variables or objective.op == "num" or budget.seconds_left() == math.inf:
        return None
    result = _enclosed(title, sign, Climb(bounded, objective, _gap(DEFAULT_GAP, 0), driver.search), None, None)
    return replace(result, certificate=None) if result.point else None


def _margin(formula: Expr, truth: bool) -> Expr:
    """A number that is at least 0 where the formula has this truth value, and at most 0 elsewhere."""
    if formula.op == "not":
        return _margin(formula.args[0], not truth)
    if formula.op in ("and", "or"):
        return make("min" if (formula.op == "and") == truth else "max", *(_margin(f, truth) for f in formula.args))
    if formula.op not in ("le", "lt", "eq", "ne"):
        raise Misuse
    a, b = formula.args
    margin = b - a if formula.op in ("le", "lt") else make("abs", a - b)
    return margin if truth != (formula.op == "eq") else -margin


def _extremum(
    sign: int, expression: str, domain: str, given: Given | None, gap: Any, timeout: float | None, work: float | None
) -> Extremum:
    try:
        value = scalar(parse(f"{domain}\n=> true", given).read(expression))
    except Misuse as error:
        raise InputError(f"{expression!r:.100}: {error}") from None

    def bounded(c: fmpq) -> Statement:
        return parse(f"{domain} => {expression} {'<=' if sign == 1 else '>='} {_text(sign * c)}", given)

    title = f"the {'maximum' if sign == 1 else 'minimum'} of {expression}"
    if "#" in domain + expression:
        raise InputError("the expression and the domain cannot hold comments")
    return _enclosed(
        title, sign, Climb(bounded, value if sign == 1 else -value, gap, driver.search), timeout, work, True
    )


def _enclosed(
    title: str, sign: int, climb: Climb, timeout: float | None, work: float | None, strict: bool = False
) -> Extremum:
    check_timeout(timeout)
    with budget.limit(seconds=min(timeout or math.inf, budget.seconds_left() * 0.98)):
        climb.run(work)
    obstacle, found, statement = climb.obstacle, climb.found, climb.statement
    if strict and obstacle and not isinstance(obstacle, str):
        where = obstacle.judgement.witness
        raise InputError(
            f"{title} has no value: "
            + (f"it is undefined at {witness_text(where)}" if where else "the domain is empty")
        )
    ends = [None if end is None else sign * Fraction(int(end.p), int(end.q)) for end in (climb.low, climb.high)]
    advice = obstacle if isinstance(obstacle, str) else "a larger --timeout or --gap may help"
    return Extremum(
        title,
        ends[::sign][0],
        ends[::sign][1],
        climb.reached,
        (climb.point and written(climb.domain, climb.point)) or None,
        tuple(sorted(climb.rests_on | (found.judgement.rests_on if found else set()))),
        found.judgement.detail if found and climb.reached else f"the gap is not reached: {advice}",
        Certificate(statement, Verdict.PROVED, found.proof) if found and statement else None,
    )


def _gap(absolute: Any, relative: Any) -> Callable[[fmpq], fmpq]:
    """A gap is a wish and not a fact, so here a float may stand for its decimal."""
    read = [parse("true").read(str(value)) for value in (absolute, relative)]
    numbers = [part.value for part in read if isinstance(part, Expr) and part.op == "num" and part.value >= 0]
    if len(numbers) != 2:
        raise InputError(
            f"a gap is a rational number of at least 0, such as 1e-6, got {absolute!s:.40} and {relative!s:.40}"
        )
    return lambda value: max(numbers[0], numbers[1] * abs(value))


def _text(x: fmpq) -> str:
    """A short decimal if x is one, and a fraction otherwise."""
    if x.height_bits() < 200 and 10**40 % int(x.q) == 0:
        return f"{Context(110).divide(Decimal(int(x.p)), int(x.q)):f}"
    return str(x)
