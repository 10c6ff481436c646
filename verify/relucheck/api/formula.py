"""Functions written in the statement language, and the measurement of expressions."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from flint import fmpq

from relucheck.base.errors import InputError
from relucheck.kernel import Refusal, Verdict
from relucheck.kernel.arithmetic.evaluate import Evaluator, refined
from relucheck.kernel.arithmetic.intervals import Interval, between
from relucheck.language import Expr, Link, Statement, parse
from relucheck.language.arithmetic import Undefined
from relucheck.language.expr import BINDERS, make, num, walk
from relucheck.language.given import FunctionText, Given
from relucheck.language.operations import OPERATIONS
from relucheck.language.syntax import syntax
from relucheck.language.values import Misuse, scalar

_LOGIC = {
    **{"lt": "less", "le": "less_equal", "eq": "equal", "ne": "not_equal", "ind": "float64"},
    **{"and": "logical_and", "or": "logical_or", "not": "logical_not", "true": "True_", "false": "False_"},
}


class Enclosure(NamedTuple):
    """The true value lies in [low, high]. It is exact if they are equal."""

    low: Fraction
    high: Fraction
    rests_on: tuple[str, ...]


def enclose(expression: str, given: Given | None = None, *, bits: int = 12) -> Enclosure:
    """The value of an expression without variables, such as "sup(abs(N(x) - f(x)) for x in [0,1]^2)".

    A supremum, integral or Lipschitz constant that cannot be had exactly is narrowed to a relative width of 2^-bits.
    """
    try:
        return enclosed(_number(expression, "true => true", given), bits)
    except (Undefined, Refusal) as error:
        raise InputError(f"{expression!r:.100} has no value that could be computed: {error}") from None


def enclosed(expr: Expr, bits: int = 12) -> Enclosure:
    """The same for a tree: a search finds two numbers, and the kernel checks that the value lies between them."""
    if expr.op == "num":
        return Enclosure(_fraction(expr.value), _fraction(expr.value), ())
    from relucheck.provers.attempts import attempt_choosing
    from relucheck.provers.driver import measurer_for

    measurer = measurer_for(bits=bits)

    def ends() -> Interval:
        low, high = Evaluator({}, measurer.enclosure).bounds(expr)
        return between(low, high).rational()

    low, high = refined(ends)
    claim = Statement({}, (), (Link("", make("and", make("le", num(low), expr), make("le", expr, num(high)))),))
    found = attempt_choosing(claim, {"rule": "evaluate", "measures": measurer})
    if not found or found.judgement.verdict is not Verdict.PROVED:
        raise Refusal("the kernel did not confirm the enclosure")
    return Enclosure(_fraction(low), _fraction(high), found.judgement.tools)


def _fraction(x: fmpq) -> Fraction:
    return Fraction(int(x.p), int(x.q))


@dataclass(frozen=True)
class Formula(FunctionText):
    """A function of `x`, such as `Formula("abs(x[0] - 1/2)")`. Statements can be given one, and call it."""

    def __post_init__(self) -> None:
        syntax(self.text, "formula")

    def __str__(self) -> str:
        return self.text

    def expression(self, dimension: int) -> Expr:
        """Its tree, in the variables x[0], x[1], ..."""
        return _expression(self.text, dimension)

    def __call__(self, x: Any) -> Fraction:
        """The value at a number or a vector, which must be rational."""
        point = list(x) if isinstance(x, Iterable) and not isinstance(x, str) else [x]
        value = enclose(self.text, {"x": point})
        if value.low != value.high:
            raise InputError(f"{self.text} is not known to be rational at ({', '.join(map(str, point))})")
        return value.low

    def evaluate(self, batch: Any) -> Any:
        """The values in floating point, for a numpy array whose last axis holds x. Undefined ones are not finite."""
        import numpy as np

        x = np.asarray(batch, dtype=np.float64)
        values: dict[Expr, Any] = {}
        with np.errstate(all="ignore"):
            for part in walk(whole := self.expression(x.shape[-1])):
                if part.op in ("var", "num"):
                    values[part] = x[..., int(part.value[2:-1])] if part.op == "var" else np.float64(_float(part.value))
                else:
                    values[part] = in_floats(part.op)(*(values[arg] for arg in part.args))
        return np.broadcast_to(values[whole], x.shape[:-1]).copy()


def _number(expression: str, declarations: str, given: Given | None) -> Expr:
    try:
        return scalar(parse(declarations, given).read(expression))
    except Misuse as error:
        raise InputError(f"{expression!r:.100}: {error}") from None


@lru_cache(maxsize=32)
def _expression(text: str, dimension: int) -> Expr:
    expr = _number(text, f"x in R^{dimension} => true", None)
    if any(part.op in BINDERS for part in walk(expr)):
        raise InputError(f"{text!r:.100}: a formula cannot hold an integral, a supremum or a sum whose length varies")
    return expr


def _float(x: fmpq) -> float:
    return float(x) if abs(x) < 2**1023 else math.inf if x > 0 else -math.inf


def in_floats(op: str) -> Callable[..., Any]:
    """An operation, a comparison or a connective, on numpy's arrays."""
    import numpy as np
    import scipy.special

    name = OPERATIONS[op].numpy if op in OPERATIONS else _LOGIC[op]
    found = getattr(np if hasattr(np, name) else scipy.special, name)
    if not callable(found):
        return lambda: found
    return lambda *args: reduce(found, args) if len(args) > 1 else found(*args)
