"""Shapes: a model with its sizes and its kinds of formula fixed, and with numbers still to be found."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

import numpy as np

from relucheck.kernel.rules.model.witness import LAW, OTHERWISE
from relucheck.language import Expr, Statement
from relucheck.language.expr import node, num, substitute, var, walk
from relucheck.language.printing import show
from relucheck.provers.models import formulas
from relucheck.provers.models.interpreter import Interpreter, Scope, Unsupported, Vector, taken
from relucheck.provers.models.samples import Array

MAX_OUTCOMES, MAX_NUMBERS = 256, 400
PATTERNS = ("free", "constant", "first", "diagonal", "halves")
"""Which cells of a table share a number."""


@dataclass
class Use:
    """The arguments at which a statement reads a variable."""

    sizes: list[tuple[int, ...]]
    """Those of each argument."""
    lows: list[float]
    highs: list[float]
    whole: bool = True
    """Whether they were all integers."""


class Survey:
    """A stand-in for a model, which notes where each variable is read."""

    far = False

    def __init__(self, statement: Statement, integers: Mapping[str, int], formulas: Sequence[Expr]) -> None:
        self.statement, self.integers, self.chances = statement, integers, np.ones((1, 1))
        self.horizon = min(max([1, *map(abs, integers.values())]), 40) + 1
        self.uses: dict[str, Use] = {}
        interpreter = Interpreter(statement, self)
        for formula in formulas:
            interpreter.of(formula)
        self.sizes = {name: [int(interpreter.of(x)) for x in sizes] for name, sizes in statement.sizes.items()}

    def value(self, name: str, args: Sequence[Any], interpreter: Interpreter) -> Array:
        if name in self.integers:
            return np.float64(self.integers[name])
        args = args[:-1] if self.statement.variables[name] == "random" else args
        sizes = [arg.sizes if isinstance(arg, Vector) else () for arg in args]
        use = self.uses.setdefault(name, Use(sizes, [np.inf] * len(args), [-np.inf] * len(args)))
        if use.sizes != sizes:
            raise Unsupported
        use.whole = use.whole and not any(sizes) and all(np.all(arg == np.floor(arg)) for arg in args)
        for k, arg in enumerate(args if use.whole else ()):
            use.lows[k], use.highs[k] = min(use.lows[k], np.min(arg)), max(use.highs[k], np.max(arg))
        return np.float64(1 if self.statement.variables[name] == "int" else 0.6180339)


@dataclass
class Part:
    """One variable: a table over a box of integers, or a formula."""

    slots: Array
    """The number of the model that each cell, or each parameter, is at each outcome. The last cell is all the rest."""
    lows: list[int] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    formula: Expr | None = None
    """In an index for each entry of an argument, and then one for each parameter."""


@dataclass
class Style:
    forms: Mapping[str, str]
    """For each function, "table" or one of `formulas.FORMS`."""
    patterns: Mapping[str, str]
    atoms: int
    """How many values a random variable takes."""
    fair: bool
    """Whether they are equally likely."""
    paired: bool
    """Whether independent families share the source of chance for each index."""
    loose: str | None
    """A random variable that may depend on the others, whatever the hypotheses say."""


class Shape:
    def __init__(self, survey: Survey, style: Style) -> None:
        self.survey, self.statement, self.style = survey, survey.statement, style
        self.numbers: dict[tuple[Any, ...], int] = {}
        self.positive: list[int] = []
        kinds = self.statement.variables
        self.sources = self._sources()
        """For each cell that is independent of the others, the number of its source of chance."""
        count = max(self.sources.values(), default=0) + 1 if "random" in kinds.values() else 0
        if style.atoms**count > MAX_OUTCOMES:
            raise Unsupported
        self.outcomes = np.array(list(product(range(style.atoms), repeat=count)), dtype=int)
        unknown = [name for name, kind in kinds.items() if kind != "recursive" and name not in survey.integers]
        self.parts = {name: self._part(name) for name in unknown}
        alike = all(style.patterns.get(name) == "constant" for name, _ in self.sources)
        chances = ([("a chance", k * (not alike), atom) for atom in range(style.atoms)] for k in range(count))
        self.weights = [] if style.fair else [[self._number(key, True) for key in source] for source in chances]
        keys = [key for key in self.numbers if len(key) == 3 and kinds.get(key[0]) == "random"]
        self.twins = [(self.numbers[key], self.numbers[(*key[:2], 1)]) for key in keys if key[2] == 0]
        """The first two values of each random variable."""
        self.whole = [self.parts[name].slots[0, 0] for name in unknown if kinds[name] == "int"]

    def _number(self, key: tuple[Any, ...], positive: bool = False) -> int:
        if key not in self.numbers:
            self.positive += [len(self.numbers)] * positive
            self.numbers[key] = len(self.numbers)
        if len(self.numbers) > MAX_NUMBERS:
            raise Unsupported
        return self.numbers[key]

    def _box(self, name: str) -> list[range]:
        if name in self.survey.sizes:
            box = list(map(range, self.survey.sizes[name]))
        else:
            use = self.survey.uses.get(name, Use([], [], []))
            box = [range(int(low), int(high) + 1) for low, high in zip(use.lows, use.highs, strict=True)]
        if not 0 < prod(max(0, axis.stop - axis.start) for axis in box) <= 10 * MAX_NUMBERS:
            raise Unsupported
        return box

    def _sources(self) -> dict[tuple[str, tuple[int, ...]], int]:
        families = [part for part in walk(*self.statement.hypotheses) if part.op == "independent"]
        called = {part.value for part in walk(*families) if part.op == "call"}
        names = [
            name
            for name, kind in self.statement.variables.items()
            if kind == "random" and name in called - {self.style.loose}
        ]
        cells = [(name, cell) for name in names if self._is_table(name) for cell in product(*self._box(name))]
        keys = [cell[:1] if self.style.paired and cell else (name, cell) for name, cell in cells]
        numbered = {key: k for k, key in enumerate(dict.fromkeys(keys))}
        return {cell: numbered[key] for cell, key in zip(cells, keys, strict=True)}

    def _is_table(self, name: str) -> bool:
        return self.style.forms.get(name, "table") == "table"

    def _slots(self, name: str, key: Hashable, cell: tuple[int, ...] | None, positive: bool = False) -> list[int]:
        """The number for one cell or parameter, at each outcome."""
        if self.statement.variables[name] != "random":
            return [self._number((name, key), positive)]
        source = self.sources.get((name, cell or ()))
        values = range(len(self.outcomes)) if source is None else self.outcomes[:, source]
        return [self._number((name, key, int(value)), positive) for value in values]

    def _part(self, name: str) -> Part:
        pattern = self.style.patterns.get(name, "free")
        if self._is_table(name):
            box = self._box(name)
            rows = [self._slots(name, _shared(pattern, cell, box), cell) for cell in product(*box)]
            endless = box and name not in self.survey.sizes
            rows.append([self._number((name, OTHERWISE))] * len(rows[0]) if endless else rows[0])
            return Part(np.array(rows), [axis.start for axis in box], list(map(len, box)))
        count, parameters = sum(map(prod, self.survey.uses[name].sizes)), dict[tuple[str, int], Expr]()

        def parameter(letter: str, k: int = 0) -> Expr:
            key = letter, _shared(pattern if count > 1 else "free", (k,), [range(count)])
            return parameters.setdefault(key, node("index", (), count + len(parameters)))

        form = self.style.forms[name]
        formula = formulas.FORMS.get(form, formulas.slope)([node("index", (), k) for k in range(count)], parameter)
        if form not in formulas.FORMS and self.statement.variables[name] == "function":
            owner = form.removeprefix(formulas.SLOPE)
            return Part(np.array([self._slots(owner, key, None)[:1] for key in parameters]), formula=formula)
        return Part(np.array([self._slots(name, key, None, key[0].isupper()) for key in parameters]), formula=formula)

    def slots(self, name: str, args: Sequence[Any]) -> Array | None:
        """Which numbers of the model a variable is at these arguments, unless it is a formula."""
        if (part := self.parts.get(name)) is None or part.formula:
            return None
        cell, inside = 0, True
        for x, low, count in zip(args, part.lows, part.counts, strict=False):
            cell, inside = cell * count + x - low, inside & (low <= x) & (x < low + count) & (x == np.floor(x))
        outcome = np.asarray(args[-1], dtype=int) if self.statement.variables[name] == "random" else 0
        return part.slots[np.where(inside, cell, -1).astype(int), outcome]

    def witness(self, values: Sequence[Expr]) -> dict[str, Any]:
        """The model with these numbers, as the kernel reads it."""
        found: dict[str, Any] = {}
        random = [name for name, kind in self.statement.variables.items() if kind == "random"]
        for name, kind in self.statement.variables.items():
            if (vector := name.partition("[")[0]) in self.statement.vectors:
                found.setdefault(vector, []).append(self._description(name, values, 0))
            elif kind not in ("random", "recursive"):
                found[name] = self._description(name, values, 0)
        rows: dict[str, tuple[Any, dict[str, Any]]] = {}
        for k, outcome in enumerate(self.outcomes if random else ()):
            chance: Any = 1 / num(len(self.outcomes))
            if self.weights:
                weights = [[values[slot] for slot in source] for source in self.weights]
                chance = prod([source[atom] / sum(source) for source, atom in zip(weights, outcome, strict=True)])
            row = {name: self._description(name, values, k) for name in random}
            rows[repr(row)] = rows.get(repr(row), (0,))[0] + chance, row
        law = [{"probability": show(chance), "values": row} for chance, row in rows.values()]
        return found | ({LAW: law} if random else {})

    def _description(self, name: str, values: Sequence[Expr], outcome: int) -> Any:
        if name in self.survey.integers:
            return str(self.survey.integers[name])
        part = self.parts[name]
        own = [values[slot] for slot in part.slots[:, outcome]]
        if part.formula:
            sizes = self.survey.uses[name].sizes
            names = _names(sizes)
            entries = [
                x + "".join(f"[{i}]" for i in at) for x, s in zip(names, sizes, strict=True) for at in np.ndindex(s)
            ]
            put = {node("index", (), k): x for k, x in enumerate([*map(var, entries), *own])}
            return f"{', '.join(names)} -> {show(formulas.tidy(substitute(part.formula, put)))}"
        cells, rest = np.array(list(map(show, own[:-1])), dtype=object).reshape(part.counts).tolist(), show(own[-1])
        return cells if name in self.survey.sizes else _table(cells, part.lows, rest)


def _names(sizes: Sequence[tuple[int, ...]]) -> list[str]:
    if len(sizes) > 3:
        return [f"t{k}" for k in range(1, len(sizes) + 1)]
    return [("uvw" if size else "t" if len(sizes) == 1 else "stz")[k] for k, size in enumerate(sizes)]


def _table(cells: Any, lows: Sequence[int], rest: str) -> Any:
    if not lows:
        return cells
    rows = {str(k): _table(row, lows[1:], rest) for k, row in enumerate(cells, lows[0])}
    changed = {key: row for key, row in rows.items() if row != rest}
    return changed | {OTHERWISE: rest} if changed else rest


def _shared(pattern: str, cell: tuple[int, ...], box: Sequence[range]) -> Any:
    """What the cells that have the same number under a pattern have in common."""
    if pattern == "free" or not cell:
        return cell
    if pattern == "diagonal" and len(cell) == 2:
        return cell[0] - box[0].start == cell[1] - box[1].start
    if pattern == "halves":
        return tuple(k % 2 for k in cell)
    return pattern != "constant" and tuple(k == axis.start for k, axis in zip(cell, box, strict=True))


class Batch:
    """Many models of one shape. Each column holds the numbers of one."""

    far = True

    def __init__(self, shape: Shape, numbers: Array) -> None:
        self.shape, self.numbers, self.horizon = shape, numbers, 2 * shape.survey.horizon + 4
        self.chances = np.full((len(shape.outcomes), 1), 1 / len(shape.outcomes))
        if shape.weights:
            weights = numbers[np.array(shape.weights)]
            weights = weights / weights.sum(1, keepdims=True)
            self.chances = weights[np.arange(len(weights)), shape.outcomes].prod(1)

    def value(self, name: str, args: Sequence[Any], interpreter: Interpreter) -> Array:
        shape = self.shape
        if name in shape.survey.integers:
            return np.float64(shape.survey.integers[name])
        if (slots := shape.slots(name, args)) is not None:
            return self.numbers[slots, np.arange(self.numbers.shape[1])] if slots.ndim else self.numbers[slots]
        part, outcome = shape.parts[name], np.array(0)
        if shape.statement.variables[name] == "random":
            args, outcome = args[:-1], np.asarray(args[-1], dtype=int)
        entries = [x for arg in args for x in (arg.data if isinstance(arg, Vector) else [arg])]
        values = [*entries, *(taken(self.numbers[row], outcome) for row in part.slots)]
        assert part.formula
        return interpreter.of(part.formula, Scope({node("index", (), k): x for k, x in enumerate(values)}, 0, True))
