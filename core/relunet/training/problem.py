"""What is to be learned: the law of the samples (X, Y)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Sample(NamedTuple):
    """Inputs of shape (M, d) and labels of shape (M,)."""

    inputs: Floats
    labels: Floats


@dataclass(frozen=True, kw_only=True)
class Problem:
    """X is uniform on domain^dimension, and E[Y | X] = target(X).

    The target maps an array of shape (M, d) to M values in `range`. A label is uniform within `noise` of the target.
    Near the ends of the range that interval shrinks on both sides, which keeps Y in the range and its mean in place.
    """

    target: Callable[[Floats], Floats]
    dimension: int
    domain: tuple[float, float] = (0.0, 1.0)
    range: tuple[float, float] = (0.0, 1.0)
    noise: float = 0.0

    def draw(self, size: int, stream: np.random.Generator) -> Sample:
        """Independent samples. From the same stream, a larger sample begins with the smaller one."""
        (a, b), (u, v) = self.domain, self.range
        uniform = stream.random((size, self.dimension + 1))
        inputs = a + (b - a) * uniform[:, :-1]
        labels = np.asarray(self.target(inputs), dtype=np.float64).reshape(size)
        if self.noise:
            room = np.minimum(labels - u, v - labels).clip(0, self.noise)
            labels = labels + room * (2 * uniform[:, -1] - 1)
        return Sample(inputs, labels)
