"""Proving a goal from facts about its terms. A fact is proved only once it is known to be of use."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from relucheck.base import budget
from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.polynomials import Poly
from relucheck.kernel.rules.scalar.smt import Obligation
from relucheck.language import Expr
from relucheck.language.arithmetic import TooLarge
from relucheck.language.domains import domain
from relucheck.language.expr import BINDERS, FALSE, TRUE, conjuncts, make, num
from relucheck.provers.general import rows as row_sets
from relucheck.provers.general.arithmetic import Reduced, Scalars
from relucheck.provers.general.goals import Fact, Goal, Source, closed_terms, is_general
from relucheck.provers.general.linear import by_rows, by_z3, clashing, origins, settled
from relucheck.provers.general.products import products
from relucheck.provers.general.rows import Row, is_plain
from relucheck.provers.scalar.sketches import EVIDENT, Sketch
from relucheck.provers.scalar.solving import deep_atoms
from relucheck.provers.scalar.tactics.facts import is_tractable

SCALAR_WORK = (40_000, 150_000, 500_000, 1_500_000, 5_000_000)
PRODUCTS = (100, 200, 400)
RLIMITS = (30_000, 80_000, 200_000, 600_000)
"""These three are by effort."""
MAX_FACTS, MAX_FORMULAS, MAX_RETRIES, MAX_PENDING, MAX_CONDITIONS = 160, 28, 8, 4, 8
_ALGEBRAIC = {"var", "base", "divisor", "abs", "max", "min", "ind"}
_PARTIAL = {"sqrt", "div", "ln", "lg", "pow"}
_OPAQUE = {*BINDERS, "call", "entry"}


def _by_effort(table: Sequence[int], effort: int) -> int:
    return table[min(effort, len(table) - 1)]


class Leaves:
    """What the leaves of one search share."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources, self.scalars = sources, Scalars()
        self.pending: list[Expr] = []
        """The facts that are being proved. None of them is used on the way."""
        self.answers: dict[str, list[int] | None] = {}
        self.verdicts: dict[tuple[Sequent, tuple[Expr, ...]], tuple[str, int]] = {}


class Leaf:
    def __init__(self, shared: Leaves, goal: Goal, effort: int) -> None:
        self.shared, self.goal, self.context, self.effort = shared, goal, goal.context, effort
        self.target = goal.formula if is_plain(goal.formula) else FALSE
        """What arithmetic is to show."""
        self.negation = plain(self.target, False)
        self.hypotheses = [h for h in (*self.context.facts, *self.context.choices) if is_plain(h)]
        self.facts: dict[Expr, list[Fact]] = {}
        """For each formula that is no conjunction, the facts that have it as a part."""
        self.offered, self.proofs = set[tuple[Source, Expr]](), dict[Expr, Fact | None]()
        self.rows: dict[Expr, list[Row]] = {}
        self.terms = dict.fromkeys(self._terms([goal.formula, *self.hypotheses]))
        self.conditions, self.counts = list[Expr](), list[int]()
        """The facts that `context` has beyond the goal's, and the number of facts after each gathering."""
        self.stages = self._stages()
        self.stage: Callable[[], Sketch | None] | None = None

    def _stages(self) -> Iterator[Callable[[], Sketch | None]]:
        """The cheapest first."""
        linearly, with_products = (partial(self.linearly, most) for most in (0, _by_effort(PRODUCTS, self.effort)))
        yield from [linearly] * (self.target is not FALSE)
        for turn in range(2 + (self.effort > 1)):
            terms, facts = len(self.terms), len(self.facts)
            yield self._gather
            self.counts.append(len(self.facts))
            if len(self.facts) > facts or not turn:
                conditions = len(self.conditions)
                yield from (self._as_stated, linearly, with_products, self._within_domains)
                yield from (linearly, with_products) if len(self.conditions) > conditions else ()
            if len(self.terms) == terms:
                break
        facts = len(self.facts)
        yield self._without_calls
        yield from [with_products] * (len(self.facts) > facts)
        yield partial(self.nonlinearly, max(self.effort - 1, 0))

    def proof(self) -> Sketch | None:
        """If a limit stops it, the next call begins with the stage that was stopped."""
        while stage := self.stage or next(self.stages, None):
            self.stage = stage
            if proof := stage():
                return proof
            self.stage = None
        return None

    def _terms(self, formulas: Sequence[Expr]) -> Iterator[Expr]:
        """As they are written, and the calls and entries that only the normal form has."""
        yield from closed_terms(*formulas)
        polys = [p for formula in filter(is_plain, formulas) for row in self._rows(formula) for p, _ in row.literals]
        yield from closed_terms(*(atom.expr for atom in deep_atoms(*polys) if atom.expr.op in ("call", "entry")))

    def _rows(self, formula: Expr) -> list[Row]:
        if formula not in self.rows:
            self.rows[formula] = []
            with suppress(Refusal, TooLarge):
                self.rows[formula] = row_sets.rows_of(self.context, formula)
        return self.rows[formula]

    def _gather(self) -> None:
        """Ask each source about the terms so far."""
        terms = list(self.terms)
        for source in self.shared.sources:
            with suppress(Refusal, TooLarge):
                for fact in filter(None, source(self.goal, terms)):
                    budget.spend(100)
                    if (source, fact.formula) in self.offered:
                        continue
                    self.offered.add((source, fact.formula))
                    for part in conjuncts(fact.formula):
                        old = part is TRUE or part in self.context.hypotheses or part in self.shared.pending
                        if not old and len(self.facts) < MAX_FACTS * (1 + self.effort):
                            self.facts.setdefault(part, []).append(fact)
        self.terms |= dict.fromkeys(self._terms(list(filter(is_plain, self.facts))))

    def _established(self, part: Expr) -> Fact | None:
        """A proved fact that has this part. Without one, the part is forgotten."""
        if part not in self.proofs:
            self.shared.pending.append(part)
            try:
                deep = len(self.shared.pending) > MAX_PENDING + self.effort
                self.proofs[part] = None if deep else next(self.goal.established(self.facts[part][:4]), None)
            finally:
                self.shared.pending.pop()
        return self.proofs[part]

    def _usable(self) -> list[Expr]:
        return [part for part in self.facts if is_plain(part) and self.proofs.get(part, True)]

    def _knowing(self, formulas: Iterable[Expr]) -> tuple[Sketch | None, Sequent] | None:
        """The facts that give these formulas, and the goal with them. None if one of them cannot be proved."""
        parts = [part for part in (*self.conditions, *formulas) if part in self.facts]
        if not all(map(self._established, parts)):
            return None
        facts = list({fact.formula: fact for fact in map(self._established, parts) if fact}.values())
        sketch = self.goal.using(facts) if facts else None
        last = sketch.premises[-1] if sketch else self.goal.sequent
        assert isinstance(last, Sequent)
        return sketch, last

    @staticmethod
    def _joined(sketch: Sketch | None, proof: Sketch | None) -> Sketch | None:
        return (proof and sketch and Sketch(sketch.name, sketch.args, [*sketch.premises[:-1], proof])) or proof

    def _as_stated(self) -> Sketch | None:
        """A goal that is not arithmetic may be one of the facts."""
        if self.target is self.goal.formula:
            return None
        wanted = self.goal.formula.args if self.goal.formula.op == "or" else [self.goal.formula]
        alike = [(part, one) for part in self.facts for one in wanted if part.op == one.op and not is_plain(one)]
        for part, one in sorted(alike, key=lambda pair: pair[0] is not pair[1]):
            same = part is one or self.context.canonical(part) is self.context.canonical(one)
            if same and (known := self._knowing([part])) and known[1].context.evident(known[1].goal):
                return self._joined(known[0], EVIDENT)
        return None

    def _seeds(self) -> list[Row]:
        """Where the search for a contradiction starts."""
        return self._rows(self.negation) or [row for h in self.hypotheses[-2:] for row in self._rows(h)]

    def _all_rows(self, formulas: Iterable[Expr]) -> list[Row]:
        stated = (row for formula in (self.negation, *self.hypotheses, *formulas) for row in self._rows(formula))
        return row_sets.with_meanings(self.context, stated)

    def linearly(self, most: int) -> Sketch | None:
        """With at most so many products."""
        seeds = self._seeds()
        for _ in range(MAX_RETRIES):
            rows = self._all_rows(self._usable())
            rows = row_sets.pruned(self.context, [*rows, *(products(self.context, rows, seeds, most) if most else ())])
            used = origins(rows)
            if (most and all(row.origin or not (row.factors or row.equation) for row in rows)) or (
                self.negation not in used and not self.facts
            ):
                return None
            core = clashing(self.context, rows, self.shared.answers) if rows else None
            if core is None:
                return None
            if known := self._knowing(origins(core)):
                sketch, last = known
                proof = EVIDENT if last.context.evident(last.goal) else self._by_rows(last, core)
                return self._joined(sketch, proof or (self.goal.prove(last, 0) if sketch else None))
        return None

    def _by_rows(self, last: Sequent, core: Sequence[Row]) -> Sketch | None:
        if self.target is last.goal:
            return by_rows(last, core, self.negation)
        absurd = Goal(last, 0, self.goal.prove)
        proof = by_rows(Sequent(last.context, FALSE), core, self.negation)
        return proof and settled(absurd.using([Fact(FALSE, proof)]))

    def _within_domains(self) -> Sketch | None:
        """Roots, quotients and logarithms get their normal forms once they are known to be defined."""
        partly = (term for term in self.terms if term.op in _PARTIAL and domain(term) is not TRUE)
        shut = [
            t for t in partly if any(a.op == "opaque" and a.expr.op in _PARTIAL for a in self.context.poly(t).atoms)
        ]
        needed = [c for c in dict.fromkeys(plain(domain(term)) for term in shut) if c is not self.goal.formula]
        needed = [c for c in needed if c.op != "or" and not self.context.evident(c)][:MAX_CONDITIONS]
        for condition in needed:
            self.facts.setdefault(condition, [self.goal.claim(condition)])
        if known := [condition for condition in needed if self._established(condition)]:
            self.context, self.rows = self.context.assuming(*known), {}
            self.conditions += known
        return None

    def _without_calls(self) -> None:
        """Guess that what is left of the goal without its calls is true. The tactics for sums may then see it."""
        if self.target.op not in ("le", "lt"):
            return
        gap, rows = self.context.gap(self.target), self._all_rows(self._sure())
        rests = row_sets.remainders(self.context, gap, [row for row in rows if row.origin is not self.negation])
        useful = (p for p in islice(rests, 30) if p != gap and any(atom.expr.op in BINDERS for atom in deep_atoms(p)))
        for rest in sorted(dict.fromkeys(useful), key=len)[: 2 + 2 * self.effort]:
            if not self.context.at_most_zero(rest):
                fact = self.goal.claim(make(self.target.op, num(0), rest.expr), max(self.goal.depth - 1, 0))
                self.facts.setdefault(fact.formula, [fact._replace(guess=True)])

    def _sure(self) -> list[Expr]:
        return [f for f in self._usable() if self.proofs.get(f) or not all(fact.guess for fact in self.facts[f])]

    def _near(self) -> list[Expr]:
        """The hypotheses and facts that could matter, the nearest first."""
        rows = row_sets.relevant(self.context, self._all_rows(self._sure()), self._seeds())
        near = [formula for formula in origins(rows) if formula is not self.negation]
        facts = [f for f in near if f in self.facts and (f in self.conditions or not self.context.evident(f))]
        return [formula for formula in near if formula in facts[:MAX_FORMULAS] or formula in self.hypotheses]

    def _polys(self, formulas: Sequence[Expr]) -> list[Poly]:
        """Those that Z3 would see."""
        polys = [p for f in (self.negation, *formulas) for row in self._rows(f) for p, _ in row.literals]
        return polys + [p for atom in deep_atoms(*polys) if atom.op in _ALGEBRAIC for p in atom.args]

    def _verdict(self, formulas: Sequence[Expr], rlimit: int) -> str:
        key, verdicts = (Sequent(self.context, self.negation), tuple(formulas)), self.shared.verdicts
        verdict, tried = verdicts.get(key, ("unknown", 0))
        if verdict not in ("sat", "unsat") and tried < rlimit and is_tractable(self._polys(formulas), rlimit):
            with suppress(Refusal):
                verdict = Obligation(self.context, [*formulas, self.negation], "real").ask(rlimit)[0]
            verdicts[key] = verdict, rlimit
        return verdict

    def _polynomially(self, rlimit: int) -> Sketch | None:
        """Z3 for polynomials, which is slowed by each fact that it does not need. So it gets the earliest first."""
        for _ in range(MAX_RETRIES):
            near = self._near()
            early = ([f for f in near if f not in list(self.facts)[count:]] for count in self.counts[:-1])
            formulas = next((some for some in (*early, near) if self._verdict(some, rlimit) == "unsat"), None)
            if formulas is None:
                return None
            for formula in [formula for formula in reversed(formulas) if formula in self.facts][:12]:
                fewer = [other for other in formulas if other is not formula]
                formulas = fewer if self._verdict(fewer, rlimit // 3) == "unsat" else formulas
            if known := self._knowing(formulas):
                return self._joined(known[0], self.goal.closed(by_z3(known[1], formulas, "real", 2 * rlimit), 0))
        return None

    def _is_hopeless(self, formulas: Sequence[Expr], rlimit: int) -> bool:
        """Whether Z3 was told all that the scalar prover knows, and found that the goal can fail."""
        seen = {atom for p in self._polys(formulas) for atom in p.atoms}
        if any(a.op not in _ALGEBRAIC and not (a.expr.op in _OPAQUE and is_general(a.expr)) for a in seen):
            return False
        own = (atom.expr.value for p in self._polys([]) for atom in p.atoms if atom.op == "var")
        return self.context.integers.isdisjoint(own) and self._verdict(formulas, rlimit) == "sat"

    def nonlinearly(self, effort: int) -> Sketch | None:
        if self.target is not self.goal.formula:
            return None
        if proof := self._polynomially(rlimit := _by_effort(RLIMITS, effort)):
            return proof
        if self._is_hopeless(formulas := self._near(), rlimit):
            return None
        if not all([self._established(f) for f in formulas if f in self.facts]):
            return self.nonlinearly(effort)
        reduced = Reduced(Sequent(self.context, self.target), formulas)
        own = Sequent(self.context.other(reduced.integers, reduced.hypotheses), plain(reduced.goal))
        proof = self.shared.scalars.prove(own, _by_effort(SCALAR_WORK, effort))
        if not proof or not (known := self._knowing(formulas)):
            return None
        sketch = reduced.applied(known[1])
        return self._joined(known[0], self.goal.closed(sketch and sketch.then(0, lambda _: proof), 0))
