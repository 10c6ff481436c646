"""The paper's bounds and rates, as reconstructed. A rate holds only up to a constant factor that is not known."""

from relucheck.bounds import Bound

TAIL = "The probability of an excess risk of `t` or more, among `N` sets of which one has at most `t/2`,"

PROP_2_1 = Bound(
    "prop-2.1",
    "n int >= 1; N int >= 1; t > 0; kappa >= 1; c_1 > 0",
    {"probability": "N*exp(-n*t^2/(16*(t/c_1)^(1/kappa) + 8*t/3))"},
    says=f"(Derived.) {TAIL}",
    trivial="1",
    resources={"n": 1},
)
PROP_2_2 = Bound(
    "prop-2.2",
    "n int >= 1; N int >= 1; t > 0",
    {"probability": "N*exp(-n*t^2/8)"},
    says=f"(Derived.) {TAIL}",
    trivial="1",
    resources={"n": 1},
)
LEMMA_3_3 = Bound(
    "lemma-3.3",
    "d int >= 1; L int >= 1; s int >= 2; c int >= 0",
    {"sets": "((d*s + min(s, L)*(s + 1)^2)*2^(c + 2))^s"},
    says="(Recalled.) The number of sets in the class",
)


HOLDER = "d int >= 2; beta > 0; rho := (d - 1)/beta"
COMPOSED = (
    "len(t) == len(beta); min(t) >= 1; min(beta) > 0; "
    "rho := max(t[i]/(beta[i]*prod(min(beta[j], 1) for j in i + 1..len(t) - 1)) for i in 0..len(t) - 1)"
)


def rates(id: str, complexity: str, lower: bool = False) -> tuple[Bound, Bound]:
    """For d_f, and under `ID/second` for d_delta. Their constants are not known, so none is called vacuous or not."""
    base = "n^(-1/D)" if lower else "ln(n)^(2/rho)/n^(1/D)"
    says = (
        "the best that an estimator can promise is that the `p`-th moment of {}" if lower else "the `p`-th moment of {}"
    )
    first, second = (
        Bound(
            id + suffix,
            f"n int >= 3; kappa >= 1; p >= 1; {complexity}; D := 2*kappa + rho - 1",
            {"rate": f"({base})^{power}"},
            says=f"(Recalled.) For large `n` and up to a constant factor, {says.format(distance)}",
            defaults={"p": 1},
            vectors=("t", "beta") if complexity == COMPOSED else (),
        )
        for suffix, distance, power in (("", "the excess risk", "(kappa*p)"), ("/second", "the wrong mass", "p"))
    )
    return first, second


THM_3_5, THM_3_5_SECOND = rates("thm-3.5", "rho > 0")
COR_3_7, COR_3_7_SECOND = rates("cor-3.7", HOLDER)
COR_3_10, COR_3_10_SECOND = rates("cor-3.10", COMPOSED)
THM_4_1, THM_4_1_SECOND = rates("thm-4.1", HOLDER, lower=True)
THM_4_2, THM_4_2_SECOND = rates("thm-4.2", COMPOSED, lower=True)

THM_B_3 = Bound(
    "thm-b.3",
    "d int >= 2; r int >= 1; M > 0; B > 0; kappa >= 1; epsilon > 0",
    {"boxes": "M*r*2*d*epsilon^kappa", "boundaries": "M*r*B*epsilon^kappa/kappa"},
    says="(Derived.) For `r` boxes and a density of at most `M`, the excess risk of the classifier network",
    trivial="1",
    defaults={"M": 1},
)
THM_B_4 = Bound(
    "thm-b.4",
    "r int >= 1; beta > 0; K > 0; m int >= 1; N int >= 1; N >= max((beta + 1)^r, (K + 1)*e^r)",
    {"products": "(2*K + 1)*(1 + r^2 + beta^2)*6^r*N*2^-m", "taylor": "K*3^beta*N^(-beta/r)"},
    says="(Recalled.) The error of the Taylor network",
    trivial="K",
)
