"""Finding papers: the built-in ones by name, and users' by file."""

import ast
import importlib
import importlib.util
import os
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext, redirect_stdout
from difflib import get_close_matches
from pathlib import Path

from relucheck.base.errors import InputError
from relucheck.base.imports import FromSource, Siblings, is_installed
from relucheck.claims.checking import explained
from relucheck.claims.paper import Paper
from relucheck.documents.files import is_document

PAPERS = ("overall-error", "classification")
"""What `relucheck run` checks by default."""
BUILT_IN = (*PAPERS, "constructions")


class PaperFile:
    """The built-in paper of a name, a document, or the papers that a Python file defines, which is run to load it."""

    def __init__(self, source: str) -> None:
        self._directory, self._siblings = os.getcwd(), None
        if source in BUILT_IN:
            self.papers: list[Paper] = [importlib.import_module(f"relucheck.papers.{source.replace('-', '_')}").paper]
            return
        if not source.endswith(".py") and is_document(source):
            from relucheck.claims.document import Document

            self.papers = [Document(source)]
            return
        path = Path(source).resolve()
        if not source.endswith(".py"):
            close = get_close_matches(source.lower(), BUILT_IN, 1)
            advice = (
                f"did you mean {close[0]}?"
                if close
                else f"name a .tex, .md or .py file, a folder, an archive, or one of {', '.join(BUILT_IN)}"
            )
            raise InputError(f"there is no paper {source!r:.100}: {advice}")
        if not path.is_file():
            raise InputError(f"{source}: no such file")
        self._siblings = Siblings(path.parent)
        name = f"relucheck_paper_{id(self)}"
        spec = importlib.util.spec_from_file_location(name, path, loader=FromSource(name, str(path)))
        assert spec and spec.loader
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            with self.in_use(), redirect_stdout(sys.stderr):
                refuse_hidden_siblings(path)
                spec.loader.exec_module(module)
                self._directory = os.getcwd()
        except (Exception, SystemExit) as error:
            raise InputError(f"{source} could not be loaded: {explained(error)}") from None
        self.papers = list(dict.fromkeys(value for value in vars(module).values() if isinstance(value, Paper)))
        if not self.papers:
            raise InputError(f"{source} defines no paper: it needs a line such as paper = relucheck.Paper('my-paper')")

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Its functions may import more of its modules, and read files from the directory that it chose."""
        with chdir(self._directory), self._siblings.in_use() if self._siblings else nullcontext():
            yield


def papers_at(source: str) -> list[Paper]:
    return PaperFile(source).papers


def refuse_hidden_siblings(path: Path) -> None:
    """An installed module wins over a file beside the paper. A paper that imports such a name may mean either."""
    for node in ast.walk(ast.parse(path.read_bytes(), path)):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        names += [node.module] if isinstance(node, ast.ImportFrom) and node.module and not node.level else []
        for name in (name.partition(".")[0] for name in names):
            beside = {path.with_name(f"{name}.py"), path.parent / name / "__init__.py"} - {path}
            if any(map(Path.is_file, beside)) and is_installed(name) and name not in ("relucheck", "relunet"):
                raise InputError(f"{name} is both an installed module and a file beside the paper: rename the file")
