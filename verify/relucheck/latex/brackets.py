"""Which brackets and bars belong together, and which gaps and braces may be dropped."""

from dataclasses import replace

from relucheck.latex.parts import Part, Row, doubt, has, is_group, is_sum
from relucheck.latex.signs import BUILT_IN, RELATIONS
from relucheck.latex.tokens import Fault, ambiguous

_PAIRS = {"()", "[]", "{}", "(]", "[)", "⌊⌋", "⌈⌉", "⟨⟩", "||", "‖‖"}
_BREAKS = {",", ";", "=>", "and", "or", ":"}
_MAX_BARS = 15


def paired(flat: Row) -> Row:
    """The parts with their brackets paired."""
    stack: list[tuple[Part | None, list[Part]]] = [(None, [])]
    for part in flat:
        opening, current = stack[-1]
        if opening and opening.text == "|" and part.kind == "close" and part.text in ")]}":
            stack.pop()
            stack[-1][1].extend([replace(opening, kind="bar"), *current])
            opening, current = stack[-1]
        if part.kind == "close" and part.text == "|" and not (opening and opening.text == "|"):
            current.append(replace(part, kind="operator"))
        elif part.kind == "close":
            if not opening or opening.text + part.text not in _PAIRS:
                raise Fault(f"the bracket {part.text} closes nothing: an open interval is (a, b)", part.start)
            stack.pop()
            stack[-1][1].append(_group(opening, _barred(current), part))
        elif part.kind == "open":
            stack.append((part, []))
        else:
            current.append(part)
    if opening := stack[-1][0]:
        raise Fault(f"the bracket {opening.text} is not closed", opening.start)
    return _joined(_barred(stack[0][1]))


def _group(opening: Part, inside: Row, closing: Part) -> Part:
    row, pair = _joined(inside), opening.text + closing.text
    if not row:
        raise Fault(f"there is nothing between {opening.text} and {closing.text}", closing.start)
    if pair == "||" and len(row) == 1 and is_group(row[0], "||") and not row[0].scripted:
        row, pair = row[0].rows[0], "‖‖"
    return replace(closing, kind="group", text=pair, start=opening.start, rows=(row,), written="")


def _barred(row: Row) -> Row:
    """The row with its plain bars paired. A bar that is left over separates two things, as in a condition."""
    bars = [k for k, part in enumerate(row) if part.kind == "bar"]
    if (whole := _pairing(row)) is not None:
        return whole
    halves = [(_pairing(row[:k]), replace(row[k], kind="operator"), _pairing(row[k + 1 :])) for k in bars[:_MAX_BARS]]
    found = [[*left, bar, *right] for left, bar, right in halves if left and right]
    if len(found) == 1 and len(bars) <= _MAX_BARS:
        return found[0]
    return [replace(part, kind="operator", text="∖") if part.kind == "bar" else part for part in row]


def _pairing(row: Row) -> Row | None:
    """A plain bar closes where it can."""
    stack: list[tuple[Part | None, list[Part]]] = [(None, [])]
    for part in row:
        opening, current = stack[-1]
        if part.kind != "bar":
            current.append(part)
            continue
        last = next((p for p in reversed(current) if p.kind not in ("gap", "space")), None)
        if opening and opening.text == part.text and last and (_ends_value(last) or last.text == "*"):
            stack.pop()
            stack[-1][1].append(_group(opening, current, part))
        elif part.scripted:
            return None
        else:
            if part.text == "|" and _between_bars(current):
                current.append(doubt(ambiguous("this row of bars", r"write \left| and \right|", part.start)))
            stack.append((part, []))
    return None if stack[1:] else stack[0][1]


def _ends_value(part: Part) -> bool:
    return part.text == "!" or part.kind not in ("operator", "function", "binder")


def _between_bars(before: Row) -> bool:
    """In |a| b |c|, the bars may as well pair around b."""
    for k, part in enumerate(reversed(before)):
        if is_group(part, "||"):
            return k > 0 and not part.scripted and _ends_value(before[-1])
        if part.kind == "operator" and part.text != "!":
            break
    return False


def _joined(row: Row) -> Row:
    """The row without its gaps and braces. They may separate two things, so they cannot be dropped between values."""
    if len(row) == 1 and row[0].kind == "braced" and not row[0].scripted:
        return row[0].rows[0]
    kept: list[Part] = []
    related = False
    for part, (following, relation_ahead) in zip(row, _ahead(row), strict=True):
        if part.kind == "braced" and part.rows[0] and not part.scripted and _idle(part.rows[0], kept, following):
            kept += part.rows[0]
        elif part.kind == "word" and part.text in BUILT_IN and following and following.kind != "operator":
            kept.append(replace(part, kind="function"))
        elif part.kind not in ("gap", "space"):
            kept.append(part)
            related = _related(part, related)
        elif kept and following and _ends_value(kept[-1]):
            value, in_chain = following.kind != "operator", related and relation_ahead
            if (value and (part.kind == "gap" or in_chain)) or (following.text in ("+", "-") and in_chain):
                advice = r"write ; between conditions, \cdot between factors, and no equation number"
                raise ambiguous("what follows this gap", advice, following.start)
    return kept


def _idle(inner: Row, before: Row, following: Part | None) -> bool:
    """Whether the formula means the same with brackets for these braces as with nothing."""
    last = before[-1] if before else None
    if (last and (last.kind == "function" or last.text == "/")) or has(inner, RELATIONS | _BREAKS):
        return False
    ends = not following or has([following], {"+", "-", *RELATIONS, *_BREAKS})
    if is_sum(inner) or has(inner[:1], ("+", "-")):
        return ends and (not last or has([last], {"+", *RELATIONS, *_BREAKS}))
    return ends or all(part.kind not in ("operator", "function", "binder", "gradient") for part in inner)


def _ahead(row: Row) -> list[tuple[Part | None, bool]]:
    """For each part the next one that is no gap, and whether a relation follows in that one's line and condition."""
    found: list[tuple[Part | None, bool]] = [(None, False)]
    related = False
    for part in reversed(row):
        related = _related(part, related and (part.kind != "gap" or part.text == "&"))
        found.append(found[-1] if part.kind in ("gap", "space") else (part, related))
    return found[-2::-1]


def _related(part: Part, so_far: bool) -> bool:
    """Whether the condition has a relation, once this part is passed."""
    return has([part], RELATIONS) or (so_far and not has([part], {*_BREAKS, "∀"}))
