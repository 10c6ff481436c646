"""The small edits of a comparison: a sign, a factor, a number, an exponent or the direction."""

import re
from collections.abc import Container, Iterator
from functools import partial
from typing import NamedTuple

MAX_EDITS, MAX_COSTLY_TEXT = 160, 6_000
"""An extremum is costly to sample. So with one, all the edited comparisons together have at most this length."""

_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d][\w']*|[<>=!]=|<~|\.\.|\S")
_RELATIONS = {"<=": [">="], ">=": ["<="], "<": ["<=", ">", ">="], ">": [">=", "<", "<="], "==": [], "!=": [], "<~": []}
_OPPOSITES = {"max": "min", "min": "max", "sup": "inf", "inf": "sup", "floor": "ceil", "ceil": "floor"}
_NUMERIC = {"exp", "ln", "log", "sqrt", "abs", "sum", "expect", "integral", "max", "min", "sup", "inf", "prob", ""}
"""In the arguments of these, and in plain brackets, a term may lack a factor."""
_AROUND = 5


class Edit(NamedTuple):
    text: str
    """The edited comparison."""
    says: str
    turns: bool = False
    """Whether it changes the relation."""


class _Token(NamedTuple):
    text: str
    start: int
    end: int
    inside: str | None
    """The function whose bracket it stands in. None in a range or in the position of an entry."""


def edits(text: str, numbers: Container[str] = ()) -> list[Edit]:
    """The most likely first. `numbers` are the names that stand for numbers."""
    tokens = list(_tokens(text))
    kinds = (_relations, _fractions, _signs, _matrices, _numbers, _exponents, _functions, _factors)
    changes = (change for kind in (*kinds, partial(_variables, numbers)) for change in kind(tokens))
    found = [each for change in changes for each in _with_copies(text, _edit(text, tokens, *change))]
    most = min(MAX_COSTLY_TEXT // len(text), MAX_EDITS) if re.search(r"\b(?:sup|inf)\(", text) else MAX_EDITS
    return list({edit.text: edit for edit in reversed(found) if edit.text != text}.values())[::-1][: max(most, 4)]


def _changed(text: str, edited: str) -> tuple[int, int]:
    """Where the part of the text that the edit replaces begins and ends."""
    start = _agreeing(text, edited)
    return start, len(text) - _agreeing(text[start:][::-1], edited[start:][::-1])


def _agreeing(one: str, other: str) -> int:
    return next((k for k, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def brackets_around(text: str, edited: str) -> Iterator[tuple[str, str]]:
    """Each round bracket that holds an edit, with its function, before and after the edit. The innermost is first."""
    (start, end), opened = _changed(text, edited), list[int]()
    for found in re.finditer(r"[\w']*\(|\)", text):
        if found[0] != ")":
            opened.append(found.start())
        elif opened and text.index("(", first := opened.pop()) < start and found.start() >= end:
            yield text[first : found.end()], edited[first : found.end() + len(edited) - len(text)]


def _with_copies(text: str, edit: Edit) -> Iterator[Edit]:
    """The reading repeats a factor of `I - A`, so one slip of the author's may stand twice on a side."""
    yield edit
    old, new = next(brackets_around(text, edit.text), ("", ""))
    side = sides(text)[sides(text)[0] == sides(edit.text)[0]]
    if " @ " in side and old.startswith("(") and side.count(old) > 1:
        before, _, after = text.rpartition(side) if text.endswith(side) else text.partition(side)
        yield edit._replace(text=before + side.replace(old, new) + after)


def sides(text: str) -> tuple[str, str]:
    depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "([") - (token[0] in ")]")
        if not depth and token[0] in _RELATIONS:
            return text[: token.start()].strip(), text[token.end() :].strip()
    return text, ""


def _tokens(text: str) -> Iterator[_Token]:
    brackets: list[str | None] = [""]
    last = ""
    for found in _TOKEN.finditer(text):
        if found[0] in ")]" and len(brackets) > 1:
            brackets.pop()
        elif found[0] == "for":
            brackets[-1] = None
        yield _Token(found[0], found.start(), found.end(), brackets[-1])
        called = last if _is_name(last) else ""
        if found[0] in "([":
            brackets.append(None if brackets[-1] is None or (found[0] == "[" and (called or last in ")]")) else called)
        last = found[0]


def _is_name(text: str) -> bool:
    return text[:1].isalpha()


def _is_number(text: str) -> bool:
    return text[:1].isdecimal()


_Change = tuple[int, int, str]
"""The tokens from the first position to before the second are replaced by the text."""


def _at(tokens: list[_Token], k: int) -> str:
    return tokens[k].text if 0 <= k < len(tokens) else ""


def _edit(text: str, tokens: list[_Token], first: int, last: int, new: str) -> Edit:
    start = tokens[first].start if last > first or not new.startswith(("^", "/")) else tokens[first - 1].end
    end = tokens[last - 1].end if last > first else start
    if last == first + 1 and tokens[first].text in _RELATIONS:
        return Edit(text[:start] + new + text[end:], f"with `{new}` in place of `{text[start:end]}`", True)
    left, right = _term_around(tokens, first, last)
    before, after = text[min(tokens[left].start, start) : start], text[end : max(tokens[right].end, end)]
    old, changed = before + text[start:end] + after, before + new + after
    return Edit(text[:start] + new + text[end:], f"with `{changed.strip()}` in place of `{old.strip()}`")


def _term_around(tokens: list[_Token], first: int, last: int) -> tuple[int, int]:
    """The first and the last token of the smallest product that holds the place, or of the two beside a sign."""

    def reach(k: int, step: int) -> int:
        depth = 0
        while text := _at(tokens, k + step):
            depth += ((text in "([") - (text in ")]")) * step
            unary = text == "-" and not _ends_term(_at(tokens, k + step - 1))
            if depth < 0 or (not depth and (text in (*_RELATIONS, ",", "for", "+") or (text == "-" and not unary))):
                break
            k += step
        return k

    return min(reach(first, -1), len(tokens) - 1), max(reach(last - 1, 1), 0)


def _ends_term(text: str) -> bool:
    return text in (")", "]", "!") or _is_number(text) or (_is_name(text) and text not in ("in", "for"))


def _starts(tokens: list[_Token]) -> Iterator[int]:
    """Where an addend begins."""
    for k, token in enumerate(tokens):
        after = _at(tokens, k - 1)
        if token.inside in _NUMERIC and token.text != "-" and (not k or after in (*_RELATIONS, "+", "-", "(")):
            yield k


def _relations(tokens: list[_Token]) -> Iterator[_Change]:
    for k, token in enumerate(tokens):
        yield from ((k, k + 1, other) for other in _RELATIONS.get(token.text, ()) if token.inside is not None)


def _fractions(tokens: list[_Token]) -> Iterator[_Change]:
    """A factor such as 1/2 is too much."""
    for k in _starts(tokens):
        if (tokens[k].text, _at(tokens, k + 1), _at(tokens, k + 3)) == ("1", "/", "*") and _is_number(
            _at(tokens, k + 2)
        ):
            yield k, k + 4, ""


def _matrices(tokens: list[_Token]) -> Iterator[_Change]:
    """A matrix has lost the square that it has elsewhere."""
    squared = {x.text for k, x in enumerate(tokens) if (_at(tokens, k + 1), _at(tokens, k + 2)) == ("@", x.text)}
    for k, token in enumerate(tokens):
        if token.text in squared and _is_name(token.text) and _at(tokens, k + 1) != "(":
            yield k, k + 1, f"({token.text} @ {token.text})"


def _signs(tokens: list[_Token]) -> Iterator[_Change]:
    for k, token in enumerate(tokens):
        if token.text in ("+", "-") and token.inside is not None:
            yield k, k + 1, "" if not _ends_term(_at(tokens, k - 1)) else "+" if token.text == "-" else "-"
    is_equation = any(token.text == "==" and token.inside == "" for token in tokens)
    for k in _starts(tokens):  # A minus before the smaller side mends almost any inequality.
        if _at(tokens, k - 1) not in ("+", "-") and (is_equation or tokens[k].inside == "exp"):
            yield k, k, "-"


def _numbers(tokens: list[_Token]) -> Iterator[_Change]:
    places = [k for k, token in enumerate(tokens) if token.text.isdecimal() and token.inside is not None]
    places = [k for k in places if (tokens[k].text, _at(tokens, k + 1)) != ("0", "*")]  # That is the zero vector.
    present = [int(tokens[k].text) for k in places]
    for k in places:
        n = int(tokens[k].text)
        if _at(tokens, k - 1) in ("^", "/") and _at(tokens, k + 1) != "^":
            yield k - 1, k + 1, ""
        elif _at(tokens, k + 1) == "*":
            yield k, k + 2, ""
        others = [n - 1, n + 1, 2 * n, *[n // 2] * (n % 2 == 0), *present[:4], *[n // 4] * (n % 4 == 0), 4 * n]
        yield from ((k, k + 1, str(other)) for other in others if other > 0 and other != n)
        yield from [(k, k + 1, "0")] * (n == 1 and _at(tokens, k - 1) == "==" and k + 1 == len(tokens))
    for k, token in enumerate(tokens):  # A sum begins one step early or late.
        if token.text.isdecimal() and _at(tokens, k + 1) == ".." and not _at(tokens, k - 2).startswith("_"):
            yield from ((k, k + 1, str(other)) for other in (int(token.text) - 1, int(token.text) + 1) if other >= 0)


def _exponents(tokens: list[_Token]) -> Iterator[_Change]:
    """A square goes where the same term has one elsewhere, or after a plain bracket or a norm."""
    squared = {_at(tokens, k - 1) for k, token in enumerate(tokens) if token.text == "^"}
    has_matrices = any(token.text in ("@", "outer") for token in tokens)
    for k, token in enumerate(tokens):
        if has_matrices and token.text == ")" and tokens[k - 1].inside in ("", "transpose", "outer"):
            continue  # The bracket may hold a matrix, and an edit that is refused is costly to sort out.
        free = _at(tokens, k + 1) not in ("^", "(", "[") and _at(tokens, k - 1) != "^" and token.inside is not None
        closes = token.text == ")" and tokens[k - 1].inside in ("", "abs", "norm2", "frobenius")
        if free and (closes or token.text in squared) and not _is_number(token.text):
            yield k + 1, k + 1, "^2"


def _factors(tokens: list[_Token]) -> Iterator[_Change]:
    present = [token.text for token in tokens if token.text.isdecimal() and token.inside is not None]
    for k in reversed(list(_starts(tokens))):
        if tokens[k].text != "0":
            for factor in dict.fromkeys(["2", *(n for n in present[:4] if int(n) > 2)]):
                yield from ((k, k, f"{factor}*"), (k, k, f"1/{factor}*"))


def _variables(numbers: Container[str], tokens: list[_Token]) -> Iterator[_Change]:
    """A variable has lost its square, or a term has lost it as a factor."""
    places = [k for k, token in enumerate(tokens) if token.text in numbers and token.inside is not None]
    yield from ((k + 1, k + 1, "^2") for k in places if "^" not in (_at(tokens, k - 1), _at(tokens, k + 1)))
    for name in dict.fromkeys(tokens[k].text for k in places):
        for k in _starts(tokens):
            yield from ((k, k, f"{name}*"), (k, k, f"1/{name}*")) if tokens[k].inside == "" else ()


def _functions(tokens: list[_Token]) -> Iterator[_Change]:
    for k, token in enumerate(tokens):
        if token.inside is not None and _at(tokens, k + 1) == "(" and token.text in (*_OPPOSITES, "sqrt"):
            yield k, k + 1, _OPPOSITES.get(token.text, "")
