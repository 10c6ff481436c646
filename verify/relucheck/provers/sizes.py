"""The hunt for sizes at which a statement about networks fails. The smallest come first."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice, pairwise, product
from typing import Any

from flint import fmpq

from relucheck.base import budget
from relucheck.kernel import Refusal, Verdict
from relucheck.kernel.arithmetic.evaluate import Evaluator
from relucheck.kernel.rules.sizes import MEMBER, at_sizes
from relucheck.language import Expr, Statement
from relucheck.language.arithmetic import TooLarge, Undefined
from relucheck.language.domains import total
from relucheck.language.expr import GENERAL, conjuncts, num, substitute, var, variables, walk
from relucheck.language.networks import terms
from relucheck.provers.attempts import Found, Search, attempt

UNLIMITED, INSTANCE_WORK, READING_WORK = 1e15, 150_000, 3000
MAX_HEIGHT, MAX_CHOICES, DRAWS, MAX_DRAWS = 300, 60, 6, 200
Values = dict[str, Any]


class SizeHunt:
    """A search that can be resumed. `search` decides a statement about networks of fixed sizes."""

    def __init__(self, statement: Statement, search: Search) -> None:
        self.statement, self.search, self.random = statement, search, random.Random(0)
        kinds, formulas = statement.variables, (*statement.hypotheses, statement.conclusion, *statement.definitions)
        sizes = [part for formula in formulas for term in walk(formula) for part in _sizes_in(term, statement)]
        shaping = set(variables(*sizes, *(size for own in statement.sizes.values() for size in own)))
        self.numbers = [x for x, kind in kinds.items() if x.isidentifier() and kind in ("int", "real") and x in shaping]
        self.numbers += [
            x
            for x, kind in kinds.items()
            if x.isidentifier() and kind == "int" and x not in shaping and not self.numbers
        ]
        self.lists = [x for x, kind in kinds.items() if kind == "vector" and x in shaping]
        self.networks = [x for x, kind in kinds.items() if kind in ("network", "network function")]
        self.plain = [
            h for h in map(total, statement.hypotheses) if {*variables(h)} <= {*self.numbers} and _is_plain(h)
        ]
        self.choices, self.credit, self.reached = self._choices(), 0.0, dict[str, int]()
        self.waiting: list[tuple[Values, float]] = []
        """The values at which the statement was not decided, each with the work that it had."""
        self.fault: str | None = None

    @property
    def tried(self) -> str:
        sizes = [f"{name} up to {size}" for name, size in self.reached.items()] + ["small networks"] * bool(
            self.networks
        )
        return (", ".join(sizes) or "no sizes") + (f" ({self.fault})" if self.fault else "")

    def advance(self, work: float) -> Found | None:
        self.credit += work
        for turn in count():
            again = self.waiting and turn % 4 == 3
            values, allowed = self.waiting.pop(0) if again else (self.credit > 0 and next(self.choices, None), 0.0)
            if not values:
                return None
            with budget.limit(work=UNLIMITED) as meter:
                if found := self._at(values, max(4 * allowed, INSTANCE_WORK)):
                    return found
            self.credit -= UNLIMITED - meter.work
        return None

    def _at(self, values: Values, work: float) -> Found | None:
        budget.spend(READING_WORK)
        with budget.limit(work=work) as limit:
            found = self._decided(values)
        self.waiting += [(values, work)] * limit.exhausted
        if limit.exhausted or not found or found.judgement.verdict is Verdict.PROVED:
            return None
        return attempt(self.statement, {"rule": "sizes", "values": values, "proof": found.proof})

    def _decided(self, values: Values) -> Found | None:
        try:
            special = at_sizes(self.statement, values)
        except (Refusal, TooLarge) as refusal:
            if not (self.fault or self.networks or self.lists):
                self.fault = f"at {', '.join(map(' = '.join, values.items()))}, {refusal}".partition("\n")[0]
            return None
        if special.has_network_terms or any(map(_fails, special.hypotheses)):
            return None
        self.reached |= {x: max(int(values[x]), self.reached.get(x, 0)) for x in self.numbers if "/" not in values[x]}
        return self.search(special)

    def _choices(self) -> Iterator[Values]:
        for height in range(MAX_HEIGHT):
            own = list(islice(self._of_height(height), MAX_CHOICES))
            for numbers in own if self.numbers else [{}]:
                draws = DRAWS * (1 + (not self.numbers) * 3) if self.lists or self.networks else 1
                drawn = (
                    {x: str(y.value) for x, y in numbers.items()} | self._drawn(numbers, height) for _ in range(draws)
                )
                yield from {repr(values): values for values in drawn}.values()

    def _of_height(self, height: int) -> Iterator[dict[str, Expr]]:
        """The numbers that meet the hypotheses on them alone, and of which the largest has this size."""

        def near(name: str) -> list[fmpq]:
            whole = [fmpq(k) for k in dict.fromkeys([*range(min(height, 4) + 1), height // 2, height, -min(height, 1)])]
            return whole + ([fmpq(1, height)] if height > 1 and self.statement.variables[name] == "real" else [])

        for chosen in islice(product(*map(near, self.numbers)), 50 * MAX_CHOICES):
            budget.spend(10)
            if max((max(abs(x.p), x.q if x.q > 1 else 0) for x in chosen), default=0) == height:
                put = {var(name): num(x) for name, x in zip(self.numbers, chosen, strict=True)}
                with suppress(TooLarge):
                    if not any(_fails(substitute(h, put)) for h in self.plain):
                        yield {x.value: y for x, y in put.items()}

    def _drawn(self, numbers: dict[str, Expr], height: int) -> Values:
        """Architectures and networks. Their sizes are often alike, as the hypotheses are likely to ask."""
        draw, put = self.random, {var(name): x for name, x in numbers.items()}
        most = min(1 + height // (1 + (not self.numbers)), 5)
        pool = [int(x.value.p) for x in numbers.values() if x.value.q == 1 and 1 <= x.value <= 8] or [1]
        usual, alike = draw.choice([1, draw.randint(1, most), draw.choice(pool)]), draw.random() < 0.7
        depth = draw.randint(1, most)

        def architecture(depth: int) -> list[int]:
            ends = [usual if draw.random() < 0.85 else draw.randint(1, most) for _ in range(2)]
            hidden = [draw.randint(1, most + 1) for _ in range(depth - 1)]
            return [ends[0], *hidden, ends[1] if draw.random() < 0.8 else 1]

        found: Values = {}
        for name in self.lists:
            length = substitute(total(self.statement.sizes[name][0]), put)
            size = int(length.value.floor()) if length.op == "num" and 2 <= length.value <= 20 else 2
            found[name] = list(map(str, architecture(size - 1)))
        members: list[str] = []
        for name in self.networks:
            if not members or draw.random() < 0.8:  # The hypotheses may ask for equal layers.
                members = [self._network(architecture(depth if alike else draw.randint(1, most))) for _ in range(2)]
            one = self.statement.variables[name] == "network" or draw.random() < 0.3
            text = members[0] if one else "ifelse(mod(x, 2) == 0, {}, {})".format(*members)
            found[name] = MEMBER * (self.statement.variables[name] != "network") + text
        return found

    def _network(self, widths: Sequence[int]) -> str:
        pool = self.random.choice([(1,), (-1, 0, 1), (-1, 1), (-2, -1, 0, 1, 2, 3)])

        def vector(length: int) -> list[int]:
            return self.random.choices(pool, k=length)

        layers = [f"affine({[vector(n) for _ in range(m)]}, {vector(m)})" for n, m in pairwise(widths)]
        return f"from_layers({', '.join(layers)})" if layers[1:] else layers[0]


def _sizes_in(term: Expr, statement: Statement) -> Sequence[Expr]:
    """The arguments of a term that must be fixed for a network's layers to be listed."""
    name = terms.name_of(term)
    if name in ("family", "chain"):
        return term.args[1:]
    if name == "read":
        return term.args[:2]
    if name == "layers":
        return (term.args[0], *term.args[1::3])
    member = term.op == "call" and not name and statement.variables.get(term.value, "recursive") == "recursive"
    if term.op == "range" or (term.op == "where" and term.args[1].op == "and"):
        ends = term.args[1:] if term.op == "range" else [x for c in conjuncts(term.args[1]) for x in c.args]
        return [var(x) for x in variables(*ends) if statement.variables.get(x) == "int"]
    return [x for x in term.args if member and not terms.occur_in(x)]


def _is_plain(formula: Expr) -> bool:
    return not any(part.op in (*GENERAL, "call", "apply", "range") for part in walk(formula))


def _fails(hypothesis: Expr) -> bool:
    """Whether it has no variables, and is false or undefined."""
    try:
        return _is_plain(hypothesis) and not variables(hypothesis) and not Evaluator({}).truth(hypothesis)
    except Undefined:
        return True
    except Refusal:
        return False
