"""Small models in which a statement fails in floating point."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from relucheck.base import budget
from relucheck.language import Statement
from relucheck.language.expr import walk
from relucheck.provers.models.interpreter import Unsupported
from relucheck.provers.models.local_search import ROUGH, LocalSearch, scores
from relucheck.provers.models.repairs import demands
from relucheck.provers.models.rounding import rounded
from relucheck.provers.models.shapes import Shape
from relucheck.provers.models.trials import Trials

MAX_UNDEFINED = 3
"""How many models are tried in which a link has no value in floating point."""
UNLIMITED = 1e15
_UNFIT = (Unsupported, np.linalg.LinAlgError, RecursionError)
_SAMPLED = {"greatest", "sup", "inf"}


class Candidate(NamedTuple):
    """A model in which a link seems to fail."""

    witness: dict[str, Any]
    link: int
    undefined: bool


class Hit(NamedTuple):
    """The numbers of a counterexample, and the margin that its link must keep when they are rounded."""

    search: LocalSearch
    numbers: Any
    link: int
    margin: float


class Candidates:
    """They never end, unless every link has `<~`. None is a pause."""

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
        self.gap: Hit | None = None
        """A model of the last shape in which a link has no value."""

    def __iter__(self) -> Iterator[Candidate | None]:
        trials = Trials(self.statement, list(self.links.values()), self.random)
        for trial, shape in enumerate(trials.shapes() if self.links else ()):
            steps = self._in(shape, trial, trials) if shape else iter(())
            step: list[Candidate | None] = [None]
            while step:  # No limit may stay open across a pause, so each step is measured by itself.
                yield step.pop()
                with budget.limit(work=UNLIMITED) as meter, np.errstate(all="ignore"), suppress(*_UNFIT):
                    step += islice(steps, 1)
                trials.charge(UNLIMITED - meter.work)

    def _in(self, shape: Shape, trial: int, trials: Trials) -> Iterator[Candidate | None]:
        """A counterexample of this shape if one is found, or rather one of the same style and smaller sizes."""
        self.shapes.append(shape)
        seed, self.gap = int(self.random.integers(2**32)), None
        hit = yield from self._climb(shape, trial, seed, trials)
        smaller = trials.below(shape) if hit else []
        while smaller:
            middle = (len(smaller) - 1) // 2
            other = trials.restyled(smaller[middle], shape.style)
            better = (yield from self._climb(other, trial, seed, trials)) if other else None
            hit, smaller = better or hit, smaller[:middle] if better else smaller[middle + 1 :]
        if hit:
            yield self._rounded(*hit)
        elif self.gap and self.undefined < MAX_UNDEFINED and trial >= 4 * (self.undefined + 1):
            self.undefined += 1
            yield self._rounded(*self.gap)

    def _climb(self, shape: Shape, trial: int, seed: int, trials: Trials) -> Generator[None, None, Hit | None]:
        random = np.random.default_rng(seed)
        lattice = trial == 0 or random.random() < 0.5
        search = LocalSearch(shape, list(self.links.values()), random, lattice)
        with budget.limit(work=UNLIMITED) as meter:
            search.margins(search.started(16))
        size = 24 if search.repairs.equations or UNLIMITED - meter.work > 10_000 else 96
        budget.spend(1000)
        enough = sum(trials.spent) + 80_000 + 10_000 * trial
        best, waited, patience = np.inf, 0, 2 + min(trial // 4, 6)
        for numbers, missed, margins in islice(search.generations(size), 6 + min(2 * trial, 60)):
            self.met |= bool(np.any(missed == 0))
            for link, model in np.argwhere(np.isnan(margins) & (missed == 0))[: not self.gap]:
                self.gap = Hit(search, numbers[:, model], int(link), np.nan)
            score = scores(missed, margins)[0]
            best, waited = (score, 0) if score < best - 0.02 * abs(best) or best == np.inf else (best, waited + 1)
            if score < -0.1 or waited > patience or sum(trials.spent) > enough:
                break
            yield None
        least = np.fmin.reduce(margins, 0)
        on_edge = (lattice and self.strict) & (least > -1e-6)  # A strict inequality may fail only with equal sides.
        for model in np.flatnonzero((missed == 0) & (least < np.where(on_edge, 0, -self.clear))):
            link, search.floor = int(np.nanargmin(margins[:, model])), min(search.floor, 0.01)
            margin = min(search.margins(numbers[:, [model]])[1][link, 0] / 20, -self.clear / 2)
            return Hit(search, numbers[:, model], link, 0 if on_edge[model] else margin)
        return None

    def _rounded(self, search: LocalSearch, numbers: Any, link: int, margin: float) -> Candidate | None:
        if (values := rounded(search, numbers, link, margin)) is None:
            return None
        return Candidate(search.shape.witness(values), list(self.links)[link], bool(np.isnan(margin)))
