"""One factor of a product: what stands in brackets, a fraction, a root, or a known function with its argument."""

import re
from collections import deque
from dataclasses import replace
from itertools import islice

from relucheck.latex import binders, named
from relucheck.latex.dots import is_dots, pattern
from relucheck.latex.parsing import Parser
from relucheck.latex.parts import (
    BRACES,
    Part,
    Row,
    everything,
    has,
    is_group,
    is_name,
    is_round,
    is_single,
    is_sum,
    operators,
    rows,
    spelling,
    split,
)
from relucheck.latex.reach import is_binder
from relucheck.latex.signs import OPERATOR_NAMES, refusal
from relucheck.latex.terms import Opaque, Term, is_normed, stand_in
from relucheck.latex.tokens import Fault, ambiguous
from relucheck.latex.usage import is_statement, name_of, runs, stem

_EXPONENT = re.compile(r"(?:[-+−{}]|\\[!,])*[0-9]")
_TAG = re.compile(r"(?<=[\s,;~])\(\s*[0-9]+(?:[-.][0-9]+)*[a-z']?\s*\)")
_ANGULAR = {"sin", "cos", "tan", "sinh", "cosh", "tanh"}
_IN_PRINT = OPERATOR_NAMES | {"max", "min", "relu", "erf", "ind", "trace", "sigmoid", "softplus", "abs"}
"""The built-in functions whose names mean the same in every paper."""
_SYNONYMS = {"ReLU": "relu", "Relu": "relu", "tr": "trace", "Tr": "trace"}
_SPELLED = re.compile(r"(?:[A-Z]?[a-z]{3,}|[Vv]ar|Cov|Pr|[Tt]r|KL|TV|ReLU|[Ll]ip)$")
_GROUPING = ("()", "[]", "{}")


def is_factor(pending: deque[Part]) -> bool:
    return bool(pending) and pending[0].kind != "operator"


def factor(parser: Parser, pending: deque[Part], tight: bool) -> Term:
    """It is `tight` after a slash or a function, which may or may not cover what follows."""
    row = list(pending)
    part = _recognised(parser, pending.popleft(), pending)
    if is_binder(part):
        term, above = binders.binder(parser, part, pending, tight)
    elif part.kind == "function":
        term, above = _call(parser, part, pending)
    elif is_name(part) or part.kind == "gradient":
        term, above = named.named(parser, part, pending)
    else:
        term, above = _construct(parser, part), part.above
    if pending and has([pending[0]], ("!",)):
        if above or pending[0].below or pending[0].primes or part.text in OPERATOR_NAMES:
            raise ambiguous("this factorial", "put brackets around what it applies to", pending[0].start)
        term, above = Term("call", "factorial", (term,)), pending.popleft().above
    taken = row[: len(row) - len(pending)]
    if not above:
        return replace(term, parts=taken)
    base = replace(term, parts=[*taken[:-1], replace(taken[-1], above=None)] if taken[-1].above is above else ())
    return replace(named.raised(parser, base, above, pending), parts=taken)


def _recognised(parser: Parser, part: Part, pending: deque[Part]) -> Part:
    """The part as a function or a binder, where its neighbour shows that it is one, and as a name where it is none."""
    following = pending[0] if pending else None
    event = following is not None and is_group(following, *_GROUPING) and is_statement(following.rows[0])
    own = is_name(part) and name_of(part) in parser.given
    changes = part.text == "Δ" and not part.scripted and r"\Delta" not in parser.usage.complete and parser.printed
    if changes and following and following.kind == "name" and following.start <= part.end + 1:
        written = rf"\Delta {following.written}"
        return replace(pending.popleft(), text=f"Δ{following.text}", written=written, base=following.letter)
    if part.text == "Γ" and not part.scripted and "Γ" not in parser.usage.alone and is_round(following) and not own:
        return part if parser.printed else replace(part, kind="function", text="gamma")
    if is_name(part) and not own and not part.primes and part.written in (part.letter, *_upright(part.letter)):
        upright = part.written != part.letter and (is_group(following, *_GROUPING) or "bf" not in part.written)
        if part.letter == "E" and (is_group(following, "[]") or (upright and is_factor(pending))):
            return replace(part, kind="binder", text="expect")
        if part.letter == "P" and event and (upright or not has(following.rows[0] if following else (), ("==",))):
            return replace(part, kind="binder", text="prob")
    if part.text in ("1", "I") and event and not part.scripted and not own:
        return replace(part, kind="function", text="ind")
    if part.kind == "word" and part.text in _SYNONYMS and not own and is_group(following, *_GROUPING):
        return replace(part, kind="function", text=_SYNONYMS[part.text])
    if part.text == "ind" and _is_of_set(part) and following and is_round(following) and not following.scripted:
        within = Part("operator", "in", part.start, part.end, r"\in")
        pending[0] = replace(following, rows=[[*following.rows[0], within, *(part.below or ())]])
        return replace(part, below=None)
    if part.kind == "function" and part.text == "ind" and not (event or _names_event(part, following)):
        return replace(part, kind="name", text="ones" if "1" in part.written else "I_bb")
    return (
        replace(part, kind="word")
        if part.kind == "function" and parser.printed and part.text not in _IN_PRINT
        else part
    )


def _upright(letter: str) -> list[str]:
    return [rf"\math{font}{{{letter}}}" for font in ("rm", "sf", "bf")]


def _is_of_set(part: Part) -> bool:
    """Whether an indicator has an interval or a list of numbers below it."""
    below = part.below or ()
    if part.kind != "function" or len(below) != 1 or not is_group(below[0], "()", "[]", "(]", "[)", "{}"):
        return False
    return has(below[0].rows[0], (",",)) and not is_statement(below[0].rows[0])


def _names_event(part: Part, following: Part | None) -> bool:
    """Whether an indicator has a condition below it, or the name of an event."""
    below = part.below or ()
    return any(map(is_statement, rows(below))) or (not is_round(following) and spelling(below)[:1] in [*"ABE"])


def _construct(parser: Parser, part: Part) -> Term:
    if part.kind == "doubt":
        raise Fault(part.text, part.start)
    if part.kind == "operator":
        raise (Opaque if part.text in ("∘", "⊙") else Fault)(refusal(part.written), part.start)
    if part.kind == "prose":
        raise Fault(rf"{part.written} is not read: write HYPOTHESIS \implies CONCLUSION, and no prose", part.start)
    if part.kind == "braced":
        raise ambiguous("a group in braces, which are not printed,", "use round brackets", part.start)
    if part.primes:
        raise Fault("only a letter can have a prime: derivatives are not read", part.start)
    if part.kind == "group":
        return _bracketed(parser, part)
    if part.below or part.kind in ("mark", "decorated", "table") or (part.kind == "constant" and parser.printed):
        raise Opaque("only a letter, a logarithm or a norm can have an index", part.start)
    if part.kind == "number" and re.match("0[0-9]", part.text):
        raise ambiguous(f"the number {part.text}", "write a decimal point, and nothing between thousands", part.start)
    if part.kind == "cases":
        cells = (parser.formula(row) if k % 2 else parser.term(row) for k, row in enumerate(part.rows) if row)
        return Term("cases", "", tuple(cells)) if all(part.rows[:-1]) else stand_in([part])
    if part.kind == "fraction":
        _check_fraction(part)
    return Term(part.kind, part.text, tuple(map(parser.term, part.rows)))


def _check_fraction(part: Part) -> None:
    top, bottom = part.rows
    if part.above:
        raise ambiguous("this power", "put round brackets around what it belongs to", part.start)
    if top[:1] and bottom[1:] and top[0].text == bottom[0].text in ("d", "∂", "δ") and is_name(bottom[1]):
        kind = Fault if top[0].written == "d" else Opaque
        raise kind(r"derivatives are not read, so write d \cdot x for a product", part.start)


def _bracketed(parser: Parser, part: Part) -> Term:
    row, items = part.rows[0], split(part.rows[0], (",",))[0]
    if part.text == "‖‖":
        return _norm(parser, part)
    if part.text in ("()", "[]") and part.below and spelling(part.below) in ("+", "-"):
        return Term("part", spelling(part.below), (parser.term(row),))
    index = spelling(part.below or ())
    if index and not (part.text == "⟨⟩" and is_normed(index)):
        raise Opaque("only a letter, a logarithm or a norm can have an index", part.start)
    if part.text == "⟨⟩":
        if len(items) != 2:
            raise Opaque("an inner product has two entries", part.start)
        return Term("inner", index, tuple(map(parser.term, items)))
    if part.text == "||" and _is_set(parser, row):
        return Term("size", "", (), parts=[part])
    if part.text in ("||", "⌊⌋", "⌈⌉"):
        return Term("call", {"||": "abs", "⌊⌋": "floor", "⌈⌉": "ceil"}[part.text], (parser.term(row),), ("|",))
    if not parser.printed and (items[1:] or has(row, ("for",))) and not has(row, ("…",)):
        return Term("listed", part.text, tuple(map(parser.formula, items)))
    if part.text not in (*_GROUPING, BRACES) or (part.text in ("[]", "{}") and len(row) == 1 and not parser.printed):
        raise ambiguous("...".join(part.text), "use round brackets for grouping, and 1..n for a range", part.start)
    return Term("round", "", (parser.term(row) if parser.printed else parser.formula(row),))


def _is_set(parser: Parser, row: Row) -> bool:
    """Whether bars around the row may count its members."""
    names = [part for part in row if is_name(part)]
    scripted = [part for part in names if "cal" in part.written or "scr" in part.written]
    named_sets = any(stem(part) in parser.usage.sets and name_of(part) not in parser.given for part in names)
    return named_sets or has(row, ("∪", "∩")) or (len(row) == 1 and (bool(scripted) or is_group(row[0], "{}")))


def _norm(parser: Parser, part: Part) -> Term:
    below, inside = part.below or (), parser.term(part.rows[0])
    index = "".join(sign.text for sign in below) if len(below) == 1 and not below[0].scripted else spelling(below)
    norms = (x for x in everything(parser.whole) if is_group(x, "‖‖") and spelling(x.below or ()) == spelling(below))
    insides = (part.rows[0], *(x.rows[0] for x in norms if index == "inf"))
    functions = [x for row in insides for k, x in enumerate(row) if is_name(x) and not _has_call(row, k)]
    called = {"f", *parser.usage.called}
    if any(stem(sign) in called and name_of(sign) not in parser.given for sign in functions) and below:
        return Term("norm", f"of functions {index}", (inside,))
    if index in ("p", "q") or (len(below) == 1 and below[0].kind == "number" and index not in ("0", "1", "2")):
        return Term("norm", "p", (inside, parser.term(below)))
    return Term("norm", {"Fro": "F", "fro": "F", "o p": "op", "sp": "op"}.get(index, index), (inside,))


def _has_call(row: Row, k: int) -> bool:
    return bool(row[k + 1 :]) and is_round(row[k + 1])


def _call(parser: Parser, part: Part, pending: deque[Part]) -> tuple[Term, Row | None]:
    """A built-in function with its argument, and the power that applies to the value."""
    name, below, above = part.text, part.below, part.above
    if name == "ind":
        return _indicator(parser, part, pending)
    if below and name != "log":
        raise Fault(f"write {name}(a, b) with its arguments listed, and no index", part.start)
    if part.primes or (above and (above[0].kind != "number" or len(above) > 1)):
        raise ambiguous(f"the power of {name}", "put brackets around the value, and the power after them", part.start)
    if not is_factor(pending):
        raise Fault(f"{name} has no argument", part.start)
    if is_group(pending[0], *_GROUPING):
        group = pending.popleft()
        row = group.rows[0]
        if group.below or group.primes or (group.above and (above or name in OPERATOR_NAMES)):
            raise ambiguous(f"{name}(...)^n", f"write ({name}(...))^n or {name}((...)^n)", group.end)
        listed = name not in OPERATOR_NAMES or (name == "log" and row[0].kind != "number" and not parser.printed)
        if name in ("max", "min") and any(map(is_dots, split(row, (",",))[0])):
            return _extremum_of_list(parser, part, group), group.above
        args = tuple(map(parser.formula, split(row, (",",))[0])) if listed else (parser.term(row),)
        angle = name in _ANGULAR and is_sum(row) and is_factor(pending)  # As in \cos(n+1)x.
        open_ended = bool(pending) and name in OPERATOR_NAMES - {"exp"} and is_round(pending[0])
        open_ended = open_ended or (angle and pending[0].kind not in ("function", "binder"))
        above = above or group.above
    else:
        args = (factor(parser, pending, True),)
        ends = ("+", "-", "!") + ("*",) * parser.printed
        open_ended = bool(pending) and not (pending[0].kind == "function" or has([pending[0]], ends))
    if open_ended:
        raise ambiguous(f"what {name} applies to", r"put brackets around it, and \cdot after them", part.start)
    if below:
        name, args = ("lg", args) if spelling(below) == "2" else (name, (*args, parser.term(below)))
    as_written = re.search(rf"(?<!\\){name}", parser.source[part.start : part.end])
    return Term("call", name, args, ("as written",) * bool(as_written)), above


def _extremum_of_list(parser: Parser, part: Part, group: Part) -> Term:
    """Dots that show no pattern stand for an arbitrary term, which belongs to this list alone."""
    items = split(group.rows[0], (",",))[0]
    if part.above:
        raise Opaque("this power is not read", part.start)
    if found := pattern(items):
        return binders.over(parser, part.text, found, parser.term)
    rest = stand_in([part, replace(group, above=None)], "rest", parser.source)
    return Term("call", part.text, tuple(rest if is_dots(item) else parser.term(item) for item in items))


def _indicator(parser: Parser, part: Part, pending: deque[Part]) -> tuple[Term, Row | None]:
    if below := part.below:
        bracketed = len(below) == 1 and is_group(below[0], *_GROUPING) and not below[0].scripted
        return Term("call", "ind", (binders.event(parser, below[0].rows[0] if bracketed else below),)), part.above
    group = pending.popleft()
    if group.below or group.primes or part.scripted:
        raise Opaque("this indicator is not read", part.start)
    return Term("call", "ind", (binders.event(parser, group.rows[0]),)), group.above


def check_grouping(parser: Parser, part: Part, term: Term, beside: bool) -> None:
    """Square and curly brackets that group nothing may be the whole and the fractional part of a number."""
    if is_group(part, "[]", "{}") and not part.below and set(operators(part.rows[0])) <= set("+-*/!⊙"):
        row = part.rows[0]
        nested = any(is_round(sign) or is_binder(sign) for sign in row)
        needed = is_sum(row) and (beside or nested) if not parser.printed else is_sum(row) or nested
        if not (needed or (part.above and (row[1:] or not parser.printed))):
            raise ambiguous("...".join(part.text), r"use round brackets, or \lfloor and \rfloor", part.start)


def check_neighbours(parser: Parser, last: Part, pending: deque[Part]) -> None:
    """Refuse two things side by side that may be something other than a product."""
    part, number, usage = pending[0], last.kind == "number" and not last.above, parser.usage
    if part.kind in ("operator", "prose"):
        return
    indicator = part.text == "1" and any(is_statement(row) for x in islice(pending, 1, 2) for row in x.rows)
    joins = last.kind in ("number", "name", "word") or last.scripted or part.text[:1] == "."
    power = parser.printed and part.above and not number and part.text[:1] != "."  # As in n 2^n.
    if part.kind == "number" and joins and not (indicator or power):
        raise ambiguous(f"the number {part.text} here", r"write \cdot, and nothing between thousands", part.start)
    if number and part.kind == "fraction" and all(p.kind == "number" for row in part.rows for p in row):
        raise ambiguous(f"the fraction after {last.text}", r"write + or \cdot before it", part.start)
    scaled = last.text == "1" or _EXPONENT.match(parser.source, part.end)
    if number and part.text in ("e", "E") and not part.scripted and scaled:
        raise ambiguous(f"{last.text}{part.text}", r"write 10^{-6} for a power of ten, or \cdot e", last.start)
    if is_round(part) and not part.scripted:
        single = is_single(part.rows[0]) and not (is_round(last) and is_name(part.rows[0][0]) and not parser.printed)
        if single or _TAG.match(parser.source, part.start):
            raise ambiguous(
                "a single sign in brackets", r"write \cdot for a factor, and no equation number", part.start
            )
        needless = not operators(part.rows[0]) and not has(list(islice(pending, 1, 2)), ("!",))
        if needless and is_name(last) and not last.above and not named.is_function(parser, last, part):
            raise ambiguous(f"{last.text}(...)", r"write \cdot, since it looks like a function", last.start)
    if is_round(part) and is_round(last) and parser.printed:
        inner = last.rows[0]
        if any(named.names_function(parser, x) and not _has_call(inner, k) for k, x in enumerate(inner) if is_name(x)):
            raise ambiguous("this bracket", "it may hold the argument of a function", part.start)
    if number and last.text in ("0", "1"):
        raise ambiguous(f"what follows this {last.text}", "write ; between conditions", part.start)
    operator = last.text == "d" and parser.printed and is_name(part) and (part.scripted or part.letter in "xyzst")
    operator |= last.text == "E" and not last.scripted  # It may be an expectation.
    acts = (last.kind == "word" or last.text == "Δ" or operator) and not named.is_function(parser, last, part)
    gap = last.text == "Δ" and stem(last) in usage.operands and part.letter not in "fguv"  # And no Laplacian.
    stands_alone = stem(last) in usage.complete and (operator or gap or not parser.printed)
    if acts and not stands_alone and name_of(last) not in parser.given:
        raise ambiguous(f"{last.text} before a factor", r"write \cdot after it, or use brackets", last.start)


def check_runs(parser: Parser, row: Row) -> None:
    """Letters that spell a word before a bracket, as in Var(X), are no product."""
    brackets = {part.start for part in row if is_group(part, *_GROUPING)}
    for run in runs(row):
        word = "".join(part.text for part in run)
        follows = re.compile(r"\s*").match(parser.source, run[-1].end)
        called = run[-1].below or (follows and follows.end() in brackets)
        found = _SPELLED.search(word)
        strange = found and any(x.text not in parser.usage.complete for x in run[found.start() : -1])
        if found and strange and (called or (len(found[0]) > 4 and parser.printed)):
            raise ambiguous(word, rf"write \mathrm{{{word}}} for one name, or spaces between factors", run[0].start)
