"""Sums and products of numbers, vectors and matrices, and their norms. Factors that are no numbers keep their order."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from relucheck.latex.names import Size
from relucheck.latex.parts import Part, letters, spelling
from relucheck.latex.sorts import MATRIX, NUMBER, ROW, VECTOR
from relucheck.latex.terms import Opaque, Sign, Term, is_normed, is_zero, unbracketed, walk
from relucheck.latex.tokens import Fault
from relucheck.latex.values import GIVEN, Value, closed, operand, outside
from relucheck.latex.writer import Writer

_NORMS = {
    **{(VECTOR, index): name for index, name in {"1": "norm1", "2": "norm2", "inf": "norminf", "p": "norm"}.items()},
    **{(MATRIX, index): name for index, name in {"2": "opnorm", "op": "opnorm", "F": "frobenius"}.items()},
}
_OF_NO_SAMPLE = re.compile(r"(?:[LCH]\^|L_|\\psi|\\sup|\\math)(?!.*(?:_\{[nmtS]\}|hat)).*")
"""The indices of norms that are not random, as the empirical one is."""
_MAX_POWER = 4
_VARYING = {*"fghuvwxyzFXYZϕφψ"}


def at(value: Value, *indices: str) -> str:
    """An entry. That of a list `[TERM for j in ...]` is its term."""
    found = re.fullmatch(r"\[(.*) for (\w+) in 0\.\.\w+ - 1\]", value.text)
    if found and outside(value.text) == "\0" and len(indices) == 1:
        return closed(found[1].replace(found[2], indices[0]))
    return f"{closed(value.text)}[{', '.join(indices)}]"


def alike(writer: Writer, terms: tuple[Term, ...], compared: bool = False) -> list[Value]:
    """The values of terms that are added or compared. A 0 among vectors or matrices is one of them."""
    values = [*map(writer.value, terms)]
    first = next((value for value in values if value.is_array), None)
    for k, value in enumerate(values if first else ()):
        assert first
        if is_zero(terms[k]) and not compared:
            values[k] = replace(first, text=f"0*{closed(first.text)}")
        elif value.sort == first.sort:
            for size, other in zip(first.sizes, value.sizes, strict=True):
                size.join(other)
        elif value.is_array or (
            value.sort == NUMBER and not (first.sort == VECTOR and (compared or not writer.printed))
        ):
            if not (writer.printed and terms[k].parts and value.sort != GIVEN and not compared):
                raise Fault(f"a {value.sort} meets a {first.sort}", terms[k].start)
            values[k] = writer.arbitrary(terms[k], sort=first.sort)
            for size, other in zip(first.sizes, values[k].sizes, strict=True):
                size.join(other)
    return values


def _common(values: list[Value], text: str) -> Value:
    first = next((value for value in values if value.is_array), None)
    return (
        replace(first, text=text) if first else Value(text, GIVEN if any(x.sort == GIVEN for x in values) else NUMBER)
    )


def add(writer: Writer, term: Term) -> Value:
    values = alike(writer, term.args)
    if "±" in term.signs:
        raise Opaque("this sign is not read", term.start)
    texts = [closed(x.text) if re.search(" [-+] ", outside(x.text)) else x.text for x in values]
    rest = (f" {sign} {text}" for sign, text in zip(term.signs[1:], texts[1:], strict=True))
    return _common(values, term.signs[0] + texts[0] + "".join(rest))


def product(writer: Writer, term: Term) -> Value:
    if distributed := _distributed(writer, term):
        return writer.value(distributed)
    factors = list(zip(term.signs, map(writer.value, term.args), strict=True))
    arrays = [(sign, value) for sign, value in factors if value.is_array]
    if any(sign == "/" for sign, _ in arrays) or (any(sign == "x" for sign, _ in arrays[1:]) and writer.printed):
        raise Opaque("this product of vectors or matrices is not read", term.start)
    if arrays[1:] and writer.printed | ([x.sort for _, x in arrays] != [VECTOR] * len(arrays) or arrays[1][0] == "."):
        numbers = [(sign, value) for sign, value in factors if not value.is_array]
        found = [("", value) for value in _multiplied(writer, term, arrays)]
        factors = [*numbers, *found] if not numbers or numbers[0][0] != "/" else [*found, *numbers]
    text = ""
    for sign, value in factors:
        if sign == "/":
            writer.need(value.text, "!=")
        later = "/" if sign == "/" else "*" * bool(text)
        text += later + (
            closed(value.text) if sign == "/" and "*" in outside(value.text) else operand(value.text, bool(later))
        )
    return _common([value for _, value in factors], text)


def is_identity(writer: Writer, term: Term) -> bool:
    sign = term.sign
    plain = (
        sign is not None
        and re.fullmatch(r"(?:I|\\mathbf\{I\})(?:_\{[dnmpk]\})?", sign.tex)
        and sign.name not in writer.given
    )
    return bool(plain and sign and "(" not in sign.key and writer.sorts.of(term) == MATRIX)


def _distributed(writer: Writer, term: Term) -> Term | None:
    """The product without the identity matrix, where it has other vectors or matrices."""
    arrays = [k for k, arg in enumerate(term.args) if writer.sorts.of(arg) not in (None, NUMBER)]
    for k in arrays if arrays[1:] else ():
        inner = unbracketed(term.args[k])
        if is_identity(writer, inner):
            writer.guessed = True
            return Term(
                "product", "", (*term.args[:k], *term.args[k + 1 :]), ("", *(term.signs[:k] + term.signs[k + 1 :])[1:])
            )
        if inner.op == "add" and any(is_identity(writer, arg) for arg in inner.args):
            products = (
                replace(term, args=(*term.args[:k], Term("round", "", (arg,)), *term.args[k + 1 :]), parts=())
                for arg in inner.args
            )
            return Term("round", "", (Term("add", "", tuple(products), inner.signs),))
    return None


def _multiplied(writer: Writer, term: Term, arrays: list[tuple[str, Value]]) -> list[Value]:
    """The factors that are left when the inner products are taken: numbers, and at most one vector or matrix."""
    if [value.sort for _, value in arrays] == [VECTOR, VECTOR] and arrays[1][0] == ".":
        return [_dot(writer, arrays[0][1], arrays[1][1])]
    numbers, stack = list[Value](), list[Value]()
    for _, value in arrays:
        while value.sort == VECTOR and stack and stack[-1].sort == MATRIX:
            value = _times(writer, term, stack.pop(), value)
        if value.sort == VECTOR and stack and stack[-1].sort == ROW:
            numbers.append(_dot(writer, stack.pop(), value))
        else:
            stack.append(value)
    return [*numbers, *([reduce(lambda a, b: _times(writer, term, a, b), stack)] if stack else [])]


def _dot(writer: Writer, left: Value, right: Value) -> Value:
    left.sizes[0].join(right.sizes[0])
    return Value(writer.call("dot", left.text, right.text))


def _times(writer: Writer, term: Term, left: Value, right: Value) -> Value:
    if (left.sort, right.sort) == (VECTOR, ROW):
        return Value(writer.call("outer", left.text, right.text), MATRIX, (*left.sizes, *right.sizes))
    sort = {(MATRIX, VECTOR): VECTOR, (MATRIX, MATRIX): MATRIX, (ROW, MATRIX): ROW}.get((left.sort, right.sort))
    if not sort:
        raise Opaque(f"a {left.sort} cannot be multiplied by a {right.sort}", term.start)
    left.sizes[-1].join(right.sizes[0])
    return Value(f"{closed(left.text)} @ {closed(right.text)}", sort, (*left.sizes[:-1], *right.sizes[1:]))


def power(writer: Writer, term: Term, base: Value, exponent: str) -> Value | None:
    """A power of a vector or a matrix, or None if it acts entry by entry."""
    if base.sort == MATRIX and exponent.isdigit() and 1 <= int(exponent) <= _MAX_POWER and exponent != "1":
        return reduce(lambda a, b: _times(writer, term, a, b), [base] * int(exponent))
    signs = [each.sign for each in walk(term.args[0]) if each.sign and writer.sorts.of(each) != NUMBER]
    if base.sort == VECTOR and all(sign.tex in writer.entrywise for sign in signs):
        return None
    raise Opaque(f"this power of a {base.sort} is not read", term.start)


def transposed(writer: Writer, term: Term) -> Value:
    value = writer.value(term.args[0])
    if value.sort in (MATRIX, GIVEN):
        return Value(writer.call("transpose", value.text), value.sort, value.sizes[::-1])
    if value.sort == NUMBER:
        raise Fault("a number has no transpose: declare T if it is an exponent", term.start)
    return replace(value, sort=ROW if value.sort == VECTOR else VECTOR)


def hadamard(writer: Writer, term: Term) -> Value:
    values = alike(writer, term.args)
    reaches = any(arg.op == "product" and MATRIX in map(writer.sorts.of, arg.args) for arg in term.args)
    if reaches or not all(value.is_array for value in values):
        raise Opaque("this product entry by entry is not read", term.start)
    return replace(values[0], text=writer.gathered(values[0].sizes, lambda *k: "*".join(at(x, *k) for x in values)))


def inner(writer: Writer, term: Term) -> Value:
    if term.text:
        return _dot(writer, *(_embedded(writer, arg, term.parts[-1]) for arg in term.args))
    left, right = alike(writer, term.args)
    if GIVEN in (left.sort, right.sort):
        return Value(writer.call("dot", left.text, right.text))
    if left.sort == right.sort == MATRIX:
        return Value(writer.call("trace", f"{writer.call('transpose', left.text)} @ {closed(right.text)}"))
    if not (left.is_array and right.is_array):
        raise Opaque("this inner product is not read", term.start)
    return _dot(writer, left, right)


def _in_space(writer: Writer, term: Term) -> Value:
    """What stands in a norm of functions. A factor that may be a function too cannot be taken out of it."""
    value = writer.value(term)
    for factor in (arg for each in _linear_parts(term) if each.op in ("product", "fraction") for arg in each.args):
        signs = (x.sign and (x.args[x.sign.indices :] or x.sign.letter in _VARYING) for x in _linear_parts(factor))
        if any(signs) and writer.sorts.of(factor) in (None, NUMBER):
            return writer.arbitrary(term, sort=value.sort)
    return value


def _linear_parts(term: Term) -> Iterator[Term]:
    yield term
    yield from () if term.sign or term.op in ("norm", "inner") else (x for y in term.args for x in _linear_parts(y))


def _embedded(writer: Writer, term: Term, brackets: Part) -> Value:
    """On finitely many vectors, each inner product is the Euclidean one after a linear map."""
    value, index = _in_space(writer, term), brackets.below or ()
    if value.sort != VECTOR:
        raise Opaque("this inner product is not read", brackets.start)
    tex = rf"\text{{a square root of }} \langle \cdot, \cdot \rangle_{{{spelling(index)}}}"
    root = Sign("root", tex, tex, tex, "", letters(index), stands_in=True)
    return _times(writer, term, writer.applied(root, [], MATRIX), value)


def norm(writer: Writer, term: Term) -> Value:
    below = spelling(term.parts[-1].below or ())
    if below in writer.hilbert:
        return Value(writer.call("norm2", _embedded(writer, term.args[0], term.parts[-1]).text))
    of_functions = is_normed(below) or term.text.startswith("of")
    value = _in_space(writer, term.args[0]) if of_functions else writer.value(term.args[0])
    sort = {ROW: VECTOR, GIVEN: VECTOR}.get(value.sort, value.sort)
    index = term.text or "2" * (writer.euclidean and sort == VECTOR)
    if sort == MATRIX and any(
        x.sign and x.sign.family in {*writer.chance.declared} & writer.sorts.guessed for x in walk(term)
    ):
        raise Opaque("this may be the norm of a random variable", term.start)
    if name := _NORMS.get((sort, index)) or (value.sort == GIVEN and _NORMS.get((MATRIX, index))):
        writer.guessed |= index != term.text
        orders = [*map(writer.number, term.args[1:])]
        for order in orders:
            writer.need(order, ">")
        return Value(writer.call(name, value.text, *orders))
    if value.sort == GIVEN or (value.sort == NUMBER and not writer.printed and not index.startswith("of")):
        raise Fault(r"a norm can be read in two ways: give it the index 1, 2 or \infty", term.start)
    return _arbitrary_norm(writer, term, value)


def _arbitrary_norm(writer: Writer, term: Term, value: Value) -> Value:
    """A function that is not negative. With a known index, or none, it has the properties of a seminorm."""
    part = term.parts[-1]
    below = spelling(part.below or ())
    tex, label = (
        r"\| \cdot \|" + f"_{{{below}}}" * bool(below),
        re.sub(r"\\|\W", "", below.replace("*", "dual"), flags=re.ASCII),
    )
    sign = Sign(f"norm_{label or 'any'}", tex, tex, tex, "", letters(part.below or ()), stands_in=True)
    plain = below in ("", "*", r"\ast", r"\star", "1", "2", r"\infty")
    varies = any(bound.sign.letter in sign.hides or (bound.unseen and not plain) for bound in writer.scope)
    if value.is_array and (plain or is_normed(below)) and not varies:
        u, v, t = (writer.names.named(("axiom", name), name).text for name in "uvt")
        at_u, at_v, at_sum, at_multiple = (
            writer.applied(sign, [replace(value, text=x)], NUMBER, own=True).text
            for x in (u, v, f"{u} + {v}", f"{t}*{u}")
        )
        space = space_of(value.sizes)
        writer.axioms[f"all({at_u} >= 0 for {u} in {space})"] = None
        writer.axioms[f"all({at_sum} <= {at_u} + {at_v} for {u} in {space} for {v} in {space})"] = None
        writer.axioms[f"all({at_multiple} == {writer.call('abs', t)}*{at_u} for {t} in ℝ for {u} in {space})"] = None
        if value.sort == MATRIX and not below and writer.euclidean:  # It is the spectral norm, or that of Frobenius.
            writer.axioms[f"all({writer.call('opnorm', u)} <= {at_u} for {u} in {space})"] = None
        found = writer.applied(sign, [value], NUMBER, own=True).text
        writer.chance.fixed.update([tex] * (plain or bool(_OF_NO_SAMPLE.fullmatch(below))))
        return Value(found)
    return Value(writer.call("abs", writer.applied(sign, [value], NUMBER).text))


def space_of(sizes: tuple[Size, ...]) -> str:
    texts = ", ".join(size.symbol.text for size in sizes)
    return "ℝ" if not sizes else f"ℝ^({texts})" if sizes[1:] else f"ℝ^{texts}"


def entry(writer: Writer, term: Term, indices: list[Value]) -> Value | None:
    """`x_i` as an entry of x, where it is known to be a number, and i is known to be a position."""
    sign = term.sign
    assert sign
    sort = writer.sorts.known.get(sign.whole)
    if (sort, len(indices)) not in ((VECTOR, 1), (MATRIX, 2)) or writer.sorts.of(term) != NUMBER:
        return None
    whole = Sign(sign.name, sign.whole, sign.whole, sign.whole, sign.letter, frozenset([sign.letter]))
    sizes = writer.names.sizes_of(whole.family, sort or "")
    ends = {bound.value.text: bound.entries for bound in writer.scope}
    for index, size in zip(indices, sizes, strict=True):
        value = size.root.value
        fixed = index.text.isdigit() and value.isdigit() and 1 <= int(index.text) <= int(value)
        if not (
            fixed or (ends.get(index.text) and writer.names.sized(ends[index.text]) == (value or size.root.symbol.text))
        ):
            return None
    vector = _whole(writer, whole, sort or "")
    return Value(
        f"{vector.text}[{', '.join(str(int(x.text) - 1) if x.text.isdigit() else f'{x.text} - 1' for x in indices)}]"
    )


def _whole(writer: Writer, sign: Sign, sort: str) -> Value:
    bound = writer.bound(sign)
    return bound.value if bound else writer.applied(sign, [], sort)
