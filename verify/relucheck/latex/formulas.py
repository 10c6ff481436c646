r"""LaTeX as text in the statement language. latex2mathml parses it, and this decides what it means.

What a reader could take in two ways is refused: `a/bc`, `\ln 2x`, `2\frac{1}{2}`, `x^23`, `\sum_{i=1}^n i + 1`.
"""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from relucheck.base.errors import StatementError
from relucheck.language.functions import ALIASES, NAMES
from relucheck.language.syntax import spelled

MAX_LENGTH = 20_000

_LAYOUT = re.compile(
    r"(?<!\\)%.*|\\(?:label|tag|eqref)\*?\{[^{}]*\}"
    r"|\\(?:begin|end)\{(?:equation|align|aligned|split|gather|multline)\*?\}"
    r"|\\\\(?:\[\w+\])?|\\[\[\]()]|[$&~\ufeff]|\\(?:nonumber|notag|limits|nolimits|(?:display|text)style)(?![a-zA-Z])"
    r"|\\(?:left|right)\.|\\(?:left|right|[bB]igg?[lrm]?)(?![a-zA-Z])"
)
_WORDS = re.compile(r"\\(?:text\w*|math\w+|operatorname)\*?\s*\{[^{}]*\}|\\[a-zA-Z]+|_\{\w+\}|([a-zA-Z]{2,}[0-9]*)")
_KEYWORDS = {"int", "integer", "real", "in", "and", "or", "not", "for", "true"}
_FUNCTIONS = NAMES.union(ALIASES) - {"γ"}
_BRACKETS = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉", "|": "|", "‖": "‖"}
_OPERATORS = {
    **{sign: sign for sign in ["+", "-", "*", "/", "<", ">", "<=", ">=", "==", "!=", ",", ";", "!", "..", ":=", "=>"]},
    **{"∗": "*", "∈": "in", "≔": ":=", "⟹": "=>", "⇒": "=>", "∧": "and", "∨": "or", "¬": "not", "…": "…"},
    **{word: word for word in _KEYWORDS - {"true"}},
}
_NAMES = {"ℝ": "R", "ℤ": "Z", "ℕ": "ℕ", "∞": "inf", "π": "pi", "ℓ": "ell", "true": "true", "ϵ": "ε"}


@dataclass(frozen=True)
class _Part:
    kind: str
    """number, name, function, series, fraction (of two numbers), operator, bracket, group (in brackets) or value."""
    text: str
    below: Sequence["_Part"] | None = None
    above: Sequence["_Part"] | None = None
    inside: Sequence["_Part"] = ()


def is_latex(text: str) -> bool:
    return bool(re.search(r"[\\$]|[\^_]\{", re.sub("#.*", "", text)))


def from_latex(text: str) -> str:
    """A letter before a bracket is a factor if it also occurs alone, and otherwise a function."""
    from latex2mathml.converter import convert_to_element

    if len(text) > MAX_LENGTH:
        raise StatementError(f"a statement in LaTeX has at most {MAX_LENGTH:,} characters, got {len(text):,}")
    plain = _LAYOUT.sub(" ", text).strip().rstrip(".,;\\ \t\r\n")
    plain = re.sub(r"\\([RNZ])(?![A-Za-z])", r"\\mathbb{\1}", re.sub(r"\\(nice|s)frac(?![A-Za-z])", r"\\frac", plain))
    plain = _unquantified(plain)
    plain = re.sub(r"(?<=[0-9])(?=\s*[a-z]{2})", "{}", plain)  # latex2mathml reads 2em as a length.
    plain = _WORDS.sub(lambda m: rf"\text{{{m[1]}}}" if m[1] in _KEYWORDS | _FUNCTIONS else m[0], plain)
    if plain.replace(r"\{", "").count("{") != plain.replace(r"\}", "").count("}"):
        raise StatementError("the braces in this LaTeX do not match")
    if re.search(r"[0-9]\{,\}[0-9]", plain):
        raise _ambiguous("a comma in a number", "write a decimal point, and nothing between thousands")
    try:
        tree = convert_to_element(plain)
    except Exception as error:  # Its errors have no common base.
        raise StatementError(f"this LaTeX cannot be read ({type(error).__name__})") from None
    try:
        parts = _row(tree)
        return _Reader(set(_alone(parts))).text(parts)
    except RecursionError:
        raise StatementError("this LaTeX is nested too deeply") from None


def _unquantified(text: str) -> str:
    """What stands between an opening quantifier and its colon is a hypothesis."""
    if not (found := re.fullmatch(r"\\forall(?![A-Za-z])(.*?)(?:\\colon(?![A-Za-z])|:)(?!\s*=)(.*)", text, re.DOTALL)):
        return text
    implies = re.search(r"\\(implies|Rightarrow|Longrightarrow)|=>|[⇒⟹]", found[2])
    return re.sub(r"\\forall(?![A-Za-z])", " ", found[1]) + (" ; " if implies else r" \implies ") + found[2]


def _ambiguous(what: str, advice: str) -> StatementError:
    return StatementError(f"{what} can be read in two ways: {advice}")


def _row(*elements: Element) -> list[_Part]:
    """The parts of the elements, with signs of two characters joined, and brackets paired."""
    flat: list[_Part] = []
    for part in (part for element in elements for part in _parts(element)):
        if flat and flat[-1].text + part.text in ("<=", ">=", "==", "!=", ":=", "=>", "..", "==>", "**"):
            part = replace(part, text=flat.pop().text + part.text)
        flat.append(part)
    stack: list[tuple[str, list[_Part]]] = [("", [])]
    for part in flat:
        opening, current = stack[-1]
        after_value = bool(current) and current[-1].kind not in ("operator", "function", "series")
        if part.kind != "bracket":
            current.append(part)
        elif part.text in _BRACKETS and not (part.text == opening and opening in "|‖" and after_value):
            stack.append((part.text, []))
        elif opening and (_BRACKETS[opening] == part.text or opening + part.text in ("[)", "(]")):
            stack.pop()
            stack[-1][1].append(replace(part, kind="group", text=opening + part.text, inside=current))
        else:
            raise StatementError(f"the bracket {part.text} closes nothing")
    if len(stack) > 1:
        raise StatementError(f"the bracket {stack[-1][0]} is not closed")
    return stack[0][1]


def _parts(element: Element) -> list[_Part]:
    tag, children = element.tag, list(element)
    if tag in ("math", "mrow", "mstyle", "mspace"):
        return [part for child in children for part in _parts(child)]
    if tag in ("mfrac", "mroot") and len(children) != 2:
        raise StatementError("a fraction, a binomial or a root lacks one of its two parts")
    if tag == "mfrac":
        top, bottom = _row(children[0]), _row(children[1])
        if element.get("linethickness") == "0":  # latex2mathml adds the brackets of \binom.
            return [_Part("value", "binomial({}, {})", inside=[_group(top), _group(bottom)])]
        kind = "fraction" if all(part.kind == "number" for part in top + bottom) else "value"
        return [_Part(kind, "{}/{}", inside=[_group(top), _group(bottom)])]
    if tag == "msqrt":
        return [_Part("value", "sqrt({})", inside=[_group(_row(*children))])]
    if tag == "mroot":
        return [_Part("value", "{}^(1/{})", inside=[_group(_row(child)) for child in children])]
    if tag in ("msub", "msup", "msubsup", "munderover"):
        *before, last = _parts(children[0]) or [_Part("operator", "^")]
        scripts = dict(zip(("above",) if tag == "msup" else ("below", "above"), map(_row, children[1:]), strict=False))
        if last.kind == "operator" or (before and last.kind != "bracket") or any(getattr(last, s) for s in scripts):
            raise _ambiguous("a power or an index", "put round brackets around what it belongs to")
        return [*before, replace(last, **scripts)]  # type: ignore[arg-type]
    text = html.unescape(element.text or "").strip()
    if tag not in ("mi", "mo", "mn", "mtext"):
        raise StatementError("accents, tables and struck signs are not read: write the formula without them")
    return [_leaf(text, tag, bool(element.get("mathvariant")))] if text else []


def _leaf(text: str, tag: str, styled: bool) -> _Part:
    sign = text if text == "=" else spelled(text)
    if text in ("𝟙", "𝟏") or (text == "1" and styled):
        return _Part("function", "ind")
    if tag == "mn":
        return _Part("number", text)
    if text in (*_BRACKETS, *_BRACKETS.values()):
        return _Part("bracket", text)
    if sign in (*_OPERATORS, "=", ":", "."):
        return _Part("operator", _OPERATORS.get(sign, sign))
    if text in ("∑", "∏"):
        return _Part("series", "sum" if text == "∑" else "prod")
    if text in _FUNCTIONS:
        return _Part("function", text)
    if text in _NAMES or re.fullmatch(r"[A-Za-zα-ωΑ-Ωϑϕ][A-Za-z0-9]*", text):
        return _Part("name", _NAMES.get(text, text))
    if text == "′":
        return _Part("operator", "'")
    raise StatementError(f"{text!r:.40} has no meaning in a statement: write it in plain letters and signs")


def _group(parts: Sequence[_Part]) -> _Part:
    if not parts:
        raise StatementError("a fraction, root or power has an empty part")
    return _Part("group", "()", inside=parts)


def _alone(parts: Sequence[_Part]) -> Iterator[str]:
    """The letters that occur without a round bracket after them."""
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        if part.kind == "name" and not (following and following.text == "()"):
            yield part.text
        for more in (part.inside, part.above or ()):
            yield from _alone(more)


def _outside(text: str) -> str:
    """The text with a zero byte for each pair of brackets and all between them."""
    while text != (text := re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "\0", text)):
        pass
    return text


def _closed(text: str) -> str:
    """The text in brackets, unless it is one name, number or call."""
    return text if re.fullmatch(r"[\w.']*\0?", _outside(text)) else f"({text})"


@dataclass(frozen=True)
class _Reader:
    variables: set[str]

    def text(self, parts: Sequence[_Part]) -> str:
        signs = [part.text for part in parts if part.kind == "operator"]
        if signs == [",", "…", ","] and parts[-1].kind != "operator":
            cut = [part.text for part in parts].index(",")
            return f"{self.text(parts[:cut])}..{self.text(parts[cut + 3 :])}"
        pending, words = list(parts), list[str]()
        while pending:
            if pending[0].kind != "operator":
                words.append(self._product(pending, "".join(words[-2:]).rstrip("+-").endswith("/")))
            elif (sign := pending.pop(0).text) in ("…", ":", ".", "!", "'"):
                raise StatementError(f"unexpected {sign}: write HYPOTHESIS; HYPOTHESIS => CONCLUSION, and 1..n")
            else:
                first = not words or words[-1][-1] in " (/*"
                tight = {",": ", ", ";": "; ", "*": "*", "/": "/", "..": "..", "=": " == "}
                words.append(sign if first and sign in "+-" else tight.get(sign, f" {sign} "))
        return " ".join("".join(words).split())

    def _product(self, pending: list[_Part], divisor: bool) -> str:
        """Factors side by side."""
        factors: list[str] = []
        last = None
        while pending and (part := pending[0]).kind != "operator":
            if last and part.kind == "number" and (last.kind in ("number", "name") or last.above or last.below):
                raise _ambiguous(f"the number {part.text} after {factors[-1]}", r"write \cdot, or use braces")
            if last and last.kind == "number" and part.kind == "fraction" and not last.above:
                raise _ambiguous(f"the fraction after {last.text}", r"write + or \cdot before it")
            factors.append(self._factor(pending))
            last = part
        if len(factors) > 1 and divisor:
            raise _ambiguous(f"the division by {' '.join(factors)}", r"write \frac, or use brackets")
        return "*".join(_closed(f) if "/" in _outside(f) and (k or divisor) else f for k, f in enumerate(factors))

    def _factor(self, pending: list[_Part]) -> str:
        part = pending.pop(0)
        bracket = bool(pending) and pending[0].kind == "group" and pending[0].text in ("()", "[]", "{}")
        above = part.above
        if part.kind == "series":
            return self._series(part, pending)
        if part.kind == "function" or (part.text == "Γ" and bracket and "Γ" not in self.variables):
            text, above = self._call(part, pending, bracket)
        elif part.kind == "name":
            text = self._name(part)
            above = None if text.endswith("'") else above
            if bracket and pending[0].text == "()" and not above and part.text not in {*self.variables, "e", "pi"}:
                text, above = f"{text}({self.text(pending[0].inside)})", pending.pop(0).above
        elif part.below and part.text != "‖‖":
            raise StatementError("only a letter, a logarithm or a norm can have an index")
        elif part.kind == "group":
            text = self._bracketed(part)
        else:
            inner = (self.text(group.inside) for group in part.inside)
            text = part.text.format(*(inner if part.text[0].isalpha() else map(_closed, inner)))
        if above is not None:
            if [sign.kind for sign in above] == ["operator"]:
                raise StatementError(f"the exponent {above[0].text} needs braces around all of it")
            text = f"{_closed(text)}^{_closed(self.text([_group(above)]))}"
        if pending and pending[0].text == "!":
            pending.pop(0)
            text = f"factorial({text})"
        return text

    def _name(self, part: _Part) -> str:
        prime = "'" * ([sign.text for sign in part.above or ()] == ["'"])
        if not part.below:
            return part.text + prime
        if all(sign.kind in ("name", "number") and not sign.above and not sign.below for sign in part.below):
            if any(sign.text in self.variables for sign in part.below):
                raise _ambiguous(f"the index of {part.text}", f"write {part.text}[...] for an entry, in plain text")
            return f"{part.text}_{''.join(sign.text for sign in part.below)}{prime}"
        raise StatementError(f"the index of {part.text} must be a number or letters")

    def _bracketed(self, part: _Part) -> str:
        inner, (opening, closing) = self.text(part.inside), tuple(part.text)
        if not inner:
            raise StatementError(f"there is nothing between {opening} and {closing}")
        if opening == "‖":
            norm = {"1": "norm1", "2": "norm2", "inf": "norminf"}.get(self.text(part.below or ()))
            if not norm:
                raise _ambiguous("a norm", r"give it the index 1, 2 or \infty")
            return f"{norm}({inner})"
        if opening in "|⌊⌈":
            return f"{ {'|': 'abs', '⌊': 'floor', '⌈': 'ceil'}[opening] }({inner})"
        signs = {sign.text for sign in part.inside if sign.kind == "operator"}
        if "…" in signs or ".." in signs:
            return inner
        return f"{opening}{inner}{closing}" if "," in signs else _closed(inner)

    def _call(self, part: _Part, pending: list[_Part], bracket: bool) -> tuple[str, Sequence[_Part] | None]:
        name, below, above = "gamma" if part.text == "Γ" else part.text, part.below, part.above
        if name == "ind" and below:
            return f"ind({self.text(below[0].inside if len(below) == 1 else below)})", above
        if below and name != "log":
            raise StatementError(f"write {name}(a, b) with its arguments listed, and no index")
        if above and (above[0].kind != "number" or len(above) > 1):
            raise _ambiguous(f"the power of {name}", "put brackets around the value, and the power after them")
        if bracket:
            group = pending.pop(0)
            if group.above and (above or name in ("ln", "log", "lg", "sin", "cos", "tan", "exp")):
                raise _ambiguous(f"{name}(...)^n", f"write ({name}(...))^n or {name}((...)^n)")
            argument, above = self.text(group.inside), above or group.above
        elif not pending or pending[0].kind == "operator":
            raise StatementError(f"{name} has no argument")
        else:
            argument = self._factor(pending)
            if pending and (pending[0].kind not in ("operator", "function") or pending[0].text in ("/", "*")):
                raise _ambiguous(f"what {name} applies to", "put brackets around it")
        base = self.text(below or ())
        return f"lg({argument})" if base == "2" else f"{name}({argument}{f', {base}' * bool(base)})", above

    def _series(self, part: _Part, pending: list[_Part]) -> str:
        below = list(part.below or ())
        if len(below) < 3 or below[0].kind != "name" or below[1].text != "=" or not part.above:
            raise StatementError(r"a sum or product needs limits, as in \sum_{i=1}^{n}")
        index, body = below[0].text, []
        while pending and (pending[0].kind != "operator" or pending[0].text in ("*", "/", "!")):
            body.append(pending.pop(0))
        if not body or (pending and pending[0].text in ("+", "-") and pending[1:2] and pending[1].kind != "series"):
            raise _ambiguous(f"where the {part.text} ends", "put brackets around its terms, or around all of it")
        return f"{part.text}({self.text(body)} for {index} in {self.text(below[2:])}..{self.text(part.above)})"
