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
from relucheck.kernel.rules.branches.circuit import Circuit, Flags, Floats, Indices, Level, Nodes
from relucheck.kernel.rules.branches.cuts import exact_top
from relucheck.kernel.rules.branches.relaxation import TINY, Planes, Relaxation
from relucheck.kernel.verdicts import Refusal
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import ZERO
from relucheck.language.expr import TRUE, conjuncts, make, substitute, var, variables
from relucheck.language.functions import REDUCTIONS

DUALS = {"norm1": np.inf, "norm2": 2, "norminf": 1}


class Lipschitz(NamedTuple):
    """Each body changes by at most `constant` times the `norm` of the step, in the box."""

    bodies: list[Expr]
    box: dict[Expr, tuple[fmpq, fmpq]]
    norm: str
    constant: fmpq

    @classmethod
    def of(cls, statement: Statement) -> "Lipschitz | None":
        """The bound that a statement asks for, if it has this shape. Its box holds those of x and y."""
        names = [var(name) for name in statement.variables]
        xs, ys, box = names[: len(names) // 2], names[len(names) // 2 :], box_of(statement.hypotheses)
        links, sides = conjuncts(statement.conclusion), [box.get(x, (None, None)) for x in names]
        if not xs or len(xs) != len(ys) or any(end is None for side in sides for end in side):
            return None
        if any(link.op != "le" or link.args[1] is not links[0].args[1] for link in links):
            return None
        right = links[0].args[1]
        scaled = right.op == "mul" and len(right.args) == 2 and right.args[0].op == "num"
        constant, length = (right.args[0].value, right.args[1]) if scaled else (fmpq(1), right)
        steps = [x - y for x, y in zip(xs, ys, strict=True)]
        norm = next((norm for norm in DUALS if REDUCTIONS[norm](steps) is length), None)
        changes = [
            term for link in links for left in link.args[:1] for term in (left.args if left.op == "max" else [left])
        ]
        if not norm or constant < ZERO or any(c.op != "abs" or c.args[0].op != "add" for c in changes):
            return None
        bodies = [make("add", *change.args[0].args[:-1]) for change in changes]
        for body, change in zip(bodies, changes, strict=True):
            moved = substitute(body, dict(zip(xs, ys, strict=True)))
            if -moved is not change.args[0].args[-1] or not set(variables(body)) <= {x.value for x in xs}:
                return None
        ends: list[Any] = [(*a, *b) for a, b in zip(sides, sides[len(xs) :], strict=False)]
        return cls(bodies, {x: (min(four), max(four)) for x, four in zip(xs, ends, strict=True)}, norm, constant)

    def circuit(self) -> Circuit:
        """One case for each body, with that body as its row."""
        forms = Layered(dict(self.box))
        box: Any = {next(iter(forms.of(x))): side for x, side in self.box.items()}
        if any(defined(body) is not TRUE for body in self.bodies) or any(a >= b for a, b in self.box.values()):
            raise Refusal("a Lipschitz bound needs a function that is defined everywhere, and a box that is not flat")
        circuit = Circuit(forms, [Case([Row(forms.of(body), True)], box) for body in self.bodies])
        if circuit.curved:
            raise Refusal("a Lipschitz bound by branch and bound needs a piecewise linear function")
        return circuit

    def holds_exactly(self, circuit: Circuit, node: Nodes, case: int) -> bool:
        """Whether the body is affine in one node, and not too steep there."""
        if ((node.low < 0) & (node.high > 0))[circuit.inputs :].any():
            return False
        affine = exact_top(circuit, node, case, circuit.cases[case][0].form, {})[1]
        slopes = [abs(affine.get(axis, ZERO)) for axis in circuit.axes]
        if self.norm == "norm2":
            return bool(sum((slope**2 for slope in slopes), ZERO) <= self.constant**2)
        return bool((max(slopes, default=ZERO) if self.norm == "norm1" else sum(slopes, ZERO)) <= self.constant)


def is_thin(circuit: Circuit, node: Nodes, case: int, tilts: Mapping[int, fmpq]) -> bool:
    """Whether the tilts show that one node is empty, or that it holds a first-level argument at one of its ends."""
    top, first = exact_top(circuit, node, case, {}, tilts)[0], range(len(circuit.atoms))[circuit.levels[2].columns]
    pinned = any(tilt and j in first and not node.low[j] < 0 < node.high[j] for j, tilt in tilts.items())
    return top < ZERO or (top == ZERO and pinned)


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

    def _is_tunable(self) -> bool:
        return False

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
