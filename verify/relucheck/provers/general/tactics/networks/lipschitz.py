"""The library's Lipschitz bounds, for a goal that subtracts the outputs of one network at two inputs."""

from collections.abc import Callable, Iterator
from functools import partial

from relucheck.language import Expr
from relucheck.language.evident import ONE
from relucheck.language.expr import conjuncts, free_indices, make, walk
from relucheck.language.networks import terms
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.tactics.sequences.citing import cited

MAX_CONSTANTS = 2


def _differences(formula: Expr) -> Iterator[dict[str, Expr]]:
    """The network P, the inputs x and y, and the activation a if it is not the ReLU."""
    for part in walk(formula):
        if part.op == "add" and len(part.args) == 2 and part.args[1].op == "neg":
            first, second = part.args[0], part.args[1].args[0]
            if terms.name_of(first) == terms.name_of(second) == "preactivation" and first.args[0] is second.args[0]:
                values = {"P": first.args[0], "x": first.args[2], "y": second.args[2]}
                values |= dict(zip("a", first.args[4:], strict=False))
                if first.args[4:] == second.args[4:] and not any(map(free_indices, values.values())):
                    yield values


def _has(expr: Expr, wanted: Callable[[Expr], bool]) -> bool:
    return any(map(wanted, walk(expr)))


def _constants(goal: Goal, is_bounded: Callable[[Expr], bool]) -> list[Expr]:
    """What the hypotheses give as upper bounds of such terms."""
    pairs = (part.args for part in walk(*goal.context.hypotheses) if part.op in ("le", "lt"))
    return list(dict.fromkeys(b for a, b in pairs if is_bounded(a) and not free_indices(b)))[:MAX_CONSTANTS]


def _slopes(goal: Goal, activation: Expr) -> list[Expr]:
    """The factors L in the hypotheses `a(s) - a(t) <= L*abs(s - t)`, or else 1."""
    calls = {part.value for part in walk(activation) if part.op == "call"}
    pairs = (part.args for part in walk(*goal.context.hypotheses) if part.op == "le" and part.args[1].op == "mul")
    products = (b for a, b in pairs if _has(a, lambda part: part.op == "call" and part.value in calls))
    slopes = (make("mul", *(x for x in b.args if not free_indices(x))) for b in products)
    return list(dict.fromkeys(slopes))[:MAX_CONSTANTS] or [ONE]


def _is_gain(op: str, network: Expr, term: Expr) -> bool:
    return term.op == op and _has(term, lambda part: terms.name_of(part) == "weight" and part.args[0] is network)


def _is_of(name: str, network: Expr, term: Expr) -> bool:
    return terms.name_of(term) == name and term.args[0] is network


def _candidates(goal: Goal, values: dict[str, Expr]) -> Iterator[Fact | None]:
    P = values["P"]
    for name, op in (("opnorm", "greatest"), ("rowsums", "maximum")):
        is_gain = partial(_is_gain, op, P)
        if _has(goal.formula, is_gain) and "a" in values:
            yield from (cited(goal, f"lipschitz-{name}-activated", **values, L=L) for L in _slopes(goal, values["a"]))
        elif _has(goal.formula, is_gain):
            yield cited(goal, f"lipschitz-{name}", **values)
        elif "a" not in values:
            yield from (cited(goal, f"lipschitz-{name}-bound", **values, c=c) for c in _constants(goal, is_gain))
    largest = terms.call("maxweight", P, ONE, terms.depth(P))
    for B in _constants(goal, lambda term: term is largest) * ("a" not in values):
        for W in _constants(goal, partial(_is_of, "width", P)):
            yield cited(goal, "lipschitz-width", **values, W=W, B=B)


def bounds(goal: Goal) -> list[Fact]:
    """Those that are new, and whose hypotheses hold."""
    found = (fact for values in _differences(goal.formula) for fact in _candidates(goal, values) if fact)
    new = (fact._replace(depth=2) for fact in found if not {*conjuncts(fact.formula)} <= {*goal.context.hypotheses})
    return list(goal.established(new))
