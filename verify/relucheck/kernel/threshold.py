"""Where the best value of a constant lies: between a value with a proof, and one beyond which a witness serves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from relucheck.kernel.entry import subproof
from relucheck.kernel.rules.model.instance import Instance
from relucheck.kernel.verdicts import Judgement, Proof, Refusal, Verdict
from relucheck.language import Expr, Link, Statement, parse
from relucheck.language.domains import defined
from relucheck.language.expr import make, substitute, var, variables, walk
from relucheck.language.given import Given, from_json
from relucheck.language.values import scalar


class Bracket(NamedTuple):
    """The statement holds at `value`, which is not past `outer`. It fails at `witness` for all values beyond `inner`:
    below it if `least`, and otherwise above. The numbers are written in the statement language."""

    least: bool
    inner: str
    value: str
    outer: str
    witness: Mapping[str, Any]
    """As for the rule `model`."""


@dataclass(frozen=True)
class Threshold:
    """A statement with a constant. A value is admissible if it meets the hypotheses on the constant alone."""

    name: str
    text: str
    given: Given

    @cached_property
    def constant(self) -> Expr:
        return var(f"{self.name}__value")

    @cached_property
    def general(self) -> Statement:
        return parse(self.text, {**self.given, self.name: from_json({"symbol": self.constant.value})})

    @cached_property
    def own(self) -> tuple[Expr, ...]:
        alone = (h for h in self.general.hypotheses if variables(h) == [self.constant.value])
        return tuple(h for h in alone if not any(part.op == "call" for part in walk(h)))

    def admits(self, value: str, *further: Expr) -> Statement:
        """That the value is admissible."""
        there = substitute(make("and", *self.own, *further), {self.constant: _number(value)})
        return Statement({}, (), (Link("", there),))

    def obligations(self, bracket: Bracket) -> tuple[Statement, Statement, Statement]:
        """The statement at the value; that the value is admissible; and that the witness serves."""
        general, C, order = self.general, self.constant, 1 if bracket.least else -1
        at_value = parse(self.text, {**self.given, self.name: bracket.value})
        if C.value in at_value.scope or C.value in bracket.witness:
            raise Refusal("a witness gives a value to each variable but the constant")
        model = Instance(general, bracket.witness, {C.value: "real"})
        beyond = make("lt", *(C, _number(bracket.inner))[::order])
        broken = make("not", make("and", defined(general.conclusion), general.conclusion))
        fails = model.claim(model.of(broken), where=[*self.own, beyond])
        inner = make("eq", _number(bracket.inner), _number(bracket.inner))  # It is true if it is defined.
        return at_value, self.admits(bracket.value, make("le", *(C, _number(bracket.outer))[::order]), inner), fails

    def check(self, bracket: Bracket, proofs: Sequence[Proof]) -> Judgement:
        """The admissible values at which the statement holds have their infimum, or supremum, in the bracket."""
        parts = zip(self.obligations(bracket), proofs, strict=True)
        rests_on = frozenset({"arb"}).union(*(subproof(statement, proof) for statement, proof in parts))
        return Judgement(Verdict.PROVED, f"the best {self.name} is from {bracket.inner} to {bracket.outer}", rests_on)


def _number(text: str) -> Expr:
    return scalar(parse("true").read(text))
