"""From the text of a formula to its signs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from relucheck.base.errors import StatementError
from relucheck.latex.signs import (
    BUILT_IN,
    KEYWORDS,
    LETTERS,
    LINED,
    MEANINGS,
    OPERATOR_NAMES,
    RELATIONS,
    TEXT_FONTS,
    meaning,
    refusal,
    stacked,
)

_FONTS = rf"{TEXT_FONTS}|math(?:rm|it|sf|tt)|operatorname(?:\s*\*)?"
_TOKEN = re.compile(
    rf"""(?P<space>\s*\n\s*|\\(?:\s|\Z))
    | (?P<nothing>[\s\ufeff]+|\\(?:label|color|textcolor|vphantom)\s*\{{[^{{}}]*\}}|\\(?:left|right)\s*\.
        | \\m?kern\s*(?:-[0-9.]+\s*[a-z]{{2}}|[0-9.]+\s*(?:mu|pt))
        | \\hspace\*?\s*\{{\s*-[^{{}}]*\}}|\\vspace\*?\s*\{{[^{{}}]*\}})
    | (?P<comment>%[^\r\n]*)
    | (?P<gap>\\tag\*?\s*\{{[^{{}}]*\}}|\\\\\[-?[0-9.]+(?:pt|ex|em|mm|cm)\] | \\(?:begin|end)\s*\{{(?:{LINED})\*?\}}
        | \\hspace\*?\s*\{{[^{{}}]*\}})
    | (?P<table>\\left\s*\\\{{\s*\\begin\s*\{{array\}}.*?\\end\s*\{{array\}}\s*\\right\s*\.
        | \\begin\s*\{{(?P<environment>d?cases\*?|[pbBvV]?(?:small)?matrix|array)\}}.*?\\end\s*\{{(?P=environment)\}})
    | (?P<font>\\(?:{_FONTS})(?![A-Za-z*])) | (?P<switch>\{{\s*\\(?:rm|it|sf|bf|cal)(?![A-Za-z]))
    | (?P<command>\\(?:(?:under|over)(?:brace|set)|stackrel|substack|h?phantom|eqref|ref
        |norm|abs|diffp?|p?dv)(?![A-Za-z]))
    | \\not\s*(?:=|\\in(?![A-Za-z])) | \\[A-Za-z]+ | \\.
    | (?P<letters>[A-Za-z]+)[0-9]* | (?P<digit>[0-9])
    | ==>|=>|[<>=!:]=|=:|\.\.\.?|.""",
    re.VERBOSE | re.DOTALL,
)
_SIGN = re.compile(r"\\[A-Za-z]+|\\?\S")
_DERIVATIVES = (r"\diff", r"\diffp", r"\dv", r"\pdv")
_BINDERS = {"var": "variance", "Var": "variance", "Pr": "prob", "Prob": "prob", "sup": "sup", "inf": "inf"}
_BINDERS |= dict.fromkeys(("arg", "argmin", "argmax", "argsup", "arginf", "ess", "esssup", "essinf"), "other")


@dataclass(frozen=True)
class Token:
    kind: str
    """A kind from the table of spellings, digit, word for a name of several letters, table, or prose."""
    text: str
    """What it means, in the statement language."""
    start: int
    end: int
    written: str = ""
    """Its TeX. Signs that look different are written differently."""


class Fault(Exception):
    """Something cannot be read."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position

    def located(self, text: str) -> StatementError:
        return StatementError.at(str(self), text, self.position)


def ambiguous(what: str, advice: str, position: int) -> Fault:
    return Fault(f"{what} can be read in two ways: {advice}", position)


def closing(text: str, position: int) -> int:
    """The end of the argument that begins here: a group in braces, or one sign."""
    depth = 0
    for found in _SIGN.finditer(text, position):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if depth <= 0:
            return found.end()
    return len(text)


def tokens(text: str, position: int = 0, end: int | None = None) -> Iterator[Token]:
    """The signs of the text. Only comments, labels, thin spaces and what changes the look alone are left out."""
    end = len(text) if end is None else end
    while found := _TOKEN.match(text, position, end):
        (start, position), group = found.span(), found.lastgroup
        if found["letters"]:
            word = next((w for w in (found[0], found["letters"]) if w in BUILT_IN | KEYWORDS | {"true"}), None)
            position = start + len(word or found["letters"])
            if word:
                yield _word(word, "", start, position)
            else:
                yield from (Token("name", text[k], k, k + 1, text[k]) for k in range(start, position))
        elif group == "comment" and (text[start - 1 : start].isdigit() or re.match(r"%\s*[0-9(]", found[0])):
            raise ambiguous("%", "it begins a comment, so write a fraction, or mod(a, b)", start)
        elif group in ("space", "gap", "digit", "table"):
            yield Token(group, found[0], start, position, found[0])
        elif group == "font":
            argument, position = position, closing(text, position)
            yield from _lettering(text, found[0], start, argument, position)
        elif group == "switch":
            font, inside, position = r"\math" + found[0].rpartition("\\")[2], position, closing(text, start)
            if font in MEANINGS:
                yield from [_sign(font, start, inside), _sign("{", start, inside), *tokens(text, inside, position)]
            else:
                yield _upright(text[inside : position - 1].strip(), font, start, position)
        elif group == "command":
            found_tokens, position = _command(text, found[0], start)
            yield from found_tokens
        elif group not in ("nothing", "comment") and (token := _sign(found[0], start, position)).kind != "nothing":
            yield token


def _sign(spelling: str, start: int, end: int) -> Token:
    spelling = re.sub(r"\s", "", spelling)
    if spelling not in MEANINGS:
        raise Fault(refusal(spelling), start)
    kind, text = MEANINGS[spelling]
    return Token(kind, text, start, end, LETTERS[text] if kind == "name" else spelling)


def _word(word: str, font: str, start: int, end: int) -> Token:
    look = font[-2:] if font[-2:] in ("it", "sf", "tt", "bf", "sc") else "rm"
    written = rf"\{'text' if look == 'sc' else 'math'}{look}{{{word}}}"
    if written in MEANINGS:
        return _sign(written, start, end)
    if word in _BINDERS and font:
        return Token("binder", _BINDERS[word], start, end, written)
    kind = "operator" if word in KEYWORDS else "function" if word in OPERATOR_NAMES else "word"
    return Token(kind, word, start, end, written)


def _lettering(text: str, font: str, start: int, argument: int, end: int) -> Iterator[Token]:
    """What stands in a font for words."""
    inside = text[argument:end].strip()
    inside = inside[1:-1] if inside.startswith("{") else inside
    while nested := re.fullmatch(rf"\s*(\\(?:{_FONTS}))\s*\{{([^{{}}]*)\}}\s*", inside):
        font, inside = nested.groups()
    if font.startswith((r"\math", r"\operator")):
        inside = re.sub(r"\s|\\[,!]", "", inside)
        if re.fullmatch(r"\\[A-Za-z]+(?:\{\w\})?", inside):
            yield from tokens(text, argument, end)
            return
    yield _upright(inside, font, start, end)


def _upright(inside: str, font: str, start: int, end: int) -> Token:
    if re.fullmatch("[A-Za-z][A-Za-z0-9]*", inside) or inside.strip() in KEYWORDS:
        return _word(inside.strip(), font, start, end)
    if re.fullmatch(r"\s*(?:s\.\s*t\.|such that)\s*", inside):
        return _sign(":", start, end)
    return Token("prose", inside, start, end, f"{font}{{{inside}}}")


def _command(text: str, name: str, start: int) -> tuple[list[Token], int]:
    """The signs that a command with arguments stands for, and its end."""
    first = closing(text, inside := start + len(name))
    if name.endswith("phantom"):
        return [], first
    if name.endswith("ref"):
        return [Token("prose", text[start:first], start, first, text[start:first])], first
    if name in (r"\norm", r"\abs"):
        left, right = (rf"\{side}{'Vert' if name[1] == 'n' else 'vert'}" for side in "lr")
        return [_sign(left, start, inside), *tokens(text, inside, first), _sign(right, first - 1, first)], first
    if name in _DERIVATIVES:
        end = inside + len(re.compile(r"\s*(?:\[[^]]*\])?").match(text, inside)[0])  # type: ignore[index]
        end = closing(text, closing(text, end))
        return [Token("table", text[start:end], start, end, text[start:end])], end
    if name == r"\substack":
        comma = Token("operator", ",", start, first, ",")
        return [comma if token.written == r"\\" else token for token in tokens(text, inside, first)], first
    if name.endswith("brace"):
        label = re.compile(r"\s*[_^]").match(text, first)
        end = closing(text, label.end()) if label else first
        end = closing(text, end) if label and re.fullmatch(r"\s*\\[A-Za-z]+", text[label.end() : end]) else end
        return list(tokens(text, inside, first)), end
    end = closing(text, first)
    if (relation := meaning(text[first:end].strip().strip("{}"))) in RELATIONS:
        return [Token("operator", stacked(text[inside:first], relation), start, end, text[start:end])], end
    if name != r"\underset":
        raise Fault(refusal(name), start)
    lowered = replace(_sign("_", start, inside), written="_")
    return [*tokens(text, first, end), lowered, *tokens(text, inside, first)], end
