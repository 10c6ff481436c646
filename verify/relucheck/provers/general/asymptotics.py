"""`A <~ B`: guessing a constant from the ratio A/B, or finding a path along which the ratio has no bound."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, count, islice

from flint import arb, fmpq

from relucheck.base.precision import precision
from relucheck.kernel import Proof, Refusal, Verdict
from relucheck.kernel.rules.constant import along, sides_defined, with_constant
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.steps import assumptions
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import TooLarge
from relucheck.language.domains import defined
from relucheck.language.expr import TRUE, substitute, var
from relucheck.provers.attempts import Found, attempt, within
from relucheck.provers.general import paths
from relucheck.provers.general.goals import is_general
from relucheck.provers.scalar.sample_values import Samples, rational
from relucheck.provers.scalar.sampling import samples
from relucheck.provers.scalar.sketches import written

Search = Callable[[Statement, Sequence[str]], Found | None]
Try = Callable[[], Found | None]
FIRST_TURN, TURNS = 150_000, 6
BLIND = (1, 2, 8, 100, 10_000)
"""The constants that are tried where the ratio cannot be computed."""
BITS = 1000


class _Ratio:
    """What samples show of one link."""

    def __init__(self, statement: Statement, link: int) -> None:
        self.statement, self.link, self.sides = statement, link, statement.links[link].formula.args
        self.largest, self.unbounded = arb(0), list[paths.Path]()
        self.blind = any(map(is_general, (*statement.hypotheses, *self.sides)))
        self.computable = not statement.operations & {"sum", "prod"}
        """Whether the ratio can be computed far out."""
        if not self.blind:
            with suppress(Refusal, TooLarge):
                self._sample()

    def at(self, points: Samples) -> list[arb | None]:
        return paths.ratios(points, self.statement.hypotheses, *self.sides)

    def _sample(self) -> None:
        context, names = Context.of(*assumptions(self.statement)), list(self.statement.variables)
        seen, far = self.at(samples(context, names)), paths.scale(*self.sides)
        with precision(BITS):
            for path in islice(paths.paths(context, names), paths.MAX_PATHS):
                seen += (values := self.at(paths.points(path, far)))
                self.unbounded += [path] * (paths.grows(values) and path not in self.unbounded)
                if len(self.unbounded) > 3:
                    break
        self.largest = max([self.largest, *(x for x in seen if x is not None and x.is_finite())])

    def escapes(self, c: Expr) -> Iterator[dict[str, Expr]]:
        """Values in c at which the ratio seems to be well above c. A long sum cannot be computed far out, so there
        each kind of speed is tried."""
        steps = [arb(k) for k in (1, 2, 3, 4, 8, 30, 1000, 10**6, 10**12)]
        for path in self.unbounded:
            for speeds in paths.speeds(c):
                with precision(BITS):
                    far = Samples({c: steps}, len(steps))
                    tried = ((speed, self.at(paths.points(path, far.of(speed)))) for speed in speeds)
                    speed, values = next((pair for pair in tried if _above(pair[1], steps)), (None, []))
                if speed:
                    yield {x: substitute(path[var(x)], {paths.FAR: speed}) for x in self.statement.variables}
                    if self.computable or values[-1] is not None:
                        break


def _above(ratios: Sequence[arb | None], steps: Sequence[arb]) -> bool:
    return ratios[0] is not None and all(x > 1.2 * k for x, k in zip(ratios, steps, strict=True) if x is not None)


def round_above(x: fmpq) -> fmpq:
    """The first of 1, 2, 3, 4, 5, 8, 10, 20, 30, ... that is not below x."""
    return next(c for k in count() for digit in (1, 2, 3, 4, 5, 8) if (c := digit * fmpq(10) ** k) >= x)


def search(statement: Statement, hints: Sequence[str], decide: Search) -> Found | None:
    """`decide` is the search for statements without `<~`."""
    ratios = [_Ratio(statement, k) for k, link in enumerate(statement.links) if link.formula.op == "dominated"]
    c = var(next(name for k in count() if (name := "C" + "_" * k) not in statement.scope))
    tries: list[Try] = []
    if len(ratios) < len(statement.links) or defined(statement.conclusion) is not TRUE:
        if found := within(2 * FIRST_TURN, partial(_fails_otherwise, statement, decide)):
            return found
        tries += [partial(_fails_otherwise, statement, decide)] * (len(ratios) < len(statement.links))
    escapes = [(ratio.link, values) for ratio in ratios for values in ratio.escapes(c)]
    tries += [partial(_refuted, statement, c.value, values, link, decide) for link, values in escapes]
    top = max(ratio.largest for ratio in ratios)
    least = rational(top) if top < 1e60 else None
    guesses = (
        []
        if (escapes and all(r.computable for r in ratios)) or least is None
        else [least * k for k in (fmpq(11, 10), 3, 30)]
    )
    constants = dict.fromkeys(map(round_above, chain(guesses, map(fmpq, BLIND * any(r.blind for r in ratios)))))
    tries += [partial(_proved, statement, constant, hints, decide) for constant in sorted(constants)]
    results = (within(FIRST_TURN * 4**turn, one) for turn in range(TURNS) for one in tries)
    return next(filter(None, results), None)


def _proof(found: Found | None) -> Proof | None:
    return found.proof if found and found.judgement.verdict is Verdict.PROVED else None


def _fails_otherwise(statement: Statement, decide: Search) -> Found | None:
    found = decide(sides_defined(statement), ())
    return attempt(statement, {"rule": "constant", "otherwise": found.proof}) if found and not _proof(found) else None


def _proved(statement: Statement, constant: fmpq, hints: Sequence[str], decide: Search) -> Found | None:
    proof = _proof(decide(with_constant(statement, constant), hints))
    return (proof and attempt(statement, {"rule": "constant", "constant": str(constant), "proof": proof})) or None


def _refuted(statement: Statement, name: str, values: dict[str, Expr], link: int, decide: Search) -> Found | None:
    proofs = []
    for part in along(statement, name, values, link):
        if not (proof := _proof(decide(part, ()))):
            return None
        proofs.append(proof)
    table = written([], path=[name, list(values.values()), link])
    return attempt(statement, {"rule": "constant", "path": table["path"], "terms": table["terms"], "proofs": proofs})
