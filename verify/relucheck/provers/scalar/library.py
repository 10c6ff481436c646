"""Lemmas with their proofs. None is trusted: a certificate that uses one holds its proof, under the step `instance`.

A proof is a list of steps with their terms as text. Each is applied to the first open goal that is not evident.
"""

import contextvars
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.lemmas import lemma
from relucheck.kernel.rules.scalar.steps import STEPS, applied, assumptions
from relucheck.language import Expr, Statement, parse
from relucheck.language.arithmetic import TooLarge
from relucheck.language.operations import OPERATIONS
from relucheck.provers.scalar.sketches import EVIDENT, Sketch, step

Steps = list[tuple[Any, ...]]

SIGMOIDS = [f for f, row in OPERATIONS.items() if row.rising and row.slope and None not in row.values]
"""The smooth functions that rise and are bounded."""


def _outwards(centre: str, times: int) -> Steps:
    """On each side of the centre, where the gap is 0: differentiate so many times."""
    sides: Steps = [("monotone", "x", centre, upwards, [], False) for upwards in (True, False) for _ in range(times)]
    return [("cases", f"{centre} <= x"), *sides]


def _orders(name: str, hypotheses: str, f: str) -> dict[str, tuple[str, Steps]]:
    """If the conclusion fails, then f, which grows from b to a, contradicts the hypothesis."""
    a, b = f.format("a"), f.format("b")
    return {
        f"{name}_order{suffix}": (
            f"{hypotheses}; {a} {less} {b} => a {less} b",
            [("cases", f"a {less} b"), ("have", [f"{b} {opposite} {a}"]), ("monotone", "a", "b", True, [], not suffix)],
        )
        for suffix, less, opposite in (("", "<=", "<"), ("_strict", "<", "<="))
    }


_UP: tuple[Any, ...] = ("monotone", "x", "0", True, [], False)

PROVED: dict[str, tuple[str, Steps]] = {
    "combination": ("a >= 0; b >= 0; c >= 0 => 0 <= a + b*c", []),
    "strict_first": ("a > 0; b >= 0; c >= 0 => 0 < a + b*c", []),
    "strict_second": ("a >= 0; b > 0; c > 0 => 0 < a + b*c", []),
    "integer": ("n int > -1 => 0 <= n", []),
    "integer_strict": ("n int >= 1 => 0 < n", []),
    **_orders("ln", "a > 0; b > 0", "ln({})"),
    **_orders("exp", "a real; b real", "exp({})"),
    **_orders("power", "a >= 0; b >= 0; p > 0", "{}^p"),
    **{f"{f}_rises": (f"a real; b > a => {f}(a) < {f}(b)", [("monotone", "b", "a", True, [], True)]) for f in SIGMOIDS},
    "factorial_order": ("m int >= 0; n int >= m => m! <= n!", [("induction", "n", "m", True, [])]),
    "ln_tangent": (
        "x > 0; a > 0 => ln(x) <= ln(a) + x/a - 1",
        [("cases", "a <= x"), ("monotone", "x", "a", True, [], False), ("monotone", "x", "a", False, ["0 < x"], False)],
    ),
    "exp_tangent": ("x real; a real => exp(a)*(1 + x - a) <= exp(x)", _outwards("a", 1)),
    "pythagoras": ("x real => sin(x)^2 + cos(x)^2 == 1", [("parts",), *_outwards("0", 1) * 2]),
    "cos_sum": (
        "x real; y real => cos(x + y) == cos(x)*cos(y) - sin(x)*sin(y)",
        [("lemma", "sin_sum", ["x + pi/2", "y"])],
    ),
    "sin_sign": (
        "0 <= x <= pi => 0 <= sin(x)",
        [("cases", "2 <= x"), ("monotone", "x", "pi", False, ["2 <= x"], False)],
    ),
    "sin_bound": ("x >= 0 => x - x^3/6 <= sin(x) <= x", [("parts",), *[_UP] * 4]),
    "cos_bound": (
        "x real => 1 - x^2/2 <= cos(x) <= 1 - x^2/2 + x^4/24",
        [("parts",), *_outwards("0", 2), *_outwards("0", 4)],
    ),
}


@cache
def statement_of(name: str) -> Statement:
    """A lemma of this library, or one of those that the kernel trusts."""
    return parse(PROVED[name][0]) if name in PROVED else lemma(name)


def use(sequent: Sequent, name: str, values: list[Expr]) -> Sketch | None:
    """The lemma at some values of its variables."""
    if name not in PROVED:
        return step(sequent, "lemma", name, values)
    general, proof = contextvars.Context().run(_proved, name)  # Uncounted, so that work does not depend on a cache.
    with suppress(Refusal, TooLarge):
        return Sketch("instance", (*general, values), [proof, *applied(sequent, *general, values)])
    return None


@cache
def _proved(name: str) -> tuple[tuple[list[str], list[Expr], Expr, list[str]], Sketch]:
    statement = statement_of(name)
    integers, hypotheses = assumptions(statement)
    sequent = Sequent(Context.of(integers, hypotheses), plain(statement.conclusion))
    proof = _followed(statement, sequent, iter(PROVED[name][1]))
    return (integers, hypotheses, statement.conclusion, list(statement.variables)), proof


def _followed(statement: Statement, sequent: Sequent, steps: Iterator[tuple[Any, ...]]) -> Sketch:
    if sequent.context.evident(sequent.goal):
        return EVIDENT
    name, *texts = next(steps)
    apply, kinds = STEPS[name]

    def read(kind: str, text: Any) -> Any:
        if kind.endswith("s"):
            return [read(kind[:-1], item) for item in text]
        return statement.read(text) if kind in ("term", "formula") else text

    args = tuple(map(read, kinds, texts))
    return Sketch(name, args, [_followed(statement, premise, steps) for premise in apply(sequent, *args)])
