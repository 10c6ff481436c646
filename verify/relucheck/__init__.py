"""relucheck proves or refutes the claims of papers on ReLU networks. Each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

_HOMES = {
    "Certificate": "kernel",
    "Formula": "formula",
    "InputError": "errors",
    "Result": "proving",
    "Verdict": "kernel",
    "enclose": "formula",
    "prove": "proving",
    "replay": "proving",
}

__all__ = ["Certificate", "Formula", "InputError", "Result", "Verdict", "enclose", "prove", "replay"]

if TYPE_CHECKING:
    from relucheck.errors import InputError
    from relucheck.formula import Formula, enclose
    from relucheck.kernel import Certificate, Verdict
    from relucheck.proving import Result, prove, replay


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'relucheck' has no attribute {name!r}")
    return getattr(import_module(f"relucheck.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
