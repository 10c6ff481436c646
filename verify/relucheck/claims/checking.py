"""Checking one claim and its control."""

import json
import re
import time
import traceback
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from relucheck.api.proving import Result, prove
from relucheck.base.errors import InputError
from relucheck.base.exhibits import Exhibit, Plot, Table
from relucheck.claims.cases import blocks, call_with, label, listed, text_of
from relucheck.claims.model import Case, Claim, Control, Evidence, Source
from relucheck.claims.outcome import STRENGTH, ClaimResult, natural_verdict
from relucheck.kernel import Verdict
from relucheck.kernel import entry as rules
from relucheck.kernel.arithmetic.evaluate import Evaluator, decimal, refined
from relucheck.language import Statement
from relucheck.language.expr import Expr, Named
from relucheck.language.given import summary
from relucheck.language.syntax import spelled, syntax
from relucheck.language.values import Function

MAX_CERTIFICATE_WEIGHTS = 20_000
"""A claim keeps the certificate of its last case whose networks have at most this many non-zero weights."""


def check_claim(claim: Claim, profile: str = "quick") -> ClaimResult:
    """The claim's own outcome, before the claims that it uses are taken into account. It never raises."""
    start = time.perf_counter()
    try:
        if claim.why_assumed is not None:
            outcome = ClaimResult.of(claim, Verdict.ASSUMED, claim.why_assumed)
        else:
            outcome = _experiment(claim, profile) if claim.experiment else _statement(claim, profile)
        if claim.control and outcome.verdict in STRENGTH[1:]:
            outcome = replace(outcome, control=(control := _control(claim, profile)))
            if control["verdict"] in (*STRENGTH[1:], Verdict.ERROR):
                problem = (
                    "breaks" if control["verdict"] is Verdict.ERROR else "holds too, so the check may be unable to fail"
                )
                outcome = replace(outcome, verdict=Verdict.ERROR, detail=f"its control {problem}")
        if claim.show and outcome.verdict is not Verdict.ERROR:
            outcome = replace(outcome, exhibits=_exhibits(call_with(claim.show, {"profile": profile})))
    except (Exception, SystemExit) as error:
        outcome = ClaimResult.of(claim, Verdict.ERROR, explained(error))
    return replace(outcome, seconds=round(time.perf_counter() - start, 3))


def explained(error: BaseException) -> str:
    """An exception in words, with the last line of the user's own code that it passed."""
    packages = {"relucheck", "relunet", "site-packages"}
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not packages & set(Path(f.filename).parts[-4:-1])]
    own = [frame for frame in frames if not frame.filename.startswith("<")]
    kind = (
        ""
        if isinstance(error, InputError) or type(error).__module__.startswith("relunet")
        else f"{type(error).__name__}: "
    )
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    first, *rest = f"{kind}{error}".split("\n")
    return "\n".join([f"{''.join(reversed(getattr(error, '__notes__', ())))}{first}{place}", *rest])


def _exhibits(shown: Any) -> Sequence[Exhibit]:
    exhibits = list(shown) if isinstance(shown, list | tuple) else [shown]
    if not all(isinstance(exhibit, Plot | Table) for exhibit in exhibits):
        raise InputError("show must return a Plot, a Table or a list of them")
    return exhibits


def _names(text: str, start: str = "statement") -> set[str]:
    return set(map(spelled, syntax(text, start).scan_values(lambda token: getattr(token, "type", None) == "NAME")))


def _objects(source: Source | None, available: Mapping[str, Any]) -> Mapping[str, Any]:
    objects = call_with(source, available) if callable(source) else {} if source is None else source
    if not isinstance(objects, Mapping):
        raise InputError(f"given and compute must return a dict by name, such as {{'N': network}}, got {objects!r:.60}")
    return objects


def _results(claim: Claim, cases: Sequence[Case]) -> Iterator[tuple[Case, Result, Mapping[str, Any]]]:
    assert claim.statement is not None
    names = _names(claim.statement) | (_names(claim.trivial_if, "formula") if claim.trivial_if else set())
    work = claim.work
    for case in cases:
        try:
            objects = {**case, **_objects(claim.given, case)}
            objects |= _objects(claim.compute, objects)
            hints = call_with(claim.hints, case) if callable(claim.hints) else claim.hints
            needed = names.union(*(re.findall(r"[\w']+", hint) for hint in hints))
            given = {name: value for name, value in objects.items() if name in needed}
            result = prove(claim.statement, given, hints=hints, timeout=None, work=work)
        except Exception as error:
            if case:
                error.add_note(f"at {label(case)}: ")
            raise
        if result.verdict is Verdict.UNKNOWN:  # The later cases can only refute the claim now, so they get less.
            work = work and work / 4
        yield case, result, given


def _statement(claim: Claim, profile: str) -> ClaimResult:
    cases = claim.cases[profile] if claim.cases else [{}]
    rests_on = {"python"} if claim.compute is not None else set()
    proved, undecided, ratios, empty, kept = [], [], [], 0, None
    constants: dict[str, dict[str, str]] = {}
    for case, result, given in _results(claim, cases):
        rests_on |= set(result.rests_on)
        if result.verdict is Verdict.UNKNOWN:
            undecided.append((case, result))
            continue
        assert result.certificate and result.judgement
        statement = result.certificate.statement
        if result.verdict is not Verdict.PROVED:
            findings: dict[str, Any] = {
                "witness": {**(_texts(case) or {}), **(result.witness or {})},
                "sides": result.sides,
            }
            findings |= {"rests_on": sorted(rests_on), "certificate": _plain(result.certificate.to_json())}
            return ClaimResult.of(claim, result.verdict, result.detail, **findings)
        proved.append((case, result.detail, result.judgement))
        empty += result.vacuous or bool(
            claim.trivial_if and prove(claim.trivial_if, given, timeout=None, work=claim.work)
        )
        ratios += [_ratio(case, statement)] if claim.ratio and not result.vacuous else []
        for name, text in _constants(claim, case, statement, ratios[-1] if ratios and not result.vacuous else {}):
            constants.setdefault(name, {})[label(case)] = text
        kept = result.certificate if _weights(statement) <= MAX_CERTIFICATE_WEIGHTS else kept
    done = [case for case, _, _ in proved if case]
    findings = {"rests_on": sorted(rests_on), "cases": [label(case) for case in done], "covered": blocks(done)}
    findings["constants"] = {name: _uniform(values, len(done) or 1) for name, values in constants.items()}
    if undecided:
        case, result = undecided[0]
        detail = result.detail.replace("a larger --timeout", "a larger work=")
        return ClaimResult.of(claim, Verdict.UNKNOWN, detail, undecided=_texts(case), **findings)
    verdict = natural_verdict(claim)
    if verdict is Verdict.CHECKED:
        verdict = rules.over_cases([judgement for _, _, judgement in proved])
    detail = proved[-1][1]
    if len(cases) > 1:
        detail = f"at each of {len(cases):,} cases; at the last, {detail}"
        detail += f"; {empty} of the cases {'is' if empty == 1 else 'are'} vacuous" if 0 < empty < len(cases) else ""
    findings |= {"vacuous": empty == len(cases), "ratios": ratios, "certificate": kept and _plain(kept.to_json())}
    return ClaimResult.of(claim, verdict, detail, **findings)


def _constants(claim: Claim, case: Case, statement: Statement, ratio: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The numbers and formulas that a case is given, and the exact sides of its ratio. Computed ones may be sampled."""
    if claim.compute is None:
        for name, value in statement.given.items():
            if name not in case and isinstance(value, Expr | Function):
                yield name, summary(value)
        yield from ((f"{side} side", ratio[side]) for side in ("left", "right") if ratio.get(side, "~")[0] != "~")


def _uniform(values: dict[str, str], count: int) -> str | dict[str, str]:
    return next(iter(values.values())) if len(values) == count and len(set(values.values())) == 1 else values


def _texts(case: Case) -> dict[str, str] | None:
    return {name: text_of(value) for name, value in case.items()} or None


def _plain(document: Any) -> Any:
    return json.loads(json.dumps(document))


def _weights(statement: Statement) -> int:
    return sum(value.network.nonzeros for value in statement.given.values() if isinstance(value, Named))


def _ratio(case: Case, statement: Statement) -> dict[str, str]:
    inequality = statement.links[-1].formula
    if statement.variables or inequality.op not in ("lt", "le"):
        raise InputError("ratio=True needs a statement without variables that ends in one inequality")
    left, right = refined(lambda: [Evaluator({}).value(side) for side in inequality.args])
    ratio = left / right if right != 0 else None
    texts = {
        "left": decimal(left, 8),
        "right": decimal(right, 8),
        "ratio": "0/0" if ratio is None else decimal(ratio, 8),
    }
    return {"case": label(case), **texts, "approximately": "nan" if ratio is None else f"{float(ratio):.4g}"}


def _evidence(run: Any, profile: str) -> Evidence:
    evidence = call_with(run, {"profile": profile})
    if not isinstance(evidence, Evidence) or evidence.verdict not in ("consistent", "rejected", "unknown"):
        raise InputError(
            f"an experiment returns Evidence that is consistent, rejected or unknown, got {evidence!r:.80}"
        )
    if evidence.verdict == "rejected" and evidence.error_probability is None:
        raise InputError("an experiment that rejects must state its error_probability")
    return evidence


def _experiment(claim: Claim, profile: str) -> ClaimResult:
    found = _evidence(claim.experiment, profile)
    return ClaimResult.of(
        claim,
        Verdict(found.verdict),
        found.detail,
        rests_on=["python"],
        vacuous=bool(found.vacuous),
        samples=int(found.samples),
        error_probability=None if found.error_probability is None else float(found.error_probability),
        seed=None if found.seed is None else int(found.seed),
        exhibits=_exhibits(list(found.exhibits)),
    )


def _control(claim: Claim, profile: str) -> dict[str, Any]:
    control = claim.control
    if not isinstance(control, Control):
        evidence = _evidence(control, profile)
        verdict = Verdict(evidence.verdict)
        return {"verdict": verdict, "caught": verdict is not Verdict.CONSISTENT, "detail": evidence.detail}
    changes: dict[str, Any] = {name: getattr(control, name) for name in ("statement", "given", "compute")}
    variant = replace(claim, **{name: value for name, value in changes.items() if value is not None})
    cases = {profile: listed(control.over)} if control.over else claim.cases
    try:
        outcome = _statement(replace(variant, cases=cases, ratio=False, hints=(), trivial_if=None), profile)
    except Exception as error:
        error.add_note("in its control, ")
        raise
    return {
        "verdict": outcome.verdict,
        "caught": outcome.verdict is Verdict.REFUTED,
        "says": control.says,
        "statement": control.statement,
        "detail": outcome.detail,
        "at": outcome.where,
    }
