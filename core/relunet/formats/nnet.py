"""Reading the .nnet text format of ACAS Xu and Reluplex. Each decimal is taken exactly as it is written."""

import re
from collections.abc import Callable
from io import StringIO
from itertools import pairwise
from typing import Any, NamedTuple

from flint import fmpq

from relunet.errors import FormatError, NetworkError
from relunet.layer import Layer
from relunet.network import Network
from relunet.numbers import rational

_ZERO = r"[+-]?[0.]+([eE][+-]?\d+)?"


class _Line(NamedTuple):
    number: int
    what: str
    fields: list[str]

    def numbers(self, count: int, read: Callable[[str], Any] = rational) -> list[Any]:
        try:
            values = [read(field) for field in self.fields]
        except NetworkError as error:
            raise FormatError(f"line {self.number}, {self.what}: {error}") from None
        if count != len(values):
            raise FormatError(
                f"line {self.number}, {self.what}: expected {count} numbers between commas, got {len(values)}"
            )
        return values

    @property
    def is_filler(self) -> bool:
        """Whether it holds only words and zeros, as a writer without a normalisation leaves it."""
        return all(not re.search(r"\d", field) or re.fullmatch(_ZERO, field.strip()) for field in self.fields)


class _Lines:
    """The lines that hold numbers."""

    def __init__(self, text: str) -> None:
        numbered = ((k, line.strip()) for k, line in enumerate(StringIO(text, newline=None), start=1))
        self.lines = [(k, line) for k, line in numbered if line.strip(", \t") and not line.startswith("//")][::-1]
        last = [line for _, line in self.lines[:2]]
        if len(last) == 2 and last[1].endswith(",") and not last[0].endswith(",") and text == text.rstrip():
            raise FormatError("the last number lacks the comma that the others have: the file may be truncated")

    def next(self, what: str) -> _Line:
        if not self.lines:
            raise FormatError(f"the file ends before {what}: it may be truncated")
        k, line = self.lines.pop()
        return _Line(k, what, line.rstrip(", \t").split(","))

    def take(self, what: str, count: int, read: Callable[[str], Any] = rational) -> list[Any]:
        return self.next(what).numbers(count, read)


def _size(text: str) -> int:
    if (n := rational(text)).q != 1 or not 1 <= n < 2**31:
        raise NetworkError(f"{text!r:.60} is not a size")
    return int(n.p)


def _end(infinite: tuple[str, ...]) -> Callable[[str], fmpq | None]:
    return lambda text: None if text.strip().lower() in infinite else rational(text)


def from_nnet(text: str, *, bare: bool = False) -> Network:
    """The network with its normalisation: inputs are clipped, shifted and scaled, and outputs scaled and shifted.

    With `bare` it is the layers alone, from normalised inputs to raw outputs. So it is if the four lines of the
    normalisation hold only words and zeros.
    """
    lines = _Lines(text)
    header = lines.next("the numbers of layers, inputs and outputs")
    # A fourth field is the greatest width, which nothing uses.
    depth, inputs, outputs = header._replace(fields=header.fields[:3] + header.fields[4:]).numbers(3, _size)
    widths = lines.take("the sizes of the layers", depth + 1, _size)
    if (widths[0], widths[-1]) != (inputs, outputs):
        raise FormatError(f"the header gives {inputs} inputs and {outputs} outputs, and the layers are {widths!s:.200}")
    lines.next("the unused flag")
    stated = [lines.next(what) for what in ("the least inputs", "the greatest inputs", "the means", "the ranges")]
    layers = []
    for k, (n, m) in enumerate(pairwise(widths), start=1):
        weights = [lines.take(f"the weights of layer {k}", n) for _ in range(m)]
        layers.append(Layer(weights, [lines.take(f"the biases of layer {k}", 1)[0] for _ in range(m)]))
    if lines.lines:
        raise FormatError(f"line {lines.lines[-1][0]}: there are more numbers than the sizes of the layers call for")
    if bare or all(line.is_filler for line in stated):
        return Network(layers)
    try:
        lows = stated[0].numbers(inputs, _end(("-inf", "-infinity")))
        highs = stated[1].numbers(inputs, _end(("inf", "+inf", "infinity")))
        means, ranges = (line.numbers(inputs + 1) for line in stated[2:])
        if not all(ranges):
            raise FormatError(f"line {stated[3].number}: no range may be 0")
        if all(end == 0 for end in lows + highs):
            raise FormatError(f"line {stated[0].number}: the least and greatest inputs are all 0, so no input counts")
        before = _normalisation(lows, highs, means, ranges)
    except FormatError as error:
        raise FormatError(f"{error}. With --bare, or bare=True, the normalisation is not read") from None
    scale = Layer.sparse((outputs, outputs), {(i, i): ranges[-1] for i in range(outputs)}, [means[-1]] * outputs)
    return Network([scale]) @ Network(layers) @ before


def _normalisation(lows: list[Any], highs: list[Any], means: list[fmpq], ranges: list[fmpq]) -> Network:
    """clip(x, low, high) is low + relu(x - low) - relu(x - high), or relu(x) - relu(-x) - relu(x - high) if no low."""
    hinges, totals = [], []
    for i, (low, high, mean, size) in enumerate(zip(lows, highs, means, ranges, strict=False)):
        if low is not None and high is not None and low > high:
            raise FormatError(f"input {i} has a least value above its greatest, so its normalisation has no meaning")
        terms = [(1, 0, 1), (-1, 0, -1)] if low is None else [(1, -low, 1)]
        terms += [] if high is None else [(1, -high, -1)]
        hinges.append(Layer([[w] for w, _, _ in terms], [b for _, b, _ in terms]))
        totals.append(Layer([[c / size for _, _, c in terms]], [((low or 0) - mean) / size]))
    return Network([Layer.block_diagonal(hinges), Layer.block_diagonal(totals)])
