"""`Bound`: a declaration, with what can be computed from it."""

from collections.abc import Mapping
from typing import Any

from relucheck.bounds.evaluation import Evaluation, evaluated
from relucheck.bounds.model import Declaration
from relucheck.bounds.planning import Plan, planned


class Bound(Declaration):
    """A sum of named terms, which bounds some quantity wherever the hypotheses hold. See `Declaration`."""

    def evaluate(self, values: Mapping[str, Any], *, digits: int = 15) -> Evaluation:
        """Each term at these values. Raises `InputError` if a hypothesis fails."""
        return evaluated(self, values, digits)

    def plan(self, error: Any, values: Mapping[str, Any]) -> Plan:
        """The architecture and the resources that bring the bound down to `error` most cheaply."""
        return planned(self, error, values)
