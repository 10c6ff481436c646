"""The text of a written proof, as a tree of lines."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from relucheck.base.errors import InputError
from relucheck.kernel import Refusal
from relucheck.language.arithmetic import TooLarge
from relucheck.language.syntax import COMMENT
from relucheck.language.values import Misuse

WORDS = "have obtain use let set rewrite fix take assume case induction outcome qed".split()  # noqa: SIM905
MAX_LINES, MAX_NESTING = 2000, 20
_START = re.compile(rf"({'|'.join(WORDS)})(?:\s+(?:([\w']+)\s*:(?!=))?|$)|(?=\.\.\.)")


@dataclass
class Line:
    """`WORD NAME: TEXT for CLAUSE for CLAUSE by REASON, REASON`, and the lines that are indented under it."""

    number: int
    written: str
    word: str = "qed"
    name: str | None = None
    text: str = ""
    clauses: list[str] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    only: bool = False
    block: list["Line"] = field(default_factory=list)

    def __str__(self) -> str:
        return f"line {self.number} of the proof ({self.written:.100})" if self.number else "the end of the proof"

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """An error in this block is reported with this line, unless it has a line already."""
        try:
            yield
        except _Fault:
            raise
        except (Misuse, InputError, Refusal, TooLarge) as error:
            raise _Fault(f"in {self}: {error}") from None


class _Fault(InputError):
    pass


def split(text: str, separator: str) -> list[str]:
    """The parts between those matches of a pattern that are outside all brackets."""
    cuts = [found for found in re.finditer(separator, text) if not _open_brackets(text[: found.start()])]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    return [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]


def _open_brackets(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def outline(proof: str) -> list[Line]:
    """The lines after the word `proof`, which is line 0."""
    top: list[Line] = []
    blocks: list[tuple[int, list[Line]]] = []
    for number, indent, text in _joined(proof):
        line = _line(number, text)
        with line.blamed():
            if not blocks or indent > blocks[-1][0]:
                blocks.append((indent, blocks[-1][1][-1].block if blocks else top))
            while len(blocks) > 1 and indent < blocks[-1][0]:
                blocks.pop()
            if indent != blocks[-1][0]:
                raise Misuse("it is not indented like any block that is open")
            if len(blocks) > MAX_NESTING:
                raise Misuse(f"blocks are nested at most {MAX_NESTING} deep")
        blocks[-1][1].append(line)
    return top


def _joined(proof: str) -> list[tuple[int, int, str]]:
    """The number, indentation and text of each step. A line that begins with no step's word continues the last."""
    first, *rows = COMMENT.sub("", proof.strip()).expandtabs().splitlines()
    if len(first.split()) > 1:
        raise InputError("the word 'proof' stands on a line of its own, and each step on a further line")
    if len(rows) > MAX_LINES:
        raise InputError(f"a proof has at most {MAX_LINES:,} lines: split it into lemmas")
    steps: list[tuple[int, int, str]] = []
    for number, row in enumerate(rows, 1):
        text, indent = row.strip(), len(row) - len(row.lstrip())
        if _START.match(text):
            steps.append((number, indent, text))
        elif text and steps and indent > steps[-1][1]:
            steps[-1] = *steps[-1][:2], f"{steps[-1][2]} {text}"
        elif text:
            raise InputError(f"{Line(number, text)} begins with none of the words {', '.join(WORDS)}")
    return steps


def _line(number: int, written: str) -> Line:
    start = _START.match(written)
    assert start
    claim, *after = split(written[start.end() :], r"(?:^|\s)by\s")
    text, *clauses = split(claim, r"\sfor\s")
    reasons, only = re.subn(r"^only\b", "", ", ".join(after))
    cited = list(filter(None, split(reasons, ",")))
    return Line(number, written, start[1] or "have", start[2], text, clauses, cited, bool(only))
