"""Checking one claim and its control."""

import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from relucheck.api.evidence import Evidence
from relucheck.api.lemmas import as_lemmas, premises_under
from relucheck.api.stored import stored_in
from relucheck.base.calling import call_with
from relucheck.base.errors import InputError
from relucheck.base.exhibits import Exhibit, Plot, Table
from relucheck.base.text import without_folders
from relucheck.claims.cases import listed
from relucheck.claims.model import Claim, Control, Proofs
from relucheck.claims.statements import check_premise, check_statement
from relucheck.kernel import Verdict
from relucheck.report.results import HOLDING, ClaimResult

_VARIED = ("statement", "given", "compute")


def check_claim(claim: Claim, profile: str = "quick", proofs: Proofs | None = None) -> ClaimResult:
    """The claim's own result, before the verdicts of the claims that it uses are taken into account. It never raises.

    `proofs` has the certificates of those of them that may serve as lemmas.
    """
    with stored_in(claim.stored):
        return _checked(claim, profile, proofs)


def _checked(claim: Claim, profile: str, proofs: Proofs | None) -> ClaimResult:
    start = time.perf_counter()
    try:
        if claim.step:
            result = claim.step.result()
        elif claim.why_assumed is not None:
            result = check_premise(claim) if claim.statement else claim.ended(Verdict.ASSUMED, claim.why_assumed)
        elif claim.experiment:
            result = _experiment(claim, claim.experiment, profile)
        else:
            offered = {id.partition("/")[2]: (proofs or {}).get(id) for id in claim.uses}
            with as_lemmas(offered):
                result = check_statement(claim, profile, premises=premises_under(proofs or {}))
        if claim.control and result.verdict in HOLDING:
            result = _with_control(result, _control(claim, claim.control, profile))
        if claim.show and result.verdict is not Verdict.ERROR:
            result = replace(result, exhibits=_exhibits(call_with(claim.show, {"profile": profile})))
    except (Exception, SystemExit) as error:
        result = claim.ended(Verdict.ERROR, explained(error))
    return replace(result, seconds=round(time.perf_counter() - start, 3))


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
    notes = "".join(reversed(getattr(error, "__notes__", ())))
    return without_folders("\n".join([f"{notes}{first}{place}", *rest]))


def _exhibits(shown: Any) -> Sequence[Exhibit]:
    exhibits = list(shown) if isinstance(shown, list | tuple) else [shown]
    if not all(isinstance(exhibit, Plot | Table) for exhibit in exhibits):
        raise InputError("show must return a Plot, a Table or a list of them")
    return [_as_text(exhibit) if isinstance(exhibit, Table) else exhibit for exhibit in exhibits]


def _as_text(table: Table) -> Table:
    """A cell may be an object of the paper's own, which no other process could read."""
    rows = [[cell if isinstance(cell, Real) else str(cell) for cell in row] for row in table.rows]
    return Table(str(table.title), list(map(str, table.columns)), rows)


def _experiment(claim: Claim, run: Callable[..., Evidence], profile: str) -> ClaimResult:
    found = call_with(run, {"profile": profile})
    if not isinstance(found, Evidence) or found.verdict not in ("consistent", "rejected", "unknown"):
        raise InputError(f"an experiment returns Evidence that is consistent, rejected or unknown, got {found!r:.80}")
    if not isinstance(found.samples, Integral) or isinstance(found.samples, bool) or found.samples < 1:
        raise InputError(f"evidence needs a whole number of samples, at least 1, got {found.samples!r:.40}")
    risk = None if found.error_probability is None else float(found.error_probability)
    if found.verdict == "rejected" and risk is None:
        raise InputError("an experiment that rejects must state its error_probability")
    if risk is not None and not 0 <= risk < 1:
        raise InputError(f"an error_probability is at least 0 and below 1, got {risk}")
    return claim.ended(
        Verdict(found.verdict),
        str(found.detail),
        rests_on=["python"],
        vacuous=bool(found.vacuous),
        samples=int(found.samples),
        error_probability=risk,
        seed=None if found.seed is None else int(found.seed),
        exhibits=_exhibits(list(found.exhibits)),
    )


def _control(claim: Claim, control: Control | Callable[..., Evidence], profile: str) -> dict[str, Any]:
    """What became of the false variant. Only a refutation or a rejection catches it."""
    try:
        if isinstance(control, Control):
            changes = {name: x for name in _VARIED if (x := getattr(control, name)) is not None}
            cases = {profile: listed(control.over)} if control.over else claim.cases
            variant = replace(claim, cases=cases, ratio=False, hints=claim.example_hints, trivial_if=None, **changes)
            result = check_statement(variant, profile, as_control=True)
            shown = {"says": control.says, "statement": control.statement, "at": result.where}
        else:
            result, shown = _experiment(claim, control, profile), {}
    except Exception as error:
        error.add_note("in its control, ")
        raise
    caught = result.verdict in (Verdict.REFUTED, Verdict.REJECTED)
    return {"verdict": result.verdict, "caught": caught, "detail": result.detail, **shown}


def _with_control(result: ClaimResult, control: dict[str, Any]) -> ClaimResult:
    if control["caught"] or control["verdict"] is Verdict.UNKNOWN:
        return replace(result, control=control)
    problem = "breaks" if control["verdict"] is Verdict.ERROR else "holds too, so the check may be unable to fail"
    return replace(result, control=control, verdict=Verdict.ERROR, detail=f"its control {problem}")
