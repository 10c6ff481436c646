import json

import pytest

import relunet as rn
from oracles import signed
from relucheck import Certificate, InputError, prove, replay

STATEMENT = "x in R^3 => N(x) == max(x)"


@pytest.fixture
def document():
    return json.loads(json.dumps(prove(STATEMENT, {"N": rn.maximum(3)}).certificate.to_json()))


@pytest.mark.parametrize(("network", "verdict"), [(rn.maximum(3), "proved"), (rn.minimum(3), "refuted")])
def test_a_saved_certificate_replays(tmp_path, network, verdict):
    prove(STATEMENT, {"N": network}).certificate.save(tmp_path / "c.json")
    result = replay(tmp_path / "c.json", statement=STATEMENT, given={"N": network})
    assert (result.verdict, result.statement) == (verdict, STATEMENT)


def test_any_edit_is_refused(document):
    assert replay(Certificate.from_json(signed(document)))
    with pytest.raises(InputError, match="altered"):
        Certificate.from_json({**document, "statement": STATEMENT + " "})


@pytest.mark.parametrize(
    "edit",
    [
        {"statement": STATEMENT.replace("max", "min")},
        {"given": {"N": {"network": rn.to_json(rn.norm1(3))}}},
        {"given": {}},
        {"verdict": "refuted"},
        {"verdict": "checked"},
        {"format": 3},
        {"proof": None},
        {"proof": {"rule": "trust me"}},
        {"proof": {"rule": "vacuous", "proof": {"rule": "hinges"}}},
        {"proof": {"rule": "links", "proofs": 3}},
        {"verdict": "refuted", "proof": {"rule": "witness", "point": {"x": ["1", "2", "3"]}}},
    ],
)
def test_a_forgery_with_a_fitting_digest_is_refused(document, edit):
    with pytest.raises(InputError):
        replay(Certificate.from_json(signed(document | edit)))


@pytest.mark.parametrize("other", [{"statement": "x in R^3 => N(x) >= 0"}, {"given": {"N": rn.minimum(3)}}])
def test_it_is_refused_for_another_statement_or_network(document, other):
    with pytest.raises(InputError, match="refused"):
        replay(Certificate.from_json(document), **other)
