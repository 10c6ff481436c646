"""The paper's algorithm as data, and the random streams of one run of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise
from typing import Literal

import numpy as np

from relunet.training.problem import Floats, Problem, Sample

_DRAWN_AT_ONCE = 2**19


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    """K restarts from [-c, c]^P, N steps each, and the iterate in [-beta, beta]^P of least empirical risk.

    With `batch="full"` the steps descend the empirical risk of the M samples (Theorem 1.1). Otherwise step n descends
    that of J_n fresh samples (Corollaries 6.5, 6.9 and 6.10). `batch` and `learning_rate` are one value for all steps
    or one for each. Step 0 may always be selected, and so may the multiples of `select_every`, or the steps it lists.
    """

    architecture: tuple[int, ...]
    c: float
    beta: float
    restarts: int
    steps: int
    samples: int
    batch: Literal["full"] | int | Sequence[int] = "full"
    learning_rate: float | Sequence[float] = 0.01
    select_every: int | frozenset[int] = 1
    optimizer: Literal["sgd", "momentum", "adam"] = "sgd"
    momentum: float = 0.9
    dtype: Literal["float32", "float64"] = "float32"

    def __post_init__(self) -> None:
        if len(self.architecture) < 2 or self.architecture[-1] != 1 or min(self.architecture) < 1:
            raise ValueError(f"an architecture is (d, ..., 1) with positive widths, not {self.architecture}")
        if not 0 < self.c <= self.beta:
            raise ValueError(f"0 < c <= beta must hold, but c = {self.c} and beta = {self.beta}")
        if min(self.restarts, self.samples, self.steps + 1) < 1:
            raise ValueError("restarts and samples must be at least 1, and steps at least 0")
        for name, schedule in (("batch", self.batch), ("learning_rate", self.learning_rate)):
            if isinstance(schedule, Sequence) and schedule != "full" and len(schedule) < self.steps:
                raise ValueError(f"{name} lists {len(schedule)} values for {self.steps} steps")

    @property
    def parameters(self) -> int:
        """P, the length of a parameter vector."""
        return sum(rows * (columns + 1) for columns, rows in pairwise(self.architecture))

    @property
    def batch_sizes(self) -> set[int]:
        """The sizes of the mini-batches, if there are any."""
        if isinstance(self.batch, str):
            return set()
        return {self.batch} if isinstance(self.batch, int) else {*self.batch}

    def rate(self, step: int) -> float:
        """gamma_n, for n = 1, ..., N."""
        return self.learning_rate[step - 1] if isinstance(self.learning_rate, Sequence) else self.learning_rate

    def batch_size(self, step: int) -> int:
        """J_n, for n = 1, ..., N."""
        if isinstance(self.batch, str):
            return self.samples
        return self.batch if isinstance(self.batch, int) else self.batch[step - 1]

    def selectable(self, step: int) -> bool:
        if isinstance(self.select_every, int):
            return step % self.select_every == 0
        return step == 0 or step in self.select_every


@dataclass(frozen=True)
class Run:
    """One run of an algorithm on a problem. The seed and the repetition fix everything random in it.

    The random numbers come from numpy, so they are the same on every device and however the restarts are divided.
    `reference` is an empirical risk: the run also finds the admissible iterate nearest to it, which (132) speaks of.
    """

    problem: Problem
    algorithm: Algorithm
    seed: int = 0
    repetition: int = 0
    reference: float | None = None

    def __post_init__(self) -> None:
        if self.problem.dimension != self.algorithm.architecture[0]:
            raise ValueError(f"{self.algorithm.architecture} does not take {self.problem.dimension} inputs")

    def sample(self) -> Sample:
        """The M samples that decide the selection."""
        return self.problem.draw(self.algorithm.samples, self.stream("sample"))

    def batches(self) -> Iterator[Sample]:
        """The mini-batches of steps 1, ..., N; all restarts see the same ones, which the paper allows."""
        stream, steps = self.stream("batches"), iter(range(1, self.algorithm.steps + 1))
        largest = max({self.algorithm.samples, *self.algorithm.batch_sizes})
        together = max(1, _DRAWN_AT_ONCE // (largest * (self.problem.dimension + 1)))
        while ends := [*accumulate(map(self.algorithm.batch_size, islice(steps, together)))]:
            inputs, labels = self.problem.draw(ends[-1], stream)
            yield from (Sample(inputs[start:stop], labels[start:stop]) for start, stop in pairwise([0, *ends]))

    def starts(self, restarts: range) -> Floats:
        """Theta_(k,0) for the consecutive k in `restarts`, one row each, counting k from 0."""
        size, c = self.algorithm.parameters, self.algorithm.c
        return self.stream("starts", skip=restarts.start * size).uniform(-c, c, (len(restarts), size))

    def stream(self, purpose: str, skip: int = 0) -> np.random.Generator:
        """Random numbers that are independent of those for any other purpose, repetition or seed."""
        key = np.random.SeedSequence(self.seed, spawn_key=(self.repetition, *purpose.encode()))
        return np.random.Generator(np.random.PCG64(key).advance(skip))
