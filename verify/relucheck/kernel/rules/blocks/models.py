"""The model of an expression: a polynomial that equals it on the box, in known functions and in bounded errors.

A known function is an expression without networks. An error is some function of the variables, of which only the
range is kept. The remainder of a chain of folds is an error, so a model stays small however long the chains are.
"""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

from flint import fmpq

from relucheck.kernel.arithmetic.hinge_forms import MINUS, Bounds, Form, combine, constant, key, minus
from relucheck.kernel.arithmetic.intervals import Interval, Unbounded, enclose
from relucheck.kernel.rules.blocks.kinks import Kink, Kinks, Quadratic
from relucheck.kernel.rules.blocks.polynomials import Polynomial, bounds, horner, times, total, written
from relucheck.language.arithmetic import ONE, ZERO
from relucheck.language.expr import Expr, make, num, walk
from relucheck.language.operations import OPERATIONS

MAX_POWER = 200


def has_network(expr: Expr) -> bool:
    return any(part.op == "apply" for part in walk(expr))


def _straddles(range: Interval) -> bool:
    return bool(range.low < ZERO < range.high)


class Models(Kinks):
    """Forms and models. Each equals its expression wherever that is defined in the box."""

    def __init__(self, box: dict[Expr, Bounds]) -> None:
        super().__init__()
        self.box = box
        self.known: dict[int, Expr] = {}
        self.errors: set[int] = set()
        self.chains: set[Kink] = set()
        """The first kink of each chain that became a square."""
        self.rests_on: set[str] = set()
        self._factors: dict[int, list[Form]] = {}
        self._symbols: dict[Hashable, int] = {}
        self._forms: dict[Expr, Any] = {}
        self._models: dict[int | Kink, Polynomial] = {0: {(): ONE}}

    def of(self, expr: Expr) -> Form:
        if expr not in self._forms:
            try:
                self._forms[expr] = self._lower(expr)
            except Unbounded:
                if has_network(expr):
                    raise
                self._forms[expr] = {self._known(expr, None): ONE}
        return self._forms[expr]  # type: ignore[no-any-return]

    def _lower(self, expr: Expr) -> Any:
        op = expr.op
        if op == "num":
            return {0: expr.value} if expr.value else {}
        if op == "var":
            low, high = self.box.get(expr, (None, None))
            return {self._known(expr, None if low is None or high is None else Interval(low, high)): ONE}
        if op == "output":
            return self.of(expr.args[0])[expr.value]
        if op not in OPERATIONS and op not in ("apply", "e", "pi"):
            raise Unbounded(f"{op} has no model")
        args = [self.of(arg) for arg in expr.args]
        if op == "apply":
            for k, layer in enumerate(expr.value.network.lowered().layers):
                x = [*(map(self.relu, self._cut(args)) if k else args), {0: ONE}]
                args = [self.reflected(combine([(w, x[j]) for j, w in (*row, (-1, b))])) for row, b in layer.neurons()]
            return args
        if op in ("add", "neg"):
            return combine([(ONE if op == "add" else MINUS, arg) for arg in args])
        if op == "abs":
            return self.reflected(combine([(ONE, self.relu(combine([(sign, args[0])]))) for sign in (ONE, MINUS)]))
        if op == "max":
            return reduce(lambda a, b: combine([(ONE, b), (ONE, self.relu(minus(a, b)))]), args)
        if op == "min":
            return reduce(lambda a, b: minus(b, self.relu(minus(b, a))), args)
        if op == "div" and (divisor := constant(args[1])):
            return combine([(1 / divisor, args[0])])
        if op == "pow" and (n := constant(args[1])) is not None and n.q == 1 and 0 <= n <= MAX_POWER:
            op, args = "mul", [{0: ONE}, *args[:1] * int(n.p)]
        if op == "mul":
            return reduce(self._product, args)
        if has_network(expr):
            raise Unbounded(f"{op} of a network has no model")
        self.rests_on |= set() if op == "div" else {"arb"}
        return {self._known(expr, enclose(op, [self.rough_range(arg) for arg in args]).rational()): ONE}

    def _product(self, a: Form, b: Form) -> Form:
        for factor, other in ((a, b), (b, a)):
            if (c := constant(factor)) is not None:
                return combine([(c, other)])
        symbol = self.symbol(self.rough_range(a).times(self.rough_range(b)))
        self._factors[symbol] = [a, b]
        return {symbol: ONE}

    def _known(self, expr: Expr, range: Interval | None) -> int:
        if expr not in self._symbols:
            self._symbols[expr] = self.symbol(range)
            self.known[self._symbols[expr]] = expr
        return self._symbols[expr]

    def _error(self, range: Interval, name: Hashable = None) -> Polynomial:
        """Errors of one name are the same function."""
        if range.low == range.high:
            return {(): range.low} if range.low else {}
        symbol = self._symbols.get(name) or self.symbol(range)
        self._symbols |= {name: symbol} if name else {}
        self.errors.add(symbol)
        return {(symbol,): ONE}

    def _cut(self, forms: list[Form]) -> list[Form]:
        """A layer's forms, with a symbol for each one that ends a block, so that its range is not lost in sums."""
        continued = {max(form) for form in forms if len(form.keys() - {0}) == 1}
        blocks = [self._block(form, continued) for form in forms]
        return [
            {self._symbols[name]: form[max(form)]} | {s: form[s] for s in form.keys() & {0}}
            if name in self._symbols
            else form
            for form, name in zip(forms, blocks, strict=True)
        ]

    def _block(self, form: Form, continued: set[int]) -> Hashable:
        """A block ends with the sum over a chain that no neuron continues, or with a sum of blocks that has a sign."""
        kinks = {symbol: self.kinks[symbol] for symbol in form if symbol in self.kinks}
        last = max((symbol for symbol, kink in kinks.items() if kink.parent in form), default=0)
        joins = not self._factors.keys().isdisjoint(form) and not any(kink.reflects for kink in kinks.values())
        if last in continued or not (last or (joins and len(form.keys() - {0}) > 1)):
            return None
        lead = form[max(form)]
        block = {symbol: c / lead for symbol, c in form.items() if symbol}
        name = key(block)
        if name not in self._symbols and (last or (_straddles(self.rough_range(form)) > _straddles(self.range(form)))):
            self._symbols[name] = self.symbol(self.range(block, fully=True))
            self._factors[self._symbols[name]] = [block]
        return name

    def range(self, form: Form, fully: bool = False) -> Interval:
        """The common part of several bounds. Unless `fully`, only as many are worked out as settle the sign."""
        low, high = self.rough_range(form)
        with suppress(Unbounded):
            for least, most in self._ranges(self.reflected(form, eagerly=True)):
                low, high = max(low, least), min(high, most)
                if not (fully or low < ZERO < high):
                    break
        return Interval(low, high)

    def _ranges(self, form: Form) -> Iterator[Interval]:
        yield self.rough_range(form)
        rest, parts = self.telescoped(form)
        yield reduce(Interval.plus, (part.range for part in parts), self.rough_range(rest))
        if any(part.square for part in parts) or not self._factors.keys().isdisjoint(form):
            p, error = self._split(self._sum(rest, parts), 1)
            yield bounds(p, self.range_of).plus(error)

    def model(self, form: Form) -> tuple[Polynomial, Interval]:
        """A polynomial in known functions alone, and bounds on the form less that polynomial."""
        return self._split(self._sum(*self.telescoped(form)), 1)

    def _split(self, p: Polynomial, order: int) -> tuple[Polynomial, Interval]:
        """The terms with fewer than `order` errors among their factors, and bounds on the sum of the others."""
        small = {monomial: c for monomial, c in p.items() if sum(s in self.errors for s in monomial) >= order}
        return {monomial: c for monomial, c in p.items() if monomial not in small}, horner(small, self.range_of)

    def _shortened(self, p: Polynomial) -> Polynomial:
        """With all products of errors made one error."""
        kept, small = self._split(p, 2)
        return total([(ONE, kept), (ONE, self._error(small))])

    def _sum(self, rest: Form, parts: list[Quadratic]) -> Polynomial:
        terms = [(c, self._of_symbol(symbol)) for symbol, c in rest.items()]
        for kink, square, size, slope, is_remainder in parts:
            if is_remainder:
                scale = square or size
                unit = Quadratic(kink, square / scale, size / scale, slope / scale, True)
                terms.append((scale, self._error(unit.range, unit)))
                continue
            a = self._of_kink(kink)
            terms += [(slope, a), (size, self._of_symbol(kink.size) if size else {})]
            if square:
                self.chains.add(kink)
                terms.append((square, times(a, a)))
        return self._shortened(total(terms))

    def _of_kink(self, kink: Kink) -> Polynomial:
        if kink not in self._models:
            self._models[kink] = self._sum(*self.telescoped(kink.form))
        return self._models[kink]

    def _of_symbol(self, symbol: int) -> Polynomial:
        if symbol in self.known:
            return {(symbol,): ONE}
        if symbol not in self._models:
            if symbol in self._factors:
                p = self._shortened(reduce(times, (self._sum(*self.telescoped(f)) for f in self._factors[symbol])))
            else:
                kink = self.kinks[symbol]
                signs = {kink.size: (ONE, MINUS), kink.plus: (ONE,), kink.minus: (MINUS,)}[symbol]
                p = self._hinge(self._of_kink(kink), signs)
            self._models[symbol] = p
        return self._models[symbol]

    def _hinge(self, a: Polynomial, signs: tuple[fmpq, ...]) -> Polynomial:
        """The sum of relu(sign * a). From p to p + e it moves by an amount between 0 and sign * e, for some sign."""
        p, e = self._split(a, 1)
        moves = [ZERO, *(sign * end for sign in signs for end in e)]
        error, (low, high) = self._error(Interval(min(moves), max(moves))), bounds(p, self.range_of)
        if not low < ZERO < high:
            return total([(ONE, error), *((sign, p) for sign in signs if (sign > ZERO) == (low >= ZERO))])
        inner = written(total([(signs[0], p)]), self.known)
        expr = make("abs", inner) if len(signs) == 2 else make("max", inner, num(0))
        top = max(sign * end for sign in signs for end in (low, high))
        return {(self._known(expr, Interval(ZERO, top)),): ONE} | error
