"""Choosing the search that fits a statement, and what is asked after it: is it defined, and is it vacuous?"""

from collections.abc import Sequence
from dataclasses import replace

from relucheck.base import budget
from relucheck.kernel import Refusal, Verdict
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.entry import impossible
from relucheck.language import Link, Statement
from relucheck.language.expr import FORMULAS, TRUE, walk
from relucheck.provers import blocks, families, general, networks, scalar
from relucheck.provers.attempts import Found, attempt, try_points, within
from relucheck.provers.hunt import Domain
from relucheck.provers.simplest import simplified

SIDE_QUESTION_WORK = 2_000_000
REGIONS_WORK = 20_000_000
_STRAIGHT = {"num", "var", "add", "neg", "abs", "max", "min", *FORMULAS}


def search(statement: Statement, hints: Sequence[str] = ()) -> Found | None:
    """A proof or a witness, if one is found. Raises `budget.Exhausted` if an enclosing limit ends the search."""
    if families.applies(statement):
        return families.search(statement, hints, search)
    if statement.is_general:
        return general.search(statement, hints)
    if found := blocks.search(statement, hints, search):
        return found
    if not statement.variables and not hints and (found := attempt(statement, {"rule": "evaluate"})):
        return found
    if "apply" not in statement.operations:
        return _without_networks(statement, hints)
    return networks.search(statement, lambda part: _without_networks(part, hints)) if statement.variables else None


def _without_networks(statement: Statement, hints: Sequence[str]) -> Found | None:
    if "call" in statement.operations:
        return attempt(statement, {"rule": "algebra"}) or try_points(statement, Domain(statement).simple())
    quick = within(100_000 + 500 * len(statement.variables), lambda: attempt(statement, {"rule": "hinges"}))
    if not quick and statement.conclusion.op in ("eq", "and"):  # A false identity fails almost everywhere.
        quick = attempt(statement, {"rule": "algebra"})
        quick = quick or within(SIDE_QUESTION_WORK, lambda: try_points(statement, Domain(statement).simple()))
    if not quick and len(statement.variables) <= networks.LOW_DIMENSION and _is_piecewise_linear(statement):
        quick = within(REGIONS_WORK, lambda: networks.by_regions(statement, None))
    return quick or scalar.search(statement, hints)


def _is_piecewise_linear(statement: Statement) -> bool:
    return all(
        part.op in _STRAIGHT
        or (part.op == "mul" and sum(arg.op != "num" for arg in part.args) <= 1)
        or (part.op == "div" and part.args[1].op == "num")
        for part in walk(*statement.hypotheses, statement.conclusion)
    )


def polished(statement: Statement, found: Found) -> Found:
    """The simplest witness found, and an undefined point rather than a false one. A proof stays as it is."""
    if found.judgement.verdict is Verdict.REFUTED and statement.variables:
        try:
            needed = defined(statement.conclusion)
        except Refusal:
            needed = TRUE
        outside = None if needed is TRUE else _side_question(replace(statement, links=(Link("", needed),)))
        if outside and outside.judgement.verdict is not Verdict.PROVED:
            found = attempt(statement, outside.proof) or found
    return simplified(statement, found)


def contradiction(statement: Statement) -> Found | None:
    """A proof of the statement from the fact that its hypotheses cannot be met, if the kernel confirms that."""
    never = impossible(statement)
    if not statement.hypotheses or try_points(never, Domain(statement).simple()):
        return None
    found = _side_question(never)
    return found and attempt(statement, {"rule": "vacuous", "proof": found.proof})


def _side_question(statement: Statement) -> Found | None:
    with budget.limit(work=SIDE_QUESTION_WORK, seconds=budget.seconds_left() / 2):
        return search(statement)
    return None
