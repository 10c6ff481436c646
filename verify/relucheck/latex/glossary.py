"""What is known of the signs in one scope of a document."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from relucheck.latex import usage
from relucheck.latex.layout import arranged
from relucheck.latex.parser import Grammar
from relucheck.latex.parsing import Parser
from relucheck.latex.parts import Row, has, is_group, is_name, split
from relucheck.latex.signs import RELATIONS
from relucheck.latex.sorts import MATRIX, NUMBER, VECTOR, Sorts
from relucheck.latex.terms import Term, walk
from relucheck.latex.tokens import Fault
from relucheck.latex.usage import Usage

Kind = Literal["number", "integer", "constant", "vector", "matrix", "function", "set", "random", "complex", "operator"]

_SIGNS = r"\(?([^=<>()]*?)\)? ?"
_IN = r"\\in\s*"
_SPACE = r"\{?\\mathbb\s*\{?R\}?\}?\s*\^\s*(?![*+]|\{[^{}]*(?:times|[*+]))"
_MEAN = r"(?:\\mathbb\s*\{E\}|\{Var\})\}?\s*(?:\\left)?[\[(]\s*"
_SPHERE = r"\{?(?:\\math[a-z]+\s*)?\{?S\}*\s*\^\s*\{\w\s*-\s*1\}"
_TELLS: dict[str, Kind] = {
    rf"^{_SIGNS}(?:\\(?:overset|stackrel)\s*\{{.*?\}}\s*\{{?\s*)?\\sim(?![a-z])": "random",
    rf"{_MEAN}(\\(?:epsilon|varepsilon|eta|tau|sigma))\s*(?:\^\s*2)?\s*(?:\\right)?[\])]": "random",
    rf"^\s*(\\(?:sigma|epsilon|varepsilon))\s*{_IN}\\\{{\s*(?:-1\s*,\s*\+?1|\\pm\s*1)\s*\\\}}": "random",
    rf"^{_SIGNS}{_IN}(?:{_SPHERE}|[^=<>^]*\\subset(?:eq)?\s*{_SPACE})": "vector",
    rf"^{_SIGNS}{_IN}[LHC](?:_\w)?\s*\^\s*(?:[12p]|\\infty|\{{[12p]\}})\s*(?:_\w\s*)?(?:$|\()": "function",
    r"^\s*([A-Z]|\\mathcal\s*\{[A-Z]\})\s*(?::|\\colon)\s*(\S.*?)\s*\\(?:to|rightarrow)\s*\2\s*$": "operator",
}
"""Formulas that tell the kind of the signs in their first group."""
_SORTS = {"number": NUMBER, "integer": NUMBER, "vector": VECTOR, "matrix": MATRIX}


@lru_cache(maxsize=8192)
def laid_out(tex: str) -> Row | Fault:
    """The parts of a formula in a document, or why it has none."""
    try:
        return arranged(tex, printed=True)
    except Fault as fault:
        return fault.with_traceback(None)
    except RecursionError:
        return Fault("this LaTeX is nested too deeply", 0)


@dataclass
class Glossary:
    euclidean: bool | None = None
    """Whether a norm without an index is the Euclidean one, if the document says."""
    first_natural: int | None = None
    """The least natural number, if the document shows it."""
    usage: Usage = field(default_factory=Usage)
    declared: dict[str, str] = field(default_factory=dict)
    """The sorts that the text gives, by the families of their signs."""
    learned: dict[str, str] = field(default_factory=dict)
    """The sorts that the last use of each family showed."""
    kinds: dict[str, set[str]] = field(default_factory=dict)
    """The families that are said to be integers, constants or random."""

    def copy(self) -> "Glossary":
        """The glossary of an inner scope."""
        kinds = {kind: {*families} for kind, families in self.kinds.items()}
        found = Glossary(self.euclidean, self.first_natural, Usage(), {**self.declared}, {**self.learned}, kinds)
        found.usage.add(self.usage)
        return found

    def declare(self, tex: str, kind: Kind) -> None:
        """Take the author's word on what a sign, or each of a list of signs, stands for."""
        row = laid_out(tex)
        for piece in split(row, (",",))[0] if not isinstance(row, Fault) else ():
            if not (piece and is_name(piece[0])):
                continue
            self.usage.subjects.add(piece[0].letter)
            uses = {"function": self.usage.called, "set": self.usage.sets, "number": self.usage.operands}
            uses |= {"complex": self.usage.complex, "operator": self.usage.operators}
            uses.get("number" if kind in ("integer", "constant") else kind, set()).add(usage.stem(piece[0]))
            for term in _terms(tex, piece, self.usage)[:1]:
                if term.sign:
                    self.kinds.setdefault(kind, set()).add(term.sign.family)
                    self.declared.update({term.sign.family: _SORTS[kind]} if kind in _SORTS else {})

    def learn(self, tex: str) -> None:
        """Learn from how a formula uses its signs."""
        seen, declared, learned = _shown(tex)
        self.usage.add(seen)
        self.declared.update(declared)
        self.learned.update(learned)
        for names, kind in _told(tex):
            self.declare(names, kind)

    @property
    def arrays(self) -> set[str]:
        """The heads of the signs that are vectors or matrices."""
        sorts = self.learned | self.declared
        return {family.partition("_")[0] for family, sort in sorts.items() if sort != NUMBER and "(" not in family}


def parser_of(tex: str, rows: Sequence[Row], seen: Usage, given: Collection[str], printed: bool) -> Parser:
    """A parser for the first of the rows of a statement."""
    return Grammar(tex, rows[0], seen, usage.indexed(rows, seen), usage.counters(rows), given, printed)


def _terms(tex: str, row: Row, seen: Usage) -> list[Term]:
    """The row as one term, or else each of its sides that can be read."""
    parser = parser_of(tex, [row], seen, (), True)
    with suppress(Fault, RecursionError):
        return [parser.formula(row)]
    found = []
    for side in split(row, RELATIONS | {",", "=>"})[0]:
        with suppress(Fault, RecursionError):
            found.append(parser.term(side))
    return found


@lru_cache(maxsize=8192)
def _shown(tex: str) -> tuple[Usage, dict[str, str], dict[str, str]]:
    """The uses in one formula, the sorts that it declares, and those that it shows."""
    row, seen = laid_out(tex), Usage()
    if isinstance(row, Fault):
        return seen, {}, {}
    seen.note(row)
    if len(row) > 2 and is_name(row[0]) and has(row[1:2], (":",)) and has(row, ("→",)):
        seen.called.add(usage.stem(row[0]))
        return seen, _range_of(tex, row, seen), {}
    terms = _terms(tex, row, seen)
    members = [term for whole in terms for term in walk(whole) if term.op == "member" and term.args[0].sign]
    sorts = Sorts(terms, {})
    sorts.guess(everything=False)
    shown = {family: sort for family, sort in sorts.known.items() if family not in sorts.guessed or sort == MATRIX}
    return seen, Sorts(members, {}).known, shown


@lru_cache(maxsize=8192)
def _told(tex: str) -> list[tuple[str, Kind]]:
    plain = " ".join(tex[:300].split())
    return [(found[1], kind) for pattern, kind in _TELLS.items() if (found := re.search(pattern, plain))]


def _range_of(tex: str, row: Row, seen: Usage) -> dict[str, str]:
    r"""The sort of the values of f in `f \colon A \to B`."""
    function, target = _terms(tex, row[:1], seen), split(row, ("→",))[0][-1]
    if not (
        function and function[0].sign and len(target) == 1 and (target[0].text == "ℝ" or is_group(target[0], "[]"))
    ):
        return {}
    above = target[0].above or ()
    sort = NUMBER if not above or above[0].kind == "operator" else MATRIX if has(above, ("*",)) else VECTOR
    return {f"{function[0].sign.family}()": sort}
