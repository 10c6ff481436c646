"""The empirical risk (3) of a stack of clipped networks, and its gradient, written out."""

from typing import NamedTuple

import torch
from torch import Tensor

from relunet.training.problem import Sample
from relunet.training.stack import Stack

CHUNK = 1024
"""Samples pass through the networks this many at a time, so that the buffers do not grow with M."""

_where_positive = torch.ops.aten.threshold_backward.grad_input
_where_between = torch.ops.aten.hardtanh_backward.grad_input


class Scores(NamedTuple):
    """For each network: its empirical risk and, if asked for, whether any sample pulls on its weights."""

    risk: Tensor
    alive: Tensor | None


class Buffers:
    """Room for the activations of a block, reused at every step: fresh memory would cost more than the arithmetic."""

    def __init__(self, architecture: tuple[int, ...], size: int, samples: int, like: Tensor) -> None:
        self._widths = (*architecture[1:], 1, max(architecture[1:]))
        self._memory = [like.new_empty(size * width * samples) for width in self._widths]
        self._views: dict[tuple[int, int], tuple[list[Tensor], Tensor, list[Tensor]]] = {}

    def shaped(self, size: int, samples: int) -> tuple[list[Tensor], Tensor, list[Tensor]]:
        """A tensor (K, l_i, J) for each layer, one for the residuals, and scratch space in the shape of each layer."""
        if (size, samples) not in self._views:

            def view(memory: Tensor, width: int) -> Tensor:
                return memory[: size * width * samples].view(size, width, samples)

            *layers, residual, _ = map(view, self._memory, self._widths)
            self._views[size, samples] = layers, residual, [view(self._memory[-1], w) for w in self._widths[:-2]]
        return self._views[size, samples]


class DenseRisk:
    """The risk on one sample, for any architecture. At a kink of the ReLU or of the clip, the derivative is 0."""

    def __init__(self, sample: Sample, clip: tuple[float, float], buffers: Buffers, like: Tensor) -> None:
        self._clip, self._buffers, self._size = clip, buffers, len(sample.labels)
        rows = like.new_ones(sample.inputs.shape[1] + 2, self._size)
        rows[:-2], rows[-1] = torch.from_numpy(sample.inputs).T, torch.from_numpy(sample.labels)
        self._chunks = [(chunk[:-1], chunk[-1]) for chunk in torch.split(rows, CHUNK, dim=1)]

    def __call__(self, theta: Stack, gradient: Stack | None = None, *, census: bool = False) -> Scores:
        """Scores the networks, and writes their gradients into `gradient` if it is given."""
        risk, alive = self._chunk(theta, *self._chunks[0], gradient, census)
        share = theta.empty_like() if gradient and len(self._chunks) > 1 else None
        for inputs, labels in self._chunks[1:]:
            more = self._chunk(theta, inputs, labels, share, census)
            risk += more.risk
            if alive is not None and more.alive is not None:
                alive |= more.alive
            if gradient and share:
                gradient.flat += share.flat
        return Scores(risk.div_(self._size), alive)

    def _chunk(self, theta: Stack, inputs: Tensor, labels: Tensor, gradient: Stack | None, census: bool) -> Scores:
        layers, residual, scratch = self._buffers.shaped(theta.size, len(labels))
        output = _forward(theta, inputs, layers)
        torch.clamp(output, *self._clip, out=residual).sub_(labels)
        squares = torch.linalg.vector_norm(residual, dim=(1, 2)).square_()
        if gradient or census:
            _where_between(residual, output, *self._clip, grad_input=output)
        alive = torch.linalg.vector_norm(output, ord=1, dim=(1, 2)) != 0 if census else None
        if gradient:
            output *= 2 / self._size
            if len(layers) == 2:
                _shallow_backward(theta, inputs, layers, gradient)
            else:
                _backward(theta, inputs, layers, scratch, gradient)
        return Scores(squares, alive)


def _forward(theta: Stack, inputs: Tensor, layers: list[Tensor]) -> Tensor:
    """Fills `layers` with the activations, and returns the last: the output before clipping."""
    torch.mm(theta.first.flatten(1).T, inputs, out=layers[0].flatten(0, 1))
    for (weights, biases), before, after in zip(theta.later, layers, layers[1:], strict=False):
        torch.baddbmm(biases, weights, before.relu_(), out=after)
    return layers[-1]


def _backward(theta: Stack, inputs: Tensor, layers: list[Tensor], scratch: list[Tensor], gradient: Stack) -> None:
    """From the risk's derivative in the last layer, overwrites each layer's activations with its derivative there."""
    for i in reversed(range(len(theta.later))):
        before, after, transposed = layers[i], layers[i + 1], theta.later[i][0].mT
        torch.bmm(after, before.mT, out=gradient.later[i][0])
        torch.sum(after, dim=2, keepdim=True, out=gradient.later[i][1])
        product = torch.mul if after.shape[1] == 1 else torch.bmm  # BLAS is slow at outer products
        _where_positive(product(transposed, after, out=scratch[i]), before, 0, grad_input=before)
    torch.mm(inputs, layers[0].flatten(0, 1).T, out=gradient.first.flatten(1))


def _shallow_backward(theta: Stack, inputs: Tensor, layers: list[Tensor], gradient: Stack) -> None:
    """The same for one hidden layer, in two passes over it instead of four."""
    hidden, output = layers
    _where_positive(output.expand_as(hidden), hidden, 0, grad_input=hidden)
    torch.mm(inputs, hidden.flatten(0, 1).T, out=gradient.first.flatten(1))
    torch.sum(output, dim=2, keepdim=True, out=gradient.later[0][1])
    shallow_gradient(theta, gradient)


def shallow_gradient(theta: Stack, gradient: Stack) -> None:
    """Finishes the gradient of a network with one hidden layer.

    On entry `gradient.first` holds, for each neuron, the sum over the samples at which it is active of (x, 1) times the
    risk's derivative in the output. The gradients of both weight matrices follow from those sums.
    """
    outer = gradient.later[0][0][:, 0].zero_()
    for sums, weights in zip(gradient.first, theta.first, strict=True):
        outer.addcmul_(sums, weights)
    gradient.first *= theta.later[0][0][:, 0]
