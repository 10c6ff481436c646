"""Every lemma of the library has a stored proof that the kernel accepts, and says something."""

import json

import pytest
from typer.testing import CliRunner

from relucheck import kernel, library
from relucheck.api.safeguards import can_be_met, is_circular
from relucheck.cli import app
from relucheck.language import parse
from relucheck.provers.general.lemmas import with_lemmas

each_lemma = pytest.mark.parametrize("name", library.LEMMAS)


@each_lemma
def test_the_kernel_accepts_its_proof(name):
    proof = library.proof_of(name)
    assert proof, f"run python -m relucheck.provers.general.building {name}"
    judgement = kernel.check(parse(library.LEMMAS[name].statement), with_lemmas(proof))
    assert judgement.verdict == "proved" and not judgement.vacuous


@each_lemma
def test_its_hypotheses_can_be_met(name):
    statement = parse(library.LEMMAS[name].statement)
    assert can_be_met(statement, (), None) and not is_circular(statement)


def test_each_stored_proof_belongs_to_a_lemma_and_each_lemma_has_its_own_name_and_statement():
    assert {file.stem for file in library.PROOFS.iterdir()} <= library.LEMMAS.keys()
    declared = [lemma for field in library.FIELDS for lemma in field.LEMMAS]
    assert len(declared) == len(library.LEMMAS) == len({lemma.statement for lemma in declared})


def test_the_library_is_listed():
    listed = json.loads(CliRunner().invoke(app, ["list", "--only", "library/*", "--json"]).stdout)
    assert [lemma["name"] for lemma in listed["lemmas"]] == list(library.LEMMAS) and not listed["claims"]
    (line,) = CliRunner().invoke(app, ["list", "--only", "library/markov"]).stdout.splitlines()
    assert "Markov's inequality" in line and library.LEMMAS["markov"].statement in line
