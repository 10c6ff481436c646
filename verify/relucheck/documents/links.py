"""The links of each display, with their ids and the question that each one asks."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Literal

from relucheck.documents import vocabulary
from relucheck.documents.comments import Directive, directives, with_meaning
from relucheck.documents.elements import Displayed, Inline
from relucheck.documents.outline import Outline
from relucheck.documents.prose import Condition, is_definition
from relucheck.documents.questions import Question, gathered
from relucheck.documents.scopes import Fact, Frame, Scope, Source
from relucheck.documents.signs import LOG, Sign, has_relation, introduction, letters, listed, signs, squeezed
from relucheck.documents.tokens import Token
from relucheck.latex.chains import Chain, chains
from relucheck.report.displays import Display, Row

MAX_DISPLAY = 20_000
"""Characters, with the macros expanded."""
MAX_EVIDENCE = 80
_REFERENCE = re.compile(r"\\[a-zA-Z]*ref\s*\{([^{}]*)\}")
_REASON = re.compile(r"(?is)|\W*(?:by|using|since|because|from|via)\b.*|\((?!if|for|when|on|a\.)\S+(?: \S+)?\)\W*")
_ZERO_IS_NATURAL = re.compile(
    r"\\math(?:bb|bbm|ds)\s*\{?N\}?\s*(?:[_^]\s*\{?\s*(?:[*+>]|\\ast|\\geq?\s*1)|(?:\\setminus|:?=)\s*\\\{\s*0)"
)
"""An author who has a sign for the positive integers, or who lists the natural numbers from 0."""
_DIRECTIONS = {"=": "=", "\\le": "\\le", "<": "\\le", "\\ge": "\\ge", ">": "\\ge"}


@dataclass(frozen=True)
class Standing:
    """What its sentence says of a display."""

    granted: Literal["all", "first", False]
    """Which links of its chains are laid down, and not claimed."""
    asserted: bool
    denied: str
    """Why it may not be meant as it stands."""
    cites: bool
    labels: Sequence[str]
    exact: bool
    """Whether its equations are meant exactly, even if it is hedged."""
    hedged: bool
    """Whether words such as "for large n" may excuse its inequalities."""
    is_premise: bool = False
    """Whether it stands before an arrow, and after none."""


@dataclass(frozen=True)
class Link:
    id: str
    """Without that of the paper."""
    place: Token
    question: Question
    section: str
    length: int
    """The number of links in its chain."""
    laid_down: str = ""
    """What it is, if the text does not claim it."""
    fault: str = ""
    upsets: list[str] = field(default_factory=list)
    """Those of its block, which are complete only at the block's end."""


class Linker:
    def __init__(self, outline: Outline, paper: str, main: str) -> None:
        self.outline, self.paper, self.main = outline, paper, main
        self.links: dict[str, Link] = {}
        self.displays: list[Display] = []
        self.section, self.euclidean = "", False
        self.is_binary = False
        """Whether `\\log` has the base 2."""
        self.waiting: list[Directive] = []
        """The comments for the next display alone."""
        self.labelled: dict[str, list[Fact]] = {}
        """What the displays outside theorems and proofs say, for the steps that refer to them."""
        self.repeats: Counter[str] = Counter()
        formulas = [each.tex[:MAX_DISPLAY] for each in outline.elements if isinstance(each, Inline | Displayed)]
        self.mentions = Counter(letter for formula in formulas for letter in letters(formula))
        self.first_natural = 0 if any(map(_ZERO_IS_NATURAL.search, formulas)) else 1

    def link(self, display: Displayed, frame: Frame, scope: Scope, standing: Standing) -> list[Fact]:
        """Enter the links of a display, and return what it adds to the facts."""
        own = [*self.waiting, *(found for comment in display.comments for found in directives(comment.text))]
        self.waiting, rows, facts = [], list[Row](), list[Fact]()
        scope.facts += [Fact(found.text, "comment") for found in own if found.what == "assume"]
        fault = display.fault or (f"it has more than {MAX_DISPLAY:,} characters" * (len(display.tex) > MAX_DISPLAY))
        found = chains(display.tex) if len(display.tex) <= MAX_DISPLAY else []
        if fault and not any(chain.compares(k) for chain in found for k in range(len(chain.signs))):
            link = Link("", display.place, Question("", "", display.tex[:200]), self.section, 1, fault=fault)
            rows.append(Row(f"{self.paper}/{self._enter(link, frame)}", "", "", link.question.right))
        for n, chain in enumerate(found):
            leads = n + 1 < len(found) and found[n + 1].follows
            denied = "it stands beside an arrow" if leads or chain.follows else standing.denied
            premises = found[n - 1 : n] if chain.follows else []
            conditions = [Condition(c.link(k), "if") for c in premises for k in range(len(c.signs))]
            conditions += [Condition(c.tex, "all" if "\\forall" in c.tex else "if") for c in chain.conditions]
            stands = replace(standing, denied=denied, is_premise=leads and not chain.follows)
            entry = _Entry(self, display, chain, frame, scope.under(conditions), stands, own)
            rows += entry.rows(fault or chain.fault or "")
            if not (fault or chain.fault or chain.remarks or leads):
                new = [replace(fact, conditions=tuple(conditions)) for fact in entry.facts()]
                facts += new
                scope.facts += new
        if not facts and not standing.asserted:
            frame.scope.doubt(letters(display.tex[:MAX_DISPLAY]), "a display that was not read speaks of it")
        if rows:
            place = display.place
            self.displays.append(Display(place.file, place.line, display.number, frame.within, self.section, rows))
        return facts

    def _enter(self, link: Link, frame: Frame) -> str:
        """An id names the file, the label of the statement, and the link's own text."""
        file, unit = link.place.file, frame.scope.unit
        groups = [PurePosixPath(file).stem * (file != self.main), unit.label if unit else ""]
        digest = hashlib.sha256(squeezed(link.question.tex).encode(errors="replace")).hexdigest()[:6]
        id = "/".join([*filter(None, map(slug, groups)), digest])
        self.repeats[id] += 1
        id += f"-{self.repeats[id]}" * (self.repeats[id] > 1)
        self.links[id] = replace(link, id=id)
        return id


def slug(text: str) -> str:
    return re.sub(r"[^\w.]+", "-", text).strip("-.")[:50]


@dataclass
class _Entry:
    """One chain, on its way into the linker."""

    linker: Linker
    display: Displayed
    chain: Chain
    frame: Frame
    scope: Scope
    standing: Standing
    own: list[Directive]
    ids: dict[int, str] = field(default_factory=dict)

    def rows(self, fault: str) -> Iterator[Row]:
        chain, linker = self.chain, self.linker
        compared = [k for k in range(len(chain.signs)) if chain.compares(k)]
        for k in compared:
            place = self.display.token_at(chain.signs[k].start)
            link = Link("", place, self._question(k), linker.section, len(compared), self._laid_down(k), fault)
            self.ids[k] = linker._enter(replace(link, upsets=self.frame.upsets), self.frame)
            left, note = chain.sides[k].tex * (k - 1 not in compared), linker.outline.printed(chain.notes.get(k, ""))
            sign = _REFERENCE.sub(lambda found: rf"\text{{{linker.outline.printed(found[0])}}}", chain.signs[k].tex)
            yield Row(f"{linker.paper}/{self.ids[k]}", left, sign, chain.sides[k + 1].tex, note)

    def _is_granted(self, k: int) -> bool:
        return self.standing.granted == "all" or (not k and (self.chain.defines or bool(self.standing.granted)))

    def _laid_down(self, k: int) -> str:
        if any(directive.what == "skip" for directive in self.own):
            return "a comment says to skip it"
        if squeezed(self.chain.signs[k].tex) in ("=:", "\\eqqcolon"):
            return "it is a definition"
        if not self._is_granted(k):
            return ""
        defines = not k and (self.chain.defines or is_definition(self.chain.link(0)))
        return "it is a definition" if defines else "it is an assumption or a condition"

    def facts(self) -> Iterator[Fact]:
        chain, count = self.chain, len(self.chain.signs)
        source: Source = "asserted" if self.standing.asserted or count > 1 else "mentioned"
        labels = tuple(row.label for row in self.display.rows if row.label)
        for k in range(count):
            if self._is_granted(k):
                yield Fact(chain.link(k), "granted")
            elif self._laid_down(k) == "it is a definition":
                yield Fact(f"{chain.sides[k + 1].tex} := {chain.sides[k].tex}", "granted")
            else:
                yield Fact(chain.link(k), source, links=(self.ids[k],) if k in self.ids else (), labels=labels)
        directions = {_DIRECTIONS.get(squeezed(sign.tex)) for sign in chain.signs} - {"="} or {"="}
        if count > 1 and len(directions) == 1 and None not in directions and self.standing.granted != "all":
            tex = f"{chain.sides[0].tex} {directions.pop()} {chain.sides[-1].tex}"
            yield Fact(tex, source, links=tuple(self.ids.values()), labels=labels)

    def _question(self, k: int) -> Question:
        chain, scope, said = self.chain, self.scope.copy(), [*self.frame.directives, *self.own]
        note = chain.notes.get(k, "")
        for reason in filter(has_relation, re.findall(r"\$([^$]+)\$", note) if "$" in note else ()):
            scope.facts.append(Fact(reason, "mentioned", life="sentence"))

        def meant(tex: str) -> str:
            for directive in said:
                tex = with_meaning(tex, directive.text, directive.value) if directive.what == "means" else tex
            return LOG.sub(r"\\log_2", tex) if self.linker.is_binary else tex

        norms = [directive.what for directive in said if directive.what in ("euclidean", "norm")]
        above = self.display.tex[chain.sides[k].end : chain.sides[k + 1].start]
        labels = [*self.standing.labels, *(x.strip() for xs in _REFERENCE.findall(note + above) for x in xs.split(","))]
        known = {fact.tex for fact in scope.facts}
        scope.facts += [f for label in labels for f in self.linker.labelled.get(label, ()) if f.tex not in known]
        if self.linker.is_binary or any(directive.what == "means" for directive in said):
            scope.facts = [replace(fact, tex=meant(fact.tex)) for fact in scope.facts]
        left, right = meant(chain.sides[k].tex), meant(chain.sides[k + 1].tex)
        found = gathered(f"{left} = {right}", scope, labels)
        evidence = [each for each in self.frame.evidence if letters(each[0][:MAX_DISPLAY]) & found.letters]
        evidence = [*list(dict.fromkeys(reversed(evidence)))[:MAX_EVIDENCE][::-1]]
        evidence += [(directive.text, directive.value) for directive in said if directive.what == "kind"]
        introduced = {subject for fact in scope.facts for subject in fact.subjects if subject.letter in found.letters}
        shared = signs(left) & signs(right) if squeezed(chain.signs[k].tex) == "=" else ()
        unspoken = (sign for sign in shared if self.linker.mentions[sign.letter] == 1)
        granted = {fact.tex for fact in scope.facts}
        return Question(
            left,
            chain.signs[k].tex,
            right,
            found.hypotheses,
            tuple((meant(tex), kind) for tex, kind in evidence),
            norms[-1] == "euclidean" if norms else self.linker.euclidean or None,
            self.linker.first_natural,
            tuple(directive.text for directive in self.own if directive.what == "hint"),
            tuple(sorted({*introduced, *unspoken, *self._commented(scope)})),
            self._doubt(k, note, labels) or found.doubt,
            self._may_be_suspect(k, " ".join([note, *chain.remarks]).lower()),
            tuple(sorted({scope.lapsed[x] for x in letters(left, right) & scope.lapsed.keys()} - granted)),
            chain.follows,
        )

    def _may_be_suspect(self, k: int, beside: str) -> bool:
        """Words such as "for large n" may excuse an inequality, but hardly an identity that is off by one sign."""
        standing, is_derived = self.standing, self.chain.follows or len(self.chain.signs) > 1
        if squeezed(self.chain.signs[k].tex) == "=":
            return standing.exact and not (standing.is_premise or vocabulary.INEXACT.search(beside))
        is_excused = standing.hedged or standing.is_premise or (standing.denied and not is_derived)
        return not (is_excused or vocabulary.HEDGES.search(beside))

    @staticmethod
    def _commented(scope: Scope) -> Iterator[Sign]:
        return (sign for fact in scope.facts if fact.source == "comment" for sign in introduction(fact.tex).subjects)

    def _doubt(self, k: int, note: str, labels: Sequence[str]) -> str:
        chain, standing = self.chain, self.standing
        cited = [self.linker.outline.blocks[label] for label in labels if label in self.linker.outline.blocks]
        cited = [block for block in cited if block.kind != "assumption" and block is not self.scope.unit]
        is_equation = squeezed(chain.signs[k].tex) == "="
        reasons = {
            standing.denied: standing.denied,
            f'the words "{" ".join(chain.remarks):.60}" are not understood': chain.remarks,
            "it rests on a citation": standing.cites or "\\cite" in note or cited,
            "its note may restrict it": vocabulary.HEDGES.search(note.lower()) or not _REASON.fullmatch(note.strip()),
            "the text may not assert it": not standing.asserted and (len(chain.signs) == 1 or (is_equation and not k)),
            "it may be a definition": not k and is_definition(chain.link(k)) and not self._is_defined(chain.link(k)),
            "it may be an update": is_equation
            and bool(listed(left := chain.sides[k].tex))
            and not k
            and re.match(rf"{re.escape(squeezed(left))}[-+]", squeezed(chain.sides[1].tex)),
            "its numbers may be rounded": is_equation and re.search(r"\d\.\d", chain.link(k)),
        }
        return next((why for why, applies in reasons.items() if applies), "")

    def _is_defined(self, tex: str) -> bool:
        return any(is_definition(fact.tex) for fact in self.scope.introducing(introduction(tex).subjects))
