"""What a bound says of training runs."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

from relucheck.base.errors import InputError


class Quantity(NamedTuple):
    """Something that is certified of the network that a run selects."""

    words: str
    power: int
    """It is at most this power of the length of the range."""
    bounds_l1: bool = True
    """Whether the L1 error to that power is at most the quantity."""


QUANTITIES = {
    "L1": Quantity("L1 error", 1),
    "L2": Quantity("L2 error", 1),
    "squared L2": Quantity("squared L2 error", 2),
    "sup": Quantity("sup error", 1),
    "risk": Quantity("risk", 2),
    "empirical risk": Quantity("empirical risk", 2, bounds_l1=False),
    "gap": Quantity("gap between risk and empirical risk", 2, bounds_l1=False),
}
SWEPT = ("restarts", "samples", "steps", "width", "depth")


@dataclass(frozen=True)
class Training:
    """Ties a bound to experiments. By default the bound is on the expectation of `error`, a key of `QUANTITIES`.

    - `values`: for each parameter, a number, an expression in the keys of the experiment, or a function of it. No
      parameter is matched by its name, since one paper's N is another's M.
    - `requires`: the hypotheses that are not on numbers: each in words, with a function that tests it on an experiment.
    - `moment`: an expression p in the parameters, if the bound is on the p-th norm of the error.
    - `probability`: an expression in the parameters, if the bound holds with at least that probability.
    - `rates`: for a swept setting, the slope that is predicted for the L1 error, where a logarithm hides it.
    """

    error: str
    values: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    requires: Mapping[str, Callable[[Any], object]] = field(default_factory=dict)
    moment: str | int = 1
    probability: str | int | None = None
    rates: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (isinstance(self.error, str) and self.error in QUANTITIES):
            raise InputError(f"a bound's error is one of {', '.join(QUANTITIES)}; got {self.error!r:.60}")
        if not isinstance(self.values, Mapping):
            raise InputError("values maps parameters to what they are in an experiment, such as {'n': 'samples'}")
        if not (isinstance(self.requires, Mapping) and all(map(callable, self.requires.values()))):
            raise InputError("requires maps words to tests, such as {'there must be no noise': lambda e: not e.noise}")
        if self.probability is not None and self.moment != 1:
            raise InputError("a bound is on a moment, or it holds with a probability: give one or the other")
        if not (isinstance(self.rates, Mapping) and set(self.rates) <= set(SWEPT)):
            raise InputError(f"rates maps some of {', '.join(SWEPT)} to slopes")
