"""The network provers and Z3 decide the same random statements. RELUCHECK_CASES=10000 makes it a long run."""

import os
from fractions import Fraction
from functools import reduce

import z3
from hypothesis import given, settings
from hypothesis import strategies as st

import relunet as rn
from oracles import forward, in_z3, point, z3_max, z3_proves
from relucheck import prove
from relucheck.strategies import disguises, mutants, networks, rationals

CASES = int(os.environ.get("RELUCHECK_CASES", 250))

FORMULAS = {
    "N(x) == M(x)": lambda n, m, x, c, top: n == m,
    "N(x) <= M(x)": lambda n, m, x, c, top: n <= m,
    "N(x) < M(x) + c": lambda n, m, x, c, top: n < m + c,
    "abs(N(x) - M(x)) <= c": lambda n, m, x, c, top: top(n - m, m - n) <= c,
    "N(x) == max(x)": lambda n, m, x, c, top: n == reduce(top, x),
    "N(x) != c": lambda n, m, x, c, top: n != c,
    "min(N(x), M(x)) <= c + norm1(x)": lambda n, m, x, c, top: -top(-n, -m) <= c + sum(top(t, -t) for t in x),
}


@st.composite
def problems(draw):
    built = st.builds(rn.maximum, st.integers(2, 4)) | st.builds(rn.norm1, st.integers(1, 3))
    N = draw(networks() | networks(clip=(0, 1)) | built | st.builds(rn.sawtooth, st.integers(1, 6)))
    M = draw(disguises(N))
    M = draw(st.just(M) | mutants(M) | mutants(M, by=Fraction(1, 2)) | networks(inputs=N.inputs))
    N, M = draw(st.permutations([N, M]))
    return N, M, draw(rationals() | st.just(Fraction(1, 10**30))), draw(st.sampled_from(sorted(FORMULAS)))


@settings(max_examples=CASES)
@given(problems(), st.sampled_from([None, (0, 1), (-2, 3)]))
def test_the_verdict_is_z3s(problem, box):
    N, M, c, text = problem
    result = prove(f"x in {list(box) if box else 'R'}^{N.inputs} => {text}", {"N": N, "M": M, "c": c}, timeout=None)
    x = z3.RealVector("x", N.inputs)
    inside = [z3.And(box[0] <= t, t <= box[1]) for t in x] if box else []
    true = z3_proves(inside, FORMULAS[text](*in_z3(N, x), *in_z3(M, x), x, z3.RealVal(str(c)), z3_max))
    assert result.verdict == ("proved" if true else "refuted")
    if not true:
        at = point(result)
        assert not FORMULAS[text](*forward(N, at), *forward(M, at), at, c, max)
        assert not box or all(box[0] <= t <= box[1] for t in at)
