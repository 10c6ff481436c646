"""The scalar steps of Sections 5 and 6. `D` is the depth, `W` the greatest width plus 1, and `B` the paper's beta."""

from functools import partial

from relucheck import Section
from relucheck.papers.overall_error import steps
from relucheck.papers.overall_error.steps import IMPLICIT, REPAIR, Step

section = Section("The steps of the proofs in Sections 5 and 6")
argue, slip = partial(steps.steps, section), partial(steps.slip, section)

argue(
    "(111): the bound for a sum, divided by `M`, is that for a mean.",
    "M int >= 1; p >= 2",
    Step("e111", "sqrt(M*(p - 1))/M == sqrt((p - 1)/M)", "sqrt((p - 1)/M)", "sqrt(p - 1)/M"),
)
argue("(113): the second moment is at most the mean.", "0 <= y <= 1", Step("e113a", "y^2 <= y", "<=", "<"))
argue("(113): the variance is at most `1/4`.", "u real", Step("e113b", "u <= u^2 + 1/4", "1/4", "1/5"))
argue("(114): higher moments are smaller.", "0 <= y <= 1; p >= 2", Step("e114", "y^p <= y^2", "^2", "^3"))
argue(
    "(117): the covering number `k` is taken out of both terms.",
    "k int >= 1; p >= 2; C > 0",
    Step("e117a", "2*C + k^(1/p)*4^(-1/p) <= k^(1/p)*(2*C + 4^(-1/p))", "<=", "<"),
    mark=IMPLICIT,
)
argue("(117): the moment bound is at most 1.", "p >= 2; C > 0", Step("e117b", "2*C + 4^(-1/p) <= 2*C + 1", "1", "9/10"))
COVER = [
    "lemma x > 0; q >= 2 => ln(ceil(x/(2*sqrt(q - 1)))) <= max(ln(x), 0)",
    "lemma P > 0; q > 0; n > 0; x > 0; ln(n) <= max(ln(x), 0); q >= 2*P*ln(x) => n^(P/q) <= sqrt(e) "
    "at n := ceil(x/(2*sqrt(q - 1)))",
    "lemma 0 < y <= sqrt(e); q >= 2; m >= q - 1 => y*sqrt(q - 1) <= sqrt(e*m) "
    "at y := ceil(x/(2*sqrt(q - 1)))^(P/q); m := max(1, p, P*ln(x^2))",
]
argue(
    "(121): at the moment `q`, the covering number of a cube in `P` dimensions costs only a factor `sqrt(e)`.",
    "P int >= 1; p > 0; x > 0; q := max(2, p, P*ln(x^2))",
    Step("e121a", "ceil(x/(2*sqrt(q - 1)))^(P/q)*sqrt(q - 1) <= sqrt(e*max(1, p, P*ln(x^2)))", "e*max", "2*max", COVER),
    mark=IMPLICIT,
)
argue(
    "(121): the infimum is at most its value at one half.",
    "P int >= 1; p > 0; x > 0; C := 1/2",
    Step("e121b", "(2*C + 1)*sqrt(e*max(1, p, P*ln(4*x/C^2))) == 2*sqrt(e*max(p, 1, P*ln(16*x)))", "16", "8"),
)

NETWORK = "D int >= 1; W int >= 2; M int >= 1; c >= 1; B >= 1; p > 0"
PARAMETERS = "P int in 2..D*(W - 1)*W"
LIPSCHITZ = "Lp := c*D*W^D*B^(D - 1)"
FIRST_BOUND = f"{NETWORK}; X := ln(8*(M*c)^(1/D)*W*B)"
LINKS = [
    "max(1, p, D*W^2*ln(64*M*Lp^2*B^2))",
    "max(p, D*W^2*ln(64*M*c^2*D^2*(W*B)^(2*D)))",
    "max(p, 2*D^2*W^2*ln((2^(6*D)*M*c^2*(W*B)^(2*D))^(1/(2*D))))",
    "max(p, 2*D^2*W^2*ln(8*(M*c^2)^(1/(2*D))*W*B))",
]
"""What stands under the root in (124) and in the lines of (125)."""

argue(
    "(124): the bound of Proposition 5.7 is at most this for `P` parameters and outputs in an interval of length `w`.",
    f"{NETWORK}; {PARAMETERS}; w >= 1; {LIPSCHITZ}",
    Step("e124", f"max(p, 1, P*ln(16*M*Lp^2*(2*B)^2/w^2)) <= {LINKS[0]}", "D*W^2", "D*W"),
    mark=IMPLICIT,
)
argue(
    "Before (125): the square of the depth is small beside a power of 2.",
    "D int >= 1",
    Step("f125a", "64*D^2 <= 2^(4 + 2*D)", "<=", "<"),
    Step("f125b", "2^(4 + 2*D) <= 2^(6*D)", "6", "5"),
)
argue("Before (125): the constant is below `5/2`.", "", Step("f125c", "sqrt(2*e) < 5/2", "5/2", "7/3 - 1/100"))
argue(
    "(125): this is a link in the chain from (124) to the first bound of Corollary 5.8.",
    f"{FIRST_BOUND}; {LIPSCHITZ}",
    Step("e125a", f"{LINKS[0]} <= {LINKS[1]}", "64", "63"),
    Step("e125b", f"{LINKS[1]} <= {LINKS[2]}", "6*D", "5*D"),
    Step("e125c", f"{LINKS[2]} <= {LINKS[3]}", "8*", "7*"),
    Step("e125d", f"2*sqrt(e*{LINKS[3]}) <= 5*D*W*sqrt(max(p, X))", "5*", "9/2*"),
)
argue("Before (126): a whole number is at most a power of 2.", "i int >= 1", Step("f126", "i <= 2^(i - 1)", "<=", "<"))
argue(
    "(126): eight times the width is at most a power of 4.",
    "W int >= 2",
    Step("e126a", "8*W <= 2^(W + 2)", "<=", "<"),
    Step("e126b", "2^(W + 2) <= 4^W", "<=", "<"),
)
WIDENED = "sqrt(max(p, W*ln((4^W*(M*c)^(1/D)*B)^(1/W))))"
argue(
    "(127): this is a link in the chain from the first bound of Corollary 5.8 to the second.",
    FIRST_BOUND,
    Step("e127a", f"sqrt(max(p, X)) <= {WIDENED}", "(1/D)*B", "(1/D)"),
    Step("e127b", f"{WIDENED} <= sqrt(W)*max(p, ln(4*M*B*c))", "sqrt(W)*", ""),
)

argue(
    "(135): the cited bound for `K` random points in `P` dimensions is at most one in the depth and the width.",
    f"D int >= 1; W int >= 2; {PARAMETERS}; K int >= 1; p > 0",
    Step("e135", "max(1, (p/P)^(1/P))/K^(1/P) <= max(p, 1)/K^(1/(D*W^2))", "D*W^2", "D*W"),
    mark=IMPLICIT,
)
argue(
    "(136): the logarithm is at least 1, so moments below the first cost nothing.",
    "M int >= 1; c >= 1; B >= 1; p > 0",
    Step("f136", "1 <= ln(4*M*B*c)", "4", "2"),
    Step("e136", "max(max(p, 1), ln(4*M*B*c)) == max(p, ln(4*M*B*c))", "max(p, ln", "max(1, ln"),
)

TARGET = (
    "a real; b > a; u real; v > u; L >= 0; 0 <= s <= max(abs(u), abs(v)); "
    "c >= max(1, abs(u), abs(v), abs(a), abs(b), 2*L)"
)
"""The hypotheses of Theorem 6.2, with s for the sup norm of the target."""
slip("t62", TARGET, "max(1, 2*L, abs(a), abs(b), 2*s) <= c", erratum="E11", repair="step/t62r")
argue(
    "Theorem 6.2: the entries that Corollary 4.3 really gives lie in `[-c, c]`. `s` is the sup norm of the target.",
    TARGET,
    Step("t62r", "max(1, 2*L, abs(a), abs(b), s) <= c", "2*L", "3*L"),
    mark=REPAIR,
)

argue("Before (144): the exponential lies above its tangent.", "y real", Step("f144", "y <= exp(y - 1)", "<=", "<"))
LOGARITHM = "M >= 1; c >= 1; B >= c"
argue(
    "(144): the square of the tangent inequality bounds `4*B^2`.",
    LOGARITHM,
    Step("e144a", "exp(4*B/e) == (e*exp(2*B/e - 1))^2", "e*exp", "exp"),
    Step("e144b", "4*B^2 <= (e*exp(2*B/e - 1))^2", "4*B", "4.001*B"),
)
argue("Before (145): the factor exceeds 1.", LOGARITHM, Step("f145a", "1 < 4*B/e", "1 <", "3/2 <"))
argue("Before (145): the constant is below `3/2`.", "", Step("f145b", "4/e < 3/2", "3/2", "7/5"))
argue(
    "(145): this is a link in the chain that proves Lemma 6.3.",
    LOGARITHM,
    Step("e145a", "ln(4*M*B*c) <= ln(4*M*B^2)", "<=", "<"),
    Step("e145b", "ln(4*M*B^2) <= ln(M) + 4*B/e", "4*B/e", "7*B/5"),
    Step("e145c", "ln(M) + 4*B/e <= 4*B/e*(1 + ln(M))", "<=", "<"),
    Step("e145d", "4*B/e*(1 + ln(M)) <= 3*B/2*ln(e*M)", "3*B/2", "7*B/5"),
)
argue("(143): Lemma 6.3 holds as a whole.", LOGARITHM, Step("e143", "ln(4*M*B*c) <= 3*B/2*ln(e*M)", "3*B/2", "7*B/5"))

BY_LEMMA_6_3 = f"lemma {LOGARITHM}; p > 0 => max(p/2, ln(4*M*B*c)) <= 3/2*B*max(p, ln(e*M))"

RANGES = "a real; b > a; u real; v > u; w := v - u; L >= 0"
SHALLOW = (
    f"{RANGES}; c >= max(1, 2*abs(u), 2*abs(v), abs(a), abs(b), 2*L); B >= c; ell int >= 3; p > 0; M int >= 1; "
    "K int >= 1; m := max(p, ln(e*M))"
)
argue(
    "(149): at the architecture `(1, ell, 1)`, a term of Theorem 6.2 takes this form.",
    f"{SHALLOW}; D := 2; W := ell + 1",
    Step("e149a", "4*w*D*W^D*c^(D + 1)/K^(1/(D*W^2)) == 8*w*(ell + 1)^2*c^3/K^(1/(2*(ell + 1)^2))", "c^3", "c^2"),
    Step("e149b", "10*D*W^(3/2) == 20*(ell + 1)^(3/2)", "(ell + 1)", "ell"),
)
argue(
    "(150): the root of a sum is at most the sum of the roots.",
    "x >= 0; y >= 0; z >= 0",
    Step("e150a", "sqrt(x + y + z) <= sqrt(x) + sqrt(y) + sqrt(z)", "<=", "<"),
)
argue(
    "Before (150): the sizes of the least and the greatest label add up to at most `c`.",
    "u real; v > u; c >= max(2*abs(u), 2*abs(v))",
    Step("f150a", "abs(u) + abs(v) <= c", "<=", "<"),
)
argue(
    "Before (150): the triangle inequality bounds the range of the labels.",
    "u real; v real",
    Step("f150c", "abs(u - v) <= abs(u) + abs(v)", "<=", "<"),
)
argue(
    "Before (150): the inputs lie in an interval of length at most `2*c`.",
    "a real; b > a; c >= max(abs(a), abs(b))",
    Step("f150b", "b - a <= 2*c", "2*c", "c"),
)
argue(
    "(150): a term of the first bound of Corollary 6.4 is at most one in `c`.",
    SHALLOW,
    Step("e150b", "L*(b - a)/(ell - 2) <= c^2/(ell - 2)", "(ell - 2)", "(ell - 1)"),
    Step("e150c", "sqrt(8*w*(ell + 1)^2*c^3*max(p/2, 1)) <= sqrt(8)*c^2*(ell + 1)*sqrt(max(p, 1))", "(8)", "(7)"),
    Step(
        "e150d",
        "max(w, 1)*sqrt(20*(ell + 1)^(3/2)*max(p/2, ln(4*M*B*c))) <= sqrt(30)*c*sqrt(B)*(ell + 1)^(3/4)*m",
        "30",
        "25",
        [BY_LEMMA_6_3, "lemma max(w, 1) <= c"],
    ),
)
argue(
    "Before (151): the width `ell` can take the place of `ell + 1` and `ell - 2`.",
    "ell int >= 3",
    Step("f151a", "3*ell^3 <= ell^4", "<=", "<"),
    Step("f151b", "(4*ell/3)^3 < 3*ell^3", "3*ell", "2*ell"),
    Step("f151c", "(ell + 1)^3 <= (4*ell/3)^3", "<=", "<"),
    Step("f151d", "sqrt(8)*(ell + 1) < 4*ell", "4*", "7/2*"),
    Step("f151e", "ell <= 3*(ell - 2)", "<=", "<"),
)
argue(
    "(151): a term of (150) is at most that of the second bound of Corollary 6.4.",
    SHALLOW,
    Step("e151a", "c^2/(ell - 2) <= 3*c^2/ell", "3*", "2*"),
    Step("e151b", "sqrt(8)*c^2*(ell + 1)*sqrt(max(p, 1)) <= 4*c^2*ell*max(p, 1)", "4*", "7/2*"),
    Step("e151c", "sqrt(30)*c*sqrt(B)*(ell + 1)^(3/4)*m <= 6*B*c*ell*m", "6*", "5*"),
)

DEEP = f"{RANGES}; c >= max(1, 2*abs(u), 2*abs(v), abs(a), abs(b), L)"
NARROWEST = "d int >= 1; D int >= 1; A int in 1..2^(D - 1)"
"""What (163) says of A."""
argue(
    "Theorem 6.6: the entries that Proposition 4.8 gives lie in `[-c, c]`. `s` is the sup norm of the target.",
    f"{DEEP}; 0 <= s <= max(abs(u), abs(v))",
    Step("t66", "max(1, L, abs(a), abs(b), 2*s) <= c", "2*s", "3*s"),
)
argue(
    "(159): the square of the approximation error is the first term of Theorem 6.6.",
    "d int >= 1; A > 0; a real; b > a; L >= 0",
    Step("e159", "(3*d*L*(b - a)/A^(1/d))^2 == 9*d^2*L^2*(b - a)^2/A^(2/d)", "2/d", "1/d"),
)
argue(
    "(164): the first layer is wide enough for Theorem 6.6.",
    NARROWEST,
    Step("e164", "A*ind(A > 6^d) <= ind(D == 1) + A*ind(D >= 2)", "D >= 2", "D >= 5"),
)
argue(
    "(165): the depth is large enough for Theorem 6.6.",
    NARROWEST,
    Step("e165a", "ceil(lg(A)) + 1 <= D", "<=", "<"),
    Step("e165b", "ceil(lg(A/(2*d))) + 2 <= ceil(lg(A)) + 1", "<=", "<"),
)
NEEDED = "1 + (ceil(lg(A/(2*d))) + 1)*ind(A > 6^d)"
slip("e165c", NARROWEST, f"{NEEDED} <= ceil(lg(A/(2*d))) + 2", erratum="E12", repair="step/e165r")
argue(
    "The two ends of (165) are in order, which is all that the proof uses.",
    NARROWEST,
    Step("e165r", f"{NEEDED} <= D", "<=", "<"),
    mark=REPAIR,
)
ROUNDED = "3*(A + 3)/4*ind(A >= 9) + 6*ind(7 <= A <= 8)"
argue(
    "(166): the later layers are wide enough for Theorem 6.6.",
    f"{NARROWEST}; i int >= 2",
    Step("e166a", f"{ROUNDED} <= A", ">= 9", ">= 8"),
    Step("e166b", f"3*ceil(A/4)*ind(A >= 7) <= {ROUNDED}", "A + 3", "A + 2"),
    Step("e166c", "3*ceil(A/(2^i*d))*ind(A > 6^d) <= 3*ceil(A/4)*ind(A >= 7)", "7", "8"),
)
argue(
    "(168): a term of the first bound of Corollary 6.7 is at most that of the second.",
    f"{DEEP}; B >= c; d int >= 1; D int >= 1; W int >= 2; p > 0; M int >= 1",
    Step("e168a", "3*d*L*(b - a) <= 6*d*c^2", "6", "5"),
    Step("e168b", "2*sqrt(w*D*W^D*c^(D + 1)*max(p/2, 1)) <= 2*sqrt(D*W^D*c^(D + 2)*max(p, 1))", "D + 2", "D + 1"),
    Step(
        "e168c",
        "max(w, 1)*sqrt(10*D*W^(3/2)*max(p/2, ln(4*M*B*c))) <= 4*c*sqrt(B*D)*W^(3/4)*max(p, ln(e*M))",
        "4*c*sqrt",
        "7/2*c*sqrt",
        [BY_LEMMA_6_3, "lemma max(w, 1) <= c"],
    ),
)

UNIT = "d int >= 1; D int >= 1; W int >= 2; k int >= 1; M int >= 1; c >= 2"
LAST_TERM = "4*sqrt(c)*D*W*ln(e*M)/(2*M)^(1/4)"
argue(
    "(171): a term of the first bound of (162) is at most that of Corollary 6.8.",
    UNIT,
    Step("e171a", "2*sqrt(D*W^D*c^(D + 1)) <= D*W^D*c^(D + 1)", "2*sqrt", "3*sqrt"),
    Step("e171b", f"sqrt(10*D*W^(3/2)*max(1/2, ln(4*M*c^2)))/M^(1/4) <= {LAST_TERM}", "4*sqrt", "3*sqrt"),
    mark=IMPLICIT,
)
argue(
    "(5): a term of (171) is at most that of Theorem 1.1. `k` is the least hidden width, and the middle terms agree.",
    UNIT,
    Step("e5a", "3*d*c/min(2^(D - 1), k)^(1/d) <= 6*d*c/min(2^D, k)^(1/d)", "6*", "5*"),
    Step("e5b", f"{LAST_TERM} <= 4*c*D*W*ln(e*M)/M^(1/4)", "4*c*", "2*c*"),
    mark=IMPLICIT,
)
