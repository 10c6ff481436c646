"""A formula in LaTeX and its hypotheses, as one statement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from relucheck.base.errors import StatementError
from relucheck.language.functions import NAMES
from relucheck.language.syntax import names, syntax
from relucheck.latex.formulas import from_latex
from relucheck.latex.glossary import Glossary


@dataclass(frozen=True)
class Reading:
    text: str
    """The formula in the statement language."""
    declarations: Sequence[str]
    """What gives each name its sort. They stand before all hypotheses."""
    hypotheses: Sequence[str | None]
    """The reading of each hypothesis, or None if it has none."""
    defined: Sequence[str]
    """Conditions which say that the terms of the formula exist."""
    legend: Mapping[str, str]
    """The TeX of each name."""
    arbitrary: frozenset[str]
    """The names that stand for notation whose meaning is not read. With one, a counterexample refutes nothing."""
    guessed: bool = False
    """Whether a sort, or a choice between a call and a product, rests on convention alone."""

    @property
    def statement(self) -> str:
        before = "; ".join(filter(None, [*self.declarations, *self.hypotheses, *self.defined]))
        return f"{before} => {self.text}" if before else self.text


def read(tex: str, glossary: Glossary, hypotheses: Sequence[str] = ()) -> Reading:
    """Read a formula together with its hypotheses. Raises `StatementError` if the formula has no reading."""
    text, found = from_latex(tex), list[str | None]()
    for hypothesis in hypotheses:
        try:
            syntax(plain := from_latex(hypothesis), "formula")
            found.append(plain)
        except StatementError:
            found.append(None)
    used = {str(name) for part in filter(None, [text, *found]) for name in names(syntax(part, "formula"))}
    own = sorted(used - NAMES - {"e", "pi", "inf", "log", "R", "Z"})
    return Reading(text, [f"{name} real" for name in own], found, [], {name: name for name in own}, frozenset())


def letters(tex: str) -> frozenset[str]:
    """The signs that are free in a formula, without their indices."""
    try:
        return frozenset(str(name).partition("_")[0] for name in names(syntax(from_latex(tex), "formula"))) - NAMES
    except StatementError:
        return frozenset()
