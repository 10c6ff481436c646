"""The exact JSON format and .nnet, and the commands that read them."""

import gzip
import json
from fractions import Fraction

import pytest
from hypothesis import given
from typer.testing import CliRunner

import relunet as rn
from relucheck.cli import app
from relucheck.strategies import networks, points

NNET = """// Two inputs, three hidden neurons and one output
2,2,1,3,
2,3,1,
0,
-1.0,0.0,
2.0,3.5,
0.5,1.0,7.5,
3.0,0.1,1e1,
1.0,-0.1,
0.3,2.0,
-1.5e-01,0.0,
0.0,
-1.0,
0.25,
1.0,-2.0,3.0,
0.7,
"""
LAYER = {"shape": [1, 2], "weights": [[0, 1, "0.1"]], "bias": ["-3/2"]}


def bare(a, b):
    return max(a - b / 10, 0) - 2 * max(3 * a / 10 + 2 * b - 1, 0) + 3 * max((5 - 3 * a) / 20, 0) + Fraction(7, 10)


@given(points(2))
def test_nnet_is_normalised_unless_bare(x):
    a, b = min(max(x[0], Fraction(-1)), Fraction(2)), min(max(x[1], Fraction(0)), Fraction(7, 2))
    assert rn.from_nnet(NNET, bare=True)(x) == (bare(*x),)
    assert rn.from_nnet(NNET)(x) == (10 * bare((a - Fraction(1, 2)) / 3, (b - 1) * 10) + Fraction(15, 2),)


@pytest.mark.parametrize(
    "data",
    [
        NNET.encode("utf-8-sig"),
        NNET.replace("\n", "\r\n\r\n").encode(),
        NNET.replace(",\n", "\n").replace(",", " , ").encode(),
        NNET.replace("Two", "Zwölf").encode("cp1252"),
    ],
)
def test_nnet_as_people_save_it(tmp_path, data):
    (tmp_path / "a.nnet").write_bytes(data)
    (tmp_path / "a.NNET.gz").write_bytes(gzip.compress(data))
    assert rn.load(tmp_path / "a.nnet") == rn.load(tmp_path / "a.NNET.gz") == rn.from_nnet(NNET)


def with_lines(*lines):
    """In place of the flag and the normalisation."""
    return "\n".join([*NNET.split("\n")[:3], *lines, *NNET.split("\n")[8:]])


@pytest.mark.parametrize("filler", ["This line extraneous", "0", "0.0,0.0,", "-0e0, none"])
def test_a_nnet_file_without_a_normalisation_is_its_layers(filler):
    assert rn.from_nnet(with_lines(*[filler] * 5)) == rn.from_nnet(NNET, bare=True)


@pytest.mark.parametrize("header", ["2,2,1,0,", "2,2,1,", "2,2,1,unused,"])
def test_what_the_nnet_format_ignores_may_be_anything(header):
    assert rn.from_nnet(NNET.replace("2,2,1,3,", header).replace("\n0,\n", "\nFalse, 1\n")) == rn.from_nnet(NNET)


@pytest.mark.parametrize("lines", ["0,0 0,0 0,0,0 1,1,1", "-1,-1 1,1 0 0", "-1,-1 1,1 0,0,0 1,1,0", "min max 0 1"])
def test_half_a_normalisation_is_read_only_bare(lines):
    with pytest.raises(rn.FormatError, match="--bare"):
        rn.from_nnet(with_lines("0", *lines.split()))
    assert rn.from_nnet(with_lines("0", *lines.split()), bare=True) == rn.from_nnet(NNET, bare=True)


def test_each_truncated_nnet_is_refused():
    for length in range(len(NNET.rstrip())):
        with pytest.raises(rn.FormatError):
            rn.from_nnet(NNET[:length])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.3,2.0", "nan,2.0", "line 10.*nan"),
        ("0.3,2.0", "0.3", "line 10.*expected 2"),
        ("0.7,", "0.7,\n1,", "more numbers"),
        ("3.0,0.1", "3.0,0", "range"),
        ("2.0,3.5", "-2.0,3.5", "least value above"),
        ("2,3,1,\n", "2,3,2,\n", "header"),
    ],
)
def test_bad_nnet(old, new, message):
    with pytest.raises(rn.FormatError, match=message):
        rn.from_nnet(NNET.replace(old, new))


@given(networks(outputs=2, clip=("-1/3", None)))
def test_json_round_trip(network):
    assert rn.from_json(json.loads(json.dumps(rn.to_json(network)))) == network


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_file(tmp_path, encoding):
    path = tmp_path / "net.json"
    path.write_text(json.dumps({"format": 1, "layers": [LAYER]}), encoding=encoding)
    assert rn.load(path) == rn.affine([[0, "1/10"]], ["-3/2"])
    rn.save(network := rn.generic((2, 2, 1)) @ rn.generic((1, 2)), path)
    assert rn.load(path) == network


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weights": [[0, 1, 0.1]]}, "in quotes"),
        ({"weights": [[0, 1, "NaN"]]}, "not a number"),
        ({"weights": [[0, 1, "1/0"]]}, "zero"),
        ({"weights": [[0, 1, "1e999999999"]]}, "digits"),
        ({"weights": [[0, 2, "1"]]}, "outside"),
        ({"weights": [[0, -1, "1"]]}, "outside"),
        ({"weights": [[0, 1, "1"], [0, 1, "2"]]}, "twice"),
        ({"bias": []}, "length 1"),
        ({"shape": [10**12, 2]}, "at most"),
        ({"activation": "tanh"}, "unknown key"),
    ],
)
def test_bad_json(change, message):
    with pytest.raises(rn.FormatError, match=f"layer 1: .*{message}"):
        rn.from_json({"format": 1, "layers": [LAYER | change]})


def test_convert_and_show(tmp_path, monkeypatch):
    def run(line):
        return CliRunner().invoke(app, line.split())

    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.nnet").write_text(NNET)
    assert run("convert a.nnet a.json --bare").exit_code == 0
    assert run("convert a.nnet a.json").exit_code == 2
    assert rn.load("a.json") == rn.from_nnet(NNET, bare=True)
    rounded = run("convert a.json a.onnx --json")
    assert "rounded" in rounded.stderr and json.loads(rounded.stdout)["exact"] is False
    assert json.loads(run("show a.onnx --json").stdout)["architecture"] == [2, 3, 1]
    assert json.loads(run("show a.nnet --json").stdout)["architecture"] == [2, 4, 3, 1]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_comment_in_a_nnet_file_lasts_to_the_end_of_its_line(end):
    lines = ["// page\x0c1,1,1,1,\u2028two", "1,1,1,1,", "1,1,", "0,", "-1,", "1,", "0,0,", "1,1,", "2,", "3,", ""]
    assert rn.from_nnet(end.join(lines), bare=True) == rn.affine([[2]], [3])
