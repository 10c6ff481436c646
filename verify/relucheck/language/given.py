"""The objects that a statement names and does not declare: networks, numbers, vectors and functions."""

import hashlib
import json
import numbers
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from flint import fmpq, fmpz

from relucheck.base.errors import InputError
from relucheck.language.elaborate import CONSTANTS, Elaborator
from relucheck.language.expr import Expr, Named, num, var
from relucheck.language.networks import forms, reading
from relucheck.language.syntax import spelled, syntax
from relucheck.language.values import Entries, Function, Pair, Region, Value, paced

MAX_NESTING = 8


@dataclass(frozen=True)
class FunctionText:
    """A function of `x`, a number or a vector, written in the statement language."""

    text: str


@dataclass(frozen=True)
class Premise:
    """A statement that is taken as true, such as a cited result. It stands by itself, and sees no given value."""

    text: str


@dataclass(frozen=True)
class _Symbol:
    name: str
    is_Symbol = True


Given = Mapping[str, Any]
"""By name: a `relunet.Network`, a `Formula`, an exact number, a string such as "10^-30", a sympy symbol, a list,
or a `Premise`."""


def is_free(name: str) -> bool:
    """Whether a statement can refer to a value by this name."""
    return name.isidentifier() and spelled(name) == name and name not in (*CONSTANTS, "inf")


def scope_of(given: Given) -> dict[str, Value]:
    """What each given name stands for. The names of premises stand for nothing."""
    given = {name: value for name, value in given.items() if not isinstance(value, Premise)}
    for name in given:
        if not (isinstance(name, str) and is_free(name)):
            raise InputError(f"{name!r:.60} cannot be the name of a network or a value")
    return {name: _value(name, value, 0) for name, value in given.items()}


def premises_of(given: Given) -> dict[str, str]:
    """The text of each premise, by its name."""
    premises = {name: value.text for name, value in given.items() if isinstance(value, Premise)}
    if not all(isinstance(part, str) for pair in premises.items() for part in pair):
        raise InputError("a premise and its name are strings")
    return premises


def _value(name: str, value: Any, depth: int) -> Value:
    if isinstance(value, numbers.Integral | fmpz | fmpq):
        return num(value if isinstance(value, fmpq) else int(value))
    if isinstance(value, numbers.Rational):
        return num(fmpq(int(value.numerator), int(value.denominator)))
    if isinstance(value, str | Decimal):
        elaborate, tree = Elaborator(str(value), {}, [0]), syntax(str(value), "formula")
        elaborate.notes.networks = reading.may_build(tree)
        return _from_text(name, elaborate(tree))
    if isinstance(value, numbers.Real):
        raise InputError(
            f"{name} holds the float {value}: write the string '{value}', a Fraction or relunet.exact(...)"
        )
    if getattr(value, "is_Symbol", False):
        _check_symbols(name, [value])
        return var(value.name)
    if isinstance(value, FunctionText):
        return Function(("x",), syntax(value.text, "formula"), value.text, {})
    if isinstance(value, Iterable) and not isinstance(value, Mapping | Set | bytes | bytearray) and depth < MAX_NESTING:
        kind = Entries if isinstance(value, Entries) else tuple
        return kind(_value(name, entry, depth + 1) for entry in paced(value))
    from relunet import Network

    if isinstance(value, Network):
        _check_symbols(name, value.symbols)
        ready = value.symbols or all(layer.is_rational for layer in value.layers)
        return Named(name, value if ready else Network(value.rational_layers(), value.clip))
    raise InputError(f"{name} must be a network, a Formula, an exact number or a list of them, got {value!r:.60}")


def _check_symbols(name: str, symbols: Iterable[Any]) -> None:
    """A symbol becomes the real variable of its name, so it must be no more than that."""
    for symbol in symbols:
        if not isinstance(symbol, _Symbol):
            from sympy import Symbol

            real = Symbol("x", real=True).assumptions0
            if symbol.is_Dummy or symbol.is_Wild or symbol.assumptions0.items() - real.items():
                raise InputError(f"{name} holds {symbol}: give a plain Symbol, and state its assumptions as hypotheses")


def _from_text(name: str, value: Value) -> Value:
    if not forms.is_network(value):
        return _vector(name, value)
    if not forms.neurons(value):
        raise InputError(f"{name} has weights that are not rational: define it in the statement, as in {name} := ...")
    return Named(name, forms.as_named(value).network)


def _vector(name: str, value: Value) -> Value:
    """A string is stored by its value, so `[0, 1]` in it must not count as an interval, nor as two members."""
    if isinstance(value, Region):
        raise InputError(f"{name} is a set, which cannot be given: define it in the statement, as in I := [0, 1)")
    if isinstance(value, tuple):
        return (Pair if isinstance(value, Pair) else tuple)(_vector(name, entry) for entry in value)
    return value


def to_json(value: Value) -> Any:
    """A given value as JSON."""
    if isinstance(value, tuple):
        return [to_json(entry) for entry in value]
    if isinstance(value, Function):
        return {"function": value.text}
    if isinstance(value, Named):
        import relunet

        return {"network": relunet.to_json(value.network)}
    return {"symbol": value.value} if isinstance(value, Expr) and value.op == "var" else str(value)


def from_json(value: Any, depth: int = 0) -> Any:
    """The inverse of `to_json`, as something that can be given."""
    match value:
        case str():
            return value
        case list() if depth < MAX_NESTING:
            return [from_json(entry, depth + 1) for entry in value]
        case {"function": str(text)}:
            return FunctionText(text)
        case {"premise": str(text)} if not depth:
            return Premise(text)
        case {"symbol": str(name)}:
            return _Symbol(name)
        case {"network": network}:
            import relunet

            return relunet.from_json(network)
    raise InputError(f"{value!r:.60} is not a number, a list, a function or a network")


def summary(value: Value) -> str:
    """A given value in one line. A network is identified by a digest of its weights."""
    if isinstance(value, Named):
        digest = hashlib.sha256(json.dumps(to_json(value)).encode()).hexdigest()[:16]
        return f"a network of architecture {value.network.architecture}, with digest {digest}"
    text = f"x -> {value.text}" if isinstance(value, Function) else json.dumps(to_json(value)).replace('"', "")
    return text if len(text) <= 200 else f"{text[:200]}..."
