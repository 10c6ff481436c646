"""The cases that a claim is checked at, and how they are described."""

import inspect
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby, islice, product
from math import prod
from typing import Any

from relucheck.base.errors import InputError
from relucheck.base.text import without_folders
from relucheck.claims.model import Case, Cases
from relucheck.report.results import Block

MAX_CASES = 100_000


def listed(over: Cases) -> list[Case]:
    """The cases, the smallest first where their parameters are numbers."""
    if isinstance(over, Mapping):
        for name, values in over.items():
            if isinstance(values, str) or not isinstance(values, Iterable):
                raise InputError(f"the values of {name} must be a list or a range, got {values!r:.60}")
        columns = [list(islice(values, MAX_CASES + 1)) for values in over.values()]
        names = list(over)
        over = (dict(zip(names, values, strict=True)) for values in product(*columns))
    cases = list(islice(over, MAX_CASES + 1)) if isinstance(over, Iterable) else []
    if not 1 <= len(cases) <= MAX_CASES or not all(isinstance(case, Mapping) and case for case in cases):
        raise InputError(f"a claim runs over 1 to {MAX_CASES:,} cases, such as over={{'d': range(2, 65)}}")
    cases = list({_identity(case): case for case in cases}.values())
    sizes = [[abs(Fraction(x)) for x in case.values() if isinstance(x, int | Fraction)] for case in cases]
    if len(set(map(len, sizes))) == 1:
        return [case for _, case in sorted(zip(sizes, cases, strict=True), key=lambda pair: (sum(pair[0]), pair[0]))]
    return cases


def _identity(case: Case) -> frozenset[tuple[str, Any]]:
    """A case that is listed twice counts once."""
    return frozenset((name, (x,) if isinstance(x, int | Fraction | str) else id(x)) for name, x in case.items())


def text_of(value: Any) -> str:
    """A parameter's value, in the same words on every run."""
    if isinstance(value, list | tuple):
        return f"({', '.join(map(text_of, value))})"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(map(text_of, value)))}}}"
    if inspect.isroutine(value) or " at 0x" in (text := str(value)):
        return getattr(value, "__name__", type(value).__name__)
    return without_folders(text)


def label(case: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {text_of(value)}" for name, value in case.items())


def blocks(cases: Sequence[Case]) -> list[Block]:
    """Exactly these cases, in few blocks."""
    texts = dict.fromkeys(tuple((name, text_of(value)) for name, value in case.items()) for case in cases)
    found: list[dict[str, tuple[str, ...]]] = [{name: (text,) for name, text in case} for case in texts]
    for name in dict.fromkeys(name for block in found for name in reversed(block)):
        merged: dict[Any, dict[str, Any]] = {}
        for block in found:
            rest = tuple((other, other != name and frozenset(values)) for other, values in block.items())
            first = merged.setdefault(rest, {**block, name: []} if name in block else block)
            if name in block:
                first[name] += block[name]
        found = list(merged.values())
    return [{name: _runs(values) for name, values in block.items()} for block in found]


def _runs(values: Sequence[str]) -> list[str]:
    if not all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", value) for value in values):
        return list(values)
    runs = ([n for _, n in run] for _, run in groupby(enumerate(sorted(map(int, values))), lambda p: p[1] - p[0]))
    return [text for run in runs for text in ([f"{run[0]}..{run[-1]}"] if len(run) > 2 else map(str, run))]


def cases_in(block: Block) -> Iterator[dict[str, str]]:
    """The inverse of `blocks`."""

    def values(text: str) -> Sequence[Any]:
        run = re.fullmatch(r"(-?[0-9]{1,18})\.\.(-?[0-9]{1,18})", text)
        return range(int(run[1]), int(run[2]) + 1) if run else [text]

    columns = [list(map(values, texts)) for texts in block.values()]
    if prod(max(sum(map(len, column)), 1) for column in columns) > MAX_CASES:
        raise InputError(f"a claim has at most {MAX_CASES:,} cases")
    for case in product(*([str(value) for run in column for value in run] for column in columns)):
        yield dict(zip(block, case, strict=True))
