"""The numerical searches behind `plan`. Arb serves here as floating point with an unlimited exponent."""

import heapq
import math
from collections.abc import Callable, Sequence

from flint import arb, ctx

from relucheck.api.large_numbers import Encloser
from relucheck.kernel import Refusal
from relucheck.language import Expr
from relucheck.language.expr import variables, walk

Score = tuple[arb, arb, int]
"""How far a design misses the error, what it costs, and its number. Less is better."""

MAX_DESIGN = 10**100
TOLERANCE = 2.0**-80


class Curve:
    """The logarithm of a term, as a function of the logarithm t of its resource. It may rise before it falls."""

    def __init__(self, name: str, term: Expr, at: Encloser, least: int) -> None:
        self.name, self.term, self.point = name, term, at.point
        fixed = (part for part in walk(term) if part.op in ("add", "mul", "div", "pow") and name not in variables(part))
        self.known = {part: at.value(part) for part in fixed if not any(p.op == "index" for p in walk(part))}
        self.least = arb(least).log().mid()
        self.at_least = self(self.least)
        self.slope = arb(-1)

    def __call__(self, t: arb) -> arb:
        encloser = Encloser({**self.point, self.name: t.exp().mid()})
        encloser.known.update(self.known)
        value = arb(encloser.value(self.term))
        return value.log().mid() if value > 0 else arb(-math.inf)

    def reach(self, level: arb, guess: arb | None) -> arb:
        """The least t at which the curve is just below `level`, by secants within a bracket."""
        if self.at_least <= level:
            return self.least
        level = (level - 2 * TOLERANCE).mid()
        low, high = self.least, None
        last, above, t = low, self.at_least - level, guess if guess is not None and guess > low else low + 16
        farthest = arb(2) ** (ctx.prec - 100)
        for _ in range(ctx.prec + 200):
            if low >= farthest:
                break
            t = t.min(farthest)
            excess = self(t) - level
            if abs(excess) < TOLERANCE:
                return t
            low, high = (t, high) if excess > 0 else (low, t)
            slope = ((excess - above) / (t - last)).mid()
            self.slope = slope if slope < 0 else self.slope
            last, above, t = t, excess, (t - excess / slope).mid()
            if not (t > low and (high is None or t < high)):
                t = (2 * low + 1 if high is None else (low + high) / 2).mid()
            if high is not None and high - low < TOLERANCE:
                return high
        raise Refusal(f"the term in {self.name} does not fall far enough")


def divided(slack: arb, curves: Sequence[Curve], even: bool) -> list[arb]:
    """The logarithms of resources whose terms add up to at most `slack`.

    Their sum is least where each term's share is inversely proportional to its slope. The slopes hardly depend on
    the shares, so a few rounds settle both. A term that needs less than its share leaves the rest to the others.
    """
    found: list[arb | None] = [None] * len(curves)
    for _ in range(1 if even or len(curves) < 2 else 4):
        weights = {curve: arb(1) if even else -1 / curve.slope for curve in curves}
        left, shares = slack, {}
        for curve in sorted(curves, key=lambda curve: (curve.at_least - weights[curve].log()).mid()):
            share = left * weights[curve] / sum(weights.values())
            shares[curve] = share
            left -= share if even else share.min(curve.at_least.exp())
            del weights[curve]
        found = [curve.reach(shares[curve].log().mid(), t) for curve, t in zip(curves, found, strict=True)]
    return [t for t in found if t is not None]


def cheapest(score: Callable[[int, int], Score], depth: Callable[[int], int]) -> int:
    """The n from 1 to MAX_DESIGN with the least score(n, n), given that score(low, high) is at most those between.

    Branch and bound runs down to ranges of one depth, on which the score falls and then rises.
    """
    ranges = [(score(1, MAX_DESIGN), 1, MAX_DESIGN)]
    while True:
        _, low, high = heapq.heappop(ranges)
        if low == high:
            return low
        if high <= 2 * low and depth(low) == depth(high):
            parts = [(_valley(lambda n: score(n, n), low, high),) * 2]
        else:
            middle = _last(lambda n: depth(n) == depth(low), low, high) if high <= 2 * low else math.isqrt(low * high)  # noqa: B023
            parts = [(low, middle), (middle + 1, high)]
        for part in parts:
            heapq.heappush(ranges, (score(*part), *part))


def _last(holds: Callable[[int], bool], low: int, high: int) -> int:
    """The last n from `low` on for which it holds, given that it does not at `high`."""
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low


def _valley(score: Callable[[int], Score], low: int, high: int) -> int:
    """Where a score that falls and then rises is least, to nine digits, by golden sections."""
    best = low + (high - low) * 382 // 1000
    while high - low > max(4, low // 10**9):
        far = low if best - low > high - best else high
        other = best + (far - best) * 382 // 1000
        best, worse = (other, best) if score(other) < score(best) else (best, other)
        low, high = (worse, high) if worse < best else (low, worse)
    return min(range(low, high + 1) if high - low <= 4 else (low, best, high), key=score)
