"""Squares and products."""

import relunet as rn
from relucheck import Formula, Section, graph
from relucheck.papers.constructions.definitions import PRODUCT, SQUARING

section = Section("Squares and products from sawtooth functions")

ACCURACY = "m int >= 0; eps := 2^(-2*m - 2)"

section.claim(
    "squaring/weights",
    f"{PRODUCT} => Square(m) == N; Product(m, B) == P",
    says="The definitions that the next claims speak of have the weights of `squaring` and `product`.",
    over={"m": [0, 1, 2, 7], "B": [1, "5/2"]},
    given=lambda m, B: {"N": rn.squaring(m), "P": rn.product(m, B)},
    control=("Square(m) == N", "Square(m + 1) == N"),
)
section.claim(
    "squaring/shape",
    f"{SQUARING}; m int >= 0 => depth(Q(m)) == m + 1; inputs(Q(m)) == 1; outputs(Q(m)) == 2; "
    "all(width(Q(m), i) == 4 for i in 1..m)",
    says="Each step adds a hidden layer of four neurons.",
    hints="""proof
    have shape: depth(Q(r)) == r + 1; inputs(Q(r)) == 1; outputs(Q(r)) == 2 for r in 0..inf
    have step: Q(r + 1) == compose(Step(r + 1), Q(r)) for r in 0..inf
    have each: all(width(Q(r), i) == 4 for i in 1..r) for r in 0..inf
        induction before: r
            qed by only shape(0)
        fix i
        use next: shape(r + 1)
        rewrite Q(r + 1) == compose(Step(r + 1), Q(r)) by only step(r)
        case i <= r
            qed by only shape(r), before(i), next
        qed by only shape(r), next
    qed by only each(m), shape(m)
    """,
    control=("== 4", "== 3"),
)
section.claim(
    "squaring/size",
    f"{SQUARING}; m int >= 0; N := Square(m) => hidden(N) == m; all(width(N, i) == 4 for i in 1..m)",
    says="The squaring network has four neurons in each of `m` hidden layers.",
    hints="""proof
    use shape: squaring/shape
    have widths: width(N, i) == 4 for i in 1..m by only shape, shape(i)
    qed by only shape, widths
    """,
    uses="squaring/shape",
    control=("hidden(N) == m", "depth(N) == m"),
)
section.claim(
    "squaring/maxweight",
    f"{SQUARING}; m int >= 0 => maxweight(Square(m)) <= 4",
    says="Its weights stay bounded, since each new layer is made from the last one of the step before.",
    hints="""proof
    have ends: depth(Q(r)) == r + 1; inputs(Q(r)) == 1; outputs(Q(r)) == 2 for r in 0..inf
    have step: Q(r + 1) == compose(Step(r + 1), Q(r)) for r in 0..inf
    have small: 0 < 1/4^(r + 1) <= 1/4 for r in 0..inf by only
    have last: matrix(Q(r + 1), depth(Q(r + 1))) == matrix(Step(r + 1), 2); bias(Q(r + 1), depth(Q(r + 1))) == (0, 0)
            for r in 0..inf
        use next: ends(r + 1)
        rewrite Q(r + 1) == compose(Step(r + 1), Q(r)) by only step(r)
        qed by only ends(r), next
    have each: maxweight(Q(r + 1)) <= 4 for r in 0..inf
        induction before: r
        use next: ends((r + 1) + 1)
        rewrite Q((r + 1) + 1) == compose(Step(r + 2), Q(r + 1)) by only step(r + 1)
        qed by only before, last(r), ends(r + 1), next, small(r), small(r + 1)
    case m == 0
        rewrite m == 0 by only
        qed
    qed by only each(m - 1), last(m - 1), ends(m), small(m - 1)
    """,
    control=("<= 4", "< 4"),
)
section.claim(
    "squaring/invariant",
    f"{SQUARING}; m int >= 0; x in [0, 1]; y := Q(m)(x) "
    "=> 0 <= y[0] <= 1; y[1] - x^2 == (y[0] - y[0]^2)/4^m; y[1] <= x",
    says="The last sawtooth `y[0]` tells the error of the sum `y[1]` exactly.",
    hints="proof\nqed",
    control=("/4^m;", "/2^m;"),
)
section.claim(
    "squaring/error",
    f"{SQUARING}; {ACCURACY}; x in [0, 1] => 0 <= Square(m)(x) - x^2 <= eps; Square(m)(x) <= x",
    says="The squaring network lies above the parabola, by at most `eps`. That is attained.",
    hints="""proof
    use known: squaring/invariant
    have gap: 0 <= (t - t^2)/4^m <= eps for t in [0, 1] by only
    qed by only known, gap(Q(m)(x)[0])
    """,
    uses="squaring/invariant",
    control=("<= eps", "< eps"),
    show=lambda: graph(rn.squaring(2), target=Formula("x^2"), title="The squaring network for m = 2"),
)
section.claim(
    "product/size",
    f"{PRODUCT}; m int >= 0; B > 0; N := Product(m, B) => hidden(N) == m + 1; inputs(N) == 2; outputs(N) == 1; "
    "width(N, 1) == 4; all(width(N, i) == 8 for i in 2..m+1)",
    says="The product network takes two absolute values, and squares them.",
    hints="""proof
    use shape: squaring/shape
    have widths: width(N, i) == 8 for i in 2..m+1 by only shape, shape(i - 1)
    have others: hidden(N) == m + 1; inputs(N) == 2; outputs(N) == 1; width(N, 1) == 4 by only shape
    qed by only widths, others
    """,
    uses="squaring/shape",
    control=("hidden(N) == m + 1;", "hidden(N) == m;"),
)
section.claim(
    "product/error",
    f"{PRODUCT}; {ACCURACY}; B > 0; x, y in [-B, B]; N := Product(m, B) "
    "=> abs(N(x, y) - x*y) <= B^2*eps; abs(N(x, y)) <= B^2",
    says="The product network keeps this bound on a square, and attains it. Its values stay in the range of the "
    "product.",
    hints="""proof
    use shape: squaring/shape
    set E := Even(m)
    have ends: inputs(E) == 1; outputs(E) == 1
        rewrite E == Even(m) by only E
        qed by only shape
    have near: 0 <= E(t) - t^2 <= eps; E(t) <= 1 for t in [-1, 1]
        use own: squaring/error at x := relu(t) + relu(-t)
        rewrite E == Even(m) by only E
        qed by only own, shape
    let u := (x + y)/(2*B); v := (x - y)/(2*B)
    have value: N(x, y) == B^2*(E(u) - E(v))
        rewrite E == Even(m) by only E
        qed by only shape
    have close: abs(E(u) - E(v) - (u^2 - v^2)) <= eps; abs(E(u) - E(v)) <= 1 by only near(u), near(v)
    set w := E(u) - E(v)
    have scaled: abs(B^2*w - x*y) <= B^2*eps; abs(B^2*w) <= B^2
        have abs(w - x*y/B^2) <= eps; abs(w) <= 1 by only close, w
        qed by only
    have same: N(x, y) == B^2*w by only value, w
    qed by only same, scaled
    """,
    uses=["squaring/shape", "squaring/error"],
    control=("<= B^2*eps", "< B^2*eps"),
    show=lambda: graph(rn.product(2), (-1, 1), title="The linear regions of the product network for m = 2"),
)
section.claim(
    "product/zero",
    f"{PRODUCT}; m int >= 0; B > 0; x real; N := Product(m, B) => N(x, 0) == 0; N(0, x) == 0",
    says="The product network is exactly 0 if a factor is.",
    hints="proof\nuse shape: squaring/shape\nqed by only shape",
    uses="squaring/shape",
    control=("N(x, 0) == 0", "N(x, 1) == x"),
)
