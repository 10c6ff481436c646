"""What a sentence says of its formulas: which it grants, which it asserts, and under which conditions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from relucheck.documents import vocabulary
from relucheck.documents.elements import Displayed, Inline, Reference
from relucheck.documents.sentences import Sentence
from relucheck.documents.signs import has_relation, introduction, letters, signs

Role = Literal["given", "assume", "where", "reason", "claim", "plain", "aim", "void"]
"""`plain` has no word that says what its formulas are. `aim` is yet to be shown, and `void` may not hold at all."""
GRANTING = ("given", "assume", "where")
MAX_WORDS = 2_000


class Condition(NamedTuple):
    tex: str
    """Empty for one in words, which is not understood."""
    kind: str
    """One of "all", "if" and "some"."""


UNKNOWN = Condition("", "if")


@dataclass
class Said:
    formula: Inline | Displayed
    conditions: list[Condition]
    granted: bool = False
    """Whether the sentence lays it down, as a definition or an assumption."""
    restricts: bool = False
    """Whether it stands after words such as "such that"."""


@dataclass
class Clause:
    role: Role
    conditions: list[Condition] = field(default_factory=list)
    """Those that govern its next formula."""
    said: list[Said] = field(default_factory=list)
    mentioned: list[str] = field(default_factory=list)
    """The formulas of which it says something that is not understood."""
    described: list[str] = field(default_factory=list)
    """The terms in a clause that grants something."""
    is_about_its_formulas: bool = False
    """Whether a formula comes before its first odd word, as in "assume that $f$ is convex"."""
    odd: list[str] = field(default_factory=list)
    """The words that are not understood."""
    labels: list[str] = field(default_factory=list)
    locked: bool = False
    """Whether "we have" goes on with it, as in "assume that for all x we have"."""
    brief: bool = False
    """Whether it ends at a comma, as after "assuming"."""
    explains: bool = False
    """Whether it belongs to the display before it."""


@dataclass
class Parsed:
    clauses: list[Clause]
    conditions: list[Condition]
    """All that it has."""
    governing: list[Condition]
    """Those that are still in force at its end."""


class _Word(NamedTuple):
    kind: str
    """That of its cue, or "restricts", "formula", "reference" or "word"."""
    text: str


def _words(text: str) -> Iterator[_Word]:
    position = 0
    while position < len(text):
        cues = (("restricts", vocabulary.RESTRICTS), *vocabulary.CUES.items())
        kind, found = next(((kind, m) for kind, cue in cues if (m := cue.match(text, position))), ("word", None))
        word = found[0] if found else text[position : position + 200].partition(" ")[0]
        yield _Word({"$": "formula", "#": "formula", "@": "reference"}.get(word[:1], kind), word)
        position += len(word) + 1


def parsed(sentence: Sentence, role: Role = "plain", conditions: Sequence[Condition] = ()) -> Parsed:
    """An item of a list takes the role and the conditions of the words that lead to the list."""
    return _Parser(sentence, role, list(conditions)).run()


class _Parser:
    def __init__(self, sentence: Sentence, role: Role, governing: list[Condition]) -> None:
        self.sentence, self.words, self.k = sentence, list(_words(sentence.text)), 0
        self.governing, self.all_conditions = governing, list[Condition]()
        self.clauses = [Clause(role, [*governing], locked=role in GRANTING)]
        self.restricting = False
        if self.at(0).text == "with" and self.at(1).kind == "formula" and is_definition(self.formula(self.at(1)).tex):
            self.words[0] = _Word("given", "setting")
        self.denied: Role | None = "void" if len(self.words) > MAX_WORDS or role == "void" else None

    @property
    def clause(self) -> Clause:
        return self.clauses[-1]

    def at(self, k: int) -> _Word:
        return self.words[k] if 0 <= k < len(self.words) else _Word("word", ".")

    def formula(self, word: _Word) -> Inline | Displayed:
        part = self.sentence.parts[int(word.text[1:])]
        assert not isinstance(part, Reference)
        return part

    def run(self) -> Parsed:
        while self.k < len(self.words):
            word, self.k = self.words[self.k], self.k + 1
            if word.kind == "formula":
                self._formula(self.formula(word))
            elif word.kind in ("all", "if", "some"):
                self._conditions(word.kind)
            elif word.kind == "restricts":
                self.restricting = True
            elif word.kind in ("word", "reference", "filler"):
                self._word(word)
            else:
                self._cue(word)
        if self.denied == "void" and (len(self.words) > MAX_WORDS or any(word.kind == "void" for word in self.words)):
            for clause in self.clauses:
                clause.role = clause.role if clause.role == "given" and len(self.words) <= MAX_WORDS else "void"
        return Parsed(self.clauses, self.all_conditions, self.governing)

    def _word(self, word: _Word) -> None:
        after_comma = self.at(self.k - 2).text == "," and self.clause.said and self.clause.role in GRANTING
        if after_comma and (word.text in ("we", "it") or (self.clause.brief and word.text != "and")):
            self._begin(self.denied or "plain")
        if any(clause.said for clause in self.clauses):
            self._turn(word)
        clause, part = self.clause, self.sentence.parts[int(word.text[1:])] if word.kind == "reference" else None
        if isinstance(part, Reference):
            clause.labels.append(part.label)
            clause.odd += ["a reference"] * bool(
                clause.role in GRANTING
                and (clause.said or clause.described)
                and self.at(self.k - 2).text not in ("assumption", "setting")
            )
        elif vocabulary.DENIES.fullmatch(word.text):
            if clause.role not in GRANTING and not clause.explains:
                self.denied = "void"
            if not (clause.role in GRANTING and clause.said and word.text in ("not", "no")):
                clause.role = "void"
            else:  # "Let x > 0 be not too large" still grants what it has said.
                self._begin("void")
            self.clause.odd.append(word.text)
        elif word.kind == "word" and (word.text not in vocabulary.PLAIN or self._describes(word)):
            clause.odd.append(word.text)
            clause.is_about_its_formulas &= self.at(self.k - 3).text != "and" or clause.role != "assume"
            self.restricting = False
        if clause.role == "where" and not clause.said and vocabulary.POINTS_BACK.fullmatch(word.text):
            clause.role = "reason"
        if word.text == ";" and clause.said:
            self._begin(clause.role if clause.role in GRANTING else "plain")

    def _turn(self, word: _Word) -> None:
        """Words after which the sentence no longer speaks of the same values."""
        pair = f"{self.at(self.k - 2).text} {word.text}"
        if vocabulary.IS_SHARP.fullmatch(pair) and self.clause.role not in ("given", "assume"):
            self._begin("void")
        elif self.governing and re.fullmatch(r"\S+ (?:otherwise|else)|in general", pair):
            self._begin(self.clause.role)
            self.governing, self.clause.conditions = [UNKNOWN], [UNKNOWN]

    def _following(self) -> str:
        return " ".join(word.text for word in self.words[self.k : self.k + 8]) + " "

    def _describes(self, word: _Word) -> bool:
        """ "Let $x$ be the first value" has only plain words, and says something all the same."""
        after = self.at(self.k)
        idle = after.text in ("arbitrary", "fixed", "given") or after.kind == "restricts"
        return word.text in ("be", "is", "are") and self.clause.role in GRANTING and not idle

    def _cue(self, word: _Word) -> None:
        clause, kind, before = self.clause, word.kind, self.at(self.k - 2).text
        if kind in ("void", "aim"):
            self.denied = "void" if kind == "void" else self.denied or "aim"
        waiting = not clause.said and (clause.locked or clause.role == "assume")
        conjoined = clause.role == "assume" and before in ("and", "that")
        goes_on = kind == "claim" or (word.text == "then" and clause.conditions != self.governing)
        if goes_on and ((waiting and (clause.conditions or before != ",")) or conjoined):
            return
        if kind == "reason" and clause.role in GRANTING and word.text in ("by", "from", "as"):
            return
        role: Role = "claim" if kind == "then" else kind  # type: ignore[assignment]
        if role in GRANTING and clause.role == "void" and before not in (",", ";", ":", "and"):
            role = "void"
        shown = any(isinstance(said.formula, Displayed) for earlier in self.clauses for said in earlier.said)
        explains = shown and kind in ("where", "reason") and (clause.explains or self._follows_display())
        self._begin(self.denied if self.denied and role in ("claim", "reason", "aim") and not explains else role)
        self.clause.brief = word.text.endswith("ing") or word.text.startswith(("given", "under"))
        self.clause.explains = explains or (clause.explains and kind != "then" and not clause.said)

    def _follows_display(self) -> bool:
        return bool(self.clause.said) and isinstance(self.clause.said[-1].formula, Displayed)

    def _begin(self, role: Role) -> None:
        """Conditions that have met no formula yet govern the rest of the sentence."""
        if not self.clause.said and not self.clause.locked:
            self.governing = self.clause.conditions
        self.clauses.append(Clause(role, [*self.governing]))
        self.restricting = False

    def _formula(self, formula: Inline | Displayed) -> None:
        clause, shown, (subjects, relation, _) = self.clause, isinstance(formula, Displayed), introduction(formula.tex)
        if isinstance(formula, Inline) and self._is_range_of_index(formula):
            self._attach([Condition(formula.tex, "all")])
            return
        after_comma = self.at(self.k - 2).text in (",", ":") and not self.restricting and not clause.locked
        leads_on = clause.brief and clause.said and (shown or not subjects or self.at(self.k).text == ".")
        if after_comma and (leads_on or (shown and clause.role == "reason")):
            self._begin(self.denied or "claim")
            clause = self.clause
        if shown or has_relation(formula.tex) or (clause.role == "given" and subjects and not clause.odd):
            clause.said.append(Said(formula, self._governing(formula), self._is_granted(formula), self.restricting))
        clause.is_about_its_formulas |= not clause.odd or clause.role == "given"
        if not shown and clause.role in GRANTING and not relation:
            clause.described.append(formula.tex)
            clause.odd += [f"${formula.tex}$"] * (not subjects and not formula.tex.startswith("(\\Omega"))
        elif not shown and clause.role not in GRANTING and vocabulary.PREDICATES.fullmatch(self.at(self.k).text):
            clause.mentioned.append(formula.tex)

    def _governing(self, formula: Inline | Displayed) -> list[Condition]:
        """The conditions of a formula, as far as the words up to it and directly after it tell."""
        conditions, (subjects, relation, _) = [*self.clause.conditions], introduction(formula.tex)
        if self.clause.role not in GRANTING or relation == "in" or not has_relation(formula.tex):
            return conditions
        if self.clause.role == "given" and relation == "<" and subjects and not any(x.subscript for x in subjects):
            # "For all e > 0 let d < e" is no law for one d.
            conditions = [c._replace(kind="if") if c in self.governing and c.kind == "all" else c for c in conditions]
        picks = self.at(self.k - 2).text == "some" and any(sign.subscript for sign in subjects)
        in_part = vocabulary.QUALIFIES.match(self._following()) and not (
            self.clause.role != "assume" and relation == "="
        )
        early = self.clause.role == "assume" and any(map(vocabulary.IN_PART.fullmatch, self.clause.odd))
        on_a_set = introduction(formula.tex).parameters and self._following().startswith("on $")
        return [*conditions, *[UNKNOWN] * bool(picks or in_part or early or on_a_set)]

    def _dummies(self) -> frozenset[str]:
        """The t in "let $T$ be the first time $t$ such that"."""
        text = " ".join(word.text for word in self.words[max(self.k - 30, 0) : self.k])
        found = re.findall(
            r"\b(?:be|is|denotes?) the (?:[a-z-]+ ){1,3}(\$\d+) (?:with \$\d+ )*(?:such that|with) ", text
        )
        return frozenset(
            sign.letter for part in self.sentence.inlines(" ".join(found)) for sign in introduction(part.tex).subjects
        )

    def _is_granted(self, formula: Inline | Displayed) -> bool:
        clause, (subjects, relation, _) = self.clause, introduction(formula.tex)
        if clause.role not in GRANTING:
            return False
        if is_definition(formula.tex) and (self.at(self.k - 2).text in (",", "and") or isinstance(formula, Displayed)):
            return clause.role != "where" or not clause.odd
        if any(map(vocabulary.COLLECTS.fullmatch, clause.odd)) or (
            self.restricting and self._dummies() & letters(formula.tex)
        ):
            return False
        if vocabulary.WITHDRAWS.match(self._following()) and not clause.brief:
            return False
        if self.restricting or clause.role == "assume":
            return True
        if isinstance(formula, Displayed):
            return clause.role == "given" and not clause.odd and not clause.said and not clause.brief
        return not clause.odd or (bool(subjects) and (relation != "=" or clause.role == "given"))

    def _is_range_of_index(self, formula: Inline) -> bool:
        """As in "let $x_i$, $i \\in I$, be given"."""
        subjects, relation, _ = introduction(formula.tex)
        if relation != "in" or self.at(self.k - 2).text not in ",(" or self.at(self.k - 3).kind != "formula":
            return False
        family = self.clause.said[-1].formula.tex if self.clause.said else ""
        used = letters(*(sign.subscript for sign in signs(family)))
        return bool(subjects) and all(sign.letter in used and not sign.subscript for sign in subjects)

    def _attach(self, conditions: list[Condition]) -> None:
        """Conditions that follow their formulas."""
        self.all_conditions += conditions
        about = letters(*(condition.tex for condition in conditions))
        clause = next((clause for clause in reversed(self.clauses) if clause.said), self.clause)
        for said in clause.said:
            last = said is clause.said[-1]
            if last or (isinstance(said.formula, Inline) and letters(said.formula.tex) & about):
                said.conditions = [*_unrivalled(said.conditions, conditions, last), *conditions]
        clause.conditions = [*self.governing]

    def _conditions(self, kind: str) -> None:
        start, clause = self.k - 1, self.clause
        before = [self.at(start - n) for n in (1, 2)]
        while before[0].text in ("holds", "hold", "is", "valid", "true", "("):
            start -= 1
            before = [self.at(start - n) for n in (1, 2)]
        directly, apart = before[0].kind == "formula", before[0].text == "," and before[1].kind == "formula"
        found = self._listed(kind, leading=not (clause.said and (directly or apart)))
        rest = self.at(self.k + (self.at(self.k).text == ","))
        closes = rest.text in (".", ";", "and", ")", "while", "but", "which") or rest.kind in ("where", "all", "some")
        is_last = self.k >= len(self.words) - 1 and rest.kind != "formula"
        if clause.said and (directly or (apart and closes) or is_last):
            self._attach(found)
            return
        self.all_conditions += found
        if clause.said:
            self.clauses.append(replace(clause, said=[], mentioned=[], described=[], odd=[], labels=[]))
            self.clause.conditions = _unrivalled(self.governing, found, True)
        self.clause.conditions = [*self.clause.conditions, *found]
        inside = before[0].kind in ("restricts", "assume", "reason") or before[0].text == "that"
        self.clause.locked = clause.role in (*GRANTING, "reason") and (inside or clause.locked)

    def _listed(self, kind: str, *, leading: bool) -> list[Condition]:
        """The conditions after their cue."""
        found, odd, joint = list[Condition](), list[str](), ""
        while self.k < len(self.words):
            word, after = self.at(self.k), self.at(self.k + 1)
            if word.kind == "formula":
                formula = self.formula(word)
                if isinstance(formula, Displayed):
                    if (kind == "if" and joint != "," and not odd) or (joint == "restricts" and kind == "all"):
                        self.clauses.insert(-1, Clause("void", said=[Said(formula, [], granted=True)]))
                        found.append(Condition(formula.tex, "if"))
                        self.k, joint = self.k + 1, ""
                        continue
                    break
                if found and not self._continues(kind, joint, formula, leading and after.text == "."):
                    break
                found.append(Condition(formula.tex, "if" if joint == "restricts" and kind == "if" else kind))
                joint = ""
            elif word.kind == "restricts" and (kind != "some" or word.text == "with"):
                joint = "restricts"
            elif word.text in (",", "and") and found and (after.kind == "formula" or after.text in _AGAIN):
                joint = word.text
            elif word.kind in ("word", "reference") and word.text not in ",.;:)" and not (found and word.text in _ENDS):
                qualifies = word.text in _QUALIFIERS or vocabulary.HEDGES.match(word.text)
                if found and kind != "if" and not joint and not qualifies:
                    break
                odd += [word.text] * (word.text not in vocabulary.PLAIN or bool(found and not joint))
            else:
                break
            self.k += 1
        self.clause.odd += odd
        counts = odd[:1] == ["to"] and any(is_definition(c.tex) for c in found)  # "For k = 1 to n"
        if counts or any(map(vocabulary.DENIES.fullmatch, odd)):
            self.clause.mentioned += [condition.tex for condition in found]
            return [UNKNOWN]
        vague = any(not has_relation(c.tex) for c in found) or not vocabulary.NAMES_AN_INDEX.fullmatch(" ".join(odd))
        return [*found, *[UNKNOWN] * bool(not found or (odd and vague))]

    @staticmethod
    def _continues(kind: str, joint: str, formula: Inline, is_last: bool) -> bool:
        """Whether a further formula is a condition too, and not what the conditions lead to."""
        if joint == "restricts" or (kind == "if" and joint != ","):
            return True
        subjects, relation, _ = introduction(formula.tex)
        return bool(joint and subjects) and relation != "=" and not is_last


_AGAIN = ("and", "all", "any", "every", "each")
_QUALIFIERS = ("or", "is", "are", "in", "of", "from", "close", "near", "not", "enough", "even", "odd", "outside", "to")
_ENDS = ("that", "and", "we", "it", "the", "this", "one", "while", "but")


def _unrivalled(earlier: list[Condition], later: list[Condition], is_own: bool) -> list[Condition]:
    """ "For x > 0 we have A, and B for x < 0": a later condition on a sign may replace an earlier one."""
    about = {sign for condition in later for sign in introduction(condition.tex).subjects}
    iffy = any(condition.kind == "if" for condition in later)
    rivals = [
        c
        for c in earlier
        if is_own
        and introduction(c.tex).relation != "in"
        and (about & {*introduction(c.tex).subjects} or (iffy and c.kind == "if"))
    ]
    return [*(c for c in earlier if c not in rivals), *[UNKNOWN] * bool(rivals)]


def is_definition(tex: str) -> bool:
    return introduction(tex).relation == "=" and bool(introduction(tex).subjects) and not re.match(r"\s*\\forall", tex)
