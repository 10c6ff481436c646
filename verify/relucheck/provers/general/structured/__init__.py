"""Written proofs: a hint that begins with the word `proof`, and says step by step how the statement follows."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial

from relucheck.base import budget
from relucheck.kernel.rules.scalar import root
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.language import Expr, Statement
from relucheck.language.binders import kinds
from relucheck.language.expr import var, walk
from relucheck.language.networks import terms
from relucheck.provers.attempts import Found
from relucheck.provers.general.goals import Goal, Move
from relucheck.provers.general.leaves import Leaf
from relucheck.provers.general.lemmas import checked
from relucheck.provers.general.proof_search import GeneralSearch
from relucheck.provers.general.rows import is_plain
from relucheck.provers.general.structured.names import Names, as_fact
from relucheck.provers.general.structured.outline import Line, outline
from relucheck.provers.general.structured.places import Fact, Hole, Task, Unproved, same_range
from relucheck.provers.general.structured.steps import Block
from relucheck.provers.general.tactics.logic.connectives import fresh_names
from relucheck.provers.general.wording import readable
from relucheck.provers.scalar.sketches import EVIDENT, Sketch, continued, step

TURNS = (300_000, 1_200_000, 4_500_000)
"""The work for each goal that is still open, in each turn."""
MAX_SHOWN = 5
_LOG = logging.getLogger(__name__)


class WrittenProof:
    def __init__(self, statement: Statement, text: str) -> None:
        self.statement, self.text = statement, text
        self.open: list[tuple[Task, GeneralSearch]] = []
        self.fault = "the limit ran out while the proof was read"

    def check(self) -> Found | None:
        """Read all the steps, and then search for a proof of each goal that they leave."""
        goal = root(self.statement)
        top, tasks = list[Sketch | Sequent]([goal]), list[Task]()
        hole, end = Hole(top, 0), Line(0, "")
        facts = [Fact(hypothesis, given=True) for hypothesis in hole.context.hypotheses]
        text, wanted = "; ".join(link.text for link in self.statement.links), as_fact(self.statement.conclusion)
        try:
            Block(hole, Names.of(self.statement), facts, tasks, end, text=text, wanted=wanted).run(
                outline(self.text), end
            )
        except Unproved as error:
            self.fault = str(error)
            return None
        self.open = [(task, _search_for(task)) for task in tasks]
        for work in TURNS:
            for task, search in self.open[:]:
                with budget.limit(work=2 * work) as meter:
                    if sketch := search.advance(task.hole.sequent, work):
                        task.hole.fill(sketch)
                        self.open.remove((task, search))
                _LOG.debug("%s took %d units of work", task.line, 2 * work - meter.work)
        self.fault = "the kernel refused the proof"
        if self.open or not isinstance(top[0], Sketch):
            return None
        return checked(self.statement, goal, top[0])

    def obstacle(self) -> str:
        """Which steps stayed open."""
        goals = [
            f"in {task.line} the goal {readable(task.names, start, search.open_goal(start))} stayed open"
            for task, search in self.open[:MAX_SHOWN]
            for start in [task.hole.sequent]
        ]
        more = [f"{len(self.open) - MAX_SHOWN} further goals stayed open"] * (len(self.open) > MAX_SHOWN)
        return ", and ".join([*goals, *more]) or self.fault


def _search_for(task: Task) -> GeneralSearch:
    """A step often follows linearly from the ones before it, so that is tried before the goal is taken apart."""

    def linearly(goal: Goal) -> Iterator[Move]:
        if is_plain(goal.formula) and goal.formula.op != "and":
            yield Move(at_once(goal.sequent), 0)
        elif is_plain(goal.formula) and (parts := continued(goal.step("parts"), *[at_once] * len(goal.formula.args))):
            yield Move(None if any(parts.leaves()) else parts, 0)

    def at_once(sequent: Sequent) -> Sketch | None:
        if sequent.context.evident(sequent.goal):
            return EVIDENT
        return Leaf(search.leaves, Goal(sequent, 0, search.prove), 0).linearly(0)

    tactics = [evident_parts, alike, last_part, linearly, *(lemma.moves for lemma in task.lemmas)]
    search = GeneralSearch(tactics, [lemma.facts for lemma in task.lemmas])
    return search


def evident_parts(goal: Goal) -> Iterator[Move]:
    """What a network needs to be defined is repeated under each quantifier, and is known outside it."""

    def throughout(sequent: Sequent) -> Sketch | None:
        formula, sketch = sequent.goal, None
        if sequent.context.evident(formula):
            return EVIDENT
        if formula.op == "and":
            sketch = continued(step(sequent, "parts"), *[throughout] * len(formula.args))
        elif formula.op == "all":
            names = fresh_names(Goal(sequent, 0, goal.prove), formula)
            sketch = continued(step(sequent, "arbitrary", names), throughout)
        return None if not sketch or any(sketch.leaves()) else sketch

    if goal.formula.op in ("and", "all") and not is_plain(goal.formula) and terms.occur_in(goal.formula):
        count = len(goal.formula.args)
        apart = continued(goal.step("parts"), *[throughout] * count) if goal.formula.op == "and" else None
        sketch = apart or throughout(goal.sequent)
        yield Move(sketch if sketch and len(list(sketch.leaves())) < count else None, 0)


def last_part(goal: Goal) -> Iterator[Move]:
    """That `A and B` is defined says that A fails or B is defined. That seldom needs more of A than its equations."""
    if goal.formula.op == "or" and not is_plain(goal.formula):
        *others, last = goal.formula.args
        unequal = [part for part in others if any(inner.op == "ne" for inner in walk(part))]
        yield Move(_unless(unequal, last, goal.sequent), 0)


def _unless(conditions: Sequence[Expr], formula: Expr, sequent: Sequent) -> Sketch | None:
    """Prove the formula where all the conditions fail."""
    if not conditions:
        return step(sequent, "know", [formula])
    return continued(step(sequent, "cases", conditions[0]), None, partial(_unless, conditions[1:], formula))


def alike(goal: Goal) -> Iterator[Move]:
    """A quantified goal, at the same values as the quantified hypotheses that have its range."""
    formula = goal.formula
    if formula.op not in ("all", "any"):
        return
    names = fresh_names(goal, formula)
    values = list(map(var, names))
    others = [h for h in reversed(goal.context.predicates) if h.op in ("all", "any") and kinds(h) == kinds(formula)]
    general = [h for h in others if h.op == "all" and same_range(h, formula, values)]

    def informed(sequent: Sequent) -> Sketch | None:
        inner = Goal(sequent, 0, goal.prove)
        return inner.using([inner.law("specialise", h, values) for h in general]) if general else None

    def exhibited(sequent: Sequent) -> Sketch | None:
        return continued(step(sequent, "exhibit", values), None, informed)

    if formula.op == "any":
        for h in (h for h in others if h.op == "any"):
            yield Move(continued(goal.step("choose", h, names), None, exhibited), 0)
    elif general:
        yield Move(continued(goal.step("arbitrary", names), informed), 0, forced=True)
