"""Certified maxima, minima and Lipschitz constants, against Z3 and against exact regions."""

import itertools
import json
import random
from fractions import Fraction

import pytest
import z3
from flint import fmpq
from typer.testing import CliRunner

import relunet as rn
from oracles import dense as rows_of
from oracles import forward, in_z3, z3_proves
from relucheck import InputError, enclose, lipschitz, maximum, minimum, prove, replay
from relucheck.cli import app
from relucheck.kernel import Refusal
from relucheck.kernel.rules.extremum import Supremum
from relucheck.language import parse
from relucheck.provers import driver

X = z3.Reals("a b c")


def dense(*widths, seed=0):
    draw = random.Random(seed).randint
    return rn.Network.from_parameters([Fraction(draw(-64, 64), 64) for _ in range(rn.parameter_count(widths))], widths)


@pytest.mark.parametrize("seed", range(3))
def test_exact_extrema_on_a_polytope(seed):
    network, domain = dense(3, 4, 3, 1, seed=seed), "x in [-1,1]^3; sum(x) <= 1/2"
    top, bottom = (extremum("N(x)", domain, {"N": network}, gap=0) for extremum in (maximum, minimum))
    y, inside = in_z3(network, X)[0], [*(z3.And(x >= -1, x <= 1) for x in X), sum(X) <= 0.5]
    assert z3_proves(inside, z3.And(y <= z3.RealVal(str(top.high)), y >= z3.RealVal(str(bottom.low))))
    for found in (top, bottom):
        x = list(map(Fraction, found.point["x"]))
        assert found.low == found.high == forward(network, x)[0] and sum(x) <= 0.5 and max(map(abs, x)) <= 1
        assert replay(found.certificate).verdict == "proved"


def test_distance_to_a_target_against_regions():
    given, error = {"N": dense(2, 6, 6, 1)}, "abs(N(x) - x[0]*x[1])"
    low, high, _ = enclose(f"sup({error} for x in [0,1]^2)", given)
    found = maximum(error, "x in [0,1]^2", given, gap="1e-5")
    assert found.verdict == "proved" and found.low <= high and low <= found.high <= found.low + Fraction("1e-5")


@pytest.mark.parametrize("norm", [1, 2, "inf"])
def test_lipschitz_against_all_patterns(norm):
    network = dense(3, 5, 1, seed=1)
    (rows, biases), ((outer,), _) = rows_of(network)
    arguments, slopes = in_z3(rn.Network(network.layers[:1]), X), []
    for pattern in itertools.product([False, True], repeat=len(biases)):
        signs = [z > 0 if on else z < 0 for z, on in zip(arguments, pattern, strict=True)]
        if not z3_proves([z3.And(x > 0, x < 1) for x in X], z3.Not(z3.And(signs))):
            g = [abs(sum(outer[i] * rows[i].get(j, 0) for i in range(5) if pattern[i])) for j in range(3)]
            slopes.append({1: max(g) ** 2, 2: sum(s * s for s in g), "inf": sum(g) ** 2}[norm])
    found = lipschitz("N(x)", "x in [0,1]^3", {"N": network}, norm=norm)
    assert found.reached and found.low**2 <= max(slopes) <= found.high**2
    assert replay(found.certificate).verdict == "proved"


def test_a_kink_of_no_volume_does_not_count():
    found = lipschitz("N(x)[0] - x[0]", "x in [-1,1]^3", {"N": rn.identity(3)}, gap=0)
    assert found.low == found.high == 0


def test_a_limit_leaves_an_enclosure():
    network = dense(8, 24, 24, 24, 1)
    found = maximum("N(x)", "x in [-1,1]^8", {"N": network}, work=600_000, timeout=None)
    assert found.verdict == "unknown" and found.low < found.high
    assert forward(network, map(Fraction, found.point["x"])) == [found.low]
    assert replay(found.certificate).verdict == "proved"


def test_a_timeout_is_unknown_with_an_enclosure():
    given = {"N": dense(12, 20, 20, 20, 20, 1)}
    low = maximum("N(x)", "x in [-1,1]^12", given, work=300_000, timeout=None).low
    result = prove("x in [-1,1]^12 => N(x) <= c", {**given, "c": low * 5 / 4}, timeout=3)
    assert result.verdict == "unknown"
    assert result.enclosure is None or result.enclosure.low <= low * 5 / 4  # A busy machine may get to none.


def test_on_all_of_space():
    assert minimum("N(x)", "x in R^3", {"N": rn.norm1(3)}, gap=0).low == 0
    found = maximum("N(x)", "x in R^3", {"N": rn.norm1(3)})
    assert found.verdict == "unknown" and found.high is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: maximum("N(x)", "x in [0,1]^3; sum(x) > 3", g), "empty"),
        (lambda g: maximum("N(x)", "x in [0,1]^3", g, gap=-1), "gap"),
        (lambda g: lipschitz("N(x)", "x in R^3", g), "box"),
        (lambda g: lipschitz("N(x)", "x in [0,1]^3", g, norm=3), "norm"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call({"N": rn.maximum(3)})


@pytest.mark.parametrize(("command", "value"), [("max", "6"), ("min", "0"), ("lipschitz", "1")])
def test_commands(tmp_path, command, value):
    rn.save(rn.norm1(3), net := tmp_path / "net.json")
    certificate = str(tmp_path / "certificate.json")
    options = ["--net", str(net), "--gap", "0", "--certificate", certificate, "--json"]
    run = CliRunner().invoke(app, [command, "N(x)", "x in [-1,2]^3", *options])
    assert (run.exit_code, json.loads(run.stdout)["low"], json.loads(run.stdout)["high"]) == (0, value, value)
    assert replay(certificate).verdict == "proved"


@pytest.mark.parametrize(
    ("function", "expression", "domain", "value"),
    [
        (lipschitz, "abs(2*x - 1)", "x in 0..1", 0),
        (lipschitz, "abs(2*x - 3)", "x in 0..3", 2),
        (lipschitz, "relu(4*x - 3)", "x int in [0, 3/2]", 1),
        (lipschitz, "abs(2*x[0] - 1) + x[1]/2", "x in Z^2; 0 <= x <= 1", "1/2"),
        (lipschitz, "abs(3*y)", "y in (-1, 1)", 3),
        (lipschitz, "g(x) + y*x  # twice", "x in [0,1]; y := 1; g(t) := t  # the same", 2),
        (lipschitz, "sum(y*x for y in 1..2)", "x in [0,1];  # all of it", 3),
        (maximum, "x*(3 - x)", "x in 0..3", 2),
        (minimum, "abs(2*x - 1)", "x in -5..5", 1),
        (maximum, "x*(3 - x)", "x in {0, 1/2, 3}", "5/4"),
        (minimum, "abs(x)", "x in [-2,2]; x <= -1 or x >= 1/2", "1/2"),
        (maximum, "x", "x in [1/3, 1/3]", "1/3"),
        (maximum, "x - floor(x)", "x in [0, 1/2]", "1/2"),
        (maximum, "x  # <= 0", "x in [0,1]  # => false", 1),
        (minimum, "2 - 1", "x in [0,1]", 1),
    ],
)
def test_the_domain_is_taken_as_it_is_given(function, expression, domain, value, tmp_path):
    found = function(expression, domain, timeout=None, work=2e7)
    assert found.verdict == "proved" and found.low <= Fraction(value) <= found.high <= found.low + Fraction("1e-6")
    found.certificate.save(tmp_path / "proof.json")
    assert replay(tmp_path / "proof.json").verdict == "proved"


@pytest.mark.parametrize(
    ("function", "expression", "domain", "word"),
    [
        (maximum, "x", "x in [0,1]", "maximum"),
        (maximum, "x", "x in [0,1)", "supremum"),
        (minimum, "x", "x in (0,1]", "infimum"),
        (maximum, "x - floor(x)", "x in [0,1]", "supremum"),
    ],
)
def test_a_value_that_may_not_be_attained_is_no_maximum(function, expression, domain, word):
    assert function(expression, domain, timeout=None, work=1e6).of == f"the {word} of {expression}"


@pytest.mark.parametrize(
    ("function", "expression", "domain", "message"),
    [
        (maximum, "x", "x int in (0,1)", "empty"),
        (maximum, "x", "x in [1,0]", "empty"),
        (minimum, "x + 0*ln(x)", "x in [0,1]", "undefined at x = 0"),
        (maximum, "x <= 1", "x in [0,1]", "expected a number"),
        (maximum, "x", "x in [0,1]^2", "expected a number"),
        (lipschitz, "x + h", "x in [0,1]; h := 2*x", "define a function"),
        (lipschitz, "t*x[0]", "x in [0,1]^2; t in [0,1]", "one variable"),
        (lipschitz, "x", "x in [1,1]", "length 0"),
        (lipschitz, "x", "x in [0,1]; x != 1/2", "box"),
    ],
)
def test_what_has_no_value_is_refused(function, expression, domain, message):
    with pytest.raises(InputError, match=message):
        function(expression, domain)


@pytest.mark.parametrize("expression", ["floor(x)", "ind(x > 1/2)", "x + 0/(x - 1/3)"])
def test_a_jump_or_a_hole_has_no_lipschitz_constant(expression):
    found = lipschitz(expression, "x in [0,1]", timeout=None, work=1e6)
    assert found.verdict == "unknown" and found.high is None


def test_the_kernel_takes_only_points_of_the_domain_and_proofs_of_the_bound():
    domain = parse("x int in (0, 4); x != 2 => true")
    known = Supremum(domain, domain.read("x"))
    for x in (fmpq(7, 2), fmpq(4), fmpq(2)):
        with pytest.raises(Refusal):
            known.attains({"x": x})
    assert known.attains({"x": fmpq(3)}) and not known.attains({"x": fmpq(1)})
    proof = driver.search(known.at_most(fmpq(3))).proof
    for forgery in (proof, {"rule": "witness", "point": {"x": "3"}}):
        with pytest.raises(Refusal):
            known.stays_below(fmpq(5, 2), forgery)
    assert known.judgement(fmpq(100)).verdict == "unknown"
    known.stays_below(fmpq(3), proof)
    assert (known.low, known.high, known.judgement(fmpq(0)).verdict) == (3, 3, "proved")
    with pytest.raises(Refusal):
        Supremum.of_slopes(domain, [domain.read("x")], "norm1", "x")


@pytest.mark.parametrize(("expression", "domain"), [("max(x)", "d int >= 1; x in R^d"), ("1/x", "x in (0, 1]")])
def test_an_unbounded_value_is_unknown(expression, domain):
    found = maximum(expression, domain, timeout=None, work=3e5)
    assert found.verdict == "unknown" and found.high is None
