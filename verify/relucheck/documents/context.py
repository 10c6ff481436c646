"""Walking through a document, and keeping track of the block, the section and the list that each sentence is in."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from relucheck.documents import reservations, vocabulary
from relucheck.documents.comments import Directive, directives
from relucheck.documents.elements import Block, Comment, Displayed, Element, Heading, Mark, Phrase
from relucheck.documents.links import Linker
from relucheck.documents.outline import Outline
from relucheck.documents.prose import GRANTING, Condition, Parsed, Role, is_definition, parsed
from relucheck.documents.saying import Saying
from relucheck.documents.scopes import Fact, Frame, Scope
from relucheck.documents.sentences import Sentence, ends_with_stop, sentences
from relucheck.documents.signs import introduction

MAX_EVIDENCE = 600
_Lead = tuple[Role, list[Condition]]
"""What the words before a list say of its items."""
_NORM = re.compile(r"(?:\\\||\\rVert)\s*(?:$|\\colon|[:=])")


class Walk:
    """It hands each display to the linker, with what holds where the display stands."""

    def __init__(self, outline: Outline, linker: Linker) -> None:
        self.outline, self.linker = outline, linker
        self.frames = [Frame(None, Scope())]
        self.finished: dict[Block, Frame] = {}
        self.unproved: Block | None = None
        """The statement that a proof without a title would belong to."""
        self.leads: list[_Lead | None] = []
        """One for each open block, and None unless it is a list."""
        self.lead: _Lead = ("plain", [])
        self.sets_up: int | None = None
        """The level of the heading that begins the present section on notation."""
        self.special: int | None = None
        """The level of the heading that begins the present section on a special case."""
        self.levels: list[int] = []
        """The level of the section of each directive in the running text."""
        self.items: list[Fact] = []
        """What the items of the last list have said."""
        self.in_item = False
        self.is_split = False
        """Whether the last sentence spoke of cases or the like."""
        self.phrases: list[Phrase] = []
        self.comments: dict[Displayed | None, list[Comment]] = {None: []}
        """Those that stand before a display, and those after the last one."""

    def run(self) -> None:
        for k, element in enumerate(self.outline.elements):
            self._take(element, self.outline.elements[k + 1 : k + 6])
        self._flush()

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    def _take(self, element: Element, ahead: Sequence[Element]) -> None:
        if isinstance(element, Comment):
            self.comments[None].append(element)
        elif isinstance(element, Heading):
            self._flush()
            self._heading(element)
        elif isinstance(element, Block):
            self._flush(keep_comments=True)
            self._begin(element)
        elif isinstance(element, Mark):
            skipped = (e for e in ahead if not isinstance(e, Comment) and e != Mark("paragraph"))
            self._mark(element, next(skipped, None))
        else:
            self.phrases.append(element)
            if isinstance(element, Displayed):
                self.comments |= {element: self.comments[None], None: []}

    def _mark(self, mark: Mark, after: Element | None) -> None:
        last = self.phrases[-1] if self.phrases else "."
        unfinished = not ends_with_stop(last) if isinstance(last, Displayed) else last != "."
        goes_on = isinstance(last, Displayed) and isinstance(after, str) and (after.islower() or after == "Here")
        if mark.what == "paragraph" and (goes_on or (unfinished and isinstance(after, Displayed | Block))):
            return
        self._flush(keep_comments=mark.what == "paragraph" and isinstance(after, Block))
        is_list = mark.what == "end" and self.leads.pop() is not None
        if mark.what == "end" and not is_list:
            self._end()
        elif mark.what != "paragraph" or self.frame.kind != "statement":
            self.frame.scope.end_case()
        self.in_item = mark.what == "item" or (self.in_item and mark.what == "paragraph" and any(self.leads))

    def _flush(self, *, keep_comments: bool = False) -> None:
        phrases, self.phrases, self.lead, self.is_split = self.phrases, [], ("plain", []), False
        for sentence in sentences(phrases):
            self._sentence(sentence)
        if not keep_comments:
            self._obey(None)

    def _sentence(self, sentence: Sentence) -> None:
        frame, text = self.frame, sentence.text
        lead = self.leads[-1] if self.leads and self.in_item else None
        role, conditions = lead or ("plain", [])
        found = parsed(sentence, "assume" if frame.kind == "assumption" and role == "plain" else role, conditions)
        self._conventions(sentence)
        self._borrow(sentence, found)
        for part in sentence.parts:
            if isinstance(part, Displayed):
                self._obey(part)
        roles = [role, *(around[0] for around in takewhile(bool, reversed(self.leads)) if around)]
        apart = self.in_item and ("void" in roles if frame.kind == "assumption" else not {*roles} <= {*GRANTING})
        if self.special is not None:
            frame.scope.doubt(None, "its section is about a special case")
        (saying := Saying(frame, sentence, found, self.linker, self.sets_up, apart)).run()
        self.items += saying.own if lead else []
        if lead and vocabulary.RIVAL_ITEM.search(text):
            frame.scope.drop(lambda fact: fact in self.items)
            self.leads[-1] = ("void", conditions)
        del frame.evidence[:-MAX_EVIDENCE]
        self._announce(text, found)
        if frame.kind == "text" and re.search(r"\bpro(?:of|ve|ving)\b", text):
            self.unproved = self._named("", sentence.labels) or self.unproved

    def _announce(self, text: str, found: Parsed) -> None:
        """How the items of a list are meant, if one follows. They are laid down only if each word of this is known."""
        last, kind = found.clauses[-1], self.frame.kind
        was_split, self.is_split = self.is_split, bool(vocabulary.ALTERNATIVES.search(text))
        leads, grants = not text.endswith(".") or "following" in text, last.role in GRANTING or kind == "assumption"
        is_odd = leads and (vocabulary.SELECTS.search(text) or not all(map(vocabulary.JOINT.fullmatch, last.odd)))
        if grants and (self.is_split or was_split or is_odd) and kind != "proof":
            self.lead = ("void", last.conditions if leads else [])
        elif leads:
            self.lead = ("plain" if grants and kind == "proof" else last.role, last.conditions)

    def _conventions(self, sentence: Sentence) -> None:
        """What a norm without an index is, and the base of the logarithm."""
        frame, inlines = self.frame, [part.tex for part in sentence.inlines(sentence.text)]
        if any(map(_NORM.search, inlines)):
            words = " ".join([sentence.text, *inlines])
            if vocabulary.EUCLIDEAN.search(words):
                self.linker.euclidean = True
                self._direct(Directive("euclidean"))
            elif vocabulary.OTHER_NORM.search(words):
                self._direct(Directive("norm"))
        written = re.sub(r"\$\d+", lambda found: sentence.inlines(found[0])[0].tex, sentence.text)
        if (
            frame.kind == "text"
            and vocabulary.BINARY_LOGARITHM.search(written)
            and not re.search(r"\\l(?:g|og_)", written)
        ):
            self.linker.is_binary = True

    def _direct(self, directive: Directive) -> None:
        self.frame.directives.append(directive)
        self.levels += [self.frame.level] * (self.frame.block is None)

    def _borrow(self, sentence: Sentence, found: Parsed) -> None:
        """As in "under Assumption 2", or "assume the setting of Lemma 3"."""
        frame = self.frame
        for clause in found.clauses if frame.kind != "text" else ():
            for block in map(self.outline.blocks.get, clause.labels):
                borrows = frame.kind == "statement" and vocabulary.BORROWS.search(sentence.text)
                if block in self.finished and clause.role != "void" and (borrows or block.kind == "assumption"):
                    frame.adopt(self.finished[block])
                elif frame.kind == "statement":
                    frame.upsets.append(f"the statement refers to {block.name if block else 'another place'}")

    def _obey(self, before: Displayed | None) -> None:
        frame = self.frame
        for comment in self.comments.get(before, []):
            for directive in directives(comment.text):
                if directive.what in ("hint", "skip"):
                    self.linker.waiting.append(directive)
                elif directive.what == "assume":
                    everywhere = frame.level < 0 and frame.block is None
                    frame.scope.add(
                        Fact(directive.text, "comment", life="document" if everywhere else "scope", level=frame.level)
                    )
                else:
                    self._direct(directive)
        self.comments[before] = []

    def _heading(self, heading: Heading) -> None:
        frame, level = self.frame, heading.level
        frame.scope.end_case()
        frame.scope.drop(lambda fact: fact.level >= level and (fact.life != "document" or level == 0))
        frame.scope.doubts.pop(("", False), None)
        frame.upsets, self.in_item = [], False
        frame.directives = [each for each, own in zip(frame.directives, self.levels, strict=True) if own < level]
        self.levels = [own for own in self.levels if own < level]
        if self.special is None or level <= self.special:
            self.special = level if reservations.CASE.search(heading.title) else None
        if level <= 3:
            if self.sets_up is None or level <= self.sets_up:
                self.sets_up = level if vocabulary.SETS_UP.search(heading.title) else None
            frame.level, self.linker.section = level, self.outline.printed(heading.title)
        if level <= 1:
            frame.older = [fact for fact in frame.scope.facts if fact.life != "document"]
            frame.evidence = _of_sorts(frame.evidence) if level else []
        if statement := self._named(heading.title, heading.references):
            self.unproved = statement
            if re.search("proof", heading.title, re.IGNORECASE) and statement in self.finished:
                frame.inherit(self.finished[statement])
                self.levels += [level] * (len(frame.directives) - len(self.levels))

    def _named(self, title: str, labels: Sequence[str]) -> Block | None:
        """The statement that a title speaks of."""
        named = [self.outline.blocks[label] for label in labels if label in self.outline.blocks]
        if title and not labels:
            printed = self.outline.printed(title)
            numbered = (block for block in self.finished if block.name[-1:].isdecimal())
            named += [block for block in numbered if re.search(rf"{re.escape(block.name)}(?!\.?\d)", printed)]
        return next((block for block in named if block.kind == "statement"), None)

    def _begin(self, block: Block) -> None:
        self.leads.append(self.lead if block.kind == "list" else None)
        if block.kind == "list":
            self.items = []
        else:
            outer, scope = self.frame, self.frame.scope.copy()
            frame = Frame(block, scope, block.name or outer.within, outer.level, [*outer.evidence], [*outer.directives])
            if outer.block is None and block.name:
                scope.end_case()
                scope.drop(lambda fact: not fact.is_granted and not is_definition(fact.tex))
                scope.doubts.pop(("", False), None)
            else:
                frame.upsets = outer.upsets
            scope.unit = block if block.name and outer.kind != "proof" else scope.unit
            if block.kind == "proof":
                self._begin_proof(frame, block)
            if reservations.CASE.search(block.title):
                scope.doubt(None, "its title names a special case")
            self.frames.append(frame)
            self.in_item = False
        self._obey(None)

    def _begin_proof(self, frame: Frame, block: Block) -> None:
        elsewhere = block.references or re.search(r"(?i)\b(theorem|lemma|proposition|corollary|claim)", block.title)
        statement = self._named(block.title, block.references) or (None if elsewhere else self.unproved)
        self.unproved = None
        if statement and (stated := self.finished.get(statement)):
            frame.within, frame.scope.unit = f"Proof of {statement.name}", stated.scope.unit
            frame.inherit(stated)
        else:
            frame.scope.doubt(None, "it is open which statement this proof belongs to")

    def _end(self) -> None:
        frame = self.frames.pop()
        block, outer = frame.block, self.frame
        assert block
        self.finished[block] = frame
        outer.evidence += [said for said in _of_sorts(frame.evidence) if said not in outer.evidence]
        outer.scope.lapsed |= frame.scope.lapsed
        if frame.kind == "statement":
            self.unproved = block
        elif frame.kind in ("assumption", "definition") or not block.name:
            own = frame.granted if frame.kind == "definition" else []
            local = [subject for fact in own if not is_definition(fact.tex) for subject in fact.subjects]
            kept = [fact for fact in own if is_definition(fact.tex) and not fact.speaks_of(local)]
            for fact in kept:
                outer.scope.introduce(fact.tex, fact.subjects, anew=True)
                outer.scope.add(replace(fact, level=min(outer.level, 0), life="scope"))
            outer.upsets += ["a footnote may restrict it"] * bool(not block.name and outer.block and frame.spoken)
            why = f"{block.name or 'an aside'} speaks of it"
            outer.scope.doubt(frame.spoken, why, standing=frame.kind == "assumption")


def _of_sorts(evidence: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """What says outright which sort a sign has. An author keeps to that beyond a section."""
    return [(tex, kind) for tex, kind in evidence if kind or (len(tex) < 80 and introduction(tex).relation == "in")]
