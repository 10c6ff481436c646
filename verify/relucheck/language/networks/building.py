"""The members of a recursive construction at fixed sizes, which are built by reading its equations at those sizes."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from relucheck.base.errors import StatementError
from relucheck.language.values import Misuse, Value

MAX_SIZE = 4096
"""A member further from the base than this stays a term."""

Place = tuple[int, int]
"""The integer at which a member is read, and the rank of its definition."""
Task = tuple[Place, Hashable, Callable[[], Value]]


class TooMany(StatementError):
    """A network of a fixed size has too many neurons to be built."""


class _Needed(Exception):
    def __init__(self, task: Task) -> None:
        self.task = task


@dataclass(eq=False)
class Built:
    """The members of one group. An equation that needs another member is read again once that one is built."""

    members: dict[Hashable, Value] = field(default_factory=dict)
    pending: list[Task] = field(default_factory=list)

    def member(self, place: Place, arguments: Hashable, read: Callable[[], Value]) -> Value:
        key = place, arguments
        if self.pending and place >= self.pending[-1][0]:
            raise Misuse("this recursion does not end: an equation can use only earlier values")
        if key not in self.members and self.pending:
            raise _Needed((place, key, read))
        if key not in self.members:
            self.pending.append((place, key, read))
            try:
                while self.pending:
                    self._advance()
            finally:
                self.pending.clear()
        return self.members[key]

    def _advance(self) -> None:
        _, key, read = self.pending[-1]
        try:
            self.members[key] = read()
            self.pending.pop()
        except _Needed as needed:
            self.pending.append(needed.task)
