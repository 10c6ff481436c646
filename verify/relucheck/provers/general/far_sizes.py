"""Refuting a claim about a construction at sizes that the hunt does not reach, by the closed forms of its measures."""

from contextlib import suppress
from itertools import product

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel import Refusal, Verdict
from relucheck.kernel.arithmetic.evaluate import Evaluator
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.sizes import failure_at
from relucheck.language import Expr, Link, Statement
from relucheck.language.arithmetic import TooLarge, Undefined
from relucheck.language.expr import conjuncts, make, variables
from relucheck.provers.attempts import Found, Search, attempt
from relucheck.provers.general.goals import is_general
from relucheck.provers.general.tactics.networks.simplifier import Simplifier

HUNT_WORK, PROOF_WORK = 500_000, (600_000, 3_000_000)
ONE_BY_ONE = 2000
"""So many sizes are tried in turn. Beyond them, bisection finds a size at which the claim begins to fail."""


def _fails(claim: Statement, point: dict[str, int]) -> bool:
    budget.spend(50)
    with suppress(Undefined, Refusal, TooLarge):
        evaluator = Evaluator({x: fmpq(y) for x, y in point.items()})
        return all(map(evaluator.truth, claim.hypotheses)) and not evaluator.truth(claim.conclusion)
    return False


def _least(claim: Statement, point: dict[str, int]) -> dict[str, int]:
    for name, size in point.items():

        def fails(k: int, name: str = name) -> bool:
            return _fails(claim, point | {name: k})

        low, high = next(filter(fails, range(min(size, ONE_BY_ONE))), None), size
        if low is None:
            low = min(size, ONE_BY_ONE)
            while low < high:
                low, high = (low, middle) if fails(middle := (low + high) // 2) else (middle + 1, high)
        point[name] = low
    return point


def refutation(statement: Statement, stuck: Sequent, decide: Search, prove: Search) -> Found | None:
    """`stuck` is the goal at which the search for a proof stopped."""
    sizes = {x: kind for x, kind in statement.variables.items() if kind == "int"}

    def of_sizes(*formulas: Expr) -> list[Expr]:
        return [part for part in conjuncts(*formulas) if not is_general(part) and {*variables(part)} <= sizes.keys()]

    point = None
    with suppress(Refusal, TooLarge, ValueError), budget.limit(work=HUNT_WORK):
        wanted = make("and", *of_sizes(Simplifier(stuck.context).formula(stuck.goal)[0]))
        claim = Statement(sizes, tuple(of_sizes(*stuck.context.hypotheses)), (Link("", wanted),))
        if variables(wanted) and (found := decide(claim)) and found.judgement.verdict is Verdict.REFUTED:
            point = _least(claim, {x: int(y) for x, y in (found.judgement.witness or {}).items()})
    values = {x: str(y) for x, y in (point or {}).items()}
    for work, link in product(PROOF_WORK, range(len(statement.links))) if values else ():
        with budget.limit(work=work):
            if found := prove(failure_at(statement, values, link)):
                return attempt(statement, {"rule": "sizes", "values": values, "link": link, "proof": found.proof})
    return None
