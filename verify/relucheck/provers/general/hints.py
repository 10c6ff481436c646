"""Hints for the general search. They have the forms of the scalar ones, and `use NAME`."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import partial

from relucheck.base import budget
from relucheck.base.errors import InputError
from relucheck.kernel import Refusal
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import root
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.steps import stated
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import TooLarge
from relucheck.language.expr import make, substitute, var, variables
from relucheck.language.values import Misuse
from relucheck.provers.general import lemmas
from relucheck.provers.general.goals import Goal, Move, Source, Tactic, is_general
from relucheck.provers.general.tactics.matching import Named, speaks_of
from relucheck.provers.general.tactics.matching.patterns import pattern_of
from relucheck.provers.scalar import hints as scalar
from relucheck.provers.scalar.placing import names_of, placed
from relucheck.provers.scalar.sketches import Sketch, step
from relucheck.provers.scalar.tactics.integers import inductions

MATCHING_WORK = 100_000


class Guide:
    """What the hints add to a search: a first move for the root, and lemmas to match wherever there is a goal."""

    def __init__(self, statement: Statement, hints: Sequence[str]) -> None:
        self.named: list[Named] = []
        self.used: set[str] = set()
        self.steps = scalar.read(statement, hints, use=self._use, induction=_induction, invariant=_invariant)
        offered = [text for text in dict.fromkeys(lemmas.further().values()) if text and text not in self.used]
        self.named += [Named(text, {}, namesakes(stated(text), statement)) for text in offered]
        self.root: Sequent | None = None
        self.sketch: Sketch | None = None
        self.tactics: list[Tactic] = [self._first, *(lemma.moves for lemma in self.named)]
        self.sources: list[Source] = [lemma.facts for lemma in self.named]

    def _first(self, goal: Goal) -> Iterator[Move]:
        if self.steps and goal.sequent == self.root:
            self.sketch = self.sketch or scalar.sketched(goal.sequent, self.steps)
            yield Move(self.sketch, 0)

    def first_open(self, proved: Container[Sequent]) -> Sequent | None:
        """Of the goals that the hints lead to."""
        return next((leaf for leaf in self.sketch.leaves() if leaf not in proved), None) if self.sketch else None

    def _use(self, statement: Statement, text: str) -> tuple[scalar.Hint, Statement]:
        name, place = scalar.at_and_after(text)
        if not lemmas.proof_for(body := lemma_named(name)):
            return lambda _: (None, ()), statement
        values = placed(stated(body), statement, place)
        self.used.add(body)
        if pattern_of(body).unknowns <= {f"?{x}" for x in values}:
            return lambda s: (step(s, "use", body, list(values), list(values.values())), (-1,)), statement
        self.named.append(Named(body, values, namesakes(stated(body), statement)))
        return lambda _: (None, ()), statement


def lemma_named(name: str, others: Sequence[str] = ()) -> str:
    """Its statement. The author may also have meant one of the other names."""
    known = lemmas.statements()
    name = name if name in known else name.removeprefix("library/")
    if name not in known:
        close = get_close_matches(name, [*others, *known], 1)
        advice = f"did you mean {close[0]}?" if close else "see `relucheck list`, and name a claim in uses="
        raise Misuse(f"there is no lemma {name!r:.40}; {advice}")
    return known[name]


def own_lemma_fits(statement: Statement) -> bool:
    """Whether the author has a lemma at hand that speaks of the statement's terms."""
    texts = filter(None, lemmas.further().values())
    with suppress(Refusal, TooLarge), budget.limit(work=MATCHING_WORK):
        return any(speaks_of(Goal(root(statement), 0, lambda *_: None), text) for text in texts)
    return False


def namesakes(lemma: Statement, statement: Statement) -> dict[str, Expr]:
    """Each of the lemma's variables for which a name of the statement can stand as it is."""
    found: dict[str, Expr] = {}
    for name in (name for name in names_of(lemma) if name in statement.scope):
        with suppress(Misuse, InputError):
            found |= placed(lemma, statement, f"{name} := {name}")
    return found


def _invariant(statement: Statement, text: str) -> tuple[scalar.Hint, Statement]:
    """Its parts are proved together, so that one induction has them all."""
    return scalar.read(statement, ["lemma " + " and ".join(f"({part})" for part in text.split(";"))])[0], statement


def _induction(statement: Statement, text: str) -> tuple[scalar.Hint, Statement]:
    if statement.variables.get(text) != "int":
        raise Misuse("induction needs an integer variable")
    return partial(_inductively, text), statement


def _inductively(name: str, s: Sequent) -> tuple[Sketch | None, Sequence[int | Sequent]]:
    """The hypotheses that speak of n, and are no bounds on it, go into what is proved for each n."""
    carried = [h for h in s.context.hypotheses if name in variables(h) and (is_general(h) or h.op not in ("le", "lt"))]
    if not carried:
        return next(inductions(s, name), None), (0, 1)
    assumed = make("and", *carried)
    claim = plain(make("or", make("not", assumed), s.goal))
    sketch, inner = step(s, "know", [claim]), next(inductions(Sequent(s.context, claim), name), None)
    if not (sketch and inner):
        return None, ()

    def under(n: Expr, earlier: Sequence[Expr], sequent: Sequent) -> Sketch | None:
        there, goal = (plain(substitute(formula, {var(name): n})) for formula in (assumed, s.goal))
        split = step(sequent, "cases", there)
        return split and split.then(0, partial(_after, [*earlier, goal]))

    start, following = inner.args[1], var(name) + (1 if inner.args[2] else -1)
    inner.then(0, partial(under, start, [])).then(1, partial(under, following, [assumed]))
    goals = [plain(substitute(s.goal, {var(name): n})) for n in (start, following)]
    return sketch.then(0, lambda _: inner), [leaf for leaf in inner.leaves() if leaf.goal in goals]


def _after(formulas: Sequence[Expr], s: Sequent) -> Sketch | None:
    """Prove each formula with those before it."""
    sketch = step(s, "know", formulas[:1]) if formulas else None
    return sketch and sketch.then(1, partial(_after, formulas[1:]))
