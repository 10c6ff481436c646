"""Batched evaluation in floating point, through numpy or torch."""

from typing import Any, Protocol
from weakref import finalize

import numpy as np
import scipy.sparse

from relunet.errors import NetworkError, ShapeError
from relunet.layer import Layer

DENSE_ENTRIES_PER_NONZERO = 30
"""A matrix at least this full is multiplied faster in dense form."""


class Exact(Protocol):
    """What this file needs of a `Network`."""

    def rational_layers(self) -> tuple[Layer, ...]: ...


_ROUNDED: dict[int, list[tuple[Any, Any]]] = {}
"""By the network's identity, since comparing two equal networks takes as long as rounding one."""


def rounded_layers(network: Exact) -> list[tuple[Any, Any]]:
    """Each layer's matrix (a numpy array, or a scipy one if it is sparse) and bias, rounded to float64."""
    if id(network) not in _ROUNDED:
        try:
            _ROUNDED[id(network)] = [_rounded(layer) for layer in network.rational_layers()]
        except OverflowError:
            raise NetworkError("a weight is too large for floating point: call the network for exact values") from None
        finalize(network, _ROUNDED.pop, id(network), None)
    return _ROUNDED[id(network)]


def _rounded(layer: Layer) -> tuple[Any, Any]:
    rows = [row for row, _ in layer.neurons()]
    values = np.array([int(w.p) / int(w.q) for row in rows for _, w in row], np.float64)
    columns, ends = np.array([j for row in rows for j, _ in row], int), np.cumsum([0, *map(len, rows)])
    matrix = scipy.sparse.csr_array((values, columns, ends), shape=layer.shape).sorted_indices()
    dense = layer.shape[0] * layer.shape[1] <= DENSE_ENTRIES_PER_NONZERO * len(values)
    return matrix.toarray() if dense else matrix, np.array([[float(b)] for _, b in layer.neurons()])


def evaluate(network: Exact, clip: tuple[Any, Any] | None, batch: Any) -> Any:
    """See `Network.evaluate`. A tensor keeps its device, its precision and its gradient."""
    layers = rounded_layers(network)
    architecture = (layers[0][0].shape[1], *(len(bias) for _, bias in layers))
    if type(batch).__module__.startswith("torch"):
        batch = batch if batch.is_floating_point() else batch.double()
        layers = [(_tensor(weight, batch), _tensor(bias, batch)) for weight, bias in layers]
    else:
        batch = np.asarray(batch, dtype=np.float64)
    if tuple(batch.shape[-1:]) != architecture[:1]:
        raise ShapeError(
            f"a network of architecture {architecture} takes a batch of shape (..., {architecture[0]}), "
            f"got shape {tuple(batch.shape)}"
        )
    y = batch.reshape(-1, architecture[0]).T
    for k, (weight, bias) in enumerate(layers):
        y = weight @ (y.clip(0, None) if k else y)
        y += bias
    if clip:
        y = y.clip(*(None if end is None else float(end) for end in clip))
    return y.T.reshape(*batch.shape[:-1], architecture[-1])


def _tensor(matrix: Any, like: Any) -> Any:
    import torch

    if isinstance(matrix, np.ndarray):
        return torch.as_tensor(matrix, dtype=like.dtype, device=like.device)
    cells = matrix.tocoo()
    return torch.sparse_coo_tensor(
        torch.as_tensor(np.array(cells.coords)),
        cells.data,
        cells.shape,
        dtype=like.dtype,
        device=like.device,
        check_invariants=False,
    )
