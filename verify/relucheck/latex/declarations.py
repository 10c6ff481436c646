"""The declarations that a reading needs, and which of its names say less than the author's signs."""

from collections.abc import Collection, Iterable

from relucheck.latex import algebra
from relucheck.latex.names import Symbol
from relucheck.latex.writer import Writer

_ANY_FUNCTION = set("abcfghpquvwxyzXYZ")


def declarations(writer: Writer, texts: list[str], integers: Collection[str], stated: Collection[Symbol]) -> list[str]:
    """One line for each type. The numbers that are `stated` in the user's hypotheses are declared by those."""
    names, lines, definitions = writer.names, dict[str, list[str]](), list[str]()
    symbols = dict.fromkeys(symbol for text in texts for symbol in names.found(text))
    own = [symbol for symbol in symbols if symbol.declared != "itself" or writer.chance.is_random(symbol)]
    sizes = [names.sized(size.symbol.text) for symbol in own for size in symbol.sizes]
    lengths = dict.fromkeys(symbol for text in sizes for symbol in names.found(text))
    for symbol in {**lengths, **symbols}:
        random = "random " * writer.chance.is_random(symbol)
        if symbol in names.sizes or symbol.text in sizes:
            kind = "int >= 1"
        elif symbol.arity:
            kind = f"{random}function"
            if symbol.sizes and not random:
                symbol, definition = _by_entries(writer, symbol)
                definitions.append(names.sized(definition))
        elif (symbol.declared == "itself" and not random and symbol not in lengths) or not (
            symbol.sign or symbol.declared
        ):
            continue
        elif symbol.sizes:
            kind = f"{random}in {names.sized(algebra.space_of(symbol.sizes))}"
        else:
            whole = symbol.declared == "int" or symbol in lengths or (symbol.sign and symbol.sign.family in integers)
            kind = random.strip() or ("int" if whole else "real" * (symbol not in stated))
        lines.setdefault(kind, []).append(symbol.text)
    order = sorted(filter(None, lines), key=lambda kind: (not kind.startswith("int"), " in " in f" {kind}"))
    return [*(f"{', '.join(lines[kind])} {kind}" for kind in order), *definitions]


def _by_entries(writer: Writer, symbol: Symbol) -> tuple[Symbol, str]:
    """A function with vectors or matrices as values is defined by an arbitrary function that gives their entries."""
    entries = writer.names.new(symbol.wish.replace("'", "") + "_entry")
    parameters = [writer.names.named(("parameter", k), f"_{k + 1}").text for k in range(symbol.arity)]
    body = writer.gathered(symbol.sizes, lambda *at: f"{entries.text}({', '.join([*parameters, *at])})")
    return entries, f"{symbol.text}({', '.join(parameters)}) := {body}"


def is_arbitrary(symbol: Symbol, symbols: Iterable[Symbol], stated: Collection[Symbol]) -> bool:
    r"""Whether the sign may mean more than its name does, as `\zeta(2)` may, and `\bar x` beside `x_i`."""
    sign = symbol.sign
    assert sign
    if symbol.arbitrary or (symbol.arity and sign.letter not in _ANY_FUNCTION and symbol not in stated):
        return True
    kin = [other for other in symbols if other is not symbol and other.sign and other.sign.letter == sign.letter]
    plain = sign.tex.replace("'", "").partition("_")[0].lstrip("\\").isalpha() and "^" not in sign.key
    unlike = any(
        (other.arity, other.sort) != (symbol.arity, symbol.sort) or (symbol.arity and other.arity) for other in kin
    )
    return (
        unlike
        or (not plain and bool(kin))
        or sign.letter in ("e", "I", "1")
        or (len(sign.letter) > 1 and symbol not in stated)
    )
