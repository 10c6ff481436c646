"""From a link's question to its outcome. Every proof and every counterexample is the kernel's."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from relucheck.api.proving import Result
from relucheck.api.safeguards import can_be_met, is_circular
from relucheck.base.errors import InputError
from relucheck.documents.attempts import Item, Problem, words
from relucheck.documents.outcomes import Outcome
from relucheck.documents.questions import Question
from relucheck.documents.repairs import repaired
from relucheck.documents.signs import introduction, signs
from relucheck.kernel import Verdict

WORK = 800_000
"""For one attempt. A link with a hint or another comment gets more."""
COMMENTED_WORK = 10_000_000
_COUNTS = frozenset("dijklmnDKLMNT") | {"\\ell"}
"""Letters that often stand for integers without a word."""
_LOG = re.compile(r"\\log(?![a-z_])")
_EXISTS = re.compile(r"\b(?:expect|variance|sup|inf|max|min|integral|sum|prod|limit|derivative)\(")


def decided(question: Question, laid_down: str = "") -> Outcome:
    try:
        problem = Problem(question)
    except InputError as error:
        why = f"it was not read: {str(error).splitlines()[0]}"
        return Outcome(Verdict.ASSUMED, laid_down) if laid_down else Outcome(Verdict.UNKNOWN, why)
    found = _open(problem, laid_down, Verdict.ASSUMED) if laid_down else _Decision(problem).outcome()
    if unread := [h.tex for h in problem.unread if h.source == "comment" and found.verdict == Verdict.UNKNOWN]:
        return replace(found, detail=f"the comment ${unread[0]}$ was not read; {found.detail}")
    return found


def _open(problem: Problem, detail: str, verdict: Verdict = Verdict.UNKNOWN) -> Outcome:
    granted = [
        item
        for item in problem.items
        if item.is_granted and problem.names_in(item.text) & problem.names_in(problem.text)
    ]
    statement = problem.statement(granted * (verdict is Verdict.UNKNOWN))
    return Outcome(verdict, detail, statement, problem.legend(statement))


class _Decision:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.question = problem, problem.question
        commented = self.question.hints or any(h.source == "comment" for h in self.question.hypotheses)
        self.work = COMMENTED_WORK if self.question.hints else 3 * WORK if commented else WORK
        self.items = problem.connected(problem.items)
        self.doubt = self._doubt()

    def outcome(self) -> Outcome:
        problem = self.problem
        granted = [item for item in self.items if item.is_granted]
        own = problem.names_in(problem.statement([])) | problem.numbers
        near = problem.connected([item for item in granted if problem.names_in(item.text) <= own])
        relies: Sequence[str] = ()
        items = near
        result = problem.attempt([*near, *problem.defined], self.work)
        if result.vacuous:
            return _open(problem, result.detail)
        for wider in (self.items, granted) if not result else ():
            if wider == items:
                break
            found = problem.attempt([*wider, *problem.defined], self.work)
            if found and self._repeats(wider):
                return replace(_open(problem, "it only repeats what the text says before"), relies=_links(wider))
            if not found.vacuous:
                items, result = wider, found
                break
            relies = _links(wider)
            self.doubt = self.doubt or "it contradicts what stands before it"
        if result:
            return self._proved([*items, *problem.defined], result)
        if result.verdict is Verdict.REFUTED and not self.doubt and (refuted := self._refuted(result)):
            return refuted
        return replace(self._unproved(items, result), relies=[*relies, *_links(items) * (not self.doubt)])

    def _repeats(self, items: Sequence[Item]) -> bool:
        return is_circular(self.problem.parsed([item for item in items if not item.is_granted]))

    def _proved(self, items: Sequence[Item], result: Result) -> Outcome:
        problem = self.problem
        items, result = problem.fewest(items, result)
        assert result.certificate
        statement, needed = result.certificate.statement, [item.text for item in items if not item.origin]
        if (missing := [text for text in needed if not _EXISTS.search(text)]) and not self.doubt:
            unproved = _open(problem, f"it holds where {' and '.join(missing)}, which the text does not say")
            return replace(unproved, suggestion=f"% relucheck: {'; '.join(missing)}")
        met = can_be_met(statement, (), WORK / 4) if items else True
        if met is False or is_circular(statement):
            why = "its hypotheses contradict each other" if met is False else "it only repeats what the text assumes"
            return replace(_open(problem, why), relies=_links(items))
        said = [item.origin for item in items if item.origin and not item.is_granted and not item.origin.links]
        assumes = [*(f"the text's ${origin.tex}$" for origin in said), *["its terms are defined"] * bool(needed)]
        return self._ended(result, relies=_links(items), assumes=[*assumes, *result.assumes], doubtful=met is None)

    def _ended(self, result: Result, **findings: object) -> Outcome:
        assert result.certificate
        return Outcome(
            result.verdict,
            result.detail,
            result.statement,
            self.problem.legend(result.statement),
            rests_on=result.rests_on,
            witness=result.witness and json.loads(json.dumps(result.witness)),
            sides=result.sides,
            certificate=json.loads(json.dumps(result.certificate.to_json())),
            **findings,  # type: ignore[arg-type]
        )

    def _doubt(self) -> str:
        """Why a counterexample to the reading need not be one to what the author means."""
        problem, question = self.problem, self.question
        reading, names = problem.reading, problem.names_in(problem.text, *(i.text for i in self.items if i.is_granted))
        if arbitrary := sorted(reading.arbitrary & names):
            return f"${reading.legend.get(arbitrary[0], arbitrary[0])}$ is read as an arbitrary term"
        if question.doubt:
            return question.doubt
        if unread := [h.tex for h in problem.unread if h.source != "asserted"]:
            return f"${unread[0]}$ was not read"
        free = problem.parsed([item for item in self.items if item.is_granted]).variables
        for name in sorted(names & reading.legend.keys() & {name.partition("[")[0] for name in free}):
            tex = reading.legend[name]
            subject = introduction(tex).subjects or signs(tex)
            if not any(
                known.letter == sign.letter and (known.covers(sign) or not sign.subscript)
                for known in question.introduced
                for sign in subject
            ):
                return f"the text does not say what ${tex}$ is"
        return "the sort of a sign is a guess" * reading.guessed

    def _refuted(self, result: Result) -> Outcome | None:
        """The counterexample must also meet what authors leave unsaid, and must not hang on the base of `\\log`."""
        problem = self.problem
        items = [
            item for item in problem.items if item in self.items or (item.origin and item.origin.source != "asserted")
        ]
        items += [*problem.defined, *self._unsaid(result)]
        if problem.statement(items) != result.statement:
            result = problem.attempt(items, self.work)
        if "\\log" in self.question.tex:
            with suppress(InputError):
                left, right = (_LOG.sub(r"\\log_2", side) for side in (self.question.left, self.question.right))
                other = Problem(replace(self.question, left=left, right=right))
                if other.attempt([*other.items, *other.defined], self.work).verdict is not Verdict.REFUTED:
                    self.doubt = "it depends on the base of the logarithm"
        if result.verdict is not Verdict.REFUTED or self.doubt:
            self.doubt = self.doubt or "it may hold for the values that are meant"
            return None
        found, repair = self._ended(result, relies=_links(items)), repaired(problem, self.items, False)
        advice = f"; it holds {repair.suspect['edit'].removeprefix('It holds ').rstrip('.')}" if repair.suspect else ""
        return replace(found, detail=found.detail + advice, suggestion=repair.suggestion)

    def _unsaid(self, result: Result) -> list[Item]:
        """A count is an integer, and a quantity that has only an upper bound is positive."""
        assert result.certificate
        problem, found = self.problem, []
        facts = [introduction(h.tex) for h in self.question.hypotheses]
        members = {sign.letter for fact in facts if fact.relation in ("in", "=") for sign in fact.subjects}
        texts = "; ".join(item.text for item in problem.items)
        for name, kind in result.certificate.statement.variables.items():
            if kind == "real" and name in words(result.statement) and problem.letter_of(name) not in members:
                if problem.letter_of(name) in _COUNTS:
                    found.append(Item(f"{name} == floor({name})"))
                plain = re.escape(name)
                if re.search(rf"(?:^|; ){plain} <", texts) and not re.search(rf"\b{plain} >|<=? {plain}\b", texts):
                    found.append(Item(f"{name} > 0"))
        return found

    def _unproved(self, items: Sequence[Item], result: Result) -> Outcome:
        fails = result.verdict is Verdict.REFUTED
        if fails:
            detail = f"it fails as it is read, but {self.doubt or 'the text may say more'}"
        elif result.verdict is Verdict.ERROR:
            detail = f"it is not always defined: {result.detail}"
        else:
            detail = result.detail.replace("a larger --timeout or a hint", "a hint")
        repair = repaired(self.problem, items, fails)
        return replace(_open(self.problem, detail), suspect=repair.suspect, suggestion=repair.suggestion)


def _links(items: Sequence[Item]) -> list[str]:
    return list(dict.fromkeys(id for item in items if item.origin for id in item.origin.links))
