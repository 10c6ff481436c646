"""Values that are chosen by comparisons, such as where(x > 0, x, 0). If they are continuous, they become ReLUs.

An entry is a tree of tests with affine forms at its leaves, and a truth value is the form 0 or 1. It is rewritten if
all its tests are functions of one form t, and its leaves are too, up to a summand that they share. It is then a
piecewise linear function of t whose possible breaks are known, so exact values at a few points show whether it jumps.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from relunet.errors import FormatError
from relunet.formats.graph import BIAS, Affine, Graph, Tensor, bounded, form_of

MAX_LEAVES = 243
_MOST_NEURONS_IN_A_TEST = 8
"""In a longer test, t is not looked for inside its ReLUs."""


class Branch:
    """The three arms hold where the test is negative, zero and positive."""

    def __init__(self, test: Affine, arms: Sequence[Any]) -> None:
        self.test, self.arms = test, [arm if isinstance(arm, Branch) else form_of(arm) for arm in arms]
        self.leaves: int = sum(arm.leaves if isinstance(arm, Branch) else 1 for arm in self.arms)
        if self.leaves > MAX_LEAVES:
            raise FormatError(f"it tells more than {MAX_LEAVES} cases apart")

    def forms(self) -> Iterator[tuple[Affine, bool]]:
        """Each form in the tree, and whether it is a test."""
        yield self.test, True
        for arm in self.arms:
            yield from arm.forms() if isinstance(arm, Branch) else [(arm, False)]


def in_each_case(function: Callable[..., Any], *tensors: Any) -> Tensor:
    """Applies a function of forms entry by entry, at the leaves."""

    def entry(*values: Any) -> Any:
        for k, value in enumerate(values):
            if isinstance(value, Branch):
                return Branch(value.test, [entry(*values[:k], arm, *values[k + 1 :]) for arm in value.arms])
        return np.asarray(function(*map(form_of, values)), dtype=object).item()

    bounded(np.broadcast_shapes(*map(np.shape, tensors)))
    return np.asarray(np.frompyfunc(entry, len(tensors), 1)(*tensors), dtype=object)


def by_sign(x: Tensor, values: Sequence[int]) -> Tensor:
    """The first value where x is negative, the second where it is zero, and the third where it is positive."""

    def entry(form: Affine) -> Any:
        return Branch(form, values) if form.terms.keys() - {BIAS} else values[_arm(form.constant)]

    return in_each_case(entry, x)


def branches(x: Tensor) -> bool:
    return x.dtype == object and any(isinstance(entry, Branch) for entry in x.flat)


def continuous(graph: Graph, x: Tensor) -> Tensor:
    """The same tensor in terms of ReLUs. It is left as it is unless each entry is seen to be continuous."""
    sums = []
    for entry in x.flat:
        if not (found := _as_sum(graph, entry) if isinstance(entry, Branch) else (entry, [])):
            return x
        sums.append(found)
    neurons = iter(graph.relu(np.array([argument for _, hinges in sums for _, argument in hinges], dtype=object)))
    result = np.empty(x.size, dtype=object)
    for k, (total, hinges) in enumerate(sums):
        for weight, _ in hinges:
            total = graph.add(total, graph.multiply(weight, next(neurons))).item()
        result[k] = total
    return result.reshape(x.shape)


class _Along(NamedTuple):
    """A form as slope * t + offset + rest + the sum of weight * relu(a * t + b) over the `hinges`, by their neuron."""

    slope: fmpq
    offset: fmpq
    rest: dict[int, fmpq]
    hinges: dict[int, tuple[fmpq, fmpq, fmpq]]

    def at(self, t: fmpq) -> fmpq:
        return sum((w * max(a * t + b, fmpq(0)) for w, a, b in self.hinges.values()), self.slope * t + self.offset)


def _along(graph: Graph, form: Affine, base: Affine) -> _Along:
    pivot = max(base.terms)

    def linear(terms: dict[int, fmpq]) -> tuple[fmpq, fmpq, dict[int, fmpq]]:
        slope = terms.get(pivot, fmpq(0)) / base.terms[pivot]
        rest = dict(graph.add(Affine(terms), graph.multiply(slope, base), -1).item().terms)
        return slope, rest.pop(BIAS, fmpq(0)), rest

    hinges = {}
    for neuron, weight in form.terms.items():
        if neuron != BIAS and (argument := graph.arguments[neuron]) and pivot in argument.terms:
            a, b, rest = linear(argument.terms)
            if not rest:
                hinges[neuron] = weight, a, b
    return _Along(*linear({n: c for n, c in form.terms.items() if n not in hinges}), hinges)


def _as_sum(graph: Graph, tree: Branch) -> tuple[Affine, list[tuple[fmpq, Affine]]] | None:
    """The tree as a form, and the weights and arguments of the ReLUs to add to it."""
    inner = [graph.arguments[n] for n in tree.test.terms if n != BIAS]
    for base in [tree.test, *(inner if len(inner) <= _MOST_NEURONS_IN_A_TEST else ())]:
        if base and base.terms.keys() - {BIAS} and (found := _in_terms_of(graph, tree, base)):
            return found
    return None


def _in_terms_of(graph: Graph, tree: Branch, base: Affine) -> tuple[Affine, list[tuple[fmpq, Affine]]] | None:
    parts = {form: _along(graph, form, base) for form in {form for form, _ in tree.forms()}}
    tests, rests = [parts[form] for form, is_test in tree.forms() if is_test], []
    if any(test.rest for test in tests):
        return None

    def value(t: fmpq) -> fmpq:
        entry: Any = tree
        while isinstance(entry, Branch):
            entry = entry.arms[_arm(parts[entry.test].at(t))]
        rests.append(parts[entry].rest)
        return parts[entry].at(t)

    kinks = sorted({fmpq(0), *(-b / a for part in parts.values() for _, a, b in part.hinges.values())})
    breaks = sorted({*kinks, *(-b / a for test in tests for a, b in _lines(test.at, kinks) if a)})
    lines = _lines(value, breaks)
    sides = list(zip(breaks, lines, lines[1:], strict=False))
    if any(a * t + b != value(t) for t, *both in sides for a, b in both) or any(rest != rests[0] for rest in rests):
        return None
    graph.spare.update(neuron for part in parts.values() for neuron in part.hinges)
    bends = [(t, left[0], right[0]) for t, left, right in sides if left != right]
    if not bends:
        return graph.add(graph.add(Affine(rests[0]), lines[0][1]), graph.multiply(lines[0][0], base)).item(), []
    # The ReLUs point away from one bend. If it is beside a flat piece, that saves one.
    centre, left, right = min(bends, key=lambda bend: bool(bend[1] and bend[2]))
    terms = [(-left, -1, centre), (right, 1, centre)]
    terms += [(after - before, 1 if t > centre else -1, t) for t, before, after in bends if t != centre]
    hinges = [(weight, graph.multiply(sign, graph.add(base, -t)).item()) for weight, sign, t in terms if weight]
    return graph.add(Affine(rests[0]), value(centre)).item(), hinges


def _lines(function: Callable[[fmpq], fmpq], breaks: list[fmpq]) -> list[tuple[fmpq, fmpq]]:
    """The slope and offset on each open interval, of a function that is affine before, between and after the breaks."""
    lines = []
    for low, high in pairwise([breaks[0] - 1, *breaks, breaks[-1] + 1]):
        s, t = (2 * low + high) / 3, (low + 2 * high) / 3
        slope = (function(t) - function(s)) / (t - s)
        lines.append((slope, function(s) - slope * s))
    return lines


def _arm(value: fmpq) -> int:
    return int(value >= 0) + int(value > 0)
