"""Guessing terms between which a random term lies almost surely. The search has to prove each guess."""

from collections.abc import Iterator, Sequence
from functools import reduce

from relucheck.base import budget
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Atom, Exponent, Monomial, Poly, as_fmpq
from relucheck.language import Expr
from relucheck.language.expr import conjuncts, make, num, opened, variables
from relucheck.provers.general.arithmetic import is_plain
from relucheck.provers.general.tactics.probability.instances import holes_of, values_for
from relucheck.provers.general.tactics.probability.terms import body, chance, is_random, split, within
from relucheck.provers.general.totals import ONE, ZERO, total_of

Range = tuple[Expr | None, Expr | None]
_RISING = ("exp", "ln", "floor", "ceil", "arctan", "tanh", "erf")
MAX_LINKS = 2
"""How many hypotheses are chained, as in X <= Y <= 1."""


def certainties(context: Context, formulas: Sequence[Expr]) -> Iterator[tuple[Expr, list[Expr]]]:
    """Events that these comparisons seem to make certain, each with the probabilities that show it."""
    atoms: dict[Expr, list[tuple[Expr, Expr]]] = {}
    for h in (h for h in formulas if h.op in ("eq", "le")):
        for total, value in (h.args, h.args[::-1]):
            if total.op == "expect" and body(total).op == "ind":
                event = plain(body(total).args[0])
                if value is ONE and (h.op == "eq" or h.args[0] is ONE):
                    yield event, [total]
                elif value is ZERO and (h.op == "eq" or h.args[1] is ZERO):
                    yield plain(event, False), [total]
                elif event.op == h.op == "eq" and event not in dict(atoms.get(event.args[0], ())):
                    atoms.setdefault(event.args[0], []).append((event, value))
    for pairs in atoms.values():
        if len(pairs) > 1 and context.poly(make("add", *(value for _, value in pairs))).constant == 1:
            yield make("or", *(event for event, _ in pairs)), [chance(event) for event, _ in pairs]


def _sure(context: Context, formula: Expr, term: Expr) -> Iterator[Expr]:
    """What a hypothesis says of the calls in the term, at almost all outcomes."""
    for event, _ in certainties(context, conjuncts(formula)):
        yield from conjuncts(event)
    for part in conjuncts(formula):
        if part.op == "surely":
            yield from conjuncts(body(part))
        elif part.op == "all":
            for values in values_for(part, [term]):
                if not set(holes_of(part)).intersection(values):
                    yield from _sure(context, opened(part, *values).args[0], term)
        elif is_random(part):
            yield part


def _all(op: str, *ends: Expr | None) -> Expr | None:
    known = [end for end in ends if end]
    return make(op, *known) if len(known) == len(ends) else None


class Ranges:
    def __init__(self, context: Context, inner: Context | None = None) -> None:
        self.outer, self.context = context, inner or within(context)

    def of(self, term: Expr) -> Range:
        self._read(term)
        low, high = self._poly(self.context.poly(term), MAX_LINKS)
        return self._tidy(low), self._tidy(high)

    def _read(self, term: Expr) -> None:
        self.sure = list(_sure(self.outer, make("and", *self.outer.hypotheses), term))

    def support(self, x: Expr) -> list[Expr]:
        """Its values, if a hypothesis lists them."""
        self._read(x)
        for formula in self.sure:
            if formula.op == "or" and all(
                part.op == "eq" and part.args[0] is x and not is_random(part.args[1]) for part in formula.args
            ):
                return [part.args[1] for part in formula.args]
            if formula.op == "eq" and formula.args[0] in (make("abs", x), x**2) and not is_random(c := formula.args[1]):
                c = c if formula.args[0].op == "abs" else make("sqrt", c)
                return [-c, c]
        return []

    def seems_positive(self, term: Expr) -> bool:
        self._read(term)
        return self.context.assuming(*filter(is_plain, self.sure)).evident(make("lt", ZERO, term))

    def size(self, term: Expr) -> Expr | None:
        """A bound on its absolute value."""
        return self._size(self.of(term))

    def _tidy(self, end: Expr | None) -> Expr | None:
        return end and self.context.poly(end).expr

    def _size(self, span: Range) -> Expr | None:
        low, high = span
        if low and high and (self._nonnegative(low) or not self.context.poly(low + high)):
            return high
        return self._tidy(_all("max", low and -low, high))

    def _nonnegative(self, end: Expr | None) -> bool:
        return bool(end and self.context.at_least_zero(self.context.poly(end)))

    def _poly(self, p: Poly, links: int) -> Range:
        budget.spend(20)
        random, fixed = split(p)
        if not random:
            return p.expr, p.expr
        low, high = self._stated(p, self.sure, links)
        if not (low and high):
            parts = [self._scaled(c, self._monomial(m, links)) for m, c in random.items()]
            low = low or _all("add", fixed.expr, *(part[0] for part in parts))
            high = high or _all("add", fixed.expr, *(part[1] for part in parts))
        if self.context.at_least_zero(p) and not low:
            low = ZERO
        return low, high

    def _stated(self, p: Poly, formulas: Sequence[Expr], links: int) -> Range:
        """From the hypotheses that hold a multiple of its random part."""
        (random, _), ends = split(p), list[Expr | None]([None, None])
        m, c = next(iter(random.items()))
        for formula in formulas if links else ():
            if formula.op == "or":
                spans = [self._stated(p, conjuncts(part), links) for part in formula.args]
                found = [_all("min", *(span[0] for span in spans)), _all("max", *(span[1] for span in spans))]
                ends = [old or new for old, new in zip(ends, found, strict=True)]
            for gap in self._gaps(formula):
                d = split(gap)[0].get(m)
                if d is None or not (self.context.positive(d) or self.context.positive(-d)):
                    continue
                ratio = self.context.poly(c.expr / d.expr)
                side = 0 if self.context.at_least_zero(ratio) else 1 if self.context.at_most_zero(ratio) else None
                rest = p - ratio * gap
                if side is not None and not set(split(rest)[0]) & set(random):
                    new, old = self._poly(rest, links - 1)[side], ends[side]
                    ends[side] = (
                        _all(("max", "min")[side], old, new) if old and new and not variables(old, new) else old or new
                    )
        return ends[0], ends[1]

    def _gaps(self, formula: Expr) -> list[Poly]:
        """Polynomials that it shows to be at least 0."""
        if formula.op not in ("le", "lt", "eq"):
            return []
        gaps = [self.context.gap(formula)]
        gaps += [-gaps[0]] * (formula.op == "eq")
        for a, b in [formula.args, formula.args[::-1]][: len(gaps)]:
            even = a.op == "pow" and a.args[1] is num(2)
            if (a.op == "abs" or even) and not is_random(b):
                gaps += [self.context.poly((make("sqrt", b) if even else b) + sign * a.args[0]) for sign in (1, -1)]
        return gaps

    def _scaled(self, c: Poly, span: Range) -> Range:
        low, high = (end and c.expr * end for end in span)
        if self.context.at_least_zero(c) or self.context.at_most_zero(c):
            return (low, high) if self.context.at_least_zero(c) else (high, low)
        if span[0] and span[1] and not self.context.poly(span[0] + span[1]):
            return -make("abs", c.expr) * span[1], make("abs", c.expr) * span[1]
        return _all("min", low, high), _all("max", low, high)

    def _monomial(self, m: Monomial, links: int) -> Range:
        low, high = self._stated(Poly.product(m), self.sure, links)
        if low and high:
            return low, high
        own = reduce(self._product, (self._power(atom, k, links) for atom, k in m))
        return low or own[0], high or own[1]

    def _product(self, a: Range, b: Range) -> Range:
        if ZERO in (self._size(a), self._size(b)):
            return ZERO, ZERO
        if self._nonnegative(a[0]) and self._nonnegative(b[0]):
            return _all("mul", a[0], b[0]), _all("mul", a[1], b[1])
        size = _all("mul", self._size(a), self._size(b))
        return size and -size, size

    def _power(self, atom: Atom, k: Exponent, links: int) -> Range:
        power = num(as_fmpq(k))
        if atom.op == "exp":
            low, high = self._poly(atom.args[0] * as_fmpq(k), links)
            return _all("exp", low) or ZERO, _all("exp", high)
        low, high = self._atom(atom, links) if k == 1 else self._poly(self.context.poly(atom.expr), links)
        if k == 1:
            return low, high
        if k < 0:
            positive = low and self.context.positive(self.context.poly(low))
            return (_all("pow", high, power) or ZERO, _all("pow", low, power)) if positive else (None, None)
        if k.denominator == 1 and k % 2 == 0 and not self._nonnegative(low):
            least = self._stated(self.context.poly(make("abs", atom.expr)), self.sure, links)[0]
            low, high = least if self._nonnegative(least) else ZERO, self._size((low, high))
        return _all("pow", low, power), _all("pow", high, power)

    def _atom(self, atom: Atom, links: int) -> Range:
        term = atom.expr
        if atom.op == "ind":
            return ZERO, ONE
        if term.op in ("sum", "maximum", "prod") and atom.op in ("sum", "opaque"):
            return self._family(term)
        spans = (
            [self._poly(arg, links) for arg in atom.args]
            if term.op not in ("call", "entry") or atom.op != "opaque"
            else []
        )
        if atom.op in ("base", "divisor"):
            return spans[0]
        if atom.op == "abs":
            return ZERO, self._size(spans[0])
        if atom.op in ("max", "min"):
            ends = []
            for k, op in enumerate(("max", "min")):  # One lower bound is enough for a maximum.
                own = [span[k] for span in spans if span[k] or atom.op != op]
                ends.append(_all(atom.op, *own) if own else None)
            return ends[0], ends[1]
        if atom.op in ("sin", "cos", "tanh", "erf"):
            return -ONE, ONE
        if atom.op in _RISING:
            return _all(atom.op, spans[0][0]), _all(atom.op, spans[0][1])
        if atom.op == "opaque" and term.op in ("sqrt", "ln"):
            return _all(term.op, spans[0][0]), _all(term.op, spans[0][1])
        if (
            atom.op == "opaque"
            and term.op == "div"
            and spans[1][0]
            and self.context.positive(self.context.poly(spans[1][0]))
        ):
            return self._product(spans[0], (_all("div", ONE, spans[1][1]) or ZERO, ONE / spans[1][0]))
        if atom.op == "opaque" and term.op == "pow" and not is_random(term.args[1]):
            if self.context.at_least_zero(atom.args[1]) and self._nonnegative(spans[0][0]):
                return ZERO, _all("pow", spans[0][1], term.args[1])
            if spans[0][0] and self.context.positive(self.context.poly(spans[0][0])):
                ends = [_all("pow", end, term.args[1]) for end in spans[0]]
                return ZERO, _all("max", *ends)
        return None, None

    def _family(self, term: Expr) -> Range:
        inner, i, member = self.context.inside(term)
        low, high = Ranges(self.outer, inner).of(member)
        if term.op == "prod" and not self._nonnegative(low):
            return None, None
        if term.op == "prod" and (low, high) == (ZERO, ONE):
            return low, high
        ends = [
            end and (total_of(term, end, i) if term.op != "maximum" or i.value in variables(end) else end)
            for end in (low, high)
        ]
        return ends[0], ends[1]
