"""What is known of the signs in one scope of a document."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["number", "integer", "constant", "vector", "matrix", "function", "set", "random"]


@dataclass
class Glossary:
    euclidean: bool = False
    """Whether a norm without an index is the Euclidean one."""
    declared: dict[str, set[str]] = field(default_factory=dict)

    def copy(self) -> "Glossary":
        """The glossary of an inner scope."""
        return Glossary(self.euclidean, {sign: {*kinds} for sign, kinds in self.declared.items()})

    def declare(self, tex: str, kind: Kind) -> None:
        """Take the author's word on what a sign stands for."""
        self.declared.setdefault(tex, set()).add(kind)

    def learn(self, tex: str) -> None:
        """Learn from how a formula uses its signs."""
