"""Halving a box until interval arithmetic shows the goal, or rules out a hypothesis, on each part."""

from collections.abc import Iterator

from flint import arb, fmpq

from relucheck.kernel.arithmetic.intervals import Interval
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.subdivision import Box, Enclosures, Subdivision
from relucheck.language import Expr
from relucheck.language.expr import num
from relucheck.provers.scalar.goals import Goal
from relucheck.provers.scalar.sample_values import rational, sign
from relucheck.provers.scalar.sketches import Move, Sketch

MAX_LEVELS = 110
"""How often a box may be halved, for each of its variables."""


def subdivide(goal: Goal, boxes: int = 150) -> Iterator[Move]:
    """Interval arithmetic needs room: it is not tried where the gap touches 0 or a real variable is unbounded."""
    if not 1 <= len(goal.names) <= 3:
        return
    bounded = all(goal.range(x).is_bounded for x in goal.names)
    whole = goal.context.integers.issuperset(goal.names)
    room = (bounded and whole) or all(sign(y) != 0 for y in goal.points.poly(goal.gap))
    if room and (bounded or boxes <= 150):
        yield 0, subdivided(goal.sequent, boxes if bounded else 24)


def subdivided(sequent: Sequent, most: int) -> Sketch | None:
    """The step `subdivide`, if about so many boxes will do. They are taken level by level, so that it fails early."""
    subdivision = Subdivision(sequent)
    boxes, order = [(subdivision.box, 0)], list(subdivision.box)
    splits: dict[int, tuple[int, Expr, range]] = {}
    for k, (box, level) in enumerate(boxes):
        truth, slopes = subdivision.settle(box)
        if truth:
            continue
        x = _widest(box, slopes, level)
        cut = _middle(box[x]) if x else None
        hopeless = truth is False and all(map(Enclosures(box, subdivision.unproved).truth, subdivision.hypotheses))
        if x is None or cut is None or hopeless or k >= most or level > MAX_LEVELS * len(box):
            return None
        halves = subdivision.halves(box, x, cut)
        splits[k] = order.index(x) + 1, num(cut), range(len(boxes), len(boxes) + len(halves))
        boxes += [(half, level + 1) for half in halves]
    axes, cuts, pending = [], [], [0]
    while pending:
        axis, place, parts = splits.get(pending.pop(), (0, None, ()))
        axes.append(axis)
        cuts += [place] * (axis > 0)
        pending += reversed(parts)
    return Sketch("subdivide", (axes, cuts), [])


def _widest(box: Box, slopes: Box, level: int) -> Expr | None:
    """The variable along which the gap may change most. An unbounded one has every other turn."""
    widths = {x: span.high - span.low for x, span in box.items() if span.low < span.high}
    if slopes:
        widths = {x: width * (arb(slopes[x].absolute().high) + 2**-20) for x, width in widths.items()}
    unbounded = arb(2) ** (1 - level % 2 * 10**6)
    return max(widths, key=lambda x: widths[x].mid() if widths[x].is_finite() else unbounded, default=None)


def _middle(span: Interval) -> fmpq | None:
    """A short number in the range. It grows quickly towards an infinite end."""
    low, high = span
    if high <= 0:
        mirrored = _middle(-span)
        return mirrored and -mirrored
    if low < 0 and not span.is_bounded:
        return fmpq(0)
    if not span.is_bounded:
        point = (low + 1) ** 2 if low < 2**4000 else arb.nan()
    else:
        point = (low * high).sqrt() if low > 0 and high > 64 * low else (low + high) / 2
    if not point.is_finite():
        return None
    mantissa, exponent = (point - low).mid().man_exp()
    unit = arb(2) ** (exponent + mantissa.bit_length() - 10)
    return rational((point / unit).mid().floor() * unit)
