"""Proofs that the kernel must refuse. Each forged step has an honest twin, which shows that it is well formed."""

import copy
import random

import pytest

from relucheck import Certificate, InputError, Verdict, prove, replay
from relucheck.kernel.rules.scalar import root
from relucheck.language import parse
from relucheck.provers.scalar.goals import Sketch, step, written
from relucheck.provers.scalar.tactics import TACTICS
from relucheck.provers.scalar.tree import ProofSearch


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
    plans = [list(map(closed, premises)) for premises in (whole.premises[:-1], first.premises)]
    if None in plans[0] + plans[1]:
        return False
    return accepted(text, written(Sketch("parts", (), [*plans[0], Sketch(name, first.args, plans[1])])))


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
        ("0 <= x <= 1 => x^2 <= x", "0 <= x <= 1 => x <= x^2", ("concave", "x", "$0", "$1")),
        ("x int > -1 => 0 <= x", "x > -1 => 0 <= x", ("lemma", "integer", ["$x"])),
        ("x >= 1 => x <= x^2", "x >= 1 => x < x^2", ("z3", ["$x >= 1"], "real", 20_000)),
        ("x int => x <= x^2", "x real => x <= x^2", ("z3", [], "integer", 20_000)),
        ("x >= 1 => x <= x^2", "x >= 0 => x <= x^2", ("z3", ["$x >= 1"], "real", 20_000)),
        ("0 <= x <= 1 => exp(x) < 2.72", "0 <= x <= 1 => exp(x) < 2.718281828", ("subdivide", 500)),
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
