"""The signs of a formula in LaTeX. A sign that is not in these tables is refused, and no two names share an entry."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from relucheck.base.errors import StatementError
from relucheck.language.functions import ALIASES, NAMES
from relucheck.language.syntax import GREEK

BUILT_IN = NAMES.union(ALIASES)
OPERATOR_NAMES = BUILT_IN & {
    *("arccos", "arcsin", "arctan", "cos", "cosh", "cot", "coth", "csc", "exp", "lg", "ln", "log", "sec", "sin"),
    *("sinh", "tan", "tanh"),
}
"""The functions for which LaTeX has a command, and which are written with or without brackets."""
KEYWORDS = {"int", "integer", "real", "function", "in", "and", "or", "not", "for"}

LINED = "equation|displaymath|align|aligned|alignat|alignedat|flalign|eqnarray|split|gather|gathered|multline|multlined"
"""The environments that only break a formula into lines."""
TEXT_FONTS = "text|textrm|textup|textit|textnormal|textsf|texttt|textsc|textbf|mbox|hbox"

_SPELLINGS = {
    ("operator", "<="): r"<= ≤ ⩽ \le \leq \leqslant \leqq",
    ("operator", ">="): r">= ≥ ⩾ \ge \geq \geqslant \geqq",
    ("operator", "<"): r"< \lt",
    ("operator", ">"): r"> \gt",
    ("operator", "=="): "= ==",
    ("operator", "!="): r"!= ≠ \ne \neq \not=",
    ("operator", ":="): r":= ≔ \coloneqq \coloneq",
    ("operator", "=>"): r"=> ==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow",
    ("operator", "in"): r"∈ \in",
    ("operator", "and"): r"∧ \land \wedge",
    ("operator", "or"): r"∨ \lor \vee",
    ("operator", "not"): r"¬ \lnot \neg",
    ("operator", "-"): "- −",
    ("operator", "*"): r"* ∗ · ⋅ × \cdot \times \ast",
    ("operator", "/"): r"/ ÷ \div",
    ("operator", "…"): r"... … \dots \ldots \cdots \dotsc",
    ("operator", ":"): r": \colon",
    ("operator", "∀"): r"∀ \forall",
    **{("operator", sign): sign for sign in ["+", ",", ";", "..", ".", "!"]},
    ("prime", "'"): r"' ′ \prime",
    ("script", "^"): "^",
    ("script", "_"): "_",
    ("begin", "{"): "{",
    ("end", "}"): "}",
    ("open", "("): "(",
    ("open", "["): r"[ \lbrack",
    ("open", "{"): r"\{ \lbrace",
    ("open", "⌊"): r"⌊ \lfloor",
    ("open", "⌈"): r"⌈ \lceil",
    ("open", "|"): r"\lvert",
    ("open", "‖"): r"\lVert",
    ("close", ")"): ")",
    ("close", "]"): r"] \rbrack",
    ("close", "}"): r"\} \rbrace",
    ("close", "⌋"): r"⌋ \rfloor",
    ("close", "⌉"): r"⌉ \rceil",
    ("close", "|"): r"\rvert",
    ("close", "‖"): r"\rVert",
    ("bar", "|"): r"| \vert",
    ("bar", "‖"): r"‖ \| \Vert",
    ("size", "open"): r"\left \bigl \Bigl \biggl \Biggl",
    ("size", "close"): r"\right \bigr \Bigr \biggr \Biggr",
    ("size", "bar"): r"\big \Big \bigg \Bigg",
    ("construct", "fraction"): r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac",
    ("construct", "binomial"): r"\binom \tbinom \dbinom",
    ("construct", "root"): r"\sqrt",
    ("infix", "fraction"): r"\over",
    ("infix", "binomial"): r"\choose",
    ("series", "sum"): r"∑ \sum",
    ("series", "prod"): r"∏ \prod",
    ("constant", "ℝ"): r"ℝ \R \mathbb{R}",
    ("constant", "ℤ"): r"ℤ \Z \mathbb{Z}",
    ("constant", "ℕ"): r"ℕ \N \mathbb{N}",
    ("constant", "inf"): r"∞ \infty",
    ("function", "ind"): r"𝟙 𝟏 \mathbb{1} \mathbf{1} \mathds{1} \mathbbm{1}",
    **{("function", name): f"\\{name}" for name in [*OPERATOR_NAMES, "max", "min"]},
    **{("name", letter): f"{letter} \\{name}" for name, letter in GREEK.items()},
    ("name", "pi"): r"π \pi",
    ("name", "ell"): r"ℓ \ell",
    ("name", "e"): r"\mathrm{e}",
    ("gap", "&"): "&",
    ("gap", "gap"): r"$ \\ \[ \] \( \) \quad \qquad",
    ("space", "~"): r"~ \; \: \> \enspace \thickspace",
    ("nothing", ""): r"\, \! \thinspace \nonumber \notag \limits \nolimits \displaystyle \textstyle",
}
_MEANINGS = {spelling: meaning for meaning, spellings in _SPELLINGS.items() for spelling in spellings.split()}

_FURTHER = {
    ":=": r"\triangleq \eqdef \defeq ≜",
    "=:": r"=: \eqqcolon",
    "<~": r"≲ \lesssim",
    ">~": r"≳ \gtrsim",
    "≍": r"≍ \asymp",
    "⪯": r"⪯ \preceq \preccurlyeq",
    "⪰": r"⪰ \succeq \succcurlyeq",
    "∉": r"∉ \notin",
    "→": r"→ \to \rightarrow \longrightarrow",
    "∼": r"∼ \sim",
    "≈": r"≈ \approx \simeq \cong \equiv \propto \ll \gg \prec \succ \subset \subseteq "
    r"\supset \supseteq \mapsto \gets \leftarrow",
    "⇔": r"⇔ \iff \Leftrightarrow \Longleftrightarrow",
}


def meaning(spelling: str) -> str:
    """What one sign means, or nothing if it is not known."""
    spelling = re.sub(r"\s", "", spelling)
    further = next((sign for sign, spellings in _FURTHER.items() if spelling in spellings.split()), "")
    return _MEANINGS.get(spelling, ("", further))[1]


def closing(text: str, position: int) -> int:
    """The end of the argument that begins here: a group in braces, or one sign."""
    depth = 0
    for found in re.compile(r"\\[A-Za-z]+|\\?\S").finditer(text, position):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if depth <= 0:
            return found.end()
    return len(text)


_ADVICE = {
    r"\pm \mp ± ∓": "state each of the two cases",
    r"\iff \Leftrightarrow \Longleftrightarrow \Leftarrow \impliedby ⇔ ⟺": "state each direction as an implication",
    r"\to \rightarrow \mapsto →": r"limits are not read, and an implication is \implies",
    r"\mid \nmid \middle \bmod \mod \pmod": r"write |x| for an absolute value, and \operatorname{mod}(a, b)",
    r"\not \notin": r"write \ne, or \lnot before the whole condition",
    r"\exists ∃": "a statement holds for all values of its variables",
    r"\int \sup \inf": "write integral(... for x in [a, b]), sup(...) or inf(...) in plain text",
    r"\bar \hat \tilde \vec \dot \overline \widehat \widetilde \mathbf \boldsymbol \mathcal \mathfrak \mathbb": (
        r"give a decorated letter a name of its own, such as \mathrm{xbar}"
    ),
    r"\text \textrm \textup \textit \mbox \mathrm \mathit \mathsf \operatorname": (
        r"prose is not read, so write HYPOTHESIS; HYPOTHESIS \implies CONCLUSION"
    ),
}

_TOKEN = re.compile(
    r"""(?P<space>\s*\n\s*|\\(?:\s|\Z))
    | (?P<nothing>[\s\ufeff]+|\\label\s*\{[^{}]*\})
    | (?P<comment>%[^\r\n]*)
    | (?P<gap>\\tag\*?\s*\{[^{}]*\}|\\\\\[-?[0-9.]+(?:pt|ex|em|mm|cm)\]
        | \\(?:begin|end)\s*\{(?:equation|displaymath|align|aligned|eqnarray|split|gather|gathered|multline)\*?\})
    | \\(?P<font>text(?:rm|up|it)?|mbox|math(?:rm|it|sf)|operatorname\*?)\s*\{(?P<word>\s*[A-Za-z][A-Za-z0-9]*\s*)\}
    | \\math(?:bbm?|bf|ds)\s*(?:\{\s*[RZN1]\s*\}|(?<=\s)[RZN]|1)
    | \\not\s*= | \\[A-Za-z]+ | \\.
    | (?P<letters>[A-Za-z]+)[0-9]* | (?P<digit>[0-9])
    | ==>|=>|[<>=!:]=|\.\.\.?|.""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Token:
    kind: str
    """A kind from the table of spellings, or digit, or word for a name of several letters."""
    text: str
    """What it means, in the statement language."""
    start: int
    end: int


class Fault(Exception):
    """Something cannot be read. `from_latex` shows the place in the text."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position

    def located(self, text: str) -> StatementError:
        return StatementError.at(str(self), text, self.position)


def ambiguous(what: str, advice: str, position: int) -> Fault:
    return Fault(f"{what} can be read in two ways: {advice}", position)


def tokens(text: str) -> Iterator[Token]:
    """The signs of the text. Only comments, labels and thin spaces are left out."""
    position = 0
    while found := _TOKEN.match(text, position):
        start, position = found.span()
        if found["letters"]:
            word = next((w for w in (found[0], found["letters"]) if w in BUILT_IN | KEYWORDS | {"true"}), None)
            position = start + len(word or found["letters"])
            if word:
                yield _word(word, start, position)
            else:
                yield from (Token("name", text[k], k, k + 1) for k in range(start, position))
        elif found["comment"] and (text[start - 1 : start].isdigit() or re.match(r"%\s*[0-9(]", found[0])):
            raise ambiguous("%", "it begins a comment, so write a fraction, or mod(a, b)", start)
        elif found.lastgroup in ("space", "gap", "digit"):
            yield Token(found.lastgroup, found[0], start, position)
        elif found.lastgroup not in ("nothing", "comment") and (token := _sign(found)).kind != "nothing":
            yield token


def _word(word: str, start: int, end: int) -> Token:
    kind = "operator" if word in KEYWORDS else "function" if word in OPERATOR_NAMES else "word"
    return Token(kind, word, start, end)


def _sign(found: re.Match[str]) -> Token:
    spelling = re.sub(r"\s", "", re.sub(r"^(\\math\w+?)\s*([RZN1])$", r"\1{\2}", found[0]))
    if spelling in _MEANINGS:
        return Token(*_MEANINGS[spelling], *found.span())
    if not found["word"]:
        advice = next((text for signs, text in _ADVICE.items() if spelling in signs.split()), None)
        raise Fault(f"{spelling} is not read: {advice or 'write it in plain letters and known signs'}", found.start())
    word = found["word"].strip()
    if word != found["word"] and word not in KEYWORDS:
        raise Fault(rf"the word {word!r} is not read: write HYPOTHESIS; HYPOTHESIS \implies CONCLUSION", found.start())
    return _word(word, *found.span())
