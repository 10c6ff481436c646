"""A statement about families at one point, where each size is a number."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from flint import fmpq

from relucheck.kernel.arithmetic.evaluate import Enclosed, Evaluator, Point, refined
from relucheck.kernel.choices import rational
from relucheck.kernel.rules.families.obligations import check_form
from relucheck.kernel.rules.points import judge, read
from relucheck.kernel.verdicts import Judgement, Refusal, Undecided
from relucheck.language import Expr, Statement, families
from relucheck.language.arithmetic import Undefined
from relucheck.language.expr import BINDERS, node, num, walk
from relucheck.language.functions import REDUCTIONS
from relucheck.language.values import Misuse, Unsized, scalar
from relunet.shapes import NUMBERS


class _AtSizes(Evaluator):
    def __init__(self, point: Point, vectors: Mapping[str, list[fmpq]], measure: Callable[[Expr], Enclosed]) -> None:
        super().__init__(point, measure)
        self.vectors = vectors

    def exactly(self, exprs: tuple[Expr, ...]) -> list[fmpq]:
        values = [value for value in map(self.value, exprs) if isinstance(value, fmpq)]
        if len(values) < len(exprs):
            raise Undecided("a size is not known to be rational")
        return values

    def _compute(self, expr: Expr) -> Any:
        if expr.op == "reduced":
            return scalar(REDUCTIONS[expr.value]([*map(num, self.vectors[expr.args[0].value])])).value
        if expr.op not in (*families.SIZES, "image"):
            return super()._compute(expr)
        of, *rest = expr.args
        shape = families.fixed(of.value, sizes := self.exactly(of.args))[1]
        if expr.op == "image":
            if (shape.inputs, shape.outputs) != (len(x := self.vectors[rest[0].value]), 1):
                raise Undefined(f"a network with {shape.inputs} inputs gets a vector of length {len(x)}")
            return families.network(node("family", tuple(map(num, sizes)), of.value)).at(x)[0]
        layer = self.exactly(tuple(rest))
        if any(i.q != 1 or i < 0 for i in layer):
            raise Undefined("a layer's number is not a natural number")
        return fmpq(families.measured(NUMBERS, shape, expr.op, *(int(i.p) for i in layer)))


def vectors_of(statement: Statement) -> dict[str, Expr]:
    """The length of each vector of symbolic length."""
    return {name: value.expr.args[0] for name, value in statement.scope.items() if isinstance(value, Unsized)}


def check_witness(statement: Statement, witness: Any, measure: Callable[[Expr], Enclosed]) -> Judgement:
    check_form(statement)
    bodies = [part.args[0] for part in walk(statement.conclusion) if part.op in BINDERS]
    if any(part.op in families.OPERATIONS for part in walk(*bodies)):
        raise Refusal("a symbolic size cannot be evaluated inside a sum")
    lengths = vectors_of(statement)
    if not isinstance(witness, Mapping) or not all(isinstance(witness.get(name), list) for name in lengths):
        raise Refusal("a witness gives a value to each variable, and a list to each vector")
    point = read(statement, {name: value for name, value in witness.items() if name not in lengths})
    vectors = {name: [*map(rational, witness[name])] for name in lengths}

    def judged() -> Judgement | None:
        evaluator = _AtSizes(point, vectors, measure)
        try:
            fits = evaluator.exactly(tuple(lengths.values())) == [len(x) for x in vectors.values()]
        except Undefined:
            fits = False
        try:
            return judge(statement, point, evaluator) if fits else None
        except Misuse as error:
            raise Refusal(str(error)) from None

    judgement = refined(judged, 1000)
    if judgement is None:
        raise Refusal("the statement holds at the witness")
    shown = {name: [*map(str, x)] for name, x in vectors.items()}
    return replace(judgement, witness={**(judgement.witness or {}), **shown})
