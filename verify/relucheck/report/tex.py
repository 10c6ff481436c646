"""An author's TeX, typeset as MathML for the page. No verdict depends on it.

latex2mathml does the layout. Its tree is rebuilt from the elements and attributes that are listed here, so that nothing
in a formula can become a link, a style or a script.
"""

import re
import unicodedata
from functools import lru_cache
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from relucheck.base.text import without_controls
from relucheck.latex.mathml import Faces, prose
from relucheck.latex.wrapping import CLOSING, OPENING, wrapped

MAX_LENGTH = 5000
"""A longer formula is shown as its source."""

_TOKENS = ("mi", "mn", "mo", "mtext")
_LAYOUTS = {
    *("msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mfrac", "msqrt", "mroot", "mtable", "mtr", "mtd", "mspace"),
}
_SIZE = re.compile(r"[0-2](\.\d+)?(em|ex)?")
_ATTRIBUTES = {
    **dict.fromkeys(("stretchy", "accent", "displaystyle"), re.compile("true|false")),
    **dict.fromkeys(("width", "minsize", "maxsize", "linethickness"), _SIZE),
    "columnalign": re.compile("left|right"),
}
_ALPHABETS = {
    "bold": "BOLD",
    "bold-italic": "BOLD ITALIC",
    "double-struck": "DOUBLE-STRUCK",
    "script": "SCRIPT",
    "fraktur": "FRAKTUR",
    "sans-serif": "SANS-SERIF",
    "monospace": "MONOSPACE",
}
_WITH_LIMITS = {*"∑∏⋃⋂", "max", "min", "sup", "inf", "lim", "argmin", "argmax", "arg\u2009min", "arg\u2009max"}
_PRIMES = ("′", "″", "‴")
_UNDER = {"msub": "munder", "msubsup": "munderover"}
_DEFINITION = re.compile(r"\\([egx]?def|let|(re)?newcommand|newenvironment|DeclareMathOperator)(?![a-zA-Z])")
_TEXT = re.compile(r"\\(text(?:rm|normal|up|it|bf)?|mbox)\s*\{((?:[^{}$]|\$[^$]*\$|\{[^{}$]*\})*)\}")
_ENVIRONMENT = re.compile(
    r"\\begin\b.*\\end\s*\{[^{}]*\}|\\substack\s*\{(?:[^{}]|\{[^{}]*\})*\}|\\\\(\[\w*\])?|\\.|&", re.DOTALL
)
_RESPELLED = {
    r"\\label\s*\{[^{}]*\}": " ",
    r"\\(nonumber|notag|ensuremath|allowbreak|displaystyle|textstyle|nolimits|qedhere)(?![a-zA-Z])": " ",
    r"\\(tiny|scriptsize|footnotesize|small|normalsize|[lL]arge|[hH]uge|normalfont)(?![a-zA-Z])\s*": "",
    r"\\[bB]igg?[lrm]?\s*(\.|(?=\\))": " ",  # The library sizes only brackets that are one character.
    r"\\(text|mbox|makebox(?:\[\w*\])*)\s*\{\s*(\\(?:text|mbox)\s*\{[^{}]*\})\s*\}": r"{\2}",
    r"\\text(sc|sf|tt|sl)(?![a-zA-Z])": r"\\text",
    r"\\operatorname\s*\*?\s*\{\s*\\(?:text|math)(?:up|rm|normal)?\s*(\{[^{}]*\})\s*\}": r"\\operatorname\1",
    r"\\operatorname(?:\s*\*|withlimits)": r"\\operatorname",
    r"\\operatorname(?=\s*\{\s*[\\{])": " ",
    r"\\(nice|s)frac(?![a-zA-Z])": r"\\frac",
    r"\\not\s*=": r"\\neq ",
    r"\\vrule(?![a-zA-Z])": "|",
    r"\\math(bbm|ds)(?![a-zA-Z])": r"\\mathbb",
    r"\\(begin|end)\s*\{(aligned|gathered)\}": r"\\\1{split}",
    r"\\(begin|end)\s*\{dcases\}": r"\\\1{cases}",
    r"\\sim(?![a-zA-Z])": "∼",
    r":\s*=": r"\\coloneqq ",
    r"(?<=\d)(?=\s*[a-z]{2})": "{}",  # Or the 2 in "2 mu" would be taken for a length.
}


@lru_cache(maxsize=4096)
def typeset(tex: str, display: bool = True) -> Markup:
    """A formula in pieces between which a line may break, or its source if it cannot be typeset."""
    if len(tex) <= MAX_LENGTH and not _DEFINITION.search(tex):
        source = _prepared(tex)
        for attempt in (source, re.sub(r"\\(left|right|middle)(?![a-zA-Z])\s*\.?", " ", source)):
            try:
                math = Element("math", displaystyle=str(display).lower())
                math.append(_rebuilt(convert_to_element(attempt)[0]))
                return wrapped(math)
            except Exception:  # The library has no common class of errors, and one formula must not cost the report.
                continue
    return Markup("<code>{}</code>").format(tex) if tex.strip() else Markup()


def sentence(text: str, faces: Faces | None = None) -> Markup:
    """Text with TeX between dollar signs, and formulas of the statement language between backticks."""
    parts = re.split(r"(?<!\\)\$+((?:\\.|[^$\\])+)\$+", text)
    return Markup().join(typeset(part, False) if k % 2 else prose(part, faces) for k, part in enumerate(parts))


def _prepared(tex: str) -> str:
    """Without the marks of alignment, and in the spellings that the library knows."""

    def lifted(text: re.Match[str]) -> str:
        parts = text[2].split("$")
        words = [rf"\{text[1]}{{{re.sub('[{}]', ' ', part)}}}" if part else "" for part in parts]
        return "{" + "".join(f"{{{part}}}" if k % 2 else words[k] for k, part in enumerate(parts)) + "}"

    tex = _ENVIRONMENT.sub(lambda found: " " if found[0] == "&" or found[0].startswith("\\\\") else found[0], tex)
    tex = re.sub(r"\\[hv]space\*?\s*\{[^{}]*\}|\\m?kern\s*-?[\d.]+\s*[a-z]{2}", r"\\,", tex)
    for old, new in _RESPELLED.items():
        tex = re.sub(old, new, tex)
    return _TEXT.sub(lifted, tex)


def _rebuilt(old: Element) -> Element:
    kept = {name: text for name, text in old.items() if name in _ATTRIBUTES and _ATTRIBUTES[name].fullmatch(text)}
    if old.tag in _TOKENS and not len(old):
        return _token(old, kept)
    new = Element(old.tag if old.tag in _LAYOUTS else "mrow", kept)
    new.extend(_rebuilt(child) for child in old if old.tag != "mphantom")
    for before, sign in pairwise(new):
        if before.text in OPENING and sign.text in ("+", "−"):
            sign.set("form", "prefix")
    if new.tag == "mrow" and len(new) == 1 and not kept:
        return new if len(new[0]) or new[0].tag != "mo" else new[0]
    if new.tag in _UNDER and len(new) and new[0].text in _WITH_LIMITS:
        new.tag = _UNDER[new.tag]
    if new.tag == "msup" and len(new) == 2 and new[1].text in _PRIMES:  # These signs are raised already.
        new.tag, new[1].tag = "mrow", "mn"
    return new


def _token(old: Element, kept: dict[str, str]) -> Element:
    text, variant = without_controls(unescape(old.text or "")), old.get("mathvariant", "")
    new = Element("mo" if text in (*OPENING, *CLOSING, *"∼:") else old.tag, kept)
    if variant in _ALPHABETS and old.tag != "mtext":  # Chromium knows only the variant "normal".
        text = "".join(_styled(letter, _ALPHABETS[variant]) for letter in text)
    elif variant == "normal":
        new.set("mathvariant", variant)
    if new.tag == "mo" and text in (*OPENING, *")]}⟩⌋⌉|‖/"):
        new.attrib |= {
            "lspace": "0",
            "rspace": "0",
            "stretchy": "true" if "minsize" in kept else kept.get("stretchy", "false"),
        }
    elif len(text) > 1 and text.replace("\u2009", "").isalpha() and old.tag != "mtext":
        new.tag, new.attrib = "mo", {"lspace": "0.17em", "rspace": "0.1em"}
    new.text = text
    return new


def _styled(letter: str, alphabet: str) -> str:
    """The letter in one of Unicode's mathematical alphabets, some of whose letters have older names."""
    name = re.sub(r"(LATIN|GREEK|LETTER|LUNATE) ", "", unicodedata.name(letter, ""))
    old = alphabet.replace("FRAKTUR", "BLACK-LETTER")
    for candidate in (f"MATHEMATICAL {alphabet} {name}", f"{old} {name}", f"MATHEMATICAL {alphabet.split()[0]} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return letter
