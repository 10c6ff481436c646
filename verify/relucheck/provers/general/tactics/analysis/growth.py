"""The leading term of a function of a height t that tends to infinity. It is a guess, which `limits` proves."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import NamedTuple

from relucheck.base import budget
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.normal import NOTHING
from relucheck.kernel.rules.scalar.polynomials import Monomial, Poly, as_fmpq, cleared
from relucheck.language import Expr
from relucheck.language.expr import PI, make, num, rebuild, substitute, var, variables
from relucheck.provers.general.tactics.analysis.chains import Chain, NoValue, sign
from relucheck.provers.general.tactics.analysis.envelopes import Envelopes
from relucheck.provers.general.tactics.analysis.shapes import terms, vanishes

ZERO, ONE = num(0), num(1)
MAX_DEPTH = 40
_TAYLOR: dict[str, Callable[[Expr], list[Expr]]] = {
    "exp": lambda h: [ONE, h, h**2 / 2, h**3 / 6],
    "ln": lambda h: [ZERO, h, -(h**2) / 2, h**3 / 3],
    "sin": lambda h: [ZERO, h, ZERO, -(h**3) / 6],
    "cos": lambda h: [ONE, ZERO, -(h**2) / 2, ZERO],
    "arctan": lambda h: [ZERO, h, ZERO, -(h**3) / 3],
}
"""The first terms of each function at 0, and of ln at 1, as the library's lemmas `taylor-...` have them."""


At = Callable[[Expr], Expr]
Reason = Callable[[Chain, At], object]
"""Adds a step to a proof. Its second argument turns a term in the height into one in the proof's variable."""


class Form(NamedTuple):
    """exp(log)*unit, where the unit tends to the value. It is written in leaves, and holds t only through them."""

    log: Poly
    unit: Expr
    value: Expr


class Null(NamedTuple):
    """A leaf exp(log) that tends to 0."""

    term: Expr
    log: Poly


class Small(NamedTuple):
    """A leaf whose size is eventually at most a bound that tends to 0."""

    term: Expr
    bound: Expr
    reason: Reason | None = None
    tiny: Expr | None = None
    """A term that tends to 0, and that the reason needs to be at most 1/2 in size."""
    positive: Expr | None = None
    """A term that the reason needs to be positive."""


class Given(NamedTuple):
    """A leaf whose limit the hypotheses give."""

    term: Expr
    value: Expr


class Growth:
    def __init__(self, far: Context, t: Expr, given: Callable[[Expr], Expr | None]) -> None:
        """`far` has a large t, and `given` finds the limit of a term in the hypotheses."""
        self.far, self.t, self.given = far, t, given
        self.leaves: dict[Expr, Null | Small | Given] = {}
        self._forms: dict[Expr, Form] = {}
        self._depth, self._refining = 0, False

    def leaf(self, leaf: Null | Small | Given) -> Expr:
        leaf = leaf._replace(term=self.whole(leaf.term))
        known = (name for name, other in self.leaves.items() if other.term is leaf.term)
        name = next(known, var(f"#leaf {len(self.leaves)}"))
        self.leaves.setdefault(name, leaf)
        return name

    def whole(self, expr: Expr) -> Expr:
        """The term without leaves."""
        return substitute(expr, {name: leaf.term for name, leaf in self.leaves.items()})

    def varies(self, expr: Expr) -> bool:
        return any(name == self.t.value or var(name) in self.leaves for name in variables(expr))

    def scale(self, log: Poly) -> Expr:
        return self.far.exp(log).expr

    def leading(self, log: Poly) -> tuple[Monomial, Poly] | None:
        """The fastest term in a sum of monomials that tend to infinity, with its coefficient."""
        parts = [(m, c) for m, c in terms(log, self.t).items() if m and not vanishes(self.far, c)]
        return reduce(lambda a, b: a if self._faster(a[0], b[0]) else b, parts) if parts else None

    def direction(self, log: Poly) -> int:
        """1 if exp(log) tends to infinity, -1 if it tends to 0, and 0 if it is constant."""
        lead = self.leading(log)
        return sign(self.far, lead[1]) if lead else 0

    def _faster(self, a: Monomial, b: Monomial) -> bool:
        first, second = self.logarithms(Poly.product(a)), self.logarithms(Poly.product(b))
        if first is not None and second is not None:
            return first < second
        if not all(self.far.positive(self.far.ln(Poly.product(m))) for m in (a, b)):
            raise NoValue("the logarithms are nested too deeply")
        return self.direction(self.far.ln(Poly.product(a)) - self.far.ln(Poly.product(b))) > 0

    def logarithms(self, p: Poly) -> int | None:
        """0 for t, 1 for ln(t), 2 for ln(ln(t)), and so on."""
        if p.expr is self.t:
            return 0
        inner = self.logarithms(p.atom.args[0]) if p.atom and p.atom.op == "ln" else None
        return None if inner is None else inner + 1

    def _null(self, log: Poly) -> Expr:
        return self.leaf(Null(self.scale(log), log))

    def settled(self, expr: Expr) -> Form:
        """The form with the scale 1, if the term converges."""
        form = self.form(expr)
        if (direction := self.direction(form.log)) > 0:
            raise NoValue("the term is not seen to converge")
        return Form(NOTHING, _times(form.unit, self._null(form.log)), ZERO) if direction else form

    def strict(self, form: Form) -> int:
        """The sign that the term has eventually."""
        if not (found := sign(self.far, self.far.poly(form.value))):
            raise NoValue("the leading term is not known")
        return found

    def form(self, expr: Expr) -> Form:
        if expr not in self._forms:
            budget.spend(100)
            if self._depth > MAX_DEPTH:
                raise NoValue("the term is nested too deeply")
            self._depth += 1
            try:
                log, unit, value = self._form(expr)
            finally:
                self._depth -= 1
            form = Form(log, unit, self.far.poly(value).expr)
            if self._refining:
                return form
            self._forms[expr] = self._refined(expr, form) if self._cancels(expr, form) else form
        return self._forms[expr]

    def _cancels(self, expr: Expr, form: Form) -> bool:
        return expr.op in ("add", *_TAYLOR) and form.unit is not ZERO and vanishes(self.far, self.far.poly(form.value))

    def _form(self, expr: Expr) -> Form:
        op, args = expr.op, expr.args
        if leaf := self.leaves.get(expr):
            return Form(NOTHING, expr, leaf.value if isinstance(leaf, Given) else ZERO)
        if not self.varies(expr):
            return Form(NOTHING, expr, expr)
        if not self.varies(normal := self.far.poly(expr).expr):
            return Form(NOTHING, normal, normal)
        if self.logarithms(self.far.poly(expr)) is not None:
            return Form(self.far.ln(self.far.poly(expr)), ONE, ONE)
        if op == "add":
            return self._sum([form for form in map(self.form, args) if form.unit is not ZERO])
        if op in ("mul", "neg"):
            logs, units, values = zip(*map(self.form, (*args, *[num(-1)] * (op == "neg"))), strict=True)
            return Form(Poly.sum(logs), _times(*units), make("mul", *values))
        if op == "div":
            return self.form(args[0] * args[1] ** -1)
        if op == "sqrt" or (op == "pow" and not self.varies(args[1])):
            return self._power(self.form(args[0]), args[1] if op == "pow" else ONE / 2)
        if op == "pow" and self.form(args[0]).unit is ZERO and self.strict(self.form(args[1])) > 0:
            return Form(NOTHING, ZERO, ZERO)
        if op == "pow" and self.strict(self.form(args[0])) > 0:
            return self.form(make("exp", args[1] * make("ln", args[0])))
        if op == "factorial":
            return self.form(make("exp", self._stirling(args[0])))
        if op == "lg":
            return self.form(make("ln", args[0]) / make("ln", num(2)))
        if op in ("exp", "ln"):
            return self._exp(args[0]) if op == "exp" else self._ln(self.form(args[0]))
        if op in ("abs", "max", "min"):
            return self._extreme(expr)
        if op in ("sin", "cos", "arctan", "erf") and self.direction(self.form(args[0]).log) <= 0:
            _, unit, value = self.settled(args[0])
            return Form(NOTHING, make(op, unit), make(op, value))
        if op in ("arctan", "erf"):
            return self._saturated(op, args[0])
        if given := self.given(expr):
            return Form(NOTHING, self.leaf(Given(expr, given)), given)
        low, high = Envelopes(self.far, self.t).around(expr)
        return self._about((low + high) / 2, expr, self.far.poly((high - low) / 2).expr)

    def _sum(self, forms: list[Form]) -> Form:
        top = reduce(lambda a, b: a if self.direction(a - b) >= 0 else b, [form.log for form in forms] or [NOTHING])
        lower = [self.direction(form.log - top) for form in forms]
        units = (
            _times(f.unit, self._null(f.log - top)) if low else f.unit for f, low in zip(forms, lower, strict=True)
        )
        values = (form.value for form, low in zip(forms, lower, strict=True) if not low)
        return Form(top, make("add", *units), make("add", *values))

    def _power(self, base: Form, exponent: Expr) -> Form:
        k = self.far.poly(exponent)
        whole = k.constant is not None and k.constant.q == 1
        if not (whole and self.far.at_least_zero(k)):
            root = self.far.positive(k) and vanishes(self.far, self.far.poly(base.value))
            if not root and self.strict(base) < 0 and not whole:
                raise NoValue("the base is negative")
        if base.unit is ONE:
            return Form(base.log * k, ONE, ONE)
        return Form(base.log * k, base.unit**k.expr, base.value**k.expr)

    def _exp(self, exponent: Expr) -> Form:
        log = NOTHING
        for _ in range(6):
            rest = (
                self.far.poly(exponent - log.expr).expr if self._refining else exponent - log.expr if log else exponent
            )
            if self.direction((form := self.form(rest)).log) <= 0:
                _, unit, value = self.settled(rest)
                return Form(log, make("exp", unit), make("exp", value))
            if vanishes(self.far, self.far.poly(form.value)):
                break
            log += self.far.poly(form.value * self.scale(form.log))
        raise NoValue("the exponent is not taken apart")

    def _ln(self, form: Form) -> Form:
        if self.strict(form) < 0:
            raise NoValue("the logarithm is not defined")
        parts = [Form(NOTHING, make("ln", form.unit), make("ln", form.value))] * (form.unit is not ONE)
        return self._sum([*parts, *[self.form(form.log.expr)] * bool(form.log)])

    def _extreme(self, expr: Expr) -> Form:
        first, *others = expr.args
        second = make(expr.op, *others) if others else -first
        gap = self.form(first - second)
        if (p := self.far.poly(gap.value)) and (self.far.positive(p) or self.far.positive(-p)):
            return self.form(first if self.far.positive(p) == (expr.op != "min") else second)
        if expr.op == "abs":
            form = self.form(first)
            return Form(form.log, make("abs", form.unit), make("abs", form.value))
        a, b = self.form(first), self.form(second)
        top = a.log if self.direction(a.log - b.log) >= 0 else b.log
        a, b = (self.settled(part * self.scale(-top)) for part in (first, second))
        return Form(top, make(expr.op, a.unit, b.unit), make(expr.op, a.value, b.value))

    def _about(
        self, centre: Expr, expr: Expr, radius: Expr, reason: Reason | None = None, positive: Expr | None = None
    ) -> Form:
        """The form of a term that lies within a radius of a centre."""
        size = self.form(radius)
        null = self.direction(size.log) == 0 and vanishes(self.far, self.far.poly(size.value))
        log = size.log + (NOTHING if null else self.far.poly(make("ln", make("ln", self.t))))
        small = self.leaf(Small((expr - centre) * self.scale(-log), radius * self.scale(-log), reason, None, positive))
        return self._sum([form for form in (self.form(centre), Form(log, small, ZERO)) if form.unit is not ZERO])

    def _stirling(self, n: Expr) -> Expr:
        """A term equal to ln(n!)."""
        main = (n + ONE / 2) * make("ln", n) - n + make("ln", 2 * PI) / 2
        error = make("ln", make("factorial", n)) - main
        return main + self.leaf(Small(error, 1 / n, lambda chain, at: chain.lemma("stirling", n=at(n))))

    def _saturated(self, op: str, arg: Expr) -> Form:
        side = self.strict(self.form(arg))
        size = self.far.poly(side * arg).expr
        level, radius = (PI / 2, 1 / size) if op == "arctan" else (ONE, make("exp", -(size**2)))

        def reason(chain: Chain, at: At) -> None:
            chain.law("lemma", "erf_tail" if op == "erf" else "arctan_inverse", [at(size)])
            if op == "arctan":
                chain.since("y > 0 => 0 <= arctan(y) <= y", y=at(radius))

        return self._about(side * level, make(op, arg), radius, reason, size)

    def _refined(self, expr: Expr, coarse: Form) -> Form:
        """Where the leading terms cancel, look at the normal form, and then at ever longer expansions."""
        self._refining = True
        try:
            for expanded in self._expansions(expr):
                factors, rest = cleared(self.far.poly(expanded))
                form = self.form(make("mul", rest.expr, *(atom.expr ** as_fmpq(k) for atom, k in factors)))
                if not rest or not vanishes(self.far, self.far.poly(form.value)):
                    return form
        except NoValue:
            pass
        finally:
            self._refining = False
        return coarse

    def _expansions(self, expr: Expr) -> Iterator[Expr]:
        yield from [expr] * (expr.op == "add")
        for order in (1, 3):
            yield self._expanded(expr, order)

    def _expanded(self, expr: Expr, order: int) -> Expr:
        """An equal term, with a polynomial and a small leaf for each function whose argument converges."""
        if expr is self.t or expr in self.leaves or not self.varies(expr):
            return expr
        op, again = expr.op, partial(self._expanded, order=order)
        if op in ("add", "mul", "neg", "div") or (
            op == "pow" and expr.args[1].op == "num" and expr.args[1].value.q == 1
        ):
            return rebuild(expr, map(again, expr.args))
        if op in ("sqrt", "pow"):
            return again(make("exp", (expr.args[1] if op == "pow" else ONE / 2) * make("ln", expr.args[0])))
        if op not in _TAYLOR:
            return expr
        arg = again(expr.args[0])
        if op == "ln":
            self.strict(form := self.form(expr.args[0]))
            lead = form.value * self.scale(form.log)
            return make("ln", lead) + self._taylor(op, arg / lead - 1, order)
        if op == "exp":
            form = self.form(make("exp", self.far.poly(arg).expr))
            lead = form.value * self.scale(form.log)
            return lead * self._taylor(op, arg - make("ln", lead), order)
        value = self.settled(self.far.poly(arg).expr).value
        return self._taylor(op, arg, order) if value is ZERO else expr

    def _taylor(self, op: str, h: Expr, order: int) -> Expr:
        h = self.far.poly(h).expr
        polynomial = make("add", *_TAYLOR[op](h)[: order + 1])
        if h is ZERO:
            return polynomial
        factors, rest = cleared(self.far.poly(h))
        log = self.form(make("mul", rest.expr, *(atom.expr ** as_fmpq(k) for atom, k in factors))).log * order
        error = make(op, 1 + h if op == "ln" else h) - polynomial
        reason = lambda chain, at: chain.lemma(f"taylor-{op}-{order}", h=at(h))  # noqa: E731
        small = Small(error * self.scale(-log), h ** (order + 1) * self.scale(-log), reason, h)
        return polynomial + self.scale(log) * self.leaf(small)


def _times(*factors: Expr) -> Expr:
    return ZERO if ZERO in factors else make("mul", *(factor for factor in factors if factor is not ONE))
