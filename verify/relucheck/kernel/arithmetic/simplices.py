"""Forms with curves, on a simplex inside one cell: exact where they are polynomials, and enclosed elsewhere."""

from collections.abc import Hashable, Iterator
from functools import cached_property, reduce
from itertools import combinations
from math import factorial, prod
from operator import mul
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

from relucheck.base import budget
from relucheck.kernel.arithmetic.cells import Ray, Rows, ray_matrix, row_of
from relucheck.kernel.arithmetic.derivatives import Jet, chained
from relucheck.kernel.arithmetic.hinge_forms import Form, Forms, constant, remembered
from relucheck.kernel.arithmetic.intervals import Interval, Unbounded
from relucheck.kernel.choices import picked, rational
from relucheck.kernel.verdicts import Refusal
from relucheck.language.arithmetic import ONE, ZERO

MAX_DEGREE = 24
_RATIONAL = frozenset({"relu", "mul", "div", "floor", "ceil"})


class Peak(NamedTuple):
    """No value on a simplex is above `high`, where None is infinite. At `point` the value is at least `low`."""

    high: fmpq | None
    point: Ray
    low: fmpq | None = None


class Simplex:
    """A simplex on which each straight atom is the affine function in `rows`. `rests_on` notes any use of Arb.

    Polynomials are written in the barycentric coordinates of all vertices but the first.
    """

    def __init__(self, forms: Forms, rows: Rows, vertices: tuple[Ray, ...], rests_on: set[str]) -> None:
        budget.spend(20)
        self.forms, self.rows, self.vertices, self.rests_on = forms, rows, vertices, rests_on
        self.matrix = ray_matrix(vertices)
        self.ring = fmpq_mpoly_ctx.get(("t", max(len(vertices) - 1, 1)), "lex")
        self.polynomials: dict[int, Any] = {}
        self.results: dict[Hashable, Any] = {}
        self._jets: dict[int, Jet] = {}

    def on(self, *vertices: Ray) -> "Simplex":
        return Simplex(self.forms, self.rows, vertices, self.rests_on)

    def _point(self, weights: list[fmpq], vertices: tuple[Ray, ...] | None = None) -> Ray:
        return tuple(sum(map(mul, weights, axis), ZERO) for axis in zip(*vertices or self.vertices, strict=True))

    @cached_property
    def centre(self) -> Ray:
        return self._point([fmpq(1, len(self.vertices))] * len(self.vertices))

    def halves(self, cut: list[Any]) -> list["Simplex"]:
        """The two simplices from the cut [i, j, t], which lies the share t of the way from vertex i to vertex j."""
        v = self.vertices
        if len(cut) != 3 or cut[0] == cut[1] or not ZERO < (t := rational(cut[2])) < ONE:
            raise Refusal("a cut lies strictly between two vertices")
        middle = self._point([1 - t, t], (picked(v, cut[0]), picked(v, cut[1])))
        return [self.on(*v[:k], middle, *v[k + 1 :]) for k in cut[:2]]

    def _parts(self, form: Form) -> tuple[Any, list[tuple[int, fmpq]]]:
        """The affine part as a row, and the curved terms."""
        curved = [(atom, c) for atom, c in form.items() if atom not in self.rows]
        budget.spend(10 + len(form))
        return row_of({atom: c for atom, c in form.items() if atom in self.rows}, self.rows), curved

    def polynomial(self, form: Form) -> Any:
        """The polynomial that the form is on this simplex, or None."""
        row, curved = self._parts(form)
        first, *others = (row * self.matrix).entries()
        total = self.ring.constant(first)
        for t, value in zip(self.ring.gens(), others, strict=False):
            total += t * (value - first)
        for atom, c in curved:
            if atom not in self.polynomials:
                self.polynomials[atom] = self._curve(atom)
            if self.polynomials[atom] is None:
                return None
            total += self.polynomials[atom] * c
        return total

    def _curve(self, atom: int) -> Any:
        op, forms = self.forms.atoms[atom][:2]
        power = constant(forms[1]) if op == "pow" else None
        if op not in ("relu", "mul") and not (power is not None and power.q == 1 and 0 <= power <= MAX_DEGREE):
            return None
        args = [self.polynomial(form) for form in forms[: 1 if op == "pow" else None]]
        if any(arg is None for arg in args):
            return None
        if op != "relu":
            factors = args if power is None else args * int(power.p)
            if sum(factor.total_degree() for factor in factors) > MAX_DEGREE:
                return None
            budget.spend(prod(map(len, factors)) ** 0.5)
            return reduce(mul, factors, self.ring.constant(1))
        for sign in (1, -1):
            if self._polynomial_peak(args[0] * sign).high <= ZERO:  # type: ignore[operator]
                return args[0] * (sign == -1)
        return None

    def _polynomial_peak(self, p: Any) -> Peak:
        """Exact up to degree 2. Above, the greatest Bernstein coefficient bounds it."""
        n, degree = len(self.vertices) - 1, max(int(p.total_degree()), 0)
        corners = [[fmpq(i == j) for j in range(n + 1)] for i in range(n + 1)]
        candidates = corners + (list(_stationary(p, n)) if degree == 2 else [])
        budget.spend(len(candidates) * (3 + len(p)))
        low, weights = max(((p(*(w[1:] or [ZERO])), w) for w in candidates), key=lambda pair: pair[0])
        return Peak(low if degree <= 2 else _bernstein(p, n, degree), self._point(weights), low)

    def jet(self, form: Form) -> Jet:
        """Its values are rational and bounded: otherwise this raises `Unbounded`."""
        row, curved = self._parts(form)
        values = (row * self.matrix).entries()
        value = Interval(min(values), max(values))
        gradient: dict[Any, Interval] = {i: Interval.of(w) for i, w in enumerate(row.entries()[1:]) if w}
        for atom, c in curved:
            if atom not in self._jets:
                self._jets[atom] = self._curve_jet(atom)
            value += self._jets[atom].value * c
            for i, slope in self._jets[atom].gradient.items():
                gradient[i] = slope * c + gradient.get(i, ZERO)
        return Jet(value, gradient)

    def _curve_jet(self, atom: int) -> Jet:
        op, forms = self.forms.atoms[atom][:2]
        budget.spend(60)
        power = constant(forms[1]) if op == "pow" else None
        if op not in _RATIONAL and not (power is not None and power.q == 1):
            self.rests_on.add("arb")
        value, gradient = chained(op, [self.jet(form) for form in forms])
        return Jet(value.rational(), gradient)

    @remembered
    def slopes(self, form: Form) -> list[Interval] | None:
        """The gradient of the jet by axis, if it is bounded."""
        try:
            gradient = self.jet(form).gradient
            return [Interval.of(gradient.get(i, ZERO)).rational() for i in range(len(self.vertices[0]) - 1)]
        except Unbounded:
            return None

    def steepness(self, form: Form) -> fmpq | None:
        """A Lipschitz constant on the closed simplex, for the 1-norm. None is infinite."""
        slopes = self.slopes(form)
        return None if slopes is None else max(slope.absolute().high for slope in slopes)

    def _expansion(self, form: Form) -> list[Interval]:
        """By the mean value theorem, bounds at each vertex whose hull holds the graph."""
        if (gradient := self.slopes(form)) is None:
            return [self.jet(form).value] * len(self.vertices)
        middle = self.on(self.centre).jet(form).value
        steps = ([a - c for a, c in zip(vertex[1:], self.centre[1:], strict=True)] for vertex in self.vertices)
        return [sum(map(mul, gradient, step), middle) for step in steps]

    @remembered
    def peak(self, form: Form, unfoldings: int) -> Peak:
        """So many curved hinges at the top are unfolded into maxima first."""
        newest = max((atom for atom in form if atom not in self.rows), default=0)
        if unfoldings and self.forms.atoms[newest].op == "relu" and form[newest] > ZERO:
            a, b = (self.peak(branch, unfoldings - 1) for branch in self.forms.branches(form, newest))
            return a if a.high is None or (b.high is not None and b.high <= a.high) else b
        if (p := self.polynomial(form)) is not None:
            return self._polynomial_peak(p)
        try:
            high, vertex = max(zip([end.high for end in self._expansion(form)], self.vertices, strict=True))
            return Peak(min(high, self.jet(form).value.high), vertex)
        except Unbounded:
            return Peak(None, self.centre)

    @remembered
    def integral(self, form: Form) -> Interval:
        n, size = len(self.vertices) - 1, abs(self.matrix.det())
        if (p := self.polynomial(form)) is not None:
            terms = (c * prod(map(factorial, powers)) / factorial(sum(powers) + n) for powers, c in p.terms())
            return Interval.of(sum(terms, ZERO) * size)
        total = sum(self._expansion(form), Interval.of(ZERO)) * (size / factorial(n + 1))
        return total if total.low == total.high else total.binary().rational()


def _stationary(p: Any, n: int) -> Iterator[list[fmpq]]:
    """Barycentric coordinates of the isolated stationary points of a quadratic on the faces of a simplex."""
    if n == 1:
        t = -p[1,] / (2 * p[2,])
        yield from [[1 - t, t]] if 0 < t < 1 else []
        return
    corners = [[fmpq(i == j) for j in range(1, n + 1)] for i in range(n + 1)]
    ends = [p(*corner) for corner in corners]
    middles = [[p(*((a + b) / 2 for a, b in zip(u, v, strict=True))) for v in corners] for u in corners]
    # In barycentric coordinates w the quadratic is w^T Q w, and on a face it is stationary where Q w is constant.
    Q = [[2 * middles[i][j] - (ends[i] + ends[j]) / 2 for j in range(n + 1)] for i in range(n + 1)]
    for size in range(2, n + 2):
        for face in combinations(range(n + 1), size):
            budget.spend(15)
            system = fmpq_mat([*([*(Q[i][j] for j in face), ONE] for i in face), [ONE] * size + [ZERO]])
            if system.det():
                weights = dict(zip(face, system.solve(fmpq_mat([[0]] * size + [[1]])).entries(), strict=False))
                yield from [[weights.get(i, ZERO) for i in range(n + 1)]] if min(weights.values()) > 0 else []


def _bernstein(p: Any, n: int, degree: int) -> fmpq:
    ring = fmpq_mpoly_ctx.get(("w", n + 1), "lex")
    total, homogeneous = sum(ring.gens(), ring.constant(0)), ring.constant(0)
    for powers, c in p.terms():
        homogeneous += ring.from_dict({(0, *powers): c}) * total ** (degree - sum(powers))
    budget.spend(len(p) * len(homogeneous))
    return max(homogeneous[powers] / count for powers, count in (total**degree).terms())
