"""All that the verdict on a link depends on. It holds no place, so an edit elsewhere leaves it as it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from relucheck.documents.comments import is_plain
from relucheck.documents.scopes import Fact, Scope, Source
from relucheck.documents.signs import (
    INDICES,
    RELATION,
    Sign,
    has_relation,
    indices,
    introduction,
    letters,
    ranges,
    signs,
    split,
    squeezed,
)

MAX_GRANTED, MAX_ASSERTED = 20, 6
"""How many of the facts about a link's signs are tried."""
_SIMPLE = re.compile(r"(?!\\forall)(?:(?!\\sum|\\\||\\[lr]Vert|mathbb\{?E|\w\().){1,120}", re.DOTALL)
"""A condition on numbers alone."""
_CALL = re.compile(r"\)\s*$")


class Hypothesis(NamedTuple):
    tex: str
    source: Source
    links: tuple[str, ...] = ()
    """The earlier links that it comes from."""
    spare: bool = False
    """Whether another hypothesis says all that it says."""

    @property
    def is_derived(self) -> bool:
        """Whether it follows from the others, if the text is right."""
        return self.source in ("asserted", "extended")

    @property
    def is_on_trust(self) -> bool:
        """Whether it is neither laid down, nor a link whose own verdict speaks for it."""
        return self.source == "extended" or (self.source not in ("granted", "comment") and not self.links)


@dataclass(frozen=True)
class Question:
    left: str
    sign: str
    right: str
    hypotheses: tuple[Hypothesis, ...] = ()
    evidence: tuple[tuple[str, str], ...] = ()
    """Formulas, and signs with their kinds, from which the sorts of the signs are learnt."""
    euclidean: bool | None = None
    """Whether a norm without an index is the Euclidean one, if the text says."""
    first_natural: int = 1
    hints: tuple[str, ...] = ()
    introduced: tuple[Sign, ...] = ()
    """The signs of which the text has said what they are."""
    doubt: str = ""
    """Why a counterexample would refute nothing."""
    may_be_suspect: bool = True
    lapsed: tuple[str, ...] = ()
    """Conditions on its signs that the text gives elsewhere."""
    follows: bool = False
    """Whether it stands after an arrow."""

    @property
    def tex(self) -> str:
        return f"{self.left} {self.sign} {self.right}"

    @property
    def core(self) -> tuple[Hypothesis, ...]:
        """The hypotheses that shape the reading: comments, ranges, and the definitions of the link's own signs."""
        own = letters(self.tex)
        if bound := indices(self.tex):  # Through a further definition, a sign may depend on the index of a sum.
            defining = [h.tex for h in self.hypotheses if h.source == "granted" and introduction(h.tex).relation == "="]
            used = letters(*(tex for tex in defining if any(x.letter in own for x in introduction(tex).subjects)))
            hidden = (x for tex in defining if letters(tex) & bound for x in introduction(tex).subjects)
            own |= {x.letter for x in hidden if not x.subscript} & used

        def shapes(tex: str) -> bool:
            subjects, relation, _ = introduction(re.sub(r"^\\forall.*?\\colon ", "", tex))
            is_own = any(subject.letter in own for subject in subjects)
            return (is_own and relation in ("=", "in")) or (relation != "=" and bool(_SIMPLE.fullmatch(tex)))

        return tuple(h for h in self.hypotheses if h.source == "comment" or (h.source == "granted" and shapes(h.tex)))


class Gathered(NamedTuple):
    hypotheses: tuple[Hypothesis, ...]
    letters: frozenset[str]
    """Those of the link, and of what is granted about them."""
    doubt: str


def gathered(tex: str, scope: Scope, labels: Sequence[str]) -> Gathered:
    """The facts that bear on a link. `labels` are those that its sentence refers to."""
    own = about = letters(tex)
    granted = [fact for fact in scope.facts if fact.is_granted]
    chosen: list[Fact] = []
    for _ in range(4):
        chosen += [
            f
            for f in reversed(granted)
            if f not in chosen and (f.letters & about or (f.source == "comment" and is_plain(f.tex)))
        ]
        about = about.union(*(fact.letters for fact in chosen[:MAX_GRANTED]))
    left_out = [*chosen[MAX_GRANTED:], *(f for f in granted if f not in chosen and f.letters & about)]

    def nearness(fact: Fact) -> float:
        shared = len(fact.letters & own) / max(len(fact.letters | own), 1)
        return 2 * bool({*fact.labels} & {*labels}) + shared + (not fact.letters or fact.life == "sentence")

    others = [f for f in reversed(scope.facts) if not f.is_granted and (f.letters & about or not f.letters)]
    others.sort(key=nearness, reverse=True)
    near = [fact for fact in others if fact.letters & own or nearness(fact) >= 1][:MAX_ASSERTED]
    left_out += [fact for fact in others if fact not in near and fact.source == "mentioned"]
    found, kept = list[Hypothesis](), {*chosen[:MAX_GRANTED], *near}
    for fact in scope.facts:
        if (fact in kept and has_relation(fact.tex)) or (fact in kept and fact.source == "comment"):
            found += (forms := list(_forms(fact, tex, scope)))
            left_out += [fact] * (not forms and fact.source not in ("asserted", "extended"))
    doubts = [doubt for doubt in scope.doubts.values() if not doubt.letter or doubt.letter in about]
    doubt = doubts[-1].why if doubts else f"${left_out[0].tex}$ was not used" if left_out else ""
    return Gathered(tuple(dict.fromkeys(found)), about, doubt)


def _forms(fact: Fact, link: str, scope: Scope) -> Iterator[Hypothesis]:
    """A fact under conditions serves where the same conditions hold, and otherwise with its quantifier."""
    if any(not condition.tex for condition in fact.conditions):
        return
    said = [condition.tex.removeprefix("\\forall").strip() for condition in fact.conditions]
    holding = {squeezed(other.tex) for other in scope.facts if not other.conditions}
    bare = [tex for tex in said if not has_relation(tex)]
    applies = all(squeezed(tex) in holding for tex in said if tex not in bare)
    applies &= not fact.conditions or fact.bound <= letters(link)
    binding = [tex for tex in said if letters(tex) & fact.bound]
    if not fact.conditions:
        binding = _loose_indices(fact, link, scope)
    general = bool(binding) and all(squeezed(tex) in holding for tex in said if tex not in binding)
    if fact.subjects and introduction(fact.tex).relation == "=":  # "For all x, let y = 2x" is no law for one y.
        general = general and fact.bound <= letters(split(fact.tex, RELATION)[0])
    is_function = introduction(fact.tex).parameters and _CALL.search(split(fact.tex, RELATION)[0])
    if general and fact.conditions and len(bare) == len(binding) and is_function:
        yield Hypothesis(_as_definition(fact.tex), fact.source, fact.links)
    elif general:
        yield Hypothesis(f"\\forall {', '.join(binding)} \\colon {fact.tex}", fact.source, fact.links)
    elif applies and (step := _stepped(fact, link, scope)):
        yield Hypothesis(f"\\forall {step} \\colon {fact.tex}", "extended", fact.links)
    elif applies and (summed := _summed(fact, link, scope)):
        yield Hypothesis(f"\\forall {', '.join(summed)} \\colon {fact.tex}", "extended", fact.links)
        return
    if applies:
        yield Hypothesis(fact.tex, fact.source, fact.links, spare=general)


def _loose_indices(fact: Fact, link: str, scope: Scope) -> list[str]:
    """In "assume $x_i > 0$", an index that nothing introduces stands for every index."""
    if not fact.is_granted or fact.tex.startswith("\\forall"):
        return []
    used = letters(*(sign.subscript for sign in signs(fact.tex)), *re.findall(r"\^\s*\{\(([^()]*)\)\}", fact.tex))
    counted = {index for index in indices(link) if re.search(rf"_\s*\{{\s*{re.escape(index)}\s*=", link)}
    return [
        index
        for index in sorted(used & (INDICES | counted) & (indices(link) - indices(fact.tex)))
        if not scope.introducing([Sign(index)])
    ]


def _summed(fact: Fact, link: str, scope: Scope) -> list[str]:
    """An earlier display in t serves for every t, in a link that has a sum or an extremum over t."""
    if fact.is_granted or not fact.links or fact.tex.startswith("\\forall"):
        return []
    chosen = {s.letter for f in scope.facts if introduction(f.tex).relation == "=" for s in f.subjects}
    free = letters(fact.tex) - indices(fact.tex) - chosen
    return [tex for index, tex in ranges(link).items() if index in free]


def _stepped(fact: Fact, link: str, scope: Scope) -> str:
    """An equation for `y_t` serves for the `y_{t+1}` of a link too."""
    left = split(fact.tex, RELATION)[0]
    found = re.fullmatch(r"(.+?[_^])\{?\(?([a-z])\)?\}?", squeezed(left))
    if not found or found[2] not in INDICES or introduction(fact.tex).relation != "=" or "\\forall" in left:
        return ""
    chosen = {s.letter for f in scope.facts if introduction(f.tex).relation == "=" for s in f.subjects}
    shifted = re.search(rf"{re.escape(found[1])}\{{\(?{found[2]}[-+]", squeezed(link))
    return found[2] if shifted and found[2] not in chosen else ""


def _as_definition(tex: str) -> str:
    left, _, *rest = split(tex, RELATION)
    return " ".join([left, ":=", *rest])
