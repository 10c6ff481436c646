"""What is left to prove of a statement once each network in it is replaced by its model."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from flint import fmpq

from relucheck.kernel.arithmetic.cells import Row, boxes, linear_cells, row_of
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.arithmetic.hinge_forms import Forms, minus
from relucheck.kernel.arithmetic.intervals import Interval, Unbounded
from relucheck.kernel.rules.blocks.models import Models, has_network
from relucheck.kernel.rules.blocks.polynomials import Polynomial, times, total, written
from relucheck.kernel.rules.blocks.series import expansion
from relucheck.kernel.verdicts import Refusal
from relucheck.language import Expr, Link, Statement
from relucheck.language.arithmetic import ONE, RELATIONS, ZERO
from relucheck.language.expr import TRUE, conjuncts, make, num, variables

MAX_AXES = 4
"""In more dimensions, the box is not cut at the kinks of a model."""

SHARE = fmpq(1, 100)
"""A smooth function gives way to its Taylor polynomial if that adds no more than this share to a model's error."""


def obligations(statement: Statement, models: Models) -> Iterator[Statement]:
    """Statements without networks that together imply this one. `models` is for the box in its hypotheses."""
    plain = [hypothesis for hypothesis in statement.hypotheses if not has_network(hypothesis)]
    for formula in conjuncts(statement.conclusion):
        if not has_network(formula):
            yield _about(statement, plain if variables(formula) else [], formula)
            continue
        if has_network(needed := defined(formula)):
            raise Refusal("whether the statement is defined depends on a network")
        if needed is not TRUE:
            yield _about(statement, plain, needed)
        for op, left, right in _inequalities(formula):
            gap = models.reflected(minus(models.of(left), models.of(right)))
            with suppress(Unbounded):
                if RELATIONS[op](models.range(gap).high, ZERO):
                    continue
            p, error = models.model(gap)
            for faces, piece, excess in _pieces(p, models, (error.high - error.low) * SHARE):
                goal = make(op, piece, num(-error.high - excess))
                used = set(variables(goal, *faces))
                yield _about(statement, [*(h for h in plain if used.issuperset(variables(h))), *faces], goal)


def _about(statement: Statement, hypotheses: list[Expr], goal: Expr) -> Statement:
    return replace(statement, hypotheses=tuple(hypotheses), links=(Link("the model's bound", goal),))


def _inequalities(formula: Expr) -> list[tuple[str, Expr, Expr]]:
    if formula.op not in ("le", "lt", "eq"):
        raise Refusal("only equations and inequalities are read from models")
    left, right = formula.args
    if formula.op == "eq":
        return [("le", left, right), ("le", right, left)]
    return [(formula.op, side, right) for side in ((left.args[0], -left.args[0]) if left.op == "abs" else (left,))]


def _pieces(p: Polynomial, models: Models, tolerance: fmpq) -> Iterator[tuple[list[Expr], Expr, fmpq]]:
    """Cells that cover the box, each by its faces, with an expression for p there and what p may exceed it by."""
    forms = Forms()
    symbols = {symbol: forms.of(models.known[symbol]) for symbol in sorted({s for monomial in p for s in monomial})}
    straight = {symbol: forms.folded(form) for symbol, form in symbols.items() if not forms.is_curved(form)}
    axes = [atom for atom in forms.under(*straight.values()) if forms.atoms[atom].op == "var"]
    x: list[Expr] = [forms.atoms[axis].expr for axis in axes]  # type: ignore[misc]
    if not 0 < len(axes) <= MAX_AXES:
        yield [], written(p, models.known), ZERO
        return
    for box in boxes([models.box.get(variable, (None, None)) for variable in x]):
        for cell, rows in linear_cells(forms, axes, list(straight.values()), box):
            corners = [ray[1:] for ray in cell.rays if ray[0]]
            centre = [sum(axis, ZERO) / len(corners) for axis in zip(*corners, strict=True)]
            exprs = models.known | {-1 - i: variable - c for i, (variable, c) in enumerate(zip(x, centre, strict=True))}
            local: dict[int, Polynomial]
            local = {s: _centred(row_of(straight[s], rows), centre) if s in straight else {(s,): ONE} for s in symbols}
            alive = [(c, [local[s] for s in monomial]) for monomial, c in p.items()]
            piece = total((c, reduce(times, factors, {(): ONE})) for c, factors in alive if all(factors))
            excess = ZERO
            if tolerance and cell.is_bounded:
                sides = zip(zip(*corners, strict=True), centre, strict=True)
                steps = [Interval(min(axis) - c, max(axis) - c) for axis, c in sides]
                piece, excess = _without_curves(piece, models, x, centre, steps, tolerance)
            lines = (_centred(face, [ZERO] * len(x)) for face in cell.faces[1:])
            faces = [make("le", num(0), written(line, {-1 - i: v for i, v in enumerate(x)})) for line in lines]
            yield faces, written(piece, exprs), excess


def _without_curves(
    p: Polynomial, models: Models, x: list[Expr], centre: list[fmpq], steps: list[Interval], tolerance: fmpq
) -> tuple[Polynomial, fmpq]:
    """A polynomial in the steps from the centre, and what p may exceed it by. If there is none, p itself."""
    curved = {monomial: c for monomial, c in p.items() if max(monomial, default=-1) >= 0}
    if not curved:
        return p, ZERO
    exprs = models.known | {-1 - i: variable - c for i, (variable, c) in enumerate(zip(x, centre, strict=True))}
    try:
        taylor, remainder = expansion(written(curved, exprs), x, centre, steps, tolerance)
    except Unbounded:
        return p, ZERO
    models.rests_on.add("arb")
    return total([(ONE, p), (-ONE, curved), (ONE, taylor)]), remainder.high


def _centred(row: Row, centre: list[fmpq]) -> Polynomial:
    """An affine function in the symbols -1, -2, ..., which stand for the coordinates less those of the centre."""
    shift, *slopes = row.entries()
    value = sum((w * c for w, c in zip(slopes, centre, strict=True)), shift)
    return {monomial: c for monomial, c in [((), value), *(((-1 - i,), w) for i, w in enumerate(slopes))] if c}
