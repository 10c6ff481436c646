"""The rules that evaluate a statement at one point: a witness against it, or a proof if it has no variables."""

from collections.abc import Mapping
from typing import Any

from relucheck.base.decimals import decimal
from relucheck.kernel.arithmetic.evaluate import ACTIVATIONS, Evaluator, Point, refined
from relucheck.kernel.choices import Choices, Subproof, rational
from relucheck.kernel.rules.measures import enclosures
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Undecided, Verdict
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import RELATIONS, Undefined


def meets_hypotheses(statement: Statement, evaluator: Evaluator) -> bool:
    """Whether each hypothesis is defined and true at the evaluator's point."""
    doubt = None
    for hypothesis in statement.hypotheses:
        try:
            if not evaluator.truth(hypothesis):
                return False
        except Undefined:
            return False
        except Undecided as error:
            doubt = error
    if doubt:
        raise doubt
    return True


def judge(statement: Statement, point: Point, evaluator: Evaluator | None = None) -> Judgement | None:
    """How the statement fails at a point, or None if it holds there. Works at Arb's current precision."""
    evaluator = evaluator or Evaluator(point)
    if any(kind == "int" and point[name].q != 1 for name, kind in statement.variables.items()):
        return None
    if not meets_hypotheses(statement, evaluator):
        return None
    doubt, failure = None, None
    for text, formula in statement.links:
        try:
            if not evaluator.truth(formula) and failure is None:
                failure = Verdict.REFUTED, f"{text} fails", text, _sides(formula, evaluator)
        except Undefined as error:
            failure = Verdict.ERROR, f"{text} is undefined: {error}", text, ()
            break
        except Undecided as error:
            doubt = error
    if failure:
        verdict, detail, text, sides = failure
        return Judgement(verdict, detail, frozenset(evaluator.rests_on), written(statement, point), text, sides)
    if doubt:
        raise doubt
    return None


def _sides(formula: Expr, evaluator: Evaluator) -> tuple[str, ...]:
    while formula.op == "and":
        formula = next(part for part in formula.args if not evaluator.truth(part))
    if formula.op not in RELATIONS:
        return ()
    left, right = (decimal(evaluator.value(side)) for side in formula.args)
    return left, {"lt": "<", "le": "<=", "eq": "==", "ne": "!="}[formula.op], right


def written(statement: Statement, point: Point) -> dict[str, Any]:
    """A point as JSON: exact strings, with each vector as one list."""
    witness: dict[str, Any] = {}
    for name in statement.variables:
        vector = name.partition("[")[0]
        if vector in statement.vectors:
            witness.setdefault(vector, []).append(str(point[name]))
        else:
            witness[name] = str(point[name])
    return witness


def read(statement: Statement, witness: Any) -> Point:
    """The inverse of `written`."""
    if not isinstance(witness, Mapping):
        raise Refusal("a witness gives a value to each variable")
    flat: dict[str, Any] = {}
    for name, value in witness.items():
        flat |= {f"{name}[{i}]": x for i, x in enumerate(value)} if isinstance(value, list) else {name: value}
    if flat.keys() != statement.variables.keys() or not all(isinstance(value, str) for value in flat.values()):
        raise Refusal("the witness does not give a value to each variable of the statement, and to nothing else")
    if any(kind == "function" and flat[name] not in ACTIVATIONS for name, kind in statement.variables.items()):
        raise Refusal(f"a witness for a function is one of {', '.join(ACTIVATIONS)}")
    return {
        name: flat[name] if kind == "function" else rational(flat[name]) for name, kind in statement.variables.items()
    }


def _at(point: Point, statement: Statement, proof: Proof, subproof: Subproof) -> Judgement:
    measure = enclosures(choices := Choices(proof.get("measures", [])), subproof)

    def decide() -> Judgement:
        evaluator = Evaluator(point, measure)
        if failure := judge(statement, point, evaluator):
            return failure
        vacuous = not meets_hypotheses(statement, evaluator)
        detail = "the hypotheses cannot be met" if vacuous else "by evaluation"
        return Judgement(Verdict.PROVED, detail, frozenset(evaluator.rests_on), vacuous=vacuous)

    judgement = refined(decide)
    choices.finish()
    return judgement


def check_witness(statement: Statement, proof: Proof, subproof: Subproof) -> Judgement:
    """Rule `witness`: the hypotheses hold at `point`, and the conclusion is false or undefined there."""
    judgement = _at(read(statement, proof["point"]), statement, proof, subproof)
    if judgement.verdict is Verdict.PROVED:
        raise Refusal("the statement holds at the witness")
    return judgement


def check_closed(statement: Statement, proof: Proof, subproof: Subproof) -> Judgement:
    """Rule `evaluate`: a statement without variables is decided by computing it."""
    if statement.variables:
        raise Refusal("only a statement without variables can be evaluated")
    return _at({}, statement, proof, subproof)
