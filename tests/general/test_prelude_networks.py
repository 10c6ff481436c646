"""The networks of the prelude at symbolic sizes, without hints."""

import pytest

from relucheck import kernel, prove, replay

WORK = 2e7
MAXIMUM = "d int >= 2; M := max_net(d)"
NORM = "d int >= 1; N := norm1_net(d)"
CONVOLUTION = "d int >= 1; K int >= 2; Phi := convolution_net(d, K)"


@pytest.mark.parametrize(
    "statement",
    [
        "arch(max_net(100)) == (100, 150, 75, 38, 20, 11, 6, 3, 1); params(max_net(100)) == 30471",
        "arch(convolution_net(5, 16)) == (5, 160, 24, 12, 6, 3, 1); params(convolution_net(2, 9)) == 813",
        "arch(halving_net(3, 729)) == (3, 729, 183, 93, 48, 24, 12, 6, 3, 1); params(halving_net(2, 144)) == 10396",
        "hidden(max_net(2^100 + 1)) == 101; maxweight(max_net(9)) == 1",
        f"{MAXIMUM} => hidden(M) == ceil(lg(d)); inputs(M) == d; outputs(M) == 1",
        f"{MAXIMUM} => hidden(M) <= d - 1",
        f"{MAXIMUM}; i int >= 1 => width(M, i) <= 3*ceil(d/2^i)",
        f"{MAXIMUM} => maxweight(M) == 1",
        f"{MAXIMUM} => params(M, 1) == (d + ceil(d/2))*(d + 1); nonzeros(M) <= params(M)",
        f"{MAXIMUM}; x in R^d => M(x) == max(x[i] for i in 0..d-1)",
        "n int >= 1 => width(max_net(2*n + 1), 1) == 3*n + 2",
        "n int >= 1; x in R^(2*n); M := max_net(2*n) => max(x) == M(x); len(x) == inputs(M)",
        f"{NORM} => hidden(N) == 1; width(N, 1) == 2*d; params(N) == 2*d^2 + 4*d + 1",
        f"{NORM}; x in R^d => N(x) == norm1(x)",
        f"{CONVOLUTION} => inputs(Phi) == d; outputs(Phi) == 1; hidden(Phi) == ceil(lg(K)) + 1; width(Phi, 1) == 2*d*K",
        f"{CONVOLUTION}; i int >= 2 => width(Phi, i) <= 3*ceil(K/2^(i - 1))",
        "A > 0; N := interpolation_net(A) => hidden(N) == 1; inputs(N) == outputs(N) == 1; width(N, 1) <= A + 2",
        "d int >= 1; A > 0 => depth(halving_net(d, A)) == max(1, 2 + ceil(lg(A/(2*d))))",
    ],
)
def test_true_statements(statement):
    result = prove(statement, timeout=None, work=WORK)
    assert result and not result.assumes
    assert replay(kernel.Certificate.from_json(result.certificate.to_json()))


@pytest.mark.parametrize(
    ("statement", "verdict", "d"),
    [
        (f"{MAXIMUM} => hidden(M) == floor(lg(d))", "refuted", "3"),
        (f"{MAXIMUM} => maxweight(M) < 1", "refuted", "2"),
        (f"{MAXIMUM}; x in R^d => M(x) == sum(x)", "refuted", "2"),
        (f"{NORM} => hidden(N) == 2", "refuted", "1"),
        (f"{NORM} => width(N, d - 2) >= 0", "error", "1"),
        ("d int >= 1 => hidden(max_net(d)) == hidden(max_net(d))", "error", "1"),
        ("d int >= 2; x in R^d => max_net(d + 1)(x) == max(x)", "error", "2"),
    ],
)
def test_false_statements_fail_at_their_smallest_size(statement, verdict, d):
    result = prove(statement, timeout=None, work=WORK)
    assert (result.verdict, result.witness["d"]) == (verdict, d)
    assert replay(result.certificate).verdict == verdict


@pytest.mark.parametrize(
    "statement",
    [
        f"{MAXIMUM} => hidden(M) <= 200",
        "d int >= 2^140 => hidden(max_net(d)) <= 1",
        "d int >= 2000; x, y in R^d => max_net(d)(x) == max(y)",
        "d int >= 2000; x in R^d => norm1_net(d)(x) == sum(x)",
    ],
)
def test_what_is_false_only_at_large_sizes_is_not_proved(statement):
    assert prove(statement, timeout=None, work=1e6).verdict != "proved"


def test_a_given_network_may_be_the_text_of_a_recursive_one():
    assert prove("x in R^4 => M(x) == max(x)", {"M": "max_net(4)"})
