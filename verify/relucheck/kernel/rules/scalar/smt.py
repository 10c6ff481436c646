"""Polynomial obligations for Z3. Each atom is an unknown, tied to its arguments only where polynomials can say how."""

import math
import re
from collections.abc import Iterable, Sequence

from flint import arb, fmpq

from relucheck.base import budget
from relucheck.base.precision import precision
from relucheck.kernel.arithmetic.intervals import Interval
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import solver
from relucheck.kernel.rules.scalar.context import LITERALS, SIGNS, Context
from relucheck.kernel.rules.scalar.knowledge import defining
from relucheck.kernel.rules.scalar.polynomials import Atom, Monomial, Poly
from relucheck.kernel.rules.scalar.signs import ANY, AT_LEAST, AT_MOST, NEGATIVE, NONZERO, POSITIVE, ZERO
from relucheck.kernel.verdicts import Refusal
from relucheck.language.arithmetic import ONE
from relucheck.language.expr import Expr

MAX_DEGREE = 40
MAX_RLIMIT = 50_000_000
METHODS = {"real": "(check-sat-using qfnra-nlsat)", "integer": "(check-sat-using smt)", "linear": "(check-sat)"}
_RELATIONS = {POSITIVE: ">", AT_LEAST: ">=", ZERO: "=", NONZERO: "distinct", NEGATIVE: "<", AT_MOST: "<="}


class Obligation:
    """That some formulas cannot all hold. With the method "real", Z3 is not told what is an integer. With
    "linear", each monomial is an unknown of its own."""

    def __init__(self, context: Context, formulas: Sequence[Expr], method: str) -> None:
        self.context, self.method = context, method
        self.atoms: dict[Atom, int] = {}
        """For each atom, q such that its unknown is its q-th root."""
        self.polys: list[Poly] = []
        self.parts = [self._formula(formula) for formula in formulas]

    def _formula(self, formula: Expr) -> str:
        if formula.op in SIGNS:
            return self._signed(self.context.gap(formula), SIGNS[formula.op])
        if formula.op in LITERALS:
            raise Refusal("Z3 is given no quantifiers")
        return f"({formula.op} {' '.join(map(self._formula, formula.args))})" if formula.args else formula.op

    def _signed(self, p: Poly, signs: int) -> str:
        """A comparison with 0. The polynomial is written once all the roots are known: until then it is <k>."""
        if signs not in _RELATIONS:
            return "true" if signs == ANY else "false"
        if self.method == "linear":
            p = Poly.sum([self._unknown(m) * c for m, c in p])
        lowest = [(atom, min([dict(m).get(atom, 0) for m, _ in p])) for atom in p.atoms]
        scale = [
            (a, -k if k.denominator != 1 or self.context.positive(_single(a)) else -(k // 2 * 2)) for a, k in lowest
        ]
        if scale := [(atom, k) for atom, k in scale if k > 0]:  # These powers are positive.
            return self._signed(Poly.sum([Poly.product([*m, *scale], c) for m, c in p]), signs)
        if signs in (POSITIVE, NEGATIVE) and self.context.integer(p):
            p, signs = p - (1 if signs == POSITIVE else -1), signs | ZERO
        for m, _ in p:
            for atom, k in m:
                self.atoms[atom] = math.lcm(self.atoms.get(atom, 1), k.denominator)
        self.polys.append(p)
        return f"({_RELATIONS[signs]} <{len(self.polys) - 1}> 0.0)"

    def _unknown(self, m: Monomial) -> Poly:
        """An atom whose value is that of the monomial."""
        if not m or (len(m) == 1 and m[0][1] == 1):
            return Poly({m: ONE})
        return Poly.of("opaque", expr=Poly({m: ONE}).expr, signs=self.context.monomial(m)[1])

    def _meaning(self, atom: Atom) -> Iterable[str]:
        x, op, args = _single(atom), atom.op, atom.args
        span, signs = self.context.monomial(((atom, 1),))
        yield self._signed(x, signs)
        for end, side in zip(_short(span), (AT_LEAST, AT_MOST), strict=True):
            yield self._signed(x - end, side) if end else "true"
        yield from (self._signed(*fact) for fact in defining(atom))
        if op == "base":
            yield self._signed(x - args[0], ZERO)
        elif op in ("max", "min", "abs"):
            yield f"(or {' '.join(self._signed(gap, ZERO) for gap, _ in defining(atom))})"
        elif op == "ind":
            yield f"(ite {self._formula(plain(atom.expr.args[0]))} {self._signed(x - 1, ZERO)} {self._signed(x, ZERO)})"

    def script(self, rlimit: int) -> str:
        parts, done = list(self.parts), 0
        while done < len(self.atoms):
            parts += self._meaning(list(self.atoms)[done])
            done += 1
        if any(q > MAX_DEGREE for q in self.atoms.values()):
            raise Refusal(f"a root has a degree above {MAX_DEGREE}")
        names = {atom: f"x{k}" for k, atom in enumerate(self.atoms)}
        lines = [f"(set-option :rlimit {rlimit})"]
        for atom, q in self.atoms.items():
            x = names[atom]
            lines.append(f"(declare-const {x} Real)" + f"(assert (>= {x} 0.0))" * (q > 1))
            if self.method == "integer" and atom.op != "base" and self.context.integer(_single(atom)):
                lines.append(f"(declare-const n{x} Int)(assert (= (to_real n{x}) (* 1.0{f' {x}' * q})))")
        texts = [self._written(p, names) for p in self.polys]
        lines += [re.sub(r"<(\d+)>", lambda match: texts[int(match[1])], f"(assert {part})") for part in parts]
        return "\n".join([*lines, METHODS[self.method], "(get-info :rlimit)"])

    def _written(self, p: Poly, names: dict[Atom, str]) -> str:
        terms = []
        budget.spend(20 + 10 * len(p))
        for m, c in p.ordered:
            if sum(k * self.atoms[atom] for atom, k in m) > MAX_DEGREE or c.height_bits() > 50_000:
                raise Refusal(f"a polynomial has a degree above {MAX_DEGREE}, or a huge coefficient")
            number = f"(/ {abs(c.p)}.0 {c.q}.0)"
            factors = "".join(f" {names[atom]}" * int(k * self.atoms[atom]) for atom, k in m)
            terms.append(f"(* {number if c > 0 else f'(- {number})'} 1.0{factors})")
        return f"(+ 0.0 0.0 {' '.join(terms)})"

    def ask(self, rlimit: int, then: str = "") -> tuple[str, str]:
        """Z3's verdict, which is "unsat" if the obligation holds, and the rest of what it printed."""
        if self.method not in METHODS or not 0 < rlimit <= MAX_RLIMIT:
            raise Refusal(f"the method is one of {', '.join(METHODS)}, and the resource limit at most {MAX_RLIMIT:,}")
        seconds = 0.6 + rlimit / 200_000  # Far more than Z3 needs when it keeps to the resource limit.
        verdict, _, rest = solver.ask(self.script(rlimit) + then, seconds).partition("\n")
        used = re.search(r":rlimit (\d+)", rest)
        budget.spend(4000 + (min(int(used[1]), rlimit) if used else 1e6 * seconds))
        return verdict, rest


def _single(atom: Atom) -> Poly:
    """The atom as a polynomial, with a `base` not multiplied out."""
    return Poly({((atom, 1),): ONE})


def _short(span: Interval) -> list[fmpq | None]:
    """The ends, rounded outwards to short fractions. Those that are far from 1 in size are left out."""
    with precision(40):
        ends: list[arb] = [arb(span.low).lower(), arb(span.high).upper()]
    usable = [end.man_exp() if end.is_finite() and 2**-100 < abs(end) < 2**100 else None for end in ends]
    return [pair and pair[0] * fmpq(2) ** int(pair[1]) for pair in usable]
