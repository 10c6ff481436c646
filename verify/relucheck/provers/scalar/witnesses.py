"""From a guess to a witness that the kernel accepts, and guesses that do not come from sampling."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from flint import arb, fmpq, fmpz

from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.derivatives import derivative
from relucheck.kernel.arithmetic.evaluate import Evaluator, refined
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.points import judge
from relucheck.kernel.rules.scalar import at_zero, failure
from relucheck.kernel.rules.scalar.context import Context, Sequent
from relucheck.kernel.rules.scalar.smt import Obligation
from relucheck.kernel.verdicts import Undecided
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import TooLarge
from relucheck.language.expr import num, substitute, var
from relucheck.provers.attempts import SEARCH_PRECISION, Found, attempt
from relucheck.provers.scalar.goals import Goal
from relucheck.provers.scalar.proof_search import ProofSearch
from relucheck.provers.scalar.sample_values import Samples, rational, simplest
from relucheck.provers.scalar.sketches import written
from relucheck.provers.scalar.solving import roots
from relucheck.provers.scalar.tactics import TACTICS
from relucheck.provers.scalar.tactics.facts import tractable
from relucheck.provers.scalar.zeros import Guess


def confirmed(statement: Statement, guess: Guess) -> Found | None:
    """By evaluation if that can tell, and otherwise by a proof that the statement fails there."""
    with suppress(Refusal, TooLarge):
        values, zero = [_simplified(guess.values[name]) for name in statement.variables], guess.zero
        if all(value.op == "num" for value in values):
            point = {name: value.value for name, value in zip(statement.variables, values, strict=True)}
            with suppress(Undecided):
                found = refined(lambda: judge(statement, point), SEARCH_PRECISION)
                return attempt(statement, {"rule": "witness", "point": found.witness}) if found else None
        near = Samples({var(zero.name): [arb(zero.low.value).union(arb(zero.high.value))]} if zero else {}, 1)
        there = Samples({var(name): near.of(value) for name, value in guess.values.items()}, 1)
        for k, link in enumerate(statement.links):
            for undefined in () if there.truth(link.formula) == [True] else (False, True):
                formula = failure(statement, values, k, undefined)
                goals = at_zero(formula, *zero) if zero else [Sequent(Context.of([], []), formula)]
                sketches = [] if any(near.fails(formula)) else [ProofSearch(g, TACTICS).grow(40_000) for g in goals]
                if sketches and all(sketches):
                    more = {"at": (values, k, undefined), **({"zero": zero} if zero else {})}
                    return attempt(statement, written(list(filter(None, sketches)), **more))
    return None


def _simplified(value: Expr) -> Expr:
    with suppress(Refusal, ArithmeticError):
        if value.op != "var" and isinstance(exact := Evaluator({}).value(value), fmpq):
            return num(exact)
    return Context.of([], []).poly(value).expr


def solved(goal: Goal, names: list[str]) -> Iterator[Guess]:
    """Points at which a side of the goal, or its slope, is 0 by a formula, and Z3's model if it has one."""
    context, points = goal.context, goal.points
    start = {var(x): rational(points.of(var(x))[0]) if points.size and var(x) in points.given else None for x in names}
    others = {x: num(value or 0) for x, value in start.items()}
    default = {x.value: value for x, value in others.items()}
    for p in goal.polys[-6:]:
        for x in [x for x in names if x in p.variables and len(p) <= 12][:3]:
            found = roots(context, p, x)
            with suppress(Refusal, TooLarge):
                found += roots(context, context.poly(derivative(p.expr, var(x))), x)
            for root in found:
                yield Guess({**default, x: substitute(root.expr, others)})
    if tractable(goal, [], 40_000):
        for method in ("real", "integer") if context.integers else ("real",):
            obligation = Obligation(context, [*context.facts, *context.choices, plain(goal.formula, False)], method)
            verdict, model = obligation.ask(40_000, "(get-model)")
            if verdict == "sat":
                yield _read(obligation, model, default)


def _read(obligation: Obligation, model: str, default: Mapping[str, Expr]) -> Guess:
    """The values in a model, as printed to 80 decimals, and as the simplest fractions that agree with those."""
    pattern = r"define-fun x(\d+) \(\) Real\s+(\(- )?(\d+)\.(\d+)(\?)?"
    atoms, guess = list(obligation.atoms.items()), dict(default)
    for k, minus, whole, decimals, rounded in re.findall(pattern, model):
        (atom, degree), unit = atoms[int(k)], fmpq(1, 10 ** len(decimals))
        value = fmpz(whole + decimals) * unit
        value = simplest(value - unit, value + unit) if rounded else value
        if atom.op == "var":
            guess[atom.expr.value] = num((-value if minus else value) ** degree)
    return Guess(guess)
