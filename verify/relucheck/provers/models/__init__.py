"""The hunt for a small model in which a general statement fails."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from relucheck.base import budget
from relucheck.kernel import Refusal
from relucheck.kernel.rules.model import failure
from relucheck.kernel.rules.model.instance import Instance
from relucheck.language import Statement
from relucheck.language.arithmetic import TooLarge
from relucheck.language.expr import FALSE
from relucheck.provers.attempts import Found, Search, attempt, evaluated
from relucheck.provers.measures import Measurer
from relucheck.provers.models.candidates import UNLIMITED, Candidate, Candidates
from relucheck.provers.models.formulas import FORMS
from relucheck.provers.models.shapes import Shape

FIRST_CONFIRMATION = 450_000
"""The work for the proof that a model is a counterexample."""
_LONG_NUMBER = re.compile(r"[1-9]\d+[1-9]")


class ModelHunt:
    """A search that can be resumed. `prove` searches for a proof of a statement, and not for a model."""

    def __init__(self, statement: Statement, prove: Search) -> None:
        self.statement, self.prove, self.source = statement, prove, Candidates(statement)
        self.candidates = iter(self.source)
        self.credit, self.confirmation = 0.0, 2.5 * FIRST_CONFIRMATION
        self.proofs: dict[object, Found | None] = {}
        self.seen: set[str] = set()
        self.waiting: list[Candidate] = []
        """The models that are to be taken up again."""
        self.spent = 0.0
        """The work since the last attempt at such a proof."""

    def advance(self, work: float) -> Found | None:
        """Go on for about this much work. What a turn takes beyond that, later turns give back."""
        self.credit += work
        while self.credit > 0:
            with budget.limit(work=UNLIMITED) as meter:
                if self.waiting and self.spent > self.confirmation / 4:
                    candidate: Candidate | bool | None = self.waiting.pop(0)
                elif (candidate := next(self.candidates, False)) is False:
                    return None
                elif repr(candidate) in self.seen:
                    candidate = None
                if isinstance(candidate, Candidate) and (found := self._confirmed(candidate)):
                    return found
            self.credit -= UNLIMITED - meter.work
            self.spent += 0 if candidate else UNLIMITED - meter.work
        return None

    def _confirmed(self, candidate: Candidate) -> Found | None:
        """A new model gets little work, and one with long numbers waits, since a simpler one may follow."""
        again = repr(candidate) in self.seen
        self.seen.add(repr(candidate))
        if not again and not self.waiting and _LONG_NUMBER.search(repr(candidate.witness)) and not candidate.undefined:
            self.waiting, self.spent = [candidate], self.confirmation / 8
            return None
        work = self.confirmation if again else FIRST_CONFIRMATION / (6 if candidate.undefined else 1)
        with budget.limit(work=work) as limit, suppress(Refusal, TooLarge):
            return confirmed(self.statement, candidate, self._proof)
        if limit.exhausted and not candidate.undefined:
            self.waiting.insert(1 if again else len(self.waiting), candidate)
        if again:
            self.confirmation, self.spent = 2 * self.confirmation, 0
        return None

    def _proof(self, statement: Statement) -> Found | None:
        key = statement.conclusion, statement.definitions
        if key not in self.proofs:
            computed = None if statement.is_general else evaluated(statement, Measurer())
            self.proofs[key] = computed or self.prove(statement)
        return self.proofs[key]

    @property
    def tried(self) -> str:
        """The sizes that were searched, such as "d up to 10, and laws with up to 4 outcomes"."""
        return _sizes(self.statement, self.source.shapes)


def confirmed(statement: Statement, candidate: Candidate, prove: Search) -> Found | None:
    """The kernel's word that the statement fails in the model."""
    witness, link, undefined = candidate
    closed, proofs = failure(Instance(statement, witness), statement.links[link].formula, undefined), []
    if any(part.formula is FALSE for part in closed.links):
        return None
    for part in closed.links:
        found = prove(replace(closed, links=(part,)))
        if not found or found.judgement.witness is not None:
            return None
        proofs.append(found.proof)
    proof = {"rule": "links", "proofs": proofs}
    return attempt(statement, {"rule": "model", **candidate._asdict(), "proof": proof})


def _sizes(statement: Statement, shapes: Sequence[Shape]) -> str:
    if not shapes:
        return "no sizes"
    parts = [f"{x} up to {max(s.survey.integers[x] for s in shapes)}" for x in shapes[0].survey.integers]
    if "random" in statement.variables.values():
        parts.append(f"laws with up to {max(len(shape.outcomes) for shape in shapes)} outcomes")
    if "function" in statement.variables.values():
        names = [name for name, kind in statement.variables.items() if kind == "function"]
        used = {shape.style.forms.get(name, "tabulated") for shape in shapes for name in names}
        forms = [form for form in ("tabulated", *FORMS) if form in used]
        parts.append(f"{', '.join(forms)} functions")
    return "; ".join(parts) or "simple values of the variables"
