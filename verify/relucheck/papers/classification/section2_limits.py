"""Propositions 2.1 and 2.2 for every class, distribution and n, with explicit constants in the place of the limits.

A labelled point enters only through the errors that the sets make on it, so one real number `X(i)` can stand for it.
The sets are numbered from 1 to N, and the Bayes set has the number 0. G is any minimiser, and h a good set.
"""

from relucheck import Section
from relucheck.papers.classification.examples import certain

section = Section("Propositions 2.1 and 2.2: the limits", mark="derived")

for id in ("prop-2.1", "prop-2.2"):
    section.result(id, items="limit", assumes="Every set in the class is measurable.")

EACH = "for g in 1..N for i in 1..n"
LOSSES = "all(0 <= loss(g, x) <= 1 for g in Z for x in R)"
MEANS = (
    "all(expect(loss(g, X(i)) - loss(0, X(i))) == d_f(g) and expect(abs(loss(g, X(i)) - loss(0, X(i)))) == d_Delta(g) "
    f"{EACH})"
)
RANGES = "all(0 <= d_f(g) and 0 <= d_Delta(g) <= 1 for g in 1..N)"
SAMPLE = (
    "n, N int >= 1; loss, d_f, d_Delta function; X random function; independent(X(i) for i in 1..n); "
    f"{LOSSES}; {MEANS}; {RANGES}; h in 1..N"
)
MINIMISER = "G random; G in 1..N; sum(loss(G, X(i)) for i in 1..n) <= sum(loss(h, X(i)) for i in 1..n)"
"""All that the proofs need of a minimiser is that it makes no more errors than h."""
NOISE = "all(c_1*d_Delta(g)^kappa <= d_f(g) for g in 1..N)"
VARIANCES = "all(l*(d_Delta(g) + d_Delta(h)) <= d_f(g)/2 + b for g in 1..N)"
EXAMPLE = {"N": 1, "h": 1, "loss": "g, x -> min(1, abs(g))", "d_f": "g -> 1", "d_Delta": "g -> 1"}
EXAMPLE |= certain(X=0, G=1)
"""One set, which is wrong at every point."""
NAMED = f"""have losses: {LOSSES}
    have means: {MEANS}
    have ranges: {RANGES}"""

section.claim(
    "erm/dominated",
    "X, Y random; 0 <= X; X <= Y; expect(Y) <= b => expect(X) <= b",
    says="A variable below one that has a mean has a mean too.",
    hints="proof\nqed",
    control=("expect(X) <= b", "expect(X) < b"),
)
section.claim(
    "erm/total",
    "N int >= 1; Y random function; all(expect(Y(g)) <= 1 for g in 1..N) => expect(sum(Y(g) for g in 1..N)) <= N",
    says="This takes the place of a union bound.",
    hints="proof\nqed",
    control=("<= N", "<= 1"),
)
section.claim(
    "erm/point",
    "U, V, W random; U in [0, 1]; V in [0, 1]; W in [0, 1]; 0 < l <= 1 "
    "=> expect(exp(l*(U - V))) <= exp(l*(expect(U - W) - expect(V - W)) "
    "+ l^2*(expect(abs(U - W)) + expect(abs(V - W))))",
    says="`U` and `V` are the losses of two sets at one point, and `W` is that of the Bayes set.",
    hints="""proof
    have pointwise: exp(l*(U - V)) <= 1 + l*(U - W) - l*(V - W) + l^2*abs(U - W) + l^2*abs(V - W)
        outcome
        have taylor: exp(t) <= 1 + t + t^2 for t in [-1, 1]
        have first: exp(l*(U - V)) <= 1 + l*(U - V) + l^2*(U - V)^2 by taylor(l*(U - V))
        have (U - V)^2 <= abs(U - V) <= abs(U - W) + abs(V - W)
        have second: l^2*(U - V)^2 <= l^2*(abs(U - W) + abs(V - W))
        qed by first, second
    let y := l*(expect(U - W) - expect(V - W)) + l^2*(expect(abs(U - W)) + expect(abs(V - W)))
    have expect(exp(l*(U - V))) <= 1 + y by pointwise
    use exp-increment at x := 0; y := y
    """,
    control=("+ l^2*(", "+ 0*("),
)
section.claim(
    "erm/pair",
    f"{SAMPLE}; j in 1..N; 0 < l <= 1; l*(d_Delta(j) + d_Delta(h)) <= d_f(j)/2 + b "
    "=> expect(exp(sum(l*(loss(h, X(i)) - loss(j, X(i)) + d_f(j)/2 - d_f(h) - b) for i in 1..n))) <= 1",
    says="A set `j` seldom makes fewer errors than `h` if its excess risk is larger.",
    hints=f"""proof
    {NAMED}
    let s := d_f(j)/2 - d_f(h) - b
    have each: expect(exp(l*(loss(h, X(i)) - loss(j, X(i)) + s))) <= exp(0) for i in 1..n
        have bounded: loss(h, X(i)) in [0, 1]; loss(j, X(i)) in [0, 1]; loss(0, X(i)) in [0, 1]
            by losses
        have one: expect(exp(l*(loss(h, X(i)) - loss(j, X(i)))))
            <= exp(l*(d_f(h) - d_f(j)) + l^2*(d_Delta(h) + d_Delta(j))) by bounded, means(h, i), means(j, i),
            erm/point at U := loss(h, X(i)); V := loss(j, X(i)); W := loss(0, X(i))
        have two: exp(l*(d_f(h) - d_f(j)) + l^2*(d_Delta(h) + d_Delta(j))) <= exp(-l*s)
        have three: expect(exp(l*(loss(h, X(i)) - loss(j, X(i))))) <= exp(-l*s) by one, two
        qed by three
    use independent-mgf at f(i, x) := l*(loss(h, x) - loss(j, x) + s); c(i) := 0; m := 1; k := n; a := 1; b := n by each
    """,
    uses="erm/point",
    example=EXAMPLE | {"n": 1, "j": 1, "l": 1, "b": "3/2"} | certain(X=0),
    control=("- d_f(h) - b)", "- d_f(h) + b)"),
)
section.claim(
    "erm/oracle",
    f"{SAMPLE}; {MINIMISER}; 0 < l <= 1; {VARIANCES} => expect(exp(n*l*(d_f(G)/2 - d_f(h) - b))) <= N",
    says="An oracle inequality, from which both propositions follow.",
    hints=f"""proof
    {NAMED}
    have variances: {VARIANCES}
    let S(g) := sum(l*(loss(h, X(i)) - loss(g, X(i)) + d_f(g)/2 - d_f(h) - b) for i in 1..n)
    have each: expect(exp(S(g))) <= 1 for g in 1..N by variances(g), erm/pair at j := g
    have total: expect(sum(exp(S(g)) for g in 1..N)) <= N by each, erm/total at Y(g) := exp(S(g))
    have below: exp(n*l*(d_f(G)/2 - d_f(h) - b)) <= sum(exp(S(g)) for g in 1..N)
        outcome
        have n*l*(d_f(G)/2 - d_f(h) - b) <= S(G)
        use term-below-sum at a(g) := exp(S(g)); m := 1; n := N; j := G
    use erm/dominated at X := exp(n*l*(d_f(G)/2 - d_f(h) - b)); Y := sum(exp(S(g)) for g in 1..N); b := N
        by total, below
    """,
    uses=["erm/pair", "erm/total", "erm/dominated"],
    example=EXAMPLE | {"n": 1, "l": 1, "b": "3/2"},
    control=("- d_f(h) - b)", "- d_f(h) + b)"),
)
section.claim(
    "erm/moment",
    "U, V random; U >= 0; p >= 1; a > 0; 0 < c <= s; N >= 1; expect(exp(V)) <= N; s*(U/a - B) <= V - ln(N) "
    "=> expect(U^p) <= 2*(a*p/c)^p*exp(c*B)",
    says="An exponential moment bounds each other moment.",
    hints="""proof
    set K := (a*p/c)^p*exp(c*B)
    have K > 0 by K
    have pointwise: U^p <= K + K/N*exp(V)
        outcome
        use exp-increment at x := 0; y := c*U/(a*p)
        have U <= a*p/c*exp(c*U/(a*p))
        have first: U^p <= (a*p/c*exp(c*U/(a*p)))^p
        have second: (a*p/c*exp(c*U/(a*p)))^p == K*exp(c*(U/a - B)) by K
        have third: exp(c*(U/a - B)) <= 1 + exp(V)/N
            case U/a - B <= 0
                have c*(U/a - B) <= 0
            have c*(U/a - B) <= V - ln(N)
            have exp(c*(U/a - B)) <= exp(V - ln(N))
        have fourth: K*exp(c*(U/a - B)) <= K*(1 + exp(V)/N) by only third
        qed by first, second, fourth
    have expect(K + K/N*exp(V)) <= 2*K
    have expect(U^p) <= 2*K by erm/dominated at X := U^p; Y := K + K/N*exp(V); b := 2*K, pointwise
    """,
    uses="erm/dominated",
    control=("2*(a*p/c)^p", "(a*p/c)^p/9"),
)

CONSTANTS = "c_2 >= 0; c_3 >= 0; rho > 0; p >= 1; tau >= 1"
NOISY = "kappa >= 1; 0 < c_1 <= 1; D := 2*kappa + rho - 1"
"""The noise condition with some constant implies that with any smaller one, so c_1 <= 1 is no restriction."""
BOUND = "C(a) := 2*(2*a*p/c_1)^p*exp(c_1*(3*c_2/2 + 2 + 2*c_3/c_1)/2)"
MOMENTS = "expect((tau^kappa*d_f(G))^p) <= C(2); expect((tau*d_Delta(G))^p) <= C(2/c_1)"

section.claim(
    "prop-2.1/tangent",
    "kappa >= 1; c_1 > 0; t > 0; v >= 0; c_1*v^kappa <= u => c_1*t^kappa*v/t <= c_1*t^kappa + u",
    says="The noise condition bounds the wrong mass `v` by an affine function of the excess risk `u`.",
    hints="""proof
    case v <= t
        have c_1*t^kappa*v/t <= c_1*t^kappa
        have 0 <= c_1*v^kappa
    have t^(kappa - 1) <= v^(kappa - 1)
    have c_1*t^kappa*v/t <= c_1*v^kappa
    """,
    control=("<= c_1*t^kappa + u", "<= u"),
)
section.claim(
    "prop-2.1/balance",
    "kappa >= 1; rho > 0; D := 2*kappa + rho - 1; n >= 1; 1 <= tau <= n^(1/D) "
    "=> 1 <= n^(rho/D) <= n*tau/(tau^kappa)^2; tau <= tau^kappa",
    says="Up to `tau == n^(1/D)`, the exponent outweighs the logarithm of the number of sets.",
    hints="""proof
    have tau^(2*kappa - 1) <= (n^(1/D))^(2*kappa - 1)
    have n^(rho/D)*(n^(1/D))^(2*kappa - 1) == n
    have n^(rho/D)*tau^(2*kappa - 1) <= n
    have tau^(2*kappa - 1) == (tau^kappa)^2/tau
    """,
    control=("tau <= n^(1/D)", "tau <= n"),
)
section.claim(
    "prop-2.1/limit",
    f"{SAMPLE}; {MINIMISER}; {CONSTANTS}; {NOISY}; {NOISE}; tau <= n^(1/D); d_f(h) <= c_2/tau^kappa; "
    f"ln(N) <= c_3*n^(rho/D); {BOUND} => {MOMENTS}",
    says="If the class has a set `h` near the Bayes set and is not too large, each moment of `tau^kappa*d_f` and of "
    "`tau*d_Delta` has a bound that depends on neither `n` nor the distribution.",
    hints=f"""proof
    {NAMED}
    have noise: {NOISE}
    use balance: prop-2.1/balance
    set q := tau^kappa
    set r := n^(rho/D)
    have tau <= q; 1 <= r <= n*tau/q^2 by only balance, q, r
    have d_f(h) <= c_2/q; ln(N) <= c_3*r by q, r
    let l := c_1*tau/(2*q); b := d_f(h)/2 + c_1/q; s := n*l/q; B := 3*c_2/2 + 2 + 2*c_3/c_1
    let V := n*l*(d_f(G)/2 - d_f(h) - b)
    have tangent: c_1*tau/q*d_Delta(g) <= c_1/q + d_f(g) for g in 1..N
        have (1/tau)^kappa == 1/q by only q
        qed by only noise(g), ranges(g), prop-2.1/tangent at t := 1/tau; v := d_Delta(g); u := d_f(g)
    have variances: l*(d_Delta(g) + d_Delta(h)) <= d_f(g)/2 + b for g in 1..N by only tangent(g), tangent(h)
    use oracle: erm/oracle at l := l; b := b by variances
    have large: c_1/2 <= c_1*r/2 <= s by only
    have slack: ln(N) + s*(q*(d_f(h) + b) + 1/2) <= s*B
        have one: ln(N) <= s*2*c_3/c_1 by only large
        have two: q*(d_f(h) + b) + 1/2 <= 3*c_2/2 + 2
        have three: s*(q*(d_f(h) + b) + 1/2) <= s*(3*c_2/2 + 2) by only two, large
        qed by only one, three
    have first: expect((q*d_f(G))^p) <= C(2)
        have signs: q*d_f(G) >= 0
            outcome
            qed by only ranges(G)
        have below: s*(q*d_f(G)/2 - B) <= V - ln(N)
            outcome
            qed by only slack, large
        use erm/moment at U := q*d_f(G); V := V; a := 2; c := c_1/2; s := s; B := B by oracle, large, signs, below
    have second: expect((tau*d_Delta(G))^p) <= C(2/c_1)
        have signs: tau*d_Delta(G) >= 0
            outcome
            qed by only ranges(G)
        have below: s*(tau*d_Delta(G)/(2/c_1) - B) <= V - ln(N)
            outcome
            have one: c_1*tau*d_Delta(G) <= 1 + q*d_f(G) by only tangent(G)
            have two: s*c_1*tau*d_Delta(G) <= s*(1 + q*d_f(G)) by only one, large
            qed by only slack, two
        use erm/moment at U := tau*d_Delta(G); V := V; a := 2/c_1; c := c_1/2; s := s; B := B
                by oracle, large, signs, below
    rewrite tau^kappa == q by only q
    qed by only first, second
    """,
    uses=["erm/oracle", "erm/moment", "prop-2.1/tangent", "prop-2.1/balance"],
    example=EXAMPLE | {"n": 625, "tau": 25, "kappa": 1, "rho": 1, "c_1": 1, "c_2": 25, "p": 1, "c_3": 0},
    control=("3*c_2/2 + ", ""),
    mark="recalled",
)
section.claim(
    "prop-2.2/limit",
    f"{SAMPLE}; {MINIMISER}; {CONSTANTS}; tau <= n^(1/(rho + 2)); d_f(h) <= c_2/tau; ln(N) <= c_3*n^(rho/(rho + 2)) "
    "=> expect((tau*d_f(G))^p) <= 2*(2*p)^p*exp(c_2 + c_3 + 2)",
    says="Without the noise condition, each moment of `tau*d_f` has such a bound, for `tau` up to `n^(1/(rho + 2))`.",
    hints=f"""proof
    {NAMED}
    set r := n^(rho/(rho + 2))
    let s := n/tau^2; B := c_2 + c_3 + 2; V := n/tau*(d_f(G)/2 - d_f(h) - 2/tau)
    have 1 <= r <= s
        have one: tau^2 <= (n^(1/(rho + 2)))^2 by only
        have two: r*(n^(1/(rho + 2)))^2 == n; 1 <= r by only r
        qed by only one, two
    have ln(N) <= c_3*r by only r
    have variances: 1/tau*(d_Delta(g) + d_Delta(h)) <= d_f(g)/2 + 2/tau for g in 1..N by only ranges(g), ranges(h)
    use oracle: erm/oracle at l := 1/tau; b := 2/tau by variances
    have signs: tau*d_f(G) >= 0
        outcome
        qed by only ranges(G)
    have below: s*(tau*d_f(G)/2 - B) <= V - ln(N)
        outcome
        have one: ln(N) <= c_3*s by only
        have two: n/tau*d_f(h) <= c_2*s
        qed by only one, two
    use erm/moment at U := tau*d_f(G); V := V; a := 2; c := 1; s := s; B := B by oracle, signs, below
    """,
    uses=["erm/oracle", "erm/moment"],
    example=EXAMPLE | {"n": 27, "tau": 3, "rho": 1, "c_2": 3, "p": 1, "c_3": 0},
    control=("2*(2*p)^p*exp(c_2 + c_3 + 2)", "(2*p)^p*exp(c_3)"),
    mark="recalled",
)
