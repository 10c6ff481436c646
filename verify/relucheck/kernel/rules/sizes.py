"""Rule `sizes`: a statement about networks fails at stated sizes, or for stated networks.

The proof is `{"rule": "sizes", "values": {NAME: VALUE, ...}, "proof": P}`. The statement's text is read again with
these values given, and P refutes what it then says. A value is a fraction, a list of fractions, the text of a network,
or for a family of networks `x -> ` and the text of its member x.

Where the networks are too large to be built, the proof also has `"link": K`, and P proves that at these sizes the
hypotheses hold, as do the links before link K, and that this link fails.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from relucheck.base.errors import InputError
from relucheck.kernel.choices import rational
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Link, Statement
from relucheck.language.expr import FALSE, make, num, var, walk
from relucheck.language.given import FunctionText, scope_of
from relucheck.language.statement import parse_with
from relucheck.language.values import Entries

MEMBER = "x -> "


def _given(statement: Statement, name: str, value: Any) -> Any:
    kind = "vector" if name in statement.vectors else statement.variables.get(name)
    if kind in ("int", "real"):
        return rational(value)
    if kind == "vector" and isinstance(value, list) and value:
        return Entries(map(rational, value))
    if kind == "network" and isinstance(value, str):
        return value
    if kind == "network function" and isinstance(value, str) and value.startswith(MEMBER):
        return FunctionText(value.removeprefix(MEMBER))
    raise Refusal(f"{name!r:.40} is no variable that can have this value")


def at_sizes(statement: Statement, values: Any, lenient: bool = True) -> Statement:
    """The statement for these values of some of its variables."""
    if not (isinstance(values, Mapping) and values) or statement.operations & {"limit", "derivative", "dominated"}:
        raise Refusal("the rule needs some values, and a statement without limits, derivatives and <~")
    try:
        given = scope_of({name: _given(statement, name, value) for name, value in values.items()})
        whole = parse_with(statement.text, statement.given)
        special = parse_with(statement.text, {**statement.given, **given}, lenient)
    except InputError as error:
        raise Refusal(str(error)) from None
    if special.entrywise - whole.entrywise:
        raise Refusal("at these lengths a function of vectors would be read as one of numbers")
    links = dict(zip(whole.links, special.links, strict=True))
    if whole.hypotheses != statement.hypotheses or any(
        x not in links and x.formula is not FALSE for x in statement.links
    ):
        raise Refusal("this is not the statement as it is written")
    special = replace(special, links=tuple(links.get(link, link) for link in statement.links))
    used = {part.value for part in walk(*special.hypotheses, special.conclusion, *special.definitions)}
    return replace(
        special, variables={x: kind for x, kind in special.variables.items() if kind != "function" or x in used}
    )


def failure_at(statement: Statement, values: Any, link: Any) -> Statement:
    """That a link is the first to fail, if some integers have these values."""
    if not (isinstance(values, Mapping) and type(link) is int and 0 <= link < len(statement.links)):
        raise Refusal("the rule needs some values, and a link")
    if any(statement.variables.get(x) != "int" or rational(y).q != 1 for x, y in values.items()):
        raise Refusal("only an integer can have a size as its value")
    *before, failing = (own.formula for own in statement.links[: link + 1])
    fails = make("and", *statement.hypotheses, *before, make("not", failing))
    fixed = tuple(make("eq", var(x), num(rational(y))) for x, y in values.items())
    return replace(statement, hypotheses=fixed, links=(Link("", fails),), premises={}, text="")


def check(statement: Statement, proof: Proof, check: Callable[[Statement, Proof], Judgement]) -> Judgement:
    if not statement.has_network_terms:
        raise Refusal("the rule sizes is for statements about networks of any size")
    if "link" in proof:
        failure = check(failure_at(statement, proof.get("values"), proof["link"]), proof.get("proof", {}))
        if failure.verdict is not Verdict.PROVED or "dominated" in statement.operations:
            raise Refusal("the statement is not shown to fail at these sizes")
        text = statement.links[proof["link"]].text
        return Judgement(Verdict.REFUTED, f"{text} fails", failure.rests_on, dict(proof["values"]), text)
    judgement = check(at_sizes(statement, proof.get("values")), proof.get("proof", {}))
    if judgement.verdict is Verdict.PROVED:
        raise Refusal("the statement holds at these values")
    if judgement.verdict is Verdict.ERROR:
        if "network function" in statement.variables.values():
            raise Refusal("the family that was put in may be undefined")
        try:
            at_sizes(statement, proof["values"], lenient=False)
        except Refusal as reason:
            judgement = replace(judgement, detail=f"{judgement.detail}: {reason}".partition("\n")[0])
    return replace(judgement, witness={**proof["values"], **(judgement.witness or {})})
