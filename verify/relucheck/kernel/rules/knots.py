"""Rule `knots`: networks on one interval, each kept as its values at the points where any of them may bend.

It cuts along hinges as the rule `regions` does, but a whole layer at a time, which suits deep and narrow networks.
"""

from itertools import pairwise
from typing import Any

from flint import fmpq, fmpq_poly

from relucheck.base import budget
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.arithmetic.hinge_forms import Form, Forms, box_of, constant, minus
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.choices import Choices, Subproof, picked
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import ONE, ZERO
from relucheck.language.expr import TRUE, conjuncts, var, walk

MAX_VALUES = 8_000_000

Column = list[fmpq]
"""The values at the knots of a function that is linear between them. The first column of a table is x itself."""


class _WholeOutputs(Forms):
    def lower(self, expr: Expr) -> Any:
        return {self._enter(expr, "opaque", (), expr): ONE} if expr.op == "output" else super().lower(expr)


def check(statement: Statement, proof: Proof, subproof: Subproof) -> Judgement:
    """The conclusion compares sums of outputs and quadratics. `choices` names the neurons that bend in each layer."""
    if len(statement.variables) != 1 or defined(statement.conclusion) is not TRUE:
        raise Refusal("this rule needs one variable, and a conclusion that is defined everywhere")
    x = var(next(iter(statement.variables)))
    low, high = box_of(statement.hypotheses).get(x, (None, None))
    claims = [formula for formula in conjuncts(plain(statement.conclusion)) if formula is not TRUE]
    if low is None or high is None or low >= high or any(claim.op not in ("lt", "le", "eq") for claim in claims):
        raise Refusal("this rule needs an interval with two ends, and a conjunction of comparisons")
    forms, choices = _WholeOutputs(), Choices(proof.get("choices", []))
    (axis,) = forms.of(x)
    outputs = {y: next(iter(forms.of(y))) for y in walk(*claims) if y.op == "output"}
    gaps = [(minus(*map(forms.of, claim.args)), claim.op == "lt") for claim in claims]
    gaps += [(minus(*map(forms.of, claim.args[::-1])), False) for claim in claims if claim.op == "eq"]
    curves = [_quadratic(forms, {a: c for a, c in gap.items() if a not in outputs.values()}, axis) for gap, _ in gaps]
    table, places = [[low, high]], {}
    for application in dict.fromkeys(y.args[0] for y in outputs):
        lines = [_quadratic(forms, forms.of(arg), axis) for arg in application.args]
        if any(line.degree() > 1 for line in lines):
            raise Refusal("a network's input is not affine")
        places[application] = len(table)
        table = _extended(table, application.value.network, [[line(t) for t in table[0]] for line in lines], choices)
    choices.finish()
    for (gap, strict), curve in zip(gaps, curves, strict=True):
        terms = [(places[y.args[0]] + y.value, gap[atom]) for y, atom in outputs.items() if atom in gap]
        peak = _peak(table[0], _combined(table, [(0, curve[1]), *terms], curve[0]), curve[2])
        if peak > ZERO or (peak == ZERO and strict):
            raise Refusal("the statement is not shown on one of the linear regions")
    return Judgement(Verdict.PROVED, f"on each of {len(table[0]) - 1:,} linear region{'s' * (len(table[0]) > 2)}")


def _quadratic(forms: Forms, form: Form, axis: int) -> Any:
    """The polynomial in x that a form is."""
    total = fmpq_poly([form.get(0, ZERO), form.get(axis, ZERO)])
    for atom in form.keys() - {0, axis}:
        op, args = forms.atoms[atom][:2]
        factors = args[:1] * 2 if op == "pow" and constant(args[1]) == 2 else args if op == "mul" else ()
        if len(factors) != 2 or any(factor.keys() - {0, axis} for factor in factors):
            raise Refusal("this rule needs polynomials of degree at most 2")
        total += form[atom] * _quadratic(forms, factors[0], axis) * _quadratic(forms, factors[1], axis)
    return total


def _combined(table: list[Column], terms: Any, shift: fmpq) -> Column:
    budget.spend(len(table[0]) * (1 + len(terms)) * (0.3 + table[0][1].height_bits() / 500))
    total = [shift] * len(table[0])
    for j, c in terms:
        total = [t + c * value for t, value in zip(total, table[j], strict=True)]
    return total


def _extended(table: list[Column], network: Any, inputs: list[Column], choices: Choices) -> list[Column]:
    """The table on more knots, followed by the network's outputs."""
    kept, layers = len(table), network.lowered().layers
    table = table + inputs
    for k, layer in enumerate(layers, start=1):
        sums = [_combined(table, [(kept + j, w) for j, w in row], bias) for row, bias in layer.neurons()]
        table = table[:kept] + sums
        if k < len(layers):
            bending = choices.next("bending", sums)
            if any(min(z) < ZERO < max(z) for i, z in enumerate(sums) if i not in bending):
                raise Refusal("a neuron bends, and the proof does not cut there")
            table = _cut_at_zeros(table, [picked(sums, i) for i in bending])
            table[kept:] = [[value if value > ZERO else ZERO for value in column] for column in table[kept:]]
    return table


def _cut_at_zeros(table: list[Column], sums: list[Column]) -> list[Column]:
    """The table with a knot wherever one of the sums changes its sign."""
    cuts: dict[int, list[fmpq]] = {}
    for column in sums:
        for i, (a, b) in enumerate(pairwise(column)):
            if (a < ZERO < b or b < ZERO < a) and (t := a / (a - b)) not in cuts.setdefault(i, []):
                cuts[i].append(t)
    size = len(table) * (len(table[0]) + sum(map(len, cuts.values())))
    if size > MAX_VALUES:
        raise Refusal("there are too many linear regions")
    budget.spend(size)
    steps = [sorted(cuts.get(i, ())) for i in range(len(table[0]) - 1)]
    longer = []
    for column in table:
        longer.append(values := column[:1])
        for (a, b), ts in zip(pairwise(column), steps, strict=True):
            for t in ts:
                values.append(a + t * (b - a))
            values.append(b)
    return longer


def _peak(knots: Column, line: Column, c: fmpq) -> fmpq:
    """The greatest value of line(x) + c x^2: at a knot, or at the top of a parabola between two."""
    budget.spend(3 * len(knots))
    values = [y + c * x * x for x, y in zip(knots, line, strict=True)]
    peak = max(values)
    for (left, right), (a, b) in zip(pairwise(knots), pairwise(values), strict=True) if c < ZERO else ():
        bulge = c * (right - left) * (left - right)  # On this region it is a + t (b - a) + t (1 - t) bulge.
        if abs(rise := b - a) < bulge:
            peak = max(peak, a + (rise + bulge) ** 2 / (4 * bulge))
    return peak
