"""What holds close to the point of a limit."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from relucheck.kernel.arithmetic.negation import plain
from relucheck.kernel.rules.scalar import laws
from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.binders import INFINITY, MINUS_INFINITY, fresh_index, tends, throughout
from relucheck.language.expr import conjuncts, free_indices, make, node, num, opened, substitute, walk
from relucheck.provers.general.goals import Fact, is_general
from relucheck.provers.general.tactics.analysis.chains import Chain, Value, has_value
from relucheck.provers.scalar.sketches import EVIDENT

FAR = num(16)
"""From this height on, its logarithm and the logarithm of that are above 1."""
ZERO = num(0)


class Approach(NamedTuple):
    """A way for a variable to tend to a point. Unless it does so from both sides, its *height* tends to infinity."""

    point: Expr
    kind: str

    @classmethod
    def of(cls, limit: Expr) -> "Approach":
        return cls(limit.args[1].args[1], limit.value or "real")

    @classmethod
    def behind(cls, formula: Expr) -> "Approach | None":
        """That of a formula which says that something holds close to a point, or from some place on."""
        if formula.op != "any" or len(formula.args) != 2 or (close := formula.args[0].args[0]).op != "all":
            return None
        reach, x = formula.args[1].args[0], close.args[1].args[0]
        guards = conjuncts(close.args[0].args[1])
        if len(close.args) != 2 or any(guard.op not in ("lt", "le", "ne") for guard in guards):
            return None
        if len(guards) == 1 and set(guards[0].args) == {reach, x}:
            return cls(INFINITY if guards[0].args[0] is reach else MINUS_INFINITY, close.args[1].value)
        if len(guards) < 2 or guards[1].args[1].op != "add" or guards[1].args[1].args[1] is not reach:
            return None
        one_sided = len(guards) > 2 and guards[2].op == "lt"
        return cls(guards[1].args[1].args[0], ("left" if guards[2].args[0] is x else "right") if one_sided else "real")

    @property
    def finite(self) -> bool:
        return self.point.op != "infinity"

    @property
    def sides(self) -> list["Approach"]:
        """The two approaches that make up one from both sides."""
        return [self._replace(kind=kind) for kind in ("left", "right") if self.finite and self.kind == "real"]

    def height(self, x: Expr) -> Expr:
        if self.finite:
            return 1 / (self.point - x if self.kind == "left" else x - self.point)
        return x if self.point is INFINITY else -x

    def place(self, height: Expr) -> Expr:
        if self.finite:
            return self.point + (-1 if self.kind == "left" else 1) / height
        return self.height(height)

    def limit(self, body: Expr, x: Expr) -> Expr:
        index = fresh_index(body, self.point)
        return node("limit", (substitute(body, {x: index}), node("range", (index, self.point))), self.kind)

    def eventually(self, formula: Expr, x: Expr) -> Expr:
        return plain(throughout(self.limit(x, x), lambda y: substitute(formula, {x: y})))

    def reach(self, height: Expr) -> Expr:
        """What takes the place of the bound in `eventually`, to pass this height."""
        return 1 / height if self.finite else self.height(height)

    def reaches(self, context: Context) -> Iterator[Expr]:
        """From where the quantified hypotheses speak."""
        for formula in (h for h in context.predicates if h.op == "all" and len(h.args) == 2):
            x = formula.args[1].args[0]
            for guard in (g for g in conjuncts(formula.args[0].args[1]) if g.op in ("lt", "le") and x in g.args):
                below = guard.args[1] is x
                if free_indices(end := guard.args[not below]):
                    continue
                if self.finite:
                    distance = self.point - end if below else end - self.point
                    yield from [distance] * context.positive(context.poly(distance))
                elif below == (self.point is INFINITY):
                    yield end + (1 if below else -1)


def closeness(context: Context, limit: Value, margin: Expr) -> Fact:
    """Eventually the body is within a positive margin of the value, which the context knows."""
    definition = tends(limit.term, limit.term)
    formula = substitute(laws.specialise(definition, [margin])[1], {limit.term: limit.value})
    chain = Chain(context, formula).law("close", limit.term).law("specialise", definition, [margin])
    return chain.putting(limit).fact()


def arrive(
    chain: Chain,
    approach: Approach,
    facts: Sequence[Fact] = (),
    reaches: Sequence[Expr] = (),
    at: Callable[[Expr], Expr] | None = None,
) -> Expr:
    """Take a goal that something holds eventually to a new variable, which is the answer. It is past the reaches, and
    the facts, which hold eventually, hold for it. At infinity they may be wanted `at` another place, not far below."""
    reaches, chosen = [approach.reach(FAR), *approach.reaches(chain.context), *reaches], []
    chain.know(*facts)
    for formula in dict.fromkeys(fact.formula for fact in facts):
        name = chain.context.fresh(chain.sequent.goal, *reaches)
        chain.step("choose", formula, [name.value])
        chosen.append(opened(formula, name).args[0])
        reaches.append(name + make("abs", at(ZERO)) if at else name)
    reaches = list(dict.fromkeys(reaches))
    reach = make("max" if approach.point is INFINITY else "min", *reaches)
    if chain.sequent.goal.args[1].value == "int":
        reach = make("ceil" if approach.point is INFINITY else "floor", reach)
    if approach.point is not INFINITY and reach.op != "num":
        chain.have(*(make("le", reach, each) for each in reaches))
    x = chain.step("exhibit", [reach]).context.fresh(chain.sequent.goal)
    chain.step("arbitrary", [x.value])
    _specialise(chain, approach, chosen, at(x) if at else x, {fact.formula for fact in facts})
    return x


def _specialise(chain: Chain, approach: Approach, chosen: Sequence[Expr], x: Expr, spent: set[Expr]) -> None:
    """Use the chosen formulas at x, and forget them. One that speaks of one side only makes a case."""
    spent = spent | set(chosen)
    for formula in chosen:
        guards = conjuncts(opened(formula, x).args[1])
        if approach.sides and guards[-1].op == "lt" and approach.point in guards[-1].args:
            there = Chain(chain.context.assuming(guards[-1]), chain.sequent.goal).law("specialise", formula, [x])
            chain.step("cases", guards[-1], first=[_forgetting(there, spent).sketch()])
        else:
            chain.law("specialise", formula, [x])
    _forgetting(chain, spent)


def _forgetting(chain: Chain, spent: set[Expr]) -> Chain:
    """Without those hypotheses, and those on the limits of elementary terms, what is left is quick to prove."""
    if chain.context.evident(chain.sequent.goal):
        return chain
    limits = {h.args[0] for h in chain.context.predicates if h.op == "exists" and h.args[0].op == "limit"}
    limits = {limit for limit in limits if not is_general(limit.args[0])}.difference(walk(chain.sequent.goal))
    kept = [h for h in chain.context.hypotheses if h not in spent and limits.isdisjoint(h.args)]
    return chain.step("keep", kept, first=[EVIDENT] * len(kept)) if spent else chain


def by_definition(context: Context, limit: Expr, value: Expr, parts: Sequence[Value] = ()) -> tuple[Chain, Expr]:
    """A proof of a value that has still to show that the body is eventually within a margin of it; and the margin."""
    chain = Chain(context, has_value(limit, value)).know(*parts).step("converges", limit, value)
    margin = chain.context.fresh(chain.sequent.goal)
    return chain.step("arbitrary", [margin.value]), margin
