"""The rule `blocks`: it proves what is true of deep networks, and nothing that regions or a witness contradict."""

import itertools
import json
import math
import random
import subprocess
import sys
from fractions import Fraction as Q

import numpy as np
import pytest
import sympy
from flint import fmpq

import relunet as rn
from classification import sawtooth
from oracles import dense, forward, nudged
from relucheck import Certificate, Formula, InputError, enclose, prove, replay
from relucheck.base import budget
from relucheck.classification import prove_composition
from relucheck.kernel import Verdict
from relucheck.kernel.arithmetic.intervals import Interval, Unbounded
from relucheck.kernel.rules.blocks.ledger import Ledger
from relucheck.kernel.rules.blocks.polynomials import bernstein, factors, horner, monomial
from relucheck.kernel.rules.blocks.series import expansion
from relucheck.language import parse
from relucheck.language.expr import var
from relucheck.provers import driver
from relucheck.provers.blocks import by_weights
from relucheck.provers.migration import upgraded

PRODUCT = "x in [0, 1]^2 => abs(N(x) - x[0]*x[1]) <= E"
TINY = Q(1, 10**40)


def by_blocks(statement, given):
    with budget.limit(work=300_000):
        found = by_weights(parse(statement, given), lambda *_: None)
        return bool(found) and found.judgement.verdict == "proved"
    return False


def value_of(p, point):
    return sum(c * math.prod(point[atom] for atom in factors(m)) for m, c in p.items())


@pytest.mark.parametrize("m", [1, 2, 3, 4, 10, 60])
def test_the_bound_for_mult_is_sharp(m):
    error = Q(1, 4 ** (m + 2))
    assert by_blocks(PRODUCT, {"N": rn.mult(m), "E": error})
    assert not by_blocks(PRODUCT, {"N": rn.mult(m), "E": error * (1 - TINY)})
    assert not by_blocks(PRODUCT.replace("<=", "<"), {"N": rn.mult(m), "E": error})


def mutant(network, draw):
    k = draw.randrange(network.depth)
    rows, _ = dense(network)[k]
    i = draw.randrange(len(rows))
    j = draw.choice([None, *rows[i], draw.randrange(network.layers[k].shape[1])])
    return nudged(network, k, i, j, draw.choice([-1, 1]) * Q(1, draw.choice([2, 7, 64, 1000, 10**9])))


@pytest.mark.parametrize(
    ("network", "target", "domain", "trials"),
    [
        (rn.mult(1), "x[0]*x[1]", "[0, 1]^2", 16),
        (rn.mult(2), "x[0]*x[1]", "[1/5, 9/8]^2", 8),
        (rn.parabola(4), "x*(1 - x)", "[0, 1]", 30),
        (sawtooth.square(4), "x^2", "[-1/8, 1]", 20),
        (sawtooth.product(2, 1), "x[0]*x[1]", "[-1, 1]^2", 15),
        (rn.monomials(1, 3, 2) @ rn.affine([[1]]), "x^2", "[0, 1]", 30),
        (rn.taylor_network(lambda x: x * x / 8, 1, 2, 1, M=1, m=2), "x^2/8", "[0, 1]", 24),
    ],
    ids=["mult 1", "mult 2", "parabola", "square", "signed product", "monomials", "taylor"],
)
def test_no_bound_beyond_the_exact_extremes_is_proved_of_a_mutant(network, target, domain, trials):
    draw, gap, loose = random.Random(0), f"(N(x)[{network.outputs - 1}] - ({target}))", 0
    for _ in range(trials):
        N = mutant(network, draw)
        for side in (gap, f"-{gap}"):
            top = enclose(f"sup({side} for x in {domain})", {"N": N})
            assert not by_blocks(f"x in {domain} => {side} <= E", {"N": N, "E": top.low - TINY})
            loose += by_blocks(f"x in {domain} => {side} <= E", {"N": N, "E": top.high + Q(1, 4)})
    assert loose > trials  # So it is not refusing everything.


@pytest.mark.parametrize("seed", range(12))
def test_no_bound_below_a_sampled_error_is_proved_of_a_deep_mutant(seed):
    draw = random.Random(seed)
    N = mutant(rn.mult_tree(3, 12), draw)
    points = [[Q(draw.randint(0, 997), 997) for _ in range(3)] for _ in range(10)]
    seen = max(abs(forward(N, x)[0] - x[0] * x[1] * x[2]) for x in points)
    assert not by_blocks("x in [0, 1]^3 => abs(N(x) - prod(x)) <= E", {"N": N, "E": seen - TINY})


def test_it_reads_another_construction_from_its_weights():
    given = {"N": sawtooth.chain(20, 1, [0, 1, 1], 2), "E": Q(1, 2**36)}
    statement = "x in [-1/2, 1/2]^2 => abs(N(x) - x[0]*x[1]^2) <= E"
    assert prove(statement, given, work=2e7).certificate.proof["rule"] == "blocks"
    assert by_blocks(statement, given) and not by_blocks(statement, given | {"E": Q(1, 2**44)})


@pytest.mark.parametrize(
    "statement",
    [
        "x in [0, 2]^2 => abs(N(x) - x[0]*x[1]) <= 1/100",
        "x in R^2 => abs(N(x) - x[0]*x[1]) <= 1/100",
        "x in [0, 1]^2 => N(x) == x[0]*x[1]",
        "x in [0, 1]^2 => N(x) <= 1; x[0] <= 1/2",
        "x in [0, 1]^2 => N(x) <= 1; 2 < 1",
        "x in [0, 1]^2 => N(x) + 0*ln(x[0]) <= 1",
        "x in [0, 1]^2 => N(x[0]/x[0], x[1]) <= 1",
        "x in [0, 1]^2 => N(x)/N(x) <= 2",
        "x in [0, 1]^2 => N(x) < 1/3 or N(x) > 1/2",
        "x in [0, 1]^2 => not N(x) <= 1",
    ],
)
def test_false_and_undefined_statements_are_refused(statement):
    assert not by_blocks(statement, {"N": rn.mult(8)})


@pytest.mark.parametrize(
    ("g", "text", "r", "beta", "K", "epsilon"),
    [
        (lambda x: sympy.log(1 + x), "ln(1 + x)", 1, 3, 5, "1/1000"),
        (sympy.cos, "cos(x)", 1, 7, 9, "1e-8"),
        (lambda x: abs(x - Q(1, 3)), "abs(x - 1/3)", 1, 1, 2, "1/8"),
        (lambda x, y: sympy.sin(x + 2 * y) / 8, "sin(x[0] + 2*x[1])/8", 2, 2, 2, "1/4"),
    ],
)
def test_a_users_taylor_network_is_certified(g, text, r, beta, K, epsilon):
    given = {"N": rn.holder_network(g, r, beta, K, epsilon), "g": Formula(text), "E": epsilon}
    statement = f"x in [0, 1]^{r} => abs(N(x) - g(x)) <= E"
    assert prove(statement, given, timeout=None, work=1e8).verdict == "proved"
    assert prove(f"{statement}/10^4", given, timeout=None, work=1e8).verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "r"),
    [
        ("exp(-x[0]^2)*sin(3*x[0]) + pi/e", 1),
        ("tanh(2*x[0]) - lg(1 + x[0]) + x[0]^x[0]", 1),
        ("sqrt(x[0] + x[1]^3)/(1 + x[0]*x[1])^2 + x[1]^-2", 2),
        ("cos(x[0] - 2*x[1])*ln(2 + x[2])^(3/2)", 3),
        ("exp(x[0]*x[1] - x[2]*x[3]^2)", 4),
    ],
)
def test_a_taylor_expansion_encloses_its_function(text, r):
    g, draw, axes = Formula(text), random.Random(0), {i + 1: var(f"x[{i}]") for i in range(r)}
    box = {i: Interval(fmpq(i + 1, 7), fmpq(i + 1, 7) + fmpq(1, 33)) for i in axes}
    for sign, order in itertools.product((1, -1), (1, 2, 8 // r)):
        p = expansion(sign * g.expression(r), axes, box, order)
        for _ in range(8):
            y = {
                i: low + (high - low) * draw.choice([0, 10, draw.randint(0, 10)]) / 10 for i, (low, high) in box.items()
            }
            gap = enclose(f"v - {sign}*g(y)", {"g": g, "y": [*y.values()], "v": value_of(p, y)})
            assert 0 <= gap.low <= gap.high <= 30 * Q(1, 10) ** order


@pytest.mark.parametrize("seed", range(20))
def test_the_bounds_on_a_polynomial_hold_its_values(seed):
    draw = random.Random(seed)
    box = {i: Interval(*sorted(fmpq(draw.randint(-9, 9), 4) for _ in "ab")) for i in (1, 2, 3)}
    p = {
        monomial(tuple(draw.choices([1, 2, 3], k=draw.randint(0, 4)))): fmpq(draw.randint(1, 5) - 7 * (k % 2))
        for k in range(6)
    }
    sharp, rough = bernstein(p, box), horner(p, box)
    for shares in itertools.product([0, fmpq(1, 3), 1], repeat=3):
        point = {i: low + (high - low) * share for (i, (low, high)), share in zip(box.items(), shares, strict=True)}
        assert rough.low <= sharp.low <= value_of(p, point) <= sharp.high <= rough.high


@pytest.mark.parametrize("text", ["abs(x)", "sqrt(x^2)", "x/x", "0*ln(x)", "(x^2)^(3/2)", "x^-1", "floor(x)"])
def test_what_is_not_smooth_has_no_expansion(text):
    with pytest.raises(Unbounded):
        expansion(Formula(text).expression(1), {1: var("x[0]")}, {1: Interval(fmpq(-1), fmpq(1))}, 1)


def test_no_bound_below_the_true_error_from_a_smooth_function_is_proved():
    given = {"N": rn.taylor_network(lambda x: sympy.exp(x) / 14, 1, 4, 1, M=2, m=10), "g": Formula("exp(x)/14")}
    seen = abs(given["N"].evaluate(x := np.linspace(0, 1, 2001)[:, None]) - np.exp(x) / 14).max()
    statement = "x in [0, 1] => abs(N(x) - g(x)) <= E"
    assert by_blocks(statement, given | {"E": Q(1.2 * seen)})
    assert not by_blocks(statement, given | {"E": Q(0.9999 * seen)})


def test_a_composition_of_three_stages_is_certified():
    stages = [[rn.Component(g, [0], 2)] for g in (lambda x: 1 / (2 + x), lambda u: 0.5 - 0.3 * u, lambda u: u * u / 5)]
    assert replay(prove_composition(stages, 1, 1, "1/4", timeout=None, work=1e8).certificate).verdict == "proved"


def test_a_composition_whose_stage_leaves_the_unit_interval_is_refuted():
    stages = [[rn.Component(g, [0], 2)] for g in (lambda x: 2 * x, lambda u: u / 2)]
    assert prove_composition(stages, 1, 4, "1/8", timeout=None, work=1e7).verdict == "refuted"


COMPOSED = "x in [0, 1]^2 => abs(N(x) - (x[0]*x[1])^2) <= 1/1000"
INNER, OUTER = rn.mult(6), rn.mult(6) @ rn.copies(2, 1)
PARTS = {"N": rn.compose(OUTER, INNER), "F": OUTER, "G": INNER}
FACTS = ["N(x) == F(G(x))", "abs(G(x) - x[0]*x[1]) <= 4^-8", "0 <= G(x) <= 1", "abs(F(G(x)) - G(x)^2) <= 4^-8"]


@pytest.fixture(scope="module")
def proof():
    return prove(COMPOSED, PARTS, hints=FACTS, timeout=None, work=5e7).certificate.proof


def replayed(proof, statement=COMPOSED, **changes):
    document = Certificate(parse(statement, PARTS | changes), prove("1 < 2").verdict, proof).to_json()
    return replay(Certificate.from_json(document))


def test_a_proof_from_named_blocks_replays(proof):
    assert [fact["text"] for fact in proof["facts"]] == FACTS
    assert replayed(proof).verdict == "proved"


@pytest.mark.parametrize(
    "changes",
    [
        {"N": nudged(PARTS["N"], 3, 2, None, Q(1, 50))},
        {"N": nudged(PARTS["N"], 15, 3, 3, TINY)},
        {"G": rn.mult(2), "N": rn.compose(OUTER, rn.mult(2))},
        {"F": rn.parabola(6), "N": rn.compose(rn.parabola(6), INNER)},
        {"statement": COMPOSED.replace("1000", "10^6")},
        {"statement": COMPOSED.replace("(x[0]*x[1])^2", "x[0]*x[1]^2")},
    ],
)
def test_it_is_refused_for_other_weights_or_a_stronger_statement(proof, changes):
    with pytest.raises(InputError, match="refused"):
        replayed(proof, **changes)


@pytest.mark.parametrize(
    "edit",
    [
        lambda facts: facts[1:],
        lambda facts: facts[:2] + facts[3:],
        lambda facts: facts[::-1],
        lambda facts: [facts[0] | {"text": "1 < 0"}],
        lambda facts: [facts[1] | {"text": "abs(N(x) - (x[0]*x[1])^2) <= 0"}],
        lambda facts: [facts[0] | {"text": "z == z + 1"}],
        lambda facts: [facts[0] | {"text": 7}, *facts[1:]],
        lambda facts: [facts[0] | {"proof": {"rule": "witness", "point": {"x": ["0", "0"]}}}, *facts[1:]],
        lambda facts: [facts[0] | {"forget": "outputs"}, *facts[1:]],
        lambda facts: [{"text": fact["text"]} for fact in facts],
        lambda facts: "facts",
    ],
)
def test_forged_facts_are_refused(proof, edit):
    with pytest.raises(InputError, match="refused"):
        replayed(proof | {"facts": edit(proof["facts"])})


SMOOTH = (
    "x in [0, 1] => abs(N(x) - 1/(2 + x)) <= 1/200; max(N(x), 2/5) <= 1/2 - x/20 + 1/100; x*N(x) <= 0.35 <= 1 + x^2"
)


@pytest.fixture(scope="module")
def smooth():
    """A statement, and a proof that has every kind of step."""
    statement = parse(SMOOTH, {"N": rn.taylor_network(lambda x: 1 / (2 + x), 1, 2, 1, M=4, m=13)})
    proof = by_weights(statement, driver.search).proof
    kinds = ["square", "product", "name", "quadratic", "sum", "hinge", "cut", "taylor", "bernstein"]
    assert not [kind for kind in kinds if not any(steps_in(proof, kind))]
    return statement, proof


def steps_in(proof, kind):
    parts = proof.values() if isinstance(proof, dict) else proof if isinstance(proof, list) else []
    if isinstance(proof, list) and proof[:1] == [kind]:
        yield proof
    for part in parts:
        yield from steps_in(part, kind)


def refused(statement, proof):
    with pytest.raises(InputError, match="refused"):
        Certificate(statement, Verdict.PROVED, proof).replay()


@pytest.mark.parametrize(
    ("kind", "place", "values"),
    [
        ("square", 1, [-1, True, 1, 10**6, "2", None]),
        ("product", 1, [-1, True, 1]),
        ("product", 2, [[], [[]] * 9]),
        ("name", 1, [[[10**6, "1"]], [[-1, "1"]], [[1, 0.5]], [[1, "nan"]], [[1, "1/0"]]]),
        ("quadratic", 2, [1, "inf", None]),
        ("sum", 1, [[["1", -1]], [["1", True]], [["1", 10**6]], [["1", {"0": "1"}]], [["1"]]]),
        ("sum", 2, [-1, True, 2.0]),
        ("hinge", 1, [0, 1, -1]),
        ("cut", 1, [0, 2, True, -1]),
        ("cut", 2, ["2", "-1/9", 0.5]),
        ("cut", slice(4, None), [[], [["bernstein"]] * 2]),
        ("taylor", 1, [0, 1, -1, True, 10**9]),
        ("taylor", 2, [-1, 0.5, 10**9]),
        ("taylor", 3, [[], None, ["proof", {"rule": "evaluate"}], ["proof", {"rule": "blocks"}]]),
    ],
)
def test_forged_steps_are_refused(smooth, kind, place, values):
    for value in values:
        proof = json.loads(json.dumps(smooth[1]))
        next(steps_in(proof, kind))[place] = value
        refused(smooth[0], proof)


@pytest.mark.parametrize("field", ["hinges", "goals"])
@pytest.mark.parametrize("edit", [lambda x: x[:-1], lambda x: [*x, {}], lambda x: [{}] * len(x), lambda x: None])
def test_entries_that_are_missing_or_left_over_are_refused(smooth, field, edit):
    refused(smooth[0], smooth[1] | {field: edit(smooth[1][field])})


@pytest.mark.parametrize(
    "change", [("1/200", "1/2000"), ("2 + x", "2.1 + x"), ("[0, 1]", "[0, 2]"), ("1 + x", "1 - x")]
)
def test_a_proof_is_refused_for_a_false_statement(smooth, change):
    refused(parse(SMOOTH.replace(*change), {"N": smooth[0].given["N"].network}), smooth[1])


def test_a_name_cannot_be_defined_by_itself():
    statement = parse("x in [0, 1] => N(x) <= -1", {"N": rn.affine([[1]])})
    circular = ["name", [[2, "1"], [0, "1"]], {}]  # The new atom is 2, so the identity would be -1 = 0.
    refused(statement, {"rule": "blocks", "hinges": [], "goals": [{"use": [["5", circular]]}]})


@pytest.mark.parametrize("seed", range(30))
def test_no_choice_of_identities_narrows_a_range_too_far(seed):
    """The prover is left out: the moves are random, and the bounds must hold the network's true values."""
    draw, N = random.Random(seed), mutant(rn.mult(1), random.Random(seed))
    statement = parse("x in [0, 1]^2 => N(x)^2*x[0] <= 0", {"N": N})
    ledger = Ledger(statement, itertools.repeat({}))
    form = ledger.of(statement.conclusion.args[0])
    values = {(a, b): forward(N, [a, b])[0] ** 2 * a for a in (0, Q(1, 3), 1) for b in (0, Q(5, 7), 1)}

    def moves():
        kinks, c = [*ledger.kinks], draw.choice(["1", "-1", "1/2", "4"])
        return [*draw.choices(kinks, k=3), *([c, k] for k in range(len(ledger.identities)) if draw.random() < 0.3)]

    for _ in range(6):
        kink, numbers = draw.choice([*ledger.kinks]), [str(draw.randint(-2, 2)) for _ in range(3)]
        choices = [["square", kink, []], ["quadratic", kink, *numbers], ["hinge", kink, moves(), False]]
        choices += [["sum", moves(), draw.randint(1, 2)], ["name", [[kink, "1"], [1, numbers[0]]], {}]]
        low, high = ledger.followed(form, {"let": [draw.choice(choices)], "bounds": [[moves(), False]]})[1]
        assert Q(str(low)) <= min(values.values()) <= max(values.values()) <= Q(str(high))


def test_replay_needs_no_prover(smooth, tmp_path):
    Certificate(smooth[0], Verdict.PROVED, smooth[1]).save(tmp_path / "c.json")
    code = "import sys; sys.modules['relucheck.provers'] = None; from relucheck.kernel import Certificate; "
    code += "print(Certificate.load(sys.argv[1]).replay().verdict)"
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "c.json"], text=True) == "proved\n"


def test_a_proof_of_format_1_keeps_its_facts(proof):
    """It named only the rule for each block."""
    facts = [
        fact | {"proof": {"rule": fact["proof"]["rule"]}} if fact["proof"]["rule"] in ("blocks", "hinges") else fact
        for fact in proof["facts"]
    ]
    found = upgraded(parse(COMPOSED, PARTS), proof | {"facts": facts})
    assert [fact["text"] for fact in found.proof["facts"]] == FACTS and found.judgement.verdict == "proved"
