"""The settings of an experiment, from a TOML file or from keywords, checked before any work starts."""

import os
import tomllib
from collections.abc import Iterator
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    PlainSerializer,
    Tag,
    ValidationError,
    model_serializer,
    model_validator,
)
from pydantic_core import ErrorDetails

from relucheck.base.errors import InputError
from relucheck.bounds.training import QUANTITIES
from relunet import parameter_count
from relunet.numbers import rational

MAX_FILE_BYTES = 2**24
MAX_PARAMETERS = 10**6
MAX_SAMPLE_NUMBERS = 10**8
"""For M (d + 1) and J (d + 1): a sample is held in memory."""
MAX_MAGNITUDE = 10**15

_PAPER_NAMES = {
    **{"K": "restarts", "M": "samples", "N": "steps", "L": "lipschitz", "J": "batch", "l": "architecture"},
    **{"gamma": "learning_rate", "lr": "learning_rate", "epochs": "steps", "clip": "range", "layers": "architecture"},
    **{"theorem": "bounds", "name": "id", "norm": "error"},
}


def _exact(value: Any) -> Fraction:
    """0.1 means 1/10, whether it comes from a file or from Python."""
    if isinstance(value, bool):
        raise ValueError("must be a number")
    number = rational(str(value) if isinstance(value, float) else value)
    if abs(number) > MAX_MAGNITUDE or number.height_bits() > 200:
        raise ValueError("must be at most 10^15 in size, with at most 60 digits")
    return Fraction(int(number.p), int(number.q))


def _whole(value: Any) -> int:
    if (number := _exact(value)).denominator != 1:
        raise ValueError("must be a whole number")
    return int(number)


def _word(*choices: str) -> BeforeValidator:
    def read(value: Any) -> str:
        spelled = {choice.lower(): choice for choice in choices}
        if (word := str(value).strip().lower()) not in spelled:
            raise ValueError(
                f"must be one of {', '.join(choices)}; the nearest is {spelled[_nearest(word, [*spelled])]}"
            )
        return spelled[word]

    return BeforeValidator(read)


def _nearest(word: str, names: list[str]) -> str:
    return get_close_matches(word.lower(), names, n=1, cutoff=0)[0]


def _form(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "list"
    return "word" if isinstance(value, str) and value.strip()[:1].isalpha() else "one"


Exact = Annotated[Fraction, BeforeValidator(_exact), PlainSerializer(str, when_used="json")]
Whole = Annotated[int, BeforeValidator(_whole), Field(ge=0)]
Count = Annotated[int, BeforeValidator(_whole), Field(ge=1)]
Rate = Annotated[float, BeforeValidator(lambda value: float(_exact(value))), Field(ge=0)]
_ONE_OR_LIST = Discriminator(lambda value: "list" if _form(value) == "list" else "one")


class Sweep(BaseModel):
    """Values to try for one setting at a time, while the others stay as they are."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    restarts: tuple[Count, ...] = Field(default=(), max_length=64)
    samples: tuple[Count, ...] = Field(default=(), max_length=64)
    steps: tuple[Whole, ...] = Field(default=(), max_length=64)
    width: tuple[Count, ...] = Field(default=(), max_length=64)
    depth: tuple[Annotated[Count, Field(le=1000)], ...] = Field(default=(), max_length=64)


def _written(value: Any) -> str:
    """A number, an expression or a list of them, as text."""
    parts = value if isinstance(value, list | tuple) else [value]
    if not all(
        isinstance(part, str | int | float | Decimal | Fraction) and not isinstance(part, bool) for part in parts
    ):
        raise ValueError('must be a number, or an expression such as "samples"')
    return ",".join(map(str, parts))


class NamedBound(BaseModel):
    """The id of a bound or of a paper, with what the paper leaves open. Without that it is written as the id alone."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    id: str = Field(min_length=1, max_length=400)
    error: Annotated[str, _word(*QUANTITIES)] | None = None
    values: dict[str, Annotated[str, BeforeValidator(_written), Field(max_length=10_000)]] = Field(
        default={}, max_length=100
    )

    def __hash__(self) -> int:
        return hash(self.id)

    @model_validator(mode="before")
    @classmethod
    def _from_id(cls, entry: Any) -> Any:
        if not isinstance(entry, str | dict):
            raise ValueError("must be the id of a bound. In Python, pass a Bound to train or to Study.against")
        return {"id": entry} if isinstance(entry, str) else entry

    @model_serializer
    def _as_written(self) -> str | dict[str, Any]:
        return {key: value for key, value in self if value} if self.error or self.values else self.id


_LISTED = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])


class Experiment(BaseModel):
    """A learning problem, the algorithm's settings, and how often to run it. docs/training.md describes each key."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    format: Literal[1] = 1
    target: str
    lipschitz: Exact = Field(ge=0)
    domain: tuple[Exact, Exact] = (Fraction(0), Fraction(1))
    range: tuple[Exact, Exact] = (Fraction(0), Fraction(1))
    noise: Exact = Field(default=Fraction(0), ge=0)
    architecture: tuple[Count, ...] = Field(max_length=1001)
    c: Exact = Field(gt=0)
    beta: Exact | None = None
    restarts: Count = Field(le=10**12)
    steps: Whole = Field(le=10**9)
    samples: Count
    batch: Annotated[
        Annotated[Literal["full"], _word("full"), Tag("word")]
        | Annotated[Count, Tag("one")]
        | Annotated[tuple[Count, ...], Tag("list")],
        Discriminator(_form),
    ] = "full"
    learning_rate: Annotated[Annotated[Rate, Tag("one")] | Annotated[tuple[Rate, ...], Tag("list")], _ONE_OR_LIST] = (
        0.01
    )
    select_every: Annotated[Annotated[Count, Tag("one")] | Annotated[tuple[Whole, ...], Tag("list")], _ONE_OR_LIST] = 1
    optimizer: Annotated[Literal["sgd", "momentum", "adam"], _word("sgd", "momentum", "adam")] = "sgd"
    momentum: Rate = Field(default=0.9, lt=1)
    dtype: Annotated[Literal["float32", "float64"], _word("float32", "float64")] = "float32"
    repetitions: Count = Field(default=1, le=10**4)
    seed: Whole = 0
    sweep: Sweep = Sweep()
    bounds: Annotated[tuple[NamedBound, ...], _LISTED, Field(min_length=1, max_length=100)] | None = None

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except ValidationError as error:
            raise InputError("\n".join(_explain(error.errors()[:10]))) from None

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """The experiment in a TOML file."""
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        try:
            if len(data) > MAX_FILE_BYTES:
                raise InputError(f"an experiment file has at most {MAX_FILE_BYTES:,} bytes")
            return cls(**tomllib.loads(data.decode("utf-8-sig"), parse_float=Decimal))
        except UnicodeDecodeError as error:
            raise InputError(f"{path}: TOML files are UTF-8, and this one is not: {error}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: {error}") from None

    @property
    def dimension(self) -> int:
        return self.architecture[0]

    @property
    def box(self) -> str:
        """The inputs' cube, in the statement language."""
        return f"[{self.domain[0]}, {self.domain[1]}]^{self.dimension}"

    @property
    def cube(self) -> Fraction:
        """beta, which is c unless it is set."""
        return self.c if self.beta is None else self.beta

    def but(self, **changes: Any) -> Self:
        """The same experiment with some settings changed."""
        return type(self)(**dict(self) | changes)

    def identity(self) -> dict[str, Any]:
        """The settings that fix the runs. Other bounds can be held against the same runs."""
        return self.model_dump(mode="json", exclude={"bounds"})

    def settings(self) -> list[Self]:
        """The experiment as it is written, and each other one that its sweeps make."""
        return list(dict.fromkeys([self.but(sweep=Sweep()), *(setting for _, _, setting in self.swept())]))

    def swept(self) -> Iterator[tuple[str, int, Self]]:
        """Each swept setting and value, with the experiment that they make."""
        for name, values in self.sweep:
            for value in sorted(set(values)):
                yield name, value, self.but(sweep=Sweep(), **self._changes(name, value))

    def _changes(self, name: str, value: int) -> dict[str, Any]:
        d, *hidden, _ = self.architecture
        if name in ("width", "depth"):
            if not hidden:
                raise InputError("the architecture needs a hidden layer")
            widths = [value] * len(hidden) if name == "width" else (hidden + hidden[-1:] * value)[: value - 1]
            return {"architecture": (d, *widths, 1)}
        changes: dict[str, Any] = {name: value}
        if name == "steps":
            changes |= {key: schedule[:value] for key, schedule in self._schedules()}
            if isinstance(self.select_every, tuple):
                changes["select_every"] = tuple(step for step in self.select_every if step <= value)
        return changes

    def _schedules(self) -> list[tuple[str, tuple[Any, ...]]]:
        return [(key, value) for key, value in self if key in ("batch", "learning_rate") and isinstance(value, tuple)]

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        for name, (low, high) in (("domain", self.domain), ("range", self.range)):
            if float(low) >= float(high):
                raise ValueError(f"{name}: the first end must be the smaller, but it is [{low}, {high}]")
        if len(self.architecture) < 2 or self.architecture[-1] != 1:
            raise ValueError("architecture: list the widths from the input to the output, which is 1: [1, 16, 1]")
        if (count := parameter_count(self.architecture)) > MAX_PARAMETERS:
            raise ValueError(f"architecture: it has {count:,} parameters, and the limit is {MAX_PARAMETERS:,}")
        if self.cube < self.c:
            raise ValueError(f"beta: must be at least c = {self.c}, or no start could be selected")
        for name, sizes in (("samples", self.samples), ("batch", self.batch)):
            most = MAX_SAMPLE_NUMBERS // (self.dimension + 1)
            if sizes != "full" and max(sizes if isinstance(sizes, tuple) else [sizes], default=0) > most:
                raise ValueError(f"{name}: the limit is {most:,} in dimension {self.dimension}")
        for name, schedule in self._schedules():
            if len(schedule) != self.steps:
                raise ValueError(f"{name}: it lists {len(schedule)} values, but there are {self.steps} steps")
        if isinstance(self.select_every, tuple) and max(self.select_every, default=0) > self.steps:
            raise ValueError(f"select_every: it lists step {max(self.select_every)}, but there are {self.steps} steps")
        for name, values in self.sweep:
            for value in values:
                try:
                    self.but(sweep=Sweep(), **self._changes(name, value))
                except InputError as error:
                    raise ValueError(f"sweep.{name} = {value}: {error}") from None
        return self


def _explain(errors: list[ErrorDetails]) -> Iterator[str]:
    """One line for each fault. A key that is only missing because it was mistyped is not reported twice."""
    meant = set()
    for error in sorted(errors, key=lambda error: error["type"] == "missing"):
        place = [part for part in error["loc"] if error["type"] == "extra_forbidden" or part not in _TAGS]
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part!s:.60}" for part in place).lstrip(".")
        message = error["msg"].removeprefix("Value error, ").replace("Input should", "must").replace("tuple", "list")
        if error["type"] == "extra_forbidden":
            table = Experiment if len(place) == 1 else Sweep if place[0] == "sweep" else NamedBound
            names, word = list(table.model_fields), str(place[-1])
            if word.lower() in ("paper", "papers"):
                yield f"{key}: an experiment file never loads code; name the paper with --paper FILE.py"
                continue
            if table is not Experiment and word in Experiment.model_fields:
                only = f"only {', '.join(names)} can be swept; other keys stand above the line [sweep]"
                yield f"{key}: {only if table is Sweep else 'this key stands above the line [[bounds]]'}"
                continue
            meant.add(nearest := _PAPER_NAMES[word] if _PAPER_NAMES.get(word) in names else _nearest(word, names))
            yield f"unknown key {key!r}; the nearest valid name is {nearest!r}"
        elif error["type"] == "missing":
            if key not in meant:
                yield f"{key}: missing"
        else:
            yield f"{key} = {error['input']!s:.60}: {message}" if key else message


_TAGS = ("one", "list", "word")
