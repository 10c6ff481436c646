"""Asking whether a proved statement says anything: can its hypotheses be met, and how much room does it leave?"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from lark import Tree

from relucheck.api.proving import Result, decide, result_of
from relucheck.api.stored import recalled
from relucheck.base import budget
from relucheck.base.decimals import decimal
from relucheck.base.errors import InputError
from relucheck.base.precision import precision
from relucheck.kernel import Verdict
from relucheck.kernel.arithmetic.evaluate import Evaluator, refined
from relucheck.kernel.entry import impossible
from relucheck.language import Expr, Statement
from relucheck.language.domains import total
from relucheck.language.expr import conjuncts
from relucheck.language.syntax import Syntax, syntax

if TYPE_CHECKING:
    from relucheck.provers.attempts import Found

GENERAL_WORK = 5_000_000
"""The most work for the question whether the hypotheses of a general statement can be met."""
PREMISE_WORK = 1_000_000


def can_be_met(statement: Statement, hints: Sequence[str], work: float | None) -> bool | None:
    """Whether the hypotheses hold at some point. None if the kernel confirms neither a point nor a contradiction."""
    from relucheck.provers import attempts, chains, driver, general, hunt

    if not statement.hypotheses:
        return True
    never, found = impossible(statement), None
    with precision(), budget.limit(work=work):
        if never.is_general:  # The cases give the search the terms at which the hypotheses clashed, if they did.
            links = [link for link in statement.links if link.formula.op != "dominated"]
            examples = [] if never.has_network_terms else filter(general.is_an_example, hints)
            cases = [*examples, *(f"cases {link.text}" for link in links[:2])]
            search = partial(attempts.within, GENERAL_WORK, lambda: driver.search(never, cases))
            key = [*cases, *(hint for hint in hints if general.is_an_example(hint) and hint not in cases)]
            found = recalled(never, key, lambda: _at_an_example(never, hints) or search(), may_stay_open=True)
        else:
            found = attempts.try_points(never, hunt.Domain(statement).simple())
            found = found or driver.search(never, [x for x in chains.untied(hints) if not general.is_a_proof(x)])
    return found and found.judgement.verdict is not Verdict.PROVED


def _at_an_example(never: Statement, hints: Sequence[str]) -> "Found | None":
    """For a statement about networks. Its example may be meant for the control alone, and need not fit."""
    from relucheck.provers import general

    for hint in filter(general.is_an_example, hints if never.has_network_terms else ()):
        with suppress(InputError):
            return general.at_example(never, hint)
    return None


def is_vacuous(statement: Statement, work: float) -> bool:
    """Whether a short search shows that the hypotheses contradict each other."""
    from relucheck.provers import driver

    with precision(), budget.limit(work=work):
        return driver.contradiction(statement) is not None
    return False


def counterexample(statement: Statement) -> Result | None:
    """The refutation of a statement that is taken on trust, if a short hunt finds one."""
    from relucheck.provers import driver, general

    with budget.limit(work=GENERAL_WORK):
        if statement.is_general or "call" in statement.operations:
            found = general.small_counterexample(statement, PREMISE_WORK, driver.search)
            return found and result_of(statement, found.judgement, found.proof)
        result = decide(statement, work=GENERAL_WORK)
        return result if result.verdict in (Verdict.REFUTED, Verdict.ERROR) else None
    return None


def sampled_slacks(statement: Statement, work: float) -> list[float]:
    """How much room each link leaves at sample values, or -inf if it fails at one. That is a guess, and no verdict."""
    from relucheck.provers.models.sieve import slacks

    with precision():
        return slacks(statement, work)


def is_circular(statement: Statement) -> bool:
    """Whether every part of the conclusion is one of the hypotheses.

    Two comparisons with a number can agree by chance, as `x in [0, 1]` and `x <= n` do at n = 1. Such a part counts
    only if a hypothesis is also written with the same sides.
    """
    hypotheses = {_unordered(part) for hypothesis in statement.hypotheses for part in conjuncts(total(hypothesis))}
    parts = [(part, link.text) for link in statement.links for part in conjuncts(total(link.formula))]
    if not parts or not hypotheses.issuperset(_unordered(part) for part, _ in parts):
        return False
    written = {sides for before in syntax(statement.text).children[:-1] for sides in _conditions(before)}
    by_chance = (text for part, text in parts if any(side.op == "num" for side in part.args))
    return all(written.issuperset(_conditions(syntax(f"({text})", "formula"))) for text in by_chance)


def _unordered(formula: Expr) -> object:
    return (formula.op, frozenset(formula.args)) if formula.op in ("eq", "ne") else formula


def _conditions(tree: Syntax) -> Iterator[frozenset[Syntax]]:
    """The two sides of each comparison, and of each `in`."""
    for part in tree.iter_subtrees():
        if part.data in ("chain", "member"):
            sides = part.children[::2] if part.data == "chain" else part.children
            named = (Tree("name", side.children[:1]) if side.data == "typed" else side for side in sides)
            yield from map(frozenset, pairwise(named))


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
