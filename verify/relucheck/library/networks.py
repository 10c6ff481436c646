"""The calculus of networks: its definitions, which the kernel holds, and the laws that follow from them."""

from relucheck.kernel import DEFINITIONS, LAWS
from relucheck.library.lemma import Lemma

LEMMAS = [Lemma(name, says, statement) for name, (says, statement) in (DEFINITIONS | LAWS).items()]
