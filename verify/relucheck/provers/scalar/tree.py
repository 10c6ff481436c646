"""The search for a proof: a tree of goals, in which each way forward gets a share of the work by its promise.

A move is dropped as soon as a sample point shows one of its goals to be false. That makes guessing cheap, so the
tactics may propose many steps that lose information.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from relucheck import budget
from relucheck.kernel import Proof, Refusal
from relucheck.kernel.scalar.context import Context, Sequent
from relucheck.language.arithmetic import TooLarge
from relucheck.provers.scalar.columns import Columns
from relucheck.provers.scalar.goals import Goal, Move, Plan, size, written

Tactic = Callable[[Goal], Iterable[Move]]

FORCED = -100.0
"""The handicap of a move that loses nothing. No other tactic is then tried on that goal, unless the move fails."""
QUANTUM = 12_000
MAX_DEPTH = 70
_EVIDENT = Plan("evident", (), [])


@dataclass(eq=False)
class _Branch:
    handicap: float
    plan: Plan
    nodes: list["_Node"]
    spent: float = 0

    def score(self) -> float:
        open_ = sum([2 ** min(node.size, 200) for node in self.nodes if not node.plan])
        return self.handicap + math.log2(open_ or 1e-9) + math.log2(1 + self.spent / QUANTUM)


class _Node:
    def __init__(self, goal: Goal) -> None:
        self.goal, self.branches, self.tried = goal, list[_Branch](), 0
        self.plan = _EVIDENT if goal.context.evident(goal.formula) else None
        self.size = 0.0 if self.plan else size(*goal.polys)
        self.tested = self.dead = False


class Tree:
    def __init__(self, root: Sequent, tactics: Sequence[tuple[float, Tactic]], first: Iterable[Move] = ()) -> None:
        """`tactics` are in the order of their handicaps. `first` are further moves for the root."""
        self.tactics = tactics
        self.nodes: dict[Sequent, _Node] = {}
        self.sampled: dict[tuple[Context, frozenset[str]], Columns] = {}
        self.root = self._node(root)
        for move in first:
            self._add(self.root, *move)

    def _node(self, sequent: Sequent) -> _Node:
        if sequent not in self.nodes:
            self.nodes[sequent] = _Node(Goal(sequent, self.sampled))
        return self.nodes[sequent]

    def grow(self, work: float) -> Proof | None:
        """Search for about this much more work. `exhausted` tells whether more could help."""
        while work > 0 and not self.exhausted:
            work -= self._advance(self.root, set())
        return self.root.plan and written(self.root.plan, lambda leaf: self.nodes[leaf].plan or _EVIDENT)

    @property
    def exhausted(self) -> bool:
        return self.root.dead or bool(self.root.plan)

    def _advance(self, node: _Node, path: set[_Node]) -> float:
        """Apply one tactic at or below a node, and return the work that it took."""
        path.add(node)
        node.branches = [b for b in node.branches if not any([n.dead or n in path for n in b.nodes if not n.plan])]
        best = min(node.branches, key=_Branch.score, default=None)
        more = node.tried < len(self.tactics) and len(path) < MAX_DEPTH
        work = 10.0 + 3 * len(node.branches)
        budget.spend(work)
        if best and not (more and node.size + self.tactics[node.tried][0] < best.score()):
            if waiting := [n for n in best.nodes if not n.plan]:
                work += self._advance(max(waiting, key=lambda n: n.size), path)
            best.spent += work
            node.plan = best.plan if all([n.plan for n in best.nodes]) else None
        elif more:
            work += self._expand(node)
        else:
            node.dead = True
        return work

    def _expand(self, node: _Node) -> float:
        handicap, tactic = self.tactics[node.tried]
        node.tried += 1
        with budget.limit(work=(allowance := 600_000 * 2 ** max(handicap, 1))) as meter:
            try:
                for extra, plan in tactic(node.goal):
                    self._add(node, extra, plan)
                    if node.plan:
                        break
            except (Refusal, TooLarge):
                pass  # The goal is too large for this tactic.
        return allowance - meter.work

    def _add(self, node: _Node, handicap: float, plan: Plan | None) -> None:
        if plan is None:
            return
        nodes = []
        for leaf in dict.fromkeys(plan.leaves()):
            nodes.append(child := self._node(leaf))
            if not (child.plan or child.tested):
                child.dead, child.tested = any(child.goal.points.fails(leaf.goal)), True
            if child.dead or child is node:
                return
        if all([child.plan for child in nodes]):
            node.plan = plan
        elif not any(branch.nodes == nodes for branch in node.branches):
            node.branches.append(_Branch(handicap, plan, nodes))
