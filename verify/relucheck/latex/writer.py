"""What is known while one statement is written: its names, its bound variables and what its terms need."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from relucheck.language.syntax import unhidden
from relucheck.latex.chance import Chance
from relucheck.latex.names import Names, Size, Symbol
from relucheck.latex.parts import EVERY
from relucheck.latex.reach import INDEX_LETTERS
from relucheck.latex.sorts import MATRIX, NUMBER, ROW, VECTOR, Sorts
from relucheck.latex.terms import Sign, Term, stand_in, unbracketed
from relucheck.latex.tokens import Fault
from relucheck.latex.values import Need, Value, opened


@dataclass(frozen=True)
class Bound:
    sign: Sign
    value: Value
    entries: str = ""
    """Its last value, if it counts from 1."""
    unseen: bool = False
    """Whether its term does not show it. Then every sign there may depend on it."""


@dataclass
class Writer(ABC):
    sorts: Sorts
    chance: Chance
    given: Collection[str]
    printed: bool
    euclidean: bool
    depends: dict[str, frozenset[str]]
    """The letters in the definition of each sign."""
    entrywise: Collection[str] = ()
    """The vectors that the statement itself declares, on which arithmetic acts entry by entry."""
    first_natural: int | None = None
    steady: Collection[str] = ()
    """The keys of the signs that depend on no unseen variable."""
    hilbert: Collection[str] = ()
    """The indices of the inner products."""
    names: Names = field(default_factory=Names)
    scope: list[Bound] = field(default_factory=list)
    needs: list[Need] = field(default_factory=list)
    axioms: dict[str, None] = field(default_factory=dict)
    """What holds of the arbitrary terms by their meaning."""
    conventions: list[str] = field(default_factory=list)
    side: int = 0
    """It is 1 in a hypothesis and -1 in the conclusion, and 0 where neither a weaker nor a stronger reading is safe."""
    concludes: bool = False
    place: str = ""
    guessed: bool = False

    @abstractmethod
    def value(self, term: Term) -> Value:
        """A number, a vector or a matrix."""

    @abstractmethod
    def condition(self, term: Term) -> str:
        """What is true or false."""

    @abstractmethod
    def container(self, term: Term, member: Value, smaller: int) -> str:
        """A set. Of two in use, it is the smaller one if `smaller` is 1, and the larger one if that is -1."""

    def arbitrary(self, term: Term, name: str = "term", sort: str | None = None) -> Value:
        found = stand_in(term.parts, name, self.place).sign
        assert found
        misfit = term.op == "product" and any(self.sorts.of(arg) not in (None, NUMBER) for arg in term.args)
        return self.applied(found, [], sort or self.sorts.of(term) or (MATRIX if misfit else NUMBER))

    def number(self, term: Term) -> str:
        value = self.value(term)
        if value.is_array and self.printed:
            raise Fault(f"a number is needed here, and this is a {value.sort}", term.start)
        return value.text

    def whole(self, term: Term) -> str:
        """A number that is whole, so that the letters which are added up to it are taken for whole ones."""
        text, term = self.number(term), unbracketed(term)
        for arg in term.args if term.op in ("add", "product") and "/" not in term.signs else ():
            if not arg.sign or arg.sign.letter in INDEX_LETTERS:
                self.whole(arg)
        if term.sign and len(found := self.names.found(text)) == 1 and found[0].sign and not found[0].arity:
            found[0].declared = found[0].declared or "int"
        return text

    def built_in(self, name: str) -> str:
        """The function that a sign stands for, in a spelling that no given name hides."""
        return unhidden(name, self.given)

    def call(self, name: str, *args: str) -> str:
        return f"{self.built_in(name)}({', '.join(map(opened, args))})"

    def need(self, text: str, relation: str) -> None:
        if self.names.found(text):
            self.needs.append(Need(f"{text} {relation} 0", f"{text} {relation} 0"))

    @contextmanager
    def unsided(self) -> Iterator[None]:
        side, self.side = self.side, 0
        try:
            yield
        finally:
            self.side = side

    def applied(self, sign: Sign, args: list[Value], sort: str, own: bool = False) -> Value:
        """A sign at its arguments, and at the bound variables on which it may depend. The reader adds its `own`."""
        letters = sign.hides.union(*(self.depends.get(key, ()) for key in (sign.key, sign.key.partition("_")[0])))
        moves = sign.key not in self.steady and not own
        hidden = [bound for bound in self.scope if letters & {bound.sign.letter, EVERY} or (bound.unseen and moves)]
        args = [*args, *(bound.value for bound in hidden)]
        kinds = (*(arg.sort for arg in args), *(bound.sign.tex for bound in hidden))
        symbol = self.names.of(sign, VECTOR if sort == ROW else sort, kinds)
        symbol.arity, symbol.arbitrary = len(args), symbol.arbitrary or bool(hidden)
        self.chance.note(symbol, [self.names.found(arg.text) for arg in args[sign.indices :]])
        for index in args[: sign.indices]:
            self.chance.indices.update(self.names.found(index.text))
        return Value(self._at(symbol, [arg.text for arg in args]), sort, symbol.sizes)

    def gathered(self, sizes: tuple[Size, ...], entry: Callable[..., str]) -> str:
        """The vector or the matrix with these entries."""
        indices = [
            self.names.named(("entry", len(self.scope), k, len(self.names.symbols)), "_j").text
            for k in range(len(sizes))
        ]
        text = entry(*indices)
        for index, size in reversed(list(zip(indices, sizes, strict=True))):
            text = f"[{text} for {index} in 0..{size.symbol.text} - 1]"
        return text

    def _at(self, symbol: Symbol, args: list[str]) -> str:
        if args and symbol.sizes and self.chance.is_random(symbol):
            return self.gathered(symbol.sizes, lambda *at: f"{symbol.text}({', '.join([*args, *at])})")
        return f"{symbol.text}({', '.join(args)})" if args else symbol.text

    def bound(self, sign: Sign) -> Bound | None:
        for bound in reversed(self.scope):
            if bound.sign.tex == sign.tex and bound.sign.key == sign.key:
                return bound
        return None
