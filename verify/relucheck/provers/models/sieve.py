"""Holding many conclusions against the same sample models. It only guides a search, and shows nothing."""

from contextlib import suppress
from itertools import islice

import numpy as np

from relucheck.base import budget
from relucheck.language import Statement
from relucheck.provers.models.interpreter import Unsupported
from relucheck.provers.models.local_search import ROUGH, LocalSearch
from relucheck.provers.models.trials import Trials

SHAPES, MODELS = 6, 64
_SAMPLED = {"greatest", "sup", "inf", *ROUGH}


def slacks(statement: Statement, work: float) -> list[float]:
    """For each link, its mean relative margin in models of the hypotheses; or -inf if it clearly fails in one.

    It is NaN if the link has a value in no model, while another one has."""
    random, links = np.random.default_rng(0), [link.formula for link in statement.links]
    found, clear = np.zeros(len(links)), 1e-2 if statement.operations & _SAMPLED else 1e-5
    has_value = np.zeros(len(links), bool)
    with budget.limit(work=work), np.errstate(all="ignore"):
        trials = Trials(statement, links, random)
        for shape in islice(trials.shapes(), SHAPES):
            trials.charge(5_000)
            with suppress(Unsupported, np.linalg.LinAlgError, RecursionError):
                if shape and (left := np.flatnonzero(np.isfinite(found))).size:
                    search = LocalSearch(shape, [links[k] for k in left], random, lattice=False)
                    _, missed, margins = next(search.generations(MODELS))
                    has_value[left] |= ~np.isnan(margins[:, missed == 0]).all(1)
                    margins = np.nan_to_num(margins[:, missed == 0])
                    found[left] += np.where(np.any(margins < -clear, 1), -np.inf, margins.sum(1) / MODELS / SHAPES)
    found[~has_value & has_value.any()] = np.nan
    return found.tolist()
