"""The names of one reading. While it is written each is a placeholder, since the plainest signs get the first pick."""

import re
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field

from relucheck.latex.signs import BUILT_IN, KEYWORDS
from relucheck.latex.sorts import MATRIX, NUMBER
from relucheck.latex.terms import Sign

_PLACEHOLDER = re.compile("ǂ([0-9]+)ǂ")
_RESERVED = {*KEYWORDS, "e", "pi", "inf", "oo", "true", "false", "random"}


@dataclass(eq=False)
class Symbol:
    text: str
    """Its placeholder."""
    wish: str
    sign: Sign | None = None
    """What it stands for. A bound variable and a dimension have none, and are not declared."""
    sort: str = NUMBER
    arity: int = 0
    sizes: tuple["Size", ...] = ()
    declared: str = ""
    """Its type, if that is fixed. It is "itself" if a hypothesis declares it."""
    arbitrary: bool = False
    entries: "Symbol | None" = None
    """The function that gives its entries, if it is a family of vectors or matrices."""


@dataclass(eq=False)
class Size:
    """A dimension. Those that must be equal are joined."""

    symbol: Symbol
    value: str = ""
    same: "Size | None" = None

    @property
    def root(self) -> "Size":
        return self.same.root if self.same else self

    def join(self, other: "Size") -> None:
        first, second = sorted((self.root, other.root), key=lambda size: not size.value)
        if first is not second and not second.value:
            second.same = first


@dataclass
class Names:
    symbols: list[Symbol] = field(default_factory=list)
    by_key: dict[Hashable, Symbol] = field(default_factory=dict)
    sizes: dict[Symbol, Size] = field(default_factory=dict)
    families: dict[tuple[str, str], tuple[Size, ...]] = field(default_factory=dict)

    def new(self, wish: str) -> Symbol:
        self.symbols.append(Symbol(f"ǂ{len(self.symbols)}ǂ", wish))
        return self.symbols[-1]

    def named(self, key: Hashable, wish: str) -> Symbol:
        if key not in self.by_key:
            self.by_key[key] = self.new(wish)
        return self.by_key[key]

    def size(self, value: str = "") -> Size:
        symbol = self.new("dim")
        return self.sizes.setdefault(symbol, Size(symbol, value))

    def sizes_of(self, family: str, sort: str) -> tuple[Size, ...]:
        if (family, sort) not in self.families:
            self.families[family, sort] = tuple(self.size() for _ in range((sort != NUMBER) + (sort == MATRIX)))
        return self.families[family, sort]

    def of(self, sign: Sign, sort: str, arguments: tuple[str, ...]) -> Symbol:
        """The symbol of a sign that takes arguments of the given sorts."""
        symbol = self.named((sign.key, sort, arguments), sign.name)
        if not symbol.sign:
            symbol.sign, symbol.sort, symbol.arity = sign, sort, len(arguments)
            symbol.sizes, symbol.arbitrary = self.sizes_of(sign.family, sort), sign.stands_in
        return symbol

    def found(self, text: str) -> list[Symbol]:
        return [self.symbols[int(number)] for number in _PLACEHOLDER.findall(text)]

    def sized(self, text: str) -> str:
        """The text with one spelling for all the dimensions that are equal."""

        def root(found: re.Match[str]) -> str:
            size = self.sizes.get(self.symbols[int(found[1])])
            return size.root.value or size.root.symbol.text if size else found[0]

        return _PLACEHOLDER.sub(root, text)

    def chosen(self, texts: Iterable[str], given: Collection[str], printed: bool) -> dict[Symbol, str]:
        """A name for each symbol in the texts. Bound variables that are never nested may share one."""
        used = dict.fromkeys(symbol for text in texts for symbol in self.found(text))
        taken, names = {*given, *_RESERVED}, dict[Symbol, str]()
        for symbol in sorted(used, key=lambda each: (not each.sign, each.arbitrary, bool(each.arity))):
            wish = symbol.wish.replace("'", "") + "'" * symbol.wish.count("'")
            own = symbol.sign and not symbol.arity and not printed
            stem, primes = wish.rstrip("'"), "'" * wish.count("'")
            options = (f"{stem}{'_' * bool(k)}{k if k > 1 else ''}{primes}" for k in range(len(taken) + 3))
            names[symbol] = next(x for x in options if x not in taken and (own or x.lower() not in BUILT_IN))
            taken.add(names[symbol])
        return names

    def filled(self, text: str, names: dict[Symbol, str]) -> str:
        return _PLACEHOLDER.sub(lambda found: names[self.symbols[int(found[1])]], text)
