"""From terms to text in the statement language. This file has the signs and the numbers."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from relucheck.language.functions import ENTRYWISE, REDUCTIONS, canonical
from relucheck.language.syntax import unhidden
from relucheck.latex import algebra, binding, relations
from relucheck.latex.binding import Bound
from relucheck.latex.chance import Chance
from relucheck.latex.names import Names, Symbol
from relucheck.latex.parts import EVERY
from relucheck.latex.reach import INDEX_LETTERS
from relucheck.latex.sorts import MATRIX, NUMBER, ROW, VECTOR, Sorts
from relucheck.latex.terms import Opaque, Sign, Term, stand_in, unbracketed
from relucheck.latex.tokens import Fault, ambiguous
from relucheck.latex.values import GIVEN, Need, Value, closed, opened


@dataclass
class Writer:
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
    names: Names = field(default_factory=Names)
    scope: list[Bound] = field(default_factory=list)
    needs: list[Need] = field(default_factory=list)
    axioms: dict[str, None] = field(default_factory=dict)
    """What holds of the arbitrary terms by their meaning."""
    conventions: list[str] = field(default_factory=list)
    side: int = 0
    """It is 1 in a hypothesis and -1 in the conclusion, and 0 where neither a weaker nor a stronger reading is safe."""
    place: str = ""
    guessed: bool = False

    def value(self, term: Term) -> Value:
        """A term that does not fit its sorts becomes an arbitrary one, where a fault of the parser would."""
        count = len(self.needs)
        try:
            return _WRITERS[term.op](self, term)
        except Fault as fault:
            if not term.parts or term.sign or not (self.printed or isinstance(fault, Opaque)):
                raise
            del self.needs[count:]
            return self.arbitrary(term)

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

    def applied(self, sign: Sign, args: list[Value], sort: str) -> Value:
        """A sign at its arguments, and at the bound variables on which it may depend."""
        letters = sign.hides.union(*(self.depends.get(key, ()) for key in (sign.key, sign.key.partition("_")[0])))
        hidden = [bound for bound in self.scope if bound.sign.letter in letters or EVERY in letters]
        args = [*args, *(bound.value for bound in hidden)]
        kinds = (*(arg.sort for arg in args), *(bound.sign.tex for bound in hidden))
        symbol = self.names.of(sign, VECTOR if sort == ROW else sort, kinds)
        symbol.arity, symbol.arbitrary = len(args), symbol.arbitrary or bool(hidden)
        self.chance.note(symbol, [self.names.found(arg.text) for arg in args[sign.indices :]])
        for index in args[: sign.indices]:
            self.chance.indices.update(self.names.found(index.text))
        return Value(self._at(symbol, [arg.text for arg in args]), sort, symbol.sizes)

    def _at(self, symbol: Symbol, args: list[str]) -> str:
        if args and symbol.sizes and self.chance.is_random(symbol):
            return algebra.gathered(self, symbol.sizes, lambda *at: f"{symbol.text}({', '.join([*args, *at])})")
        return f"{symbol.text}({', '.join(args)})" if args else symbol.text

    def bound(self, sign: Sign) -> Bound | None:
        for bound in reversed(self.scope):
            if bound.sign.tex == sign.tex and bound.sign.key == sign.key:
                return bound
        return None


def _sign(writer: Writer, term: Term) -> Value:
    sign = term.sign
    assert sign
    if bound := writer.bound(sign):
        return bound.value
    if sign.name in writer.given and not sign.stands_in and not (sign.indices and sign.letter in writer.entrywise):
        listed = ", ".join(relations.anything(writer, arg) for arg in term.args)
        return Value(f"{sign.name}({listed})" if listed else sign.name, GIVEN)
    args = [Value(writer.number(arg)) if k < sign.indices else writer.value(arg) for k, arg in enumerate(term.args)]
    return algebra.entry(writer, term, args) or writer.applied(sign, args, writer.sorts.of(term) or NUMBER)


def _constant(writer: Writer, term: Term) -> Value:
    if term.text in ("ℝ", "ℤ", "ℕ"):
        raise Fault("a set stands where a number is needed", term.start)
    return Value(term.text)


def _fraction(writer: Writer, term: Term) -> Value:
    top, bottom = writer.value(term.args[0]), writer.number(term.args[1])
    writer.need(bottom, "!=")
    return replace(top, text=f"{closed(top.text)}/{closed(bottom)}")


def _power(writer: Writer, term: Term) -> Value:
    base, exponent = writer.value(term.args[0]), writer.number(term.args[1])
    if base.is_array and (found := algebra.power(writer, term, base, exponent)):
        return found
    text = f"{closed(base.text)}^{closed(exponent)}"
    if re.fullmatch("-[0-9]+", exponent):
        writer.need(base.text, "!=")
    elif re.fullmatch(r"-?[0-9]+/[0-9]*[02468]|-?[0-9]*\.5", exponent):
        writer.need(base.text, ">" if exponent[0] == "-" else ">=")
    elif not exponent.isdigit() and writer.names.found(base.text):
        writer.needs.append(Need(f"{text} == {text}", f"{base.text} > 0"))
    return replace(base, text=text)


def _root(writer: Writer, term: Term) -> Value:
    """A power of a negative number is undefined, so as a power an odd root would narrow a hypothesis."""
    radicand, *degree = map(writer.number, term.args)
    if degree and re.fullmatch("[0-9]*[13579]", degree[0]) and (writer.side >= 0 or writer.printed):
        return Value(f"({writer.call('sign', radicand)}*{writer.call('abs', radicand)}^(1/{degree[0]}))")
    writer.need(radicand, ">=")
    return Value(f"{closed(radicand)}^(1/{closed(degree[0])})" if degree else writer.call("sqrt", radicand))


def _call(writer: Writer, term: Term) -> Value:
    name, known = term.text, canonical(term.text)
    if name == "ind":
        with writer.unsided():
            return Value(writer.call(name, relations.condition(writer, term.args[0])))
    if any(arg.op in relations.CONDITIONS for arg in term.args):
        if writer.printed:
            raise Fault("a condition stands where a number is needed", term.start)
        return Value(writer.call(name, *(relations.anything(writer, arg) for arg in term.args)), GIVEN)
    args = [*map(writer.value, term.args)]
    texts, first = [arg.text for arg in args], args[0]
    if name == "abs" and term.signs == ("|",) and first.sort != NUMBER:
        if writer.printed or first.sort == MATRIX:
            raise Opaque("bars around a vector or a matrix are not read", term.start)
        return Value(f"(|{first.text}|)", GIVEN)  # Bars are refused around a vector, where abs would act on each entry.
    if known in ("max", "min") and not args[1:] and first.sort == NUMBER and term.args[0].op != "listed":
        raise ambiguous(f"{name} of one number", rf"list its arguments, or write \{name}_{{x \in S}}", term.start)
    if known == "trace" and first.sort == MATRIX:
        first.sizes[0].join(first.sizes[1])
    elif (first.sort == MATRIX and known != "relu" and known in ENTRYWISE) or (
        writer.printed and known != "relu" and any(arg.is_array for arg in args)
    ):
        raise Opaque(f"{name} of a vector or a matrix is not read", term.start)
    if known in ("ln", "lg"):
        writer.need(first.text, ">")
        writer.guessed |= name == "log" and not args[1:] and writer.printed
    text = f"{name if term.signs == ('as written',) else writer.built_in(name)}({', '.join(texts)})"
    if known in ENTRYWISE:
        return replace(first, text=text)
    return Value(text, NUMBER if known in {*REDUCTIONS, "dot", "trace"} - {"concat"} else GIVEN)


def _part(writer: Writer, term: Term) -> Value:
    value = writer.value(term.args[0])
    if term.text == "-" or value.sort == MATRIX:
        raise Opaque("the negative part has two signs in use, and that of a matrix is not read", term.start)
    return replace(value, text=writer.call("relu", value.text))


def _cases(writer: Writer, term: Term) -> Value:
    """The first case that applies gives the value. Each case is computed everywhere, so it must exist everywhere."""
    count, earlier, addends = len(writer.needs), list[str](), list[str]()
    for k in range(0, len(term.args), 2):
        with writer.unsided():
            own = [f"({relations.condition(writer, arg)})" for arg in term.args[k + 1 : k + 2]]
        condition = " and ".join([*(f"not {text}" for text in earlier), *own]) or "true"
        addends.append(f"{writer.call('ind', condition)}*{closed(writer.number(term.args[k]))}")
        earlier += own
    if writer.needs[count:]:
        raise Opaque("a case that is not defined everywhere is not read", term.start)
    if len(term.args) % 2 == 0:
        rest = " and ".join(f"not {text}" for text in earlier)
        addends.append(f"{writer.call('ind', rest)}*{writer.arbitrary(term, 'otherwise', NUMBER).text}")
    return Value(f"({' + '.join(addends)})")


def _round(writer: Writer, term: Term) -> Value:
    if term.args[0].op in relations.CONDITIONS:
        return Value(f"({relations.anything(writer, term.args[0])})", GIVEN)
    value = writer.value(term.args[0])
    return replace(value, text=closed(value.text))


def _listed(writer: Writer, term: Term) -> Value:
    return Value(", ".join(relations.anything(writer, arg) for arg in term.args).join(term.text), GIVEN)


def _entry(writer: Writer, term: Term) -> Value:
    return Value(f"{writer.value(term.args[0]).text}[{relations.anything(writer, term.args[1])}]", GIVEN)


def _unread(writer: Writer, term: Term) -> Value:
    if term.op == "order":
        raise Opaque("an order of growth is read only as a term of one side", term.start)
    raise Fault("a condition or a set stands where a number is needed", term.start)


_WRITERS: dict[str, Callable[[Writer, Term], Value]] = {
    **dict.fromkeys([*relations.CONDITIONS, "order"], _unread),
    **dict.fromkeys(("sum", "prod", "sup", "inf", "max", "min", "integral"), lambda *args: binding.binder(*args)),
    **dict.fromkeys(("expect", "prob", "variance"), lambda *args: binding.moment(*args)),
    **{
        op: (lambda writer, term: getattr(algebra, term.op)(writer, term))
        for op in ("add", "product", "hadamard", "inner", "norm", "transposed")
    },
    **{"sign": _sign, "constant": _constant, "fraction": _fraction, "power": _power, "root": _root, "call": _call},
    **{"part": _part, "cases": _cases, "round": _round, "listed": _listed, "entry": _entry},
    "number": lambda writer, term: Value(term.text),
    "binomial": lambda writer, term: Value(writer.call("binomial", *map(writer.number, term.args))),
    "limit": lambda *args: binding.limit(*args),
    "size": lambda *args: binding.size(*args),
}
