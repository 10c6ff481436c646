"""The calculus of networks: its definitions, which the kernel holds, and the laws that follow from them."""

from relucheck.kernel import DEFINITIONS
from relucheck.library.lemma import Lemma
from relucheck.library.networks import (
    blocks,
    continuity,
    equal,
    layers,
    lipschitz,
    perturbation,
    sizes,
    skips,
    values,
    weights,
)

_PARTS = (blocks, layers, sizes, weights, values, equal, lipschitz, continuity, perturbation, skips)
LEMMAS = [Lemma(name, says, statement) for name, (says, statement) in DEFINITIONS.items()]
LEMMAS += [lemma for part in _PARTS for lemma in part.LEMMAS]
