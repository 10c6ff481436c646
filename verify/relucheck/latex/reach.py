"""Which variables a sum, an extremum or a quantifier binds, and how far it reaches."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from relucheck.latex.parts import (
    Part,
    Row,
    everything,
    has,
    is_group,
    is_name,
    is_round,
    letters,
    rows,
    spelling,
    split,
)
from relucheck.latex.signs import RELATIONS
from relucheck.latex.terms import Opaque
from relucheck.latex.tokens import Fault, ambiguous

INDEX_LETTERS = {*"ijklmnrstdpKLMNT", "ell", "τ"}
MEASURES = {*"μνρλPQ", "pi", "prob"}
_BELOW, _ABOVE = ("<", "<="), (">", ">=")


@dataclass(frozen=True)
class Range:
    variable: Part
    within: Row = ()
    """Its set."""
    low: Row = ()
    high: Row = ()
    ends: str = "[]"
    """Which bounds it may attain, as the brackets of an interval. It is = for whole numbers from low to high."""


@dataclass
class Ranges:
    ranges: list[Range] = field(default_factory=list)
    conditions: list[Row] = field(default_factory=list)

    def binds(self, part: Part) -> bool:
        return any(spelling([each.variable]) == spelling([part]) for each in self.ranges)


def is_binder(part: Part) -> bool:
    return part.kind == "binder" or (part.kind == "function" and part.text in ("max", "min") and bool(part.below))


def _is_variable(row: Row) -> bool:
    return len(row) == 1 and is_name(row[0]) and not any(sign.kind == "number" for sign in row[0].above or ())


def ranges_of(row: Row, top: Row = (), outer: Collection[str] | None = None) -> Ranges:
    """What stands under a sum, or after a quantifier. `top` stands above it, and the `outer` letters are bound."""
    (first, *after), _ = split(row, (":", "|"))
    items, found, waiting = split(first, (",", ";"))[0], Ranges(), list[Part]()
    while items:
        item = items.pop(0)
        item = item[1:] if has(item[:1], ("∀",)) else item
        sides, signs = split(item, RELATIONS)
        relations = [sign.text for sign in signs]
        new = _is_variable(sides[0]) and not found.binds(sides[0][0])
        if new and not signs:
            waiting.append(item[0])
            continue
        if (
            new
            and relations == ["=="]
            and (dots := next((k for k in (0, 1) if has((items[k:] or [()])[0], "…")), None)) is not None
        ):
            if not items[dots + 1 :] or (dots and spelling([*sides[1], *items[0]]) not in ("0 1", "1 2")):
                raise Opaque("this range is not read", item[0].start)
            each, items = Range(item[0], (), sides[1], items[dots + 1], "="), items[dots + 2 :]
        elif new and relations == ["=="] and top:
            each = Range(item[0], (), sides[1], top, "=")
        elif new and relations == ["in"]:
            each = Range(item[0], sides[1])
        elif len(sides) == 3 and _is_variable(sides[1]) and set(relations) <= set(_BELOW) and not found.ranges:
            ends = ("[" if relations[0] == "<=" else "(") + ("]" if relations[1] == "<=" else ")")
            each = Range(sides[1][0], (), sides[0], sides[2], ends)
        elif new and len(signs) == 1 and relations[0] in (*_BELOW, *_ABOVE, "!=", "∉") and _is_fixed(sides[1], outer):
            each = Range(item[0], (), sides[1], (), "[)" if relations[0] == ">=" else "()")
            if relations[0] not in _ABOVE:
                each = Range(item[0])
                found.conditions += [[name, *item[1:]] for name in (*waiting, item[0])]
        else:
            found.ranges += [Range(name) for name in waiting or ([] if found.ranges else _constrained(item))]
            found.conditions.append(item)
            waiting = []
            continue
        found.ranges += [replace(each, variable=name) for name in (*waiting, each.variable)]
        waiting = []
    found.ranges += map(Range, waiting)
    found.conditions += [item for part in after for item in split(part, (",",))[0]]
    if not found.ranges or not all(found.conditions) or (top and found.ranges[0].ends != "="):
        raise Opaque("this range is not read", row[0].start if row else 0)
    return found


def _is_fixed(bound: Row, outer: Collection[str] | None) -> bool:
    r"""In `\sum_{i \ne j}` the j may be bound too, unless it is bound already."""
    return outer is None or not (_is_variable(bound) and bound[0].text in "ijklxyuvzst" and bound[0].text not in outer)


def _constrained(item: Row) -> list[Part]:
    r"""The variables of `\|w\| \le B`, and of `(i, j) \in E`."""
    sides, signs = split(item, RELATIONS)
    members = split(sides[0][0].rows[0], (",",))[0] if len(sides[0]) == 1 and is_group(sides[0][0], "()") else []
    if [sign.text for sign in signs] == ["in"] and members and all(map(_is_variable, members)):
        return [member[0] for member in members]
    inside = sides[0][0].rows[0] if len(sides[0]) == 1 and is_group(sides[0][0], "‖‖", "||") else ()
    if len(signs) != 1 or not _is_variable(inside):
        raise Opaque("this range is not read", item[0].start if item else 0)
    return [inside[0]]


def implied_index(body: Row) -> Row:
    """The index of a sum that names none: the one letter that is lowered in its terms."""
    lowered = [part for name in everything(body) if is_name(name) for part in everything(name.below or ())]
    found = {part.text: part for part in lowered if is_name(part)}
    return list(found.values()) if len(found) == 1 and found.keys() <= set("ijkt") else []


def variables(binder: Part, body: Row = ()) -> list[Part]:
    """The signs that the binder may bind."""
    below = binder.below or (implied_index(body) if binder.text in ("sum", "prod") else ())
    try:
        return [each.variable for each in ranges_of(below, binder.above or (), ()).ranges]
    except Fault:
        clauses = (split(item, ("∼", "→", "in", "=="))[0][0] for item in split(below, (",",))[0])
        return [part for clause in clauses for row in rows(clause, indices=False) for part in row if is_name(part)]


def mentions(row: Row, variable: Part) -> bool:
    """Whether the variable itself is free in the row."""
    tex = spelling([replace(variable, above=None)])
    for k, part in enumerate(row):
        if is_binder(part) and tex in (spelling([replace(x, above=None)]) for x in variables(part, row[k + 1 :])):
            return False
        if is_name(part) and spelling([replace(part, above=None)]) == tex:
            return True
        if any(mentions(inner, variable) for inner in (*part.rows, part.below, part.above) if inner):
            return True
    return False


class Differential(NamedTuple):
    r"""`dx`, `d\mu(x)`, `\mu(dx)` or `d\mu`, and where it stands in its row."""

    start: int
    end: int
    variable: Part
    measure: Part | None = None


def differential(row: Row) -> Differential | None:
    """What ends the integral before this row."""
    depth = 1
    for k, part in enumerate(row):
        depth += part.kind == "binder" and part.text == "integral"
        if found := _differential_at(row, k):
            depth -= 1
            if not depth:
                return found
    return None


def _differential_at(row: Row, k: int) -> Differential | None:
    def is_d(part: Part) -> bool:
        return is_name(part) and part.text == "d" and not part.scripted

    first, second, third = (*row[k : k + 3], None, None)[:3]
    if not (first and second):
        return None
    if is_round(second) and len(inside := second.rows[0]) == 2 and is_d(inside[0]) and is_name(inside[1]):
        return None if second.scripted or first.letter not in MEASURES else Differential(k, k + 2, inside[1], first)
    if not is_d(first) or not (is_name(second) or second.text == "prob"):
        return None
    if third and is_round(third) and not third.scripted and _is_variable(third.rows[0]):
        return Differential(k, k + 3, third.rows[0][0], second)
    if second.letter in ("μ", "ν", "P", "Q", "prob") and not mentions(row[:k], second):
        return Differential(k, k + 2, Part("name", "ω", second.start, second.end, r"\omega"), second)
    return Differential(k, k + 2, second)


def addends(row: Row, whole: Row) -> list[tuple[Part | None, Row]]:
    """The terms of a sum, with their signs. A binder takes in the later terms that have its variable."""
    found: list[tuple[Part | None, list[Part]]] = [(None, [])]
    for part in row:
        last = found[-1][1][-1] if found[-1][1] else None
        if has([part], ("+", "-", "±")) and (
            last.kind != "operator" or last.text in "!…" if last else not found[-1][0]
        ):
            found.append((part, []))
        else:
            found[-1][1].append(part)
    found, merged = found[not found[0][1] :], list[tuple[Part | None, Row]]()
    while found:
        sign, term = found.pop(0)
        for _ in range(_taken(term, [later for _, later in found], whole)):
            plus, later = found.pop(0)
            term += [*filter(None, [plus]), *later]
        merged.append((sign, term))
    return merged


def _taken(term: Row, later: list[list[Part]], whole: Row) -> int:
    count = 0
    for k, part in enumerate(term if later else ()):
        body = term[k + 1 :]
        closed = part.text in ("expect", "prob", "variance") and is_group(body[0] if body else None, "[]", "()", "{}")
        if is_binder(part) and not closed:
            count = max(count, _reach(part, body, later, whole))
    return count


def _reach(binder: Part, body: Row, later: list[list[Part]], whole: Row) -> int:
    """How many of the later terms belong to the binder."""
    unclear = ambiguous(
        f"where the {binder.text} ends", "put brackets around its terms, or around all of it", binder.start
    )
    if binder.text == "integral":
        for count in range(len(later) + 1):
            if differential([*body, *(part for term in later[:count] for part in term)]):
                return count
        raise unclear
    bound, count = variables(binder, body), 0
    if binder.text == "other":
        raise unclear
    if not bound and binder.text not in ("expect", "prob", "variance") and not any(map(is_binder, later[0])):
        raise unclear
    unseen = bound and binder.text in ("sup", "inf", "max", "min") and not letters(bound) & letters(body)
    bracketed = len(body) == 1 and is_group(body[0], "()", "[]", "{}")
    if unseen and body and not (bracketed or is_binder(body[-1]) or any(map(is_binder, later[0]))):
        raise unclear
    for variable in bound:
        for k, term in enumerate(later, 1):
            if mentions(term, variable):
                count = max(count, k)
            elif any(is_binder(part) and variable.letter in letters(part.below or ()) for part in term):
                break
            elif variable.letter in letters(term) and not mentions(body, variable):
                raise unclear
    following = later[count] if later[count:] else None
    adds = binder.text in ("sum", "prod") and following is not None and not any(map(is_binder, following))
    if adds and (count or binder.text == "prod" or not letters(later[count])) and not (bracketed and not count):
        raise unclear
    if count and (spelling(body) in map(spelling, later) or any(_is_free(x, whole) for x in bound)):
        raise unclear
    return count


def _is_free(variable: Part, whole: Row) -> bool:
    return any(mentions(side, variable) for side in split(whole, RELATIONS | {"=>", ";"})[0])
