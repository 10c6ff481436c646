"""The reading of a document's step, as a referee sees it: in the author's own signs, and without its scaffolding."""

import re
from collections import Counter
from functools import cached_property, lru_cache

from markupsafe import Markup

from relucheck.latex import mathml
from relucheck.report import tex
from relucheck.report.results import ClaimResult

_SLOTS = re.compile(r"[_^]\{[(\[]?\\cdot(?:, \\cdot)*[)\]]?\}|\((?:\\cdot|[(),;| ]|\\mid)*\)$")
"""Where the indices and the arguments of a sign stand."""
_BY_ENTRIES = re.compile(r"(.+) := \[+[\w']+_entry\w*\(.*?\)((?: for \w+ in 0\.\..+? - 1\])+)")
_ENTRIES = re.compile(r"\[([\w']+)\(((?:[^()\[\]]|\([^()]*\))*), (_j\w*)\) for \3 in 0\.\.\w+ - 1\]")
_MAX_SIGN = 40


class Shown:
    def __init__(self, result: ClaimResult) -> None:
        self.result = result

    @cached_property
    def faces(self) -> dict[str, Markup]:
        """The author's sign for each name, unless another name would look the same."""
        legend = {name: _SLOTS.sub("", source) for name, source in self.result.legend.items()}
        names = re.findall(r"[^\W\d][\w']*", f"{self.result.statement} {(self.result.suspect or {}).get('statement')}")
        looks = {name: _inside(_name(name)) for name in names}
        own = {name: _inside(tex.typeset(sign, False)) for name, sign in legend.items() if _is_one_sign(sign)}
        counts = Counter(sign for name in looks for sign in {_signs(looks[name]), _signs(own.get(name, ""))})
        faces = {name: face for name, face in own.items() if face and counts[_signs(face)] == 1}
        for name in looks.keys() - legend.keys():  # The reader's own i_ is i, or i' where that letter is taken.
            free = [x for x in (name[:-1], f"{name[:-1]}'") if x not in looks and not counts[_signs(_name(x))]]
            faces |= {name: _inside(_name(free[0]))} if re.fullmatch(r"[^\W_]+_", name) and free else {}
        return faces | {name: Markup("<mo>⋅</mo>") for name in names if re.fullmatch(r"_\d+", name)}

    @property
    def legend(self) -> list[Markup]:
        """What the other names stand for, as far as they do not look like it."""
        lines = []
        for name, source in self.result.legend.items():
            ours, theirs = _name(name), tex.typeset(source, False)
            if name not in self.faces and _signs(ours) != _signs(theirs):
                lines.append(Markup("{} is {}").format(ours, theirs))
        return lines

    @property
    def needs_existence(self) -> bool:
        return any(map(_says_it_exists, _parts(self.result.statement or "")[0]))

    def statement(self, text: str) -> Markup:
        """A function with vectors as values is shown as one, and not by its entries."""
        hypotheses, conclusion = _parts(text)
        kept = "; ".join(filter(None, (_plain(item) for item in hypotheses if not _says_it_exists(item))))
        text = f"{kept} => {conclusion}" if kept else conclusion
        while text != (text := _ENTRIES.sub(r"\1(\2)", text)):
            pass
        return mathml.statement(text, self.result.names, self.faces)

    def sentence(self, text: str) -> Markup:
        return tex.sentence(_ENTRIES.sub(r"\1(\2)", text), self.faces)


@lru_cache(maxsize=4096)
def _name(name: str) -> Markup:
    return mathml.prose(f"`{name}`")


def _parts(statement: str) -> tuple[list[str], str]:
    before, _, conclusion = statement.rpartition(" => ")
    return before.split("; "), conclusion


def _says_it_exists(hypothesis: str) -> bool:
    half = hypothesis[: max(len(hypothesis) - len(" == "), 0) // 2]
    return hypothesis == f"{half} == {half}"


def _plain(hypothesis: str) -> str:
    if found := _BY_ENTRIES.fullmatch(hypothesis):
        sizes = re.findall(r" in 0\.\.(.+?) - 1\]", found[2])[::-1]
        return f"{found[1]} in ℝ^({', '.join(sizes)})"
    if found := re.fullmatch(r"([\w', ]+?) function", hypothesis):
        names = [name for name in found[1].split(", ") if not re.search(r"_entry_?\d*$", name)]
        return f"{', '.join(names)} function" * bool(names)
    return hypothesis


def _is_one_sign(source: str) -> bool:
    """A letter with its decorations and labels, or the gradient of one."""
    bare = re.sub(r"^\\nabla\S* ", "", source)
    while bare != (bare := re.sub(r"\{[^{}]*\}", "", bare)):
        pass
    return len(source) <= _MAX_SIGN and bool(re.fullmatch(r"(?:\\[A-Za-z]+|\w)[_^']*", bare)) and "\\text" not in bare


def _inside(formula: Markup) -> Markup:
    found = re.fullmatch(r"<math[^>]*>((?:(?!<math).)*)</math>", formula)
    return Markup(f"<mrow>{found[1]}</mrow>" if found else "")


def _signs(markup: str) -> str:
    return re.sub(r"</?(math|mrow|m[ion])\b[^>]*>", "", markup)
