"""The parabola and Mult_m, from which Schmidt-Hieber's networks are built, for every m."""

import relunet as rn
from relucheck import Section, graph
from relucheck.papers.classification.examples import ON_GRID
from relucheck.papers.classification.networks import MULT, PARABOLA, TEETH

section = Section("Theorem B.4: the network that multiplies", mark="derived")

section.claim(
    "thm-b.4/mult/weights",
    f"{MULT} => Mult(m) == N; max(arch(N)) == 6; {ON_GRID}",
    says="The definition of Mult has the weights of `mult`. They lie on the grid `2^-c`, for `c == 2*m + 1`.",
    over={"m": [1, 2, 3, 8]},
    given=lambda m: {"N": rn.mult(m), "c": 2 * m + 1},
    control=("w*2^c", "w*2^(c - 1)"),
)
section.claim(
    "thm-b.4/parabola/weights",
    f"{PARABOLA} => Parabola(m) == N",
    says="The definition of the parabola has the weights of `parabola`.",
    over={"m": [1, 2, 3, 8]},
    given=lambda m: {"N": rn.parabola(m)},
    control=("Parabola(m) ==", "Parabola(m + 1) =="),
)
section.claim(
    "thm-b.4/teeth/shape",
    f"{TEETH}; j int >= 1 => depth(T(j)) == j; inputs(T(j)) == 3; outputs(T(j)) == 3",
    says="Each tooth takes one layer.",
    hints="proof\nqed",
    control=("depth(T(j))", "hidden(T(j))"),
)
section.claim(
    "thm-b.4/teeth/invariant",
    f"{TEETH}; j int >= 1; p, q real; z >= 0; 0 <= p - q <= 1/4; y := T(j)(p, q, z); r := y[0] - y[1] "
    "=> 0 <= r <= 1/4^j; y[2] >= 0; y[2] + 2*r - 4^j*r^2 == z + 2*(p - q) - 4*(p - q)^2",
    says="The last tooth `r` tells exactly what the sum lacks.",
    hints="""proof
    have ends: depth(T(i)) == i; inputs(T(i)) == 3; outputs(T(i)) == 3 for i in 1..inf
    have step: T(i + 1) == compose(Fold(i + 1), T(i)) for i in 1..inf
    induction before: j
    use next: ends(j + 1)
    rewrite T(j + 1) == compose(Fold(j + 1), T(j)) by only step(j)
    have fold: 0 <= relu(t/2) - relu(t - 2/4^(j + 1)) <= 1/4^(j + 1);
            2*(relu(t/2) - relu(t - 2/4^(j + 1))) - 4^(j + 1)*(relu(t/2) - relu(t - 2/4^(j + 1)))^2 == t - 4^j*t^2
            for t in [0, 1/4^j] by only
    qed by only before, ends(j), next, fold(r)
    """,
    control=("4^j*r^2", "2^j*r^2"),
)
section.claim(
    "thm-b.4/teeth",
    f"{TEETH}; j int >= 1; t in [0, 1]; z >= 0; y := Total(j)(t/2, relu(t - 1/2), z) "
    "=> y >= 0; 0 <= z + t*(1 - t) - y <= 4^(-j - 1)",
    says="The first `j` teeth add up to nearly `t*(1 - t)`.",
    hints="""proof
    use shape: thm-b.4/teeth/shape
    use known: thm-b.4/teeth/invariant at p := t/2; q := relu(t - 1/2)
    let own := T(j)(t/2, relu(t - 1/2), z)
    have gap: 0 <= r - 4^j*r^2 <= 4^(-j - 1) for r in [0, 1/4^j] by only
    have first: 2*(t/2 - relu(t - 1/2)) - 4*(t/2 - relu(t - 1/2))^2 == t*(1 - t) by only
    have value: y == own[0] - own[1] + own[2] by only shape
    qed by only known, first, value, gap(own[0] - own[1])
    """,
    uses=["thm-b.4/teeth/shape", "thm-b.4/teeth/invariant"],
    control=("<= 4^(-j - 1)", "< 4^(-j - 1)"),
)
section.claim(
    "thm-b.4/parabola",
    f"{PARABOLA}; m int >= 1; x in [0, 1] => 0 <= x*(1 - x) - Parabola(m)(x) <= 4^(-m - 1) <= 2^-m",
    says="The sum of `m` teeth lies below the parabola. The first bound is attained, and the second is the source's.",
    hints="""proof
    use shape: thm-b.4/teeth/shape at j := m
    use near: thm-b.4/teeth at j := m; t := x; z := 0
    have same: Parabola(m)(x) == Total(m)(x/2, relu(x - 1/2), 0) by only shape
    have loose: 4^(-m - 1) <= 2^-m by only
    qed by only near, same, loose
    """,
    uses=["thm-b.4/teeth/shape", "thm-b.4/teeth"],
    control=("<= 4^(-m - 1)", "< 4^(-m - 1)"),
    show=lambda: graph(rn.parabola(2), title="Two teeth"),
    mark="recalled",
)
section.claim(
    "thm-b.4/mult/value",
    f"{MULT}; m int >= 1; x, y in [0, 1]; F(t, z) := Total(m + 1)(t/2, relu(t - 1/2), z) "
    "=> Mult(m)(x, y) == relu(1 - relu(1 - relu(F((x - y + 1)/2, (x + y)/2)) + relu(F((x + y)/2, 1/4))))",
    says="Mult is the difference of two sums of teeth, brought into `[0, 1]`.",
    hints="""proof
    use shape: thm-b.4/teeth/shape at j := m + 1
    set N := Total(m + 1)
    have ends: inputs(N) == 3; outputs(N) == 1
        rewrite N == Total(m + 1) by only N
        qed by only shape
    rewrite Total(m + 1) == N by only N
    qed by only shape, ends
    """,
    uses="thm-b.4/teeth/shape",
    control=("2, 1/4)", "2, 0)"),
)
section.claim(
    "thm-b.4/mult",
    f"{MULT}; m int >= 1; x, y in [0, 1]; N := Mult(m) => abs(N(x, y) - x*y) <= 4^(-m - 2) <= 2^-m; 0 <= N(x, y) <= 1",
    says="Mult multiplies two numbers. The first bound is attained, and the second is the source's.",
    hints="""proof
    use value: thm-b.4/mult/value
    use one: thm-b.4/teeth at j := m + 1; t := (x - y + 1)/2; z := (x + y)/2
    use two: thm-b.4/teeth at j := m + 1; t := (x + y)/2; z := 1/4
    have loose: 4^(-m - 2) <= 2^-m; 0 <= x*y <= 1 by only
    qed by only value, one, two, loose
    """,
    uses=["thm-b.4/mult/value", "thm-b.4/teeth"],
    control=("<= 4^(-m - 2)", "< 4^(-m - 2)"),
    show=lambda: graph(rn.mult(2), title="The linear regions of Mult for m = 2"),
    mark="recalled",
)
section.claim(
    "thm-b.4/teeth/mirror",
    f"{TEETH}; j int >= 2; p, q, u, v, z, w real; 0 <= p - q <= 1/4; p - q + u - v == 1/4; "
    "a := T(j)(p, q, z); b := T(j)(u, v, w) => a[0] - a[1] == b[0] - b[1]",
    says="First teeth that add up to `1/4` lead to the same later teeth.",
    hints="""proof
    have ends: depth(T(i)) == i; inputs(T(i)) == 3; outputs(T(i)) == 3 for i in 1..inf
    have step: T(i + 1) == compose(Fold(i + 1), T(i)) for i in 1..inf
    induction before: j
    use next: ends(j + 1)
    rewrite T(j + 1) == compose(Fold(j + 1), T(j)) by only step(j)
    qed by only before, ends(j), next
    """,
    control=("j int >= 2", "j int >= 1"),
)
section.claim(
    "thm-b.4/mult/zero",
    f"{MULT}; m int >= 1; x, y in [0, 1]; x == 0 or y == 0 => Mult(m)(x, y) == 0",
    says="Mult is exactly 0 if a factor is.",
    hints="""proof
    let s := (x - y + 1)/2; t := (x + y)/2
    let a := T(m + 1)(s/2, relu(s - 1/2), t); b := T(m + 1)(t/2, relu(t - 1/2), 1/4)
    use shape: thm-b.4/teeth/shape at j := m + 1
    use value: thm-b.4/mult/value
    use one: thm-b.4/teeth/invariant at j := m + 1; p := s/2; q := relu(s - 1/2); z := t
    use two: thm-b.4/teeth/invariant at j := m + 1; p := t/2; q := relu(t - 1/2); z := 1/4
    use same: thm-b.4/teeth/mirror at j := m + 1; p := s/2; q := relu(s - 1/2); u := t/2; v := relu(t - 1/2); z := t;
        w := 1/4
    have start: t + 2*(s/2 - relu(s - 1/2)) - 4*(s/2 - relu(s - 1/2))^2
        == 1/4 + 2*(t/2 - relu(t - 1/2)) - 4*(t/2 - relu(t - 1/2))^2
    have square: 4^(m + 1)*(a[0] - a[1])^2 == 4^(m + 1)*(b[0] - b[1])^2 by only same
    have sums: a[2] == b[2] by only one, two, same, square, start
    have equal: Total(m + 1)(s/2, relu(s - 1/2), t) == Total(m + 1)(t/2, relu(t - 1/2), 1/4) by only shape, sums, same
    qed by only value, equal
    """,
    uses=["thm-b.4/teeth/shape", "thm-b.4/teeth/invariant", "thm-b.4/teeth/mirror", "thm-b.4/mult/value"],
    control=("x == 0 or y == 0 => Mult(m)(x, y) == 0", "x == 1 => Mult(m)(x, y) == x"),
    mark="recalled",
)
section.claim(
    "thm-b.4/mult/size",
    f"{MULT}; m int >= 1 => hidden(Mult(m)) == m + 4; nonzeros(Mult(m)) == 16*m + 25",
    says="Each unit of `m` costs one layer and 16 entries.",
    hints="proof\nqed",
    control=("16*m + 25", "16*m + 24"),
)
