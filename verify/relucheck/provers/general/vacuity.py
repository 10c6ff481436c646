"""A quantified hypothesis that is false or undefined at one of its instances, such as a quotient by s - t at s = t."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import root
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import TooLarge
from relucheck.language.expr import conjuncts, free_indices, num, substitute, var, variables
from relucheck.provers.attempts import Found, attempt
from relucheck.provers.scalar.sketches import Onwards, Sketch, step, written

MAX_INSTANCES = 40


def search(never: Statement) -> Found | None:
    """A proof of a statement whose conclusion is false, from one instance of one hypothesis."""
    with suppress(Refusal, TooLarge):
        sequent = root(never)
        if sketch := _refuted(sequent, [h for h in sequent.context.hypotheses if h.op == "any"]):
            return attempt(never, written([sketch]))
    return None


def _refuted(sequent: Sequent, unnamed: Sequence[Expr]) -> Sketch | None:
    """What the hypotheses say to exist is named first."""
    context = sequent.context
    if not unnamed:
        return next(filter(None, (_followed(sequent, path) for path in _failures(context, context.hypotheses))), None)
    names = [x.value for x in context.around(unnamed[0], sequent.goal)[1]]
    return _after(step(sequent, "choose", unnamed[0], names), lambda rest: _refuted(rest, unnamed[1:]))


def _failures(context: Context, formulas: Sequence[Expr]) -> Iterator[list[tuple[Expr, list[Expr]]]]:
    """Nested quantifiers, each with values in its range, at which the innermost formula is evidently false."""
    for formula in (part for part in formulas if part.op == "all"):
        for values in islice(_corners(formula, {}), MAX_INSTANCES):
            in_range, body = map(plain, at(formula, "all", values))
            if context.truth(in_range):
                paths = [[]] if context.truth(body) is False else _failures(context, conjuncts(body))
                yield from ([(formula, values), *path] for path in paths)


def _corners(formula: Expr, chosen: dict[Expr, Expr]) -> Iterator[list[Expr]]:
    """Each index at an end of its range, at an earlier index, at a simple number or at a variable of the formula."""
    if len(chosen) == len(formula.args) - 1:
        yield list(chosen.values())
        return
    index, guard = formula.args[1 + len(chosen)].args[0], substitute(formula.args[0].args[1], chosen)
    bounds = (part.args for part in conjuncts(guard) if part.op == "le" and index in part.args)
    ends = [end for pair in bounds for end in pair if not free_indices(end)]
    for value in dict.fromkeys([*ends, *chosen.values(), *map(num, (0, 1, -1)), *map(var, variables(formula))]):
        yield from _corners(formula, {**chosen, index: value})


def _followed(sequent: Sequent, path: Sequence[tuple[Expr, list[Expr]]]) -> Sketch | None:
    if not path:
        return step(sequent, "evident")
    return _after(step(sequent, "specialise", *path[0]), lambda rest: _followed(rest, path[1:]))


def _after(sketch: Sketch | None, onwards: Onwards) -> Sketch | None:
    """The step with a proof of its last premise, if the others are evident."""
    if not sketch:
        return None
    *needed, rest = sketch.leaves()
    proofs = [*(step(premise, "evident") for premise in needed), onwards(rest)]
    return Sketch(sketch.name, sketch.args, [*filter(None, proofs)]) if all(proofs) else None
