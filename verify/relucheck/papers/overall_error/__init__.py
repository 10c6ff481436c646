"""Jentzen and Riekert, arXiv 2012.08443v1."""

from relucheck import Paper
from relucheck.papers.overall_error import (
    bounds_report,
    chain,
    errata,
    results,
    section2_calculus,
    section2_descriptions,
    section3,
    section4,
    section5,
    section6,
    section6_runs,
    steps_approximation,
    steps_estimation,
)

paper = Paper(
    "overall-error",
    "Strong overall error analysis for the training of artificial neural networks via random initializations",
    source="Arnulf Jentzen and Adrian Riekert, arXiv 2012.08443v1. The wording of each claim is ours.",
    proofs="proofs",
    sections=[
        results.section,
        section2_descriptions.section,
        section2_calculus.section,
        section3.section,
        section4.section,
        section5.section,
        section6.section,
        section6_runs.section,
        steps_approximation.section,
        steps_estimation.section,
        chain.section,
        bounds_report.section,
        errata.section,
    ],
)
