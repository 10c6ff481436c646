import subprocess
import sys

import pytest


@pytest.fixture
def python(tmp_path):
    """Runs Python in a fresh process, in an empty folder."""
    return lambda *args: subprocess.run([sys.executable, *args], cwd=tmp_path, capture_output=True, text=True)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    from typer.testing import CliRunner

    from relucheck.cli import app

    monkeypatch.chdir(tmp_path)
    return lambda *args: CliRunner().invoke(app, args)
