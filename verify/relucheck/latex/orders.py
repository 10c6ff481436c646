r"""Bounds up to a constant: `\lesssim`, and Landau's notation.

`A <~ B` has one constant for all values of all variables, so it implies what the author claims, whatever the author's
constant may depend on and whichever limit is meant. For that reason it is never the reading of a hypothesis.
"""

from relucheck.latex.terms import Term, unbracketed
from relucheck.latex.tokens import Fault
from relucheck.latex.values import closed
from relucheck.latex.writer import Writer

_REVERSED = {">=": "<=", ">": "<", ">~": "<~"}


def _addends(term: Term) -> list[tuple[str, Term]]:
    return list(zip(term.signs, term.args, strict=True)) if term.op == "add" else [("", term)]


def _order_of(term: Term) -> tuple[Term, list[Term]] | None:
    """The one factor in Landau's notation, and the other factors."""
    factors = term.args if term.op == "product" and "/" not in term.signs else (term,)
    found = [factor for factor in factors if factor.op == "order"]
    return (found[0], [factor for factor in factors if factor is not found[0]]) if len(found) == 1 else None


def has_order(side: Term) -> bool:
    return any(_order_of(term) for _, term in _addends(side))


def _parts(writer: Writer, side: Term, wide: bool) -> tuple[str, list[tuple[str, str, str]]]:
    r"""The exact terms of a side, and the sign, the letter and the size of each other one.

    `\tilde O` and `O_p` allow more than O does, so O serves for them only on the `wide` side.
    """
    exact, vague = "", []
    for sign, term in _addends(side):
        if found := _order_of(unbracketed(term) if unbracketed(term).op == "order" else term):
            if found[0].signs and not wide:
                raise Fault("it is open what this order of growth hides", term.start)
            size = "*".join(closed(writer.number(factor)) for factor in (*found[1], *found[0].args))
            vague.append((sign, found[0].text, writer.call("abs", size)))
        else:
            exact += f" {sign or '+'} {writer.number(term)}" if exact else f"{sign}{writer.number(term)}"
    return exact, vague


def bound(writer: Writer, left: Term, right: Term, relation: str) -> str:
    """The comparison, with each O(a) on the left for any multiple of a, and each on the right for a suitable one."""
    if writer.side >= 0 or writer.scope:
        raise Fault("a bound up to a constant is read only as a conclusion", left.start)
    (a, before), (b, after) = _parts(writer, left, False), _parts(writer, right, True)
    writer.guessed |= writer.printed or bool(before or after)
    if not (before or after):
        return f"{a} <~ {b} and {b} <~ {a}" if relation == "≍" else f"{a} {relation} {b}"
    if not b and not before and [letter for _, letter, _ in after] in (["Ω"], ["Θ"]) and after[0][0] != "-":
        _, letter, size = after[0]
        below, above = f"{size} <~ {a}", f"{a} <~ {size}"
        links = {"==": [below, *[above] * (letter == "Θ")], ">=": [below], "<=": [above] * (letter == "Θ")}
        if found := links.get(relation):
            return " and ".join(found)
    elif after and {letter for _, letter, _ in (*before, *after)} == {"O"}:
        allowed = " + ".join(size for _, _, size in after)
        upper, lower = (b, a) if relation == ">=" else (a, b)
        gap = f"{upper} - {closed(lower)}" if upper and lower else upper or (f"-{closed(lower)}" if lower else "")
        signs = {sign or "+" for sign, _, _ in after}
        if relation == "==" or (relation == "<=" and "-" not in signs) or (relation == ">=" and "+" not in signs):
            gaps = [writer.call("abs", gap) if relation == "==" else gap] * bool(gap)
            sizes = [size for _, _, size in before if size != allowed or not gaps]
            return " and ".join(f"{size} <~ {allowed}" for size in (*gaps, *sizes))
    raise Fault("this bound in Landau's notation has no exact reading", left.start)
