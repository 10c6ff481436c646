"""`replay`: a stored certificate, checked again."""

import os
from dataclasses import replace
from typing import Any

from relucheck.api.proving import Result, check_timeout, result_of, statement_text
from relucheck.base import budget
from relucheck.base.errors import InputError
from relucheck.base.precision import precision
from relucheck.kernel import Certificate, Verdict
from relucheck.language import Statement, parse
from relucheck.language.expr import Named
from relucheck.language.given import Given, from_json, premises_of, scope_of, to_json
from relucheck.language.values import Entries

MIGRATION_WORK = 10**9


def replay(
    certificate: Certificate | str | os.PathLike[str],
    *,
    statement: Any = None,
    given: Given | None = None,
    timeout: float | None = None,
) -> Result:
    """Check a certificate, or the file that holds one, with the kernel alone. Raises `InputError` if it is refused.

    With `given`, it is also refused unless it has these values. With `statement`, it is refused unless its own
    statement reads the same, gives a value to no name beyond those in `given`, and has no premise beyond those.
    """
    check_timeout(timeout)
    with budget.limit(seconds=timeout):
        loaded = certificate if isinstance(certificate, Certificate) else Certificate.load(certificate)
        about = loaded.statement
        for name, value in scope_of(given or {}).items():
            if name not in about.given or to_json(value) != to_json(about.given[name]):
                raise InputError(f"the certificate is refused: it is not about this {name}")
        if statement is not None:
            _pin(about, statement_text(statement, about.given), given or {})
        loaded = _migrated(loaded) if loaded.format == 1 or _is_by_families(loaded.proof) else loaded
        return replace(result_of(about, loaded.replay(), loaded.proof), certificate=loaded)
    return Result("", Verdict.UNKNOWN, "the kernel did not finish in time; a larger --timeout may help")


def _pin(about: Statement, text: str, given: Given) -> None:
    """With nothing given, the certificate may supply the networks that the statement cannot be read without."""
    granted = premises_of(given).values()
    for name, premise in about.premises.items():
        if premise not in granted:
            raise InputError(f"the certificate is refused: it has the premise {name!r:.80}, which was not given")
    values: dict[str, Any] = {
        name: v.network if isinstance(v, Named) else from_json(to_json(v)) for name, v in about.given.items()
    }
    values |= {name: Entries(values[name]) for name, v in about.given.items() if isinstance(v, Entries)}
    if text != about.text and _meaning(text, values) != _meaning(about.text, values):
        raise InputError(f"the certificate is refused: it is about another statement, {about.text!r:.200}")
    for name in sorted(values.keys() - given.keys()):
        without = _meaning(text, {other: value for other, value in values.items() if other != name})
        needed = without is None and not scope_of(given) and isinstance(about.given[name], Named)
        if not needed and without != _meaning(text, values):
            raise InputError(f"the certificate is refused: it has a value of its own for {name}, and none was given")


def _meaning(text: str, given: Given) -> object:
    """Equal for statements that read the same, and None for one that cannot be read."""
    try:
        statement = parse(text, given)
    except InputError:
        return None
    return statement.variables, statement.hypotheses, statement.conclusion


def _is_by_families(proof: Any) -> bool:
    """Format 2 had a rule of this name, for five fixed constructions. Such a proof is searched for again."""
    if isinstance(proof, dict):
        return proof.get("rule") == "families" or _is_by_families([proof.get("proof"), proof.get("proofs")])
    return isinstance(proof, list) and any(map(_is_by_families, proof))


def _migrated(old: Certificate) -> Certificate:
    from relucheck.provers.migration import upgraded

    with budget.limit(work=MIGRATION_WORK), precision():
        if found := upgraded(old.statement, old.proof):
            return Certificate(old.statement, old.verdict, found.proof)
    raise InputError(
        "the certificate is refused: its proof, of an earlier form, could not be turned into one that holds"
    )
