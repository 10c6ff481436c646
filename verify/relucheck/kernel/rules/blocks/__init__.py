"""Rule `blocks`: prove a statement on deep networks block by block, without listing their linear regions.

A proof either has `facts` that the author stated (see `facts`), or speaks of the weights. Then `hinges` has an entry
for each neuron, absolute value, maximum and minimum (see `ledger`), and `goals` one for each of the `parts`.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from relucheck.kernel.arithmetic.domains import defined
from relucheck.kernel.arithmetic.hinge_forms import minus
from relucheck.kernel.rules.blocks.boxes import Goal
from relucheck.kernel.rules.blocks.facts import has_network, proved_in_turn
from relucheck.kernel.rules.blocks.ledger import Ledger
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Link, Statement
from relucheck.language.arithmetic import RELATIONS, ZERO
from relucheck.language.expr import TRUE, conjuncts, make, variables


def check(statement: Statement, proof: Proof, subproof: Callable[[Statement, Proof], frozenset[str]]) -> Judgement:
    if "facts" in proof:
        rests_on = frozenset[str]().union(*(subproof(*part) for part in proved_in_turn(statement, proof)))
        return Judgement(Verdict.PROVED, f"from {len(proof['facts'])} proved fact(s) on its blocks", rests_on)
    ledger, left = Ledger(statement, iter(proof["hinges"])), []
    for formula, entry in zip(parts(statement), proof["goals"], strict=True):
        if not has_network(formula):
            left.append((without_networks(statement, formula), entry))
            continue
        gap, values = ledger.followed(minus(*map(ledger.of, formula.args)), entry)
        if not RELATIONS[formula.op](values.high, ZERO):
            leaves = Goal.of(ledger, formula.op, gap).left_by(entry["tree"])
            left += [(without_networks(statement, *goal.formulas()), part) for goal, part in leaves]
    if list(ledger.script):
        raise Refusal("the proof speaks of more neurons than there are")
    rests_on = frozenset(ledger.rests_on).union(*(subproof(*part) for part in left))
    return Judgement(Verdict.PROVED, f"block by block, from {len(ledger.identities):,} identities", rests_on)


def parts(statement: Statement) -> Iterator[Expr]:
    """Formulas without networks, and inequalities, which together say that the conclusion is defined and true."""
    for formula in conjuncts(statement.conclusion):
        if not has_network(formula):
            yield formula
            continue
        if formula.op not in ("le", "lt", "eq") or has_network(needed := defined(formula)):
            raise Refusal("a network must stand in an equation or an inequality, whose domain does not depend on it")
        yield from [needed] * (needed is not TRUE)
        left, right = formula.args
        if formula.op == "eq":
            yield from (make("le", left, right), make("le", right, left))
        else:
            sides = (left.args[0], -left.args[0]) if left.op == "abs" else (left,)
            yield from (make(formula.op, side, right) for side in sides)


def without_networks(statement: Statement, conclusion: Expr, *assumed: Expr) -> Statement:
    plain = [h for h in statement.hypotheses if not has_network(h)] if variables(conclusion) else []
    return replace(statement, hypotheses=(*plain, *assumed), links=(Link("what is left", conclusion),))
