"""Typesetting statements as MathML, from their syntax trees, so that they look as they were written."""

import re
from collections.abc import Iterable
from typing import Any

from lark import Tree
from markupsafe import Markup, escape

from relucheck.base.errors import StatementError
from relucheck.language.functions import NAMES, canonical
from relucheck.language.syntax import SUPERSCRIPTS, Syntax, spelled, syntax

_GREEK = "alpha beta gamma delta eps epsilon eta theta kappa lam lambda mu nu xi pi rho sigma tau phi psi omega ell inf"
LETTERS = dict(zip(_GREEK.split(), "αβγδεεηθκλλμνξπρστφψωℓ∞", strict=True))
LETTERS |= dict(zip(["Gamma", "Delta", "Theta", "Phi", "Psi", "Omega", "Xi"], "ΓΔΘΦΨΩΞ", strict=True))
SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "-": "−"}
FENCES = {"round": "()", "square": "[]", "left_open": "(]", "right_open": "[)", "braces": "{}"}
FENCES |= {"bars": "||", "abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
NORMS = {"norm1": "1", "norm2": "2", "norminf": "∞"}
BIG = {"sum": "∑", "prod": "∏", "max": "max", "min": "min", "sup": "sup", "inf": "inf", "all": "∀", "any": "∃"}
WORDS = {"conjunction": "and", "disjunction": "or"}
_THIN = Markup('<mspace width="0.17em"></mspace>')


def statement(text: str) -> Markup:
    """A statement as a row of formulas that may wrap. One that does not parse is shown as code."""
    try:
        *before, after = syntax(text).children
    except StatementError:
        return Markup("<code>{}</code>").format(text)
    hypotheses = _items(before[0]) + Markup(" ") + _math(_op("⟹")) + Markup(" ") if before else Markup()
    plain = before and [part.children for part in before[0].children] == [["true"]]
    return _items(after) if plain else hypotheses + _items(after)


def prose(text: str) -> Markup:
    """Text, with what stands between backticks typeset."""
    parts = re.split(r"`([^`]+)`", text)
    return Markup().join(formula(part, display=False) if k % 2 else escape(part) for k, part in enumerate(parts))


def formula(text: str, display: bool = True) -> Markup:
    try:
        return _math(_set(syntax(text, "formula")), display)
    except StatementError:
        return Markup("<code>{}</code>").format(text)


def _items(tree: Syntax) -> Markup:
    items, separators = tree.children[::2], [str(part.children[0]) for part in tree.children[1::2]]
    return Markup(" ").join(_wrapping(item) + end for item, end in zip(items, [*separators, ""], strict=True))


def _wrapping(item: Syntax) -> Markup:
    """A line may break before each relation, and before each term of a sum."""
    if item.data not in ("chain", "sum"):
        return _math(_set(item))
    pieces = (_wrapping(part) if isinstance(part, Tree) else _math(_infix(_sign(part))) for part in item.children)
    return Markup("<wbr>").join(pieces)


def _math(content: Markup, display: bool = True) -> Markup:
    return Markup('<math displaystyle="{}">{}</math>').format(str(display).lower(), content)


def _tag(name: str, *children: Any) -> Markup:
    return Markup(f"<{name}>{{}}</{name}>").format(Markup().join(children))


def _row(*children: Any) -> Markup:
    return _tag("mrow", *children)


def _op(sign: str) -> Markup:
    return _tag("mo", sign)


def _infix(sign: str) -> Markup:
    return Markup('<mo form="infix" lspace="0.25em" rspace="0.25em">{}</mo>').format(sign)


def _sign(token: object) -> str:
    return SIGNS.get(spelled(token), spelled(token))


def _word(word: str) -> Markup:
    return _tag("mtext", f"\N{NO-BREAK SPACE}{word}\N{NO-BREAK SPACE}")


def _fenced(pair: str, content: Markup) -> Markup:
    tall = any(tag in content for tag in ("<mfrac", "<munder", "<msqrt"))
    fence = Markup('<mo stretchy="{}" lspace="0" rspace="0">{}</mo>')
    return _row(fence.format(str(tall).lower(), pair[0]), content, fence.format(str(tall).lower(), pair[1]))


def _bare(tree: Syntax, small: bool = False) -> Markup:
    """Without the outer brackets, where the layout groups it anyway."""
    inner = tree.children[0].children if tree.data == "round" else []
    return _row(_set(inner[0] if len(inner) == 1 and inner[0].data != "comprehension" else tree, small))


def _identifier(token: object) -> Markup:
    name = spelled(token)
    match = re.fullmatch(r"([^\W\d_]+)(?:_(\w+)|(\d+))", name)
    if not match:
        return _tag("mi", LETTERS.get(name, name))
    return _tag("msub", _identifier(match[1]), _identifier(match[2]) if match[2] else _tag("mn", match[3]))


def _set_of(tree: Syntax) -> Markup:
    if tree.data == "span":
        low, high = map(_set, tree.children)
        return _fenced("{}", _row(low, _op(","), _op("…"), _op(","), high))
    if tree.data == "name" and spelled(tree.children[0]) in "RZ":
        return _tag("mi", {"R": "ℝ", "Z": "ℤ"}.get(spelled(tree.children[0]), ""))
    return (
        _tag("msup", _set_of(tree.children[0]), _bare(tree.children[1], True)) if tree.data == "power" else _set(tree)
    )


def _joined(separator: Markup, parts: Iterable[Markup]) -> Markup:
    return _row(separator.join(parts))


def _set(tree: Any, small: bool = False) -> Markup:
    """`small` is for exponents, where fractions are written with a slash."""
    if not isinstance(tree, Tree):
        return _op(_sign(tree))
    kind, parts = tree.data, tree.children
    match kind:
        case "number":
            return _tag("mn", str(parts[0]))
        case "name":
            return _identifier(parts[0])
        case "typed":
            where = {"int": "ℤ", "real": "ℝ", "function": "C(ℝ, ℝ)"}[spelled(parts[1])]
            return _row(_identifier(parts[0]), _op("∈"), _tag("mi", where))
        case "member":
            return _row(_set(parts[0]), _op("∈"), _set_of(parts[1]))
        case "definition":
            return _row(_set(parts[0]), _op("≔"), _set(parts[1]))
        case "conjunction" | "disjunction":
            return _joined(_word(WORDS[kind]), map(_set, parts))
        case "denial":
            return _row(_word("not"), _set(parts[0]))
        case "product":
            return _product(parts, small)
        case "power":
            return _tag("msup", _row(_set(parts[0], small)), _bare(parts[1], True))
        case "superscript":
            return _tag("msup", _row(_set(parts[0])), _tag("mn", str(parts[1]).translate(SUPERSCRIPTS)))
        case "entry":
            return _tag(
                "msub",
                _row(_set(parts[0])),
                _row(_set_of(parts[1]) if parts[1].data == "span" else _set(parts[1], True)),
            )
        case "factorial":
            return _row(_set(parts[0]), _op("!"))
        case "contents":
            return _joined(_op(","), (_set(part, small) for part in parts))
        case "comprehension":
            return _row(_set(parts[0]), _op(":"), _identifier(parts[1]), _op("∈"), _set_of(parts[2]))
        case "call":
            return _call(str(parts[0]), parts[1], small)
    content = _row(*(_set(part, small) for part in parts))
    return _fenced(FENCES[kind], content) if kind in FENCES else content


def _product(parts: list[Any], small: bool) -> Markup:
    done, last = Markup(), [parts[0]]
    for sign, factor in zip(parts[1::2], parts[2::2], strict=True):
        if spelled(sign) == "*":
            last.append(factor)
        elif small:
            done, last = _row(done, _factors(last, small), _tag("mi", "/"), _set(factor, small)), []
            done += _op("⋅") if factor is not parts[-1] else ""
        else:
            top = _bare(last[0]) if len(last) == 1 and not done else _row(done, _factors(last, small))
            done, last = _tag("mfrac", top, _bare(factor)), []
    return _row(done, _THIN if done and last else "", _factors(last, small))


def _factors(factors: list[Syntax], small: bool) -> Markup:
    """Side by side, with a dot before a factor that begins with a digit or a sign."""
    row = Markup()
    for factor in factors:
        first: Any = factor
        while first.data in ("power", "superscript", "factorial"):
            first = first.children[0]
        row += ("" if not row else _op("⋅") if first.data in ("number", "sign") else _THIN) + _set(factor, small)
    return row


def _call(token: str, contents: Syntax, small: bool) -> Markup:
    name, args = canonical(token), contents.children
    inner = _set(contents, small)
    if args[0].data == "comprehension" and name in (*BIG, "integral", "lipschitz"):
        body, index, where = args[0].children
        term = _fenced("()", _set(body)) if body.data == "sum" or name in ("all", "any") else _set(body)
        below = _row(_identifier(index), _op("∈"), _set_of(where))
        if name == "integral":
            return _row(_tag("msub", _op("∫"), _set_of(where)), term, _THIN, _tag("mi", "d"), _identifier(index))
        if name in ("all", "any"):
            return _row(_op(BIG[name]), below, _THIN, term)
        sign = Markup('<mo movablelimits="false">{}</mo>').format(BIG.get(name, "Lip"))
        if where.data == "span":
            low, high = (_row(_set(end, True)) for end in where.children)
            return _row(_tag("munderover", sign, _row(_identifier(index), _op("="), low), high), term)
        return _row(_tag("munder", sign, below), term)
    if name in FENCES:
        return _fenced(FENCES[name], inner)
    if name in NORMS:
        return _tag("msub", _fenced("‖‖", inner), _tag("mn", NORMS[name]))
    if name == "sqrt":
        return _tag("msqrt", inner)
    if name == "binomial" and len(args) == 2:
        return _fenced("()", Markup('<mfrac linethickness="0">{}{}</mfrac>').format(*map(_bare, args)))
    heads = {"lg": _tag("msub", _tag("mi", "log"), _tag("mn", "2")), "gamma": _tag("mi", "Γ"), "ind": _tag("mn", "𝟙")}
    head = heads.get(name) or (_tag("mi", name) if name in NAMES and name not in LETTERS else _identifier(token))
    return _row(head, _fenced("()", inner))
