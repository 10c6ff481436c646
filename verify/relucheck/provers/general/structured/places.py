"""A place in a written proof: an open goal of the kernel, and the facts that hold there.

The kernel brings each hypothesis to normal form whenever it gets another one, but leaves a quantified one alone. So a
fact is kept *sealed* in a quantifier that binds nothing, and is taken out only for the goals that use it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar.context import SIGNS, Context, Sequent
from relucheck.kernel.rules.scalar.quantifiers import at
from relucheck.kernel.rules.scalar.steps import STEPS, stated
from relucheck.language import Expr
from relucheck.language.binders import fresh_index, kinds, quantified
from relucheck.language.expr import TRUE, conjuncts, num, opened, walk
from relucheck.language.numbering import renumbered
from relucheck.language.values import Misuse
from relucheck.provers.general import lemmas
from relucheck.provers.general.hints import lemma_named, namesakes
from relucheck.provers.general.structured.names import Names
from relucheck.provers.general.structured.outline import Line, split
from relucheck.provers.general.tactics.matching import Named, conclusion_at
from relucheck.provers.general.tactics.matching.patterns import pattern_of
from relucheck.provers.scalar.hints import at_and_after
from relucheck.provers.scalar.placing import placed
from relucheck.provers.scalar.sketches import Sketch

ZERO = num(0)


class Hole:
    """An open goal, at its place among the premises of a step."""

    def __init__(self, premises: list[Sketch | Sequent], place: int) -> None:
        sequent = premises[place]
        assert isinstance(sequent, Sequent)
        self.premises, self.place, self.sequent = premises, place, sequent
        self.context: Context = sequent.context
        self.goal: Expr = sequent.goal

    def fill(self, sketch: Sketch) -> None:
        self.premises[self.place] = sketch

    def apply(self, name: str, *args: Any) -> list["Hole"]:
        """Fill it with a step of the kernel, and return the goals that this leaves."""
        premises = list[Sketch | Sequent](STEPS[name][0](self.sequent, *args))
        self.fill(Sketch(name, args, premises))
        return [Hole(premises, k) for k in range(len(premises))]

    def unguarded(self) -> "Hole":
        """Go on with the formula in a goal that is `guarded`."""
        return self.apply("arbitrary", [self.context.fresh(self.goal).value])[0]


def guarded(formula: Expr, guard: Expr = TRUE) -> Expr:
    """The formula holds if the guard does. Only a quantifier over integers lets the step `outcome` through."""
    kind = "int" if any(part.op == "surely" for part in walk(formula)) else "real"
    return quantified("all", fresh_index(formula, guard), kind, guard, formula)


@dataclass(frozen=True)
class Fact:
    formula: Expr
    name: str | None = None
    """A fact with a name is seen only by the steps that cite it."""
    given: bool = False
    """Whether it is assumed, and not derived."""
    seal: Expr | None = None
    """The hypothesis that holds it, unless its parts are hypotheses themselves."""

    @classmethod
    def sealed(cls, formula: Expr, name: str | None) -> Self:
        return cls(formula, name, seal=guarded(formula))

    @cached_property
    def parts(self) -> list[Expr]:
        return conjuncts(self.formula)


class Task(NamedTuple):
    """A goal that is left to the search."""

    hole: Hole
    line: Line
    names: Names
    lemmas: Sequence[Named]
    """Those whose values are left to matching."""


@dataclass
class Place:
    hole: Hole
    names: Names
    facts: list[Fact]
    tasks: list[Task]
    """Those of the whole proof."""
    line: Line
    """The step that is being read."""
    seen: tuple[Fact, ...] = ()
    lemmas: tuple[Named, ...] = ()
    """The named facts and the lemmas that it cites."""

    def at(self, hole: Hole) -> Self:
        return replace(self, hole=hole, facts=[*self.facts])

    def derive(self, formula: Expr, name: str | None = None) -> Self:
        """Go on with a further fact, and return the place where it is to be proved."""
        fact = Fact.sealed(formula, name)
        own, self.hole = self.hole.apply("know", [fact.seal])
        place = self.at(own.unguarded())
        self.facts.append(fact)
        return place

    def citing(self, reasons: Sequence[str]) -> Self:
        """This place, once it sees what the reasons name. Instances come last, so that they can use the others."""
        place = self.at(self.hole)
        named = {fact.name for fact in self.facts}
        place.seen += tuple(fact for fact in self.facts if fact.name in reasons)
        for reason in (reason for reason in reasons if reason not in named):
            place.seen += tuple(place.instances(reason))
        return place

    def instances(self, reason: str) -> list[Fact]:
        """Derive what `FACT(x, y)` or `LEMMA at x := TERM` gives."""
        if call := re.fullmatch(r"([\w']+)\s*\((.*)\)", reason):
            parts = [part for fact in self.facts if fact.name == call[1] for part in fact.parts]
            if not parts:
                raise Misuse(f"there is no fact {call[1]} here; a lemma takes its values after 'at'")
            return self._specialised(parts, self.names.values(split(call[2], ",")))
        name, where = at_and_after(reason)
        if not lemmas.proof_for(text := lemma_named(name, [fact.name for fact in self.facts if fact.name])):
            raise Unproved(f"{self.line} cites {name}, which has no proof to offer")
        given, same = placed(stated(text), self.names, where), namesakes(stated(text), self.names)
        values = same | given
        free = {f"?{x}" for x, kind in stated(text).variables.items() if kind != "recursive" and x not in values}
        if free & pattern_of(text).unknowns:
            self.lemmas += (Named(text, given, same),)
            return []
        for x in same.keys() - given.keys():  # A function that stands for itself leaves its hypotheses word for word.
            if same[x].op == "function" and stated(text).variables[x] == self.names.variables.get(x):
                del values[x]
        return [self.by_step(conclusion_at(text, values), "use", text, list(values), list(values.values()))]

    def _specialised(self, parts: Sequence[Expr], values: Sequence[Expr]) -> list[Fact]:
        """The last `all` among the parts at these values, with the others that have its range."""
        binders = [part for part in parts if part.op == "all"]
        if not binders or len(values) < len(kinds(binders[-1])):
            raise Misuse("give one value for each 'for' of a fact with 'all'")
        own, rest = values[: (count := len(kinds(binders[-1])))], values[count:]
        alike = [binder for binder in binders if same_range(binder, binders[-1], own)]
        facts = [self.by_step(plain(at(binder, "all", own)[1]), "specialise", binder, own) for binder in alike]
        return self._specialised([part for fact in facts for part in fact.parts], rest) if rest else facts

    def by_step(self, formula: Expr, name: str, *args: Any) -> Fact:
        """Derive a formula that a step of the kernel gives. No later goal sees it unless it is told to."""
        place = self.derive(formula, "")
        place.close(*place.hole.apply(name, *args))
        return self.facts[-1]

    def close(self, *holes: Hole) -> None:
        """Leave these goals to the search, each with the facts that the step sees."""
        for hole in holes:
            if self.recalled(hole):
                continue
            if hole.goal.op in SIGNS and hole.goal.height < 4 and hole.context.evident(hole.goal):
                hole.apply("evident")
                continue
            *known, rest = hole.apply("keep", self.visible())
            for own in [*(own for own in known if not self.recalled(own)), rest]:
                self.tasks.append(Task(own, self.line, self.names, self.lemmas))

    def visible(self) -> list[Expr]:
        """What the step sees."""
        unnamed = (part for fact in self.facts if fact.name is None for part in fact.parts)
        kept = [part for part in unnamed if not self.line.only or _is_scalar(part)]
        return [*kept, *(part for fact in self.seen for part in fact.parts)]

    def recalled(self, hole: Hole) -> bool:
        """Close a goal whose parts are all hypotheses or facts."""
        hypotheses = {TRUE, *hole.context.hypotheses}
        missing = [part for part in conjuncts(hole.goal) if part not in hypotheses]
        sources = [next((f for f in self.facts if part in f.parts and f.seal in hypotheses), None) for part in missing]
        if not all(sources):
            return False
        if hole.goal.op == "and":
            return all([self.recalled(part) for part in hole.apply("parts")])
        for rest in hole.apply("specialise", sources[0].seal, [ZERO]) if sources and sources[0] else [hole]:
            rest.apply("evident")
        return True

    def note(self, before: Context, name: str | None = None) -> None:
        """The hypotheses that the last step of the kernel added become facts."""
        self.facts += [Fact(h, name, given=True) for h in self.hole.context.hypotheses if h not in before.hypotheses]


class Unproved(Exception):
    """A lemma that the proof cites has no proof itself."""


def same_range(a: Expr, b: Expr, values: Sequence[Expr]) -> bool:
    """Whether two quantifiers have the same guard at these values, up to the numbers of its indices."""
    return kinds(a) == kinds(b) and renumbered(opened(a, *values).args[1]) is renumbered(opened(b, *values).args[1])


def _is_scalar(formula: Expr) -> bool:
    return not any(part.op in ("range", "call", "entry") for part in walk(formula))
