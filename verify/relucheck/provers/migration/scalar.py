"""Scalar proofs of format 1, step by step. An author's hints are steps like the others, so they are kept.

The steps `subdivide` and `concave` are made anew, and lemmas that are no longer trusted get their proofs. A goal whose
old steps do not fit goes to the search.
"""

from collections import deque
from functools import partial
from typing import Any

from relucheck.base.precision import precision
from relucheck.kernel import Proof
from relucheck.kernel.arithmetic.derivatives import derivative, regular
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import failure, root
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.steps import STEPS
from relucheck.kernel.rules.scalar.terms import Table
from relucheck.language import Expr, Statement
from relucheck.language.expr import TRUE, conjuncts, make, num, substitute, var, variables
from relucheck.provers.scalar import library
from relucheck.provers.scalar.proof_search import FORCED, ProofSearch
from relucheck.provers.scalar.sketches import Sketch, continued, step, written
from relucheck.provers.scalar.tactics import TACTICS
from relucheck.provers.scalar.tactics.boxes import subdivided
from relucheck.provers.scalar.tactics.calculus import from_both_ends

WORK = 30_000_000
MAX_BOXES = 200_000
_KINDS = {name: kinds for name, (_, kinds) in STEPS.items()}
_KINDS |= {"subdivide": ("count",), "concave": ("name", "term", "term")}


def upgrade(statement: Statement, proof: Proof, upgraded: object) -> Proof | None:
    table = Table(proof["terms"])
    steps = deque((name, table.arguments(_KINDS[name], data)) for name, *data in proof["steps"])
    at = {"at": table.arguments(("terms", "count", "flag"), proof["at"])} if "at" in proof else {}
    with precision():
        goal = Sequent(Context.of([], []), failure(statement, *at["at"])) if at else root(statement)
        sketch = _translated(goal, steps)
        if sketch and any(sketch.leaves()):
            sketch = ProofSearch(goal, TACTICS, [(2 * FORCED, sketch)]).grow(WORK)
    return written([sketch], **at) if sketch else None


def _translated(sequent: Sequent, steps: deque[tuple[str, list[Any]]]) -> Sketch | None:
    """Takes the proof of the sequent off the front of the steps."""
    if not steps:
        return None
    name, args = steps.popleft()
    if name == "subdivide":
        return subdivided(sequent, min(2 * args[0], MAX_BOXES))
    if name == "concave":
        x, low, high = var(args[0]), *args[1:]
        for premise in _concave_premises(sequent, x, low, high):
            _translated(premise, steps)
        return from_both_ends(sequent, x, low, high)
    sketch = library.use(sequent, *args) if name == "lemma" else step(sequent, name, *args)
    return sketch and continued(sketch, *[partial(_translated, steps=steps)] * len(sketch.premises))


def _concave_premises(sequent: Sequent, x: Expr, low: Expr, high: Expr) -> list[Sequent]:
    """The goals whose proofs followed the step `concave`. They tell where those proofs end."""
    context, goal = sequent
    others = [h for h in context.hypotheses if x.value not in variables(h)]
    gap = goal.args[1] if goal.args[0] is num(0) else goal.args[1] - goal.args[0]
    slope, continuous = derivative(gap, x), regular(gap, x, differentiable=False)
    smooth = [regular(f, x, differentiable=True) for f in (gap, slope)]
    closed, interior = ([make(op, low, x), make(op, x, high)] for op in ("le", "lt"))

    def where(*formulas: Expr) -> Context:
        return context.other(context.integers - {x.value}, [*others, *formulas])

    premises = [Sequent(where(*interior, *smooth), plain(make("le", derivative(slope, x), num(0))))]
    for end in (low, high):
        known = where(make("le", low, high), substitute(continuous, {x: end}))
        premises.append(Sequent(known, plain(substitute(goal, {x: end}))))
    for known, formulas in ((context, closed), (where(*closed), [continuous]), (where(*interior), smooth)):
        premises += [Sequent(known, f) for f in dict.fromkeys(conjuncts(*map(plain, formulas))) if f is not TRUE]
    return premises
