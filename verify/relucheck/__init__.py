"""relucheck proves or refutes the claims of papers on ReLU networks. Each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from relucheck.claims import Control as Control
    from relucheck.claims import Evidence as Evidence
    from relucheck.claims import Paper as Paper
    from relucheck.claims import Section as Section
    from relucheck.errors import InputError as InputError
    from relucheck.exhibits import Plot as Plot
    from relucheck.exhibits import Polygon as Polygon
    from relucheck.exhibits import Series as Series
    from relucheck.exhibits import Table as Table
    from relucheck.formula import Formula as Formula
    from relucheck.formula import enclose as enclose
    from relucheck.kernel import Certificate as Certificate
    from relucheck.kernel import Verdict as Verdict
    from relucheck.pictures import diagram as diagram
    from relucheck.pictures import graph as graph
    from relucheck.proving import Result as Result
    from relucheck.proving import prove as prove
    from relucheck.proving import replay as replay

_NAMES = {
    "claims": ("Control", "Evidence", "Paper", "Section"),
    "errors": ("InputError",),
    "exhibits": ("Plot", "Polygon", "Series", "Table"),
    "formula": ("Formula", "enclose"),
    "kernel": ("Certificate", "Verdict"),
    "pictures": ("diagram", "graph"),
    "proving": ("Result", "prove", "replay"),
}


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    for module, names in _NAMES.items():
        if name in names:
            return getattr(import_module(f"relucheck.{module}"), name)
    raise AttributeError(f"module 'relucheck' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(name for names in _NAMES.values() for name in names)
