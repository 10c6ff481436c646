"""How a claim ended, with all that qualifies its verdict."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from textwrap import shorten
from typing import Any

from relucheck.api.notebook import verdict_html
from relucheck.api.witnesses import witness_text
from relucheck.base.exhibits import Exhibit
from relucheck.kernel import Verdict

FALSE = (Verdict.REFUTED, Verdict.REJECTED)
HOLDING = (Verdict.CONSISTENT, Verdict.CHECKED, Verdict.PROVED)
STRENGTH = (Verdict.UNKNOWN, *HOLDING)
"""The verdicts that do not contradict a claim, from the weakest."""

Block = Mapping[str, Sequence[str]]
"""The values of each parameter, in every combination. A run of integers is written as in "2..64"."""


def block_text(block: Block) -> str:
    return "; ".join(
        f"{name} = {values[0]}" if len(values) == 1 and ".." not in values[0] else f"{name} in {{{', '.join(values)}}}"
        for name, values in block.items()
    )


@dataclass(frozen=True)
class ClaimResult:
    """A claim's entry in results.json. docs/reports.md describes the fields."""

    id: str
    verdict: Verdict
    expected: Verdict
    detail: str
    vacuous: bool = False
    doubtful: bool = False
    rests_on: Sequence[str] = ()
    assumes: Sequence[str] = ()
    uses: Sequence[str] = ()
    section: str = ""
    says: str = ""
    statement: str | None = None
    hints: Sequence[str] = ()
    mark: str | None = None
    repair: str | None = None
    cases: Sequence[str] = ()
    covered: Sequence[Block] = ()
    vacuous_cases: Sequence[str] = ()
    given: Sequence[str] = ()
    constants: Mapping[str, str | Mapping[str, str]] = field(default_factory=dict)
    undecided: Mapping[str, str] | None = None
    witness: Mapping[str, Any] | None = None
    sides: Sequence[str] = ()
    ratios: Sequence[Mapping[str, str]] = ()
    control: Mapping[str, Any] | None = None
    samples: int | None = None
    error_probability: float | None = None
    seed: int | None = None
    seconds: float = 0.0
    source: Mapping[str, Any] | None = None
    """For a link of a document: the `file` and the `line` of its relation sign."""
    legend: Mapping[str, str] = field(default_factory=dict)
    """The TeX that each name of the statement stands for."""
    suspect: Mapping[str, str] | None = None
    """An `edit` in a sentence, and the edited `statement`, which is proved."""
    suggestion: str | None = None
    """The comment that would close an open link."""
    path: str = field(default="", repr=False)
    """The file of its `source`, as an editor can open it from where the check ran."""
    certificate: Mapping[str, Any] | None = field(default=None, repr=False)
    exhibits: Sequence[Exhibit] = field(default=(), repr=False)

    @property
    def as_declared(self) -> bool:
        """Whether it has the expected verdict, and its control was caught. A link of a document may stay open."""
        if self.source is not None:
            return self.verdict not in (Verdict.REFUTED, Verdict.ERROR)
        return self.verdict is self.expected and (self.control is None or bool(self.control["caught"]))

    @property
    def vacuity(self) -> str:
        """How far it says nothing. Empty if it is known to say something at every case."""
        if self.vacuous:
            return "vacuous"
        if count := len(self.vacuous_cases):
            return f"vacuous in {count:,} of {count + len(self.cases):,} cases{', and perhaps more' * self.doubtful}"
        return "perhaps vacuous" * self.doubtful

    @property
    def by_python(self) -> bool:
        """Whether the paper's own code worked out values for it, which the kernel can only take as they are."""
        return "python" in self.rests_on and self.samples is None

    @property
    def caveats(self) -> list[str]:
        """What must be said wherever the verdict is."""
        return list(filter(None, [self.vacuity, "rests on the paper's own Python" * self.by_python]))

    @property
    def reading(self) -> str:
        """The verdict, with its caveats and premises."""
        given = f", given {'; '.join(self.assumes)}" if self.assumes and self.verdict in HOLDING else ""
        return f"{self.verdict}{''.join(f' ({caveat})' for caveat in self.caveats)}{given}"

    @property
    def where(self) -> str:
        """The witness, or the first case that was not decided."""
        return witness_text(self.witness or self.undecided or {})

    @property
    def givens(self) -> list[str]:
        """The objects that the paper supplied, each with its value if that is one number, vector or formula."""
        values = ((name, self.constants.get(name)) for name in self.given)
        return [f"{name} = {value}" if isinstance(value, str) else f"the supplied {name}" for name, value in values]

    @property
    def names(self) -> list[str]:
        """What the paper gave a meaning: the objects that it supplied, and the parameters of its cases."""
        return [*self.given, *(name for block in self.covered for name in block)]

    @property
    def coverage(self) -> list[str]:
        """What the evidence covers: blocks of cases, samples, or all values."""
        return [*map(block_text, self.covered)] or list(self._beyond_cases())

    def _beyond_cases(self) -> Iterator[str]:
        if self.samples is not None:
            seed = "" if self.seed is None else f", seed {self.seed}"
            risk = "no error probability is claimed"
            if self.error_probability is not None:
                risk = f"a true claim is rejected with probability at most {self.error_probability:.2g}"
            yield f"{self.samples:,} samples{seed}; {risk}"
        elif self.verdict in HOLDING:
            if self.vacuous:
                yield "nothing"
            elif self.given:
                yield f"only at {', '.join(self.givens)}"
            else:
                yield "all values" if self.verdict is Verdict.PROVED else "no more than what it rests on"

    def to_json(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(self) if part.repr}

    def _repr_html_(self) -> str:
        first, *lines = str(self).split("\n")
        return verdict_html(
            first, self.statement, [*lines, *(f"covers {part}" for part in self.coverage[:6])], self.names
        )

    def __str__(self) -> str:
        if self.source is not None:
            return "\n".join(self._as_a_link(self.source["line"]))
        expected = f", expected {self.expected}" if self.verdict is not self.expected else ""
        lines = [f"{self.id}: {self.reading}{expected}: {self.detail}"]
        lines += [f"  at {self.where}"] if self.where else []
        lines += [f"  where it would need {' '.join(self.sides)}"] if self.sides else []
        if self.control and not self.control["caught"]:
            lines.append(f"  its control was not caught: {self.control['detail']}")
        return "\n".join(lines)

    def _as_a_link(self, line: int) -> Iterator[str]:
        """It begins with `file:line:`, which editors can follow."""
        word = "suspect" if self.suspect else "open" if self.suggestion and self.verdict is Verdict.UNKNOWN else ""
        yield f"{self.path}:{line}: {word or self.reading}: {shorten(self.says, 200)} [{self.id}]"
        yield f"  {self.suspect['edit'] if self.suspect else self.detail}"
        yield from [f"  at {self.where}"] * bool(self.where)
        yield from [f"  where it would need {' '.join(self.sides)}"] * bool(self.sides)
        yield from [f"  it is proved with the comment: {self.suggestion}"] * bool(self.suggestion)
