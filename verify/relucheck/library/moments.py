"""Lemmas on the p-th norms of random variables. A hypothesis that bounds a norm also says that it exists."""

from relucheck.library.lemma import Lemma


def _norm(term: str, p: str = "p") -> str:
    return f"expect({term}^{p})^(1/{p})"


_PAIR = "X random; Y random"
_TRIPLE = f"{_PAIR}; S random; X >= 0; Y >= 0; 0 <= S <= X + Y; p >= 1"
_LARGEST = "max(X(k) for k in 0..n-1)"
_CONVEX = "(s + t)^(p - 1)*({}/s^(p - 1) + {}/t^(p - 1))"

LEMMAS = [
    Lemma("power-order", "A positive power keeps order.", "0 <= x <= y; p > 0 => x^p <= y^p"),
    Lemma("square-below", "A bound on a square.", "abs(x) <= c => x^2 <= c^2"),
    Lemma("root-below", "A bound on a root.", "p > 0; s >= 0; 0 <= m <= s^p => m^(1/p) <= s"),
    Lemma("power-below", "A bound from a root.", "p > 0; m >= 0; m^(1/p) <= s => s >= 0; m <= s^p"),
    Lemma("root-of-square", "A bound from a square.", "p > 0; m >= 0; s >= 0; m^(2/p) <= s^2 => m^(1/p) <= s"),
    Lemma(
        "power-above-tangent",
        "A power lies above its tangent at 1.",
        "x >= 0; s > 0; t > 0; p >= 1 => (1 - p)*s*t^p + p*x*t^(p - 1) <= x^p/s^(p - 1)",
    ),
    Lemma(
        "power-of-sum",
        "A power of a sum, by convexity with any weights.",
        f"x >= 0; y >= 0; 0 <= z <= x + y; s > 0; t > 0; p >= 1 => z^p <= {_CONVEX.format('x^p', 'y^p')}",
        [
            "cases z > 0",
            "use power-above-tangent at x := x; s := s; t := z/(s + t); p := p",
            "use power-above-tangent at x := y; s := t; t := z/(s + t); p := p",
        ],
    ),
    Lemma(
        "dominated-mean",
        "A variable between 0 and one that has a mean has a smaller mean.",
        f"{_PAIR}; 0 <= X <= Y; expect(Y) <= c => 0 <= expect(X) <= c",
    ),
    Lemma(
        "mean-of-multiple",
        "The mean of a multiple.",
        "X random; c >= 0; expect(X) <= s => expect(c*X) <= c*s",
    ),
    Lemma(
        "moment-order",
        "A smaller variable has a smaller p-th norm.",
        f"{_PAIR}; 0 <= X <= Y; p > 0; {_norm('Y')} <= s => {_norm('X')} <= s",
    ),
    Lemma(
        "lower-moment",
        "A bound on a norm holds for the lower ones too.",
        f"X random; X >= 0; 0 < p <= q; {_norm('X', 'q')} <= s => {_norm('X')} <= s",
        ["use lyapunov at X := X; p := p; q := q"],
    ),
    Lemma(
        "moment-from-norm",
        "A bound on the p-th norm, as one on the p-th moment.",
        f"X random; X >= 0; p > 0; {_norm('X')} <= s => s >= 0; 0 <= expect(X^p) <= s^p",
        ["lemma expect(X^p) >= 0", "use power-below at m := expect(X^p); p := p; s := s"],
    ),
    Lemma(
        "norm-from-moment",
        "A bound on the p-th norm, from a variable above the p-th power.",
        f"{_PAIR}; X >= 0; p > 0; s >= 0; X^p <= Y; expect(Y) <= s^p => {_norm('X')} <= s",
        ["use dominated-mean at X := X^p; Y := Y; c := s^p", "use root-below at m := expect(X^p); p := p; s := s"],
    ),
    Lemma(
        "root-of-norm",
        "The p-th norm of a root, from the norm of half that order.",
        "X random; X >= 0; p > 0; expect(X^(p/2))^(1/(p/2)) <= s => "
        "expect(X^(p/2))^(1/p) >= 0; (expect(X^(p/2))^(1/p))^2 <= s",
        """proof
        have expect(X^(p/2)) >= 0
        case expect(X^(p/2)) == 0
        have expect(X^(p/2)) > 0
        """,
    ),
    Lemma(
        "minkowski-means",
        "Minkowski's inequality for random variables, with positive bounds on the norms.",
        f"{_TRIPLE}; s > 0; t > 0; {_norm('X')} <= s; {_norm('Y')} <= t => {_norm('S')} <= s + t",
        f"""proof
        let B := {_CONVEX.format("X^p", "Y^p")}
        use moment-from-norm at X := X; s := s
        use moment-from-norm at X := Y; s := t
        have expect(B) <= (s + t)^p
        have above: S^p <= B
            outcome
            qed by power-of-sum at x := X; y := Y; z := S
        qed by above, norm-from-moment at X := S; Y := B; s := s + t
        """,
    ),
    Lemma(
        "moment-of-multiple",
        "The p-th norm of a variable below a multiple of another.",
        f"{_PAIR}; Y >= 0; c > 0; 0 <= X <= c*Y; p > 0; {_norm('Y')} <= s => {_norm('X')} <= c*s",
        """proof
        use moment-from-norm at X := Y
        have X^p <= c^p*Y^p
        qed by norm-from-moment at Y := c^p*Y^p; s := c*s
        """,
    ),
    Lemma(
        "moment-of-shift",
        "The p-th norm of a variable below a constant plus another.",
        f"{_PAIR}; Y >= 0; c >= 0; 0 <= X <= c + Y; p >= 1; s > 0; {_norm('Y')} <= s => {_norm('X')} <= c + s",
        """proof
        case c == 0 by moment-order
        qed by minkowski-means at S := X; X := c; s := c; t := s
        """,
    ),
    Lemma(
        "moment-of-combination",
        "The norms, up to the p-th, of a variable below a constant plus multiples of two others.",
        f"{_PAIR}; S random; X >= 0; Y >= 0; S >= 0; a > 0; b > 0; c >= 0; S <= c + a*X + b*Y; p >= 1; 0 < q <= p; "
        f"s > 0; t > 0; {_norm('X')} <= s; {_norm('Y')} <= t => {_norm('S', 'q')} <= c + a*s + b*t",
        """proof
        use moment-of-multiple at X := a*X; Y := X; c := a
        use moment-of-multiple at X := b*Y; c := b; s := t
        use minkowski-means at S := a*X + b*Y; X := a*X; Y := b*Y; s := a*s; t := b*t
        use moment-of-shift at X := S; Y := a*X + b*Y; s := a*s + b*t
        qed by lower-moment at X := S; p := q; q := p; s := c + a*s + b*t
        """,
    ),
    Lemma(
        "bias-variance",
        "If the noise Y - F is orthogonal to X, the squared errors of X against Y and against F differ by a constant.",
        f"{_PAIR}; F random; X in [a, b]; Y in [a, b]; F in [a, b]; expect(X*(Y - F)) == 0 => "
        "expect((X - Y)^2) == expect((X - F)^2) + expect(Y^2 - F^2)",
    ),
    Lemma(
        "bounded-distance",
        "The mean squared distance between two variables in one interval.",
        f"{_PAIR}; X in [a, b]; Y in [a, b] => expect((X - Y)^2) >= 0; expect((X - Y)^2) <= (b - a)^2",
    ),
    Lemma(
        "moment-of-maximum",
        "The p-th norm of a maximum of n variables is at most n^(1/p) times the greatest of their norms.",
        f"X random function; n int >= 1; p > 0; all(X(k) >= 0 for k in 0..n-1); "
        f"all({_norm('X(k)')} <= s for k in 0..n-1) => {_LARGEST} >= 0; {_norm(_LARGEST)} <= n^(1/p)*s",
        f"""proof
        have signs: X(k) >= 0 for k in 0..n-1
        have s >= 0 by signs(0), moment-from-norm at X := X(0)
        have each: expect(X(k)^p) <= s^p for k in 0..n-1 by signs(k), moment-from-norm at X := X(k)
        have total: expect(sum(X(k)^p for k in 0..n-1)) <= (n^(1/p)*s)^p by only each
            have expect(sum(X(k)^p for k in 0..n-1)) == sum(expect(X(k)^p) for k in 0..n-1)
            have sum(expect(X(k)^p) for k in 0..n-1) <= n*s^p
                qed by each, sum-below at a(k) := expect(X(k)^p); m := 0; n := n - 1; c := s^p
        have sign: {_LARGEST} >= 0 by only signs
        have above: {_LARGEST}^p <= sum(X(k)^p for k in 0..n-1) by only signs
            outcome
            obtain X(j) == {_LARGEST} for j in 0..n-1
            use signs(j)
            have X(j)^p <= sum(X(k)^p for k in 0..n-1)
                qed by signs, term-below-sum at a(k) := X(k)^p; m := 0; n := n - 1
        qed by only sign, above, total,
            norm-from-moment at X := {_LARGEST}; Y := sum(X(k)^p for k in 0..n-1); s := n^(1/p)*s
        """,
    ),
    Lemma(
        "equal-means",
        "Variables that are almost surely equal have the same mean.",
        f"{_PAIR}; X == Y; expect(Y) == expect(Y) => expect(X) == expect(Y)",
    ),
    Lemma(
        "sum-below",
        "A sum is at most the number of its terms times a bound on them.",
        "a function; m int; n int >= m; all(a(i) <= c for i in m..n) => sum(a(i) for i in m..n) <= (n - m + 1)*c",
    ),
    Lemma(
        "mean-difference",
        "The means of two close variables are close.",
        f"{_PAIR}; expect(X) >= 0; expect(Y) >= 0; abs(X - Y) <= c => abs(expect(X) - expect(Y)) <= c",
    ),
    Lemma(
        "average-difference",
        "The averages of two close lists are close.",
        "a, b function; n int >= 1; all(abs(a(i) - b(i)) <= c for i in 1..n) => "
        "abs(sum(a(i) for i in 1..n)/n - sum(b(i) for i in 1..n)/n) <= c",
    ),
    Lemma("larger-size", "A bound with a larger term.", "abs(r) <= s; x <= c + abs(r) => x <= c + s"),
    Lemma("larger-factor", "A bound with a larger factor.", "c >= 0; r <= s; x <= c*r => x <= c*s"),
]
