"""Statements that fail at only one point, or at an edge of their domain, get no proof from any rule."""

import json
from contextlib import suppress
from functools import partial

import pytest

import relucheck as rc
import relunet as rn
from relucheck.base import budget
from relucheck.kernel import Certificate, Refusal, Verdict, check, entry
from relucheck.kernel.rules.branches import circuit_of
from relucheck.kernel.rules.scalar import root
from relucheck.language import parse
from relucheck.language.arithmetic import Undefined
from relucheck.provers import blocks, hinges, regions
from relucheck.provers.attempts import attempt, within
from relucheck.provers.scalar.sketches import written
from relucheck.provers.scalar.tactics.boxes import subdivided

GIVEN = {"HAT": rn.Network([([[1], [1], [1]], [0, "-1/2", -1]), ([[2, -4, 2]], [0])])}

# Each statement is true with its first filling, and false or undefined at the witness with its second.
TWINS = [
    ("x in [0,1] => HAT(x) {} 1", "<=", "<", "1/2"),
    ("x in [1,1] => HAT(x/2) <= 1 {} 10^-60", "+", "-", "1"),
    ("x real => HAT(x) <= 1 + {}*x", "0", "10^-60", "-1" + "0" * 70),
    ("x in [0,{}] => floor(x) <= 0", "1/2", "1", "1"),
    ("x in [{},1] => 0^x <= 1/2", "1/2", "0", "0"),
    ("x in [{},1] => 0*ln(x) <= 1", "1/2", "0", "0"),
    ("x in [{},1] => HAT(1/x) - HAT(1/x) <= 1", "1/2", "0", "0"),
    ("x in [{},1] => max(sqrt(x), 5) >= 4", "0", "-10^-60", "-1/1" + "0" * 60),
    ("x int in 1..{} => (-2)^x <= 5", "1", "4", "4"),
    ("x in [-1,1]; x <= {} or sqrt(x) >= 2 => x <= -1/2", "-3/4", "-1/4", "-1/4"),
    ("x in [0,10^100] => HAT(x/10^100)*10^100 <= {}", "2*10^100", "10^100 - 1", "5" + "0" * 99),
]


def full_tree(statement):
    """Five rounds of cuts along the variable."""
    roots = len(circuit.roots().low) if (circuit := circuit_of(statement)) else 0
    splits = [1] * 31 * roots + [-1] * 32 * roots
    return attempt(statement, {"rule": "branches", "splits": splits, "defined": {"rule": "jets"}})


def by_boxes(statement):
    sketch = subdivided(root(statement), 50)
    return sketch and attempt(statement, written([sketch]))


METHODS = [
    lambda statement: attempt(statement, {"rule": "jets"}),
    lambda statement: hinges.search(statement, box=True, merge=True),
    lambda statement: blocks.by_weights(statement, lambda _: None),
    regions.apart,
    regions.by_knots,
    full_tree,
    by_boxes,
]


@pytest.mark.parametrize(("text", "true", "false", "witness"), TWINS, ids=[twin[0] for twin in TWINS])
def test_no_rule_proves_a_statement_that_fails_at_one_point(text, true, false, witness):
    statement = parse(text.format(false), GIVEN)
    assert check(statement, {"rule": "witness", "point": {"x": witness}}).verdict is not Verdict.PROVED
    result = rc.prove(text.format(true), GIVEN)
    assert result.verdict is Verdict.PROVED
    assert not attempt(statement, json.loads(json.dumps(result.certificate.proof)))
    for method in METHODS:
        with suppress(Refusal):
            found = within(200_000, partial(method, statement))
            assert not found or found.judgement.verdict is not Verdict.PROVED


@pytest.mark.parametrize("body", ["floor(x)", "sqrt(x)", "0^x", "x^x"])
@pytest.mark.parametrize("use", ["{} >= 0", "0*{} <= 0", "sin({}) <= 1"])
def test_an_infinite_lipschitz_constant_is_no_number(body, use):
    with pytest.raises(Refusal):
        check(parse(use.format(f"lipschitz({body} for x in [0,1])")), {"rule": "jets"})
    assert check(parse(use.format("lipschitz(x^2 for x in [0,1])")), {"rule": "jets"}).verdict is Verdict.PROVED


def test_a_wrong_proof_of_format_1_is_refused_soon():
    """Its witnesses are so rare that a search for one would go on and on."""
    statement = parse("n int >= 1 => sin(n) <= 1 - 10^-40")
    with budget.limit(work=5e6) as limit, pytest.raises(rc.InputError, match="refused"):
        rc.replay(Certificate(statement, Verdict.PROVED, {"rule": "hinges"}, format=1))
    assert not limit.exhausted


@pytest.mark.parametrize(
    ("text", "proof"),
    [
        ("x in [0,1] => HAT(x) <= 1", {"rule": "knots"}),
        ("integral(HAT(x) for x in [0,1]) == 1/2", {"rule": "evaluate"}),
        (
            "x real => HAT(x) == 2*relu(x) - 4*relu(x - 1/2) + 2*relu(x - 1)",
            {"rule": "unrolled", "proof": {"rule": "hinges"}},
        ),
    ],
)
def test_a_proof_of_format_1_needs_no_new_search(text, proof, monkeypatch):
    monkeypatch.setattr("relucheck.provers.migration.SEARCH_WORK", 0)
    result = rc.replay(Certificate(parse(text, GIVEN), Verdict.PROVED, proof, format=1))
    assert (result.verdict, result.certificate.proof["rule"]) == (Verdict.PROVED, proof["rule"])


def test_an_undefined_term_in_a_proof_does_not_make_a_supremum_undefined(monkeypatch):
    def faulty(statement, proof):
        raise Undefined("division by zero")

    monkeypatch.setitem(entry.RULES, "faulty", faulty)
    proof = {"rule": "evaluate", "measures": [[{"high": "1", "proof": {"rule": "faulty"}}]] * 2}
    with pytest.raises(Refusal, match="undefined term"):
        check(parse("sup(x for x in [0,1]) <= 2 => 1 == 2"), proof)
