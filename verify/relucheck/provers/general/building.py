"""`python -m relucheck.provers.general.building [NAME ...]` stores proofs of these lemmas, or of all that lack one."""

import json
import sys

from relucheck import library
from relucheck.base import budget
from relucheck.base.precision import precision
from relucheck.kernel import Verdict
from relucheck.language import parse
from relucheck.provers import driver, general
from relucheck.provers.general import lemmas

SECONDS = 120


def build(name: str) -> bool:
    """No lemma that rests on this one is used, so the library has no circle."""
    lemma, found = library.LEMMAS[name], None
    withheld = frozenset(other for other in library.LEMMAS if other == name or lemma.statement in _under(other))
    statement = parse(lemma.statement)
    with budget.limit(seconds=SECONDS), precision(), lemmas.available({}, withheld):
        found = driver.search(statement, [lemma.hints] if isinstance(lemma.hints, str) else lemma.hints)
    if not (found and found.judgement.verdict is Verdict.PROVED):
        print(f"{name}: {found.judgement.detail if found else general.obstacle(statement)}", file=sys.stderr)
        return False
    proof = {key: value for key, value in found.proof.items() if key != "lemmas"}
    text = json.dumps({"statement": lemma.statement, "proof": proof}, separators=(",", ":"))
    (library.PROOFS / f"{name}.json").write_text(text + "\n", encoding="utf-8")
    library.proof_of.cache_clear()
    return True


def _under(name: str) -> set[str]:
    proof = library.proof_of(name)
    return {text for text, _ in lemmas.with_lemmas(proof).get("lemmas", ())} if proof else set()


if __name__ == "__main__":
    names = sys.argv[1:] or [name for name in library.LEMMAS if not library.proof_of(name)]
    failed = [name for name in names if not build(name)]
    sys.exit(f"not proved: {', '.join(failed)}" if failed else 0)
