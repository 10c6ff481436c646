"""A formula as TeX arranges it, and what can be seen in it without knowing its meaning."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from relucheck.latex.tokens import Fault, Token

BRACES = "⟮⟯"
"""The brackets of a power that stands in braces, and has a second power."""
EVERY = "*"
"""The letter of prose, which may speak of any variable."""


@dataclass(frozen=True)
class Part(Token):
    """Its further kinds are number, fraction, binomial, root, cases, group (in brackets), braced (in TeX's braces),
    decorated (more than a letter under an accent) and doubt (whose text says why its term has two readings)."""

    rows: Sequence["Row"] = ()
    """What stands inside it."""
    below: "Row | None" = None
    above: "Row | None" = None
    primes: int = 0
    base: str = ""
    """The letter under its decorations."""

    @property
    def scripted(self) -> bool:
        return bool(self.below or self.above or self.primes)

    @property
    def letter(self) -> str:
        return self.base or self.text

    @property
    def bare(self) -> "Part":
        return replace(self, below=None, above=None, primes=0)


Row = Sequence[Part]


def doubt(fault: Fault) -> Part:
    return Part("doubt", str(fault), fault.position, fault.position)


def is_name(part: Part) -> bool:
    return part.kind in ("name", "word")


def is_group(part: Part | None, *brackets: str) -> bool:
    return part is not None and part.kind == "group" and part.text in brackets


def is_round(part: Part | None) -> bool:
    return is_group(part, "()")


def is_single(row: Row) -> bool:
    """Whether the row is one name or number, which needs no brackets as a factor."""
    return len(row) == 1 and row[0].kind in ("name", "word", "number") and not row[0].above


def operators(row: Row) -> list[str]:
    return [part.text for part in row if part.kind == "operator"]


def has(row: Row, signs: Collection[str]) -> bool:
    return any(sign in signs for sign in operators(row))


def is_sum(row: Row) -> bool:
    return has(row[1:], ("+", "-"))


def split(row: Row, signs: Collection[str]) -> tuple[list[Row], list[Part]]:
    """The pieces between the operators of the given kinds, and those operators."""
    places = [k for k, part in enumerate(row) if part.kind == "operator" and part.text in signs]
    pieces = [row[start + 1 : end] for start, end in zip([-1, *places], [*places, len(row)], strict=True)]
    return pieces, [row[k] for k in places]


def rows(row: Row, indices: bool = True) -> Iterator[Row]:
    """The row and all rows in it, with or without the indices of names."""
    yield row
    for part in row:
        for inner in (*part.rows, part.above, part.below if indices or not is_name(part) else None):
            yield from rows(inner, indices) if inner else ()


def everything(row: Row) -> Iterator[Part]:
    return (part for inner in rows(row) for part in inner)


def letters(row: Row) -> frozenset[str]:
    """The letters anywhere in the row, without their decorations."""
    found = {part.letter for part in everything(row) if is_name(part)}
    return frozenset(found | {EVERY for part in everything(row) if _may_hide_letters(part)})


def _may_hide_letters(part: Part) -> bool:
    return part.kind == "table" or (part.kind == "prose" and any(sign in part.text for sign in " $\\_^"))


def spelling(row: Row) -> str:
    """The row as TeX, in which spaces and the sizes of brackets are gone. Rows that differ otherwise differ here."""
    return " ".join(filter(None, map(_spelling, row)))


def _spelling(part: Part) -> str:
    inner = [spelling(row) for row in part.rows]
    if part.kind == "group":
        text = f" {inner[0]} ".join(_BRACKETS.get(side, side) for side in part.text)
    elif part.kind == "root":
        text = rf"\sqrt{f'[{inner[1]}]' if inner[1:] else ''}{{{inner[0]}}}"
    else:
        command = {"fraction": r"\frac", "binomial": r"\binom"}.get(part.kind, part.written)
        text = command + "".join(f"{{{row}}}" for row in inner if part.kind != "cases")
    scripts = (f"{sign}{{{spelling(row)}}}" for sign, row in (("_", part.below), ("^", part.above)) if row)
    return text + "'" * part.primes + "".join(scripts)


_BRACKETS = {
    **{"{": r"\{", "}": r"\}", "‖": r"\|", "⟨": r"\langle", "⟩": r"\rangle"},
    **{"⌊": r"\lfloor", "⌋": r"\rfloor", "⌈": r"\lceil", "⌉": r"\rceil", "⟮": "{", "⟯": "}"},
}
