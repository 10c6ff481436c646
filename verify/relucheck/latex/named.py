"""A letter with all that belongs to it: labels, indices, arguments, a gradient sign, and what is raised after it."""

import re
from collections import deque
from dataclasses import replace
from itertools import pairwise

from relucheck.latex.parsing import Parser
from relucheck.latex.parts import (
    Part,
    Row,
    everything,
    has,
    is_group,
    is_name,
    is_round,
    is_single,
    is_sum,
    letters,
    operators,
    rows,
    spelling,
    split,
)
from relucheck.latex.reach import INDEX_LETTERS
from relucheck.latex.terms import ORDERS, Opaque, Sign, Term, is_vague, stand_in, walk
from relucheck.latex.tokens import Fault, ambiguous
from relucheck.latex.usage import head, name_of, stem

DOT = r"\cdot"
_FUNCTION_LETTERS = {*"fghFϕφψΦΨσ", "ell"}
_LABELS = {"*": "star", "∘": "star", "+": "plus", "-": "minus", "∖": "perp"}


def names_function(parser: Parser, part: Part) -> bool:
    return stem(part) in parser.usage.called or (part.letter in "fgh" and stem(part) not in parser.usage.operands)


def is_function(parser: Parser, part: Part, group: Part) -> bool:
    """Whether a round bracket after the name holds its arguments."""
    usage, key = parser.usage, stem(part)
    if not parser.printed:
        return key in usage.called or (key not in usage.alone and key not in ("e", r"\pi"))
    if not is_round(group) or key in usage.operators.difference(parser.arrays):
        return is_round(group)
    if key not in usage.called and is_sum(group.rows[0]) and _is_factor_here(parser, part):
        return False
    if key == "e" and "e" not in usage.subjects and any(x.written == "e" for x in everything(group.rows[0])):
        return False  # No function has itself in its argument.
    multiplies = key in usage.operands or (key == r"\pi" and "pi" not in usage.subjects)
    needed = is_sum(group.rows[0]) or has(group.rows[0], ("⊙",)) or (group.above and part.letter in "ηλ")
    return key in usage.called or not (multiplies and needed) or part.letter in _FUNCTION_LETTERS


def _is_factor_here(parser: Parser, part: Part) -> bool:
    r"""`\Phi` and `\sigma_i` name functions too. They do not where this formula multiplies a name by them."""
    if part.letter not in ("Φ", "Ψ") and not (part.letter == "σ" and part.below):
        return False
    pairs = (pair for row in rows(parser.whole, indices=False) for pair in pairwise(row))
    return any(is_name(a) and stem(a) == stem(part) and not a.above and is_name(b) for a, b in pairs)


def named(parser: Parser, part: Part, pending: deque[Part]) -> tuple[Term, Row | None]:
    """A name with its arguments or its entry, and the power that follows."""
    if part.kind == "gradient":
        return _gradient(parser, part, pending)
    following, usage = pending[0] if pending else None, parser.usage
    if stem(part) in usage.complex or (part.text == "e" and _is_imaginary(parser, part.above or ())):
        raise Fault("complex numbers are not read", part.start)
    if stem(part) in usage.operators.difference(parser.arrays) and following and is_name(following):
        raise Opaque("the value of an operator is not read", part.start)
    if order := _order(parser, part, pending):
        return order, None
    if parser.printed and part.kind == "word" and is_vague(part.text) and not is_round(following):
        return stand_in([replace(part, above=None)], part.text, parser.source), part.above
    called = following and is_round(following) and not part.above and is_function(parser, part, following)
    if part.text in ("e", "pi") and not (part.below or part.primes or called) and _is_constant(parser, part):
        return Term("constant", part.text), part.above
    term, above = sign(parser, part, following)
    last = part
    if following and is_round(following) and above and not _is_transposed(parser, term, above, pending):
        _check_power(parser, part, following)
    elif following and is_round(following) and not above and _is_called(parser, part, term, following):
        last = pending.popleft()
        if last.above and parser.printed and stem(part) not in usage.called and part.letter not in _FUNCTION_LETTERS:
            raise ambiguous("this power", "it may cover the letter before the bracket", last.start)
        term, above = _called(parser, term, part, last), last.above
    if pending and is_group(pending[0], "[]") and not above:
        term, last = _entry(parser, term, part, pending) or (term, last)
        above = last.above if last is not part else None
    if last is not part and (last.below or last.primes):
        raise Opaque("only a letter, a logarithm or a norm can have an index or a prime", last.end)
    return term, above


def _is_imaginary(parser: Parser, exponent: Row) -> bool:
    free = any(part.text == "i" and not part.scripted for part in exponent) and "i" not in parser.bound
    return parser.printed and free and "i" not in parser.counters


def _is_constant(parser: Parser, part: Part) -> bool:
    """Whether e or pi has its usual meaning."""
    if part.text in parser.bound or (part.above and _label(parser, part.above)):
        return False
    powered = part.text == "e" and part.above and not re.fullmatch(r"[0-9T]|\( \w \)|\\top", spelling(part.above))
    return bool(powered) or not parser.printed or part.text not in parser.usage.subjects


def _is_called(parser: Parser, part: Part, term: Term, group: Part) -> bool:
    inside, uses = group.rows[0], parser.usage
    if _is_mark(group.above or ()) and spelling(inside) == spelling([part]):
        return False
    if part.above:
        return not (is_sum(inside) and {stem(part), f"{stem(part)}^"} & uses.operands and stem(part) not in uses.called)
    both = stem(part) in parser.usage.called & parser.usage.operands and name_of(part) not in parser.given
    if both and not (parser.printed or parser.bound):
        raise Fault(rf"{name_of(part)} is a number and not a function: write \cdot for a product", part.start)
    return is_function(parser, part, group)


def _check_power(parser: Parser, part: Part, group: Part) -> None:
    """In f^2(x) the power may be of the value, or of the function."""
    unsure = stem(part) not in parser.usage.operands or part.letter in "fgh" or not is_sum(group.rows[0])
    unsure = unsure and not (is_sum(group.rows[0]) and group.above and part.letter not in _FUNCTION_LETTERS)
    if stem(part) in parser.usage.called or (parser.printed and unsure):
        raise ambiguous(f"the power of {part.text}", "put the power after the arguments", part.start)


def sign(parser: Parser, part: Part, following: Part | None = None) -> tuple[Term, Row | None]:
    """A name with its indices, and what is left of the raised signs."""
    lower, upper, rest = part.below or (), *_raised_index(parser, part, following)
    varies = head(part) in parser.indexed and name_of(part) not in parser.given
    lowered = _indices(parser, lower) if varies else None
    bracket = upper[0] if len(upper) == 1 and is_group(upper[0], "()", "[]") else None
    risen = _indices(parser, bracket.rows[0] if bracket else upper) if not _label(parser, upper) else None
    below, above = (
        ", ".join([DOT] * len(found)) if found else spelling(row) for found, row in ((lowered, lower), (risen, upper))
    )
    above = above.join(bracket.text) if bracket and risen else above
    key = head(part) + f"_{{{below}}}" * bool(lower) + f"^{{{above}}}" * bool(upper)
    counted = len(lowered or _indices(parser, lower) or ())
    family = (
        head(part) + (f"_{{{', '.join([DOT] * counted) or below}}}" if lower else "") + f"^{{{above}}}" * bool(upper)
    )
    label = (
        ""
        if risen or not upper
        else "_"
        + (_LABELS.get(upper[0].text) or name_of(replace(part, text="", below=upper, primes=0)).strip("_") or "up")
    )
    name = name_of(replace(part, below=None if lowered else lower, primes=0)) + label + "'" * part.primes
    hides = letters([replace(part, below=None if lowered else lower, above=None if risen else upper)])
    indices = (*(lowered or ()), *(risen or ()))
    whole = head(part) if lowered and not upper else ""
    found = Sign(name, key, family, spelling([replace(part, above=upper)]), part.letter, hides, len(indices), whole)
    return Term("sign", args=indices, parts=[replace(part, above=upper)], sign=found), rest or None


def _label(parser: Parser, row: Row) -> bool:
    """Whether what is raised can only be a label."""
    if len(row) != 1:
        return has(row, (",", ":", "∘", "→", "…"))
    word = row[0].kind == "word" and row[0].text != "T" and name_of(row[0]) not in parser.given
    return (
        row[0].kind in ("operator", "prose")
        or row[0].text in ("other", "max", "min")
        or (word and not _is_exponent(parser, row[0]))
    )


def _is_exponent(parser: Parser, part: Part) -> bool:
    """Whether a raised name also stands on the line."""
    raised = {id(other.above) for other in everything(parser.whole) if is_name(other) or other.kind == "group"}
    lines = (row for row in rows(parser.whole) if id(row) not in raised or len(row) > 1)
    return name_of(part) in parser.given or any(other.written == part.written for row in lines for other in row)


def _raised_index(parser: Parser, part: Part, following: Part | None) -> tuple[Row, Row]:
    """The raised signs that belong to the name, and those that are a power or a transpose."""
    above, usage = part.above or (), parser.usage
    first, tex = above[0] if above else None, spelling(above)
    if not first or _label(parser, above):
        return above, ()
    if is_group(first, "()", "[]") and first.above and not above[1:] and _is_mark(first.above):
        return [replace(first, above=None)], first.above
    if is_group(first, "()", "[]") and any(spelling(inner.above or ())[:1] == "-" for inner in first.rows[0]):
        return (), above  # No index has a negative power in it.
    leads = (is_group(first, "()", "[]") and not first.scripted) or first.text in ("*", "∘")
    if leads and (not above[1:] or _is_mark(above[1:]) or (first.kind == "operator" and is_single(above[1:]))):
        return above[:1], above[1:]
    if _is_mark(above) and tex != "T":
        return (), above
    if tex == "- 1" and is_round(following) and (stem(part) in usage.called or part.letter in _FUNCTION_LETTERS):
        return above, ()
    steps = head(part) in usage.iterated and parser.printed
    if tex.isdigit():
        return (above, ()) if steps and (tex in ("0", "1") or head(part) in usage.numbered) else ((), above)
    array = head(part) in parser.arrays and not part.letter.isupper()
    counts = (
        parser.printed
        and letters(above)
        and (steps or array or (stem(part) not in usage.operands and first.kind != "number"))
    )
    if tex == "T" and not (steps and _is_exponent(parser, first) and following is None):
        return (), above
    return (
        (above, ())
        if counts and first.text != "-" and not has(above, ("/",)) and first.kind != "fraction"
        else ((), above)
    )


def _is_mark(row: Row) -> bool:
    return len(row) == 1 and row[0].text in ("⊤", "T") and not row[0].scripted


def _indices(parser: Parser, row: Row) -> list[Term] | None:
    """The indices in a row, or None if it may be a label."""
    known, found = (
        {*INDEX_LETTERS, *parser.counters, *parser.bound} & {*INDEX_LETTERS, *parser.counters, "ι"},
        list[Term](),
    )
    for item in split(row, (",",))[0] if row else ():
        names = [part for inner in rows(item, indices=False) for part in inner if is_name(part)]
        kinds = {part.kind for part in everything(item)}
        if (
            not item
            or any(part.text not in known for part in names)
            or not kinds <= {"name", "number", "operator", "group"}
        ):
            return None
        if len(item) <= 3 and all(part.kind == "name" and not part.scripted for part in item):
            found += [parser.term([part]) for part in item]
        elif (
            set(operators(item)) - set("+-/")
            or any(is_name(a) and b.kind != "operator" for a, b in pairwise(item))
            or item[0].kind == "operator"
            or (is_sum(item) and not names)
        ):
            return None
        else:
            try:
                found.append(parser.term(item))
            except Fault:
                return None
    return found or None


def _called(parser: Parser, term: Term, part: Part, group: Part) -> Term:
    """The value of the function at the arguments in the brackets."""
    assert term.sign
    name, row = term.sign.name, group.rows[0]
    if name in parser.given:
        args, shape = list(map(parser.formula, split(row, (",",))[0])), DOT
    else:
        args, shape = _arguments(parser, row)
    hides = term.sign.hides | (frozenset() if args else letters(row))
    key, family = f"{term.sign.key}({shape})", f"{term.sign.family}()"
    vague = part.kind == "word" and stand_in([part, group]).sign
    if vague and vague.key != vague.tex:
        return stand_in([replace(part), replace(group, above=None)], name, parser.source)
    found = replace(term.sign, key=key, family=family, hides=hides, whole="", stands_in=not args)
    return replace(term, args=(*term.args, *args), sign=found)


def _arguments(parser: Parser, row: Row) -> tuple[list[Term], str]:
    """The terms in a list, and the list with a dot for each. A list that is not read has no terms."""
    items, separators = split(row, (",", ";", "|"))
    args, shape = list[Term](), ""
    for item, separator in zip(items, [*(part.written for part in separators), ""], strict=True):
        if len(item) == 1 and is_round(item[0]) and not item[0].scripted and has(item[0].rows[0], (",",)):
            inner, dots = _arguments(parser, item[0].rows[0])
            dots = f"({dots})"
        else:
            try:
                inner, dots = [parser.term(item)] if not has(item, ("…",)) else [], DOT
            except Fault:
                if not parser.printed and not has(item, ("==", "∖", "∼", "in", "*")):
                    raise
                inner = []
        if not inner or any(each.op == "order" for term in inner for each in walk(term)):
            return [], stand_in(row, place=parser.source).sign.key  # type: ignore[union-attr]
        args, shape = args + inner, f"{shape}{dots}{separator} "
    return args, shape.strip()


def _entry(parser: Parser, term: Term, part: Part, pending: deque[Part]) -> tuple[Term, Part] | None:
    """A square bracket after a name picks an entry as in the statement language, unless it is a factor."""
    row = pending[0].rows[0]
    if parser.printed:
        needed = is_sum(row) or row[0].text == "sum"
        if needed and {stem(part), f"{stem(part)}^"} & parser.usage.operands and not names_function(parser, part):
            return None
        raise Opaque("a square bracket after a name is not read", pending[0].start)
    if head(part) in parser.usage.vectors or is_single(row):
        return Term("entry", "", (term, parser.formula(row))), pending.popleft()
    if parser.source[pending[0].start] == "[":
        raise ambiguous("a square bracket after a name", r"write \cdot for a factor", pending[0].start)
    return None


def _order(parser: Parser, part: Part, pending: deque[Part]) -> Term | None:
    """Landau's notation."""
    if part.letter not in ORDERS or part.letter in parser.given or not (pending and is_group(pending[0], "()", "[]")):
        return None
    if part.letter == "ω" or (part.letter != "O" and stem(part) in parser.usage.operands):
        return None
    group = pending.popleft()
    if part.letter == "o" or part.above or part.primes or group.scripted:
        raise Opaque("this order of growth is not read", part.start)
    plain = not part.below and (not part.base or "cal" in part.written) and not re.search("tilde|hat", part.written)
    return Term("order", ORDERS[part.letter], (parser.term(group.rows[0]),), ("wider",) * (not plain))


def _gradient(parser: Parser, nabla: Part, pending: deque[Part]) -> tuple[Term, Row | None]:
    """The gradient or the Hessian of a named function is one more arbitrary function."""
    order = spelling(nabla.above or ())
    if not (pending and is_name(pending[0])) or order not in ("", "2") or nabla.primes or pending[0].text == "e":
        raise Opaque("this gradient is not read", nabla.start)
    part = pending.popleft()
    term, above = sign(parser, part, pending[0] if pending else None)
    if pending and is_round(pending[0]) and not above:
        group = pending.popleft()
        term, above = _called(parser, term, part, group), group.above
        if group.below or group.primes or (nabla.below and any(arg.op != "sign" for arg in term.args)):
            raise Opaque("this gradient is not read", nabla.start)
    elif pending and pending[0].kind != "operator" and not above:
        raise Opaque("this gradient is not read", nabla.start)
    if above and not _is_mark(above):
        raise Opaque("this gradient is not read", nabla.start)
    assert term.sign
    old, prefix = term.sign, spelling([nabla])
    name, family = f"{'hess' if order else 'grad'}_{old.name}", f"∇{order}{old.family}"
    hides = old.hides | letters([nabla])
    new = Sign(name, f"{prefix} {old.key}", family, f"{prefix} {old.tex}", "∇" + order, hides, old.indices, "", True)
    return replace(term, sign=new), above


def _is_transposed(parser: Parser, base: Term, above: Row, pending: deque[Part]) -> bool:
    """A raised T is a power if its base is a number, and a transpose if T is no variable or a factor follows."""
    if not _is_mark(above) or above[0].written != "T":
        return _is_mark(above)
    if base.op == "constant" or any(
        term.op == "number" for term in (base, *(base.args[0].args if base.op == "round" else ()))
    ):
        return False
    if not _is_exponent(parser, above[0]):
        return True
    arrays = any(head(part) in parser.arrays for part in base.parts) or (base.sign and base.sign.letter == "∇")
    if arrays and pending and pending[0].kind != "operator" and not (base.sign and base.sign.is_capital):
        return True
    if parser.printed and (arrays or not all(stem(x) in parser.usage.operands for x in base.parts if is_name(x))):
        raise ambiguous("the raised T", r"write \top for a transpose", above[0].start)
    return False


def raised(parser: Parser, base: Term, above: Row, pending: deque[Part]) -> Term:
    """A term with a power or a transpose."""
    if _is_transposed(parser, base, above, pending):
        return Term("transposed", "", (base,))
    if has(above[:1], ("⊙",)) and spelling(above[1:]) in ("2", "3", "4"):
        return Term("hadamard", "", (base,) * int(above[1].text))
    bracketed = (
        parser.printed and base.op == "round" and len(above) == 1 and is_round(above[0]) and is_single(above[0].rows[0])
    )
    if _label(parser, above) or any(part.text == "⊤" for part in everything(above[-1:]) if part in above) or bracketed:
        raise Opaque("what is raised here is not read", above[0].start)
    return Term("power", "", (base, parser.term(above)))
