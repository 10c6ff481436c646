"""Rule `branches`: a tree of cuts through the domain, in none of whose leaves the statement can fail.

The proof holds no bounds. The kernel computes them again in each node, and takes from the proof only:

- `splits`: for each node, the column that it is cut along, or -1 for a leaf. The roots come first, and the two parts
  of the k-th node that is cut follow at place 2k after them.
- `sums`: lines [node, case, weight, ...], each a sum of the case's rows that narrows or closes it.
- `exact`: lines [node, case, [weight, ...], {column: tilt}], each a cut in rational arithmetic that closes the case.
- `defined`: a proof that the conclusion is defined, if that is not plain.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.rules.branches.cases import failures
from relucheck.kernel.rules.branches.circuit import Circuit, Indices, Nodes, upward
from relucheck.kernel.rules.branches.cuts import Openings, excludes
from relucheck.kernel.rules.branches.relaxation import Relaxation
from relucheck.kernel.rules.branches.steepness import Derivative, Lipschitz, is_thin
from relucheck.kernel.rules.points import rational
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Link, Statement
from relucheck.language.expr import TRUE

_CIRCUITS: WeakKeyDictionary[Statement, Circuit | None] = WeakKeyDictionary()


def circuit_of(statement: Statement) -> Circuit | None:
    """The circuit of a statement, or None if it has no case in which to fail."""
    if statement not in _CIRCUITS:
        if bound := Lipschitz.of(statement):
            _CIRCUITS[statement] = bound.circuit()
        else:
            forms, cases = failures(statement)
            _CIRCUITS[statement] = Circuit(forms, cases) if cases else None
    return _CIRCUITS[statement]


def definedness(statement: Statement) -> Statement | None:
    """The statement that the conclusion is defined, unless that is plain."""
    needed = TRUE if Lipschitz.of(statement) else defined(statement.conclusion)
    return None if needed is TRUE else replace(statement, links=(Link("the conclusion is defined", needed),))


def check(statement: Statement, proof: Proof, subproof: Callable[[Statement, Proof], frozenset[str]]) -> Judgement:
    needed, circuit = definedness(statement), circuit_of(statement)
    rests_on = subproof(needed, proof["defined"]) if needed else frozenset[str]()
    if circuit is None:
        return Judgement(Verdict.PROVED, "by the normal form, with each hinge entered once", rests_on)
    tree = _Tree(circuit, Lipschitz.of(statement), proof)
    with np.errstate(all="ignore"):
        tree.close()
    leaves = int((tree.splits < 0).sum())
    arb = {"arb" for level in circuit.levels if level.op == "curve"}
    return Judgement(
        Verdict.PROVED, f"by branch and bound, with {leaves:,} lea{'ves' if leaves > 1 else 'f'}", rests_on | arb
    )


class _Tree:
    def __init__(self, circuit: Circuit, bound: Lipschitz | None, proof: Proof) -> None:
        self.circuit, self.bound, self.roots = circuit, bound, circuit.roots()
        try:
            self.splits = np.array(proof["splits"], dtype=np.intp).reshape(-1)
            sums = np.array(proof.get("sums", []), dtype=float).reshape(-1, 2 + circuit.members.shape[1])
            self.exact: dict[int, list[Any]] = {}
            for node, case, weights, tilts in proof.get("exact", []):
                cut = (list(map(rational, weights)), {int(column): rational(tilt) for column, tilt in tilts.items()})
                self.exact.setdefault(node, []).append((range(len(circuit.cases)).index(case), *cut))
        except (ValueError, OverflowError) as error:
            raise Refusal(f"the tree is malformed: {error!s:.80}") from None
        cut_before: Indices = np.cumsum(self.splits >= 0) - (self.splits >= 0)
        self.children = len(self.roots.low) + 2 * cut_before
        whole = len(self.splits) == len(self.roots.low) + 2 * (self.splits >= 0).sum()
        if not whole or self.splits.max() >= len(circuit.atoms) or not np.isfinite(sums).all():
            raise Refusal("the tree does not fit the statement")
        keys = sums[:, 0] * len(circuit.cases) + sums[:, 1]
        self.keys, self.weights = np.sort(keys), sums[np.argsort(keys), 2:]

    def close(self) -> None:
        pending = [(np.arange(len(self.roots.low)), self.roots)]
        while pending:
            ids, nodes = pending.pop()
            if len(ids) > (most := self.circuit.batch):
                pending.append((ids[most:], nodes.take(slice(most, None))))
                ids, nodes = ids[:most], nodes.take(slice(most))
            nodes = self._settled(ids, Relaxation(self.circuit, nodes))
            if (left := nodes.alive.any(axis=1)).any():
                ids, columns = ids[left], self.splits[ids[left]]
                if (columns < 0).any():
                    raise Refusal("the statement is not shown in one of the leaves")
                parts = (self.children[ids][:, None] + np.arange(2)).ravel()
                pending.append((parts, self.circuit.halves(nodes.take(left), columns)))

    def _settled(self, ids: Indices, bounds: Relaxation) -> Nodes:
        """The nodes without the cases that are closed in them."""
        circuit, bound = self.circuit, self.bound
        if bound:
            steep = ~(Derivative(bounds, bound.norm).steepness() <= -upward(-bound.constant))
            nodes = Nodes(bounds.low, bounds.high, bounds.alive & steep)
        else:
            openings = Openings(bounds)
            keys = ids[openings.nodes[which := openings.open]] * len(circuit.cases) + openings.cases[which]
            places = np.searchsorted(self.keys, keys)
            if (given := np.searchsorted(self.keys, keys, "right") > places).any():
                openings.cut(which[given], self.weights[places[given]])
            nodes = openings.remaining()
        for k, number in enumerate(ids.tolist() if self.exact else ()):
            for case, weights, tilts in self.exact.get(number, ()):
                node = nodes.take(k)
                if node.alive[case] and bound:
                    nodes.alive[k, case] = not (
                        is_thin(circuit, node, case, tilts) if tilts else bound.holds_exactly(circuit, node, case)
                    )
                elif node.alive[case]:
                    nodes.alive[k, case] = not excludes(circuit, node, case, weights, tilts)
        return nodes
