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
\forall i \in [n] \colon |a_i| \le B \implies \sum_{i=1}^n a_i \le n B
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


@pytest.mark.parametrize("formula", TRUE)
def test_a_true_formula_is_proved_as_a_link(formula):
    result = prove(as_link(formula), work=20 * WORK)
    assert result and not result.vacuous


@pytest.mark.parametrize("formula", TRUE[:-1])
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
