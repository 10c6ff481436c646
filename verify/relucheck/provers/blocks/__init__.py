"""The search for proofs by blocks: from the facts that hints state, or from chains of folds in the weights."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from flint import fmpq

from relucheck.base.precision import precision
from relucheck.kernel import Proof, Refusal, Verdict
from relucheck.kernel.arithmetic.evaluate import Point
from relucheck.kernel.arithmetic.hinge_forms import constant, minus
from relucheck.kernel.rules.blocks import parts, without_networks
from relucheck.kernel.rules.blocks.boxes import Goal
from relucheck.kernel.rules.blocks.facts import generalised, has_network, renaming, with_fact
from relucheck.kernel.rules.blocks.polynomials import horner
from relucheck.kernel.rules.points import read
from relucheck.language import Statement
from relucheck.language.arithmetic import RELATIONS, ZERO, TooLarge
from relucheck.language.expr import Expr, conjuncts, substitute, walk
from relucheck.provers import hinges, regions
from relucheck.provers.attempts import Found, attempt, try_points, within
from relucheck.provers.blocks.models import Models
from relucheck.provers.blocks.trees import Trees
from relucheck.provers.hunt import Domain

if TYPE_CHECKING:
    from relunet import Network

General = Callable[..., Found | None]

FOLDING_LAYERS = 4
OBLIGATION_WORK = 3_000_000
SHARE = fmpq(1, 100)
"""A Taylor polynomial may add this share of the stated bound, or failing that of the model's error."""


class _Ended(Exception):
    """The search is over, with a witness or without."""

    def __init__(self, found: Found | None) -> None:
        self.found = found


def search(statement: Statement, hints: Sequence[str], general: General) -> Found | None:
    """None at once, unless a hint is a fact on a network, or a network is deep and narrow enough to fold."""
    if "apply" not in statement.operations or not statement.variables:
        return None
    facts = [hint for hint in hints if _is_fact(statement, hint)]
    networks = {part.value for part in walk(statement.conclusion) if part.op == "apply"}
    if not facts and not any(_may_fold(named.network) for named in networks):
        return None
    points = _fine_points(statement)
    found = try_points(statement, islice(points, 2))
    with suppress(Refusal):
        others = [hint for hint in hints if hint not in facts]
        found = found or (_by_facts(statement, facts, others, general) if facts else by_weights(statement, general))
    return found or within(OBLIGATION_WORK, lambda: try_points(statement, islice(points, 200)))


def _is_fact(statement: Statement, hint: str) -> bool:
    try:
        return has_network(with_fact(statement, hint)[0].conclusion)
    except Refusal:
        return False


def _may_fold(network: "Network") -> bool:
    """A fold is a neuron with a bias and few inputs, and a long chain has one in layer after layer."""
    folding = (any(bias and 0 < len(row) <= 8 for row, bias in layer.neurons()) for layer in network.layers[1:-1])
    return (
        network.hidden > FOLDING_LAYERS and len(list(islice(filter(None, folding), FOLDING_LAYERS))) == FOLDING_LAYERS
    )


def _fine_points(statement: Statement) -> Iterator[Point]:
    """Points off every dyadic grid, on which a sawtooth of any depth would vanish."""
    domain, draw = Domain(statement), random.Random(0)
    while True:
        sample = domain.sample()
        yield domain.nearest({name: x + fmpq(draw.randint(-(3**15), 3**15), 3**22) for name, x in sample.items()})


def by_weights(statement: Statement, general: General) -> Found | None:
    """A proof from the chains of folds in the weights, or a witness that the attempt comes across."""
    try:
        with precision():
            models = Models(statement)
            goals = [_goal(statement, models, formula, general) for formula in parts(statement)]
    except _Ended as end:
        return end.found
    except (Refusal, TooLarge, RecursionError):
        return None
    return attempt(statement, {"rule": "blocks", "hinges": models.entries, "goals": goals})


def _goal(statement: Statement, models: Models, formula: Expr, general: General) -> Proof:
    def suspect(point: Point) -> None:
        if found := try_points(statement, [Domain(statement).nearest(dict(point))]):
            raise _Ended(found)

    def otherwise(conclusion: Expr, *assumed: Expr) -> Proof:
        part = without_networks(statement, conclusion, *assumed)
        found = regions.search(part) or within(OBLIGATION_WORK, lambda: general(part))
        if found and found.judgement.verdict is Verdict.PROVED:
            return found.proof
        raise _Ended(found and try_points(statement, [read(part, found.judgement.witness)]))

    if not has_network(formula):
        return otherwise(formula)
    gap, moves = models.reflected(minus(*map(models.of, formula.args)))
    values, bounds = horner(gap, models.ranges), list[Any]()
    if values.low < ZERO < values.high:
        values, bounds = models.narrowed(gap, values)
    if RELATIONS[formula.op](values.high, ZERO):
        return models.entry(moves, bounds)
    p = models.moved(gap, model := models.modelled(gap))
    low, high = models.split(p, 1)[1].rational()
    loosely = max(abs(constant(models.of(formula.args[1])) or ZERO), high - low)
    trees = Trees(
        [size * SHARE for size in dict.fromkeys((loosely, high - low)) if size],
        suspect,
        lambda goal: otherwise(*goal.formulas()),
    )
    return models.entry(moves + model, []) | {"tree": trees.of(Goal.of(models, formula.op, p))}


def _by_facts(statement: Statement, facts: list[str], hints: list[str], general: General) -> Found | None:
    steps, known = [], statement
    for text in facts:
        goal, known = with_fact(known, text)
        if not (step := _fact(goal, general)):
            return None
        steps.append({"text": text, **step})
    # The other hints may use the statement's definitions, which must now speak of the new variables.
    goal, new = generalised(known, "outputs"), renaming(known, "outputs")
    scope = {name: substitute(value, new) if isinstance(value, Expr) else value for name, value in goal.scope.items()}
    last = _proved(general(replace(goal, scope=scope), hints), "outputs")
    return attempt(statement, {"rule": "blocks", "facts": steps, **last}) if last else None


def _fact(goal: Statement, general: General) -> dict[str, Any] | None:
    """From the weights as they compose, or else for any input that a block may get."""
    size = 100 + sum(part.value.network.nonzeros for part in walk(goal.conclusion) if part.op == "apply")
    if all(part.op == "eq" for part in conjuncts(goal.conclusion)):
        composes = within(300 * size, lambda: hinges.search(generalised(goal, "nothing")))
        if step := _proved(composes, "nothing"):
            return step
    return _proved(general(generalised(goal, "inputs")), "inputs")


def _proved(found: Found | None, forget: str) -> dict[str, Any] | None:
    return {"forget": forget, "proof": found.proof} if found and found.judgement.verdict is Verdict.PROVED else None
