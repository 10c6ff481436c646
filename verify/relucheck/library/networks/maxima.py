"""The network `max_net(d)` for the maximum of d numbers. Each fact is proved by halving d."""

from collections.abc import Callable

from relucheck.library.lemma import Lemma
from relucheck.library.networks.halving import HALVING
from relucheck.library.networks.notation import with_example

MAXIMUM = "d int >= 2; M := max_net(d)"
_STEP = f"{HALVING}; P network; inputs(P) == h; C := compose(P, H)"
_START = """proof
        have halving: H == _halving(d)
        use halving-shape
        have depth(C) == depth(P) + 1"""
_SHAPE = "have inputs(max_net(ceil(c/2))) == ceil(c/2) by only max-net-shape at d := ceil(c/2)"
_ROW = "k in 1..depth(M); i in 0..width(M, k)-1"
_HIDDEN = "ceil({0}/2^(k - 1)) + ceil({0}/2^k)"


def _shape(M: str, d: str) -> str:
    return f"inputs({M}) == {d} and width({M}, depth({M})) == 1 and depth({M}) == 1 + ceil(lg({d}))"


def _widths(M: str, d: str) -> str:
    return f"all(width({M}, k) == {_HIDDEN.format(d)} for k in 1..depth({M})-1)"


def _value(M: str, d: str) -> str:
    return f"all({M}(x)[0] == max(x) for x in R^({d}))"


def _signs(M: str) -> str:
    return f"bias({M}, k)[i] == 0 and matrix({M}, k)[0, 0] == 1 and matrix({M}, k)[i, j] in {{-1, 0, 1}}"


def _entries(M: str) -> str:
    return f"all({_signs(M)} for k in 1..depth({M}) for i in 0..width({M}, k)-1 for j in 0..width({M}, k - 1)-1)"


def _by_halving(claim: Callable[[str, str], str], step: str, place: str | None = None) -> str:
    """A proof of a claim for all d, at one place. The lemma `step` leads from half of c to c."""
    return f"""proof
    {"use max-net-shape" if place else ""}
    have each: all({claim("max_net(c)", "c")} for c in 2..n) for n in 2..d
        induction before: n
            fix c
            rewrite c == 2
        fix c
        case c <= n
            qed by only before(c)
        have half: {claim("max_net(ceil(c/2))", "ceil(c/2)")} by only before(ceil(c/2))
        {_SHAPE if place else ""}
        {"use shape: max-net-shape at d := c" if place else ""}
        use halving-exists at d := c
        set H := _halving(c)
        use same: max-net-step at d := c by half
        use own: {step} at d := c; P := max_net(ceil(c/2)) by half
        rewrite max_net(c) == compose(max_net(ceil(c/2)), H) by only same
        qed by only own, same{", shape" if place else ""}
    qed by each(d, d{f", {place}" if place else ""})
    """


LEMMAS = [
    Lemma(
        "halved-logarithm",
        "Halving a whole number and rounding up lowers its logarithm, rounded up, by 1.",
        "d int >= 3 => ceil(lg(ceil(d/2))) + 1 == ceil(lg(d))",
    ),
    Lemma(
        "halved-again",
        "Where a number is halved several times, it is enough to round up once.",
        "d int; k int >= 1 => ceil(ceil(d/2)/2^(k - 1)) == ceil(d/2^k)",
    ),
    Lemma(
        "signs",
        "A product of two numbers that are -1, 0 or 1 is such a number.",
        "a in {-1, 0, 1}; b in {-1, 0, 1}; c == a*b => c in {-1, 0, 1}",
    ),
    Lemma(
        "sum-with-one-factor",
        "An inner product with a vector that is 0 at all places but one.",
        "a, b function; n int; c in 0..n-1; all(t == c or b(t) == 0 for t in 0..n-1) "
        "=> sum(a(t)*b(t) for t in 0..n-1) == a(c)*b(c)",
        """proof
        have others: t == c or b(t) == 0 for t in 0..n-1
        have a(t)*b(t) == 0 for t in 0..c-1 by others(t)
        have a(t)*b(t) == 0 for t in c+1..n-1 by others(t)
        use single-term at a(t) := a(t)*b(t); m := 0; n := n - 1
        """,
    ),
    Lemma(
        "max-net-step",
        "The network for the maximum of d numbers first halves their number.",
        f"{HALVING}; inputs(max_net(h)) == h => max_net(d) == compose(max_net(h), H)",
        """proof
        rewrite H == _halving(d)
        """,
    ),
    Lemma(
        "max-net-shape-step",
        "Halving takes one more layer.",
        f"{_STEP}; {_shape('P', 'h')} => {_shape('C', 'd')}",
        f"""{_START}
        use halved-logarithm
        """,
    ),
    Lemma(
        "max-net-shape",
        "The network for the maximum of d numbers has ceil(lg(d)) hidden layers.",
        f"{MAXIMUM} => {_shape('M', 'd')}",
        _by_halving(_shape, "max-net-shape-step"),
    ),
    Lemma(
        "max-net-widths-step",
        "Halving puts one hidden layer before the others.",
        f"{_STEP}; {_widths('P', 'h')} => {_widths('C', 'd')}",
        f"""{_START}
        have before: {_widths("P", "h")}
        fix k
        case k < 2
            have width(C, k) == width(H, k)
            rewrite k == 1
            qed
        have width(C, k) == width(P, k - 1)
        use first: halved-again at k := k - 1
        use second: halved-again
        qed by before(k - 1), first, second
        """,
    ),
    Lemma(
        "max-net-widths",
        "Its hidden layer k has a neuron for each number that is left before it, and for each that is left after it.",
        f"{MAXIMUM}; k in 1..depth(M)-1 => width(M, k) == {_HIDDEN.format('d')}",
        _by_halving(_widths, "max-net-widths-step", "k"),
    ),
    Lemma(
        "maximum-of-pairs",
        "The maximum of some numbers is that of the maxima of their pairs.",
        "a, b function; d int >= 1; h := ceil(d/2); all(b(i) == max(a(2*i), a(min(2*i + 1, d - 1))) for i in 0..h-1) "
        "=> max(b(i) for i in 0..h-1) == max(a(j) for j in 0..d-1)",
        """proof
        have pairs: b(i) == max(a(2*i), a(min(2*i + 1, d - 1))) for i in 0..h-1
        let A := max(a(j) for j in 0..d-1); B := max(b(i) for i in 0..h-1)
        have below: a(j) <= A for j in 0..d-1
        have above: b(i) <= B for i in 0..h-1
        obtain best: a(s) == A for s in 0..d-1
        obtain pair: b(t) == B for t in 0..h-1
        have B <= A by only pair, pairs(t), below(2*t), below(min(2*t + 1, d - 1))
        set u := floor(s/2)
        have 0 <= u <= h - 1; 2*u <= s <= 2*u + 1 by only u
        have a(s) <= b(u)
            use pairs(u)
            case s <= 2*u
                have s == 2*u
            have s == 2*u + 1
            rewrite min(2*u + 1, d - 1) == s
        qed by best, above(u)
        """,
    ),
    Lemma(
        "max-net-value-step",
        "Halving keeps the maximum.",
        f"{_STEP}; {_value('P', 'h')} => {_value('C', 'd')}",
        f"""{_START}
        have before: {_value("P", "h")}
        fix x
        have pairs: H(x)[i] == max(x[2*i], x[min(2*i + 1, d - 1)]) for i in 0..h-1 by halving-value
        let greatest := max(H(x)[i] for i in 0..h-1)
        have same: greatest == max(x) by maximum-of-pairs at a(j) := x[j]; b(i) := H(x)[i], pairs
        have inner: P(H(x))[0] == greatest by before(H(x))
        have outer: C(x)[0] == P(H(x))[0]
        qed by same, inner, outer
        """,
    ),
    Lemma(
        "max-net-value",
        "It computes the maximum.",
        f"{MAXIMUM}; x in R^d => M(x) == max(x)",
        _by_halving(_value, "max-net-value-step", "x"),
    ),
    Lemma(
        "max-net-entries-step",
        "The matrix that halving adds has one entry in each column, so its product with the next one is made of signs.",
        f"{_STEP}; {_entries('P')} => {_entries('C')}",
        f"""{_START}
        have before: {_entries("P")}
        use corners: halving-corners
        fix k, i, j
        case k < 2
            rewrite k == 1
            have width(C, 1) == d + h
            have bias(C, 1)[i] == bias(H, 1)[i]; matrix(C, 1)[i, j] == matrix(H, 1)[i, j]
            have matrix(C, 1)[0, 0] == 1 by corners
            use halving-first-layer
            qed
        case k > 2
            have width(C, k) == width(P, k - 1); width(C, k - 1) == width(P, k - 2)
            have bias(C, k)[i] == bias(P, k - 1)[i]; matrix(C, k)[i, j] == matrix(P, k - 1)[i, j]
            have matrix(C, k)[0, 0] == matrix(P, k - 1)[0, 0]
            qed by before(k - 1, i, j)
        rewrite k == 2
        have width(C, 2) == width(P, 1); width(C, 1) == d + h
        have zeros: bias(H, 2)[t] == 0 for t in 0..h-1 by halving-second-layer at i := t; j := 0
        have bias(C, 2)[i] == 0 by zeros, before(1, i, 0)
        have product: matrix(C, 2)[r, c] == matrix(P, 1)[r, floor(c/3)]*matrix(H, 2)[floor(c/3), c]
            for r in 0..width(P, 1)-1 for c in 0..d+h-1
            have 0 <= floor(c/3) <= h - 1
            have others: t == floor(c/3) or matrix(H, 2)[t, c] == 0 for t in 0..h-1
                use halving-second-layer at i := t; j := c
            use sum-with-one-factor at a(t) := matrix(P, 1)[r, t]; b(t) := matrix(H, 2)[t, c]; n := h;
                c := floor(c/3) by others
        have matrix(C, 2)[0, 0] == 1 by product(0, 0), corners, before(1, 0, 0)
        have 0 <= floor(j/3) <= h - 1
        have left: matrix(P, 1)[i, floor(j/3)] in {{-1, 0, 1}} by before(1, i, floor(j/3))
        have right: matrix(H, 2)[floor(j/3), j] in {{-1, 0, 1}} by halving-second-layer at i := floor(j/3)
        use signs at a := matrix(P, 1)[i, floor(j/3)]; b := matrix(H, 2)[floor(j/3), j]; c := matrix(C, 2)[i, j]
            by left, right, product(i, j)
        qed
        """,
    ),
    Lemma(
        "max-net-entries",
        "Its biases are 0, and its weights are -1, 0 or 1. Each of its matrices begins with 1.",
        f"{MAXIMUM}; {_ROW}; j in 0..width(M, k - 1)-1 => {_signs('M')}",
        f"""proof
        use max-net-shape
        have each: all({_entries("max_net(c)")} for c in 2..n) for n in 2..d
            induction before: n
                fix c
                rewrite c == 2
                fix l in Z, r in Z, s in Z
                case l < 2
                    rewrite l == 1
                    have 0 <= r <= 2; 0 <= s <= 1
                    have own: matrix(_pair(1), 1)[r, s] in {{-1, 0, 1}}
                rewrite l == 2
                have r == 0; 0 <= s <= 2
                have own: matrix(_pair(1), 2)[r, s] in {{-1, 0, 1}}
            fix c
            case c <= n
                qed by only before(c)
            have half: {_entries("max_net(ceil(c/2))")} by only before(ceil(c/2))
            {_SHAPE}
            use max-net-shape at d := c
            use halving-exists at d := c
            set H := _halving(c)
            use same: max-net-step at d := c
            set P := max_net(ceil(c/2))
            rewrite max_net(ceil(c/2)) == P by P
            have inner: {_entries("P")}
                fix l in Z, r in Z, s in Z
                qed by half(l, r, s)
            use own: max-net-entries-step at d := c by inner
            fix l in Z, r in Z, s in Z
            rewrite max_net(c) == compose(P, H) by only same
            qed by own(l, r, s)
        qed by each(d, d, k, i, j)
        """,
    ),
    Lemma("max-net-depth", "Its depth.", f"{MAXIMUM} => depth(M) == 1 + ceil(lg(d))", "proof\nuse max-net-shape"),
    Lemma("max-net-inputs", "Its inputs.", f"{MAXIMUM} => inputs(M) == d", "proof\nuse max-net-shape"),
    Lemma("max-net-outputs", "Its outputs.", f"{MAXIMUM} => arch(M)[depth(M)] == 1", "proof\nuse max-net-shape"),
    Lemma(
        "max-net-first-width",
        "Its first width.",
        f"{MAXIMUM} => arch(M)[1] == d + ceil(d/2)",
        "proof\nuse max-net-shape\nhave ceil(lg(d)) >= 1\nuse max-net-widths at k := 1",
    ),
    Lemma(
        "max-net-width",
        "All its widths.",
        f"{MAXIMUM}; k in 0..depth(M) "
        f"=> arch(M)[k] == ifelse(k < 1, d, ifelse(k <= ceil(lg(d)), {_HIDDEN.format('d')}, 1))",
        """proof
        use max-net-shape
        case k < 1
            have k == 0
        case k <= ceil(lg(d))
            use max-net-widths
        have k == depth(M)
        """,
    ),
    Lemma(
        "max-net-bias",
        "Its biases.",
        f"{MAXIMUM}; {_ROW} => bias(M, k)[i] == 0",
        "proof\nuse max-net-shape\nuse max-net-entries at j := 0",
    ),
    Lemma(
        "max-net-maxweight-layer",
        "The greatest size of an entry of each of its layers is 1.",
        f"{MAXIMUM}; k in 1..depth(M) => maxweight(M, k) == 1",
        """proof
        use max-net-shape
        have biases: abs(bias(M, k)[i]) <= 1 for i in 0..width(M, k)-1 by max-net-bias
        have weights: abs(matrix(M, k)[i, j]) <= 1 for i in 0..width(M, k)-1 for j in 0..width(M, k - 1)-1
            by max-net-entries
        have maxweight(M, k) <= 1 by maxweight-entries at P := M; M := 1, biases, weights
        qed by max-net-entries at i := 0; j := 0, weight-bound at C := M; i := 0; j := 0
        """,
    ),
    Lemma(
        "max-net-maxweights",
        "So it is for several layers.",
        f"{MAXIMUM}; a int >= 1; b int <= depth(M) => maxweight(M, a, b) == ind(a <= b)",
        """proof
        case b < a
            qed by maxweight-below at P := M; M := 0
        have each: maxweight(M, k) <= 1 for k in a..b by max-net-maxweight-layer
        have maxweight(M, a, b) <= 1 by maxweight-below at P := M; M := 1, each
        qed by max-net-maxweight-layer at k := a, maxweight-above at P := M; k := a
        """,
    ),
    Lemma(
        "max-net-maxweight",
        "So it is for the whole network.",
        f"{MAXIMUM} => maxweight(M) == 1",
        "proof\nuse max-net-shape\nqed by max-net-maxweights at a := 1; b := depth(M)",
    ),
    *(
        Lemma(
            f"max-net-{parity}",
            f"Its recursion, for an {parity} number of inputs.",
            f"d int >= 2 => max_net({size}) == compose(max_net(d), {halving})",
            f"""proof
            set H := {halving}
            have own: H == {halving} by H
            have halving: H == _halving({size}) by own
            use same: max-net-step at d := {size}
            rewrite ceil(({size})/2) == d
            rewrite {halving} == H by own
            qed by same
            """,
        )
        for parity, size, halving in [
            ("even", "2*d", "_pairs(d)"),
            ("odd", "2*d - 1", "parallel(_pairs(d - 1), identity_net(1))"),
        ]
    ),
    Lemma(
        "max-net-width-bound",
        "Its widths shrink by halves.",
        f"{MAXIMUM}; i int >= 1 => width(M, i) <= 3*ceil(d/2^i)",
    ),
    Lemma(
        "max-net-first-layer",
        "Each neuron of its first layer reads one pair of inputs.",
        f"{MAXIMUM}; i in 0..width(M, 1)-1; j in 0..d-1 => abs(matrix(M, 1)[i, j]) <= ind(floor(i/3) == floor(j/2))",
        """proof
        use max-net-shape
        have i < d + ceil(d/2)
        case d < 3
            rewrite d == 2
            have floor(i/3) == 0; floor(j/2) == 0
            qed by max-net-entries at d := 2; k := 1
        use max-net-shape at d := ceil(d/2)
        use halving-exists
        set H := _halving(d)
        have halving: H == _halving(d) by H
        use halving-shape
        use same: max-net-step
        have matrix(M, 1)[i, j] == matrix(H, 1)[i, j]
            rewrite M == compose(max_net(ceil(d/2)), H) by only same
        use halving-first-layer
        """,
    ),
    Lemma(
        "one-place",
        "A number stands at most once in a range.",
        "c int; n int >= 0 => sum(ind(j == c) for j in 0..n-1) <= ind(c < n)",
        "proof\ninduction before: n\ncase c < n\n  qed by before\ncase n < c\n  qed by before\nqed by before",
    ),
    Lemma(
        "sum-of-a-pair",
        "A sum that has at most two terms which are not 0.",
        "a, b function; n int >= 0; u int; B >= 0; all(abs(a(j)) <= ind(u == floor(j/2)) for j in 0..n-1); "
        "all(abs(b(j)) <= B for j in 0..n-1) => abs(sum(a(j)*b(j) for j in 0..n-1)) <= 2*B",
        """proof
        have pair: abs(a(j)) <= ind(u == floor(j/2)) for j in 0..n-1
        have size: abs(b(j)) <= B for j in 0..n-1
        have each: abs(a(j)) <= ind(j == 2*u) + ind(j == 2*u + 1) for j in 0..n-1
            case j < 2*u
                have floor(j/2) < u
                qed by pair(j)
            case 2*u + 1 < j
                have u < floor(j/2)
                qed by pair(j)
            case j <= 2*u
                qed by pair(j)
            qed by pair(j)
        have both: sum(abs(a(j)) for j in 0..n-1) <= sum(ind(j == 2*u) + ind(j == 2*u + 1) for j in 0..n-1) by each
        have two: sum(abs(a(j)) for j in 0..n-1) <= 2 by both, one-place at c := 2*u, one-place at c := 2*u + 1
        qed by two, size, hoelder-largest at m := 0; n := n - 1; M := B
        """,
    ),
    Lemma(
        "max-net-row",
        "So that layer at most doubles the maximum norm.",
        f"{MAXIMUM}; x in R^d; i in 0..width(M, 1)-1 "
        "=> abs(sum(matrix(M, 1)[i, j]*x[j] for j in 0..d-1)) <= 2*norminf(x)",
        """proof
        use max-net-shape
        have pair: abs(matrix(M, 1)[i, j]) <= ind(floor(i/3) == floor(j/2)) for j in 0..d-1 by max-net-first-layer
        have size: abs(x[j]) <= norminf(x) for j in 0..d-1
        use sum-of-a-pair at a(j) := matrix(M, 1)[i, j]; b(j) := x[j]; n := d; u := floor(i/3); B := norminf(x)
            by pair, size
        """,
    ),
]
LEMMAS = with_example(LEMMAS, d=3, H="_halving(3)", P="max_net(2)")
