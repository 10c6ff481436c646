"""The field's notation: true formulas are proved, and no false one is, as a statement or as a link of a document."""

import pytest

from relucheck import InputError, prove
from relucheck.latex.glossary import Glossary
from relucheck.latex.reading import read

WORK = 100_000

TRUE = r"""
\|x+y\|_2 \le \|x\|_2 + \|y\|_2
|\langle x, y\rangle| \le \|x\| \|y\|
\|x - z\| \le \|x - y\| + \|y - z\|
\left(\sum_{i=1}^n a_i b_i\right)^2 \le \sum_{i=1}^n a_i^2 \sum_{i=1}^n b_i^2
\sum_{i=1}^n i = \frac{n(n+1)}{2}
\mathbb{E}[X]^2 \le \mathbb{E}[X^2]
X \ge 0; t > 0 \implies \mathbb{P}(X \ge t) \le \frac{\mathbb{E}[X]}{t}
\operatorname{Var}(X) = \mathbb{E}[X^2] - (\mathbb{E} X)^2
\mathbb{E}[aX + b] = a\mathbb{E}[X] + b
x_{t+1} = x_t - \eta g_t \implies \|x_{t+1}\|_2^2 = \|x_t\|_2^2 - 2\eta \langle g_t, x_t\rangle + \eta^2\|g_t\|_2^2
\|Ax\|_2 \le \|A\|_2 \|x\|_2
x^\top A y = y^T A^T x
(x)_+ - (-x)_+ = x
\sup_{f \in \mathcal{F}} a(f) + b(f) \le \sup_{f \in \mathcal{F}} a(f) + \sup_{f\in\mathcal{F}} b(f)
\int_0^1 x^2 \, \mathrm{d}x = \frac13
\lim_{n\to\infty} (1 + 1/n)^n = e
n \ge 1 \implies n^2 + 3n = O(n^2)
n \ge 1 \implies n + \ln n \lesssim n
x \in \mathbb{R}^d \implies \sum_{i=1}^d x_i^2 = \|x\|_2^2
\mathbb{P}(A \cup B) \le \mathbb{P}(A) + \mathbb{P}(B)
|x| = \begin{cases} x & \text{if } x \ge 0 \\ -x & \text{otherwise} \end{cases}
\sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_{T+1}
\mathcal{R}_n(\mathcal{F}) + \hat{L}(\theta) \le \hat L(\theta) + |\mathcal{R}_n(\mathcal F)|
\max_{i \in [n]} a_i \ge \frac1n \sum_{i=1}^n a_i
\|(I - \eta A)x\|_2 = \|x - \eta A x\|_2
\operatorname{tr}(AB) = \operatorname{tr}(BA)
(a_1 + \dots + a_n)^2 \le n \sum_{i=1}^n a_i^2
\mathbf{1}\{x > 0\} \le e^{x}
\sum_{x \in S} 1 = |S|
A \succeq 0 \implies x^T A x \ge 0
\nabla f(x)^\top (y - x) \le \|\nabla f(x)\|_2 \|y - x\|_2
\sup_{\|w\|_2 \le 1} \langle w, x\rangle \le \|x\|_2
n \in \mathbb{N}_0 \implies n \ge 0
\sum_{(i,j) \in E} (a_i - a_j)^2 \ge 0
\|x^{(i)}(x^{(i)})^\top v\|_2 = \|\langle x^{(i)}, v\rangle x^{(i)}\|_2
\int_\Omega |f+g|^2 dx \le 2\int_\Omega |f|^2 dx + 2\int_\Omega |g|^2 dx
\left|\int_{[0,1]^d} f(x) \mathbb{P}_{X}(\mathrm{d}x)\right| \le \int_{[0,1]^d} |f(x)| \, d\mathbb{P}_X(x)
\frac1n\sum_{i=1}^n a_i \le \max_i a_i
a_1 a_2 \cdots a_n = \prod_{i=1}^n a_i
a_{k+1} + \dots + a_n = \sum_{i=k+1}^n a_i
\max\{a_1,\dots,a_n\} \ge a_1
\|f - g\|_{L^2(\Omega)} \le \|f - h\|_{L^2(\Omega)} + \|h - g\|_{L^2(\Omega)}
\|f - g\|_{\infty} \le \|f - h\|_{\infty} + \|h - g\|_{\infty}
\|f+g\|_{\mathcal H}^2 = \|f\|_{\mathcal H}^2 + 2\langle f, g\rangle_{\mathcal H} + \|g\|_{\mathcal H}^2
\mathbb{P}\Big(\bigcup_{i=1}^n A_i\Big) \le \sum_{i=1}^n \mathbb{P}(A_i)
\mathbb{P}(A^c) = 1 - \mathbb{P}(A)
\sup_{\theta} \sum_{j=1}^m w_j a_j \le \sup_\theta \sum_{j=1}^m |w_j| |a_j|
\mathbb{1}_{[9,\infty)}(A) \le \mathbb{1}_{[7, \infty)}(A)
\operatorname{independent}(X, Y) \implies \mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]
n \ge 1; \operatorname{independent}(X_1, \dots, X_n) \implies \E \prod_{i=1}^n X_i = \prod_{i=1}^n \E X_i
\mathbb{E}[(\hat\theta - \theta)^2] = \mathbb{E}[\hat\theta^2] - 2\theta \mathbb{E}[\hat\theta] + \theta^2
n \ge 1 \implies 2n = \tilde{O}(n)
""".strip().splitlines()

IN_PRINT = r"""
\forall i \in [n] \colon |a_i| \le B \implies \sum_{i=1}^n a_i \le n B
(a \vee 1)(|b| \wedge 1) \ge 0
\|\Phi(x - y)\|_2 = \|\Phi x - \Phi y\|_2
\sum_{i=1}^n \sigma_i (f(z_i) - g(z_i)) = \sum_{i=1}^n \sigma_i f(z_i) - \sum_{i=1}^n \sigma_i g(z_i)
\lambda > 0 \implies (\lambda^2)^k = \lambda^{2k}
\langle y, Ax \rangle \le \|y\| \|A\| \|x\|
""".strip().splitlines()

FALSE = r"""
AB = BA
(A+B)^2 = A^2 + 2AB + B^2
(A+B)(A-B) = A^2 - B^2
x^\top A y = y^\top A x
u v^\top = v u^\top
\|ABx\|_2 = \|BAx\|_2
\det(AB + C) = \det(BA + C)
A^{-1} B = B A^{-1}
\exp(A)\exp(B) = \exp(A + B); \|A\|_F \ge 0
\operatorname{tr}(ABC) = \operatorname{tr}(ACB)
f(x+y) = f(x) + f(y)
\sigma(a+b) = \sigma(a - b) + \sigma(2b)
\eta(a-b)^2 \ge 0; \eta + 1 = 1 + \eta
f^{-1}(x + y) f = x + y
x^{(1)} x^{(1)} = x^{(2)}
x^{(2)} \ge 0
x^* = x
\hat{x} = \tilde{x}
\mathbf{x} = x
\mathcal{F} = \mathbb{F}
x_{ij} = x_{ji}
a_{ij+1} = a_{ji+1}
\sum_{i=1}^n x_i = n x_i
\sum_{i=1}^n \mathcal{R}(\pi_i \circ g) = n \mathcal{R}(\pi_i \circ g)
\sum_{i=1}^n \ell(x_1, \dots, x_i) = n \ell(x_1, \dots, x_i)
\sum_i a_i = \sum_j a_j
\sum_{i \in S} a_i = \sum_{i \in T} a_i
\sum_{i \ne j} a_i a_j = a_j \sum_{i \ne j} a_i
\sum_{i=1}^k x_i^2 = \|x\|_2^2
\sum_i a_i^2 \ge a_1^2
\sup_{f \in F} f(x) = f(x)
\sup_{f \in F} \hat f(x) = \hat f(x)
\sup_{w \in W} w_1 = w_1
\sup_{x \in A} f(x) = \sup_{x \in B} f(x)
\sup_\theta L = L
\max_x f(x) - f(x) = 0
\sup_{0 \le t \le 1} X_t = \max(X_0, X_1)
\arg\min_x f(x) + g(x) = g(x) + \arg\min_x f(x)
\int_0^1 f_x \, dx = f_x
\mathbb{E}[X] = X
\mathbb{E}[g^2] \le 2 g^2
\mathbb{E}[XY] = Y \mathbb{E}[X]
\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]
\mathbb{E}[\eta_t g_t] = \eta_t \mathbb{E}[g_t]
\mathbb{E}[\epsilon] = \epsilon
\mathbb{E}_x[f(x, y)] = \mathbb{E}_y[f(x, y)]
\mathbb{E}[X \mid Y] = \mathbb{E}[X]
\mathbb{E}(X - Y)^2 = (\mathbb{E} X - \mathbb{E} Y)^2
\sup_P \mathbb{E}_P[X] = \mathbb{E}_P[X]
\sum_{t=1}^T \mathbb{E}_t[X] = T \mathbb{E}_t[X]
\mathbb{E}[\hat L(X)] \le \sup_{x \in \mathbb{R}} \hat L(x)
X \le Y \implies \mathbb{E}[X] \le Y
\mathbb{P}(x) \le 1
v^\top (a \otimes b) w = w^\top (a \otimes b) v
\arg\min_w f(w) + c = c + \arg\min_w f(w)
n \in \mathbb{N} \implies n \ge 1
\langle x, y \rangle \le \|x\| \|y\|; \|y\|_* \ge 0
\|x+y\|^2 + \|x-y\|^2 = 2\|x\|^2 + 2\|y\|^2
\|f+h\|_\infty^2 + \|f-h\|_\infty^2 = 2\|f\|_\infty^2 + 2\|h\|_\infty^2
\|f\|_\infty \le \|f\|_2
\|x\|_A = \|x\|_B
\|A\|_2 = \|A\|_F
\langle x, y\rangle_H = \langle x, y \rangle
|A \cup B| = |A| + |B|
O(n) - O(n) = 0
O(\epsilon) \le \epsilon
f(O(1)) = f(O(1))
\mathrm{poly}(n) = \mathrm{poly}(n)
x \ge 1 \implies x \ge O(x^2)
x \overset{d}{=} x + 1
\frac{dy}{dx} x = y
\frac{\partial f}{\partial x} x = f
\nabla (fg) = f \nabla g
Var(X + Y) = Var(X) + Var(Y); r + 1 > r
\log_2 x = \ln x
x > 0 \implies 1/2x = x/2
x^p \ge 0
y = x^2 \implies \int_0^1 y \, dx = y
\theta^0 = 0; \theta^{t+1} = \theta^t - g \implies g = 1
\widetilde{O}(n) = O(n)
O_p(1) = O(1)
\forall x \in \mathbb{R}_+ \colon f(x) > 0 \implies f(0) > 0
\forall n \in \mathbb{N} \colon a_n > 0 \implies a_0 > 0
\forall x \in \mathbb{R}_+ \colon x > 0
\exists x \in \mathbb{R}_+ \colon x \le 0
\int_\gamma |f(z)| dz \ge 0
\operatorname{independent}(X, Y) \implies \mathbb{E}[XY \mid Z] = \mathbb{E}[X \mid Z] \mathbb{E}[Y \mid Z]
\operatorname{independent}(X, Y) \implies \mathbb{E}_t[XY] = \mathbb{E}_t[X] \mathbb{E}_t[Y]
\mathbb{E}[\theta X] = \theta \mathbb{E}[X]
a \le \dots \implies a \le 0 + \dots
\max\{a, \dots, b\} \le \max\{a, b, \max\{c, \dots, d\}\}
\min\{a, \dots, b\} \ge \min\{a, b, \max\{a, \dots, b\}\}
a_1 a_3 \cdots a_n = \prod_{i=1}^n a_i
\lim_{n\to\infty} \frac{\hat\theta}{n} = 0
E xy = y E x
a + b \vee c \ge c
a + b \vee c \ge a + c
\int f d\mu = \int f d\nu
\int_\Omega f g dx = f \int_\Omega g dx
\int f(x) d\mu(x) \le \sup_x f(x)
\int_A |f(x)| dx \le \int_B |f(x)| dx
\int |f(t)| dW_t \ge 0
\int |f(t)| dg(t) \ge 0
\sup_\theta |w| a = |w| \sup_\theta a
\sup_\theta w + v = v + \sup_\theta w
\sum_{i=1}^n a_i + \sum_{i=1}^m a_i \le (n + m) \max_{i \le n} a_i
\|x f(x)\|_{L^2} = |x| \|f(x)\|_{L^2}
\|f+g\|_{L^p} \le \|f\|_{L^p} + \|g\|_{L^p}
\|x+y\|_0 \le \frac12 \|2x\|_0 + \|y\|_0
\|f+g\|_{\mathcal H}^2 + \|f-g\|_{\mathcal H}^2 = 2\|f\|_{\mathcal H}^2 + 2\|g\|_{\mathcal H}^2
\langle Ax, y\rangle_H = \langle x, A^\top y \rangle_H
\sum_{t=1}^T \|x\|_{H_t} = T \|x\|_{H_t}
z \in \mathbb{C} \implies z^2 \ge 0
""".strip().splitlines()


def as_link(formula):
    """The statement of a formula in a document. What follows a semicolon in the conclusion is only seen nearby."""
    *before, conclusion = formula.split(r"\implies")
    link, *nearby = conclusion.split(";")
    glossary = Glossary()
    for tex in nearby:
        glossary.learn(tex)
    return read(link, glossary, before[0].split(";") if before else ()).statement


@pytest.mark.parametrize("formula", TRUE + IN_PRINT)
def test_a_true_formula_is_proved_as_a_link(formula):
    result = prove(as_link(formula), work=20 * WORK)
    assert result and not result.vacuous


@pytest.mark.parametrize("formula", TRUE)
def test_a_true_formula_is_proved_as_a_statement(formula):
    result = prove(formula, work=20 * WORK)
    assert result and not result.vacuous


@pytest.mark.parametrize("formula", FALSE)
@pytest.mark.parametrize("statement", [lambda formula: f"${formula}$", as_link], ids=["statement", "link"])
def test_no_false_formula_is_proved(formula, statement):
    try:
        result = prove(statement(formula), work=WORK)
    except InputError:
        return
    assert not result or (result.vacuous and statement is not as_link), result.statement


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        (r"\|x + y\|_2 \ge \|x\|_2", "refuted"),
        (r"\sum_{i=1}^n a_i^2 \le \left(\sum_{i=1}^n a_i\right)^2", "refuted"),
        (r"x_i > 0 \implies \sum_{i=1}^n x_i > 0", "proved"),
        (r"x \in \R^2 \implies x_1^2 + x_2^2 = \|x\|_2^2", "proved"),
        (r"x^2 \ge 0 \quad \forall x \in \R", "proved"),
        (r"\zeta(2) = \frac{\pi^2}{6}", "unknown"),
        (r"\det(AB) = \det(A) \det(B)", "unknown"),
        (r"\bar{x} = \frac1n \sum_{i=1}^n x_i", "unknown"),
        (r"\sum_{k=1}^\infty \frac1k \le 5", "unknown"),
    ],
)
def test_only_an_exact_reading_is_refuted(formula, verdict):
    assert prove(formula, work=5 * WORK).verdict == verdict


def test_a_constant_in_words_is_another_one_at_each_place():
    assert read(r"x + \text{const} = y + \text{const}", Glossary()).text == "x + const == y + const_"


def test_a_reading_names_its_arbitrary_terms():
    reading = read(r"\mathcal{R}(\phi \circ F) \le \nabla f(x)^\top v + c", Glossary(), ["c > 0", r"c \approx 1"])
    assert reading.hypotheses == ["c > 0", None]
    assert reading.legend["grad_f"] == r"\nabla f(\cdot)"
    assert "grad_f" in reading.arbitrary and "c" not in reading.arbitrary


@pytest.mark.parametrize(
    ("hypothesis", "link"),
    [
        (r"f \colon \mathbb{R} \to [0, 1]", r"f(2x) \le 1"),
        (r"Y \colon \Omega \to [0, 1]", r"\mathbb{E}[Y] \le 1"),
        (r"(a_n)_{n \in \mathbb{N}} \subseteq [0, 1]", r"a_1 a_2 \le 1"),
        (r"x = (x_1, \dots, x_d) \in [0, 1]^d", r"\sum_{i=1}^d x_i \le d"),
        (r"k \in \{1, 2, \dots\}", r"k^2 \ge k"),
        (r"n \in \mathbb{N}", r"n \ge 1"),
        (r"x_1, \dots, x_n \in [0, 1]", r"\sum_{i=1}^n x_i \le n"),
        (r"k \in \mathbb{N} \cap [3, \infty)", r"k 2^k \ge 3"),
        (r"s \in \{\pm 1\}^n", r"\|s\|_2^2 \le n"),
        (r"g(x) := x^2", r"g(a + 1) \ge 0"),
    ],
)
def test_the_idioms_of_hypotheses(hypothesis, link):
    result = prove(read(link, Glossary(first_natural=1), [hypothesis]).statement, work=20 * WORK)
    assert result and not result.vacuous
    assert not prove(read(link, Glossary(first_natural=1)).statement, work=WORK)


def test_the_glossary_decides_what_a_formula_leaves_open():
    glossary = Glossary()
    glossary.declare("A, B", "number")
    glossary.declare("e", "number")
    assert prove(read("AB = BA", glossary).statement)
    assert not prove(read(r"e \ge 2", glossary).statement)
    inner = glossary.copy()
    inner.learn(r"A, B \in \mathbb{R}^{n \times n}")
    assert "@" in read("AB = BA", inner).text and "@" not in read("AB = BA", glossary).text
