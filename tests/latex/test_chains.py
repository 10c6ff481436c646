import random

import pytest

from relucheck import InputError
from relucheck.latex.chains import chains
from relucheck.latex.glossary import Glossary
from relucheck.latex.reading import read


def links(tex):
    return [["".join(chain.link(k).split()) for k in range(len(chain.signs))] for chain in chains(tex)]


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"a &\le b \label{x} \\ &< c \nonumber \\[2pt] &= d.", [[r"a\leb", "b<c", "c=d"]]),
        (r"&a \\ ={}& b \\ \le{}& c", [["a=b", r"b\lec"]]),
        (r"a &=& b \\ &\ge& c", [["a=b", r"b\gec"]]),
        (r"u &= v, \\ w &= z", [["u=v"], ["w=z"]]),
        (r"a &\le b \\ -a &\le b", [[r"a\leb"], [r"-a\leb"]]),
        (r"u &= v & w &= z", [["u=v"], ["w=z"]]),
        (r"a = 1, \quad b = 2 \text{ and } c = 3", [["a=1"], ["b=2"], ["c=3"]]),
        (r"\Pr[X \ge t] \le \sum_{i=1}^n p_i", [[r"\Pr[X\get]\le\sum_{i=1}^np_i"]]),
        (r"\left< x, y \right> \le 1", [[r"\left<x,y\right>\le1"]]),
        (r"\begin{split} a &= b \\ &= c \end{split}", [["a=b", "b=c"]]),
        (r"f = \begin{cases} 1 & x > 0 \\ 0 & x \le 0 \end{cases}", [[r"f=\begin{cases}1&x>0\\0&x\le0\end{cases}"]]),
        (r"a + b", []),
    ],
)
def test_links(tex, expected):
    assert links(tex) == expected


def test_a_side_goes_on_after_a_note():
    (chain,) = chains(r"a &\le b &\text{(by Jensen)} \\ &\quad + c \\ &\overset{(i)}{=} d \tag{as $c = 0$}")
    assert [read(chain.link(k), Glossary()).text for k in (0, 1)] == ["a <= b + c", "b + c == d"]
    assert chain.notes == {0: "(by Jensen)", 1: "as $c = 0$"}


@pytest.mark.parametrize(
    ("tail", "conditions", "remarks"),
    [
        (r", \quad x \ge 1", [r"x \ge 1"], 0),
        (r"\quad \forall x \in [0, 1].", [r"\forall x \in [0, 1]"], 0),
        (r"\text{ for all } x > 0 \text{ and } c > 0", [r"\forall x > 0", "c > 0"], 0),
        (r"\quad \text{if $x > 0$}", ["x > 0"], 0),
        (r"\quad \text{for some } c > 0", [], 1),
        (r"\quad \text{with probability } 1 - \delta", [], 1),
        (r"\quad \text{as } x \to \infty", [], 1),
        (r"\quad \text{for large enough $x$}", [], 1),
    ],
)
def test_what_follows_a_chain_restricts_it(tail, conditions, remarks):
    (chain,) = chains(rf"f(x) \le c x {tail}")
    assert chain.sides[1].tex == "c x"
    assert ([span.tex for span in chain.conditions], len(chain.remarks)) == (conditions, remarks)


def test_definitions_arrows_and_other_relations():
    first, second = chains(r"x \stackrel{\mathrm{def}}{=} y \implies z \le 1 \approx w \overset{d}{=} v")
    assert (first.defines, first.follows, second.follows) == (True, False, True)
    assert [second.compares(k) for k in range(3)] == [True, False, False]


SIGNS = r"""
    x y A n i f 1 2 0 + - = \le < , ; : . ( ) [ ] \{ \} { } ^ _ ' ! | \| & \\ \quad \sum \sup \int \lim d \to \E \Pr
    \in \forall \exists \dots \frac \sqrt \hat \top \nabla \log \max \cdot / \odot O \text{for} \left( \right)
    \langle \rangle \mathbb{R} \implies \infty \mathbf{1} \begin{cases} \end{cases} \preceq _i ^2 (x) _{i=1}^n
"""


def test_any_row_of_signs_is_split_and_then_read_or_refused():
    rng, count = random.Random(0), 0
    for _ in range(2000):
        sides = [" ".join(rng.choices(SIGNS.split(), k=rng.randint(1, 5))) for _ in range(3)]
        tex, glossary = rf"{sides[0]} \le {sides[1]}", Glossary()
        glossary.learn(sides[2])
        for chain in chains(tex):
            assert len(chain.sides) == len(chain.signs) + 1
        try:
            count += "\\" not in read(tex, glossary, sides[2:]).statement
        except InputError as error:
            assert "^" in str(error)
    assert count > 25
