r"""From signs to a tree of parts, as TeX arranges them. It decides what belongs together, and not what it means.

row       = (part | script)*  |  row \over row  |  row \choose row
part      = sign | number | { row } | construct argument+ | opening row closing
script    = ^ argument | _ argument | '
argument  = { row } | one sign
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from relucheck.latex.tokens import BUILT_IN, KEYWORDS, Fault, Token, ambiguous, tokens

_PAIRS = {"()", "[]", "{}", "(]", "[)", "⌊⌋", "⌈⌉", "||", "‖‖"}
_RELATIONS = {"<", "<=", ">", ">=", "==", "!=", "in", ":="}
_PRIME = {1: ["prime"], 3: ["begin", "prime", "end"]}
_BREAKS = {",", ";", "=>", "and", "or", ":"}


@dataclass(frozen=True)
class Part(Token):
    """Its further kinds are number, fraction, binomial, root, group (in brackets) and braced (in TeX's braces)."""

    rows: Sequence["Row"] = ()
    """What stands inside it."""
    below: "Row | None" = None
    above: "Row | None" = None
    primes: int = 0

    @property
    def scripted(self) -> bool:
        return bool(self.below or self.above or self.primes)


Row = Sequence[Part]


def arranged(text: str) -> Row:
    """The parts of a whole formula, without the punctuation that ends it."""
    pending = deque(tokens(text))
    while pending and pending[-1].kind in ("gap", "space"):
        pending.pop()
    if pending and pending[-1].kind == "operator" and pending[-1].text in (".", ",", ";"):
        pending.pop()
    return _row(pending, None)


def rows(row: Row) -> Iterator[Row]:
    """The row and all rows in it, except those that are part of a name."""
    yield row
    for part in row:
        for inner in (*part.rows, part.above, None if part.kind in ("name", "word") else part.below):
            yield from rows(inner) if inner else ()


def _row(pending: deque[Token], opening: Token | None) -> Row:
    """The parts up to the brace that matches `opening`, or up to the end."""
    flat: list[Part] = []
    while pending and pending[0].kind != "end":
        if pending[0].kind in ("script", "prime"):
            _attach(pending, flat)
        elif pending[0].kind == "infix" and opening:
            sign = pending.popleft()
            return [Part(sign.text, "", sign.start, sign.end, (_paired(flat), _row(pending, opening)))]
        elif (part := _part(pending)).kind != "braced" or part.rows[0] or _script_next(pending):
            flat.append(part)
    if bool(pending) != bool(opening):
        raise Fault("the braces in this LaTeX do not match", (opening or pending[0]).start)
    if opening:
        pending.popleft()
    return _paired(flat)


def _script_next(pending: deque[Token]) -> bool:
    return bool(pending) and pending[0].kind in ("script", "prime")


def _part(pending: deque[Token]) -> Part:
    token = pending.popleft()
    if token.kind == "digit" or (token.text == "." and _touches(token, pending, "digit")):
        text, last = token.text, token
        while _touches(last, pending, "digit") or ("." not in text and _decimals(last, pending)):
            text += (last := pending.popleft()).text
        if text[0] == "0" and text[1:2].isdigit():
            raise ambiguous(f"the number {text}", "write a decimal point, and nothing between thousands", token.start)
        return Part("number", text, token.start, last.end)
    if token.kind == "begin":
        inner = _row(pending, token)
        if [part.text for part in inner] in ([","], ["."]):
            raise ambiguous("a comma in a number", "write a decimal point, and nothing between thousands", token.start)
        alone = len(inner) == 1 and not (inner[0].above and _script_next(pending))
        return inner[0] if alone else Part("braced", "", token.start, token.end, (inner,))
    if token.kind == "size":
        sign = pending.popleft() if pending else token
        if sign.kind not in (("open", "close", "bar") if token.text == "bar" else (token.text, "bar")):
            raise Fault("a bracket that faces the right way must follow this", token.start)
        return Part(sign.kind if token.text == "bar" else token.text, sign.text, token.start, sign.end)
    if token.kind == "construct":
        return _construct(token, pending)
    if token.kind in ("infix", "script", "prime", "end"):
        raise Fault("something is missing before this", token.start)
    return Part(token.kind, token.text, token.start, token.end)


def _touches(token: Token, pending: deque[Token], kind: str) -> bool:
    return bool(pending) and pending[0].kind == kind and pending[0].start == token.end


def _decimals(token: Token, pending: deque[Token]) -> bool:
    """Whether a decimal point and a digit follow at once."""
    point = _touches(token, pending, "operator") and pending[0].text == "."
    return point and len(pending) > 1 and pending[1].kind == "digit" and pending[1].start == pending[0].end


def _construct(token: Token, pending: deque[Token]) -> Part:
    if token.text != "root":
        inner = [_argument(token, pending, last=False), _argument(token, pending)]
    elif pending and pending[0].text == "[":
        degree, bracket = deque[Token](), pending.popleft()
        while pending and pending[0].text != "]":
            degree.append(pending.popleft())
        if not (pending and degree):
            raise Fault("the degree of this root is not complete", bracket.start)
        pending.popleft()
        inner = [_argument(token, pending), _row(degree, None)]
    else:
        inner = [_argument(token, pending)]
    return Part(token.text, "", token.start, token.end, inner)


def _argument(owner: Token, pending: deque[Token], last: bool = True) -> Row:
    """TeX takes one sign where there are no braces, so what looks like more is refused."""
    while pending and pending[0].text.isspace():
        pending.popleft()
    token = pending[0] if pending else owner
    if token.kind == "begin":
        if row := _row(pending, pending.popleft()):
            return row
    elif token.kind in ("digit", "name", "constant") or token.text in ("max", "min"):
        pending.popleft()
        digits = token.kind == "digit" and (_touches(token, pending, "digit") or _decimals(token, pending))
        letters = owner.text == "_" and token.end == token.start + 1 and token.kind == "name"
        if last and (digits or (letters and _touches(token, pending, "name") and pending[0].text.isascii())):
            raise ambiguous("an argument of several signs without braces", "put { } around it", token.start)
        return [Part("number" if token.kind == "digit" else token.kind, token.text, token.start, token.end)]
    elif token is not owner and token.kind in ("construct", "word") and owner.kind == "script":
        return [_part(pending)]
    raise Fault("an argument is missing here, or needs braces around all of it", token.start)


def _attach(pending: deque[Token], flat: list[Part]) -> None:
    """Give the last part the power, index or prime that follows it."""
    token = pending.popleft()
    if not flat or flat[-1].kind in ("gap", "space", "open") or (flat[-1].kind == "operator" and flat[-1].text != "!"):
        raise Fault("this power, index or prime belongs to nothing", token.start)
    base = flat[-1]
    spelled = next((k for k in (1, 3) if [t.kind for t in islice(pending, k)] == _PRIME[k]), 0) * (token.text == "^")
    if (base.below if token.text == "_" else base.above) or base.kind == "fraction":
        raise ambiguous("this power or index", "put round brackets around what it belongs to", token.start)
    if token.kind == "prime" or spelled:
        for _ in range(spelled):
            pending.popleft()
        flat[-1] = replace(base, primes=base.primes + 1)
    elif token.text == "_":
        index = _argument(token, pending)
        spelled_out = len(index) == 1 and index[0].text in KEYWORDS  # As in n_{\text{in}}.
        flat[-1] = replace(base, below=[replace(index[0], kind="word")] if spelled_out else index)
    else:
        flat[-1] = replace(base, above=_argument(token, pending))


def _paired(flat: Row) -> Row:
    """The parts with their brackets paired. A plain bar closes where it can."""
    stack: list[tuple[Part | None, list[Part]]] = [(None, [])]
    for part in flat:
        opening, current = stack[-1]
        bracket = part.kind in ("close", "bar")
        last = next((p for p in reversed(current) if p.kind not in ("gap", "space")), None) if bracket else None
        closes = opening and opening.kind == "bar" and opening.text == part.text and last and _ends_value(last)
        if part.kind == "close" or (part.kind == "bar" and closes):
            if not opening or opening.text + part.text not in _PAIRS:
                raise Fault(f"the bracket {part.text} closes nothing: an open interval is (a, b)", part.start)
            if not last:
                raise Fault(f"there is nothing between {opening.text} and {part.text}", part.start)
            stack.pop()
            pair = opening.text + part.text
            stack[-1][1].append(replace(part, kind="group", text=pair, start=opening.start, rows=(_joined(current),)))
        elif part.kind in ("open", "bar"):
            if part.scripted:
                raise Fault("this power, index or prime belongs to nothing", part.end)
            if part.kind == "bar" and _between_bars(current, part):
                raise ambiguous("this row of bars", r"write \left| and \right|", part.start)
            stack.append((part, []))
        else:
            current.append(part)
    if opening := stack[-1][0]:
        raise Fault(f"the bracket {opening.text} is not closed", opening.start)
    return _joined(stack[0][1])


def _ends_value(part: Part) -> bool:
    return part.text == "!" or part.kind not in ("operator", "function", "series")


def _between_bars(before: Row, bar: Part) -> bool:
    """In |a| b |c|, the bars may as well pair around b."""
    for k, part in enumerate(reversed(before)):
        if part.kind == "group" and part.text == 2 * bar.text:
            return k > 0 and not part.scripted and _ends_value(before[-1])
        if part.kind == "operator" and part.text != "!":
            break
    return False


def _joined(row: Row) -> Row:
    """The row without its gaps and braces. They may separate two things, so they cannot be dropped between values."""
    if len(row) == 1 and row[0].kind == "braced" and not row[0].scripted:
        return row[0].rows[0]
    kept: list[Part] = []
    related = False
    for part, (following, relation_ahead) in zip(row, _ahead(row), strict=True):
        if part.kind == "braced" and part.rows[0] and not part.scripted and _factors(part.rows[0], kept):
            kept += part.rows[0]
        elif part.kind == "braced":
            raise ambiguous("a group in braces, which are not printed,", "use round brackets", part.start)
        elif part.kind == "word" and part.text in BUILT_IN and following and following.kind != "operator":
            kept.append(replace(part, kind="function"))
        elif part.kind not in ("gap", "space"):
            kept.append(part)
            related = _related(part, related)
        elif kept and following and _ends_value(kept[-1]):
            value, in_chain = following.kind != "operator", related and relation_ahead
            if (value and (part.kind == "gap" or in_chain)) or (following.text in ("+", "-") and in_chain):
                advice = r"write ; between conditions, \cdot between factors, and no equation number"
                raise ambiguous("what follows this gap", advice, following.start)
    return kept


def _factors(inner: Row, before: Row) -> bool:
    """Whether braces hold only factors, of a product that does not depend on them."""
    plain = all(part.kind not in ("operator", "function", "series") for part in inner)
    return plain and not (before and (before[-1].kind == "function" or before[-1].text == "/"))


def _ahead(row: Row) -> list[tuple[Part | None, bool]]:
    """For each part the next one that is no gap, and whether a relation follows in that one's line and condition."""
    found: list[tuple[Part | None, bool]] = [(None, False)]
    related = False
    for part in reversed(row):
        related = _related(part, related and (part.kind != "gap" or part.text == "&"))
        found.append(found[-1] if part.kind in ("gap", "space") else (part, related))
    return found[-2::-1]


def _related(part: Part, so_far: bool) -> bool:
    """Whether the condition has a relation, once this part is passed."""
    return part.text in _RELATIONS or (so_far and part.text not in _BREAKS)
