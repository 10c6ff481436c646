"""Making the choices that the rules `hinges`, `regions` and `knots` ask for, and writing them down."""

from itertools import combinations
from typing import Any

from flint import fmpq, fmpq_poly

from relucheck.base import budget
from relucheck.kernel.arithmetic.cells import MAX_DIMENSION, Ray
from relucheck.kernel.arithmetic.hinge_forms import Form, Forms, Leaves, key
from relucheck.kernel.arithmetic.intervals import Unbounded
from relucheck.kernel.arithmetic.simplices import Simplex
from relucheck.kernel.rules.regions import Condition, Positive, TreeOfCuts, forms_in
from relucheck.language.arithmetic import ZERO

UNFOLDINGS = (4, 16)
"""How many curved hinges are unfolded at the top of a comparison, and on a simplex."""
MAX_HALVINGS = 3000
"""How often the simplices of one cell may be cut before it is left open."""
MAX_LEVELS = 64


class Chooser:
    """Stands in a proof in place of its choices. Each method answers the kernel's question of that name."""

    def __init__(self) -> None:
        self.written: list[Any] = []

    def __call__(self, question: str, *about: Any) -> Any:
        answer = getattr(self, question)(*about)
        self.written.append(answer)
        return answer

    def merge(self, forms: Forms, form: Form) -> str | None:
        return next((kind for kind in ("max", "min") if len(few_leaves(forms, form, kind).forms) > 1), None)

    def hinge(self, crossing: int) -> int:
        return crossing // 2

    def unfoldings(self, where: int) -> int:
        return UNFOLDINGS[where]

    def bending(self, sums: list[list[fmpq]]) -> list[int]:
        return [i for i, values in enumerate(sums) if min(values) < ZERO < max(values)]


def few_leaves(forms: Forms, form: Form, kind: str) -> Leaves:
    """The leaves of a form, or the form itself if they are far more work than the atoms were."""
    known = forms.results
    if (this := (few_leaves, id(form), kind)) not in known:
        if (equal := (few_leaves, name := key(form), kind)) not in known:
            leaves = Leaves([form], {name: 0})
            with budget.limit(work=42 * forms.size + 5000):
                leaves = forms.leaves(form, kind)
            known[equal] = leaves
        known[this] = form, known[equal]
    return known[this][1]  # type: ignore[no-any-return]


def longest_edge(simplex: Simplex) -> tuple[fmpq, int, int]:
    """Its squared length, and its ends."""
    edges = combinations(enumerate(simplex.vertices), 2)
    squares = ((sum(((a - b) ** 2 for a, b in zip(u, v, strict=True)), ZERO), i, j) for (i, u), (j, v) in edges)
    return max(squares, key=lambda edge: edge[0])


def halving(simplex: Simplex) -> list[Any]:
    """A cut of the longest edge: at a kink of a polynomial, if one is known to be rational, or else in the middle."""
    atoms = [simplex.forms.atoms[k] for k, p in simplex.polynomials.items() if p is None and len(simplex.vertices) == 2]
    kinked = [p for atom in atoms if atom.op == "relu" and (p := simplex.polynomial(atom.args[0])) is not None]
    roots = (root for p in kinked for root, _ in fmpq_poly([p[k,] for k in range(p.total_degree() + 1)]).roots())
    return [*longest_edge(simplex)[1:], str(next((root for root in roots if 0 < root < 1), fmpq(1, 2)))]


def low_at(simplex: Simplex, form: Form, point: Ray) -> fmpq | None:
    try:
        return simplex.on(point).jet(form).value.low  # type: ignore[no-any-return]
    except Unbounded:
        return None


def high_point(simplex: Simplex, form: Form) -> tuple[fmpq | None, Ray]:
    """A point of the simplex at which the form is high, after a lower bound on its value there."""
    peak = simplex.peak(form, UNFOLDINGS[1])
    if peak.low is not None or peak.high is None:
        return peak.low, peak.point
    lows = [(low, x) for x in (peak.point, simplex.centre) if (low := low_at(simplex, form, x)) is not None]
    return max(lows, key=lambda pair: pair[0], default=(None, simplex.centre))


class RegionChooser(Chooser):
    """The tree of cuts for the rule `regions`."""

    def __init__(self) -> None:
        super().__init__()
        self.open_at: Ray | None = None
        """Where the statement is most likely to fail, in the simplex that was last left open."""
        self._axes: dict[int, set[int]] = {}
        self._rows: Any = None
        self._goals: Any = None

    def hypotheses(self, forms: Forms, hypotheses: list[Condition], failure: Condition) -> list[int]:
        """Those that share a variable with the conclusion, however indirectly."""

        def axes_of(goal: Condition) -> set[int]:
            return {atom for atom in forms.under(*forms_in(goal)) if forms.atoms[atom].op == "var"}

        self._axes = self._axes or dict(enumerate(map(axes_of, hypotheses)))
        waiting, axes, kept = dict(self._axes), axes_of(failure), list[int]()
        while len(axes) <= MAX_DIMENSION:
            if not (near := [k for k, used in waiting.items() if not axes or not used or used & axes]):
                break
            axes, kept = axes.union(*map(waiting.pop, near)), kept + near
        return kept

    def simplex(self, simplex: Simplex, goals: list[Positive]) -> Any:
        if simplex.rows is not self._rows:
            self._rows, self._goals, self._start = simplex.rows, None, len(self.written)
        for k, goal in enumerate(goals):
            if TreeOfCuts.excludes(simplex, goal, UNFOLDINGS[1]):
                return k
        if len(goals) == 1:
            low, point = high_point(simplex, goals[0].form)
            met = low is not None and low >= ZERO and (low > ZERO or not goals[0].strict)
        else:
            point = simplex.centre
            met = all((low_at(simplex, goal.form, point) or ZERO) > ZERO for goal in goals)
        if not met and len(simplex.vertices) > 1:
            length = longest_edge(simplex)[0]
            if goals is not self._goals:
                self._goals, self._cuts = goals, 0
                self._shortest = length / 4 ** (MAX_LEVELS // (len(simplex.vertices) - 1))
            self._cuts += 1
            if self._cuts <= MAX_HALVINGS and length >= self._shortest:
                return halving(simplex)
        del self.written[self._start :]  # The whole cell is left open, so the proof needs none of its simplices.
        self.open_at = point
        return None
