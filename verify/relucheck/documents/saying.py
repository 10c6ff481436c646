"""What one sentence changes in its scope, and under what its displays are checked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from relucheck.documents import reservations, vocabulary
from relucheck.documents.elements import Displayed, Inline
from relucheck.documents.links import Linker, Standing
from relucheck.documents.prose import GRANTING, Clause, Condition, Parsed, Said, is_definition
from relucheck.documents.scopes import Fact, Frame, Life, Scope, Source
from relucheck.documents.sentences import Sentence
from relucheck.documents.signs import Sign, introduction, letters, signs, squeezed

_NUMBER = re.compile(r"[^=]*=\s*-?[0-9.]+\s*")
_NEXT = re.compile(r"[^=]*[_^]\s*\{\(?[a-z]\s*\+\s*1\)?\}[\s&:]*=")
_ASSIGNS = re.compile(r"\\(?:leftarrow|gets)(?![a-z])")
_ADDS = re.compile(r"addition|further|moreover|also")


@dataclass
class Saying:
    frame: Frame
    sentence: Sentence
    parsed: Parsed
    linker: Linker
    sets_up: int | None
    """The level of the section on notation that it stands in."""
    apart: bool
    """Whether it is in an item of a list, which need not hold together with the other items."""
    own: list[Fact] = field(default_factory=list)

    @property
    def scope(self) -> Scope:
        return self.frame.scope

    def says(self, pattern: re.Pattern[str]) -> str:
        return found[0] if (found := pattern.search(self.sentence.text)) else ""

    @property
    def is_standing(self) -> bool:
        return self.frame.kind == "text" and bool(self.says(vocabulary.STANDS))

    def run(self) -> None:
        frame, inlines = self.frame, self.sentence.inlines(self.sentence.text)
        frame.evidence += [*((inline.tex, "") for inline in inlines), *self.sentence.kinds]
        frame.spoken |= letters(*(part.tex for part in self.sentence.parts if isinstance(part, Inline | Displayed)))
        self._end_case()
        self._upset()
        for clause in self._in_order():
            for said in clause.said:
                self._take(said, clause)
        self._doubt(self.scope)
        for part in self.sentence.parts:
            if isinstance(part, Inline | Displayed) and len(sides := _ASSIGNS.split(part.tex[:200])) > 1:
                changed = introduction(sides[0]).subjects
                self.scope.drop(lambda fact: fact.speaks_of(changed) and introduction(fact.tex).relation != "in")  # noqa: B023
        self.scope.drop(lambda fact: fact.life == "sentence")
        if frame.kind == "statement":
            conclusions = (said for c in self.parsed.clauses if not c.explains for said in c.said)
            frame.concluded += [said.conditions for said in conclusions if not said.granted]
        for tex, kind in self.parsed.conditions:
            relation = introduction(tex).relation
            if (kind != "all" or relation != "in") and frame.kind != "statement":
                self.scope.doubt(
                    letters(tex) if tex or frame.kind == "text" else None, "an earlier condition may go on"
                )
            self.scope.remember(tex)

    def _in_order(self) -> list[Clause]:
        """A clause such as "where c = 2" comes before the display that it explains."""
        ordered, place = list[Clause](), 0
        for clause in self.parsed.clauses:
            ordered.insert(place if clause.explains else len(ordered), clause)
            shown = any(isinstance(said.formula, Displayed) for said in clause.said)
            place = place + 1 if clause.explains else len(ordered) - 1 if shown else place
        return ordered

    def _end_case(self) -> None:
        if not (cases := [fact for fact in self.scope.facts if fact.life == "case"]):
            return
        supposed = [said.formula.tex for clause in self.parsed.clauses for said in clause.said if said.granted]
        supposed += [condition.tex for condition in self.parsed.conditions if condition.kind == "if"]
        rivals = letters(*(tex for tex in supposed if not is_definition(tex) or _NUMBER.fullmatch(tex)))
        assumes = any(clause.role == "assume" for clause in self.parsed.clauses) and not self.says(_ADDS)
        begins = assumes or (rivals and self.says(vocabulary.BEGINS_CASE))
        if begins or self.says(vocabulary.ENDS_CASE) or any(fact.letters & rivals for fact in cases):
            self.scope.end_case()

    def _upset(self) -> None:
        """What may restrict any sign."""
        frame = self.frame
        if (word := self.says(vocabulary.UPSETS)) and (frame.kind != "text" or word.startswith("contra")):
            frame.upsets.append(f'the text says "{word}"')
        if why := reservations.of_sequel(self.sentence):
            self.scope.doubt(None, why)
        self.scope.doubt(*reservations.of_document(self.sentence), standing=True)
        implies = any(
            re.search(r"\\(?:implies|(?:Longr|R)ightarrow)", x.tex) for x in self.sentence.inlines(self.sentence.text)
        )
        if frame.kind == "statement" and (implies or re.search(r"\$\d+ impl(?:ies|y)", self.sentence.text)):
            self.scope.doubt(None, "the statement is an implication")
        for clause in self.parsed.clauses:
            refers = clause.role == "assume" and not (clause.said or clause.described or clause.labels)
            vague = clause.role in (*GRANTING, "void") and clause.odd and not clause.is_about_its_formulas
            if frame.kind in ("statement", "assumption"):
                idle = clause.odd and not (clause.said or clause.mentioned or clause.described or clause.explains)
                if vague or (idle and len(self.parsed.clauses) == 1):
                    self.scope.doubt(None, _why(clause))
                if vague or (clause.odd and clause.role not in (*GRANTING, "reason")):
                    frame.upsets.append(_why(clause))
            elif refers or (vague and clause.role == "assume"):
                self.scope.doubt(None, _why(clause), standing=self.is_standing and not self.sentence.parts)
            elif self.is_standing and clause.odd and not self.sentence.parts:
                self.scope.doubt(None, _why(clause), standing=bool(self.says(vocabulary.PREDICATES)))

    def _doubt(self, scope: Scope) -> None:
        for clause in self.parsed.clauses:
            unsure = clause.role == "void" or (clause.role in GRANTING and clause.odd)
            formulas = [*clause.mentioned, *(said.formula.tex for said in clause.said if unsure)]
            formulas += clause.described * bool(unsure)
            formulas += [
                c.tex for said in clause.said if clause.odd and clause.role in GRANTING for c in said.conditions
            ]
            scope.doubt(letters(*formulas), _why(clause), standing=self.is_standing)

    def _take(self, said: Said, clause: Clause) -> None:
        formula, kind = said.formula, self.frame.kind
        granted = said.granted and (clause.role != "void" or isinstance(formula, Displayed))
        if isinstance(formula, Displayed):
            steps = kind == "text" and clause.role == "plain" and self.says(vocabulary.ITERATES)
            defines = kind == "definition" or bool(steps and _NEXT.match(formula.tex))
            granted = granted or (defines and is_definition(formula.tex) and clause.role != "void")
            self._display(formula, said, clause, granted)
        elif granted:
            self._add(Fact(formula.tex, "granted", tuple(said.conditions)), clause, said.restricts)
        elif clause.role not in ("void", "aim", *GRANTING):
            unsure = clause.role == "plain" and (kind != "statement" or clause.odd)
            source: Source = "mentioned" if unsure else "asserted"
            self._add(Fact(formula.tex, source, tuple(said.conditions)), clause)
        else:
            self.scope.doubt(letters(formula.tex), _why(clause))

    def _display(self, display: Displayed, said: Said, clause: Clause, granted: bool) -> None:
        scope, frame = self.scope.under(said.conditions), self.frame
        self._doubt(scope)
        vague = [c.tex for c in said.conditions if clause.odd and not introduction(c.tex).relation]
        scope.doubt(letters(*vague), _why(clause))
        scope.doubt(letters(*reservations.loose_conditions(self.parsed)), "a condition in its sentence may restrict it")
        scope.doubt(reservations.late_constants(self.sentence), "a constant may only be claimed to exist")
        if why := reservations.of_display(self.sentence, self.parsed):
            scope.doubt(None, why)
        frame.evidence.append((display.tex, ""))
        hedge = self.says(vocabulary.HEDGES)
        asserted = clause.role in ("claim", "reason", "aim") or (clause.role == "plain" and frame.kind in _ARGUING)
        standing = Standing(
            granted=granted
            and ("all" if clause.role in ("assume", "void") or not is_definition(display.tex) else "first"),
            asserted=asserted and frame.kind not in ("definition", "question"),
            denied=f'the text says "{hedge}"' if hedge else "the text may not assert it" * (clause.role == "void"),
            cites="citation" in self.sentence.text.split(),
            labels=self.sentence.labels,
            exact=not self.says(vocabulary.INEXACT),
            hedged=bool(hedge),
        )
        for fact in self.linker.link(display, frame, scope, standing):
            if clause.role not in ("void", "aim"):
                self._add(replace(fact, conditions=(*said.conditions, *fact.conditions)), clause)
                self._label(self.own[-1], display)

    def _label(self, fact: Fact, display: Displayed) -> None:
        """A theorem's display is left out, since it holds only under that theorem's hypotheses."""
        if self.frame.kind in ("text", "assumption", "definition") and fact.life != "case":
            block = self.frame.block
            for label in filter(None, (*(row.label for row in display.rows), block.label if block else "")):
                cited = replace(fact, source="extended", subjects=(), labels=(label,))
                self.linker.labelled.setdefault(label, []).append(cited)

    def _add(self, fact: Fact, clause: Clause, restricts: bool = False) -> None:
        scope, frame, (subjects, relation, _) = self.scope, self.frame, introduction(fact.tex)
        defines = is_definition(fact.tex) and clause.role != "assume" and fact.source != "asserted"
        introduces = (fact.is_granted or defines) and not fact.tex.startswith("\\forall")
        subjects = subjects if introduces and (relation != "=" or defines) else ()
        earlier = [old for old in scope.introducing(subjects) if not old.carried and old not in self.own]
        narrows = relation == "<" and any(old.unit is scope.unit for old in earlier if old not in frame.older)
        late = frame.kind == "statement" and bool(frame.concluded)
        fact = replace(
            fact,
            conditions=tuple(self._conditions(fact, defines, restricts)),
            subjects=subjects,
            life=self._life(fact, clause, defines and not _NUMBER.fullmatch(fact.tex), narrows, bool(earlier)),
            level=frame.level if self.sets_up is None or not fact.is_granted else self.sets_up - 1,
        )
        anew = late or (clause.role != "assume" and not narrows and (clause.role != "where" or relation != "<"))
        spare = self.own if frame.kind not in ("statement", "assumption") or late else list(scope.facts)
        scope.introduce(fact.tex, subjects, anew=anew, spare=spare)
        self.own.append(scope.add(fact))
        frame.late += self.own[-1:] * (late and fact.is_granted and not defines)

    def _conditions(self, fact: Fact, defines: bool, restricts: bool) -> Iterator[Condition]:
        """A constant that merely exists is one more arbitrary sign, unless it may depend on a bound one."""
        some = [condition for condition in fact.conditions if condition.kind == "some"]
        yield from (condition for condition in fact.conditions if condition.kind != "some")
        if some:
            self.scope.doubt(letters(*(condition.tex for condition in some)), "it is only said to exist")
            if fact.conditions[0].kind != "some":
                yield Condition("", "if")
        for condition in some if fact.conditions[:1] == tuple(some[:1]) else ():
            if all(squeezed(old.tex) != squeezed(condition.tex) for old in self.own):
                subjects = introduction(condition.tex).subjects
                self.scope.introduce(condition.tex, subjects, anew=True, spare=self.own)
                self.own.append(self.scope.add(Fact(condition.tex, fact.source, (), subjects, level=self.frame.level)))
        ranged = letters(*(condition.tex for condition in fact.conditions))
        own, _, parameters = introduction(fact.tex)
        for parameter in parameters if defines else ():
            is_index = not re.search(rf"[(,;]\s*{re.escape(parameter)}\s*[),;](?!\}})", fact.tex.partition("=")[0])
            siblings = [old for old in self.scope.introducing([Sign(own[0].letter)]) if old.subjects != own]
            fixed = is_index and (self.scope.introducing(signs(parameter)) or (parameter in "nm" and siblings))
            fixed = fixed or (restricts and self.scope.introducing(signs(parameter)))  # "Let x satisfy f(x) = x."
            if not fixed and letters(parameter) - ranged and letters(parameter) <= letters(fact.tex.partition("=")[2]):
                yield Condition(parameter, "all")

    def _life(self, fact: Fact, clause: Clause, defines: bool, narrows: bool, again: bool) -> Life:
        """It `narrows` the range of a sign that is known, or it introduces a sign `again`."""
        kind, lasts = self.frame.kind, self.says(vocabulary.LASTS) or self.says(vocabulary.STANDS)
        if not fact.is_granted:
            passing = not fact.links and (kind == "statement" or (fact.source == "mentioned" and not defines))
            return "sentence" if passing else "case" if self.apart else "scope"
        if self.is_standing:
            return "document"
        if self.apart and not (kind == "text" and defines):
            return "case"
        if kind in ("statement", "assumption"):
            return "case" if self.frame.concluded and not defines else "scope"
        if clause.brief and clause.role == "given" and not lasts:
            return "case"
        if lasts or defines or (kind == "text" and self.sets_up is not None) or kind in ("remark", "definition"):
            return "case" if narrows and not lasts else "scope"
        is_case = clause.role == "assume" or narrows or (again and kind == "proof")
        return "case" if is_case or _NUMBER.fullmatch(fact.tex) or "case" in self.sentence.text else "scope"


_ARGUING = ("statement", "proof")


def _why(clause: Clause) -> str:
    return f'the words "{" ".join(clause.odd[:6])}" are not understood' if clause.odd else "the text says more of it"
