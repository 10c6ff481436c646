"""Branch and bound: floating point finds the cuts and the weights, and the kernel's rule `branches` checks them."""

from relucheck.provers.branches.search import Decision

__all__ = ["Decision"]
