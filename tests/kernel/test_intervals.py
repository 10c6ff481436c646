"""The one interval type, its slopes and the table of operations, held against mpmath."""

import random
import threading

import mpmath
import pytest
from flint import arb, ctx, fmpq

from relucheck import Formula, enclose, prove
from relucheck.base.precision import precision
from relucheck.kernel.arithmetic import intervals
from relucheck.kernel.arithmetic.derivatives import slope
from relucheck.kernel.arithmetic.intervals import INFINITY, MINUS_INFINITY, Interval
from relucheck.language.operations import FUNCTIONS, OPERATIONS

ENDS = [
    fmpq(n, d)
    for n, d in [(-7, 1), (-2, 1), (-1, 1), (-1, 3), (0, 1), (1, 10**30), (1, 2), (1, 1), (3, 2), (2, 1), (31, 7)]
]
ORACLE = {
    **{"e": lambda: +mpmath.e, "pi": lambda: +mpmath.pi, "add": lambda a, b: a + b, "mul": lambda a, b: a * b},
    **{"neg": lambda a: -a, "div": lambda a, b: a / b, "pow": lambda a, b: a**b, "abs": abs, "max": max, "min": min},
    **{"relu": lambda a: max(a, 0), "lg": lambda a: mpmath.log(a, 2), "arctan": mpmath.atan},
    **{"gamma": lambda a: mpmath.gamma(a) if a > 0 else mpmath.nan},
    **{"factorial": lambda n: mpmath.factorial(n) if n >= 0 and n == int(n) else mpmath.nan},
    **{"binomial": lambda n, k: mpmath.binomial(n, k) if n >= 0 and n == int(n) and k == int(k) else mpmath.nan},
}


def real(x):
    if isinstance(x, arb) and not x.is_finite():
        return mpmath.inf if x > 0 else -mpmath.inf
    return mpmath.ldexp(*map(int, x.man_exp())) if isinstance(x, arb) else mpmath.mpf(int(x.p)) / int(x.q)


def value(op, point):
    try:
        y = (ORACLE.get(op) or getattr(mpmath, op))(*map(real, point))
    except (ZeroDivisionError, ValueError):
        return None
    return y if not isinstance(y, mpmath.mpc) and mpmath.isfinite(y) else None


def holds(interval, y):
    slack = mpmath.mpf(10) ** -70 * (1 + abs(y))
    return real(interval.low) - slack <= y <= real(interval.high) + slack


def drawn(rng):
    """An interval with ends of any kind, and rationals in it."""
    low, high = sorted(rng.choices(ENDS, k=2)) if rng.random() < 0.8 else [rng.choice(ENDS)] * 2
    inside = [x for x in ENDS if low <= x <= high] + [low + (high - low) * fmpq(rng.randrange(101), 100) for _ in "abc"]
    binary = Interval(low, high).binary()
    return Interval(
        rng.choice([low, low, binary.low, MINUS_INFINITY]), rng.choice([high, high, binary.high, INFINITY])
    ), inside


@pytest.mark.parametrize("op", [*OPERATIONS, "relu"])
def test_values_and_secants_are_enclosed(op):
    rng, compared = random.Random(op), 0
    arity = 1 if op == "relu" else abs(OPERATIONS[op].arity) + (OPERATIONS[op].arity < 0)
    with mpmath.workdps(150), precision(64):
        for _ in range(300):
            draws = [drawn(rng) for _ in range(arity)]
            args = [interval for interval, _ in draws]
            values = intervals.enclose(op, args)
            for _ in range(5):
                x = [rng.choice(inside) for _, inside in draws]
                if (y := value(op, x)) is None:
                    continue
                assert holds(values, y), (op, args, x)
                compared += 1
                for k in range(arity):
                    other = [*x[:k], rng.choice(draws[k][1]), *x[k + 1 :]]
                    if other != x and (z := value(op, other)) is not None:
                        assert holds(slope(op, k, args), (z - y) / real(other[k] - x[k])), (op, k, args, x, other)
    assert compared > 50


def test_rational_ends_stay_exact():
    third = Interval(fmpq(1, 3), fmpq(2, 3))
    assert tuple((third * 3 - 1) ** 2 / 7) == (0, fmpq(1, 7))
    assert tuple(Interval(fmpq(1, 3), INFINITY) * fmpq(-1, 3))[1] == fmpq(-1, 9)


def test_a_lower_end_above_an_upper_end_is_an_error():
    with pytest.raises(ArithmeticError, match="lies above"):
        Interval(fmpq(2), fmpq(1))
    assert Interval.of(1).meet(Interval.of(2)) is None


@pytest.mark.parametrize("op", FUNCTIONS)
def test_each_function_of_the_table_reaches_each_evaluator(op):
    low, high, _ = enclose(f"{op}(3)")
    with mpmath.workdps(60):
        y = value(op, [fmpq(3)])
        assert mpmath.mpf(low.numerator) / low.denominator <= y <= mpmath.mpf(high.numerator) / high.denominator
    assert Formula(f"{op}(x)").evaluate([[3.0]])[0] == pytest.approx(float(y))


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("x real => erf(x) <= 1", "proved"),
        ("x >= 0 => erf(x) <= 2*x/sqrt(pi)", "proved"),
        ("x >= 0 => erf(x) <= x", "refuted"),
        ("x >= 0 => x - x^3/3 <= arctan(x) <= x", "proved"),
        ("x >= 0 => x - x^3/4 <= arctan(x)", "refuted"),
    ],
)
def test_a_row_of_the_table_is_enough_for_proofs(statement, verdict):
    assert prove(statement).verdict == verdict


def test_threads_leave_the_precision_alone():
    before, verdicts = ctx.prec, []

    def work(k):
        verdicts.extend(prove(f"x >= 1 => ln(x) <= {k + j}*sqrt(x)").verdict for j in range(3))

    threads = [threading.Thread(target=work, args=(k,)) for k in (1, 4, 7)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (ctx.prec, verdicts) == (before, ["proved"] * 9)
