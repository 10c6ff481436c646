"""The hunt for a witness: random points on edges and far scales, then scans along lines through the best of them.

A scan zooms in on each dip of the margin, on each jump, and on each zero of a sum inside the statement. That finds a
sliver or a single integer that no random point would hit.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from flint import arb, ctx, fmpq

from relucheck import budget
from relucheck.kernel.evaluate import Evaluator, Point
from relucheck.kernel import Refusal
from relucheck.kernel.scalar import root
from relucheck.kernel.scalar.context import plain
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import RELATIONS
from relucheck.language.expr import free_indices, num, var, variables, walk
from relucheck.provers.scalar.columns import NAN, ONE, ZERO, Column, Columns, rational, sign, simplest
from relucheck.provers.scalar.sampling import Choice, Layout, Place, line

_FAR = arb(10) ** 9
_ROUNDS = [(128, 12), (192, 90), (128, 12), (320, 12_000), (128, 30), (192, 200), (128, 8), (768, 4_000_000)]
"""Bits of precision, and the largest binary exponent of an offset."""


class Hunt:
    def __init__(self, statement: Statement) -> None:
        self.statement, self.random = statement, random.Random(0)
        self.sequent = root(statement)
        self.context, self.goal = self.sequent
        self.conclusion = plain(statement.conclusion)
        self.names = list(statement.variables)
        self.moving = self._moving()
        parts = [p for p in walk(self.conclusion, *statement.hypotheses) if variables(p) and not free_indices(p)][:400]
        self.jumps = [p for p in parts if p.op in ("floor", "ceil")]
        self.zeros = [p for p in parts if p.op in ("add", "sin", "cos")]
        self.zeros += [p.args[1] - p.args[0] for p in parts if p.op in (*RELATIONS, "max", "min")]
        self.layout = Layout(self.context, self.names)
        self.longest = 40
        self.suspects: list[Place] = []
        self.ties: list[Place] = []

    def _moving(self) -> list[str]:
        """The variables that the conclusion depends on, directly or through hypotheses."""
        names = set(variables(self.conclusion))
        for _ in range(3):
            names = names.union(*(own for h in self.statement.hypotheses if names & (own := set(variables(h)))))
        return [name for name in self.names if name in names] or self.names

    def points(self) -> Iterator[Point | None]:
        """An endless, repeatable stream of points at which the statement seems to fail. None marks a pause."""
        for turn in count():
            precision, reach = _ROUNDS[turn % len(_ROUNDS)]
            self.longest = 40 << min(turn // 2, 6)
            work = self._round(turn, reach)
            while True:
                with ctx.workprec(precision):
                    more = next(work, False) is None
                    suspects, self.suspects = self.suspects[:3] + self.ties[:2], []
                    self.ties = []
                    found = [point for place in suspects for point in self._exact(place)]
                yield from (*found, None)
                if not more:
                    break

    def _round(self, turn: int, reach: int) -> Iterator[None]:
        order = self.names if turn % 3 < 2 else self.random.sample(self.names, len(self.names))
        self.layout = Layout(self.context, order)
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

    def _margin(self, points: Columns, formula: Expr, relative: bool) -> Column:
        """How far a formula is from failing."""
        if formula.op in ("and", "or", "true", "false"):
            columns = [self._margin(points, part, relative) for part in formula.args]
            join = arb.min if formula.op == "and" else arb.max
            result = columns[0] if columns else [ONE if formula.op == "true" else -ONE] * points.size
            for column in columns[1:]:
                result = list(map(join, result, column))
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

    def _margins(self, places: Sequence[Place], relative: bool) -> tuple[Column, Columns]:
        """The margin at each place that meets the hypotheses. Places at which the statement seems to fail are noted."""
        points = self.layout.columns(places, self.longest)
        margins, valid = self._margin(points, self.conclusion, relative), self.layout.valid(points)
        failing = [k for k, fails in enumerate(points.fails(self.goal)) if fails and valid[k]]
        self.suspects += [places[k] for k in failing[:: 1 + len(failing) // 3]]
        if self.conclusion.op in ("lt", "ne"):
            self.ties += [places[k] for k, m in enumerate(margins) if valid[k] and sign(m) == 0][:1]
        return [m if ok else NAN for m, ok in zip(margins, valid, strict=True)], points

    def _scan(self, place: Place, k: int, reach: int, fine: int, relative: bool, deep: bool) -> Place:
        """Vary one choice over its whole range. Returns the place with the least margin that is not a tie."""
        axis, best = self.layout.axes[k], list[tuple[arb, Choice]]()

        def evaluated(choices: Sequence[Choice]) -> tuple[Column, Columns]:
            margins, points = self._margins([(*place[:k], choice, *place[k + 1 :]) for choice in choices], relative)
            best.extend([(m.mid(), choice) for m, choice in zip(margins, choices, strict=True) if m > ZERO])
            return margins, points

        dips, changes = [], []
        for run in [*line(axis, reach, fine), [place[k]]]:
            margins, points = evaluated(run)
            for j in range(len(run) if len(run) > 2 else 0):
                near = [i for i in (j - 1, j + 1) if 0 <= i < len(run)]
                if margins[j].is_finite() and len(near) == 2 and not any(margins[i] < margins[j] for i in near):
                    if all(margins[i] > margins[j] or not margins[i].is_finite() for i in near):
                        dips.append((margins[j].mid(), run[j - 1], run[j + 1]))
            for part in self.jumps + self.zeros if deep else ():
                marks = self._marks(points, part)
                found = [
                    (part, run[j], run[j + 1], a)
                    for j, (a, b) in enumerate(pairwise(marks))
                    if None not in (a, b) and a != b
                ]
                changes += found[:2] + self.random.sample(found[2:], min(len(found[2:]), 2 * fine))
        if self.suspects:
            return place
        dips.sort(key=lambda dip: dip[0])
        spans = [dip[1:] for dip in dips[: 2 * fine if deep else 2]]
        for _ in range(ctx.prec // 6 if deep else 5):
            if not spans or self.suspects:
                break
            runs = [_divided(low, high, 8) for low, high in spans]
            margins, spans = evaluated([choice for run in runs for choice in run])[0], []
            for n, run in enumerate(runs):
                own = margins[9 * n : 9 * n + 9]
                j = min(range(9), key=lambda j: own[j].mid() if own[j].is_finite() else _FAR)
                spread = max((m.mid() for m in own if m.is_finite()), default=ZERO) - own[j]
                flat = own[j] > 20 * spread and all(m.is_finite() for m in own)
                if not flat and not _narrow(run[0], run[-1], axis.whole):
                    spans.append((run[max(j - 1, 0)], run[min(j + 1, 8)]))
        changes = self.random.sample(changes, min(len(changes), 6 * fine))
        for _ in range(ctx.prec * 5 // 8):
            if not changes or self.suspects:
                break
            middles = [_divided(low, high, 2)[1] for _, low, high, _ in changes]
            points = evaluated(middles)[1]
            marks_of = {part: self._marks(points, part) for part in dict.fromkeys(change[0] for change in changes)}
            changes = [
                (part, middle, high, mark) if marks_of[part][j] == mark else (part, low, middle, mark)
                for j, ((part, low, high, mark), middle) in enumerate(zip(changes, middles, strict=True))
                if not _narrow(low, high, axis.whole)
            ]
        ends = [_simple(low, high) for low, high in [*spans, *(change[1:3] for change in changes)]]
        if ends and not self.suspects:
            evaluated(ends)
        return (*place[:k], min(best, key=lambda pair: pair[0])[1], *place[k + 1 :]) if best else place

    def _marks(self, points: Columns, part: Expr) -> list[object]:
        """Values that change where a rounding jumps or a sum changes its sign."""
        budget.spend(points.size)
        if part.op in ("floor", "ceil"):
            return [x if x.is_exact() and x.is_finite() else None for x in points.of(part)]
        return list(map(sign, points.of(part)))

    def _exact(self, place: Place) -> Iterator[Point]:
        """Rational points next to a place: with the simplest values that fit, and with values inside the bounds."""
        seen = []
        for simple in (True, False):
            point: dict[str, fmpq] = {}
            for axis, choice in zip(self.layout.axes, place, strict=True):
                columns = Columns({var(name): [arb(x)] for name, x in point.items()}, 1)
                low, high = (columns.of(end)[0] if end else None for end in (axis.low, axis.high))
                x = axis.value(choice, low, high)
                slack = x.rad() * 4
                a, b = rational((x - slack).lower()), rational((x + slack).upper())
                if a is None or b is None:
                    return
                value = simplest(a, b) if simple or a == b else a if high is not None and not x < high else b
                if not simple and not choice.offset != ZERO and choice.anchor in ("low", "high"):
                    edge = _rational_value(axis.low if choice.anchor == "low" else axis.high, point)
                    value = value if edge is None else edge
                point[axis.x.value] = fmpq(value.floor()) if axis.whole and value.q != 1 else value
            if point not in seen:
                seen.append(point)
                yield point


def _rational_value(expr: Expr | None, point: Point) -> fmpq | None:
    try:
        value = Evaluator(point).value(expr) if expr else None
    except (Refusal, ArithmeticError):
        return None
    return value if isinstance(value, fmpq) else None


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
