"""How formulas use their letters, as far as that can be seen before they are read."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields

from relucheck.language.syntax import GREEK, spelled
from relucheck.latex.parts import (
    Part,
    Row,
    everything,
    has,
    is_group,
    is_name,
    is_round,
    is_single,
    letters,
    rows,
    spelling,
)
from relucheck.latex.signs import COMPARISONS
from relucheck.latex.tokens import Fault, ambiguous

_WORDS = {*GREEK, "eps", "false"} - {"ell"}
_ARITHMETIC = {"+", "-", "*", "/", "<", "<=", ">", ">=", "int", "real"}


def head(part: Part) -> str:
    """A name with its decorations and primes."""
    return part.written + "'" * part.primes


def stem(part: Part) -> str:
    """A name with its labels. Indices that are letters do not count."""
    varies = any(sign.kind == "name" for sign in everything(part.below or ()))
    return head(part) + ("_·" if varies else f"_{{{spelling(part.below)}}}" if part.below else "")


def name_of(part: Part) -> str:
    """The name in the statement language of a letter with its index and its primes."""
    index = "".join(sign.text for sign in everything(part.below or ()) if sign.kind != "operator")
    index = "".join(c for c in index if c.isalnum() and (c.isascii() or c in GREEK.values()))
    star = "_star" * any(sign.text in ("*", "∘") for sign in part.below or ())
    return part.text + f"_{index}" * bool(index) + star + "'" * part.primes


@dataclass
class Usage:
    called: set[str] = field(default_factory=set)
    """The stems before a round bracket that holds one sign, or a list."""
    alone: set[str] = field(default_factory=set)
    """The stems that occur without a round bracket after them."""
    operands: set[str] = field(default_factory=set)
    """The stems that are added, multiplied or compared. With a raised index they end in ^."""
    complete: set[str] = field(default_factory=set)
    """The stems that occur without a factor after them."""
    iterated: set[str] = field(default_factory=set)
    r"""The heads whose raised signs count steps, as in `x^0` and `x^{t+1} = ...`."""
    numbered: set[str] = field(default_factory=set)
    """The heads with a raised 1, so that a raised 2 is no square."""
    sets: set[str] = field(default_factory=set)
    vectors: set[str] = field(default_factory=set)
    r"""The heads before `\in` and a power of a set."""
    subjects: set[str] = field(default_factory=set)
    """The letters that are decorated, indexed, called or said to be something, so that e and pi are no constants."""
    complex: set[str] = field(default_factory=set)
    operators: set[str] = field(default_factory=set)
    """The stems of maps that need not be linear, so that `T x` is no product."""
    norms: set[str] = field(default_factory=set)
    """The indices of norms."""

    def add(self, other: "Usage") -> None:
        for each in fields(self):
            getattr(self, each.name).update(getattr(other, each.name))

    def note(self, whole: Row) -> None:
        arithmetic = {id(row) for part in everything(whole) if part.kind in ("fraction", "root") for row in part.rows}
        arithmetic |= {id(part.above) for part in everything(whole) if not is_name(part) or part.text == "e"}
        ranges = {id(part.below) for part in everything(whole)}
        for row in rows(whole, indices=False):
            for k, part in enumerate(row):
                if is_name(part):
                    counts = id(row) not in ranges and not has(row, ("∘", "→", "∼"))
                    self._note_name(part, row[max(k - 1, 0) : k], row[k + 1 : k + 3], counts, id(row) in arithmetic)
                elif is_group(part, "‖‖"):
                    self.norms.add(spelling(part.below or ()))
                elif has([part], ("in", "∉")) and row[k + 1 :]:
                    self._note_member(row[:k], row[k + 1])
                elif is_round(part) and part.above and len(inside := part.rows[0]) == 1 and inside[0].above:
                    self.iterated.update([head(inside[0])] * bool(letters(inside[0].above)))

    def _note_name(self, part: Part, before: Row, after: Row, counts: bool, arithmetic: bool) -> None:
        key, first = stem(part), after[0] if after else None
        raised = spelling(part.above or ())
        if first and is_round(first) and not part.above:
            if is_single(first.rows[0]) or has(first.rows[0], (",", ";", "|")):
                self.called.add(key)
        elif first and first.text == "function":
            self.called.add(key)
        else:
            self.alone.add(key)
            beside = [sign for sign in (*before, *after[:1]) if sign.kind != "operator" or sign.text in _ARITHMETIC]
            operated = before and before[0].kind in ("binder", "gradient", "mark", "word")
            plain = not raised or (raised.isdigit() and not is_round(first))
            if counts and plain and not operated and (beside or arithmetic or raised):
                self.operands.add(key)
            if counts and not plain and not operated and beside and not is_round(first):
                self.operands.add(f"{key}^")
        if not first or first.kind == "operator":
            self.complete.add(key)
        steps = part.above and has(part.above[1:], ("+",)) and not before and has(after[:1], ("==", ":=", "≈"))
        raised = "" if key in ("L", "C") else raised  # L^1 and C^0 are spaces.
        if raised in ("0", "1") or steps:
            self.iterated.add(head(part))
        if raised == "1":
            self.numbered.add(head(part))
        said = not part.above and has(before or after[:1], ("∀", ",") if before else ("in", ":=", "∼", ":", ","))
        if part.base or part.below or part.primes or key in self.called or said:
            self.subjects.add(part.letter)
        if has([*before, *after[:1]], ("∪", "∩")) or any("subset" in sign.written for sign in (*before, *after[:1])):
            self.sets.add(key)

    def _note_member(self, before: Row, container: Part) -> None:
        names, before = list[Part](), list(before)
        while before and (is_name(before[-1]) or before[-1].text in (",", "int", "…")):
            names += filter(is_name, [before.pop()])
        if container.written == r"\mathbb{C}":
            self.complex.update(map(stem, names))
        elif container.above and (container.kind != "name" or container.letter == "R"):
            self.vectors.update(head(name) for name in names if not (name.below or name.above))
        elif is_name(container):
            self.sets.add(stem(container))
        else:
            self.operands.update(map(stem, names) if container.kind == "constant" or container.text != "{}" else ())


def counters(whole: Iterable[Row]) -> set[str]:
    """The letters that count the terms of a sum or a product."""
    series = (part for row in whole for part in everything(row) if part.kind == "binder" and part.below)
    return {part.below[0].text for part in series if part.below and part.above and has(part.below[1:2], ("==",))}


def indexed(whole: Collection[Row], usage: Usage) -> set[str]:
    """The heads with an index that varies. Any other index is part of a name."""
    found = set(usage.vectors)
    lines = [row for formula in whole for row in rows(formula, indices=False)]
    variables = {part.text for row in lines for part in row if is_name(part) and not part.below}
    if any(has(row, ("…",)) or any(part.kind == "binder" and not part.below for part in row) for row in lines):
        variables |= {*"ijktnmdT"}
    for row in (row for formula in whole for row in rows(formula)):
        for part in filter(is_name, row):
            below = part.below or ()
            found.update([head(part)] * bool(has(below, ("+", "-")) or letters(below) & variables))
    return found


def defined(whole: Row) -> set[str]:
    """The names that a statement defines, or binds in the words of the statement language."""
    found = set[str]()
    for row in rows(whole):
        for k, part in enumerate(row):
            after = [sign for sign in row[k + 1 : k + 3] if not is_round(sign)]
            if is_name(part) and (has(after[:1], (":=", "function")) or has(row[max(k - 1, 0) : k], ("for",))):
                found |= {name_of(part), *[part.text] * bool(part.below and has(part.below, "+"))}
    return found


def check_words(whole: Row, known: Collection[str]) -> None:
    """Letters side by side are a product, so those that seem to spell a word are refused."""
    names = [part for row in rows(whole, indices=False) for part in row if is_name(part)]
    for part in names:
        if part.kind == "word" and (part.text in ("i", "pi") or spelled(part.text) != part.text):
            raise Fault(f"an upright {part.text} is not read: it is not the name of a variable", part.start)
    found = runs(names)
    words = ["".join(part.text for part in run) for run in found]
    homes = {letter: {word for word in set(words) if letter in word} for letter in set("".join(words))}
    for word, run in zip(words, found, strict=True):
        private = [letter for letter in set(word) if homes[letter] == {word} and letter not in known]
        suspect = has(whole, ("=>",)) and len(private) > 1 and (len(word) > 2 or run[-1].scripted)
        if len(word) > 1 and (suspect or word in _WORDS or word in known):
            raise ambiguous(word, rf"write \mathrm{{{word}}} for one name, or spaces between factors", run[0].start)


def runs(parts: Iterable[Part]) -> list[list[Part]]:
    """The runs of letters with nothing between them."""
    found: list[list[Part]] = []
    for part in sorted(parts, key=lambda part: part.start):
        if part.kind == "name" and part.end == part.start + 1:
            if found and found[-1][-1].end == part.start:
                found[-1].append(part)
            else:
                found.append([part])
    return found


def is_statement(row: Row) -> bool:
    return has(row, COMPARISONS | {"in", "∉"})
