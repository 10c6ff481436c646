"""Inverting a bound: the architecture and the resources that bring it down to a given error."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import mpmath
from flint import arb, fmpz

from relucheck.api.large_numbers import Encloser, read, value_of
from relucheck.base.calling import call_with
from relucheck.base.errors import InputError
from relucheck.base.precision import precision
from relucheck.bounds import architectures
from relucheck.bounds.evaluation import Evaluation, evaluated, total_of
from relucheck.bounds.model import Declaration
from relucheck.bounds.parameters import Assignment, plainly_named
from relucheck.bounds.search import Curve, Score, cheapest, divided
from relucheck.kernel import Refusal
from relucheck.language import Expr
from relucheck.language.arithmetic import Undefined
from relucheck.language.expr import make, node, variables
from relucheck.language.values import Misuse, scalar

MAX_INPUTS = 1000
SIGNIFICANT = 10
"""A resource is rounded up to this many significant digits."""


@dataclass(frozen=True)
class Choice:
    """An architecture, and what each resource must then be."""

    design: Mapping[str, str]
    log10: Mapping[str, str]
    """The decimal logarithm of each resource, to 10 digits."""

    def __str__(self) -> str:
        logarithms = ", ".join(f"log10 {name} = {value}" for name, value in self.log10.items())
        design = " ".join(f"{name}={_REPEATS.sub(_counted, text)}" for name, text in self.design.items())
        return " with ".join(filter(None, [logarithms, design]))


@dataclass(frozen=True)
class Plan:
    """Parameters at which a bound is at most `error`, as Arb confirms."""

    error: str
    best: Choice
    """The choice with the least sum of the resources' logarithms."""
    evaluation: Evaluation
    """The bound at that choice, with each resource rounded up to a whole number."""
    alone: Mapping[str, Choice]
    """With two or more resources: the least value of each while the others are unlimited."""
    evenly: Choice | None
    """With two or more resources: the best choice that gives them equal shares of the error."""

    def to_json(self) -> dict[str, Any]:
        return {
            **self.evaluation.to_json(),
            "error": self.error,
            **vars(self.best),
            "alone": {name: vars(choice) for name, choice in self.alone.items()},
            "evenly": self.evenly and vars(self.evenly),
        }

    def __str__(self) -> str:
        rows = [("cheapest", self.best), *((f"{name} alone", choice) for name, choice in self.alone.items())]
        rows += [("equal shares", self.evenly)] if self.evenly else []
        lines = [f"for an error of at most {self.error}:", *(f"  {name:12}  {choice}" for name, choice in rows)]
        return "\n".join([*lines, str(self.evaluation)])


_REPEATS = re.compile(r"(,\d+)(?:\1(?=,)){4,}")


def _counted(widths: re.Match[str]) -> str:
    return f"{widths[1]} ({widths[0].count(',')} times)"


class _Planner:
    """Scores the designs of a bound. A score's first entry is how far the error is out of reach."""

    def __init__(self, bound: Declaration, error: Expr, values: Mapping[str, Any]) -> None:
        self.bound, self.error, self.values = bound, error, dict(values)
        self.free = [name for name in bound.resources if name not in values]
        self.design = cache(self._design)
        self.inputs = _inputs(self.values.get("d", 1)) if bound.designs else None
        self.searches = bool(bound.designs) and not self.design(1).keys() <= values.keys()
        if self.searches and self.design(1).keys() & values.keys():
            raise InputError(f"{bound.id} chooses {' and '.join(self.design(1))} together: give all or none of them")
        if not (self.searches or self.free):
            raise InputError(f"there is nothing left to choose for {bound.id}: relucheck bound evaluates it")
        self.first = self.setting(1, {name: bound.resources[name] for name in self.free})
        self.first.check()
        groups: dict[str | None, list[Expr]] = {}
        for name, term in self.first.definition.terms.items():
            held = [resource for resource in bound.resources if resource in variables(term)]
            if len(held) > 1:
                raise InputError(f"the {name} term of {bound.id} holds both {held[0]} and {held[1]}")
            groups.setdefault(held[0] if held else None, []).append(self.first.prepared(term))
        self.terms = {name: make("add", *groups.get(name, ())) for name in (None, *bound.resources)}

    def _design(self, n: int) -> Mapping[str, Any]:
        return call_with(self.bound.designs, {"n": n, "d": self.inputs}) if self.bound.designs else {}

    def setting(self, n: int, resources: Mapping[str, Any]) -> Assignment:
        return Assignment(self.bound, {**self.values, **(self.design(n) if self.searches else {}), **resources})

    def point(self, n: int) -> dict[str, Any]:
        design = dict(self.design(n)) if self.searches else {}
        design |= architectures.summary(design.pop("l")) if "l" in design else {}
        return self.first.point | {name: scalar(read(name, value, {})).value for name, value in design.items()}

    def depth(self, n: int) -> int:
        return len(self.design(n).get("l", ()))

    def solve(self, names: Sequence[str], even: bool, low: int, high: int) -> tuple[Score, list[arb]]:
        """The logarithms of these resources for the design `low`, were the terms without one as at `high`."""
        with precision(200 + 3 * high.bit_length()):
            here = Encloser(self.point(low))
            spent = [here.value(self.terms[name]) for name in self.bound.resources if name not in self.free]
            spent.append((here if high == low else Encloser(self.point(high))).value(self.terms[None]))
            slack = here.value(self.error) - sum(spent)
            if not (slack > 0 if names else slack >= 0):
                return (arb(1) + arb(-slack).mid(), arb(0), low), []
            curves = [Curve(name, self.terms[name], here, self.bound.resources[name]) for name in names]
            logarithms = divided(arb(slack), curves, even)
            return (arb(0), sum(logarithms, arb(0)).mid(), low), logarithms

    def choose(self, names: Sequence[str], *, even: bool = False) -> tuple[int, list[arb]]:
        solve = cache(partial(self.solve, names, even))
        n = cheapest(lambda low, high: solve(low, high)[0], self.depth) if self.searches else 1
        score, logarithms = solve(n, n)
        if score[0] > 0:
            fixed = [name for name in self.values if name in (*self.bound.resources, *self.design(1))]
            reason = f"with {' and '.join(fixed)} as given" if fixed else "with widths of at most 10^100"
            raise InputError(f"{self.bound.id} cannot guarantee that error {reason}")
        return n, logarithms

    def choice(self, names: Sequence[str], n: int, logarithms: Sequence[arb]) -> Choice:
        setting = self.setting(n, {name: self.bound.resources[name] for name in self.free})
        log10 = (mpmath.nstr(mpmath.mpf(t.mid()) / mpmath.ln10, SIGNIFICANT) for t in logarithms)
        return Choice({name: setting.text(name) for name in self.design(n)}, dict(zip(names, log10, strict=True)))


def _inputs(value: Any) -> int:
    d = read("d", value, {})
    if not (isinstance(d, Expr) and d.op == "num" and d.value.q == 1 and 1 <= d.value <= MAX_INPUTS):
        raise InputError(f"d, the number of inputs, must be a whole number from 1 to {MAX_INPUTS:,}, got {value!r:.40}")
    return int(d.value.p)


def _rounded_up(logarithm: arb, least: int) -> str:
    """A whole number of few digits that is at least exp(logarithm)."""
    with precision(logarithm.bits() + 200):
        if not logarithm > arb(least).log():
            return str(least)
        zeros = max(_integer((logarithm / arb(10).log()).floor()) + 1 - SIGNIFICANT, 0)
        leading = _integer((logarithm - zeros * arb(10).log()).exp().upper().ceil())
    digits = str(leading)
    return f"{digits[0]}.{digits[1:]}*10^{zeros + len(digits) - 1}" if zeros else digits


def _integer(x: arb) -> int:
    return int(x.mid().floor().unique_fmpz() or fmpz(0))


def planned(bound: Declaration, error: Any, values: Mapping[str, Any]) -> Plan:
    if not (bound.resources or bound.designs):
        raise InputError(f"{bound.id} has nothing for plan to choose: relucheck bound evaluates it")
    try:
        target = scalar(read("error", error, {}))
        if variables(target) or not value_of(target) > 0:
            raise Misuse("it must be positive")
    except (Misuse, Undefined, Refusal) as problem:
        raise InputError(f"the value of error: {problem}") from None
    planner = _Planner(bound, target, plainly_named(values))
    free = planner.free
    try:
        n, logarithms = planner.choose(free)
        several = free if len(free) > 1 else []
        alone = {name: planner.choice([name], *planner.choose([name])) for name in several}
        evenly = planner.choice(free, *planner.choose(free, even=True)) if several else None
        resources = {name: _rounded_up(t, bound.resources[name]) for name, t in zip(free, logarithms, strict=True)}
        setting = planner.setting(n, resources)
        if not setting.holds(node("le", (total_of(setting), target))):
            raise Refusal("Arb does not confirm the values found")
    except (Undefined, Refusal) as problem:
        raise InputError(f"no plan was found for {bound.id}: {problem}") from None
    chosen = {name: value for name, value in setting.typed.items() if name not in setting.defaulted}
    return Plan(str(error).strip(), planner.choice(free, n, logarithms), evaluated(bound, chosen), alone, evenly)
