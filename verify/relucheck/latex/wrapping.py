"""Cutting a formula into pieces between which a line may break. Browsers never break a `math` element."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, tostring

from markupsafe import Markup

WIDE, SHORT = 20, 7
"""In letters: what is wider is cut where it can be, and what is shorter is kept with its neighbour."""

OPENING, CLOSING = frozenset("([{⟨⌊⌈"), frozenset(")]}⟩⌋⌉,;.!")
_INFIX = frozenset("+−±∓⋅·×∘•=≠<>≤≥≲≳≈≔⟹⇒∧∨")
_SCRIPTED = ("msub", "msup", "msubsup")
_STACKED = ("mfrac", "munder", "mover", "munderover", "mtable")


def wrapped(math: Element) -> Markup:
    """A `math` element as a row of them. One that is still wide has the class `wide`."""
    pieces, widths = [Element("math", math.attrib)], [0.0]
    before = None
    for part, width in _parts(math, _width(math)):
        if before is not None and _breaks(before, part, widths[-1], width):
            pieces.append(Element("math", math.attrib))
            widths.append(0)
            if part.tag == "mo" and part.text in _INFIX:
                part.attrib.setdefault("form", "infix")
        pieces[-1].append(before := part)
        widths[-1] += width
    for piece, width in zip(pieces, widths, strict=True):
        if width > WIDE:
            piece.set("class", "wide")
    return Markup("<wbr>".join(tostring(piece, encoding="unicode") for piece in pieces))


def _breaks(before: Element, part: Element, filled: float, width: float) -> bool:
    if filled < SHORT or before.text in OPENING or before.text in _INFIX or _base(part).text in CLOSING:
        return False
    return part.text in _INFIX or before.text in (",", ";") or part.tag == "mtext" or filled + width > WIDE


def _base(part: Element) -> Element:
    return part[0] if part.tag in _SCRIPTED and len(part) else part


def _parts(element: Element, width: float) -> Iterator[tuple[Element, float]]:
    """The element with its width, or what it consists of from left to right if it is wide."""
    if element.tag == "math" or (element.tag == "mrow" and width > WIDE):
        _detach(element)
        for child in element:
            yield from _parts(child, _width(child))
    elif (base := _base(element)).tag == "mrow" and width > WIDE and len(base):
        *first, (last, _) = _parts(base, _width(base))
        element[0] = last
        yield from [*first, (element, _width(element))]
    else:
        yield element, width


def _detach(row: Element) -> None:
    """Fix the look that its signs have from their place in the row: a sign in front, and brackets that stretch."""
    if len(row) > 1 and row[0].tag == "mo" and row[0].text in ("+", "−"):
        row[0].attrib.setdefault("form", "prefix")
    if fences := [child for child in row if child.get("stretchy") == "true" and "minsize" not in child.attrib]:
        rows = max((len(table) for table in row.iter("mtable")), default=0)
        tall = any(part.tag in ("mfrac", "munder", "munderover") for part in row.iter())
        size = f"{max(1.3 * rows, 2.2 if tall else 1):.1f}em"
        for fence in fences:
            fence.attrib |= {"minsize": size, "maxsize": size}


def _width(element: Element) -> float:
    """Roughly, in letters."""
    if not len(element):
        return len(element.text or "") + 1.2 * (element.text in _INFIX)
    widths = [_width(child) for child in element]
    if element.tag in _SCRIPTED:
        return widths[0] + 0.7 * max(widths[1:], default=0)
    return max(widths) if element.tag in _STACKED else sum(widths)
