"""From a counterexample in floating point to one in short exact numbers."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import fmpq

from relucheck.language import Expr
from relucheck.language.expr import make, num
from relucheck.provers.models.local_search import LocalSearch
from relucheck.provers.models.samples import Array

_SIMPLEST = [Fraction(x) for x in ("0", "1", "-1", "2", "1/2", "-2", "-1/2", "3", "-3")]


def near(x: float) -> Iterator[Fraction]:
    """Numbers ever closer to x, and ever longer."""
    for denominator in (1, 2, 3, 4, 5, 10):
        yield from (Fraction(int(whole(x * denominator)), denominator) for whole in (np.floor, np.ceil))
    for digits in range(4 if x else 0):
        unit = Fraction(10) ** (int(np.floor(np.log10(abs(x)))) - digits)
        yield from (int(whole(x / unit)) * unit for whole in (np.floor, np.ceil))
        yield Fraction(x).limit_denominator(20 * 10**digits)


def exact(x: Fraction) -> Expr:
    return num(fmpq(x.numerator, x.denominator))


def recognised(x: float, error: float = 1e-10) -> Expr | None:
    """A fraction, or the root of one, that differs from x by about the error at most."""
    for power in (1, 2):
        guess = Fraction(x**power).limit_denominator(int(0.2 / error ** (1 / 2)))
        if abs(guess - x**power) <= error * max(1, abs(x**power)) and (guess or power == 1):
            root = make("sqrt", exact(guess)) if power == 2 else exact(guess)
            return -root if power == 2 and x < 0 else root
    return None


def rounded(search: LocalSearch, numbers: Array, link: int, margin: float) -> list[Expr] | None:
    """Numbers with which the link has at most this margin, or is undefined if that is NaN. One after the other becomes
    the simplest that will do, while the later ones move to meet the hypotheses."""
    values: dict[int, Expr] = {}
    first = [*search.shape.whole, *(slot for source in search.shape.weights for slot in source)]

    def first_good(trials: Array, also: Array = np.True_) -> int | None:
        missed, margins = search.margins(trials)
        broken = np.isnan(margins[link]) if np.isnan(margin) else margins[link] <= margin
        return next(map(int, np.flatnonzero((missed == 0) & broken & also)), None)

    units = np.unique(np.abs(numbers[np.abs(numbers) > 1e-9]))[::-1][:20]  # Many statements ignore the scale.
    scaled = np.where(np.isin(np.arange(search.count), first)[:, None], numbers[:, None], numbers[:, None] / units)
    if len(units) and (good := first_good(scaled)) is not None:
        numbers = scaled[:, good]
    for again in (False, True):
        for slot in dict.fromkeys([*first, *sorted(range(search.count), key=search.repairs.dependent.__contains__)]):
            x = float(numbers[slot])
            if abs(x) < 1e-13 and not again:
                values[slot] = num(0)
            if values.get(slot) is num(0) or (again and x == 1):
                continue
            options = {float(q): exact(q) for q in [*_SIMPLEST, *near(x)]}
            if (own := recognised(x)) and (own.op == "num" or slot not in first):
                options.setdefault(x, own)
            each = np.repeat(list(options), 2 if search.repairs.loose else 1)
            trials = np.repeat(numbers[:, None], len(each), 1)
            trials[slot] = each
            trials = search.repairs.repaired(trials, np.arange(len(each)) % 2, [*values, slot], rounds=12)
            if (good := first_good(trials, trials[slot] == each)) is not None:
                numbers, values[slot] = trials[:, good], options[each[good]]
            elif not again:
                return None
    missed, margins = search.margins(numbers[:, None], dense=True)
    return [values[slot] for slot in range(search.count)] if not missed[0] and not margins[link, 0] > 0 else None
