"""The kernel's laws, held against small models in floating point, which share no code with the laws."""

from dataclasses import replace
from itertools import islice

import pytest

from relucheck.kernel.rules.scalar.laws import LAWS, MEMBER
from relucheck.language import Link, parse
from relucheck.language.binders import fresh_index, function
from relucheck.language.chance import OUTCOME
from relucheck.language.domains import total
from relucheck.language.expr import node, num, substitute, var, variables, walk
from relucheck.provers.models.candidates import Candidates

NAMES = parse(
    "f function; g function; a function; X random; Y random; Z random function; x, y, c real; m int; n int"
    " => f(x) + g(x) + a(x, y) + X + Y + Z(n) <= 0"
)
SUM, PRODUCT, MAXIMUM = (f"{op}(f(k) for k in m..n)" for op in ("sum", "prod", "max"))
MEAN, AREA, SERIES = "expect(X)", "integral(f(t) for t in (x, y))", "sum(f(k) for k in m..inf)"
LIMIT, SUPREMUM = "limit(f(k), k, inf)", "sup(f(t) for t in [x, y])"
FAMILY = "independent(Z(i) for i in 1..n)"


def term(text):
    return total(NAMES.read(text))


def of(text):
    """A function of c, or of the outcome."""
    index = fresh_index(body := term(text))
    return function(substitute(body, {var("c"): index, OUTCOME: index}), index)


def member(k):
    return node("call", (num(k),), MEMBER)


CASES = [
    ("specialise", lambda: (term("all(f(k) <= c for k in m..n)"), [var("x")])),
    ("equal", lambda: (of("f(c)"), var("x"), var("y"))),
    *(("same", lambda t=t: (term(t), of("g(c)"))) for t in (SUM, PRODUCT, MAXIMUM)),
    ("same", lambda: (term(MEAN), of("Y"))),
    *(("linear", lambda t=t: (term(t), [var("c"), num(2)], [of("f(c)"), of("g(c)")])) for t in (SUM, AREA)),
    ("linear", lambda: (term(MEAN), [var("c"), num(2)], [of("X"), of("Y")])),
    ("constant", lambda: (node("expect", (var("c"), term(MEAN).args[1])),)),
    *(("order", lambda t=t: (term(t), of("g(c)"), False)) for t in (SUM, AREA)),
    *(("order", lambda strictly=strictly: (term(MEAN), of("Y"), strictly)) for strictly in (False, True)),
    ("between", lambda: (term(LIMIT), of("g(c)"), of("g(c) + 1/(1 + c^2)"))),
    ("absolute", lambda: (term(MEAN),)),
    ("null", lambda: (term(MEAN),)),
    ("factor", lambda: (term(FAMILY), of("2 - c"), member(1) ** 2 + member(2), member(1) + member(2))),
    ("exchange", lambda: (term("sum(sum(a(i, j) for j in 0..m) for i in 1..n)"),)),
    ("exchange", lambda: (term("sum(expect(Z(i)) for i in 1..n)"),)),
    *(("cut", lambda t=t: (term(t), var("c"))) for t in (PRODUCT, "integral(sin(t) for t in (x, y))")),
    ("cut", lambda: (term(SERIES), var("n"))),
    *(
        ("shift", lambda t=t, back=back: (term(t), var("c"), num(2 if t is AREA else 1), back))
        for t in (SUM, MAXIMUM, AREA)
        for back in (False, True)
    ),
    *(("upper", lambda t=t: (term(t),)) for t in (MAXIMUM, SUPREMUM)),
    *(("least", lambda t=t: (term(t), var("c"))) for t in (MAXIMUM, SUPREMUM)),
    ("attained", lambda: (term(MAXIMUM),)),
    ("as_limit", lambda: (term("sum(c/2^k for k in 0..inf)"),)),
    ("differentiate", lambda: (term("derivative(sin(x)*c/(1 + x^2), x)"),)),
    ("continuous", lambda: (term("limit(x + 1/k, k, inf)"), of("c^2"))),
    ("fundamental", lambda: (term("integral(2*t for t in (x, y))"), of("c^2"), False)),
]
INFINITESIMAL = {"converges", "close"}
"""Their formulas nest three quantifiers over the reals, which samples cannot decide."""


def hunt(needed, result, steps):
    """Whether some model meets what a law needs, and the first in which its result is false."""
    names = {*variables(*needed, result), *(part.value for part in walk(*needed, result) if part.op == "call")}
    kinds = {name: kind for name, kind in NAMES.variables.items() if name in names}
    candidates = Candidates(replace(NAMES, variables=kinds, hypotheses=tuple(needed), links=(Link("", result),)))
    model = next((found for found in islice(candidates, steps) if found and not found.undefined), None)
    return candidates.met, model


@pytest.mark.parametrize(("name", "arguments"), CASES)
def test_no_small_model_breaks_a_law(name, arguments):
    assert hunt(*LAWS[name][0](*arguments()), 30) == (True, None)


@pytest.mark.parametrize("name", ["specialise", "equal", "same", "order", "null", "factor", "cut", "least"])
def test_a_law_without_its_conditions_is_caught(name):
    _, result = LAWS[name][0](*dict(reversed(CASES))[name]())
    assert hunt([], result, 100)[1]


def test_each_law_is_held_against_models():
    assert {name for name, _ in CASES} == LAWS.keys() - INFINITESIMAL
