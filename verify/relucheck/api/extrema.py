"""The certified maximum, minimum and Lipschitz constant of an expression in networks."""

import math
from collections.abc import Callable
from decimal import Context, Decimal
from typing import Any

from flint import fmpq

from relucheck.api.enclosures import Extremum, extreme, reported
from relucheck.api.proving import DEFAULT_TIMEOUT, check_timeout
from relucheck.api.witnesses import witness_text
from relucheck.base import budget
from relucheck.base.errors import InputError
from relucheck.kernel import Certificate, Judgement, Verdict
from relucheck.kernel.arithmetic.hinge_forms import box_of
from relucheck.kernel.rules.branches.steepness import Lipschitz
from relucheck.kernel.rules.extremum import Supremum
from relucheck.language import Expr, Statement, parse
from relucheck.language.arithmetic import ONE
from relucheck.language.given import Given
from relucheck.language.values import Misuse, entries
from relucheck.provers import driver
from relucheck.provers.branches.climb import Climb

DEFAULT_GAP = "1e-6"
NORMS = {"1": "norm1", "2": "norm2", "inf": "norminf"}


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
    expression, domain = _bare(expression), _bare(domain)
    space, terms = _read(expression, domain, given)
    box, names = box_of(space.hypotheses), {x.partition("[")[0] for x in space.variables}
    whole = len(box) == len(space.variables) and all(box_of([h]) for h in space.hypotheses)
    if len(names) != 1 or not whole or any(a is None or b is None or a >= b for a, b in box.values()):
        raise InputError(
            "a Lipschitz constant needs a box in one variable, such as x in [0,1]^3, with no side of length 0"
        )
    (x,), (kind,) = names, set(space.variables.values())
    y, g = (next(n for n in (stem + "'" * k for k in range(99)) if n not in space.scope) for stem in "yg")
    supremum = Supremum.of_slopes(space, terms, name, y)
    if not Lipschitz.of(supremum.at_most(ONE)):
        raise InputError(f"{expression!r:.100} does not depend on {x}, or has an entry that does not")
    declared = f"{y} in {'Z' if kind == 'int' else 'R'}^{len(box)}" if space.vectors else f"{y} {kind}"
    copies = supremum.domain.hypotheses[len(space.hypotheses) :]
    sides = [f"{h.args[0].value} {'<' if h.op == 'lt' else '<='} {h.args[1].value}" for h in copies]
    head = "; ".join([domain.rstrip("; "), declared, *sides, f"{g}({x}) := {expression}"])

    def stated(c: fmpq) -> Statement:
        return parse(f"{head} => norminf({g}({x}) - {g}({y})) <= {_text(c)}*{name}({x} - {y})", given)

    climb = Climb(supremum, _gap(gap, relative), driver.search)
    title = f"the Lipschitz constant of {expression} for the {norm}-norm"
    return reported(title, climb, _certified(title, climb, stated, timeout, work))


def _extremum(
    sign: int, expression: str, domain: str, given: Given | None, gap: Any, timeout: float | None, work: float | None
) -> Extremum:
    expression, domain = _bare(expression), _bare(domain)
    space, terms = _read(expression, domain, given)
    if len(terms) != 1:
        raise InputError(f"{expression!r:.100}: expected a number, got a vector of length {len(terms)}")

    def stated(c: fmpq) -> Statement:
        relation = "<=" if sign == 1 else ">="
        return parse(f"{domain} => {expression} {relation} {_text(sign * c)}", given)

    climb = Climb(Supremum(space, terms[0], sign), gap, driver.search)
    certificate = _certified(f"the {extreme(climb.supremum)} of {expression}", climb, stated, timeout, work)
    return reported(f"the {extreme(climb.supremum)} of {expression}", climb, certificate)


def _read(expression: str, domain: str, given: Given | None) -> tuple[Statement, list[Expr]]:
    space = parse(f"{domain} => true", given)
    try:
        return space, entries(space.read(expression))
    except Misuse as error:
        raise InputError(f"{expression!r:.100}: {error}") from None


def _bare(text: str) -> str:
    """On one line and without comments, which would swallow what follows it."""
    return " ".join(word for line in text.split("\n") for word in line.partition("#")[0].split())


def _certified(
    title: str, climb: Climb, stated: Callable[[fmpq], Statement], timeout: float | None, work: float | None
) -> Certificate | None:
    """Run the search. `stated(c)` is the kernel's statement of the bound c, as text that a certificate can hold."""
    check_timeout(timeout)
    supremum, written, meant = climb.supremum, stated(ONE), climb.supremum.at_most(ONE)
    if (written.hypotheses, written.conclusion) != (meant.hypotheses, meant.conclusion):
        raise InputError("a name in the expression stands for a term in the variable: define a function instead")
    with budget.limit(seconds=min(timeout or math.inf, budget.seconds_left() * 0.98)):
        climb.run(work)
    if isinstance(climb.obstacle, Judgement):
        fault = "the domain is empty" if climb.obstacle.verdict is Verdict.PROVED else "it is undefined"
        where = f" at {witness_text(climb.obstacle.witness)}" if climb.obstacle.witness else ""
        raise InputError(f"{title} has no value: {fault}{where}")
    if supremum.high is None or climb.proof is None:
        return None
    return Certificate(stated(supremum.high), Verdict.PROVED, climb.proof)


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
