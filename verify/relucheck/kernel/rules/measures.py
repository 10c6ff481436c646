"""The supremum, infimum, integral and Lipschitz constant of an expression over a box.

They are exact for piecewise linear expressions. Suprema are also exact for piecewise quadratics, and integrals for
polynomial pieces with rational breakpoints. Everything else is enclosed by cutting the box finer.
"""

import heapq
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from itertools import count

from flint import fmpq

from relucheck.kernel.arithmetic.cells import Cell, Rows, boxes, linear_cells, row_of
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.arithmetic.evaluate import Evaluator, refined
from relucheck.kernel.arithmetic.hinge_forms import Form, Forms
from relucheck.kernel.arithmetic.intervals import Interval, Unbounded
from relucheck.kernel.arithmetic.simplices import Piece
from relucheck.kernel.rules.regions import MAX_DIMENSION, Survey
from relucheck.kernel.verdicts import Refusal, Undecided
from relucheck.language import Expr, Link, Statement
from relucheck.language.arithmetic import ZERO, Undefined
from relucheck.language.expr import TRUE, make

MAX_HALVINGS = 6000
MAX_BITS = 40

_Estimate = tuple[fmpq | None, fmpq | None]


def measure(expr: Expr, bits: int = 12) -> tuple[Interval, frozenset[str]]:
    """An enclosure of a `sup`, `inf`, `integral` or `lipschitz` without variables, and what it rests on.

    An inexact one is narrowed to a relative width of 2^-bits, or for MAX_HALVINGS cuts.
    """
    return _measure(expr, min(bits, MAX_BITS))


@lru_cache(maxsize=64)
def _measure(expr: Expr, bits: int) -> tuple[Interval, frozenset[str]]:
    op, body = expr.op, expr.args[0]
    forms = Forms()
    form = forms.folded(forms.of(-body if op == "inf" else body))
    rests_on: set[str] = set()
    cells = regions(expr, forms, [form], rests_on)
    if op != "integral" and not forms.is_curved(form):
        rows = ((cell, row_of(form, rows)) for cell, rows in cells)
        values = (map(abs, row.entries()[1:]) if op == "lipschitz" else cell.values(row) for cell, row in rows)
        result = Interval.of(max(map(max, values)))
    else:
        pieces = (Piece(forms, rows, v, rests_on) for cell, rows in cells for v in cell.simplices())
        if op == "integral":
            result = _total(pieces, form, bits)
        else:
            result = _greatest(pieces, lambda p: _steepness(p, form) if op == "lipschitz" else p.peak(form)[:2], bits)
    return result.scaled(fmpq(-1)) if op == "inf" else result, frozenset(rests_on)


def regions(expr: Expr, forms: Forms, roots: list[Form], rests_on: set[str]) -> Iterator[tuple[Cell, Rows]]:
    """The linear regions of the roots in the box of a measure, once its body is known to be defined there."""
    body, *ranges = expr.args
    spans = [span.args for span in ranges]
    if len(spans) > MAX_DIMENSION or any(end.op != "num" for _, *ends in spans for end in ends):
        raise Refusal(f"{expr.op} needs a box with rational ends, in at most {MAX_DIMENSION} dimensions")
    if any(low.value >= high.value for _, low, high in spans):
        raise Undefined(f"{expr.op} over an interval whose first end is not the smaller")
    if (needed := defined(body)) is not TRUE:
        inside = tuple(make("le", *pair) for x, low, high in spans for pair in ((low, x), (x, high)))
        survey = Survey(Statement({}, inside, (Link("", needed),)))
        for gap in survey.gaps():
            evaluator = Evaluator({})
            evaluator.known = {x: low.value for x, low, _ in spans} | gap.point
            refined(lambda: evaluator.value(body), 0)  # noqa: B023
            raise Refusal(f"cannot tell whether the expression in {expr.op} is defined on the whole box")
        rests_on |= survey.rests_on
    axes = [next(iter(forms.of(x))) for x, _, _ in spans]
    (box,) = boxes([(low.value, high.value) for _, low, high in spans])
    return linear_cells(forms, axes, roots, box)


def _steepness(piece: Piece, form: Form) -> _Estimate:
    """Bounds on the greatest partial derivative, which is the Lipschitz constant for the 1-norm."""
    try:
        anywhere = piece.slopes(form)
    except Unbounded:
        return None, None
    if anywhere is None:
        return ZERO, None
    return max(g.absolute().low for g in anywhere), max(g.absolute().high for g in anywhere)


def _greatest(pieces: Iterator[Piece], estimate: Callable[[Piece], _Estimate], bits: int) -> Interval:
    heap: list[tuple[bool, fmpq, int, Piece]] = []
    order, best = count(), None
    for cuts in count():
        for piece in pieces:
            low, high = estimate(piece)
            best = low if best is None or (low is not None and low > best) else best
            if high is None or best is None or high > best:
                heapq.heappush(heap, (high is not None, ZERO if high is None else -high, -next(order), piece))
        if best is not None and (not heap or heap[0][0]):
            top = max(-heap[0][1], best) if heap else best
            if top - best <= abs(top) / 2**bits or cuts >= MAX_HALVINGS:
                return Interval(best, top)
        if not heap[0][0] and heap[0][3].volume.height_bits() > 200 * len(heap[0][3].vertices):
            break
        if cuts >= MAX_HALVINGS:
            break
        pieces = heapq.heappop(heap)[3].halves()
    raise Refusal("no finite bound was found")


def _total(pieces: Iterator[Piece], form: Form, bits: int) -> Interval:
    heap: list[tuple[fmpq, int, Interval, Piece]] = []
    order, total = count(), Interval.of(ZERO)
    for _ in range(MAX_HALVINGS):
        shares = list(_shares(pieces, form, 0))
        total = reduce(Interval.plus, (share for share, _ in shares), total)
        for share, piece in shares:
            if share.low != share.high:
                heapq.heappush(heap, (share.low - share.high, next(order), share, piece))
        if not heap or total.high - total.low <= total.absolute().high / 2**bits:
            return total
        _, _, share, piece = heapq.heappop(heap)
        last, total = total, Interval(total.low - share.low, total.high - share.high)
        pieces = piece.halves()
    return last


def _shares(pieces: Iterator[Piece], form: Form, level: int) -> Iterator[tuple[Interval, Piece]]:
    for piece in pieces:
        try:
            share = piece.mean(form).scaled(piece.volume)
        except Unbounded:
            if level > 30:
                raise Undecided("no finite bound on the integrand was found") from None
            yield from _shares(piece.halves(), form, level + 1)
        else:
            yield share if share.low == share.high else share.binary().rational(), piece
