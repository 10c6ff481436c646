"""Rule `blocks`: prove a lemma about each block of a network, and combine the lemmas, without listing linear regions.

The blocks are either found in the weights, as chains of folds (see `kinks`), or named by the proof's `facts`.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from relucheck.base.errors import InputError
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.arithmetic.hinge_forms import box_of
from relucheck.kernel.rules.blocks.models import Models, has_network
from relucheck.kernel.rules.blocks.obligations import obligations
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Link, Statement
from relucheck.language.expr import TRUE, conjuncts, free_indices, substitute, var, walk
from relucheck.language.values import Misuse, condition

Subproof = Callable[[Statement, Proof], frozenset[str]]

USUAL: Proof = {"rule": "regions"}


def check(statement: Statement, proof: Proof, subproof: Subproof) -> Judgement:
    """Without `facts`, `proofs` holds by number the proofs of those obligations that `USUAL` does not settle."""
    if "facts" in proof:
        return _from_facts(statement, proof, subproof)
    models, left = Models(box_of(statement.hypotheses)), 0
    for left, obligation in enumerate(obligations(statement, models), start=1):
        models.rests_on |= subproof(obligation, proof.get("proofs", {}).get(str(left), USUAL))
    detail = f"block by block, with {len(models.chains):,} chain(s) of folds as squares"
    detail += f", and {left:,} inequalities without networks" if left > 1 else ""
    return Judgement(Verdict.PROVED, detail, frozenset(models.rests_on))


def _from_facts(statement: Statement, proof: Proof, subproof: Subproof) -> Judgement:
    """Each fact has a `text`, and is a hypothesis from then on. Each `proof` is of a `generalised` statement."""
    rests_on = frozenset[str]()
    for fact in proof["facts"]:
        goal, statement = with_fact(statement, fact["text"])
        rests_on |= subproof(generalised(goal, fact["forget"]), fact["proof"])
    rests_on |= subproof(generalised(statement, proof["forget"]), proof["proof"])
    return Judgement(Verdict.PROVED, f"from {len(proof['facts'])} proved fact(s) on its blocks", rests_on)


def with_fact(statement: Statement, text: str) -> tuple[Statement, Statement]:
    """The statement that the fact holds, and the statement with that fact as a hypothesis."""
    try:
        fact = condition(statement.read(text))
    except (InputError, Misuse) as error:
        raise Refusal(f"a fact cannot be read: {error}") from None
    known = (*statement.hypotheses, *conjuncts(fact))
    return replace(statement, links=(Link(text, fact),)), replace(statement, hypotheses=known)


def renaming(statement: Statement, forget: str) -> dict[Expr, Expr]:
    """A new variable for each network's output, or for each input that holds a network.

    `forget` is "outputs", "inputs" or "nothing".
    """
    terms = []
    if forget == "outputs":
        terms = [part for part in walk(*statement.hypotheses, statement.conclusion) if part.op == "output"]
    elif forget == "inputs":
        terms = [x for part in walk(statement.conclusion) if part.op == "apply" for x in part.args if has_network(x)]
    if any(defined(term) is not TRUE or free_indices(term) for term in terms):
        raise Refusal("a network's input may be undefined, or lies under a sum or a supremum")
    names = (name for k in count(1) if (name := f"y_{k}") not in statement.scope and name not in statement.variables)
    return {term: var(next(names)) for term in dict.fromkeys(terms)}


def generalised(statement: Statement, forget: str) -> Statement:
    """A stronger statement, by that `renaming`. Hypotheses in which a network remains are left out."""
    new = renaming(statement, forget)
    hypotheses = (substitute(hypothesis, new) for hypothesis in statement.hypotheses)
    return replace(
        statement,
        variables={**statement.variables, **{y.value: "real" for y in new.values()}},
        scope={**statement.scope, **{y.value: y for y in new.values()}},
        hypotheses=tuple(hypothesis for hypothesis in hypotheses if not has_network(hypothesis)),
        links=tuple(Link(text, substitute(formula, new)) for text, formula in statement.links),
    )
