"""From text to a syntax tree, which keeps a statement as it was written."""

import re
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken
from lark.lark import PostLex

from relucheck.base.errors import StatementError

MAX_LENGTH = 2_000_000
MAX_NESTING = 120

Syntax = Tree[Any]

SPELLINGS = {
    **{"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "=": "==", "≲": "<~", "≳": ">~"},
    **{"−": "-", "·": "*", "⋅": "*", "×": "*", "÷": "/"},
    **{"π": "pi", "ℝ": "R", "ℤ": "Z", "ℕ": "N", "∞": "inf", "oo": "inf", "integer": "int"},
}
SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
COMMENT = re.compile(r"#[^\n\r\x85\u2028\u2029]*")

_GREEK = """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi
    varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"""
GREEK = dict(zip(_GREEK.split(), "αβγδϵεζηθϑικϰλμνξπϖρϱσςτυϕφχψωΓΔΘΛΞΠΣΥΦΨΩ", strict=True))
"""The letters by the names that LaTeX gives them."""

_LOOK_ALIKE = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΧοµ", "ABEZHIKMNOPTXoμ")
_UNEQUAL = r"!=(?!\s*0\s*(?:$|[;,)]|=>|(?:and|or|for)\b))"
_UNEQUAL_ADVICE = "this can be read in two ways: put a space before != for 'is not', or after ! for a factorial"
_DOUBTFUL = {
    r"\.\.\.": "a range has two dots, as in 1..10, and a sum is written sum(... for k in 1..n)",
    r"!\s*!(?!=)": "n!! can be read in two ways: write (n!)!, or the double factorial with prod",
    r"(?<=[0-9]),0[0-9]": "this comma can be read in two ways: write a decimal point, and nothing between thousands",
    rf"(?:(?<![\w'])[0-9]+|[)\]|⌋⌉!]){_UNEQUAL}": _UNEQUAL_ADVICE,
}


def spelled(token: object) -> str:
    """A token in its plain spelling."""
    return SPELLINGS.get(str(token), str(token))


def unhidden(name: str, taken: Container[str]) -> str:
    """A spelling of a built-in function that none of the `taken` names hides."""
    spellings = (name, name.capitalize(), name.upper(), name.lower(), name.capitalize().swapcase())
    return next((spelling for spelling in spellings if spelling not in taken), name)


class _Types(PostLex):
    """`random` and `network` are types right after a name, and names elsewhere. With `function` they are one type."""

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        held = None
        for token in stream:
            if held and held.type == "NAME" and token in ("random", "network"):
                token = token.update("TYPE")
            if held and held.type == "TYPE" and held in ("random", "network") and token == "function":
                start, end = (held.start_pos, held.line, held.column), (token.end_line, token.end_column, token.end_pos)
                token = Token("TYPE", f"{held} function", *start, *end)
            elif held:
                yield held
            held = token
        yield from [held] if held else []


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    starts = ["statement", "formula"]
    return Lark(grammar, parser="lalr", lexer="basic", postlex=_Types(), start=starts, propagate_positions=True)


@lru_cache(maxsize=256)
def syntax(text: str, start: str = "statement") -> Syntax:
    """The tree of a `statement`, or of a `formula`, which includes plain expressions."""
    if len(text) > MAX_LENGTH:
        raise StatementError(f"a statement has at most {MAX_LENGTH:,} characters, got {len(text):,}")
    code = _code(text)
    for pattern, advice in _DOUBTFUL.items():
        if found := re.search(pattern, code):
            raise StatementError.at(advice, text, found.start())
    try:
        tree = _parser().parse(text, start)
    except UnexpectedInput as error:
        raise _explained(error, text) from None
    level = [tree]
    for _ in range(MAX_NESTING):
        level = [child for part in level for child in part.children if isinstance(child, Tree)]
        if not level:
            if not code.isascii():
                _check_looks(tree, text)
            return tree
    raise StatementError.at(f"this is nested more than {MAX_NESTING} levels deep", text, level[0].meta.start_pos)


def names(tree: Syntax) -> Iterator[Token]:
    """Each occurrence of a name."""
    return tree.scan_values(lambda token: isinstance(token, Token) and token.type == "NAME")


def check_unequal(text: str, reals: Container[str]) -> None:
    """`n!=6` may be a factorial and an equation, unless n is a variable that ranges over the reals."""
    for found in re.finditer(rf"(?<![\w'])([\w']+){_UNEQUAL}", _code(text)) if "!=" in text else ():
        if spelled(found[1]) not in reals:
            raise StatementError.at(_UNEQUAL_ADVICE, text, found.end(1))


def _code(text: str) -> str:
    return COMMENT.sub(lambda comment: " " * len(comment[0]), text)


def _check_looks(tree: Syntax, text: str) -> None:
    seen: dict[str, str] = {}
    for name in names(tree):
        if seen.setdefault(name.translate(_LOOK_ALIKE), name) != name:
            message = f"{name} looks like an earlier name, but is written with other characters: use one of them"
            raise StatementError.at(message, text, name.start_pos or 0)


def _explained(error: UnexpectedInput, text: str) -> StatementError:
    position = error.pos_in_stream or 0
    if not isinstance(error, UnexpectedToken):
        return StatementError.at(f"unexpected character {text[position]!r}", text, position)
    if error.token.type == "$END":
        return StatementError.at("the statement ends too early", text, len(text.rstrip()))
    factor = error.token.type in ("NAME", "NUMBER", "LPAR") and "TIMES" in error.expected
    advice = ": write * between factors, and ; between hypotheses" if factor else ""
    advice = ": a statement has one =>, and 'not A or B' says the rest" if error.token.type == "_IMPLIES" else advice
    advice = ": write 'not A or B' in a quantifier, and ind(A)*TERM in a sum" if error.token == "if" else advice
    return StatementError.at(f"unexpected {error.token.value!r:.40}{advice}", text, position)
