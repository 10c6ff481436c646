"""A proof of format 1 by the rule `families` keeps its lemmas and its induction. The proofs inside it are migrated."""

from collections.abc import Callable

from relucheck.base.errors import InputError
from relucheck.kernel import Proof, Refusal
from relucheck.kernel.rules.families.obligations import obligations
from relucheck.language import Statement, parse
from relucheck.provers.attempts import Found


def upgrade(statement: Statement, proof: Proof, upgraded: Callable[[Statement, Proof], Found | None]) -> Proof | None:
    def new(part: Statement, old: Proof) -> Proof:
        if not (found := upgraded(part, old)):
            raise Refusal("a part of the old proof is not found again")
        return found.proof

    if "point" in proof:
        return proof
    try:
        lemmas = [parse(lemma["statement"]) for lemma in proof["lemmas"]]
    except InputError:
        return None
    proofs = []
    for obligation, entry in zip(obligations(statement, lemmas, proof["induction"]), proof["proofs"], strict=True):
        offers = list(zip(obligation.offers, entry["facts"], strict=True))
        facts = [old and new(offer.condition, old) for offer, old in offers]
        goal = obligation.using(offer for offer, old in offers if old)
        proofs.append({"facts": facts, "proof": new(goal, entry["proof"])})
    proved = [old | {"proof": new(lemma, old["proof"])} for lemma, old in zip(lemmas, proof["lemmas"], strict=True)]
    return {**proof, "lemmas": proved, "proofs": proofs}
