"""What is evident about whole numbers from the ranges and the hypotheses read so far.

The reader uses it to leave out a condition that must hold, such as that the index of `x[i] for i in 0..d-1` is in
range, and to see that a recursion ends. "Not evident" is always a safe answer.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from flint import fmpq

from relucheck.language.domains import whole
from relucheck.language.expr import Expr, conjuncts, make, node, num, substitute
from relucheck.language.networks import terms

ZERO, ONE = num(0), num(1)
MAX_FACTS, MAX_STEPS = 40, 3
_KEEP_WHOLE = ("add", "mul", "neg", "max", "min", "abs")

Form = dict[Expr, fmpq]
"""The coefficient of each term of a sum. That of `ONE` is the constant."""


def _combined(*parts: tuple[fmpq | int, Form]) -> Form:
    total: Form = {}
    for factor, form in parts:
        for term, coefficient in form.items():
            total[term] = total.get(term, fmpq(0)) + factor * coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def linear(expr: Expr) -> Form:
    if expr.op == "num":
        return _combined((1, {ONE: expr.value}))
    if expr.op in ("add", "neg"):
        return _combined(*((1 if expr.op == "add" else -1, linear(arg)) for arg in expr.args))
    if expr.op == "mul" and expr.args[0].op == "num":
        return _combined((expr.args[0].value, linear(make("mul", *expr.args[1:]))))
    return {expr: fmpq(1)}


def shifted(expr: Expr, by: int) -> Expr:
    """`expr + by`, where `d - 1` shifted by 1 is `d`."""
    if expr.op == "add" and expr.args[-1].op == "num":
        rest, constant = expr.args[:-1], expr.args[-1] + by
        return make("add", *rest, *[constant] * (constant is not ZERO))
    return expr + by if by else expr


def provided(value: Expr, *conditions: Expr) -> Expr:
    return node("provided", (value, make("and", *conditions))) if conditions else value


def _follows(goal: Form, facts: list[Form], steps: int) -> bool:
    """Whether the goal, an integer, is a sum of a number above -1 and of multiples of facts that are not negative."""
    term = next((term for term in goal if term is not ONE), None)
    if term is None:
        return bool(goal.get(ONE, 0) > -1)
    useful = (fact for fact in facts if steps and fact.get(term, 0) * goal[term] > 0)
    return any(_follows(_combined((1, goal), (-goal[term] / f[term], f)), facts, steps - 1) for f in useful)


def _quotient(term: Expr) -> tuple[Expr, Expr] | None:
    """x and c, if the term is x/c for a whole number c > 0, rounded up or down."""
    if term.op not in ("floor", "ceil") or term.args[0].op != "div":
        return None
    x, c = term.args[0].args
    return (x, c) if c.op == "num" and c.value.q == 1 and c.value > 0 else None


@dataclass(frozen=True)
class Known:
    variables: Mapping[str, str] = field(default_factory=dict)
    sizes: Mapping[str, tuple[Expr, ...]] = field(default_factory=dict)
    hypotheses: Sequence[Expr] = ()
    integers: frozenset[Expr] = frozenset()
    """The indices around this place that run over integers."""
    guards: tuple[Expr, ...] = ()
    """What their ranges say."""
    guarded: bool = False
    """Whether an `and` or an `or` may keep this place from being read."""
    lenient: bool = False
    """Whether networks whose fixed sizes do not fit are undefined, as they are at symbolic sizes, and no fault."""

    def under(self, guard: Expr, *integers: Expr) -> "Known":
        return replace(self, integers=self.integers.union(integers), guards=(*self.guards, *conjuncts(guard)))

    @cached_property
    def after_condition(self) -> "Known":
        return replace(self, guarded=True)

    def is_whole(self, x: Expr) -> bool:
        """Whether it is defined, and an integer. A network's depth and widths count as defined."""
        if pair := _quotient(x):
            return self.is_whole(pair[0])
        if x.op == "num":
            return bool(x.value.q == 1)
        if x in self.integers or terms.is_size(x) or any(x in sizes for sizes in self.sizes.values()):
            return True
        if x.op == "pow":
            return x.args[1].op == "num" and x.args[1].value >= 0 and all(map(self.is_whole, x.args))
        if x.op == "var":
            return self.variables.get(x.value) == "int"
        return x.op in _KEEP_WHOLE and x.height < 8 and all(map(self.is_whole, x.args))

    def at_most(self, a: Expr, b: Expr) -> bool:
        """Whether both are integers, and a <= b."""
        if not (self.is_whole(a) and self.is_whole(b)):
            return False
        goal = linear(b - a)
        facts = [] if goal.keys() <= {ONE} else self._facts()
        own = dict.fromkeys(term for form in (goal, *facts) for term in form if self.is_whole(term))
        return _follows(goal, [*facts, *(bound for term in own for bound in self._bounds(term))], MAX_STEPS)

    def _bounds(self, term: Expr) -> list[Form]:
        """What holds of a whole term, whatever the variables are."""
        if pair := _quotient(term):
            rest = pair[0] - pair[1] * term if term.op == "floor" else pair[1] * term - pair[0]
            return [linear(rest), linear(pair[1] - 1 - rest)]
        parts = terms.depth_by_parts(terms.bare(term))
        plain = (
            replace(self, guards=(), hypotheses=[h for h in self.hypotheses if not terms.occur_in(h)])
            if parts
            else self
        )
        equal = [linear(term - parts), linear(parts - term)] if parts and plain.at_most(ONE, parts) else []
        return [linear(term - 1)] * terms.is_size(term) + equal

    def _facts(self) -> list[Form]:
        facts = []
        for fact in (*reversed(self.guards), *self.hypotheses):
            if fact.op in ("le", "lt", "eq") and all(map(self.is_whole, fact.args)):
                a, b = fact.args
                facts += [linear(b - a - int(fact.op == "lt")), *[linear(a - b)] * (fact.op == "eq")]
        return facts[:MAX_FACTS]

    def equal(self, a: Expr, b: Expr) -> bool:
        return a is b or (self.at_most(a, b) and self.at_most(b, a))

    def holds(self, formula: Expr) -> bool:
        if formula.op not in ("le", "lt", "ne"):
            return False
        a, b = formula.args
        return self.at_most(a + int(formula.op != "le"), b) or (formula.op == "ne" and self.at_most(b + 1, a))

    def overruns(self, x: Expr, size: Expr) -> bool:
        """Whether x is outside 0..size-1, at least at an end of the innermost range."""
        pairs = (guard.args[::step] for guard in self.guards[-2:] if guard.op == "le" for step in (1, -1))
        places = [x, *(substitute(x, {index: end}) for index, end in pairs if index.op == "index")]
        return not self.guarded and any(self.at_most(size, at) or self.at_most(at, -ONE) for at in places)

    def missing(self, x: Expr, low: Expr, high: Expr | None = None) -> list[Expr]:
        """The conditions for x to be an integer from low to high, as far as they are not evident."""
        pairs = [(low, x), (x, high)] if high else [(low, x)]
        return [whole(x)] * (not self.is_whole(x)) + [make("le", *pair) for pair in pairs if not self.at_most(*pair)]

    def count(self, low: Expr, high: Expr) -> tuple[Expr, Expr]:
        """The first of the integers from low to high, and how many there are."""
        first = low if self.is_whole(low) else make("ceil", low)
        last = high if self.is_whole(high) else make("floor", high)
        count = self.length(first, last)
        return first, count if self.at_most(ZERO, count) else make("max", count, ZERO)

    def length(self, first: Expr, last: Expr) -> Expr:
        """`last - first + 1`, in a form that is likely to be the size of other vectors."""
        if not self.is_whole(first):
            return last - first + 1
        if self.is_whole(last) and (form := linear(last - first + 1)).keys() <= {ONE}:
            return num(form.get(ONE, 0))
        return shifted(last, 1 - int(first.value.p)) if first.op == "num" else last - first + 1
