"""Rule `branches`: a tree of cuts through the domain, in none of whose leaves the statement can fail.

The proof holds no bounds. The kernel computes them again in each node, and takes from the proof only:

- `splits`: for each node, the column that it is cut along, or -1 for a leaf. The roots come first, and the two parts
  of the k-th node that is cut follow at place 2k after them.
- `sums`: lines [node, case, weight, ...], in rising order. Each is a sum of the case's rows that narrows or closes it.
- `exact`: lines [node, case, [weight, ...], {column: tilt}], each a cut in rational arithmetic that closes the case.
- `defined`: a proof that the conclusion is defined, if that is not plain.

A proof with `nodes` in place of the first three states its bounds instead: see `stated`.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.choices import rational
from relucheck.kernel.rules.branches.cases import failures
from relucheck.kernel.rules.branches.circuit import Circuit, Indices, Nodes, indices
from relucheck.kernel.rules.branches.cuts import Openings, excludes
from relucheck.kernel.rules.branches.relaxation import Relaxation
from relucheck.kernel.rules.branches.stated import StatedTree
from relucheck.kernel.rules.branches.steepness import Derivative, Lipschitz
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Link, Statement
from relucheck.language.expr import TRUE

_CIRCUITS: WeakKeyDictionary[Statement, Circuit | None] = WeakKeyDictionary()


def circuit_of(statement: Statement) -> Circuit | None:
    """The circuit of a statement, or None if it has no case in which to fail."""
    if statement not in _CIRCUITS:
        forms, cases = bound.cases() if (bound := Lipschitz.of(statement)) else failures(statement)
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
    bound, arb = Lipschitz.of(statement), {"arb" for level in circuit.levels if level.op == "curve"}
    try:
        with np.errstate(all="ignore"):
            tree = StatedTree(circuit, proof) if "nodes" in proof and not bound else _Tree(circuit, bound, proof)
            leaves = tree.close()
    except (ValueError, TypeError, OverflowError) as error:
        raise Refusal(f"the tree is malformed: {error!s:.80}") from None
    detail = f"by branch and bound, with {leaves:,} {'leaves' if leaves > 1 else 'leaf'}"
    return Judgement(Verdict.PROVED, detail, rests_on | arb)


class _Tree:
    def __init__(self, circuit: Circuit, bound: Lipschitz | None, proof: Proof) -> None:
        self.circuit, self.bound, self.roots = circuit, bound, circuit.roots()
        sums, cuts = proof.get("sums", []), proof.get("exact", [])
        self.splits = indices(proof["splits"], -1, len(circuit.atoms))
        self.children = len(self.roots.low) + 2 * np.append(0, np.cumsum(self.splits >= 0))
        self.keys = self._keys(sums)
        self.weights = np.array([line[2:] for line in sums], dtype=float).reshape(len(sums), circuit.members.shape[1])
        self.exact: dict[int, list[Any]] = {}
        self._keys(cuts)
        for node, case, weights, tilts in cuts:
            tilts = {int(column): rational(tilt) for column, tilt in dict(tilts).items()}
            self.exact.setdefault(node, []).append((case, list(map(rational, weights)), tilts))
        if len(self.splits) != self.children[-1] or (np.diff(self.keys) <= 0).any():
            raise ValueError("it has too many or too few nodes, or its sums are out of order")

    def _keys(self, lines: list[Any]) -> Indices:
        """One number for each line's node and case, which must exist."""
        nodes, cases = len(self.splits), len(self.circuit.cases)
        return indices([node for node, *_ in lines], 0, nodes) * cases + indices([c for _, c, *_ in lines], 0, cases)

    def close(self) -> int:
        """Check each node, and count the leaves."""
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
        return int((self.splits < 0).sum())

    def _settled(self, ids: Indices, bounds: Relaxation) -> Nodes:
        """The nodes without the cases that are closed in them."""
        if self.bound:
            nodes = self.bound.remaining(bounds, Derivative(bounds, self.bound.norm).steepness())
        else:
            openings = Openings(bounds)
            keys = ids[openings.nodes[which := openings.open]] * len(self.circuit.cases) + openings.cases[which]
            places = np.searchsorted(self.keys, keys)
            if (given := np.searchsorted(self.keys, keys, "right") > places).any():
                openings.cut(which[given], self.weights[places[given]])
            nodes = openings.remaining()
        closes = self.bound.holds_exactly if self.bound else excludes
        for k, number in enumerate(ids.tolist() if self.exact else ()):
            for case, weights, tilts in self.exact.get(number, ()):
                if nodes.alive[k, case] and closes(self.circuit, nodes.take(k), case, weights, tilts):
                    nodes.alive[k, case] = False
        return nodes
