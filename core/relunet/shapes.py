"""Architectures, and how composing networks and setting them side by side changes them.

Sizes are numbers or expressions. The rules only add and multiply them, and leave the rest to an `Arithmetic`. So the
same rules size a concrete network and a whole family, for which relucheck supplies a symbolic arithmetic.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from relunet.errors import ShapeError
from relunet.numbers import ceil_log2, rational

Size = Any
"""A number, or an expression of a symbolic `Arithmetic`. Compare sizes only through the arithmetic."""


class Arithmetic:
    """Sizes as exact numbers."""

    def floor(self, a: Size, b: Size = 1) -> Size:
        """The floor of a/b."""
        return int((rational(a) / b).floor())

    def ceil(self, a: Size, b: Size = 1) -> Size:
        return -self.floor(-a, b)

    def ceil_log2(self, a: Size, b: Size = 1) -> Size:
        return ceil_log2(rational(a) / b)

    def power(self, base: Size, exponent: Size) -> Size:
        return base**exponent

    def sum(self, term: Callable[[Size], Size], first: Size, last: Size) -> Size:
        return sum(map(term, range(first, last + 1)))

    def at_most(self, a: Size, b: Size) -> bool:
        """Whether a <= b. A symbolic arithmetic follows both answers, one after the other."""
        return bool(a <= b)

    def require(self, a: Size, relation: str, b: Size, what: str) -> None:
        """Insist that a == b, a <= b or a < b. A symbolic arithmetic notes that as something to prove."""
        if not {"==": a == b, "<=": a <= b, "<": a < b}[relation]:
            raise ShapeError(f"{what}, but {a} {relation} {b} is false")

    def recursion(self, member: Any) -> "Shape":
        """The shape of a member of a recursive family. A symbolic arithmetic gives it unknown sizes."""
        shape: Shape = member.unfolded(self).shape(self)
        return shape


NUMBERS = Arithmetic()


@dataclass(frozen=True)
class Stretch:
    """Hidden layers of the widths width(first), ..., width(last). There are none if last is first - 1."""

    first: Size
    last: Size
    width: Callable[[Size], Size]
    parameters: Callable[[], Size] | None = None
    """The weights and biases between these layers, if they are known otherwise than as a sum."""


@dataclass(frozen=True)
class Shape:
    """An architecture. Each entry of `layers` is the width of one hidden layer, or a `Stretch` of them."""

    inputs: Size
    layers: Sequence[Size | Stretch]
    outputs: Size

    @classmethod
    def of(cls, architecture: Sequence[Size]) -> "Shape":
        return cls(architecture[0], tuple(architecture[1:-1]), architecture[-1])

    @property
    def architecture(self) -> tuple[int, ...]:
        """The widths from the input to the output, if the sizes are numbers."""
        parts = (map(p.width, range(p.first, p.last + 1)) if isinstance(p, Stretch) else [p] for p in self.layers)
        return (self.inputs, *(width for part in parts for width in part), self.outputs)

    @property
    def hidden(self) -> Size:
        """The number of hidden layers."""
        return sum(part.last + (1 - part.first) if isinstance(part, Stretch) else 1 for part in self.layers)

    def width(self, m: Arithmetic, i: Size) -> Size:
        """l_i for a whole i >= 0, which is 0 past the last layer."""
        end = -1
        for part in (self.inputs, *self.layers, self.outputs):
            start, end = end + 1, end + (part.last + (1 - part.first) if isinstance(part, Stretch) else 1)
            if m.at_most(i, end):
                return part.width(i + (part.first - start)) if isinstance(part, Stretch) else part
        return 0

    def parameter_count(self, m: Arithmetic) -> Size:
        total, before = 0, self.inputs
        for part in (*self.layers, self.outputs):
            if not isinstance(part, Stretch):
                total, before = total + part * (before + 1), part
            elif m.at_most(part.first, part.last):
                total, before = total + part.width(part.first) * (before + 1) + _within(m, part), part.width(part.last)
        return total


def _within(m: Arithmetic, run: Stretch) -> Size:
    if run.parameters:
        return run.parameters()
    return m.sum(lambda i: run.width(i) * (run.width(i - 1) + 1), run.first + 1, run.last)


def composed(m: Arithmetic, outer: Shape, inner: Shape) -> Shape:
    """The two affine layers that touch are fused, so the hidden layers follow each other (Proposition 2.14)."""
    m.require(outer.inputs, "==", inner.outputs, "a network takes as many inputs as the one before it gives")
    return Shape(inner.inputs, (*inner.layers, *outer.layers), outer.outputs)


def side_by_side(m: Arithmetic, groups: Sequence[tuple[Size, Shape]]) -> Shape:
    """So many copies of each shape, all of one fixed depth: their widths add (Proposition 2.17)."""
    rows = [(shape.inputs, *shape.layers, shape.outputs) for _, shape in groups]
    if len(set(map(len, rows))) != 1 or any(isinstance(width, Stretch) for row in rows for width in row):
        raise ShapeError("networks in parallel need one fixed depth")
    counts = [count for count, _ in groups]
    for count in counts:
        m.require(0, "<=", count, "a number of copies is not negative")
    m.require(1, "<=", sum(counts), "there is at least one network in parallel")
    columns = zip(*rows, strict=True)
    return Shape.of([sum(count * width for count, width in zip(counts, column, strict=True)) for column in columns])
