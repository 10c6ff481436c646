"""Rule `model`: a general statement fails in a small model.

The proof is `{"rule": "model", "witness": W, "link": K, "undefined": FLAG, "proof": P}`. `witness.py` has the form of
W. With W put in, P proves that the hypotheses are defined and true, and that link K is false, or is undefined.
"""

from contextlib import suppress

from relucheck.base.decimals import decimal
from relucheck.kernel.choices import Subproof, picked
from relucheck.kernel.rules.model.instance import Instance
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import Undefined
from relucheck.language.domains import defined
from relucheck.language.expr import FALSE, make

_SIGNS = {"lt": "<", "le": "<=", "eq": "==", "ne": "!="}


def failure(instance: Instance, formula: Expr, undefined: bool) -> Statement:
    """That the witness meets the hypotheses, and the formula is undefined there, or defined and false."""
    broken = [make("not", defined(formula))] if undefined else [defined(formula), make("not", formula)]
    return instance.claim(*map(instance.of, broken))


def check(statement: Statement, proof: Proof, subproof: Subproof) -> Judgement:
    (text, formula), undefined = picked(statement.links, proof.get("link")), proof.get("undefined") is True
    instance = Instance(statement, proof.get("witness"))
    rests_on = subproof(failure(instance, formula, undefined), proof.get("proof", {})) | instance.evaluator.rests_on
    if undefined:
        return Judgement(Verdict.ERROR, f"{text} is undefined", rests_on, proof["witness"], text)
    return Judgement(Verdict.REFUTED, f"{text} fails", rests_on, proof["witness"], text, _sides(instance, formula))


def _sides(instance: Instance, formula: Expr) -> tuple[str, ...]:
    """The comparison that fails, if it can be computed. It is only shown."""
    if formula.op == "and":
        return next((_sides(instance, part) for part in formula.args if instance.of(part) is FALSE), ())
    with suppress(Refusal, Undefined):
        if formula.op in _SIGNS:
            left, right = (decimal(instance.evaluator.value(instance.of(side))) for side in formula.args)
            return left, _SIGNS[formula.op], right
    return ()
