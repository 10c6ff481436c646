"""Making a witness simple: x = 1/2 tells an author more than a forty-digit fraction."""

from collections.abc import Callable, Iterator

from flint import fmpq, fmpz

from relucheck import budget
from relucheck.kernel import Verdict
from relucheck.kernel.points import read, written
from relucheck.language import Statement
from relucheck.provers.attempts import Found, attempt, fails_at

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

    numbers = [name for name, kind in statement.variables.items() if kind != "function"]
    with budget.limit(work=WORK, seconds=budget.seconds_left() / 2):
        before = None
        while before != point:
            before = dict(point)
            for simpler in (lambda _: fmpq(0), lambda x: fmpq(-1 if x < 0 else 1), rounded):
                change_most(numbers, simpler)
            for name in numbers:
                candidates = (c for c in _shorter(point[name]) if _height(c) < _height(point[name]))
                any(change([name], lambda _, c=c: c) for c in candidates)  # type: ignore[misc]
    return attempt(statement, {"rule": "witness", "point": written(statement, point)}) or found


def rounded(x: fmpq) -> fmpq:
    return fmpq((x + fmpq(1, 2)).floor())


def _height(x: fmpq) -> tuple[int, fmpz, bool]:
    """Short decimal strings come first, then small numbers, then positive ones."""
    return (abs(x.p) * x.q).bit_length() // 3 if x.q != 1 else x.p.bit_length() // 4, abs(x.p) + x.q, x < 0


def _shorter(x: fmpq) -> Iterator[fmpq]:
    """Simple numbers, then numbers ever closer to x."""
    sign, size = (-1 if x < 0 else 1), abs(x)
    yield from (fmpq(1), fmpq(1, 2) * sign, *(fmpq(k) * sign for k in range(2, 6)), fmpq(x.floor()), fmpq(x.ceil()))
    digits = int(size.p.bit_length() - size.q.bit_length()) * 30103 // 100000
    for power in (digits // 2, digits - 1, digits, digits + 1):
        yield sign * fmpq(10) ** power
    for kept in (1, 2, 3):
        step = fmpq(10) ** (digits + 1 - kept)
        yield from (sign * step * whole for whole in ((size / step).floor(), (size / step).ceil()))
    yield from (rounded(x / 2), x - sign)
    (p, q), (P, Q), rest = (fmpz(0), fmpz(1)), (fmpz(1), fmpz(0)), size
    for _ in range(60):  # The convergents of the continued fraction, and their neighbours.
        whole = rest.floor()
        (p, q), (P, Q) = (P, Q), (p + whole * P, q + whole * Q)
        yield from (sign * fmpq(P, Q), sign * fmpq(P + p, Q + q))
        if rest == whole:
            return
        rest = 1 / (rest - whole)
