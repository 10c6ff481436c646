"""Sizes, and two realizations, for every d, K and A. The networks are the families that `relunet` builds."""

from relucheck import Section
from relucheck.papers.overall_error import bounds as b

section = Section("Sections 3 and 4 at every size")

NORM = "d int >= 1; L := norm1_net(d)"
MAXIMUM = "d int >= 2; M := max_net(d)"
CONVOLUTION = "d int >= 1; K int >= 2; Phi := convolution_net(d, K)"
INTERPOLANT = "A > 0; N := interpolation_net(A)"

HIDDEN = f"{MAXIMUM} => hidden(M) == ceil(lg(d))"
HALVING = "lemma n int >= 0; 0 < x <= 2^n => ceil(lg(x)) <= ceil(lg(ceil(x))) <= n at n := ceil(lg(d)) - 1; x := d/2"
WIDTHS = f"{MAXIMUM}; i int >= 1 => width(M, i) <= {b.PROP_3_10.total}"

STATED: dict[str, list[str]] = {"prop-3.3/ii": [], "prop-3.3/parameters": [], "prop-3.10/iii": []}

for id, says, statement, control in [
    (
        "prop-3.3/i",
        "The architecture of the 1-norm network.",
        f"{NORM} => depth(L) == 2; width(L, 0) == d; width(L, 1) == 2*d; width(L, 2) == 1",
        ("2*d", "d + 1"),
    ),
    ("prop-3.3/ii", "It maps `d` numbers to one.", f"{NORM} => inputs(L) == d; outputs(L) == 1", ("== 1", "== d")),
    ("prop-3.3/parameters", "Its parameters.", f"{NORM} => params(L) == 2*d^2 + 4*d + 1", ("4*d", "2*d + 2")),
    ("prop-3.10/ii", "Its widths.", WIDTHS, ("ceil(d/2^i)", "d/2^i")),
    ("prop-3.10/iii", "It maps `d` numbers to one.", f"{MAXIMUM} => inputs(M) == d; outputs(M) == 1", ("== 1", "== d")),
    ("lemma-3.12/i", "The network (46) has `d` inputs.", f"{CONVOLUTION} => inputs(Phi) == d", ("== d", "== K")),
    ("lemma-3.12/ii", "It has one output.", f"{CONVOLUTION} => outputs(Phi) == 1", ("== 1", "== K")),
    ("lemma-3.12/iv", "Its first width.", f"{CONVOLUTION} => width(Phi, 1) == 2*d*K", ("2*d*K", "2*K")),
    ("lemma-4.1/i", "The interpolating network has one hidden layer.", f"{INTERPOLANT} => hidden(N) == 1", ("==", ">")),
    ("lemma-4.1/ii", "It maps one number to one.", f"{INTERPOLANT} => inputs(N) == outputs(N) == 1", ("== 1", "== 2")),
    ("lemma-4.1/iii", "Its width.", f"{INTERPOLANT} => width(N, 1) <= A + 2", ("+ 2", "+ 1")),
]:
    section.claim(f"{id}/all-d", statement, says=says, control=control, states=STATED.get(id, [id]))

section.claim(
    "prop-3.10/i/all-d",
    HIDDEN,
    says="The maximum network's hidden layers.",
    hints=[HALVING],
    control=("ceil", "floor"),
    states="prop-3.10/i",
)
section.claim(
    "lemma-3.12/iii/all-d",
    f"{CONVOLUTION} => hidden(Phi) == ceil(lg(K)) + 1",
    states="lemma-3.12/iii",
    says="The hidden layers of the network (46).",
    hints=[f"lemma {HIDDEN}", HALVING],
    control=("ceil", "floor"),
)
section.claim(
    "lemma-3.12/v/all-d",
    f"{CONVOLUTION}; i int >= 2 => width(Phi, i) <= {b.LEMMA_3_12_V.total}",
    states="lemma-3.12/v",
    says="Its other widths.",
    hints=[f"lemma {WIDTHS}"],
    control=("2^(i - 1)", "2^i"),
)

section.claim(
    "prop-4.8/architecture/all-d",
    "d int >= 1; K int >= 2; A >= 2*d*K; N := halving_net(d, A); i int in 2..ceil(lg(K)) + 1 "
    f"=> hidden(N) >= ceil(lg(K)) + 1; width(N, 1) >= 2*d*K; width(N, i) >= {b.LEMMA_3_12_V.total}",
    says="The architecture of Proposition 4.8 and Corollary 4.9 has room for the network (46) on as many points as "
    "(88) allows.",
    hints=["lemma d >= 1; K > 0; A >= 2*d*K => ceil(lg(K)) <= ceil(lg(A/(2*d)))", "lemma A > d"],
    uses=["lemma-3.12/iii/all-d", "lemma-3.12/iv/all-d", "lemma-3.12/v/all-d"],
    control=("A >= 2*d*K", "A >= d*K"),
)

ACCURATE = "A := (3*d*L*(b - a)/eps)^d; N := halving_net(d, A)"
section.claim(
    "cor-4.9/depth/all-d",
    f"{b.COR_4_9_DEPTH.premises}; {ACCURATE} => hidden(N) <= {b.COR_4_9_DEPTH.total}",
    says="The hidden layers of the network for accuracy `eps`.",
    control=(" + 1, 0)", ", 0)"),
)

POLYNOMIAL = "9/8*A^2 + (d + 19)*A + d + 11"
LAST = "1 + ceil(lg(A/(2*d)))"
FIRST, FIRST_BOUND = "ceil(A)*(d + 1) + 3*ceil(A/(4*d))*(ceil(A) + 1)", "3/4*A^2 + (d + 11/2)*A + d + 7"
MIDDLE = "sum(3*ceil(A/(2^i*d))*(3*ceil(A/(2^(i - 1)*d)) + 1) for i in 3..{})"
MIDDLE_BOUND = "3/8*A^2 + 15/2*A + 12*(n - 2)"
"""The parameters of the first two layers and of those up to the last hidden one, with their bounds (100) and (102)."""

section.claim(
    "cor-4.9/parameters/all-d",
    f"{b.COR_4_9_PARAMETERS.premises}; {ACCURATE} => params(N) <= {b.COR_4_9_PARAMETERS.total}",
    says="Its parameters grow like `eps^(-2*d)`. They are counted right at depths 1 and 2 as well (E7 to E9).",
    hints=[
        f"lemma d int >= 1; A > 0 => params(halving_net(d, A)) <= {POLYNOMIAL}",
        f"lemma d int >= 1; A > 0 => {FIRST} <= {FIRST_BOUND}",
        f"lemma d int >= 1; A > 0; n := {LAST} => ceil(A/(2^n*d)) <= 1; n <= 2 + A/2",
        f"lemma d int >= 1; A > 0; n int >= 2 => {MIDDLE.format('n')} "
        f"<= sum(18*A^2/4^i + 30*A/2^i + 12 for i in 3..n) <= {MIDDLE_BOUND} at n := {LAST}",
        f"lemma x <= {FIRST_BOUND}; y <= {MIDDLE_BOUND}; z <= 1; n <= 2 + A/2 => x + y + 3*z + 1 <= {POLYNOMIAL} "
        f"at x := {FIRST}; y := {MIDDLE.format(LAST)}; z := ceil(A/(2^({LAST})*d)); n := {LAST}",
    ],
    control=("eps^(-2*d)", "eps^(-d)"),
)

section.claim(
    "prop-3.3/iii/all-d",
    f"{NORM}; x in R^d => L(x) == norm1(x)",
    states="prop-3.3/iii",
    says="The 1-norm network computes the 1-norm. Its block of two neurons is checked from the weights.",
    control=("norm1(x)", "norminf(x)"),
)
section.claim(
    "prop-3.10/iv/all-d",
    f"{MAXIMUM}; x in R^d => M(x) == max(x)",
    states="prop-3.10/iv",
    says="The maximum network computes the maximum. Its two kinds of block are checked from the weights.",
    control=("max(x)", "norminf(x)"),
)
