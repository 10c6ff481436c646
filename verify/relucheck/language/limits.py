"""`limit` and `derivative`, whose variable is named in an argument and may be one of the statement's own."""

from relucheck.language.binders import INFINITY, MINUS_INFINITY, fresh_index
from relucheck.language.context import Context, Notes, Varied, bindable, infinity
from relucheck.language.evident import Known
from relucheck.language.expr import TRUE, Expr, free_indices, node, substitute, var, variables, walk
from relucheck.language.syntax import Syntax, names, spelled
from relucheck.language.values import Misuse, scalar, terms_of

COUNTERS, REALS = frozenset("nmkijNMKT"), frozenset("xyzsur")
"""What the variable of a limit at infinity runs over, if it is not declared."""
HORIZONS = frozenset("KMT")
"""The counters that run over the reals where they end an interval, as in the integral over [0, T]."""


def _word(tree: Syntax) -> str | None:
    return spelled(tree.children[0]) if tree.data == "name" else None


def _rebound(context: Context, name: str, body: Syntax, whole: bool = False) -> tuple[Expr, Expr]:
    """The body with a new index for the name, and that index."""
    index = node("index", (), context.indices)
    return scalar(context.within(name, index, 1, context.known.under(TRUE, *[index] * whole))(body)), index


def _freed(context: Context, variable: Expr, body: Syntax) -> tuple[Expr, Expr]:
    """The body with a new index for a variable of the statement, also in the definitions that it uses."""
    for name in context.bound.intersection(map(spelled, names(body))):
        if variable.value in variables(*terms_of(context.scope[name])):
            raise Misuse(f"{name} holds {variable} here, which may or may not vary with it: write the term out")
    term = scalar(context(body))
    index = fresh_index(term)
    return substitute(term, {variable: index}), index


def derivative(context: Context, args: list[Syntax]) -> Expr:
    if len(args) != 2:
        raise Misuse("write derivative(TERM, x), and nest it for higher derivatives")
    point, name = scalar(context(args[1])), _word(args[1])
    if name in context.bound and name:
        term, index = _rebound(context, name, args[0])
    elif point.op == "var" and context.known.variables.get(point.value, "real") == "real":
        term, index = _freed(context, point, args[0])
    else:
        raise Misuse("write derivative(TERM, x) for a real variable x, and g(t) := derivative(f(t), t) for g(0)")
    found = node("derivative", (term, node("range", (index, point))))
    if name not in context.bound:
        context.notes.varied.append(Varied(point.value, found, True))
    return found


def limit(context: Context, args: list[Syntax]) -> Expr:
    name, side = _word(args[1]) if len(args) > 1 else None, _word(args[3]) if len(args) == 4 else None
    if not name or not (len(args) == 3 or (side in ("left", "right") and not infinity(args[2]))):
        raise Misuse("write limit(TERM, n, inf) or limit(TERM, x, a), with a fourth argument left or right")
    name, far = bindable(name), infinity(args[2])
    point = {"+": INFINITY, "-": MINUS_INFINITY}[far] if far else scalar(context(args[2]))
    declared = name in context.scope
    if declared and (name in context.bound or context.scope[name] is not var(name)):
        raise Misuse(f"{name} has a meaning here already: give the variable of this limit another name")
    whole = context.known.variables.get(name) == "int" if declared else bool(far) and name in COUNTERS
    if whole and not far:
        raise Misuse(f"{name} is an integer, so it can only tend to inf or -inf")
    term, index = _freed(context, var(name), args[0]) if declared else _rebound(context, name, args[0], whole)
    if whole and not declared and name in HORIZONS and _ends_interval(term, index) and not _may_count(term, index):
        whole, (term, index) = False, _rebound(context, name, args[0])
    if far and not declared and name not in COUNTERS | REALS and _may_count(term, index):
        raise Misuse(f"{name} may run over the integers or the reals: declare it with '{name} int' or '{name} real'")
    found = node("limit", (term, node("range", (index, point))), side or ("int" if whole else "real"))
    context.notes.varied.append(Varied(name, found, declared))
    return found


def _ends_interval(term: Expr, index: Expr) -> bool:
    spans = (span for part in walk(term) if part.op in ("area", "integral") for span in part.args[1:])
    return any(index in free_indices(end) for span in spans for end in span.args[1:])


def _may_count(term: Expr, index: Expr) -> bool:
    """Whether the index stands where an integer is usual: in a sequence, a position or the end of a sum."""
    for part in walk(term):
        counting = {"call": part.args, "entry": part.args[1:]}.get(part.op, ())
        if part.op in ("sum", "prod", "maximum", "series"):
            counting = part.args[1].args[1:]
        if any(index in free_indices(arg) for arg in counting):
            return True
    return False


def check(notes: Notes, known: Known) -> None:
    """Refuse what seems to bear on the variable of a limit or a derivative, and does not."""
    for name, binder, declared in notes.varied:
        kind, point = known.variables.get(name), binder.args[1].args[1]
        if kind and (declared or point.op == "infinity") and (kind == "int") != (binder.value == "int"):
            raise Misuse(f"{name} is used in a {binder.op} before its type is declared: put the declaration first")
        if not declared:
            continue
        if name in variables(*(size for sizes in known.sizes.values() for size in sizes)):
            raise Misuse(f"{name} is the size of a vector, so it cannot be the variable of a {binder.op}")
        called = {known.variables.get(part.value) for part in walk(binder.args[0]) if part.op == "call"}
        if "recursive" in called and name in variables(*notes.definitions):
            raise Misuse(f"a recursive definition depends on {name}: make it a parameter, as in w(0, {name}) := ...")
        for hypothesis in (h for h in known.hypotheses if name in variables(h)):
            _check_hypothesis(hypothesis, name, binder)


def _check_hypothesis(hypothesis: Expr, name: str, binder: Expr) -> None:
    if binder.op == "limit" and not _holds_near(hypothesis, var(name), binder):
        raise Misuse(
            f"the hypothesis {hypothesis!r:.60} does not apply inside a limit over {name}: give its variable another "
            "name, and write limit(TERM, x, a, right) or left for one side"
        )
    if binder.op == "derivative" and hypothesis.op == "eq" and all(p.op != "derivative" for p in walk(hypothesis)):
        for side in hypothesis.args:
            if side.op == "var" and side.value in variables(binder.args[0]):
                raise Misuse(f"a derivative by {name} holds {side} fixed: write {side} := ... if it varies")


def _holds_near(hypothesis: Expr, x: Expr, limit: Expr) -> bool:
    """Whether the hypothesis is a bound on x that holds near the point of the limit."""
    point = limit.args[1].args[1]
    if hypothesis.op not in ("lt", "le", "ne") or hypothesis.args.count(x) != 1:
        return False
    lower = hypothesis.args[1] is x
    bound, direction = hypothesis.args[not lower], 1 if lower else -1
    if x.value in variables(bound):
        return False
    if hypothesis.op == "ne" or point.op == "infinity":
        return hypothesis.op == "ne" or bool(point.value == direction)
    if bound is point:
        return bool(limit.value == ("right" if lower else "left"))
    return bound.op == point.op == "num" and bool((point.value - bound.value) * direction > 0)
