"""Sums and maxima whose ranges fall into blocks."""

from relucheck.library.lemma import Lemma

LEMMAS = [
    Lemma(
        "sum-in-two",
        "A sum is that of its terms up to some place, plus that of the others.",
        "a function; m, c, n int; m - 1 <= c <= n "
        "=> sum(a(j) for j in m..n) == sum(a(j) for j in m..c) + sum(a(j) for j in c+1..n)",
    ),
    Lemma(
        "sum-same",
        "Two sums are equal if they have the same terms.",
        "a, b function; m, n int; m == n; all(a(j) == b(j) for j in 0..n-1) "
        "=> sum(a(j) for j in 0..m-1) == sum(b(j) for j in 0..n-1)",
        "proof\nrewrite m == n",
    ),
    Lemma(
        "affine-twice",
        "A linear form of the values of an affine map is an affine function.",
        "p, q, b, v, w function; m, n, r int; r == m; "
        "all(w(t) == sum(q(t, j)*v(j) for j in 0..n-1) + b(t) for t in 0..m-1) "
        "=> sum(p(t)*w(t) for t in 0..r-1) "
        "== sum(sum(p(t)*q(t, j) for t in 0..m-1)*v(j) for j in 0..n-1) + sum(p(t)*b(t) for t in 0..r-1)",
        """proof
        rewrite r == m
        have sum(p(t)*w(t) for t in 0..m-1) == sum(p(t)*(sum(q(t, j)*v(j) for j in 0..n-1) + b(t)) for t in 0..m-1)
        have sum(sum(p(t)*q(t, j)*v(j) for j in 0..n-1) for t in 0..m-1)
                == sum(sum(p(t)*q(t, j)*v(j) for t in 0..m-1) for j in 0..n-1)
        """,
    ),
    Lemma(
        "sum-shifted",
        "Two sums are equal if the terms of one are those of the other, at shifted places.",
        "a, b function; m, n, s int; all(a(j + s) == b(j) for j in m..n) "
        "=> sum(a(j) for j in m+s..n+s) == sum(b(j) for j in m..n)",
        """proof
        have shifted: sum(a(j) for j in m+s..n+s) == sum(a(j + s) for j in m..n)
        have sum(a(j + s) for j in m..n) == sum(b(j) for j in m..n)
        """,
    ),
    Lemma(
        "sum-of-block",
        "A sum whose terms are 0 outside a block is the sum over that block.",
        "a, b function; s, m, n int; s >= 0; m >= 0; s + m <= n; all(a(j) == 0 for j in 0..s-1); "
        "all(a(s + j) == b(j) for j in 0..m-1); all(a(j) == 0 for j in s+m..n-1) "
        "=> sum(a(j) for j in 0..n-1) == sum(b(j) for j in 0..m-1)",
        """proof
        have sum(a(j) for j in 0..s-1) == 0
        have sum(a(j) for j in s+m..n-1) == 0
        use sum-in-two at m := 0; c := s - 1; n := n - 1
        use sum-in-two at m := s; c := s + m - 1; n := n - 1
        use sum-shifted at m := 0; n := m - 1
        """,
    ),
    Lemma(
        "single-term",
        "A sum whose terms are 0 at all places but one is the term at that place.",
        "a function; m, n, c int; m <= c <= n; all(a(j) == 0 for j in m..c-1); "
        "all(a(j) == 0 for j in c+1..n) => sum(a(j) for j in m..n) == a(c)",
        """proof
        have sum(a(j) for j in m..c-1) == 0
        have sum(a(j) for j in c+1..n) == 0
        use sum-in-two at c := c - 1
        use sum-in-two at m := c
        """,
    ),
    Lemma(
        "sum-fused",
        "The sum of two sequences that are joined, with one new term in the place of the two that touch.",
        "f, g, h function; m, n int >= 1; r int == m + n - 1; all(h(k) == g(k) for k in 1..n-1); "
        "all(h(k + n - 1) == f(k) for k in 2..m) "
        "=> sum(h(k) for k in 1..r) == sum(f(k) for k in 1..m) + sum(g(k) for k in 1..n) - f(1) - g(n) + h(n)",
        """proof
        rewrite r == m + n - 1
        have sum(h(k) for k in 1..n-1) == sum(g(k) for k in 1..n-1)
        use sum-shifted at a := h; b := f; m := 2; n := m; s := n - 1
        use sum-in-two at a := h; m := 1; c := n; n := m + n - 1
        use sum-in-two at a := h; m := 1; c := n - 1
        use sum-in-two at a := g; m := 1; c := n - 1
        use sum-in-two at a := f; m := 1; c := 1; n := m
        """,
    ),
    Lemma(
        "sum-joined",
        "The sum of two sequences that stand one after the other.",
        "a, b, c function; m, n int >= 0; r int == m + n; all(c(i) == a(i) for i in 0..m-1); "
        "all(c(i + m) == b(i) for i in 0..n-1) "
        "=> sum(c(i) for i in 0..r-1) == sum(a(i) for i in 0..m-1) + sum(b(i) for i in 0..n-1)",
        """proof
        have sum(c(i) for i in 0..m-1) == sum(a(i) for i in 0..m-1)
        use sum-shifted at a := c; m := 0; n := n - 1; s := m
        use sum-in-two at a := c; m := 0; c := m - 1; n := m + n - 1
        """,
    ),
    Lemma(
        "place-whole",
        "The place of an entry in a matrix that is stored by rows is a whole number.",
        "s, i, n, j int => s + i*n + j in Z",
    ),
    Lemma(
        "sum-whole",
        "A sum of whole numbers is a whole number.",
        "a function; m int; n int >= m - 1; all(a(j) in Z for j in m..n) => sum(a(j) for j in m..n) in Z",
        """proof
        have terms: a(j) in Z for j in m..n
        induction n
        use terms(n + 1)
        rewrite sum(a(j) for j in m..n+1) == floor(sum(a(j) for j in m..n)) + floor(a(n + 1))
        """,
    ),
    Lemma(
        "sum-by-remainder",
        "The terms of a sum whose places leave one remainder are every m-th term.",
        "f function; m int >= 1; n int >= 0; i in 0..m-1 => sum(ind(mod(j, m) == i)*f(j) for j in 0..m*n-1) "
        "== sum(f(k*m + i) for k in 0..n-1)",
        """proof
        let g(j) := ind(mod(j, m) == i)*f(j)
        induction before: n
        have m*n >= 0
        have remainders: mod(j, m) == j - m*n for j in m*n..m*n+m-1
            have n <= j/m < n + 1
            have floor(j/m) == n
        have earlier: g(j) == 0 for j in m*n..m*n+i-1 by remainders(j)
        have later: g(j) == 0 for j in m*n+i+1..m*n+m-1 by remainders(j)
        have there: g(m*n + i) == f(n*m + i) by remainders(m*n + i)
        use block: single-term at a(j) := g(j); m := m*n; n := m*n + m - 1; c := m*n + i by earlier, later
        use parts: sum-in-two at a(j) := g(j); m := 0; c := m*n - 1; n := m*n + m - 1
        qed by before, there, block, parts
        """,
    ),
    Lemma(
        "max-last",
        "A maximum is the greater of its last term and the maximum of the others.",
        "f function; n int >= 1 => max(f(t) for t in 0..n) == max(max(f(t) for t in 0..n-1), f(n))",
    ),
    Lemma(
        "sum-of-part",
        "Some of the terms of a sum add up to no more than all of them, if none is negative.",
        "f function; a, b, n int; a >= 1; b <= n; all(f(k) >= 0 for k in 1..n) "
        "=> sum(f(k) for k in a..b) <= sum(f(k) for k in 1..n)",
        """proof
        case b < a
        have sum(f(k) for k in 1..a-1) >= 0
        have sum(f(k) for k in b+1..n) >= 0
        use sum-in-two at a := f; m := 1; c := a - 1
        use sum-in-two at a := f; m := a; c := b
        """,
    ),
]
