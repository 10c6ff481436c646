"""The value of a bound, term by term."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from flint import arb

from relucheck.api.large_numbers import MAX_DIGITS, Known, digits_of
from relucheck.base.errors import InputError
from relucheck.bounds.model import Declaration
from relucheck.bounds.parameters import Assignment
from relucheck.kernel import Refusal
from relucheck.language import Expr
from relucheck.language.arithmetic import Undefined
from relucheck.language.expr import make, node
from relucheck.language.values import Misuse, scalar


@dataclass(frozen=True)
class Evaluation:
    """Values are decimal strings, since their exponents may be beyond a float's. `Decimal` and `mpf` read them."""

    id: str
    parameters: Mapping[str, str]
    defaults: Sequence[str]
    """The parameters that were left out, and took their default."""
    terms: Mapping[str, str]
    total: str
    trivial: str | None
    vacuous: bool
    """Whether the total is not shown to be below the trivial bound."""
    digits: int
    enclosure: arb = field(repr=False, compare=False)
    """A ball that holds the true total."""
    tied: bool = False
    """Whether the total and the trivial bound agree to so many digits that Arb cannot tell which is less."""

    def to_json(self) -> dict[str, Any]:
        keys = ("id", "parameters", "defaults", "terms", "total", "trivial", "vacuous", "tied", "digits")
        return {key: getattr(self, key) for key in keys} | {"enclosure": self.enclosure.str(self.digits + 5)}

    def __str__(self) -> str:
        shown = (f"{name}={text}" + " (default)" * (name in self.defaults) for name, text in self.parameters.items())
        rows = [*self.terms.items(), ("total", self.total)]
        width = max(len(name) for name, _ in rows)
        lines = [f"{self.id} at {' '.join(shown)}", *(f"  {name:{width}}  {value}" for name, value in rows)]
        if self.trivial is not None:
            finding = (
                "too close to tell from" if self.tied else "vacuous: no better than" if self.vacuous else "better than"
            )
            lines.append(f"{finding} the trivial bound {self.trivial}")
        return "\n".join(lines)


def total_of(setting: Assignment) -> Expr:
    return make("add", *setting.definition.terms.values())


def number_at(setting: Assignment, name: str, text: str) -> float:
    """Another expression in the bound's parameters, such as the probability with which it holds."""
    try:
        expr = setting.prepared(scalar(setting.definition.statement.read(text)))
        return float(digits_of(expr, setting.point, 17, {})[0])
    except (InputError, Misuse, Undefined, Refusal) as error:
        raise InputError(f"{setting.bound.id}: the {name} has no value that could be computed: {error}") from None


def evaluated(bound: Declaration, values: Mapping[str, Any], digits: int = 15) -> Evaluation:
    if type(digits) is not int or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"the number of digits must be from 1 to {MAX_DIGITS:,}, got {digits!r:.40}")
    setting = Assignment(bound, values)
    setting.check()
    known: Known = {}

    def value(name: str, expr: Expr, digits: int = digits) -> tuple[str, arb]:
        try:
            return digits_of(setting.prepared(expr), setting.point, digits, known)
        except (Undefined, Refusal) as error:
            raise InputError(f"{bound.id}: the {name} has no value that could be computed: {error}") from None

    terms = {name: value(f"{name} term", term)[0] for name, term in setting.definition.terms.items()}
    (total, enclosure), trivial = value("total", total_of(setting)), setting.definition.trivial
    shown, tied = value("trivial bound", trivial, min(digits, 15))[0] if trivial else None, False
    try:
        vacuous = trivial is not None and not setting.holds(node("lt", (total_of(setting), trivial)))
    except Refusal:
        vacuous = tied = True
    parameters = {name: setting.text(name) for name in setting.names}
    return Evaluation(bound.id, parameters, setting.defaulted, terms, total, shown, vacuous, digits, enclosure, tied)
