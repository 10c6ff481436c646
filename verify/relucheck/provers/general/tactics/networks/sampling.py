"""The exact values of a network whose sizes are numbers, at many points at once."""

import math
import random
from collections.abc import Sequence
from functools import cache

import numpy as np
from flint import fmpq

from relucheck.base import budget
from relucheck.kernel import Refusal
from relucheck.kernel.rules.scalar.context import Context
from relucheck.kernel.rules.scalar.polynomials import Atom, Poly
from relucheck.language import Expr
from relucheck.language.expr import num, opened
from relucheck.language.networks import explicit, terms
from relucheck.provers.general.tactics.networks.simplifier import Simplifier


class Sampler:
    """Its points and its values are the columns of arrays of `fmpq`.

    A parameter in a weight gets a value between 0 and 1, by chance.
    """

    def __init__(self, context: Context, seed: int) -> None:
        self.random, self.drawn = random.Random(seed), dict[Atom, fmpq]()
        self.context, self.simplifier = context, Simplifier(context)
        self._layers, self._unfolded = cache(self._listed), cache(self.simplifier.unfolded)

    def _poly(self, term: Expr) -> Poly:
        return self.context.poly(self.simplifier.term(term).new)

    def number(self, term: Expr) -> fmpq:
        def value(atom: Atom) -> fmpq:
            return self.drawn.setdefault(atom, fmpq(self.random.randrange(1, 101), 101))

        parts = (math.prod((value(atom) ** int(k) for atom, k in m), start=c) for m, c in self._poly(term))
        return term.value if term.op == "num" else sum(parts, fmpq(0))

    def size(self, term: Expr) -> int:
        if (value := self._poly(term).constant) is None:
            raise Refusal("this size is not fixed")
        return int(value.floor())

    def _listed(self, code: Expr) -> list[tuple[np.ndarray, np.ndarray]]:
        found = []
        for layer in explicit.layers_of(code):
            rows, columns = (list(map(num, range(self.size(size)))) for size in (layer.rows, layer.columns))
            W = np.array([[self.number(layer.weight(i, j)) for j in columns] for i in rows])
            found.append((W, np.array([[self.number(layer.bias(i))] for i in rows])))
        return found

    def __call__(self, code: Expr, x: np.ndarray) -> np.ndarray:
        match terms.name_of(code):
            case "layers":
                for k, (W, b) in enumerate(self._layers(code)):
                    budget.spend(W.size * x.shape[1] // 2)
                    x = W @ (np.maximum(x, 0) if k else x) + b
                return x
            case "compose":
                return self(code.args[0], self(code.args[1], x))
            case "parallel":
                return self._beside(code.args, x)
            case "family":
                return self._beside([opened(code.args[0], num(k)) for k in range(self.size(code.args[1]))], x)
        if code.op == "call" and (found := self._unfolded(self.simplifier.network(code).new)):
            return self(found.new, x)
        if (simple := self.simplifier.term(code).new) is code:
            raise Refusal("this network is not known")
        return self(simple, x)

    def _beside(self, codes: Sequence[Expr], x: np.ndarray) -> np.ndarray:
        ends = np.cumsum([self.size(terms.inputs(code)) for code in codes])
        return np.vstack([self(code, part) for code, part in zip(codes, np.split(x, ends[:-1]), strict=True)])
