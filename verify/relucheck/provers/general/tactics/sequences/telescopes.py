"""Sums whose terms cancel, once the members of each sequence in them are shifted to one index."""

from collections.abc import Iterator

from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Atom, Poly
from relucheck.language import Expr
from relucheck.language.expr import make, substitute, walk
from relucheck.provers.general.goals import Goal, Move, lam
from relucheck.provers.scalar.sketches import Sketch, continued

MAX_SHIFT = 2


def _primitive(context: Context, i: Expr, term: Poly) -> Expr | None:
    """A term G with G(i + 1) - G(i) equal to this one."""
    calls = [atom for atom in term.atoms if atom.expr.op in ("call", "entry") and i.value in atom.variables]

    def lead(atom: Atom) -> int:
        """How far it is ahead of the earliest member of its sequence."""
        earlier = (context.poly(substitute(atom.expr, {i: i - k})).atom for k in range(MAX_SHIFT + 1))
        return max((k for k, other in enumerate(earlier) if other in calls), default=0)

    leads = {atom: lead(atom) for atom in calls}
    ahead = ((Poly({m: c}).expr, min((leads[atom] for atom, _ in m if atom in leads), default=0)) for m, c in term)
    parts = [substitute(part, {i: i - k}) for part, count in ahead for k in range(1, count + 1)]
    G = make("add", *parts)
    return G if parts and context.poly(substitute(G, {i: i + 1}) - G) == term else None


def _summed(goal: Goal, total: Expr) -> Sketch | None:
    context = goal.context
    inner, i, body = context.inside(total)
    first, last = (end.expr for end in context.limits(total))
    if not (G := _primitive(inner, i, inner.poly(body))):
        return None
    start, end = (context.poly(substitute(G, {i: k})).expr for k in (first, last + 1))

    def reason(equal: Sequent) -> Sketch | None:
        own = Goal(equal, 0, goal.prove)
        return own.using([own.lemma("telescoping", a=lam(lambda k: substitute(G, {i: k})), m=first, n=last + 1)])

    return continued(goal.step("replace", total, end - start), reason)


def telescoped(goal: Goal) -> Iterator[Move]:
    if goal.formula.op in ("le", "lt", "eq"):
        for total in (term for term in goal.terms if term.op == "sum"):
            if sum(part.op in ("call", "entry") for part in walk(total.args[0])) > 1:
                yield Move(_summed(goal, total), 0)
