"""Markdown with `$$`, as the LaTeX that says the same on the same lines."""

import re

from markdown_it import MarkdownIt

from relucheck.documents.counters import SECTIONS

_PARTS = re.compile(
    r"<!--(?P<comment>.*?)-->|(?P<code>`+)[^\n]*?(?P=code)|\\\$|~~[^\s~][^\n]*?~~"
    r"|(?P<formula>\$\$.*?\$\$|\\\[.*?\\\]|\\begin\{(?P<name>[a-z]+\*?)\}.*?\\end\{(?P=name)\}"
    r"|\$(?:[^$\n]|\n(?!\s*\n))+?\$(?!\d)|\\\(.*?\\\)|^%[ \t]*relucheck:[^\n]*)"
    r"|\*\*(?P<bold>[^*$\n]+)\*\*|\*(?P<italic>[^*$\n]+)\*|(?P<special>[%$])",
    re.DOTALL | re.MULTILINE,
)
_COMMENT_FIRST = re.compile(r"(<!--\s*relucheck:.*?-->)(.+)")
"""In TeX, a comment takes the rest of its line."""


def as_latex(markdown: str) -> str:
    lines = [re.sub(r"^(?: {0,3}> ?)+", "", line) for line in markdown.split("\n")]
    blocks = MarkdownIt().disable(["code", "lheading", "html_block", "inline"]).parse("\n".join(lines))
    in_display = _lines_in_displays(lines, {k for b in blocks if b.type == "fence" and b.map for k in range(*b.map)})
    for block in blocks:
        first, last = block.map or (0, 0)
        if block.type == "fence":
            fence, body = ("$$", lines[first + 1 : last - 1]) if block.info.strip() == "math" else ("", [])
            lines[first:last] = [fence, *(body or [""] * (last - first - 2)), fence][: last - first]
        elif block.type == "heading_open" and first not in in_display:
            lines[first] = f"\\{SECTIONS[min(len(block.markup), 5)]}*{{{lines[first].strip('# ')}}}"
        elif block.type == "list_item_open" and first not in in_display:
            lines[first] = re.sub(r"^\s*(?:[-+*]|\d+[.)])", r"\\item", lines[first])
    return _PARTS.sub(_part, _COMMENT_FIRST.sub(r"\2 \1", "\n".join(lines)))


def _lines_in_displays(lines: list[str], code: set[int]) -> set[int]:
    """A line of a formula may begin like an item of a list."""
    found, inside = set(), False
    for k, line in enumerate(lines):
        if inside:
            found.add(k)
        if k not in code:
            line = re.sub("`[^`]*`", "", line)
            inside ^= len(re.findall(r"\$\$|\\\[|\\\]|\\(?:begin|end)\{(?:align|equation|gather)", line)) % 2 == 1
    return found


def _part(found: re.Match[str]) -> str:
    if found["formula"]:
        return re.sub(r"^\$`(.*)`\$$", r"$\1$", re.sub(r"\n\s*?(?=\n)", "\n%", found[0]))
    if found["comment"] and found["comment"].strip().startswith("relucheck:"):
        return "%" + " ".join(found["comment"].split()) + "\n%" * found[0].count("\n")
    if words := found["bold"] or found["italic"]:
        return f"\\textbf{{{words.replace('%', '')}}}"
    return "{}" + "\n{}" * found[0].count("\n")
