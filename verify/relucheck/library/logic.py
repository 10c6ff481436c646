"""Lemmas on suprema, maxima and quantifiers."""

from relucheck.library.lemma import Lemma

_SUP = "sup(g(x) for x in [a, b]^d)"
_SIZES = "sup(abs(g(x)) for x in [a, b]^d)"
_PAIRS = "sup(g(x, y) for x in [a, b]^d for y in [a, b]^d)"

LEMMAS = [
    Lemma(
        "max-difference",
        "Two maxima differ by at most the greatest difference of their terms.",
        "a function; b function; m int; n int >= m => abs(max(a(i) for i in m..n) - max(b(i) for i in m..n))"
        " <= max(abs(a(i) - b(i)) for i in m..n)",
    ),
    Lemma(
        "max-min",
        "The maximum of minima is at most the minimum of maxima.",
        "a function; m int >= 1; n int >= 1 => max(min(a(i, j) for j in 1..n) for i in 1..m)"
        " <= min(max(a(i, j) for i in 1..m) for j in 1..n)",
    ),
    Lemma(
        "sup-of-sum",
        "The supremum of a sum is at most the sum of the suprema.",
        "f function; g function; a <= b; all(f(t) <= M and g(t) <= M for t in [a, b]) =>"
        " sup(f(t) + g(t) for t in [a, b]) <= sup(f(t) for t in [a, b]) + sup(g(t) for t in [a, b])",
    ),
    Lemma(
        "term-below-maximum",
        "A maximum is at least each of its terms.",
        "a function; m int; n int; j int in m..n => a(j) <= max(a(i) for i in m..n)",
    ),
    Lemma(
        "minimum-attained",
        "A minimum is one of its terms.",
        "a function; m int; n int >= m => any(a(j) <= min(a(i) for i in m..n) for j in m..n)",
    ),
    Lemma(
        "below-sup",
        "A bound on a supremum over a cube is one on each value.",
        f"g function; d int >= 1; {_SUP} <= c; y in [a, b]^d => g(y) <= c",
    ),
    Lemma(
        "below-sup-of-pairs",
        "The same for pairs of points.",
        f"g function; d int >= 1; {_PAIRS} <= c; s, t in [a, b]^d => g(s, t) <= c",
    ),
    Lemma(
        "sup-on-cube",
        "A supremum over a cube exists if the values are bounded, and lies above each of them.",
        f"g function; d int >= 1; a <= b; all(0 <= g(x) <= c for x in [a, b]^d) => 0 <= {_SUP} <= c; "
        f"all(g(y) <= {_SUP} for y in [a, b]^d)",
        f"""proof
        have bounds: 0 <= g(x) <= c for x in [a, b]^d
        have {_SUP} <= c by bounds
        have above: g(y) <= {_SUP} for y in [a, b]^d
        have 0 <= {_SUP} by above([a for i in 0..d-1]), bounds([a for i in 0..d-1])
        """,
    ),
    Lemma(
        "inf-on-cube",
        "A lower bound on the values in a cube is one on their infimum.",
        "g function; d int >= 1; a <= b; all(c <= g(x) for x in [a, b]^d) => c <= inf(g(x) for x in [a, b]^d)",
    ),
    Lemma(
        "sup-of-pairs",
        "A bound on the values at all pairs of points of a cube is one on their supremum.",
        f"g function; d int >= 1; a <= b; all(g(x, y) <= c for x in [a, b]^d for y in [a, b]^d) => {_PAIRS} <= c",
    ),
    Lemma(
        "sup-of-sizes",
        "A supremum of absolute values is at least 0.",
        f"g function; d int >= 1; a <= b; {_SIZES} <= c => {_SIZES} >= 0",
        f"proof\n qed by below-sup at g(x) := abs(g(x)); y := [a for i in 0..d-1]; c := {_SIZES}",
    ),
]
