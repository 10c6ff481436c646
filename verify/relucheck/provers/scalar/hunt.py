"""The hunt for a witness: random points on edges and far scales, then scans along lines through the best of them.

A scan zooms in on each dip of the margin, on each jump, and on each zero of a sum inside the statement. That finds a
sliver or a single integer that no random point would hit.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, pairwise

from flint import arb, arb_mat, ctx

from relucheck.base import budget
from relucheck.base.precision import precision
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.language import Expr
from relucheck.language.arithmetic import RELATIONS, TooLarge
from relucheck.language.expr import free_indices, num, substitute, variables, walk
from relucheck.provers.scalar.sample_values import NAN, ONE, ZERO, Samples, Values, rational, sign, simplest
from relucheck.provers.scalar.sampling import Choice, Layout, Place, line

_FAR = arb(10) ** 9
_ROUNDINGS = ("simplest", "inside", "edge")
_ROUNDS = [(128, 12), (192, 90), (128, 12), (320, 12_000), (128, 30), (192, 200), (128, 8), (768, 4_000_000)]
"""Bits of precision, and the largest binary exponent of an offset."""


class Hunt:
    def __init__(self, sequent: Sequent, conclusion: Expr, names: Sequence[str]) -> None:
        """`conclusion` is the part of the goal whose margin guides the hunt."""
        self.context, self.goal = sequent
        self.conclusion, self.names, self.random = conclusion, list(names), random.Random(0)
        self.moving = self._moving()
        parts = [p for p in walk(self.conclusion, *self.context.facts) if variables(p) and not free_indices(p)][:400]
        self.jumps = [p for p in parts if p.op in ("floor", "ceil")]
        self.zeros = [p for p in parts if p.op in ("add", "sin", "cos")]
        self.zeros += [p.args[1] - p.args[0] for p in parts if p.op in (*RELATIONS, "max", "min")]
        self.layout = self.declared = Layout(self.context, self.names)
        self.longest = 40
        self.strict = any(part.op in ("lt", "ne") for part in walk(conclusion))
        self.failing: list[Place] = []
        self.ties: list[Place] = []

    def _moving(self) -> list[str]:
        """The variables that the conclusion depends on, directly or through hypotheses."""
        names = set(variables(self.conclusion))
        for _ in range(3):
            names = names.union(*(own for h in self.context.hypotheses if names & (own := set(variables(h)))))
        return [name for name in self.names if name in names] or self.names

    def candidates(self) -> Iterator[dict[str, Expr] | None]:
        """An endless, repeatable stream of points at which the goal seems to fail. None marks a pause."""
        seen = set()
        for turn in count():
            bits, reach = _ROUNDS[turn % len(_ROUNDS)]
            self.longest = 40 << min(2 * turn // 3, 10)
            work, more = self._round(turn, reach), True
            while more:
                with precision(bits):
                    more = next(work, False) is None
                    places, self.failing, self.ties = self.failing[:3] + self.ties[:2], [], []
                    points = [p for place in places for how in _ROUNDINGS if (p := self._exact(place, how))]
                for point in points:
                    if (key := frozenset(point.items())) not in seen:
                        seen.add(key)
                        yield point
                yield None

    def doubts(self) -> bool:
        """Whether a short hunt finds a point at which the goal seems to fail."""
        return any(self.failing for _ in self._round(0, 16))

    def _order(self, turn: int) -> Layout:
        """The order of declaration if each hypothesis can be solved in it, and now and then another."""
        layouts = [Layout(self.context, self.random.sample(self.names, len(self.names))) for _ in range(2 * (turn > 0))]
        layouts.insert(0 if turn % 3 < 2 else len(layouts), self.declared)
        return max(layouts, key=lambda layout: layout.solved) if turn % 4 < 3 else layouts[0]

    def _round(self, turn: int, reach: int) -> Iterator[None]:
        self.layout, order = self._order(turn), self.names
        places = [self.layout.random(self.random, reach) for _ in range(16 if len(order) == 1 else 100)]
        margins = self._margins(places, True)[0]
        yield
        ranked = sorted((k for k, m in enumerate(margins) if m.is_finite()), key=lambda k: margins[k].mid())
        loose = [k for k in ranked if sign(margins[k]) == 1]
        starts = [*loose[:1], *ranked[:1], self.random.choice(ranked or [0])]
        axes = [k for k, axis in enumerate(self.layout.axes) if axis.x.value in self.moving]
        for n, place in enumerate(dict.fromkeys(starts) if len(order) > 1 else starts[:1]):
            best = places[place]
            for sweep in range(1 if len(axes) == 1 else 2):
                for k in self.random.sample(axes, min(len(axes), 8)):
                    fine = (4 << min(turn, 6)) if len(axes) == 1 else 1 << min(turn // 4, 3)
                    best = self._scan(
                        best, k, reach, fine, (turn + n) % 4 != 2, deep=len(axes) == 1 or (turn > 0 and sweep > 0)
                    )
                    yield
            self._newton(best, relative=turn % 2 == 1)

    def _newton(self, place: Place, relative: bool) -> None:
        """Newton's method for the least margin over the choices that are off their edges. It follows a thin valley."""
        free = [k for k, axis in enumerate(self.layout.axes) if not axis.whole and place[k].offset != ZERO][:5]
        free = free[1:] if relative and len(free) > 2 else free  # A relative margin is often constant along rays.
        n, h = len(free), arb(0.5) ** (ctx.prec // 4)

        def moved(*steps: tuple[int, arb]) -> Place:
            choices = list(place)
            for i, share in steps:
                anchor, offset = choices[free[i]]
                choices[free[i]] = Choice(anchor, (offset + share * place[free[i]].offset).mid())
            return tuple(choices)

        for _ in range(12 if n > 1 else 0):
            pairs = [(i, j) for i in range(n) for j in range(n)]
            near = [moved((i, h), (j, h)) for i, j in pairs] + [moved((i, s)) for s in (h, -h) for i in range(n)]
            *values, here = self._margins([*near, place], relative)[0]
            up, down = values[n * n : n * n + n], values[n * n + n :]
            hessian = arb_mat(n, n, [(values[i * n + j] - up[i] - up[j] + here).mid() / h for i, j in pairs])
            slopes = arb_mat(n, 1, [((b - a) / 2).mid() for a, b in zip(up, down, strict=True)])
            step = hessian.solve(slopes, nonstop=True)
            trials = [moved(*((i, step[i, 0] * share) for i in range(n))) for share in (1, 0.5, 0.2, 0.03, 2)]
            better = [(m.mid(), k) for k, m in enumerate(self._margins(trials, relative)[0]) if m < here]
            if self.failing or not better:
                return
            place = trials[min(better, key=lambda pair: pair[0])[1]]

    def _margin(self, points: Samples, formula: Expr, relative: bool) -> Values:
        """How far a formula is from failing."""
        if formula.op in ("and", "or", "true", "false"):
            margins = [self._margin(points, part, relative) for part in formula.args]
            join = arb.min if formula.op == "and" else arb.max
            result = margins[0] if margins else [ONE if formula.op == "true" else -ONE] * points.size
            for other in margins[1:]:
                result = list(map(join, result, other))
            return result
        gaps = points.gap(formula)
        if relative:
            budget.spend(points.size)
            sizes = (abs(a) + abs(b) for a, b in zip(*map(points.of, formula.args), strict=True))
            plain_zero = num(0) in formula.args
            gaps = (
                gaps
                if plain_zero
                else [gap if gap.is_zero() else gap / size for gap, size in zip(gaps, sizes, strict=True)]
            )
        return (
            [-abs(gap) for gap in gaps] if formula.op == "eq" else list(map(abs, gaps)) if formula.op == "ne" else gaps
        )

    def _margins(self, places: Sequence[Place], relative: bool) -> tuple[Values, Samples]:
        """The margin at each place that meets the hypotheses. Places at which the statement seems to fail are noted."""
        points = self.layout.at(places, self.longest)
        margins, valid = self._margin(points, self.conclusion, relative), self.layout.valid(points)
        failing = [k for k, fails in enumerate(points.fails(self.goal)) if fails and valid[k]]
        self.failing += [places[k] for k in failing[:: 1 + len(failing) // 3]]
        if self.strict:
            self.ties += [places[k] for k, m in enumerate(margins) if valid[k] and sign(m) == 0][:1]
        return [m if ok else NAN for m, ok in zip(margins, valid, strict=True)], points

    def _scan(self, place: Place, k: int, reach: int, fine: int, relative: bool, deep: bool) -> Place:
        """Vary one choice over its whole range. Returns the place with the least margin that is not a tie."""
        axis, best = self.layout.axes[k], list[tuple[arb, Choice]]()

        def evaluated(choices: Sequence[Choice]) -> tuple[Values, Samples]:
            margins, points = self._margins([(*place[:k], choice, *place[k + 1 :]) for choice in choices], relative)
            best.extend([(m.mid(), choice) for m, choice in zip(margins, choices, strict=True) if m > ZERO])
            return margins, points

        dips, changes = [], []
        for run in [*line(axis, reach, fine), [place[k]]]:
            margins, points = evaluated(run)
            for j in range(len(run) if len(run) > 2 else 0):
                near = [i for i in (j - 1, j + 1) if 0 <= i < len(run)]
                lowest = all(margins[i] > margins[j] or not margins[i].is_finite() for i in near)
                if margins[j].is_finite() and len(near) == 2 and lowest:
                    dips.append((margins[j].mid(), run[j - 1], run[j + 1]))
            for part in self.jumps + self.zeros if deep else ():
                marks = self._marks(points, part)
                found = [
                    (part, run[j], run[j + 1], a)
                    for j, (a, b) in enumerate(pairwise(marks))
                    if None not in (a, b) and a != b
                ]
                changes += found[:2] + self.random.sample(found[2:], min(len(found[2:]), 2 * fine))
        if self.failing:
            return place
        dips.sort(key=lambda dip: dip[0])
        brackets = [dip[1:] for dip in dips[: 2 * fine if deep else 2]]
        for _ in range(ctx.prec // 6 if deep else 5):
            if not brackets or self.failing:
                break
            runs = [_divided(low, high, 8) for low, high in brackets]
            margins, brackets = evaluated([choice for run in runs for choice in run])[0], []
            for n, run in enumerate(runs):
                own = margins[9 * n : 9 * n + 9]
                j = min(range(9), key=lambda j: own[j].mid() if own[j].is_finite() else _FAR)
                spread = max((m.mid() for m in own if m.is_finite()), default=ZERO) - own[j]
                flat = own[j] > 20 * spread and all(m.is_finite() for m in own)
                if not flat and not _narrow(run[0], run[-1], axis.whole):
                    brackets.append((run[max(j - 1, 0)], run[min(j + 1, 8)]))
        changes = self.random.sample(changes, min(len(changes), 6 * fine))
        for _ in range(ctx.prec * 5 // 8):
            if not changes or self.failing:
                break
            middles = [_divided(low, high, 2)[1] for _, low, high, _ in changes]
            points = evaluated(middles)[1]
            marks_of = {part: self._marks(points, part) for part in dict.fromkeys(change[0] for change in changes)}
            changes = [
                (part, middle, high, mark) if marks_of[part][j] == mark else (part, low, middle, mark)
                for j, ((part, low, high, mark), middle) in enumerate(zip(changes, middles, strict=True))
                if not _narrow(low, high, axis.whole)
            ]
        ends = [_simple(low, high) for low, high in [*brackets, *(change[1:3] for change in changes)]]
        if ends and not self.failing:
            evaluated(ends)
        return (*place[:k], min(best, key=lambda pair: pair[0])[1], *place[k + 1 :]) if best else place

    def _marks(self, points: Samples, part: Expr) -> list[object]:
        """Values that change where a rounding jumps or a sum changes its sign."""
        budget.spend(points.size)
        if part.op in ("floor", "ceil"):
            return [x if x.is_exact() and x.is_finite() else None for x in points.of(part)]
        return list(map(sign, points.of(part)))

    def _exact(self, place: Place, how: str) -> dict[str, Expr] | None:
        """A point next to a place. Its values are the "simplest" that fit, or lie "inside" or on an "edge"."""
        point: dict[Expr, Expr] = {}
        for axis, choice in zip(self.layout.axes, place, strict=True):
            earlier = Samples({x: Samples({}, 1).of(value) for x, value in point.items()}, 1)
            low, high = (earlier.of(end)[0] if end else None for end in (axis.low, axis.high))
            x = axis.value(choice, low, high)
            a, b = rational((x - 4 * x.rad()).lower()), rational((x + 4 * x.rad()).upper())
            if a is None or b is None:
                return None
            value = (
                simplest(a, b) if how != "inside" and a.height_bits() < 3000 else b if high is None or x < high else a
            )
            point[axis.x] = num(value.floor() if axis.whole else value)
            for end, there in ((axis.low, low), (axis.high, high)):
                if how == "edge" and end and there is not None and x.overlaps(there) and a != b:
                    with suppress(TooLarge):
                        point[axis.x] = substitute(end, point)
        return {x.value: value for x, value in point.items()}


def _divided(low: Choice, high: Choice, parts: int) -> list[Choice]:
    """Choices from one to another, in even steps, or in even ratios if the two are far apart."""
    a, b = low.offset, high.offset
    budget.spend(3 * parts)
    if a * b > ZERO and not 0.25 < a / b < 4:
        inner = [a * (b / a) ** (j / parts) for j in range(1, parts)]
    else:
        inner = [a + (b - a) * (j / parts) for j in range(1, parts)]
    return [low, *(Choice(low.anchor, u.mid()) for u in inner), high]


def _narrow(low: Choice, high: Choice, whole: bool) -> bool:
    return whole and low.anchor != "share" and bool(abs(high.offset - low.offset) < 0.7)


def _simple(low: Choice, high: Choice) -> Choice:
    """The simplest fraction between two choices. A jump or a tie is often exactly there."""
    a, b = rational(low.offset), rational(high.offset)
    return low if a is None or b is None else Choice(low.anchor, arb(simplest(min(a, b), max(a, b))))
