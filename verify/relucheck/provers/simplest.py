"""Making a witness simple: x = 1/2 tells an author more than a forty-digit fraction."""

from collections.abc import Callable, Iterator

from flint import fmpq, fmpz

from relucheck.base import budget
from relucheck.kernel import Verdict
from relucheck.kernel.rules.points import read
from relucheck.language import Statement
from relucheck.provers.attempts import Found, fails_at, try_points

WORK = 400_000


def simplified(statement: Statement, found: Found) -> Found:
    """A witness with the same verdict, whose numbers are as short as a bounded search can make them."""
    if found.judgement.verdict is Verdict.PROVED or found.proof["rule"] != "witness":
        return found
    point = dict(read(statement, found.proof["point"]))

    def change(names: list[str], simpler: Callable[[fmpq], fmpq]) -> bool:
        trial = {name: new for name in names if _height(new := simpler(point[name])) < _height(point[name])}
        failure = fails_at(statement, point | trial) if trial else None
        if better := failure is not None and failure.verdict is found.judgement.verdict:
            point.update(trial)
        return better or not trial

    def change_most(names: list[str], simpler: Callable[[fmpq], fmpq]) -> None:
        if not change(names, simpler) and len(names) > 1:
            change_most(names[: len(names) // 2], simpler)
            change_most(names[len(names) // 2 :], simpler)

    def least(name: str, most: int, value: Callable[[int], fmpq]) -> None:
        """Bisect for the least k at which the value will do."""
        low, high = -1, most + 1
        while high - low > 1:
            k = (low + high) // 2
            failure = fails_at(statement, point | {name: value(k)})
            if failure is not None and failure.verdict is found.judgement.verdict:
                point[name], high = value(k), k
            else:
                low = k

    numbers = [name for name, kind in statement.variables.items() if kind != "function"]
    with budget.limit(work=WORK, seconds=budget.seconds_left() / 2):
        for _ in range(4):
            before = dict(point)
            for name in (name for name in numbers if point[name].height_bits() > 12):
                sign, digits = -1 if point[name] < 0 else 1, _digits(point[name])
                base = fmpq(10) if digits > 0 else fmpq(1, 10)
                least(name, abs(digits), lambda k, sign=sign, base=base: sign * base**k)  # type: ignore[misc]
            for simpler in (lambda _: fmpq(0), lambda x: fmpq(-1 if x < 0 else 1), rounded):
                change_most(numbers, simpler)
            for name in numbers:
                candidates = (c for c in _shorter(point[name]) if _height(c) < _height(point[name]))
                any(change([name], lambda _, c=c: c) for c in candidates)  # type: ignore[misc]
                if point[name].q == 1 and 5 < abs(point[name]) < 10**6:
                    least(name, int(abs(point[name].p)), fmpq if point[name] > 0 else lambda k: fmpq(-k))
            if before == point:
                break
    return try_points(statement, [point]) or found


def rounded(x: fmpq) -> fmpq:
    return fmpq((x + fmpq(1, 2)).floor())


def _height(x: fmpq) -> tuple[int, int, fmpz, bool]:
    """Short decimal strings come first, then round numbers among the long ones, then small ones, then positive ones."""
    length = (x.p.bit_length() + x.q.bit_length() - 1) // 3 if x.q != 1 else x.p.bit_length() // 4
    odd = x.height_bits() > 24 and bool(x.p % 1000 and x.q % 1000)
    return length + 2 * odd, odd, abs(x.p) + x.q, x < 0


def _digits(x: fmpq) -> int:
    """About its decimal logarithm."""
    return int(x.p.bit_length() - x.q.bit_length()) * 30103 // 100000


def _shorter(x: fmpq) -> Iterator[fmpq]:
    """Simple numbers, then numbers ever closer to x."""
    sign, size = (-1 if x < 0 else 1), abs(x)
    yield from (fmpq(1), fmpq(1, 2) * sign, *(fmpq(k) * sign for k in range(2, 6)), fmpq(x.floor()), fmpq(x.ceil()))
    digits = _digits(x)
    for power in (digits // 2, digits - 1, digits, digits + 1):
        yield sign * fmpq(10) ** power
    for kept in (1, 2, 3):
        step = fmpq(10) ** (digits + 1 - kept)
        yield from (sign * step * whole for whole in ((size / step).floor(), (size / step).ceil()))
    budget.spend(x.height_bits() / 10)
    (p, q), (P, Q), rest = (fmpz(0), fmpz(1)), (fmpz(1), fmpz(0)), size
    for _ in range(60):  # The convergents of the continued fraction, and their neighbours.
        whole = rest.floor()
        (p, q), (P, Q) = (P, Q), (p + whole * P, q + whole * Q)
        yield from (sign * fmpq(P, Q), sign * fmpq(P + p, Q + q))
        if rest == whole:
            return
        rest = 1 / (rest - whole)
