"""Best constants, against values that are known in closed form."""

import json
import subprocess
import sys
from fractions import Fraction

import pytest
from typer.testing import CliRunner

import relucheck
from relucheck import InputError, replay
from relucheck.api.proving import decide
from relucheck.cli import app
from relucheck.kernel import Refusal
from relucheck.kernel.threshold import Bracket, Threshold
from scalar_oracle import mp


@pytest.mark.parametrize(
    ("name", "text", "extreme", "exact", "holds"),
    [
        ("C", "x > 0 => ln(x) <= C*sqrt(x)", "least", 2 / mp.e, "2/e"),
        ("c", "0 <= x <= 1 => exp(x) <= 1 + x + c*x^2", "least", mp.e - 2, None),
        ("C", "C > 0; x real => x*(1 - x) <= 1/C", "greatest", 4, "4"),
        ("C", "x real => x^2 + x >= C", "greatest", -0.25, None),
        ("C", "x real => x*(1 - 3*x) < C", "least", mp.mpf(1) / 12, None),
        ("a", "x > a => ln(x) <= x - 1", "least", 0, "0"),
        ("t", "0 <= x <= t => exp(x) <= 1 + 2*x", "greatest", mp.findroot(lambda t: mp.exp(t) - 1 - 2 * t, 1.2), None),
    ],
)
def test_the_bracket_holds_the_best_value(name, text, extreme, exact, holds):
    found = relucheck.best(name, text, timeout=None)
    low, high = (mp.mpf(x.numerator) / x.denominator for x in found.bracket)
    assert (found.verdict, found.extreme) == ("proved", extreme)
    assert low <= exact <= high <= low + max(abs(exact), 1e-6) * 1.01e-6
    assert holds in (None, found.holds.value)
    assert replay(found.holds.result.certificate, given={name: found.holds.value}).verdict == "proved"
    assert replay(found.fails.result.certificate, given={name: found.fails.value}).verdict in ("refuted", "error")


def test_an_integer_threshold():
    assert relucheck.best("N", "N int >= 1; n int >= N => n^3 <= 2^n").bracket == (9, 10)


def test_more_digits():
    low, high = relucheck.best("C", "x real => x*(1 - 7*x) <= C", digits=20).bracket
    assert low < Fraction(1, 28) <= high < low + Fraction(1, 10**21)


def test_a_statement_that_also_holds_further_out_is_not_called_best():
    found = relucheck.best("C", "C^2 >= 1/2")
    assert found.narrow and not found.unique and found.verdict == "unknown"
    assert "monotone" in str(found)


@pytest.mark.parametrize("text", ["x > 0 => x <= C", "x real => x^2 + C^2 >= 0"])
def test_no_best_value(text):
    found = relucheck.best("C", text)
    assert (found.verdict, found.bracket) == ("unknown", None)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x > 0 => x > 0", {}, "does not depend"),
        ("x >= 0 => 1/x >= C", {}, "undefined"),
        ("x > 0 => x > C", {"digits": 0}, "digits"),
        ("x > 0 => x > C", {"timeout": -1}, "timeout"),
        ("x > 0 => x > C", {"given": {"C": 1}}, "given"),
        ("x > 0 => y > C", {}, "y"),
    ],
)
def test_bad_input(text, options, message):
    with pytest.raises(InputError, match=message):
        relucheck.best("C", text, **options)


def test_a_value_that_is_too_large_to_write_down_is_passed_over():
    found = relucheck.best("n", "n int >= 1 => 2^n >= n")
    assert (found.verdict, found.fails) == ("unknown", None) and found.holds


def test_the_command(tmp_path):
    file = tmp_path / "best.json"
    result = CliRunner().invoke(app, ["best", "C", "x real => x*(1 - x) <= C", "--json", "--certificate", str(file)])
    document = json.loads(result.stdout)
    assert (result.exit_code, document["extreme"], Fraction(document["bracket"][1])) == (0, "least", Fraction(1, 4))
    assert document["fails"]["witness"] and replay(file)
    assert CliRunner().invoke(app, ["best", "C", "x > 0 => x <= C"]).exit_code == 3
    assert CliRunner().invoke(app, ["best", "D", "x > 0 => x <= C"]).exit_code == 2


def test_the_command_line_loads_nothing_heavy():
    code = "import sys, relucheck.cli; sys.exit(bool({'torch', 'sympy', 'z3'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("text", "extreme", "value"),
    [
        ("C in {1,2,4,8}; x in [0,3] => x <= C", "least", "4"),
        ("C in {1/3, 5/2, 7}; x in [3,4] => C <= x", "greatest", "2.5"),
        ("C <= 1 or C >= 5; x in [0,3] => x <= C", "least", "5"),
        ("C int >= 0; mod(C, 4) == 0; x in [0,9] => x <= C", "least", "12"),
    ],
)
def test_only_admissible_values_count(text, extreme, value):
    found = relucheck.best("C", text)
    assert (found.verdict, found.extreme, found.exact, found.holds.value) == ("proved", extreme, True, value)
    assert str(found).startswith(f"proved: the {extreme} C is {value}\n")


def test_a_gap_that_hides_an_admissible_value_is_not_called_empty():
    found = relucheck.best("C", "C == 1 or C == pi or C == 8; x in [0,3] => x <= C")
    assert found.verdict == "unknown" or found.bracket[0] <= mp.pi <= found.bracket[1] < 4


@pytest.mark.parametrize(
    "bracket",
    [
        Bracket(True, "2", "3", "3", {"x": "3"}),  # 3 is not admissible.
        Bracket(True, "8", "8", "8", {"x": "3"}),  # It holds at 4 already.
        Bracket(True, "2", "4", "3", {"x": "3"}),  # The value is outside.
        Bracket(True, "4", "4", "4", {"x": "5"}),  # The witness breaks a hypothesis.
        Bracket(True, "4", "4", "4", {"x": "5/2"}),  # It is not an integer.
        Bracket(False, "4", "4", "4", {"x": "3"}),
    ],
)
def test_the_kernel_is_not_talked_into_a_false_bracket(bracket):
    threshold = Threshold("C", "C in {1,2,4,8}; x in 0..3 => x <= C", {})
    true = [decide(s).certificate.proof for s in threshold.obligations(Bracket(True, "4", "4", "4", {"x": "3"}))]
    assert threshold.check(Bracket(True, "4", "4", "4", {"x": "3"}), true).verdict == "proved"
    for proofs in (true, [decide(s).certificate.proof for s in threshold.obligations(bracket)]):
        with pytest.raises(Refusal):
            threshold.check(bracket, proofs)
