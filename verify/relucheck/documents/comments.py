"""What an author can say in a `% relucheck:` comment."""

import re
from typing import NamedTuple

from relucheck.documents.signs import GREEK
from relucheck.documents.tokens import joined, tokens_of

KINDS = {"random variable": "random", "real number": "number", "scalar": "number", "sequence": "function"} | {
    kind: kind for kind in ("number", "integer", "constant", "vector", "matrix", "function", "set", "random")
}
_KIND = re.compile(
    rf"(.+?)\s+(?:is|are)\s+(?:an?\s+)?({'|'.join(KINDS)}|matrices)s?|(.+?)\s+(vector|matrix|function|random)"
)
_HINT = re.compile(r"hints?\b:?\s*(.+)|((?:use|induction|cases|lemma|substitute)\s.+)", re.IGNORECASE)
_MEANS = re.compile(r"(.+?)\s+(?:means|stands for|denotes)\s+(.+)")
_ASSUME = re.compile(r"(?:assume|assuming|suppose|let|given|hypothesis|where)\b:?\s*(?:that\s+)?", re.IGNORECASE)
_TYPED = re.compile(r"(.+?)\s+(int|integer|real)\b\s*((?:[<>!]|in\b|\\).*)?")
_IN_TEX = {
    r"(?<![\w\\{])(?:ln|log|exp|max|min|sin|cos|in|" + GREEK + r")(?![a-zA-Z])": r"\\\g<0> ",
    r"(?<![\w\\{])eps\b": r"\\varepsilon ",
    r"(?<![\w\\])inf(?=\s*[,)\]])": r"\\infty",
    r"(?<=\\in)\s+([RZN])\b": r" \\mathbb{\1}",
    r"(?<=\\in)\s+([^\s.]+)\.\.([^\s.]+)": r" \\{\1, \\dots, \2\\}",
    r"(?<![\^{_])\*": r" \\cdot ",
    r"\^(\d+)": r"^{\1}",
    "<=": r" \\le ",
    ">=": r" \\ge ",
    "!=": r" \\ne ",
    "==": "=",
}


class Directive(NamedTuple):
    """`what` is one of "assume", "hint", "kind", "means", "euclidean" and "skip".

    The text may also give "norm", which takes back "euclidean".
    """

    what: str
    text: str = ""
    value: str = ""


def directives(comment: str) -> list[Directive]:
    """A hint takes the whole comment. Otherwise a semicolon separates several directives."""
    if found := _HINT.fullmatch(comment.strip()):
        return [Directive("hint", found[1] or found[2])]
    parts = [part.strip() for part in re.split(r"(?<!\\);(?![^()]*\))|(?<=\$)\s+and\s+(?=\$)", comment)]
    return [_directive(piece) for part in parts if part for piece in _untyped(part)]


def _untyped(text: str) -> list[str]:
    """`n int >= 1` says two things."""
    text = text[opening.end() :] if (opening := _ASSUME.match(text)) else text
    if _KIND.fullmatch(text) or not (found := _TYPED.fullmatch(text)):
        return [text]
    return [f"{found[1]} in {'R' if found[2] == 'real' else 'Z'}", *[f"{found[1]} {found[3]}"] * bool(found[3])]


def _directive(text: str) -> Directive:
    text = re.sub(r"(?<!\.)\.$", "", text.replace("$", "")).strip()
    if re.match(r"(?:skip|ignore)\b", text, re.IGNORECASE):
        return Directive("skip", text)
    if re.fullmatch(r"(?:the )?(?:norms? (?:is|are) )?euclidean(?: norms?)?", text, re.IGNORECASE):
        return Directive("euclidean")
    if found := _MEANS.fullmatch(text):
        return Directive("means", found[1], found[2])
    if found := _KIND.fullmatch(text):
        return Directive("kind", found[1] or found[3], KINDS.get(found[2] or found[4], "matrix"))
    if found := re.fullmatch(r"(.+?),?\s+for (?:all|every|each|any)\s+([^()]+|.*\\in.*)", text):
        return Directive("assume", f"\\forall {_as_tex(found[2])} \\colon {_as_tex(found[1])}")
    return Directive("assume", text if is_plain(_as_tex(text)) else _as_tex(text))


def _as_tex(hypothesis: str) -> str:
    """A hypothesis may mix TeX with the simplest parts of the statement language."""
    for plain, tex in _IN_TEX.items():
        hypothesis = re.sub(plain, tex, hypothesis)
    return " ".join(hypothesis.split())


def is_plain(hypothesis: str) -> bool:
    """Whether it is in the statement language, which shows in a word such as `sqrt` or `all`."""
    return bool(re.search(r"(?<![\w\\{])(?:[a-z]{3,}\d?\(|(?:or|and|not)\b)|\^\(", hypothesis))


def with_meaning(tex: str, sign: str, meaning: str) -> str:
    """The formula with the meaning in place of the sign, in which #1, #2, ... stand for any terms."""
    tokens, pattern = tokens_of(tex, ""), _texts(sign)
    texts, result, k = [token.text for token in tokens], list[str](), 0
    while k < len(texts):
        if texts[k] != " " and (found := _match(pattern, texts, k)):
            k, arguments = found
            result += [part for text in _texts(meaning, " ") for part in arguments.get(text, [text])]
        else:
            result.append(texts[k])
            k += 1
    return joined(tokens[0].at(text) for text in result)


def _texts(tex: str, *kept: str) -> list[str]:
    text = "\0".join(token.text for token in tokens_of(tex, "") if token.text != " " or kept)
    return [part for part in text.replace("#\0", "#").split("\0") if part]


_SILENT = re.compile(r" |\\(?:left|right|[bB]igg?[lr]?|[,;!])")
_OPENING, _CLOSING = ("(", "[", "{", "\\{", "\\langle"), (")", "]", "}", "\\}", "\\rangle")


def _match(pattern: list[str], texts: list[str], k: int) -> tuple[int, dict[str, list[str]]] | None:
    """Where the pattern ends if it begins here, and what its parameters stand for."""
    arguments, pattern = {}, [text for text in pattern if not _SILENT.fullmatch(text)]
    for n, wanted in enumerate(pattern):
        while k < len(texts) and _SILENT.fullmatch(texts[k]):
            k += 1
        if not wanted.startswith("#"):
            if texts[k : k + 1] != [wanted]:
                return None
            k += 1
            continue
        start, depth, ending = k, 0, pattern[n + 1 : n + 2]
        while k < len(texts) and depth >= 0 and (depth or k == start or (ending and [texts[k]] != ending)):
            depth += (texts[k] in _OPENING) - (texts[k] in _CLOSING)
            k += 1
        if depth or k == start:
            return None
        term = [text for text in texts[start:k] if not _SILENT.fullmatch(text)]
        arguments[wanted] = term if len(term) == 1 else ["{", "(", *term, ")", "}"]
    return (k, arguments) if pattern else None
