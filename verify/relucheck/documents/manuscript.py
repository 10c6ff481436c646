"""A document with its links, and the result of each."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from relucheck.documents import cache
from relucheck.documents.context import Walk
from relucheck.documents.files import MARKDOWN, opened, stem
from relucheck.documents.links import Link, Linker, slug
from relucheck.documents.macros import Expander
from relucheck.documents.markdown import as_latex
from relucheck.documents.outcomes import Outcome
from relucheck.documents.outline import Outline
from relucheck.documents.questions import Question
from relucheck.documents.tokens import tokens_of
from relucheck.kernel import Verdict
from relucheck.report.results import ClaimResult


class _NotYet(Exception):
    """An outcome is not in the cache."""


class Manuscript:
    """A .tex or .md file, a folder or an archive. Reading it runs nothing, and decides nothing."""

    def __init__(self, source: str) -> None:
        self.files = files = opened(source)
        text = files.text(files.main)
        expander = Expander(
            files, tokens_of(as_latex(text) if files.main.lower().endswith(MARKDOWN) else text, files.main)
        )
        outline = Outline(list(expander))
        self.id = slug(stem(source)) or "document"
        self.title = outline.printed(outline.title) or stem(source)
        self.problems = [f"{self.path_of(place.file)}:{place.line}: {why}" for place, why in expander.problems]
        linker = Linker(outline, self.id, files.main)
        Walk(outline, linker).run()
        self.links, self.displays = linker.links, linker.displays
        self._outcomes: dict[str, Outcome] = {}

    def path_of(self, file: str) -> str:
        """A file's name as an editor can open it from here."""
        return (self.files.path / file).as_posix()

    def settled(self, id: str, *, search: bool = True) -> Outcome:
        """The outcome once no link that is refuted or suspect is among its hypotheses."""
        waiting = [id]
        while waiting:  # A proof may be longer than Python's stack.
            waiting += self._settle(self.links[waiting[-1]], search)
            if waiting[-1] in self._outcomes:
                waiting.pop()
        return self._outcomes[id]

    def _settle(self, link: Link, search: bool) -> list[str]:
        """Settle a link, or name the earlier links that must be settled first."""
        question = replace(link.question, doubt=link.question.doubt or next(iter(link.upsets), ""))
        while link.id not in self._outcomes:
            found = _outcome(link, question, search)
            if missing := [id for id in found.relies if id not in self._outcomes]:
                return missing
            if false := {id for id in found.relies if self._outcomes[id].is_flagged}:
                question = replace(question, hypotheses=tuple(h for h in question.hypotheses if not false & {*h.links}))
            else:
                self._outcomes[link.id] = self._inheriting(found)
        return []

    def _inheriting(self, found: Outcome) -> Outcome:
        """A proof that uses an earlier link takes that link on trust, unless it is proved too."""
        assumes = list(found.assumes)
        for id in found.relies if found.verdict == Verdict.PROVED else ():
            used = self._outcomes[id]
            assumes += [f"{self.id}/{id}"] if used.verdict == Verdict.UNKNOWN else used.assumes
        return replace(found, assumes=list(dict.fromkeys(assumes)))


def _outcome(link: Link, question: Question, search: bool) -> Outcome:
    if link.fault:
        return Outcome(Verdict.UNKNOWN, f"it was not read: {link.fault}")
    key = (question, link.laid_down)
    with suppress(TypeError):
        return Outcome(**cache.recalled(key))
    if not search:
        raise _NotYet
    from relucheck.documents.deciding import decided

    try:
        found = decided(question, link.laid_down)
    except Exception as error:  # One bad display costs only that display.
        if os.environ.get("RELUCHECK_TRACEBACK"):
            raise
        return Outcome(Verdict.UNKNOWN, f"relucheck itself failed on it ({type(error).__name__}: {error!s:.200})")
    cache.remember(key, vars(found))
    return found


@dataclass(frozen=True)
class Step:
    """One link of a manuscript, as a claim sees it."""

    manuscript: Manuscript
    id: str

    @property
    def declared(self) -> dict[str, Any]:
        """The fields of its result that do not depend on the check."""
        manuscript, link = self.manuscript, self.manuscript.links[self.id]
        return {
            "id": f"{manuscript.id}/{self.id}",
            "expected": Verdict.ASSUMED if link.laid_down else Verdict.PROVED,
            "section": link.section,
            "says": f"${' '.join(link.question.tex.split())}$",
            "hints": link.question.hints,
            "source": {"file": link.place.file, "line": link.place.line},
            "path": manuscript.path_of(link.place.file),
        }

    def result(self, *, search: bool = True) -> ClaimResult:
        start = time.perf_counter()
        found = vars(self.manuscript.settled(self.id, search=search))
        found = {name: value for name, value in found.items() if name != "relies"} | {
            "verdict": Verdict(found["verdict"])
        }
        return ClaimResult(**self.declared, **found, seconds=round(time.perf_counter() - start, 3))

    def known_result(self) -> ClaimResult | None:
        """The result, if it takes no search."""
        with suppress(_NotYet):
            return self.result(search=False)
        return None
