"""Enclosures of a supremum, an infimum or a Lipschitz constant: a point gives one end, and a proved bound the other."""

from dataclasses import replace

from flint import fmpq

from relucheck.kernel.arithmetic.evaluate import Evaluator, Point
from relucheck.kernel.arithmetic.intervals import Interval
from relucheck.kernel.entry import check
from relucheck.kernel.rules.points import meets_hypotheses, written
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Link, Statement
from relucheck.language.expr import make, num, substitute, var
from relucheck.language.functions import REDUCTIONS
from relucheck.language.values import scalar


class Supremum:
    """The supremum of `sign` * `term` / `unit` over the domain lies from `low` to `high`, where None is infinite.

    The domain is the set of points that meet the hypotheses. A `unit` is a norm, and points where it is 0 do not count.
    """

    def __init__(self, domain: Statement, term: Expr, sign: int = 1, unit: Expr | None = None) -> None:
        self.domain, self.term, self.sign, self.unit = domain, term, sign, unit
        self.low: fmpq | None = None
        self.high: fmpq | None = None
        self._inner = self._outer = Judgement(Verdict.UNKNOWN, "")
        self._latest: dict[fmpq, Statement] = {}

    @classmethod
    def of_slopes(cls, domain: Statement, terms: list[Expr], norm: str, twin: str) -> "Supremum":
        """The Lipschitz constant of the terms in the domain's one number or vector. `twin` names a second one."""
        names = {x.partition("[")[0] for x in domain.variables}
        if len(names) != 1 or twin in names or "[" in twin or "function" in domain.variables.values():
            raise Refusal("a Lipschitz constant is about one number or vector, and needs a new name for a second")
        moved = {var(x): var(twin + x.removeprefix(*names)) for x in domain.variables}
        kinds = {y.value: domain.variables[x.value] for x, y in moved.items()}
        hypotheses = (*domain.hypotheses, *(substitute(hypothesis, moved) for hypothesis in domain.hypotheses))
        vectors = {name: length for x, length in domain.vectors.items() for name in (x, twin)}
        change = REDUCTIONS["norminf"]([term - substitute(term, moved) for term in terms])
        step = REDUCTIONS[norm]([x - y for x, y in moved.items()])
        pairs = Statement({**domain.variables, **kinds}, hypotheses, (), vectors=vectors)
        return cls(pairs, scalar(change), 1, scalar(step))

    def at_most(self, c: fmpq) -> Statement:
        """The statement that the term is defined on the whole domain, and that the supremum is at most c."""
        if c not in self._latest:
            bound = num(self.sign * c) * self.unit if self.unit else num(self.sign * c)
            link = Link("the bound", make("le", *(self.term, bound)[:: self.sign]))
            self._latest = {c: replace(self.domain, links=(link,))}
        return self._latest[c]

    def attains(self, point: Point) -> bool:
        """Raise `low` to the value at a point of the domain, if that is greater. Works at Arb's current precision."""
        evaluator = Evaluator(point)
        whole = all(point[name].q == 1 for name, kind in self.domain.variables.items() if kind == "int")
        if not (whole and meets_hypotheses(self.domain, evaluator)):
            raise Refusal("the point does not lie in the domain")
        low = Interval.of(evaluator.value(self.sign * self.term / (self.unit or 1))).rational().low
        if better := self.low is None or low > self.low:
            self.low = low
            self._inner = Judgement(Verdict.UNKNOWN, "", frozenset(evaluator.rests_on), written(self.domain, point))
        return better

    def stays_below(self, c: fmpq, proof: Proof) -> None:
        """Make c the upper end, by a proof of `at_most(c)`."""
        judgement = check(self.at_most(c), proof)
        if judgement.verdict is not Verdict.PROVED:
            raise Refusal("the bound does not hold")
        self.high, self._outer = c, judgement

    def judgement(self, gap: fmpq) -> Judgement:
        """`proved` if both ends are known and no more than `gap` apart. Its witness is the point that gives `low`."""
        narrow = self.low is not None and self.high is not None and 0 <= self.high - self.low <= gap
        outer = self._outer if narrow else Judgement(Verdict.UNKNOWN, "the gap is not reached")
        return replace(outer, rests_on=self._inner.rests_on | self._outer.rests_on, witness=self._inner.witness)
