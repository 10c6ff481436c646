r"""From signs to a tree of parts, as TeX arranges them. It decides what belongs together, and not what it means.

row       = (part | script)*  |  row \over row  |  row \choose row
part      = sign | number | { row } | construct argument+ | decoration argument | opening row closing | cases
script    = ^ argument | _ argument | '
argument  = { row } | one sign
"""

import re
from collections import deque
from dataclasses import dataclass, replace
from itertools import islice

from relucheck.latex.brackets import paired
from relucheck.latex.parts import BRACES, Part, Row, is_name
from relucheck.latex.signs import KEYWORDS, MEANINGS, TEXT_FONTS
from relucheck.latex.tokens import Fault, Token, ambiguous, tokens

_PRIME = {1: ["prime"], 3: ["begin", "prime", "end"]}
_ANGLES = {"<": ("open", "⟨"), ">": ("close", "⟩")}
_CASES = re.compile(r"(?:\\begin\s*\{d?cases\}|\\left.*?\{array\}\s*\{[lcr]*\})(.*)\\end", re.DOTALL)
_IF = re.compile(rf"\s*(?:\\q?quad|\\ )?\s*\\(?:{TEXT_FONTS})\s*\{{\s*(?:if|for|when)\s*(?:\$([^$]*)\$[\s.,]*)?\}}")
_OTHERWISE = re.compile(rf"\s*(?:\\q?quad)?\s*\\(?:{TEXT_FONTS})\s*\{{\s*(?:otherwise|else)[\s.,]*\}}[\s.,]*")


def arranged(text: str, printed: bool = False) -> Row:
    """The parts of a whole formula. If its author has seen it `printed`, then `a_ib` means what TeX makes of it."""
    return _Layout(text, deque(tokens(text)), printed).whole()


def _part_of(token: Token) -> Part:
    return Part(token.kind, token.text, token.start, token.end, token.written)


@dataclass(frozen=True)
class _Layout:
    text: str
    pending: deque[Token]
    printed: bool

    def whole(self) -> Row:
        """The row without the punctuation that ends it."""
        pending = self.pending
        while pending and pending[-1].kind in ("gap", "space"):
            pending.pop()
        if pending and pending[-1].kind == "operator" and pending[-1].text in (".", ",", ";"):
            pending.pop()
        return self._row(None)

    def _row(self, opening: Token | None) -> Row:
        """The parts up to the brace that matches `opening`, or up to the end."""
        pending, flat = self.pending, list[Part]()
        while pending and pending[0].kind != "end":
            if self._script_next():
                self._attach(flat)
            elif pending[0].kind == "infix" and opening:
                sign = pending.popleft()
                return [Part(sign.text, "", sign.start, sign.end, rows=(paired(flat), self._row(opening)))]
            elif (part := self._part()).kind != "braced" or part.rows[0] or self._script_next():
                flat.append(part)
        if bool(pending) != bool(opening):
            raise Fault("the braces in this LaTeX do not match", (opening or pending[0]).start)
        if opening:
            pending.popleft()
        return paired(flat)

    def _script_next(self) -> bool:
        return bool(self.pending) and self.pending[0].kind in ("script", "prime")

    def _part(self) -> Part:
        token = self.pending.popleft()
        if token.kind == "digit" or (token.text == "." and self._touches(token, "digit")):
            return self._number(token)
        if token.kind == "begin":
            inner = self._row(token)
            if [part.text for part in inner] in ([","], ["."]):
                advice = "write a decimal point, and nothing between thousands"
                raise ambiguous("a comma in a number", advice, token.start)
            if len(inner) == 1 and inner[0].above and self._script_next() and self.pending[0].text != "_":
                return Part("group", BRACES, token.start, token.end, rows=(inner,))
            return inner[0] if len(inner) == 1 else Part("braced", "", token.start, token.end, rows=(inner,))
        if token.kind in ("infix", "script", "prime", "end"):
            raise Fault("something is missing before this", token.start)
        build = {"size": self._sized, "construct": self._construct, "decoration": self._decorated, "table": self._table}
        return build.get(token.kind, _part_of)(token)

    def _number(self, first: Token) -> Part:
        text, last = first.text, first
        while self._touches(last, "digit") or ("." not in text and self._decimals(last)):
            text += (last := self.pending.popleft()).text
        return Part("number", text, first.start, last.end, text)

    def _touches(self, token: Token, kind: str) -> bool:
        return bool(self.pending) and self.pending[0].kind == kind and self.pending[0].start == token.end

    def _decimals(self, token: Token) -> bool:
        """Whether a decimal point and a digit follow at once."""
        pending = self.pending
        point = self._touches(token, "operator") and pending[0].text == "."
        return point and len(pending) > 1 and pending[1].kind == "digit" and pending[1].start == pending[0].end

    def _sized(self, size: Token) -> Part:
        sign = self.pending.popleft() if self.pending else size
        kind, text = _ANGLES.get(sign.text, (sign.kind, sign.text))
        if size.text in ("bar", "operator") and sign.text == "/":
            return _part_of(sign)
        if text in ("|", "‖") and {kind, size.text} == {"open", "close"}:
            return Part("bar", text, size.start, sign.end, sign.written)
        if kind not in (("open", "close", "bar") if size.text == "bar" else (size.text, "bar")):
            raise Fault("a bracket that faces the right way must follow this", size.start)
        return Part(kind if size.text == "bar" else size.text, text, size.start, sign.end, sign.written)

    def _construct(self, token: Token) -> Part:
        pending = self.pending
        if token.text != "root":
            inner = [self._argument(token, last=False), self._argument(token)]
        elif pending and pending[0].text == "[":
            degree, bracket = deque[Token](), pending.popleft()
            while pending and pending[0].text != "]":
                degree.append(pending.popleft())
            if not (pending and degree):
                raise Fault("the degree of this root is not complete", bracket.start)
            pending.popleft()
            inner = [self._argument(token), replace(self, pending=degree)._row(None)]
        else:
            inner = [self._argument(token)]
        return Part(token.text, "", token.start, token.end, rows=inner)

    def _decorated(self, token: Token) -> Part:
        """A letter in a font or under an accent is a letter of its own."""
        row = self._argument(token)
        inner = row[0]
        written = f"{token.written}{{{inner.written}}}"
        if len(row) == 1 and written in MEANINGS:
            return replace(inner, kind=MEANINGS[written][0], text=MEANINGS[written][1], written=written)
        if len(row) == 1 and inner.text in ("1", "ind") and not inner.scripted:
            return replace(inner, kind="name", text=f"ones_{token.text}", written=written, base="1")
        spans_scripts = inner.above or (inner.below and token.text in ("overline", "underline"))
        if len(row) > 1 or not is_name(inner) or spans_scripts:
            return Part("decorated", token.text, token.start, token.end, token.written, (row,))
        return replace(inner, text=f"{inner.text}_{token.text}", start=token.start, written=written, base=inner.letter)

    def _table(self, token: Token) -> Part:
        """The rows of a definition by cases are its values and conditions in turn. Any other table stays closed."""
        table = replace(_part_of(token), written=" ".join(token.written.split()))
        if not (body := _CASES.match(self.text, token.start, token.end)):
            return table
        cells: list[Row] = []
        try:
            for line in re.compile(r"(?:[^\\]|\\[^\\])+|\\\\").finditer(self.text, *body.span(1)):
                if line[0].strip() not in ("", r"\\"):
                    middle = line.start() + line[0].index("&")
                    cells += [self._cell(line.start(), middle), self._condition(middle + 1, line.end())]
        except (Fault, ValueError):
            return table
        return replace(table, kind="cases", text="", rows=cells)

    def _cell(self, start: int, end: int) -> Row:
        if not (row := replace(self, pending=deque(tokens(self.text, start, end))).whole()):
            raise Fault("a case is empty", start)
        return row

    def _condition(self, start: int, end: int) -> Row:
        if _OTHERWISE.fullmatch(self.text, start, end):
            return []
        found = _IF.match(self.text, start, end)
        if found and found[1] and not self.text[found.end() : end].strip(" \n.,"):
            return self._cell(*found.span(1))
        return self._cell(found.end() if found and not found[1] else start, end)

    def _argument(self, owner: Token, last: bool = True) -> Row:
        """TeX takes one sign where there are no braces, so what looks like more is refused."""
        pending = self.pending
        while pending and pending[0].text.isspace():
            pending.popleft()
        token = pending[0] if pending else owner
        label = owner.kind == "script" and token.text in ("*", "+", "-", "∘", "∖", "max", "min")
        if token.kind == "begin":
            if row := self._row(pending.popleft()):
                return row
        elif token.kind in ("digit", "name", "constant", "mark") or label:
            pending.popleft()
            if last and self._goes_on(owner, token):
                raise ambiguous("an argument of several signs without braces", "put { } around it", token.start)
            return [replace(_part_of(token), kind="number") if token.kind == "digit" else _part_of(token)]
        elif token is not owner and token.kind in (
            "decoration",
            *("construct", "word", "prose") * (owner.text != "fraction"),
        ):
            return [self._part()]
        raise Fault("an argument is missing here, or needs braces around all of it", token.start)

    def _goes_on(self, owner: Token, token: Token) -> bool:
        if token.kind == "digit" or token.text == "-":
            return self._touches(token, "digit") or self._decimals(token)
        if self.printed or owner.text != "_" or token.kind != "name" or token.end != token.start + 1:
            return False
        return bool(re.compile(r"[A-Za-z](?![_^(])").match(self.text, token.end))

    def _attach(self, flat: list[Part]) -> None:
        """Give the last part the power, index or prime that follows it."""
        pending = self.pending
        token = pending.popleft()
        while flat and flat[-1].kind == "space" and flat[-1].text.isspace():
            flat.pop()
        base = flat[-1] if flat else None
        if not base or base.kind in ("gap", "space", "open") or (base.kind == "operator" and base.text != "!"):
            raise Fault("this power, index or prime belongs to nothing", token.start)
        primed = token.text == "^" and next((k for k in (1, 3) if self._kinds(k) == _PRIME[k]), 0)
        if base.below if token.text == "_" else base.above:
            raise ambiguous("this power or index", "put round brackets around what it belongs to", token.start)
        if token.kind == "prime" or primed:
            for _ in range(primed):
                pending.popleft()
            flat[-1] = replace(base, primes=base.primes + 1)
        elif token.text == "_":
            index = self._argument(token)
            spelled_out = len(index) == 1 and index[0].text in KEYWORDS  # As in n_{\text{in}}.
            flat[-1] = replace(base, below=[replace(index[0], kind="word")] if spelled_out else index)
        else:
            flat[-1] = replace(base, above=self._argument(token))

    def _kinds(self, count: int) -> list[str]:
        return [token.kind for token in islice(self.pending, count)]
