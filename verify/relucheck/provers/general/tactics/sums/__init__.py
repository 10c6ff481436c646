"""Tactics for finite sums, vectors and matrices."""

from relucheck.provers.general.goals import Source, Tactic
from relucheck.provers.general.tactics.sums import (
    doubles,
    equations,
    functions,
    matrices,
    norms,
    reshaping,
    signs,
    termwise,
)

TACTICS: list[Tactic] = [
    signs.by_terms,
    equations.substituted,
    signs.roots,
    matrices.existence,
    termwise.termwise,
    reshaping.as_numbers,
    reshaping.unwrapped,
    doubles.reordered,
    reshaping.vanishing,
    signs.apart,
]
SOURCES: list[Source] = [
    signs.signs,
    signs.selections,
    doubles.exchanged,
    equations.symmetries,
    equations.inner_products,
    norms.norms,
    functions.slopes,
    functions.summed_instances,
    functions.geometric_means,
    functions.product_differences,
]
