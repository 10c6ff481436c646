"""Facts whose proofs are built only when the search turns out to need them."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from weakref import WeakKeyDictionary

from relucheck import library
from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import Sequent
from relucheck.kernel.rules.scalar.steps import assumptions, stated
from relucheck.language import Expr
from relucheck.language.binders import kinds
from relucheck.language.expr import walk
from relucheck.provers.general.goals import Fact, Goal
from relucheck.provers.general.lemmas import proof_for
from relucheck.provers.scalar.sketches import Sketch, step

_JUSTIFYING = ContextVar("justifying a fact on sums", default=False)


_OFFERED: WeakKeyDictionary[Goal, set[Expr]] = WeakKeyDictionary()


def foreign(goal: Goal, terms: Sequence[Expr]) -> list[Expr]:
    """The terms that did not come in with a fact that was offered here."""
    own = _OFFERED.get(goal, set()).difference(goal.near)
    return [term for term in terms if term not in own]


def is_justifying() -> bool:
    """Whether the search is within the proof of an offered fact. Offering more there could go on for ever."""
    return _JUSTIFYING.get()


def _directly(sequent: Sequent) -> Sketch | None:
    """A short proof of an `all` that is evident for each index, perhaps from one hypothesis at that index."""
    if sequent.goal.op != "all" or sequent.context.evident(sequent.goal):
        return None
    places = sequent.context.around(sequent.goal)[1]
    sketch = step(sequent, "arbitrary", [x.value for x in places])
    if not sketch or not isinstance(inner := sketch.premises[0], Sequent) or inner.context.evident(inner.goal):
        return sketch
    for h in (h for h in sequent.context.predicates if h.op == "all" and kinds(h) == kinds(sequent.goal)):
        instance = step(inner, "specialise", h, places)
        if instance and all(leaf.context.evident(leaf.goal) for leaf in instance.leaves()):
            return sketch.then(0, lambda _, instance=instance: instance)  # type: ignore[misc]
    return None


def offered(goal: Goal, formula: Expr, how: Callable[[Goal], Sketch | None]) -> Fact:
    """`how` is given the formula as a goal."""
    own = Sequent(goal.context, plain(formula))
    _OFFERED.setdefault(goal, set()).update(walk(own.goal))

    def built() -> Sketch | None:
        token = _JUSTIFYING.set(True)
        try:
            sketch = how(Goal(own, 0, goal.prove))
            for k in range(len(sketch.premises)) if sketch else ():
                sketch = sketch and sketch.then(k, _directly)
            return goal.closed(sketch, 0) or sketch
        finally:
            _JUSTIFYING.reset(token)

    return Fact(own.goal, own, later=built)


def citing(goal: Goal, name: str, /, **values: Expr) -> Sketch | None:
    """A step that uses a lemma of the library, if that has a proof."""
    text = library.LEMMAS[name].statement
    return step(goal.sequent, "use", text, list(values), list(values.values())) if proof_for(text) else None


def by_lemma(goal: Goal, formula: Expr, name: str, /, **values: Expr) -> Fact | None:
    """A formula that is a lemma's conclusion at these values, up to normal forms."""
    if not proof_for(library.LEMMAS[name].statement):
        return None
    return offered(goal, formula, lambda own: citing(own, name, **values))


def by_rule(goal: Goal, text: str, **values: Expr) -> Sketch | None:
    """A step that uses a scalar statement at these values. Its proof is left open, as are its hypotheses."""
    rule = stated(text)
    return goal.step("instance", *assumptions(rule), rule.conclusion, list(values), list(values.values()))
