"""Replacing a file changes its content and nothing else."""

import os
import stat
import sys

import pytest
from typer.testing import CliRunner

import relunet as rn
from relucheck.cli import app
from relunet.files import write_atomically

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX permissions and links")


@pytest.mark.parametrize("mode", [0o600, 0o444, 0o664])
def test_convert_keeps_the_permissions_and_the_link(tmp_path, mode):
    source, real, link = (tmp_path / name for name in ("a.json", "b.json", "link.json"))
    rn.save(rn.maximum(2), source)
    link.symlink_to(real)
    assert CliRunner().invoke(app, ["convert", str(source), str(link)]).exit_code == 2 and not real.exists()
    real.write_text("old")
    real.chmod(mode)
    assert CliRunner().invoke(app, ["convert", str(source), str(link), "--force"]).exit_code == 0
    assert link.is_symlink() and rn.load(real) == rn.maximum(2) and stat.S_IMODE(real.stat().st_mode) == mode
    assert len(list(tmp_path.iterdir())) == 3


def test_a_new_file_follows_the_umask_and_may_have_a_long_name(tmp_path):
    (tmp_path / "usual").touch()
    write_atomically(path := tmp_path / ("n" * 255), "text")
    assert path.stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_the_owners_are_kept(tmp_path):
    if os.geteuid():
        pytest.skip("only root may give a file away")
    (path := tmp_path / "file").touch()
    os.chown(path, 1234, 5678)
    write_atomically(path, "text")
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


def test_a_loop_of_links_is_named(tmp_path):
    (path := tmp_path / "loop").symlink_to(path)
    with pytest.raises(OSError, match="loop"):
        write_atomically(path, "text")
