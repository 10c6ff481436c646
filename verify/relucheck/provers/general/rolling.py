"""Statements about vectors of a fixed length, as instances of those about every length.

The language writes out a sum over such a vector. Here it is rolled up again, with a variable for the length.
"""

from collections.abc import Sequence
from contextlib import suppress

from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar import root
from relucheck.kernel.rules.scalar.context import MAX_LENGTH, Sequent
from relucheck.kernel.rules.scalar.steps import assumptions
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import TooLarge
from relucheck.language.binders import quantified
from relucheck.language.domains import defined, total
from relucheck.language.expr import conjuncts, make, node, num, rebuild, substitute, var, walk
from relucheck.provers.attempts import Found, attempt
from relucheck.provers.general.goals import Goal
from relucheck.provers.general.lemmas import with_lemmas
from relucheck.provers.general.proof_search import GeneralSearch
from relucheck.provers.general.tactics.sums.vectors import ROW, Span
from relucheck.provers.scalar.sketches import Sketch, step, written

_BINDERS = {"add": "sum", "mul": "prod", "max": "maximum", "min": "maximum"}
_CURVED = {"sqrt", "pow", "exp", "ln"}
_UNLIMITED = 1e15


class Rolled:
    """The hypotheses and the conclusion of a statement, with a variable for each vector and for each fixed length."""

    def __init__(self, statement: Statement) -> None:
        self.vectors = {var(name): n for name, n in statement.vectors.items()}
        sizes = (size for own in statement.sizes.values() for size in own if size.op == "num")
        self.lengths = {
            n: var(f"#length {n}") for n in (*self.vectors.values(), *(int(size.value.p) for size in sizes))
        }
        self.entries = {
            var(f"{x.value}[{k}]"): make("entry", x, num(k)) for x, n in self.vectors.items() for k in range(n)
        }
        self._done: dict[Expr, Expr] = {}
        self.integers, hypotheses = assumptions(statement)
        self.goal = self._term(substitute(statement.conclusion, self.entries))
        self.hypotheses = self._quantified([self._term(substitute(h, self.entries)) for h in conjuncts(*hypotheses)])

    def _span(self, n: int) -> Span:
        return Span(num(0), self.lengths[n] - 1)

    def _typical(self, terms: Sequence[Expr]) -> Expr | None:
        """The term in `ROW` that gives these at 0, 1 and so on."""
        first = terms[0]
        if all(term is first for term in terms):
            return first
        if all(term is num(k) for k, term in enumerate(terms)):
            return ROW
        if not first.args or any(
            (t.op, t.value, len(t.args)) != (first.op, first.value, len(first.args)) for t in terms
        ):
            return None
        args = [self._typical(column) for column in zip(*(term.args for term in terms), strict=True)]
        return rebuild(first, filter(None, args)) if all(args) else None

    def _term(self, term: Expr) -> Expr:
        if term not in self._done:
            args, n = list(map(self._term, term.args)), len(term.args)
            body = self._typical(args) if term.op in _BINDERS and n in self.lengths and args[0] is not args[1] else None
            if body is None:
                if term.op in ("sqrt", "ln", "div", "mul", "le", "lt", "eq"):
                    args = list(map(self._length, args))
                self._done[term] = rebuild(term, args) if args else term
            elif term.op == "min":
                self._done[term] = -self._span(n).over(-body, op="maximum")
            else:
                self._done[term] = self._span(n).over(body, op=_BINDERS[term.op])
        return self._done[term]

    def _length(self, term: Expr) -> Expr:
        """A number that is one of the lengths is likely to be meant as that length."""
        meant = {num(n) ** k: d**k if k < 0 else d for n, d in self.lengths.items() for k in (1, -1) if n > 2}
        return meant.get(term, term)

    def _quantified(self, formulas: Sequence[Expr]) -> list[Expr]:
        """With one `all` for those that say the same of every entry."""
        left, found = dict.fromkeys(formulas), []
        for formula in formulas:
            firsts = [t for t in walk(formula) if t.op == "entry" and t.args[0] in self.vectors and t.args[1] is num(0)]
            if firsts and formula in left:
                n, i = self.vectors[firsts[0].args[0]], node("index", (), 0)
                body = substitute(formula, {t: make("entry", t.args[0], i) for t in firsts})
                if (each := {substitute(body, {i: num(k)}) for k in range(n)}) <= left.keys():
                    left = {other: None for other in left if other not in each}
                    found.append(quantified("all", i, "int", self._span(n).holds(i), body))
        return [*left, *found]

    @property
    def has_sums(self) -> bool:
        return any(
            part.op in _BINDERS.values() and set(walk(part.args[1])) & {*self.lengths.values()}
            for part in walk(self.goal)
        )

    def applied(self, sequent: Sequent) -> Sketch | None:
        """Its first premise is the statement about every length, given what the lengths are."""
        values = {d: num(n) for n, d in self.lengths.items()}
        for x, n in self.vectors.items():
            table = make("add", *(make("ind", make("eq", ROW, num(k))) * var(f"{x.value}[{k}]") for k in range(n)))
            values[x] = Span(num(0), num(n - 1)).over(table, op="pack")
        integers = [
            *(x for x in self.integers if var(x) not in self.entries),
            *(d.value for d in self.lengths.values()),
        ]
        hypotheses = [*(make("eq", d, num(n)) for n, d in self.lengths.items()), *self.hypotheses]
        goal = total(make("and", defined(self.goal), self.goal))
        return step(sequent, "instance", integers, hypotheses, goal, [x.value for x in values], list(values.values()))


def _entry_by_entry(sequent: Sequent) -> Sketch | None:
    """An `all` over a fixed range, by one case for each index."""
    if sequent.goal.op != "all" or sequent.context.evident(sequent.goal):
        return None
    (i,) = sequent.context.around(sequent.goal)[1]

    def beyond(k: int, own: Sequent) -> Sketch | None:
        case = make("le", i, num(k))
        if own.context.truth(case) is not None or k > MAX_LENGTH:
            return None
        sketch = step(own, "cases", case)
        return sketch and sketch.then(1, lambda later: beyond(k + 1, later))

    sketch = step(sequent, "arbitrary", [i.value])
    return sketch and sketch.then(0, lambda own: beyond(0, own))


def applies(statement: Statement) -> bool:
    """Statements that are piecewise linear have provers of their own."""
    if statement.operations.isdisjoint(_CURVED):
        return False
    fixed = statement.vectors or any(size.op == "num" for own in statement.sizes.values() for size in own)
    if not fixed or statement.operations & {"apply", "dominated", "sup", "inf", "integral", "lipschitz"}:
        return False
    with suppress(Refusal, TooLarge):
        return Rolled(statement).has_sums
    return False


def search(statement: Statement) -> Found | None:
    with suppress(Refusal, TooLarge):
        sketch, prover = Rolled(statement).applied(root(statement)), GeneralSearch()
        if not sketch or not isinstance(own := sketch.premises[0], Sequent) or not prover.advance(own, _UNLIMITED):
            return None
        for k in range(1, len(sketch.premises)):
            sketch.then(k, _entry_by_entry)
        proof = Goal(own, 0, prover.prove).closed(sketch, 1)
        return attempt(statement, with_lemmas(written([proof]))) if proof else None
    return None
