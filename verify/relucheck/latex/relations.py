"""The text of conditions and sets. Where two readings are in use, a hypothesis gets the weaker one."""

from dataclasses import replace
from itertools import pairwise

from relucheck.latex import algebra, binding, orders
from relucheck.latex.parts import letters
from relucheck.latex.sorts import MATRIX, VECTOR
from relucheck.latex.terms import Opaque, Term, is_free, is_zero, walk
from relucheck.latex.tokens import Fault, ambiguous
from relucheck.latex.values import Value, closed, outside
from relucheck.latex.writer import Writer

SETS = {"span", "interval", "space", "box", "given", "set", "between"}
CONDITIONS = {"relation", "member", "and", "or", "not", "all", "any", "typed", "words", "independent", *SETS}
_EQUATIONS = {":=": "==", "=:": "=="}


def anything(writer: Writer, term: Term) -> str:
    """A term, a condition or a set."""
    if term.op in SETS:
        return container(writer, term, Value(""), 0)
    return condition(writer, term) if term.op in CONDITIONS else writer.value(term).text


def condition(writer: Writer, term: Term) -> str:
    if term.op == "relation":
        return _relation(writer, term)
    if term.op == "member":
        return _member(writer, term)
    if term.op in ("and", "or"):
        texts = [condition(writer, arg) for arg in term.args]
        return f" {term.op} ".join(f"({text})" if " or " in outside(text) else text for text in texts)
    if term.op == "not":
        writer.side *= -1
        try:
            return f"not {closed(condition(writer, term.args[0]))}"
        finally:
            writer.side *= -1
    if term.op in ("all", "any"):
        return _quantified(writer, term)
    if term.op == "independent":
        return _independent(writer, term)
    if term.op == "words":
        return f" {term.text} ".join(anything(writer, arg) for arg in term.args)
    if term.op == "typed":
        return _typed(writer, term).text
    if writer.printed:
        raise Fault("this is no condition", term.start)
    return anything(writer, term)


def _independent(writer: Writer, term: Term) -> str:
    """Independence is lost under a condition, so it is read only where the statement's law has none."""
    chance, members = writer.chance, [arg for arg in term.args if arg.op != "range"]
    named = (f"_{{{arg.sign.tex.partition('_')[0]}" for arg in members if arg.sign)
    if chance.law is None or "|" in chance.law or (chance.law and not chance.law.startswith(tuple(named))):
        raise Fault("independence is read only beside a mean that has no condition", term.start)
    ranging = replace(term, args=(members[0], *(arg for arg in term.args if arg.op == "range")))
    with binding.frame(writer, ranging) as found:
        chance.depth += 1
        try:
            texts = [*map(writer.value, members)]
        finally:
            chance.depth -= 1
    if any(value.is_array for value in texts):
        raise Fault("independence is read only of numbers", term.start)
    chance.means += [writer.names.found(value.text) for value in texts]
    return writer.call("independent", ", ".join(value.text for value in texts) + found.clauses)


def _typed(writer: Writer, term: Term) -> Value:
    value = writer.value(term.args[0])
    _declares_itself(writer, value)
    return replace(value, text=f"{value.text} {term.text}")


def _declares_itself(writer: Writer, value: Value) -> None:
    """Note that a hypothesis of the user's gives the name its type, unless it was used before."""
    found = writer.names.found(value.text)
    states = writer.side > 0 and not (writer.printed or writer.scope)
    if states and found and found[0].text == value.text and sum(use[0] is found[0] for use in writer.chance.uses) == 1:
        found[0].declared = "itself"


def _relation(writer: Writer, term: Term) -> str:
    signs = [_EQUATIONS.get(sign, sign) for sign in term.signs[1:]]
    special = {"⪯", "⪰", "≍", "<~", ">~"}.intersection(signs) or any(map(orders.has_order, term.args))
    if special and len(signs) > 1:
        links = (Term("relation", "", pair, ("", sign)) for pair, sign in zip(pairwise(term.args), signs, strict=True))
        return " and ".join(_relation(writer, link) for link in links)
    if special:
        return (
            _loewner(writer, term) if signs[0] in "⪯⪰" else orders.bound(writer, term.args[0], term.args[1], signs[0])
        )
    if any(arg.op in CONDITIONS for arg in term.args):
        values = [_typed(writer, arg) if arg.op == "typed" else Value(anything(writer, arg)) for arg in term.args]
    else:
        values = algebra.alike(writer, term.args, compared=bool(set(signs) - {"==", "!="}))
    if any(value.sort == MATRIX for value in values) and set(signs) - {"==", "!="}:
        raise ambiguous("an inequality between matrices", r"write \preceq, or compare entries", term.start)
    return values[0].text + "".join(f" {sign} {value.text}" for sign, value in zip(signs, values[1:], strict=True))


def _loewner(writer: Writer, term: Term) -> str:
    """The order of quadratic forms. It is read only between matrices, as vectors have other such orders."""
    vector = writer.names.named(("form", len(writer.scope)), "v").text
    size, sides = writer.names.size(), list[str]()
    for arg in term.args:
        factors = arg.args if arg.op == "product" and "/" not in arg.signs else (arg,)
        if is_zero(arg):
            sides.append("0")
        elif algebra.is_identity(writer, factors[-1]):
            scale = [closed(writer.number(factor)) for factor in factors[:-1]]
            sides.append("*".join([*scale, f"{writer.call('norm2', vector)}^2"]))
        elif (value := writer.value(arg)).sort == MATRIX and not _is_small(arg):
            for other in value.sizes:
                size.join(other)
            sides.append(writer.call("dot", vector, f"{closed(value.text)} @ {vector}"))
        else:
            raise Fault("this order is read only between matrices", term.start)
    writer.guessed = True
    relation = " <= " if term.signs[1] == "⪯" else " >= "
    return f"all({relation.join(sides)} for {vector} in {algebra.space_of((size,))})"


def _is_small(term: Term) -> bool:
    return not any(
        each.op == "transposed" or (each.sign and (each.sign.is_capital or each.sign.letter == "∇2"))
        for each in walk(term)
    )


def _member(writer: Writer, term: Term) -> str:
    subject, within = term.args
    value = _typed(writer, subject) if subject.op == "typed" else writer.value(subject)
    if within.op == "set":
        position = writer.names.named(("position", len(writer.scope)), "k").text
        member = binding.member(writer, within.text, letters(within.parts), position, subject)
        for size, other in zip(value.sizes, member.sizes, strict=True):
            size.join(other)
        return f"any({value.text} == {member.text} for {position} in ℝ)"
    whole = within.op == "span" or within.text in ("ℤ", "ℕ")
    if (within.op not in ("interval", "listed") and within.text != "ℝ") or subject.op == "typed":
        _declares_itself(writer, value)
    if within.op == "box" and value.sort == VECTOR and _is_discrete(within.args[0]) and writer.printed:
        return _of_entries(writer, value, within)
    text = container(writer, within, value, -writer.side)
    if whole and writer.side > 0 and not writer.scope and subject.sign and writer.printed:
        writer.whole(subject)
    if writer.printed and (value.is_array != (within.op == "box")):
        raise Fault(f"a {value.sort} cannot be in this set", term.start)
    return f"{value.text} in {text}"


def _is_discrete(base: Term) -> bool:
    return base.op in ("span", "listed") or base.text == "ℕ"


def _of_entries(writer: Writer, value: Value, box: Term) -> str:
    """The statement language has no power of a set such as {-1, 1}."""
    space = container(writer, replace(box, args=(Term("space", "ℝ"), box.args[1])), value, 0)
    k, each = (
        writer.names.named(("place", len(writer.scope)), "k").text,
        container(writer, box.args[0], Value(""), -writer.side),
    )
    entries = f"all({algebra.at(value, k)} in {each} for {k} in 0..{value.sizes[0].symbol.text} - 1)"
    return f"{value.text} in {space} and {entries}"


def container(writer: Writer, term: Term, member: Value, smaller: int) -> str:
    if term.op == "box":
        sizes = [writer.whole(arg) for arg in term.args[1:]]
        if not member.is_array or len(sizes) == len(member.sizes):
            for size, text in zip(member.sizes, sizes, strict=False):
                symbols = writer.names.found(text)
                if all(symbol.sign and not symbol.arity for symbol in symbols):
                    size.join(writer.names.size(closed(text)))
        else:
            raise Fault(f"a {member.sort} cannot be in this set", term.start)
        if _is_discrete(term.args[0]):
            raise Opaque("a power of this set is not read: state its entries one by one", term.start)
        return f"{container(writer, term.args[0], Value(''), smaller)}^{closed(', '.join(sizes))}"
    if term.op == "span":
        return "..".join(writer.whole(arg) for arg in term.args)
    if term.op in ("interval", "between"):
        low, high = map(writer.number, term.args)
        opening, closing = tuple(term.text or "[]")
        return f"{'(' if low == '-inf' else opening}{low}, {high}{')' if high == 'inf' else closing}"
    if term.op == "space":
        return _space(writer, term, smaller)
    if term.op == "set":
        raise Opaque("this set is not read", term.start)
    return term.text if term.op == "given" else writer.value(term).text


def _space(writer: Writer, term: Term, smaller: int) -> str:
    r"""Authors differ on whether 0 is in `\mathbb{N}`, and in `\mathbb{R}_+`."""
    if term.text in "([":
        return f"{term.text}0, inf)"
    if term.text not in ("ℕ", "?"):
        return term.text
    if term.text == "ℕ" and writer.first_natural is not None:
        return f"{writer.first_natural}..inf"
    if not (smaller and writer.printed):
        raise ambiguous("this set, with or without 0,", r"write n \in \mathbb{Z} and n \ge 1, or x > 0", term.start)
    writer.guessed = True
    return f"{int(smaller > 0)}..inf" if term.text == "ℕ" else f"{'(' if smaller > 0 else '['}0, inf)"


def _quantified(writer: Writer, term: Term) -> str:
    """A hypothesis is assumed only where its terms exist, so that it cannot be impossible for that reason."""
    with binding.frame(writer, term) as found:
        body = condition(writer, term.args[0])
    if term.op == "any":
        return f"any({' and '.join([*found.guards, closed(body) if found.guards else body])}{found.clauses})"
    guards = found.guards + [
        f"({need.guard})" for need in found.needs if need.guard and writer.printed and writer.side > 0
    ]
    return f"all({''.join(f'not {guard} or ' for guard in dict.fromkeys(guards))}{body}{found.clauses})"


def generalised(term: Term, link: Term) -> Term:
    """A hypothesis of a document, whose definitions hold for all arguments, and whose `for all` may name no range."""
    if term.op == "relation" and term.signs[1:] == (":=",) and (sign := term.args[0].sign):
        parameters = [arg for arg in term.args[0].args[sign.indices :] if arg.sign and not arg.args]
        if parameters and len({arg.sign for arg in parameters}) == len(term.args[0].args) - sign.indices:
            term = Term("all", "", (term, *(Term("range", "", (arg,)) for arg in parameters)))
    ranges = term.args[1:] if term.op == "all" else ()
    if not ranges or any(each.op != "range" or each.args[1:] for each in ranges):
        return term
    body, signs = term.args[0], [each.args[0].sign for each in ranges]
    known = [each for each in walk(link) if each.op == "range" and each.args[1:] and each.args[0].sign in signs]
    versions = [body] * all(is_free(sign, link) for sign in signs)
    if len(ranges) == 1:
        closed_ones = (each for each in known if not _has_bound_letters(each.args[1], link))
        versions += [Term("all", "", (body, each)) for each in {id(each): each for each in closed_ones}.values()][:2]
        versions += [Term("all", "", (body, Term("range", "", (ranges[0].args[0], x)))) for x in _uses(term, link)]
    called = {arg.sign for each in walk(body) if each.sign for x in each.args[each.sign.indices :] for arg in walk(x)}
    if called.issuperset(signs):
        versions.append(term)
    return Term("and", "", tuple(versions or [body]))


def _uses(law: Term, link: Term) -> list[Term]:
    """For `a_j = ...`, the other indices at which the link has a, each as a set. `a_0` may be an exception."""
    body, index = law.args[0], law.args[1].args[0].sign
    left = body.args[0] if body.op == "relation" and body.signs[1:] in (("==",), (":=",)) else body
    if not (left.sign and left.sign.indices == 1 and left.args[0].sign == index):
        return []
    places = (each.args[0] for each in walk(link) if each.sign and each.sign.key == left.sign.key)
    varying = (x for x in places if x.sign != index and any(y.sign for y in walk(x)))
    free = {
        tuple((y.op, y.text, y.signs, y.sign) for y in walk(x)): x for x in varying if not _has_bound_letters(x, link)
    }
    return [Term("listed", "{}", (x,)) for x in free.values()][:3]


def _has_bound_letters(domain: Term, link: Term) -> bool:
    bound = {each.args[0].sign for each in walk(link) if each.op == "range"}
    return any(each.sign in bound for each in walk(domain))
