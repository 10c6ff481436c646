"""Rule `families`: statements about networks of symbolic size, such as `max_net(d)`.

It reads the recipes in `relunet.constructions`, and names in `laws` what it takes on trust. A proof is one of

- `{"point": WITNESS}`: the statement fails at these sizes;
- `{"lemmas": [{"statement", "proof"}], "induction": NAME or null, "proofs": [{"facts": [PROOF or null], "proof"}]}`,
  with one entry of `proofs` for each of `obligations(...)`, and one of `facts` for each of its offers.
"""

from collections.abc import Callable
from dataclasses import replace

from relucheck.base.errors import InputError
from relucheck.kernel.choices import Choices
from relucheck.kernel.rules.families.laws import realization_laws, shape_laws
from relucheck.kernel.rules.families.obligations import obligations
from relucheck.kernel.rules.families.witnesses import check_witness
from relucheck.kernel.rules.measures import enclosures
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Statement, parse


def check(statement: Statement, proof: Proof, subproof: Callable[[Statement, Proof], frozenset[str]]) -> Judgement:
    if "point" in proof:
        choices = Choices(proof.get("measures", []))
        judgement = check_witness(statement, proof["point"], enclosures(choices, subproof))
        choices.finish()
        return replace(judgement, rests_on=judgement.rests_on | shape_laws(statement))
    try:
        lemmas = [parse(lemma["statement"]) for lemma in proof["lemmas"]]
    except InputError as error:
        raise Refusal(f"a lemma is malformed: {error}") from None
    parts = [(lemma, entry["proof"]) for lemma, entry in zip(lemmas, proof["lemmas"], strict=True)]
    needed = obligations(statement, lemmas, proof["induction"])
    if len(needed) != len(proof["proofs"]):
        raise Refusal("there is not one proof for each obligation")
    for obligation, entry in zip(needed, proof["proofs"], strict=True):
        if len(obligation.offers) != len(entry["facts"]):
            raise Refusal("there is not one entry for each fact on offer")
        taken = [(offer, part) for offer, part in zip(obligation.offers, entry["facts"], strict=True) if part]
        parts += [(offer.condition, part) for offer, part in taken]
        parts.append((obligation.using([offer for offer, _ in taken]), entry["proof"]))
    rests_on = shape_laws(statement).union(realization_laws(statement), *(subproof(*part) for part in parts))
    how = ["the shape rules"] + [f"strong induction on {proof['induction']}"] * bool(proof["induction"])
    how += [f"{len(lemmas)} proved lemma{'s' * (len(lemmas) > 1)}"] * bool(lemmas)
    if "image" in statement.operations:
        how = ["induction over the recipe, given how compositions, parallel networks and sums are realized"]
    return Judgement(Verdict.PROVED, f"by {' and '.join(how)}", rests_on)
