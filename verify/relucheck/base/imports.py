"""Keeping apart the modules that lie beside different papers.

Python has one table of modules, so the second paper to import `nets` would get the first paper's.
"""

import site
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType


class FromSource(SourceFileLoader):
    """Python's cached bytecode misses an edit that keeps the file's size and is made within a second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


def is_installed(name: str) -> bool:
    """Whether a top-level name belongs to Python or to an installed package, which a paper's files must not hide."""
    if name in sys.stdlib_module_names or name in ("relucheck", "relunet", "__main__", "__mp_main__"):
        return True
    found = PathFinder.find_spec(name, [*site.getsitepackages(), site.getusersitepackages()])
    return bool(found and found.loader)


class Siblings:
    """The modules in a paper's folder, and in the folders that the paper adds to `sys.path`.

    They stay importable after `in_use`, until another paper's take their place.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = [str(folder)]
        """Its entries of `sys.path`, in their order."""
        self._borrowed = False
        """Whether the folder was in `sys.path` anyway."""
        self._modules: dict[str, ModuleType] = {}
        self._path_before: list[str] | None = None

    @contextmanager
    def in_use(self) -> Iterator[None]:
        if self not in sys.meta_path:
            self.withdraw_all()
            sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
            self._borrowed, k = str(self.folder) in sys.path, self._path.index(str(self.folder))
            sys.path[:] = [*self._path[:k], *sys.path, *self._path[k + self._borrowed :]]
            sys.modules.update(self._modules)
        names = {path.name.partition(".")[0] for path in self.folder.iterdir()} & sys.modules.keys()
        _unload({name for name in names if self.provides(name) and self.folder not in _homes(name)})
        self._path_before = list(sys.path)
        try:
            yield
        finally:
            self._path, self._path_before = self._entries(), None

    @staticmethod
    def withdraw_all() -> None:
        """Put away the modules and folders of the paper that was last in use."""
        for last in [finder for finder in sys.meta_path if isinstance(finder, Siblings)]:
            folders = last._folders()
            own = {name for name in list(sys.modules) if "." not in name and not folders.isdisjoint(_homes(name))}
            last._modules = _unload({name for name in own if not is_installed(name)})
            added = set(last._path) - ({str(last.folder)} if last._borrowed else set())
            sys.path[:] = [entry for entry in sys.path if entry not in added]
            sys.meta_path.remove(last)

    def provides(self, name: str) -> bool:
        return bool(PathFinder.find_spec(name, [str(self.folder)])) and not is_installed(name)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """Python's own search, with the paper's folder before any that the paper did not ask for."""
        if is_installed(name.partition(".")[0]):
            return None
        spec = PathFinder.find_spec(name, path or self._entries())
        if spec and spec.origin is None:  # A folder without __init__.py yields to a real module, as in Python.
            if (other := PathFinder.find_spec(name, path)) and other.origin:
                return None
            spec.submodule_search_locations = list(spec.submodule_search_locations or ())
        elif spec and spec.origin and type(spec.loader) is SourceFileLoader:
            if self._folders().isdisjoint(Path(spec.origin).resolve().parents):
                return None
            spec.loader = FromSource(name, spec.origin)
        return spec

    def _entries(self) -> list[str]:
        before = sys.path if self._path_before is None else self._path_before
        entries = [entry for entry in sys.path if entry in self._path or entry not in before]
        return list(dict.fromkeys([*entries, str(self.folder)]))

    def _folders(self) -> set[Path]:
        return {Path(entry).resolve() for entry in self._entries()}


def _homes(name: str) -> list[Path]:
    """The folders in which a loaded top-level module or package was found."""
    spec = getattr(sys.modules[name], "__dict__", {}).get("__spec__")
    places = spec and (spec.submodule_search_locations or ([spec.origin] if spec.has_location else []))
    return [Path(place).parent.resolve() for place in places or ()]


def _unload(names: set[str]) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in names}
