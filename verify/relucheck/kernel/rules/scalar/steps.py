"""The steps of a scalar proof. Each takes a sequent and returns premises from which it follows, or refuses."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

from relucheck.kernel.arithmetic.derivatives import derivative, regular
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.equations import computed, congruent, convert
from relucheck.kernel.rules.scalar.laws import LAWS, Law
from relucheck.kernel.rules.scalar.lemmas import lemma
from relucheck.kernel.rules.scalar.quantifiers import arbitrary, choose, exhibit, outcome
from relucheck.kernel.rules.scalar.smt import Obligation
from relucheck.kernel.rules.scalar.subdivision import Subdivision
from relucheck.kernel.verdicts import Refusal
from relucheck.language import Statement, parse
from relucheck.language.domains import assumed, defined, total, whole
from relucheck.language.expr import TRUE, Expr, conjuncts, make, node, num, substitute, symbol, var, variables, walk
from relucheck.language.networks import terms

Premises = list[Sequent]
_ZERO = num(0)


def assumptions(statement: Statement) -> tuple[list[str], list[Expr]]:
    """Its integer variables, and that its hypotheses are defined and true."""
    integers = [name for name, kind in statement.variables.items() if kind == "int"]
    known = [formula for h in statement.hypotheses for formula in assumed(h)]
    return integers, list(map(total, [*known, *statement.definitions]))


def conclusion(statement: Statement) -> Expr:
    """That its conclusion is defined and true."""
    _need("dominated" not in statement.operations, "<~ needs its constant first")
    links = [link.formula for link in statement.links]
    return total(make("and", *map(defined, links), *links))


def _each(context: Context, formulas: Iterable[Expr]) -> Premises:
    return [Sequent(context, part) for part in dict.fromkeys(conjuncts(*map(plain, formulas))) if part is not TRUE]


def _put(values: dict[Expr, Expr], *formulas: Expr) -> tuple[Expr, ...]:
    """The same substitution in each formula."""
    return substitute(node("and", (TRUE, TRUE, *formulas)), values).args[2:]


def _need(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refusal(otherwise)


def evident(s: Sequent) -> Premises:
    """The goal follows from normal forms, and from signs as `Knowledge` finds them."""
    _need(s.context.evident(s.goal), "a goal is not evident")
    return []


def parts(s: Sequent) -> Premises:
    """A conjunction part by part, and an equation as two inequalities."""
    if s.goal.op == "eq":
        return [Sequent(s.context, plain(make("le", *sides))) for sides in (s.goal.args, s.goal.args[::-1])]
    _need(s.goal.op == "and", "the goal has no parts")
    return _each(s.context, s.goal.args)


def have(s: Sequent, formulas: Sequence[Expr]) -> Premises:
    """Prove some formulas, and then use them."""
    return [*_each(s.context, formulas), Sequent(s.context.assuming(*formulas), s.goal)]


def keep(s: Sequent, formulas: Sequence[Expr]) -> Premises:
    """Prove some formulas, and then the goal from them alone."""
    integers = s.context.integers.intersection(variables(s.goal, *formulas))
    return [*_each(s.context, formulas), Sequent(s.context.other(integers, formulas), s.goal)]


def cases(s: Sequent, formula: Expr) -> Premises:
    return [Sequent(s.context.assuming(plain(formula, truth)), s.goal) for truth in (True, False)]


def _using(s: Sequent, needed: Sequence[Expr], known: Expr) -> Premises:
    """`known` holds once `needed` is proved. Unless it is the goal, the goal is then proved with it."""
    premises = _each(s.context, needed)
    if s.context.follows(s.goal, plain(known)):
        return premises
    return [*premises, Sequent(s.context.assuming(*needed, known), s.goal)]


def applied(
    s: Sequent, integers: list[str], hypotheses: list[Expr], goal: Expr, names: list[str], values: list[Expr]
) -> Premises:
    """What is left to prove once a true statement is used, with values for some of its variables and functions."""
    _need(len(names) == len(values), "there is not one value for each name")
    _need(not any(name.startswith(terms.PREFIX) for name in names), "the functions on networks are not arbitrary")
    put = {(symbol if x.op == "function" else var)(name): x for name, x in zip(names, values, strict=True)}
    *needed, known = _put(put, *map(whole, map(var, integers)), *hypotheses, goal)
    return _using(s, needed, known)


def by_lemma(s: Sequent, name: str, values: list[Expr]) -> Premises:
    """Use a trusted lemma, with values for its variables in their order."""
    known = lemma(name)
    return applied(s, *assumptions(known), known.conclusion, list(known.variables), values)


def use(s: Sequent, text: str, names: list[str], values: list[Expr]) -> Premises:
    """Use one of the lemmas that the proof lists, each of which is proved first. Its recursive definitions have a
    solution, so they need not be met if the rest of it speaks of none of them."""
    known = stated(text)
    integers, hypotheses = assumptions(known)
    arbitrary_ones = {name for name, kind in known.variables.items() if kind != "recursive"}
    recursive = _called(*known.definitions) - arbitrary_ones
    if known.definitions and recursive.isdisjoint(_called(*known.hypotheses, known.conclusion)):
        hypotheses = hypotheses[: -len(known.definitions)]
    return applied(s, integers, hypotheses, conclusion(known), names, values)


def _called(*formulas: Expr) -> set[str]:
    return {part.value for part in walk(*formulas) if part.op == "call" and not terms.name_of(part)}


@lru_cache(maxsize=512)
def stated(text: str) -> Statement:
    return parse(text)


def by_law(law: Callable[..., Law], s: Sequent, *args: object) -> Premises:
    """Prove what a law needs, and then the goal with what it gives, unless that is the goal or has it as a part."""
    needed, known = law(*args)
    given = s.goal is plain(known) or s.goal in conjuncts(plain(known))
    return [*_each(s.context, needed), *([] if given else [Sequent(s.context.assuming(known), s.goal)])]


def know(s: Sequent, formulas: Sequence[Expr]) -> Premises:
    """As `have`, but a conjunction is proved as a whole."""
    return [*(Sequent(s.context, plain(part)) for part in formulas), Sequent(s.context.assuming(*formulas), s.goal)]


def instance(
    s: Sequent, integers: list[str], hypotheses: list[Expr], goal: Expr, names: list[str], values: list[Expr]
) -> Premises:
    """Prove a statement of its own, and use it."""
    own = Sequent(s.context.other(integers, hypotheses), plain(goal))
    return [own, *applied(s, integers, hypotheses, goal, names, values)]


def replace(s: Sequent, old: Expr, new: Expr) -> Premises:
    """Replace a term by an equal one, everywhere."""
    goal, *hypotheses = _put({old: new}, s.goal, *s.context.hypotheses)
    rewritten = Sequent(s.context.other(s.context.integers, hypotheses), plain(goal))
    return [Sequent(s.context, make("eq", old, new)), rewritten]


class _Segment:
    """The values of x from `start` to its present value. Of the hypotheses on x only `limits` carry over: each
    bounds x from the side away from `start`, so that it holds on the whole segment."""

    def __init__(self, s: Sequent, name: str, start: Expr, upwards: bool, limits: Sequence[Expr]) -> None:
        self.x, self.start, self.upwards, self.limits = var(name), start, upwards, limits
        for limit in limits:
            _need(
                limit.op in ("lt", "le") and limit.args[not upwards] is self.x, "a limit is not a bound on the variable"
            )
        _need(
            name not in variables(start, *(limit.args[upwards] for limit in limits)), "a bound depends on the variable"
        )
        self.context = s.context
        self.others = [h for h in s.context.hypotheses if name not in variables(h)]

    def past(self, op: str) -> Expr:
        return make(op, self.start, self.x) if self.upwards else make(op, self.x, self.start)

    def where(self, *formulas: Expr, integer: bool = False) -> Context:
        integers = self.context.integers if integer else self.context.integers - {self.x.value}
        return self.context.other(integers, [*self.others, *formulas])


def monotone(s: Sequent, name: str, start: Expr, upwards: bool, limits: Sequence[Expr], steep: bool) -> Premises:
    """The gap of the goal is at least 0 at `start`, and does not shrink from there; if `steep`, it grows."""
    _need(s.goal.op in ("lt", "le"), "the goal is not an inequality")
    gap = s.goal.args[1] - s.goal.args[0] if s.goal.args[0] is not _ZERO else s.goal.args[1]
    segment = _Segment(s, name, start, upwards, limits)
    continuous, smooth = (regular(gap, segment.x, differentiable=flag) for flag in (False, True))
    slope = derivative(gap, segment.x) if upwards else -derivative(gap, segment.x)
    interior = [segment.past("lt"), *(make("lt", *limit.args) for limit in limits)]
    first, *there = _put({segment.x: start}, make("le" if steep else s.goal.op, _ZERO, gap), *limits, continuous)
    return [
        Sequent(segment.where(*interior, smooth), plain(make("lt" if steep else "le", _ZERO, slope))),
        Sequent(segment.where(*there), plain(first)),
        *_each(s.context, [segment.past("lt" if steep else "le"), *limits]),
        *_each(segment.where(segment.past("le"), *limits), [continuous]),
        *_each(segment.where(*interior), [smooth]),
    ]


def induction(s: Sequent, name: str, start: Expr, upwards: bool, limits: Sequence[Expr]) -> Premises:
    """The goal holds at `start`, and passes from each integer to the next."""
    segment = _Segment(s, name, start, upwards, limits)
    first, *there = _put({segment.x: start}, s.goal, *limits)
    following, *onwards = _put({segment.x: segment.x + (1 if upwards else -1)}, s.goal, *limits)
    return [
        Sequent(segment.where(*there), plain(first)),
        Sequent(segment.where(segment.past("le"), *onwards, s.goal, integer=True), plain(following)),
        *_each(s.context, [whole(segment.x), whole(start), segment.past("le"), *limits]),
    ]


def telescope(s: Sequent, series: Expr, name: str, bound: Expr) -> Premises:
    """A sum is at least F(last) - F(first - 1) if its term at i is at least F(i) - F(i - 1). F is `bound`, in the
    variable `name`. Unless F is 0, the number of terms must not be negative."""
    _need(series.op == "sum", "this is not a sum")
    inner, i, body = s.context.inside(series, bound)
    first, last = (end.expr for end in s.context.limits(series))
    now, before, end, start = (substitute(bound, {var(name): k}) for k in (i, i - 1, last, first - 1))
    needed = [] if bound is _ZERO else [make("le", first - 1, last)]
    return [Sequent(inner, plain(make("le", now - before, body))), *_using(s, needed, make("le", end - start, series))]


def split(s: Sequent, series: Expr, cut: Expr) -> Premises:
    """A sum is that of its terms up to an integer in its range, plus that of the others."""
    _need(series.op == "sum", "this is not a sum")
    body, span = series.args
    first, last = (end.expr for end in s.context.limits(series))
    parts = (node("sum", (body, node("range", (span.args[0], *ends)))) for ends in ((first, cut), (cut + 1, last)))
    needed = [whole(cut), make("le", first - 1, cut), make("le", cut, last)]
    return _using(s, needed, make("eq", series, make("add", *parts)))


def z3(s: Sequent, facts: Sequence[Expr], method: str, rlimit: int) -> Premises:
    """Z3 finds that the facts, read as polynomials in the atoms, leave no room for the goal to fail."""
    formulas = [*map(plain, facts), plain(s.goal, False)]
    _need(Obligation(s.context, formulas, method).ask(rlimit)[0] == "unsat", "Z3 does not confirm a step")
    return _each(s.context, facts)


def subdivide(s: Sequent, axes: Sequence[int], cuts: Sequence[Expr]) -> Premises:
    """Interval arithmetic shows the goal on each leaf of a tree of boxes. `axes` lists the tree depth first: 0 for a
    leaf, and k for a box whose k-th variable is cut at the next of the `cuts`."""
    subdivision, places = Subdivision(s), iter(cuts)
    pending, order = [subdivision.box], list(subdivision.box)
    _need(len(cuts) == len(axes) - axes.count(0), "there is not one number for each cut")
    for k in axes:
        _need(pending and 0 <= k <= len(order), "a cut has no box, or no variable")
        if k:
            pending += reversed(subdivision.halves(pending.pop(), order[k - 1], next(places).value))
        else:
            _need(subdivision.settle(pending.pop())[0], "interval arithmetic does not show the goal on a box")
    _need(not pending, "a part of the box is left out")
    return []


STEPS: dict[str, tuple[Callable[..., Premises], tuple[str, ...]]] = {
    "evident": (evident, ()),
    "parts": (parts, ()),
    "have": (have, ("formulas",)),
    "keep": (keep, ("formulas",)),
    "cases": (cases, ("formula",)),
    "lemma": (by_lemma, ("name", "terms")),
    "instance": (instance, ("names", "formulas", "formula", "names", "values")),
    "use": (use, ("name", "names", "values")),
    "know": (know, ("formulas",)),
    "arbitrary": (arbitrary, ("names",)),
    "choose": (choose, ("formula", "names")),
    "exhibit": (exhibit, ("terms",)),
    "outcome": (outcome, ("name",)),
    **{name: (partial(by_law, law), kinds) for name, (law, kinds) in LAWS.items()},
    "compute": (partial(by_law, computed), ("term",)),
    "convert": (convert, ("formula", "flag")),
    "congruent": (congruent, ()),
    "replace": (replace, ("term", "term")),
    "monotone": (monotone, ("name", "term", "flag", "formulas", "flag")),
    "induction": (induction, ("name", "term", "flag", "formulas")),
    "telescope": (telescope, ("term", "name", "term")),
    "split": (split, ("term", "term")),
    "z3": (z3, ("formulas", "name", "count")),
    "subdivide": (subdivide, ("counts", "nums")),
}
"""Each step, with the kinds of its arguments. A kind that ends in s is a list."""
