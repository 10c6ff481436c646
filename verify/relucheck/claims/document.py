"""A LaTeX or Markdown document as a paper, whose claims are the links of its displays."""

import os
from dataclasses import replace

from relucheck.base.errors import InputError
from relucheck.claims.model import Claim
from relucheck.claims.paper import Paper
from relucheck.documents.manuscript import Manuscript, Step
from relucheck.report.findings import Note, Outline
from relucheck.report.numbered import Numbered


class Document(Paper):
    """The paper in a .tex or .md file, in a folder, or in an archive."""

    def __init__(self, source: str | os.PathLike[str]) -> None:
        self.manuscript = manuscript = Manuscript(os.fspath(source))
        super().__init__(manuscript.id, manuscript.title)
        self.origin = os.fspath(source)
        if not manuscript.links:
            raise InputError("\n".join([f"{source} has no displayed equation or inequality", *manuscript.problems[:5]]))
        for id in manuscript.links:
            declared = (step := Step(manuscript, id)).declared
            self.entries.append(Claim(id, declared["says"], expected=declared["expected"], step=step))
        self.entries += [Note(f"note-{k}", problem) for k, problem in enumerate(manuscript.problems, 1)]

    def numbered(self) -> list[Numbered]:
        """An id holds a label, which is not the number. The report takes the results from the displays."""
        return []

    def outline(self, origin: str) -> Outline:
        return replace(super().outline(origin), displays=self.manuscript.displays)
