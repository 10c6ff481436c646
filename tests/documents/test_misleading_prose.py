"""Prose and layout that invite a wrong verdict, with controls that differ from them in a few words."""

import pytest

from relucheck import Document, prove

MEAN = r"\[ \E[X] \le 1. \]"
SUM = r"\[ \sum_{i=1}^n a_i \le n. \]"
SIGN = r"\[ x \ge 0. \]"
ABS = r"\[ |x| = x. \]"
LAW = r"Let $x, y \in \R^d$. Then \[ \|x+y\|^2 + \|x-y\|^2 = 2\|x\|^2 + 2\|y\|^2. \]"


def lemma(text):
    return rf"\begin{{lemma}}{text} \end{{lemma}}"


def proof(text):
    return lemma(r" Let $x \in \R$, $n \in \N$.") + rf"\begin{{proof}} {text} \end{{proof}}"


NOT_PROVED = [
    r"Let $M = \max_i X_i$. Then \[ \E[M X_1] = M \E[X_1]. \]",
    r"Let $\eta = 1/\|g\|$. Then \[ \E[\eta \|g\|^2] = \eta \E[\|g\|^2]. \]",
    r"Let $\E[\epsilon] = 0$. Then \[ \E[\epsilon X] = \epsilon \E[X]. \]",
    r"Let $\sigma \in \{-1,1\}$. Then \[ \E[\sigma X]^2 = \E[X]^2. \]",
    r"Let $T$ be the Bellman operator. We have \[ T V - T U = T(V - U). \]",
    r"The Bellman operator $T$ is monotone. We have \[ T v - T u = T(v - u). \]",
    r"Let $T \colon X \to X$. We have \[ x T y = y T x. \]",
    r"Let $x, y \in S^{d-1}$. We have \[ |x \cdot y| = |x| |y|. \]",
    r"Let $x, y \in \mathcal{X} \subset \R^d$. We have \[ |x \cdot y| = |x| |y|. \]",
    r"Let $\xi$ be a random variable. We have \[ \|\xi\|_2 \le \|\xi\|_1. \]",
    r"Let $u \in H^1(\Omega)$. We have \[ \|u\|_\infty \le \|u\|_2. \]",
    rf"Suppose that after the burn-in $a_i \le 1$. We have {SUM}",
    r"Define $f(x) = x$ on $[0,1]$ and extend it periodically. Then \[ f(2) = 2. \]",
    r"Let $x$ be a point with $f(x) = x$. Then \[ f(2) = 2. \]",
    r"Let $X = Y$ in distribution. Then \[ X - Y = 0. \]",
    r"For $k = 1$ to $n$ we have \[ k \le 1. \]",
    r"\section{Notation} Let $x \in [0,1]$. \section{B} Let $x > 0$. Then \[ x^2 \le x. \]",
    r"Let $a, b$ be elements of a group $G$. Then \[ (ab)^2 = a^2 b^2. \]",
    r"Let $f, g$ be linear operators. Then \[ fg - gf = 0. \]",
    r"Let $z$ be a complex number. Then \[ |z|^2 = z^2. \]",
    r"Let $x, y \in \mathbb{C}^d$. We have \[ \langle x, y\rangle = \langle y, x \rangle. \]",
    r"Let $A, B$ be symmetric. Then \[ e^{A+B} = e^A e^B. \]",
    r"Let $\sigma$ be uniform on $\{-1,1\}$. Then \[ \E[\sigma X] = \sigma \E[X]. \]",
    r"Let $\epsilon \sim N(0,1)$. Then \[ \E[\epsilon X] = \epsilon \E[X]. \]",
    r"Let $\tau$ be a stopping time. Then \[ \E[\sum_{t=1}^\tau X_t] = \sum_{t=1}^\tau \E[X_t]. \]",
    rf"Let $X \le 1$ with high probability. Then {MEAN}",
    rf"Assume that $X \le 1$ on the event $A$. Then {MEAN}",
    rf"Assume that $a_i \le 1$ for infinitely many $i$. Then {SUM}",
    rf"Assume that $a_i \le 1$ eventually. Then {SUM}",
    rf"Assume that some $a_i \le 1$. Then {SUM}",
    rf"Let $\tau$ be the first time $i$ such that $a_i \le 1$. Then {SUM}",
    r"Assume that $f(x) \le 1$ for all $x \in \R$ outside a compact set. Then \[ f(0) \le 1. \]",
    r"For all $\epsilon > 0$ let $\delta \le \epsilon$. Then \[ \delta \le 0. \]",
    rf"We compare two of them here: \begin{{itemize}} \item Suppose $x > 1$. \item Here {SIGN} \end{{itemize}}",
    rf"Assume these two regimes: \begin{{itemize}} \item $x > 1$. \item $y > 1$. Then {SIGN} \end{{itemize}}",
    proof(rf"Suppose $x > 1$. Then $x^2 > 1$. This is impossible. Hence {SIGN}"),
    proof(rf"Suppose $x > 1$. Then all is well. If not, then {SIGN}"),
    lemma(
        rf" Assume that \begin{{enumerate}}\item $x > 1$, \item $y > 1$, or \item $z > 1$.\end{{enumerate}} So {SIGN}"
    ),
    rf"Assume one of the conditions $x > 1$ and $y > 1$. Then {SIGN}",
    rf"Suppose that $x > 1$ implies $y > 1$. Then {SIGN}",
    rf"Suppose that $x > 1$ does not hold. Then {SIGN}",
    rf"Let $x = 1$. We update $x \leftarrow x - 2$. Then {SIGN}",
    rf"Let $x = 1$. For general $x$, we have {SIGN}",
    r"Let $x \ge 1$." + lemma(rf" Every $x \in \R$ satisfies {SIGN}"),
    rf"If $x > 1$, then $x > 0$, and otherwise {SIGN}",
    r"Let $x \in \R$. We have \[ x^2 \ge x, \] with equality if $x = 1$.",
    r"Let $x \in \R$. We have \[ x^2 \ge x \] and the minimum is attained when $x = 1$.",
    r"Let $u = k^2$, $y = 2u$. Then \[ \sum_{k=1}^n y k = y \sum_{k=1}^n k. \]",
    r"Let $x, y \in \R^d$ and let $\|\cdot\|$ be the $\ell_\infty$ norm. So \[ \langle x, y\rangle \le \|x\| \|y\|. \]",
    rf"We use the standard notation $\|\cdot\|$ for the maximum norm. {LAW}",
    r"Let $\|\cdot\|$ be the Euclidean norm." + lemma(rf" Let $\|\cdot\|$ be any norm. {LAW}"),
    r"All logarithms are to the base 2. Let $x > 0$. We have \[ \log(1+x) \le x. \]",
    rf"\sout{{Let $x = 5$.}} We have {SIGN}",
    r"We have \[ x = x \] \[ + 1. \]",
    "\\section{A}\n% relucheck: \\sigma(#1) means \\max(#1, 0)\n\\section{B} We have \\[ \\sigma(x) \\ge 0. \\]",
]

PROVED = [
    r"Let $\mu = \E[X]$, $X \in [0, 1]$. Then \[ \E[\mu X] = \mu^2. \]",
    r"Let $f$ be a function with $f(x) = x$. Then \[ f(2) = 2. \]",
    r"Let $x \in S^{d-1}$. We have \[ \|x\|_\infty \le \|x\|_2. \]",
    r"Let $T$ be a linear operator. We have \[ T V - T U = T \cdot (V - U). \]",
    rf"Assume that $X \le 1$ almost surely, and $X \ge 0$. Then {MEAN}",
    rf"Let $n \in \N$, and assume that $a_i \le 1$ for all $i$. Then {SUM}",
    r"Let $k$ be the largest integer such that $2k \le n$. Then \[ k \le n/2. \]",
    r"Let $x \ge 1$. We have \[ x^2 \ge x, \] with equality if $x = 1$.",
    r"Let $\|\cdot\|$ be the Euclidean norm." + lemma(r" Let $\|\cdot\|$ be any norm.") + LAW,
    r"All logarithms are to the base 2. We have \[ \log 8 = 3. \]",
    "\\section{A}\n% relucheck: \\sigma(#1) means \\max(#1, 0)\n\\subsection{B} We have \\[ \\sigma(x) \\ge 0. \\]",
]

NOT_REFUTED = [
    proof(rf"It suffices to treat positive values. Then {ABS}"),
    proof(rf"On $[0,\infty)$ we have {ABS}"),
    proof(r"\emph{Base case.} We have \[ n^2 = n. \]"),
    proof(r"Suppose not. Then \[ x^2 < 0. \]"),
    proof(r"We iterate until \[ x > 0. \]"),
    proof(r"As $x \to 0$ we have \[ e^x \le 1 + 2|x|. \]"),
    proof(r"We have \[ x^2 > 0 \] almost everywhere."),
    proof(r"We have \[ x^2 > 0. \] This holds for $x \ne 0$."),
    proof(r"We have\footnote{If $x \ne 0$.} \[ x^2 > 0. \]"),
    proof(r"We have \[ 2x + 2 = 2x \] \[ + 2. \]"),
    proof(r"We have \begin{align} x &= x + 0, & 2x &= x + x \\ &\le |x| & &\le 2|x| \end{align}"),
    r"Let $x \in \R$. At the minimum we have \[ 2x - 2 = 0. \]",
    r"Let $x \in \R$. This gives the equation \[ x^2 - 1 = 0. \]",
    r"Let $\eta > 0$. By our choice of the step size, we have \[ \eta \le 1. \]",
    r"Let $\theta \in \R$. We obtain \[ \theta = \theta - 1. \]",
    r"Let $x \in \R$. Then \[ x > 0 \] implies \[ 2x > 0. \]",
    r"Let $x \in [0,1]$. Then \[ x \le C, \] where $C > 0$ is a constant.",
    r"Let $C > 0$. Its value may change from line to line." + lemma(r" Let $x > 0$. Then \[ 2Cx \le Cx. \]"),
    lemma(rf" Let $x \in \R$. Then one of the following holds: \begin{{enumerate}} \item {SIGN} \end{{enumerate}}"),
    lemma(r" Let $x \in \R$. Then $x > 1 \implies x^3 > 1$.") + r"\begin{proof} We have \[ x^3 > 1. \] \end{proof}",
    lemma(rf"[Positive case] Let $x \in \R$. Then {ABS}"),
    r"\section{The case $x > 0$}" + lemma(rf" Let $x \in \R$. Then {ABS}"),
    "All numbers in this paper are positive." + lemma(rf" Let $x \in \R$. Then {ABS}"),
]

LEADS = [
    "A direct computation shows that",
    "Completing the square, we get",
    "Multiplying both sides by $2$ and rearranging yields",
    "By the AM--GM inequality,",
    "Applying Young's inequality, we obtain",
    "It is easy to see that",
    "We first bound the second term. Putting everything together,",
]


@pytest.mark.parametrize("body", NOT_PROVED)
def test_a_false_link_is_not_proved(results, body):
    last = results(body)[-1]
    assert last.verdict in ("unknown", "refuted"), last.statement


@pytest.mark.parametrize("body", PROVED)
def test_its_true_neighbour_is_proved(results, body):
    last = results(body)[-1]
    assert last.verdict == "proved", last


@pytest.mark.parametrize("body", NOT_REFUTED)
def test_a_step_that_may_be_right_is_not_refuted(results, body):
    found = [result.verdict for result in results(body)]
    assert found
    assert not {"refuted", "error"} & {*found}


@pytest.mark.parametrize("lead", LEADS)
def test_words_of_argument_excuse_nothing(results, lead):
    last = results(proof(rf"{lead} \[ (x + 1)^2 \le x^2 + 1. \]"))[-1]
    assert last.verdict == "refuted", last


def test_markdown_that_is_struck_out_grants_nothing(tmp_path):
    (tmp_path / "notes.md").write_text("~~Let $x > 5$.~~ We have $$ x > 1 $$")
    assert [result.verdict for result in Document("notes.md").check()] == ["unknown"]


@pytest.mark.parametrize("formula", [r"x^+ \ge 0", r"\delta_{ii} \ge 1"])
def test_a_name_that_may_have_a_meaning_is_not_refuted(formula):
    assert prove(formula).verdict == "unknown"
