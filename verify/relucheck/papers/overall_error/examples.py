"""The controls of the results on suprema and on training, and the small models that refute them.

A model has finitely many outcomes. So a control leaves out that the starts are uniform, and its model meets all the
other hypotheses.
"""

from typing import Any

from relucheck import Control
from relucheck.papers.overall_error.setting import without


def weakened(statement: str, says: str) -> Control:
    """A false variant, less the hypotheses that no model can meet."""
    besides = " Besides, the starts are arbitrary." * ("uniform: " in statement)
    return Control(without(statement, "uniform", "separate"), says=says + besides)


def magnified(statement: str, also: str = "") -> Control:
    hypotheses, conclusion = statement.split(" => ")
    says = f"The bound is a million times smaller.{also}"
    return weakened(f"{hypotheses} => 10^6*{conclusion.split('; ')[-1]}", says)


def certain(**values: Any) -> dict[str, Any]:
    return {"joint law": [{"probability": 1, "values": values}]}


def coin(**others: Any) -> dict[str, Any]:
    """The label is a fair coin."""
    return {"joint law": [{"probability": "1/2", "values": {"Y": side, **others}} for side in (0, 1)]}


AFFINE = {"d": 1, "D": 1, "l": [1, 1], "W": 2, "P": 2, "dim": 2, "output": "w, t, x -> w*x + t"}
AFFINE_ERROR = "w, t -> (clip(t, 0, 1) - 1)^2"
_THETA = ", ".join(f"t{i}" for i in range(10))
_AT = "t6*relu(t0*{0} + t3) + t7*relu(t1*{0} + t4) + t8*relu(t2*{0} + t5) + t9"
_MISS = f"clip({_AT.format(0)}, 0, 1) - 1"
SHALLOW = {"d": 1, "D": 2, "l": [1, 3, 1], "W": 4, "P": 10, "dim": 10, "output": f"{_THETA}, x -> {_AT.format('x')}"}
RUN = SHALLOW | {"K": 1, "M": 1, "N": 1, "c": 2, "f": 1}
SQUARED = {"a": 0, "b": 1, "u": 0, "v": 1, "beta": 2, "p": 1, "allowed": 1, "error": f"{_THETA} -> ({_MISS})^2"}
ABSOLUTE = {"least": 3, "deviation": f"{_THETA} -> abs({_MISS})"}
STUCK = {"xi": 0, "zeta": 0, "kappa": 1, "nu": 0}
"""The one input is 0. The run stays at the network 0, while the target is 1."""
ON_ANY_CUBE = RUN | SQUARED | certain(**STUCK, Y=1)
ON_THE_UNIT_CUBE = RUN | ABSOLUTE | {"allowed": 1} | certain(**STUCK, Y=1)
WITH_STEPS = {"gamma": 1} | certain(**STUCK, Y=1, G=0)
