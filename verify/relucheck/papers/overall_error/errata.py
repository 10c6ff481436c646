"""Slips in Sections 2 to 4. Each false statement is refuted as printed, beside its repair."""

import relunet as rn
from relucheck import Formula, Section

section = Section("Slips in Sections 2 to 4, none of which affects the paper's results")

section.note(
    "erratum/E1",
    "In Definition 2.11, display (16) indexes every layer with `l_0` and `l_1`, and one shape has `l_l` for `l_k`. "
    "For the architecture `(1, 2, 1)` it would ask for the second row of a matrix with one row. Layer `k` is meant to "
    "use the widths `l[k-1]` and `l[k]`, which is how def-2.11 reads it.",
)
section.claim(
    "erratum/E2",
    "x real => A(x) == Phi(A(x))",
    says="The left side of Proposition 2.20 (vi) names the affine network alone, where its composition with `Phi` is "
    "meant. As printed it fails, here for the identity map `A` and the absolute value `Phi`. The proof and every later "
    "use have the intended form.",
    given={"A": rn.affine([[1]]), "Phi": rn.norm1(1)},
    expected="refuted",
    repair="prop-2.20/vi",
)
section.claim(
    "erratum/E3",
    "inputs(S) == sum(m for k in 1..m)",
    says="In display (26) the vector ends at `y_m`, where `y_n` is meant. Its `m` blocks of length `m` do not fit the "
    "summing matrix unless `m == n`. Proposition 2.23 itself is stated correctly.",
    over={"m": [1, 2, 3], "n": [1, 2, 3]},
    given=lambda m, n: {"S": rn.summation(m, n)},
    expected="refuted",
    repair="def-2.22",
)
section.claim(
    "erratum/E4",
    "arch(T) == (n, m*n)",
    says="Definition 2.25 stacks identity matrices of size `m`, so the copying network has `m` inputs and not the `n` "
    "that it declares. With `m` copies of the identity of size `n`, Proposition 2.26 and Lemma 3.12 hold as stated.",
    over={"m": [1, 2, 3], "n": [1, 2, 3]},
    given=lambda m, n: {"T": rn.affine([[int(i == j) for j in range(m)] for _ in range(n) for i in range(m)])},
    expected="refuted",
    repair="def-2.25",
)
section.note(
    "erratum/E5", "Definition 3.1 quantifies over `x` and then defines the norms of `theta`. One letter is meant."
)
section.claim(
    "erratum/E6",
    "d := 1; D := len(l) - 1; K := len(E); "
    "all(D >= ceil(lg(K)) + 2 and l[1] >= 2*d*K and l[i] >= 3*ceil(K/2^(i-1)) for i in 2..D-1); "
    "lipschitz(f(x) for x in [0, 1]) <= L; c := max(1, L, norminf(E), 2*max(abs(f(x)) for x in E)) "
    "=> inf(max(abs(f(x) - (t[0]*x + t[1])) for x in E) for t in [-c, c]^2) "
    "<= 2*L*max(min(abs(x - y) for y in E) for x in E)",
    says="In Corollaries 4.5 and 4.6 all the size conditions stand under “for all `i in 2..D-1`”, so for `D <= 2` "
    "there are none. An affine network would then have to match a Lipschitz function at three points, and the best "
    "one errs by `1/4`. Only the condition on `l[i]` is meant to depend on `i`. Proposition 4.8 verifies all the "
    "conditions before it uses the corollary, and is not affected.",
    over=[{"l": (1, 1), "E": (0, "1/2", 1), "f": Formula("abs(x - 1/2)"), "L": 1}],
    expected="refuted",
    repair="cor-4.5",
)
