"""Rule `scalar`: a tree of steps, from `steps.STEPS`, that proves a statement without networks.

The proof is `{"rule": "scalar", "terms": TABLE, "steps": [[STEP, ARGUMENT, ...], ...]}`. The steps are listed depth
first: each is applied to the first sequent that is still open, and its premises take that sequent's place.
"""

from collections import Counter

from flint import ctx

from relucheck.kernel.domains import defined
from relucheck.kernel.scalar.context import Context, Sequent, plain
from relucheck.kernel.scalar.steps import STEPS
from relucheck.kernel.scalar.terms import Table
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Statement
from relucheck.language.expr import make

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


def check(statement: Statement, proof: Proof, subproof: object = None) -> Judgement:
    table, steps = Table(proof.get("terms")), proof.get("steps")
    if not isinstance(steps, list):
        raise Refusal("the proof has no steps")
    used: Counter[str] = Counter()
    with ctx.workprec(PRECISION):
        pending = [root(statement)]
        for step in steps:
            if not (pending and isinstance(step, list) and step and isinstance(step[0], str) and step[0] in STEPS):
                raise Refusal("the proof has an unknown step, or a step too many")
            apply, kinds = STEPS[step[0]]
            if len(step) != 1 + len(kinds):
                raise Refusal(f"the step {step[0]} takes {len(kinds)} arguments")
            pending += reversed(apply(pending.pop(), *map(table.read, kinds, step[1:])))
            used[step[0]] += 1
    if pending:
        raise Refusal("the proof leaves a goal open")
    *first, last = dict.fromkeys(["normal forms", *(text for step, text in _METHODS.items() if used[step])])
    how = f"{', '.join(first)} and {last}" if first else last
    return Judgement(Verdict.PROVED, f"by {how}", frozenset({"arb", "z3"} if used["z3"] else {"arb"}))
