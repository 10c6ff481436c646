"""Proofs that the kernel must refuse. Each forged step has an honest twin, which shows that it is well formed."""

import copy
import json
import random
import subprocess
import sys

import pytest

from relucheck import Certificate, InputError, Verdict, prove, replay
from relucheck.kernel import Refusal, check
from relucheck.kernel.rules.scalar import at_zero, failure, root
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.language import parse
from relucheck.language.expr import make, num, substitute, var
from relucheck.provers.scalar.proof_search import ProofSearch
from relucheck.provers.scalar.sketches import Sketch, step, written
from relucheck.provers.scalar.tactics import TACTICS


def accepted(text, proof):
    try:
        return bool(replay(Certificate.from_json(Certificate(parse(text), Verdict.PROVED, proof).to_json())))
    except InputError as error:
        assert "refused" in str(error)
        return False


def follows(text, name, *args):
    """Whether the step, applied to the conclusion, leaves only premises that the prover can close."""
    statement = parse(text)

    def read(arg):
        return list(map(read, arg)) if isinstance(arg, list) else statement.read(arg[1:]) if str(arg)[0] == "$" else arg

    def closed(sequent):
        return ProofSearch(sequent, TACTICS).grow(100_000)

    whole = step(root(statement), "parts")
    first = step(whole.premises[-1], name, *map(read, args))
    if first is None:
        return False
    sketches = [list(map(closed, premises)) for premises in (whole.premises[:-1], first.premises)]
    if None in sketches[0] + sketches[1]:
        return False
    return accepted(text, written([Sketch("parts", (), [*sketches[0], Sketch(name, first.args, sketches[1])])]))


@pytest.mark.parametrize(
    ("honest", "forged", "rule"),
    [
        ("n int >= 1 => 2*n <= 2^n", "n >= 1 => 2*n <= 2^n", ("induction", "n", "$1", True, [])),
        ("n int >= 4 => n^2 <= 2^n", "n int >= 3 => n^2 <= 2^n", ("induction", "n", "$4", True, [])),
        ("n int >= 0 => n < n + 1", "n int >= 0 => n + 1 < n", ("induction", "n", "$0", True, [])),
        ("x >= 1 => 1/x <= 1", "x >= 1; x != 2 => 1/(x - 2) <= -1", ("monotone", "x", "$1", True, [], False)),
        ("x >= 0 => x <= 2*x", "x >= 0 => x <= floor(x)", ("monotone", "x", "$0", True, [], False)),
        ("x > 0 => 0 < x^3", "x >= 0 => 0 < x^3", ("monotone", "x", "$0", True, [], True)),
        ("x >= 0 => 0 <= x^3", "x >= 0 => 0 <= x - x^2", ("monotone", "x", "$0", True, [], False)),
        ("x > 0 => gamma(x + 1) <= x*gamma(x)", "x > -1 => gamma(x + 1) <= 1", ("lemma", "wendel", ["$x", "$1"])),
        ("x >= 1 => x <= x^2", "x >= 1 => x < x^2", ("z3", ["$x >= 1"], "real", 20_000)),
        ("x int => x <= x^2", "x real => x <= x^2", ("z3", [], "integer", 20_000)),
        ("x >= 1 => x <= x^2", "x >= 0 => x <= x^2", ("z3", ["$x >= 1"], "real", 20_000)),
        ("0 <= x <= 1 => exp(x) < 2.72", "0 <= x <= 1 => exp(x) < 2.718281828", ("subdivide", [0], [])),
        ("n int in 0..3 => n*n != 2", "0 <= n <= 3 => n*n != 2", ("subdivide", [1, 0, 0], ["$1"])),
        ("n int in 0..3 => n*n != 2", "n int in 0..3 => n*n != 4", ("subdivide", [1, 0, 0], ["$1"])),
        ("1 <= x <= 1 => 0 < x - x^2/2", "1 <= x <= 1 => 0 < x - x^2", ("subdivide", [1, 0, 0], ["$1"])),
        ("x >= 0 => sqrt(x^2) <= x", "x real => sqrt(x^2) <= x", ("replace", "$sqrt(x^2)", "$x")),
        ("x >= 2 => x >= 1", "x > 0 => x >= 1", ("instance", [], ["$x >= 2"], "$x >= 1", [], [])),
        ("x int > 0 => x >= 1", "x > 0 => x >= 1", ("instance", ["x"], ["$x > 0"], "$x >= 1", [], [])),
        (
            "n int >= 0 => sum(-1 for i in 1..n) >= -n",
            "n int => sum(-1 for i in 1..n) >= -n",
            ("telescope", "$sum(-1 for i in 1..n)", "n", "$-n"),
        ),
        (
            "n int >= 2 => sum(1/i for i in 1..n) == 3/2 + sum(1/i for i in 3..n)",
            "n int >= 1 => sum(1/i for i in 1..n) == 3/2 + sum(1/i for i in 3..n)",
            ("split", "$sum(1/i for i in 1..n)", "$2"),
        ),
    ],
)
def test_a_step_needs_its_conditions(honest, forged, rule):
    assert follows(honest, *rule)
    assert not follows(forged, *rule)


@pytest.mark.parametrize(
    ("axes", "cuts"),
    [
        ([1, 0], ["$1/2"]),  # The half on which the goal fails is left out.
        ([1, 0, 0], ["$1/2"]),
        ([1, 0], ["$1"]),
        ([1], ["$1/2"]),
        ([], []),
        ([1, 0, 0], []),
        ([1, 0], ["$x"]),
        ([-1, 0], ["$1/2"]),
        ([2, 0], ["$1/2"]),
    ],
)
def test_the_boxes_must_cover_the_range(axes, cuts):
    def proof(text, axes, cuts):
        leaf = Sketch("subdivide", (axes, [parse(text).read(cut[1:]) for cut in cuts]), [])
        return written([Sketch("parts", (), [leaf])])

    true, false = "0 <= x <= 1 => x*x < 2", "0 <= x <= 1 => x*x < 1/2"
    assert accepted(true, proof(true, [1, 0, 0], ["$1/2"]))
    assert not accepted(true, proof(true, [True, 0, 0], ["$1/2"]))
    assert not accepted(true, proof(true, [1, 0, 0, 0], ["$1/2"]))
    assert not accepted(false, proof(false, axes, cuts))


def refutes(text, term, low, high, values=("x",)):
    """Whether the kernel accepts a zero of the term as a witness, with such proofs as the search finds."""
    statement = parse(text)
    zero, at = ("x", *map(statement.read, (term, low, high))), ([statement.read(x) for x in values], 0, False)
    try:
        sketches = [ProofSearch(goal, TACTICS).grow(60_000) for goal in at_zero(failure(statement, *at), *zero)]
        return None not in sketches and check(statement, written(sketches, at=at, zero=zero)).verdict == "refuted"
    except Refusal:
        return False


@pytest.mark.parametrize(
    "forgery",
    [
        ("x in [0, 1/2] => cos(x) != x", "cos(x) - x", "0", "1"),  # The zero does not meet the hypotheses.
        ("x in [0, 1/2] => cos(x) != x", "cos(x) - x", "0", "1/2"),  # There is no change of sign.
        ("x in [0, 1/2] => cos(x) != x", "cos(x) - x", "1", "0"),  # Anything holds on an empty range.
        ("x int => cos(x) != x", "cos(x) - x", "0", "1"),
        ("x real => floor(x) != 1/2", "floor(x) - 1/2", "0", "1"),
        ("x real => x == 0 or 1/x != 0", "1/x", "-1", "1"),
        ("x real => exp(x) != 0", "x", "-1", "1"),
        ("x real => exp(x) != 0", "exp(x)", "x + 1", "x"),
        ("x real; y real => exp(x) + y^2 != 0", "exp(x) + y^2", "0", "1", ("x", "y")),
    ],
)
def test_a_zero_must_exist_and_be_a_witness(forgery):
    assert refutes("x in [0, 1] => cos(x) != x", "cos(x) - x", "0", "1")
    assert not refutes(*forgery)


def test_a_proof_replays_without_the_provers():
    text = "0 <= x <= 2 => x*ln(1 + x) < exp(x) - x/2 - 0.9 and ln(1 + x) <= x"
    proof = prove(text).certificate.proof
    assert "subdivide" in {name for name, *_ in proof["steps"]}
    code = (
        "import json, sys; sys.modules['relucheck.provers'] = None\n"
        "from relucheck.kernel import check; from relucheck.language import parse\n"
        "print(check(parse(sys.argv[1]), json.load(sys.stdin)).verdict.value)"
    )
    run = subprocess.run([sys.executable, "-c", code, text], input=json.dumps(proof), capture_output=True, text=True)
    assert run.stdout == "proved\n", run.stderr


@pytest.mark.parametrize("name", ["#0", "_0", "x0", "i"])
def test_no_name_of_a_variable_is_taken_for_a_fresh_one(name):
    """The language has no name such as #0, but a proof may use any."""
    x, n = var(name), var("n")
    context = Context.of(["n"], [make("le", num(1), n)])
    total = substitute(parse("n int; x real => true").read("sum(x*k for k in 1..n)"), {var("x"): x})
    assert context.poly(total) == context.poly(x * parse("n int => true").read("sum(k for k in 1..n)"))
    (premise, *_) = step(Sequent(context, make("le", num(0), total)), "telescope", total, name, num(0)).premises
    assert not premise.context.evident(premise.goal)


LONG = "a" * 300
EVIDENT = {"rule": "scalar", "terms": [], "steps": [["evident"]]}


@pytest.mark.parametrize(
    "text",
    [
        "x >= 0 => x/x == 1",
        "x real => ln(x) == ln(x)",
        "x >= 0 => x > 0",
        "x >= 0; p >= 0 => x^p > 0",
        "x real => exp(x) - 1 > 0",
        "n int <= 0; x real => sum(x^2 + 1 for i in 1..n) > 0",  # On an empty range, anything is true of the terms.
        "n int => sum(i for i in 1..n) > 0",
        "n int => prod(0*i for i in 1..n) == 0",
        "n int => sum(abs(n)*i for i in 1..n) > n",
        "n int in 0..1 => sum(ind(n >= 1) for i in 1..n) == 1",
        f"{LONG}x > 0; {LONG}y > 0 => 1 - 3*({LONG}x*{LONG}y) + {LONG}y*{LONG}x > 0",  # Atoms whose hashes agree.
    ],
    ids=lambda text: text[-40:],
)
def test_what_is_not_evident(text):
    assert accepted("x > 0 => exp(x) - 1 > 0", EVIDENT)
    assert not accepted(text, EVIDENT)


PROOFS = [
    ("x > 0 => ln(x) <= x - 1", "x > 0 => ln(x) < x - 1"),
    ("n int >= 1 => sum(1/i^2 for i in 1..n) <= 2", "n int >= 1 => sum(1/i^2 for i in 1..n) <= 1.6"),
    ("x real; y real => 2*x*y <= x^2 + y^2", "x real; y real => 2.001*x*y <= x^2 + y^2"),
]


@pytest.mark.parametrize(("true", "false"), PROOFS)
def test_no_edit_of_a_proof_fits_a_false_statement(true, false):
    proof, source = prove(true).certificate.proof, random.Random(0)
    assert accepted(true, proof) and not accepted(false, proof)
    assert not accepted(true, {**proof, "steps": proof["steps"][:-1]})
    assert not accepted(true, {**proof, "steps": [*proof["steps"], ["evident"]]})
    junk = [0, 1, 2, -1, True, None, [], [0], "x", "1/0", "evident", "le", 10**30, {}]
    for _ in range(60):
        edited = copy.deepcopy(proof)
        row = source.choice(edited["steps"] + edited["terms"])
        row[source.randrange(len(row))] = source.choice(junk)
        assert not accepted(false, edited)


@pytest.mark.parametrize("value", ["1", "-1", "7/2"])
def test_a_witness_must_meet_the_hypotheses_and_fail(value):
    statement = parse("n int >= 1 => n^2 <= 2^n")
    assert (
        replay(Certificate(statement, Verdict.REFUTED, {"rule": "witness", "point": {"n": "3"}})).verdict == "refuted"
    )
    with pytest.raises(InputError, match="refused"):
        replay(Certificate(statement, Verdict.REFUTED, {"rule": "witness", "point": {"n": value}}))
