"""From text to a syntax tree, which keeps a statement as it was written."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from lark import Lark, Tree, UnexpectedInput, UnexpectedToken

from relucheck.base.errors import StatementError

MAX_LENGTH = 2_000_000
MAX_NESTING = 120

Syntax = Tree[Any]

SPELLINGS = {
    **{"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "=": "=="},
    **{"−": "-", "·": "*", "⋅": "*", "×": "*", "÷": "/"},
    **{"π": "pi", "ℝ": "R", "ℤ": "Z", "ℕ": "N", "∞": "inf", "oo": "inf", "integer": "int"},
}
SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def spelled(token: object) -> str:
    """A token in its plain spelling."""
    return SPELLINGS.get(str(token), str(token))


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", start=["statement", "formula"], propagate_positions=True)


@lru_cache(maxsize=256)
def syntax(text: str, start: str = "statement") -> Syntax:
    """The tree of a `statement`, or of a `formula`, which includes plain expressions."""
    if len(text) > MAX_LENGTH:
        raise StatementError(f"a statement has at most {MAX_LENGTH:,} characters, got {len(text):,}")
    try:
        tree = _parser().parse(text, start)
    except UnexpectedInput as error:
        raise _explained(error, text) from None
    level = [tree]
    for _ in range(MAX_NESTING):
        level = [child for part in level for child in part.children if isinstance(child, Tree)]
        if not level:
            return tree
    raise StatementError.at(f"this is nested more than {MAX_NESTING} levels deep", text, level[0].meta.start_pos)


def _explained(error: UnexpectedInput, text: str) -> StatementError:
    position = error.pos_in_stream or 0
    if not isinstance(error, UnexpectedToken):
        return StatementError.at(f"unexpected character {text[position]!r}", text, position)
    if error.token.type == "$END":
        return StatementError.at("the statement ends too early", text, len(text.rstrip()))
    factor = error.token.type in ("NAME", "NUMBER", "LPAR") and "TIMES" in error.expected
    advice = ": write * between factors, and ; between hypotheses" if factor else ""
    return StatementError.at(f"unexpected {error.token.value!r:.40}{advice}", text, position)
