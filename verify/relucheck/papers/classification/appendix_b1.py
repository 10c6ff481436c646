"""Lemmas B.1 and B.2: joining networks, and large numbers from small weights."""

import random
from functools import cache, partial
from typing import Any

import relunet as rn
from relucheck import Control, Section, diagram
from relucheck.papers.classification.examples import ON_GRID, random_network
from relunet import dyadic

section = Section("Appendix B.1: the calculus on the grid", mark="derived")

PAIRS, MORE_PAIRS = {"seed": range(40)}, {"seed": range(500)}
POWERS, MORE_POWERS = {"M": range(1, 25)}, {"M": [64, 200, 1000]}

section.result("lemma-b.1", items=["composition", "composition-size", "parallel", "parallel-size"])
section.result("lemma-b.2", items=["value", "size"])
STATES = {
    "lemma-b.1": "lemma-b.1/composition",
    "lemma-b.1/composition/size": "lemma-b.1/composition-size",
    "lemma-b.1/parallel/size": "lemma-b.1/parallel-size",
}


@cache
def joined(seed: int, how: str) -> dict[str, Any]:
    """Two random networks A and B, on grids no finer than 2^-c, and the network N that joins them."""
    draw = random.Random(seed)
    d, m, c_1, c_2 = draw.randint(1, 3), draw.randint(1, 3), draw.randint(0, 3), draw.randint(0, 3)
    A, B = random_network(draw, d, m, c_1), random_network(draw, m if how in ("after", "fused") else d, 1, c_2)
    ways = {
        "after": lambda: dyadic.concatenate(B, A),
        "fused": lambda: B @ A,
        "beside": lambda: dyadic.parallelize(A, B),
        "signed": lambda: dyadic.parallelize(A, B, signed=True),
    }
    return {"A": A, "B": B, "N": ways[how](), "d": d, "c": max(c_1, c_2)}


for id, how, says, statement, control in [
    (
        "lemma-b.1",
        "after",
        "Two networks can be composed, and the result is right for all inputs.",
        "x in R^d => N(x) == B(A(x))",
        ("B(A(x))", "B(relu(A(x)))"),
    ),
    (
        "lemma-b.1/composition/size",
        "after",
        "A composition costs one more layer, and a second copy of the two matrices that meet.",
        "hidden(N) == hidden(A) + hidden(B) + 1; nonzeros(N) == nonzeros(A) + nonzeros(B) + len(weights(A, depth(A))) "
        "+ len(weights(B, 1)) <= 2*nonzeros(A) + 2*nonzeros(B)",
        ("<= 2*nonzeros(A)", "<= nonzeros(A)"),
    ),
    (
        "lemma-b.1/composition/grid",
        "after",
        "The weights of a composition stay on the finer of the two grids.",
        ON_GRID,
        Control(given=partial(joined, how="fused"), says="multiplying the two matrices that meet"),
    ),
    (
        "lemma-b.1/parallel",
        "beside",
        "Two networks can share an input that is not negative.",
        "x in [0, inf)^d => N(x) == concat(A(x), B(x))",
        ("[0, inf)^d", "R^d"),
    ),
    (
        "lemma-b.1/parallel/size",
        "beside",
        "Sharing an input costs `d` entries for each layer by which their depths differ.",
        "hidden(N) == max(hidden(A), hidden(B)); nonzeros(N) == nonzeros(A) + nonzeros(B) + d*abs(hidden(A) "
        "- hidden(B)) "
        f"<= nonzeros(A) + nonzeros(B) + 2*d*hidden(N); {ON_GRID}",
        (" + d*abs(hidden(A) - hidden(B))", ""),
    ),
    (
        "lemma-b.1/parallel/signed",
        "signed",
        "With two units for each coordinate, two networks can share any input.",
        f"x in R^d => N(x) == concat(A(x), B(x)); {ON_GRID}",
        Control(given=partial(joined, how="beside"), says="one unit for each coordinate"),
    ),
]:
    section.claim(
        id,
        statement,
        says=says,
        states=STATES.get(id),
        over=PAIRS,
        full=MORE_PAIRS,
        given=partial(joined, how=how),
        control=control,  # type: ignore[arg-type]
        mark="recalled" if id.endswith("size") else None,
    )


def powers(M: int) -> dict[str, rn.Network | int]:
    return {"N": dyadic.doubling(M), "C": dyadic.power_of_two(M), "c": 0}


section.claim(
    "lemma-b.2",
    "x >= 0 => N(x) == 2^M*x; C(x) == 2^M",
    says="Weights of size 1 give the factor `2^M`, and the constant `2^M`.",
    states="lemma-b.2/value",
    over=POWERS,
    full=MORE_POWERS,
    given=powers,
    control=("x >= 0", "x real"),
    show=lambda: diagram(dyadic.power_of_two(4), "The constant 16"),
)
section.claim(
    "lemma-b.2/size",
    f"hidden(N) == M; nonzeros(N) == 4*M; hidden(C) == M + 1; nonzeros(C) == 4*M + 1; {ON_GRID}; "
    "all(w in {0, 1} for w in theta(C)); bias(C, depth(C)) == 0",
    says="The networks for `2^M` have at most `M + 1` layers and `4*M + 1` entries.",
    over=POWERS,
    full=MORE_POWERS,
    given=powers,
    control=("== 4*M + 1", "<= 4*M"),
    mark="recalled",
)
