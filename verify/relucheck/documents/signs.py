"""Which signs a piece of TeX mentions, and which it introduces. This works on formulas that cannot be read, too."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

GREEK = (
    "(?:var)?(?:epsilon|theta|pi|rho|sigma|phi|kappa|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Upsilon|Phi|Psi|Omega)"
    "|alpha|beta|gamma|delta|zeta|eta|iota|lambda|mu|nu|xi|tau|upsilon|chi|psi|omega|ell"
)
INDEPENDENT = r"\operatorname{independent}"
"""With its arguments it is a condition, although it has no relation sign."""
_LETTER = rf"(?:\\(?:{GREEK})(?![a-zA-Z])|[^\W\d_])"
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_SCRIPT = rf"(?:{_GROUP}|\\[a-zA-Z]+(?:\s*{_GROUP})?|[^\s\\])"
_DECORATION = (
    r"\\(?:math(?:cal|bf|frak|scr|sf|it)|bm|boldsymbol|(?:wide)?(?:hat|tilde)|bar|overline|underline|vec|check)"
)
_NAME = r"\\(?:mathrm|operatorname\*?|text(?:up|rm|sf|it)?)\s*\{[^\W\d_]+\}"
_BASE = rf"(?:(?:{_DECORATION}\s*|\{{)+{_LETTER}\s*\}}+|(?:{_DECORATION}\s+)*{_LETTER}|{_NAME})"
_STAR = r"(?:'+|\^\s*(?:\*|\\star|\\ast|\\prime|\{\s*(?:\*|\\star|\\ast|\\prime)\s*\}))"
_SIGN = re.compile(
    rf"(?:\\colon|:)\s*\\Omega|{re.escape(INDEPENDENT)}|"
    rf"\\(?:mathbb|mathbbm|mathds)\s*(?:{_GROUP}|.)|\\(?:label|(?:eq)?ref|begin|end|text|mbox)\s*{_GROUP}(?![_(])"
    rf"|(?P<base>{_BASE})(?P<star>\s*{_STAR})?(?=(?:\s*_\s*(?P<index>{_SCRIPT}))?)|\\[a-zA-Z]+|\\."
)
_SUBJECT = re.compile(rf"\{{?{_BASE}\}}?(?:\s*(?:[_^]\s*{_SCRIPT}|'))*(?:\s*(?:\\left)?\((?P<arguments>[^()]*)\))?")
RELATION = re.compile(
    r":\s*=|[<>]=?|=|\\(?:in|colon(?:eqq?)?|triangleq|equiv|sim|subset(?:eq)?|[lgn]eq?(?:slant|q)?|[lg]t|defeq"
    r"|[lg]esssim|gtrsim|approx|ll|gg|succ(?:eq)?|prec(?:eq)?|notin|to|perp|propto|asymp)(?![a-zA-Z])|[:≤≥∈≠]"
)
_NESTING = re.compile(r"\\[{}]|\\[a-zA-Z]+|\\.|.", re.DOTALL)
_SPACING = re.compile(
    r"\\(?:[,;! ]|q?quad|allowbreak|left|right|[bB]igg?[lr]?|(?:display|text)style)(?![a-zA-Z])|[~&]|\\[,;! ]"
)
_BOUND = re.compile(rf"\\(?:sum|prod|max|min|sup|inf)(?:\\(?:no)?limits)?\s*_\s*\{{\s*({_LETTER})\s*(?:=|\\in\b)")
_DOTS = re.compile(r"\\[lc]?dots[cb]?|\.\.\.")
LOG = re.compile(r"\\log(?![a-z_])")
"""A logarithm without a base."""
INDICES = frozenset("ijklmnst") | {"\\ell"}


class Sign(NamedTuple):
    letter: str
    """With its font, accent and primes."""
    subscript: str = ""

    def covers(self, other: "Sign") -> bool:
        """Whether what is said of this sign may be said of the other: x covers x_1, and so does x_i."""
        varies = not self.subscript or (bool(other.subscript) and bool(INDICES & letters(self.subscript)))
        return self.letter == other.letter and (varies or self.subscript == other.subscript)


@lru_cache(maxsize=1 << 14)
def signs(tex: str) -> frozenset[Sign]:
    """Those that are not the index of a sum or an extremum."""
    found = {_sign(match) for match in _SIGN.finditer(tex) if match["base"]}
    return frozenset(found - {Sign(letter) for letter in _BOUND.findall(tex)})


def letters(*texs: str) -> frozenset[str]:
    return frozenset(sign.letter for tex in texs for sign in signs(tex))


def indices(tex: str) -> frozenset[str]:
    """The letters that its sums and extrema run over."""
    return frozenset(_BOUND.findall(tex))


def ranges(tex: str) -> dict[str, str]:
    r"""Each of those letters, as `t` or with its set, as in `h \in H`."""
    found = {}
    for match in _BOUND.finditer(tex):
        script = re.match(_GROUP, tex[tex.index("{", match.start()) :])
        is_member = script and match[0].endswith("in") and "," not in script[0]
        found[match[1]] = script[0][1:-1].strip() if script and is_member else match[1]
    return found


def _sign(match: re.Match[str]) -> Sign:
    star = "'" * match["star"].count("'") or ("'" if "prime" in match["star"] else "*") if match["star"] else ""
    letter = re.sub(r"[{}\s]|wide", "", match["base"]).replace("overline", "bar").replace("boldsymbol", "bm")
    return Sign(letter + star, re.sub(r"[{}\s]", "", match["index"] or ""))


@lru_cache(maxsize=1 << 14)
def squeezed(tex: str) -> str:
    """The same for two formulas that differ only in their spacing."""
    return re.sub(r"\s|(?<=\\[lgn]e)q(?:slant)?", "", _SPACING.sub(" ", tex))


def has_relation(tex: str) -> bool:
    return tex.startswith(INDEPENDENT) or len(split(tex, RELATION)) > 1


def split(tex: str, separator: re.Pattern[str]) -> list[str]:
    """The parts, and the separators between them, that lie outside all brackets."""
    parts, depth, start = [], 0, 0
    for token in _NESTING.finditer(tex):
        if not depth and token.start() >= start and (found := separator.match(tex, token.start())):
            parts += [tex[start : found.start()], found[0]]
            start = found.end()
        depth += (token[0] in ("(", "[", "{", "\\{", "\\langle")) - (token[0] in (")", "]", "}", "\\}", "\\rangle"))
    return [part.strip() for part in (*parts, tex[start:])]


def listed(tex: str) -> list[str]:
    """The signs of a list such as `a, b` or `x_1, \\dots, x_n`. Empty if it is anything else."""
    parts = [part for part in split(_SPACING.sub(" ", tex), re.compile(","))[::2] if not _DOTS.fullmatch(part)]
    family = re.compile(rf"(?:\(|\\\{{)(.*?)\s*(?:\)|\\\}})(?:\s*[_^]\s*{_SCRIPT})+")
    parts = [found[1] if (found := family.fullmatch(part)) else part for part in parts]
    is_power = re.compile(r"\^\s*\{?\s*(?:-?[1-9]|\\top)")
    return parts if all(_SUBJECT.fullmatch(part) and not is_power.search(part) for part in parts) else []


class Introduction(NamedTuple):
    """The signs that a formula such as `a, b > 0` or `f(x) = x^2` is about."""

    subjects: tuple[Sign, ...] = ()
    relation: str = ""
    """One of "=", "in", "<" (any inequality) and "other". Empty for a sign by itself."""
    parameters: tuple[str, ...] = ()
    """The arguments and indices on the left of an equation."""


@lru_cache(maxsize=1 << 14)
def introduction(tex: str) -> Introduction:
    if tex.startswith(INDEPENDENT):
        return Introduction((), "other")
    parts = split(re.sub(r"^\s*\\forall(?![a-zA-Z])", "", tex), RELATION)
    sides, relation = parts[::2], _kind(parts[1]) if len(parts) > 1 else ""
    if relation == "=" and _DOTS.search(sides[1]) and "," in split(sides[1], re.compile(",")):
        relation = "in"
    if relation == "<" and not signs(sides[0]):
        named = [name for side in sides[1 : max(len(sides) - 1, 2)] for name in listed(side)]
        named += listed(sides[-1]) if len(sides) > 2 and "<" in parts and named else []
    else:
        named = listed(sides[0])
    calls = [found["arguments"] for name in named if (found := _SUBJECT.fullmatch(name)) and found["arguments"]]
    if relation != "=":
        return Introduction(() if calls and relation else tuple(_heads(named)), relation)
    subjects = tuple(_heads(named))
    if len(named) != 1 or not subjects or subjects[0] in signs(sides[1]):
        return Introduction(subjects if len(named) > 1 else (), relation)
    arguments = [part for call in calls for part in re.split(r"\s*[,;]\s*", call.strip())]
    steps = [*re.findall(r"\^\s*\{\((.)[^()]*\)\}", named[0]), *letters(subjects[0].subscript) & INDICES]
    return Introduction(subjects, relation, tuple(x for x in dict.fromkeys([*sorted(steps), *arguments]) if listed(x)))


def _heads(names: Iterable[str]) -> Iterator[Sign]:
    for name in names:
        if (found := _SIGN.search(name)) and found["base"]:
            yield _sign(found)


def _kind(relation: str) -> str:
    if re.search(r"=$|coloneq|triangleq|equiv|defeq", relation) and relation not in ("<=", ">="):
        return "="
    if relation in ("\\in", "∈", "\\colon", ":", "\\subset", "\\subseteq"):
        return "in"
    return "<" if re.fullmatch(r"[<>≤≥]=?|\\[lg](?:eq?(?:slant|q)?|t)", relation) else "other"
