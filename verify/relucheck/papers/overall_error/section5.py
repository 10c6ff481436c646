"""Section 5.1: the moments of sums of independent random variables, for every distribution."""

from relucheck import Section
from relucheck.papers.overall_error import bounds as b

section = Section("Section 5.1: Monte Carlo estimates")


def central(X: str, p: str = "p") -> str:
    return f"expect(abs({X} - expect({X}))^{p})"


def alike(p: str = "p") -> str:
    """Of identically distributed variables, the proofs need only that one central moment is the same."""
    return f"all({central('X(j)', p)} == {central('X(1)', p)} for j in 1..M)"


INDEPENDENT = "independent(X(j) for j in 1..M)"
FAMILY = f"M int >= 1; X random function; {INDEPENDENT}"
DEPENDENT = (f"; {INDEPENDENT}", "")
"""The control in which the variables may depend on each other."""
DEVIATION = "sum(X(j) for j in 1..M) - sum(expect(X(j)) for j in 1..M)"
SIGMA = f"sigma := {central('X(1)')}^(1/p)"

section.claim(
    "lemma-5.1/variances",
    f"{FAMILY}; all({central('X(j)', '2')} >= 0 for j in 1..M) => "
    f"expect(({DEVIATION})^2) == sum({central('X(j)', '2')} for j in 1..M)",
    says="(106): the variances of independent variables add up.",
    control=DEPENDENT,
    hints="""proof
    let S := sum(X(j) for j in 1..M); c := sum(expect(X(j)) for j in 1..M)
    have squares: expect(X(j)^2) >= 0 for j in 1..M
    have means: expect(S) == c by only squares
    use added: independent-variance at n := M by squares
    have centred: expect((S - c)^2) == variance(S)
        qed by only means, added, equal-means at X := (S - c)^2; Y := (S - expect(S))^2
    """,
)
section.claim(
    "lemma-5.1",
    f"{FAMILY}; {alike('2')} => expect(({DEVIATION})^2) == M*{central('X(1)', '2')}",
    says="The variance of a sum of `M` independent variables with one finite variance is `M` times that variance.",
    control=DEPENDENT,
    uses="lemma-5.1/variances",
    states="lemma-5.1/finite",
    hints=f"""proof
    use lemma-5.1/variances
    have sum({central("X(j)", "2")} for j in 1..M) == M*{central("X(1)", "2")}
    """,
)
section.claim(
    "lemma-5.1/infinite",
    f"{FAMILY}; expect(({DEVIATION})^2) <= s; t > 0 => expect(clip(X(1) - expect(X(1)), -t, t)^2) <= s",
    says="If the variance of a term is infinite, so is that of the sum. A finite one would bound the mean square of "
    "the centred term, wherever it is clipped, and the supremum of those means is the term's variance.",
    control=DEPENDENT,
    hints=f"""proof
    let Z(j) := X(j) - expect(X(j)); T := clip(Z(1), -t, t); S := {DEVIATION}
    have means: expect(X(j)) == expect(X(j)) for j in 1..M
    have expect(X(1)) == expect(X(1)) by means(1)
    have others: expect(T*Z(j)) == 0 for j in 2..M by means(j)
    have rest: expect(sum(T*Z(j) for j in 2..M)) == 0 by only others
    have own: expect(T^2) <= expect(T*Z(1))
    have split: T*S == T*Z(1) + sum(T*Z(j) for j in 2..M) by means
    have whole: expect(T*S) == expect(T*Z(1)) by only split, rest, own
    use product-of-squares at X := T; Y := S
    """,
)
section.assume(
    "cited/I8",
    "Rio's inequality (2009, Theorem 2.1) holds for sums of independent variables. For `p > 2`, the squared p-th norm "
    "of the centred sum is at most `p - 1` times the sum of those of its terms.",
    why="The paper cites it.",
    statement=f"{FAMILY}; p > 2; all({central('X(j)')} >= 0 for j in 1..M) => "
    f"expect(abs({DEVIATION})^p)^(2/p) <= (p - 1)*sum({central('X(j)')}^(2/p) for j in 1..M)",
    mark="cited",
)
section.claim(
    "lemma-5.2/bounded",
    f"{FAMILY}; p >= 2; all({central('X(j)')}^(1/p) <= sigma for j in 1..M) => "
    f"expect(abs({DEVIATION})^p)^(1/p) <= {b.LEMMA_5_2.total}",
    says="(106) and (109) together: for `p >= 2`, a common bound `sigma` on the centred p-th norms of the terms gives "
    "one on that of their sum.",
    control=DEPENDENT,
    uses=["lemma-5.1/variances", "cited/I8"],
    hints=f"""proof
    let error(j) := abs(X(j) - expect(X(j))); total := abs({DEVIATION}); bound := {b.LEMMA_5_2.total}
    have norms: expect(error(j)^p)^(1/p) <= sigma for j in 1..M
    have sigma >= 0 by only norms(1), moment-from-norm at X := error(1); s := sigma
    case p == 2
        have each: 0 <= expect(error(j)^2) <= sigma^2 for j in 1..M
            use lower-moment at X := error(j); p := 2; q := p; s := sigma by norms(j)
            qed by moment-from-norm at X := error(j); p := 2; s := sigma
        use lemma-5.1/variances by each
        use sum-below at a(j) := expect(error(j)^2); m := 1; n := M; c := sigma^2 by each
        use norm-from-moment at X := total; Y := ({DEVIATION})^2; p := 2; s := sqrt(M)*sigma
        have sqrt(M)*sigma <= bound by only
        qed by lower-moment at X := total; q := 2; s := sqrt(M)*sigma
    have signs: expect(error(j)^p) >= 0 for j in 1..M by only norms(j), moment-from-norm at X := error(j); s := sigma
    have squares: expect(error(j)^p)^(2/p) <= sigma^2 for j in 1..M by only norms(j), signs(j)
    use cited/I8 by signs
    use sum-below at a(j) := expect(error(j)^p)^(2/p); m := 1; n := M; c := sigma^2 by squares
    qed by root-of-square at m := expect(total^p); s := bound
    """,
)
section.claim(
    "lemma-5.2",
    f"{FAMILY}; p > 2; {alike()}; {SIGMA} => expect(abs({DEVIATION})^p)^(1/p) <= {b.LEMMA_5_2.total}",
    says="For `p > 2`, the centred p-th norm of a sum of `M` independent variables is at most `sqrt(M*(p - 1))` times "
    "their common one.",
    control=DEPENDENT,
    uses="lemma-5.2/bounded",
    hints=f"""proof
    have same: {central("X(j)")} == {central("X(1)")} for j in 1..M
    have norms: {central("X(j)")}^(1/p) <= sigma for j in 1..M by same(j)
    qed by norms, lemma-5.2/bounded at sigma := sigma
    """,
)
MEAN_ERROR = "abs(sum(X(j) for j in 1..M)/M - sum(expect(X(j)) for j in 1..M)/M)"
section.claim(
    "cor-5.3",
    f"{FAMILY}; p >= 2; {alike()}; {SIGMA} => expect({MEAN_ERROR}^p)^(1/p) <= {b.COR_5_3.total}",
    says="For `p >= 2`, the error of their mean is at most `sqrt((p - 1)/M)` times that common norm.",
    control=DEPENDENT,
    uses="lemma-5.2/bounded",
    hints=f"""proof
    have same: {central("X(j)")} == {central("X(1)")} for j in 1..M
    have norms: {central("X(j)")}^(1/p) <= sigma for j in 1..M by same(j)
    use same(1)
    use lemma-5.2/bounded at sigma := sigma by norms
    qed by moment-of-multiple at X := {MEAN_ERROR}; Y := abs({DEVIATION}); c := 1/M; s := {b.LEMMA_5_2.total}
    """,
)
section.claim(
    "lemma-5.4",
    f"p >= 2; Y random; Y in [0, 1] => {central('Y')} <= {b.LEMMA_5_4.total}",
    says="On `[0, 1]`, central moments are at most `1/4` from `p == 2` on.",
    control=("<=", "<"),
    hints="""proof
    have 0 <= expect(Y) <= 1
    have abs(Y - expect(Y))^p <= (Y - expect(Y))^2
    use bounded-variance at X := Y; a := 0; b := 1
    qed by dominated-mean at X := abs(Y - expect(Y))^p; Y := (Y - expect(Y))^2; c := 1/4
    """,
)
section.claim(
    "cor-5.5",
    f"D > 0; p >= 2; Y random; Y in [0, D] => {central('Y')}^(1/p) <= {b.COR_5_5.total}",
    says="On `[0, D]`, the centred p-th norm is at most `4^(-1/p)*D`.",
    control=("4^", "5^"),
    uses="lemma-5.4",
    hints="""proof
    let scaled := abs(Y/D - expect(Y/D))
    have 0 <= expect(Y) <= D
    have expect(Y/D) == expect(Y)/D
    use lemma-5.4 at Y := Y/D
    use norm-from-moment at X := scaled; Y := scaled^p; s := 4^(-1/p)
    qed by moment-of-multiple at X := abs(Y - expect(Y)); Y := scaled; c := D; s := 4^(-1/p)
    """,
)
