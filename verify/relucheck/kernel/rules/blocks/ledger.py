"""The forms of a statement's networks, with ranges for their atoms and the identities that a proof asks for.

Every atom is a function of the variables, and an identity is a polynomial in the atoms that is 0 wherever the
hypotheses hold. A proof can only add identities to a polynomial, so whatever it chooses, the function stays the same.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel import choices
from relucheck.kernel.arithmetic.hinge_forms import Forms, box_of, constant, key
from relucheck.kernel.arithmetic.intervals import WHOLE, Interval, Unbounded, enclose
from relucheck.kernel.rules.blocks.polynomials import Polynomial, add, bernstein, factors, horner, times
from relucheck.kernel.verdicts import Proof, Refusal
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import MAX_BITS, ONE, ZERO, bits

SIZE, PLUS, MINUS = range(3)
"""The three hinges of a polynomial a: |a|, relu(a) and relu(-a)."""
SLOPES = Interval(-ONE, ONE), Interval(ZERO, ONE), Interval(-ONE, ZERO)
"""The slope of each of them where a is negative, and where it is positive."""
HALF = ONE / 2
MAX_POWER = 200

rational = lru_cache(maxsize=10_000)(choices.rational)


class Kink(NamedTuple):
    """A polynomial whose newest monomial has the coefficient 1, and whose sign is not known."""

    argument: Polynomial
    values: Interval
    size: int
    """The atom of its first hinge. The other two follow."""

    def quadratic(self, square: fmpq, size: fmpq, slope: fmpq) -> Interval:
        """The values of square * a^2 + size * |a| + slope * a."""
        low, high = self.values.rational()
        turns = [(sign * size - slope) / (2 * square) for sign in (1, -1)] if square else []
        values = [(square * a + slope) * a + size * abs(a) for a in (low, high, ZERO, *turns) if low <= a <= high]
        return Interval(min(values), max(values))


def natural(n: Any, limit: int) -> int:
    if type(n) is not int or not 0 <= n < limit:
        raise Refusal(f"{n!r:.60} is not a natural number below {limit}")
    return n


class Ledger(Forms):
    """It takes the next entry of the `script` for each hinge that it meets."""

    def __init__(self, statement: Statement, script: Iterator[Proof]) -> None:
        super().__init__()
        self.script, self.sides = script, box_of(statement.hypotheses)
        self.ranges = {0: Interval(ONE, ONE)}
        self.exprs: dict[int, Expr] = {}
        self.kinks: dict[int, Kink] = {}
        self._sizes: dict[Hashable, int] = {}
        self.errors: set[int] = set()
        """The atoms that are there only to be bounded."""
        self.identities: list[Polynomial] = []
        self.rests_on: set[str] = set()

    def lower(self, expr: Expr) -> Any:
        if expr.op == "apply":
            forms = [self.of(x) for x in expr.args]
            for k, layer in enumerate(expr.value.network.lowered().layers):
                inputs, forms = self.activated(forms) if k else forms, []
                for row, bias in layer.neurons():
                    forms.append(form := {0: bias} if bias else {})
                    for j, weight in row:
                        add(form, weight, inputs[j])
                budget.spend(sum(map(len, forms)) + 5 * len(forms))
            return forms
        if expr.op == "abs":
            return self.relu(self.of(expr.args[0]), SIZE)
        form = super().lower(expr)
        if self.atoms[atom := max(form, default=0)].expr is expr:
            self.exprs |= {atom: expr} if form == {atom: ONE} else {}
            self._confined(atom, self._values(atom, expr))
        return form

    def _values(self, atom: int, expr: Expr) -> Interval:
        if expr.op == "var":
            low, high = self.sides.get(expr, (None, None))
            return WHOLE if low is None or high is None or low > high else Interval(low, high)
        op, args = self.atoms[atom].op, self.atoms[atom].args
        if expr.args and not args:  # It is opaque, such as a sum or a supremum.
            return WHOLE
        self.rests_on |= set() if op == "div" or self.multiplied(atom) is not None else {"arb"}
        return enclose(op if args else expr.op, [horner(arg, self.ranges) for arg in args])

    def _new(self, values: Interval = WHOLE) -> int:
        return self._confined(self._enter(object(), "opaque", (), None), values)

    def _confined(self, atom: int, values: Interval) -> int:
        if values is not WHOLE:
            with suppress(Unbounded):
                self.ranges[atom] = values.rational()
        return atom

    def multiplied(self, atom: int) -> Sequence[Polynomial] | None:
        """The factors of a product or a whole power."""
        op, args = self.atoms[atom].op, self.atoms[atom].args
        if op == "pow" and (n := constant(args[1])) is not None and n.q == 1 and 0 <= n <= MAX_POWER:
            return args[:1] * int(n.p)
        return args if op == "mul" else None

    def activated(self, layer: list[Polynomial]) -> list[Polynomial]:
        return [self.relu(form) for form in layer]

    def relu(self, form: Polynomial, which: int = PLUS) -> Polynomial:
        if (entry := next(self.script, None)) is None:
            raise Refusal("the proof ends before the neurons do")
        return self.hinge(*self.followed(form, entry), which)

    def hinge(self, a: Polynomial, values: Interval, which: int) -> Polynomial:
        """One of the three hinges of a polynomial that has these values."""
        if values.low >= ZERO or values.high <= ZERO:
            slope = SLOPES[which].high if values.low >= ZERO else SLOPES[which].low
            return a if slope == ONE else add({}, slope, a)
        budget.spend(5 + len(a))
        lead = a[max(a, key=factors)]
        if bits(lead) > MAX_BITS // 100:
            raise Refusal("the exact coefficients grow too large")
        a = a if lead == ONE else add({}, 1 / lead, a)
        if (name := key(a)) not in self._sizes:
            size = self._sizes[name] = self._new()
            hinges = size, self._new(), self._new()
            if values.is_bounded:
                values = Interval(*sorted((values.low / lead, values.high / lead)))
                tops = max(values.high, -values.low), values.high, -values.low
                self.ranges |= {atom: Interval(ZERO, top) for atom, top in zip(hinges, tops, strict=True)}
            self.kinks |= dict.fromkeys(hinges, Kink(a, values if size in self.ranges else WHOLE, size))
        return {self._sizes[name] + (which if lead > ZERO else -which % 3): abs(lead)}

    def followed(self, p: Polynomial, entry: Proof) -> tuple[Polynomial, Interval]:
        """An equal polynomial, and its values. The entry may `let` identities be numbered, `use` moves on p, and
        state `bounds`: further moves, after each list of which the values are bounded again."""
        for identity in entry.get("let", ()):
            self.identities.append(self.identity(identity))
        p = self.moved(p, entry.get("use", ()))
        values = horner(p, self.ranges)
        for moves, sharply in entry.get("bounds", ()):
            values = values.meet(self.bound(self.moved(p, moves), sharply)) or values
        return p, values

    def bound(self, p: Polynomial, sharply: bool) -> Interval:
        if not sharply:
            return horner(p, self.ranges)
        main, small = self.split(p, 1)
        return bernstein(main, self.ranges) + small

    def split(self, p: Polynomial, order: int) -> tuple[Polynomial, Interval]:
        """The terms with fewer than `order` errors among their factors, and the values of the sum of the others."""
        small = {m: c for m, c in p.items() if sum(map(self.errors.__contains__, factors(m))) >= order}
        return {m: c for m, c in p.items() if m not in small}, horner(small, self.ranges)

    def moved(self, p: Polynomial, moves: Sequence[Any]) -> Polynomial:
        """A move [c, identity] adds c times the identity. One that names a kink writes relu(+-a) as (|a| +- a) / 2."""
        p = dict(p) if moves else p
        for move in moves:
            if isinstance(move, list):
                c, identity = move
                add(p, rational(c), q := self.identity(identity))
            else:
                q, _, size = self._kink(move)
                plus, minus = p.pop(size + PLUS, ZERO), p.pop(size + MINUS, ZERO)
                add(add(p, (plus - minus) / 2, q), plus + minus, {size: HALF})
            budget.spend(2 + len(q))
        return p

    def identity(self, stated: Any) -> Polynomial:
        match stated:
            case int(number):
                return self.identities[natural(number, len(self.identities))]
            case ["square", atom, moves]:  # a^2 = |a|^2
                a, _, size = self._kink(atom)
                return add(times(b := self.moved(a, moves), b), -ONE, {(size, size): ONE})
            case ["product", atom, moves] if (args := self.multiplied(natural(atom, len(self.atoms)))) is not None:
                each = [self.moved(arg, own) for arg, own in zip(args, moves, strict=True)]
                return add(reduce(times, each, {0: ONE}), -ONE, {atom: ONE})
            case ["name", terms, entry]:  # A new atom for a form.
                form = {natural(atom, len(self.atoms)): c for atom, text in terms if (c := rational(text))}
                values = self.followed(form, entry)[1]
                return add({self._new(values): ONE}, -ONE, form)
            case ["quadratic", atom, *coefficients]:  # A new error for a quadratic in a and |a|.
                kink, (square, weight, slope) = self._kink(atom), map(rational, coefficients)
                error = add(self._error(kink.quadratic(square, weight, slope)), -slope, kink.argument)
                return add(add(error, -weight, {kink.size: ONE}), -square, {(kink.size, kink.size): ONE})
            case ["sum", moves, order]:  # A new error for the terms of this order and above.
                main, small = self.split(self.moved({}, moves), natural(order, MAX_POWER))
                return add(main, ONE, self._error(small))
            case ["hinge", atom, moves, sharply]:  # From p to p + e, a hinge changes by e times a mean of its slopes.
                a, _, size = self._kink(atom)
                p, small = self.split(self.moved(a, moves), 1)
                near = self.hinge(p, self.bound(p, sharply), atom - size)
                return add(add(self._error(SLOPES[atom - size] * small), ONE, near), -ONE, {atom: ONE})
        raise Refusal(f"{stated!r:.60} is not an identity")

    def _kink(self, atom: Any) -> Kink:
        if type(atom) is not int or atom not in self.kinks:
            raise Refusal(f"{atom!r:.60} is not the atom of a hinge")
        return self.kinks[atom]

    def _error(self, values: Interval) -> Polynomial:
        if values.low == values.high:
            return add({}, values.low, {0: ONE})
        self.errors.add(atom := self._new(values))
        return {atom: ONE}
