"""Theorem B.3: the network whose set is close to the Bayes set."""

from collections.abc import Iterator
from fractions import Fraction as Q
from functools import cache, partial
from typing import Any

import numpy as np
import sympy

import relunet as rn
from relucheck import Control, Formula, Plot, Section, Series
from relucheck.papers.classification.bounds import THM_B_3
from relucheck.papers.classification.examples import ON_GRID, is_one_where
from relucheck.papers.classification.learning.distributions import Distribution
from relucheck.papers.classification.learning.sets import distances, set_plot
from relunet import dyadic

section = Section("Theorem B.3: the classifier network", mark="derived")

LEFT, RIGHT, SIDE = (0, Q(1, 3)), (Q(1, 3), 1), (0, 1)
EXAMPLES = {"example": ["slope", "turned", "solid"], "k": [3, 4]}
FRAGMENTS = (
    "h := 2^-k; inside(i, top) := all(h*(floor(box[i][j][0]/h) + 1) <= x[j] <= h*(ceil(box[i][j][1]/h) - 1) "
    "for j in 0..d - 1) and iota[i]*x[axis[i]] <= top; rest(i) := [x[j + ind(j >= axis[i])] for j in 0..d - 2]"
)


def tent(shift: Q = Q(0)) -> rn.Network:
    """3/8 + shift + |x - 1/2| / 2."""
    return dyadic.from_shifts([[[1], [-1], [0]], [["1/2", "1/2", Q(3, 8) + shift]]], [["1/2", "-1/2", -1]])


def fragments(example: str) -> list[rn.Fragment]:
    line = dyadic.from_shifts([[[1], [0]], [["1/2", "1/4"]]], [[0, -1]])
    roof = dyadic.from_shifts([[[1, -1], [0, 0]], [["1/2", "1/2"]]], [[0, -1]])
    return {
        "slope": [rn.Fragment([LEFT, SIDE], 1, line), rn.Fragment([RIGHT, SIDE], 1, line)],
        "turned": [rn.Fragment([LEFT, SIDE], 1, tent()), rn.Fragment([RIGHT, (Q(1, 5), 1)], 0, rn.affine([[-1]]), -1)],
        "solid": [rn.Fragment([LEFT, SIDE, SIDE], 2, roof), rn.Fragment([RIGHT, SIDE, SIDE], 1, roof)],
    }[example]


@cache
def built(example: str, k: int, wide: bool = False) -> dict[str, Any]:
    parts = fragments(example)
    box, axis, (G, H), iota = zip(*parts, strict=True)
    T = rn.ramp_classifier(parts, k, Q(1, 2**k) if wide else None)
    N = T if wide else rn.classifier(parts, k)
    return {"N": N, "T": T, "G": G, "H": H, "box": box, "axis": axis, "iota": iota, "d": len(box[0]), "c": k}


def excess_risk(kappa: int, j: int, coarse: bool = False, flat: bool = False) -> dict[str, Any]:
    """Two boxes, and a boundary network that errs by epsilon = 2^-j everywhere."""
    epsilon, law = Q(1, 2**j), Distribution(1 if flat else kappa, Formula("3/8 + abs(x - 1/2)/2"))
    N = rn.classifier(
        [rn.Fragment([side, SIDE], 1, tent(epsilon)) for side in (LEFT, RIGHT)], j if coarse else j * kappa
    )
    return {"d_f": distances(N, law).d_f.high, "epsilon": epsilon, "B": 4 ** (kappa - 1), "d": 2, "r": 2, "M": 1}


CURVED = Distribution(2, Formula("1/4 + exp(-x)/4"))


@cache
def curved() -> dict[str, Any]:
    G = rn.taylor_network(lambda x: sympy.Rational(1, 4) + sympy.exp(-x) / 4, 1, 2, 1, M=2, m=6)
    return {
        "G": G,
        "g": CURVED.boundary,
        "N": rn.classifier([rn.Fragment([SIDE, SIDE], 1, G)], 8),
        "epsilon": Q(1, 16),
    }


def outline(fragment: rn.Fragment, k: int, label: str) -> Series:
    """The part of a fragment that the theorem states, drawn from its formula."""
    box = [(float(a), float(b)) for a, b in rn.shrunken(fragment.box, k)]
    along, (low, high) = np.linspace(*box[1 - fragment.axis], 100), box[fragment.axis]
    graph = np.clip(fragment.sign * fragment.boundary.evaluate(along[:, None])[:, 0], low, high)
    face = low if fragment.sign == 1 else high
    path = [[*along, along[-1], along[0], along[0]], [*graph, face, face, graph[0]]]
    return Series(label, path[1 - fragment.axis], path[fragment.axis], "dashed")


def pictures() -> Iterator[Plot]:
    for example, k, wide, title in [
        ("slope", 3, False, "The set where the network is 1, for two boxes and h = 1/8"),
        ("slope", 3, True, "The control: with ramps of width h, the gap joins the set"),
        ("turned", 4, False, "Fragments along two axes, for h = 1/16"),
    ]:
        stated = (outline(part, k, f"stated set {i}") for i, part in enumerate(fragments(example), start=1))
        yield set_plot(built(example, k, wide)["N"], None, *stated, title=title)


section.bound(THM_B_3)
for id, says, control in [
    (
        "thm-b.3",
        "If the boundary networks err by `epsilon` and the grid is `epsilon^kappa`, so is the order of the "
        "excess risk.",
        Control(compute=partial(excess_risk, coarse=True), says="a grid of epsilon"),
    ),
    (
        "thm-b.3/item-3",
        "The bound on the excess risk needs item 3 of Definition 3.4.",
        Control(compute=partial(excess_risk, flat=True), says="a distribution whose noise is constant"),
    ),
]:
    section.claim(
        id,
        f"d_f <= {THM_B_3.total}",
        says=says,
        over={"kappa": [1, 2, 3] if id == "thm-b.3" else [2], "j": [4, 5, 8]},
        full={"kappa": range(1, 5), "j": range(4, 13)},
        compute=excess_risk,
        control=control,
        trivial_if=f"{THM_B_3.total} >= 1",
        ratio=True,
        mark="recalled",
    )
section.claim(
    "thm-b.3/set",
    f"x in [0, 1]^d; {FRAGMENTS}; stated := inside(0, G(rest(0))) or inside(1, H(rest(1))) => {is_one_where('stated')}",
    says="The network is 1 exactly on the shrunken boxes, where they lie on the right side of the boundary networks.",
    over=EXAMPLES,
    given=built,
    control=Control(given=partial(built, wide=True), says="ramps of width h, which add up to 1 across a gap"),
    show=lambda: list(pictures()),
)
section.claim(
    "thm-b.3/forms",
    "x in [0, 1]^d => N(x) == T(x)",
    says="The network on the grid computes the same as the trapezoids and the step function of the proof.",
    over=EXAMPLES,
    given=built,
    control=Control(
        given=lambda example, k: built(example, k) | {"T": built(example, k, True)["T"]}, says="ramps of width h"
    ),
)
section.claim(
    "thm-b.3/size",
    "L := max(k + 2, hidden(G) + 1, hidden(H) + 1) + 1 "
    f"=> hidden(N) == L; nonzeros(N) <= nonzeros(G) + nonzeros(H) + 2*(8*d + 4*k + 3*L + 6); {ON_GRID}",
    says="The classifier has this size, and its weights lie on the grid `2^-k` if those of the boundaries do.",
    over={**EXAMPLES, "k": [3, 4, 10, 30]},
    given=built,
    control=("w*2^c", "w*2^(c - 1)"),
)
section.claim(
    "thm-b.3/curved",
    f"x in [0, 1] => abs(G(x) - g(x)) <= epsilon; d_f <= {THM_B_3.at(M=1, r=1, d=2, B=4, kappa=2).total}",
    says="The bound on the excess risk also holds with a Taylor network for a curved boundary, where `d_f` is "
    "enclosed.",
    given=curved,
    compute=lambda N: {"d_f": distances(N, CURVED, bits=7).d_f.high},
    control=Control("x in [0, 1] => abs(G(x) - g(x)) <= epsilon/8"),
    show=lambda: set_plot(curved()["N"], CURVED, title="A Taylor network as the boundary"),
)
section.claim(
    "thm-b.3/shrinking",
    "h > 0; b <= a; low := h*(floor(a/h) + 1); high := h*(ceil(b/h) - 1) => 0 < low - a <= h; 0 < b - high <= h; "
    "low - high >= h",
    says="Each face moves inwards by at most `h`, and boxes that touch end up at least `h` apart.",
    control=("low - high >= h", "low - high >= 2*h"),
)
