"""`best`: a bracket for the best value of a constant, with a proof at one end and a witness at the other."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq

from relucheck.api.proving import DEFAULT_TIMEOUT, Result, check_timeout, decide, prove, statement_text, witness_text
from relucheck.base import budget
from relucheck.base.errors import InputError
from relucheck.kernel import Refusal, Verdict
from relucheck.kernel.arithmetic.domains import defined, whole
from relucheck.kernel.arithmetic.evaluate import Evaluator, refined
from relucheck.kernel.rules.points import meets_hypotheses
from relucheck.language import Expr, Link, Statement, parse
from relucheck.language.expr import make, num, substitute, var, variables
from relucheck.language.given import Given, from_json
from relucheck.language.values import scalar

MAX_DIGITS = 30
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
    """Whether the two ends agree to the digits that were asked for."""
    unique: bool
    """Whether the kernel also confirmed that the statement fails at every value beyond `fails`."""

    @property
    def verdict(self) -> Verdict:
        """`proved` if the best value is certain to lie in a narrow bracket."""
        return Verdict.PROVED if self.narrow and self.unique else Verdict.UNKNOWN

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
            **{key: getattr(self, key) for key in ("name", "statement", "verdict", "extreme", "narrow", "unique")},
            "bracket": self.bracket and list(map(str, self.bracket)),
            **{key: end and {"value": end.value, **end.result.to_json()} for key, end in ends.items()},
        }

    def __str__(self) -> str:
        name, holds, fails = self.name, self.holds, self.fails
        if self.bracket:
            subject = f"the {self.extreme} {name}" if self.unique else f"a change from false to true in {name}"
            lines = [f"{self.verdict}: {subject} lies in [{', '.join(map(_decimal, self.bracket))}]"]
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
    text, search, unique = statement_text(statement), None, False
    with budget.limit(seconds=timeout):
        search = _Search(name, text, given or {}, digits, hints)
        with budget.limit(seconds=0.85 * budget.seconds_left()):
            search.run()
        unique = search.unique()
    if search is None:
        return Best(name, text, None, None, narrow=False, unique=False)
    return Best(name, text, *search.ends(), narrow=search.done(), unique=unique)


class _Search:
    def __init__(self, name: str, text: str, given: Given, digits: int, hints: Sequence[str]) -> None:
        self.name, self.text, self.given, self.digits, self.hints = name, text, given, digits, hints
        self.symbol = symbol = f"{name}__value"
        self.general = general = parse(text, {**given, name: from_json({"symbol": symbol})})
        if symbol not in variables(*general.hypotheses, general.conclusion):
            raise InputError(f"the statement does not depend on a constant {name!r:.40}")
        self.own = tuple(h for h in general.hypotheses if variables(h) == [symbol])
        self.whole = whole(var(symbol)) in self.own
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
            while not self._close(fails, hope):
                middle = self._between(fails, hope)
                fails, hope = (middle, hope) if self._fails(middle) else (fails, middle)
            if not self._closed_form(fails, hope):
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
        limits = [side.value for h in self.own for side in h.args if side.op == "num"]
        edges = [Fraction(int(x.p), int(x.q)) for x in limits]
        for x in dict.fromkeys([*_PROBES, *edges, *((a + b) / 2 for a in edges for b in edges)]):
            point = {self.symbol: fmpq(x.numerator, x.denominator)}
            with suppress(Refusal):
                if refined(lambda: meets_hypotheses(replace(self.general, hypotheses=self.own), Evaluator(point))):  # noqa: B023
                    yield x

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
            result = prove(self.text, {**self.given, self.name: text}, hints=self.hints, timeout=None, work=self.work)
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

    def done(self) -> bool:
        holds, fails = self.ends()
        return bool(holds and fails and self._close(holds.number, fails.number))

    def unique(self) -> bool:
        """Whether the witness also rules out every value beyond its own."""
        (holds, fails), general = self.ends(), self.general
        if not (holds and fails):
            return False
        point: dict[Expr, Expr] = {}
        for name, value in (fails.result.witness or {}).items():
            entries = (
                {f"{name}[{i}]": text for i, text in enumerate(value)} if isinstance(value, list) else {name: value}
            )
            point |= {var(key): scalar(general.read(text)) for key, text in entries.items()}
        x, edge = var(self.symbol), num(fmpq(fails.number.numerator, fails.number.denominator))
        beyond = make("le", x, edge) if fails.number < holds.number else make("le", edge, x)
        with suppress(Refusal):
            met = [part for h in general.hypotheses for part in (defined(h), h)]
            broken = make("not", make("and", defined(general.conclusion), general.conclusion))
            link = Link("", substitute(make("and", *met, broken), point))
            with budget.limit(work=WORK[2]):
                return bool(decide(Statement({self.symbol: "real"}, (*self.own, beyond), (link,))))
        return False


def _decimal(x: Fraction) -> str:
    """Exactly: as a decimal if it is one, and otherwise as a fraction."""
    written = Context(prec=200).divide(Decimal(x.numerator), Decimal(x.denominator))
    return f"{written:f}" if written == x else str(x)
