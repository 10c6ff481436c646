"""The steps that put equals for equals at stated places, and leave the hypotheses as they are."""

from collections.abc import Iterator

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.verdicts import Refusal
from relucheck.language.domains import total
from relucheck.language.expr import FORMULAS, PREDICATES, Expr, free_indices, make
from relucheck.language.networks import explicit, terms


def _differences(a: Expr, b: Expr, within: bool = False) -> Iterator[tuple[Expr, Expr]]:
    """The largest terms in which two formulas differ, or `within` two terms. They must be alike in all else."""
    if a is b:
        return
    if within or (a.op in FORMULAS and a.op not in PREDICATES) or a.op == "range":
        if (a.op, a.value, len(a.args)) != (b.op, b.value, len(b.args)):
            raise Refusal("the two differ in more than some terms")
        yield from (pair for x, y in zip(a.args, b.args, strict=True) for pair in _differences(x, y))
    elif any(x.op in (*FORMULAS, "range", "where", "function", "infinity") or free_indices(x) for x in (a, b)):
        raise Refusal("the two differ under a binder, or in more than some terms")
    else:
        yield a, b


def convert(s: Sequent, other: Expr, backwards: bool) -> list[Sequent]:
    """Prove another formula, and that the terms in which it differs from the goal are equal to the goal's."""
    pairs = dict.fromkeys(_differences(other, s.goal) if backwards else _differences(s.goal, other))
    return [*(Sequent(s.context, make("eq", *pair)) for pair in pairs), Sequent(s.context, plain(other))]


def congruent(s: Sequent) -> list[Sequent]:
    """The same operation has equal values at equal arguments, or over ranges with equal ends."""
    if s.goal.op != "eq":
        raise Refusal("the goal is not an equation")
    pairs = dict.fromkeys(_differences(s.goal.args[0], s.goal.args[1], within=True))
    return [Sequent(s.context, make("eq", *pair)) for pair in pairs]


def computed(term: Expr) -> tuple[list[Expr], Expr]:
    """A size, an entry or a value of a network whose layers are listed, as the reader computes it."""
    name = terms.name_of(term) or ""
    if len(term.args) not in terms.OBSERVERS.get(name, ()) or not (layers := explicit.layers_of(term.args[0])):
        raise Refusal("this is not asked of a network whose layers are listed")
    value = total(explicit.observed(layers, name, *term.args[1:]))
    return explicit.in_range(layers, name, *term.args[1:]), make("eq", term, value)
