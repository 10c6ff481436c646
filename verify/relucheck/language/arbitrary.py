"""Arbitrary functions, whose uses fix their arguments."""

from relucheck.language import arrays
from relucheck.language.chance import OUTCOME
from relucheck.language.context import Context, Notes
from relucheck.language.evident import ZERO, Known
from relucheck.language.expr import Expr, node
from relucheck.language.networks import forms
from relucheck.language.values import Arbitrary, Array, Misuse, Net, Value, describe, entries, is_vector, scalar

ONE_NUMBER = ("a number",)


def argument(known: Known, value: Value) -> Value:
    """A number, a tuple of numbers, an `Array` or a `Net`."""
    if forms.is_network(value):
        return forms.as_term(value)
    if not is_vector(value):
        return scalar(value)
    plain = isinstance(value, tuple) and not any(map(is_vector, value))
    return tuple(entries(value)) if plain else arrays.lifted(known, value)


def kind(value: Value) -> str:
    if isinstance(value, Array):
        return "a vector of symbolic length" if len(value.sizes) == 1 else "a matrix"
    return describe(value)


def passed(*args: Value) -> list[Expr]:
    """The arguments of a `call`: the entries of a vector of fixed length, and the code of anything else."""
    codes = (arrays.code_of(x) if isinstance(x, Array) else x.code if isinstance(x, Net) else x for x in args)
    return entries(*codes)


def applied(context: Context, function: Arbitrary, args: list[Value]) -> Value:
    """Its value. A function of one number acts on a vector entry by entry."""
    name, notes = function.name, context.notes

    def call(*terms: Expr) -> Expr:
        return node("call", (*terms, *[OUTCOME] * function.random), name)

    if function.networks or any(map(forms.is_network, args)):
        value = call(*_checked(context, name, args))
        return forms.sealed(value) if function.networks else value
    if len(args) == 1 and not is_vector(args[0]):
        x, untyped = scalar(args[0]), notes.untyped.union(context.declared or ()) - notes.constants
        certain = x is not ZERO and not (x.op == "var" and x.value in untyped)
        notes.on_numbers[name] = notes.on_numbers.get(name, False) or certain
    if len(args) == 1 and (notes.signatures.get(name) or ONE_NUMBER * (not is_vector(args[0]))) == ONE_NUMBER:
        notes.signatures[name] = ONE_NUMBER
        notes.entrywise.update([name] * is_vector(args[0]))
        return arrays.entrywise(context.known, call, args[0])
    return call(*_checked(context, name, args))


def _checked(context: Context, name: str, args: list[Value]) -> list[Expr]:
    """The arguments, which must be of the same kinds in each call."""
    args, notes = [argument(context.known, arg) for arg in args], context.notes
    kinds = tuple(map(kind, args))
    if notes.signatures.setdefault(name, kinds) != kinds:
        raise Misuse(f"{name} takes {', '.join(notes.signatures[name])} elsewhere, and here {', '.join(kinds)}")
    return passed(*args)


def on_vectors(notes: Notes) -> list[str]:
    """The functions that were taken for functions of one vector, and might act entry by entry instead."""
    return [name for name, kinds in notes.signatures.items() if len(kinds) == 1 and kinds != ONE_NUMBER]


def check(notes: Notes) -> None:
    """A paper's f(0) is the value at the zero vector, and an undeclared y in f(y) may be a vector. So such a use
    does not show that f acts entry by entry."""
    for name in sorted(notes.entrywise):
        if notes.on_numbers.get(name) is False:
            raise Misuse(
                f"{name} is applied to a vector and to the number 0 or an undeclared name: write {name}(0*x) for the "
                "zero vector, and declare the name with 'y real' or 'y in R^d'"
            )
