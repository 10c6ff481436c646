"""The two results of Jentzen and Welti that Proposition 6.1 cites: random search, and the parts of the error."""

from relucheck import Control, Section
from relucheck.papers.overall_error import bounds as b
from relucheck.papers.overall_error import examples, setting
from relucheck.papers.overall_error.setting import (
    ARCHITECTURE,
    BOX,
    DATA,
    DISTANCE,
    ERROR,
    GAP,
    INPUTS,
    ITERATES,
    NET,
    STARTS,
    UNIFORM,
    WEIGHTS,
    without,
    written,
)

section = Section("Section 6.1: the cited results", mark="cited")
for topic in ("target", "training"):
    section.note(f"setting/{topic}", setting.NOTES[topic])

NEAREST = "min(distance(Theta(k, 0), star) for k in 1..K)"
SEARCH = "2*c*max(1, (p/P)^(1/P))/K^(1/P)"
written(
    section,
    "cited/I4",
    f"dim int >= 1; P int in 1..dim; K int >= 1; c > 0; p > 0; {ITERATES}; {UNIFORM}; star in {STARTS}; "
    f"distance(theta, phi) := {DISTANCE} => {NEAREST} >= 0; expect({NEAREST}^p)^(1/p) <= {SEARCH}",
    says="The nearest of `K` independent uniform points of a cube comes within about `K^(-1/P)` of any given point "
    "`star`, along the first `P` axes and in the p-th norm.",
    control=lambda text: Control(without(text, "separate", "uniform"), says="The starts are arbitrary."),
    example={"dim": 1, "P": 1, "K": 2, "c": 1, "p": 1, "star": [1]} | examples.certain(zeta=-1),
    proof=f"""
    have centre: -c <= star[i] <= c for i in 0..dim-1
    have range: 0 <= distance(Theta(k, 0), star) <= 2*c for k in 1..K
        outcome
        have abs(zeta(k, 0, i) - star[i]) <= 2*c for i in 0..P-1 by only starts(k, i), centre(i)
    have sign: {NEAREST} >= 0 by only range
    have size: {NEAREST} <= 2*c by only range(1)
    have balls: prob({NEAREST} > 2*c*r) <= exp(-K*r^P) for r in (0, 1)
        # A box around star, with the share r of the cube's side along each of the first P axes.
        let share(i) := 1 - (1 - r)*ind(i <= P - 1)
        set s := [star[i] - share(i)*(star[i] + c) for i in 0..dim-1]
        set t := [star[i] + share(i)*(c - star[i]) for i in 0..dim-1]
        have low: s in {STARTS} by only s, centre
        have high: t in {STARTS} by only t, centre
        have sides: relu(t[i] - s[i])/(2*c) == share(i) for i in 0..dim-1 by only s(i), t(i)
        have prod(relu(t[i] - s[i])/(2*c) for i in 0..dim-1) == prod(share(i) for i in 0..dim-1) by only sides
        ... == r^P by only first-factors at n := dim; m := P
        have hit: prob({BOX}) >= r^P for k in 1..K by low, high, uniform(s, t, k)
        use missed: all-miss at X(k) := ind({BOX}); q := r^P by low, high, hit, separate(s, t)
        have far: ind({NEAREST} > 2*c*r) <= prod(1 - ind({BOX}) for k in 1..K)
            outcome
            case {NEAREST} <= 2*c*r
                qed by product-nonnegative at a(k) := 1 - ind({BOX}); m := 1; n := K
            have outside: ind({BOX}) == 0 for k in 1..K
                case inside: {BOX}
                    have abs(zeta(k, 0, i) - star[i]) <= 2*c*r for i in 0..P-1 by only inside(i), s(i), t(i), centre(i)
                    have distance(Theta(k, 0), star) <= 2*c*r
                    have {NEAREST} <= distance(Theta(k, 0), star)
            qed by only outside, unit-factors at a(k) := 1 - ind({BOX}); m := 1; n := K
        qed by only far, missed,
            dominated-mean at X := ind({NEAREST} > 2*c*r); Y := prod(1 - ind({BOX}) for k in 1..K); c := exp(-K*r^P)
    qed by only sign, size, balls, moment-from-small-balls at X := {NEAREST}; h := 2*c
    """,
)

NUMBERS = f"{ARCHITECTURE}; {b.training('abs(a), abs(b)')}"
COMPARISON = f"close: all((net(star, x) - f(x))^2 <= best for x in {INPUTS})"
EXCESS = f"best + 2*{GAP}"
written(
    section,
    "cited/I5",
    f"{ARCHITECTURE}; M int >= 1; beta > 0; u real; v > u; a real; b > a; {NET}; {DATA}; {ERROR}; star in {WEIGHTS}; "
    f"{COMPARISON}; S random in {WEIGHTS}; T random in R^dim; better: empirical(S) <= empirical(T) => "
    f"error(S) >= 0; error(S) <= {EXCESS} + abs(empirical(T) - empirical(star))",
    says="(132): let the parameters `S` have at most the empirical risk of `T`. Almost surely their squared L2 error "
    "is at most the squared sup error `best` of any network `star`, plus twice the greatest gap between the risks, "
    "plus the difference of the empirical risks of `T` and `star`. The paper takes for `T` the iterate that makes this "
    "least.",
    control=lambda text: examples.weakened(without(text, "better"), "`S` may have a larger empirical risk than `T`."),
    example=examples.AFFINE
    | {"M": 1, "a": 0, "b": 1, "u": 0, "v": 1, "beta": 1, "f": 1, "best": 0, "star": [0, 1]}
    | {"error": examples.AFFINE_ERROR}
    | examples.certain(xi=0, Y=1, S=[0, 0], T=[0, 1]),
    proof=f"""
    let noise := expect(Y(1)^2 - f(X(1))^2); value(theta) := net(theta, X(1))
    have range: f(X(1)) in [u, v]
        outcome
        qed by only inputs(1), target(X(1))
    have split: risk(theta) == error(theta) + noise for theta in {WEIGHTS}
        qed by only range, labels(1), orthogonal(theta), errors(theta),
            bias-variance at X := value(theta); Y := Y(1); F := f(X(1)); a := u; b := v
    have signs: error(theta) >= 0 for theta in {WEIGHTS}
        qed by only errors(theta), mean-above at X := (value(theta) - f(X(1)))^2; c := 0
    have risks: 0 <= risk(theta) <= (v - u)^2 for theta in {WEIGHTS}
        qed by only labels(1), bounded-distance at X := value(theta); Y := Y(1); a := u; b := v
    have good: error(star) <= best
        use errors(star)
        have (value(star) - f(X(1)))^2 <= best
            outcome
            qed by only inputs(1), close(X(1))
        qed by mean-below at X := (value(star) - f(X(1)))^2; c := best
    have inside: S in {WEIGHTS}
    have sign: error(S) >= 0
        outcome
        qed by only inside, signs(S)
    have excess: error(S) <= {EXCESS} + empirical(S) - empirical(star)
        have risk(theta) >= 0 for theta in {WEIGHTS} by risks(theta)
        outcome
        have bounded: gap(theta) <= (v - u)^2 for theta in {WEIGHTS}
            use risks(theta)
            have each: abs(loss(theta, j) - risk(theta)) <= (v - u)^2 for j in 1..M
                have 0 <= loss(theta, j) <= (v - u)^2 by only labels(j)
            qed by each, average-difference at a(j) := loss(theta, j); b(j) := risk(theta); n := M; c := (v - u)^2
        use top: sup-on-cube at g(theta) := gap(theta); d := dim; a := -beta; b := beta; c := (v - u)^2 by bounded
        have anywhere: error(theta) <= {EXCESS} + empirical(theta) - empirical(star) for theta in {WEIGHTS}
            qed by only risks, top, top(theta), top(star), split(theta), split(star), good
        qed by only inside, risks, top, anywhere(S)
    have error(S) <= {EXCESS} + abs(empirical(T) - empirical(star))
        have {GAP} == {GAP} by only excess
        outcome
        have empirical(S) - empirical(star) <= abs(empirical(T) - empirical(star)) by better
        qed by excess, better
    """,
)
