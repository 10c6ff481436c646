"""Section 4.1: the approximation of a Lipschitz function on an interval.

A bound on a supremum over x is written as that bound for all x.
"""

import re
from itertools import pairwise

from relucheck import Control, Section

section = Section("Section 4.1: one-dimensional approximations")

PARAMETERS = "sum(l[i]*(l[i - 1] + 1) for i in 1..D)"
ARCHITECTURE = f"D int >= 1; l in Z^(D + 1); l >= 1; l[D] == 1; dim int >= 1; dim >= {PARAMETERS}"
NET = "network(l, theta)(x)"
SHORT = "all(abs(cut(s) - cut(t)) <= abs(s - t) for s in R for t in R)"
CLIPPED = (
    "Here `cut` is any function that increases no distance and leaves the values of `f` as they are. So it can be the "
    "clip to `[u, v]`, with finite or infinite ends."
)

LIPSCHITZ = "all(abs(f(x) - f(y)) <= L*abs(x - y) for x in [a, b] for y in [a, b])"
TARGET = f"A > 0; L >= 0; a real; b > a; f function; {LIPSCHITZ}"
TOP = "sup(abs(f(x)) for x in [a, b])"
ENTRIES = f"max(1, 2*L, {TOP}, abs(a), abs(b))"
SHAPE = "hidden(P) == 1 and inputs(P) == 1 and outputs(P) == 1 and width(P, 1) <= A + 2"
LATER = "all(l[i] >= 2 for i in 2..D-1)"
SIZES = f"{ARCHITECTURE}; l[0] == 1; D >= 2; l[1] >= A + 2; {LATER}"
ZERO = {"A": 1, "L": 0, "a": 0, "b": 1, "f": 0}
FLAT = ZERO | {"D": 2, "l": [1, 3, 1], "dim": 10}


def close(output: str) -> str:
    return f"all(abs({output} - f(x)) <= L*(b - a)/A for x in [a, b])"


def among(l: tuple[int, ...], statement: str, says: str) -> Control:
    """A false variant that asks for a network. No model can list all networks, so it gets the architecture l."""
    count = sum(width * (before + 1) for before, width in pairwise(l))
    listed = re.sub(r"\bP\b", f"network({l}, theta)", statement.replace("P in networks", f"theta in R^{count}"))
    return Control(listed, says=f"{says}, for networks of the architecture `{l}`.")


INTERPOLANT = f"{SHAPE} and maxweight(P) <= {ENTRIES} and {close('P(x)[0]')}"
LEMMA_4_1 = f"{TARGET} => any({INTERPOLANT} for P in networks)"
section.claim(
    "lemma-4.1",
    LEMMA_4_1,
    says="Some network with one hidden layer of at most `A + 2` neurons and with bounded entries approximates a "
    "Lipschitz function to within `L*(b - a)/A`. The proof takes the interpolant (61).",
    uses="step/e64b",
    control=among((1, 2, 1), LEMMA_4_1.replace("<= L*(b", "< L*(b"), "The bound on the error is strict"),
    example=ZERO,
    hints=f"""proof
    have lipschitz: {LIPSCHITZ}
    set K := ceil(A)
    have K >= 1; A <= K <= A + 1 by K
    let r(k) := a + k*(b - a)/K; slope(k) := ind(1 <= k <= K)*(f(r(k)) - f(r(k - 1)))*K/(b - a)
    set c(k) := slope(k + 1) - slope(k)
    let Phi := from_layers(affine([[1] for k in 0..K], [-r(k) for k in 0..K]), affine([[c(k) for k in 0..K]], [f(a)]))
    use bounded: bounded-on-interval
    have abs(f(a)) <= {TOP} by bounded(a)
    have weights: abs(c(k)) <= 2*L for k in 0..K
        by c(k), interpolation-slope at j := k, interpolation-slope at j := k + 1
    have nodes: abs(r(k)) <= max(abs(a), abs(b)) for k in 0..K by only step/e64b
    have entries: maxweight(Phi) <= {ENTRIES} by weights, nodes
    have error: abs(Phi(x) - f(x)) <= L*(b - a)/A for x in [a, b]
        let neuron(k) := c(k)*relu(x - r(k)); hinge(k) := (slope(k + 1) - slope(k))*relu(x - r(k))
        have terms: neuron(k) == hinge(k) for k in 0..K by only c(k)
        have Phi(x) == f(a) + sum(neuron(k) for k in 0..K)
        ... == f(a) + sum(hinge(k) for k in 0..K) by only terms, same-terms at a := neuron; b := hinge; m := 0; n := K
        have L*(b - a)/(2*K) <= L*(b - a)/A by only
        qed by linear-interpolation at t := x
    take Phi
    """,
)
section.claim(
    "cor-4.2",
    f"{TARGET}; {SIZES} => any(norminf(theta) <= {ENTRIES} and {close(NET)} for theta in R^dim)",
    says="The bounds of Lemma 4.1 are met by a vector of parameters in every architecture that is large enough.",
    uses="lemma-4.1",
    control=("<= L*(b - a)/A", "< L*(b - a)/A"),
    example=FLAT,
    hints=f"""proof
    have lipschitz: {LIPSCHITZ}
    use bounded: bounded-on-interval
    have abs(f(a)) <= {TOP} by bounded(a)
    obtain interpolant: {INTERPOLANT} for P in networks by only lemma-4.1
    have depth(P) == 2; inputs(P) == 1; outputs(P) == 1; width(P, 1) <= l[1] by interpolant
    have fits: l[k] >= width(P, k) for k in 1..depth(P)-1
        rewrite k == 1
    have room: l[k] >= 2 for k in depth(P)..D-1
    obtain embedded: norminf(theta) <= max(1, maxweight(P)); all({NET} == P(x) for x in R) for theta in R^dim
        by fits, room, embedding-on-line at n := dim
    have entries: norminf(theta) <= {ENTRIES} by only embedded, interpolant
    take theta
    fix x
    qed by only embedded(x), interpolant(x)
    """,
)
KEPT = "all(cut(f(x)) == f(x) for x in [a, b])"
section.claim(
    "cor-4.3",
    f"{TARGET}; {SIZES}; cut function; {SHORT}; {KEPT} => "
    f"any(norminf(theta) <= {ENTRIES} and {close(f'cut({NET})')} for theta in R^dim)",
    says=f"The bounds of Lemma 4.1 are also met with the output clipped. {CLIPPED}",
    uses="cor-4.2",
    control=(f"; {KEPT}", ""),
    example=FLAT | {"cut": 0, "f": 1},
    hints=f"""proof
    have short: {SHORT}
    have kept: {KEPT}
    have lipschitz: {LIPSCHITZ}
    use bounded: bounded-on-interval
    have abs(f(a)) <= {TOP} by bounded(a)
    obtain unclipped: norminf(theta) <= {ENTRIES}; {close(NET)} for theta in R^dim by cor-4.2
    take theta
    fix x
    qed by only unclipped(x), kept(x), short({NET}, f(x))
    """,
)
