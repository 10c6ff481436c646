"""Section 3.4: networks for Hölder boundaries and for compositions, as the accuracy 2^-j grows."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import sympy

import relunet as rn
from relucheck import Control, Formula, Plot, Section, Series
from relucheck.papers.classification.examples import TARGETS, counted, formula

section = Section("Section 3.4: smooth boundaries and compositions", mark="derived")


def sweep(name: str, **ranges: range) -> list[dict[str, Any]]:
    return [{name: key, "j": j} for key, js in ranges.items() for j in js]


CERTIFIED = {
    "1/(2+x)": range(3, 10, 2),
    "x^(3/4)/2": range(2, 4),
    "x^(3/2)/4": range(4, 7),
    "exp(x)/14": range(5, 14, 4),
}
CERTIFIED |= {"1/(2+x+y)": range(2, 3)}
LONGER = {"1/(2+x)": range(3, 16), "x^(3/4)/2": range(2, 6), "x^(3/2)/4": range(4, 12), "exp(x)/14": range(5, 24, 2)}
LONGER |= {"1/(2+x+y)": range(2, 7)}
SIZES = {target: js[:-2] if len(js) > 5 else js[:4] for target, js in LONGER.items()}
ORDER = "order(j) := 2^(rho*j)*(j + 4); growth := s/first/(order(j)/order(start))"
"""The sparsity s over its predicted order, relative to the `first` one of the sweep, which has j = `start`."""


def holder(target: str, j: int) -> dict[str, Any]:
    return TARGETS[target].named() | {"N": rn.holder_network(*TARGETS[target], Fraction(1, 2**j))}


@cache
def holder_counts(target: str, j: int) -> dict[str, Any]:
    found, start = counted(holder(target, j)["N"]), LONGER[target][0]
    first = found if j == start else holder_counts(target, start)
    return found | {"rho": Fraction(TARGETS[target].r) / TARGETS[target].beta, "first": first["s"], "start": start}


def growth(sweeps: dict[str, range], counts: Callable[[str, int], dict[str, Any]]) -> Plot:
    def scaled(name: str, j: int) -> float:
        return float(counts(name, j)["s"] / 2 ** (j * counts(name, j)["rho"]) / (j + 4))

    series = [Series(name, js, [scaled(name, j) for j in js], "line and points") for name, js in sweeps.items()]
    return Plot("The sparsity over its predicted order", series, "j", "s / (2^(rho j) (j + 4))", log_y=True)


section.claim(
    "lemma-3.6",
    "x in [0, 1]^r => abs(N(x) - g(x)) <= 2^-j",
    says="A function in the Hölder ball has a network within `2^-j` of it, on the whole cube.",
    over=sweep("target", **CERTIFIED),
    full=sweep("target", **LONGER),
    given=holder,
    control=("2^-j", "2^(-j - 8)"),
    mark="recalled",
    work=3e8,
)
section.claim(
    "lemma-3.6/size",
    f"{ORDER} => L <= 9*(j + 4); c <= 6*(j + 4); 1/4 <= growth <= 2",
    says="Over these sweeps the network's depth and precision are of order `j`, and its sparsity stays within a small "
    "factor of the order `2^(rho*j)*j`, with `rho == r/beta`.",
    over=sweep("target", **SIZES),
    full=sweep("target", **LONGER),
    compute=holder_counts,
    control=("rho*j", "rho*j*3/4"),
    show=lambda profile: growth(LONGER if profile == "full" else SIZES, holder_counts),
    mark="recalled",
)
section.note(
    "lemma-3.6/rounding",
    "The paper's prose rounds every weight by a covering argument. If that argument counts as Schmidt-Hieber's does, "
    "it needs a precision of order `j^2`. The networks here round only the Taylor coefficients, and need order `j`. "
    "Without the paper's formulas this is a suspicion about one proof, and not an erratum.",
)

INNER = TARGETS["1/(2+x)"].g
COMPOSITIONS = {
    "smooth": (1, INNER, rn.Component(lambda u: u**2 / 5, [0], 2)),
    "rough": (1, lambda x: x**2 / 5, rn.Component(TARGETS["x^(3/4)/2"].g, [0], Fraction(3, 4))),
    **{f"mean of {r}": (r, INNER, rn.Component(lambda *u: sum(u) / len(u), range(r), 2 * r)) for r in (2, 4, 8)},
}
"""The number of inputs, the function of smoothness 2 that acts on each, and the second stage."""

COMPOSED = {"smooth": range(6, 7), "rough": range(2, 3), "mean of 2": range(4, 5), "mean of 4": range(4, 5)}
COMPOSED_LONGER = {"smooth": range(4, 13, 2), "rough": range(2, 5)}
COMPOSED_LONGER |= {f"mean of {r}": range(2, 9, 3) for r in (2, 4, 8)}
COMPOSED_SIZES = {"smooth": range(4, 13, 2), "rough": range(2, 5), **{f"mean of {r}": range(2, 9, 2) for r in (2, 8)}}


def task(example: str, j: int) -> tuple[list[list[rn.Component]], int, int, Fraction]:
    r, inner, outer = COMPOSITIONS[example]
    return [[rn.Component(inner, [i], 2) for i in range(r)], [outer]], r, 1, Fraction(1, 2**j)


def composed(example: str, j: int) -> dict[str, Any]:
    r, inner, outer = COMPOSITIONS[example]
    (G, e_1), (F, e_2) = rn.stage_networks(*task(example, j))
    functions = {"g": formula(inner, 1), "f": formula(outer.g, r)}
    return {"N": rn.composition_network(*task(example, j)), "G": G, "F": F, "e_1": e_1, "e_2": e_2, "r": r, **functions}


@cache
def composed_counts(example: str, j: int) -> dict[str, Any]:
    r, _, outer = COMPOSITIONS[example]
    rho = max(Fraction(1, 2) / min(outer.beta, 1), Fraction(r) / outer.beta)
    found, start = counted(rn.composition_network(*task(example, j))), COMPOSED_SIZES[example][0]
    first = found if j == start else composed_counts(example, start)
    return found | {"rho": rho, "r": r, "first": first["s"], "start": start}


section.claim(
    "def-3.8",
    "u >= 0; v >= 0; 0 < beta <= 1 => abs(u^beta - v^beta) <= abs(u - v)^beta",
    says="A later stage of smoothness `beta <= 1` raises an earlier error to the power `beta`. So a stage's effective "
    "smoothness is its own, times `min(beta, 1)` for each later stage.",
    control=("abs(u - v)^beta", "abs(u - v)"),
    mark="recovered",
)
section.claim(
    "lemma-3.9",
    "x in [0, 1]^r => abs(N(x) - f([g(t) for t in x])) <= 2^-j",
    says="A composition has a network within `2^-j` of it. The proof checks that the stages `G` and `F` "
    "compose to these "
    "weights, certifies the error of each, and combines them.",
    over=sweep("example", **COMPOSED),
    full=sweep("example", **COMPOSED_LONGER),
    given=composed,
    hints=[
        "N(x) == F(clip(G(x), 0, 1))",
        "all(abs(G(x)[i] - g(x[i])) <= e_1 for i in 0..r - 1)",
        "clip(G(x), 0, 1) in [0, 1]^r",
        "abs(F(clip(G(x), 0, 1)) - f(clip(G(x), 0, 1))) <= e_2",
    ],
    control=("2^-j", "2^(-j - 12)"),
    mark="recalled",
    work=3e8,
)
section.claim(
    "lemma-3.9/size",
    f"{ORDER} => L <= 10*(j + 4); c <= 6*(j + 4); 1/4 <= growth <= 2",
    says="Over these sweeps the network's sparsity stays within a small factor of the order `2^(rho*j)*j`. For a mean "
    "of `r` terms, `rho` is 1/2 whatever `r` is.",
    over=sweep("example", **COMPOSED_SIZES),
    compute=composed_counts,
    control=Control(
        compute=lambda example, j: (found := composed_counts(example, j)) | {"rho": found["r"] * found["rho"]},
        says="an exponent that grows with the dimension",
    ),
    show=lambda: growth(COMPOSED_SIZES, composed_counts),
    mark="recalled",
)
section.claim(
    "lemma-3.9/budget",
    "0 < beta <= 1; K >= 1; 0 < epsilon < 1; 0 <= E <= (epsilon/(2*K))^(1/beta) => epsilon/2 + K*E^beta <= epsilon",
    says="An inner error `E` of order `epsilon^(1/beta)` is enough for an outer error of order `epsilon`.",
    control=Control(
        "0 < beta <= 1; K >= 1; 0 < epsilon < 1; 0 <= E <= epsilon/(2*K) => epsilon/2 + K*E^beta <= epsilon",
        says="the inner stage's own smoothness in place of the effective one",
    ),
)
section.claim(
    "lemma-3.9/sharpness",
    "delta := 4^-j => sqrt(delta)/4 <= abs(F(delta) - f(0)) <= sqrt(delta)",
    says="The smaller inner error is needed: a network for `sqrt(u)/2` turns an inner error `delta` at 0 into one of "
    "order `sqrt(delta)`.",
    over={"j": range(1, 4)},
    given=lambda j: {
        "F": rn.taylor_network(lambda u: sympy.sqrt(u) / 2, 1, "1/2", 1, M=4**j, m=16),
        "f": Formula("sqrt(x)/2"),
    },
    control=("<= sqrt(delta)", "<= 2*delta"),
)
