from collections.abc import Callable, Sequence

from relucheck.language import Statement
from relucheck.provers.attempts import Found


def search(statement: Statement, hints: Sequence[str], general: Callable[..., Found | None]) -> Found | None:
    return None
