"""Every lemma of the library has a stored proof that the kernel accepts, and says something."""

import json

import pytest
from typer.testing import CliRunner

from relucheck import kernel, library
from relucheck.api.safeguards import can_be_met, is_circular
from relucheck.cli import app
from relucheck.kernel.rules.sizes import at_sizes
from relucheck.language import parse
from relucheck.provers.general.lemmas import with_lemmas

each_lemma = pytest.mark.parametrize("name", library.LEMMAS)


@each_lemma
def test_it_has_a_stored_proof(name):
    assert library.proof_of(name), f"run python -m relucheck.provers.general.building {name}"


def test_the_kernel_accepts_every_stored_proof():
    """The kernel checks each lemma that a certificate lists. In one list, each is checked only once."""
    stored = {lemma.statement for name, lemma in library.LEMMAS.items() if library.proof_of(name)}
    listed = with_lemmas({"rule": "scalar", "steps": [["use", text] for text in sorted(stored)]})["lemmas"]
    proof = {"rule": "scalar", "terms": [], "steps": [["evident"]], "lemmas": listed}
    assert {text for text, _ in listed} == stored
    assert kernel.check(parse("0 < 1"), proof).verdict == "proved"
    with pytest.raises(kernel.Refusal):
        kernel.check(parse("0 < 1"), proof | {"lemmas": [["x real => x < 0", listed[0][1]]]})


@each_lemma
def test_its_hypotheses_can_be_met(name):
    conjugate = "1/p + 1/q == 1"  # The hunt for a model cannot solve this, so it is given one solution.
    statement = parse(library.LEMMAS[name].statement.replace(conjugate, f"{conjugate}; p == 2; q == 2"))
    example = library.LEMMAS[name].example
    assert not is_circular(statement)
    if example and statement.has_network_terms and "x" not in example:  # It gives the sizes, and no point.
        sizes = {x: str(value) for x, value in example.items() if statement.variables.get(x) in ("int", "network")}
        statement, example = at_sizes(statement, sizes), None
    assert can_be_met(statement, [f"example {json.dumps(example)}"] if example else (), None)


def test_each_stored_proof_belongs_to_a_lemma_and_each_lemma_has_its_own_name_and_statement():
    assert {file.stem for file in library.PROOFS.iterdir()} <= library.LEMMAS.keys()
    declared = [lemma for field in library.FIELDS for lemma in field.LEMMAS]
    assert len(declared) == len(library.LEMMAS) == len({lemma.statement for lemma in declared})


def test_the_library_is_listed():
    listed = json.loads(CliRunner().invoke(app, ["list", "--only", "library/*", "--json"]).stdout)
    assert [lemma["name"] for lemma in listed["lemmas"]] == list(library.LEMMAS) and not listed["claims"]
    (line,) = CliRunner().invoke(app, ["list", "--only", "library/markov"]).stdout.splitlines()
    assert "Markov's inequality" in line and library.LEMMAS["markov"].statement in line
