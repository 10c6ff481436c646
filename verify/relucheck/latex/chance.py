"""Which signs of a statement are random. A sign is, unless it is declared a constant or custom makes it one."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from relucheck.latex.names import Symbol
from relucheck.latex.terms import Sign, Term, walk

MOMENTS = ("expect", "prob", "variance")
_CONSTANTS = {*"abcdkmnpqrstBCDKLMRTαβγδϵεηκλμνρστ"}
"""The letters that are taken for constants where they stand outside every expectation too."""
_STARS = ("^{*}", r"^{\ast}", r"^{\star}")


def law_of(conclusion: Term, hypotheses: Iterable[Term]) -> str | None:
    """The one law whose means are read: that of most outer means. Means under other laws are arbitrary terms."""

    def outermost(term: Term) -> list[str]:
        return [term.text] if term.op in MOMENTS else [law for arg in term.args for law in outermost(arg)]

    laws = outermost(conclusion) or [law for term in hypotheses for law in outermost(term)]
    inner = Counter(term.text for term in walk(conclusion) if term.op in MOMENTS)
    return max(laws, key=lambda law: (laws.count(law), inner[law]), default=None)


def is_customary(sign: Sign) -> bool:
    """Whether it is a plain letter that custom keeps for constants."""
    plain = sign.tex.partition("_")[0].lstrip("\\").isalpha() and "^" not in sign.tex
    return sign.letter in _CONSTANTS and plain and not any(x in sign.hides - {sign.letter} for x in "ijkt")


def _key(symbol: Symbol) -> Hashable:
    return symbol.sign and (symbol.sign.key, symbol.sort, symbol.arity)


@dataclass
class Chance:
    law: str | None
    declared: Collection[str]
    """The families that are said to be random."""
    fixed: set[str]
    """The families that are said to be constants."""
    random: set[Hashable] = field(default_factory=set)
    """What an earlier pass found."""
    varying: set[str] = field(default_factory=set)
    """The letters that are named under the sign of the expectation."""
    indices: set[Symbol] = field(default_factory=set)
    depth: int = 0
    uses: list[tuple[Symbol, list[Symbol], bool]] = field(default_factory=list)
    """Each occurrence of a sign, with the symbols in its arguments, and whether it is under a mean."""
    means: list[list[Symbol]] = field(default_factory=list)

    def is_random(self, symbol: Symbol) -> bool:
        return _key(symbol) in self.random

    def note(self, symbol: Symbol, arguments: list[list[Symbol]]) -> None:
        self.uses.append((symbol, [each for argument in arguments for each in argument], bool(self.depth)))

    def settle(self, hypotheses: Iterable[range], defined: Sequence[Collection[str]]) -> set[Hashable]:
        """The random signs. Each hypothesis is given as its range of `uses`, and the keys that it defines."""
        outside = {symbol for symbol, _, inside in self.uses if not inside}
        random = set[Symbol]()
        for symbol, arguments, inside in self.uses:
            if inside and not self._is_constant(symbol, outside) and not self._passes_on(symbol, arguments, random):
                random.add(symbol)
        for symbols in self.means:
            if not random.intersection(symbols):
                random.update(symbol for symbol in symbols if symbol.sign and not self._is_fixed(symbol))
        groups = [[use for use in self.uses[span.start : span.stop] if not use[2]] for span in hypotheses]
        count = -1
        while count < (count := len(random)):
            for uses, keys in zip(groups, defined, strict=True):
                for symbol, arguments, _ in uses if any(use[0] in random for use in uses) else ():
                    is_defined = symbol.sign and symbol.sign.key in keys and not self._is_fixed(symbol)
                    varies = is_defined or not self._is_constant(symbol, outside)
                    if varies and not self._passes_on(symbol, arguments, random):
                        random.add(symbol)
        return set(map(_key, random))

    def _is_fixed(self, symbol: Symbol) -> bool:
        assert symbol.sign
        named = symbol.sign.letter in self.varying or symbol.sign.family in self.declared
        return symbol.sign.family in self.fixed or (not named and (symbol.declared == "int" or symbol in self.indices))

    def _is_constant(self, symbol: Symbol, outside: Collection[Symbol]) -> bool:
        sign = symbol.sign
        assert sign
        if self._is_fixed(symbol):
            return True
        named = sign.letter in self.varying or sign.family in self.declared
        estimated = any(
            x.sign and x.sign.tex in (rf"\hat{{{sign.tex}}}", rf"\widehat{{{sign.tex}}}") for x, *_ in self.uses
        )
        target = (estimated or sign.tex.endswith(_STARS)) and not sign.is_capital
        return (is_customary(sign) or target) and not symbol.arity and symbol in outside and not named

    def _passes_on(self, symbol: Symbol, arguments: list[Symbol], random: set[Symbol]) -> bool:
        """Whether it is a plain function, whose value is random because its argument is."""
        sign = symbol.sign
        assert sign
        plain = sign.tex.lstrip("\\").isalpha() and not sign.stands_in and sign.family not in self.declared
        return plain and sign.letter not in self.varying and bool(random.intersection(arguments))
