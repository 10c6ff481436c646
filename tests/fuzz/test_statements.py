"""Damaged statements get a verdict or a message, and no proved statement fails at a point."""

import operator
import re
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import ceil, floor

import relunet as rn
from fuzz.damage import spliced
from oracles import forward
from relucheck import InputError, prove, replay

GIVEN = {"N": rn.maximum(2), "S": rn.squaring(2), "G": rn.generic((1, 2, 1)), "p": [[1, 2], ["1/2", 0]]}
SAMPLES = [
    "M >= 1; c >= 1; B >= c => ln(4*M*B*c) <= 3*B/2*ln(e*M)",
    "d int >= 1; A > 6^d; t := (A/(2*d))^(1/d) => 2*t/3 < floor(t)",
    "x in [-1, 1]^2 => abs(N(x) - x[0]*x[1]) <= 2^-10 or N(x)[0] == max(x) + norm1(x[0..1] - p[1])",
    "sup(abs(S(x) - x^2) for x in [0, 1]) <= integral(S(x) for x in [0, 1]) < lipschitz(S(x) for x in [0, 1])",
    "n int >= 1; k in 0..n => sum(i^2 for i in 1..n) >= binomial(n, k)/n! and not k in {1, 2}",
    "a function; f(u, v) := u*v; y real => realize(G, a, y) == layer(G, 2, a(layer(G, 1, f(y, 1))))",
    "all(width(N, i) <= 3 for i in 0..depth(N)); arch(N) == (2, 3, 1); theta(G) != concat(bias(S, 1), weights(S, 2))",
    "d int >= 2; x in R^d; M := max_net(d) => M(x) == max(x); hidden(M) == ceil(lg(d))",
    "0 < ε ≤ 1; θ ∈ ℝ ⇒ ⌊|θ|⌋·ε² ≤ gamma(ε)*ind(θ != 0) + sin(π*θ) + mod(3, 2)",
    r"M \ge 1; n \in \mathbb{N} \implies \ln(4M) \le \frac{3}{2} \sqrt[3]{M} + \sum_{i=1}^{n} \lceil i^{2} \rceil",
]
TOKENS = [re.findall(r"\\?\w+|\.\.|[<>=:!]=|=>|\s+|.", sample) for sample in SAMPLES]
STOCK = [token for tokens in TOKENS for token in tokens] + ["9^9^9^9", "10^100", "1e-999999", "0", "inf", "\0", "#"]


def test_a_damaged_statement_gets_a_verdict_or_a_message(draws):
    verdicts = set()
    for rng in draws(300):
        tokens = rng.choice(TOKENS)
        if rng.random() < 0.5:  # Exchanging only words for words mostly keeps it well formed.
            words = [token for token in STOCK if token[0].isalnum()]
            tokens = [rng.choice(words) if t[0].isalnum() and rng.random() < 2 / len(tokens) else t for t in tokens]
        else:
            tokens = spliced(rng, tokens, STOCK)
        with suppress(InputError):
            verdicts.add(prove("".join(tokens), GIVEN, timeout=None, work=30_000).verdict)
    assert {"proved", "refuted"} <= verdicts


def power(a, b):
    if b.denominator != 1 or abs(b) > 20:
        raise OverflowError
    return a ** int(b)


OPERATIONS = {
    **{"({} + {})": operator.add, "({} - {})": operator.sub, "({}*{})": operator.mul, "({}/{})": operator.truediv},
    **{"max({}, {})": max, "min({}, {})": min, "({})^({})": power, "mod({}, {})": operator.mod},
    **{"abs({})": abs, "floor({})": floor, "ceil({})": ceil, "(-{})": operator.neg, "({})^2": lambda a: a * a},
    **{"ind({} < {})": operator.lt, "sign({})": lambda a: (a > 0) - (a < 0)},
    **{"N([{}, {}])": lambda *x: forward(GIVEN["N"], x)[0], "S({})": lambda x: forward(GIVEN["S"], [x])[0]},
}
RELATIONS = {"<=": operator.le, "<": operator.lt, "==": operator.eq, "!=": operator.ne}
GRID = [Fraction(k, 6) for k in (-30, -12, -6, -3, -2, 0, 1, 3, 4, 6, 9, 12, 42)]
DOMAINS = {
    "{} real": GRID,
    "{} > 0": [x for x in GRID if x > 0],
    "{} in [0, 1]": [x for x in GRID if 0 <= x <= 1],
    "{} in (-1, 2]": [x for x in GRID if -1 < x <= 2],
    "{} int": list(map(Fraction, range(-3, 5))),
    "{} int >= 1": list(map(Fraction, range(1, 8))),
}


def term(rng, depth, shared):
    """Its text, and the function of (x, y) that it stands for."""
    if not depth or rng.random() < 0.15:
        c = Fraction(rng.choice(["0", "1", "1", "2", "1/2", "-1", "3"]))
        return rng.choice([("x", lambda x, y: x), ("y", lambda x, y: y), (f"({c})", lambda x, y: c), *shared])
    pattern, function = rng.choice(list(OPERATIONS.items()))
    texts, parts = zip(*(term(rng, depth - 1, shared) for _ in range(pattern.count("{}"))), strict=True)
    shared.append((pattern.format(*texts), lambda x, y: Fraction(function(*(part(x, y) for part in parts)))))
    return shared[-1]


def test_a_proved_statement_holds_at_every_point_tried(draws):
    proved = 0
    for rng in draws(120):
        shared, domains = [], rng.choices(list(DOMAINS), k=2)
        (left, f), (right, g) = (term(rng, rng.randint(1, 3), shared) for _ in range(2))
        sign, relation = rng.choice(list(RELATIONS.items()))
        text = f"{domains[0].format('x')}; {domains[1].format('y')} => {left} {sign} {right}"
        try:
            result = prove(text, GIVEN, timeout=None, work=150_000)
        except InputError:
            continue
        if result.verdict == "unknown":
            continue
        assert replay(result.certificate).verdict == result.verdict, text
        proved += bool(result)
        at = result.witness or {}
        if not result and not all(re.fullmatch(r"-?\d{1,99}(/\d{1,99})?", at.get(name, "")) for name in "xy"):
            continue
        for x, y in product(*map(DOMAINS.get, domains)) if result else [(Fraction(at["x"]), Fraction(at["y"]))]:
            with suppress(OverflowError):
                try:
                    found = "proved" if relation(f(x, y), g(x, y)) else "refuted"
                except ZeroDivisionError:
                    found = "error"
                assert found == result.verdict, (text, x, y)
    assert proved >= 3
