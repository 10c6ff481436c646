"""Networks for compositions of smooth functions of few variables (Meyer, Definition 3.8 and Lemma 3.9)."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import sympy
from flint import fmpq

from relunet.calculus import affine, copies
from relunet.constructions.schmidt_hieber.products import Real, check_size, positive
from relunet.constructions.schmidt_hieber.taylor import SLACK, Smooth, expression_of, holder_network
from relunet.dyadic import clipped, concatenate, parallelize, select, stack
from relunet.errors import NetworkError
from relunet.layer import Layer
from relunet.network import Network
from relunet.numbers import ceil_log2


class Component(NamedTuple):
    """One output of a stage: g of these coordinates of the stage before, with Hölder smoothness beta."""

    g: Smooth
    coordinates: Sequence[int]
    beta: Real


def _approximant(component: Component, K: Real, epsilon: fmpq) -> Network:
    """An affine map needs only its coefficients rounded, so a sum of any number of terms stays small."""
    value, x = expression_of(component.g, r := len(component.coordinates))
    coefficients = [*map(value.diff, x), value.subs(dict.fromkeys(x, 0))]
    if not (value.is_polynomial(*x) and all(w.is_number and w.is_real for w in coefficients)):
        return holder_network(component.g, r, component.beta, K, epsilon)
    if sum(map(abs, coefficients[:-1])) > float(positive("K", K) * SLACK):
        raise NetworkError(f"{value!s:.60} lies outside the Hölder ball of radius K = {K}")
    # A coefficient above 1 is shared among n units, and the constant is the weight of a unit that is always 1.
    n = 2 ** ceil_log2(max(int(sympy.ceiling(max(map(abs, coefficients)))), 1))
    check_size(n, 1)
    steps = 2 ** max(ceil_log2(n * (r + 1) / epsilon), 0)
    weights = [fmpq(int(w * steps / n), steps) for w in coefficients]
    if n == 1 and not weights[-1]:
        return affine([weights[:-1]])
    with_one = Network([Layer.sparse((r + 1, r), {(i, i): 1 for i in range(r)}, [0] * r + [1])])
    return stack(affine([weights * n]), copies(n, r + 1) @ with_one)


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
