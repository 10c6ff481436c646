"""Choosing the search that fits a statement, and what is asked after it: is it defined, and is it vacuous?

The scalar and the general search are imported where they are used, since a statement on networks needs neither.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from relucheck.base import budget
from relucheck.kernel import Proof, Refusal, Verdict
from relucheck.kernel.arithmetic.cells import MAX_DIMENSION
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.entry import impossible
from relucheck.language import Expr, Link, Statement
from relucheck.language.arithmetic import RELATIONS
from relucheck.language.expr import FORMULAS, MEASURES, TRUE, variables, walk
from relucheck.language.operations import CURVES
from relucheck.provers import blocks, hinges, networks, regions
from relucheck.provers.attempts import Found, Search, attempt, evaluated, try_points, within
from relucheck.provers.hunt import Domain
from relucheck.provers.measures import Measurer
from relucheck.provers.simplest import simplified

SIDE_QUESTION_WORK = 2_000_000
GLANCE_WORK = 300_000
ROLLING_WORK = 4_000_000
REGIONS_WORK = 20_000_000
_STRAIGHT = {"num", "var", "add", "neg", "abs", "max", "min", *FORMULAS}


def search(statement: Statement, hints: Sequence[str] = ()) -> Found | None:
    """A proof or a witness, if one is found. Raises `budget.Exhausted` if an enclosing limit ends the search."""
    plain = not (hints or statement.is_general or "dominated" in statement.operations)
    if plain and "apply" in statement.operations and statement.variables:
        return _on_networks(statement, hints)
    from relucheck.provers import general

    for hint in filter(general.is_an_example, hints):
        if found := general.at_example(statement, hint):
            return found
    hints = [hint for hint in hints if not general.is_an_example(hint)]
    if "dominated" in statement.operations:
        from relucheck.provers.general import asymptotics

        return asymptotics.search(statement, hints, search)
    if any(map(general.is_a_proof, hints)):
        return general.follow(statement, hints, search)
    if (
        not (hints or statement.has_network_terms)
        and (statement.vectors or statement.sizes)
        and _is_curved_without_networks(statement)
    ):
        from relucheck.provers.general import rolling

        special, rolled = partial(_by_kind, statement, hints), partial(rolling.search, statement)
        if rolling.applies(statement) and (found := within(GLANCE_WORK, special) or within(ROLLING_WORK, rolled)):
            return found
    return _by_kind(statement, hints)


def _is_curved_without_networks(statement: Statement) -> bool:
    return "apply" not in statement.operations and not statement.operations.isdisjoint({"pow", *CURVES})


def _by_kind(statement: Statement, hints: Sequence[str]) -> Found | None:
    from relucheck.provers import general

    if statement.is_general:
        return general.search(statement, hints, search)
    if "apply" in statement.operations and statement.variables:
        return _on_networks(statement, hints)
    if _has_many_dimensions(statement) and (found := attempt(statement, {"rule": "jets"})):
        return found
    if not statement.variables and statement.operations & MEASURES:
        found = evaluated(statement, measurer_for(*statement.hypotheses, statement.conclusion))
        return found or (
            general.Proving(statement, hints).advance(SIDE_QUESTION_WORK) if _has_binders(statement) else None
        )
    if not statement.variables and not hints and (found := evaluated(statement, Measurer())):
        return found
    return None if "apply" in statement.operations else _without_networks(statement, hints)


def _on_networks(statement: Statement, hints: Sequence[str]) -> Found | None:
    found = blocks.search(statement, hints, search)
    return found or networks.search(statement, lambda part: _without_networks(part, hints))


def _has_many_dimensions(statement: Statement) -> bool:
    curved = statement.operations & (CURVES | {"lipschitz", "div", "pow"}) and "apply" not in statement.operations
    return bool(curved) and ("lipschitz" in statement.operations or len(statement.variables) > MAX_DIMENSION)


def measurer_for(*formulas: Expr, bits: int | None = None) -> Measurer:
    """One that tries the numbers which the formulas compare with as bounds."""
    comparisons = (part for part in walk(*formulas) if part.op in RELATIONS)
    return Measurer(bits, _proof, [side.value for part in comparisons for side in part.args if side.op == "num"])


def _proof(statement: Statement) -> Proof | None:
    found = search(statement)
    return found and found.proof


def _without_networks(statement: Statement, hints: Sequence[str]) -> Found | None:
    from relucheck.provers import general, scalar

    others = [hint for hint in hints if not general.names_a_lemma(hint)]
    named = len(others) < len(hints)
    if "call" in statement.operations:
        return _by_algebra(statement) or _at_simple_points(statement) or general.search(statement, hints)
    if statement.operations & MEASURES and _has_binders(statement):
        special = partial(scalar.search, statement, others)
        found = within(GLANCE_WORK, special)
        if not (found or _has_parameters(statement)):  # Its measures are numbers, at which a hunt is good.
            found = general.Proving(statement, hints).advance(GLANCE_WORK) or within(REGIONS_WORK / 4, special)
        return found or general.search(statement, hints) or special()
    turn = general.Proving(statement, hints).advance if named or _has_binders(statement) else None
    if named and turn and (found := turn(GLANCE_WORK)):
        return found
    for method, work, when in BEFORE_THE_SCALAR_PROVER:
        if when(statement) and (found := within(work(statement), partial(method, statement))):
            return found
    return scalar.search(statement, others, turn or general.with_own_lemmas(statement, hints))


def _has_binders(statement: Statement) -> bool:
    """Whether the search for general statements knows more of it than the other searches do."""
    ops = statement.operations
    return bool(ops & {"sum", "prod", "sup", "inf", "integral"}) and not ops & {"apply", "lipschitz"}


def _has_parameters(statement: Statement) -> bool:
    """Whether a supremum or an integral depends on a variable."""
    return any(part.op in MEASURES and variables(part) for part in walk(*statement.hypotheses, statement.conclusion))


def _by_algebra(statement: Statement) -> Found | None:
    return attempt(statement, {"rule": "algebra"})


def _at_simple_points(statement: Statement) -> Found | None:
    return try_points(statement, Domain(statement).simple())


def _may_be_an_identity(statement: Statement) -> bool:
    return statement.conclusion.op in ("eq", "and")


def _has_few_linear_regions(statement: Statement) -> bool:
    return len(statement.variables) <= regions.LOW_DIMENSION and all(
        part.op in _STRAIGHT
        or (part.op == "mul" and sum(arg.op != "num" for arg in part.args) <= 1)
        or (part.op == "div" and part.args[1].op == "num")
        for part in walk(*statement.hypotheses, statement.conclusion)
    )


BEFORE_THE_SCALAR_PROVER: list[tuple[Search, Callable[[Statement], float], Callable[[Statement], bool]]] = [
    (hinges.search, lambda s: 100_000 + 500 * len(s.variables), lambda _: True),
    (_by_algebra, lambda _: networks.UNLIMITED, _may_be_an_identity),
    (_at_simple_points, lambda _: SIDE_QUESTION_WORK, _may_be_an_identity),  # A false one fails almost everywhere.
    (regions.search, lambda _: REGIONS_WORK, _has_few_linear_regions),
]
"""For statements without networks: each method, its work, and when it is tried."""


def polished(statement: Statement, found: Found) -> Found:
    """The simplest witness found, and an undefined point rather than a false one. A proof stays as it is."""
    if found.proof["rule"] == "model" or statement.is_general:
        return found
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
    general_kind = never.is_general or "call" in never.operations or (_has_binders(never) and _has_parameters(never))
    if not statement.hypotheses or (not never.is_general and try_points(never, Domain(statement).simple())):
        return None
    found = _general_contradiction(never) if general_kind else _side_question(never)
    return found and attempt(statement, {"rule": "vacuous", "proof": found.proof})


def _general_contradiction(never: Statement) -> Found | None:
    from relucheck.provers.general import Proving, vacuity

    found = within(GLANCE_WORK / 3, partial(vacuity.search, never))
    return found or Proving(never, rounds=1).advance(GLANCE_WORK / 3)


def _side_question(statement: Statement) -> Found | None:
    with budget.limit(work=SIDE_QUESTION_WORK, seconds=budget.seconds_left() / 2):
        return search(statement)
    return None
