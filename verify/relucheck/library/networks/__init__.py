"""The calculus of networks: its definitions, which the kernel holds, and the laws that follow from them."""

from relucheck.kernel import DEFINITIONS
from relucheck.library.lemma import Lemma
from relucheck.library.networks import (
    architectures,
    blocks,
    continuity,
    convolutions,
    equal,
    families,
    halving,
    layers,
    lipschitz,
    maxima,
    norms,
    perturbation,
    sizes,
    skips,
    values,
    weights,
)

_PARTS = (blocks, layers, sizes, weights, values, equal, lipschitz, continuity, perturbation, skips)
_CONSTRUCTIONS = (families, halving, maxima, norms, convolutions, architectures)
LEMMAS = [Lemma(name, says, statement) for name, (says, statement) in DEFINITIONS.items()]
LEMMAS += [lemma for part in (*_PARTS, *_CONSTRUCTIONS) for lemma in part.LEMMAS]
