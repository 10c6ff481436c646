"""VNN-LIB properties, and their verdicts as result files of the VNN-COMP competition."""

import math
import os
from decimal import Context, Decimal
from typing import TYPE_CHECKING

from flint import fmpq

from relucheck.api.proving import Result
from relucheck.base.errors import InputError
from relucheck.kernel import Verdict
from relucheck.language.vnnlib import Translation, translated

if TYPE_CHECKING:
    from relunet import Network

MAX_BYTES = 2**24


class Property(Translation):
    """A property of one network. `prove(p.statement, p.given)` decides it."""

    def answer(self, result: Result, timed_out: bool = False) -> str:
        """The text of a result file: unsat, sat with the inputs and outputs, timeout, unknown or error."""
        if result.verdict is not Verdict.REFUTED or result.witness is None:
            others = {Verdict.PROVED: "unsat", Verdict.UNKNOWN: "timeout" if timed_out else "unknown"}
            return others.get(result.verdict, "error") + "\n"
        x = list(map(fmpq, result.witness["X"]))
        values = {"X": list(map(_decimal, x)), "Y": list(map(_decimal, self.network.at(x)))}
        if self.tensors:
            blocks = ([t.title, *values[t.vector][t.start : t.start + math.prod(t.shape)]] for t in self.tensors)
            return "\n".join(["sat", *(line for block in blocks for line in block), ""])
        pairs = (f"({name}_{i} {value})" for name, vector in values.items() for i, value in enumerate(vector))
        return "sat\n(" + "\n ".join(pairs) + ")\n"


def _decimal(x: fmpq) -> str:
    return f"{Context(prec=25).divide(Decimal(str(x.p)), Decimal(str(x.q))):f}"


def read(text: str, network: "Network") -> Property:
    """The property in a text, for this network."""
    return Property(**vars(translated(text, network)))


def load(path: str | os.PathLike[str], network: "Network") -> Property:
    """Read a .vnnlib file, which may be gzipped."""
    from relunet.formats.files import read_bytes

    data = read_bytes(path)
    try:
        if len(data) > MAX_BYTES:
            raise InputError(f"a property has at most {MAX_BYTES:,} bytes")
        return read(data.decode("utf-8-sig", "replace"), network)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
