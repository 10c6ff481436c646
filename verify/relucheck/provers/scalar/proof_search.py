"""The search for a proof: a tree of goals, in which each way forward gets a share of the work by its promise.

A move is dropped as soon as a sample point shows one of its goals to be false. That makes guessing cheap, so the
tactics may propose many steps that lose information.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle

from relucheck.base import budget
from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.language.arithmetic import TooLarge
from relucheck.provers.scalar.goals import Goal
from relucheck.provers.scalar.hunt import Hunt
from relucheck.provers.scalar.sample_values import Samples
from relucheck.provers.scalar.sketches import EVIDENT, Move, Sketch

Tactic = Callable[[Goal], Iterable[Move]]

FORCED = -100.0
"""The handicap of a move that loses nothing. No other tactic is then tried on that goal, unless the move fails."""
QUANTUM = 12_000
DOUBT = 150_000
PATIENCE = (0.6, 0.6, 0.6, 1.3, 0.6, 1.3)
"""The bits of promise that a move loses as its work doubles. A low one goes deep, and they take turns."""
MAX_DEPTH = 90


@dataclass(eq=False)
class _Branch:
    handicap: float
    sketch: Sketch
    nodes: list["_Node"]
    spent: float = 0

    def score(self, patience: float) -> float:
        open_ = sum([2 ** min(node.size, 200) for node in self.nodes if not node.proof])
        return self.handicap + math.log2(open_ or 1e-9) + patience * math.log2(1 + self.spent / QUANTUM)


class _Node:
    def __init__(self, goal: Goal) -> None:
        self.goal, self.branches, self.tried = goal, list[_Branch](), 0
        self.proof = EVIDENT if goal.context.evident(goal.formula) else None
        self.size = 0.0 if self.proof else goal.size
        self.tested = self.dead = self.false = self.doubted = False
        self.spent = 0.0


class ProofSearch:
    def __init__(self, root: Sequent, tactics: Sequence[tuple[float, Tactic]], first: Iterable[Move] = ()) -> None:
        """`tactics` are in the order of their handicaps. `first` are further moves for the root."""
        self.tactics, self.patiences, self.patience = tactics, cycle(PATIENCE), PATIENCE[0]
        self.nodes: dict[Sequent, _Node] = {}
        self.sampled: dict[tuple[Context, frozenset[str]], Samples] = {}
        self.root = self._node(root)
        for move in first:
            self._add(self.root, *move)

    def _node(self, sequent: Sequent) -> _Node:
        if sequent not in self.nodes:
            self.nodes[sequent] = _Node(Goal(sequent, self.sampled))
        return self.nodes[sequent]

    def grow(self, work: float) -> Sketch | None:
        """Search for about this much more work. `exhausted` tells whether more could help."""
        self.patience = next(self.patiences)
        while work > 0 and not self.exhausted:
            work -= self._advance(self.root, set())
        return self.root.proof

    @property
    def exhausted(self) -> bool:
        return self.root.dead or bool(self.root.proof)

    def _advance(self, node: _Node, path: set[_Node]) -> float:
        """Apply one tactic at or below a node, and return the work that it took."""
        path.add(node)
        node.branches = [b for b in node.branches if not any([n.dead or n in path for n in b.nodes if not n.proof])]
        best = min(node.branches, key=lambda branch: branch.score(self.patience), default=None)
        more = node.tried < len(self.tactics) and len(path) < MAX_DEPTH
        work = 10.0 + 3 * len(node.branches)
        budget.spend(work)
        own = (
            node.size + self.tactics[node.tried][0] + self.patience * math.log2(1 + node.spent / QUANTUM)
            if more
            else math.inf
        )
        if best and best.score(self.patience) <= own:
            if waiting := [n for n in best.nodes if not n.proof]:
                work += self._advance(max(waiting, key=lambda n: n.size), path)
            before, best.spent = best.spent, best.spent + work
            if before < DOUBT <= best.spent and best.handicap > -50:
                work += self._doubt(best)
            node.proof = self._closed(best.sketch) if all([n.proof for n in best.nodes]) else None
        elif more:
            work += self._expand(node)
        else:
            node.dead = True
        return work

    def _closed(self, sketch: Sketch) -> Sketch:
        """The sketch with the proofs of its goals filled in."""
        premises = [self._closed(p) if isinstance(p, Sketch) else self.nodes[p].proof or p for p in sketch.premises]
        return Sketch(sketch.name, sketch.args, premises)

    def _doubt(self, branch: _Branch) -> float:
        """A goal that resists may be false where no sample lies."""
        with budget.limit(work=DOUBT / 2) as meter, suppress(Refusal, TooLarge):
            for node in (n for n in branch.nodes if not (n.proof or n.doubted) and n.goal.points.given):
                node.doubted, names = True, [x.value for x in node.goal.points.given]
                node.dead |= Hunt(node.goal.sequent, node.goal.formula, names).doubts()
        return DOUBT / 2 - meter.work

    def _expand(self, node: _Node) -> float:
        handicap, tactic = self.tactics[node.tried]
        node.tried += 1
        with budget.limit(work=(allowance := 600_000 * 2 ** max(handicap, 1))) as meter:
            try:
                for extra, sketch in tactic(node.goal):
                    self._add(node, extra, sketch)
                    if node.proof:
                        break
            except (Refusal, TooLarge):
                pass  # The goal is too large for this tactic.
        node.spent += allowance - meter.work
        return allowance - meter.work

    def _add(self, node: _Node, handicap: float, sketch: Sketch | None) -> None:
        if sketch is None:
            return
        nodes = []
        for leaf in dict.fromkeys(sketch.leaves()):
            nodes.append(child := self._node(leaf))
            if not (child.proof or child.tested):
                child.dead = child.false = any(child.goal.points.fails(leaf.goal))
                child.tested = True
            if child.dead or child is node:
                same = leaf.goal is node.goal.formula and {*node.goal.context.hypotheses} <= {*leaf.context.hypotheses}
                node.dead |= same and child.false and node is not self.root
                return
        if all([child.proof for child in nodes]):
            node.proof = self._closed(sketch)
        elif not any(branch.nodes == nodes for branch in node.branches):
            node.branches.append(_Branch(handicap, sketch, nodes))
