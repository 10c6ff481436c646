"""What would make an open link provable: a comment, or a small edit. The second makes it a suspect."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from math import inf
from typing import NamedTuple

from relucheck.api.safeguards import sampled_slacks
from relucheck.base.errors import InputError
from relucheck.documents.attempts import Item, Problem
from relucheck.documents.edits import Edit, edits
from relucheck.documents.questions import Hypothesis
from relucheck.documents.signs import Sign, letters

WORK, SIEVE_WORK = 400_000, 400_000
MAX_TRIED = 3
"""How many of the edits that pass the samples go to the prover."""
MAX_NUMBERS = 8


class Repair(NamedTuple):
    suspect: Mapping[str, str] | None = None
    suggestion: str | None = None


def repaired(problem: Problem, items: Sequence[Item], fails: bool) -> Repair:
    """`fails` says whether the link has a counterexample under these hypotheses."""
    numbers = _numbers(problem)
    usual = [*problem.question.lapsed, *(f"{tex} > 0" for tex in numbers if not _is_introduced(problem, tex))]
    if comment := _comment(problem, items, usual):
        return Repair(suggestion=comment)
    if problem.question.may_be_suspect and (suspect := _suspect(problem, items, fails)):
        return Repair(suspect)
    for condition in ("{} > 0", "{} \\ge 1", "0 < {} \\le 1") if numbers and not _has_stranger(problem, items) else ():
        if comment := _comment(problem, items, [condition.format(tex) for tex in numbers]):
            return Repair(suggestion=comment)
    return Repair()


def _numbers(problem: Problem) -> list[str]:
    """The TeX of the link's variables that are numbers."""
    variables, legend = problem.parsed([]).variables, problem.reading.legend
    names = [name for name in sorted(problem.names_in(problem.text)) if variables.get(name) in ("real", "int")]
    return [legend[name] for name in names if name in legend][:MAX_NUMBERS]


def _is_introduced(problem: Problem, tex: str) -> bool:
    return any(Sign(letter) in problem.question.introduced for letter in letters(tex.partition("_")[0]))


def _has_stranger(problem: Problem, items: Sequence[Item]) -> bool:
    """Whether a function or an arbitrary term occurs only once, so that little can make the link true."""
    statement, text = problem.parsed([]), "; ".join([problem.text, *(item.text for item in items if item.origin)])
    loose = problem.reading.arbitrary | {name for name, kind in statement.variables.items() if kind == "function"}
    return any(len(_occurrences(name, text)) == 1 for name in loose & problem.names_in(problem.text))


def _occurrences(name: str, text: str) -> list[str]:
    return re.findall(rf"(?<![\w']){re.escape(name)}(?![\w'])", text)


def _comment(problem: Problem, items: Sequence[Item], conditions: Sequence[str]) -> str | None:
    """The fewest of the conditions that close the link, as a comment."""
    if not conditions or _has_stranger(problem, items):
        return None
    offered = [Hypothesis(tex, "comment") for tex in dict.fromkeys(conditions)]
    with suppress(InputError):
        wider = Problem(problem.question, offered)
        origins = {item.origin for item in items if item.is_granted} | {*offered}
        every = [*(item for item in wider.items if item.origin in origins), *wider.defined]
        if sampled_slacks(wider.parsed(every), SIEVE_WORK / 8)[0] > -inf and (result := wider.attempt(every, WORK)):
            needed = [
                item.origin.tex for item in wider.fewest(every, result)[0] if item.origin in offered and item.origin
            ]
            return f"% relucheck: {'; '.join(needed)}" if needed else None
    return None


def _suspect(problem: Problem, items: Sequence[Item], fails: bool) -> Mapping[str, str] | None:
    stranger = _has_stranger(problem, items)
    candidates = [edit for edit in edits(problem.text) if edit.turns or not stranger]
    items = [*items, *problem.defined]
    for _, edit in zip(range(MAX_TRIED), _plausible(problem, items, candidates, fails), strict=False):
        if result := problem.attempt(items, WORK, edit.text):
            return {
                "edit": f"It holds {edit.says}.",
                "statement": problem.fewest(items, result, edit.text)[1].statement,
            }
    return None


def _plausible(problem: Problem, items: Sequence[Item], candidates: Sequence[Edit], fails: bool) -> Iterator[Edit]:
    """The edits that hold at sample values, the sharpest first, provided that the link itself fails."""
    if not candidates:
        return
    try:
        statement = problem.parsed(items, "; ".join([problem.text, *(edit.text for edit in candidates)]))
    except InputError:
        if len(candidates) > 1:
            yield from _plausible(problem, items, candidates[: len(candidates) // 2], fails)
            yield from _plausible(problem, items, candidates[len(candidates) // 2 :], fails)
        return
    own, *slacks = sampled_slacks(statement, SIEVE_WORK)
    if (fails or own == -inf) and len(slacks) == len(candidates):
        passed = [(round(slack, 3), k) for k, slack in enumerate(slacks) if slack > -inf]
        yield from (candidates[k] for _, k in sorted(passed))
