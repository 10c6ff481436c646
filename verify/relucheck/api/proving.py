"""`prove`: one statement in, one result out."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from relucheck.api.lemmas import with_premises
from relucheck.api.stored import recalled
from relucheck.api.witnesses import witness_lines
from relucheck.base import budget
from relucheck.base.errors import InputError
from relucheck.base.precision import precision
from relucheck.kernel import Certificate, Judgement, Proof, Verdict
from relucheck.language import Statement, parse
from relucheck.language.given import Given
from relucheck.latex import is_latex

if TYPE_CHECKING:
    from relucheck.api.enclosures import Extremum

DEFAULT_TIMEOUT = 60.0


@dataclass(frozen=True)
class Result:
    """The verdict on one statement."""

    statement: str
    verdict: Verdict
    detail: str
    """How it was proved, which part fails, or what was tried."""
    vacuous: bool = False
    """Whether the hypotheses were shown to be impossible."""
    rests_on: tuple[str, ...] = ()
    witness: Mapping[str, Any] | None = None
    link: str | None = None
    """The part of the conclusion that fails, or the first of several that stayed open."""
    sides: tuple[str, ...] = ()
    """What it says at the witness, such as ("1/2", "<=", "9/20")."""
    enclosure: "Extremum | None" = None
    """After a time-out on a bound for a network: what is known of its extreme value."""
    assumes: tuple[str, ...] = ()
    """The laws that the proof takes on trust, and the names of its premises."""
    translated: bool = field(default=False, repr=False)
    """Whether `statement` was translated from LaTeX or sympy."""
    certificate: Certificate | None = field(default=None, repr=False)
    judgement: Judgement | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        """So that `assert prove(...)` passes only on a proof."""
        return self.verdict is Verdict.PROVED

    def to_json(self) -> dict[str, Any]:
        keys = ("statement", "verdict", "vacuous", "rests_on", "assumes", "witness", "link", "sides", "detail")
        return {key: getattr(self, key) for key in keys} | {"enclosure": self.enclosure and self.enclosure.to_json()}

    def _repr_html_(self) -> str:
        from relucheck.api.notebook import verdict_html

        first, *lines = str(replace(self, translated=False)).split("\n")
        return verdict_html(first, self.statement, lines, self.certificate.statement.given if self.certificate else ())

    def __str__(self) -> str:
        lines = [f"read as: {self.statement}"] * self.translated
        lines += [f"{self.verdict}{' (vacuous)' * self.vacuous}: {self.detail}"]
        lines += ["  at " + "\n     ".join(witness_lines(self.witness))] if self.witness else []
        lines += [f"  where it would need {' '.join(self.sides)}"] if self.sides else []
        lines += [f"  {self.enclosure.of} lies in {self.enclosure.interval}"] if self.enclosure else []
        lines += [f"  rests on {', '.join(self.rests_on)}"] if self.rests_on else []
        premises = self.certificate.statement.premises if self.certificate else {}
        lines += [f"  assumes {x}: {premises[x]}" if x in premises else f"  assumes that {x}" for x in self.assumes]
        return "\n".join(lines)


def prove(
    statement: Any,
    given: Given | None = None,
    *,
    hints: Sequence[str] = (),
    timeout: float | None = DEFAULT_TIMEOUT,
    work: float | None = None,
) -> Result:
    """Decide a statement, written in the statement language, in LaTeX or as a sympy relation.

    `given` holds the networks and values that it names, and its premises. `timeout` is in seconds; `work` is a limit
    that is the same on every machine, in units of about a microsecond. A malformed statement raises
    `InputError`.
    """
    check_timeout(timeout)
    reading = None
    if isinstance(statement, str) and is_latex(statement):
        from relucheck.latex import formulas

        reading = formulas.statement(statement, given or ())
    text = reading.statement if reading else statement_text(statement)
    result = Result(text, Verdict.UNKNOWN, "the limit ran out before the search began; a larger --timeout may help")
    with budget.limit(seconds=timeout, work=work), with_premises(given or {}):
        result = decide(parse(text, given), [hints] if isinstance(hints, str) else hints, work)
    if reading and result.verdict in (Verdict.REFUTED, Verdict.ERROR) and (doubt := reading.doubt):
        result = Result(text, Verdict.UNKNOWN, f"it fails as it is read, but {doubt}")
    return replace(result, translated=True) if text is not statement else result


def check_timeout(timeout: float | None) -> None:
    if timeout is not None and not timeout > 0:
        raise InputError(f"the timeout must be a positive number of seconds, got {timeout}")


def statement_text(statement: Any, given: Collection[str] = (), more: bool = False) -> str:
    """A statement in the statement language, from that, from LaTeX or from a sympy relation.

    `given` names values. If there may be `more`, LaTeX declares no name that is missing from its hypotheses.
    """
    if isinstance(statement, str) and is_latex(statement):
        from relucheck.latex import formulas

        return formulas.from_latex(statement, given) if more else formulas.statement(statement, given).statement
    if isinstance(statement, str):
        return statement
    from relucheck.language.sympy_text import as_text

    return as_text(statement)


def decide(
    statement: Statement, hints: Sequence[str] = (), work: float | None = None, *, vacuity: bool = True
) -> Result:
    """Decide a parsed statement, within the enclosing `budget.limit`, which allows this much work.

    Without `vacuity`, it does not go on to ask whether the hypotheses contradict each other.
    """
    from relucheck.provers import chains, driver, measures

    found, enclosure, limited, on_networks = None, None, True, "apply" in statement.operations
    chain = chains.Chain(statement, hints, driver.search)
    share = 0.85 if on_networks else 0.9 if chain.is_long else 0.95
    with precision(), suppress(budget.Exhausted):  # What was found until then stands.
        with budget.limit(seconds=budget.seconds_left() * share, work=work * 0.9 if work and chain.is_long else None):
            found = recalled(statement, hints, chain.search)
            limited = False
        found = found or chain.link_by_link()
        if limited and on_networks and not found:
            from relucheck.api.enclosures import enclosure_of

            enclosure = enclosure_of(statement)
        elif found and found.judgement.verdict is not Verdict.PROVED:
            polish = partial(driver.polished, statement, found)
            found = found if statement.is_general else recalled(statement, ["polished"], polish)
        elif vacuity:
            search = partial(driver.contradiction, statement)
            found = recalled(statement, ["contradiction"], search, may_stay_open=True) or found
    if found:
        return result_of(statement, found.judgement, found.proof)
    from relucheck.provers import general

    tried = "the hinge normal form, linear regions, branch and bound" if on_networks else "the scalar prover"
    advice = "a larger --timeout or a hint may help" if limited else "a hint or a narrower domain may help"
    detail = f"{tried} and a hunt for a witness did not decide it; {advice}"
    if stopped := general.obstacle(chain.stuck):
        detail = f"{stopped}; {'a larger --timeout or ' * limited}a hint may help"
    detail = measures.obstacle(statement, limited) or detail
    return Result(
        statement.text, Verdict.UNKNOWN, chain.progress() + detail, link=chain.first_open, enclosure=enclosure
    )


def result_of(statement: Statement, judgement: Judgement, proof: Proof) -> Result:
    return Result(
        statement.text,
        judgement.verdict,
        judgement.detail,
        judgement.vacuous,
        judgement.tools,
        judgement.witness,
        judgement.link,
        judgement.sides,
        assumes=judgement.assumes,
        certificate=Certificate(statement, judgement.verdict, proof),
        judgement=judgement,
    )
