"""Baselines: what a run established, kept so that a later run can be held against it."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from relucheck.base.errors import InputError
from relucheck.claims.cases import blocks, cases_in
from relucheck.claims.sources import BUILT_IN
from relucheck.kernel import Verdict
from relucheck.report.findings import Findings, matches
from relucheck.report.results import HOLDING, STRENGTH, ClaimResult, block_text
from relunet.files import check_writable, read_json, write_atomically

MAX_ROWS = 30


class Entry(BaseModel, extra="forbid", frozen=True):
    """What is kept of one claim. Times, witnesses and sampled values are not."""

    verdict: Verdict
    statement: str = ""
    vacuous: bool = False
    doubtful: bool = False
    assumes: list[str] = []
    covered: list[dict[str, list[str]]] = []
    constants: dict[str, str | dict[str, str]] = {}
    samples: int = 0
    control: bool = False

    @classmethod
    def of(cls, result: ClaimResult) -> "Entry":
        facts = {name: getattr(result, name) for name in cls.model_fields}
        facts["control"] = result.control and result.control["caught"]
        return cls(**{name: value for name, value in facts.items() if value})


class Document(BaseModel, extra="forbid"):
    format: Literal[1]
    profile: str
    papers: dict[str, str]
    """Where each paper comes from: a built-in name, or a file relative to the baseline."""
    claims: dict[str, Entry]


class Change(NamedTuple):
    claim: str
    what: str
    before: str
    now: str
    regression: bool = True


@dataclass(frozen=True)
class Comparison:
    changes: list[Change]
    compared: int
    accepted: bool = False

    @property
    def regressions(self) -> list[Change]:
        return [change for change in self.changes if change.regression]

    def __str__(self) -> str:
        if not self.changes:
            return f"Baseline: no change in {self.compared} claims"
        changes = sorted(self.changes, key=lambda change: not change.regression)
        rows = [("", "claim", "change", "before", "now")]
        rows += [("!" * c.regression, c.claim, c.what, _short(c.before), _short(c.now)) for c in changes[:MAX_ROWS]]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        lines += [f"... and {len(changes) - MAX_ROWS} more"] * (len(changes) > MAX_ROWS)
        count = len(self.regressions)
        found = f"{count or 'no'} regression{'s' * (count != 1)}{' (!)' * bool(count)}"
        return "\n".join([f"Baseline: {'updated with these changes' if self.accepted else found}", *lines])


class Baseline:
    """A baseline file. With `update`, it may be missing."""

    def __init__(self, path: str | os.PathLike[str], profile: str, *, update: bool = False) -> None:
        self.path, self.update = Path(path), update
        self.document = Document(format=1, profile=profile, papers={}, claims={})
        if self.path.exists():
            self.document = _read(self.path)
        elif not update:
            raise InputError(f"{path}: no such baseline; --update-baseline writes one")
        if update:
            check_writable(self.path)
        if self.document.profile != profile:
            raise InputError(f"{path} records the {self.document.profile} profile: keep one baseline for each profile")

    def settle(self, run: Findings) -> Comparison:
        """Compare a run with the baseline, and with `update` record it. Claims outside the run stay as they are."""
        old = {id: entry for id, entry in self.document.claims.items() if self._concerns(id, run)}
        new = {result.id: Entry.of(result) for result in run}
        if not self.update and not old and not self.document.papers.keys() & {paper.id for paper in run.papers}:
            raise InputError(f"{self.path} holds none of these papers; --update-baseline adds them")
        changes = [Change(id, "vanished", old[id].verdict, "") for id in old if id not in new]
        for id, entry in new.items():
            found = _changes(old[id], entry) if id in old else [("new", "", entry.verdict, False)]
            changes += [Change(id, *change) for change in found]
        documents = {paper.id for paper in run.papers if paper.displays}
        unproved = {id for id in old if id.partition("/")[0] in documents and old[id].verdict is not Verdict.PROVED}
        changes = [c._replace(regression=False) if c.claim in unproved else c for c in changes]  # Nothing was lost.
        if self.update:
            self._record(run, {id: entry for id, entry in self.document.claims.items() if id not in old} | new)
            changes = [change._replace(regression=False) for change in changes]
        return Comparison(changes, len(old), self.update)

    def _origin(self, origin: str) -> str:
        return origin if origin in BUILT_IN else Path(os.path.relpath(origin, self.path.parent)).as_posix()

    def _concerns(self, id: str, run: Findings) -> bool:
        """A claim that is not in the run has vanished, unless it was not selected or its paper's file was not run."""
        if id in run.results or any(id in paper.ids and id not in paper.notes for paper in run.papers):
            return id in run.results
        paper = id.partition("/")[0]
        origin = self.document.papers.get(paper, "")
        ran = any(other.id == paper or self._origin(other.origin) == origin for other in run.papers)
        return matches(id, run.only) and (ran or not (origin in BUILT_IN or (self.path.parent / origin).exists()))

    def _record(self, run: Findings, claims: dict[str, Entry]) -> None:
        if broken := [result.id for result in run if result.verdict is Verdict.ERROR]:
            raise InputError(f"{self.path} was not updated, because the check of {broken[0]} broke")
        origins = self.document.papers | {paper.id: self._origin(paper.origin) for paper in run.papers}
        papers = {paper: origins.get(paper, "") for paper in sorted({id.partition("/")[0] for id in claims})}
        entries = []
        for id in sorted(claims):
            fields = claims[id].model_dump(mode="json", exclude_defaults=True).items()
            entries.append(f"  {_json(id)}: {{\n" + ",\n".join(f'   "{k}": {_value(v)}' for k, v in fields) + "\n  }")
        head = f'{{\n "format": 1,\n "profile": {_json(run.profile)},\n "papers": {_json(papers)},\n "claims": {{\n'
        write_atomically(self.path, head + ",\n".join(entries) + "\n }\n}\n")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _value(value: object) -> str:
    """A field on one line, or a long one with a line for each part, so that a diff shows what changed."""
    if len(text := _json(value)) <= 100 or not isinstance(value, list | dict):
        return text
    parts = [f"{_json(k)}: {_json(v)}" for k, v in value.items()] if isinstance(value, dict) else map(_json, value)
    return f"{text[0]}\n    " + ",\n    ".join(parts) + f"\n   {text[-1]}"


def _read(path: Path) -> Document:
    try:
        return Document.model_validate(read_json(path))
    except ValidationError as error:
        first = error.errors()[0]
        where = " > ".join(map(str, first["loc"])) or "the file"
        raise InputError(f"{path} is not a baseline of format 1: {where}: {first['msg']}") from None


def _changes(old: Entry, new: Entry) -> Iterator[tuple[str, str, str, bool]]:
    if new.verdict is not old.verdict:
        rank = {verdict: k for k, verdict in enumerate(STRENGTH)} | {Verdict.ASSUMED: 0}
        better = rank.get(new.verdict, 0) > rank.get(old.verdict, len(STRENGTH))
        yield "stronger verdict" if better else "verdict", old.verdict, new.verdict, not better
    yield from (("statement", *texts, True) for texts in _edits(old.statement, new.statement))
    if new.verdict is not old.verdict and new.verdict not in HOLDING:
        return
    for name in old.constants.keys() & new.constants.keys():
        yield from _constant(name, old.constants[name], new.constants[name])
    before, now = ({frozenset(c.items()): c for block in e.covered for c in cases_in(block)} for e in (old, new))
    for what, a, b in (("narrower coverage", before, now), ("wider coverage", now, before)):
        if (missing := [case for key, case in a.items() if key not in b]) and new.verdict is not Verdict.PROVED:
            text = " | ".join(map(block_text, blocks(missing)))
            yield (what, text, "not covered", True) if a is before else (what, "not covered", text, False)
    if new.samples != old.samples and new.verdict is old.verdict:
        yield "samples", str(old.samples), str(new.samples), new.samples < old.samples
    if new.vacuous != old.vacuous:
        yield "vacuous", _json(old.vacuous), _json(new.vacuous), new.vacuous
    if new.doubtful != old.doubtful:
        yield "perhaps vacuous", _json(old.doubtful), _json(new.doubtful), new.doubtful
    if new.control != old.control:
        yield "control caught", _json(old.control), _json(new.control), old.control
    if set(new.assumes) != set(old.assumes):
        yield "assumes", "; ".join(old.assumes), "; ".join(new.assumes), not set(new.assumes) <= set(old.assumes)


def _edits(old: str, new: str) -> Iterator[tuple[str, str]]:
    """The first places at which two statements differ in more than their spacing, with a few signs around."""
    a, b = (list(re.finditer(r"\w+|\S", text)) for text in (old, new))
    matcher = SequenceMatcher(None, [token[0] for token in a], [token[0] for token in b], autojunk=len(a) > 2000)
    for group in list(matcher.get_grouped_opcodes(3))[:3]:
        (_, i, _, j, _), (_, _, k, _, m) = group[0], group[-1]
        yield old[a[i].start() : a[k - 1].end()] if k > i else "", new[b[j].start() : b[m - 1].end()] if m > j else ""


def _constant(name: str, old: str | dict[str, str], new: str | dict[str, str]) -> Iterator[tuple[str, str, str, bool]]:
    """The first case, of those in both runs, at which a constant differs. A string is its value at every case."""
    for case in old if isinstance(old, dict) else new if isinstance(new, dict) else [""]:
        before, now = (side.get(case) if isinstance(side, dict) else side for side in (old, new))
        if before and now and before != now:
            yield "constant", f"{name} = {before}{f' at {case}' * bool(case)}", f"{name} = {now}", True
            return


def _short(text: str) -> str:
    return text if len(text := " ".join(text.split())) <= 44 else f"{text[:41]}..."
