"""Lemmas on finite sums, vectors and matrices. A function of an index stands for a vector, or for a sequence."""

from collections.abc import Callable

from relucheck.library.lemma import Lemma

_A = "a function; m int; n int"
_AB = f"b function; {_A}"
_ABC = f"c function; {_AB}"
_W = "m int >= 1; n int >= 1; W in R^(m, n)"


def _sum(term: str) -> str:
    return f"sum({term} for i in m..n)"


def _all(formula: str) -> str:
    return f"all({formula} for i in m..n)"


def _double(term: str) -> str:
    return _sum(f"sum({term} for j in k..l)")


def _norm2(entry: str) -> str:
    return f"sqrt({_sum(f'{entry}^2')})"


def _powers(entry: str, p: str = "p") -> str:
    return _sum(f"abs({entry})^{p}")


def _norm(entry: str, p: str = "p") -> str:
    return f"{_powers(entry, p)}^(1/{p})"


def _above(entry: str, p: str = "p") -> str:
    """The norm, or 1 if that is 0."""
    return f"{_norm(entry, p)} + ind({_powers(entry, p)} <= 0)"


def _frobenius(name: str) -> str:
    return f"sqrt({_double(f'{name}(i, j)^2')})"


_COUNT, _NORM1, _NORMINF = "(n - m + 1)", _sum("abs(a(i))"), "max(abs(a(i)) for i in m..n)"
_WEIGHTS = f"w function; {_A}; {_all('w(i) >= 0')}; {_sum('w(i)')} == 1"
_MEAN = _sum("w(i)*a(i)")
_BY_ROOTS = f"abs({_sum('c(i)')}) <= sqrt({_sum('a(i)')})*sqrt({_sum('b(i)')})"
_RANGE = "m := m; n := n"
_P, _Q, _N, _DUAL = _powers("a(i)"), _powers("b(i)", "q"), _norm("a(i)"), "p > 1; q > 1; 1/p + 1/q == 1"
_SIGNED = _all("a(i) >= 0 and b(i) >= 0")
_PRODUCT = {name: f"prod({name}(i) for i in m..n)" for name in "ab"}
_BELOW_BOTH = _all("abs(c(i)) <= abs(a(i)) + abs(b(i))")
_AGAINST_C = {name: _sum(f"abs({name}(i))*abs(c(i))^(p - 1)") for name in "ab"}


def _squaring(total: Callable[[str], str], at: str) -> str:
    """The hint that takes a triangle inequality back to that of Cauchy-Schwarz."""
    a, b, c = (f"{name}({at})" for name in "abc")
    return (
        "lemma A >= 0; B >= 0; C >= 0; abs(D) <= sqrt(A)*sqrt(B); C <= s^2*A + 2*s*t*D + t^2*B => "
        "sqrt(C) <= abs(s)*sqrt(A) + abs(t)*sqrt(B) at "
        f"A := {total(f'{a}^2')}; B := {total(f'{b}^2')}; C := {total(f'{c}^2')}; D := {total(f'{a}*{b}')}"
    )


_SLOPES = {"tanh": "1", "sigmoid": "1/4", "softplus": "1", "sin": "1", "cos": "1", "arctan": "1"}
SLOPE_LEMMAS = [f"slope-of-{f}" for f in _SLOPES]

LEMMAS: list[Lemma] = [
    *(
        Lemma(
            name,
            f"The function {f} is Lipschitz with the constant {c}.",
            f"a real; b real => abs({f}(a) - {f}(b)) <= {c}*abs(a - b)",
            ["cases a <= b"],
        )
        for name, (f, c) in zip(SLOPE_LEMMAS, _SLOPES.items(), strict=True)
    ),
    Lemma(
        "term-below-sum",
        "A sum of terms that are not negative is at least each of them.",
        f"{_A}; j int in m..n; {_all('a(i) >= 0')} => a(j) <= {_sum('a(i)')}",
    ),
    Lemma(
        "sum-of-one-term",
        "An indicator picks one term out of a sum.",
        f"{_A}; j int in m..n => {_sum('ind(i == j)*a(i)')} == a(j)",
    ),
    Lemma(
        "sum-positive",
        "A sum of positive terms is positive.",
        f"{_A}; m <= n; {_all('a(i) > 0')} => 0 < {_sum('a(i)')}",
    ),
    Lemma(
        "weighted-sum-positive",
        "A weighted sum of positive terms is positive, unless the weights vanish.",
        f"w function; {_A}; {_all('w(i) >= 0 and a(i) > 0')}; {_MEAN} <= 0 => {_sum('w(i)')} <= 0",
    ),
    Lemma(
        "cauchy-schwarz",
        "The Cauchy-Schwarz inequality.",
        f"{_AB} => abs({_sum('a(i)*b(i)')}) <= {_norm2('a(i)')}*{_norm2('b(i)')}",
    ),
    Lemma(
        "cauchy-schwarz-weighted",
        "The Cauchy-Schwarz inequality, for terms that are at most the geometric means of two others.",
        f"{_ABC}; {_all('a(i) >= 0 and b(i) >= 0 and c(i)^2 <= a(i)*b(i)')} => "
        f"{_sum('c(i)')}^2 <= {_sum('a(i)')}*{_sum('b(i)')}; "
        f"{_BY_ROOTS}",
        [f"lemma 0 <= {_sum('a(i)')} and 0 <= {_sum('b(i)')}", f"lemma {_BY_ROOTS}"],
    ),
    Lemma(
        "cauchy-schwarz-frobenius",
        "The Cauchy-Schwarz inequality for matrices.",
        f"{_AB}; k int; l int => abs({_double('a(i, j)*b(i, j)')}) <= {_frobenius('a')}*{_frobenius('b')}",
        [
            "use cauchy-schwarz-weighted at a(i) := sum(a(i, j)^2 for j in k..l); "
            f"b(i) := sum(b(i, j)^2 for j in k..l); c(i) := sum(a(i, j)*b(i, j) for j in k..l); {_RANGE}"
        ],
    ),
    Lemma(
        "norm-order",
        "A vector with smaller entries has a smaller Euclidean norm.",
        f"{_AB}; c >= 0; {_all('abs(a(i)) <= c*abs(b(i))')} => {_norm2('a(i)')} <= c*{_norm2('b(i)')}",
    ),
    Lemma(
        "triangle",
        "The triangle inequality for the Euclidean norm.",
        f"{_ABC}; s real; t real; {_all('c(i) == s*a(i) + t*b(i)')} => "
        f"{_norm2('c(i)')} <= abs(s)*{_norm2('a(i)')} + abs(t)*{_norm2('b(i)')}",
        [_squaring(_sum, "i")],
    ),
    Lemma(
        "triangle-frobenius",
        "The triangle inequality for the Frobenius norm.",
        f"{_ABC}; k int; l int; s real; t real; all(c(i, j) == s*a(i, j) + t*b(i, j) for i in m..n for j in k..l) => "
        f"{_frobenius('c')} <= abs(s)*{_frobenius('a')} + abs(t)*{_frobenius('b')}",
        [_squaring(_double, "i, j")],
    ),
    Lemma(
        "hoelder-largest",
        "Hölder's inequality for the exponents 1 and infinity.",
        f"{_AB}; M real; {_all('abs(b(i)) <= M')} => abs({_sum('a(i)*b(i)')}) <= {_NORM1}*M",
    ),
    Lemma(
        "entry-norm2",
        "No entry exceeds the Euclidean norm.",
        f"{_A}; j int in m..n => abs(a(j)) <= {_norm2('a(i)')}",
    ),
    Lemma("norm2-norm1", "norm2 is at most norm1.", f"{_A} => {_norm2('a(i)')} <= {_NORM1}"),
    Lemma(
        "norm1-norm2",
        "norm1 is at most norm2 times the root of the dimension.",
        f"{_A}; m <= n => {_NORM1} <= sqrt({_COUNT})*{_norm2('a(i)')}",
    ),
    Lemma("norminf-norm1", "norminf is at most norm1.", f"{_A}; m <= n => {_NORMINF} <= {_NORM1}"),
    Lemma("norminf-norm2", "norminf is at most norm2.", f"{_A}; m <= n => {_NORMINF} <= {_norm2('a(i)')}"),
    Lemma(
        "norm1-norminf",
        "norm1 is at most the dimension times a bound on the entries.",
        f"{_A}; m <= n; M real; {_all('abs(a(i)) <= M')} => {_NORM1} <= {_COUNT}*M",
    ),
    Lemma(
        "norm2-norminf",
        "norm2 is at most the root of the dimension times a bound on the entries.",
        f"{_A}; m <= n; M real; {_all('abs(a(i)) <= M')} => {_norm2('a(i)')} <= sqrt({_COUNT})*M",
        ["lemma abs(a(m)) <= M"],
    ),
    Lemma(
        "frobenius",
        "A matrix stretches a vector by at most its Frobenius norm.",
        f"w function; x function; m int; n int; k int; l int => "
        f"{_norm2('sum(w(i, j)*x(j) for j in k..l)')} <= {_frobenius('w')}*sqrt(sum(x(j)^2 for j in k..l))",
    ),
    Lemma(
        "opnorm-frobenius",
        "The spectral norm exists, and is at most the Frobenius norm.",
        f"{_W} => opnorm(W) <= frobenius(W)",
    ),
    Lemma(
        "opnorm-unit",
        "A matrix takes the unit ball into the ball whose radius is its spectral norm.",
        f"{_W}; x in R^n; norm2(x) <= 1 => norm2(W @ x) <= opnorm(W)",
    ),
    Lemma(
        "opnorm-sign",
        "The spectral norm is not negative.",
        f"{_W} => 0 <= opnorm(W)",
        ["use opnorm-unit at W := W; x := 0*W[0]"],
    ),
    Lemma(
        "opnorm",
        "A matrix stretches a vector by at most its spectral norm.",
        f"{_W}; x in R^n => norm2(W @ x) <= opnorm(W)*norm2(x)",
        [
            "use frobenius at w(s, t) := W[s, t]; x(t) := x[t]; m := 0; n := m - 1; k := 0; l := n - 1",
            "cases norm2(x) > 0",
            "use opnorm-unit at W := W; x := x/norm2(x)",
        ],
    ),
    Lemma(
        "opnorm-transpose",
        "The transpose of a matrix stretches a vector by at most the spectral norm of the matrix.",
        f"{_W}; x in R^m => norm2(transpose(W) @ x) <= opnorm(W)*norm2(x)",
        [
            "lemma norm2(transpose(W) @ x)^2 == dot(x, W @ (transpose(W) @ x))",
            "use opnorm at W := W; x := transpose(W) @ x",
        ],
    ),
    Lemma(
        "opnorm-row",
        "No row is longer than the spectral norm.",
        f"{_W}; k int in 0..m-1 => norm2(W[k]) <= opnorm(W)",
        ["use opnorm at W := W; x := W[k]"],
    ),
    Lemma(
        "opnorm-column",
        "No column is longer than the spectral norm.",
        f"{_W}; k int in 0..n-1 => norm2(transpose(W)[k]) <= opnorm(W)",
        [
            "use opnorm-transpose at W := W; x := transpose(W)[k]",
            "use entry-norm2 at a(j) := sum(W[i, j]*W[i, k] for i in 0..m-1); j := k; m := 0; n := n - 1",
            "lemma S >= 0; N >= 0; S <= N*sqrt(S) => sqrt(S) <= N at S := sum(W[i, k]^2 for i in 0..m-1); "
            "N := opnorm(W)",
        ],
    ),
    Lemma(
        "frobenius-opnorm",
        "The Frobenius norm is at most the spectral norm times the root of either size.",
        f"{_W} => frobenius(W) <= sqrt(m)*opnorm(W); frobenius(W) <= sqrt(n)*opnorm(W)",
        [
            "lemma sum(norm2(W[i])^2 for i in 0..m-1) <= m*opnorm(W)^2",
            "lemma sum(norm2(transpose(W)[j])^2 for j in 0..n-1) <= n*opnorm(W)^2",
        ],
    ),
    Lemma(
        "frobenius-left-product",
        "A factor on the left multiplies the Frobenius norm by at most its spectral norm.",
        f"{_W}; k int >= 1; X in R^(n, k) => frobenius(W @ X) <= opnorm(W)*frobenius(X)",
        ["lemma frobenius(transpose(W @ X))^2 <= opnorm(W)^2*frobenius(transpose(X))^2"],
    ),
    Lemma(
        "frobenius-right-product",
        "A factor on the right multiplies the Frobenius norm by at most its spectral norm.",
        f"{_W}; k int >= 1; X in R^(k, m) => frobenius(X @ W) <= opnorm(W)*frobenius(X)",
        ["lemma frobenius(X @ W)^2 <= opnorm(W)^2*frobenius(X)^2"],
    ),
    Lemma(
        "frobenius-norminf",
        "The Frobenius norm is at most the root of the number of entries times a bound on them.",
        f"{_A}; k int; l int; m <= n; k <= l; M real; all(abs(a(i, j)) <= M for i in m..n for j in k..l) => "
        f"{_frobenius('a')} <= sqrt({_COUNT}*(l - k + 1))*M",
        ["lemma abs(a(m, k)) <= M", f"lemma {_double('a(i, j)^2')} <= {_COUNT}*(l - k + 1)*M^2"],
    ),
    Lemma(
        "entry-norm",
        "No entry exceeds the p-norm.",
        f"{_A}; p > 0; j int in m..n => abs(a(j)) <= {_norm('a(i)')}",
    ),
    Lemma("norminf-norm", "norminf is at most the p-norm.", f"{_A}; m <= n; p > 0 => {_NORMINF} <= {_norm('a(i)')}"),
    Lemma("jensen-square", "Jensen's inequality for the square.", f"{_WEIGHTS} => {_MEAN}^2 <= {_sum('w(i)*a(i)^2')}"),
    Lemma("jensen-exp", "Jensen's inequality for exp.", f"{_WEIGHTS} => exp({_MEAN}) <= {_sum('w(i)*exp(a(i))')}"),
    Lemma(
        "jensen-ln",
        "Jensen's inequality for ln.",
        f"{_WEIGHTS}; {_all('a(i) > 0')} => {_sum('w(i)*ln(a(i))')} <= ln({_MEAN})",
    ),
    Lemma(
        "power-tangent-weighted",
        "A power lies above its tangent, summed with weights.",
        f"{_WEIGHTS}; p >= 1; t > 0; {_all('a(i) >= 0')} => "
        f"(1 - p)*t^p*{_sum('w(i)')} + p*t^(p - 1)*{_MEAN} <= {_sum('w(i)*a(i)^p')}",
    ),
    Lemma(
        "jensen-power",
        "Jensen's inequality for a power.",
        f"{_WEIGHTS}; p >= 1; {_all('a(i) >= 0')} => {_MEAN}^p <= {_sum('w(i)*a(i)^p')}",
        [
            f"lemma {_MEAN} >= 0 and {_sum('w(i)*a(i)^p')} >= 0",
            f"cases {_MEAN} > 0",
            f"use power-tangent-weighted at w := w; a := a; p := p; t := {_MEAN} + ind({_MEAN} <= 0); {_RANGE}",
        ],
    ),
    Lemma(
        "log-sum-tangent",
        "The tangents under the log-sum inequality.",
        f"{_AB}; t > 0; {_all('a(i) > 0 and b(i) > 0')} => "
        f"(1 + ln(t))*{_sum('a(i)')} - t*{_sum('b(i)')} <= {_sum('a(i)*ln(a(i)/b(i))')}",
    ),
    Lemma(
        "log-sum",
        "The log-sum inequality.",
        f"{_AB}; m <= n; {_all('a(i) > 0 and b(i) > 0')} => "
        f"{_sum('a(i)')}*ln({_sum('a(i)')}/{_sum('b(i)')}) <= {_sum('a(i)*ln(a(i)/b(i))')}",
        [
            f"lemma {_sum('a(i)')} > 0 and {_sum('b(i)')} > 0",
            f"use log-sum-tangent at a := a; b := b; t := {_sum('a(i)')}/{_sum('b(i)')}; {_RANGE}",
        ],
    ),
    Lemma(
        "log-sum-exp",
        "The logarithm of a sum of exponentials is close to the maximum.",
        f"{_A}; m <= n => max(a(i) for i in m..n) <= ln({_sum('exp(a(i))')}) <= max(a(i) for i in m..n) + ln({_COUNT})",
    ),
    Lemma(
        "am-gm",
        "The geometric mean is at most the arithmetic mean.",
        f"{_A}; m <= n; {_all('a(i) > 0')} => prod(a(i) for i in m..n)^(1/{_COUNT}) <= {_sum('a(i)')}/{_COUNT}; "
        f"prod(a(i) for i in m..n) <= ({_sum('a(i)')}/{_COUNT})^{_COUNT}",
        [
            f"use product-logarithm at a := a; {_RANGE}",
            f"use jensen-exp at w(i) := 1/{_COUNT}; a(i) := ln(a(i)); {_RANGE}",
            f"lemma {_sum('exp(ln(a(i)))')} <= {_sum('a(i)')}",
            "lemma d > 0; P == exp(L); exp(L/d) <= M => P^(1/d) <= M; P <= M^d at "
            f"d := {_COUNT}; P := prod(a(i) for i in m..n); L := {_sum('ln(a(i))')}; M := {_sum('a(i)')}/{_COUNT}",
        ],
    ),
    Lemma(
        "product-difference",
        "Two products of factors from -1 to 1 differ by at most the sum of the differences of their factors.",
        f"{_AB}; m <= n; {_all('-1 <= a(i) <= 1 and -1 <= b(i) <= 1')} => "
        f"abs({_PRODUCT['a']} - {_PRODUCT['b']}) <= {_sum('abs(a(i) - b(i))')}",
        [
            "induction n",
            "lemma A real; B real; x real; y real => B < -1 or B > 1 or x < -1 or x > 1 or "
            "abs(A*x - B*y) <= abs(A - B) + abs(x - y) at "
            f"A := {_PRODUCT['a']}; B := {_PRODUCT['b']}; x := a(n + 1); y := b(n + 1)",
        ],
    ),
    Lemma(
        "norm-norminf",
        "The p-norm is at most the p-th root of the dimension times a bound on the entries.",
        f"{_A}; m <= n; p > 0; M >= 0; {_all('abs(a(i)) <= M')} => {_norm('a(i)')} <= {_COUNT}^(1/p)*M",
        [f"lemma 0 <= P <= d*M^p; d > 0; p > 0; M >= 0 => P^(1/p) <= d^(1/p)*M at P := {_P}; d := {_COUNT}"],
    ),
    Lemma(
        "higher-powers",
        "A sum of higher powers, by one of lower powers and a bound on the terms.",
        f"{_A}; 0 < p <= q; M >= 0; {_all('0 <= a(i) <= M')} => {_sum('a(i)^q')} <= M^(q - p)*{_sum('a(i)^p')}",
    ),
    Lemma(
        "norm-exponents",
        "The p-norm falls as p grows.",
        f"{_A}; 0 < p <= q => {_norm('a(i)', 'q')} <= {_norm('a(i)')}",
        [
            f"use higher-powers at a(i) := abs(a(i)); p := p; q := q; M := {_N}; {_RANGE}",
            f"lemma P >= 0; 0 < p <= q; 0 <= Q <= (P^(1/p))^(q - p)*P => Q^(1/q) <= P^(1/p) at P := {_P}; "
            f"Q := {_powers('a(i)', 'q')}",
        ],
    ),
    Lemma(
        "power-means",
        "The power mean grows with its exponent.",
        f"{_A}; m <= n; 0 < p <= q => {_norm('a(i)')} <= {_COUNT}^(1/p - 1/q)*{_norm('a(i)', 'q')}",
        [
            f"lemma {_sum('(abs(a(i))^p)^(q/p)')} <= {_powers('a(i)', 'q')}",
            f"use jensen-power at w(i) := 1/{_COUNT}; a(i) := abs(a(i))^p; p := q/p; {_RANGE}",
            "lemma P >= 0; Q >= 0; d > 0; 0 < p <= q; (P/d)^(q/p) <= Q/d => P^(1/p) <= d^(1/p - 1/q)*Q^(1/q) at "
            f"P := {_P}; Q := {_powers('a(i)', 'q')}; d := {_COUNT}",
        ],
    ),
    Lemma(
        "young",
        "Young's inequality, summed.",
        f"{_AB}; {_DUAL}; {_SIGNED} => {_sum('a(i)*b(i)')} <= {_sum('a(i)^p')}/p + {_sum('b(i)^q')}/q",
    ),
    Lemma(
        "hoelder-bounds",
        "Hölder's inequality, for positive bounds on the two norms.",
        f"{_AB}; {_DUAL}; s > 0; t > 0; {_P} <= s^p; {_Q} <= t^q => {_sum('abs(a(i)*b(i))')} <= s*t",
        [
            f"lemma {_powers('a(i)/s')} <= {_P}/s^p and {_powers('b(i)/t', 'q')} <= {_Q}/t^q",
            f"use young at a(i) := abs(a(i)/s); b(i) := abs(b(i)/t); p := p; q := q; {_RANGE}",
            f"lemma D <= X/p + Y/q; X <= 1; Y <= 1; {_DUAL} => D <= 1 at D := {_sum('abs(a(i)*b(i))')}/(s*t); "
            f"X := {_powers('a(i)/s')}; Y := {_powers('b(i)/t', 'q')}",
        ],
    ),
    Lemma(
        "hoelder",
        "Hölder's inequality.",
        f"{_AB}; {_DUAL} => abs({_sum('a(i)*b(i)')}) <= {_N}*{_norm('b(i)', 'q')}",
        [
            f"lemma abs({_sum('a(i)*b(i)')}) <= {_sum('abs(a(i)*b(i))')}",
            f"cases {_P} > 0",
            f"cases {_Q} > 0",
            f"lemma {_sum('abs(a(i)*b(i))')} <= ind({_P} > 0 and {_Q} > 0)*{_sum('abs(a(i)*b(i))')}",
            f"use hoelder-bounds at a := a; b := b; p := p; q := q; s := {_above('a(i)')}; "
            f"t := {_above('b(i)', 'q')}; {_RANGE}",
        ],
    ),
    Lemma(
        "power-tangent",
        "A power lies above its tangents, summed.",
        f"{_AB}; p >= 1; r > 0; {_SIGNED} => "
        f"p*{_sum('a(i)*b(i)^(p - 1)')} <= {_sum('a(i)^p')}/r^(p - 1) + (p - 1)*r*{_sum('b(i)^p')}",
    ),
    Lemma(
        "minkowski-bounds",
        "Minkowski's inequality, for positive bounds on the two norms.",
        f"{_ABC}; p >= 1; s > 0; t > 0; {_BELOW_BOTH}; {_P} <= s^p; {_powers('b(i)')} <= t^p => "
        f"{_powers('c(i)')} <= (s + t)^p",
        [
            f"lemma {_powers('c(i)')} <= {_AGAINST_C['a']} + {_AGAINST_C['b']}",
            f"use power-tangent at a(i) := abs(a(i)); b(i) := abs(c(i)); p := p; r := s/(s + t); {_RANGE}",
            f"use power-tangent at a(i) := abs(b(i)); b(i) := abs(c(i)); p := p; r := t/(s + t); {_RANGE}",
            *(
                "lemma p >= 1; u > 0; v > 0; P <= u^p; D <= P/(u/v)^(p - 1) + E => D <= u*v^(p - 1) + E at "
                f"u := {u}; v := s + t; P := {_powers(f'{a}(i)')}; D := p*{_AGAINST_C[a]}; "
                f"E := (p - 1)*{u}/(s + t)*{_powers('c(i)')}"
                for a, u in ("as", "bt")
            ),
            "lemma p >= 1; s > 0; t > 0; C <= A + B; p*A <= s*E + (p - 1)*s/(s + t)*C; "
            "p*B <= t*E + (p - 1)*t/(s + t)*C => "
            f"C <= (s + t)*E at A := {_AGAINST_C['a']}; B := {_AGAINST_C['b']}; C := {_powers('c(i)')}; "
            "E := (s + t)^(p - 1)",
        ],
    ),
    Lemma(
        "minkowski",
        "Minkowski's inequality.",
        f"{_ABC}; p >= 1; {_BELOW_BOTH} => {_norm('c(i)')} <= {_N} + {_norm('b(i)')}",
        [
            f"cases {_P} > 0",
            f"cases {_powers('b(i)')} > 0",
            f"use minkowski-bounds at a := a; b := b; c := c; p := p; s := {_above('a(i)')}; t := {_above('b(i)')}; "
            f"{_RANGE}",
            f"lemma 0 <= C <= B^p; B >= 0; p >= 1 => C^(1/p) <= B at C := {_powers('c(i)')}; "
            f"B := {_N} + {_norm('b(i)')}",
        ],
    ),
    Lemma(
        "norm-multiple",
        "The p-norm of a multiple of a vector.",
        f"{_A}; p > 0; s real => {_norm('s*a(i)')} <= abs(s)*{_N}",
        [
            f"lemma 0 <= C <= r^p*P; r >= 0; P >= 0; p > 0 => C^(1/p) <= r*P^(1/p) at C := {_powers('s*a(i)')}; "
            f"P := {_P}; r := abs(s)"
        ],
    ),
]
