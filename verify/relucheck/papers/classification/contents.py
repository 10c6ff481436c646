"""The sections of the paper. Its formulas are reconstructed, and each claim's mark says from what."""

from relucheck import Paper
from relucheck.papers.classification import (
    appendix_b1,
    appendix_b1_steps,
    appendix_b2,
    appendix_b3,
    appendix_b4,
    appendix_b4_grid,
    appendix_b4_mult,
    section1,
    section2,
    section2_limits,
    section2_rates,
    section3_boundaries,
    section3_limits,
    section3_networks,
    section3_rates,
    section4,
)

paper = Paper(
    "classification",
    "Optimal convergence rates of deep neural networks in a classification setting",
    source="Meyer, arXiv 2207.12180. The statements are reconstructed from a copy that has no formulas.",
    sections=[
        section1.section,
        section2.section,
        section2_limits.section,
        section2_rates.section,
        section3_networks.section,
        section3_rates.section,
        section3_limits.section,
        section3_boundaries.section,
        section4.section,
        appendix_b1_steps.section,
        appendix_b1.section,
        appendix_b2.section,
        appendix_b3.section,
        appendix_b4_mult.section,
        appendix_b4_grid.section,
        appendix_b4.section,
    ],
    proofs="proofs",
)
paper.note(
    "marks",
    "Each claim has a mark. Recovered: the formula was seen in a secondary source. Derived: it follows from the "
    "paper's prose, and the paper's constants may differ. Recalled: it is from memory, and is not confirmed. A verdict "
    "is about the statement as it stands here, so a failure would count against this reconstruction and not against "
    "the paper. An upper limit in `n` is stated as a bound for each `n`, with a constant that does not depend on it.",
)
