"""What the names mean at one place in a written proof."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from relucheck.kernel.arithmetic.negation import plain
from relucheck.language import Expr, Statement, arrays, ranges
from relucheck.language.chance import OUTCOME, outcomes
from relucheck.language.context import Notes
from relucheck.language.domains import assumed, total
from relucheck.language.elaborate import CONSTANTS, Elaborator
from relucheck.language.evident import Known
from relucheck.language.expr import conjuncts, make, substitute, var
from relucheck.language.networks import forms
from relucheck.language.syntax import spelled, syntax
from relucheck.language.values import Array, Function, Misuse, Value, condition, entries, mapped, terms_of
from relucheck.provers.general.structured.outline import split
from relucheck.provers.scalar.placing import unpacked


@dataclass(frozen=True, eq=False)
class Names(Statement):
    """A statement, with the names that its proof has added."""

    outcome: Expr | None = None
    """At which the random variables are read, if one was fixed."""

    @classmethod
    def of(cls, statement: Statement) -> Self:
        return cls(**{name: getattr(statement, name) for name in Statement.__dataclass_fields__})

    def read(self, text: str) -> Value:
        value, outcome = super().read(text), self.outcome
        return mapped(value, lambda term: substitute(term, {OUTCOME: outcome})) if outcome else value

    def condition(self, text: str) -> Expr:
        """Conditions with `;` between them."""
        text = " and ".join(f"({part})" for part in split(text, ";"))
        if not self.outcome:
            return condition(self.read(text))
        indicator = self.read(f"ind(true and {text})")
        assert isinstance(indicator, Expr)
        return make("and", *indicator.args[0].args[1:])

    def fact(self, text: str) -> Expr:
        return as_fact(self.condition(text))

    def values(self, texts: Sequence[str]) -> list[Expr]:
        """What stands for these terms at the indices of a quantifier."""
        found = [part for text in texts for part in at_indices(self.read(text))]
        if outcomes(*found):
            raise Misuse("a random value needs the step 'outcome' first")
        return found

    def naming(self, name: str, value: Value, kind: str | None = None) -> Self:
        """With a new name, which is an abbreviation unless it has a type."""
        if name in self.scope or name in (*CONSTANTS, "inf"):
            raise Misuse(f"{name} has a meaning already")
        variables = {**self.variables, name: kind} if kind else self.variables
        sizes = {**self.sizes, name: value.sizes} if kind and isinstance(value, Array) else self.sizes
        return replace(self, scope={**self.scope, name: value}, variables=variables, sizes=sizes)

    def knowing(self, formula: Expr) -> Self:
        """The reader leaves out the conditions for a term to be defined that are evident from this formula."""
        return replace(self, hypotheses=(*self.hypotheses, *conjuncts(formula)))

    def letting(self, text: str) -> Self:
        name, parameters, body = definition(text)
        if not parameters:
            return self.naming(name, self.read(body))
        return self.naming(name, Function(parameters, syntax(body, "formula"), body, dict(self.scope)))

    def fixing(self, clauses: Sequence[str]) -> tuple[Self, list[str]]:
        """With a new variable for each `x in SET`, and the kernel's names for them."""
        if not clauses:
            return self, []
        tree = syntax(clauses[0], "formula")
        if tree.data != "member" or tree.children[0].data != "name":
            raise Misuse(f"write 'x in SET' in the place of {clauses[0]!r:.60}")
        known, notes = Known(self.variables, self.sizes, self.hypotheses), Notes(dict(self.signatures))
        notes.networks = self.has_network_terms
        reader = Elaborator(clauses[0], self.scope, [0], known=known, notes=notes)
        name = spelled(tree.children[0].children[0])
        binding = ranges.bind(reader, name, reader.region(tree.children[1]))
        own = [f"{name}[{k}]" for k in range(binding.region.dimension)] if binding.region.dimension else [name]
        put = dict(zip(binding.indices, map(var, own), strict=True))
        value = mapped(binding.inner.scope[name], lambda term: substitute(term, put))
        kind = (binding.spans[0].value, "vector", "matrix")[len(binding.region.sizes)]
        kind = "network" if binding.region.networks else kind
        names, later = self.naming(name, value, kind).knowing(substitute(binding.guard, put)).fixing(clauses[1:])
        return names, [*own, *later]


def as_fact(formula: Expr) -> Expr:
    """That a condition is defined and true, in the form that a lemma's hypothesis has."""
    return plain(total(make("and", *assumed(formula))))


def at_indices(value: Value) -> list[Expr]:
    """A number, the entries of a vector of fixed length, or the code of any other vector."""
    if forms.is_network(value):
        return [total(forms.as_term(value).code)]
    if isinstance(value, Array):
        return [unpacked(total(arrays.code_of(value)))]
    return list(map(total, entries(value) if isinstance(value, tuple) else terms_of(value)))


def definition(text: str) -> tuple[str, tuple[str, ...], str]:
    """The name, the parameters and the body in `f(x, y) := TERM`."""
    head, *body = split(text, ":=")
    tree = syntax(head, "formula") if len(body) == 1 else None
    parameters = tree.children[1].children if tree and tree.data == "call" else []
    if not tree or tree.data not in ("name", "call") or any(part.data != "name" for part in parameters):
        raise Misuse("write 'x := TERM' or 'f(x, y) := TERM'")
    return spelled(tree.children[0]), tuple(spelled(part.children[0]) for part in parameters), body[0]


def clause_for(name: str, goal: str) -> str:
    """`name in SET`, from the last `for` in a goal's text that has this name. Without one, it is a number."""
    for tree in sorted(syntax(goal).find_data("comprehension"), key=lambda tree: -tree.meta.end_pos):
        for own, where in ranges.clauses_of(tree):
            if spelled(own) == name:
                return f"{name} in {goal[where.meta.start_pos : where.meta.end_pos]}"
    return f"{name} in R"
