"""Lipschitz bounds: `abs(g(x) - g(y)) <= c*norm1(x - y)`, for a piecewise linear g on a box, and other norms.

It is enough to bound the derivative in each unit direction at almost every point of the box. There each hinge passes
its argument's derivative on, or gives 0, so the derivative is the same circuit with gates in the place of hinges.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.arithmetic.hinge_forms import box_of
from relucheck.kernel.rules.branches.cases import Case, Layered, Row
from relucheck.kernel.rules.branches.circuit import Circuit, Flags, Floats, Indices, Level, Nodes, upward
from relucheck.kernel.rules.branches.cuts import exact_top
from relucheck.kernel.rules.branches.lines import TINY
from relucheck.kernel.rules.branches.relaxation import Planes, Relaxation
from relucheck.kernel.verdicts import Refusal
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import ONE, ZERO
from relucheck.language.expr import TRUE, conjuncts, make, substitute, var, variables
from relucheck.language.functions import REDUCTIONS

DUALS: dict[str, Any] = {"norm1": np.inf, "norm2": 2, "norminf": 1}


class Lipschitz(NamedTuple):
    """Each body changes by at most `constant` times the `norm` of the step, in the box."""

    bodies: list[Expr]
    box: dict[Expr, tuple[fmpq, fmpq]]
    norm: str
    constant: fmpq

    @classmethod
    def of(cls, statement: Statement) -> "Lipschitz | None":
        """The bound that a statement asks for, if it has this shape. Its box holds those of x and y."""
        names, box = list(map(var, statement.variables)), box_of(statement.hypotheses)
        moved = dict(zip(names[: len(names) // 2], names[len(names) // 2 :], strict=False))
        ends: dict[Expr, Any] = {x: (*box.get(x, (None,)), *box.get(y, (None,))) for x, y in moved.items()}
        if not ends or any(end is None for four in ends.values() for end in four):
            return None
        links = conjuncts(statement.conclusion)
        if any(link.op != "le" or link.args[1] is not links[0].args[1] for link in links):
            return None
        right = links[0].args[1]
        scaled = right.op == "mul" and len(right.args) == 2 and right.args[0].op == "num"
        constant, length = (right.args[0].value, right.args[1]) if scaled else (ONE, right)
        norm = next((norm for norm in DUALS if REDUCTIONS[norm]([x - y for x, y in moved.items()]) is length), None)
        changes = [c for link in links for c in (link.args[0].args if link.args[0].op == "max" else link.args[:1])]
        if not norm or constant < ZERO or any(c.op != "abs" or c.args[0].op != "add" for c in changes):
            return None
        bodies = [make("add", *change.args[0].args[:-1]) for change in changes]
        shaped = all(-substitute(g, moved) is c.args[0].args[-1] for g, c in zip(bodies, changes, strict=True))
        if not shaped or not moved.keys() >= set(map(var, variables(*bodies))):
            return None
        return cls(bodies, {x: (min(four), max(four)) for x, four in ends.items()}, norm, constant)

    def cases(self) -> tuple[Layered, list[Case]]:
        """One case for each body, with that body as its row."""
        forms = Layered(dict(self.box))
        box: Any = {next(iter(forms.of(x))): side for x, side in self.box.items()}
        if any(defined(body) is not TRUE for body in self.bodies) or any(a >= b for a, b in self.box.values()):
            raise Refusal("a Lipschitz bound needs a function that is defined everywhere, and a box that is not flat")
        if any(forms.is_curved(forms.of(body)) for body in self.bodies):
            raise Refusal("a Lipschitz bound by branch and bound needs a piecewise linear function")
        return forms, [Case([Row(forms.of(body), True)], box) for body in self.bodies]

    def remaining(self, bounds: Relaxation, steepness: Floats) -> Nodes:
        """The nodes with the cases that may be too steep in them."""
        return Nodes(bounds.low, bounds.high, bounds.alive & ~(steepness <= -upward(-self.constant)))

    def holds_exactly(self, circuit: Circuit, node: Nodes, case: int, _: Any, tilts: Mapping[int, fmpq]) -> bool:
        """Whether the body is affine in one node and not too steep there, or the tilts show that it has no volume."""
        undecided = (node.low < 0) & (node.high > 0)
        top, affine = exact_top(circuit, node, case, {} if tilts else circuit.cases[case][0].form, tilts)
        if tilts:  # A sum that is 0 everywhere, and at most 0 term by term, holds each tilted argument at an end.
            first = range(len(circuit.atoms))[circuit.levels[2].columns]
            return top < ZERO or (top == ZERO and any(t and j in first and not undecided[j] for j, t in tilts.items()))
        slopes = [abs(affine.get(axis, ZERO)) for axis in circuit.axes]
        size = max(slopes, default=ZERO) if self.norm == "norm1" else sum((s ** DUALS[self.norm] for s in slopes), ZERO)
        return not undecided[circuit.inputs :].any() and size <= self.constant ** (2 if self.norm == "norm2" else 1)


class Derivative(Relaxation):
    """Bounds on the derivatives in the nodes. Its variables are the entries of a direction in the unit ball."""

    def __init__(self, bounds: Relaxation, norm: str) -> None:
        circuit, self.dual = bounds.circuit, DUALS[norm]
        self.on, self.off = bounds.low >= 0, (bounds.high <= 0) & (bounds.low < 0)
        high = np.full(bounds.low.shape, np.inf)
        high[:, 0], high[:, 1 : circuit.inputs] = 0, 1
        super().__init__(circuit, Nodes(-high, high, bounds.alive))

    def _unsettled(self, level: Level, low: Floats, high: Floats) -> Flags:
        return ~(self.on | self.off)[:, level.columns]

    def _between(self, level: Level, low: Floats, high: Floats) -> Any:
        """An undecided gate gives z or 0, which is within |z|/2 of z/2."""
        on, off, size = self.on[:, level.columns], self.off[:, level.columns], np.maximum(abs(low), abs(high))
        slope, stray = np.where(on, 1.0, np.where(off, 0.0, 0.5)), np.where(on | off, 0.0, size / 2)
        return slope, slope, -stray, stray, -size * ~off, size * ~off

    def top(self, planes: Planes, nodes: Indices) -> Floats:
        length = np.linalg.norm(planes.slopes[:, 1:], self.dual, axis=1) if self.circuit.axes else 0.0
        top = (length + abs(planes.offset)) * (1 + self.rounding) + TINY**0.5
        return np.where(np.isfinite(top), top, np.inf)

    def steepness(self) -> Floats:
        """For each node and case, a bound on the norm of the gradient. It is 0 where the case is closed."""
        last, (nodes, cases) = len(self.circuit.levels) - 1, np.nonzero(self.alive)
        self.interval(last)
        bounds = np.zeros(self.alive.shape)
        bounds[nodes, cases] = self.top(self.of_atoms(last, nodes, self.circuit.members[cases, 0], 1.0), nodes)
        return bounds
