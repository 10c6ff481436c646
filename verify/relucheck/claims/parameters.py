"""From a case to the objects that a statement names. Each parameter of the case must really get there."""

import dis
import inspect
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from relucheck.api.proving import statement_text
from relucheck.base.calling import call_with
from relucheck.base.errors import InputError
from relucheck.claims.model import Case, Claim, Source
from relucheck.language import parse
from relucheck.language.expr import var, variables
from relucheck.language.given import from_json
from relucheck.language.syntax import names, spelled, syntax
from relucheck.language.values import whole_numbers

_read = lru_cache(statement_text)


class Instance(NamedTuple):
    """A claim at one case: its parameters, and what `given` and `compute` add to them."""

    case: Case
    given: Mapping[str, Any]
    computed: Mapping[str, Any]

    def named_in(self, text: str) -> dict[str, Any]:
        return {name: x for part in self for name, x in part.items() if name in _names(text)}


def instance(claim: Claim, case: Case) -> Instance:
    given = _added("given", claim.given, case)
    computed = _added("compute", claim.compute, {**case, **given})
    written = claim.written.get(claim.statement or "")
    more = callable(claim.given) or callable(claim.compute)
    if more and written and _read(written, frozenset([*case, *given, *computed]), more) != claim.statement:
        raise InputError("the LaTeX means something else with the names that a function gives: give them in a dict")
    return Instance(case, given, computed)


def _added(option: str, source: Source | None, known: Mapping[str, Any]) -> dict[str, Any]:
    objects = call_with(source, known) if callable(source) else {} if source is None else source
    if not isinstance(objects, Mapping):
        raise InputError(f"{option} must return a dict by name, such as {{'N': network}}, got {objects!r:.60}")
    for name, value in objects.items():
        if name in known and value is not known[name] and (value == known[name]) is not True:
            raise InputError(f"{option} overrides {name}, which has a value already: give one of them another name")
    return {name: value for name, value in objects.items() if name not in known}


@lru_cache
def _names(text: str) -> set[str]:
    return set(map(spelled, names(syntax(text))))


def require_use(claim: Claim, cases: Iterable[Case], instances: Iterable[Instance]) -> None:
    """Refuse a parameter that the statement hides, or that reaches it at no case. Most need only the first instance."""
    assert claim.statement is not None
    idle = {name for case in cases for name in case}
    if not idle:
        return
    if hidden := idle & {spelled(part.children[1]) for part in syntax(claim.statement).find_data("comprehension")}:
        raise InputError(f"{min(hidden)} is a case parameter, and also an index in the statement: rename one of them")
    for found in instances:
        if not (idle := {name for name in idle if name not in found.case or not _reaches(name, claim, found)}):
            return
    raise InputError(
        f"the case parameter {min(idle)} does not reach the statement, by name or through given or compute"
    )


def _reaches(name: str, claim: Claim, found: Instance) -> bool:
    assert claim.statement is not None
    carriers = [name, *(found.given if _reads(claim.given, name) else ())]
    carriers += found.computed if any(_reads(claim.compute, other) for other in carriers) else ()
    objects = found.named_in(claim.statement)
    return any(other in objects and _matters(other, claim.statement, objects) for other in carriers)


def _reads(source: Source | None, name: str) -> bool:
    """Whether a function takes this argument, and its code does more with it than to list it."""
    if not callable(source):
        return False
    parameters = inspect.signature(source).parameters
    takers = [name] if name in parameters else [p.name for p in parameters.values() if p.kind is p.VAR_KEYWORD]
    if not takers or not inspect.isfunction(source) or hasattr(source, "__wrapped__"):
        return bool(takers)
    used = (step.argval if isinstance(step.argval, tuple) else (step.argval,) for step in dis.get_instructions(source))
    return any(takers[0] in operands or "locals" in operands for operands in used)


def _matters(name: str, text: str, objects: Mapping[str, Any]) -> bool:
    """Whether a symbol in the place of this object is seen in the statement, beyond its declaration as an integer."""
    if isinstance(objects[name], list | tuple):  # Its length may be what counts, and a symbol cannot show that.
        return True
    symbol = var(f"{name}_of_the_case")
    try:
        probe = parse(text, {**objects, name: from_json({"symbol": symbol.value})})
    except InputError:  # It is needed as a network, a function or a size. Any other fault shows in the proof.
        return True
    return symbol.value in variables(probe.conclusion, *set(probe.hypotheses).difference(whole_numbers(symbol)))
