"""Handing a goal to the scalar prover, with a variable in place of each term that it does not know."""

from relucheck.base import budget
from relucheck.kernel.rules.scalar.context import LITERALS, Context, Sequent
from relucheck.language import Expr
from relucheck.language.expr import BINDERS, make, num, rebuild, var, variables
from relucheck.provers.general.goals import is_general
from relucheck.provers.scalar.proof_search import ProofSearch
from relucheck.provers.scalar.sketches import EVIDENT, Sketch, step
from relucheck.provers.scalar.tactics import TACTICS


def is_plain(formula: Expr) -> bool:
    """Whether it is made of comparisons."""
    return formula.op not in LITERALS and (formula.op not in ("and", "or") or all(map(is_plain, formula.args)))


class Abstraction:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.names: dict[Expr, Expr] = {}

    def of(self, expr: Expr, normal: bool = False) -> Expr:
        if not is_general(expr):
            return expr
        opaque = expr.op in (*BINDERS, "call", "entry") or (expr.op == "ind" and not is_plain(expr.args[0]))
        if not opaque:
            return rebuild(expr, [self.of(arg, normal) for arg in expr.args])
        if not normal and (form := self.context.poly(expr).expr) is not expr:
            return self.of(form, True)
        return self.names.setdefault(expr, var(f"#t{len(self.names)}"))


def by_arithmetic(sequent: Sequent, work: float) -> Sketch | None:
    context, abstraction = sequent.context, Abstraction(sequent.context)
    if not is_plain(sequent.goal):
        return None
    goal = abstraction.of(sequent.goal)
    hypotheses = [abstraction.of(h) for h in context.hypotheses if is_plain(h)]
    for term, x in abstraction.names.items():
        p = context.poly(term)
        hypotheses += [make("lt" if context.positive(p) else "le", num(0), x)] * context.at_least_zero(p)
    integers = sorted(context.integers.intersection(variables(goal, *hypotheses)))
    names, values = [x.value for x in abstraction.names.values()], list(abstraction.names)
    sketch = step(sequent, "instance", integers, hypotheses, goal, names, values)
    if not sketch or not all(isinstance(p, Sequent) and p.context.evident(p.goal) for p in sketch.premises[1:]):
        return None
    with budget.limit(work=2 * work):
        own = sketch.premises[0]
        assert isinstance(own, Sequent)
        proof = ProofSearch(own, TACTICS).grow(work)
        return proof and Sketch(sketch.name, sketch.args, [proof, *[EVIDENT] * (len(sketch.premises) - 1)])
    return None
