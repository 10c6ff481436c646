"""A display cut into the pieces at its top level: relation signs, separators, words, and the formulas between them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relucheck.latex.signs import LINED, RELATIONS, TEXT_FONTS, meaning
from relucheck.latex.tokens import closing

_LEXEME = re.compile(
    rf"""(?P<skip>\s+|%[^\n]*|\\[\s,;:!>]|~|\{{\s*\}}|\\(?:nonumber|notag|displaystyle|footnotemark|qedhere)(?![A-Za-z])
        | \\(?:label|[hv]?phantom|vspace\*?|footnote)\s*(?=\{{))
    | (?P<line>\\\\\*?(?:\[\s*-?[0-9.]+\s*[a-z]{{2}}\s*\])?|\\cr(?![A-Za-z])|\\end\s*\{{(?:{LINED})\*?\}})
    | (?P<start>\\begin\s*\{{(?:{LINED})\*?\}}(?:\[[tbc]\])?(?:\{{[0-9rclRCL ]+\}})?)
    | (?P<environment>\\begin\s*\{{(?P<name>[A-Za-z*]+)\}})
    | (?P<tag>\\tag\*?\s*(?=\{{))
    | (?P<aside>\\(?:short)?intertext\s*(?=\{{))
    | (?P<words>\\(?:{TEXT_FONTS})\s*(?=\{{))
    | (?P<phrase>(?<![A-Za-z])(?:w\.\s*(?:h\.\s*)?p|s\.\s*t|a\.\s*[se])\.)
    | (?P<stacked>\\(?:overset|stackrel|underset)\s*(?=\{{))
    | (?P<column>&) | (?P<gap>\\q?quad(?![A-Za-z])|\\hspace\*?\s*\{{[^{{}}]*\}})
    | (?P<open>\\left(?![A-Za-z])\s*(?:\\[A-Za-z]+|\\?.)|[(\[]|\\\{{|\\l(?:angle|brace|brack|floor|ceil)(?![A-Za-z]))
    | (?P<close>\\right(?![A-Za-z])\s*(?:\\[A-Za-z]+|\\?.)|[)\]]|\\\}}|\\r(?:angle|brace|brack|floor|ceil)(?![A-Za-z]))
    | [_^]\s*(?:\\[A-Za-z]+|[^{{\s]) | \\[Bb]igg?[lr]?\s*[<>] | \.\.\. | \.[0-9]
    | (?P<stop>[,;.])
    | :\s*= | =\s*:(?!=) | [<>]= | \\not\s*(?:=|\\[A-Za-z]+) | \\[A-Za-z]+ | \\?.""",
    re.VERBOSE | re.DOTALL,
)
_KINDS = {
    "relation": " ".join(RELATIONS),
    "arrow": "=> ⇔",
    "operator": "+ - * / ∘ ⊙ ± ∪ ∩",
    "forall": "∀",
}
_KIND = {sign: kind for kind, signs in _KINDS.items() for sign in signs.split()}
_NEW_STEP = re.compile(r"[\s&]*(?:[=<>]|\\(?:[lg]eq?|lesssim)(?![A-Za-z]))")


class Piece(NamedTuple):
    kind: str
    """A group's name in `_LEXEME`, a key of `_KINDS`, value, or round for what stands in round brackets."""
    start: int
    end: int


def pieces(tex: str) -> Iterator[Piece]:
    """What stands in brackets is one piece. Brackets that are left open end with their step."""
    depth, start, bracket = 0, 0, ""
    for piece in _lexemes(tex):
        if depth and piece.kind == "line" and _NEW_STEP.match(tex, piece.end):
            depth = 0
            yield Piece("value", start, piece.start)
        if piece.kind == "open":
            start, bracket = (start, bracket) if depth else (piece.start, tex[piece.end - 1])
            depth += 1
        elif piece.kind == "close" and depth:
            depth -= 1
            if not depth:
                yield Piece("round" if bracket == "(" else "value", start, piece.end)
        elif not depth:
            yield piece._replace(kind="value") if piece.kind == "close" else piece
    if depth:
        yield Piece("value", start, len(tex))


def _lexemes(tex: str) -> Iterator[Piece]:
    position = 0
    while found := _LEXEME.match(tex, position):
        (start, position), kind = found.span(), found.lastgroup
        if found[0] == "{":
            position = closing(tex, start)
            kind = _kind(tex[start:position])
        elif kind == "environment":
            kind, position = "value", _environment_end(tex, found["name"], position)
        elif kind == "stacked":
            middle = closing(tex, position)
            position = closing(tex, middle)
            kind = _kind(tex[middle:position])
        elif kind in ("tag", "aside", "words") or (
            kind == "skip" and re.match(r"\\[a-z]*(?:bel|om|ce|ote)\b", found[0])
        ):
            position = closing(tex, position)
        kind = "words" if kind == "phrase" else kind
        if kind != "skip":
            yield Piece(kind or _kind(found[0]), start, position)


def _kind(tex: str) -> str:
    return _KIND.get(meaning(tex.strip().removeprefix("{").removesuffix("}")), "value")


def _environment_end(tex: str, name: str, position: int) -> int:
    depth = 1
    for found in re.compile(rf"\\(begin|end)\s*\{{{re.escape(name)}\}}").finditer(tex, position):
        depth += 1 if found[1] == "begin" else -1
        if not depth:
            return found.end()
    return len(tex)
