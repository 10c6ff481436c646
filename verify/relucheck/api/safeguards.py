"""Asking whether a proved statement says anything: can its hypotheses be met, and how much room does it leave?"""

from collections.abc import Sequence

from relucheck.base import budget
from relucheck.base.decimals import decimal
from relucheck.base.errors import InputError
from relucheck.base.precision import precision
from relucheck.kernel import Verdict
from relucheck.kernel.arithmetic.evaluate import Evaluator, refined
from relucheck.kernel.entry import impossible
from relucheck.language import Expr, Statement
from relucheck.language.expr import conjuncts


def can_be_met(statement: Statement, hints: Sequence[str], work: float | None) -> bool | None:
    """Whether the hypotheses hold at some point. None if the kernel confirms neither a point nor a contradiction."""
    from relucheck.provers import attempts, driver, hunt

    if not statement.hypotheses:
        return True
    never, found = impossible(statement), None
    with precision(), budget.limit(work=work):
        found = attempts.try_points(never, hunt.Domain(statement).simple()) or driver.search(never, hints)
    return found and found.judgement.verdict is not Verdict.PROVED


def is_circular(statement: Statement) -> bool:
    """Whether every part of the conclusion is one of the hypotheses.

    Two comparisons with a number can agree by chance, as `x in [0, 1]` and `x <= n` do at n = 1. Such a part counts
    only if it is also written twice.
    """
    text, hypotheses = "".join(statement.text.split()), set(statement.hypotheses)

    def repeats(part: Expr, written: str) -> bool:
        by_chance = any(side.op == "num" for side in part.args) and text.count("".join(written.split())) < 2
        return part in hypotheses and not by_chance

    parts = [(part, link.text) for link in statement.links for part in conjuncts(link.formula)]
    return bool(parts) and all(repeats(*part) for part in parts)


def sharpness(statement: Statement) -> dict[str, str]:
    """The sides of the last inequality of a statement without variables, and their ratio."""
    from relucheck.provers.driver import measurer_for

    inequality = statement.links[-1].formula
    if statement.variables or inequality.op not in ("lt", "le"):
        raise InputError("ratio=True needs a statement without variables that ends in one inequality")
    with precision():
        measure = measurer_for(inequality).enclosure
        left, right = refined(lambda: [Evaluator({}, measure).value(side) for side in inequality.args])
        sides = {"left": decimal(left, 8), "right": decimal(right, 8)}
        if right == 0:
            return sides | {"ratio": "0/0", "approximately": "nan"}
        return sides | {"ratio": decimal(left / right, 8), "approximately": f"{float(left / right):.4g}"}
