"""What the interpreter needs to know of an expression before it reads it. The answers are remembered."""

from collections.abc import Iterator
from functools import lru_cache

from relucheck.kernel.rules.model.instance import Equation, equations, peeled
from relucheck.language import Expr, Statement
from relucheck.language.expr import conjuncts, free_indices, make, walk

free_in = lru_cache(20_000)(free_indices)


@lru_cache(256)
def equations_of(statement: Statement, name: str) -> tuple[list[Equation], int]:
    """The equations of a recursive function, and which argument counts."""
    cases = [case for case in equations(make("and", *statement.definitions)) if case.call.value == name]
    return cases, next(k for case in cases for k, arg in enumerate(case.call.args) if arg.op == "num")


@lru_cache(256)
def is_random(statement: Statement, name: str) -> bool:
    """Whether the last argument of a recursive function is an outcome."""
    outcomes = [part for part in walk(*statement.hypotheses, statement.conclusion) if part.op in ("expect", "surely")]
    calls = ((part, binder) for binder in outcomes for part in walk(binder) if part.op == "call" and part.value == name)
    return any(call.args[-1] is binder.args[-1].args[0] for call, binder in calls)


@lru_cache(1024)
def last_positions(expr: Expr) -> list[Expr]:
    """The greatest positions that the vectors in an expression may have."""

    def found() -> Iterator[Expr]:
        for part in walk(expr):
            if part.op in ("sum", "prod", "maximum", "pack"):
                yield part.args[1].args[2]
            elif part.op == "entry" or (part.op == "le" and part.args[0].op == "index"):
                yield part.args[1]

    return [end for end in dict.fromkeys([*found(), *[expr] * (expr.op == "num")]) if _is_size(end)]


@lru_cache(1024)
def grows(binder: Expr) -> bool:
    """Whether the work for its body grows with its indices."""
    costly = [part.args[-1] for part in walk(binder.args[0]) if part.op in ("sum", "prod", "maximum", "factorial")]
    costly += [part for part in walk(binder.args[0]) if part.op == "binomial"]
    costly += [part.args[0].args[1] for part in walk(binder.args[0]) if part.op in ("all", "any", "greatest")]
    return any(span.args[0] in free_in(part) for part in costly for span in binder.args[1:])


def _is_size(term: Expr) -> bool:
    return not any(part.op in ("index", "call", "entry") for part in walk(term))


@lru_cache(1024)
def rank(binder: Expr, index: Expr) -> int:
    """0 if the index stands for a number, 1 for a vector and 2 for a matrix."""
    return max([0, *(len(places) for base, places in map(peeled, walk(binder.args[0])) if base is index)])


@lru_cache(1024)
def limits(binder: Expr, index: Expr) -> tuple[list[Expr], list[Expr]]:
    """The terms that the guard puts below an index, and those that it puts above."""

    def comparisons(formula: Expr) -> Iterator[tuple[Expr, ...]]:
        for part in conjuncts(formula):
            if part.op in ("le", "lt"):
                yield part.args
            elif part.op == "all":
                yield from comparisons(part.args[0].args[0])

    pairs = list(comparisons(binder.args[0].args[1]))
    return [a for a, b in pairs if peeled(b)[0] is index], [b for a, b in pairs if peeled(a)[0] is index]


@lru_cache(256)
def anchors(statement: Statement, depth: int) -> list[Expr]:
    """The numbers, or the vectors, without free indices to which the statement applies an arbitrary function."""
    calls = (part for part in walk(statement.conclusion, *statement.hypotheses) if part.op == "call")
    args = (arg for call in calls for arg in call.args if _packed(arg) == depth)
    simple = (arg for arg in args if not any(part.op in ("all", "any", "greatest", "sup", "inf") for part in walk(arg)))
    return [arg for arg in dict.fromkeys(simple) if not free_in(arg)][:5]


def _packed(term: Expr) -> int:
    return 1 + _packed(term.args[0]) if term.op == "pack" else 0
