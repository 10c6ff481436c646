"""Paths to the edges of a domain, along which one term may outgrow every multiple of another."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, product

from flint import arb

from relucheck.base import budget
from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.expr import make, num, substitute, var, walk
from relucheck.provers.scalar.sample_values import Samples
from relucheck.provers.scalar.sampling import Axis, Layout

Path = dict[Expr, Expr]
"""A value for each variable, in the variable `FAR`, which is a large whole number."""
FAR = var("#far")
MAX_PATHS, LONGEST = 150, 600


def _places(axis: Axis) -> list[tuple[int, Expr]]:
    """Values for one variable, each with a price."""
    low, high = axis.low, axis.high
    rates = [(1, FAR), (2, FAR**2), (3, num(2) ** FAR)]
    if low and high and axis.whole:
        return [(0, low), (0, high), (2, make("floor", (low + high) / 2)), *((k + 1, low + x) for k, x in rates[:2])]
    if low and high:
        near = [(k, _off(end, sign, (high - low) / x)) for k, x in rates for end, sign in ((low, 1), (high, -1))]
        return [(0, low), (0, high), (0, (low + high) / 2), *near]
    end, signs = low or high or num(0), [1] if low else [-1] if high else [1, -1]
    bare = rates if low and low.op == "num" and low.value > 0 else []
    steps = [(0, num(1)), *(rates if not bare else []), *((k, 1 / x) for k, x in rates if not axis.whole)]
    return [(0, end), *bare, *((k, _off(end, sign, x)) for k, x in steps for sign in signs)]


def _off(end: Expr, sign: int, distance: Expr) -> Expr:
    signed = distance if sign > 0 else -distance
    return signed if end is num(0) else end + signed


def _priced(places: Sequence[list[tuple[int, Expr]]], total: int) -> Iterator[tuple[Expr, ...]]:
    budget.spend(2)
    if not places:
        yield from [()] * (total == 0)
        return
    for price, value in places[0]:
        yield from ((value, *rest) for rest in (_priced(places[1:], total - price) if price <= total else ()))


def paths(context: Context, names: Sequence[str]) -> Iterator[Path]:
    """The simplest first. Some are single points, and some leave the domain."""
    layouts = [Layout(context, order).axes for order in dict.fromkeys([(*names,), (*reversed(names),)])]
    for total, axes in product(range(6), layouts):
        for values in islice(_priced(list(map(_places, axes)), total), MAX_PATHS // 3):
            path: Path = {}
            for axis, value in zip(axes, values, strict=True):
                path[axis.x] = substitute(value, path)
            yield path


def points(path: Path, far: Sequence[arb]) -> Samples:
    own = Samples({FAR: list(far)}, len(far))
    return Samples({x: own.of(value) for x, value in path.items()}, len(far), LONGEST)


def ratios(at: Samples, hypotheses: Sequence[Expr], a: Expr, b: Expr) -> list[arb | None]:
    """The least C with a <= C*b at each point, where the hypotheses hold and it can be computed."""
    met = zip([True] * at.size, *map(at.truth, hypotheses), strict=True)
    return [_ratio(x, y) if all(row) else None for row, x, y in zip(met, at.of(a), at.of(b), strict=True)]


def _ratio(a: arb, b: arb) -> arb | None:
    if a.is_finite() and b.is_finite():
        if a > 0 and b <= 0:
            return arb("inf")
        if b > 0 and ((ratio := a / b).rel_accuracy_bits() > 8 or abs(ratio) < 1e-6):
            return ratio.mid()
    return None


def scale(*terms: Expr) -> list[arb]:
    """Values of `FAR` at which these terms can be computed."""
    powers = (
        (1, 3, 5, 7, 9) if any(part.op in ("sum", "prod") for part in walk(*terms)) else (1, 3, 6, 16, 50, 150, 450)
    )
    return [arb(2) ** k for k in powers]


def grows(values: Sequence[arb | None]) -> bool:
    """Whether ratios, at the points of a `scale`, seem to have no bound."""
    known = [x for x in values if x is not None]
    if len(known) < 3 or not known[-1].is_finite():
        return len(known) >= 3
    before, last = (y - x for x, y in pairwise(known[-3:]))
    return bool(last > 0.85 * before > 0 and last > abs(known[-1]) / 50)


def speeds(c: Expr) -> list[list[Expr]]:
    """Terms for `FAR` in a whole number c, by their kinds, and the slowest first."""
    powers = [[(k * c) ** j if j > 1 else k * c for k in (2, 10, 100)] for j in (1, 2, 4, 6)]
    two = num(2)
    exponents = [[k * c for k in (2, 6, 24, 120, 1200)], [16 * c**2, 576 * c**2, 1296 * c**4]]
    return [*powers, *([two**x for x in kind] for kind in (*exponents, [two ** (4 * c), two ** (24 * c)]))]
