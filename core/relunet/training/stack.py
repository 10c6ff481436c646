"""The parameters of many networks of one architecture, laid out for batched matrix products."""

import math
from itertools import pairwise
from typing import Self

import torch
from torch import Tensor
from torch.linalg import vector_norm


class Stack:
    """K parameter vectors in one flat tensor, layer by layer, so that an optimiser's step is one operation.

    `first` has shape (d + 1, K, l_1) and holds the biases in its last slice: every restart meets the same inputs, so
    that layer is a single matrix product. `later` holds weights (K, l_i, l_(i-1)) and biases (K, l_i, 1) for i >= 2.
    """

    def __init__(self, architecture: tuple[int, ...], size: int, like: Tensor) -> None:
        self.architecture, self.size = architecture, size
        shapes = [(architecture[0] + 1, size, architecture[1])]
        for columns, rows in pairwise(architecture[1:]):
            shapes += [(size, rows, columns), (size, rows, 1)]
        lengths = [math.prod(shape) for shape in shapes]
        self.flat = like.new_empty(sum(lengths))
        self.first, *rest = (
            part.view(shape) for part, shape in zip(torch.split(self.flat, lengths), shapes, strict=True)
        )
        self.later = list(zip(rest[::2], rest[1::2], strict=True))
        self._in_paper_order = [self.first[:-1].permute(1, 2, 0), self.first[-1], *rest]

    @classmethod
    def of(cls, architecture: tuple[int, ...], vectors: Tensor) -> Self:
        """From rows in the order of Definition 2.1: for each layer the weights by rows, then the biases."""
        stack = cls(architecture, len(vectors), vectors)
        columns = torch.split(vectors, [math.prod(part.shape[1:]) for part in stack._in_paper_order], dim=1)
        for part, values in zip(stack._in_paper_order, columns, strict=True):
            part.copy_(values.reshape(part.shape))
        return stack

    def vectors(self, rows: Tensor) -> Tensor:
        """The parameter vectors with these indices, in the order of Definition 2.1."""
        return torch.cat([part.index_select(0, rows).flatten(1) for part in self._in_paper_order], dim=1)

    def vector(self, row: int) -> Tensor:
        return torch.cat([part[row].flatten() for part in self._in_paper_order])

    def norms(self) -> Tensor:
        """For each vector its greatest entry in size, or NaN if it holds one."""
        later = (vector_norm(part, math.inf, dim=(1, 2)) for layer in self.later for part in layer)
        return torch.stack([vector_norm(self.first, math.inf, dim=(0, 2)), *later]).amax(dim=0)

    def subset(self, rows: Tensor) -> Self:
        return self.of(self.architecture, self.vectors(rows))

    def empty_like(self) -> Self:
        return type(self)(self.architecture, self.size, self.flat)
