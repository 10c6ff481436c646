"""`best`: a bracket for the best value of a constant, with a proof at one end and a witness at the other."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Context, Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from relucheck.api.proving import DEFAULT_TIMEOUT, Result, check_timeout, decide, prove, statement_text
from relucheck.api.witnesses import witness_text
from relucheck.base import budget
from relucheck.base.errors import InputError, StatementError
from relucheck.base.precision import precision
from relucheck.kernel import Judgement, Refusal, Verdict
from relucheck.kernel.arithmetic.domains import whole
from relucheck.kernel.arithmetic.evaluate import ACTIVATIONS
from relucheck.kernel.threshold import Bracket, Threshold
from relucheck.language.expr import variables, walk
from relucheck.language.given import Given

MAX_DIGITS = 30
NEIGHBOURS = 16
"""How many integers on each side are tried in place of a value that is not admissible."""
WORK = (400_000, 2_000_000, 10_000_000, 50_000_000)
"""The limit for one value, in each round of the search."""

_SCALES = [2, 4, 10, 100, 10**4, 10**8, 10**16]
_PROBES = [Fraction(1), *(Fraction(s) ** k for s in _SCALES for k in (1, -1)), Fraction(0)]
_PROBES += [-x for x in _PROBES[:-1]]
_UNITS = {
    **{"e": math.e, "pi": math.pi, "ln(2)": math.log(2), "e^2": math.e**2, "pi^2": math.pi**2},
    **{"sqrt(2)": math.sqrt(2), "sqrt(3)": math.sqrt(3), "sqrt(e)": math.sqrt(math.e)},
    **{"sqrt(pi)": math.sqrt(math.pi), "sqrt(2*pi)": math.sqrt(2 * math.pi)},
}
"""A closed form is a small fraction, perhaps times or over one of these."""


class End(NamedTuple):
    """One end of a bracket, with the kernel's verdict on the statement there."""

    value: str
    """A decimal or a closed form, in the statement language."""
    number: Fraction
    """The value. For an irrational one, a decimal next to it, outside the bracket."""
    result: Result


@dataclass(frozen=True)
class Best:
    """What is known of the best value of a constant."""

    name: str
    statement: str
    holds: End | None
    fails: End | None
    narrow: bool
    """Whether the two ends agree to the digits that were asked for, or no admissible value lies between them."""
    exact: bool = False
    """Whether the best value is that of `holds`, since the constant's hypotheses admit none between the ends."""
    judgement: Judgement | None = field(default=None, repr=False)
    """The kernel's word that the best value lies in the bracket."""

    @property
    def unique(self) -> bool:
        """Whether the kernel also confirmed that the statement fails at every value beyond `fails`."""
        return self.judgement is not None

    @property
    def verdict(self) -> Verdict:
        """`proved` if the best value is certain to lie in a narrow bracket."""
        return self.judgement.verdict if self.narrow and self.judgement else Verdict.UNKNOWN

    @property
    def bracket(self) -> tuple[Fraction, Fraction] | None:
        if not (self.holds and self.fails):
            return None
        return min(self.holds.number, self.fails.number), max(self.holds.number, self.fails.number)

    @property
    def extreme(self) -> str | None:
        """Whether the best value is the "least" or the "greatest" at which the statement holds."""
        return self.holds and self.fails and ("least" if self.fails.number < self.holds.number else "greatest")

    def to_json(self) -> dict[str, Any]:
        ends = {"holds": self.holds, "fails": self.fails}
        return {
            **{
                key: getattr(self, key)
                for key in ("name", "statement", "verdict", "extreme", "narrow", "unique", "exact")
            },
            "bracket": self.bracket and list(map(str, self.bracket)),
            **{key: end and {"value": end.value, **end.result.to_json()} for key, end in ends.items()},
        }

    def __str__(self) -> str:
        name, holds, fails = self.name, self.holds, self.fails
        if self.bracket:
            subject = f"the {self.extreme} {name}" if self.unique else f"a change from false to true in {name}"
            place = (
                f"is {holds.value}" if self.exact and holds else f"lies in [{', '.join(map(_decimal, self.bracket))}]"
            )
            lines = [f"{self.verdict}: {subject} {place}"]
        else:
            lines = [
                f"{self.verdict}: no value of {name} was {'refuted' if holds else 'proved' if fails else 'decided'}"
            ]
        if holds:
            lines.append(
                f"  holds at {name} = {holds.value}{' (vacuous)' * holds.result.vacuous}: {holds.result.detail}"
            )
        if fails:
            at = f" at {witness_text(fails.result.witness)}" if fails.result.witness else ""
            lines.append(f"  fails at {name} = {fails.value}: {fails.result.detail}{at}")
        if self.bracket and not self.unique:
            lines.append(f"  that is the {self.extreme} {name} if the statement is monotone in {name}")
        if self.bracket and not self.narrow:
            lines.append("  the values in between were not decided; a larger --timeout or a hint may help")
        return "\n".join(lines)


def best(
    name: str,
    statement: Any,
    given: Given | None = None,
    *,
    digits: int = 6,
    hints: Sequence[str] = (),
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Best:
    """Bracket the least or the greatest value of the constant `name` at which a statement holds.

    The statement need not declare the constant. If it does, as in `C > 0` or `N int`, only such values are tried.
    """
    if not (isinstance(digits, int) and 1 <= digits <= MAX_DIGITS):
        raise InputError(f"the digits must be a whole number from 1 to {MAX_DIGITS}, got {digits}")
    check_timeout(timeout)
    if name in (given or {}):
        raise InputError(f"{name} is the constant to find, so it cannot be given as well")
    text, search, done, judgement = statement_text(statement, [*(given or ()), name]), None, False, None
    with budget.limit(seconds=timeout), precision():
        search = _Search(name, text, given or {}, digits, hints)
        with budget.limit(seconds=0.85 * budget.seconds_left()):
            search.run()
        done = search.done()
        judgement = search.confirmed()
    if search is None:
        return Best(name, text, None, None, narrow=False)
    exact = done and not search.close() and judgement is not None
    return Best(name, text, *search.ends(), search.close() or exact, exact, judgement)


class _Search:
    def __init__(self, name: str, text: str, given: Given, digits: int, hints: Sequence[str]) -> None:
        self.name, self.text, self.given, self.digits, self.hints = name, text, given, digits, hints
        self.threshold = threshold = Threshold(name, text, given)
        if threshold.constant.value not in variables(*threshold.general.hypotheses, threshold.general.conclusion):
            raise InputError(f"the statement does not depend on a constant {name!r:.40}")
        self.whole = whole(threshold.constant) in threshold.own
        self.edges = [Fraction(int(x.value.p), int(x.value.q)) for x in walk(*threshold.own) if x.op == "num"]
        """The numbers in the hypotheses on the constant, such as the members of a finite set."""
        self.decided: dict[Fraction, End] = {}
        self.work = WORK[0]

    def run(self) -> None:
        """Witnesses are cheap and proofs near the best value are not. So first close in on the last value that a
        witness rules out, and then move away from it until a proof is found."""
        for self.work in WORK:
            if not (start := self._start()):
                if all(map(self.decided.__contains__, self._probes())):
                    break
                continue
            fails, hope = start
            while (middle := self._admissible_between(fails, hope)) is not None:
                fails, hope = (middle, hope) if self._fails(middle) else (fails, middle)
            if not (self._close(fails, hope) and self._closed_form(fails, hope)):
                for k in range(self.digits + 2):
                    value = self._rounded(hope + (hope - fails) * (10**k - 1), abs(hope - fails) * 10**k)
                    holds = self.ends()[0]
                    if (holds and abs(holds.number - fails) <= abs(value - fails)) or self._try(value):
                        break
            if self.done():
                break
        if self.decided and all(end.result.verdict is Verdict.ERROR for end in self.decided.values()):
            result = next(iter(self.decided.values())).result
            raise InputError(f"at every value of {self.name} that was tried, the statement is undefined\n{result}")

    def _probes(self) -> Iterator[Fraction]:
        middles = ((a + b) / 2 for a, b in pairwise(sorted(self.edges)))
        return (x for x in dict.fromkeys([*_PROBES, *self.edges, *middles]) if self._admits(str(x)))

    def _admits(self, value: str) -> bool:
        with budget.limit(work=WORK[0]):
            return not self.threshold.own or bool(decide(self.threshold.admits(value)))
        return False

    def _admissible_between(self, a: Fraction, b: Fraction) -> Fraction | None:
        """A value near the middle that may be tried, unless the two are close or none is found."""
        if self._close(a, b):
            return None
        middle = self._between(a, b)
        others = [*self.edges, *(math.floor(middle) + Fraction(k) for k in range(-NEIGHBOURS, NEIGHBOURS + 1))]
        inside = (x for x in [middle, *sorted(others, key=lambda x: abs(x - middle))] if min(a, b) < x < max(a, b))
        return next((x for x in inside if self._admits(str(x))), None)

    def _start(self) -> tuple[Fraction, Fraction] | None:
        """A value at which the statement fails, and one at which it may hold."""
        holds, fails = self.ends()
        if holds and fails:
            return fails.number, holds.number
        hopes, faults = list[Fraction](), list[Fraction]()
        for x in self._probes():
            (faults if self._fails(x) else hopes).append(x)
            if hopes and any(self.decided[x].result.verdict is Verdict.REFUTED for x in faults):
                break
        return min(((a, b) for a in faults for b in hopes), key=lambda pair: abs(pair[0] - pair[1]), default=None)

    def _try(self, number: Fraction, value: str | None = None) -> End | None:
        """The verdict at a value, if there is one. A closed form is kept only if the statement holds there."""
        if value or number not in self.decided:
            budget.spend()
            text = value or _decimal(number)
            if not self._admits(text):
                return None
            try:
                given = {**self.given, self.name: text}
                result = prove(self.text, given, hints=self.hints, timeout=None, work=self.work)
            except StatementError:
                if not self.decided:
                    raise
                return None  # It reads at other values, so this one is past a limit, as 2^n is at n = 10^8.
            if result or (result.verdict is not Verdict.UNKNOWN and not value):
                self.decided[number] = End(text, number, result)
        return self.decided.get(number)

    def _fails(self, number: Fraction) -> bool:
        end = self._try(number)
        return end is not None and not end.result

    def _closed_form(self, fails: Fraction, hope: Fraction) -> bool:
        """Try the simplest closed form in the bracket."""
        low, high = sorted((fails, hope))
        most, forms = min(10 ** (self.digits // 3), 100), []
        if self.whole or not 1e-9 < abs(hope) < 1e9:
            return False
        for unit, size, k in [("", 1.0, 1), *((u, size, k) for u, size in _UNITS.items() for k in (1, -1))]:
            q = Fraction(float(hope) / size**k).limit_denominator(most)
            height = abs(q.numerator) * q.denominator
            if not unit and low <= q <= high and q != fails:
                forms.append((0, q, str(q)))
            elif unit and height <= most and low - 1e-14 * abs(low) < q * size**k < high + 1e-14 * abs(high):
                top = f"{q.numerator}*{unit}".removeprefix("1*") if k > 0 else str(q.numerator)
                bottom = [str(q.denominator)] * (q.denominator > 1) + [unit] * (k < 0)
                text = f"{top}/({'*'.join(bottom)})" if len(bottom) > 1 else "/".join([top, *bottom])
                if prove(f"{low} < {text} < {high}", timeout=None, work=WORK[0]):
                    forms.append((height, hope, text))
        end = self._try(*min(forms)[1:]) if forms else None
        return bool(end and end.result)

    def _close(self, a: Fraction, b: Fraction) -> bool:
        size = max(abs(a), abs(b)) if a * b > 0 else Fraction(1, 10**self.digits)
        return abs(a - b) <= (1 if self.whole else size / 10**self.digits)

    def _between(self, a: Fraction, b: Fraction) -> Fraction:
        """A short decimal near the middle, which is the geometric mean if the two are far apart."""
        low, high = sorted((abs(a), abs(b)))
        if a * b < 0:
            return Fraction(0)
        if high > 100 * low and (low or not self.whole):
            middle = Fraction(math.sqrt(low * high)) if low else high / 10
            return self._rounded(middle if a + b > 0 else -middle, middle)
        return self._rounded((a + b) / 2, (high - low) / 2)

    def _rounded(self, x: Fraction, width: Fraction) -> Fraction:
        """The nearest multiple of the greatest power of 10 that is at most `width`."""
        unit = Fraction(10) ** max(math.floor(math.log10(width)), 0 if self.whole else -1000)
        return round(x / unit) * unit

    def ends(self) -> tuple[End | None, End | None]:
        """The closest two values of which one is proved and one is not true, or else one of either kind."""
        holding, failing = (
            [end for end in self.decided.values() if bool(end.result) is kind] for kind in (True, False)
        )
        pairs = [(a, b) for a in holding for b in failing]
        if pairs:
            return min(pairs, key=lambda pair: abs(pair[0].number - pair[1].number))
        return (holding[0], None) if holding else (None, max(failing, key=lambda end: end.number, default=None))

    def close(self) -> bool:
        holds, fails = self.ends()
        return bool(holds and fails and self._close(holds.number, fails.number))

    def done(self) -> bool:
        holds, fails = self.ends()
        return bool(holds and fails and self._admissible_between(holds.number, fails.number) is None)

    def confirmed(self) -> Judgement | None:
        """The kernel's judgement on the bracket. Across a gap in the admissible values it must reach to `holds`."""
        holds, fails = self.ends()
        if not (holds and fails and holds.result.certificate):
            return None
        witness = {x: f"t -> {y}" if str(y) in ACTIVATIONS else y for x, y in (fails.result.witness or {}).items()}
        inner = holds.value if self.done() and not self.close() else fails.value
        bracket = Bracket(fails.number < holds.number, inner, holds.value, str(holds.number), witness)
        with suppress(Refusal, InputError), budget.limit(work=2 * WORK[2]):
            results = [decide(statement) for statement in self.threshold.obligations(bracket)[1:]]
            proofs = [result.certificate.proof for result in (holds.result, *results) if result and result.certificate]
            return self.threshold.check(bracket, proofs) if all(results) else None
        return None


def _decimal(x: Fraction) -> str:
    """Exactly: as a decimal if it is one, and otherwise as a fraction."""
    written = Context(prec=200).divide(Decimal(x.numerator), Decimal(x.denominator))
    return f"{written:f}" if written == x else str(x)
