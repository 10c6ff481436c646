"""What is certain of an extreme value, as the user gets it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from typing import Any

from flint import fmpq

from relucheck.api.witnesses import witness_text
from relucheck.base import budget
from relucheck.kernel import Certificate, Verdict
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.arithmetic.hinge_forms import box_of
from relucheck.kernel.rules.branches.steepness import Lipschitz
from relucheck.kernel.rules.extremum import Supremum
from relucheck.language import Expr, Statement
from relucheck.language.expr import BINDERS, TRUE, make, var, walk
from relucheck.language.values import Misuse
from relucheck.provers import driver
from relucheck.provers.branches.climb import Climb

_ROUGH = {"lt", "ne", "not", "floor", "ceil", "ind", "call", *BINDERS}


@dataclass(frozen=True)
class Extremum:
    """The quantity `of` lies in [low, high]. An end is None if nothing is certain of it."""

    of: str
    low: Fraction | None
    high: Fraction | None
    verdict: Verdict
    """`proved` if the enclosure is as narrow as was asked for, and otherwise `unknown`."""
    point: Mapping[str, Any] | None = None
    """Where the inner end is attained: `low` for a maximum or a Lipschitz constant, and `high` for a minimum."""
    rests_on: tuple[str, ...] = ()
    detail: str = ""
    certificate: Certificate | None = field(default=None, repr=False)
    """It proves the outer end."""
    assumes: tuple[str, ...] = ()
    """The laws that the proof takes on trust."""

    @property
    def reached(self) -> bool:
        return self.verdict is Verdict.PROVED

    def to_json(self) -> dict[str, Any]:
        ends = {name: None if end is None else str(end) for name, end in (("low", self.low), ("high", self.high))}
        return {
            "verdict": self.verdict,
            "of": self.of,
            **ends,
            "point": self.point,
            "rests_on": self.rests_on,
            "assumes": self.assumes,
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
        lines += [f"  assumes that {law}" for law in self.assumes]
        return "\n".join(lines)


def extreme(supremum: Supremum) -> str:
    """The word for it: a maximum or a minimum only if it is plain that a point attains it."""
    domain, box = supremum.domain, box_of(supremum.domain.hypotheses)
    parts = list(walk(*domain.hypotheses, supremum.term))
    attained = (supremum.low is not None and supremum.low == supremum.high) or (
        all(end is not None for x in domain.variables for end in box.get(var(x), (None,)))
        and not any(part.op in _ROUGH or (part.op == "pow" and part.args[1].op != "num") for part in parts)
        and all(defined(hypothesis) is TRUE for hypothesis in domain.hypotheses)
    )
    return (("maximum", "minimum") if attained else ("supremum", "infimum"))[supremum.sign < 0]


def reported(title: str, climb: Climb, certificate: Certificate | None = None) -> Extremum:
    known, judgement = climb.supremum, climb.judgement
    ends = [None if end is None else known.sign * Fraction(int(end.p), int(end.q)) for end in (known.low, known.high)]
    (low, high), detail = ends[:: known.sign], judgement.detail
    if judgement.verdict is not Verdict.PROVED:
        detail += f": {climb.obstacle if isinstance(climb.obstacle, str) else 'a larger --timeout or --gap may help'}"
    point = judgement.witness or None
    return Extremum(title, low, high, judgement.verdict, point, judgement.tools, detail, certificate, judgement.assumes)


def enclosure_of(statement: Statement) -> Extremum | None:
    """What is certain of an undecided inequality, within the enclosing limit: the extreme of a side or the margin."""
    conclusion, title = statement.conclusion, "the margin by which the conclusion holds"
    try:
        sign, term = -1, _margin(conclusion, True)
    except Misuse:
        return None
    if conclusion.op in ("le", "lt") and "num" in (conclusion.args[0].op, conclusion.args[1].op):
        sign, term = (1, conclusion.args[0]) if conclusion.args[1].op == "num" else (-1, conclusion.args[1])
        title = f"{term!r:.100}"
    if Lipschitz.of(statement) or not statement.variables or term.op == "num" or budget.seconds_left() == math.inf:
        return None
    climb = Climb(Supremum(statement, term, sign), lambda _: fmpq(1, 10**6), driver.search)
    with budget.limit(seconds=budget.seconds_left() * 0.98):
        climb.run()
    return None if climb.supremum.low is None else reported(f"the {extreme(climb.supremum)} of {title}", climb)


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
