"""Rule `scalar`: a tree of steps, from `steps.STEPS`, that decides a statement without networks.

The proof is `{"rule": "scalar", "terms": TABLE, "steps": [[STEP, ARGUMENT, ...], ...]}`. The steps are listed depth
first: each is applied to the first sequent that is still open, and its premises take that sequent's place.

With `"at": [VALUES, LINK, UNDEFINED]` the steps show instead that one link fails, or is undefined, at a point. That
is for witnesses that evaluation cannot confirm: irrational ones, and those at which two irrational sides are equal.
"""

from collections.abc import Sequence

from relucheck.base.precision import precision
from relucheck.kernel.arithmetic.domains import defined, whole
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.points import written
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.steps import STEPS
from relucheck.kernel.rules.scalar.terms import Table
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Statement
from relucheck.language.expr import make, substitute, var, variables

PRECISION = 128
_METHODS = {
    "cases": "case splits",
    "lemma": "lemmas",
    "monotone": "derivatives",
    "concave": "derivatives",
    "induction": "induction",
    "telescope": "telescoping sums",
    "z3": "Z3",
    "subdivide": "interval subdivision",
}


def root(statement: Statement) -> Sequent:
    """Where the hypotheses are defined and true, the conclusion is defined and true."""
    integers = [name for name, kind in statement.variables.items() if kind == "int"]
    hypotheses = [formula for h in statement.hypotheses for formula in (defined(h), h)]
    links = [link.formula for link in statement.links]
    return Sequent(Context.of(integers, hypotheses), plain(make("and", *map(defined, links), *links)))


def failure(statement: Statement, values: Sequence[Expr], link: int, undefined: bool) -> Sequent:
    """The hypotheses hold at the values, and the link is undefined there, or defined and false."""
    if len(values) != len(statement.variables) or variables(*values) or not 0 <= link < len(statement.links):
        raise Refusal("a witness gives a number for each variable, and names a link")
    formula = statement.links[link].formula
    needed = [whole(var(name)) for name, kind in statement.variables.items() if kind == "int"]
    needed += [part for h in statement.hypotheses for part in (defined(h), h)]
    needed += [make("not", defined(formula))] if undefined else [defined(statement.conclusion), make("not", formula)]
    there = substitute(make("and", *needed), dict(zip(map(var, statement.variables), values, strict=True)))
    return Sequent(Context.of([], []), plain(make("and", *map(defined, values), there)))


def check(statement: Statement, proof: Proof, subproof: object = None) -> Judgement:
    table = Table(proof.get("terms"))
    with precision(PRECISION):
        at = table.arguments(("terms", "count", "flag"), proof["at"]) if "at" in proof else None
        used = _follow(failure(statement, *at) if at else root(statement), table, proof.get("steps"))
    rests_on = frozenset({"arb", "z3"} if "z3" in used else {"arb"})
    if at:
        values, text, undefined = at[0], statement.links[at[1]].text, at[2]
        verdict, how = (Verdict.ERROR, "is undefined") if undefined else (Verdict.REFUTED, "fails")
        witness = written(statement, dict(zip(statement.variables, values, strict=True)))
        return Judgement(verdict, f"{text} {how}", rests_on, witness, text)
    *first, last = dict.fromkeys(["normal forms", *(text for step, text in _METHODS.items() if step in used)])
    return Judgement(Verdict.PROVED, f"by {', '.join(first)} and {last}" if first else f"by {last}", rests_on)


def _follow(goal: Sequent, table: Table, steps: object) -> set[str]:
    """Check that the steps prove the goal, and return their names."""
    if not isinstance(steps, list):
        raise Refusal("the proof has no steps")
    pending = [goal]
    for step in steps:
        if not (pending and isinstance(step, list) and step and isinstance(step[0], str) and step[0] in STEPS):
            raise Refusal("the proof has an unknown step, or a step too many")
        apply, kinds = STEPS[step[0]]
        pending += reversed(apply(pending.pop(), *table.arguments(kinds, step[1:])))
    if pending:
        raise Refusal("the proof leaves a goal open")
    return {step[0] for step in steps}
