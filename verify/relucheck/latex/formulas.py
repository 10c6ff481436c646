r"""A formula in LaTeX as text in the statement language.

What a reader could take in two ways is refused: `a/bc`, `\ln 2x`, `2\frac{1}{2}`, `x^23`, `\sum_{i=1}^n i + 1`.
"""

import re
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise

from relucheck.base.errors import StatementError
from relucheck.language.syntax import COMMENT, unhidden
from relucheck.latex.layout import Part, Row, arranged, rows
from relucheck.latex.names import Names, is_name, is_round, is_single, name_of
from relucheck.latex.tokens import OPERATOR_NAMES, Fault, ambiguous

MAX_LENGTH = 20_000

_TIGHT = {",": ", ", ";": "; ", "*": "*", "/": "/", "..": ".."}
_UNEXPECTED = {
    "…": r"dots are read only in a set such as \{1, \dots, n\}; write \sum for a sum",
    "∀": r"∀ is read only at the start, as in \forall x > 0 \colon CONCLUSION",
    ":": r"a colon is read only after an opening \forall",
    ".": r"this full stop is not part of a number: write \cdot for a product",
    "!": "this ! is not the factorial of anything: n!! is not read",
}
_NUMBER = re.compile(r"[0-9.]+")
_WHOLE = re.compile(r"-?[0-9]{1,100}")
_EXPONENT = re.compile(r"(?:[-+−{}]|\\[!,])*[0-9]")
_TAG = re.compile(r"(?<=[\s,;~])\(\s*[0-9]+(?:[-.][0-9]+)*[a-z']?\s*\)")
_ANGULAR = {"sin", "cos", "tan", "sinh", "cosh", "tanh"}
_NUMBER_ADVICE = "write a decimal point, and nothing between thousands"


def is_latex(text: str) -> bool:
    """Whether the text, outside the comments of the statement language, has a sign that only LaTeX has."""
    return bool(re.search(r"[\\$]|[\^_]\s*\{", COMMENT.sub("", text)))


def from_latex(text: str, given: Collection[str] = ()) -> str:
    """The statement that the LaTeX stands for. `given` holds the names that have a value already."""
    if len(text) > MAX_LENGTH:
        raise StatementError(f"a statement in LaTeX has at most {MAX_LENGTH:,} characters, got {len(text):,}")
    try:
        whole = _unquantified(arranged(text))
        _check_commas(text, whole)
        return _Reader(text, Names(text, whole, given), _sides(whole)[0]).text(whole)
    except Fault as fault:
        raise fault.located(text) from None
    except RecursionError:
        raise StatementError("this LaTeX is nested too deeply") from None


def _unquantified(row: Row) -> Row:
    """What stands between an opening quantifier and its colon is a hypothesis."""
    signs = [part.text for part in row]
    if signs[:1] != ["∀"] or ":" not in signs:
        return row
    colon = signs.index(":")
    rest = _unquantified(row[colon + 1 :])
    bound = {name_of(part) for part, sign in zip(row[1:colon], signs, strict=False) if sign in "∀," and is_name(part)}
    premise, conclusion = map(_letters, _sides(row[colon + 1 :]))
    if premise & bound and not conclusion & bound:
        raise ambiguous("how far this ∀ reaches", "leave it out if it covers the conclusion too", row[0].start)
    ranges = [
        replace(part, text=";") if part.text == "∀" else part
        for k, part in enumerate(row[1:colon])
        if part.text != "∀" or signs[k] not in (",", ";")
    ]
    return [*ranges, replace(row[colon], text=";" if any(part.text == "=>" for part in rest) else "=>"), *rest]


def _sides(row: Row) -> tuple[Row, Row]:
    """The hypotheses and the conclusion."""
    arrow = next((k for k, part in enumerate(row) if part.text == "=>"), 0)
    return row[:arrow], row[arrow:]


def _letters(row: Row) -> set[str]:
    return {name_of(part) for inner in rows(row) for part in inner if is_name(part)}


def _check_commas(text: str, whole: Row) -> None:
    r"""Refuse 1,5, and a conclusion such as `x \le x^2, \quad x \ge 1`, whose end may say where it holds."""
    for before, comma, after in zip(whole, whole[1:], whole[2:], strict=False):
        if comma.text == "," and before.kind == after.kind == "number" and before.end + 1 == after.start:
            raise ambiguous("a comma between digits", _NUMBER_ADVICE, comma.start)
    conclusion = _sides(whole)[1]
    for k, (comma, after) in enumerate(pairwise(conclusion)):
        apart = comma.text == "," and "quad" in text[comma.end : after.start]
        if apart and _letters(conclusion[:k]) & _letters(conclusion[k:]):
            advice = r"put a hypothesis before \implies, and write ; between conclusions"
            raise ambiguous("this condition", advice, after.start)


def _outside(text: str) -> str:
    """The text with a zero byte for each pair of brackets and all between them."""
    while text != (text := re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "\0", text)):
        pass
    return text


def _closed(text: str) -> str:
    """The text in brackets, unless it is one name, number or call."""
    return text if re.fullmatch(r"[\w.']*\0*", _outside(text)) else f"({text})"


def _signs(row: Row) -> list[str]:
    return [part.text for part in row if part.kind == "operator"]


def _is_sum(row: Row) -> bool:
    return bool({"+", "-"}.intersection(_signs(row[1:])))


def _is_list(part: Part) -> bool:
    return any(sign in (",", "for") for row in rows([part]) for sign in _signs(row))


def _trails(body: Row, index: str) -> bool:
    """Whether a factor without the index follows the last one with it."""
    return index in _letters(body) and index not in _letters(body[-1:]) and body[-1].text != "!"


def _check_dots(first: list[str], last: str, position: int) -> None:
    """The terms before and after the dots in a set must be whole numbers that rise by 1."""
    start = int(first[0]) if _WHOLE.fullmatch(first[0]) else None
    if start is None:
        rises = not (first[1:] or re.search(r"[_/.^]", first[0]) or last.startswith(f"{first[0]} -"))
        rises = rises and (first[0].startswith("-") or not _WHOLE.fullmatch(last))
    else:
        rises = first == [str(start + k) for k in range(len(first))]
        rises = rises and (int(first[-1]) <= int(last) if _WHOLE.fullmatch(last) else not last.startswith("-"))
    if not rises or re.search(r"\.|\bpi\b", _outside(last)):
        raise ambiguous("this set", r"dots stand for whole numbers that rise by 1, as in \{1, \dots, n\}", position)


def _is_factor(pending: deque[Part]) -> bool:
    return bool(pending) and pending[0].kind != "operator"


@dataclass(frozen=True)
class _Reader:
    source: str
    names: Names
    hypotheses: Row

    def _built_in(self, name: str) -> str:
        """The function that a sign stands for, in a spelling that no given name hides."""
        return unhidden(name, self.names.defined)

    def text(self, row: Row) -> str:
        pending, words = deque(row), list[str]()
        while pending:
            if _is_factor(pending) and words[-1:] == [" in "]:
                words.append(self._set(pending))
            elif _is_factor(pending):
                words.append(self._product(pending, next((w for w in reversed(words) if w not in ("+", "-")), "")))
            else:
                words.append(self._operator(pending.popleft(), words))
        return " ".join("".join(words).split())

    def _operator(self, part: Part, before: list[str]) -> str:
        sign, written = part.text, self.source[part.start : part.end]
        if sign in _UNEXPECTED:
            raise Fault(_UNEXPECTED[sign], part.start)
        if written == "!=" and not self.source[part.start - 1].isspace():
            raise ambiguous("!=", r"write \ne, or ! = with a space after a factorial", part.start)
        if written in (r"\wedge", r"\vee") and " in " not in before[-2:]:
            numbers = [bool(_NUMBER.fullmatch(word)) for word in before[::-1] if word != "-"]
            if numbers[:1] != [True] or numbers[2:3] == [True]:  # As in 0 \le 1 \wedge x \le 1.
                advice = r"write \land or \lor for conditions, and \min or \max for numbers"
                raise ambiguous(written, advice, part.start)
        if sign == "*" and before[-1:] == ["*"]:
            raise Fault("** is not LaTeX: write a power as x^{2}", part.start)
        first = not before or before[-1][-1] in " (/*"
        return sign if first and sign in "+-" else _TIGHT.get(sign, f" {sign} ")

    def _term(self, row: Row) -> str:
        """What must be one number."""
        if not row or "," in _signs(row):
            raise ambiguous("this part", _NUMBER_ADVICE, row[0].start) if row else Fault("a part is empty", 0)
        return self.text(row)

    def _set(self, pending: deque[Part]) -> str:
        r"""What follows `\in`."""
        part = pending[0]
        if part.above and any(self.source.startswith((r"\times", "×"), sign.start) for sign in part.above):
            raise Fault("matrices are not read: write a vector of all the entries", part.start)
        if part.kind != "group" or part.text != "{}" or part.scripted:
            return self._product(pending, "")
        row = pending.popleft().rows[0]
        if pending and pending[0].text not in (",", ";", "=>", "and", "or"):
            raise Fault("nothing can be computed from a set", pending[0].start)
        if "…" not in _signs(row):
            return self.text(row) if ".." in _signs(row) else f"{{{self.text(row)}}}"
        items: list[list[Part]] = [[]]
        for sign in row:
            items.append([]) if sign.text == "," else items[-1].append(sign)
        if len(items) < 3 or [sign.text for sign in items[-2]] != ["…"]:
            raise Fault(_UNEXPECTED["…"], part.start)
        *first, last = map(self._term, [*items[:-2], items[-1]])
        _check_dots(first, last, part.start)
        return f"{first[0]}..{last}"

    def _product(self, pending: deque[Part], after: str) -> str:
        """Factors side by side, which stand after the given sign."""
        factors, last, start, divisor = list[str](), None, pending[0].start, after == "/"
        while _is_factor(pending):
            part = pending[0]
            if last:
                self._check_neighbours(last, pending)
            factors.append(self._factor(pending, divisor))
            beside = last or after in ("*", "/") or _is_factor(pending) or (pending and pending[0].text in ("*", "/"))
            self._check_grouping(part, bool(beside))
            last = part
        if len(factors) > 1 and divisor:
            raise ambiguous(f"the division by {' '.join(factors)}", r"write \frac, or use brackets", start)
        later = after in ("*", "/")
        return "*".join(_closed(f) if "/" in _outside(f) and (k or later) else f for k, f in enumerate(factors))

    def _check_grouping(self, part: Part, beside: bool) -> None:
        """Square and curly brackets that group nothing may be the whole and the fractional part of a number."""
        if part.kind == "group" and part.text in ("[]", "{}") and set(_signs(part.rows[0])) <= set("+-*/!"):
            row = part.rows[0]
            if not (part.above or (_is_sum(row) and (beside or any(map(is_round, row))))):
                raise ambiguous("...".join(part.text), r"use round brackets, or \lfloor and \rfloor", part.start)

    def _check_neighbours(self, last: Part, pending: deque[Part]) -> None:
        """Refuse two things side by side that may be something other than a product."""
        part, number = pending[0], last.kind == "number" and not last.above
        if part.kind == "number" and (last.kind in ("number", "name", "word") or last.scripted or part.text[0] == "."):
            raise ambiguous(f"the number {part.text} here", r"write \cdot, or use braces", part.start)
        if number and part.kind == "fraction" and all(p.kind == "number" for row in part.rows for p in row):
            raise ambiguous(f"the fraction after {last.text}", r"write + or \cdot before it", part.start)
        scaled = last.text == "1" or _EXPONENT.match(self.source, part.end)
        if number and part.text in ("e", "E") and not part.scripted and scaled:
            raise ambiguous(f"{last.text}{part.text}", r"write 10^{-6} for a power of ten, or \cdot e", last.start)
        if is_round(part) and not part.scripted:
            single = is_single(part.rows[0]) and not (is_round(last) and is_name(part.rows[0][0]))
            if single or _TAG.match(self.source, part.start):
                advice = r"write \cdot for a factor, and no equation number"
                raise ambiguous("a single sign in brackets", advice, part.start)
            needless = not _signs(part.rows[0]) and not (len(pending) > 1 and pending[1].text == "!")
            if needless and is_name(last) and not last.above and not self.names.is_function(name_of(last)):
                raise ambiguous(f"{last.text}(...)", r"write \cdot, since it looks like a function", last.start)
        if number and last.text in ("0", "1"):
            raise ambiguous(f"what follows this {last.text}", "write ; between conditions", part.start)
        acts = (last.kind == "word" or last.text == "Δ") and not self.names.is_function(name_of(last))
        if acts and name_of(last) not in self.names.complete | self.names.defined:
            raise ambiguous(f"{last.text} before a factor", r"write \cdot after it, or use brackets", last.start)

    def _factor(self, pending: deque[Part], tight: bool) -> str:
        """One factor. It is `tight` after a slash or a function, which may or may not cover what follows."""
        part = pending.popleft()
        if part.kind == "series":
            return self._series(part, pending, tight)
        if part.primes and not is_name(part):
            raise Fault("only a letter can have a prime: derivatives are not read", part.start)
        gamma = part.text == "Γ" and not part.scripted and "Γ" not in self.names.variables
        if part.kind == "function" or gamma:
            built_in = gamma and "Γ" not in self.names.defined  # A given Γ hides the Gamma function.
            text, above = self._call(replace(part, text="gamma") if built_in else part, pending)
        elif is_name(part):
            text, above = self._named(part, pending)
        elif part.below and part.text != "‖‖":
            raise Fault("only a letter, a logarithm or a norm can have an index", part.start)
        else:
            text, above = self._bracketed(part) if part.kind == "group" else self._construct(part), part.above
        if pending and pending[0].text == "!":
            if above or pending[0].below or pending[0].primes or part.text in OPERATOR_NAMES:
                raise ambiguous("this factorial", "put brackets around what it applies to", pending[0].start)
            text, above = f"{self._built_in('factorial')}({text})", pending.popleft().above
        return f"{_closed(text)}^{_closed(self._term(above))}" if above else text

    def _named(self, part: Part, pending: deque[Part]) -> tuple[str, Row | None]:
        """A name with its arguments or its entry, and the power that follows."""
        name, following = name_of(part), pending[0] if pending else None
        if part.above and len(part.above) == 1 and is_round(part.above[0]) and not part.above[0].above and name != "e":
            raise ambiguous("a power in round brackets", "leave them out; derivatives are not read", part.start)
        if part.above and following and is_round(following) and name in self.names.functions:
            raise ambiguous(f"the power of {name}", "put the power after the arguments", part.start)
        text, last = name, part
        if is_round(following) and not part.above and self.names.is_function(name):
            last = pending.popleft()
            text = f"{name}({self.text(last.rows[0])})"
        if pending and pending[0].kind == "group" and pending[0].text == "[]" and not last.above:
            if name in self.names.vectors or is_single(pending[0].rows[0]):
                last = pending.popleft()
                text = f"{text}[{self._term(last.rows[0])}]"
            elif self.source[pending[0].start] == "[":
                raise ambiguous("a square bracket after a name", r"write \cdot for a factor", pending[0].start)
        if last is not part and (last.below or last.primes):
            raise Fault("only a letter, a logarithm or a norm can have an index or a prime", last.end)
        return text, last.above

    def _construct(self, part: Part) -> str:
        inner = [self._term(row) for row in part.rows]
        if part.kind == "fraction":
            top, bottom = part.rows
            if top[0].text == bottom[0].text == "d" and bottom[1:] and is_name(bottom[1]):
                raise ambiguous("this fraction", r"derivatives are not read, so write d \cdot x", part.start)
            return "/".join(map(_closed, inner))
        if part.kind == "root":
            return self._root(part, *inner)
        if part.kind == "binomial":
            return f"{self._built_in('binomial')}({', '.join(inner)})"
        letter = {"ℝ": "R", "ℤ": "Z"}.get(part.text, part.text)
        return part.text if letter in self.names.letters | self.names.defined else letter

    def _root(self, part: Part, radicand: str, degree: str = "") -> str:
        """A power of a negative number is undefined, so as a power an odd root would narrow a hypothesis."""
        if not degree:
            return f"{self._built_in('sqrt')}({radicand})"
        if re.fullmatch("[0-9]*[13579]", degree) and any(part in row for row in rows(self.hypotheses)):
            return f"({self._built_in('sign')}({radicand})*{self._built_in('abs')}({radicand})^(1/{degree}))"
        return f"{_closed(radicand)}^(1/{_closed(degree)})"

    def _bracketed(self, part: Part) -> str:
        row, (opening, closing) = part.rows[0], tuple(part.text)
        if opening == "‖":
            norm = {"1": "norm1", "2": "norm2", "inf": "norminf"}.get(self.text(part.below or ()))
            if not norm:
                raise ambiguous("a norm", r"give it the index 1, 2 or \infty", part.start)
            return f"{self._built_in(norm)}({self._term(row)})"
        if opening == "|" and self._may_be_vector(row):
            return f"(|{self._term(row)}|)"  # Bars are refused around a vector, where abs would act on each entry.
        if opening in "|⌊⌈":
            return f"{self._built_in({'|': 'abs', '⌊': 'floor', '⌈': 'ceil'}[opening])}({self._term(row)})"
        if "," in _signs(row):
            return f"{opening}{self.text(row)}{closing}"
        if opening + closing not in ("()", "[]", "{}") or (opening != "(" and len(row) == 1):
            raise ambiguous(
                f"{opening}...{closing}", "use round brackets for grouping, and 1..n for a range", part.start
            )
        return _closed(self.text(row))

    def _may_be_vector(self, row: Row) -> bool:
        return any(x in self.names.vectors | self.names.defined or self.names.is_function(x) for x in _letters(row))

    def _call(self, part: Part, pending: deque[Part]) -> tuple[str, Row | None]:
        """A built-in function with its argument, and the power that applies to the value."""
        name, below, above = part.text, part.below, part.above
        if name == "ind" and below:
            bracketed = len(below) == 1 and below[0].text in ("()", "[]", "{}") and not below[0].scripted
            return f"{self._built_in(name)}({self._term(below[0].rows[0] if bracketed else below)})", above
        if below and name != "log":
            raise Fault(f"write {name}(a, b) with its arguments listed, and no index", part.start)
        if above and (above[0].kind != "number" or len(above) > 1):
            raise ambiguous(
                f"the power of {name}", "put brackets around the value, and the power after them", part.start
            )
        if not _is_factor(pending):
            raise Fault(f"{name} has no argument", part.start)
        if name in ("max", "min") and not (_is_list(pending[0]) or self._may_be_vector([pending[0]])):
            raise ambiguous(f"{name} of one number", "list its arguments, or use sup or inf in plain text", part.start)
        if pending[0].kind == "group" and pending[0].text in ("()", "[]", "{}"):
            group = pending.popleft()
            if group.below or group.primes or (group.above and (above or name in OPERATOR_NAMES)):
                raise ambiguous(f"{name}(...)^n", f"write ({name}(...))^n or {name}((...)^n)", group.end)
            listed = name not in OPERATOR_NAMES or (name == "log" and group.rows[0][0].kind != "number")
            argument, above = (self.text if listed else self._term)(group.rows[0]), above or group.above
            angle = name in _ANGULAR and _is_sum(group.rows[0]) and _is_factor(pending)  # As in \cos(n+1)x.
            open_ended = bool(pending) and name in OPERATOR_NAMES and is_round(pending[0])
            open_ended = open_ended or (angle and pending[0].kind not in ("function", "series"))
        else:
            argument = self._factor(pending, True)
            open_ended = bool(pending) and (pending[0].kind not in ("operator", "function") or pending[0].text in "/*")
        if open_ended:
            raise ambiguous(f"what {name} applies to", r"put brackets around it, and \cdot after them", part.start)
        if pending and pending[0].text == ":=":
            raise Fault(f"{name} has a meaning already", part.start)
        base = self._term(below) if below else ""
        name, base = ("lg", "") if base == "2" else (name, base)
        as_written = name == "Γ" or re.search(rf"(?<!\\){name}", self.source[part.start : part.end])
        return f"{name if as_written else self._built_in(name)}({argument}{f', {base}' * bool(base)})", above

    def _series(self, part: Part, pending: deque[Part], tight: bool) -> str:
        below = part.below or ()
        if len(below) < 3 or not is_single(below[:1]) or below[1].text != "==" or not part.above or part.primes:
            raise Fault(r"a sum or product needs limits, as in \sum_{i=1}^{n}", part.start)
        body: list[Part] = []
        while _is_factor(pending) or (pending and pending[0].text in ("*", "/", "!")):
            body.append(pending.popleft())
        more = len(pending) > 1 and pending[0].text in ("+", "-") and pending[1].kind != "series"
        inner = [k for k, sign in enumerate(body) if sign.kind == "series"]
        loose = {"*", "/"}.intersection(_signs(body)) or inner != list(range(len(inner)))
        loose = loose or (part.text == "prod" and not inner and _trails(body, name_of(below[0])))
        if not body or more or (loose and (tight or part.text == "prod")):
            advice = "put brackets around its terms, or around all of it"
            raise ambiguous(f"where the {part.text} ends", advice, part.start)
        limits = f"{self._term(below[2:])}..{self._term(part.above)}"
        return f"{self._built_in(part.text)}({self.text(body)} for {name_of(below[0])} in {limits})"
