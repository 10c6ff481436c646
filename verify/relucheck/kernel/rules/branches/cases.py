"""A statement's failure as a list of cases: each a box, and rows that are all at least 0 where the case holds."""

from collections.abc import Hashable
from functools import reduce
from typing import Any, NamedTuple

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel.arithmetic.hinge_forms import (
    MINUS,
    Bounds,
    Form,
    Forms,
    box_of,
    combine,
    constant,
    key,
    minus,
    remembered,
)
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.verdicts import Refusal
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import ONE, RELATIONS, ZERO
from relucheck.language.expr import make, num
from relucheck.language.operations import FUNCTIONS, OPERATIONS

MAX_CASES = 256
"""A conjunction of disjunctions is multiplied out up to here. The rest of it becomes maxima and minima."""
MAX_ROWS = 200_000
KNOWN = {"one", "var", "relu", "square", "pow", *(f for f in FUNCTIONS if OPERATIONS[f].slope or OPERATIONS[f].rising)}


class Row(NamedTuple):
    """The condition form > 0, or form >= 0. It is `given` if it comes from a hypothesis."""

    form: Form
    strict: bool
    given: bool = False


class Case(NamedTuple):
    rows: list[Row]
    box: dict[int, Bounds]


class Layered(Forms):
    """Forms whose hinges keep their arguments as they come, so that a network keeps its layers.

    Hinges of proportional arguments are still entered once. Products are written with the atom `square`, so each
    curve has one argument that varies.
    """

    def relu(self, form: Form) -> Form:
        newest = max(form, default=0)
        low, high = self.enclosure(form) if len(form) <= 3 else (None, None)
        if low is not None and low >= ZERO:
            return form
        if high is not None and high <= ZERO:
            return {}
        budget.spend(6 + len(form) / 20)
        lead = form[newest]
        # Forms are told apart by a sketch that proportional ones share, and compared in full only if it agrees.
        name: Hashable = key({sum(form): form[min(form)] / lead, -len(form): ONE})
        if (first := self.results.setdefault(name, form)) is not form and self._ray(first) != self._ray(form):
            name = self._ray(form)
        hinge = self._enter(name, "relu", (form,), None, (ZERO, high))
        ratio = lead / self.atoms[hinge].args[0][newest]
        return {hinge: ratio} if ratio > ZERO else {**form, hinge: -ratio}

    @remembered
    def _ray(self, form: Form) -> Hashable:
        """Equal exactly for proportional forms."""
        budget.spend(len(form))
        lead = form[max(form)]
        return key({atom: c / lead for atom, c in form.items()})

    def lower(self, expr: Expr) -> Any:
        if expr.op in ("e", "pi"):
            return self.of(make("exp", num(1)) if expr.op == "e" else 4 * make("arctan", num(1)))
        if expr.op not in ("mul", "div", "pow"):
            return super().lower(expr)
        args = [self.of(arg) for arg in expr.args]
        if expr.op == "mul":
            return reduce(self._product, args)
        if expr.op == "div":
            divisor = constant(args[1])
            return self._product(args[0], {0: 1 / divisor} if divisor else self._curve("pow", args[1], {0: MINUS}))
        if (power := constant(args[1])) is None:  # `ln` has no enclosure unless the base is positive.
            return self._curve("exp", self._product(args[1], self._curve("ln", args[0])))
        return self._curve("square", args[0]) if power == 2 else self._curve("pow", *args)

    def _curve(self, op: str, *args: Form) -> Form:
        return {self._enter((op, *map(key, args)), op, args, None): ONE}

    def _product(self, a: Form, b: Form) -> Form:
        for factor, other in ((constant(a), b), (constant(b), a)):
            if factor is not None:
                return combine([(factor, other)])
        if a == b:
            return self._curve("square", a)
        squares = (self._curve("square", combine([(ONE, a), (sign, b)])) for sign in (ONE, MINUS))
        return combine(zip((fmpq(1, 4), fmpq(-1, 4)), squares, strict=True))

    def is_known(self, *rows: Row) -> bool:
        """Whether each atom under the rows is one that can be enclosed."""
        return all(self.atoms[atom].op in KNOWN for atom in self.under(*(row.form for row in rows)))

    def cases(self, formula: Expr, given: bool) -> list[list[Row]]:
        """Lists of rows, of which one holds wherever a formula without `not` is defined and true."""
        op, args = formula.op, formula.args
        if op not in RELATIONS:
            parts = [self.cases(arg, given) for arg in args]
            return self.every(parts) if op in ("and", "true") else [rows for part in parts for rows in part]
        if op in ("eq", "ne"):
            return self.cases(plain(make("and", make("le", *args), make("le", *args[::-1])), op == "eq"), given)
        if (apart := plain(plain(formula, False), False)) is not formula:  # That splits lower bounds on a max too.
            return self.cases(apart, given)
        small, large = map(self.of, args)
        row = Row(minus(large, small), op == "lt", given)
        if (value := constant(row.form)) is None:
            return [[row]]
        return [[]] if RELATIONS[op](ZERO, value) else []

    def every(self, parts: list[list[list[Row]]]) -> list[list[Row]]:
        """The cases of a conjunction, from the cases of its parts."""
        cases: list[list[Row]] = [[]]
        common = [row for part in parts if len(part) == 1 for row in part[0]]
        for part in [*sorted((part for part in parts if len(part) != 1), key=len, reverse=True), [common]]:
            if len(part) > 1 and len(cases) > 1 and len(cases) * len(part) > MAX_CASES:
                least = [self._tournament([row.form for row in rows] or [{0: ONE}], MINUS) for rows in part]
                strict = all(row.strict for rows in part for row in rows)
                part = [[Row(self._tournament(least, ONE), strict, all(row.given for rows in part for row in rows))]]
            size = len(part) * sum(map(len, cases)) + len(cases) * sum(map(len, part))
            if size > MAX_ROWS:
                raise Refusal("the statement has too many conditions for branch and bound")
            budget.spend(len(cases) * len(part) + size)
            cases = [rows + more for rows in cases for more in part]
        return cases

    def boxed(self, rows: list[Row]) -> Case | None:
        """The rows with the box that they imply, or None if that is empty."""
        box: dict[int, Bounds] = {}
        linear = [row.form for row in rows if all(self.atoms[atom].op in ("one", "var") for atom in row.form)]
        for form in sorted(linear, key=lambda form: len(form.keys() - {0})):
            budget.spend(6 * len(form))
            ends = {atom: box.get(atom, (None, None))[c > ZERO] if atom else ONE for atom, c in form.items()}
            free = [atom for atom, end in ends.items() if end is None]
            top = sum((form[atom] * end for atom, end in ends.items() if end is not None), ZERO)
            for atom in (free or form.keys() - {0}) if len(free) < 2 else ():
                end, (low, high) = (ends[atom] or ZERO) - top / form[atom], box.get(atom, (None, None))
                if form[atom] > ZERO:
                    box[atom] = (end if low is None else max(low, end), high)
                else:
                    box[atom] = (low, end if high is None else min(high, end))
        empty = any(low is not None and high is not None and low > high for low, high in box.values())
        return None if empty else Case(rows, box)


def failures(statement: Statement) -> tuple[Layered, list[Case]]:
    """Cases of which one holds wherever the hypotheses hold and the conclusion is false."""
    forms = Layered(box_of(statement.hypotheses))
    goal = forms.cases(plain(statement.conclusion, False), False)
    if not forms.is_known(*(row for rows in goal for row in rows)):
        raise Refusal("branch and bound cannot enclose an operation of the conclusion")
    # Leaving a condition of a hypothesis out is safe.
    given = ([list(filter(forms.is_known, rows)) for rows in forms.cases(plain(h), True)] for h in statement.hypotheses)
    return forms, [case for rows in forms.every([goal, *given]) if (case := forms.boxed(rows))]
