"""Rule `regions`: go through every linear region, and show that no point in it breaks the statement.

It is complete for piecewise linear statements, and its cost grows quickly with the dimension.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.cells import Cell, Ray, Row, Rows, boxes, coordinates, linear_cells, row_of
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.arithmetic.hinge_forms import Form, Forms, box_of, minus
from relucheck.kernel.arithmetic.simplices import Piece
from relucheck.kernel.rules.hinges import Unfolder
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Link, Statement
from relucheck.language.arithmetic import ZERO
from relucheck.language.expr import FALSE, TRUE, conjuncts, make, num, substitute, walk

MAX_DIMENSION = 8
MAX_HALVINGS = 3000
"""How often the simplices of one cell may be cut before it is left open."""
MAX_LEVELS = 64


class Positive(NamedTuple):
    """The condition form > 0, or form >= 0."""

    form: Form
    strict: bool
    curved: bool


class Junction(NamedTuple):
    every: bool
    parts: list["Positive | Junction"]


Condition = Positive | Junction


class Gap(NamedTuple):
    """A cell in which the statement was not shown."""

    point: dict[Expr, fmpq]
    """Where it is most likely to fail. If the statement is piecewise linear, it does fail there."""
    statement: Callable[[], Statement]
    """The statement on that cell, with the networks replaced by their affine pieces."""


def condition(forms: Forms, formula: Expr, truth: bool) -> Condition:
    """A condition that holds wherever the formula is defined and has this truth value."""
    op, args = formula.op, formula.args
    budget.spend(5)
    if op == "not":
        return condition(forms, args[0], not truth)
    if op in ("and", "or") or formula in (TRUE, FALSE):
        return Junction((op in ("and", "true")) == truth, [condition(forms, arg, truth) for arg in args])
    a, b = map(forms.of, args)
    if op in ("lt", "le"):
        return _positive(forms, minus(b, a) if truth else minus(a, b), (op == "lt") == truth)
    equal = (op == "eq") == truth
    return Junction(equal, [_positive(forms, gap, not equal) for gap in (minus(a, b), minus(b, a))])


def _positive(forms: Forms, form: Form, strict: bool, unfoldings: int = 4) -> Condition:
    """Curved hinges at the top, such as the one in abs(N(x) - x^2), are unfolded."""
    newest = max((atom for atom in form if forms.atoms[atom].curved), default=0)
    if forms.atoms[newest].op != "relu" or not unfoldings:
        return Positive(forms.folded(form), strict, bool(newest))
    parts = [_positive(forms, branch, strict, unfoldings - 1) for branch in forms.branches(form, newest)]
    return Junction(form[newest] < ZERO, parts)


def _forms_in(goal: Condition) -> list[Form]:
    return [goal.form] if isinstance(goal, Positive) else [form for part in goal.parts for form in _forms_in(part)]


class Premises:
    """The forms of one statement, and each hypothesis with the variables in it. For `merge` see `Unfolder`."""

    def __init__(self, statement: Statement, merge: bool) -> None:
        self.forms, self.box = Unfolder(None, merge), box_of(statement.hypotheses)
        self._hypotheses = statement.hypotheses

    def axes(self, goal: Condition) -> set[int]:
        return {atom for atom in self.forms.under(*_forms_in(goal)) if self.forms.atoms[atom].op == "var"}

    @cached_property
    def hypotheses(self) -> list[tuple[set[int], Condition]]:
        conditions = [condition(self.forms, hypothesis, True) for hypothesis in self._hypotheses]
        return [(self.axes(goal), goal) for goal in conditions]


class Survey:
    """The linear regions of one statement, in the variables that its conclusion depends on."""

    def __init__(self, statement: Statement, setting: Premises | None = None) -> None:
        self.statement, self.count = statement, 0
        self.rests_on: set[str] = set()
        setting = setting or Premises(statement, merge=False)
        forms, goal = setting.forms, statement.conclusion
        self.forms, self.box = forms, setting.box
        failure = Junction(False, [condition(forms, formula, False) for formula in (defined(goal), goal)])
        # Leaving a hypothesis out is safe. Those that share no variable with the conclusion, however indirectly, go.
        waiting, axes, kept = setting.hypotheses, setting.axes(failure), []
        while len(axes) <= MAX_DIMENSION and (near := [p for p in waiting if not axes or not p[0] or p[0] & axes]):
            axes = axes.union(*(used for used, _ in near))
            kept += [other for _, other in near]
            waiting = [pair for pair in waiting if pair[0] and not pair[0] & axes] if len(near) < len(waiting) else []
        if len(axes) > MAX_DIMENSION:
            raise Refusal(f"linear regions are listed in at most {MAX_DIMENSION} dimensions")
        self.axes, self.goals = sorted(axes), [*kept, failure]
        self.variables: list[Expr] = [forms.atoms[axis].expr for axis in self.axes]  # type: ignore[misc]

    def gaps(self) -> Iterator[Gap]:
        roots = [form for goal in self.goals for form in _forms_in(goal)]
        under = set(self.forms.under(*roots))
        # An output is replaced on a cell only if its inputs are defined everywhere, so nothing undefined is lost.
        outputs = {
            y: self.forms.folded(form)
            for y in walk(*self.statement.hypotheses, self.statement.conclusion)
            if y.op == "output" and defined(y) is TRUE
            if (form := self.forms.of(y)).keys() <= under | {0} and not self.forms.is_curved(form)
        }
        roots += outputs.values()
        plain = [g for g in self.goals if isinstance(g, Positive) and g.form.keys() <= {0, *self.axes}]
        goals = [goal for goal in self.goals if goal not in plain or goal.strict]
        for box in boxes([self.box.get(x, (None, None)) for x in self.variables]):
            start: Cell | None = box
            for goal in plain:
                start = start and start.where(row_of(goal.form, coordinates(self.axes)))
            for cell, rows in linear_cells(self.forms, self.axes, roots, start) if start else ():
                self.count += 1
                if (point := self._meet(goals, cell, rows, [], [])) is not None:
                    yield self._gap(point, cell, {y: row_of(form, rows) for y, form in outputs.items()})

    def _meet(
        self, goals: list[Condition], cell: Cell, rows: Rows, strict: list[Row], curved: list[Positive]
    ) -> Ray | None:
        """None if no point of the cell meets all the goals, `strict` > 0 and `curved`. Otherwise a point to try."""
        choices, pending = [], list(goals)
        while pending:
            goal = pending.pop()
            if isinstance(goal, Junction):
                if goal.every or len(goal.parts) == 1:
                    pending += goal.parts
                else:
                    choices.append(goal)
            elif goal.curved:
                curved = [*curved, goal]
            else:
                budget.spend(10 + len(goal.form))
                row = row_of(goal.form, rows)
                if (goal.strict and max(cell.values(row)) <= ZERO) or not (smaller := cell.where(row)):
                    return None
                cell, strict = smaller, [*strict, row] if goal.strict else strict
        if any(max(cell.values(row)) <= ZERO for row in strict):
            return None
        if choices:
            found = (self._meet([part, *choices[1:]], cell, rows, strict, curved) for part in choices[0].parts)
            return next((point for point in found if point is not None), None)
        if curved and cell.is_bounded:
            return self._meet_curves(curved, [Piece(self.forms, rows, v, self.rests_on) for v in cell.simplices()])
        # Each strict row is at least 0 on all rays and positive on one, so it is positive on their sum.
        inside = [sum(axis, ZERO) for axis in zip(*cell.rays, strict=True)]
        return tuple(entry / inside[0] for entry in inside)

    def _meet_curves(self, goals: list[Positive], pieces: list[Piece]) -> Ray | None:
        pending, cuts = [(piece, 0) for piece in pieces], 0
        for piece, level in pending:
            peaks = []
            for goal in goals:
                peaks.append(peak := piece.peak(goal.form))
                if peak.high is not None and (peak.high < ZERO or (goal.strict and peak.high == ZERO)):
                    break
            else:
                met = len(goals) == 1 and peak.low is not None and (peak.low > ZERO or peak.low == peak.high)
                met = met or (len(goals) > 1 and all(piece.positive_at_centre(goal.form) for goal in goals))
                cuts += 1
                if met or cuts > MAX_HALVINGS or level > MAX_LEVELS or len(piece.vertices) == 1:
                    return peak.point if len(goals) == 1 else piece.centre
                pending += [(half, level + 1) for half in piece.halves()]
        return None

    def _gap(self, point: Ray, cell: Cell, outputs: dict[Expr, Row]) -> Gap:
        def affine(row: Row) -> Expr:
            shift, *weights = row.entries()
            return make("add", num(shift), *(num(w) * x for w, x in zip(weights, self.variables, strict=True) if w))

        def on_cell() -> Statement:
            whole = self.statement
            pieces = {y: affine(row) for y, row in outputs.items()}
            faces = [make("le", num(0), affine(face)) for face in cell.faces[1:]]
            hypotheses = (*(substitute(formula, pieces) for formula in whole.hypotheses), *faces)
            links = tuple(Link(text, substitute(formula, pieces)) for text, formula in whole.links)
            return Statement(whole.variables, hypotheses, links, scope=whole.scope, vectors=whole.vectors)

        return Gap(dict(zip(self.variables, point[1:], strict=True)), on_cell)


def check(statement: Statement, proof: Proof, subproof: Callable[[Statement, Proof], frozenset[str]]) -> Judgement:
    """`gaps` holds, in order, a proof for each cell that is not settled here. For `merge` see `Unfolder`.

    With `apart`, each conjunct of the conclusion, such as each entry of a vector, has its own regions.
    """
    setting, proofs = Premises(statement, bool(proof.get("merge"))), iter(proof.get("gaps", ()))
    parts = [statement]
    if proof.get("apart"):
        parts = [replace(statement, links=(Link("", part),)) for part in conjuncts(statement.conclusion)]
    count, rests_on = 0, set[str]()
    for part in parts:
        survey = Survey(part, setting)
        for gap in survey.gaps():
            if (further := next(proofs, None)) is None:
                raise Open(gap)
            rests_on |= subproof(gap.statement(), further)
        count, rests_on = count + survey.count, rests_on | survey.rests_on
    return Judgement(Verdict.PROVED, f"on each of {count:,} linear region{'s' * (count != 1)}", frozenset(rests_on))


class Open(Refusal):
    """A cell is not settled."""

    def __init__(self, gap: Gap) -> None:
        super().__init__("the statement is not shown on one of the linear regions")
        self.gap = gap
