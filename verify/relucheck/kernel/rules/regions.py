"""Rule `regions`: follow a tree of cuts, and show that no point in any of its leaves breaks the statement.

Cuts along hinges give the linear regions. Where curves remain on one, cuts of edges give ever smaller simplices.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from relucheck.base import budget
from relucheck.kernel.arithmetic.cells import Cell, Row, Rows, boxes, coordinates, linear_cells, row_of
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.arithmetic.hinge_forms import Form, Forms, box_of, minus
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.arithmetic.simplices import Simplex
from relucheck.kernel.choices import Choices, Subproof, picked
from relucheck.kernel.rules.hinges import Junction, MergedForms
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Link, Statement
from relucheck.language.arithmetic import RELATIONS, ZERO
from relucheck.language.expr import TRUE, conjuncts, make, num, substitute, walk


class Positive(NamedTuple):
    """The condition form > 0, or form >= 0."""

    form: Form
    strict: bool
    curved: bool


Condition = Positive | Junction


def condition(forms: Forms, formula: Expr, unfoldings: int) -> Condition:
    """A condition that holds wherever a `plain` formula is defined and true."""
    budget.spend(5)
    if (op := formula.op) not in RELATIONS:
        return Junction(op in ("and", "true"), [condition(forms, arg, unfoldings) for arg in formula.args])
    a, b = map(forms.of, formula.args)
    if op in ("lt", "le"):
        return _positive(forms, minus(b, a), op == "lt", unfoldings)
    return Junction(op == "eq", [_positive(forms, gap, op == "ne", unfoldings) for gap in (minus(a, b), minus(b, a))])


def _positive(forms: Forms, form: Form, strict: bool, unfoldings: int) -> Condition:
    """So many curved hinges at the top, such as the one in abs(N(x) - x^2), are unfolded."""
    newest = max((atom for atom in form if forms.atoms[atom].curved), default=0)
    if forms.atoms[newest].op != "relu" or not unfoldings:
        return Positive(forms.folded(form), strict, bool(newest))
    parts = [_positive(forms, branch, strict, unfoldings - 1) for branch in forms.branches(form, newest)]
    return Junction(form[newest] < ZERO, parts)


def forms_in(*goals: Condition) -> list[Form]:
    return [form for goal in goals for form in ([goal.form] if isinstance(goal, Positive) else forms_in(*goal.parts))]


class OpenCell(NamedTuple):
    """A linear region that the tree does not close. `rest` is a part of it that may hold a counterexample."""

    whole: Statement
    variables: list[Expr]
    outputs: dict[Expr, Row]
    cell: Cell
    rest: Cell

    def statement(self) -> Statement:
        """The statement on the cell, with the networks replaced by their affine pieces."""
        pieces = {y: self._affine(row) for y, row in self.outputs.items()}
        faces = [make("le", num(0), self._affine(face)) for face in self.cell.faces[1:]]
        hypotheses = (*(substitute(formula, pieces) for formula in self.whole.hypotheses), *faces)
        links = tuple(Link(text, substitute(formula, pieces)) for text, formula in self.whole.links)
        return replace(self.whole, hypotheses=hypotheses, links=links)

    def _affine(self, row: Row) -> Expr:
        shift, *weights = row.entries()
        return make("add", num(shift), *(num(w) * x for w, x in zip(weights, self.variables, strict=True) if w))


class TreeOfCuts:
    """Follows a proof's `choices`. With `apart`, each conjunct has its own tree. `merge` is `MergedForms`."""

    def __init__(self, statement: Statement, proof: Proof) -> None:
        self.statement, self.apart, self.choices = statement, proof.get("apart"), Choices(proof.get("choices", []))
        self.forms, self.box = MergedForms(None, proof.get("merge") and self.choices), box_of(statement.hypotheses)
        self.at_top, self.on_simplices = (picked(range(100), self.choices.next("unfoldings", k)) for k in (0, 1))
        self.count, self.rests_on = 0, set[str]()

    def open_cells(self) -> Iterator[OpenCell]:
        whole = self.statement
        hypotheses = [condition(self.forms, plain(formula), self.at_top) for formula in whole.hypotheses]
        for goal in conjuncts(whole.conclusion) if self.apart else [whole.conclusion]:
            failure = condition(self.forms, plain(make("and", defined(goal), goal), False), self.at_top)
            kept = [picked(hypotheses, k) for k in self.choices.next("hypotheses", self.forms, hypotheses, failure)]
            yield from self._meeting([*kept, failure], replace(whole, links=(Link("", goal),)) if self.apart else whole)
        self.choices.finish()

    def _meeting(self, goals: list[Condition], statement: Statement) -> Iterator[OpenCell]:
        """The cells in which a point may meet all the goals."""
        forms, roots = self.forms, forms_in(*goals)
        under = {0, *forms.under(*roots)}
        axes = {atom: x for atom in sorted(under) if (x := forms.atoms[atom].expr) and forms.atoms[atom].op == "var"}
        # An output is replaced on a cell only if its inputs are defined everywhere, so nothing undefined is lost.
        outputs = {
            y: forms.folded(form)
            for y in walk(*statement.hypotheses, statement.conclusion)
            if y.op == "output" and defined(y) is TRUE
            if (form := forms.of(y)).keys() <= under and not forms.is_curved(form)
        }
        affine = [goal for goal in goals if isinstance(goal, Positive) and goal.form.keys() <= {0, *axes}]
        goals = [goal for goal in goals if goal not in affine or goal.strict]
        faces = [row_of(goal.form, coordinates([*axes])) for goal in affine]
        for start in boxes([self.box.get(x, (None, None)) for x in axes.values()], faces):
            for cell, rows in linear_cells(forms, [*axes], [*roots, *outputs.values()], start, self.choices):
                self.count += 1
                if rest := self._rest(goals, cell, rows, [], []):
                    pieces = {y: row_of(form, rows) for y, form in outputs.items()}
                    yield OpenCell(statement, [*axes.values()], pieces, cell, rest)

    def _rest(
        self, goals: list[Condition], cell: Cell, rows: Rows, strict: list[Row], curved: list[Positive]
    ) -> Cell | None:
        """None if no point of the cell meets all the goals, `strict` > 0 and `curved`. Every case is gone through."""
        cases, pending = [], list(goals)
        while pending:
            goal = pending.pop()
            if isinstance(goal, Junction):
                if goal.every or len(goal.parts) == 1:
                    pending += goal.parts
                else:
                    cases.append(goal)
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
        if cases:
            rests = (self._rest([part, *cases[1:]], cell, rows, strict, curved) for part in cases[0].parts)
            return next(filter(None, rests), None)
        if not (curved and cell.is_bounded):
            return cell
        simplices = [Simplex(self.forms, rows, vertices, self.rests_on) for vertices in cell.simplices()]
        for simplex in simplices:  # Each is cut, or closed by the number of a goal that fails on it, or left open.
            if (step := self.choices.next("simplex", simplex, curved)) is None:
                return cell
            if isinstance(step, list):
                simplices += simplex.halves(step)
            elif not self.excludes(simplex, picked(curved, step), self.on_simplices):
                raise Refusal("the statement is not shown on one of the simplices")
        return None

    @staticmethod
    def excludes(simplex: Simplex, goal: Positive, unfoldings: int) -> bool:
        high = simplex.peak(goal.form, unfoldings).high
        return high is not None and (high < ZERO or (goal.strict and high == ZERO))


def check(statement: Statement, proof: Proof, subproof: Subproof) -> Judgement:
    """`gaps` holds, in order, a proof for each cell that the tree leaves open."""
    tree, gaps = TreeOfCuts(statement, proof), Choices(proof.get("gaps", []))
    for cell in tree.open_cells():
        further = gaps.next("gap", cell)
        tree.rests_on |= subproof(cell.statement(), further)
    gaps.finish()
    detail = f"on each of {tree.count:,} linear region{'s' * (tree.count != 1)}"
    return Judgement(Verdict.PROVED, detail, frozenset(tree.rests_on))
