"""Theorem 3.5 and its corollaries, from Proposition 2.1 and what the paper's lemmas say of the class of networks."""

from relucheck import Section
from relucheck.papers.classification.bounds import LEMMA_3_3
from relucheck.papers.classification.section2_limits import (
    BOUND,
    EXAMPLE,
    MINIMISER,
    MOMENTS,
    NOISE,
    NOISY,
    SAMPLE,
)

section = Section("Theorem 3.5 and its corollaries: the limits", mark="recalled")

CLASS = (
    "n >= 3; tau := n^(1/D)/ln(n)^(2/rho); tau >= 1; K >= 1; "
    f"1 <= L <= K*ln(n); 0 <= c <= K*ln(n); 2 <= s <= K*tau^rho*ln(n); N <= {LEMMA_3_3.total}; "
    "c_3 := K*(ln(3*d) + 3*ln(K) + 2*rho + K + 5)"
)
"""A class with no more sets than Lemma 3.3 allows. Theorem B.3 has ln(tau) in its sizes, which is less than ln(n)."""
THEOREM = (
    f"{SAMPLE}; {MINIMISER}; c_2 >= 0; p >= 1; {NOISY}; {NOISE}; {CLASS}; d_f(h) <= c_2/tau^kappa; {BOUND} => {MOMENTS}"
)
PREMISES = [
    "Lemma 3.3, which bounds N and is checked for small classes",
    "Theorem B.3, which gives the set h and is checked at instances",
]
LARGE = EXAMPLE | {"n": 512, "kappa": 1, "c_1": 1, "c_2": 2, "p": 1, "d": 3, "K": 1, "L": 1, "c": 0, "s": 2}
CONTROL = ("<= C(2);", "<= 1;")

section.claim(
    "thm-3.5/growth",
    "D > 0; rho > 0 => limit(ln(n)^(2/rho)/n^(1/D), n, inf) == 0",
    says="`tau` tends to infinity. So `tau >= 1` for all large `n`, as the claims below ask.",
    control=("/n^(1/D)", "/ln(n)^(2/rho)"),
    mark="derived",
)
section.claim(
    "thm-3.5/entropy",
    f"kappa >= 1; rho > 0; D := 2*kappa + rho - 1; d >= 1; N >= 1; {CLASS} "
    "=> ln(N) <= c_3*n^(rho/D); tau <= n^(1/D); c_3 >= 0",
    says="The class meets condition (iv) of Proposition 2.1.",
    hints="""proof
    let A := ln(3*d) + 3*ln(K) + 2*rho + K + 5
    use rate: thm-3.5/rate at p := 1
    use logarithm: thm-3.5/logarithm
    set t := tau
    have sizes: 1 <= t; s <= K*t^rho*ln(n); t^rho*ln(n)^2 == n^(rho/D); ln(t) <= ln(n)/D
        rewrite t == tau by t
        qed by logarithm
    have sparse: s <= K*exp(rho*ln(n))*ln(n)
        have ln(t) <= ln(n) by sizes
        have t^rho <= exp(rho*ln(n)) by sizes
        qed by sizes
    have sign: A >= 0
    set B := (d*s + min(s, L)*(s + 1)^2)*2^(c + 2)
    have count: B > 0; N <= B^s by B
    have one: ln(N) <= s*ln(B) by count
    have two: ln(B) <= A*ln(n)
        use size: thm-3.5/size at C := K; T := ln(n) by sparse
        have 0 < d*s + min(s, L)*(s + 1)^2 <= d*s + L*(s + 1)^2
        have less: ln(d*s + min(s, L)*(s + 1)^2) <= ln(d*s + L*(s + 1)^2)
        have parts: ln(B) == ln(d*s + min(s, L)*(s + 1)^2) + (c + 2)*ln(2) by B
        qed by size, less, parts
    have three: ln(N) <= s*A*ln(n) by one, two
    have four: s*A*ln(n) <= K*t^rho*ln(n)*A*ln(n) by sizes, sign
    have five: K*t^rho*ln(n)*A*ln(n) == c_3*n^(rho/D) by sizes
    qed by three, four, five, sign, rate
    """,
    uses=["thm-3.5/rate", "thm-3.5/logarithm", "thm-3.5/size"],
    example={"n": 512, "kappa": 1, "rho": 2, "d": 3, "K": 1, "L": 1, "c": 0, "s": 2, "N": 100},
    control=("c_3*n^(rho/D)", "c_3*n^(-rho/D)"),
    mark="derived",
)
section.claim(
    "thm-3.5",
    f"d int >= 1; rho > 0; {THEOREM}",
    says="With `tau == n^(1/D)/ln(n)^(2/rho)`, the means of `(tau^kappa*d_f)^p` and `(tau*d_Delta)^p` have bounds that "
    "depend on neither `n` nor the distribution.",
    hints="""proof
    use entropy: thm-3.5/entropy
    use prop-2.1/limit at tau := tau; c_3 := c_3 by entropy
    """,
    uses=["thm-3.5/entropy", "prop-2.1/limit"],
    assumes=PREMISES,
    example=LARGE | {"rho": 2},
    control=CONTROL,
)
section.claim(
    "cor-3.7",
    f"d int >= 2; beta > 0; rho := (d - 1)/beta; {THEOREM}",
    says="Theorem 3.5 holds for Hölder boundaries, with `rho == (d - 1)/beta`.",
    hints="proof\nuse thm-3.5 at rho := rho",
    uses="thm-3.5",
    assumes="Lemma 3.6, which gives the sizes of the class and is checked at instances",
    example=LARGE | {"beta": 1},
    control=CONTROL,
)
RHO = "max(t(k)/(beta(k)*prod(min(beta(j), 1) for j in k+1..q)) for k in 1..q)"
STAGES = "q int >= 1; t, beta function; all(t(k) >= 1 and beta(k) > 0 for k in 1..q)"
section.claim(
    "cor-3.10/complexity",
    f"{STAGES} => {RHO} > 0",
    says="A composition of `q` stages, with `t(k)` inputs and the smoothness `beta(k)`, has a positive complexity.",
    hints="""proof
    let ratio(k) := t(k)/(beta(k)*prod(min(beta(j), 1) for j in k+1..q))
    have each: prod(min(beta(j), 1) for j in k+1..q) > 0 for k in 1..q
        use product-positive at a(j) := min(beta(j), 1); m := k + 1; n := q
    have last: ratio(q) > 0
    qed by each, last
    """,
    control=("> 0 for k in 1..q) => max(", "> 0 for k in 1..q) => -max("),
    mark="derived",
)
section.claim(
    "cor-3.10",
    f"d int >= 1; {STAGES}; rho == {RHO}; {THEOREM}",
    says="Theorem 3.5 holds for compositions, where `rho` is the greatest ratio of a stage's inputs to its "
    "effective smoothness.",
    hints="proof\nuse cor-3.10/complexity\nhave rho > 0\nuse thm-3.5",
    uses=["thm-3.5", "cor-3.10/complexity"],
    assumes="Lemma 3.9, which gives the sizes of the class and is checked at instances",
    example=LARGE | {"q": 1, "t": "k -> 2", "beta": "k -> 1", "rho": 2},
    control=CONTROL,
)
