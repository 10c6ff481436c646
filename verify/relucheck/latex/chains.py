"""A display as chains of comparisons, with the notes and conditions that stand beside them."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Span:
    """A piece of TeX, and where it lies in the display."""

    tex: str
    start: int
    end: int


@dataclass(frozen=True)
class Chain:
    sides: list[Span]
    signs: list[Span]
    """The relation signs. Link k compares `sides[k]` with `sides[k + 1]`."""
    conditions: list[Span] = field(default_factory=list)
    """The formulas that say where the chain holds."""
    notes: dict[int, str] = field(default_factory=dict)
    """The reason that stands beside a link."""
    defines: bool = False
    """Whether its first sign is that of a definition."""
    follows: bool = False
    """Whether it stands after an arrow, so that the chain before it is its premise."""
    remarks: list[str] = field(default_factory=list)
    """Words that may restrict the chain, and that are not understood."""
    fault: str | None = None
    """Why the display could not be split."""

    def link(self, k: int) -> str:
        return f"{self.sides[k].tex} {self.signs[k].tex} {self.sides[k + 1].tex}"
