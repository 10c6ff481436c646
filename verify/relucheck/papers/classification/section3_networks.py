"""Section 3.1: the class of networks, and the number of its sets."""

import random
from fractions import Fraction
from functools import cache
from typing import Any

from relucheck import Control, Section
from relucheck.papers.classification.bounds import LEMMA_3_3
from relucheck.papers.classification.examples import ON_GRID, random_network
from relucheck.papers.classification.learning.enumeration import class_sets
from relunet import dyadic

section = Section("Section 3.1: sparse networks on a dyadic grid", mark="derived")

SIZES = "d int >= 1; L int >= 1; s int >= 2; c int >= 0"
SETS = {(1, 2, 0): 3, (1, 3, 0): 4, (1, 3, 1): 5, (1, 3, 2): 13, (2, 4, 0): 5, (2, 4, 1): 8, (2, 5, 0): 5}
SETS |= {(2, 5, 1): 15, (3, 3, 1): 5, (5, 3, 1): 5}
CLASSES = [{"L": L, "s": s, "c": c} for L, s, c in SETS]


@cache
def enumerated(L: int, s: int, c: int) -> dict[str, int]:
    return {"d": 1, "sets": len(class_sets(dyadic.NetworkClass(L, s, c)))}


def shifted(seed: int) -> dict[str, Any]:
    draw = random.Random(seed)
    V, W, b, w = ([Fraction(draw.randint(-8, 8), 8) for _ in range(2)] for _ in range(4))
    return {"N": dyadic.from_shifts([[V, W], [w]], [b]), "V": V, "W": W, "b": b, "w": w}


def member(seed: int, L: int, s: int, c: int) -> dict[str, Any]:
    N = random_network(random.Random(seed), 2, 1, seed % 3)
    return {"N": N, "member": int(N in dyadic.NetworkClass(L, s, c))}


def sparse(seed: int) -> dict[str, Any]:
    N = random_network(random.Random(seed), 2, 1, 2, full=0.5)
    return {"N": N, "P": dyadic.pruned(N), "s": max(N.nonzeros, 1)}


section.claim(
    "def-3.1",
    "x in R^2 => N(x) == w[0]*relu(dot(V, x) - b[0]) + w[1]*relu(dot(W, x) - b[1])",
    says="A network subtracts a shift before each ReLU, and has no bias in its output.",
    over={"seed": range(10)},
    given=shifted,
    control=("- b[1]", "+ b[1]"),
    mark="recalled",
)
section.claim(
    "def-3.2",
    f"member == ind(hidden(N) <= L and nonzeros(N) <= s and {ON_GRID.replace(';', ' and')})",
    says="A class limits the hidden layers and the non-zero entries, which lie on the grid `2^-c` in `[-1, 1]`. The "
    "library's test of membership agrees with this on random networks.",
    over={"seed": range(12), "L": [1, 3], "s": [6, 30], "c": [0, 1]},
    compute=member,
    control=("w*2^c", "w*2^(c + 1)"),
    mark="recalled",
)
section.bound(LEMMA_3_3)
section.claim(
    "lemma-3.3",
    f"sets <= {LEMMA_3_3.total}",
    says="The number of sets in a class, found by enumeration for `d == 1`, is within the bound. The bound is loose "
    "by a factor of 600 or more.",
    over=CLASSES,
    full=[{"L": 2, "s": 6, "c": 1}, {"L": 3, "s": 7, "c": 0}, {"L": 2, "s": 5, "c": 2}],
    compute=enumerated,
    control=Control("sets <= s*2^c", says="a count that grows only in proportion to the sparsity"),
    ratio=True,
    mark="recalled",
)
section.claim(
    "lemma-3.3/counts",
    "sets == known",
    says="The exact numbers of sets agree with a separate enumeration. That says more than the loose bound does.",
    over=CLASSES,
    given=lambda L, s, c: {"known": SETS[L, s, c]},
    compute=enumerated,
    control=Control(compute=lambda L, s, c: enumerated(L - 1, s, c), says="a class with one layer fewer"),
)
section.claim(
    "lemma-3.3/depth",
    "deeper == sets",
    says="Layers beyond the sparsity add no set.",
    over={"s": range(2, 6), "c": [0, 1]},
    compute=lambda s, c: enumerated(s, s, c) | {"deeper": enumerated(s + 3, s, c)["sets"]},
    control=Control(
        compute=lambda s, c: enumerated(s, s, c) | {"deeper": enumerated(s, s + 1, c)["sets"]},
        says="one more entry in place of more layers",
    ),
)
section.claim(
    "lemma-3.3/pruning",
    "x in R^2 => P(x) == N(x); hidden(P) < s; all(width(P, i) <= s for i in 1..depth(P)); nonzeros(P) <= s",
    says="Without its idle units a network computes the same, with no more than `s` layers of no more than `s` units.",
    over={"seed": range(40)},
    full={"seed": range(300)},
    given=sparse,
    control=("hidden(P) < s", "hidden(P) == hidden(N)"),
)
section.claim(
    "lemma-3.3/slots",
    f"{SIZES} => (d*s + s) + (L - 1)*(s^2 + s) + s <= d*s + L*(s + 1)^2",
    says="With `L` hidden layers of `s` units a network has at most this many places for entries.",
    control=("L*(s + 1)^2", "L*s^2"),
)
section.claim(
    "lemma-3.3/choices",
    f"{SIZES}; 1 <= V <= d*s + min(s, L)*(s + 1)^2 => (V*(2^(c + 1) + 1))^s <= {LEMMA_3_3.total}",
    says="Each of `s` entries chooses one of `V` places, and one of the `2^(c + 1) + 1` values on the grid.",
    control=("2^(c + 2)", "2^(c + 1)"),
)
