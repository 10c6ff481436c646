"""The text of binders. A set that is not read is listed by an arbitrary function."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from relucheck.latex import algebra
from relucheck.latex.binders import WHOLE_LETTERS
from relucheck.latex.parts import EVERY, letters, spelling
from relucheck.latex.sorts import NUMBER, VECTOR
from relucheck.latex.terms import MEASURED, UNSEEN, Opaque, Sign, Term, walk
from relucheck.latex.values import Need, Value, closed, opened
from relucheck.latex.writer import Bound, Writer

_ESTIMATE = re.compile(r"\\(?:wide)?(?:hat|tilde|bar|overline)")
"""Such a sign often depends on the size of a sample, and does not show it."""
_SERIES = ("sum", "prod")


@dataclass
class Frame:
    clauses: str = ""
    guards: list[str] = field(default_factory=list)
    needs: list[Need] = field(default_factory=list)
    finite: bool = True
    weight: str = ""


@contextmanager
def frame(writer: Writer, term: Term) -> Iterator[Frame]:
    """Bind the variables of a binder. Afterwards the frame holds what its body needs."""
    depth, outer, found = len(writer.scope), writer.needs, Frame()
    try:
        _bind(writer, term, found)
        writer.needs = found.needs
        yield found
    finally:
        writer.needs = outer
        del writer.scope[depth:]


def _variable(writer: Writer, sign: Sign) -> str:
    """The placeholder of a bound variable. One that is nested in its namesake gets another."""
    return writer.names.named(
        ("bound", sign.name, sum(bound.sign.name == sign.name for bound in writer.scope)), sign.name
    ).text


def _bind(writer: Writer, term: Term, found: Frame) -> None:
    ranges, conditions = [x for x in term.args[1:] if x.op == "range"], [x for x in term.args[1:] if x.op != "range"]
    quantifies = term.op in ("all", "any")
    spans = all(each.args[1:] and each.args[1].op == "span" for each in ranges)
    if MEASURED in term.signs:
        _bind_measured(writer, term, found)
        return
    if conditions and not quantifies and not (term.op == "sum" and spans):
        _bind_jointly(writer, term, ranges, conditions, found)
        return
    for each in ranges:
        variable, sign = each.args[0], each.args[0].sign
        assert sign
        name, sort = _variable(writer, sign), writer.sorts.of(variable) or NUMBER
        value = Value(name, sort, writer.names.sizes_of(sign.family, sort))
        domain, last = _domain(writer, term, each, value, found)
        if not domain:
            plain = sign.tex if term.op in _SERIES else sign.tex.rstrip("' ")
            key = spelling(each.args[1].parts) if each.args[1:] else rf"\text{{the range of }} {plain}"
            hides = letters(each.args[1].parts) if each.args[1:] else frozenset()
            value, domain = member(writer, key, hides, name, variable), _positions(writer, term, key, hides)
        writer.scope.append(Bound(sign, value, last, UNSEEN in term.signs))
        found.clauses += f" for {name} in {domain}"
    with writer.unsided():
        found.guards += [closed(writer.condition(condition)) for condition in conditions]


def _domain(writer: Writer, term: Term, each: Term, value: Value, found: Frame) -> tuple[str, str]:
    """The set of a variable if it is read, and its last member if it counts from 1."""
    sign, strongest = each.args[0].sign, writer.side * (1 if term.op == "all" else -1 if term.op == "any" else 0)
    assert sign
    if not each.args[1:]:
        if term.op in _SERIES and (size := _entries_of(writer, term, sign)):
            return f"1..{size}", size
        counts = sign.letter in WHOLE_LETTERS or any(
            x.sign and sign.letter in letters(x.parts[0].below or ()) for x in walk(term.args[0]) if x.parts
        )
        if term.op not in ("all", "any") or (not strongest and writer.printed):
            return "", ""
        return "ℤ" if counts and value.sort == NUMBER and (strongest > 0 or not writer.printed) else algebra.space_of(
            value.sizes
        ), ""
    domain = each.args[1]
    if domain.op == "set" or (term.op in _SERIES and domain.op not in ("span", "listed", "given")):
        if domain.op != "set" or term.op == "integral":
            raise Opaque("this range is not read", term.start)
        return "", ""
    if domain.op == "listed" and (
        (term.op in _SERIES and not all(arg.op in ("number", "add") for arg in domain.args)) or value.is_array
    ):
        raise Opaque("this range is not read", term.start)
    if writer.printed and value.is_array != (domain.op == "box"):
        raise Opaque(f"a {value.sort} cannot be in this set", term.start)
    if domain.op == "box" and domain.args[0].op not in ("space", "interval", "given"):
        return "", ""
    text = writer.container(domain, value, strongest)
    found.finite &= domain.op in ("span", "listed") and not text.endswith("inf")
    if domain.op != "span":
        return text, ""
    low, high = map(writer.number, domain.args)
    is_outer = not writer.scope and writer.side < 0
    if writer.printed and writer.concludes:  # The limit of an inner sum counts too, unless a bound variable is in it.
        bound = {symbol for each in writer.scope for symbol in writer.names.found(each.value.text)}
        is_outer |= all(x.sign and not x.arity and x not in bound for x in writer.names.found(high))
    if is_outer and writer.names.found(high) and term.op not in ("all", "any"):
        single = len(writer.names.found(high)) == 1 and closed(high) == high and low.isdigit()
        if single or (writer.printed and not writer.scope and writer.side < 0):
            empty = str(int(low) - 1) if low.isdigit() else f"{low} - 1"
            writer.conventions.append(f"{high} >= {low if single or term.op not in _SERIES else empty}")
    return text, high * (low == "1")


def _entries_of(writer: Writer, term: Term, index: Sign) -> str:
    """The length of the vector whose entries a sum without limits runs through."""
    for each in walk(term.args[0]):
        sign = each.sign
        entry = sign and sign.indices == len(each.args) == 1 and each.args[0].sign == index
        if sign and entry and writer.sorts.known.get(sign.whole) == VECTOR and writer.sorts.of(each) == NUMBER:
            return writer.names.sizes_of(sign.whole, VECTOR)[0].symbol.text
    return ""


def _name(key: str) -> str:
    return "_".join(
        re.findall(r"(?<![\\A-Za-z])[A-Za-z](?![A-Za-z])|(?<=\\)(?:Theta|Omega|Delta|Lambda|Gamma|Pi)", key)[:2]
    )


def member(writer: Writer, key: str, hides: frozenset[str], position: str, variable: Term) -> Value:
    """The member of a set at a position in its list."""
    family = variable.sign.family if variable.sign else key
    sort = writer.sorts.of(variable) or NUMBER
    sign = Sign(f"in_{_name(key) or 'set'}", rf"\text{{a member of }} {key}", family, key, "", hides, 1, stands_in=True)
    return writer.applied(sign, [Value(position)], sort, own=not hides)


def _positions(writer: Writer, term: Term, key: str, hides: frozenset[str]) -> str:
    """The positions in the list of a set. A sum takes each member once."""
    return f"1..{count(writer, key, hides, term)}" if term.op in _SERIES else "ℝ"


def count(writer: Writer, key: str, hides: frozenset[str], term: Term | None = None) -> str:
    """The size of a set, which is a whole number if a sum runs through it."""
    if term and writer.chance.depth and hides & writer.chance.varying:
        raise Opaque("a sum over a random set is not read", term.start)
    sign = Sign(f"size_{_name(key) or 'set'}", f"| {key} |", f"| {key} |", f"| {key} |", "", hides, stands_in=True)
    text = writer.applied(sign, [], NUMBER).text
    symbol = writer.names.found(text)[0]
    if symbol.arity:
        return writer.call("floor" if term else "abs", text)
    symbol.declared = "int" if term else symbol.declared
    writer.axioms[f"{text} >= 0"] = None
    return text


def size(writer: Writer, term: Term) -> Value:
    row = term.parts[0].rows[0]
    return Value(count(writer, spelling(row), letters(row)))


def _bind_jointly(writer: Writer, term: Term, ranges: list[Term], conditions: list[Term], found: Frame) -> None:
    """Variables under conditions run through one list, whose members all meet those conditions."""
    signs = [each.args[0].sign for each in ranges if each.args[0].sign]
    name, closed_off = _variable(writer, signs[0]), not writer.scope
    hides = letters([part for arg in term.args[1:] for each in walk(arg) for part in each.parts])
    hides -= {sign.letter for sign in signs} - {bound.sign.letter for bound in writer.scope}
    values = [
        member(writer, f"{term.text} {sign.tex}", hides, name, each.args[0])
        for sign, each in zip(signs, ranges, strict=True)
    ]
    domain = _positions(writer, term, term.text, hides)
    found.clauses, found.finite = f" for {name} in {domain}", term.op in _SERIES
    writer.scope += [Bound(sign, value, "", UNSEEN in term.signs) for sign, value in zip(signs, values, strict=True)]
    if closed_off and writer.side < 0:
        outer, writer.needs = writer.needs, []
        within = [Term("member", "", each.args) for each in ranges if each.args[1:] and each.args[1].op != "set"]
        with writer.unsided():
            facts = [writer.condition(condition) for condition in (*within, *conditions)]
        writer.conventions += [f"all({fact}{found.clauses})" for fact in facts]
        writer.needs = outer


def _bind_measured(writer: Writer, term: Term, found: Frame) -> None:
    """Finitely many integrals with respect to any sigma-finite measures are integrals over [0, 1] with weights."""
    (variable, domain), measure = term.args[1].args, term.args[2].parts
    sign = variable.sign
    assert sign
    key = spelling(domain.parts) or rf"\text{{the range of }} {sign.tex}"
    name, tex = _variable(writer, sign), rf"\text{{the weight of }} {spelling(measure) or 'd'} \text{{ on }} {key}"
    hides, closed_off = letters(domain.parts), not writer.scope
    weight = Sign("weight", tex, tex, tex, "", hides | letters(measure), 1, stands_in=True)
    found.weight = writer.call("abs", writer.applied(weight, [Value(name)], NUMBER, own=not weight.hides).text)
    found.clauses, found.finite = f" for {name} in [0, 1]", False
    writer.scope.append(Bound(sign, member(writer, key, hides, name, variable), "", UNSEEN in term.signs))
    if closed_off and writer.side < 0 and (domain.args[0] if domain.op == "box" else domain).op == "interval":
        with writer.unsided():
            within = writer.condition(Term("member", "", (variable, domain)))
        writer.conventions.append(f"all({within}{found.clauses})")


def _exists(writer: Writer, text: str, found: Frame, converges: bool) -> None:
    """Note that the term must exist. One without arbitrary functions is left to the prover, since it may not."""
    converges = converges or any(need.converges for need in found.needs)
    arbitrary = "expect(" in text or any(symbol.arity for symbol in writer.names.found(text))
    if arbitrary if converges else found.needs:
        writer.needs.append(Need(f"{text} == {text}", converges=converges))


def binder(writer: Writer, term: Term) -> Value:
    with frame(writer, term) as found, writer.unsided():
        body = writer.value(term.args[0])
        if (body.is_array and term.op not in ("sum", "integral")) or (found.guards and found.needs):
            raise Opaque(f"this {term.op} is not read", term.start)
    factor = f"{writer.call('ind', ' and '.join(found.guards))}*" * bool(found.guards)
    factor += f"{found.weight}*" * bool(found.weight)

    def whole(text: str) -> str:
        return writer.call(term.op, f"{factor}{closed(text) if factor else opened(text)}{found.clauses}")

    text = writer.gathered(body.sizes, lambda *k: whole(algebra.at(body, *k))) if body.is_array else whole(body.text)
    _exists(writer, text, found, not found.finite or "ℝ" in found.clauses)
    return replace(body, text=text)


def limit(writer: Writer, term: Term) -> Value:
    body, (variable,), point = term.args[0], term.args[1].args, writer.number(term.args[2])
    sign, outer, found = variable.sign, writer.needs, Frame()
    assert sign
    lowered = any(
        each.sign and variable.sign in [x.sign for x in each.args[: each.sign.indices]] for each in walk(body)
    )
    kind = "int" if "inf" in point and (lowered or sign.letter in WHOLE_LETTERS | {*"NMKT"}) else "real"
    symbol = writer.names.named(("limit", sign.name, kind, len(writer.scope)), sign.name)
    symbol.declared, writer.needs = kind, found.needs
    writer.scope.append(Bound(sign, Value(symbol.text)))
    estimates = {x.sign.key for x in walk(body) if x.sign and _ESTIMATE.match(x.sign.tex) and kind == "int"}
    writer.depends |= {key: writer.depends.get(key, frozenset()) | {sign.letter} for key in estimates}
    try:
        with writer.unsided():
            inner = writer.value(body)
    finally:
        writer.needs = outer
        writer.scope.pop()
    if inner.is_array or writer.sorts.of(variable) not in (None, NUMBER):
        raise Opaque("this limit is not read", term.start)
    text = writer.call("limit", inner.text, symbol.text, point, *[term.text] * bool(term.text))
    _exists(writer, text, found, True)
    return Value(text)


def moment(writer: Writer, term: Term) -> Value:
    """The statement language has one law. A mean under another, or under one that varies, is an arbitrary term."""
    chance, (body, law), outer, found = writer.chance, term.args, writer.needs, Frame()
    named = letters(law.parts)
    if term.text != chance.law or any(bound.sign.letter in named or EVERY in named for bound in writer.scope):
        value = writer.arbitrary(term, {"expect": "E", "prob": "Pr", "variance": "Var"}[term.op])
        if term.op == "prob" and not writer.scope:
            writer.axioms[f"0 <= {value.text} <= 1"] = None
        return value
    chance.depth, writer.needs = chance.depth + 1, found.needs
    try:
        with writer.unsided():
            value = Value(writer.condition(body)) if term.op == "prob" else writer.value(body)
    finally:
        chance.depth, writer.needs = chance.depth - 1, outer
    if (value.is_array and term.op == "variance") or not any(symbol.sign for symbol in writer.names.found(value.text)):
        raise Opaque("this mean is not read", term.start)
    chance.varying |= set(law.signs)
    chance.means.append(writer.names.found(value.text))
    text = writer.call(term.op, value.text)
    if term.op != "prob" or found.needs:
        writer.needs.append(Need(f"{text} == {text}", converges=True))
    return replace(value, text=text)
