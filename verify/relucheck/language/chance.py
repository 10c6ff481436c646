"""Random variables. While a statement is read, `OUTCOME` stands in them for an outcome that nothing binds yet."""

from collections.abc import Callable

from relucheck.language import arrays, ranges
from relucheck.language.binders import INFINITY, MINUS_INFINITY, bare, fresh_index
from relucheck.language.context import Context
from relucheck.language.evident import ONE, ZERO, shifted
from relucheck.language.expr import Expr, make, node, num, substitute, variables, walk
from relucheck.language.syntax import Syntax
from relucheck.language.values import Array, Misuse, Value, condition, is_vector, mapped, scalar, terms_of

OUTCOME = node("outcome", (), 0)
MOMENTS = ("expect", "prob", "variance")


def outcomes(*terms: Expr) -> list[Expr]:
    return [part for part in walk(*terms) if part.op == "outcome"]


def bound(op: str, body: Expr, *spans: Expr) -> Expr:
    """A binder whose last index is the outcome."""
    if len(found := outcomes(body)) > 1:
        raise Misuse("a random argument meets other random variables here, which can be read in two ways: write it out")
    index = fresh_index(body, *spans)
    return node(op, (substitute(body, dict.fromkeys(found, index)), *spans, bare(index)))


def called(function: Callable[[list[Value]], Value], args: list[Value]) -> Value:
    """The value of a defined function. Random arguments are marked while its body is read.

    After `F(t) := prob(X <= t)`, `F(Y)` may be the distribution function at Y, or `prob(X <= Y)`. The mark shows that.
    """
    if not outcomes(*terms_of(*args)):
        return function(args)

    def moved(term: Expr, by: int) -> Expr:
        return substitute(term, {old: node("outcome", (), max(old.value + by, 0)) for old in outcomes(term)})

    return mapped(function([mapped(arg, lambda x: moved(x, 1)) for arg in args]), lambda x: moved(x, -1))


def _check_random(context: Context, term: Expr) -> None:
    """The mean of a name that was never declared random is no doubt a slip."""
    parts = list(walk(term))
    if not any(part.op in ("outcome", "expect") for part in parts):
        plain = [name for name in variables(term) if name not in context.notes.constants]
        for name in plain[:1]:
            raise Misuse(f"nothing here is random: declare a random variable first, as in '{name} random'")
        for name in (part.value for part in parts if part.op == "call"):
            if context.known.variables.get(name) == "function":
                raise Misuse(f"nothing here is random: a family is declared with '{name} random function'")


def moment(context: Context, name: str, args: list[Value]) -> Value:
    """One of `MOMENTS`. The expectation of a vector is taken entry by entry."""
    if len(args) != 1:
        raise Misuse(f"{name} takes 1 argument, got {len(args)}" + ": join conditions with 'and'" * (name == "prob"))

    def mean(term: Expr) -> Expr:
        _check_random(context, term)
        return bound("expect", term)

    if name == "prob":
        return mean(make("ind", condition(args[0])))
    if name == "variance":
        return mean((scalar(args[0]) - mean(scalar(args[0]))) ** 2)
    if isinstance(args[0], Array) and outcomes(*args[0].sizes):
        raise Misuse("a vector of random length has no expectation")
    return arrays.entrywise(context.known, mean, args[0])


def independent(context: Context, contents: Syntax) -> Expr:
    first = contents.children[0]
    if first.data != "comprehension":
        members = [context(child) for child in contents.children]
    elif len(clauses := ranges.clauses_of(first)) > 1 or context.region(clauses[0][1]).members is not None:
        members = ranges.written_out(context, first.children[0], clauses) or []
    else:
        inner, (index, *_), _, region = ranges.bind(context, clauses[0][0], context.region(clauses[0][1]))
        if not region.integer or region.dimension or region.sizes or is_vector(term := inner(first.children[0])):
            raise Misuse("independent takes numbers, over a range of integers: independent(X(i) for i in 1..n)")
        return _family(context, scalar(term), index, region.low or MINUS_INFINITY, region.high or INFINITY)
    if len(members) == 1 and isinstance(members[0], Array) and len(members[0].sizes) == 1:
        index = fresh_index(members[0].body)
        return _family(context, arrays.at(members[0], index), index, ZERO, shifted(members[0].sizes[0], -1))
    members = list(members[0]) if len(members) == 1 and isinstance(members[0], tuple) else members
    if len(members) < 2 or any(map(is_vector, members)):
        raise Misuse("write independent(X, Y) for two or more numbers, or independent(X(i) for i in 1..n)")
    terms = [scalar(member) for member in members]
    for term in terms:
        _check_random(context, term)
    index = fresh_index(*terms)
    body = make("add", *(make("ind", make("eq", index, num(k))) * term for k, term in enumerate(terms, 1)))
    return _family(context, body, index, ONE, num(len(terms)))


def _family(context: Context, term: Expr, index: Expr, low: Expr, high: Expr) -> Expr:
    _check_random(context, term)
    if outcomes(low, high):
        raise Misuse("the range of an independent family cannot be random")
    return bound("independent", term, node("range", (index, low, high)))


def _has_quantifier(formula: Expr) -> bool:
    if formula.op in ("and", "or", "not"):
        return any(map(_has_quantifier, formula.args))
    return formula.op in ("all", "any")


def surely(formula: Expr) -> Expr:
    """The formula, in which each largest part that is random and has no quantifier is meant almost surely."""
    if not outcomes(formula):
        return formula
    if formula.op == "dominated":
        raise Misuse("the sides of <~ cannot be random: write any(A <= C*B for C in (0, inf))")
    if not (_has_quantifier(formula) or (formula.op == "and" and not all(map(outcomes, formula.args)))):
        return bound("surely", formula)
    if formula.op == "and" or (formula.op == "or" and sum(bool(outcomes(arg)) for arg in formula.args) == 1):
        return make(formula.op, *map(surely, formula.args))
    if formula.op == "all" or (formula.op == "any" and all(span.value == "real" for span in formula.args[1:])):
        body, guard = formula.args[0].args
        if not outcomes(guard):
            return node(formula.op, (node("where", (surely(body), guard)), *formula.args[1:]))
    raise Misuse("it is open what is meant almost surely here: write prob(...) == 1 around that part")
