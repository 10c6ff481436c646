"""The search for enclosures of suprema, infima, integrals and Lipschitz constants.

They are exact for piecewise linear expressions. Suprema are also exact for piecewise quadratics, and integrals for
polynomial pieces with rational breakpoints. Everything else is narrowed by cutting where the doubt is greatest.
"""

import heapq
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from flint import ctx, fmpq

from relucheck.base import budget
from relucheck.base.precision import precision
from relucheck.kernel import Proof, Refusal
from relucheck.kernel.arithmetic.cells import MAX_DIMENSION, Ray
from relucheck.kernel.arithmetic.evaluate import Enclosed
from relucheck.kernel.arithmetic.hinge_forms import Form, Forms
from relucheck.kernel.arithmetic.intervals import Interval, Unbounded
from relucheck.kernel.arithmetic.simplices import Simplex
from relucheck.kernel.choices import rational
from relucheck.kernel.entry import subproof
from relucheck.kernel.rules.measures import Measure, enclosure
from relucheck.kernel.rules.regions import TreeOfCuts
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import ONE, ZERO, Undefined
from relucheck.language.expr import MEASURES, make, num, walk
from relucheck.provers.choosing import UNFOLDINGS, Chooser, RegionChooser, halving, high_point, longest_edge

MAX_HALVINGS = 6000
MAX_LEVELS = 200
"""No leaf is cut that has been halved so often along each edge."""
MAX_BITS = 40
BOUND_WORK = 10_000_000
"""For each bound that is tried in more than MAX_DIMENSION dimensions."""

Prover = Callable[[Statement], Proof | None]


class Measurer(Chooser):
    """Finds the enclosures that an `Evaluator` asks for, and then states them to the kernel.

    An inexact one has a relative width of 2^-bits, and less as the precision rises. In many dimensions `prover` is
    asked for bounds, among them the `levels`.
    """

    def __init__(self, bits: int | None = None, prover: Prover | None = None, levels: Sequence[fmpq] = ()) -> None:
        super().__init__()
        self.bits, self.prover, self.levels = bits, prover, tuple(levels)
        self.found: dict[Expr, list[Any]] = {}
        self._exact: set[Expr] = set()

    def enclosure(self, expr: Expr) -> Enclosed:
        bits = min((self.bits or (6 if expr.op == "integral" else 12)) * ctx.prec // 96, MAX_BITS)
        if expr not in self._exact:
            others = (self.prover, self.levels) if len(expr.args) - 1 > MAX_DIMENSION else (None, ())
            self.found[expr] = _choices(expr, bits, *others)
        interval, rests_on = enclosure(expr, self.found[expr], subproof)
        self._exact |= {expr} if interval.low == interval.high else set()
        return interval, rests_on

    def measure(self, expr: Expr) -> list[Any]:
        if expr not in self.found:
            self.enclosure(expr)
        return self.found[expr]


def obstacle(statement: Statement, limited: bool) -> str | None:
    """Why a measure in the statement was not found, where more time would not help. `limited` says if it ran out."""
    for part in walk(*statement.hypotheses, statement.conclusion):
        if part.op in ("integral", "lipschitz") and len(part.args) - 1 > MAX_DIMENSION:
            return f"{part.op} is computed in at most {MAX_DIMENSION} dimensions"
    if statement.operations & MEASURES and not statement.variables and not limited:
        return (
            "no enclosure that decides it was found: a sup, inf, integral or lipschitz needs rational ends, a finite "
            "value, and exact values for those inside it, and an inexact one cannot show an equation"
        )
    return None


@lru_cache(maxsize=64)
def _choices(expr: Expr, bits: int, prover: Prover | None, levels: tuple[fmpq, ...]) -> list[Any]:
    chooser = _Narrower(bits, prover, [-level for level in levels] if expr.op == "inf" else levels)
    with suppress(Undefined):  # The choices up to there show it again.
        enclosure(expr, chooser, subproof)
    return chooser.written


class _Narrower(Chooser):
    """The choices for one measure. The leaf with the highest bound, or the widest, is cut first."""

    def __init__(self, bits: int, prover: Prover | None, levels: Sequence[fmpq]) -> None:
        super().__init__()
        self.bits, self.prover, self.levels = bits, prover, levels
        self.low: fmpq | None = None
        self.best: Sequence[Ray] = []
        """The point, or the two, that show `low`."""
        self.total = Interval.of(ZERO)
        self.heap: list[tuple[bool, fmpq, int]] = []
        self.cuts, self.changed, self.shortest = 0, list[int](), ZERO

    def defined(self, statement: Statement) -> Any:
        """A proof, or else a point at which the statement is likely to fail."""
        if self.prover:
            proof = self.prover(statement) or {}
            return proof["point"]["x"] if proof.get("rule") == "witness" else proof
        for cell in TreeOfCuts(statement, {"choices": (cuts := RegionChooser())}).open_cells():
            scale, *ray = cuts.open_at or [sum(axis, ZERO) for axis in zip(*cell.rest.rays, strict=True)]
            point = {h.args[0]: h.args[1].value for h in statement.hypotheses if h.args[1].op == "num"}
            return [str(x) for x in (point | {x: t / scale for x, t in zip(cell.variables, ray, strict=True)}).values()]
        return {"rule": "regions", "choices": cuts.written}

    def bound(self, measure: Measure) -> dict[str, Any] | None:
        """Where there can be no tree of cuts, the least of a few bounds that is proved as a statement of its own."""
        if not self.prover:
            return None
        forms, box = Forms({**measure.box}), measure.box.values()
        form = forms.of(measure.body)
        rising = [ends[form.get(next(iter(forms.of(x))), ZERO) >= 0] for x, ends in measure.box.items()]
        for point in (rising, *zip(*box, strict=True), [(a + b) / 2 for a, b in box]):
            self._offer(measure.value([*point]).low, (fmpq(1), *point))
        assert self.low is not None
        rough = forms.enclosure(form)[1]
        between = [high for level in self.levels for high in ((self.low + level) / 2, level)]
        wide = abs(self.low) + max(map(abs, self.levels), default=ZERO) + 1
        for high in sorted({self.low, *between, *([wide * 2**10, wide * 2**40] if rough is None else [rough])}):
            with budget.limit(work=BOUND_WORK):
                statement = measure.statement(make("le", measure.body, num(high)))
                if high >= self.low and (proof := self.prover(statement)):
                    if proof["rule"] != "witness":
                        return {"high": str(high), "proof": proof}
                    point = [*map(rational, proof["point"]["x"])]
                    self._offer(measure.value(point).low, (fmpq(1), *point))
        raise Refusal("no finite bound was found")

    def _offer(self, low: fmpq | None, *points: Ray) -> None:
        if low is not None and (self.low is None or low > self.low):
            self.low, self.best = low, points

    def leaf(self, op: str, leaves: list[Simplex], form: Form) -> list[Any] | None:
        for k in self.changed or range(len(leaves)):
            doubt = {"integral": self._width, "lipschitz": self._steepness}.get(op, self._height)(leaves[k], form)
            if doubt is None or (doubt if op == "integral" else self.low is None or doubt > self.low):
                heapq.heappush(self.heap, (doubt is not None, -(doubt or ZERO), -k))
        if not self.heap:
            return None
        bounded, doubt, k = self.heap[0]
        if op == "integral":
            narrow = self.total.high - self.total.low <= self.total.absolute().high / 2**self.bits
        else:
            narrow = self.low is not None and -doubt - self.low <= abs(doubt) / 2**self.bits
        leaf, self.cuts = leaves[-k], self.cuts + 1
        self.shortest = self.shortest or longest_edge(leaf)[0] / 4**MAX_LEVELS
        if self.cuts > MAX_HALVINGS or (bounded and narrow) or longest_edge(leaf)[0] < self.shortest:
            return None
        heapq.heappop(self.heap)
        if op == "integral" and bounded:
            share = leaf.integral(form)
            self.total = Interval(self.total.low - share.low, self.total.high - share.high)
        self.changed = [-k, len(leaves)]
        return [-k, *halving(leaf)]

    def _height(self, leaf: Simplex, form: Form) -> fmpq | None:
        high = leaf.peak(form, UNFOLDINGS[1]).high
        if high is not None and (self.low is None or high > self.low):
            self._offer(*high_point(leaf, form))
        return high

    def _steepness(self, leaf: Simplex, form: Form) -> fmpq | None:
        for axis, slope in enumerate(leaf.slopes(form) or (), start=1):
            if self.low is None or slope.absolute().low > self.low:
                faces = leaf.matrix.inv().tolist()  # The barycentric coordinates.
                self._offer(slope.absolute().low, *_chord(leaf.centre, axis, faces))
        return leaf.steepness(form)

    def _width(self, leaf: Simplex, form: Form) -> fmpq | None:
        try:
            share = leaf.integral(form)
        except Unbounded:
            return None
        self.total += share
        return share.high - share.low  # type: ignore[no-any-return]

    def points(self, op: str, highest: Any) -> list[list[str]]:
        """`highest` is the cell on which a piecewise linear expression is highest or steepest, and its row there."""
        if highest and op == "lipschitz":
            cell, slopes = highest[0], [*map(abs, highest[1].entries()[1:])]
            centre = tuple(sum(axis, ZERO) / len(cell.rays) for axis in zip(*cell.rays, strict=True))
            self.best = _chord(centre, 1 + slopes.index(max(slopes)), [face.entries() for face in cell.faces])
        elif highest:
            self.best = [max(zip(highest[0].values(highest[1]), highest[0].rays, strict=True))[1]]
        return [[str(x) for x in ray[1:]] for ray in self.best]

    def enclosure(self, shown: Interval, rests_on: set[str]) -> list[str]:
        """Long ends that come from Arb get some room, so that the proof does not depend on its last bits."""
        with precision(72):
            wider = (shown + shown.absolute().high / 2**70 * Interval(-ONE, ONE)).binary().rational()
        long = ["arb" in rests_on and shown.low != shown.high and end.height_bits() > 72 for end in shown]
        return [str(rounded if is_long else end) for end, rounded, is_long in zip(shown, wider, long, strict=True)]


def _chord(inside: Ray, axis: int, faces: list[list[fmpq]]) -> tuple[Ray, Ray]:
    """A point of a polytope, and the one on its boundary that lies beyond it along an axis."""
    heights = [(sum((w * x for w, x in zip(face, inside, strict=True)), ZERO), face[axis]) for face in faces]
    step = min(height / -slope for height, slope in heights if slope < 0)
    return inside, tuple(x + step * (i == axis) for i, x in enumerate(inside))
