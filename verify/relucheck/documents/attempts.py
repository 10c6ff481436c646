"""A link as it is read, and attempts to decide it under some of its hypotheses."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from relucheck.api.proving import Result, decide
from relucheck.api.safeguards import is_vacuous
from relucheck.base import budget
from relucheck.base.errors import InputError
from relucheck.documents.comments import is_plain
from relucheck.documents.edits import sides
from relucheck.documents.questions import Hypothesis, Question
from relucheck.documents.signs import letters
from relucheck.kernel import Verdict
from relucheck.language import Statement, parse
from relucheck.latex.glossary import Glossary
from relucheck.latex.reading import read

VACUITY_WORK = 200_000
TRIMMING_WORK = 1_500_000
"""For all attempts to do without a hypothesis. A proof of a third of that is trimmed only if it takes one on trust."""


class Item(NamedTuple):
    """A hypothesis in the statement language."""

    text: str
    origin: Hypothesis | None = None
    """None if it only says that a term of the link exists."""

    @property
    def is_granted(self) -> bool:
        return self.origin is not None and self.origin.source in ("granted", "comment")


@lru_cache(maxsize=1 << 12)
def words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d][\w']*", text))


class Problem:
    """A link that is read together with these hypotheses. Raises `InputError` if the link has no reading."""

    def __init__(self, question: Question, hypotheses: Sequence[Hypothesis]) -> None:
        self.question, self.hypotheses = question, hypotheses
        glossary = Glossary(euclidean=question.euclidean, first_natural=question.first_natural)
        for tex, kind in question.evidence:
            glossary.declare(tex, kind) if kind else glossary.learn(tex)  # type: ignore[arg-type]
        for sign in question.introduced:
            if sign.letter in ("e", "\\pi") and not sign.subscript:
                glossary.declare(sign.letter, "number")
        in_tex = [h for h in hypotheses if h.source != "comment" or not is_plain(h.tex)]
        self.reading = reading = read(question.tex, glossary, [hypothesis.tex for hypothesis in in_tex])
        self.text, self.names = reading.text, frozenset(reading.legend).union(*map(_declared, reading.declarations))
        texts = dict(zip(in_tex, reading.hypotheses, strict=True))
        texts |= {h: h.tex if self._parses([Item(h.tex)]) else None for h in hypotheses if h not in texts}
        self.items = list({text: Item(text, h) for h in reversed(hypotheses) if (text := texts[h])}.values())[::-1]
        declared = {
            name + text[len(", ".join(_declared(text))) :] for text in reading.declarations for name in _declared(text)
        }
        declared |= {text.replace(" real", " in R").replace(" int", " in Z") for text in declared}
        self.items = [item for item in self.items if not declared.issuperset(item.text.split(" and "))]
        self.items = [item for item in self.items if not _IS_REAL.fullmatch(item.text)]
        self.defined = [Item(text) for text in reading.defined if all(text != item.text for item in self.items)]
        self.unread = [h for h in hypotheses if not texts[h] and not h.spare]
        self.spent = 0.0
        """The work of the last attempt."""
        self.parsed(self.defined)

    def parsable(self, items: Sequence[Item]) -> list[Item]:
        """Those that the statement language accepts. The others count as unread from now on."""
        refused = [] if not items or self._parses(items) else [item for item in items if not self._parses([item])]
        self.items = [item for item in self.items if item not in refused]
        self.unread += [item.origin for item in refused if item.origin and not item.origin.spare]
        return [item for item in items if item not in refused]

    def among(self, origins: Container[Hypothesis | None]) -> list[Item]:
        return [item for item in self.items if item.origin in origins]

    @property
    def numbers(self) -> frozenset[str]:
        """The names that stand for numbers."""
        return frozenset(name for text in self.reading.declarations if _NUMBER.search(text) for name in _declared(text))

    @property
    def sizes(self) -> frozenset[str]:
        """The names that the reading has added, for lengths."""
        return self.names - self.reading.legend.keys()

    def names_in(self, *texts: str) -> frozenset[str]:
        return self.names & frozenset[str]().union(*map(words, texts))

    def speaks_only_of(self, item: Item, names: frozenset[str]) -> bool:
        return self.names_in(item.text) - _bound(item.text) <= names

    def statement(self, items: Sequence[Item], conclusion: str | None = None) -> str:
        """With only the declarations that it needs."""
        parts = [item.text for item in items]
        needed = self.names_in(conclusion or self.text, *parts)
        for declaration in reversed(self.reading.declarations):
            if own := [name for name in _declared(declaration) if name in needed]:
                sort = declaration[_DECLARED.match(declaration).end() :]  # type: ignore[union-attr]
                parts.insert(0, ", ".join(own) + sort)
                needed |= self.names_in(sort)
        return " => ".join(filter(None, ["; ".join(parts), conclusion or self.text]))

    def parsed(self, items: Sequence[Item], conclusion: str | None = None) -> Statement:
        with budget.limit(work=2_000_000):
            return parse(self.statement(items, conclusion))
        raise InputError("it is too large when it is written out")

    def _parses(self, items: Sequence[Item]) -> bool:
        with suppress(InputError):
            return bool(self.parsed(items))
        return False

    def attempt(self, items: Sequence[Item], work: float, conclusion: str | None = None) -> Result:
        """A proof from hypotheses that contradict each other has the verdict `unknown`, and is marked `vacuous`."""
        result = self._searched(items, work, conclusion)
        if result and result.certificate and is_vacuous(result.certificate.statement, VACUITY_WORK):
            return Result(result.statement, Verdict.UNKNOWN, "its hypotheses contradict each other", vacuous=True)
        return result

    def _searched(self, items: Sequence[Item], work: float, conclusion: str | None) -> Result:
        text = self.statement(items, conclusion)
        result = Result(text, Verdict.UNKNOWN, "it is too large when it is written out")
        with budget.limit(work=work) as meter:
            try:
                result = decide(parse(text), self.question.hints, work, vacuity=False)
            except InputError as error:
                result = Result(text, Verdict.UNKNOWN, str(error).partition("\n")[0])
        self.spent = work - meter.work
        return result

    def fewest(
        self, items: Sequence[Item], proof: Result, conclusion: str | None = None, beside: Sequence[Item] = ()
    ) -> tuple[list[Item], Result]:
        """The hypotheses that the proof needs. Those that would have to be taken on trust go first."""
        kept, work, left = list(items), max(1.2 * self.spent, 60_000), float(TRIMMING_WORK)
        if any(item.origin and not item.is_granted for item in items):
            left = max(left, 3 * self.spent)
        elif self.spent > left / 3:
            return kept, proof
        own = self.names_in(conclusion or self.text) | self.numbers
        ordered = sorted(items, key=lambda item: (item.is_granted, self.names_in(item.text) <= own))
        far = [item for item in items if not self.names_in(item.text) <= own]
        groups, tried = [ordered, [item for item in items if not item.is_granted], far], [kept]
        if len(items) > 5:
            groups += [ordered[k : k + 3] for k in range(0, len(items), 3)]
        for group in [*groups, *([item] for item in ordered)]:
            if left > 0 and (rest := [item for item in kept if item not in group]) not in tried:
                tried.append(rest)
                if result := self._searched([*beside, *rest], work, conclusion):
                    kept, proof, work = rest, result, max(1.2 * self.spent, 60_000)
                left -= self.spent
        return kept, proof

    def nearest(self, items: Sequence[Item]) -> list[Item]:
        """First those that share most signs with the part in which the two sides differ."""
        left, right = (Counter(re.findall(r"[^\W\d][\w']*", side)) for side in sides(self.text))
        own, changed = self.names_in(self.text), self.names & {*(left - right), *(right - left)}

        def distance(item: Item) -> float:
            names = self.names_in(item.text) - _bound(item.text)
            return len(names - own) - len(names & changed) - (" == " in item.text) + len(item.text) / 400

        return sorted(items, key=distance)

    def useful(self, items: Sequence[Item]) -> list[Item]:
        """Without those that only describe a sign of which nothing else speaks. A proof gains nothing from them."""
        kept = list(items)
        for item in [*reversed(items), *reversed(items)]:
            others = self.names_in(self.text, *(other.text for other in kept if other is not item))
            lone = self.names_in(item.text) - others - _bound(item.text)
            is_idle = lone & self.reading.arbitrary or item.text.partition(" == ")[0] in lone
            if is_idle and item in kept and item.origin and item.origin.source != "comment":
                kept.remove(item)
        return kept

    def connected(self, items: Sequence[Item]) -> list[Item]:
        """Those that can bear on the link. An assertion about a sign that occurs nowhere else seldom does."""
        items = list(items)
        for item in [item for item in items if not item.is_granted and item.origin]:
            others = self.names_in(self.text, *(other.text for other in items if other is not item))
            if not self.names_in(item.text) <= others | _bound(item.text):
                items.remove(item)
        about = self.names_in(self.statement([]))
        for _ in range(4):
            about = about.union(*(names for item in items if (names := self.names_in(item.text)) & about))
        return [item for item in items if self.names_in(item.text) & about or not self.names_in(item.text)]

    def legend(self, statement: str) -> dict[str, str]:
        return {name: tex for name, tex in self.reading.legend.items() if name in words(statement)}

    def letter_of(self, name: str) -> str:
        return min(letters(self.reading.legend.get(name, name).partition("_")[0]), default=name)


_NUMBER = re.compile(r"^[^(]* (?:real|int)\b")
_IS_REAL = re.compile(r"all\([\w']+\(\w+\) in R for \w+ in [\w^.]+\)")
_DECLARED = re.compile(r"[\w']+(?:, [\w']+)*")


def _declared(declaration: str) -> list[str]:
    return found[0].split(", ") if (found := _DECLARED.match(declaration)) else []


def _bound(text: str) -> set[str]:
    return set(re.findall(r"\bfor ([\w']+) in", text))
