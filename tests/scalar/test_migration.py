"""Proofs of format 1 become proofs that today's kernel accepts, and keep the steps that an author's hints gave them."""

import json
from pathlib import Path

import pytest

from relucheck.kernel import Refusal, check
from relucheck.language import parse
from relucheck.provers.migration.scalar import upgrade

STORED = list(map(json.loads, Path(__file__).with_name("format_1_proofs.jsonl").read_text().splitlines()))


@pytest.mark.parametrize("old", STORED, ids=lambda old: old["statement"][-30:])
def test_a_stored_proof_is_translated(old):
    statement = parse(old["statement"])
    proof = json.loads(json.dumps(upgrade(statement, old["proof"], None)))
    assert check(statement, proof).verdict == old["verdict"]
    assert proof["steps"][0][0] == old["proof"]["steps"][0][0]


def test_the_kernel_has_no_old_step():
    old = STORED[0]
    assert {"concave", "subdivide"} <= {name for name, *_ in old["proof"]["steps"]}
    with pytest.raises(Refusal):
        check(parse(old["statement"]), old["proof"])


def test_a_false_statement_gets_no_proof():
    old = STORED[2]
    assert upgrade(parse(old["statement"].replace("sqrt(x)", "sqrt(x)/2")), old["proof"], None) is None
