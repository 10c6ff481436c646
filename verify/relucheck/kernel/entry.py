"""The one door to the verdicts `proved`, `checked` and `refuted`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module

from relucheck.base.precision import precision
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.rules import points
from relucheck.kernel.verdicts import Judgement, Law, Proof, Refusal, Verdict
from relucheck.language import Link, Statement, functions
from relucheck.language.arithmetic import TooLarge, Undefined
from relucheck.language.expr import FALSE, TRUE, conjuncts, walk


def check(statement: Statement, proof: Proof) -> Judgement:
    """What `proof` establishes about `statement`. Raises `Refusal` if that is nothing."""
    rule = proof.get("rule") if isinstance(proof, Mapping) else None
    if not isinstance(rule, str) or rule not in RULES:
        raise Refusal(f"unknown rule {rule!r:.60}")
    if statement.is_general and rule not in ("scalar", "model", "sizes", "definition", "constant", "links", "vacuous"):
        raise Refusal(f"the rule {rule} does not speak of general statements")
    try:
        with precision():
            judgement = RULES[rule](statement, proof)
    except (TooLarge, RecursionError) as error:
        raise Refusal(f"the statement is too large: {error}") from None
    except Undefined as error:  # Inside the proof for a supremum, it must not pass for a fault of that supremum.
        raise Refusal(f"the proof holds an undefined term: {error}") from None
    if statement.premises and judgement.verdict is not Verdict.PROVED:  # A refutation must stand without them.
        return check(replace(statement, premises={}), proof)
    return replace(judgement, rests_on=frozenset[str](map(Law, statement.premises)).union(judgement.rests_on))


def subproof(statement: Statement, proof: Proof) -> frozenset[str]:
    """Check that `proof` proves `statement`, and return what it rests on."""
    judgement = check(statement, proof)
    if judgement.verdict is not Verdict.PROVED:
        raise Refusal("a part of the proof refutes what it should prove")
    return judgement.rests_on


def impossible(statement: Statement) -> Statement:
    """The statement that the hypotheses cannot be met."""
    return replace(statement, links=(Link("false", FALSE),))


def over_cases(judgements: Sequence[Judgement]) -> Verdict:
    """`checked`, for a claim that was proved at each of its listed cases."""
    if not judgements or any(judgement.verdict is not Verdict.PROVED for judgement in judgements):
        raise Refusal("a case is not proved")
    return Verdict.CHECKED


def link_of(statement: Statement, k: int, after: bool = False) -> Statement:
    """The statement with link k alone. If `after`, the links before it are further hypotheses."""
    earlier = (link.formula for link in statement.links[: k * after] if link.formula.op != "dominated")
    return replace(statement, hypotheses=(*statement.hypotheses, *conjuncts(*earlier)), links=(statement.links[k],))


def _by_links(statement: Statement, proof: Proof) -> Judgement:
    """Rule `links`: `proofs` holds a proof for each link of the conclusion. Those listed in `after` use the earlier."""
    if len(proof["proofs"]) != len(statement.links):
        raise Refusal("there is not one proof for each link")
    parts = (subproof(link_of(statement, k, k in proof.get("after", ())), own) for k, own in enumerate(proof["proofs"]))
    return Judgement(Verdict.PROVED, "link by link", frozenset[str]().union(*parts))


def _vacuously(statement: Statement, proof: Proof) -> Judgement:
    """Rule `vacuous`: `proof` shows that the hypotheses cannot be met."""
    rests_on = subproof(impossible(statement), proof["proof"])
    return Judgement(Verdict.PROVED, "the hypotheses cannot be met", rests_on, vacuous=True)


def unrolled(statement: Statement) -> Statement:
    """The statement with each network written out in sums and maxima."""
    hypotheses = tuple(map(functions.unrolled, statement.hypotheses))
    if any(
        defined(part) is not TRUE for part in walk(*statement.hypotheses, statement.conclusion) if part.op == "apply"
    ):
        raise Refusal("a network's input may be undefined")  # With zero weights it would vanish, and its domain too.
    links = tuple(Link(text, functions.unrolled(formula)) for text, formula in statement.links)
    return replace(statement, hypotheses=hypotheses, links=links)


def _by_unrolling(statement: Statement, proof: Proof) -> Judgement:
    """Rule `unrolled`: `proof` shows the statement with its networks written out."""
    return Judgement(Verdict.PROVED, "with the networks written out", subproof(unrolled(statement), proof["proof"]))


def _in_module(
    name: str, inner: Callable[[Statement, Proof], object] = subproof
) -> Callable[[Statement, Proof], Judgement]:
    """A rule whose module is loaded when a proof first names it. `inner` checks the proofs inside its own."""
    return lambda statement, proof: import_module(f"relucheck.kernel.rules.{name}").check(statement, proof, inner)


RULES: dict[str, Callable[[Statement, Proof], Judgement]] = {
    "witness": lambda statement, proof: points.check_witness(statement, proof, subproof),
    "evaluate": lambda statement, proof: points.check_closed(statement, proof, subproof),
    **{name: _in_module(name) for name in ("algebra", "hinges", "regions", "knots", "jets")},
    "unrolled": _by_unrolling,
    "links": _by_links,
    "vacuous": _vacuously,
    "definition": _in_module("definitions"),
    **{name: _in_module(name, check) for name in ("constant", "sizes")},
    **{name: _in_module(name) for name in ("scalar", "model", "blocks", "branches")},
}
