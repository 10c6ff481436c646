"""The built-in papers. The pytest plugin makes each of their claims a test."""

import pytest

from relucheck.claims.model import Claim
from relucheck.claims.sources import BUILT_IN, papers_at

globals().update({name: papers_at(name)[0] for name in BUILT_IN})


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_claim_that_is_said_to_hold_has_a_control(name):
    claims = [entry for entry in papers_at(name)[0].contents().values() if isinstance(entry, Claim)]
    holding = [c for c in claims if c.why_assumed is None and c.expected not in ("refuted", "rejected", "unknown")]
    assert holding
    assert [claim.id for claim in holding if claim.control is None] == []
