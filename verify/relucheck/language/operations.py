"""The table of operations on numbers: what each means, where it is defined, and how it is differentiated.

Every reader, evaluator and prover takes its operations from here. A smooth function of one number that never falls
needs its row in the table and nothing else.
"""

import operator
from collections.abc import Callable, Sequence
from math import prod
from operator import methodcaller as method
from typing import Any, Literal, NamedTuple

from flint import arb, fmpq

from relucheck.language import arithmetic
from relucheck.language.arithmetic import ONE, RELATIONS, ZERO, Undefined

MANY = -1
"""The arity of an operation on two or more numbers."""

Slope = Callable[..., Any]
"""`slope(f, k, *args)` is the partial derivative by argument k. It is written with Python's operators and with
`f(op, *args)`, so that the one formula serves both for expressions and for intervals."""


class Operation(NamedTuple):
    exact: Callable[..., fmpq | None]
    """Its value on rationals, or None where that is irrational."""
    ball: Callable[..., Any]
    """Its value on Arb's balls, two at a time if it takes many. With a `slope`, also on Arb's power series."""
    numpy: str
    """Its name in numpy or in scipy.special, for floating point that proves nothing."""
    mpmath: str
    slope: Slope | None = None
    """Valid inside the domain. None for an operation that is not differentiated."""
    arity: int = 1
    domain: Literal["lt", "le"] | None = None
    """For a function of one number x: it is defined where 0 < x, where 0 <= x, or else everywhere."""
    rising: bool = False
    """Whether it is a function of one number that never falls."""
    values: tuple[int | None, int | None] = (None, None)
    """Bounds on all its values."""
    cost: float = 1.5
    """The work of one evaluation in balls of 128 bits."""
    odd: bool = False
    """Whether f(-x) is -f(x)."""


def _only(x: int, value: int) -> Callable[[fmpq], fmpq | None]:
    """A function whose only rational value at a rational number is `value`, at `x`."""
    return lambda argument: fmpq(value) if argument == x else None


def _binomial(n: arb, k: arb) -> arb:
    return arb(0) if k < 0 or k > n else (n + 1).gamma() / ((k + 1).gamma() * (n - k + 1).gamma())


def _product_slope(f: Any, k: int, *factors: Any) -> Any:
    first, *others = factors[:k] + factors[k + 1 :]
    return prod(others, start=first)


def _power_slope(f: Any, k: int, base: Any, exponent: Any) -> Any:
    return base**exponent * f("ln", base) if k else exponent * base ** (exponent - 1)


OPERATIONS = {
    "e": Operation(lambda: None, arb.const_e, "e", "e", arity=0),
    "pi": Operation(lambda: None, arb.pi, "pi", "pi", arity=0),
    "add": Operation(arithmetic.add, operator.add, "add", "fadd", lambda f, k, *terms: 1, MANY, cost=0.3),
    "neg": Operation(operator.neg, operator.neg, "negative", "fneg", lambda f, k, x: -1, cost=0.2),
    "mul": Operation(arithmetic.multiply, operator.mul, "multiply", "fmul", _product_slope, MANY, cost=0.3),
    "div": Operation(
        arithmetic.divide,
        operator.truediv,
        "divide",
        "fdiv",
        lambda f, k, a, b: -(a / b) / b if k else 1 / b,
        arity=2,
        cost=0.4,
    ),
    "pow": Operation(arithmetic.power, operator.pow, "power", "power", _power_slope, arity=2, cost=2),
    "abs": Operation(abs, abs, "absolute", "fabs", values=(0, None), cost=0.2),
    "max": Operation(lambda *args: max(args), arb.max, "maximum", "max", arity=MANY, cost=0.3),
    "min": Operation(lambda *args: min(args), arb.min, "minimum", "min", arity=MANY, cost=0.3),
    "floor": Operation(lambda x: fmpq(x.floor()), arb.floor, "floor", "floor", rising=True, cost=1),
    "ceil": Operation(lambda x: fmpq(x.ceil()), arb.ceil, "ceil", "ceil", rising=True, cost=1),
    "sqrt": Operation(
        lambda x: arithmetic.power(x, ONE / 2),
        method("sqrt"),
        "sqrt",
        "sqrt",
        lambda f, k, x: 1 / (2 * f("sqrt", x)),
        domain="le",
        rising=True,
        values=(0, None),
        cost=0.5,
    ),
    "exp": Operation(
        _only(0, 1), method("exp"), "exp", "exp", lambda f, k, x: f("exp", x), rising=True, values=(0, None), cost=1
    ),
    "ln": Operation(_only(1, 0), method("log"), "log", "ln", lambda f, k, x: 1 / x, domain="lt", rising=True, cost=1),
    "lg": Operation(
        arithmetic.lg,
        lambda x: x.log() / arb.const_log2(),
        "log2",
        "log2",
        lambda f, k, x: 1 / x / f("ln", 2),
        domain="lt",
        rising=True,
    ),
    "sin": Operation(_only(0, 0), method("sin"), "sin", "sin", lambda f, k, x: f("cos", x), values=(-1, 1)),
    "cos": Operation(_only(0, 1), method("cos"), "cos", "cos", lambda f, k, x: -f("sin", x), values=(-1, 1)),
    "arctan": Operation(
        _only(0, 0),
        method("atan"),
        "arctan",
        "atan",
        lambda f, k, x: 1 / (1 + x**2),
        rising=True,
        values=(-2, 2),
        odd=True,
    ),
    "erf": Operation(
        _only(0, 0),
        method("erf"),
        "erf",
        "erf",
        lambda f, k, x: 2 / f("sqrt", f("pi")) * f("exp", -(x**2)),
        rising=True,
        values=(-1, 1),
        cost=8,
        odd=True,
    ),
    "gamma": Operation(
        lambda x: arithmetic.factorial(x - 1) if x.q == 1 else None,
        arb.gamma,
        "gamma",
        "gamma",
        domain="lt",
        values=(0, None),
        cost=8,
    ),
    "factorial": Operation(
        arithmetic.factorial, lambda n: (n + 1).gamma(), "factorial", "factorial", domain="le", values=(0, None), cost=8
    ),
    "binomial": Operation(arithmetic.binomial, _binomial, "comb", "binomial", arity=2, values=(0, None), cost=25),
}
"""Beyond its `domain`, `div` needs a divisor other than 0, `factorial` and `binomial` need integers, and `pow` is as in
`arithmetic.power`."""

FUNCTIONS = tuple(op for op, operation in OPERATIONS.items() if operation.arity == 1 and op != "neg")
"""The functions of one number, which statements call by these names."""
CURVES = frozenset(op for op in FUNCTIONS if OPERATIONS[op].slope)
"""Those that are smooth."""


def exactly(op: str, args: Sequence[fmpq]) -> fmpq | None:
    """The value of an operation, or None if it is irrational. Raises `Undefined` outside its domain."""
    operation = OPERATIONS[op]
    if operation.domain and not RELATIONS[operation.domain](ZERO, args[0]):
        raise Undefined(outside(op))
    return operation.exact(*args)


def outside(op: str) -> str:
    """What is wrong with an argument outside the `domain`."""
    name = {"sqrt": "the square root", "ln": "the logarithm", "lg": "the logarithm", "factorial": "the factorial"}
    number = "a negative number" if OPERATIONS[op].domain == "le" else "a number that is not positive"
    return f"{name.get(op, op)} of {number}"
