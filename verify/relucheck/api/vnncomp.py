"""The verdict on a VNN-LIB property, as a result file of the VNN-COMP competition."""

import math
from decimal import Context, Decimal

from flint import fmpq

from relucheck.api.proving import Result
from relucheck.kernel import Verdict
from relucheck.language.vnnlib import Property


def answer(prop: Property, result: Result, timed_out: bool = False) -> str:
    """unsat, sat with the inputs and outputs, timeout, unknown or error."""
    if result.verdict is not Verdict.REFUTED or result.witness is None:
        others = {Verdict.PROVED: "unsat", Verdict.UNKNOWN: "timeout" if timed_out else "unknown"}
        return others.get(result.verdict, "error") + "\n"
    x = list(map(fmpq, result.witness["X"]))
    values = {"X": list(map(_decimal, x)), "Y": list(map(_decimal, prop.network.at(x)))}
    if prop.tensors:
        blocks = ([t.title, *values[t.vector][t.start : t.start + math.prod(t.shape)]] for t in prop.tensors)
        return "\n".join(["sat", *(line for block in blocks for line in block), ""])
    pairs = (f"({name}_{i} {value})" for name, vector in values.items() for i, value in enumerate(vector))
    return "sat\n(" + "\n ".join(pairs) + ")\n"


def _decimal(x: fmpq) -> str:
    return f"{Context(prec=25).divide(Decimal(str(x.p)), Decimal(str(x.q))):f}"
