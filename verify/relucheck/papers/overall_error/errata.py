"""Slips in the paper. Each false statement is refuted as printed, beside its repair."""

import relunet as rn
from relucheck import Formula, Section
from relucheck.papers.overall_error import steps_approximation as s4
from relucheck.papers.overall_error import steps_estimation as s6

section = Section("Slips, none of which affects the paper's main results")

section.note(
    "erratum/E1",
    "In Definition 2.11, display (16) indexes every layer with the first two widths, where its own are meant. "
    "One shape also has `l_l` for `l_k`. For the architecture `(1, 2, 1)` it would ask for the second row of a matrix "
    "with one row. Layer `k` is meant to use the widths `l[k-1]` and `l[k]`, which is how it is read here.",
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
section.note("erratum/E5", "Definition 3.1 calls one vector first `x` and then `theta`.")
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

section.claim(
    "erratum/E7",
    "d int >= 1; L > 0; h > 0; 0 < eps <= 1; A := (3*d*L*h/eps)^d; max(2 + ceil(lg(A/(2*d))), 1) == 1 => ceil(A) == 1",
    says="For `1 < A <= d`, the proof of Corollary 4.9 asks one layer to have both `ceil(A)` neurons and a single "
    "one. Its depth is then 1, so the first layer is also the last. The architecture `(d, 1)` serves there, and the "
    "corollary stands. Here `h` is `b - a`. At `L == 0`, which the proof sets aside, (95) has no value: take a "
    "constant network, and 0 for that constant.",
    expected="refuted",
    repair="erratum/E7/repair",
)
section.claim(
    "erratum/E7/repair",
    f"{s4.DEPTH}; D == 1 => A*ind(A > 6^d) <= 1",
    says="At depth 1, a single output neuron is all that Proposition 4.8 asks of the first layer.",
    control=("D == 1", "D == 4"),
    mark="repair",
)
section.claim(
    "erratum/E8",
    f"{s4.COUNT} => P == S1 + S2",
    says="Display (99), in the proof of Corollary 4.9, counts too many parameters if there are fewer than three "
    "layers. That is so for `A <= 2*d`. The proof needs only an upper bound, so the corollary stands.",
    expected="refuted",
    repair="step/e99r",
)
section.claim(
    "erratum/E9",
    f"{s4.DEPTH} => {s4.UNROUNDED} == {s4.EXPANDED}",
    says="The middle equality of (102), in the proof of Corollary 4.9, counts `D - 3` terms in a sum that is empty "
    "for depths `D` below 3. The two ends of the display are still in order.",
    expected="refuted",
    repair="erratum/E9/repair",
)
section.claim(
    "erratum/E9/repair",
    f"{s4.DEPTH} => {s4.INNER} <= 3/8*A^2 + 27/2*A",
    says="The two ends of (102) are in order at every depth.",
    hints=s4.ENDS,
    control=("3/8*A^2 + 27/2*A", "1/3*A^2 + 27/2*A"),
    mark="repair",
)

CLIPPED = "u real; v > u; u <= y <= v; z real"
section.claim(
    "erratum/E10",
    f"{CLIPPED} => (clip(z, u, v) - y)^2 == (clip(z, u, max(u + 1, v)) - y)^2",
    says="Display (134), in the proof of Proposition 6.1, applies Corollary 5.8 to another risk if `v - u < 1`. It "
    "puts `max(u + 1, v)` for `v`, which moves the clipping level, and so changes the loss of an output `z` at a "
    "label `y`. This is a gap in the proof. The bound (134) is not in doubt.",
    expected="refuted",
    repair="erratum/E10/repair",
    mark="gap in a proof",
)
section.claim(
    "erratum/E10/repair",
    f"{CLIPPED}; x real; w := max(v - u, 1) "
    "=> abs(clip(z, u, v) - y) <= w; w >= 1; abs(clip(z, u, v) - clip(x, u, v)) <= abs(z - x)",
    says="Keep the clipping, and apply Proposition 5.7 with `w` as the bound on the deviations. Its hypotheses hold, "
    "and (124) to (127) need only `w >= 1`.",
    control=("max(v - u, 1)", "max((v - u)/2, 1)"),
    mark="repair",
)
section.claim(
    "erratum/E11",
    f"{s6.TARGET} => max(1, 2*L, abs(a), abs(b), 2*s) <= c",
    says="The proof of Theorem 6.2 quotes Corollary 4.3 with twice the sup norm `s` of the target, and `c` need not be "
    "that large. The corollary has no such factor, so the theorem stands.",
    expected="refuted",
    repair="step/t62r",
)
section.claim(
    "erratum/E12",
    f"{s6.NARROWEST} => {s6.NEEDED} <= ceil(lg(A/(2*d))) + 2",
    says="The last link of (165), in the proof of Corollary 6.7, fails when `2*A <= d`, as for the architecture "
    "`(2, 1)`. What is needed of the depth is then only `D >= 1`, so Corollary 6.7 stands.",
    expected="refuted",
    repair="step/e165r",
)

section.note(
    "erratum/E13",
    "The notation slips in Definition 2.24, in (74), (82) and (178), and in the proofs of Lemma 3.11 and "
    "Proposition 6.1. The intended reading is clear each time.",
)
for place, says in {
    "def-2.24": "Definition 2.24 uses `m` and `n` without introducing them.",
    "lemma-3.11": "The proof of Lemma 3.11 counts four items, where the lemma has three.",
    "74": "If `L == 0` and the set `E` is unbounded, (74) needs zero times infinity to be zero.",
    "82": "In (82) the lower clipping level is plus infinity, where minus infinity is meant.",
    "prop-6.1": "The proof of Proposition 6.1 calls an inclusion of sets almost sure, though it is not random.",
    "178": "(178) integrates against the law of `X_1`, which Corollary 6.10 does not define. One sample is meant.",
}.items():
    section.note(f"erratum/E13/{place}", says)
