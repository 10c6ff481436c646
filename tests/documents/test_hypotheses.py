"""Which hypotheses a link gets from the text. Each case gives the verdict of the last link."""

import pytest

SQUARE = r"\[ x^2 \le x \]"
"""True on [0, 1], and false elsewhere."""


def lemma(text, proof=None, label=""):
    return rf"\begin{{lemma}}{label} {text} \end{{lemma}}" + (
        rf"\begin{{proof}} {proof} \end{{proof}}" if proof else ""
    )


def real(proof):
    return lemma(r"Let $x \in \R$. Then something holds.".replace("something holds", "$x = x$"), proof)


GRANTED = [
    lemma(rf"Let $x \in [0,1]$. Then {SQUARE}"),
    lemma(rf"For all $x \in [0,1]$ it holds that {SQUARE}"),
    lemma(rf"If $0 \le x \le 1$, then {SQUARE}"),
    lemma(rf"Suppose that $x \ge 0$ and $x \le 1$. Then we have {SQUARE}"),
    lemma(rf"We have {SQUARE} for every $x \in (0, 1)$."),
    lemma(rf"It holds that {SQUARE} whenever $0 < x < 1$."),
    lemma(rf"Let $x$ be a positive real number such that $2x \le 1$. Then {SQUARE}"),
    lemma(rf"Let $x > 0$ satisfy \[ 3x \le 1. \] Then {SQUARE}"),
    lemma(r"We have \[ x^2 \le x \quad \forall x \in [0,1]. \]"),
    lemma(rf"Assume the following: \begin{{enumerate}} \item $x > 0$, \item $x < 1$. \end{{enumerate}} Then {SQUARE}"),
    lemma(rf"Let $t \ge 1$. Then {SQUARE} where $x = 1/t$."),
    lemma(r"Let $t \ge 1$. Then \[ x^2 \le x. \] Here $x = 1/t$."),
    lemma(r"Let $d \in \N$, $c \in [2,\infty)$, $x \in (0, 1/c]$. Then $x < d$.", rf"Observe that {SQUARE}"),
    lemma(r"For all $x \in [0,1]$ we have $x^3 \le x$.", rf"Note that {SQUARE}"),
    lemma(r"Let $t \ge 1$. Then $t > 0$.", rf"Throughout this proof let $x \in \R$ satisfy $x = 1/t$. Then {SQUARE}"),
    lemma(r"Let $t \ge 1$. Then $t > 0$.", rf"Define \[ x = \frac{{1}}{{t}}. \] Since $t \ge 1$, {SQUARE}"),
    real(
        rf"Note that the fact that for all $y \in [2,3]$ it holds that $y > 1$ ensures that "
        rf"for all $x \in [0,1]$ it holds that {SQUARE}"
    ),
    real(rf"\textbf{{Case 1:}} $0 \le x \le 1$. In this case, {SQUARE}"),
    real(rf"Suppose first that $x > 1$. Then we are done. Now suppose $0 \le x \le 1$. Then {SQUARE}"),
    real(rf"\paragraph{{Case $0 < x < 1$}} We have {SQUARE}"),
    lemma(rf"Let $x$ be a real number in $[0,1]$. Then {SQUARE}"),
    lemma(rf"For all $x$ in the interval $(0,1)$, we have {SQUARE}"),
    real(r"We have \[ 0 \le x \le 1 \implies x^2 \le x. \]"),
    rf"\section{{A}} Let $x \in [0,1]$. \subsection{{B}} {lemma('We have ' + SQUARE)}",
    rf"\section{{A}} Throughout the paper, we assume $0 < x < 1$. \section{{B}} Then {SQUARE}",
    r"\begin{assumption}\label{a} We have $x \in [0,1]$. \end{assumption}"
    + lemma(rf"Under Assumption~\ref{{a}}, {SQUARE}"),
    lemma(r"Let $x \in [0,1]$. Then $x<2$.", label=r"\label{l}")
    + lemma(rf"In the setting of Lemma~\ref{{l}}, {SQUARE}"),
    lemma(r"Let $x \in [0,1]$. Then $x < 2$.", label=r"\label{l}")
    + lemma(r"Let $x > 5$. Then $x > 2$.")
    + rf"\appendix\section{{Proofs}} \begin{{proof}}[Proof of Lemma~\ref{{l}}] We have {SQUARE} \end{{proof}}",
    lemma(r"Let $x \in [0,1]$. Then $x < 2$.", label=r"\label{l}")
    + rf"\section{{Proof of Lemma \ref{{l}}}} We have {SQUARE}",
    rf"\textbf{{Lemma 1.}} Let $x \in [0,1]$. Then $x < 2$. \par \emph{{Proof.}} We have {SQUARE} \qed",
    lemma(rf"Let $t \ge 1$. With $x = 1/t$ we get {SQUARE}"),
    r"\begin{assumption}\label{a} The map $f$ is tame, i.e., for all $y \in \R$, \[ f(y) \le y. \] \end{assumption}"
    + lemma(r"Under Assumption~\ref{a}, \[ f(2x) \le 2x. \]"),
    r"The method performs the update \[ w_{t+1} = w_t - 2 g_t. \] Hence \[ w_{t+1} + 2 g_t = w_t. \]",
    lemma(r"Let $a_r \in [0, 1]$ and $m \in \N$. Then \[ \sum_{r=1}^m a_r \le m. \]"),
    f"Let $t \\ge 1$ and put $x = 1/t$. We get\n\n{SQUARE}",
]

NOT_GRANTED = [
    lemma(r"Let $x \in [0,1]$. Then $x < 2$.") + lemma(f"We have {SQUARE}"),
    lemma(r"Let $x \in [0,1]$. Then $x < 2$.", "Trivial.") + f"We have {SQUARE}",
    lemma(r"Let $y > 0$. Then $y > -1$.", r"Let $x \in [0,1]$.")
    + lemma(r"Let $y > 0$. Then $y > -2$.", f"So {SQUARE}"),
    rf"\section{{A}} Let $x \in [0,1]$. \section{{B}} We have {SQUARE}",
    rf"\subsection{{A}} Let $x \in [0,1]$. \subsection{{B}} We have {SQUARE}",
    rf"Let $x \in [0,1]$. {lemma('Let $x$ be a real number. Then ' + SQUARE)}",
    rf"Let $x \in [0,1]$. {lemma('If $x > 0$, then ' + SQUARE)}",
    rf"Let $x \in [0,1]$. For all $x > 0$, {SQUARE}",
    rf"Let $x \in [0,1]$. This is clear. Now let $x \in \R$. Then {SQUARE}",
    rf"For $x \in [0,1]$ this is clear. We have {SQUARE}",
    rf"Since $x \le 1$ for all $x \in [0,1]$, we have {SQUARE}",
    rf"Let $A$ be the event that $x \in [0,1]$. Then {SQUARE}",
    rf"Let $S$ be the set of all $x$ such that $0 \le x \le 1$. Then {SQUARE}",
    rf"We do not assume that $x \in [0,1]$. Then {SQUARE}",
    rf"Assume that $x \in [0,1]$ or $x \ge 2$. Then {SQUARE}",
    rf"If $x \in [0,1]$ or $x \ge 2$, then {SQUARE}",
    rf"We have {SQUARE} unless $x \in [0,1]$.",
    rf"We want to show that $x \in [0,1]$. We have {SQUARE}",
    rf"We have {SQUARE} which implies $x \in [0,1]$.",
    rf"Take $x > 0$, for example $x = 1$. Then {SQUARE}",
    rf"For $x \in [0,1]$ we have $x < 2$, and for $x > 1$ we have {SQUARE}",
    rf"We have \[ x < 2 \] for $x \in [0,1]$ and {SQUARE} for $x > 1$.",
    rf"Consider two cases: \begin{{itemize}} \item Let $x \in [0,1]$. \item Otherwise, {SQUARE} \end{{itemize}}",
    rf"Let $y > 0$.\footnote{{Let $x \in [0,1]$.}} Then {SQUARE}",
    f"% Let $x \\in [0,1]$.\nWe have {SQUARE}",
    rf"\iffalse Let $x \in [0,1]$. \fi We have {SQUARE}",
    rf"\begin{{assumption}} We have $x \in [0,1]$. \end{{assumption}} {lemma('We have ' + SQUARE)}",
    lemma(r"Let $x \in \R$. Then $x \in [0,1]$.", f"We have {SQUARE}"),
    lemma(rf"Let $x \in \R$. Then {SQUARE}", f"We have {SQUARE}"),
    lemma(r"There exists $x \in [0,1]$ such that $x = 1$.", rf"For $x \in \R$, {SQUARE}"),
    lemma(r"If $x \in [0,1]$, then $x < 2$. If $x > 1$, then $x > 0$.", f"We have {SQUARE}"),
    lemma(r"Let $x > 0$. Then $x > -1$. Assume moreover that $x \le 1$. Then $x < 2$.", f"We have {SQUARE}"),
    lemma(r"Let $x \ge 0$. Then $x \le 1$ if and only if $2x \le 2$.", f"We have {SQUARE}"),
    lemma(rf"Let $x > 0$. Then \begin{{enumerate}} \item if $x \le 1$ then $x < 2$; \item {SQUARE} \end{{enumerate}}"),
    real(rf"Suppose $x \in [0,1]$. Then $x < 2$. Otherwise, {SQUARE}"),
    real(rf"Suppose $x \in [0,1]$. Then $x < 2$. Now suppose $x > 1$. Then {SQUARE}"),
    real(rf"Case 1: $x \in [0,1]$. This is clear. Case 2: $x > 1$. Then {SQUARE}"),
    real(rf"First let $x > 1$. This is clear. Next let $x \in [0,1]$. This too. In both cases, {SQUARE}"),
    real(rf"Assume $x \in [0,1]$. Then \[ x^3 \le x^2. \] \par In general, {SQUARE}"),
    real(rf"If $x \in [0,1]$, then \[ 2x^2 \le 2x. \] Hence {SQUARE}"),
    real(rf"We claim that \[ 2x^2 \le 2x. \] Indeed, {SQUARE}"),
    real(rf"We have \[ 2x^2 \le 2x. \] Hence {SQUARE}"),
    lemma(rf"Assume that $t^2 \le t$ for all small $t > 0$. Let $x > 0$. Then {SQUARE}"),
    real(rf"Assuming $x > 0$, the error obeys {SQUARE}"),
    real(rf"Taking $x = 1$ gives one bound. \par We also have {SQUARE}"),
    rf"\newenvironment{{mythm}}{{\bf Result.}}{{}} \begin{{mythm}} Let $x \in [0,1]$. \end{{mythm}} We have {SQUARE}",
    lemma(r"Let $x > 1$ and $x < 0$. Then " + SQUARE),
    lemma(r"Let $x > 1$. Then $x > 0$.", label=r"\label{l}")
    + lemma(r"Let $x \in [0,1]$. Then $x < 2$.")
    + rf"We now prove Lemma~\ref{{l}}. \begin{{proof}} We have {SQUARE} \end{{proof}}",
]

REFUTED = [
    lemma(rf"Let $x \in [0,2]$. Then {SQUARE}"),
    lemma(rf"For every real number $x$, we have {SQUARE}"),
    lemma(rf"Let $x$ be a positive integer. Then the following inequality holds: {SQUARE}"),
    lemma(
        r"Let $d \in \N$, $c \in [2,\infty)$, $x \in (0, c]$. Then $x > 0$.", rf"By the triangle inequality, {SQUARE}"
    ),
    lemma(r"Let $t \ge 1$. Then $t > 0$.", rf"Put $x = 2/t$. This implies that {SQUARE}"),
    rf"Here $x$ is a picture. {lemma('Let $x > 0$. Then ' + SQUARE)}",
    lemma(r"Let $x > 0$, and let $f$ be convex. Then $f$ is bounded below.", f"We have {SQUARE}"),
    rf"For all $x \ge 0$ we have {SQUARE}",
    r"We compute \[ 2 \cdot 3 + 1 = 8. \]",
    r"Expanding gives \[ (a + b)^2 = a^2 + b^2. \]",
]

NOT_REFUTED = [
    f"The step size $x$ is tuned. We have {SQUARE}",
    lemma(rf"Let $x > 0$ be sufficiently small. Then {SQUARE}"),
    lemma(rf"Let $x > 0$ be the probability of an error. Then {SQUARE}"),
    lemma(rf"Let $x > 0$. Then, with high probability, {SQUARE}"),
    lemma(rf"Let $x > 0$. Then {SQUARE} provided that the step is short."),
    lemma(rf"Let $x > 0$. Then {SQUARE} The bound needs a small argument."),
    lemma(r"Let $x > 0$, and assume that the step is at most $1/L$. Then $x > -1$.", f"We have {SQUARE}"),
    lemma(r"Let $x > 0$. The step is short. Then $x > -1$.", f"We have {SQUARE}"),
    lemma(rf"Let $x > 0$ be as above. Then {SQUARE}"),
    lemma(rf"Let $x$ be in $S$. Then {SQUARE}"),
    lemma(rf"For all $x$ in $S$, we have {SQUARE}"),
    lemma(rf"Let $x$ be $1/2$. Then {SQUARE}"),
    lemma(rf"Let $x$ be between $0$ and $1$. Then {SQUARE}"),
    lemma(r"Let $y > 0$. Then $y > -1$.", rf"Let $x > 0$ satisfy \eqref{{nowhere}}. Then {SQUARE}"),
    lemma(rf"There exists $x > 0$ such that {SQUARE}"),
    lemma(rf"We have {SQUARE} for some $x > 0$."),
    lemma(rf"For all small $x > 0$, {SQUARE}"),
    lemma(rf"For all $x > 0$ close to zero, {SQUARE}"),
    lemma(rf"Let $x > 0$ satisfy \eqref{{nowhere}}. Then {SQUARE}"),
    lemma(rf"Let $x > 0$ satisfy $x \in \mathcal{{S}}$. Then {SQUARE}"),
    lemma(rf"Let $x > 0$. Then $x \le 1$ if and only if {SQUARE}"),
    lemma(rf"Let $x \le 1$. Then {SQUARE}"),
    lemma(r"Let $n > 0$. Then \[ n \le n^2. \]"),
    lemma(r"Let $x \ge 2$. Then \[ \log x \ge 1. \]"),
    r"We compute \[ 1/3 = 0.33. \]",
    real(rf"Without loss of generality the problem is scaled. Then {SQUARE}"),
    real(rf"Then {SQUARE} This is a contradiction."),
    real(rf"Choose $x$ as in the first part. Then {SQUARE}"),
    real(rf"Assume that the claim holds. Then {SQUARE}"),
    real(rf"Since $x$ is a fraction of the whole, {SQUARE}"),
    real(rf"If $x \in [0,1]$, there is more to do. Indeed {SQUARE}"),
    real(rf"It suffices to show that {SQUARE}"),
    real(rf"It is not true that {SQUARE}"),
    real(rf"One might hope that {SQUARE}"),
    real(rf"By \cite{{other}}, we have {SQUARE}"),
    real(r"We solve \[ x^2 - 3x + 2 = 0. \]"),
    real(r"We have \[ x^2 \le x \iff x(1 - x) \ge 0. \]"),
    real(r"We have \[ x^2 \le x \quad \text{on the unit interval.} \]"),
    rf"Throughout, every $x$ lies in the unit ball. {lemma('Let $x > 0$. Then ' + SQUARE)}",
    rf"\begin{{assumption}} The input $x$ is bounded. \end{{assumption}} {lemma('Let $x > 0$. Then ' + SQUARE)}",
    rf"\begin{{definition}} We call $x \in \R$ tame if {SQUARE} \end{{definition}}",
    rf"\begin{{proof}} Let $x > 0$. Then {SQUARE} \end{{proof}}",
    r"Let $a, c \in \R$. The update is \[ c = 2a. \]",
]


@pytest.mark.parametrize("body", GRANTED)
def test_what_the_text_grants_is_used(results, body):
    last = results(body)[-1]
    assert (last.verdict, last.assumes) == ("proved", []), last


@pytest.mark.parametrize("body", NOT_GRANTED)
def test_nothing_else_is_used(results, body):
    last = results(body)[-1]
    assert last.verdict in ("unknown", "refuted"), (last.statement, last.detail)


@pytest.mark.parametrize("body", REFUTED)
def test_a_link_is_refuted_if_the_text_is_understood(results, body):
    last = results(body)[-1]
    assert last.verdict == "refuted", last


@pytest.mark.parametrize("body", NOT_REFUTED)
def test_no_link_is_refuted_where_the_text_may_say_more(results, body):
    assert "refuted" not in [result.verdict for result in results(body)]


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("independent", "proved"),
        ("i.i.d.", "proved"),
        ("not independent", "unknown"),
        ("independent, given $Z$,", "unknown"),
        ("independent of $Z$, and", "unknown"),
    ],
)
def test_independence_in_words(results, words, verdict):
    body = rf"Let $X, Y$ be {words} random variables with $X, Y \in [0, 1]$. Then \[ \E[XY] = \E[X] \E[Y]. \]"
    assert results(lemma(body))[-1].verdict == verdict
