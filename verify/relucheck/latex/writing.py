"""From terms to text in the statement language. This file has the signs and the numbers."""

import re
from collections.abc import Callable
from dataclasses import replace

from relucheck.language.functions import ENTRYWISE, REDUCTIONS, canonical
from relucheck.latex import algebra, binding, relations
from relucheck.latex.sorts import MATRIX, NUMBER
from relucheck.latex.terms import Opaque, Term
from relucheck.latex.tokens import Fault, ambiguous
from relucheck.latex.values import GIVEN, Need, Value, closed
from relucheck.latex.writer import Writer


class Translator(Writer):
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

    def condition(self, term: Term) -> str:
        return relations.condition(self, term)

    def container(self, term: Term, member: Value, smaller: int) -> str:
        return relations.container(self, term, member, smaller)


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
    **dict.fromkeys(("sum", "prod", "sup", "inf", "max", "min", "integral"), binding.binder),
    **dict.fromkeys(("expect", "prob", "variance"), binding.moment),
    **{"add": algebra.add, "product": algebra.product, "hadamard": algebra.hadamard},
    **{"inner": algebra.inner, "norm": algebra.norm, "transposed": algebra.transposed},
    **{"sign": _sign, "constant": _constant, "fraction": _fraction, "power": _power, "root": _root, "call": _call},
    **{"part": _part, "cases": _cases, "round": _round, "listed": _listed, "entry": _entry},
    "number": lambda writer, term: Value(term.text),
    "binomial": lambda writer, term: Value(writer.call("binomial", *map(writer.number, term.args))),
    "limit": binding.limit,
    "size": binding.size,
}
