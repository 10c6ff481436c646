"""Constructions as terms of the calculus. One recipe gives the network at any one size, and the shape at all sizes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

from relunet import calculus
from relunet.errors import NetworkError, ShapeError
from relunet.network import Network
from relunet.shapes import NUMBERS, Arithmetic, Shape, Size, composed, side_by_side


@dataclass(frozen=True)
class Fixed:
    """One concrete network."""

    network: Network

    def shape(self, m: Arithmetic) -> Shape:
        return Shape.of(self.network.architecture)

    def build(self, copy: int) -> Network:
        return self.network


@dataclass(frozen=True)
class Block:
    """A network of a stated shape. `build` gets the number of the copy within the nearest `Parallel`."""

    stated: Shape
    build: Callable[[int], Network]

    def shape(self, m: Arithmetic) -> Shape:
        return self.stated


@dataclass(frozen=True)
class Summation:
    """S_(1,n), which adds n numbers."""

    n: Size

    def shape(self, m: Arithmetic) -> Shape:
        return Shape(self.n, (), 1)

    def build(self, copy: int) -> Network:
        return calculus.summation(1, self.n)


@dataclass(frozen=True)
class Composition:
    """The last part acts first."""

    parts: Sequence["Recipe"]

    def shape(self, m: Arithmetic) -> Shape:
        return reduce(lambda outer, inner: composed(m, outer, inner), [part.shape(m) for part in self.parts])

    def build(self, copy: int) -> Network:
        return calculus.compose(*(part.build(copy) for part in self.parts))


@dataclass(frozen=True)
class Parallel:
    """So many copies of each recipe, side by side."""

    groups: Sequence[tuple[Size, "Recipe"]]

    def shape(self, m: Arithmetic) -> Shape:
        return side_by_side(m, [(count, part.shape(m)) for count, part in self.groups])

    def build(self, copy: int) -> Network:
        return calculus.parallel(*(part.build(k) for count, part in self.groups for k in range(count)))


@dataclass(frozen=True, eq=False)
class Family:
    """A network for each choice of some sizes."""

    least: Mapping[str, int | None]
    """The name of each size, with its least whole value. None allows any positive number."""
    recipe: Callable[..., "Recipe"]
    """A function of an `Arithmetic` and the sizes. Further arguments, if it has any, supply weights."""
    has_weights: bool = True
    """Whether the sizes alone fix the weights."""
    ends: Callable[..., tuple[Size, Size]] | None = None
    """If the recipe names its own family, at a smaller first size: the numbers of inputs and outputs."""


@dataclass(frozen=True)
class Member:
    """The network of a family at these sizes."""

    family: Family
    sizes: Sequence[Size]

    def require_sizes(self, m: Arithmetic) -> None:
        for (name, least), size in zip(self.family.least.items(), self.sizes, strict=True):
            if least is None:
                m.require(0, "<", size, f"{name} is positive")
            else:
                m.require(m.floor(size), "==", size, f"{name} is a whole number")
                m.require(least, "<=", size, f"{name} is at least {least}")

    def unfolded(self, m: Arithmetic) -> "Recipe":
        self.require_sizes(m)
        return self.family.recipe(m, *self.sizes)

    def shape(self, m: Arithmetic) -> Shape:
        return m.recursion(self) if self.family.ends else self.unfolded(m).shape(m)

    def build(self, copy: int) -> Network:
        return self._network

    @cached_property
    def _network(self) -> Network:
        if not self.family.has_weights:
            raise NetworkError("the sizes of this family do not fix its weights")
        return self.unfolded(NUMBERS).build(0)


Recipe = Fixed | Block | Summation | Composition | Parallel | Member


def build(recipe: Recipe) -> Network:
    """The network, which must have the architecture that the shape rules give it."""
    architecture, network = recipe.shape(NUMBERS).architecture, recipe.build(0)
    if network.architecture != architecture:
        raise ShapeError(f"the shape rules give {architecture}, but the weights give {network.architecture}")
    return network
