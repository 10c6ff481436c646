"""The sizes and errors that docs/networks.md states for the construction library."""

from relucheck import Paper
from relucheck.papers.constructions import combinators, elementary, polynomials, products

paper = Paper(
    "constructions",
    "The construction library",
    source="The sawtooth follows Telgarsky (arXiv 1509.08101), and the squaring network Yarotsky (1610.01145).",
    sections=[combinators.section, elementary.section, products.section, polynomials.section],
    proofs="proofs",
)
