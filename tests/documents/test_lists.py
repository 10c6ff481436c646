"""Lists whose items hold together, and lists of alternatives."""

import pytest

CUBE = r"\[ x^3 \ge x^2. \]"


def items(*texts):
    return r"\begin{itemize}" + "".join(rf" \item {text}" for text in texts) + r" \end{itemize}"


def lemma(text):
    return rf"\begin{{lemma}} Let $x \in \R$. {text} \end{{lemma}}"


BOTH = items(r"$x \ge 1$;", r"$y \le 0$.")
JOINT = [
    "Assume the following:",
    "We assume here:",
    "In this case, assume that:",
    "Suppose that the following conditions are satisfied:",
]
ALTERNATIVE = [
    "Suppose that any of the following conditions holds:",
    "Assume that at least one condition below holds:",
    "Suppose that exactly one holds:",
    "Assume that some of the following conditions hold:",
    "We distinguish two cases. Suppose that:",
    "Let the parameters be chosen in two ways:",
    "Assume whichever suits you:",
]


@pytest.mark.parametrize(("lead", "verdict"), [*((x, "proved") for x in JOINT), *((x, "unknown") for x in ALTERNATIVE)])
def test_the_words_before_a_list_say_whether_its_items_are_assumed(results, lead, verdict):
    assert results(lemma(f"{lead} {BOTH} Then {CUBE}"))[-1].verdict == verdict


@pytest.mark.parametrize(
    ("lead", "verdict"),
    [("", "proved"), ("We are in one of two regimes:", "unknown"), ("We consider two cases.", "unknown")],
)
def test_an_assumption_may_list_alternatives(results, lead, verdict):
    assumption = rf"\begin{{assumption}}\label{{a}} {lead} {BOTH} \end{{assumption}}"
    theorem = rf"\begin{{lemma}} Under Assumption~\ref{{a}}, we have {CUBE} \end{{lemma}}"
    assert results(assumption + theorem)[-1].verdict == verdict


@pytest.mark.parametrize(
    "text",
    [
        "The following hold." + items(f"Suppose that {BOTH} Then all is well.", rf"Suppose $z > 0$. Then {CUBE}"),
        "Assume the following:" + items(r"(Case 1) $x \ge 1$.", rf"(Case 2) $y \le 0$. Then {CUBE}"),
        "Assume that" + items(r"$x \ge 1$;", r"alternatively, $y \le 0$.") + f"Then {CUBE}",
    ],
)
def test_an_item_does_not_reach_its_rivals(results, text):
    assert results(lemma(text))[-1].verdict == "unknown"
