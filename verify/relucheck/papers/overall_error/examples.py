"""The controls of the results on suprema and on training, and the small models that refute them.

A model has finitely many outcomes and gives each function by a formula. So a control leaves out that the starts are
uniform and that `output` comes from `network`, and its model meets all the other hypotheses.
"""

from typing import Any

from relucheck import Control
from relucheck.papers.overall_error.setting import without

_LEFT_OUT = {"realization": "`output` is any function", "uniform": "the starts are arbitrary"}


def weakened(statement: str, says: str) -> Control:
    """A false variant, less the hypotheses that no model can meet."""
    besides = " and ".join(text for name, text in _LEFT_OUT.items() if f"{name}: " in statement)
    return Control(without(statement, *_LEFT_OUT, "separate"), says=says + f" Besides, {besides}." * bool(besides))


def magnified(statement: str) -> Control:
    hypotheses, conclusion = statement.split(" => ")
    return weakened(f"{hypotheses} => 10^6*{conclusion.split('; ')[-1]}", "The bound is a million times smaller.")


def certain(**values: Any) -> dict[str, Any]:
    return {"joint law": [{"probability": 1, "values": values}]}


def coin(**others: Any) -> dict[str, Any]:
    """The label is a fair coin."""
    return {"joint law": [{"probability": "1/2", "values": {"Y": side, **others}} for side in (0, 1)]}


AFFINE = {"d": 1, "D": 1, "l": [1, 1], "W": 2, "P": 2, "dim": 2, "output": "t, x -> t[0]*x[0] + t[1]"}
ARCHITECTURE = {"d": 1, "D": 2, "l": [1, 3, 1], "W": 4, "P": 10, "dim": 10}
_AT = "t[6]*relu(t[0]*{0} + t[3]) + t[7]*relu(t[1]*{0} + t[4]) + t[8]*relu(t[2]*{0} + t[5]) + t[9]"
_MISS = f"clip({_AT.format(0)}, 0, 1) - 1"
RUN = ARCHITECTURE | {"K": 1, "M": 1, "N": 1, "c": 2, "f": 1, "output": f"t, x -> {_AT.format('x[0]')}"}
SQUARED = {"a": 0, "b": 1, "u": 0, "v": 1, "beta": 2, "p": 1, "allowed": 1, "error": f"t -> ({_MISS})^2"}
ABSOLUTE = {"least": 3, "deviation": f"t -> abs({_MISS})"}
STUCK = {"xi": 0, "zeta": 0, "kappa": 1, "nu": 0}
"""The one input is 0. The run stays at the network 0, while the target is 1."""
ON_ANY_CUBE = RUN | SQUARED | certain(**STUCK, Y=1)
ON_THE_UNIT_CUBE = RUN | ABSOLUTE | {"allowed": 1} | certain(**STUCK, Y=1)
WITH_STEPS = {"gamma": 1} | certain(**STUCK, Y=1, G=0)
