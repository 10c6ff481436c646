"""Which shapes are tried, and in which order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count

import numpy as np

from relucheck.base import budget
from relucheck.language import Expr, Statement
from relucheck.language.expr import variables, walk
from relucheck.provers.models import formulas
from relucheck.provers.models.interpreter import Columns, Interpreter, Unsupported
from relucheck.provers.models.repairs import demands
from relucheck.provers.models.shapes import PATTERNS, Shape, Style, Survey

SIZES = (1, 2, 0, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30, 50, 100, 300, 1000, -1, -2)
SHARES, HEAD_STARTS = (0.5, 0.33, 0.17), (0, 12_000, 12_000)
"""How the work is divided among small, middling and large sizes."""


class Trials:
    def __init__(self, statement: Statement, links: Sequence[Expr], random: np.random.Generator) -> None:
        self.statement, self.random = statement, random
        self.formulas = [*links, *statement.hypotheses]
        parts = list(walk(*self.formulas, *statement.definitions))
        shaping = [part for part in parts if part.op in ("range", "call", "entry")]
        shaping += [part.args[1] for part in parts if part.op == "where"]
        used = variables(*shaping, *(size for sizes in statement.sizes.values() for size in sizes))
        self.names = [name for name, kind in statement.variables.items() if kind == "int" and name in used]
        """The integers that a shape fixes."""
        self.endless = any(part.op in ("series", "limit") for part in parts)
        sequences = [part for part in walk(*statement.hypotheses) if part.op == "all" and part.args[1].value == "int"]
        self.recurrent = {name for part in sequences for name in _recurring(part)}
        """The sequences whose terms a hypothesis relates to each other."""
        self.endless |= any(_recurring(law) for part in sequences for law in demands(part) if law.op == "eq")
        smooth = (part for part in walk(*statement.hypotheses) if part.op == "all" and part.args[1].value == "real")
        used_ops = {part.op for part in walk(*smooth)}
        self.favourite = "absolute-value" if "abs" in used_ops else "quadratic" if "pow" in used_ops else None
        """The kind of function that the quantified hypotheses are likely to be tight for."""
        self.spent, self.group = [0.0, 0.0, 0.0], 0
        self.surveys: dict[tuple[int, ...], Survey | None] = {}
        with np.errstate(all="ignore"):
            self.chain, self.every = self._admissible()

    def _admissible(self) -> tuple[list[tuple[int, ...]], list[tuple[int, ...]]]:
        """Choices of the integers that meet the hypotheses on them alone: a chain from small to large, and many."""
        if not self.names:
            return [()], [()]
        own = [h for h in self.statement.hypotheses if set(variables(h)) <= set(self.names)]
        own = [h for h in own if not any(part.op in ("call", "range") for part in walk(h))]
        named = [int(part.value.floor()) for part in walk(*own) if part.op == "num" and 3 < abs(part.value) < 2000]
        pool = np.array([*SIZES[:-2], *(k + step for k in named for step in (0, 1, -1, k)), *SIZES[-2:]], dtype=float)
        reach = self.random.uniform(3, len(pool), 600)
        places = (self.random.random((len(self.names), 600)) * (reach + 1)).astype(int) % len(pool)
        choices = np.unique(np.hstack([pool[places], np.tile(pool, (len(self.names), 1))]), axis=1)
        interpreter = Interpreter(self.statement, Columns(dict(zip(self.names, choices, strict=True))))
        met = np.all([interpreter.of(h) + 0 * choices[0] > 0 for h in own] or [choices[0] == choices[0]], 0)
        every = sorted((tuple(map(int, column)) for column in choices.T[met]), key=lambda x: (_height(x), -sum(x)))
        return list({_height(x): x for x in reversed(every)}.values())[::-1], every

    def charge(self, work: float) -> None:
        self.spent[self.group] += work + 200

    def shapes(self) -> Iterator[Shape | None]:
        """They never end. None stands for one that is too large."""
        chain, every = self.chain, self.every
        groups = [chain[:2], chain[2:6], chain[6:]]
        planned = [list(groups[0]), list(groups[1]), groups[2][2::3] + groups[2][-1:]]
        for trial in count():
            budget.spend(200)
            shape = None
            if chain:
                open_groups = [k for k, group in enumerate(groups) if group]
                self.group = min(open_groups, key=lambda k: (self.spent[k] + HEAD_STARTS[k]) / SHARES[k])
                if planned[self.group]:
                    sizes = planned[self.group].pop(0)
                else:
                    pool = groups[self.group]
                    if self.random.random() < 0.5:
                        pool = [x for x in every if _height(pool[0]) <= _height(x) <= _height(pool[-1])]
                    sizes = pool[int(self.random.random() ** (1 + self.group / 2) * len(pool))]
                with suppress(Unsupported), np.errstate(all="ignore"):
                    shape = Shape(survey, self._style(survey, trial)) if (survey := self._survey(sizes)) else None
            yield shape

    def below(self, shape: Shape) -> list[tuple[int, ...]]:
        """Smaller sizes, unless those of the shape are small."""
        height = _height(tuple(shape.survey.integers.values()))
        return [sizes for sizes in self.chain if _height(sizes) < height] if height > 2 else []

    def restyled(self, sizes: tuple[int, ...], style: Style) -> Shape | None:
        with suppress(Unsupported, KeyError):  # A function may not be read at all at these sizes.
            return Shape(survey, style) if (survey := self._survey(sizes)) else None
        return None

    def _survey(self, sizes: tuple[int, ...]) -> Survey | None:
        if sizes not in self.surveys:
            with suppress(Unsupported):
                self.surveys[sizes] = Survey(self.statement, dict(zip(self.names, sizes, strict=True)), self.formulas)
        return self.surveys.setdefault(sizes, None)

    def _style(self, survey: Survey, trial: int) -> Style:
        random, forms, patterns = self.random, {}, {}
        large = max([0, *survey.integers.values()]) > 4
        common, alike = formulas.FOR_FUNCTIONS[trial % len(formulas.FOR_FUNCTIONS)], random.random() < 0.6
        if self.favourite and ((trial < 2 and self.favourite == "quadratic") or (trial and random.random() < 0.4)):
            common = self.favourite
        stuck = trial > 5 and bool(self.recurrent) and random.random() < 0.5
        tied = random.random() < (0.85 if large else 0.3 * (trial > 2))
        for name, kind in self.statement.variables.items():
            use = survey.uses.get(name)
            if kind in ("function", "random") and use and use.sizes and name not in survey.sizes:
                if not use.whole:
                    forms[name] = common if alike or trial < 3 else str(random.choice(formulas.FOR_FUNCTIONS))
                elif kind == "function" and random.random() < (0.6 if self.endless or stuck else 0.25 * (trial > 2)):
                    forms[name] = str(random.choice(formulas.FOR_SEQUENCES))
            if name in self.recurrent and random.random() < 0.8:
                continue
            if kind == "random" and "independent" in self.statement.operations and random.random() < 0.6:
                patterns[name] = "constant"
            elif tied:
                patterns[name] = "constant" if random.random() < 0.5 else str(random.choice(PATTERNS[1:]))
        curves = [name for name in forms if forms[name] == "quadratic" and survey.uses[name].sizes == [()]]
        if len(curves) > 1 and (trial == 0 or random.random() < 0.5):
            forms[curves[1]] = f"{formulas.SLOPE}{curves[0]}"
        independent = "independent" in self.statement.operations
        atoms = int(random.choice([2, 2, 2, 3] if independent else [2, 3, 3, 4, 6])) if trial > 1 else 2
        names = [name for name, kind in self.statement.variables.items() if kind == "random"]
        fair, paired, loose = random.random(3) < [1 if trial == 0 else 0.3, 0.3, 0.3 * (len(names) > 2)]
        return Style(forms, patterns, atoms, fair, paired, str(random.choice(names)) if loose else None)


def _recurring(formula: Expr) -> set[str]:
    """The functions that it calls at more than one place."""
    return {
        name for name, times in Counter(part.value for part in walk(formula) if part.op == "call").items() if times > 1
    }


def _height(sizes: tuple[int, ...]) -> float:
    return max((size if size > 0 else 3.5 - size for size in sizes), default=0)
