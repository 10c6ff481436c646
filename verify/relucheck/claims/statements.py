"""Checking a claim's statement at each of its cases."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import tee
from typing import Any

from relucheck.api.proving import Result, prove
from relucheck.api.safeguards import can_be_met, counterexample, is_circular, sharpness
from relucheck.base.calling import call_with
from relucheck.claims.cases import blocks, label, text_of
from relucheck.claims.model import Case, Claim
from relucheck.claims.parameters import Instance, instance, require_use
from relucheck.kernel import Certificate, Judgement, Verdict, over_cases
from relucheck.language import Statement, parse
from relucheck.language.expr import Named
from relucheck.language.given import Given, summary
from relucheck.report.results import ClaimResult

MAX_CERTIFICATE_WEIGHTS = 20_000
"""A claim keeps the certificate of its last case whose networks have at most this many non-zero weights."""


def check_premise(claim: Claim) -> ClaimResult:
    """A cited statement stays `assumed`, unless a short hunt finds a counterexample."""
    assert claim.statement is not None
    if (found := counterexample(parse(claim.statement))) is not None:
        return _Tally(claim, guarded=False).failed({}, found)
    return claim.ended(Verdict.ASSUMED, claim.why_assumed or "")


def check_statement(
    claim: Claim, profile: str, *, as_control: bool = False, premises: Given | None = None
) -> ClaimResult:
    """The result at the first case that fails, or else over all cases. A control may leave parameters unused."""
    assert claim.statement is not None
    cases = claim.cases[profile] if claim.cases else [{}]
    instances = _instances(claim, cases)
    if not as_control:
        instances, first = tee(instances)
        require_use(claim, cases, first)
        del first  # So that the networks of the cases are not all kept.
    tally, work = _Tally(claim, guarded=not as_control), claim.work
    for found in instances:
        with _at(found.case):
            hints = call_with(claim.hints, found.case) if callable(claim.hints) else claim.hints
            hints = [hints] if isinstance(hints, str) else hints
            hinted = set(re.findall(r"[\w']+", " ".join(hints)))
            given = found.named_in(claim.statement) | {k: x for part in found for k, x in part.items() if k in hinted}
            result = prove(claim.statement, {**given, **(premises or {})}, hints=hints, timeout=None, work=work)
            tally.add(found, result, hints)
        if result.verdict in (Verdict.REFUTED, Verdict.ERROR):
            return tally.failed(found.case, result)
        if result.verdict is Verdict.UNKNOWN:  # The later cases can only refute the claim now, so they get less.
            work = work and work / 4
    return tally.finished()


def _instances(claim: Claim, cases: Sequence[Case]) -> Iterator[Instance]:
    for case in cases:
        with _at(case):
            found = instance(claim, case)
        yield found


@contextmanager
def _at(case: Case) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        error.add_note(f"at {label(case)}: " if case else "")
        raise


@dataclass
class _Tally:
    """What the cases have shown so far."""

    claim: Claim
    guarded: bool
    """Whether to ask if the proved cases say anything."""
    judgements: list[Judgement] = field(default_factory=list)
    covered: list[Case] = field(default_factory=list)
    vacuous: list[Case] = field(default_factory=list)
    undecided: tuple[Case, str] | None = None
    how: str = ""
    impossible: int = 0
    circular: int = 0
    doubtful: bool = False
    given: set[str] = field(default_factory=set)
    constants: dict[str, dict[str, str]] = field(default_factory=dict)
    ratios: list[dict[str, str]] = field(default_factory=list)
    certificate: Certificate | None = None

    def add(self, found: Instance, result: Result, hints: Sequence[str]) -> None:
        self.given |= found.named_in(result.statement).keys() - found.case.keys()
        if not (result.certificate and result.judgement):
            self.undecided = self.undecided or (found.case, result.detail)
            return
        self.judgements.append(result.judgement)
        statement = result.certificate.statement
        for name in found.given.keys() & statement.given.keys():  # Computed values may differ from run to run.
            self._note(name, found.case, statement.given[name])
        if result.verdict is not Verdict.PROVED or not self.guarded:
            return
        says_something = self._says_something(found, statement, not result.vacuous, hints)
        (self.covered if says_something else self.vacuous).append(found.case)
        self.how = result.detail if says_something or not self.covered else self.how
        if says_something and self.claim.ratio:
            self.ratios.append(ratio := {"case": label(found.case), **sharpness(statement)})
            for side in ("left", "right"):
                if self.claim.compute is None and not ratio[side].startswith("~"):
                    self.constants.setdefault(f"{side} side", {})[ratio["case"]] = ratio[side]
        weights = sum(x.network.nonzeros for x in statement.given.values() if isinstance(x, Named))
        if weights <= MAX_CERTIFICATE_WEIGHTS and (says_something or not self.covered):
            self.certificate = result.certificate

    def _note(self, name: str, case: Case, value: Any) -> None:
        if not isinstance(value, Named) and not (
            isinstance(value, tuple) and any(isinstance(x, Named | tuple) for x in value)
        ):
            self.constants.setdefault(name, {})[label(case)] = summary(value)

    def _says_something(self, found: Instance, statement: Statement, possible: bool, hints: Sequence[str]) -> bool:
        claim = self.claim
        met = possible and can_be_met(statement, [*hints, *claim.example_hints], claim.work)
        if met is False:
            self.impossible += 1
            return False
        self.circular += is_circular(statement)
        self.doubtful |= met is None
        if not claim.trivial_if:
            return True
        trivial = prove(claim.trivial_if, found.named_in(claim.trivial_if), timeout=None, work=claim.work)
        self.doubtful |= trivial.verdict not in (Verdict.PROVED, Verdict.REFUTED)
        return not trivial

    def failed(self, case: Case, result: Result) -> ClaimResult:
        witness = _texts(case) | dict(result.witness or {})
        self.certificate = result.certificate
        return self._ended(result.verdict, result.detail, witness=witness, sides=result.sides)

    def finished(self) -> ClaimResult:
        done = [case for case in self.covered if case]
        found: dict[str, Any] = {"cases": [label(case) for case in done], "covered": blocks(done)}
        found |= {"vacuous_cases": [label(case) for case in self.vacuous if case], "doubtful": self.doubtful}
        if self.undecided:
            case, detail = self.undecided
            self.certificate = None
            detail = detail.replace("a larger --timeout", "a larger work=")
            return self._ended(Verdict.UNKNOWN, detail, undecided=_texts(case) or None, **found)
        count, last = len(self.judgements), self.judgements[-1]
        found |= {"vacuous": len(self.vacuous) == count, "ratios": self.ratios}
        if self.guarded and (fault := self._fault(count)):
            return self._ended(Verdict.ERROR, fault, **found)
        verdict = last.verdict if self.claim.best_verdict is Verdict.PROVED else over_cases(self.judgements)
        held = len(self.covered) or count
        detail = f"at each of {held:,} cases; at the last, " * (held > 1) + (self.how or last.detail)
        return self._ended(verdict, detail, **found)

    def _fault(self, count: int) -> str | None:
        """Why a statement that holds at every case is no evidence all the same."""
        if self.impossible == count and not self.claim.vacuous:
            return "its hypotheses cannot be met, so it could not have failed; if that is meant, declare vacuous=True"
        if self.claim.vacuous and len(self.vacuous) < count:
            return "it declares vacuous=True, but its hypotheses were not shown to be impossible"
        if self.circular and self.circular + self.impossible == count:
            return "its conclusion is one of its hypotheses, so it could not have failed"
        return None

    def _ended(self, verdict: Verdict, detail: str, **found: Any) -> ClaimResult:
        def uniform(values: dict[str, str]) -> str | dict[str, str]:
            same = len(values) == len(self.judgements) and len(set(values.values())) == 1
            return next(iter(values.values())) if same else values

        tools = {tool for judgement in self.judgements for tool in judgement.tools}
        laws = sorted({law for judgement in self.judgements for law in judgement.assumes})
        return self.claim.ended(
            verdict,
            detail,
            rests_on=sorted(tools | ({"python"} if self.claim.compute is not None else set())),
            assumes=list(dict.fromkeys([*self.claim.assumes, *laws])),
            given=sorted(self.given),
            constants={name: uniform(values) for name, values in sorted(self.constants.items())},
            certificate=self.certificate and self.certificate.to_json(),
            **found,
        )


def _texts(case: Case) -> dict[str, str]:
    return {name: text_of(value) for name, value in case.items()}
