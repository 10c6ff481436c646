"""What holds at one place of a document, and what the text says there that is not understood."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from relucheck.documents.comments import Directive
from relucheck.documents.elements import Block
from relucheck.documents.prose import Condition
from relucheck.documents.signs import Sign, introduction, letters, signs, squeezed

Source = Literal["granted", "asserted", "mentioned", "extended", "comment"]
Life = Literal["sentence", "case", "scope", "document"]
MAX_FACTS = 300


@dataclass(frozen=True, eq=False)
class Fact:
    tex: str
    source: Source = "granted"
    """What is asserted follows from what is granted, if the text is right. Of what is mentioned, it is open which.

    What is extended serves beyond the place where it is said, so that even its proof does not vouch for it.
    """
    conditions: tuple[Condition, ...] = ()
    subjects: tuple[Sign, ...] = ()
    """The signs that it introduces."""
    life: Life = "scope"
    links: tuple[str, ...] = ()
    """The ids of the links that it sums up."""
    labels: tuple[str, ...] = ()
    unit: Block | None = None
    """The statement, or the other block, in which or in whose proof it stands."""
    level: int = 0
    """A heading of this level or above ends it."""
    carried: bool = False
    """Whether a proof has it from the conclusion of its statement."""

    @cached_property
    def bound(self) -> frozenset[str]:
        """The letters for all values of which it is said."""
        ranges = [c.tex for c in self.conditions if c.kind == "all"] + [self.tex] * self.tex.startswith("\\forall")
        return frozenset(sign.letter for tex in ranges for sign in introduction(tex).subjects if not sign.subscript)

    @cached_property
    def free(self) -> frozenset[Sign]:
        every = signs(self.tex).union(*(signs(condition.tex) for condition in self.conditions))
        return frozenset(sign for sign in every if sign.letter not in self.bound)

    @cached_property
    def letters(self) -> frozenset[str]:
        return frozenset(sign.letter for sign in self.free)

    @property
    def is_granted(self) -> bool:
        return self.source in ("granted", "comment")

    def speaks_of(self, subjects: Iterable[Sign]) -> bool:
        return any(subject.covers(sign) for subject in subjects if subject.letter in self.letters for sign in self.free)


@dataclass(frozen=True)
class Doubt:
    """Something that may restrict a sign, so that a counterexample need not be one."""

    letter: str
    """Empty if it may restrict any sign."""
    why: str
    unit: Block | None = None
    standing: bool = False


@dataclass
class Scope:
    unit: Block | None = None
    facts: list[Fact] = field(default_factory=list)
    doubts: dict[tuple[str, bool], Doubt] = field(default_factory=dict)
    """The last for each letter."""
    lapsed: dict[str, str] = field(default_factory=dict)
    """The last simple condition on each letter that is no longer in force. It may be worth a comment."""

    def copy(self) -> "Scope":
        return Scope(self.unit, [*self.facts], {**self.doubts}, {**self.lapsed})

    def doubt(self, about: Iterable[str] | None, why: str, *, standing: bool = False) -> None:
        for letter in [""] if about is None else about:
            self.doubts[letter, standing] = Doubt(letter, why, self.unit, standing)

    def drop(self, test: Callable[[Fact], object], *, quietly: bool = False) -> None:
        """Take facts out of force. The author may still mean them, unless they go `quietly`."""
        gone = [fact for fact in self.facts if test(fact)]
        self.facts = [fact for fact in self.facts if fact not in gone] if gone else self.facts
        for fact in gone:
            if not quietly and fact.source != "asserted" and not fact.carried:
                self.doubt(fact.letters, f"${fact.tex}$ may still be meant", standing=fact.life == "document")
            if not fact.conditions:
                self.remember(fact.tex)

    def remember(self, tex: str) -> None:
        """Keep a condition that bounds signs by numbers."""
        subjects, relation, _ = introduction(tex)
        if len(subjects) == len(signs(tex)) and (relation == "<" or re.search(r"\\in\s*[(\[]", tex)):
            self.lapsed |= {sign.letter: tex for sign in subjects}

    def end_case(self) -> None:
        """An assumption ends, and with it all that was derived under it."""
        first = next((k for k, fact in enumerate(self.facts) if fact.life == "case"), None)
        if first is not None:
            later = self.facts[first:]
            self.drop(lambda fact: fact in later and (fact.life == "case" or not fact.is_granted))

    def introducing(self, subjects: Iterable[Sign]) -> list[Fact]:
        """The facts that introduced one of these signs."""
        subjects = list(subjects)
        return [f for f in self.facts if any(new.covers(old) for new in subjects for old in f.subjects)]

    def introduce(self, tex: str, subjects: tuple[Sign, ...], *, anew: bool, spare: Iterable[Fact] = ()) -> None:
        """A sign gets a meaning, so that what was said of it may be about something else.

        With `anew` it does get a new one, as after "let". Otherwise, as after "if", that is open.
        """
        if not subjects or any(squeezed(f.tex) == squeezed(tex) and f.unit is self.unit for f in self.facts):
            return
        spare = {*spare, *(fact for fact in self.facts if fact.source == "comment")}
        narrows = introduction(tex).relation == "<"

        def is_outside(fact: Fact) -> bool:
            kept = (fact.life == "document" or fact.source == "comment") and (narrows or not anew)
            return fact.unit is not self.unit and fact.speaks_of(subjects) and not kept

        self.drop(lambda fact: is_outside(fact) and fact.life == "document")
        self.drop(is_outside, quietly=anew)
        if not anew:
            return
        again = [fact for fact in self.introducing(subjects) if fact not in spare and fact.life != "document"]
        if again or self.unit is None:
            self.drop(
                lambda fact: fact not in spare and fact.life != "document" and fact.speaks_of(subjects),
                quietly=self.unit is None and not narrows,
            )
        for subject in subjects:
            doubt = self.doubts.get((subject.letter, False))
            if doubt and (doubt.unit is not self.unit or (not again and introduction(tex).relation == "in")):
                del self.doubts[subject.letter, False]

    def add(self, fact: Fact) -> Fact:
        self.facts.append(fact := replace(fact, unit=self.unit))
        if len(self.facts) > MAX_FACTS:
            oldest = next((old for old in self.facts if old.source != "comment"), None)
            self.drop(lambda other: other is oldest)
        return fact

    def under(self, conditions: Iterable[Condition]) -> "Scope":
        """This scope, where the conditions hold as well."""
        scope, own = self.copy(), list[Fact]()
        for tex, kind in conditions:
            if not tex:
                scope.doubt(None, "it stands under a condition in words")
                continue
            subjects, relation, _ = introduction(tex)
            scope.introduce(tex, subjects, anew=kind != "if", spare=own)
            if kind == "if" and subjects:  # "Let x > 0 ... If x = 0" takes back the first.
                rivals = [f for f in scope.introducing(subjects) if f.life == "case" or not f.is_granted]
                scope.drop(lambda fact: fact in rivals and fact not in own)  # noqa: B023
            if kind == "some":
                scope.doubt(letters(tex), f"it is said only for some ${tex}$")
            bare = tex.removeprefix("\\forall").strip()
            own.append(scope.add(Fact(bare, subjects=subjects if kind != "if" or relation != "=" else ())))
        return scope


@dataclass
class Frame:
    """The running text, or a block in it."""

    block: Block | None
    scope: Scope
    within: str = ""
    level: int = -1
    """That of the last heading."""
    evidence: list[tuple[str, str]] = field(default_factory=list)
    """The formulas so far, and the signs with the kind that words give them. They show the sorts of the signs."""
    directives: list[Directive] = field(default_factory=list)
    upsets: list[str] = field(default_factory=list)
    """Doubts on all its displays, including those that stand before the reason."""
    concluded: list[list[Condition]] = field(default_factory=list)
    """For a statement, the conditions of each conclusion."""
    late: list[Fact] = field(default_factory=list)
    """For a statement, what it assumes only after its first conclusion."""
    older: list[Fact] = field(default_factory=list)
    """For the running text, what it has from before its section."""
    spoken: set[str] = field(default_factory=set)
    """The letters of its own formulas."""

    @property
    def kind(self) -> str:
        return self.block.kind if self.block else "text"

    @property
    def granted(self) -> list[Fact]:
        """What it lays down itself."""
        own = (fact for fact in self.scope.facts if fact.unit is self.scope.unit and fact not in self.late)
        return [fact for fact in own if fact.is_granted]

    def inherit(self, stated: "Frame") -> None:
        """Become the proof of a statement: take over what it assumes, and nothing that it concludes."""
        scope, own = self.scope, stated.granted
        first = stated.concluded[0] if stated.concluded else []
        common = [c for c in first if c.kind != "some" and all(c in other for other in stated.concluded)]
        carried = [replace(fact, carried=True) for fact in Scope(stated.scope.unit).under(common).facts]
        around = [fact for fact in stated.scope.facts if fact.unit is not stated.scope.unit]
        hidden = [subject for fact in carried for subject in fact.subjects]
        facts = [*(fact for fact in around if not fact.speaks_of(hidden)), *own, *carried]
        subjects = [subject for fact in facts for subject in fact.subjects]
        scope.drop(lambda fact: fact in facts or fact.speaks_of(subjects), quietly=True)
        scope.facts += [replace(f, level=self.level) for f in facts] if self.block is None else facts
        scope.doubts |= stated.scope.doubts
        for letter in {subject.letter for fact in (*own, *carried) for subject in fact.subjects}:
            if (doubt := scope.doubts.get((letter, False))) and doubt.unit is not stated.scope.unit:
                del scope.doubts[letter, False]
        others = [c for each in stated.concluded for c in each if c not in common or not c.tex]
        for tex in [*(condition.tex for condition in others), *(fact.tex for fact in stated.late)]:
            scope.doubt(letters(tex) if tex else None, "a part of the statement has further conditions")
        self._share(stated)

    def adopt(self, cited: "Frame") -> None:
        """Take over what another block assumes, as after "under Assumption 2"."""
        known, own = {fact.tex for fact in self.scope.facts if fact.unit is self.scope.unit}, list[Fact]()
        for fact in cited.granted:
            if fact.tex not in known:
                self.scope.introduce(fact.tex, fact.subjects, anew=False, spare=own)
                own.append(self.scope.add(fact))
        for (letter, _), doubt in cited.scope.doubts.items():
            if doubt.unit is cited.scope.unit:
                self.scope.doubt([letter], doubt.why, standing=True)
        for why in cited.upsets:
            self.scope.doubt(None, why)
        self._share(cited)

    def _share(self, other: "Frame") -> None:
        self.evidence += [said for said in other.evidence if letters(said[0]) & other.spoken]
        self.directives += other.directives
