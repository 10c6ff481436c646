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
from relucheck.documents.edits import sides
from relucheck.documents.outcomes import Outcome
from relucheck.documents.questions import Question
from relucheck.documents.repairs import fails_at_samples, holds_at_samples, lopsided_sides, repaired
from relucheck.documents.signs import LOG, introduction, signs
from relucheck.kernel import Verdict

WORK = 600_000
"""For one attempt. A link with a hint or another comment gets more."""
HINTED_WORK = 10_000_000
PROMISING_WORK, RESHAPING_WORK = 4_000_000, 1_400_000
CLOSE_WORK = 300_000
"""For the attempt with all the hypotheses that speak only of the link's own signs."""
SINGLE_WORK = (500_000, 100_000, 100_000)
"""A step often needs one further hypothesis, and many of them drown the search. So the nearest are tried alone."""
_COUNTS = frozenset("dijklmnDKLMNT") | {"\\ell"}
"""Letters that often stand for integers without a word."""
_ANALYTIC = re.compile(r"\b(?:sup|inf|integral|limit)\(|\.\.inf|<~| in [Rℝ]\)")
_EXISTS = re.compile(r"\b(?:expect|variance|sup|inf|max|min|integral|sum|prod|limit|derivative)\(")


def decided(question: Question, laid_down: str = "") -> Outcome:
    try:
        problem = Problem(question, question.core)
    except InputError as error:
        why = f"it was not read: {str(error).splitlines()[0]}"
        return Outcome(Verdict.ASSUMED, laid_down) if laid_down else Outcome(Verdict.UNKNOWN, why)
    if laid_down:
        return Outcome(Verdict.ASSUMED, laid_down, text := problem.statement([]), problem.legend(text))
    found = _Decision(problem).outcome()
    if unread := [h.tex for h in problem.unread if h.source == "comment" and found.verdict == Verdict.UNKNOWN]:
        return replace(found, detail=f"the comment ${unread[0]}$ was not read; {found.detail}")
    return found


class _Decision:
    """The link is tried under the ranges of its signs first, and then under all that the text says."""

    def __init__(self, core: Problem) -> None:
        self.core, self.question = core, core.question
        commented = any(hypothesis.source == "comment" for hypothesis in self.question.hypotheses)
        self.work = HINTED_WORK if self.question.hints else 4 * WORK if commented else WORK
        self.problem, self.items, self.doubt = core, core.parsable(core.connected(core.items)), ""

    def outcome(self) -> Outcome:
        core, relies = self.core, list[str]()
        own = core.names_in(core.statement([])) | core.numbers
        items = core.connected([item for item in self.items if core.names_in(item.text) <= own])
        result, tried = self._attempt(core, items, self.work), {item.origin for item in items}
        if result.vacuous:
            return self._open(result.detail)
        if result:
            return self._proved([*items, *core.defined], result)
        self._widen()
        problem, plain = self.problem, (items, result)
        items = problem.among(tried)
        singles = problem.nearest([item for item in self.items if item not in items])
        is_wanting = result.verdict is not Verdict.UNKNOWN and len(singles) > 1
        own = problem.names_in(problem.statement([]))
        close = [item for item in singles if problem.speaks_only_of(item, own)]
        if is_wanting and 1 < len(close) < len(singles):
            found = self._attempt(problem, [*items, *close], CLOSE_WORK)
            if found and not is_circular(problem.parsed([item for item in close if not item.is_granted])):
                return self._proved([*items, *close, *problem.defined], found)
            if found.verdict is Verdict.REFUTED:
                items, singles = [*items, *close], [item for item in singles if item not in close]
        for single, work in zip(singles, SINGLE_WORK if is_wanting else (), strict=False):
            found = self._attempt(problem, [*items, single], work * (2 if [single] == close else 1))
            if found and (single.is_granted or not is_circular(problem.parsed([single]))):
                return self._proved([*items, single, *problem.defined], found)
        for wider in (self.items, [item for item in self.items if item.is_granted]):
            if {item.origin for item in wider} == tried or (self.doubt and {item.origin for item in wider} < tried):
                break
            found = self._attempt(problem, wider, self.work / (2 + is_wanting))
            if found and is_circular(problem.parsed([item for item in wider if not item.is_granted])):
                return replace(self._open("it only repeats what the text says before"), relies=_links(wider))
            if found:
                return self._proved([*wider, *problem.defined], found)
            if not found.vacuous:
                items, result = wider, found
                break
            relies, self.doubt = _links(wider), self.doubt or "it contradicts what stands before it"
        for reading, own_items, ended in ((core, *plain), (problem, items, result)):
            if ended.verdict is Verdict.UNKNOWN and (more := _further_work(reading, own_items)):
                if found := reading.attempt(given := [*own_items, *reading.defined], more):
                    self.problem = reading
                    return self._proved(given, found)
                break
        if result.verdict is Verdict.REFUTED and not self.doubt and (refuted := self._refuted(result)):
            return refuted
        return replace(self._unproved(items, result, *plain), relies=[*relies, *_links(items) * (not self.doubt)])

    def _attempt(self, problem: Problem, items: Sequence[Item], work: float) -> Result:
        """Unless the author has helped, less work goes where proofs are either short or not found."""
        if self.work == WORK and lopsided_sides(problem, items, arbitrary_only=True):
            work = min(work, WORK / 6)
        elif self.work == WORK and _ANALYTIC.search(problem.text):
            work /= 2
        return problem.attempt([*items, *problem.defined], work)

    def _widen(self) -> None:
        """Go on to the reading with all hypotheses. It is read anew without the useless ones, which only blur it."""
        question, core = self.question, self.question.core
        with suppress(InputError):
            self.problem = Problem(question, question.hypotheses) if core != question.hypotheses else self.core
        self.items = self.problem.connected(self.problem.items)
        self.doubt = self._doubt()
        if self.doubt:
            self.items = self.problem.connected(self.problem.useful(self.items))
        if self.doubt and len(self.items) < len(self.problem.items):
            useful = {*core, *(item.origin for item in self.items)}
            with suppress(InputError):
                self.problem = Problem(question, [h for h in question.hypotheses if h in useful])
                self.items = self.problem.connected(self.problem.useful(self.problem.items))
        self.items = self.problem.parsable(self.items)
        self.doubt = self.doubt or self._doubt()

    def _open(self, detail: str) -> Outcome:
        """An open link is shown with the ranges and the definitions of its signs."""
        core, own = self.core, self.core.names_in(self.core.text)
        shown = [item for item in core.connected(core.items) if core.names_in(item.text) & own]
        statement = core.statement([item for item in shown if item.origin and not item.origin.spare])
        return Outcome(Verdict.UNKNOWN, detail, statement, core.legend(statement))

    def _proved(self, items: Sequence[Item], result: Result) -> Outcome:
        items, result = self.problem.fewest(items, result)
        assert result.certificate
        statement, needed = result.certificate.statement, [item.text for item in items if not item.origin]
        if missing := [text for text in needed if not _EXISTS.search(text)]:
            proof = self.problem
            self._widen()
            if not self.doubt:
                return self._undefined(missing)
            self.problem = proof
        met = can_be_met(statement, (), WORK / 4) if items else True
        if met is False or is_circular(statement):
            why = "its hypotheses contradict each other" if met is False else "it only repeats what the text assumes"
            return replace(self._open(why), relies=_links(items))
        said = [item.origin for item in items if item.origin and item.origin.is_on_trust]
        assumes = [*(f"the text's ${origin.tex}$" for origin in said), *["its terms are defined"] * bool(needed)]
        return self._ended(result, relies=_links(items), assumes=[*assumes, *result.assumes], doubtful=met is None)

    def _undefined(self, missing: Sequence[str]) -> Outcome:
        """The text gives the range of every sign. So it must also make the terms exist."""
        if result := self.problem.attempt(self.items, self.work):
            return self._proved(self.items, result)
        unproved = self._open(f"it holds where {' and '.join(missing)}, which the text does not say")
        return replace(unproved, suggestion=f"% relucheck: {'; '.join(missing)}")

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
        read = {h for h in problem.hypotheses if h not in problem.unread}
        if unread := [h.tex for h in question.hypotheses if h not in read and not h.is_derived and not h.spare]:
            return f"${unread[0]}$ was not read"
        free = problem.parsed(problem.parsable([item for item in self.items if item.is_granted])).variables
        lengths = problem.names_in(*re.findall(r"R\^(\w+|\(.*?\))", problem.statement([])))
        for name in sorted((names - lengths) & reading.legend.keys() & {name.partition("[")[0] for name in free}):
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
        items = [item for item in problem.items if item in self.items or (item.origin and not item.origin.is_derived)]
        items += [*problem.defined, *self._unsaid(result)]
        if problem.statement(items) != result.statement:
            result = problem.attempt(items, self.work)
        if "\\log" in self.question.tex:
            with suppress(InputError):
                left, right = (LOG.sub(r"\\log_2", side) for side in (self.question.left, self.question.right))
                other = Problem(replace(self.question, left=left, right=right), self.question.hypotheses)
                if other.attempt([*other.items, *other.defined], self.work).verdict is not Verdict.REFUTED:
                    self.doubt = "it depends on the base of the logarithm"
        if result.verdict is not Verdict.REFUTED or self.doubt:
            self.doubt = self.doubt or "it may hold for the values that are meant"
            return None
        found, repair = self._ended(result, relies=_links(items)), repaired([(problem, self.items)], True, True)
        advice = f"; it holds {repair.suspect['edit'].removeprefix('It holds ').rstrip('.')}" if repair.suspect else ""
        return replace(found, detail=f"it has a counterexample{advice}", suggestion=repair.suggestion)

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
        witness = {name: str(value) for name, value in (result.witness or {}).items()}
        meets = all(re.fullmatch("[1-9][0-9]*", witness.get(item.text.split()[0], "")) for item in found)
        return [] if meets else found

    def _unproved(self, items: Sequence[Item], result: Result, near: Sequence[Item], first: Result) -> Outcome:
        """`first` is the result under the `near` hypotheses, which are those of the core reading."""
        fails = result.verdict is Verdict.REFUTED
        if fails:
            detail = f"it fails as it is read, but {self.doubt or 'the text may say more'}"
        elif result.verdict is Verdict.ERROR:
            detail = f"it is not always defined: {result.detail}"
        else:
            detail = result.detail.replace("a larger --timeout or a hint", "a hint")
        readings = [(self.core, near), *[(self.problem, items)] * (len(items) > len(near))]
        repair = repaired(readings, fails, first.verdict is Verdict.REFUTED)
        return replace(self._open(detail), suspect=repair.suspect, suggestion=repair.suggestion)


def _further_work(problem: Problem, items: Sequence[Item]) -> float:
    """More work seldom helps. It does with an elementary comparison, and with two forms of the same terms."""
    if not re.search(r"\b(?:for|random|function)\b|<~", problem.statement([])):
        return PROMISING_WORK * holds_at_samples(problem, items)
    left, right = (problem.names_in(side) - problem.sizes for side in sides(problem.text))
    is_reshaped = (
        left == right and "<~" not in problem.text and not any(item.origin.links for item in items if item.origin)
    )
    return RESHAPING_WORK * (is_reshaped and not fails_at_samples(problem, items))


def _links(items: Sequence[Item]) -> list[str]:
    return list(dict.fromkeys(id for item in items if item.origin for id in item.origin.links))
