"""Typesetting statements as MathML, from their syntax trees, so that they look as they were written.

Two statements that differ never look alike: each name has a look of its own, and brackets are added where the layout
would leave it open how far something reaches.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import fromstring

from lark import Tree
from markupsafe import Markup, escape

from relucheck.base.errors import StatementError
from relucheck.language.context import infinity
from relucheck.language.functions import ENTRYWISE, NAMES, canonical
from relucheck.language.syntax import GREEK, SUPERSCRIPTS, Syntax, names, spelled, syntax
from relucheck.latex.wrapping import wrapped

LETTERS = {name: letter for name, letter in GREEK.items() if letter != "ε"} | {"eps": "ε", "ell": "ℓ", "inf": "∞"}
SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "-": "−", "<~": "≲", ">~": "≳"}
BRACKETS = {"round": "()", "square": "[]", "left_open": "(]", "right_open": "[)", "braces": "{}"}
FENCES = {"bars": "||", "abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
NORMS = {"norm1": "1", "norm2": "2", "norminf": "∞"}
MATRIX_NORMS = {"frobenius": "F", "opnorm": "op"}
SIDES = {"left": "−", "right": "+"}
BASES = {"lg": "2", "log10": "10"}
BIG = {"sum": "∑", "prod": "∏", "max": "max", "min": "min", "sup": "sup", "inf": "inf", "lipschitz": "Lip"}
QUANTIFIERS = {"all": "∀", "any": "∃"}
NUMBERS = {"R": "ℝ", "Z": "ℤ", "real": "ℝ", "int": "ℤ"}
ONE_LINE = 120
"""The conclusion of a longer statement begins a new line."""
Faces = Mapping[str, Markup]
"""The signs that a document has for some names."""
_THIN = Markup('<mspace width="0.17em"></mspace>')


def statement(text: str, given: Iterable[str] = (), faces: Faces | None = None) -> Markup:
    """A statement as a row of formulas that may wrap, or as code if it does not parse. It has the `given` names."""
    try:
        tree = syntax(text)
    except StatementError:
        return Markup("<code>{}</code>").format(text)
    *before, after = map(_Setter(tree, given, faces).items, tree.children)
    plain = not before or [part.children for part in tree.children[0].children] == [["true"]]
    line = Markup("<br>") * (len(text) > ONE_LINE)
    return after if plain else Markup(" ").join([*before, line + _math(_op("⟹")), after])


def prose(text: str, faces: Faces | None = None) -> Markup:
    """Text, with what stands between backticks typeset."""
    parts = re.split(r"`([^`]+)`", text)
    return Markup().join(
        formula(part, display=False, wrap=True, faces=faces) if k % 2 else escape(part) for k, part in enumerate(parts)
    )


def formula(text: str, display: bool = True, wrap: bool = False, faces: Faces | None = None) -> Markup:
    try:
        tree = syntax(text, "formula")
    except StatementError:
        return Markup("<code>{}</code>").format(text)
    return (_wrapping if wrap else _math)(_Setter(tree, (), faces).set(tree), display)


def _math(content: Markup, display: bool = True) -> Markup:
    return Markup('<math displaystyle="{}">{}</math>').format(str(display).lower(), content)


@lru_cache(maxsize=4096)
def _wrapping(content: Markup, display: bool = True) -> Markup:
    return wrapped(fromstring(_math(content, display)))


def _tag(name: str, *children: Any) -> Markup:
    inner = "".join([child if isinstance(child, Markup) else escape(child) for child in children])
    return Markup(f"<{name}>{inner}</{name}>")


def _row(*children: Any) -> Markup:
    return _tag("mrow", *children)


def _op(sign: str) -> Markup:
    return _tag("mo", sign)


def _sign(token: object) -> str:
    return SIGNS.get(spelled(token), spelled(token))


def _infix(token: object) -> Markup:
    return Markup('<mo form="infix" lspace="0.25em" rspace="0.25em">{}</mo>').format(_sign(token))


def _word(word: str) -> Markup:
    return _tag("mtext", f"\N{NO-BREAK SPACE}{word}\N{NO-BREAK SPACE}")


def _fenced(pair: str, content: Markup) -> Markup:
    tall = any(tag in content for tag in ("<mfrac", "<munder", "<msqrt"))
    fence = Markup('<mo stretchy="{}" lspace="0" rspace="0">{}</mo>')
    return _row(fence.format(str(tall).lower(), pair[0]), content, fence.format(str(tall).lower(), pair[1]))


@lru_cache(maxsize=1024)
def _pretty(name: str) -> Markup:
    """`eps` is ε and `x_1` has a subscript. Nothing else has one: `x1` and `x[1]` stay as they are."""
    if found := re.fullmatch(r"([^\W_]+)_(\w+)", name):
        return _tag("msub", _pretty(found[1]), _pretty(found[2]))
    return _tag("mn" if name.isdigit() else "mi", LETTERS.get(name, name))


def _look(name: str) -> str:
    """Equal for two names that `_pretty` would print alike."""
    lowered = re.sub("[₀-₉]+", lambda digits: "_" + unicodedata.normalize("NFKC", digits[0]), name)
    return "_".join(LETTERS.get(piece, piece) for piece in lowered.split("_"))


def _first(tree: Syntax) -> Syntax:
    """The leftmost part."""
    return _first(tree.children[0]) if tree.data in ("power", "superscript", "factorial", "entry") else tree


def _divides(tree: Syntax) -> bool:
    return tree.data == "product" and any(spelled(sign) == "/" for sign in tree.children[1::2])


class _Setter:
    """Typesets the parts of one statement. `small` is for exponents, where fractions are written with a slash."""

    def __init__(self, whole: Syntax, given: Iterable[str] = (), faces: Faces | None = None) -> None:
        self.faces = faces or {}
        heads = [part.children[0].children[0] for part in whole.find_data("definition")]
        functions = [part.children[0] for part in whole.find_data("typed") if "function" in str(part.children[1])]
        self.own = {*heads, *functions, *given}
        """The names that the statement defines, which hide built-in ones."""
        self.calls = list(whole.find_data("call"))
        self.vectors: set[Any] = set()
        """The names that may stand for vectors or matrices."""
        for part in sorted(whole.iter_subtrees(), key=lambda part: part.meta.start_pos):
            if part.data in ("member", "comprehension"):
                sets = zip(part.children[-2::-2], part.children[::-2], strict=False)
                boxes = (name for name, where in sets if where.data in ("power", "superscript"))
                self.vectors.update(name.children[0] if isinstance(name, Tree) else name for name in boxes)
            elif part.data == "definition" and self._may_be_vector(part.children[1]):
                self.vectors.add(part.children[0].children[0])
        used = set(map(spelled, names(whole)))
        self.looks = Counter(map(_look, used))
        self.looks["Γ"] += any(canonical(name) == "gamma" for name in used - self.own - {"Gamma", "Γ"})

    def _may_be_vector(self, tree: Any) -> bool:
        if not isinstance(tree, Tree) or tree.data == "name":
            return isinstance(tree, Tree) and tree.children[0] in self.vectors
        if tree.data == "entry":
            return tree.children[1].data == "span"
        if tree.data == "call" and self._built_in(tree) not in (*ENTRYWISE, "transpose"):
            return tree.children[0] in self.vectors or self._built_in(tree) == "concat"
        listed = tree.data == "square" or (tree.data == "round" and len(tree.children[0].children) > 1)
        return listed or any(map(self._may_be_vector, tree.children))

    def _on_numbers(self, function: object) -> bool:
        arguments = [call.children[1] for call in self.calls if call.children[0] == function]
        return all(len(args.children) == 1 and not self._may_be_vector(args) for args in arguments)

    def items(self, tree: Syntax) -> Markup:
        ends = [*(str(part.children[0]) for part in tree.children[1::2]), ""]
        rows = (self.set(item) + (end and _op(end)) for item, end in zip(tree.children[::2], ends, strict=True))
        return Markup(" ").join(map(_wrapping, rows))

    def _terms(self, tree: Syntax, small: bool) -> Iterator[Markup]:
        for k, part in enumerate(tree.children):
            if k % 2:
                yield _infix(part)
            else:
                signed = k and (part.children[0] if part.data == "product" else part).data == "sign"
                yield self._closed(part, small, signed or (k + 1 < len(tree.children) and self._is_open(part)))

    def _name(self, token: object) -> Markup:
        name = spelled(token)
        if face := self.faces.get(str(token)):
            return face
        if self.looks[_look(name)] > 1 and name != _look(name):
            return Markup('<mtext style="font-family: monospace">{}</mtext>').format(name)
        return _tag("mi", token) if token in ("ℝ", "ℤ", "ℕ") else _pretty(name)

    def _built_in(self, tree: Syntax) -> str | None:
        name = canonical(str(tree.children[0])) if tree.data == "call" and tree.children[0] not in self.own else None
        return name if name in NAMES else None

    def _is_open(self, tree: Syntax) -> bool:
        """Whether it ends in a sum or the like, which would seem to take in what follows."""
        if tree.data in ("sign", "product"):
            return self._is_open(tree.children[-1]) and (tree.data == "sign" or spelled(tree.children[-2]) != "/")
        over = tree.data == "call" and tree.children[1].children[0].data == "comprehension"
        return self._built_in(tree) in (("limit", "derivative") if not over else (*BIG, "integral"))

    def _closed(self, tree: Syntax, small: bool, needed: object) -> Markup:
        return _fenced("()", self.set(tree, small)) if needed else _row(self.set(tree, small))

    def _base(self, tree: Syntax, small: bool) -> Markup:
        """What a power, an index or a factorial applies to."""
        scaled = tree.data == "number" and "e" in str(tree.children[0]).lower()
        return self._closed(tree, small, scaled or self._is_open(tree) or self._built_in(tree) in ("sqrt", "transpose"))

    def _bare(self, tree: Syntax, small: bool = False) -> Markup:
        """Without the outer brackets, where the layout groups it anyway."""
        inner = tree.children[0].children if tree.data == "round" else []
        plain = len(inner) == 1 and inner[0].data != "comprehension" and (small or not _divides(inner[0]))
        return _row(self.set(inner[0] if plain else tree, small))

    def _region(self, tree: Syntax) -> Markup:
        kind, parts = tree.data, tree.children
        if kind == "name" and parts[0] in ("R", "Z") and parts[0] not in self.own:
            return _tag("mi", NUMBERS[str(parts[0])])
        if kind == "power" and parts[1].data == "round" and len(sizes := parts[1].children[0].children) == 2:
            rows, columns = (self._closed(size, True, size.data in ("sum", "product")) for size in sizes)
            return _tag("msup", self._region(parts[0]), _row(rows, _op("×"), columns))
        if kind == "power":
            return _tag("msup", self._region(parts[0]), self._bare(parts[1], True))
        return _row(self.set(tree))

    def set(self, tree: Any, small: bool = False) -> Markup:
        if not isinstance(tree, Tree):
            return _op(_sign(tree))
        kind, parts = tree.data, tree.children
        match kind:
            case "number":
                digits, _, exponent = str(parts[0]).lower().partition("e")
                scale = _row(_op("×"), _tag("msup", _tag("mn", "10"), _tag("mn", exponent.replace("-", "−"))))
                return _row(_tag("mn", digits), scale) if exponent else _tag("mn", digits)
            case "name":
                return self._name(parts[0])
            case "typed" if parts[1] == "function" and self._on_numbers(parts[0]) and not self.faces:
                return _row(self._name(parts[0]), _op(":"), _tag("mi", "ℝ"), _op("→"), _tag("mi", "ℝ"))
            case "typed" if spelled(parts[1]) not in NUMBERS:
                return self._side(tree)
            case "typed":
                return _row(self._name(parts[0]), _op("∈"), _tag("mi", NUMBERS[spelled(parts[1])]))
            case "member":
                implied = parts[0].data == "typed" and parts[1].data == "span" and parts[0].children[1] != "random"
                element = self._name(parts[0].children[0]) if implied else self._side(parts[0])
                return _row(element, _op("∈"), self._region(parts[1]))
            case "chain":
                return _row(*(self._side(part) if isinstance(part, Tree) else _op(_sign(part)) for part in parts))
            case "span":
                first, last = ([] if infinity(end) else [self.set(end)] for end in parts)
                return _fenced("{}", _row(_op(",").join([*first, _op("…"), *last])))
            case "definition":
                return _row(self.set(parts[0]), _op("≔"), self.set(parts[1]))
            case "conjunction" | "disjunction":
                inner = (self._closed(part, small, part.data == "conjunction") for part in parts)
                return _row(_word("and" if kind == "conjunction" else "or").join(inner))
            case "denial":
                return _row(_word("not"), self._closed(parts[0], small, parts[0].data in ("chain", "member")))
            case "sum":
                return _row(*self._terms(tree, small))
            case "sign":
                return _row(_op(_sign(parts[0])), self._closed(parts[1], small, parts[1].data == "sign"))
            case "product":
                return self._product(parts, small)
            case "power":
                return _tag("msup", self._base(parts[0], small), self._bare(parts[1], True))
            case "superscript":
                return _tag("msup", self._base(parts[0], small), _tag("mn", str(parts[1]).translate(SUPERSCRIPTS)))
            case "entry":
                places = (place.children if place.data == "span" else [place] for place in parts[1:])
                position = _op(",").join(_op("‥").join(self.set(end, True) for end in ends) for ends in places)
                return _row(self._base(parts[0], small), _fenced("[]", _row(position)))
            case "factorial":
                return _row(self._base(parts[0], small), _op("!"))
            case "contents":
                return _row(_op(",").join(self.set(part, small) for part in parts))
            case "comprehension":
                return _row(self.set(parts[0]), _op(":"), self._clauses(parts[1:]))
            case "square" if [part.data == "comprehension" for part in parts[0].children] == [False]:
                return _fenced("[]", _row(self.set(parts[0], small), _op(",")))  # Not the old sign for the floor.
            case "call":
                return self._call(tree, small)
            case "applied":
                return _row(self._call(Tree("call", parts[:2]), small), _fenced("()", self.set(parts[2], small)))
        return _fenced((BRACKETS | FENCES)[kind], self.set(parts[0], small))

    def _clauses(self, parts: list[Any]) -> Markup:
        pairs = zip(parts[::2], parts[1::2], strict=True)
        return _row(_op(",").join(_row(self._name(name), _op("∈"), self._region(where)) for name, where in pairs))

    def _side(self, tree: Syntax) -> Markup:
        """One side of a relation, where `n int` cannot be set as n ∈ ℤ."""
        if tree.data != "typed":
            return self.set(tree)
        return _row(self._name(tree.children[0]), _word(spelled(tree.children[1]).replace("int", "integer")))

    def _product(self, parts: list[Any], small: bool) -> Markup:
        done, last = Markup(), [parts[0]]
        for sign, factor in zip(parts[1::2], parts[2::2], strict=True):
            if spelled(sign) == "*":
                last.append(factor)
            elif sign == "@":
                done, last = _row(self._factors(done, last, small, True), _op("•")), [factor]
            elif small:
                top, bottom = self._factors(done, last, small, True), self._base(factor, small)
                done, last = _row(top, _tag("mi", "/"), _fenced("()", bottom) if factor.data == "sign" else bottom), []
            else:
                top = self._factors(done, last, small) if last else _fenced("()", done)
                top = self._bare(last[0]) if len(last) == 1 and not done else top
                done, last = _tag("mfrac", top, self._bare(factor)), []
        return self._factors(done, last, small)

    def _factors(self, done: Markup, factors: list[Syntax], small: bool, followed: bool = False) -> Markup:
        """Side by side after `done`, with a dot where they could be taken for one number, call or pair of bars."""
        row, before = [done] * bool(done), None
        for k, factor in enumerate(factors):
            first = _first(factor)
            bars = [part.data == "bars" or self._built_in(part) == "abs" for part in (before or first, first)]
            bracket = first.data in BRACKETS or self._built_in(first) == "binomial"
            applied = bracket and before and before.data not in ("number", "round")
            dot = first.data == "number" or (small and done and not k) or applied or (any(bars) and k > 0)
            dot = dot and not (k == 1 and factors[0].data == "number" and first.data != "number")
            closed = (row and factor.data == "sign") or (self._is_open(factor) and (followed or k + 1 < len(factors)))
            row += [_op("⋅") if dot or factor.data == "sign" else _THIN] * bool(row)
            row.append(self._closed(factor, small, closed))
            before = factor
        return _row(*row)

    def _reached(self, body: Syntax, closed: bool = False) -> Markup:
        """The term after a sign such as ∑."""
        leading = body.children[0] if body.data == "product" else body
        return self._closed(body, False, closed or body.data == "sum" or leading.data == "sign")

    def _over(self, name: str, body: Syntax, index: object, where: Syntax, *more: Any) -> Markup:
        """A sum, supremum, integral or quantifier."""
        if more and name in ("sum", "prod", "integral"):
            term, below = self._over(name, body, *more), self._clauses([index, where])
        else:
            term, below = self._reached(body, name in QUANTIFIERS), self._clauses([index, where, *more])
        if name == "integral":
            d = Markup('<mi mathvariant="normal">d</mi>')
            return _row(_tag("msub", _op("∫"), self._region(where)), term, _THIN, d, self._name(index))
        if name in QUANTIFIERS:
            return _row(_op(QUANTIFIERS[name]), below, _THIN, term)
        sign = Markup('<mo movablelimits="false">{}</mo>').format(BIG[name])
        if where.data == "span" and name in ("sum", "prod"):
            low, high = (_row(self.set(end, True)) for end in where.children)
            return _row(_tag("munderover", sign, _row(self._name(index), _op("="), low), high), term)
        return _row(_tag("munder", sign, below), term)

    def _general(self, name: str, args: list[Any], small: bool) -> Markup | None:
        """The built-in functions of general statements that have a sign of their own."""
        words = [spelled(arg.children[0]) if arg.data == "name" else None for arg in args]
        match name, len(args):
            case ("limit", 3 | 4) if words[1] and all(word in SIDES for word in words[3:]):
                side = Markup().join(_op(SIDES[word or ""]) for word in words[3:])
                point = self._closed(args[2], True, side and args[2].data not in ("name", "number"))
                below = _row(self.set(args[1]), _op("→"), _tag("msup", point, side) if side else point)
                return _row(_tag("munder", Markup('<mo movablelimits="false">lim</mo>'), below), self._reached(args[0]))
            case "derivative", 2:
                return _row(_tag("mfrac", _op("∂"), _row(_op("∂"), self.set(args[1]))), self._reached(args[0], True))
            case "norm", 2:
                return _tag("msub", _fenced("‖‖", self.set(args[0], small)), self._bare(args[1], True))
            case (("frobenius" | "opnorm"), 1):
                return _tag("msub", _fenced("‖‖", self.set(args[0], small)), _tag("mtext", MATRIX_NORMS[name]))
            case "dot", 2 if self.faces:
                return _fenced("⟨⟩", _row(self.set(args[0], small), _op(","), self.set(args[1], small)))
            case "transpose", 1:
                return _tag("msup", self._closed(args[0], small, not words[0]), _op("⊤"))
            case (("expect" | "prob"), 1):
                sign, pair = ("𝔼", "[]") if name == "expect" else ("ℙ", "()")
                return _row(_tag("mi", sign), _fenced(pair, self.set(args[0], small)))
        return None

    def _call(self, tree: Syntax, small: bool) -> Markup:
        (token, contents), name = tree.children, self._built_in(tree)
        args = contents.children
        if args[0].data == "comprehension" and name and name in (*BIG, *QUANTIFIERS, "integral"):
            return self._over(name, *args[0].children)
        if name == "binomial" and len(args) == 2:
            return _fenced("()", Markup('<mfrac linethickness="0">{}{}</mfrac>').format(*map(self._bare, args)))
        if name == "ln" and len(args) == 2:
            head = _tag("msub", _tag("mi", "log"), self._bare(args[1], True))
            return _row(head, _fenced("()", self.set(args[0], small)))
        if name and (special := self._general(name, args, small)):
            return special
        inner = self.set(contents, small)
        if name in FENCES and not (name == "abs" and self._may_be_vector(contents)):
            return _fenced(FENCES[name], inner)
        if name in NORMS:
            return _tag("msub", _fenced("‖‖", inner), _tag("mn", NORMS[name]))
        if name == "sqrt":
            return _tag("msqrt", inner)
        heads = {base: _tag("msub", _tag("mi", "log"), _tag("mn", digits)) for base, digits in BASES.items()}
        heads |= {"gamma": _tag("mi", "Γ"), "ind": _tag("mn", "𝟙")}
        head = heads.get(name, _tag("mi", token if name in self.own else name)) if name else self._name(token)
        return _row(head, _fenced("()", inner))
