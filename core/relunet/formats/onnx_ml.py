"""The affine operators of the domain ai.onnx.ml, which scikit-learn's exporter writes."""

import numpy as np

from relunet.errors import FormatError
from relunet.formats.graph import Graph, Tensor, bounded

DOMAIN, LAST_OPSET = "ai.onnx.ml", 5


class Operators:
    """Each method takes an operator's inputs and, by keyword, its attributes."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def Scaler(self, x: Tensor, /, *, offset: list[float], scale: list[float]) -> Tensor:
        if x.ndim not in (1, 2) or len(offset) != len(scale) or len(scale) not in (1, x.shape[-1]):
            raise FormatError("it needs rows of features, with an offset and a scale for each feature or one for all")
        return self._graph.multiply(np.array(scale), self._graph.add(x, np.array(offset), -1))

    def LinearRegressor(
        self,
        x: Tensor,
        /,
        *,
        coefficients: list[float],
        intercepts: list[float] | None = None,
        targets: int = 1,
        post_transform: bytes = b"NONE",
    ) -> Tensor:
        if post_transform != b"NONE":
            raise FormatError("its post_transform is not linear")
        if x.ndim not in (1, 2) or targets < 1 or (intercepts is not None and len(intercepts) != targets):
            raise FormatError("it needs rows of features, and an intercept for each target")
        product = self._graph.matmul(np.atleast_2d(x), np.reshape(coefficients, (targets, x.shape[-1])).T)
        return self._graph.add(product, np.array(intercepts or 0))

    def ArrayFeatureExtractor(self, x: Tensor, indices: Tensor, /) -> Tensor:
        if not x.ndim or indices.dtype.kind != "i" or (indices < 0).any():
            raise FormatError("it needs constant indices, which are not negative")
        bounded([*x.shape[:-1], indices.size])
        return np.atleast_2d(x)[..., indices.ravel()]
