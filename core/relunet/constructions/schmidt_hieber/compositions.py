"""Networks for compositions of smooth functions of few variables (Meyer, Definition 3.8 and Lemma 3.9)."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from relunet.calculus import affine
from relunet.constructions.schmidt_hieber.products import Real, positive
from relunet.constructions.schmidt_hieber.taylor import Smooth, expression_of, holder_network
from relunet.dyadic import clipped, concatenate, counts, parallelize, select
from relunet.errors import NetworkError
from relunet.network import Network
from relunet.numbers import ceil_log2


class Component(NamedTuple):
    """One output of a stage: g of these coordinates of the stage before, with Hölder smoothness beta."""

    g: Smooth
    coordinates: Sequence[int]
    beta: Real


def _approximant(component: Component, K: Real, epsilon: fmpq) -> Network:
    """A linear map with weights on a grid is a network already."""
    value, x = expression_of(component.g, r := len(component.coordinates))
    slopes = [value.coeff(t) for t in x]
    if all(w.is_Rational for w in slopes) and value == sum(w * t for w, t in zip(slopes, x, strict=True)):
        try:
            counts(linear := affine([slopes]))
        except NetworkError:
            pass
        else:
            return linear
    return holder_network(component.g, r, component.beta, K, epsilon)


def stage_networks(
    stages: Sequence[Sequence[Component]], inputs: int, K: Real, epsilon: Real
) -> list[tuple[Network, fmpq]]:
    """Each stage's network and its accuracy e_i, from the first stage to the last.

    An error E before stage i becomes at most e_i + K E^min(beta_i, 1). Each term gets half of what is allowed.
    """
    if not stages or not all(stages):
        raise NetworkError("a composition has at least one stage, and each stage at least one component")
    allowed, found = positive("epsilon", epsilon), []
    for i, stage in reversed(list(enumerate(stages))):
        own, width = (allowed / 2, len(stages[i - 1])) if i else (allowed, inputs)
        for part in stage:
            if len(set(part.coordinates) & set(range(width))) != len(part.coordinates):
                raise NetworkError(f"stage {i + 1} reads distinct coordinates below {width}, got {part.coordinates}")
        networks = (_approximant(part, K, own) @ select(width, part.coordinates) for part in stage)
        found.append((parallelize(*networks), own))
        roughest = min(fmpq(1), *(positive("the smoothness", part.beta) for part in stage))
        allowed = fmpq(1, 2) ** min(int((max(ceil_log2(positive("K", K) / own), 0) / roughest).ceil()), 10**4)
    return found[::-1]


def composition_network(stages: Sequence[Sequence[Component]], inputs: int, K: Real, epsilon: Real) -> Network:
    """A network within epsilon of the composition on [0, 1]^inputs. The first stage acts first.

    Each component lies in the Hölder ball of radius K, and all but those of the last stage have values in [0, 1].
    """
    networks = (network for network, _ in stage_networks(stages, inputs, K, epsilon))
    return reduce(lambda inner, outer: concatenate(outer, clipped(inner)), networks)
