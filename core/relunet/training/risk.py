"""The empirical risk (3) of a stack of clipped networks, and its gradient, written out."""

from typing import NamedTuple

import torch
from torch import Tensor

from relunet.training.problem import Sample
from relunet.training.stack import Stack

_where_positive = torch.ops.aten.threshold_backward.grad_input
_where_between = torch.ops.aten.hardtanh_backward.grad_input


class Scores(NamedTuple):
    """For each network: its empirical risk and, if asked for, whether any sample pulls on its weights."""

    risk: Tensor
    alive: Tensor | None


class Buffers:
    """Room for the activations of a block, reused at every step: fresh memory would cost more than the arithmetic.

    Samples pass through the networks `samples` at a time, so the room does not grow with M.
    """

    def __init__(self, architecture: tuple[int, ...], size: int, samples: int, like: Tensor) -> None:
        self.samples = samples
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


def rows_of(sample: Sample, dtype: torch.dtype) -> Tensor:
    """On the host, a column for each sample: its input, a 1 for the biases, and its label."""
    rows = torch.ones(sample.inputs.shape[1] + 2, len(sample.labels), dtype=dtype, device="cpu")
    rows[:-2], rows[-1] = torch.from_numpy(sample.inputs).T, torch.from_numpy(sample.labels)
    return rows


class DenseRisk:
    """The risk on one sample, for any architecture. At a kink of the ReLU or of the clip, the derivative is 0."""

    def __init__(self, rows: Tensor, clip: tuple[float, float], buffers: Buffers) -> None:
        """`rows` is a sample in the form of `rows_of`."""
        self._clip, self._buffers, self._size = clip, buffers, rows.shape[1]
        self._chunks = [(chunk[:-1], chunk[-1]) for chunk in torch.split(rows, buffers.samples, dim=1)]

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
        scores = compare(output[:, 0], labels, self._clip, residual[:, 0], pull=bool(gradient), census=census)
        if gradient:
            output *= 2 / self._size
            _backward(theta, inputs, layers, scratch, gradient)
        return scores


def compare(
    output: Tensor, labels: Tensor, clip: tuple[float, float], scratch: Tensor, *, pull: bool, census: bool
) -> Scores:
    """The sums of squared residuals. With `pull`, `output` becomes the residual, or 0 where it is clipped."""
    residual = torch.clamp(output, *clip, out=scratch).sub_(labels)
    squares = torch.linalg.vector_norm(residual, dim=1).square_()
    if pull or census:
        _where_between(residual, output, *clip, grad_input=output)
    return Scores(squares, torch.abs(output, out=scratch).amax(dim=1) != 0 if census else None)


def _forward(theta: Stack, inputs: Tensor, layers: list[Tensor]) -> Tensor:
    """Fills `layers` with the activations, and returns the last: the output before clipping."""
    torch.mm(theta.first.flatten(1).T, inputs, out=layers[0].flatten(0, 1))
    for (weights, biases), before, after in zip(theta.later, layers, layers[1:], strict=False):
        torch.baddbmm(biases, weights, before.relu_(), out=after)
    return layers[-1]


def _backward(theta: Stack, inputs: Tensor, layers: list[Tensor], scratch: list[Tensor], gradient: Stack) -> None:
    """From the risk's derivative in the output, overwrites each layer's activations with its derivative there.

    For the last hidden layer the output weights are left out of that derivative, and applied to the smaller matrices
    that it leads to. This saves two passes over the layer.
    """
    if theta.later:
        *_, hidden, output = layers
        torch.sum(output, dim=2, keepdim=True, out=gradient.later[-1][1])
        _where_positive(output.expand_as(hidden), hidden, 0, grad_input=hidden)
    for i in reversed(range(len(theta.later) - 1)):
        before, after, (weights, biases), slopes = layers[i], layers[i + 1], theta.later[i], gradient.later[i]
        torch.bmm(after, before.mT, out=slopes[0])
        torch.sum(after, dim=2, keepdim=True, out=slopes[1])
        if i == len(theta.later) - 2:
            v, outer = theta.later[-1][0].mT, gradient.later[-1][0].mT
            torch.sum(slopes[0] * weights, dim=2, keepdim=True, out=outer).addcmul_(slopes[1], biases)
            slopes[0].mul_(v)
            slopes[1].mul_(v)
            weights = weights * v
        _where_positive(torch.bmm(weights.mT, after, out=scratch[i]), before, 0, grad_input=before)
    torch.mm(inputs, layers[0].flatten(0, 1).T, out=gradient.first.flatten(1))
    if len(theta.later) == 1:
        shallow_gradient(theta, gradient)


def shallow_gradient(theta: Stack, gradient: Stack) -> None:
    """Finishes the gradient of a network with one hidden layer.

    On entry `gradient.first` holds, for each neuron, the sum over the samples at which it is active of (x, 1) times the
    risk's derivative in the output. The gradients of both weight matrices follow from those sums.
    """
    torch.sum(gradient.first * theta.first, dim=0, out=gradient.later[0][0].squeeze(1))
    gradient.first.mul_(theta.later[0][0].squeeze(1))
