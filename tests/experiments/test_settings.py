from fractions import Fraction
from pathlib import Path

import pytest

from relucheck import InputError, Verdict
from relucheck.experiments.hypotheses import check_target
from relucheck.experiments.settings import Experiment

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXT = 'target = "x/2"\nlipschitz = 0.5\narchitecture = [1, 4, 1]\nc = 2.1\nrestarts = 1e3\nsteps = 3\nsamples = 16\n'


@pytest.fixture
def read(tmp_path):
    def from_text(text, encoding="utf-8"):
        (tmp_path / "experiment.toml").write_bytes(text.encode(encoding))
        return Experiment.read(tmp_path / "experiment.toml")

    return from_text


def test_numbers_are_exact_and_python_agrees_with_the_file(read):
    experiment = read(TEXT)
    assert (experiment.c, experiment.cube, experiment.restarts) == (Fraction(21, 10), Fraction(21, 10), 1000)
    assert experiment == Experiment(
        target="x/2", lipschitz="1/2", architecture=[1, 4, 1], c=2.1, restarts=1000, steps=3, samples=16
    )


def test_files_as_people_save_them(read):
    assert read(TEXT.replace("\n", "\r\n"), "utf-8-sig") == read(TEXT)
    assert read(TEXT + 'optimizer = " Adam"\nbatch = "FULL"') == read(TEXT + 'optimizer = "adam"')
    with pytest.raises(InputError, match="UTF-8"):
        read(TEXT, "utf-16")


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.name)
def test_the_examples_are_valid_and_their_hypotheses_are_proved(path):
    assert set(check_target(Experiment.read(path)).values()) == {Verdict.PROVED}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("learning_rat = 0.1", "'learning_rat'; the nearest valid name is 'learning_rate'"),
        ("Seed = 1", "'Seed'; the nearest valid name is 'seed'"),
        ("J = 4", "'J'; the nearest valid name is 'batch'"),
        ("self = 4", "unknown key 'self'"),
        ("[sweep]\nwidht = [2]", "'sweep.widht'; the nearest valid name is 'width'"),
        ("[sweep]\nseed = 1", "above the line \\[sweep\\]"),
        ('optimizer = "adma"', "optimizer = adma: .* the nearest is adam"),
        ("beta = 2", "beta: must be at least c = 21/10"),
        ("domain = [1, 0]", "domain: the first end must be the smaller"),
        ("noise = -0.1", "noise = -1/10: must be greater"),
        ("noise = nan", "noise = NaN"),
        ("noise = 1e999999999", "noise = "),
        ("seed = true", "seed = True: must be a number"),
        ("repetitions = 1.5", "repetitions = 1.5: must be a whole number"),
        ("batch = [4, 0, 4]", "batch\\[1\\] = 0"),
        ("batch = 1e9", "batch: the limit is 50,000,000"),
        ("learning_rate = [0.1]", "learning_rate: it lists 1 values, but there are 3 steps"),
        ("select_every = [4]", "select_every: it lists step 4"),
        ("[sweep]\nwidth = [1e6]", "sweep.width = 1000000: architecture: it has 3,000,001 parameters"),
        ("format = 2", "format = 2"),
        ("c = 3\n", "line 8"),
    ],
)
def test_a_fault_is_refused_with_its_key(read, line, message):
    with pytest.raises(InputError, match=message):
        read(TEXT + line)


def test_a_mistyped_key_is_not_also_reported_as_missing(read):
    with pytest.raises(InputError, match=r"nearest valid name is 'restarts'\nsteps: missing$"):
        read(TEXT.replace("restarts", "restart").replace("steps = 3", ""))


def test_a_sweep_changes_one_thing_at_a_time(read):
    base = read(TEXT + "learning_rate = [3, 2, 1]\nselect_every = [1, 3]").but(architecture=[1, 4, 3, 1])
    swept = list(base.but(sweep={"depth": [4, 1, 2], "width": [7], "steps": [2]}).swept())
    assert [(key, value, e.architecture) for key, value, e in swept] == [
        ("steps", 2, (1, 4, 3, 1)),
        ("width", 7, (1, 7, 7, 1)),
        ("depth", 1, (1, 1)),
        ("depth", 2, (1, 4, 1)),
        ("depth", 4, (1, 4, 3, 3, 1)),
    ]
    assert swept[0][2] == base.but(steps=2, learning_rate=[3, 2], select_every=[1])


@pytest.mark.parametrize(
    ("target", "d", "lipschitz", "message"),
    [
        ("2*abs(x - 1/2)", 1, "1.999999999999999999999", "lipschitz = .*: the target"),
        ("x/2 + max(0, 10^-30 - 2*abs(x - 1/3))", 1, 1, "at least 2.5"),
        ("x^2", 1, 1.9, "has slope 1.9"),
        ("floor(2*x)/2", 1, 10, "has slope"),
        ("norm2(x)/4", 12, 0.24, "has slope 0.2"),
        ("x + 10^-30", 1, 1, r"range = \[0, 1\]: the target leaves it at x = \(1\)"),
        ("mean(x)*1.001", 30, 1, "leaves it"),
        ("ln(x)^0", 1, 1, r"target: at x = \(0\)"),
        ("x[2]", 2, 1, "target: "),
        ("__import__('os')", 1, 1, "target: "),
    ],
)
def test_a_false_hypothesis_is_refused(read, target, d, lipschitz, message):
    with pytest.raises(InputError, match=message):
        check_target(read(TEXT).but(target=target, lipschitz=lipschitz, architecture=[d, 1]))


@pytest.mark.parametrize(
    ("target", "d", "lipschitz", "verdict"),
    [
        ("max(x)", 12, 1, Verdict.PROVED),
        ("norm2(x - 1/2)/4", 12, "1/4", Verdict.PROVED),
        ("mean(x)/2 + min(10^-30, 2*abs(x[0] - 1/3))", 12, 1, Verdict.UNKNOWN),
    ],
)
def test_in_high_dimensions_the_slope_is_proved_or_left_open(read, target, d, lipschitz, verdict):
    verdicts = check_target(read(TEXT).but(target=target, lipschitz=lipschitz, architecture=[d, 1]))
    assert verdicts["lipschitz"] is verdict
