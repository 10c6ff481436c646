"""A user's own constructions: the exact networks, the proofs for every size, and the refutations."""

from fractions import Fraction

import pytest

import relunet as rn
from relucheck import Certificate, Construction, Formula, InputError, prove, replay
from relucheck.language import parse

HAT = "H := compose(affine([[2, -4, 2]]), relu_net(3), affine([[1], [1], [1]], [0, -1/2, -1]))"
SAW = Construction(f"{HAT}; S(1) := H; S(k + 1) := compose(H, S(k))  # a comment")
SQUARE = Construction("""
    Q(0) := affine([[1], [1]]);
    Q(k + 1) := compose(affine([[2, -4, 2, 0], [-2/4^(k + 1), 4/4^(k + 1), -2/4^(k + 1), 1]]), relu_net(4),
                        affine([[1, 0], [1, 0], [1, 0], [0, 1]], [0, -1/2, -1, 0]), Q(k));
    Sq(m) := compose(affine([[0, 1]]), Q(m))
""")
TREE = Construction("B(1) := max_net(2); B(k + 1) := compose(max_net(2), parallel(B(k), B(k)))")
SHALLOW = Construction("""
    c function;
    N(n) := compose(affine([[c(i) for i in 0..n-1]]), relu_net(n),
                    affine([[1] for i in 0..n-1], [-i/n for i in 0..n-1]))
""")
WEIGHTED = Construction("""
    a function; all(a(k) >= 0 for k in 0..inf);
    G(0) := affine([[1], [0]]); G(k + 1) := compose(affine([[1, 0], [a(k), 1]]), relu_net(2), G(k))
""")
INTERPOLANT = Construction("""
    f function; L >= 0; all(abs(f(u) - f(v)) <= L*abs(u - v) for u in [0, 1] for v in [0, 1]);
    slope(n, i) := n*(f((i + 1)/n) - f(i/n));
    N(n) := from_layers(affine([[1] for i in 0..n-1], [-i/n for i in 0..n-1]),
                        affine([[slope(n, i) - ifelse(i == 0, 0, slope(n, i - 1)) for i in 0..n-1]], [f(0)]))
""")
BROKEN = Construction("W(1) := relu_net(1); W(k + 1) := compose(relu_net(ceil(k/3)), W(k))")
WORK = 10_000_000


@pytest.mark.parametrize("m", [1, 2, 6])
def test_a_member_is_the_network_that_relunet_builds(m):
    points = [Fraction(k, 97) for k in range(98)]
    assert [SQUARE(m)([x]) for x in points] == [rn.squaring(m)([x]) for x in points]
    assert TREE(m).layers == rn.maximum(2**m).layers
    assert SAW(m).parameter_count == 12 * m - 2


def test_a_member_takes_its_weights_from_a_function():
    assert list(SHALLOW(4, c=Formula("x^2"))([1])) == [sum(i**2 * (1 - Fraction(i, 4)) for i in range(4))]


def test_a_weight_can_depend_on_a_compound_condition():
    rows = "[[ifelse(j == i or j == i + 1, 1/2, 0) + ind(not 0 <= j < n) for j in 0..n] for i in 0..n-1]"
    assert list(Construction(f"T(n) := affine({rows})")(2)([2, 4, 6])) == [3 + 6, 5 + 6]


def test_a_construction_can_use_given_networks():
    power = Construction("W(1) := P; W(k + 1) := compose(P, W(k)); V(k) := W(2*k)", {"P": SAW(1)}, name="W")
    assert power(3).layers == SAW(3).layers
    assert power.prove("k int >= 1 => depth(V(k)) == 2*k + 1", work=WORK)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: SAW(0), "from 1 on"),
        (lambda: SAW(1, 2), "takes 1 argument"),
        (lambda: SAW(0.5), "float"),
        (lambda: SAW(10**6), "too large"),
        (lambda: SHALLOW(3), "give a value for c"),
        (lambda: SHALLOW(3, c=Formula("exp(x)")), "not rational"),
        (lambda: BROKEN(5), "input"),
        (lambda: Construction("x > 0"), "needs a definition"),
        (lambda: Construction("S(n) := n")(1), "no network"),
    ],
)
def test_what_cannot_be_built_is_explained(build, message):
    with pytest.raises(InputError, match=message):
        build()


@pytest.mark.parametrize(
    ("construction", "claim"),
    [
        (SAW, "s int >= 1; i in 1..s => width(S(s), i) == 3"),
        (SAW, "s int >= 1; x, y in [0, 1] => abs(S(s)(x) - S(s)(y)) <= 2^s*abs(x - y)"),
        (SAW, "s int >= 1; t int >= 1; x real => S(s + t)(x) == S(t)(S(s)(x))"),
        (SQUARE, "m int >= 0 => sup(abs(Sq(m)(x) - x^2) for x in [0, 1]) <= 4^(-m - 1)"),
        (SQUARE, "m int >= 0; x, y in [0, 1] => abs(2*Sq(m)((x + y)/2) - Sq(m)(x)/2 - Sq(m)(y)/2 - x*y) <= 4^(-m)"),
        (TREE, "k int >= 1 => inputs(B(k)) == 2^k; neurons(B(k)) == 3*2^k - 2"),
        (SHALLOW, "n int >= 1; all(abs(c(i)) <= 2 for i in 0..n-1) => maxweight(N(n)) <= 2; nonzeros(N(n)) <= 3*n"),
        (INTERPOLANT, "n int >= 1; x in [0, 1] => abs(N(n)(x) - f(x)) <= L/n"),
        (INTERPOLANT, "n int >= 1; L >= 1; f(0) == 0 => maxweight(N(n)) <= 2*L"),
        (WEIGHTED, "n int >= 0; x >= 0 => G(n)(x)[1] == x*sum(a(k) for k in 0..n-1)"),
    ],
)
def test_true_claims_are_proved_for_every_size(construction, claim):
    result = construction.prove(claim, work=WORK)
    assert result, result
    assert not result.assumes


@pytest.mark.parametrize(
    "claim",
    [
        "P, Q network; depth(P) == depth(Q) => params(parallel(P, Q)) >= params(P) + params(Q)",
        "P network; w int >= 1; all(width(P, k) <= w for k in 0..depth(P)) => params(P) <= depth(P)*w*(w + 1)",
        "P network => params(P) >= 2*depth(P)",
    ],
)
def test_counts_of_arbitrary_networks_follow_from_their_definitions(claim):
    assert prove(claim, work=WORK)


def test_an_activation_must_be_defined_everywhere():
    law = "P network; a(t) := {}; x in R^inputs(P) => realize(P, a, x) == realize(P, a, 1*x)"
    assert parse(law.format("tanh(t) + softplus(t)")).has_network_terms
    for partial in ("ln(t)", "1/(1 - exp(t))", "tanh(1/t)"):
        with pytest.raises(InputError, match="defined at every number"):
            parse(law.format(partial))


def test_an_invariant_can_be_given_where_none_is_guessed():
    doubling = Construction("c >= 0; D(0) := affine([[1], [c]]); D(k + 1) := compose(affine([[2, 0], [c, 1]]), D(k))")
    claim = "n int >= 0; x real; y := D(n)(x) => y[1] == c*2^n*x"
    assert doubling.prove(claim, hints=["invariant y[0] == 2^n*x; y[1] == c*y[0]"], work=WORK)
    wrong = doubling.prove(claim.replace("c*2^n", "c*3^n"), hints=["invariant y[1] == c*3^n*x"], work=WORK)
    assert wrong.verdict == "refuted"


@pytest.mark.parametrize(
    ("construction", "claim", "verdict", "sizes"),
    [
        (SAW, "s int >= 1 => params(S(s)) <= 100", "refuted", {"s": "9"}),
        (SAW, "s int >= 1 => depth(S(s)) > s; params(S(s)) <= 10^6", "refuted", {"s": "83334"}),
        (SAW, "s int >= 0 => depth(S(s)) == s + 1", "error", {"s": "0"}),
        (TREE, "k int >= 1 => neurons(B(k)) <= 10^6", "refuted", {"k": "19"}),
        (SQUARE, "m int >= 0; x in [0, 1] => Sq(m)(x) - x^2 <= 5^(-m)/2", "refuted", {"m": "4"}),
        (SHALLOW, "n int >= 1 => nonzeros(N(n)) < 2*n + 1", "refuted", {"n": "2"}),
        (INTERPOLANT, "n int >= 1; x in [0, 1] => abs(N(n)(x) - f(x)) <= L/(3*n)", "refuted", {"n": "1"}),
        (BROKEN, "k int >= 1 => outputs(W(k)) == 1", "error", {"k": "5"}),
    ],
)
def test_false_claims_fail_at_their_smallest_size(construction, claim, verdict, sizes):
    result = construction.prove(claim, work=2 * WORK)
    assert result.verdict == verdict, result
    assert result.witness.items() >= sizes.items()
    assert replay(Certificate.from_json(result.certificate.to_json())).verdict == verdict


@pytest.mark.parametrize(
    "change", [{"values": {"s": "83333"}}, {"values": {"s": "166669/2"}}, {"link": 1}, {"link": -1}]
)
def test_a_failure_at_a_far_size_is_checked(change):
    found = SAW.prove("s int >= 1 => params(S(s)) <= 10^6; depth(S(s)) > s", work=WORK).certificate
    assert found.proof["link"] == 0
    with pytest.raises(InputError):
        replay(Certificate(found.statement, found.verdict, {**found.proof, **change}))


def test_a_long_composition_has_a_short_proof():
    hat = "H := from_layers(affine([[1], [1], [1]], [0, -1/2, -1]), affine([[2, -4, 2]]))"
    chain = ", ".join(["S(s)"] * 12)
    claim = f"{hat}; S(1) := H; S(k + 1) := compose(H, S(k)); s int >= 1 => params(compose({chain})) == 144*s - 2"
    assert len(prove(claim, timeout=None, work=1e7).certificate.proof["steps"]) < 20_000
