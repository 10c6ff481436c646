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


def test_other_results_are_left_alone_and_other_files_even_by_overwrite(tmp_path):
    (tmp_path / "networks").mkdir()
    for name in ("index.html", "notes.txt", "networks/mine.json", "networks/run-0.json"):
        (tmp_path / name).write_text("kept")
    with pytest.raises(InputError, match="not this experiment's"), open_journal(tmp_path, {}):
        pass
    assert len(list(tmp_path.rglob("*.*"))) == 4
    with open_journal(tmp_path, {}, overwrite=True):
        pass
    assert {path.name for path in tmp_path.rglob("*.*")} == {"notes.txt", "mine.json", "progress.sqlite"}


def test_two_commands_cannot_share_a_folder(tmp_path):
    with open_journal(tmp_path, {}), pytest.raises(InputError, match="in use"), open_journal(tmp_path, {}):
        pass


def test_a_damaged_journal_is_named(tmp_path):
    (tmp_path / "progress.sqlite").write_text("not a database" * 20)
    with pytest.raises(InputError, match=r"progress\.sqlite"), open_journal(tmp_path, {}):
        pass
