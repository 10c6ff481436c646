"""Declaring a paper: its sections, claims, experiments, assumptions and notes."""

import logging
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from relucheck.api.evidence import Evidence
from relucheck.api.proving import statement_text
from relucheck.api.stored import writing
from relucheck.base.errors import InputError
from relucheck.claims.cases import listed
from relucheck.claims.model import Cases, Claim, Control, Hints, Show, Source
from relucheck.claims.numbering import Declared, numbered
from relucheck.claims.selection import select
from relucheck.kernel import Verdict
from relucheck.report.findings import Findings, Note, Outline
from relucheck.report.folder import write_report
from relucheck.report.numbered import Numbered

if TYPE_CHECKING:
    from relucheck.bounds import Bound

DEFAULT_WORK = 60_000_000
_ID = re.compile(r"[\w][\w.'+()-]*(/[\w][\w.'+()-]*)*")


class Section:
    """A part of a paper. In `says`, text between backticks is typeset as a formula."""

    def __init__(self, title: str, *, mark: str | None = None) -> None:
        self.title, self.mark = title, mark
        self.entries: list[Claim | Note] = []
        self.bounds: list[Bound] = []
        self.results: list[Declared] = []

    def claim(
        self,
        id: str,
        statement: Any,
        *,
        says: str = "",
        over: Cases | None = None,
        full: Cases | None = None,
        given: Source | None = None,
        compute: Source | None = None,
        control: str | tuple[str, str] | Control | None = None,
        hints: Hints = (),
        example: Mapping[str, Any] | None = None,
        expected: Verdict | str | None = None,
        uses: Sequence[str] = (),
        assumes: Sequence[str] = (),
        states: Sequence[str] | None = None,
        instance_of: Sequence[str] = (),
        repair: str | None = None,
        trivial_if: str | None = None,
        vacuous: bool = False,
        ratio: bool = False,
        show: Show | None = None,
        mark: str | None = None,
        work: float = DEFAULT_WORK,
    ) -> None:
        """Declare a statement for the kernel to decide.

        - `over`: the cases to check it at, which makes it `checked` at best. `full` adds cases in the full profile.
        - `given`: the networks and values that it names. It can also name the parameters of the case.
        - `compute`: values that Python code works out, such as a count. The claim then rests on `python`.
        - `control`: a false variant that must be refuted: a statement, an edit `(old, new)`, or a `Control`.
        - `hints`: steps for the prover to try, or a function that returns them for a case.
        - `example`: a model that meets the hypotheses and may refute the control, in the form of a witness.
        - `expected`: `refuted` for a known erratum, whose `repair` is the id of the corrected claim.
        - `uses`: ids of claims that it rests on. One that is proved without cases or given values is a lemma for it.
        - `assumes`: premises that are cited and not checked.
        - `states`: the numbered results or items that it states in full. By default, the one that has its id.
        - `instance_of`: those of which it is only a special case.
        - `trivial_if`: a condition under which it says nothing. The cases at which that holds are vacuous.
        - `vacuous`: its hypotheses are known to be impossible. Unless that is declared, it is an error.
        - `ratio`: report the left side of its last inequality as a fraction of the right.
        - `show`: a function that returns plots and tables. `mark`: a word on where the statement comes from.
        - `work`: the limit for each case, in units of about a microsecond.
        """
        if not isinstance(vacuous, bool):
            raise InputError(f"{id}: vacuous is True or False, got {vacuous!r:.60}")
        quick = [] if over is None and full is None else listed(over or ())
        more = [case for case in listed(full) if case not in quick] if full is not None else []
        names = {name for part in (*quick, *more, given, compute) if isinstance(part, Mapping) for name in part}
        text = statement_text(statement, names, later := callable(given) or callable(compute))
        written = {text: statement if isinstance(statement, str) else text}
        if isinstance(control, tuple):
            old, new = control
            if (count := written[text].count(old)) != 1:
                raise InputError(f"{id}: the control edits {old!r}, which occurs {count} times and not once")
            control = written[text].replace(old, new)
        control = control if control is None or isinstance(control, Control) else Control(control)
        if control and control.statement is not None:
            variant = statement_text(control.statement, names, later)
            written.setdefault(variant, control.statement if isinstance(control.statement, str) else variant)
            control = replace(control, statement=variant)
        if control and control.over is not None:
            control = replace(control, over=listed(control.over))
        self._add(
            Claim(
                id,
                says,
                text,
                cases={"quick": quick, "full": listed(quick + more)} if quick else None,
                given=given,
                compute=compute,
                hints=hints if callable(hints) else _several(hints),
                example=example,
                control=control,
                expected=_verdict(expected),
                uses=_several(uses),
                assumes=_several(assumes),
                states=None if states is None else _several(states),
                instance_of=_several(instance_of),
                repair=repair,
                trivial_if=trivial_if,
                vacuous=vacuous,
                ratio=ratio,
                show=show,
                mark=mark,
                work=work,
                written=written,
            )
        )

    def experiment(
        self,
        id: str,
        run: Callable[..., Evidence],
        *,
        says: str = "",
        statement: str | None = None,
        control: Callable[..., Evidence] | None = None,
        expected: Verdict | str | None = None,
        uses: Sequence[str] = (),
        assumes: Sequence[str] = (),
        instance_of: Sequence[str] = (),
        mark: str | None = None,
    ) -> None:
        """Declare a statistical check. `run` returns `Evidence`, and gets `profile` if it names it.

        `control` is the same experiment on a false variant, and must not be `consistent`. `statement` is only shown.
        """
        claim = Claim(id, says, statement, experiment=run, control=control, expected=_verdict(expected), mark=mark)
        self._add(replace(claim, uses=_several(uses), assumes=_several(assumes), instance_of=_several(instance_of)))

    def assume(self, id: str, says: str, *, why: str, statement: Any = None, mark: str | None = None) -> None:
        """Declare something that no program can check, or that is only cited.

        With a `statement` it is a premise: the claims that name it in `uses` may apply it like a lemma.
        """
        text = None if statement is None else statement_text(statement)
        self._add(Claim(id, says, text, why_assumed=why, mark=mark))

    def result(
        self,
        id: str,
        *,
        items: Sequence[str] = (),
        assumes: Sequence[str] = (),
        slips: Sequence[str] = (),
        name: str | None = None,
    ) -> None:
        """Declare a numbered result. That is needed only where the ids of its claims do not say enough.

        - `items`: the names of all that it asserts. The claim `ID/NAME` states that item.
        - `assumes`: in words, the items that state only measurability, continuity or uniqueness.
        - `slips`: the errata by which it is false as printed, so that its claims state a repaired reading.
        - `name`: how the paper calls it, if that is not as "Lemma 2.1" is for `lemma-2.1`.
        """
        for part in (id, *_several(items)):
            _check_id(part)
            if "/" in part:
                raise InputError(f"the id of a result or of its item has no slash, got {part!r}")
        self.results.append(Declared(id, name, _several(items) or None, _several(assumes), _several(slips)))

    def note(self, id: str, says: str) -> None:
        """Add a remark to the report."""
        self._add(Note(id, says))

    def bound(self, bound: "Bound") -> "Bound":
        """Offer a bound to `relucheck bound` and `relucheck plan`, and typeset it in the report."""
        self.note(f"bound/{bound.id}", bound.in_words())
        self.bounds.append(bound)
        return bound

    def _add(self, entry: Claim | Note) -> None:
        _check_id(entry.id)
        if isinstance(entry, Claim):
            entry = replace(entry, mark=entry.mark or self.mark)
        self.entries.append(replace(entry, section=self.title))


class Paper(Section):
    """A paper. Declare claims on it directly, or on its sections. Their ids get the paper's id as a prefix."""

    def __init__(
        self,
        id: str,
        title: str = "",
        *,
        source: str = "",
        sections: Iterable[Section] = (),
        proofs: str | os.PathLike[str] | None = None,
    ) -> None:
        """`proofs` is the folder of `store_proofs`, relative to the file that declares the paper."""
        super().__init__(title or id)
        _check_id(id)
        if "/" in id:
            raise InputError(f"a paper's id has no slash, got {id!r}")
        self.id, self.source, self.sections = id, source, [self, *sections]
        declarer = sys._getframe(1).f_globals
        built_in = declarer.get("__name__", "").startswith("relucheck.papers.")
        self.origin: str = id if built_in else declarer.get("__file__", id)
        """Its built-in name, or the file that declares it."""
        self.proofs = None if proofs is None else Path(declarer.get("__file__", "")).parent.resolve() / proofs

    def section(self, title: str, *, mark: str | None = None) -> Section:
        """A new section at the end of the paper."""
        self.sections.append(Section(title, mark=mark))
        return self.sections[-1]

    def contents(self) -> dict[str, Claim | Note]:
        """The claims and notes in order, by full id."""
        entries = [entry for section in self.sections for entry in section.entries]
        known = {entry.id for entry in entries if isinstance(entry, Claim)}

        def qualified(owner: Claim, other: str) -> str:
            local = other if other in known else other.removeprefix(f"{self.id}/")
            if local not in known:
                raise InputError(f"{self.id}/{owner.id} refers to {other!r:.80}, which is not a claim of this paper")
            return f"{self.id}/{local}"

        contents: dict[str, Claim | Note] = {}
        for entry in entries:
            if isinstance(entry, Claim):
                uses = tuple(qualified(entry, other) for other in entry.uses)
                entry = replace(entry, uses=uses, repair=entry.repair and qualified(entry, entry.repair))
                if self.proofs and (entry.may_be_a_lemma or entry.has_a_written_proof):
                    entry = replace(entry, stored=self.proofs / f"{entry.id.replace('/', '+')}.json")
            if (id := f"{self.id}/{entry.id}") in contents:
                raise InputError(f"the id {id} is used twice")
            contents[id] = replace(entry, id=id)
        self.numbered()  # So that a wrong reference is refused before the first claim is checked.
        return contents

    def numbered(self) -> list[Numbered]:
        claims = [entry for section in self.sections for entry in section.entries if isinstance(entry, Claim)]
        return numbered(self.id, claims, [result for section in self.sections for result in section.results])

    def outline(self, origin: str) -> Outline:
        contents = self.contents()
        notes = {id: entry for id, entry in contents.items() if isinstance(entry, Note)}
        return Outline(self.id, self.title, self.source, origin, list(contents), notes, numbered=self.numbered())

    def check(self, only: str | Sequence[str] = (), *, profile: str = "quick") -> "Report":
        """Check the claims in this process. `only` selects by id, with * as a wildcard.

        Claims that do not end as declared are also logged, so that a failing `assert` comes with their witnesses.
        """
        selection = select([(self.id, self.contents())], _several(only), profile)
        selection.require_something_to_check()
        report = Report([self.outline(self.origin)], selection.checked(), profile, selection.only)
        if not report:
            logging.getLogger("relucheck").warning("%s", report)
        return report

    def store_proofs(self, only: str | Sequence[str] = ()) -> "Report":
        """Check the claims without cases, and store what the search finds, so that later runs skip it."""
        if self.proofs is None:
            raise InputError(f"the paper {self.id} has no folder for its proofs: declare it with proofs=FOLDER")
        written = [id for id, claim in self.contents().items() if isinstance(claim, Claim) and claim.stored]
        with writing():
            return self.check(only or written)


class Report(Findings):
    """What `Paper.check` returns. It is true if every claim ended as it declares."""

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the report into a folder, as `relucheck run --out` does."""
        write_report(self, Path(folder))


def _check_id(id: str) -> None:
    if not (isinstance(id, str) and len(id) <= 150 and _ID.fullmatch(id)):
        raise InputError(f"an id is a short name without spaces, such as 'lemma-2.1/ii', got {id!r:.80}")


def _several(texts: str | Iterable[str]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)


def _verdict(expected: Verdict | str | None) -> Verdict | None:
    allowed = [verdict.value for verdict in Verdict if verdict is not Verdict.ERROR]
    if expected is not None and expected not in allowed:
        raise InputError(f"a claim can expect {', '.join(allowed)}; got {expected!r:.60}")
    return None if expected is None else Verdict(expected)
