"""Sums, products, extrema, integrals, limits, expectations and probabilities.

The operands of a binder's term are its body, then a `range` for each variable, then the conditions on those.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from relucheck.latex import named
from relucheck.latex.dots import Pattern, is_dots
from relucheck.latex.parsing import Parser
from relucheck.latex.parts import (
    Part,
    Row,
    everything,
    has,
    is_group,
    is_name,
    is_round,
    is_sum,
    letters,
    spelling,
    split,
)
from relucheck.latex.reach import (
    MEASURES,
    Range,
    Ranges,
    differential,
    implied_index,
    is_binder,
    mentions,
    ranges_of,
    variables,
)
from relucheck.latex.terms import MEASURED, UNSEEN, Opaque, Term, stand_in
from relucheck.latex.tokens import Fault, ambiguous
from relucheck.latex.usage import head, is_statement

WHOLE_LETTERS = set("ijkmn")
_COMPLEMENTS = ("c", "C", r"\mathrm{c}", r"\mathsf{c}", r"\complement")
_ONE = Term("number", "1")


def binder(parser: Parser, part: Part, pending: deque[Part], tight: bool) -> tuple[Term, Row | None]:
    """The term that begins with this sign, and the power that applies to its value."""
    if not pending or part.primes or part.text == "other":
        raise (Opaque if pending else Fault)(f"this {part.written} is not read", part.start)
    if part.text in ("expect", "prob", "variance"):
        return _moment(parser, part, pending)
    if part.text == "integral":
        return _integral(parser, part, pending), None
    if part.text == "limit":
        return _limit(parser, part, _taken(pending, len(pending))), None
    part = _with_limits(parser, part)
    below = part.below or (implied_index(list(pending)) if part.text in ("sum", "prod") and not part.above else ())
    if not below or (not part.below and letters(below) & set(parser.bound)):
        raise Opaque(f"this {part.text} names no variable", part.start)
    found = ranges_of(below, part.above or (), parser.bound)
    body = _body(part, [each.variable for each in found.ranges], pending, tight)
    term = bound(parser, part.text, found, body, parser.term, spelling([replace(part, written="", below=below)]))
    seen = part.text in ("sum", "prod") or {each.variable.letter for each in found.ranges} & letters(body)
    return term if seen else replace(term, signs=(UNSEEN,)), None


def _with_limits(parser: Parser, part: Part) -> Part:
    r"""`\max_i` and `\max_{i \le n}` take the limits that all sums over i have in the formula."""
    index, *bound = part.below or [part]
    if part.text not in ("max", "min") or index.text not in WHOLE_LETTERS or index.scripted or part.above:
        return part
    sums = [x for x in everything(parser.whole) if x.text == "sum" and index.text in letters(variables(x))]
    if len({spelling([x]) for x in sums}) != 1 or not (sums[0].above and spelling(sums[0].below or ())[1:] == " = 1"):
        return part
    same = not bound or (has(bound[:1], ("<=",)) and spelling(bound[1:]) == spelling(sums[0].above))
    if not same or letters(sums[0].above) & {*parser.counters, *parser.bound}:
        return part
    return replace(part, below=sums[0].below, above=sums[0].above)


def _taken(pending: deque[Part], count: int) -> Row:
    return [pending.popleft() for _ in range(count)]


def _body(part: Part, bound: list[Part], pending: deque[Part], tight: bool) -> Row:
    """A sum takes all the factors after it. An extremum ends where a new factor without its variable begins."""
    row, advice = list(pending), "put brackets around its terms, or around all of it"
    inner = [k for k, sign in enumerate(row) if is_binder(sign)]
    loose = has(row, ("*", "/")) or inner != list(range(len(inner)))
    trails = not inner and mentions(row, bound[0]) and not mentions(row[-1:], bound[0]) and row[-1].text != "!"
    if (loose and (tight or part.text == "prod")) or (trails and part.text == "prod"):
        raise ambiguous(f"where the {part.text} ends", advice, part.start)
    if part.text in ("sum", "prod"):
        later = (k for k in inner if k and row[k].text == "sum" and not is_sum(row))
        return _taken(pending, next((k for k in later if _ends_before(row[:k], row[k:], bound)), len(row)))
    if not {variable.letter for variable in bound} & letters(row):
        if has(row, ("*", "/")) or any(row[k].text not in ("sum", "prod") for k in inner if k):
            raise Opaque("the variable does not occur", part.start)
        return _taken(pending, len(row))
    return _taken(pending, next((k for k in range(1, len(row)) if _ends_before(row[:k], row[k:], bound)), len(row)))


def _ends_before(body: Row, rest: Row, bound: list[Part]) -> bool:
    after = rest[has(rest[:1], ("*",)) :]
    if (
        not after
        or body[-1].kind == "operator"
        or is_binder(body[-1])
        or not (len(after) < len(rest) or is_binder(after[0]))
    ):
        return False
    needed = any(mentions(rest, x) or (x.letter in letters(rest) and not is_binder(after[0])) for x in bound)
    return any(mentions(body, x) for x in bound) and not needed


def _unbracketed(body: Row) -> Row:
    return body[0].rows[0] if len(body) == 1 and is_group(body[0], "[]", "{}") and not body[0].scripted else body


@contextmanager
def _binding(parser: Parser, bound: list[Part]) -> Iterator[None]:
    parser.bound += [variable.letter for variable in bound]
    try:
        yield
    finally:
        del parser.bound[-len(bound) :]


def bound(parser: Parser, op: str, found: Ranges, body: Row, read: Callable[[Row], Term], key: str) -> Term:
    """`key` names the set that the variables run through, where that is not read."""
    with _binding(parser, [each.variable for each in found.ranges]):
        ranges, provided = list[Term](), list(found.conditions)
        for each in found.ranges:
            domain = _domain(parser, op, each, body)
            ranges.append(Term("range", "", (_variable(parser, each.variable), *filter(None, [domain]))))
            provided += [] if domain else _bounds(each)
        inner = read(_unbracketed(body) if is_sum(_unbracketed(body)) or parser.printed else body)
        return Term(op, key, (inner, *ranges, *(event(parser, row) for row in provided)))


def over(parser: Parser, op: str, found: Pattern, read: Callable[[Row], Term]) -> Term:
    """The sum, or the truth of all, of a list with dots."""
    return bound(parser, op, Ranges([Range(found.counter, (), found.low, found.high, "=")]), found.member, read, "")


def _variable(parser: Parser, part: Part) -> Term:
    term, above = named.sign(parser, part)
    if above:
        raise Opaque("this variable is not read", part.start)
    return term


def _bounds(each: Range) -> list[Row]:
    """The bounds of a range, as conditions."""

    def sign(strict: bool) -> Part:
        return Part(
            "operator", "<" if strict else "<=", each.variable.start, each.variable.start, "<" if strict else r"\le"
        )

    low: list[Row] = [[*each.low, sign(each.ends[0] == "("), each.variable]] if each.low else []
    return low + ([[each.variable, sign(each.ends[-1] == ")"), *each.high]] if each.high else [])


def _domain(parser: Parser, op: str, each: Range, body: Row) -> Term | None:
    """The set of a variable. Bounds give one only if it is known whether the variable is a whole number."""
    if each.within:
        return parser.container(each.within)
    if not each.low:
        return None
    low, high = parser.term(each.low), end(parser, each.high) if each.high else Term("constant", "inf")
    if each.ends == "=" or op in ("sum", "prod") or each.variable.text in WHOLE_LETTERS:
        low = Term("add", "", (low, _ONE), ("", "+")) if each.ends[0] == "(" else low
        high = Term("add", "", (high, _ONE), ("", "-")) if each.ends[-1] == ")" and high.text != "inf" else high
        return Term("span", "bounds" * (each.ends != "="), (low, high))
    lowered = letters([sign for part in everything(body) for sign in (part.below or ()) if is_name(part)])
    return None if each.variable.letter in lowered | {*"KMNTd"} else Term("interval", each.ends, (low, high))


def end(parser: Parser, row: Row) -> Term:
    """The end of a range, which may be infinite."""
    infinite = {r"\infty": "inf", r"+ \infty": "inf", r"- \infty": "-inf"}.get(spelling(row))
    return Term("constant", infinite) if infinite else parser.term(row)


def _integral(parser: Parser, part: Part, pending: deque[Part]) -> Term:
    """One over an interval is read as such. Any other is one with respect to an arbitrary measure."""
    row, unread = list(pending), Opaque("this integral is not read", part.start)
    if not (found := differential(row)):
        raise unread
    rest, variable, measure = row[found.end :], found.variable, found.measure
    if (rest and rest[0].kind != "operator" and not is_binder(rest[0])) or (part.above and not part.below):
        raise unread
    if variable.scripted or variable.text == "d" or (measure and (part.above or measure.letter not in MEASURES)):
        raise unread
    body = _taken(pending, found.end)[: found.start]
    body = body[:-1] if has(body[-1:], ("*",)) else body
    unseen = bool(letters(body)) and not mentions(body, variable) and (parser.printed or not part.above)
    if variable.text == "z" and letters(part.below or ()) & {*"γΓC"}:  # It may be along a complex path.
        raise unread
    if variable.letter.isupper() and not measure and (unseen or not part.above):
        raise unread
    if part.below and part.above:
        domain = Term("between", "", (end(parser, part.below), end(parser, part.above)))
    else:
        domain = parser.container(part.below) if part.below else Term("set")
    sized = domain.op == "box" and not (domain.args[0].op == "interval" and domain.args[1].op == "number")
    marks = [MEASURED] * bool(measure or sized or domain.op == "set") + [UNSEEN] * unseen
    law = [Term("law", parts=[measure] if measure else [])] * (MEASURED in marks)
    with _binding(parser, [variable]):
        inner = parser.term(_unbracketed(body)) if body else _ONE
        ranging = Term("range", "", (_variable(parser, variable), domain))
        return Term("integral", "", (inner, ranging, *law), tuple(marks))


def _limit(parser: Parser, part: Part, body: Row) -> Term:
    sides, arrows = split(part.below or (), ("→",))
    if len(sides) != 2 or len(sides[0]) != 1 or not is_name(sides[0][0]) or not sides[1] or part.above:
        raise Opaque("this limit is not read", part.start)
    (variable,), (*first, last) = sides
    if not mentions(body, variable):
        raise Opaque("the variable does not occur", part.start)
    sided = {"+": "right", "-": "left"}.get(spelling(last.above or ()))
    point = end(parser, [*first, replace(last, above=None) if sided else last])
    arrow = {r"\downarrow": "right", r"\searrow": "right", r"\uparrow": "left", r"\nearrow": "left"}
    side = "" if point.op == "constant" and "inf" in point.text else sided or arrow.get(arrows[0].written, "")
    with _binding(parser, [variable]):
        return Term(
            "limit", side, (parser.term(_unbracketed(body)), Term("range", "", (_variable(parser, variable),)), point)
        )


def _moment(parser: Parser, part: Part, pending: deque[Part]) -> tuple[Term, Row | None]:
    """An expectation, a variance or a probability. Its text is all that tells one law from another."""
    if part.above and not letters(part.above) and part.above[0].kind != "operator":
        raise Opaque("this power is not read", part.start)
    row, above = _averaged(part, pending)
    (body, *given), _ = split(row, ("|",))
    law = [*(part.below or ()), *(part.above or ())]
    key = spelling([_of_whole_family(replace(part, written=""), body)]) + "".join(
        f" | {spelling(condition)}" for condition in given
    )
    if part.text == "prob" and not _is_event(body):
        raise Opaque("this may be a density", part.start)
    inner = event(parser, body) if part.text == "prob" else parser.term(body)
    mentioned = Term(
        "law",
        parts=[*law, *(sign for condition in given for sign in condition)],
        signs=tuple(x.letter for x in variables(part)),
    )
    return Term(part.text, key, (inner, mentioned)), above


def _of_whole_family(mean: Part, body: Row) -> Part:
    r"""`E_{s_i}` and `E_{s_1, \dots, s_n}` are `E_s`, if the body has s only in sums from 1 to n over its index."""
    items = split(mean.below or (), (",",))[0]
    names = [item[0] for item in items if len(item) == 1 and is_name(item[0]) and item[0].below and not item[0].above]
    sums = [part for part in everything(body) if part.text == "sum"]
    ends = {spelling(part.above or ()) for part in sums}
    if not names or len({head(name) for name in names}) > 1 or len(ends) > 1 or not all(part.below for part in sums):
        return mean
    bound = [x for part in sums if spelling(part.below or ()).endswith("= 1") for x in variables(part)]
    counters, said = {x.written for x in bound if not mentions(body, x)}, [spelling(x.below or ()) for x in names]
    is_listed = len(items) == 3 and is_dots(items[1]) and said == ["1", *ends]
    uses = {spelling(x.below or ()) for x in everything(body) if is_name(x) and head(x) == head(names[0])}
    if counters and uses <= counters and (is_listed or (len(names) == len(items) and {*said} <= counters)):
        return replace(mean, below=[replace(names[0], below=None)])
    return mean


def _averaged(part: Part, pending: deque[Part]) -> tuple[Row, Row | None]:
    """What an expectation covers, and the power of its value."""
    group, following = pending[0], pending[1] if len(pending) > 1 else None
    unclear = ambiguous(
        f"what {part.written} covers", r"write \mathbb{E}[...], and brackets around a power of it", part.start
    )
    if not is_group(group, "()", "[]", "{}"):
        if part.text != "expect" and following:
            raise unclear
        return _taken(pending, len(pending)), None
    row = group.rows[0]
    if group.below or group.primes:
        raise Opaque("this index is not read", group.start)
    if part.text == "expect" and following and following.kind != "operator" and not is_binder(following):
        if is_round(group) and is_round(following) and is_sum(row):
            return _taken(pending, len(pending)), None
        if is_round(group) or following.text == group.text:
            raise unclear
    if part.text == "expect" and group.above:
        whole = len(group.above) == 1 and group.above[0].kind != "fraction" and group.above[0].text not in ("⊤", "T")
        if is_round(group) and is_sum(row) and whole and not has(row, ("|",)):
            return _taken(pending, 1), None
        if whole and (is_round(group) or is_sum(row)):
            raise unclear
    return row, pending.popleft().above


def _is_event(row: Row) -> bool:
    if not row:
        return False
    named_event = len(row) == 1 and is_name(row[0]) and row[0].letter in "ABCDEFGΩ"
    nested = any(is_statement(inner) for part in row if part.kind == "group" for inner in part.rows)
    return (
        is_statement(row)
        or has(row, ("∪", "∩", "∀", "∃"))
        or named_event
        or row[0].written in (r"\bigcup", r"\bigcap")
        or nested
        or any(x.kind == "prose" for x in row)
    )


def event(parser: Parser, row: Row) -> Term:
    """A condition. One that is not read is an arbitrary one."""
    if not row:
        raise Fault("a condition is missing", 0)
    if len(row) == 1 and is_group(row[0], "()", "{}", "[]") and not row[0].scripted and _is_event(row[0].rows[0]):
        return event(parser, row[0].rows[0])
    if len(row) == 1 and spelling(row[0].above or ()) in _COMPLEMENTS and _is_event([replace(row[0], above=None)]):
        return Term("not", "", (event(parser, [replace(row[0], above=None)]),))
    if row[0].written in (r"\bigcup", r"\bigcap") and row[0].below and len(row) == 2:
        with suppress(Opaque):
            found = ranges_of(row[0].below, row[0].above or (), parser.bound)
            op, key = "any" if "cup" in row[0].written else "all", spelling([replace(row[0], written="")])
            if mentions(row[1:], found.ranges[0].variable) and all(each.within or each.high for each in found.ranges):
                return bound(parser, op, found, row[1:], lambda inner: event(parser, inner), key)
    if has(row, ("∪",)) != has(row, ("∩",)) and not is_statement(row) and not has(row, ("∖", ",")):
        pieces, signs = split(row, ("∪", "∩"))
        if not any(map(is_binder, row)):
            return Term("or" if signs[0].text == "∪" else "and", "", tuple(event(parser, piece) for piece in pieces))
    try:
        if is_statement(row) or has(row, ("and", "or", "not")):
            return parser.condition(row)
    except Fault as fault:
        if not (parser.printed or isinstance(fault, Opaque)):
            raise
    unknown = stand_in([Part("group", "{}", row[0].start, row[-1].end, rows=[row])], "event", parser.source)
    return Term("relation", "", (unknown, Term("number", "0")), ("", ">"))
