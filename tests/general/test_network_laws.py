"""What the search finds about arbitrary networks without a hint, and the near misses that it refutes."""

import pytest

from relucheck import prove

SQUARE = "N network; inputs(N) == outputs(N)"
ALIKE = "N, M network; inputs(N) == inputs(M); outputs(N) == outputs(M); u in R^inputs(N)"
TWO_INPUTS = "N network; u, v in R^inputs(N)"
LAYERS = "for l in 1..depth(N)"

LAWS = {
    "tunnel": ("L, d int >= 1; u in R^d => tunnel(L, d)(u) == u", "== u", "== relu(u)"),
    "residual depth": (f"{SQUARE} => depth(residual(N)) == depth(N)", "== depth(N)", "== depth(N) + 1"),
    "residual width": (
        f"{SQUARE}; l in 1..hidden(N) => width(residual(N), l) == width(N, l) + 2*inputs(N)",
        "2*inputs",
        "inputs",
    ),
    "residual value": (f"{SQUARE}; u in R^inputs(N) => residual(N)(u) == u + N(u)", "u + N(u)", "N(u)"),
    "sum": (f"{ALIKE} => add(N, M)(u) == N(u) + M(u)", "+ M(u)", "- M(u)"),
    "maxout": (f"{ALIKE}; j in 0..outputs(N)-1 => maxout(N, M)(u)[j] == max(N(u)[j], M(u)[j])", "== max", "== min"),
    "operator norms": (
        f"{TWO_INPUTS}; all(opnorm(matrix(N, l)) <= 1 {LAYERS}) => norm2(N(u) - N(v)) <= norm2(u - v)",
        "<= norm2(u - v)",
        "<= norm2(u - v)/2",
    ),
    "row sums": (
        f"{TWO_INPUTS}; outputs(N) == 1; c > 0; all(max(rowsums(N, l)) <= c {LAYERS}) "
        "=> abs(N(u) - N(v)) <= c^depth(N)*norminf(u - v)",
        "c^depth",
        "c^hidden",
    ),
    "any activation": (
        f"{TWO_INPUTS}; s function; K > 0; all(abs(s(p) - s(q)) <= K*abs(p - q) for p in R for q in R) "
        f"=> norminf(realize(N, s, u) - realize(N, s, v)) <= K^hidden(N)*prod(max(rowsums(N, l)) {LAYERS})*norminf(u - "
        f"v)",
        "K^hidden",
        "K^depth",
    ),
}


@pytest.mark.parametrize("name", LAWS)
def test_a_law_is_proved_and_its_near_miss_is_refuted(name):
    statement, old, new = LAWS[name]
    assert prove(statement, work=2e7, timeout=None).verdict == "proved"
    assert prove(statement.replace(old, new), work=2e7, timeout=None).verdict == "refuted"
