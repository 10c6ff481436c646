import pytest

from relucheck import Document

PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amsthm}
\newcommand{\R}{\mathbb{R}}\newcommand{\N}{\mathbb{N}}\newcommand{\E}{\mathbb{E}}
\newtheorem{lemma}{Lemma}\newtheorem{assumption}{Assumption}\newtheorem{definition}{Definition}
\begin{document}
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RELUCHECK_TRACEBACK", "1")


@pytest.fixture
def document(tmp_path):
    """Writes a paper with this body, which begins on line 6, and reads it."""

    def written(body, name="paper.tex"):
        (tmp_path / name).write_text(PREAMBLE + body + "\n\\end{document}\n", encoding="utf-8")
        return Document(name)

    return written


@pytest.fixture
def results(document):
    return lambda body: list(document(body).check())
