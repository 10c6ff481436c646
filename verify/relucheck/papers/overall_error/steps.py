"""The scalar steps of the proofs, as claims `step/<id>`.

The id `eN` is a link of display (N), and `fN` a fact that is quoted beside it. The others are named after a statement.
Positive factors that both sides share are left out, and sums of three terms are compared term by term.
"""

from collections.abc import Sequence
from typing import NamedTuple

from relucheck import Section


class Step(NamedTuple):
    """A conclusion, whose control has `new` for the last `old` in it."""

    id: str
    conclusion: str
    old: str
    new: str
    hints: Sequence[str] = ()


def statement(hypotheses: str, conclusion: str) -> str:
    return f"{hypotheses} => {conclusion}" if hypotheses else conclusion


def steps(section: Section, says: str, hypotheses: str, *rows: Step, mark: str | None = None) -> None:
    """Declare the steps of one argument."""
    for row in rows:
        before, after = row.conclusion.rsplit(row.old, 1)
        section.claim(
            f"step/{row.id}",
            statement(hypotheses, row.conclusion),
            says=says,
            control=statement(hypotheses, before + row.new + after),
            hints=row.hints,
            mark=mark,
        )


def slip(section: Section, id: str, hypotheses: str, conclusion: str, *, erratum: str, repair: str) -> None:
    """Declare a step that is false as printed."""
    says = f"As printed, this step fails in an edge case: see {erratum}. The result that it serves is not affected."
    section.claim(f"step/{id}", statement(hypotheses, conclusion), says=says, expected="refuted", repair=repair)


IMPLICIT, REPAIR = "implicit in the paper", "repair"
