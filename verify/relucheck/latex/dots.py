r"""Lists with dots, such as `\{1, \dots, n\}` and `a_1 + \dots + a_n`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from relucheck.latex.parts import Part, Row, has, is_name, is_round, letters, spelling
from relucheck.latex.tokens import ambiguous

_WHOLE = re.compile(r"(?:- )?[0-9]{1,100}")
COUNTER = "ι"


def is_dots(row: Row) -> bool:
    return len(row) == 1 and has(row, ("…",))


def check_rising(first: Sequence[Row], last: Row) -> None:
    """The terms before and after the dots in a set must be whole numbers that rise by 1."""
    texts, end = [spelling(row) for row in first], spelling(last)
    if (start := _whole(texts[0])) is None:
        rises = not (texts[1:] or re.search(r"[_/.^]|frac", texts[0]) or end.startswith(f"{texts[0]} -"))
        rises = rises and (texts[0].startswith("-") or _whole(end) is None)
    else:
        rises = [*map(_whole, texts)] == [start + k for k in range(len(texts))]
        stop = _whole(end)
        rises = rises and (not end.startswith("-") if stop is None else start + len(texts) - 1 <= stop)
    if not rises or any("." in part.text or part.text == "pi" for part in last):
        advice = r"dots stand for whole numbers that rise by 1, as in \{1, \dots, n\}"
        raise ambiguous("this set", advice, last[0].start if last else 0)


def _whole(text: str) -> int | None:
    return int(text.replace(" ", "")) if _WHOLE.fullmatch(text) else None


@dataclass(frozen=True)
class Pattern:
    """The general member of a list, at the `counter` from `low` to `high`."""

    member: Row
    counter: Part
    low: Row
    high: Row


def pattern(items: Sequence[Row]) -> Pattern | None:
    """The list, if it has dots before its last member, and its members differ in one index that rises."""
    if len(items) not in (3, 4) or not is_dots(items[-2]) or not all(items) or COUNTER in letters(items[-1]):
        return None
    counter = Part("name", COUNTER, items[-2][0].start, items[-2][0].start, r"\iota")
    ends: dict[tuple[str, str], tuple[Row, Row]] = {}
    member = _general(items[0], items[-1], [counter], ends)
    if member is None or len(ends) != 1:
        return None
    (((start, _), (low, high)),) = ends.items()
    after = re.fullmatch(r"[a-z] \+ 1", start) and len(high) == 1 and not letters(high) & letters(low)
    if not (start in ("0", "1") or after) or not letters(high):
        return None
    second = spelling(member).replace(counter.written, f"{start[:-1]}{int(start[-1]) + 1}")
    if len(items) == 4 and spelling(items[1]) != second:
        return None
    return Pattern(member, counter, low, high)


def _general(first: Row, last: Row, counter: Row, ends: dict[tuple[str, str], tuple[Row, Row]]) -> Row | None:
    if len(first) != len(last) or any(
        a.bare.written != b.bare.written or a.text != b.text for a, b in zip(first, last, strict=True)
    ):
        return None
    found = []
    for a, b in zip(first, last, strict=True):
        inner = [_general(x, y, counter, ends) for x, y in zip(a.rows, b.rows, strict=False)]
        part = replace(a, rows=[row or () for row in inner])
        if is_name(a) and a.below and b.below and spelling(a.below) != spelling(b.below):
            ends[spelling(a.below), spelling(b.below)] = a.below, b.below
            part, b = replace(part, below=counter), replace(b, below=a.below)
        if is_name(a) and a.above and b.above and is_round(a.above[0]) and is_round(b.above[0]) and not a.above[1:]:
            x, y = a.above[0].rows[0], b.above[0].rows[0]
            if spelling(x) != spelling(y) and not b.above[1:]:
                ends[spelling(x), spelling(y)] = x, y
                part, b = replace(part, above=[replace(a.above[0], rows=[counter])]), replace(b, above=a.above)
        if None in inner or spelling([replace(b, rows=a.rows)]) != spelling([a]):
            return None
        found.append(part)
    return found
