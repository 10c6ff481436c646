"""What the letters of a formula stand for: which are variables, which are functions, and what an index adds."""

import re
from collections import Counter
from collections.abc import Collection

from relucheck.language.syntax import GREEK, spelled
from relucheck.latex.layout import Part, Row, rows
from relucheck.latex.tokens import Fault, ambiguous

_WORDS = {*GREEK, "eps", "false"} - {"ell"}
_FONT = re.compile(r"\\(mathit|textit|mathsf)")


def is_name(part: Part) -> bool:
    return part.kind in ("name", "word")


def is_round(part: Part | None) -> bool:
    return part is not None and part.kind == "group" and part.text == "()"


def is_single(row: Row) -> bool:
    """Whether the row is one name or number, which needs no brackets as a factor."""
    return len(row) == 1 and row[0].kind in ("name", "word", "number") and not row[0].above


def name_of(part: Part) -> str:
    """The name in the statement language of a letter with its index and its primes."""
    for sign in part.below or ():
        if sign.scripted or sign.kind in ("operator", "series") or not sign.text.isalnum():
            raise Fault(f"the index of {part.text} must be a whole number or letters", sign.start)
    index = "".join(sign.text for sign in part.below or ())
    return part.text + f"_{index}" * bool(index) + "'" * part.primes


class Names:
    """A survey of how each name is used in one formula. Raises `Fault` if a name may mean two things."""

    def __init__(self, text: str, whole: Row, given: Collection[str]) -> None:
        self.variables: set[str] = set()
        """The names that occur without a round bracket after them."""
        self.functions: set[str] = set()
        self.complete: set[str] = set()
        """The names that occur without a factor after them."""
        self.vectors: set[str] = set()
        self.defined = set(given) | _undeclared(whole)
        """The names whose value is given or defined, and may be of any kind."""
        self.letters = {part.text for row in rows(whole) for part in row if is_name(part)}
        uses = [(part, row[k + 1 : k + 3]) for row in rows(whole) for k, part in enumerate(row) if is_name(part)]
        for part, after in uses:
            self._note(name_of(part), part, after)
        for row in rows(whole):
            self._note_vectors(row)
        spellings: dict[str, object] = {}
        for part, _ in uses:
            self._check_index(part)
            looks = [_look(text, sign) for sign in (part, *(part.below or ()))]
            if spellings.setdefault(name_of(part), looks) != looks and part.text != "e":
                raise Fault(f"{name_of(part)} is written in two ways, which may be two names: use one", part.start)
            if part.kind == "word" and (part.text in ("d", "i", "pi") or spelled(part.text) != part.text):
                raise Fault(f"an upright {part.text} is not read: it is not the name of a variable", part.start)
        self._check_labels(whole)
        _check_words([part for part, _ in uses], any(part.text == "=>" for part in whole), given)

    def _note(self, name: str, part: Part, after: Row) -> None:
        first = after[0] if after else None
        if first and is_round(first) and not part.above:
            inside = first.rows[0]
            if is_single(inside) or any(sign.text == "," for sign in inside):
                self.functions.add(name)
        elif first and first.text == "function":
            self.functions.add(name)
        else:
            self.variables.add(name)
        if not first or first.kind == "operator":
            self.complete.add(name)
        if first and first.text == ":=":
            self.defined.add(name)

    def _note_vectors(self, row: Row) -> None:
        r"""The names before `\in` and a power of a set."""
        for k, part in enumerate(row[:-1]):
            if part.kind == "operator" and part.text == "in" and row[k + 1].above:
                before = list(row[:k])
                while before and (is_name(before[-1]) or before[-1].text in (",", "int")):
                    self.vectors |= {name_of(sign) for sign in [before.pop()] if is_name(sign)}

    def _check_index(self, part: Part) -> None:
        """An index is part of a name only if it does not vary."""
        if part.below and (part.text in self.vectors or {sign.text for sign in part.below} & self.variables):
            advice = f"an index that varies is not read, and the entries of a vector are {part.text}[0], {part.text}[1]"
            raise ambiguous(f"the index of {part.text}", advice, part.start)

    def _check_labels(self, whole: Row) -> None:
        """A word or a T that occurs only as an exponent may be a label, or a transpose."""
        parts = [part for row in rows(whole) for part in row]
        raised = [part.above[0] for part in parts if is_name(part) and part.above and is_single(part.above)]
        lower = Counter(part.text for part in parts) - Counter(part.text for part in raised)
        for part in raised if any(part.text == "=>" for part in whole) else ():
            if (part.kind == "word" or part.text == "T") and not (lower[part.text] or part.text in self.defined):
                raise ambiguous(f"the raised {part.text}", "declare an exponent, or lower a label", part.start)

    def is_function(self, name: str) -> bool:
        """Whether a round bracket after the name holds its arguments."""
        return name in self.functions or name not in {*self.variables, "e", "pi"}


def _undeclared(whole: Row) -> set[str]:
    """The names that are in no hypothesis and are no index of a sum, so that they must be given."""
    arrow = next((k for k, part in enumerate(whole) if part.text == "=>"), len(whole))
    before, after = ([part for row in rows(side) for part in row] for side in (whole[:arrow], whole[arrow:]))
    indices = [part.below[0] for part in after if part.kind == "series" and part.below]
    return set(map(name_of, filter(is_name, after))) - set(map(name_of, filter(is_name, [*before, *indices])))


def _look(text: str, part: Part) -> object:
    """What tells apart two signs that have the same name in the statement language."""
    font = _FONT.match(text, part.start)
    return part.text if part.kind != "word" else (part.text, font and font[1][-2:])


def _check_words(names: list[Part], declares: bool, known: Collection[str]) -> None:
    """Letters side by side are a product, so those that seem to spell a word are refused."""
    runs: list[list[Part]] = []
    for part in sorted(names, key=lambda part: part.start):
        if part.kind == "name" and part.end == part.start + 1:
            if runs and runs[-1][-1].end == part.start:
                runs[-1].append(part)
            else:
                runs.append([part])
    words = ["".join(part.text for part in run) for run in runs]
    homes = {letter: {word for word in set(words) if letter in word} for letter in set("".join(words))}
    for word, run in zip(words, runs, strict=True):
        private = [letter for letter in set(word) if homes[letter] == {word} and letter not in known]
        suspect = declares and len(private) > 1 and (len(word) > 2 or run[-1].scripted)
        if len(word) > 1 and (suspect or word in _WORDS or word in known):
            raise ambiguous(word, rf"write \mathrm{{{word}}} for one name, or spaces between factors", run[0].start)
