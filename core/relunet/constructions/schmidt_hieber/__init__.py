"""The networks of Schmidt-Hieber (Annals of Statistics 48(4), 2020), with every weight on a dyadic grid.

They are reconstructed, so details may differ from his. docs/classification.md lists what is certified of each.
"""

from relunet.constructions.schmidt_hieber.compositions import Component, composition_network, stage_networks
from relunet.constructions.schmidt_hieber.products import hats, monomial_powers, monomials, mult, mult_tree, parabola
from relunet.constructions.schmidt_hieber.taylor import holder_network, holder_radius, holder_sizes, taylor_network

__all__ = [
    "Component",
    "composition_network",
    "hats",
    "holder_network",
    "holder_radius",
    "holder_sizes",
    "monomial_powers",
    "monomials",
    "mult",
    "mult_tree",
    "parabola",
    "stage_networks",
    "taylor_network",
]
