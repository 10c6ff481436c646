"""LaTeX's counters, so that theorems and equations have the numbers under which they are printed."""

import re
from collections import Counter
from string import ascii_uppercase
from typing import NamedTuple

from relucheck.documents.elements import Kind

SECTIONS = ("chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")

_TITLES = {
    "Theorem": "th(eore)?m|theo",
    "Lemma": "lem(ma?)?",
    "Proposition": "prop(osition)?",
    "Corollary": "cor(o|ollary)?",
    "Claim": "claim|clm",
    "Fact": "fact",
    "Definition": "def(n|i|inition)?",
    "Assumption": "ass(um|ump|umption)?|asm|asmp",
    "Setting": "setting",
    "Condition": "cond(ition)?",
    "Conjecture": "conj(ecture)?",
    "Remark": "rem(ark)?|rmk",
    "Example": "example|exmp",
    "Exercise": "exercise",
}
_AFFIXED = "(?i)(?:my|main|boxed|tcb|informal|named|re|rep)?(?:{})(?:box|env)?"
_KINDS: dict[Kind, str] = {
    "statement": "theorem|lemma|proposition|corollary|claim|fact|observation|result",
    "assumption": "assumption|setting|condition|hypothes|framework|convention|notation|model",
    "definition": "definition",
    "question": "conjecture|problem|question|exercise",
    "proof": "proof",
}


class Theorem(NamedTuple):
    """An environment like `theorem`."""

    title: str
    counter: str | None

    @property
    def kind(self) -> Kind:
        return next((kind for kind, words in _KINDS.items() if re.search(words, self.title.lower())), "remark")


def usual_theorem(environment: str) -> Theorem | None:
    """The class of a journal defines these, and it is seldom among the files."""
    name = environment.removesuffix("*")
    title = next((title for title, names in _TITLES.items() if re.fullmatch(_AFFIXED.format(names), name)), None)
    return Theorem(title, name if name == environment else None) if title else None


class Counters:
    def __init__(self) -> None:
        self.values: Counter[str] = Counter()
        self.parents = {"subsection": "section", "subsubsection": "subsection"}
        self.aliases: dict[str, str] = {}
        self.lettered: str | None = None

    def have_chapters(self) -> None:
        self.parents = {"section": "chapter", "equation": "chapter"} | self.parents

    def begin_appendix(self) -> None:
        self.lettered = self.parents.get("section", "section")
        self.values[self.lettered] = 0

    def step(self, name: str) -> str:
        name = self.aliases.get(name, name)
        self.values[name] += 1
        for other in self.values:
            if name in self._lineage(other)[:-1]:
                self.values[other] = 0
        return ".".join(map(self._printed, self._lineage(name)))

    def _lineage(self, name: str) -> list[str]:
        names = [name]
        while names[0] in self.parents and self.parents[names[0]] not in names:
            names.insert(0, self.parents[names[0]])
        return names

    def _printed(self, name: str) -> str:
        return ascii_uppercase[(self.values[name] - 1) % 26] if name == self.lettered else str(self.values[name])
