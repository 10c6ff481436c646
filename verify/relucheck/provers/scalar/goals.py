"""A goal, with what the tactics ask about it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from relucheck.kernel.arithmetic.intervals import Interval
from relucheck.kernel.rules.scalar.context import SIGNS, Context, Sequent
from relucheck.kernel.rules.scalar.polynomials import Atom, Poly, as_fmpq, factored
from relucheck.kernel.rules.scalar.signs import ANY, NEGATIVE, NONZERO, POSITIVE
from relucheck.language import Expr
from relucheck.language.expr import make, num, var, variables
from relucheck.provers.scalar import library
from relucheck.provers.scalar.sample_values import ZERO, Samples, Values
from relucheck.provers.scalar.sampling import samples
from relucheck.provers.scalar.sketches import Sketch, step
from relucheck.provers.scalar.solving import deep_atoms

NOTHING, UNIT = Poly.number(0), Poly.number(1)
_WEIGHTS = {
    **{"var": 0, "pi": 0, "divisor": 0.2, "base": 0.5, "ln": 0.7, "exp": 1, "sin": 1, "cos": 1},
    **{"abs": 1, "max": 1.2, "min": 1.2, "ind": 1.2, "floor": 2, "ceil": 2, "gamma": 2, "sum": 3, "opaque": 3},
}


def nonnegative(p: Poly | Expr, strict: bool = False) -> Expr:
    return make("lt" if strict else "le", num(0), p.expr if isinstance(p, Poly) else p)


def size(*polys: Poly) -> float:
    """A guess at the logarithm of the work that it takes to settle their signs."""
    atoms = deep_atoms(*polys)
    roots = {atom for p in polys for m, _ in p for atom, k in m if k.denominator != 1 and atom.op != "exp"}
    weights = sum([_WEIGHTS.get(atom.op, 1) + 0.4 * (atom in roots) if atom.variables else 0.05 for atom in atoms])
    return len({x for p in polys for x in p.variables}) + weights + math.log2(1 + sum(map(len, polys)))


def never_negative(values: Values, strict: bool = False) -> bool:
    return not any(map(ZERO.__ge__ if strict else ZERO.__gt__, values))


@dataclass(eq=False)
class Goal:
    sequent: Sequent
    sampled: dict[tuple[Context, frozenset[str]], Samples] = field(repr=False)
    """Shared between the goals of one search."""

    def __post_init__(self) -> None:
        self.context, self.formula = self.sequent
        self.strict = self.formula.op == "lt"

    @cached_property
    def gap(self) -> Poly:
        return self.context.gap(self.formula)

    @cached_property
    def polys(self) -> list[Poly]:
        """The gap of each comparison in the goal."""
        return [self.context.gap(comparison) for comparison in comparisons(self.formula)]

    @cached_property
    def atoms(self) -> list[Atom]:
        return deep_atoms(*self.polys)

    @cached_property
    def names(self) -> list[str]:
        """The variables that the goal depends on, the one that was declared last first."""
        used = {x for p in self.polys for x in p.variables}
        return [x for x in reversed(variables(*self.context.hypotheses, self.formula)) if x in used]

    @cached_property
    def core(self) -> tuple[Expr, Poly]:
        """The gap as a product: of its denominators and the factors whose signs are known, and of the rest."""
        c, factors = factored(self.gap)
        core, outside = Poly.number(1 if c > 0 else -1), [num(abs(c))]
        weakly = not self.strict and not self.context.at_most_zero(self.gap)  # Whether a factor that may be 0 can go.
        for factor, k in factors:
            own = factor.atom.args[0] if factor.atom and factor.atom.op in ("base", "divisor") else factor
            signs = self.context.sign(own) & (NONZERO if k < 0 or weakly else ANY)
            odd = k.denominator == 1 and k % 2 == 1
            if signs in (POSITIVE, NEGATIVE) or (not odd and signs & NONZERO == signs):
                flip = -1 if odd and signs == NEGATIVE else 1
                outside.append(own.expr ** as_fmpq(k) * flip)
                core *= flip
            elif odd:
                core *= own
                outside += [own.expr ** as_fmpq(k - 1)] * (k != 1)
            else:
                core *= Poly.product([(factor.atom, k)]) if factor.atom else own ** int(k)
        return (make("mul", *outside), core) if core.constant is None else (num(1), self.gap)

    def divided(self, divisor: Poly | Expr, quotient: Poly, how: Callable[[Sequent], Sketch | None]) -> Sketch | None:
        """Divide the gap by something positive, and go on with the quotient."""
        if self.formula is nonnegative(quotient, self.strict):
            return how(self.sequent)
        sketch = self.combination(NOTHING, divisor, quotient, True)
        return sketch and sketch.then(nonnegative(quotient, self.strict), how)

    @cached_property
    def size(self) -> float:
        """The size of the goal, and a part of that of the hypotheses on its variables."""
        polys = [self.core[1]] if self.formula.op in ("lt", "le") and len(self.core[1]) <= len(self.gap) else self.polys
        own, names = size(*polys), set(self.names)
        near = [p for p, _ in self.context.facts.values() if p.variables & names and len(p.atoms) > 1]
        return own + 0.7 * (size(*polys, *near) - own) if near else own

    @cached_property
    def points(self) -> Samples:
        names = variables(*self.context.hypotheses, self.formula)
        if (key := (self.context, frozenset(names))) not in self.sampled:
            self.sampled[key] = samples(self.context, names)
        return self.sampled[key]

    def range(self, x: str) -> Interval:
        """What is known of a variable, with binary ends."""
        return self.context.estimate(self.context.poly(var(x)))[0].binary()

    def seems(self, p: Poly, strict: bool = False) -> bool:
        """Whether no sample shows that `p` can be negative or, if `strict`, 0."""
        return never_negative(self.points.poly(p), strict)

    def sign(self, p: Poly) -> int:
        """1 if `p` seems never to be negative, -1 if never positive, and otherwise 0."""
        values = self.points.poly(p)
        return 1 if never_negative(values) else -1 if not any(map(ZERO.__lt__, values)) else 0

    def step(self, name: str, *args: Any) -> Sketch | None:
        return step(self.sequent, name, *args)

    def lemma(self, name: str, *values: Poly | Expr) -> Sketch | None:
        return by_lemma(self.sequent, name, values)

    def combination(self, a: Poly, b: Poly | Expr, c: Poly | Expr, strict_product: bool = False) -> Sketch | None:
        """The gap is a + b*c, and none of the three is negative."""
        return self.lemma(
            "combination" if not self.strict else "strict_second" if strict_product else "strict_first", a, b, c
        )


def by_lemma(sequent: Sequent, name: str, values: Iterable[Poly | Expr]) -> Sketch | None:
    """A lemma whose conclusion is the goal."""
    sketch = library.use(sequent, name, [value.expr if isinstance(value, Poly) else value for value in values])
    last = sketch.premises[-1] if sketch and sketch.premises else None
    again = isinstance(last, Sequent) and last.context is not sequent.context
    return None if isinstance(last, Sequent) and again and not last.context.evident(last.goal) else sketch


def comparisons(formula: Expr) -> list[Expr]:
    return [formula] if formula.op in SIGNS else [c for part in formula.args for c in comparisons(part)]
