"""Statements about every size: the shape rules against real networks, and the kernel against false proofs."""

import copy
from dataclasses import replace
from fractions import Fraction

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

import relunet as rn
from relucheck import InputError, kernel, prove, replay
from relucheck.kernel.arithmetic.evaluate import Evaluator
from relucheck.kernel.rules.families.obligations import obligations
from relucheck.kernel.rules.families.paths import paths, term
from relucheck.language import families, parse
from relucheck.language.expr import var
from relunet import recipes
from relunet.constructions import representations
from relunet.shapes import NUMBERS, Shape, composed, side_by_side

architectures = st.lists(st.integers(1, 4), min_size=2, max_size=4)


@given(architectures, architectures, st.integers(0, 3), st.integers(1, 3))
def test_the_shape_rules_describe_the_calculus(outer, inner, m, n):
    fitting = [*inner[:-1], outer[0]]
    network = rn.constant(1, outer) @ rn.constant(1, fitting)
    shape = composed(NUMBERS, Shape.of(outer), Shape.of(fitting))
    assert shape.architecture == network.architecture
    assert shape.parameter_count(NUMBERS) == len(network.parameters())
    assert [shape.width(NUMBERS, i) for i in range(9)] == [network.width(i) for i in range(9)]
    groups = [(m, Shape.of(outer)), (n, Shape.of(inner))]
    if len(outer) == len(inner):
        network = rn.parallel(*[rn.constant(1, outer)] * m, *[rn.constant(1, inner)] * n)
        assert side_by_side(NUMBERS, groups).architecture == network.architecture
    else:
        with pytest.raises(rn.ShapeError):
            side_by_side(NUMBERS, groups)


def symbolically(name, op, point, inner=None):
    """A size as the kernel's formulas give it. The sizes that they leave unknown are read off the network `inner`."""
    family = families.family(name)
    member = recipes.Member(family, [var(size) for size in family.least])
    layer = [var("i")] * (op == "width")
    found = []
    for path, size in paths(lambda path: families.measured(path, member.unfolded(path).shape(path), op, *layer)):
        values = {name: fmpq(*Fraction(value).as_integer_ratio()) for name, value in point.items()}
        for unknown, variable in path.unknowns.items():
            i = unknown.op == "width" and max(int(Evaluator(values).value(unknown.args[1]).p), 0)
            sizes = {"hidden": inner.hidden, "params": inner.parameter_count, "width": inner.width(int(i))}
            values[variable.value] = fmpq(sizes[unknown.op])
        evaluator = Evaluator(values)
        found += [evaluator.value(term(size))] if all(map(evaluator.truth, path.facts)) else []
    (value,) = found
    return value


@given(st.integers(1, 3), st.integers(2, 40), st.fractions(Fraction(1, 4), 70, max_denominator=4), st.integers(0, 9))
def test_the_symbolic_sizes_are_those_of_the_built_networks(d, K, A, i):
    for name, sizes, network, inner in [
        ("norm1_net", {"d": K}, rn.norm1(K), None),
        ("max_net", {"d": K}, rn.maximum(K), rn.maximum(max(-(-K // 2), 2))),
        ("convolution_net", {"d": d, "K": K}, rn.maximum_convolution([[1] * d] * K, range(K), 1), rn.maximum(K)),
        ("interpolation_net", {"A": A}, rn.interpolant(abs, A=A), None),
        ("halving_net", {"d": d, "A": A}, rn.constant(0, rn.halving_architecture(d, A)), None),
    ]:
        expected = [network.hidden, network.inputs, network.outputs, network.parameter_count, network.width(i)]
        assert [symbolically(name, op, sizes | {"i": i}, inner) for op in families.SIZES] == expected


@pytest.mark.parametrize(
    "statement",
    [
        "arch(max_net(100)) == (100, 150, 75, 38, 20, 11, 6, 3, 1); params(max_net(100)) == 30471",
        "arch(convolution_net(5, 16)) == (5, 160, 24, 12, 6, 3, 1); params(convolution_net(2, 9)) == 813",
        "arch(halving_net(3, 729)) == (3, 729, 183, 93, 48, 24, 12, 6, 3, 1); params(halving_net(2, 144)) == 10396",
        "hidden(max_net(2^100 + 1)) == 101; maxweight(max_net(9)) == 1",
        "x in R^5; M := max_net(5) => M(x) == max(x)",
        "d int >= 2 => hidden(max_net(d)) <= d - 1",
        "n int >= 1 => width(max_net(2*n + 1), 1) == 3*n + 2",
        "n int >= 1; x in R^(2*n); M := max_net(2*n) => max(x) == M(x); len(x) == inputs(M)",
    ],
)
def test_true_statements(statement):
    result = prove(statement)
    assert result
    assert replay(kernel.Certificate.from_json(result.certificate.to_json()))


@pytest.mark.parametrize(
    ("statement", "verdict", "witness"),
    [
        ("d int >= 2 => hidden(max_net(d)) == floor(lg(d))", "refuted", {"d": "3"}),
        ("d int >= 1 => hidden(max_net(d)) == hidden(max_net(d))", "error", {"d": "1"}),
        ("d >= 2 => outputs(max_net(d)) == 1", "error", {"d": "5/2"}),
        ("d int >= 1 => width(norm1_net(d), d - 2) >= 0", "error", {"d": "1"}),
        ("d int >= 1 => width(norm1_net(d), 1) != 2000002", "refuted", {"d": "1000001"}),
        ("d int >= 2; x in R^d; M := max_net(d) => M(x) == sum(x)", "refuted", {"d": "2", "x": ["1", "1"]}),
        ("d int >= 2; x in R^d; M := max_net(d + 1) => M(x) == max(x)", "error", {"d": "2", "x": ["0", "0"]}),
    ],
)
def test_false_statements(statement, verdict, witness):
    result = prove(statement)
    assert (result.verdict, result.witness) == (verdict, witness)
    assert replay(result.certificate).verdict == verdict


@pytest.mark.parametrize(
    "statement",
    [
        "d int >= 2 => hidden(max_net(d)) <= 200",
        "d int >= 2^140 => hidden(max_net(d)) <= 1",
        "d int >= 2000; x in R^d; y in R^d; M := max_net(d) => M(x) == max(y)",
        "d int >= 2000; x in R^d; L := norm1_net(d) => L(x) == sum(x)",
    ],
)
def test_what_is_false_only_out_of_reach_is_not_proved(statement):
    assert prove(statement, work=1e6).verdict == "unknown"


def test_the_induction_hypothesis_needs_a_smaller_size():
    statement = parse("d int >= 2; n int >= 2 => hidden(max_net(d)) + hidden(convolution_net(1, n)) <= 0")
    for obligation in obligations(statement, [], "d"):
        for offer in obligation.offers:
            assert any(link.formula.op == "lt" and link.formula.args[1] is var("d") for link in offer.condition.links)
    with pytest.raises(kernel.Refusal, match="integer variable"):
        obligations(parse("d int >= 2; t > 0 => hidden(max_net(d)) <= t"), [], "t")


def test_a_proof_fits_no_other_statement_and_no_part_can_go():
    true = "d int >= 2 => hidden(max_net(d)) <= d - 1"
    proof = prove(true).certificate.proof
    with pytest.raises(kernel.Refusal):
        kernel.check(parse(true.replace("- 1", "- 2")), proof)
    without_hypothesis = copy.deepcopy(proof)
    for entry in without_hypothesis["proofs"]:
        entry["facts"] = [None] * len(entry["facts"])
    false_lemma = {"statement": "d int >= 2 => hidden(max_net(d)) <= 0", "proof": proof}
    for forged in [
        without_hypothesis,
        {**proof, "proofs": proof["proofs"][:-1]},
        {**proof, "induction": None},
        {**proof, "lemmas": [false_lemma]},
        {"rule": "families", "point": {"d": "5"}},
    ]:
        with pytest.raises(kernel.Refusal):
            kernel.check(parse(true), forged)
    with pytest.raises(kernel.Refusal):
        kernel.check(parse("d real => hidden(max_net(d)) == hidden(max_net(d))"), {"rule": "algebra"})


def broken(monkeypatch, recipe):
    family = replace(representations.MAXIMUM, recipe=recipe)
    monkeypatch.setattr(representations, "MAXIMUM", family)


def test_a_fault_in_the_recipe_at_large_sizes_spoils_the_proof(monkeypatch):
    right, smaller = (
        representations.MAXIMUM.recipe,
        rn.Network([([[1, -1], [0, 1], [0, -1]], None), ([[-1, 1, -1]], None)]),
    )
    identity, ends = "d int >= 2; x in R^d; M := max_net(d) => M(x) == max(x)", "d int >= 2 => inputs(max_net(d)) == d"
    assert prove(ends)
    broken(monkeypatch, lambda m, d: right(m, d) if m.at_most(d, 2**200) else right(m, d - 1))
    assert prove(ends, work=2e6).verdict == "unknown"
    broken(
        monkeypatch, lambda m, d: right(m, d) if m.at_most(d, 2**200) else recipes.Member(representations.MAXIMUM, [d])
    )
    assert prove(ends, work=2e6).verdict == "unknown"

    def with_a_wrong_block(m, d):
        pairs = recipes.Parallel([(1, recipes.Fixed(smaller)), (d - 2, representations._IDENTITY)])
        late = recipes.Composition([recipes.Member(representations.MAXIMUM, [d - 1]), pairs])
        return right(m, d) if m.at_most(d, 2**200) else late

    broken(monkeypatch, with_a_wrong_block)
    assert prove(ends)
    assert prove(identity, work=2e6).verdict == "unknown"


def test_a_block_of_another_shape_than_it_states_is_not_built():
    with pytest.raises(rn.ShapeError, match="shape rules"):
        recipes.build(recipes.Block(Shape(1, [3], 1), lambda _: rn.identity()))


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("hidden(max_net(1)) == 0", "at least 2"),
        ("hidden(max_net(10^100)) == 0", "below 2"),
        ("maxweight(max_net(10^9)) == 1", "neurons"),
        ("maxweight(halving_net(1, 9)) == 1", "shape alone"),
        ("d int >= 2 => maxweight(max_net(d)) == 1", "fixed sizes"),
        ("d int >= 2; x in R^d; M := max_net(d) => x[0] >= 0", "symbolic length"),
        ("d int >= 2; M := max_net(d); i in 1..depth(M) => width(M, i) >= 1", "hypothesis cannot"),
        ("d int >= 2 => sum(width(max_net(d), i) for i in 1..d) >= 1", "index of a sum"),
    ],
)
def test_misuse_is_explained(statement, message):
    with pytest.raises(InputError, match=message):
        prove(statement)


@pytest.fixture
def alike(monkeypatch):
    monkeypatch.setattr("relucheck.kernel.rules.families.paths.show", lambda size: "size()")


@pytest.mark.parametrize("size", ["hidden", "params"])
def test_sizes_that_print_alike_are_not_one_size(alike, size):
    a, b = (f"{size}(max_net(2 + sum({body} for i in 1..n)))" for body in ("_0", "i"))
    statement = parse(f"n int >= 1; _0 int >= 1000 => {a} == {b}")
    goals = [
        link.formula for each in obligations(statement, [], None) for link in each.statement.links if size in link.text
    ]
    assert goals and all(goal.args[0] is not goal.args[1] for goal in goals)
    assert prove(statement.text, timeout=None, work=3e5).verdict != "proved"


def test_a_lemma_on_one_size_says_nothing_of_another_that_prints_alike(alike):
    big, small = (f"hidden(max_net(2 + sum({body} for i in 1..1 + n)))" for body in ("_0", "i"))
    statement = parse(f"n int >= 0; _0 int >= 1000 => {big} <= {small}")
    lemma = parse("d int >= 2 => hidden(max_net(d)) == ceil(lg(d))")
    (obligation,) = [each for each in obligations(statement, [lemma], None) if each.offers]
    assert len({offer.fact.args[0] for offer in obligation.offers}) == len(obligation.offers) == 2


@pytest.mark.parametrize(
    ("statement", "verdict", "laws"),
    [
        ("d int >= 2; x in R^d; M := max_net(d) => M(x) == max(x)", "proved", "2.14) 2.17) (iv) (iii)"),
        ("d int >= 1; x in R^d; L := norm1_net(d) => L(x) == norm1(x)", "proved", "2.14) 2.17) (iv) (iii) 2.23"),
        ("d int >= 1 => hidden(norm1_net(d)) == 1", "proved", "2.14) 2.17)"),
        ("d int >= 1 => hidden(norm1_net(d)) == 2", "refuted", "2.14) 2.17)"),
        ("A > 0 => hidden(interpolation_net(A)) == 1", "proved", "states"),
        ("d int >= 2; x in R^d; M := max_net(d) => M(x) == min(x)", "refuted", ""),
    ],
)
def test_the_laws_that_are_taken_on_trust_are_listed(statement, verdict, laws):
    result = prove(statement, timeout=None, work=1e7)
    assert result.verdict == verdict and len(result.assumes) == len(laws.split())
    assert all(any(mark in law for law in result.assumes) for mark in laws.split())
    assert replay(result.certificate).assumes == result.assumes
