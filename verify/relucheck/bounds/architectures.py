"""The names by which a bound speaks of an architecture l, whatever its depth.

| Name | Meaning |
|---|---|
| `d` | l[0], the number of inputs. There is one output. |
| `D` | the number of affine layers |
| `W` | max(l) + 1 |
| `k` | the least hidden width; W if there is no hidden layer |
| `l_1` | l[1] |
| `i`, `l_i` | each i from 2 on, and l[i]. A hypothesis on them reads `i >= D or ...` |
"""

import re
from collections.abc import Iterator, Sequence

from relucheck.base.errors import InputError

FACTS = "d int >= 1; D int >= 1; W int > d; k int in 1..W"
LAYER_FACTS = (
    "l_1 int in 1..W-1; D >= 2 or l_1 == 1; D == 1 or k <= l_1; i int >= 2; l_i int >= 1; i >= D or k <= l_i < W"
)
"""These hold of every architecture, so a proof from them is a proof for all architectures."""

NAMES = ("d", "D", "W", "k", "l_1", "i", "l_i")
MAX_DEPTH = 10_000


def facts_for(text: str) -> list[str]:
    """The facts on those names that the text uses."""
    return [FACTS, LAYER_FACTS] if re.search(r"\b(l_1|l_i|i)\b", text) else [FACTS]


def summary(l: Sequence[int]) -> dict[str, int]:
    """The value of each name, at i = 2."""
    if not 2 <= len(l) <= MAX_DEPTH + 1:
        raise InputError(f"l lists 2 to {MAX_DEPTH + 1:,} widths from the input to the output, as in l=1,16,16,1")
    if min(l) < 1:
        raise InputError(f"the hypothesis l[i] >= 1 fails: l has a width of {min(l)}")
    if l[-1] != 1:
        raise InputError(f"the hypothesis l[D] == 1 fails: the network has one output, but l ends in {l[-1]}")
    W = max(l) + 1
    return {"d": l[0], "D": len(l) - 1, "W": W, "k": min(l[1:-1], default=W), "l_1": l[1], **next(layers(l))}


def layers(l: Sequence[int]) -> Iterator[dict[str, int]]:
    """`i` and `l_i` for the hidden layers from the second on, and for one i beyond them."""
    return ({"i": i, "l_i": width} for i, width in enumerate([*l[2:-1], 1], start=2))
