"""The hypotheses that tie a term of a sequence to earlier ones."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Atom, Poly
from relucheck.language import Expr
from relucheck.language.binders import kinds
from relucheck.language.expr import conjuncts, free_indices, opened, substitute, var, variables, walk
from relucheck.language.networks import terms
from relucheck.language.recursion import EXISTS
from relucheck.provers.general.goals import is_general
from relucheck.provers.scalar.solving import deep_atoms, grouped, term

TIME = var("#time")
_BARE = Context.of([TIME.value], [])


class Slot(NamedTuple):
    """A function, and which of its arguments counts."""

    name: str
    position: int

    def arguments(self, *roots: Expr) -> list[Expr]:
        calls = (part for part in walk(*roots) if part.op == "call" and part.value == self.name)
        return [x for x in dict.fromkeys(call.args[self.position] for call in calls) if not free_indices(x)]


def offset(place: Expr) -> int | None:
    """The c of `TIME + c`."""
    if free_indices(place) or is_general(place):
        return None
    c = (_BARE.poly(place) - _BARE.poly(TIME)).constant
    return int(c.p) if c is not None and c.q == 1 else None


def at(formula: Expr, time: Expr) -> Expr:
    return substitute(formula, {TIME: time})


class Recurrence:
    """An `all` with `TIME` for one of its integer indices, and variables for the others."""

    def __init__(self, formula: Expr, position: int) -> None:
        self.formula = formula
        self.indices = [TIME if k == position else var(f"#other {k}") for k in range(len(formula.args) - 1)]
        self.body, self.guard = opened(formula, *self.indices).args
        self.offsets: dict[Slot, set[int | None]] = {}
        """None stands for any other argument that depends on the time, such as the index of a sum up to it."""
        running = {p.args[0] for p in walk(self.body) if p.op == "range" and TIME.value in variables(p)}
        for call in (part for part in walk(self.body) if part.op == "call"):
            for k, place in enumerate(call.args):
                if not is_general(place) and (TIME.value in variables(place) or running & free_indices(place)):
                    self.offsets.setdefault(Slot(call.value, k), set()).add(offset(place))
        self.steps = {c for cs in self.offsets.values() for c in cs if c is not None}
        self.irregular = any(None in cs and len(cs) > 1 for cs in self.offsets.values())
        self.latest = max(self.steps, default=0)
        self.order = self.latest - min(self.steps, default=0)
        self.driven = [slot for slot, cs in self.offsets.items() if self.latest in cs]

    def _end(self, side: int) -> Expr | None:
        limits = (c for c in conjuncts(self.guard) if c.op == "le" and c.args[1 - side] is TIME)
        return next((c.args[side] for c in limits if not is_general(c)), None)

    @cached_property
    def low(self) -> Expr | None:
        return self._end(0)

    @cached_property
    def high(self) -> Expr | None:
        return self._end(1)

    @cached_property
    def is_partial(self) -> bool:
        """Whether it divides by a member, or takes its root. No lemma solves it then."""
        inner = (part.args[-1] for part in walk(self.body) if part.op in ("div", "sqrt", "ln"))
        return any(map(is_general, inner))

    def is_latest(self, atom: Atom) -> bool:
        places = (x for slot in self.driven for x in slot.arguments(atom.expr))
        return any(offset(x) == self.latest for x in places)


def _defines_a_network(formula: Expr) -> bool:
    body = formula.args[0].args[0]
    return body.op == "eq" and terms.name_of(body.args[1]) in terms.CONSTRUCTORS


@lru_cache(maxsize=4096)
def _read(formula: Expr) -> tuple[Recurrence, ...]:
    """The recursions of networks have tactics of their own."""
    if any(part.op == "call" and part.value.endswith(EXISTS) for part in walk(formula)) or _defines_a_network(formula):
        return ()
    found = (Recurrence(formula, k) for k, kind in enumerate(kinds(formula)) if kind == "int")
    return tuple(one for one in found if one.order or one.irregular)


def recurrences(context: Context) -> list[Recurrence]:
    return [one for formula in context.predicates if formula.op == "all" for one in _read(formula)]


class Step(NamedTuple):
    """That value(t + 1) <= value(t) + rest(t), in `TIME`, and a context in which that lies in the range."""

    recurrence: Recurrence
    context: Context
    value: Poly
    rest: Poly

    @property
    def following(self) -> Expr:
        return at(self.value.expr, TIME + 1)


def is_timed(atom: Atom) -> bool:
    return TIME.value in atom.variables and is_general(atom.expr)


def steps(context: Context, recurrence: Recurrence) -> Iterator[Step]:
    """Each comparison of a recurrence in one index. Its terms in the latest members make up the value."""
    if len(recurrence.indices) > 1 or not recurrence.order:
        return
    plain = (h for h in (*context.facts, *conjuncts(recurrence.guard)) if not is_general(h))
    inner = context.other([*context.integers, TIME.value], plain)
    for comparison in (c for c in conjuncts(recurrence.body) if c.op in ("le", "lt", "eq")):
        for gap in (inner.gap(comparison) * sign for sign in ((1, -1) if comparison.op == "eq" else (1,))):
            latest = Poly.sum([c * term(m) for m, c in grouped(gap, recurrence.is_latest).items() if m])
            if latest and any(map(is_timed, (gap - latest).atoms)):
                value = inner.poly(at(-latest.expr, TIME - 1))
                yield Step(recurrence, inner, value, gap - latest - value)


def atoms_in(context: Context, parts: Sequence[Expr], *ops: str) -> list[Atom]:
    """The atoms with these operations in the normal forms of the terms that have them."""
    polys = [context.poly(part) for part in parts if part.op in ops]
    return [atom for atom in deep_atoms(*polys) if atom.expr.op in ops]
