"""What would make an open link provable: a comment, or a small edit. The second makes it a suspect."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from math import inf
from typing import NamedTuple

from relucheck.api.safeguards import sampled_slacks
from relucheck.base.errors import InputError
from relucheck.documents.attempts import Item, Problem
from relucheck.documents.edits import Edit, brackets_around, edits, sides
from relucheck.documents.questions import Hypothesis
from relucheck.documents.signs import Sign, letters

WORK, COMMENT_WORK, SIEVE_WORK = 900_000, 200_000, 400_000
TURNED_WORK = 100_000
MAX_TRIED = 3
"""How many of the edits that pass the samples go to the prover."""
MAX_NUMBERS = 8
_POSITIVE = re.compile(r"\S+ (?:>=? 0|in [(\[]0, inf\))")


class Repair(NamedTuple):
    suspect: Mapping[str, str] | None = None
    suggestion: str | None = None


def repaired(readings: Sequence[tuple[Problem, Sequence[Item]]], fails: bool, fails_alone: bool) -> Repair:
    """The link comes with few hypotheses, and then perhaps with all. It `fails` under all, or `fails_alone`."""
    problem, items = readings[0]
    if not (fails or fails_alone or fails_at_samples(problem, items)):
        return Repair()
    numbers = [] if lopsided_sides(*readings[-1], arbitrary_only=True) else _numbers(problem)
    usual = [*problem.question.lapsed, *(f"{tex} > 0" for tex in numbers if not _is_introduced(problem, tex))]
    if numbers and (comment := _comment(*readings[-1], usual)):
        return Repair(suggestion=comment)
    if problem.question.may_be_suspect:
        for reading in readings:
            if suspect := _suspect(*reading):
                return Repair(suspect) if fails or not holds_at_samples(*readings[-1]) else Repair()
        if len(readings) > 1 and (suspect := _turned(*readings[-1])):
            return Repair(suspect)
    for condition in ("{} > 0", "{} > 1", "0 < {} < 1") if numbers else ():
        if comment := _comment(problem, items, [condition.format(tex) for tex in numbers]):
            return Repair(suggestion=comment)
    return Repair()


def _slack(problem: Problem, items: Sequence[Item]) -> float:
    with suppress(InputError):
        return sampled_slacks(problem.parsed([*items, *problem.defined]), SIEVE_WORK / 8)[0]
    return 0


def fails_at_samples(problem: Problem, items: Sequence[Item]) -> bool:
    return _slack(problem, items) == -inf


def holds_at_samples(problem: Problem, items: Sequence[Item]) -> bool:
    """No slack at all means that no sample met the hypotheses."""
    return _slack(problem, items) > 0


def _numbers(problem: Problem) -> list[str]:
    """The TeX of the link's variables that are numbers."""
    names = sorted(problem.names_in(problem.text) & problem.numbers & problem.reading.legend.keys())
    return [problem.reading.legend[name] for name in names if name not in problem.reading.arbitrary][:MAX_NUMBERS]


def _is_introduced(problem: Problem, tex: str) -> bool:
    return any(Sign(letter) in problem.question.introduced for letter in letters(tex.partition("_")[0]))


def lopsided_sides(problem: Problem, items: Sequence[Item], *, arbitrary_only: bool = False) -> int:
    """How many sides have a sign of which neither the other side nor a hypothesis says more than its sign."""
    left, right = (problem.names_in(side) for side in sides(problem.text))
    counts = Counter(re.findall(r"[^\W\d][\w']*", problem.text))
    subtracts = " == " in problem.text or any(side.count(" - ") > 1 for side in sides(problem.text))
    may_cancel = {name for name, count in counts.items() if count > 1 and subtracts}
    parts = [part for item in items if item.origin for part in item.text.split(" and ")]
    told = problem.names_in(*(part for part in parts if arbitrary_only or not _POSITIVE.fullmatch(part)))
    ignored = told | (problem.numbers - problem.reading.arbitrary if arbitrary_only else set()) | problem.sizes
    ignored |= may_cancel
    return bool(left - right - ignored) + bool(right - left - ignored)


def _comment(problem: Problem, items: Sequence[Item], conditions: Sequence[str]) -> str | None:
    """The fewest and weakest of the conditions that close the link, as a comment."""
    if not (needed := _needed(problem, items, conditions)):
        return None
    weaker = [variant for tex in needed for variant in (tex, *_weaker(tex))]
    needed = (_needed(problem, items, weaker) if len(weaker) > len(needed) else None) or needed
    return f"% relucheck: {'; '.join(needed)}"


def _weaker(condition: str) -> list[str]:
    if found := re.fullmatch(r"0 < (.*) < 1", condition):
        return [f"{found[1]} {bound}" for bound in ("< 1", "\\le 1", "> 0", "\\ge 0")]
    name, _, bound = condition.rpartition(" > ")
    return [f"{name} {other}" for other in {"1": ("\\ge 1", "> 0", "\\ge 0"), "0": ("\\ge 0",)}.get(bound, ())]


def _needed(problem: Problem, items: Sequence[Item], conditions: Sequence[str]) -> list[str] | None:
    offered = [Hypothesis(tex, "comment") for tex in dict.fromkeys(conditions)]
    with suppress(InputError):
        wider = Problem(problem.question, [*problem.hypotheses, *offered])
        given, new = [*wider.among({item.origin for item in items}), *wider.defined], wider.among(offered)
        if (
            new
            and not fails_at_samples(wider, [*given, *new])
            and (result := wider.attempt([*given, *new], COMMENT_WORK))
        ):
            return [item.origin.tex for item in wider.fewest(new, result, beside=given)[0] if item.origin]
    return None


def _suspect(problem: Problem, items: Sequence[Item]) -> Mapping[str, str] | None:
    """An edit does not count if it makes an inequality trivial, as one does that bounds a probability by 2."""
    is_equation, lopsided = " == " in problem.text, lopsided_sides(problem, items, arbitrary_only=True)
    candidates = [
        edit
        for edit in edits(problem.text, problem.numbers)
        if (lopsided <= edit.turns or (is_equation and sides(edit.text)[1] == "0" != sides(problem.text)[1]))
        and len({*sides(edit.text)}) > 1
    ]
    items = [*(item for item in items if not item.text.startswith("any(")), *problem.defined]  # No sample meets those.
    for k, edit in enumerate(islice(_plausible(problem, items, candidates), MAX_TRIED), 1):
        given = [_after(problem, item, edit) for item in items]
        if result := problem.attempt(given, WORK / k**2, edit.text):
            needed, result = problem.fewest(given, result, edit.text)
            ignores_premise = problem.question.follows and not any(item.origin for item in needed)
            if is_equation or (lopsided_sides(problem, needed) <= edit.turns and not ignores_premise):
                return {"edit": f"It holds {edit.says}.", "statement": result.statement}
            break
    return None


def _after(problem: Problem, item: Item, edit: Edit) -> Item:
    """What exists is the edited mean or extremum, and no longer the one with the slip."""
    around = [] if item.origin else list(brackets_around(problem.text, edit.text))
    old, new = next(((old, new) for old, new in reversed(around) if old in item.text and old[0] != "("), ("", ""))
    return item._replace(text=item.text.replace(old, new))


def _turned(problem: Problem, items: Sequence[Item]) -> Mapping[str, str] | None:
    """Samples seldom meet many hypotheses. So the other direction, which would contradict the text, goes unsampled."""
    items = [*items, *problem.defined]
    edit = next((edit for edit in edits(problem.text) if edit.turns), None)
    if edit and (result := problem.attempt(items, TURNED_WORK, edit.text)):
        needed, result = problem.fewest(items, result, edit.text)
        if any(item.origin for item in needed) and fails_at_samples(problem, needed):
            return {"edit": f"It holds {edit.says}.", "statement": result.statement}
    return None


def _plausible(problem: Problem, items: Sequence[Item], candidates: Sequence[Edit]) -> Iterator[Edit]:
    """The edits that hold at sample values, the sharpest first. The samples must be able to tell: some must fail."""
    try:
        statement = problem.parsed(items, "; ".join([problem.text, *(edit.text for edit in candidates)]))
    except InputError:
        if len(candidates) > 1:
            yield from _plausible(problem, items, candidates[: len(candidates) // 2])
            yield from _plausible(problem, items, candidates[len(candidates) // 2 :])
        return
    own, *slacks = sampled_slacks(statement, SIEVE_WORK) if candidates else [0]
    if -inf in (own, *slacks) and len(slacks) == len(candidates):
        on_left = [sides(edit.text)[0] != sides(problem.text)[0] for edit in candidates]
        passed = [(round(slack, 1), on_left[k], k) for k, slack in enumerate(slacks) if slack > -inf]
        yield from (candidates[k] for *_, k in sorted(passed))
