"""Lemmas on suprema, maxima and quantifiers."""

from relucheck.library.lemma import Lemma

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
]
