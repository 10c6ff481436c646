"""What a paper declares of a bound, and the texts that proofs and the report take from it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from relucheck.base.errors import InputError
from relucheck.bounds import architectures
from relucheck.bounds.training import Training
from relucheck.language.syntax import Syntax, spelled, syntax


@dataclass(frozen=True)
class Instance:
    """A bound with expressions put in for some of its parameters, as text for statements."""

    conditions: Sequence[str]
    """Its hypotheses, in a form that can be concluded."""
    terms: Mapping[str, str]

    @property
    def total(self) -> str:
        """In brackets where it needs them, so that it can stand anywhere in a statement."""
        return _bracketed(" + ".join(self.terms.values()))


@dataclass(frozen=True, eq=False)
class Declaration:
    """A sum of named terms, which bounds some quantity wherever the hypotheses hold.

    - `hypotheses`: as before the `=>` of a statement. They declare the parameters, and may hold definitions.
    - `says`: the quantity that is bounded, such as "The mean L1 error".
    - `trivial`: what bounds that quantity anyway. A value that is not below it is vacuous.
    - `defaults`: values for parameters that are left out. They may name other parameters.
    - `architecture`: whether it takes the parameter `l`, and uses the names in `relucheck.bounds.architectures`.
    - `vectors`: the parameters that are lists of any length.
    - `resources`: the whole numbers that `plan` chooses, with the least value of each. A term holds at most one.
    - `designs`: for `plan`, a function of n = 1, 2, ... and of `d`, if it names it, that returns the parameters of
      the n-th architecture. As n grows, terms without a resource must not grow, and the others must not fall.
    - `training`: what it says of training runs, for `train` and `Study`.
    """

    id: str
    hypotheses: str
    terms: Mapping[str, str]
    _: KW_ONLY
    says: str = "The quantity"
    trivial: str | None = None
    defaults: Mapping[str, Any] = field(default_factory=dict)
    architecture: bool = False
    vectors: Sequence[str] = ()
    resources: Mapping[str, int] = field(default_factory=dict)
    designs: Callable[..., Mapping[str, Any]] | None = None
    training: Training | None = None

    def __post_init__(self) -> None:
        named = isinstance(self.terms, Mapping) and all(isinstance(text, str) for text in self.terms.values())
        if not (named and self.terms and isinstance(self.hypotheses, str)):
            raise InputError(f"{self.id}: write Bound(id, 'n int >= 1; ...', {{'name of a term': '1/sqrt(n)', ...}})")
        if not isinstance(self.training, Training | None):
            raise InputError(f"{self.id}: write training=Training('L1', {{'n': 'samples', ...}})")
        # These texts are pasted into statements, where a comment would swallow what follows it.
        object.__setattr__(self, "hypotheses", _uncommented(self.hypotheses))
        object.__setattr__(self, "terms", {name: _uncommented(text) for name, text in self.terms.items()})

    @property
    def total(self) -> str:
        return Instance((), self.terms).total

    @property
    def items(self) -> list[str]:
        """The hypotheses, one by one."""
        return _items(self.hypotheses)

    @property
    def premises(self) -> str:
        """The hypotheses, after what holds of every architecture: the left side of a statement about this bound."""
        facts = architectures.facts_for(f"{self.hypotheses} {self.total}") if self.architecture else []
        return "; ".join(facts + self.items) or "true"

    def at(self, **values: Any) -> Instance:
        """The bound applied with expressions for some names, such as `p="p/2"`. Definitions are written out."""
        put = {name: _uncommented(str(value)) for name, value in values.items()}
        words = {*re.findall(r"[\w']+", f"{self.premises} {self.total}"), *architectures.NAMES * self.architecture}
        if unknown := put.keys() - words:
            raise InputError(f"{self.id} has no parameter {min(unknown):.40}")
        conditions: list[str] = []
        for item in self.items:
            name, defines, body = item.partition(":=")
            if defines and not name.strip().isidentifier():
                raise InputError(f"{self.id} defines the function {name.strip()}, which cannot be written out")
            if defines and name.strip() in put:
                raise InputError(f"{self.id} defines {name.strip()} itself, so it takes no value for it")
            if defines:
                put[name.strip()] = _with(body.strip(), put)
            else:
                conditions += (_with(condition, put) for condition in _conditions(item))
        return Instance(conditions, {name: _with(text, put) for name, text in self.terms.items()})

    def in_words(self) -> str:
        """A sentence for the report, with its formulas between backticks."""
        parts = [f"`{item}`".replace(" := ", "` is `") for item in self.items]
        return f"{self.says} is at most `{' + '.join(self.terms.values())}`" + (
            f", where {'; '.join(parts)}." if parts else "."
        )


def _uncommented(text: str) -> str:
    return re.sub(r"#.*", "", text).strip()


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(";") if item.strip()]


def _conditions(item: str) -> Iterator[str]:
    """A hypothesis without its declarations: `n int >= 1` is `n in Z` and `n >= 1`."""
    tree = syntax(item, "formula")
    for typed in sorted(tree.find_data("typed"), key=lambda part: -part.meta.start_pos):
        name, kind = typed.children
        if spelled(kind) == "int":
            yield f"{name} in Z"
        item = f"{item[: typed.meta.start_pos]}{name}{item[typed.meta.end_pos :]}"
    if tree.data != "typed":
        yield item


def _free_names(tree: Syntax, bound: frozenset[str] = frozenset()) -> Iterator[tuple[Syntax, frozenset[str]]]:
    """Each name that no `for` binds, with the indices that are bound around it."""
    if tree.data == "comprehension":
        for index, where in zip(tree.children[1::2], tree.children[2::2], strict=True):
            yield from _free_names(where, bound)
            bound |= {str(index)}
        yield from _free_names(tree.children[0], bound)
    elif tree.data == "name":
        yield from [] if tree.children[0] in bound else [(tree, bound)]
    else:
        for child in tree.children:
            yield from [] if isinstance(child, str) else _free_names(child, bound)


def _bracketed(text: str) -> str:
    return text if syntax(text, "formula").data in ("name", "number", "call", "round") else f"({text})"


def _with(text: str, put: Mapping[str, str]) -> str:
    """The text with expressions in place of its free names."""
    for name, bound in sorted(_free_names(syntax(text, "formula")), key=lambda pair: -pair[0].meta.start_pos):
        new = put.get(str(name.children[0]))
        if new is not None:
            tree = syntax(new, "formula")
            if captured := bound.intersection(part.children[0] for part, _ in _free_names(tree)):
                raise InputError(
                    f"{text!r:.80} has an index {min(captured)} of its own: use another name in {new!r:.80}"
                )
            text = text[: name.meta.start_pos] + _bracketed(new) + text[name.meta.end_pos :]
    return text
