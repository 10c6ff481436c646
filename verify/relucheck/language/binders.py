"""The operations of general statements. All values are real numbers: a number can be the code of a finite vector.

A binder's arguments are its body and one `range` for each index. A bare range has only its index, and the value "int"
or "real". The others have ends, of which those of `series`, `area`, `limit` and `independent` may be an `infinity`.

| op | args | meaning |
|---|---|---|
| `all`, `any` | a `where` of a formula; bare ranges | for all, or for some, indices that meet the guard |
| `greatest` | a `where` of a number; bare ranges | the supremum over the indices that meet the guard |
| `where` | a formula or a number, and a guard | |
| `maximum` | a body; a range | the maximum over the integers in the range |
| `pack` | a body; a range | the code of the vector whose entries these are |
| `entry` | a code, and an integer | that entry of the vector; a matrix is the vector of its rows |
| `series` | a body; a range up to infinity | the limit of the partial sums |
| `area` | a body; a range | the integral over the open interval |
| `limit` | a body; a range with one end | there; its value is "int" (at infinity), "real", "left" or "right" |
| `derivative` | a body; a range with one end | at that point |
| `expect`, `surely` | a number, a formula; a bare range | the mean over all outcomes; it holds for almost all |
| `independent` | a body; a range of integers, a bare range | these functions of the outcome are independent |
| `exists` | one of `EXISTING` | it exists and is finite |
| `provided` | a number and a formula | the number, which is defined only where the formula is true |
| `dominated` | two numbers | `<~`, which stands only as a whole link of a conclusion |
| `function` | a body; bare ranges | a function, to put in for an arbitrary one |

A random variable is an arbitrary function whose last argument is the outcome.
"""

from collections.abc import Callable

from relucheck.language.expr import TRUE, Expr, make, node, num, opened, walk

INFINITY, MINUS_INFINITY = node("infinity", (), 1), node("infinity", (), -1)
EXISTING = frozenset({"greatest", "series", "area", "expect", "limit", "derivative"})
"""The binders whose value may not exist."""
OVER_INTEGERS = frozenset({"sum", "prod", "pack", "maximum", "series", "independent"})


def fresh_index(*near: Expr) -> Expr:
    """An index that occurs nowhere in these expressions."""
    return node("index", (), 1 + max((part.value for part in walk(*near) if part.op == "index"), default=-1))


def bare(index: Expr, kind: str = "real") -> Expr:
    return node("range", (index,), kind)


def quantified(op: str, index: Expr, kind: str, guard: Expr, body: Expr) -> Expr:
    """An `all`, an `any` or a `greatest` over one index."""
    return node(op, (node("where", (body, guard)), bare(index, kind)))


def function(body: Expr, *indices: Expr) -> Expr:
    return node("function", (body, *map(bare, indices)))


def exists(term: Expr) -> Expr:
    return node("exists", (term,)) if term.op in EXISTING else TRUE


def with_body(binder: Expr, body: Expr) -> Expr:
    """The same binder around another body."""
    return node(binder.op, (body, *binder.args[1:]), binder.value)


def kinds(binder: Expr) -> list[str]:
    """Whether each index is an "int" or a "real"."""
    whole = binder.op in OVER_INTEGERS or binder.value == "int"
    return [span.value or ("int" if whole else "real") for span in binder.args[1:]]


def inside(binder: Expr, x: Expr) -> Expr:
    """That x lies between the ends of a binder's first range, if it has two."""
    low, high = binder.args[1].args[1:] if len(binder.args[1].args) == 3 else (MINUS_INFINITY, INFINITY)
    pairs = [(low, x)] * (low is not MINUS_INFINITY) + [(x, high)] * (high is not INFINITY)
    return make("and", *(make("lt" if binder.op == "area" else "le", *pair) for pair in pairs))


def throughout(binder: Expr, formula: Callable[[Expr], Expr]) -> Expr:
    """That a formula in the index holds wherever the value of a binder depends on its body: in its whole range, for
    almost all outcomes, or close to the point of a limit. `formula` is given the index."""
    span = binder.args[1]
    x = fresh_index(binder, formula(span.args[0]))
    if binder.op in ("expect", "surely"):
        return node("surely", (formula(x), bare(x)))
    if binder.op not in ("limit", "derivative"):
        return quantified("all", x, kinds(binder)[0], inside(binder, x), formula(x))
    point, reach = span.args[1], fresh_index(x, formula(x))
    if point.op == "infinity":
        near = [make("le", *(reach, x)[:: point.value])]
    else:
        near = [make("lt", point - reach, x), make("lt", x, point + reach)]
        near += {"left": [make("lt", x, point)], "right": [make("lt", point, x)], "real": [make("ne", x, point)]}.get(
            binder.value, []
        )
    close = quantified("all", x, kinds(binder)[0], make("and", *near), formula(x))
    return quantified("any", reach, "real", TRUE if point.op == "infinity" else make("lt", num(0), reach), close)


def tends(limit: Expr, value: Expr) -> Expr:
    """The definition of a limit."""
    epsilon = fresh_index(limit, value)
    close = throughout(limit, lambda x: make("le", make("abs", opened(limit, x) - value), epsilon))
    return quantified("all", epsilon, "real", make("lt", num(0), epsilon), close)
