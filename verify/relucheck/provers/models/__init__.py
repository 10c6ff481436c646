"""The hunt for a small model in which a general statement fails."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from relucheck.base import budget
from relucheck.kernel import Refusal
from relucheck.kernel.rules.model import failure
from relucheck.kernel.rules.model.instance import Instance
from relucheck.language import Statement
from relucheck.language.arithmetic import TooLarge
from relucheck.language.expr import FALSE, walk
from relucheck.provers.attempts import Found, Search, attempt, evaluated
from relucheck.provers.measures import Measurer
from relucheck.provers.models.interpreter import Unsupported
from relucheck.provers.models.local_search import ROUGH, LocalSearch, demands, scores
from relucheck.provers.models.rounding import rounded
from relucheck.provers.models.shapes import Shape
from relucheck.provers.models.trials import Trials

FIRST_CONFIRMATION = 400_000
"""The work for the proof that a model is a counterexample. It grows with each model that needs more."""
MAX_UNDEFINED = 3
"""How many models are tried in which a link has no value in floating point."""
_SAMPLED = {"greatest", "sup", "inf"}
_UNLIMITED = 1e15


class Candidate(NamedTuple):
    """A model in which a link seems to fail."""

    witness: dict[str, Any]
    link: int
    undefined: bool


class Candidates:
    """Small models in which a statement fails in floating point, with None for a pause."""

    def __init__(self, statement: Statement, seed: int = 0) -> None:
        self.statement, self.random = statement, np.random.default_rng(seed)
        links = enumerate(link.formula for link in statement.links)
        self.links = {k: link for k, link in links if not any(part.op == "dominated" for part in walk(link))}
        self.strict = any(part.op in ("lt", "ne", "not") for link in self.links.values() for part in demands(link))
        self.clear = 1e-2 if statement.operations & ROUGH else 3e-3 if statement.operations & _SAMPLED else 1e-5
        """By how much a link must fail for that not to be the fault of rounding or sampling."""
        self.shapes: list[Shape] = []
        """Those that were searched."""
        self.met = False
        """Whether some model met the hypotheses."""
        self.undefined = 0

    def __iter__(self) -> Iterator[Candidate | None]:
        trials = Trials(self.statement, list(self.links.values()), self.random)
        for trial, shape in enumerate(trials.shapes() if self.links else ()):
            with suppress(Unsupported, np.linalg.LinAlgError, RecursionError):
                yield from self._in(shape, trial) if shape else ()
            yield None

    def _in(self, shape: Shape, trial: int) -> Iterator[Candidate | None]:
        lattice = trial == 0 or self.random.random() < 0.45
        search = LocalSearch(shape, list(self.links.values()), self.random, lattice)
        with budget.limit(work=_UNLIMITED) as meter:
            search.margins(search.started(16))
        size = 24 if search.equations or _UNLIMITED - meter.work > 6000 else 96
        self.shapes.append(shape)
        budget.spend(1000)
        best, waited, patience = np.inf, 0, 2 + min(trial // 4, 6)
        undefined: tuple[Any, int] | None = None
        for numbers, missed, margins in islice(search.generations(size), 6 + min(2 * trial, 60)):
            self.met |= bool(np.any(missed == 0))
            for link, model in np.argwhere(np.isnan(margins) & (missed == 0))[: not undefined]:
                undefined = numbers[:, model], int(link)
            score = scores(missed, margins)[0]
            best, waited = (score, 0) if score < best - 0.02 * abs(best) or best == np.inf else (best, waited + 1)
            if score < -0.1 or waited > patience:
                break
            yield None
        least = np.fmin.reduce(margins, 0)
        on_edge = (lattice and self.strict) & (least > -1e-6)  # A strict inequality may fail only where the sides are equal.
        for model in np.flatnonzero((missed == 0) & (least < np.where(on_edge, 0, -self.clear)))[:1]:
            margin = 0 if on_edge[model] else min(least[model] / 10, -self.clear / 2)
            yield self._candidate(search, numbers[:, model], int(np.nanargmin(margins[:, model])), margin)
        if undefined and self.undefined < MAX_UNDEFINED and trial >= 4 * (self.undefined + 1):
            self.undefined += 1
            yield self._candidate(search, *undefined, np.nan)

    def _candidate(self, search: LocalSearch, numbers: Any, link: int, margin: float) -> Candidate | None:
        values = rounded(search, numbers, link, margin)
        return (
            None
            if values is None
            else Candidate(search.shape.witness(values), list(self.links)[link], bool(np.isnan(margin)))
        )


class ModelHunt:
    """A search that can be resumed. `prove` searches for a proof of a statement, and not for a model."""

    def __init__(self, statement: Statement, prove: Search) -> None:
        self.statement, self.prove, self.source = statement, prove, Candidates(statement)
        self.candidates = iter(self.source)
        self.credit, self.confirmation = 0.0, float(FIRST_CONFIRMATION)
        self.seen: dict[str, float] = {}
        """The work with which each model was not confirmed."""

    def advance(self, work: float) -> Found | None:
        """Go on for about this much work. What a turn takes beyond that, later turns give back."""
        self.credit += work
        while self.credit > 0:
            with budget.limit(work=_UNLIMITED) as meter, np.errstate(all="ignore"):
                if (candidate := next(self.candidates, False)) is False:
                    return None
                if isinstance(candidate, Candidate) and (found := self._confirmed(candidate)):
                    return found
            self.credit -= _UNLIMITED - meter.work
        return None

    def _confirmed(self, candidate: Candidate) -> Found | None:
        if self.seen.get(key := repr(candidate), 0) > self.confirmation / 2:
            return None
        self.seen[key] = self.confirmation
        with budget.limit(work=self.confirmation / (8 if candidate.undefined else 1)), suppress(Refusal, TooLarge):
            return confirmed(self.statement, candidate, self.prove)
        self.confirmation *= 1 if candidate.undefined else 1.5
        return None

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
        alone = replace(closed, links=(part,))
        found = (None if alone.is_general else evaluated(alone, Measurer())) or prove(alone)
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
        forms = dict.fromkeys(shape.style.forms.get(name, "tabulated") for shape in shapes for name in names)
        parts.append(f"{', '.join(forms)} functions")
    return "; ".join(parts) or "simple values of the variables"
