"""The recursive definitions of networks among the hypotheses."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from relucheck.kernel.rules.scalar.context import Context
from relucheck.language import Expr
from relucheck.language.expr import conjuncts, node, num, walk
from relucheck.language.recursion import EXISTS
from relucheck.provers.general.patterns import names_in
from relucheck.provers.general.tactics.networks.rules import Rule, is_member, of_hypothesis, speaks_of_networks


class Recursion(NamedTuple):
    name: str
    position: int
    """Which argument counts."""
    bases: dict[int, Rule]
    step: Rule
    needs: Rule
    """Where the step is defined."""
    formulas: frozenset[Expr]
    """The hypotheses that make it up."""

    @property
    def first(self) -> int:
        return min(self.bases)

    @property
    def last_base(self) -> int:
        return max(self.bases)

    def level(self, member: Expr) -> Expr:
        return member.args[self.position]

    def at(self, member: Expr, level: Expr) -> Expr:
        """The member at another integer, with the same further arguments."""
        return node("call", (*member.args[: self.position], level, *member.args[self.position + 1 :]), self.name)

    def earlier(self) -> list[Expr]:
        """The members of its own that the step uses."""
        return [part for part in walk(self.step.right) if part.op == "call" and part.value == self.name]

    def keeps(self, k: int) -> bool:
        """Whether the step passes argument k on unchanged."""
        return all(member.args[k] is self.step.left.args[k] for member in self.earlier())

    def conditions(self) -> list[Expr]:
        """Those for the step to be defined that speak of the further arguments alone."""
        counter = names_in(self.level(self.needs.left))
        parts = conjuncts(self.needs.guard) if self.needs.guard else []
        return [part for part in parts if not speaks_of_networks(part) and counter.isdisjoint(names_in(part))]


def recursions(context: Context) -> dict[str, Recursion]:
    return _recursions(tuple(h for h in context.hypotheses if speaks_of_networks(h) or h.op in ("all", "eq")))


@lru_cache(maxsize=512)
def _recursions(hypotheses: tuple[Expr, ...]) -> dict[str, Recursion]:
    """A definition comes before all else that is known of its function."""
    equations: dict[str, list[tuple[Expr, Rule]]] = {}
    for formula in hypotheses:
        for rule in (rule for rule in of_hypothesis(formula) if is_member(rule.left)):
            equations.setdefault(rule.left.value, []).append((formula, rule))
    found = {}
    for name, own in equations.items():
        numbers = [(k, int(x.value.p), rule) for _, rule in own for k, x in enumerate(rule.left.args) if x.op == "num"]
        steps = [rule for _, rule in own if all(x.op != "num" for x in rule.left.args)]
        exists = equations.get(name + EXISTS, [])
        needs = [rule for _, rule in exists if steps and rule.left.args == steps[0].left.args]
        if numbers and needs:
            formulas = [formula for formula, _ in (*own, *exists[: len(numbers) + 1])]
            bases = {base: rule for _, base, rule in numbers}
            found[name] = Recursion(name, numbers[0][0], bases, steps[0], needs[0], frozenset(formulas))
    return found


def member_of(term: Expr) -> Expr:
    """The network of which an observation speaks."""
    is_own = term.value.endswith(EXISTS)
    return node("call", term.args, term.value.removesuffix(EXISTS)) if is_own else term.args[0]


def exists(member: Expr) -> Expr:
    return node("eq", (node("call", member.args, member.value + EXISTS), num(1)))


def members(context: Context, *formulas: Expr) -> Iterator[tuple[Recursion, Expr]]:
    """Those that occur, also under binders."""
    known = recursions(context)
    for part in walk(*formulas) if known else ():
        if part.op == "call" and (name := part.value.removesuffix(EXISTS)) in known:
            yield known[name], node("call", part.args, name)
