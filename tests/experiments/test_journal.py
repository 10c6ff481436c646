import os

import pytest

from relucheck import InputError
from relucheck.experiments.journal import open_journal


def test_finished_work_is_kept_for_the_same_experiment_only(tmp_path):
    with open_journal(tmp_path, {"seed": 0, "l": (1, 1)}) as journal:
        journal.put("block", [0.1])
    with pytest.raises(InputError, match="differs in seed"), open_journal(tmp_path, {"seed": 1, "l": (1, 1)}):
        pass
    with open_journal(tmp_path, {"seed": 0, "l": (1, 1)}) as journal:
        assert journal.get("block") == [0.1]
    with open_journal(tmp_path, {"seed": 1}, overwrite=True) as journal:
        assert journal.get("block") is None


def test_overwrite_removes_only_the_networks_that_were_written(tmp_path):
    (tmp_path / "networks").mkdir()
    names = {"index.html", "networks/best-run-final.json", "networks/run-7.json", "networks/width-2-run-0.json"}
    for name in names:
        (tmp_path / name).write_text("kept")
    with pytest.raises(InputError, match="not this experiment's"), open_journal(tmp_path, {}):
        pass
    with open_journal(tmp_path, {}, overwrite=True) as journal:
        journal.put("width-2-run-0", {})
    assert all((tmp_path / name).exists() for name in names)
    with open_journal(tmp_path, {}, overwrite=True):
        assert {name for name in names if not (tmp_path / name).exists()} == {"networks/width-2-run-0.json"}


@pytest.mark.parametrize("length", [0, 1, 50, 100, 4096, 5000, 20_000])
def test_overwrite_starts_anew_from_a_truncated_journal(tmp_path, length):
    with open_journal(tmp_path, {}) as journal:
        journal.put("block", "x" * 30_000)
    os.truncate(tmp_path / "progress.sqlite", length)
    with open_journal(tmp_path, {"seed": 1}, overwrite=True) as journal:
        assert journal.names() == ["identity"]


def test_two_commands_cannot_share_a_folder(tmp_path):
    with open_journal(tmp_path, {}):
        for overwrite in (False, True):
            with pytest.raises(InputError, match="in use"), open_journal(tmp_path, {}, overwrite=overwrite):
                pass


def test_a_damaged_journal_is_named(tmp_path):
    (tmp_path / "progress.sqlite").write_text("not a database" * 20)
    with pytest.raises(InputError, match=r"progress\.sqlite.*--overwrite"), open_journal(tmp_path, {}):
        pass
