"""The library's inequalities between norms, at the vectors that a goal speaks of and at those that they are made of."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from weakref import WeakKeyDictionary

from relucheck.base import budget
from relucheck.kernel.rules.scalar.context import SIGNS
from relucheck.kernel.rules.scalar.polynomials import Atom, Poly
from relucheck.language import Expr
from relucheck.language.expr import make, num, opened, variables
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.tactics.sums.entries import (
    Floats,
    ceilings,
    is_sampled_freely,
    sampled,
    seems_ordered,
    typical,
)
from relucheck.provers.general.tactics.sums.matrices import (
    Gain,
    lines,
    on_frobenius_norms,
    on_spectral_norm,
    spectral_among,
)
from relucheck.provers.general.tactics.sums.offers import by_lemma, by_rule, foreign, is_justifying, offered
from relucheck.provers.general.tactics.sums.shapes import splittings, stripped
from relucheck.provers.general.tactics.sums.signs import places
from relucheck.provers.general.tactics.sums.termwise import ordered
from relucheck.provers.general.tactics.sums.vectors import (
    LARGEST,
    ONE,
    ROW,
    TWO,
    Span,
    Vector,
    holds_sum,
    measured,
    quotient,
    summed,
)
from relucheck.provers.scalar.solving import deep_atoms

MAX_VECTORS, MAX_FORMS = 14, 10
SLOPES = [num(1) / 4, num(1) / 2, num(1), num(2)]
Facts = Iterator[Fact | None]


def _size(term: Expr) -> Expr:
    return make("abs", term)


def _named(name: str, v: Vector) -> str:
    return name if len(v.spans) == 1 else f"{name}-frobenius"


def _by_exponent(p: Expr) -> tuple[str, dict[str, Expr]]:
    """What the lemmas call this norm, and their value for the exponent."""
    return (f"norm{p.value}", {}) if p in (ONE, TWO) else ("norm", {"p": p})


class Scene:
    """The vectors and matrices among some terms. Each vector has the exponents of the norms that are taken of it."""

    def __init__(self, goal: Goal, terms: Sequence[Expr]) -> None:
        self.goal, self.context, self.terms = goal, goal.context, terms
        self.vectors: dict[object, Vector] = {}
        self.exponents: dict[Vector, dict[Expr, None]] = {}
        self.pending: list[tuple[Vector, Expr]] = []
        self.gains = spectral_among(self.context, terms)
        for term in (term for term in terms if term.op in ("sum", "maximum")):
            for v, p in measured(self.context, term):
                self.add(v, p)
        self.stated = list(self.pending)
        self.gains += [Gain(v, v.norm()) for v, p in self.stated if len(v.spans) == 2 and p is TWO]
        self.gains += [Gain(gain.matrix.transposed(), gain.norm, True) for gain in self.gains]

    def add(self, v: Vector, p: Expr = TWO) -> Vector:
        """Take note of a norm, unless there are too many. The answer is the vector as it was first written."""
        if v.key in self.vectors or (v.poly and len(self.vectors) < MAX_VECTORS):
            v = self.vectors.setdefault(v.key, v)
            if p not in self.exponents.setdefault(v, {}):
                self.exponents[v][p] = None
                self.pending.append((v, p))
        return v

    def with_norm(self, p: Expr) -> list[Vector]:
        return [v for v, own in self.exponents.items() if p in own]

    def facts(self) -> Facts:
        for gain in (gain for gain in self.gains if gain.is_spectral and not gain.flipped):
            yield from on_spectral_norm(self.goal, gain)
            for line, fact in lines(self.goal, gain):
                self.add(line)
                yield fact
            yield from on_frobenius_norms(self.goal, gain, [v for v, _ in self.stated if len(v.spans) == 2])
            if ceilings(gain.matrix):
                self.add(gain.matrix)
        yield from self._products()
        yield from self._images()
        for v, p in self.pending:  # It grows.
            budget.spend(200)
            if p is TWO:
                yield from self._stretches(v)
                yield from self._contractions(v)
            if p is not LARGEST and (p is TWO or len(v.spans) == 1):
                yield from self._triangles(v, p)
        for v in self.exponents:
            yield from self._comparisons(v) if len(v.spans) == 1 else ()
            yield from self._uniform_bounds(v)
        yield from self._by_samples()

    def _forms(self) -> list[Poly]:
        """The sums, and the combinations of sums that stand in a comparison or under a function."""
        context = self.context
        polys = [context.gap(term) for term in self.terms if term.op in SIGNS]
        atoms = deep_atoms(*polys)
        polys = [context.poly(term) for term in self.terms if term.op == "sum"] + polys
        polys += [p for atom in atoms if atom.op != "base" for p in atom.args]
        polys += [Poly({((atom, 1),): num(1).value}) for atom in atoms if atom.op == "sum"]
        squares = {context.poly(v.total(v.entry**2)) for v in self.with_norm(TWO)}
        squares |= {Poly({m: num(1).value}) for p in squares for m, _ in p}
        return [p for p in dict.fromkeys(polys) if p not in squares and any(a.op == "sum" for a in p.atoms)][:MAX_FORMS]

    def _products(self) -> Facts:
        """The inequalities of Cauchy-Schwarz and Hölder, for each inner product that is spoken of."""
        context, pairs = self.context, dict[tuple[object, object], tuple[Vector, Vector]]()
        present = {a for term in self.terms if term.op == "sum" for a in context.poly(term).atoms}
        known = list(self.exponents)
        covered = set[Atom]()
        for u, v in (pair for pair in combinations(known, 2) if pair[0].spans == pair[1].spans):
            atoms = {atom for atom in context.poly(u.total(u.entry * v.entry)).atoms if atom.op == "sum"}
            if len(atoms & present) >= len(atoms - present):
                pairs[u.key, v.key] = u, v
                covered |= atoms if atoms <= present else set()
        forms = [p for p in self._forms() if not covered.issuperset(a for a in p.atoms if a.op == "sum")]
        for span, term in (pair for p in forms for pair in summed(context, p).items()):
            whole = Vector(context, (span,), term)
            for u in (u for u in known if u.spans == (span,)):
                for factor in (u, u.like(_size(u.entry))):
                    if (other := quotient(whole.poly, factor.poly)) and ROW.value in other.variables:
                        v = u.like((other * (1 / other.direction[0])).expr)
                        if (v.key, factor.key) not in pairs:
                            pairs.setdefault((factor.key, v.key), (factor, v))
                        break
                if u.key == whole.key:
                    pairs[u.key, None] = u, u.like(ONE)
        for u, v in list(pairs.values())[:MAX_FORMS]:
            yield from self._inner_product(u, v)

    def _inner_product(self, u: Vector, v: Vector) -> Facts:
        dot, values = _size(u.total(u.entry * v.entry)), {"a": u.function, "b": v.function, **u.ends}
        u, v = (w.like(w.entry.args[0]) if w.entry.op == "abs" else w for w in (u, v))
        kinds = [self.exponents.get(self.vectors.get(w.key, w), {}) for w in (u, v)]
        if TWO in (*kinds[0], *kinds[1]):
            norms = [self.add(u).norm(), make("sqrt", u.spans[0].length) if v.entry is ONE else self.add(v).norm()]
            yield by_lemma(self.goal, make("le", dot, make("mul", *norms)), _named("cauchy-schwarz", u), **values)
            yield self._bounded_product(*norms)
        for k, (a, b) in enumerate(permutations((u, v)) if len(u.spans) == 1 and v.entry is not ONE else ()):
            own = values | {"a": values["b"], "b": values["a"]} if k else values
            if LARGEST in kinds[1 - k] or ONE in kinds[k]:
                most = self.add(b, LARGEST).norm(LARGEST)
                yield by_lemma(
                    self.goal, make("le", dot, self.add(a, ONE).norm(ONE) * most), "hoelder-largest", M=most, **own
                )
            for p in (p for p in list(kinds[k]) if p not in (ONE, TWO, LARGEST)):
                dual = [q for q in kinds[1 - k] if q is not LARGEST and self.context.evident(make("eq", p + q, p * q))]
                q = dual[0] if dual else p / (p - 1)
                yield by_lemma(self.goal, make("le", dot, a.norm(p) * b.norm(q)), "hoelder", p=p, q=q, **own)

    def _bounded_product(self, a: Expr, b: Expr) -> Fact | None:
        """A product of two norms, with the bounds that the hypotheses put on them. It spares the search a step."""
        context = self.context
        bounds = {
            context.poly(h.args[0]): h.args[1] for h in context.facts if h.op != "ne" and not holds_sum(h.args[1])
        }
        values = {"a": a, "b": b, "A": bounds.get(context.poly(a), a), "B": bounds.get(context.poly(b), b)}
        if values["A"] is a and values["B"] is b:
            return None
        formula = make("le", a * b, values["A"] * values["B"])
        return offered(self.goal, formula, lambda own: by_rule(own, "0 <= a <= A; 0 <= b <= B => a*b <= A*B", **values))

    def _images(self) -> Facts:
        """Each matrix times each vector, where that is a part of one of the vectors."""
        vectors = self.with_norm(TWO)
        monomials = {m for v in vectors for m in v.parts}
        for gain in self.gains:
            for x in (x for x in vectors if x.spans == gain.matrix.spans[1:]):
                if monomials.intersection((y := gain.times(x)).parts):
                    yield gain.bound(self.goal, x)
                    self.add(y)

    def _stretches(self, y: Vector) -> Facts:
        for gain in self.gains:
            if x := gain.factor(y):
                yield gain.bound(self.goal, self.add(x))
                yield self._dominated(y, image) if (image := gain.times(x)).key != y.key else None

    def _contractions(self, v: Vector) -> Facts:
        """A function with a bounded slope, applied entry by entry."""
        if len(v.spans) > 1 or not (inner := stripped(v)):
            return
        values = sampled(self.context, v.spans, [v.entry, inner.entry])
        slopes = [
            c for c in SLOPES if values is not None and seems_ordered(abs(values[0]), float(c.value) * abs(values[1]))
        ][:1]
        if not slopes and is_sampled_freely(self.context, v.entry):
            lipschitz = [h for h in self.context.predicates if h.op == "all" and len(h.args) == 3]
            slopes = [ONE, *(term for term in self.terms if term.op == "var" and term.value in variables(*lipschitz))][
                :3
            ]
        for c in slopes:
            yield self._dominated(v, self.add(inner), c)

    def _dominated(self, u: Vector, v: Vector, c: Expr = ONE) -> Fact | None:
        formula = make("le", u.norm(), c * v.norm())
        return by_lemma(self.goal, formula, "norm-order", a=u.function, b=v.function, c=c, **u.ends)

    def _triangles(self, v: Vector, p: Expr) -> Facts:
        for (c, u), (d, w) in splittings(v, self.with_norm(p)):
            bound = _size(c.expr) * u.norm(p) + _size(d.expr) * self.add(w, p).norm(p)
            if p is ONE:
                yield self.goal.claim(make("le", v.norm(p), bound))
            elif p is TWO:
                values = {"a": u.function, "b": w.function, "s": c.expr, "t": d.expr, "c": v.function, **v.ends}
                yield by_lemma(self.goal, make("le", v.norm(p), bound), _named("triangle", v), **values)
            else:
                yield from self._minkowski(v, p, [(c.expr, u), (d.expr, w)])

    def _minkowski(self, v: Vector, p: Expr, parts: Sequence[tuple[Expr, Vector]]) -> Facts:
        a, b = multiples = [u.like(c * u.entry) for c, u in parts]
        values = {"a": a.function, "b": b.function, "c": v.function, "p": p, **v.ends}
        yield by_lemma(self.goal, make("le", v.norm(p), a.norm(p) + b.norm(p)), "minkowski", **values)
        for multiple, (c, u) in zip(multiples, parts, strict=True):
            formula = make("le", multiple.norm(p), _size(c) * u.norm(p))
            yield by_lemma(self.goal, formula, "norm-multiple", a=u.function, s=c, p=p, **v.ends)

    def _comparisons(self, v: Vector) -> Facts:
        """The norms of one vector, against each other and against its entries."""
        goal, count, values = self.goal, v.spans[0].length, {"a": v.function, **v.ends}
        finite = [p for p in self.exponents[v] if p is not LARGEST]
        for p, q in permutations(finite, 2):
            if (p, q) == (ONE, TWO):
                yield by_lemma(goal, make("le", v.norm(q), v.norm(p)), "norm2-norm1", **values)
                yield by_lemma(goal, make("le", v.norm(p), make("sqrt", count) * v.norm(q)), "norm1-norm2", **values)
            elif self.context.evident(make("le", p, q)):
                yield by_lemma(goal, make("le", v.norm(q), v.norm(p)), "norm-exponents", p=p, q=q, **values)
                bound = count ** (1 / p - 1 / q) * v.norm(q)
                yield by_lemma(goal, make("le", v.norm(p), bound), "power-means", p=p, q=q, **values)
        for p in finite:
            name, own = _by_exponent(p)
            if LARGEST in self.exponents[v]:
                yield by_lemma(goal, make("le", v.norm(LARGEST), v.norm(p)), f"norminf-{name}", **own, **values)
            for k in places(self.context, self.terms, v.spans[0]) if p is not ONE else ():
                yield by_lemma(goal, make("le", _size(v.at(k)), v.norm(p)), f"entry-{name}", j=k, **own, **values)

    def _uniform_bounds(self, v: Vector) -> Facts:
        """Its norms, by a bound on the size of each entry."""
        count = make("mul", *(span.length for span in v.spans))
        for most in [v.norm(LARGEST)] if LARGEST in self.exponents[v] else ceilings(v):
            for p in (p for p in self.exponents[v] if p is TWO or (p is not LARGEST and len(v.spans) == 1)):
                name, own = _by_exponent(p) if len(v.spans) == 1 else ("frobenius", {})
                formula = make("le", v.norm(p), count ** (1 / p) * most)
                yield by_lemma(self.goal, formula, f"{name}-norminf", M=most, a=v.function, **own, **v.ends)

    def _by_samples(self) -> Facts:
        """Where the goal is not linear in the sums: what their terms seem to allow."""
        context, spans = self.context, dict[Span, dict[Poly, Vector]]()
        polys = [context.gap(term) for term in self.terms if term.op in SIGNS]
        powers = [[(atom.op, k) for atom, k in m if holds_sum(atom.expr)] for p in polys for m, _ in p]
        if all(own in ([], [("sum", 1)]) for own in powers):
            return
        totals = [*(term for term in self.terms if term.op == "sum")]
        totals += [atom.expr for p in polys[:1] for atom in p.atoms if atom.op == "sum"]
        for total in totals:
            v = Vector(context, (Span.of(context, total),), opened(total, ROW))
            spans.setdefault(v.spans[0], {}).setdefault(v.poly, v)
        for span, own in spans.items():
            vectors, one = list(own.values())[:6], Vector(context, (span,), ONE)
            squared = {v.poly * v.poly: v for v in self.with_norm(TWO) if v.spans == (span,)}
            if not typical(context, [span]).facts.keys() - one.inner.facts.keys() and all(map(_is_quadratic, vectors)):
                continue
            if (rows := sampled(context, [span], [v.entry for v in (*vectors, one)])) is not None:
                yield from self._as_sampled(dict(zip((*vectors, one), rows, strict=True)), squared)

    def _as_sampled(self, values: dict[Vector, Floats], squared: dict[Poly, Vector]) -> Facts:
        for a, b in permutations(values, 2):
            if seems_ordered(values[a], values[b]):
                yield ordered(self.goal, a.spans[0], a.entry, b.entry)
                if a.poly in squared and b.poly in squared:
                    yield self._dominated(squared[a.poly], squared[b.poly])
        signed = [v for v in values if seems_ordered(0 * values[v], values[v])]
        for a, b in (pair for pair in combinations(signed, 2) if any(v.poly not in squared for v in pair)):
            for c in values:
                if c not in (a, b) and seems_ordered(values[c] ** 2, values[a] * values[b]):
                    yield from self._geometric_mean(a, b, c)

    def _geometric_mean(self, a: Vector, b: Vector, c: Vector) -> Facts:
        first, second, third = (v.total(v.entry) for v in (a, b, c))
        values = {"a": a.function, "b": b.function, "c": c.function, **a.ends}
        for formula in (
            make("le", third**2, first * second),
            make("le", _size(third), make("sqrt", first) * make("sqrt", second)),
        ):
            yield by_lemma(self.goal, formula, "cauchy-schwarz-weighted", **values)


def _is_quadratic(v: Vector) -> bool:
    """Whether it is a form of degree 2 in entries, such as the term of an inner product."""
    plain = all(atom.op == "sum" or atom.expr.op == "entry" for m in v.parts for atom, _ in m)
    return plain and all(sum(k for _, k in m) == 2 and all(k > 0 for _, k in m) for m in v.parts)


_SEEN: WeakKeyDictionary[Goal, list[Expr]] = WeakKeyDictionary()
"""For each goal, the binders and entries that were last looked at."""


def norms(goal: Goal, terms: Sequence[Expr]) -> Facts:
    if (
        not any(term.op in ("sum", "greatest") for term in terms)
        or goal.formula.op in ("or", "exists")
        or is_justifying()
    ):
        return
    terms = foreign(goal, terms)
    binders = [term for term in terms if term.op in ("sum", "maximum", "greatest", "entry")]
    if binders != _SEEN.get(goal):
        _SEEN[goal] = binders
        yield from Scene(goal, terms).facts()
