"""What `run` and `init` write, and where."""

import html
import json
import re
import shlex
from pathlib import Path

import pytest

PAPER = "from relucheck import Paper\npaper = Paper('p')\npaper.claim('a', '1 < 2')\n"


def test_the_command_for_one_claim_leaves_the_full_report(cli, tmp_path):
    Path("p.py").write_text(PAPER + "paper.claim('b', '1 < 3')")
    assert cli("run", str(tmp_path / "p.py"), "--jobs", "1").exit_code == 0
    page = Path("reports/latest/index.html").read_text("utf-8")
    assert str(tmp_path) not in page
    _, *command = shlex.split(html.unescape(re.search(">(relucheck run .*?)</pre>", page)[1]))
    for arguments in (command, ["run", "p.py", "--only", "a"]):
        assert cli(*arguments).exit_code == 0
        assert Path("reports/latest/index.html").read_text("utf-8") == page
    assert len(json.loads(Path("reports/selection/results.json").read_text())["claims"]) == 1


@pytest.mark.parametrize(
    "options",
    [
        ["--out", "p.py/report"],
        ["--out", "taken"],
        ["--baseline", "p.py/b.json", "--update-baseline"],
        ["--baseline", "o/results.json", "--update-baseline", "--out", "o"],
        ["--only", "remark"],
    ],
)
def test_a_bad_option_is_found_before_the_work(cli, options):
    began = "paper.claim('b', 'n > 0', compute=lambda: {'n': open('began', 'w').write('.')})\n"
    Path("p.py").write_text(PAPER + began + "paper.note('remark', 'A remark.')")
    Path("taken").mkdir()
    Path("taken/certificates").touch()
    assert cli("run", "p.py", *options).exit_code == 2 and not Path("began").exists()


def test_the_verdicts_outlive_a_failing_write(cli):
    Path("p.py").write_text(PAPER + "paper.claim('b', 'n > 1', compute=lambda: {'n': open('o', 'w').write('.')})")
    done = cli("run", "p.py", "--out", "o", "--jobs", "1")
    assert done.exit_code == 2 and "p/a: proved" in done.stdout and "p/b: refuted" in done.stdout


def test_a_failing_assert_shows_the_witness(python):
    done = python("-c", PAPER + "paper.claim('b', 'x in [0, 5] => abs(x - 3) > 0')\nassert paper.check()")
    assert "at x = 3" in done.stderr and "AssertionError" in done.stderr


def test_init_in_a_subfolder_writes_the_workflow_at_the_top(cli, tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    (tmp_path / "papers/one").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "papers/one")
    assert cli("init").exit_code == 0
    workflow = (tmp_path / ".github/workflows/relucheck-papers-one.yml").read_text()
    assert 'working-directory: "papers/one"' in workflow and 'path: "papers/one/report"' in workflow
    assert [path.name for path in Path().iterdir()] == ["my_paper.py"]


def test_the_workers_train_on_the_device_that_is_named(cli, monkeypatch):
    monkeypatch.setenv("RELUCHECK_DEVICE", "cuda:99")
    chosen = "lambda: {'n': len(__import__('relunet.training').training.choose_device())}"
    Path("p.py").write_text(PAPER + f"paper.claim('b', 'n == 3', compute={chosen})")
    assert cli("run", "p.py", "--jobs", "1", "--device", "cpu").exit_code == 0
    refused = cli("run", "p.py", "--device", "cuda:99")
    assert refused.exit_code == 2 and "error: there is no device cuda:99" in refused.stderr
