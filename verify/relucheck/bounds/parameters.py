"""Values for the parameters of a bound, and whether they meet its hypotheses."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from flint import fmpq

from relucheck.api.large_numbers import holds_at, is_whole, read, value_of
from relucheck.base.errors import InputError
from relucheck.bounds import architectures
from relucheck.bounds.model import Declaration
from relucheck.kernel import Refusal
from relucheck.language import Expr, Statement, parse
from relucheck.language.arithmetic import Undefined
from relucheck.language.expr import MEASURES, substitute, var, variables, walk
from relucheck.language.printing import show
from relucheck.language.values import Entries, Misuse, Value, entries, scalar

GREEK = dict(zip("αβγδεκρτℓ", ["alpha", "beta", "gamma", "delta", "eps", "kappa", "rho", "tau", "ell"], strict=True))


@dataclass(frozen=True)
class Definition:
    """A bound as expressions in its scalar parameters."""

    statement: Statement
    hypotheses: Mapping[str, tuple[Expr, ...]]
    terms: Mapping[str, Expr]
    trivial: Expr | None


@lru_cache(maxsize=64)
def _definition(bound: Declaration, vectors: tuple[tuple[str, tuple[Expr, ...]], ...]) -> Definition:
    given = {name: Entries(map(show, vector)) for name, vector in vectors}
    text = "; ".join(f"{name} int" for name in architectures.NAMES) if bound.architecture else "true"
    statement, hypotheses = parse(f"{text} => true", given), {}
    for item in bound.items:
        text, known = f"{text}; {item}", len(statement.hypotheses)
        statement = parse(f"{text} => true", given)
        hypotheses[item] = statement.hypotheses[known:]

    def number(text: str) -> Expr:
        try:
            expr = scalar(statement.read(text))
        except Misuse as error:
            raise InputError(f"{bound.id}: {text!r:.80}: {error}") from None
        if any(part.op in (*MEASURES, "call") for part in walk(expr)):
            raise InputError(f"{bound.id}: a term cannot hold an integral, a supremum or an arbitrary function")
        if bound.architecture and {"i", "l_i"}.intersection(variables(expr)):
            raise InputError(f"{bound.id}: i and l_i run over the layers, so they can stand only in hypotheses")
        return expr

    terms = {name: number(text) for name, text in bound.terms.items()}
    return Definition(statement, hypotheses, terms, None if bound.trivial is None else number(bound.trivial))


def plainly_named(values: Mapping[str, Any]) -> dict[str, Any]:
    named = {GREEK.get(name, name): value for name, value in values.items()}
    if len(named) < len(values):
        raise InputError("a parameter is given twice, as a Greek letter and by its name")
    return named


class Assignment:
    """A bound with a value for each parameter."""

    def __init__(self, bound: Declaration, values: Mapping[str, Any]) -> None:
        self.bound, given = bound, plainly_named(values)
        lists = [*bound.vectors, *["l"] * bound.architecture]
        self._require([name for name in lists if name not in given and name not in bound.defaults])
        self.typed = given | {name: value for name, value in bound.defaults.items() if name not in given}
        vectors = {name: self._vector(name) for name in lists}
        self.definition = _definition(bound, tuple((name, vectors[name]) for name in bound.vectors))
        derived = architectures.NAMES if bound.architecture else ()
        self.names = [*lists, *(name for name in self.definition.statement.variables if name not in derived)]
        if unknown := [name for name in given if name not in (*self.names, *derived[:2])]:
            raise InputError(f"{bound.id} has no parameter {unknown[0]:.40}: it takes {', '.join(self.names)}")
        self._require([name for name in self.names if name not in self.typed])
        self.typed = {name: value for name, value in self.typed.items() if name in given or name in self.names}
        self.defaulted = [name for name in self.names if name not in given]
        self.values: dict[str, Value] = dict(vectors)
        for name, value in self.typed.items():
            if name not in lists:
                self.values[name] = self._number(name, value)
        numbers = {name: value for name, value in self.values.items() if isinstance(value, Expr)}
        self.point: dict[str, fmpq] = {name: value.value for name, value in numbers.items() if value.op == "num"}
        self._inexact = {var(name): value for name, value in numbers.items() if value.op != "num"}
        self.widths = self._widths(vectors["l"]) if bound.architecture else []
        for name, value in (architectures.summary(self.widths) if bound.architecture else {}).items():
            if name in given and self.point.get(name) != value:
                raise InputError(f"l has {name} = {value}, which contradicts {name} = {self.text(name)}")
            self.point[name] = fmpq(value)

    def _require(self, missing: list[str]) -> None:
        if missing:
            example = "l=1,16,16,1" if missing[0] == "l" else f"{missing[0]}=2"
            raise InputError(f"{self.bound.id} needs a value for {', '.join(missing)}: write, for example, {example}")

    def _vector(self, name: str) -> tuple[Expr, ...]:
        try:
            return tuple(entries(read(name, self.typed[name], {})))
        except Misuse as error:
            raise InputError(f"the value of {name}: {error}") from None

    def _number(self, name: str, value: Any) -> Expr:
        try:
            number = scalar(read(name, value, self.values))
            if variables(number):
                raise Misuse("expected a number, got a symbol")
            value_of(number)
        except (Misuse, Undefined, Refusal) as error:
            raise InputError(f"the value of {name}: {error}") from None
        return number

    def _widths(self, l: tuple[Expr, ...]) -> list[int]:
        if not all(width.op == "num" and is_whole(width) and width.value.height_bits() < 3400 for width in l):
            raise InputError(f"the widths in l must be whole numbers of at most 1,000 digits, got {self.text('l'):.80}")
        return [int(width.value.p) for width in l]

    def text(self, name: str) -> str:
        """A value as it was typed, if it was."""
        if name not in self.values:
            return str(self.point[name])
        value, typed = self.values[name], self.typed[name]
        if isinstance(value, tuple):
            return ",".join(map(show, value))
        return typed.strip() if isinstance(typed, str) and name not in self.defaulted else show(scalar(value))

    def prepared(self, expr: Expr) -> Expr:
        """The expression in those parameters that `point` holds."""
        return substitute(expr, self._inexact) if self._inexact else expr

    def holds(self, formula: Expr, **more: int) -> bool:
        """Raises `Undefined`, and `Refusal` if Arb cannot tell."""
        point = self.point | {name: fmpq(value) for name, value in more.items()}
        return holds_at(self.prepared(formula), point)

    def check(self) -> None:
        """Raise an `InputError` that names each hypothesis that fails."""
        kinds = self.definition.statement.variables
        failures = [
            f"the hypothesis that {name} is a whole number fails at {name} = {self.text(name):.60}"
            for name, value in self.values.items()
            if kinds.get(name) == "int" and not is_whole(scalar(value))
        ]
        for item, formulas in self.definition.hypotheses.items():
            names = variables(*formulas)
            for layer in architectures.layers(self.widths) if self.widths and {"i", "l_i"} & {*names} else [{}]:
                try:
                    if all(self.holds(formula, **layer) for formula in formulas):
                        continue
                    finding = "fails"
                except (Undefined, Refusal) as error:
                    if failures:
                        break
                    finding = f"{'is undefined' if isinstance(error, Undefined) else 'cannot be decided'} ({error})"
                where = ", ".join(f"{name} = {layer.get(name) or self.text(name)!s:.60}" for name in names)
                failures.append(f"the hypothesis {item} {finding}" + f" at {where}" * bool(where))
                break
        if failures:
            raise InputError(f"{self.bound.id}: " + "; ".join(failures))
