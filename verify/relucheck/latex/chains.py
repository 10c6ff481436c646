"""A display as chains of comparisons, with the notes and conditions that stand beside them."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby

from relucheck.latex.pieces import Piece, pieces
from relucheck.latex.signs import COMPARISONS, TEXT_FONTS, meaning, stacked

_WORDS = re.compile(rf"\\(?:{TEXT_FONTS}|tag\*?|(?:short)?intertext)\s*\{{")
_REASON = re.compile(r"\W*(?:by|since|because|using|from|via|due to|see)\b|\s*\(", re.IGNORECASE)
_FOR_ALL = re.compile(r"\W*for\s+(?:all|any|every|each)\b", re.IGNORECASE)
_PROVIDED = re.compile(
    r"\W*(?:for(?! some)|if(?! and only)|when|whenever|where|with(?! prob| high)|provided(?: that)?)\b"
)
_JOINS = re.compile(r"\W*(?:and|then|so|hence|thus|therefore|i\.e\.)\W*$", re.IGNORECASE)
_PROSE = re.compile(
    r"\W*(?:s\.\s*t\.|w\.\s*(?:h\.\s*)?p\.|a\.\s*[se]\.|(?:as|or|otherwise|subject|such|with|for|if|vs|m(?:in|ax)imi[sz]e)\b)"
)
_LETTER = r"(?:[A-Za-z]|\\[A-Za-z]+)'?"
_RANGE = re.compile(
    rf"""{_LETTER}(?:\s*,\s*{_LETTER})*\s*(?:\\in\b|[<>]|\\[lgn]eq?(?:slant)?(?![A-Za-z])|=.*(?:dots|\.\.\.))
    | -?[0-9.]+\s*(?:<|\\leq?(?![A-Za-z]))\s*{_LETTER}\s*(?:$|<|\\leq?(?![A-Za-z]))""",
    re.VERBOSE,
)
_SEPARATORS = ("line", "start", "column", "gap", "stop")


@dataclass(frozen=True)
class Span:
    """A piece of TeX, and where it lies in the display."""

    tex: str
    start: int
    end: int


@dataclass(frozen=True)
class Chain:
    sides: list[Span]
    signs: list[Span]
    """The relation signs. Link k compares `sides[k]` with `sides[k + 1]`."""
    conditions: list[Span] = field(default_factory=list)
    """The formulas that say where the chain holds."""
    notes: dict[int, str] = field(default_factory=dict)
    """The reason that stands beside a link."""
    defines: bool = False
    """Whether its first sign is that of a definition."""
    follows: bool = False
    """Whether it stands after an arrow, so that the chain before it is its premise."""
    remarks: list[str] = field(default_factory=list)
    """Words that may restrict the chain, and that are not understood."""
    fault: str | None = None
    """Why the display could not be split."""

    def link(self, k: int) -> str:
        return f"{self.sides[k].tex} {self.signs[k].tex} {self.sides[k + 1].tex}"

    def compares(self, k: int) -> bool:
        r"""Whether link k is an equation or an inequality, unlike one with `\in`, `\to` or `\approx`."""
        return _meaning(self.signs[k].tex) in COMPARISONS


def chains(tex: str) -> list[Chain]:
    """The chains in the body of a display. What has no relation sign is no chain."""
    splitter = _Splitter(tex)
    for separates, line in groupby(pieces(tex), lambda piece: piece.kind in ("line", "start")):
        if not separates:
            splitter.line(list(line))
    return [splitter.chain(draft) for draft in splitter.drafts if draft.links]


def _meaning(sign: str) -> str:
    """What a relation sign means, with the label that it may have."""
    found = re.fullmatch(r"\\(?:overset|stackrel|underset)\s*\{(.*)\}\s*(?:\{(.*)\}|(\S+))", sign, re.DOTALL)
    return stacked(found[1], meaning(found[2] or found[3] or "")) if found else meaning(sign.strip("{}"))


@dataclass
class _Draft:
    pieces: list[Piece] = field(default_factory=list)
    follows: bool = False
    conditions: list[Span] = field(default_factory=list)
    notes: dict[int, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    fault: str | None = None
    is_second_column: bool = False
    ended: bool = False
    """Whether punctuation follows its last side."""

    @property
    def links(self) -> int:
        return sum(piece.kind == "relation" for piece in self.pieces)

    @property
    def complete(self) -> bool:
        return bool(self.links) and self.pieces[-1].kind not in ("relation", "operator")


class _Splitter:
    """Takes a display line by line. A line goes on with the chain, or begins one, and may end with words."""

    def __init__(self, tex: str) -> None:
        self.tex, self.drafts = tex, [_Draft()]
        self.formulas = list(tex)
        """The display with blanks for what stands beside its chains."""

    @property
    def draft(self) -> _Draft:
        return self.drafts[-1]

    def span(self, run: list[Piece]) -> Span:
        return Span(self.tex[run[0].start : run[-1].end], run[0].start, run[-1].end)

    def words(self, run: list[Piece]) -> str:
        """The text as it is printed, with its formulas between dollars."""
        text = self.span(run).tex
        return text[found.end() : -1] if len(run) == 1 and (found := _WORDS.match(text)) else text

    def line(self, line: list[Piece]) -> None:
        rest = [piece for piece in line if piece.kind not in ("tag", "aside")]
        if self._begins_chain(rest):
            self.drafts.append(_Draft())
        elif self.draft.is_second_column and self.draft.complete and any(p.kind not in _SEPARATORS for p in rest):
            self.drafts.append(_Draft(fault="it is open which column of the line before this line goes on with"))
        apart, in_column = True, False
        while rest:
            piece, earlier = rest[0], self.draft
            in_column |= piece.kind == "column"
            if piece.kind in _SEPARATORS:
                apart, self.draft.ended = True, self.draft.ended or (piece.kind == "stop" and self.draft.complete)
                self.draft.pieces += [piece] * (
                    piece.kind == "stop" and bool(self.draft.pieces) and not self.draft.links
                )
            elif piece.kind == "arrow":
                self.drafts.append(_Draft(follows=True))
            elif taken := self._beside(rest, apart, piece is next(p for p in line if p.kind not in _SEPARATORS)):
                if not self.draft.pieces or self.draft.pieces[-1] is not piece:
                    self._blank(rest[:taken])
                else:
                    self.draft.is_second_column = in_column and self.draft is not earlier
                rest = rest[taken - 1 :]
            else:
                self.draft.pieces.append(piece)
                apart = in_column = self.draft.ended = False
            rest = rest[1:]
        for piece in line:
            if piece.kind == "tag":
                self._note([piece])
                self._blank([piece])
            elif piece.kind == "aside":
                self.draft.remarks.append(self.words([piece]))
                self._blank([piece])

    def _blank(self, run: list[Piece]) -> None:
        self.formulas[run[0].start : run[-1].end] = " " * (run[-1].end - run[0].start)

    def _begins_chain(self, line: list[Piece]) -> bool:
        run = [piece for piece in line if piece.kind not in _SEPARATORS]
        if not (run and self.draft.complete) or run[0].kind in ("relation", "arrow", "forall"):
            return False
        if run[0].kind == "words" and self._is_prose(run[0]):
            return False
        related = any(piece.kind == "relation" for piece in _clause(line[line.index(run[0]) :], ("gap", "words")))
        if run[0].kind != "operator" or self.draft.ended:
            return related or self.draft.ended
        if not related or line[0].kind in ("column", "gap") or self.words(run[:1]) != "-":
            return False
        if not any(piece.kind == "column" for piece in line):
            self.draft.fault = "it is open whether the line that begins with a minus sign goes on with the one before"
            self.drafts.append(_Draft(fault=self.draft.fault))
            return False
        return True

    def _is_prose(self, piece: Piece) -> bool:
        words = self.words([piece])
        return any(pattern.match(words) for pattern in (_REASON, _PROVIDED, _JOINS, _PROSE))

    def _beside(self, rest: list[Piece], apart: bool, first: bool) -> int:
        """Take what stands beside the chain. It returns the number of pieces taken, or 0 if the chain goes on."""
        piece, draft = rest[0], self.draft
        if piece.kind == "forall":
            return self._conditions(rest)
        if piece.kind == "words" and (self._is_prose(piece) or (draft.complete and apart)):
            return self._prose(rest) if draft.complete or not draft.links else 0
        if not (draft.complete and apart) or piece.kind == "relation" or (first and not draft.ended):
            return 0
        clause = _clause(rest, ("column", "gap", "words", "forall", "arrow"))
        related = any(piece.kind == "relation" for piece in clause)
        if piece.kind == "operator" and not (related and draft.ended):
            return 0
        if not related and rest[len(clause) :] and rest[len(clause)].kind == "column":
            related = any(piece.kind == "relation" for piece in rest[len(clause) :][:2])
            clause = []
        if related:
            return self._next_formula(clause or rest[:1], bool(clause))
        return self._stray(rest)

    def _next_formula(self, clause: list[Piece], may_restrict: bool) -> int:
        """A formula after a chain says where the chain holds if it gives the range of a letter in it."""
        text, first = self.span(clause).tex, self.draft.pieces
        named = re.fullmatch(_LETTER, self.span(_clause(first, ("relation",)) or first).tex)
        letter = re.search(_LETTER, re.sub(r"^[-0-9.\s]*(?:<|\\leq?)", "", text))
        occurs = letter and letter[0] in re.findall(_LETTER, self.span(first).tex)
        if may_restrict and occurs and not named and _RANGE.match(text):
            return self._conditions(clause)
        if may_restrict and any(p.kind == "relation" and self.words([p]) != "=" for p in clause):
            self.draft.remarks.append(text)
        self.drafts.append(_Draft(clause[:1]))
        return 1

    def _stray(self, rest: list[Piece]) -> int:
        """What has no relation sign and stands apart is a note if it looks like one. Else the reader must judge it."""
        run = _clause(rest, ())
        if (len(run) == 1 and run[0].kind == "round") or re.match(r"\[|\\because", self.words(run)):
            text = self.span(run).tex
            if not re.search(r"[+-]", text) or re.search(r"\\(?:text|[lg]e|because|eqref|ref)|[=<>]", text):
                self._note(run)
                return len(rest)
        return 0

    def _prose(self, rest: list[Piece]) -> int:
        words, run = self.words(rest[:1]), _clause(rest, ())
        if _JOINS.match(words):
            self.drafts.append(_Draft())
            return 1
        found = _FOR_ALL.match(words) or _PROVIDED.match(words)
        if found and (inner := re.fullmatch(r"[\s~]*(?:\$([^$]*)\$[\s.,]*)?", words[found.end() :])):
            if not inner[1]:
                return self._conditions(rest)
            start = self.tex.index(inner[1], rest[0].start)
            prefix = r"\forall " if _FOR_ALL.match(words) else ""
            self._restrict(Span(prefix + inner[1], start, start + len(inner[1])))
            return 1
        if self.draft.links and (_REASON.match(words) or not (found or _PROSE.match(words))):
            self._note(run)
            return len(rest)
        for draft in self.drafts:
            draft.remarks.append(self.span(run).tex)
        return len(rest) if self.draft.links else 1

    def _conditions(self, rest: list[Piece]) -> int:
        r"""`\forall` or words such as "for", and the formula after them."""
        lead = rest[0].kind in ("forall", "words")
        skipped = next((k for k, piece in enumerate(rest) if k >= lead and piece.kind not in _SEPARATORS), len(rest))
        stops = ("column", "gap", "words", "forall", "arrow")
        run = _clause(rest[skipped:], stops) if self.draft.links else self._opening(rest[skipped:])
        if not run:
            self.draft.remarks.append(self.span(rest).tex)
            return len(rest) if self.draft.links else 1
        span, every = self.span(run), rest[0].kind == "forall" or _FOR_ALL.match(self.words(rest[:1]))
        self._restrict(Span(r"\forall " * bool(every) + span.tex.rstrip(": "), span.start, span.end))
        after = [piece for piece in rest[skipped + len(run) :] if piece.kind not in _SEPARATORS]
        if self.draft.links and after and after[0].kind == "words" and self.words(after[:1]).strip() == "and":
            return rest.index(after[0]) + self._conditions(rest[rest.index(after[0]) :])
        self.draft.ended = self.draft.complete
        return skipped + len(run)

    def _opening(self, rest: list[Piece]) -> list[Piece]:
        """The range of a quantifier that stands before its chain."""
        run: list[Piece] = []
        for piece in _clause(rest, ("column", "gap", "words", "forall", "arrow")):
            if piece.kind == "stop" and any(earlier.kind == "relation" for earlier in run):
                return run
            run.append(piece)
            if self.words([piece]) == ":":
                return run
        return run if len(run) < len(_clause(rest, ())) else []

    def _restrict(self, condition: Span) -> None:
        """A condition belongs to its own chain, and may be meant for the earlier ones too."""
        self.draft.conditions.append(condition)
        for draft in self.drafts[:-1]:
            draft.remarks += [] if draft.conditions else [condition.tex]

    def _note(self, run: list[Piece]) -> None:
        k = max(self.draft.links - 1, 0)
        self.draft.notes[k] = f"{self.draft.notes.get(k, '')} {self.words(run).strip()}".strip()

    def chain(self, draft: _Draft) -> Chain:
        runs: list[list[Piece]] = [[]]
        for piece in draft.pieces:
            runs.append([]) if piece.kind == "relation" else runs[-1].append(piece)
        signs = [self.span([piece]) for piece in draft.pieces if piece.kind == "relation"]
        places = [signs[0].start, *(sign.end for sign in signs)]
        sides = [self.span(run) if run else Span("", k, k) for run, k in zip(runs, places, strict=True)]
        sides = [replace(side, tex="".join(self.formulas[side.start : side.end])) for side in sides]
        defines = _meaning(signs[0].tex) == ":="
        return Chain(sides, signs, draft.conditions, draft.notes, defines, draft.follows, draft.remarks, draft.fault)


def _clause(run: list[Piece], stops: tuple[str, ...]) -> list[Piece]:
    """The pieces before the first of the given kinds, without the separators at their end."""
    run = run[: next((k for k, piece in enumerate(run) if piece.kind in stops), len(run))]
    while run and run[-1].kind in _SEPARATORS:
        run = run[:-1]
    return run
