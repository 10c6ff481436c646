"""Proofs from facts that the author states. Each fact is proved from those before it, and the conclusion from all."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from relucheck.base.errors import InputError
from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.verdicts import Proof, Refusal
from relucheck.language import Expr, Link, Statement
from relucheck.language.expr import TRUE, conjuncts, free_indices, substitute, var, walk
from relucheck.language.values import Misuse, condition


def has_network(expr: Expr) -> bool:
    return any(part.op == "apply" for part in walk(expr))


def proved_in_turn(statement: Statement, proof: Proof) -> Iterator[tuple[Statement, Proof]]:
    """Each of `facts` has a `text`. It, and the proof itself, say what to `forget` and have a `proof` of the rest."""
    for fact in proof["facts"]:
        goal, statement = with_fact(statement, fact["text"])
        yield generalised(goal, fact["forget"]), fact["proof"]
    yield generalised(statement, proof["forget"]), proof["proof"]


def with_fact(statement: Statement, text: str) -> tuple[Statement, Statement]:
    """The statement that the fact holds, and the statement with that fact as a hypothesis."""
    try:
        fact = condition(statement.read(text))
    except (InputError, Misuse) as error:
        raise Refusal(f"a fact cannot be read: {error}") from None
    known = (*statement.hypotheses, *conjuncts(fact))
    return replace(statement, links=(Link(text, fact),)), replace(statement, hypotheses=known)


def renaming(statement: Statement, forget: str) -> dict[Expr, Expr]:
    """A new variable for each network's output, or for each input that holds a network, or for nothing."""
    terms = {
        "outputs": [part for part in walk(*statement.hypotheses, statement.conclusion) if part.op == "output"],
        "inputs": [x for part in walk(statement.conclusion) if part.op == "apply" for x in part.args if has_network(x)],
        "nothing": [],
    }[forget]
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
