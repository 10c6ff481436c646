"""A general statement means, at each size, what the statement of that fixed size means, and what numpy computes."""

import math
import operator
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest

from relucheck import InputError
from relucheck.language import parse
from relucheck.language.expr import free_indices, walk

PLAIN = {
    **{"add": lambda *xs: sum(xs), "mul": lambda *xs: math.prod(xs), "neg": operator.neg, "div": operator.truediv},
    **{"pow": math.pow, "abs": abs, "max": max, "min": min, "ln": math.log, "ind": float, "not": operator.not_},
    **{name: getattr(math, name) for name in ("sqrt", "exp", "floor", "ceil", "sin")},
    **{"lt": lambda a, b: a < b - 1e-9, "le": lambda a, b: a <= b + 1e-9, "true": lambda: True, "false": lambda: False},
    **{"eq": lambda a, b: abs(a - b) < 1e-9, "ne": lambda a, b: abs(a - b) >= 1e-9},
}
INTEGERS, REALS, OUTCOMES = range(-2, 8), (-1.5, 0.25, 2.0), range(4)


def value(expr, env):
    """A plain interpreter. Vectors are tuples, a quantifier runs over a few samples, and what is undefined raises."""
    op, args = expr.op, expr.args
    if op in ("num", "var", "index"):
        return float(expr.value) if op == "num" else env[expr.value if op == "var" else expr]
    if op in ("and", "or"):
        return (all if op == "and" else any)(value(arg, env) for arg in args)
    if op == "provided":
        return value(args[0], env) if value(args[1], env) else math.sqrt(-1)
    if op == "entry":
        vector, i = value(args[0], env), value(args[1], env)
        return vector[int(i)] if i in range(len(vector)) else 123.0  # Any number: no result may depend on it.
    if op in ("sum", "prod", "maximum", "pack"):
        index, low, high = args[1].args
        span = range(math.ceil(value(low, env)), math.floor(value(high, env)) + 1)
        terms = [value(args[0], env | {index: k}) for k in span]
        return {"sum": sum, "prod": math.prod, "maximum": max, "pack": tuple}[op](terms)
    if op in ("all", "any", "greatest"):
        (body, guard), indices = args[0].args, [span.args[0] for span in args[1:]]
        points = product(*(INTEGERS if span.value == "int" else env.get("reals", REALS) for span in args[1:]))
        inner = (env | dict(zip(indices, point, strict=True)) for point in points)
        return {"all": all, "any": any, "greatest": max}[op]([value(body, e) for e in inner if value(guard, e)])
    if op in ("expect", "surely"):
        terms = [value(args[0], env | {args[1].args[0]: outcome}) for outcome in OUTCOMES]
        return all(terms) if op == "surely" else sum(terms) / len(terms)
    return (env[expr.value] if op == "call" else PLAIN[op])(*(value(arg, env) for arg in args))


def outcome_of(text, hypotheses, env):
    """The value of a term or the truth of a condition, or None if it is undefined."""
    try:
        term = parse(f"{hypotheses} => true").read(text)
    except InputError:
        return None
    assert not free_indices(term) and not {"slot", "select", "outcome"} & {part.op for part in walk(term)}
    try:
        return value(term, env)
    except (ValueError, ZeroDivisionError):
        return None


def vector(rng, depth, names):
    v, s = (lambda: vector(rng, depth - 1, names)), (lambda: number(rng, depth - 1, names))
    i = rng.choice("ijk")
    choices = [
        lambda: f"({v()} {rng.choice('+-')} {v()})",
        lambda: f"({s()}*{v()})",
        lambda: f"({v()} + {s()})",
        lambda: f"{rng.choice(['relu', 'abs', 'sin', 'a', 'R2'])}({v()})",
        lambda: f"({v()}^2/2)",
        lambda: f"[{number(rng, depth - 1, [*names, i])} + x[{i}] for {i} in 0..d-1]",
        lambda: f"[y[d - {i}] for {i} in 1..d]",
        lambda: f"concat({v()}[1..d-1], {s()})",
    ]
    return rng.choice(choices)() if depth > 0 else rng.choice("xyz")


def number(rng, depth, names):
    v, s = (lambda: vector(rng, depth - 1, names)), (lambda *more: number(rng, depth - 1, [*names, *more]))
    i, j = rng.sample("ijk", 2)
    choices = [
        lambda: f"{rng.choice(['sum', 'prod', 'mean', 'max', 'min', 'norm1', 'norm2', 'norminf', 'len'])}({v()})",
        lambda: f"{rng.choice(['dot', 'max', 'min', 'sum', 'norm1', 'G'])}({v()}, {v()})",
        lambda: f"norm({v()}, {rng.choice(['3', 'inf', '1/2', 't^2 + 1'])})",
        lambda: f"{v()}[{rng.choice(['0', 'd - 1', 'floor(d/2)'])}]",
        lambda: f"{rng.choice(['sum', 'max', 'min', 'mean', 'inf'])}({s(i)}*{v()}[{i}] for {i} in 0..d-1)",
        lambda: (
            f"{rng.choice(['sum', 'max', 'min'])}({s(i, j)} for {i} in 1..d for {j} in {i}+{rng.randint(0, 1)}..d+1)"
        ),
        lambda: f"max({s(i, j)} for {i} in 0..d for {j} in {i}+1..d)",
        lambda: f"ind({v()} {rng.choice(['<=', '<', '==', '!=', '>='])} {v()})",
        lambda: f"ind({rng.choice(['all', 'any'])}({s(i, j)} <= x[{j}] for {i} in 0..d-1 for {j} in 0..{i}))",
        lambda: f"ind({v()} in [-1, 2)^d)",
        lambda: f"sum(u*{s()} for u in {v()})" if names == ["t"] else s(),
    ]
    return rng.choice(choices)() if depth > 0 else rng.choice([*names, "S", "2"])


DEFINED = """t real; a function; a(t) >= a(t); S := sum(x[i]*i for i in 0..d-1); z := [S*x[i] - i for i in 0..d-1];
    R2(u) := [sum(u[j] for j in 0..i) for i in 0..d-1]; G(u, v) := sum(u[i]*max(v) for i in 0..d-1)"""


@pytest.mark.parametrize("d", [1, 3, 4])
def test_a_symbolic_size_agrees_with_a_fixed_one(d):
    compared = 0
    for rng in map(Random, range(100 * d, 100 * d + 100)):
        text = number(rng, rng.randint(1, 3), ["t"])
        env = {"d": d, "t": 0.75, "a": math.atan} | {v: tuple(rng.randint(-3, 4) / 2 for _ in range(d)) for v in "xy"}
        fixed = outcome_of(
            text,
            f"d := {d}; x, y in R^d; {DEFINED}",
            env | {f"{v}[{i}]": env[v][i] for v in "xy" for i in range(d)},
        )
        if fixed is not None:
            assert outcome_of(text, f"d int >= 1; x, y in R^d; {DEFINED}", env) == pytest.approx(fixed), text
            compared += 1
    assert compared > 80


RNG = np.random.default_rng(0)
W, V, A, x, y = (RNG.integers(-4, 5, shape) / 2 for shape in [(2, 3), (3, 2), (3, 3), 3, 2])
ARRAYS = {"W": W, "V": V, "A": A, "x": x, "y": y}
ENV = {name: array.tolist() for name, array in ARRAYS.items()} | {"m": 2, "n": 3, "i": 1, "j": 2}
ENV |= {f"{name}[{k}]": entry for name in "xy" for k, entry in enumerate(ENV[name])}
SHAPES = "W in R^(m, n); V in R^(n, m); A in R^(n, n); x in R^n; y in R^m; i in 0..m-1; j int"


@pytest.mark.parametrize("sizes", ["m, n int >= 1", "m := 2; n := 3", "m := 2; n int >= 1", "n := 3; m int >= 1"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dot(y, W @ x) + y @ W @ A @ x", y @ W @ x + y @ W @ A @ x),
        ("(W @ A @ V)[1, 0] + (V @ W)[j, i]", (W @ A @ V)[1, 0] + (V @ W)[2, 1]),
        ("norm1(W[i]) + transpose(W)[j][i]", abs(W[1]).sum() + W[1, 2]),
        ("frobenius(2*W - transpose(V)/4 + 1)", np.linalg.norm(2 * W - V.T / 4 + 1)),
        ("trace(A @ transpose(A) @ A) + sum(relu(W)) + min(V)", np.trace(A @ A.T @ A) + W.clip(0).sum() + V.min()),
        ("norm2((outer(y, x) + W) @ x)", np.linalg.norm((np.outer(y, x) + W) @ x)),
        ("norm2([[k*x[l] for l in 0..n-1] for k in 0..m-1] @ x)", np.linalg.norm(np.outer([0, 1], x) @ x)),
        ("([[1, 2], [3, 5]] @ W)[i, j] + [[1, 2], [3, 5]][i, 0]", (np.array([[1, 2], [3, 5]]) @ W)[1, 2] + 3),
        ("max(norm2(row) for row in W)", np.linalg.norm(W, axis=1).max()),
        ("ind(W in [-2, 2]^(m, n)) + 2*ind(W == transpose(V)) + 4*ind(W != W) + 8*ind(W <= abs(W))", 9),
        ("ind(x == y) + 2*ind(W == V)", 0),
        ("[1/j, 1/(j - 2), 7][j] + [x, 2*x][i][0]", 7 + 2 * x[0]),
        *[(text, None) for text in ("sum(W @ y)", "sum(x + y)", "len(x - y)", "trace(W)", "x[j + 1]", "x[j/4]")],
        *[(text, None) for text in ("W[j, i]", "sum(x[1..j + 1])", "norm(x, 1 - j)", "max(k for k in j..i)")],
    ],
)
def test_matrices_agree_with_numpy(sizes, text, expected):
    found = outcome_of(text, f"{sizes}; {SHAPES}", ENV)
    assert found is None if expected is None else found == pytest.approx(expected)


def test_opnorm_is_the_largest_singular_value():
    circle = [(math.cos(k / 300), math.sin(k / 300)) for k in range(950)]
    env = ENV | {"reals": [*circle, (3.0, 3.0)]}
    assert outcome_of("opnorm(V)", f"m, n int >= 1; {SHAPES}", env) == pytest.approx(np.linalg.norm(V, 2), 1e-4)


X, Y = np.array([0.0, 1.0, 1.0, 4.0]), np.array([2.0, -1.0, 3.0, 4.0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("expect(X*expect(X*Y)) + variance(X + Y)", X.mean() * (X * Y).mean() + (X + Y).var()),
        ("prob(X <= Y and not X == 0) + expect(prob(X > 0)*Y)", 0.5 + 0.75 * Y.mean()),
        ("Var(X - Y) + expect(twice(X)) + expect(twice(expect(Y)))", (X - Y).var() + 2 * X.mean() + 2 * Y.mean()),
        ("expect(S) + prob(all(Z(i) <= 3 for i in 1..n))", 6 * X.mean() + 0.75),
        ("sum(expect([Z(i) for i in 1..n]))", 6 * X.mean()),
        ("X >= 0", True),
        ("X <= Y or Y <= X", True),
        ("X != Y", False),
        ("not X > 0", False),
        ("all(Z(i) >= X for i in 1..n)", True),
    ],
)
def test_random_variables_on_four_outcomes(text, expected):
    hypotheses = """X, Y random; Z random function; n int; S := sum(Z(i) for i in 1..n); twice(t) := 2*t;
        Var(U) := expect(U^2) - expect(U)^2"""
    env = {"X": X.item, "Y": Y.item, "Z": lambda i, outcome: i * X[outcome], "n": 3}
    assert outcome_of(text, hypotheses, env) == pytest.approx(expected)


@cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@pytest.mark.parametrize(
    ("equations", "solution"),
    [
        ("w(-2) := 0; w(k + 1) := w(k) + 2*k + 1", {"w": lambda n: n * n - 4}),
        ("w(k) := w(k - 1) + w(k - 2); w(1) := 1; w(0) := 0", {"w": fibonacci}),
        ("w(1) := 1; w(k + 1) := sum(w(j) for j in 1..k)", {"w": lambda n: 2 ** max(n - 2, 0)}),
        ("w(x, 0) := x; w(x, k + 1) := w(2*x, k)", {"w": lambda x, n: 2**n * x}),
        ("w(0) := [0, 1]; w(k + 1) := [[0, 1], [1, 1]] @ w(k)", {"w": lambda n: (fibonacci(n), fibonacci(n + 1))}),
        ("w(0) := x; w(k + 1) := w(k) + norm1(x)", {"w": lambda n: (1 + 3 * n, 3 * n - 2)}),
        (
            "w(0) := 1; v(0) := 1; v(k + 1) := w(k); w(k + 1) := v(k + 1) + 1",
            {"w": (1.0).__add__, "v": lambda n: n or 1},
        ),
    ],
)
def test_the_equations_of_a_recursion_hold_for_its_solution_alone(equations, solution):
    definitions, env = parse(f"d int >= 1; x in R^d; {equations} => true").definitions, {"d": 2, "x": (1, -2)}
    assert all(value(equation, env | solution) for equation in definitions)

    def wrong(*args):
        return np.add(solution["w"](*args), args[-1] == 5)

    assert not all(value(equation, env | solution | {"w": wrong}) for equation in definitions)


def test_a_recursion_is_defined_until_a_step_is_not():
    hypotheses = "n real; w(1) := 1/2; w(k + 1) := 1/w(k) - 1"
    env = {"w": lambda n: {1: 0.5, 2: 1, 3: 0}.get(n, 1 if n % 2 == 0 else 0)}
    assert all(value(equation, env) for equation in parse(f"{hypotheses} => true").definitions)
    found = [outcome_of("w(n)", hypotheses, env | {"n": n}) for n in (0, 1, 1.5, 2, 3, 4, 5)]
    assert found == [None, 0.5, None, 1, 0, None, None]
