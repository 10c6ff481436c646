"""The calculus of networks: its definitions, which the kernel holds, and the laws that follow from them."""

from relucheck.kernel import DEFINITIONS
from relucheck.library.lemma import Lemma
from relucheck.library.networks import blocks, layers, sizes, values, weights

LEMMAS = [Lemma(name, says, statement) for name, (says, statement) in DEFINITIONS.items()]
LEMMAS += [lemma for part in (blocks, layers, sizes, weights, values) for lemma in part.LEMMAS]
