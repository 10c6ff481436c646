"""Lemmas on grids, and on the approximation of Lipschitz functions."""

from relucheck.library.lemma import Lemma

_DIGIT = "digit(k, i) := floor(k/n^i) - n*floor(k/n^(i + 1))"
_GRID = f"n int >= 1; a < b; {_DIGIT}; z(k, i) := a + (digit(k, i) + 1/2)*(b - a)/n"
_ON_LINE = "all(abs(f(x) - f(y)) <= L*abs(x - y) for x in [a, b] for y in [a, b])"
_ON_CUBE = "all(abs(f(x) - f(y)) <= L*norm1(x - y) for x in [a, b]^d for y in [a, b]^d)"
_NODES = (
    f"a < b; L >= 0; f function; {_ON_LINE}; K int >= 1; r(k) := a + k*(b - a)/K; "
    "slope(k) := ind(1 <= k <= K)*(f(r(k)) - f(r(k - 1)))*K/(b - a)"
)

LEMMAS = [
    Lemma(
        "digit-range",
        "The digits of a number in base n lie between 0 and n - 1.",
        f"n int >= 1; k int; i int >= 0; {_DIGIT} => 0 <= digit(k, i) <= n - 1",
        """proof
        set t := k/n^i
        have quotient: k/n^(i + 1) == t/n by t
        have n*floor(t/n) <= t < n*floor(t/n) + n
        have n*floor(t/n) <= floor(t) <= n*floor(t/n) + n - 1
        have floor(k/n^i) == floor(t) by t
        have floor(k/n^(i + 1)) == floor(t/n) by quotient
        """,
    ),
    Lemma(
        "digits",
        "Any d digits in base n are those of a number below n^d.",
        f"d int >= 0; n int >= 1; c function; all(c(i) in 0..n-1 for i in 0..d-1); {_DIGIT} => "
        "any(all(digit(k, i) == c(i) for i in 0..d-1) for k in 0..n^d-1)",
        """proof
        have digits: c(i) in 0..n-1 for i in 0..d-1
        induction fewer: d
            take 0
        obtain lower: all(digit(j, i) == c(i) for i in 0..d-1) for j in 0..n^d-1 by fewer
        set top := floor(c(d))
        have top == c(d); 0 <= top <= n - 1 by top, digits(d)
        have 0 <= j + top*n^d <= n^(d + 1) - 1
        take j + top*n^d
        fix i
        case i <= d - 1
            have floor((j + top*n^d)/n^i) == floor(j/n^i) + top*n^(d - i)
            have floor((j + top*n^d)/n^(i + 1)) == floor(j/n^(i + 1)) + top*n^(d - i - 1)
            qed by lower(i)
        have i == d
        have floor((j + top*n^d)/n^d) == top
        have floor((j + top*n^d)/n^(d + 1)) == 0
        """,
    ),
    Lemma(
        "nearest-cell",
        "Each point of an interval lies in one of its n equal cells.",
        "n int >= 1; a < b; x in [a, b]; j := min(floor(n*(x - a)/(b - a)), n - 1) => "
        "0 <= j <= n - 1; a + j*(b - a)/n <= x <= a + (j + 1)*(b - a)/n",
        """proof
        set t := n*(x - a)/(b - a)
        have 0 <= t <= n; x == a + t*(b - a)/n by t
        have cell: 0 <= min(floor(t), n - 1) <= t <= min(floor(t), n - 1) + 1
        set m := j
        have 0 <= m <= t <= m + 1; m <= n - 1 by m, t, cell
        have a + m*(b - a)/n <= x <= a + (m + 1)*(b - a)/n
        qed by m
        """,
    ),
    Lemma(
        "cube-grid-inside",
        "The midpoints z(k, i) of a grid lie in its cube.",
        f"{_GRID}; k int; i int >= 0 => a <= z(k, i) <= b",
        """proof
        set m := digit(k, i)
        have 0 <= m <= n - 1 by m, digit-range
        have a <= a + (m + 1/2)*(b - a)/n <= b
        qed by m
        """,
    ),
    Lemma(
        "cube-grid",
        "The n^d midpoints of a grid cover a cube, to half the side of a cell along each axis.",
        f"d int >= 1; {_GRID}; x in [a, b]^d => "
        "any(all(abs(x[i] - z(k, i)) <= (b - a)/(2*n) for i in 0..d-1) for k in 0..n^d-1)",
        """proof
        have inside: a <= x[i] <= b for i in 0..d-1
        set c(t) := min(floor(n*(t - a)/(b - a)), n - 1)
        have cell: c(x[i]) in 0..n-1; abs(x[i] - a - (c(x[i]) + 1/2)*(b - a)/n) <= (b - a)/(2*n) for i in 0..d-1
            use inside(i)
            qed by c(x[i]), nearest-cell at x := x[i]
        have c(x[i]) in 0..n-1 for i in 0..d-1 by cell(i)
        obtain digits: all(digit(j, i) == c(x[i]) for i in 0..d-1) for j in 0..n^d-1 by digits at c(i) := c(x[i])
        take j
        fix i
        qed by only digits(i), cell(i)
        """,
    ),
    Lemma(
        "cube-cover",
        "If K is at least n^d, some K points of a cube cover it in the 1-norm, to d times half the side of a cell.",
        "d int >= 1; n int >= 1; a < b; K int >= 1; K >= n^d => any(all(min(norm1(x - X[k]) for k in 0..K-1) "
        "<= d*(b - a)/(2*n) for x in [a, b]^d) for X in [a, b]^(K, d))",
        f"""proof
        let {_DIGIT}
        set z(k, i) := a + (digit(k, i) + 1/2)*(b - a)/n
        have inside: a <= z(k, i) <= b for k in 0..K-1 for i in 0..d-1 by z(k, i), cube-grid-inside
        take [[z(k, i) for i in 0..d-1] for k in 0..K-1] by inside
        fix x
        obtain near: all(abs(x[i] - (a + (digit(j, i) + 1/2)*(b - a)/n)) <= (b - a)/(2*n) for i in 0..d-1)
            for j in 0..n^d-1 by cube-grid
        have each: abs(x[i] - z(j, i)) <= (b - a)/(2*n) for i in 0..d-1 by only near(i), z(j, i)
        have sum(abs(x[i] - z(j, i)) for i in 0..d-1) <= d*(b - a)/(2*n) by only each
        have min(sum(abs(x[i] - z(k, i)) for i in 0..d-1) for k in 0..K-1) <= sum(abs(x[i] - z(j, i)) for i in 0..d-1)
        qed
        """,
    ),
    Lemma(
        "cube-cover-largest",
        "If K is at least n^m, some K points of a cube cover it to half the side of a cell, along its first m axes.",
        "d int >= 1; m int in 1..d; n int >= 1; a < b; K int >= 1; K >= n^m => "
        "any(all(X[k] in [a, b]^d for k in 0..K-1) and all(any(max(abs(x[i] - X[k][i]) for i in 0..m-1) "
        "<= (b - a)/(2*n) for k in 0..K-1) for x in [a, b]^d) for X in R^(K, d))",
        f"""proof
        let {_DIGIT}
        set z(k, i) := a + (digit(k, i) + 1/2)*(b - a)/n
        have inside: a <= z(k, i) <= b for k in 0..K-1 for i in 0..d-1 by z(k, i), cube-grid-inside
        take [[z(k, i) for i in 0..d-1] for k in 0..K-1] by inside
        fix x in [a, b]^d by inside
        obtain near: all(abs(x[i] - (a + (digit(j, i) + 1/2)*(b - a)/n)) <= (b - a)/(2*n) for i in 0..m-1)
            for j in 0..n^m-1 by cube-grid at d := m; x := [x[i] for i in 0..m-1]
        have each: abs(x[i] - z(j, i)) <= (b - a)/(2*n) for i in 0..m-1 by only near(i), z(j, i)
        have max(abs(x[i] - z(j, i)) for i in 0..m-1) <= (b - a)/(2*n) by only each
        take j
        qed
        """,
    ),
    Lemma(
        "maximum-convolution",
        "If each y(k) is within L*r(k) of v, the greatest y(k) - L*r(k) is below v by at most 2*L*min(r(k)).",
        "y, r function; m int; n int >= m; L >= 0; v real; all(abs(v - y(k)) <= L*r(k) for k in m..n) => "
        "0 <= v - max(y(k) - L*r(k) for k in m..n) <= 2*L*min(r(k) for k in m..n)",
        """proof
        have near: abs(v - y(k)) <= L*r(k) for k in m..n
        have max(y(k) - L*r(k) for k in m..n) <= v by near
        obtain r(j) == min(r(k) for k in m..n) for j in m..n
        have y(j) - L*r(j) <= max(y(k) - L*r(k) for k in m..n)
        qed by near(j)
        """,
    ),
    Lemma(
        "sum-of-hinges",
        "Hinges whose weights are the changes of the slopes s(k) add up to the broken line through the values y(k).",
        "y, s, r function; K int >= 1; j int in 1..K; s(0) == 0; x real; "
        "all(y(k) - y(k - 1) == s(k)*(r(k) - r(k - 1)) for k in 1..K); "
        "all(r(k) <= x for k in 0..j-1); all(x <= r(k) for k in j..K) => "
        "y(0) + sum((s(k + 1) - s(k))*relu(x - r(k)) for k in 0..K) == y(j - 1) + s(j)*(x - r(j - 1))",
        """proof
        have slopes: y(k) - y(k - 1) == s(k)*(r(k) - r(k - 1)) for k in 1..K
        have left: r(k) <= x for k in 0..j-1
        have right: x <= r(k) for k in j..K
        let line(m) := y(0) + sum((s(k + 1) - s(k))*relu(x - r(k)) for k in 0..m)
        have active: line(m) == y(m) + s(m + 1)*(x - r(m)) for m in 0..j-1
            induction m by left(0)
            qed by left(m + 1), slopes(m + 1)
        have idle: line(m) == line(j - 1) for m in j-1..K
            induction m
            qed by right(m + 1)
        qed by active(j - 1), idle(K)
        """,
    ),
    Lemma(
        "interpolation-slope",
        "The slopes of a Lipschitz function between equally spaced nodes are at most its constant.",
        f"{_NODES}; j int => abs(slope(j)) <= L",
        f"""proof
        have lipschitz: {_ON_LINE}
        case j <= 0
        case j >= K + 1
        have a <= r(j - 1) <= r(j) <= b
        have abs(f(r(j)) - f(r(j - 1))) <= L*(b - a)/K by lipschitz(r(j), r(j - 1))
        """,
    ),
    Lemma(
        "between-two",
        "A weighted mean of two numbers, each of which is small if its weight is large.",
        "w in [0, 1]; c >= 0; abs(p) <= c*w; abs(q) <= c*(1 - w) => abs((1 - w)*p + w*q) <= c/2",
    ),
    Lemma(
        "linear-interpolation",
        "The error of linear interpolation between equally spaced nodes, written as a sum of hinges.",
        f"{_NODES}; t in [a, b] => "
        "abs(f(a) + sum((slope(k + 1) - slope(k))*relu(t - r(k)) for k in 0..K) - f(t)) <= L*(b - a)/(2*K)",
        f"""proof
        have lipschitz: {_ON_LINE}
        set j := min(floor(K*(t - a)/(b - a)), K - 1) + 1
        have 1 <= j <= K; r(j - 1) <= t <= r(j) by j, nearest-cell at n := K; x := t
        have left: r(k) <= t for k in 0..j-1
        have right: t <= r(k) for k in j..K
        have slopes: f(r(k)) - f(r(k - 1)) == slope(k)*(r(k) - r(k - 1)) for k in 1..K
        use line: sum-of-hinges at y(k) := f(r(k)); s(k) := slope(k); r(k) := r(k); x := t by left, right, slopes
        have a <= r(j - 1); r(j) <= b
        set w := (t - r(j - 1))*K/(b - a)
        set h := (b - a)/K
        have 0 <= w <= 1; h > 0; t - r(j - 1) == w*h; r(j) - t == (1 - w)*h by w, h
        have before: abs(f(r(j - 1)) - f(t)) <= L*w*h by w, h, lipschitz(r(j - 1), t)
        have after: abs(f(r(j)) - f(t)) <= L*(1 - w)*h by w, h, lipschitz(r(j), t)
        have near: abs((1 - w)*f(r(j - 1)) + w*f(r(j)) - f(t)) <= L*h/2 by before, after,
            between-two at p := f(r(j - 1)) - f(t); q := f(r(j)) - f(t); c := L*h
        have mix: f(r(j - 1)) + slope(j)*(t - r(j - 1)) == (1 - w)*f(r(j - 1)) + w*f(r(j)) by w
        have bound: L*h/2 == L*(b - a)/(2*K) by only h
        qed by only line, mix, near, bound
        """,
    ),
    Lemma(
        "cube-centre",
        "On a cube, a Lipschitz function is close to its value at the centre.",
        f"d int >= 1; a < b; L >= 0; f function; {_ON_CUBE}; t in [a, b]^d => "
        "abs(f([(a + b)/2 for i in 0..d-1]) - f(t)) <= d*L*(b - a)/2",
        f"""proof
        have lipschitz: {_ON_CUBE}
        let centre := [(a + b)/2 for i in 0..d-1]
        have norm1(centre - t) <= d*(b - a)/2
        qed by lipschitz(centre, t)
        """,
    ),
    Lemma(
        "bounded-on-cube",
        "A Lipschitz function is bounded on a cube.",
        f"d int >= 1; a < b; L >= 0; f function; {_ON_CUBE} => "
        "all(abs(f(t)) <= sup(abs(f(x)) for x in [a, b]^d) for t in [a, b]^d)",
        """proof
        let centre := [(a + b)/2 for i in 0..d-1]
        have bound: abs(f(t)) <= abs(f(centre)) + d*L*(b - a)/2 for t in [a, b]^d by only cube-centre
        have sup(abs(f(x)) for x in [a, b]^d) <= abs(f(centre)) + d*L*(b - a)/2 by only bound
        """,
    ),
    Lemma(
        "bounded-on-interval",
        "A Lipschitz function is bounded on an interval.",
        f"a < b; L >= 0; f function; {_ON_LINE} => all(abs(f(t)) <= sup(abs(f(x)) for x in [a, b]) for t in [a, b])",
    ),
]
