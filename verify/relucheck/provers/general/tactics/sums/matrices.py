"""Matrices: by how much they can stretch a vector."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.expr import make, num, opened, substitute, var, variables, walk
from relucheck.provers.general.goals import Fact, Goal, Move
from relucheck.provers.general.tactics.sums.doubles import exchanges
from relucheck.provers.general.tactics.sums.offers import by_lemma, citing
from relucheck.provers.general.tactics.sums.signs import places
from relucheck.provers.general.tactics.sums.vectors import COLUMN, ROW, Span, Vector, quotient, summed, varies, within

ZERO, _CODE, _MIDDLE = num(0), var("#code"), var("#middle")


def _code(matrix: Vector) -> Expr:
    """The matrix as one term."""
    for x in map(var, variables(matrix.entry)):
        if matrix.entry is make("entry", make("entry", x, ROW), COLUMN):
            return x
    return matrix.spans[0].over(matrix.spans[1].over(matrix.entry, COLUMN, "pack"), ROW, "pack")


def _product(a: Vector, b: Vector) -> Vector:
    entry = a.spans[1].over(a.at(ROW, _MIDDLE) * b.at(_MIDDLE, COLUMN), _MIDDLE)
    return Vector(a.context, (a.spans[0], b.spans[1]), entry)


class Gain(NamedTuple):
    """A matrix, and its Frobenius or its spectral norm."""

    matrix: Vector
    norm: Expr
    flipped: bool = False
    """Whether that norm is written for the transpose."""

    @property
    def is_spectral(self) -> bool:
        return self.norm.op == "greatest"

    @property
    def values(self) -> dict[str, Expr]:
        """By the names that the lemmas on `opnorm` give them."""
        matrix = self.matrix.transposed() if self.flipped else self.matrix
        m, n = (matrix.context.poly(span.length).expr for span in matrix.spans)
        return {"W": _code(matrix), "m": m, "n": n}

    def times(self, x: Vector) -> Vector:
        rows, columns = self.matrix.spans
        return Vector(x.context, (rows,), columns.over(self.matrix.entry * x.at(COLUMN), COLUMN))

    def factor(self, y: Vector) -> Vector | None:
        """x such that y is the matrix times x."""
        rows, columns = self.matrix.spans
        if y.spans != (rows,) or not all(len(m) == 1 and m[0][0].op == "sum" for m in y.parts):
            return None
        swapped = ({a.expr: e.swapped} for a in y.poly.atoms if a.op == "sum" for e in exchanges(y.inner, a.expr))
        for put in ({}, *swapped):
            terms = summed(y.inner, y.inner.poly(substitute(y.poly.expr, put)), COLUMN)
            x = quotient(self.matrix.inner.poly(terms[columns]), self.matrix.poly) if [*terms] == [columns] else None
            if x and ROW.value not in x.variables:
                return Vector(y.context, (columns,), substitute(x.expr, {COLUMN: ROW}))
        return None

    def bound(self, goal: Goal, x: Vector) -> Fact | None:
        formula = make("le", self.times(x).norm(), self.norm * x.norm())
        if self.is_spectral:
            code = x.spans[0].over(x.entry, op="pack")
            return by_lemma(goal, formula, "opnorm-transpose" if self.flipped else "opnorm", x=code, **self.values)
        return by_lemma(goal, formula, "frobenius", x=x.function, w=self.matrix.function, **self.matrix.ends)


def spectral(context: Context, term: Expr) -> Gain | None:
    """The matrix of which this is the `opnorm`."""
    if term.op != "greatest" or len(term.args) != 2 or term.args[0].args[0].op != "sqrt":
        return None
    squares = opened(term, _CODE).args[0].args[0]
    square = opened(squares, ROW) if squares.op == "sum" else ZERO
    if square.op != "pow" or square.args[0].op != "sum":
        return None
    product = opened(square.args[0], COLUMN)
    if product.op != "mul" or product.args[-1] is not make("entry", _CODE, COLUMN):
        return None
    spans = Span.of(context, squares), Span.of(context, square.args[0])
    return Gain(Vector(context, spans, make("mul", *product.args[:-1])), term)


def _spectral_in_normal_form(context: Context, term: Expr) -> Gain | None:
    """The same for a normal form, if the matrix has entries that are not sums of several terms."""
    squares = opened(term, _CODE).args[0].args[:1] if len(term.args) == 2 else ()
    square = opened(squares[0], ROW) if squares and squares[0].op == "sum" else ZERO
    if square.op != "pow" or square.args[0].op != "sum":
        return None
    rows, columns = spans = Span.of(context, squares[0]), Span.of(context, square.args[0])
    entry = substitute(opened(square.args[0], COLUMN), {make("entry", _CODE, COLUMN): num(1)})
    matrix = Vector(context, spans, within(context, rows, columns).poly(entry).expr)
    return None if varies(entry, _CODE) else Gain(matrix, term)


def spectral_among(context: Context, terms: Sequence[Expr]) -> list[Gain]:
    suprema = (term for term in terms if term.op == "greatest")
    gains = [spectral(context, term) or _spectral_in_normal_form(context, term) for term in suprema]
    return list({context.poly(gain.norm): gain for gain in reversed(gains) if gain}.values())[::-1]


def on_spectral_norm(goal: Goal, gain: Gain) -> Iterator[Fact | None]:
    """It lies from 0 to the Frobenius norm."""
    yield by_lemma(goal, make("le", ZERO, gain.norm), "opnorm-sign", **gain.values)
    yield by_lemma(goal, make("le", gain.norm, gain.matrix.norm()), "opnorm-frobenius", **gain.values)


def lines(goal: Goal, gain: Gain) -> Iterator[tuple[Vector, Fact | None]]:
    """The rows and columns that the goal speaks of, each with the fact that it is no longer than the spectral norm."""
    for name, own in (("opnorm-row", gain.matrix), ("opnorm-column", gain.matrix.transposed())):
        for k in places(goal.context, list(walk(goal.formula)), own.spans[0]):
            line = Vector(goal.context, own.spans[1:], own.at(k, ROW))
            yield line, by_lemma(goal, make("le", line.norm(), gain.norm), name, k=k, **gain.values)


def on_frobenius_norms(goal: Goal, gain: Gain, matrices: Sequence[Vector]) -> Iterator[Fact | None]:
    """Those of the matrix itself, and of its products with others, if they are among these matrices."""
    own, keys = gain.matrix, {matrix.key for matrix in matrices}
    for span in own.spans if own.key in keys else ():
        formula = make("le", own.norm(), make("sqrt", span.length) * gain.norm)
        yield by_lemma(goal, formula, "frobenius-opnorm", **gain.values)
    for other in (other for other in matrices if all(span.first is ZERO for span in other.spans)):
        for name, a, b, free in (("left", own, other, other.spans[1]), ("right", other, own, other.spans[0])):
            if a.spans[1] == b.spans[0] and (product := _product(a, b)).key in keys:
                formula, k = make("le", product.norm(), gain.norm * other.norm()), goal.context.poly(free.length).expr
                yield by_lemma(goal, formula, f"frobenius-{name}-product", X=_code(other), k=k, **gain.values)


def existence(goal: Goal) -> Iterator[Move]:
    if goal.formula.op == "exists" and (gain := spectral(goal.context, goal.formula.args[0])):
        yield Move(citing(goal, "opnorm-frobenius", **gain.values), 0)
