"""A sentence as a row of words, in which descriptions such as "a positive integer $n$" have become formulas."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from relucheck.documents import vocabulary
from relucheck.documents.elements import Displayed, Inline, Phrase, Reference
from relucheck.documents.signs import INDEPENDENT, introduction, listed, split

_ADJECTIVE = "|".join([*vocabulary.ADJECTIVES, vocabulary.NEUTRAL])
_NOUN = "|".join(vocabulary.NOUNS)
_JOIN = r" (?:, and|,|and) "
_LIST = rf"\$\d+(?:{_JOIN}\$\d+)*"
_AFTER = re.compile(
    rf"(?P<list>{_LIST}) (?:, )?(?P<verb>be|is|are) (?:(?:an?|any|some) )?(?P<sequence>sequences? of )?"
    rf"(?P<adjectives>(?:(?:{_ADJECTIVE}) )*)(?:(?P<noun>{_NOUN}) )?(?(noun)|(?=[,.;:)]|and |with |such |for |then |$))"
)
_LOOSELY_AFTER = re.compile(rf"(?P<list>{_LIST}) (?:, )?(?:be|is|are) (?:(?!of )[\w.-]+ ){{0,5}}?(?P<noun>{_NOUN}) ")
_TRAITS = {
    kind: re.compile(rf"(?P<list>{_LIST}) (?:, )?(?:be|is|are) (?:(?!of |and )[\w.-]+ ){{0,4}}?(?:{words})(?![\w-])")
    for kind, words in vocabulary.TRAITS.items()
}
_BEFORE = re.compile(rf"(?<![\w-])(?P<adjectives>(?:(?:{_ADJECTIVE}) )*)(?:(?P<noun>{_NOUN}) )?(?P<list>{_LIST}) ")
_INSIDE = re.compile(
    rf"(?P<list>{_LIST}) (?P<words>(?:be|is|are) (?:an? )?(?:(?:{_ADJECTIVE}) )*(?:{_NOUN}) |(?:be|is|are|lies?) )?"
    r"(?:(?:with|taking|takes?) values )?in (?:the (?:\w+ )?interval )?(?P<set>\$\d+) "
)
_EVERY = re.compile(r"^(?:any|every|each) (\$\d+ (?:with \$\d+ )*)(?:satisfies|obeys) ")
_INDEPENDENT = re.compile(
    rf"(?P<list>{_LIST}) (?=(?:be|are) (?:mutually )?(?:independent|i\.i\.d\.|iid) (?!of |from |.*(?:given|condition)))"
)


@dataclass
class Sentence:
    """In `text`, `$3` is the inline formula `parts[3]`, `#3` a display, and `@3` a reference."""

    text: str = ""
    parts: list[Inline | Displayed | Reference] = field(default_factory=list)
    kinds: list[tuple[str, str]] = field(default_factory=list)
    """What it calls each sign, such as "random" or "matrix"."""

    def add(self, part: Inline | Displayed | Reference) -> str:
        self.parts.append(part)
        return (
            f"{'$' if isinstance(part, Inline) else '#' if isinstance(part, Displayed) else '@'}{len(self.parts) - 1}"
        )

    def inlines(self, text: str) -> list[Inline]:
        parts = (self.parts[int(k)] for k in re.findall(r"\$(\d+)", text))
        return [part for part in parts if isinstance(part, Inline)]

    @property
    def labels(self) -> list[str]:
        return [part.label for part in self.parts if isinstance(part, Reference)]


def sentences(phrases: Sequence[Phrase]) -> list[Sentence]:
    """Those of a paragraph. One that explains the display before it is joined to that display's sentence."""
    runs: list[list[Phrase]] = [[]]
    for k, phrase in enumerate(phrases):
        runs[-1].append(phrase)
        if _ends_sentence(phrases, k):
            runs.append([])
    joined: list[list[Phrase]] = []
    for run in filter(None, runs):
        opening = " ".join(word.lower() if isinstance(word, str) else "x" for word in run[:9])
        if joined and any(isinstance(p, Displayed) for p in joined[-1]) and vocabulary.EXPLAINS.match(opening):
            joined[-1] = [*joined[-1][: -1 if joined[-1][-1] == "." else None], ",", "where", *run]
        else:
            joined.append(run)
    return list(map(_sentence, joined))


def ends_with_stop(display: Displayed) -> bool:
    tail = re.sub(r"\\(?:label|tag\*?|end)\s*\{[^{}]*\}|\\(?:nonumber|notag|qedhere|[,;!\\ ])|[\s&}]", "", display.tex)
    return tail.endswith(".") and not tail.endswith(("\\right.", ".."))


def _ends_sentence(phrases: Sequence[Phrase], k: int) -> bool:
    phrase, after = phrases[k], phrases[k + 1] if k + 1 < len(phrases) else ""
    capital = isinstance(after, str) and after[:1].isupper()
    if isinstance(phrase, Displayed):
        return capital or (ends_with_stop(phrase) and not (isinstance(after, str) and after[:1].islower()))
    if phrase not in (".", "?", "!"):
        return False
    before = "".join(p.lower() if isinstance(p, str) else " " for p in phrases[max(k - 1, 0) : k + 1])
    shortened = re.fullmatch(r"[a-z]\.", before) or vocabulary.ABBREVIATIONS.fullmatch(before)
    if shortened:
        return capital and len(str(after)) > 1 and len(before) == 2
    return capital or not (isinstance(after, str) and after[:1].isdecimal())


def _sentence(phrases: Sequence[Phrase]) -> Sentence:
    sentence = Sentence()
    text = " ".join(phrase.lower() if isinstance(phrase, str) else sentence.add(phrase) for phrase in phrases) + " "
    text = re.sub(r"(?<![\w$#@])(?:[a-z] \. ){2,}", lambda found: found[0].replace(" ", "") + " ", text)
    text = re.sub(r"\( (?:cf \.|see) [^()$#]*\) ", "", text)
    for found in _LOOSELY_AFTER.finditer(text):
        _note_kinds(sentence, sentence.inlines(found["list"])[0 if _is_plural(found["noun"]) else -1 :], found["noun"])
    _note_traits(sentence, text)
    text = _INDEPENDENT.sub(lambda found: _independent(sentence, found), text)
    text = _INSIDE.sub(lambda found: _placed(sentence, found), text)
    for pattern in (_AFTER, _BEFORE):
        text = pattern.sub(lambda found: _described(sentence, found), text)
    sentence.text = _EVERY.sub(r"for all \1, we have ", text).strip()
    return sentence


def _is_plural(noun: str | None) -> bool:
    return bool(noun and noun.endswith("s"))


def _kind(noun: str | None) -> str | None:
    return next((kind for pattern, kind in vocabulary.NOUNS.items() if re.fullmatch(pattern, noun or "")), None)


def _names(inline: Inline) -> str | None:
    """The signs that a formula is or introduces, as a list in TeX."""
    if not introduction(inline.tex).subjects:
        return None
    sides = split(inline.tex, re.compile(r":?=|[<>]|\\(?:in|colon|[lg]eq?|subset(?:eq)?)(?![a-zA-Z])|:"))[::2]
    return next((side for side in sides if listed(side)), None)


def _note_kinds(sentence: Sentence, inlines: Sequence[Inline], noun: str | None) -> None:
    if (kind := _kind(noun)) and not re.match("param|const", noun or ""):
        sentence.kinds += [(name, kind) for inline in inlines for name in listed(_names(inline) or "")]


def _note_traits(sentence: Sentence, text: str) -> None:
    operators = sentence.inlines(" ".join(re.findall(rf"(?:{vocabulary.TRAITS['operator']}) (\$\d+)", text)))
    sentence.kinds += [(name, "operator") for inline in operators for name in listed(_names(inline) or "")]
    for kind, pattern in _TRAITS.items():
        for found in pattern.finditer(text):
            named = sentence.inlines(found["list"])[-1 if re.search(" (?:is|be an?) ", found[0]) else 0 :]
            named = [inline for inline in named if kind == "random" or not introduction(inline.tex).relation]
            names = (name for inline in named for name in listed(_names(inline) or ""))
            sentence.kinds += [(name, kind) for name in names if not name.endswith(")")]


def _placed(sentence: Sentence, found: re.Match[str]) -> str:
    """ "$x$ lies in $[0, 1]$" is a formula."""
    (within,), inlines = sentence.inlines(found["set"]), sentence.inlines(found["list"])
    bare = [*takewhile(lambda x: _names(x) and not introduction(x.tex).relation, reversed(inlines))]
    if not bare or not re.match(r"(?:\\left)?[(\[]|\\\{|\\mathbb", within.tex):
        return found[0]
    several = re.match(r"are |lie |be \S*s ", found["words"] or "") or "," not in found["list"]
    members = " with ".join(
        sentence.add(Inline(f"{x.tex} \\in {within.tex}", x.place)) for x in bare[: None if several else 1]
    )
    described = found["words"] if len((found["words"] or "").split()) > 1 else ""
    return f"{found['list']} {described}with {members} "


def _independent(sentence: Sentence, found: re.Match[str]) -> str:
    """The words stay, since "i.i.d." says more than the formula."""
    inlines = sentence.inlines(found["list"])
    names = ", ".join(_names(inline) or "?" for inline in inlines)
    if len(listed(names)) < 2:
        return found[0]
    return f"{found['list']} with {sentence.add(Inline(f'{INDEPENDENT}({names})', inlines[0].place))} "


def _described(sentence: Sentence, found: re.Match[str]) -> str:
    """The list of formulas, followed by those that say what the words said."""
    adjectives, noun, verb = found["adjectives"], found["noun"], found.groupdict().get("verb")
    inlines = sentence.inlines(found["list"])
    if not (adjectives or noun):
        return found[0]
    if verb:
        several = verb == "are" or (verb == "be" and (_is_plural(noun) or not noun))
        bare = [inline for inline in inlines if not introduction(inline.tex).relation]
        described = inlines[-1:] if not several else bare if bare and len(bare) < len(inlines) else inlines
    else:
        described = inlines if _is_plural(noun) or (not noun and "," not in found["list"]) else inlines[:1]
        described = [x for x in described if introduction(x.tex).relation == introduction(inlines[0].tex).relation]
    _note_kinds(sentence, described, noun)
    kind = _kind(noun)
    said = [tex for pattern, tex in vocabulary.ADJECTIVES.items() if re.search(rf"(?<![\w-]){pattern} ", adjectives)]
    if (said and kind in ("vector", "matrix", "function", "set")) or not all(map(_names, described)) or kind == "set":
        return found[0]
    if kind == "integer":
        said.insert(0, r"\in \mathbb{Z}")
    elif "real" in f"{adjectives}{noun}" and kind in (None, "number") and not said:
        said.append(r"\in \mathbb{R}")
    more = [
        sentence.add(Inline(f"{_names(x)} {tex}", x.place))
        for x in described
        for tex in said
        if not (tex.endswith("{R}") and introduction(x.tex).relation == "in")
    ]
    return " with ".join([found["list"], *more]) + " "
