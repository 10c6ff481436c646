"""Sections 3.2 to 3.4: the conditions on the Bayes set, and the exponents of the upper rates."""

from fractions import Fraction

from relucheck import Control, Section
from relucheck.papers.classification import bounds
from relucheck.papers.classification.learning.distributions import boundary_of_smoothness

section = Section("Sections 3.2 to 3.4: the upper rates", mark="derived")

RATE = "kappa >= 1; rho > 0; D := 2*kappa + rho - 1"
TAU = "tau := n^(1/D)/ln(n)^(2/rho)"
HOLDER = "kappa > 1; beta > 0; d int >= 2; rho := (d - 1)/beta; D := 2*kappa + rho - 1; q := 1/(kappa - 1)"
EARLIER = "kappa/(2*kappa - 1 + kappa*rho)"

section.claim(
    "def-3.4",
    "kappa >= 1; 0 < a <= 1; t > 0; B := a*4^(kappa - 1) => a*min(1, 4*t)^(kappa - 1) <= B*t^(kappa - 1)",
    says="Item 3: at a distance `t` from the boundary, the test family has `abs(2*f - 1) <= B*t^(kappa - 1)`.",
    control=Control(
        "kappa >= 1; 0 < a <= 1; 0 < t <= 1/4 => a*(4*t)^(kappa - 1) <= 100*a*4^(kappa - 1)*t^(kappa - 9/10)",
        says="a larger exponent, even with a larger constant",
    ),
    mark="recalled",
)
section.claim(
    "def-3.4/fragment",
    "x in [0, 1] => 1/4 <= g(x) <= 3/4",
    says="Items 1, 2 and 4: each test boundary stays well inside one box, the unit square.",
    over={"beta": [Fraction(3, 4), Fraction(3, 2), 2]},
    given=lambda beta: {"g": boundary_of_smoothness(beta)},
    control=("3/4", "11/20"),
)

section.bound(bounds.THM_3_5)
section.bound(bounds.THM_3_5_SECOND)
section.claim(
    "thm-3.5/rate",
    f"{RATE}; n >= 3; p >= 1; {TAU} => tau^(-kappa*p) == {bounds.THM_3_5.total}; tau <= n^(1/D)",
    says="Proposition 2.1 gives the smaller of `tau` and `n^(1/D)`, which is `tau`.",
    control=("tau <= n^(1/D)", "tau >= n^(1/D)"),
)
section.claim(
    "thm-3.5/size",
    "d >= 1; C >= 1; rho > 0; T >= 1; 1 <= L <= C*T; 0 <= c <= C*T; 2 <= s <= C*exp(rho*T)*T "
    "=> ln(d*s + L*(s + 1)^2) + (c + 2)*ln(2) <= (ln(3*d) + 3*ln(C) + 2*rho + C + 5)*T",
    says="With `T == ln(tau)` and the sizes of Theorem B.3, the logarithm of the bound of Lemma 3.3 is at "
    "most `s` times "
    "a constant times `T`. So it is of order `tau^rho*T^2`.",
    hints="""proof
    have one: d*s + L*(s + 1)^2 <= 3*d*L*s^2
    have two: ln(d*s + L*(s + 1)^2) <= ln(3*d*L*s^2) by one
    have three: ln(3*d*L*s^2) == ln(3*d) + ln(L) + 2*ln(s)
    have four: ln(L) <= ln(C) + T
    have five: ln(s) <= ln(C) + rho*T + T
    have six: (c + 2)*ln(2) <= (C + 2)*T
    have seven: ln(3*d) + 3*ln(C) <= (ln(3*d) + 3*ln(C))*T
    qed by two, three, four, five, six, seven
    """,
    control=(" + 2*rho + ", " + "),
)
section.claim(
    "thm-3.5/logarithm",
    f"{RATE}; n >= 3; {TAU} => tau^rho*ln(n)^2 == n^(rho/D); ln(tau) <= ln(n)/D",
    says="The power `2/rho` of the logarithm gives the entropy the order `n^(rho/D)`, as condition (iv) of "
    "Proposition 2.1 asks.",
    control=("(2/rho)", "(1/rho)"),
)
section.claim(
    "thm-3.5/slow-start",
    "tau(n) := n^(2/7)/ln(n)^4 => tau(10^6) < 1/100; tau(10^24) < 1 < tau(10^25)",
    says="For `kappa == 2` and `rho == 1/2`, `tau` is below 1 until `n` passes `10^24`. So no experiment can measure "
    "the power of the logarithm.",
    control=("tau(10^24) < 1 < tau(10^25)", "1 < tau(10^24)"),
)

section.bound(bounds.COR_3_7)
section.bound(bounds.COR_3_7_SECOND)
section.claim(
    "cor-3.7/exponent",
    f"{HOLDER} => kappa/D == beta*(q + 1)/(beta*(q + 2) + (d - 1)*q)",
    says="In terms of the margin exponent `q`, this is the optimal exponent of the literature.",
    control=("(d - 1)*q)", "d*q)"),
    mark="recovered",
)
section.claim(
    "cor-3.7/earlier",
    f"{HOLDER} => {EARLIER} == beta*(q + 1)/(beta*(q + 2) + (d - 1)*(q + 1))",
    says="The exponent of Kim, Ohn and Kim has this form in the margin exponent `q`.",
    control=("(d - 1)*(q + 1))", "(d - 1)*q)"),
    mark="recovered",
)
section.claim(
    "cor-3.7/improvement",
    f"{RATE} => (kappa > 1 and {EARLIER} < kappa/D) or (kappa == 1 and {EARLIER} == kappa/D)",
    says="The exponent of Kim, Ohn and Kim is smaller than that of Corollary 3.7 exactly if `kappa > 1`.",
    control=(f"{EARLIER} == kappa/D", f"{EARLIER} < kappa/D"),
)

section.bound(bounds.COR_3_10)
section.bound(bounds.COR_3_10_SECOND)
section.claim(
    "cor-3.10/exponent",
    "kappa >= 1; rho > 0; t >= 1; b > 0; E(r) := kappa/(2*kappa + r - 1) "
    "=> E(max(rho, t/b)) == min(E(rho), kappa*b/((2*kappa - 1)*b + t))",
    says="Each further stage, with `t` inputs and effective smoothness `b`, lowers the exponent to its own. "
    "By induction "
    "the hardest stage sets it, and the dimension does not enter.",
    control=("== min(", "== max("),
)
section.claim(
    "cor-3.10/additive",
    "kappa >= 1; beta >= 1; d int >= 3; rho := max(1/beta, (d - 1)/(beta*(d - 1))) "
    "=> kappa/(2*kappa + rho - 1) == kappa*beta/((2*kappa - 1)*beta + 1) > kappa/(2*kappa + (d - 1)/beta - 1)",
    says="A sum of functions of one variable has the exponent of the plane, which beats that of Corollary 3.7.",
    control=("d int >= 3", "d int >= 2"),
)
