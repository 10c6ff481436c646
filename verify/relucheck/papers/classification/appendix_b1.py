"""Lemma B.1: any two networks can be composed, or share an input, without leaving their grid."""

import random
from functools import partial
from typing import Any

from relucheck import Control, Section
from relucheck.papers.classification.appendix_b1_steps import (
    FIRST,
    GRID,
    LATER,
    NO_WEIGHT,
    NO_WEIGHT_LATER,
    UNIT,
    allowed,
    allowed_there,
    elsewhere,
    padding,
    place,
)
from relucheck.papers.classification.examples import random_network
from relucheck.papers.classification.networks import CONCATENATE, PARALLELIZE
from relunet import dyadic

section = Section("Lemma B.1: the calculus on the grid", mark="derived")

COMPOSED = f"A, B network; m int >= 1; outputs(A) == m; inputs(B) == m; {CONCATENATE}"
SHARED = f"A, B network; d int >= 1; inputs(A) == d; inputs(B) == d; {PARALLELIZE}"
PAIRS = {"seed": range(6)}


def chain(A: str) -> str:
    """The steps which show that the members of Pad pad one another."""
    return f"""use zero: lemma-b.1/padded/step at A := {A}; t := 0
    have chain: {padding(f"Pad({{}}, {A})", f"(L - depth({A}))")}
        fix r
        use own: lemma-b.1/padded/step at A := {A}; t := r
        qed by only own"""


def joined(seed: int, how: str) -> dict[str, Any]:
    """Two random networks A and B, and the network that `relunet` makes of them."""
    draw = random.Random(seed)
    d, m = draw.randint(1, 3), draw.randint(1, 3)
    A, B = random_network(draw, d, m, 2), random_network(draw, m if how == "after" else d, 1, 3)
    built = dyadic.concatenate(B, A) if how == "after" else dyadic.parallelize(A, B, signed=how == "signed")
    return {"A": A, "B": B, "Built": built, "d": d, "m": m}


section.result(
    "lemma-b.1",
    items=[f"{how}{what}" for how in ("composition", "parallel") for what in ("", "-size", "-grid")],
)
for how, way, definition in [("composition", "after", CONCATENATE), ("parallel", "beside", PARALLELIZE)]:
    section.claim(
        f"lemma-b.1/{how}/weights",
        f"{definition} => N == Built",
        says="On random networks, the definition has the weights that `relunet.dyadic` builds.",
        over=PAIRS,
        given=partial(joined, how=way),
        control=("N == Built", "N == A"),
    )
section.claim(
    "lemma-b.1/grids",
    "c, b int; 0 <= c <= b; j int; w := j/2^c => -w*2^c in Z; w*2^b in Z; 2^c in Z",
    says="A grid holds 1 and the negative of each of its points, and lies in each finer one. So the finer of two grids "
    "can serve as the `W` of the claims below.",
    control=("0 <= c <= b", "0 <= b <= c"),
)
section.claim(
    "lemma-b.1",
    f"{COMPOSED}; x in R^inputs(A) => N(x) == B(A(x))",
    says="Two networks can be composed, and the result is right for all inputs.",
    states="lemma-b.1/composition",
    hints="""proof
    have inner: X(x)[i] == A(x)[i] for i in 0..m-1
    """,
    control=("B(A(x))", "B(relu(A(x)))"),
)
section.claim(
    "lemma-b.1/composition-size",
    f"{COMPOSED} => hidden(N) == hidden(A) + hidden(B) + 1; nonzeros(N) <= 2*nonzeros(A) + 2*nonzeros(B)",
    says="A composition costs one more layer, and a second copy of the two layers that meet.",
    hints="""proof
    let D := depth(A)
    use lemma-b.1/rows at P := A; Q := A; C := X; k := D; s := -1
    use twice: lemma-b.1/columns at P := B; C := N; k := D + 1
    set z := nonzeros(N, D + 1)
    have z <= 2*nonzeros(B, 1) by only z, twice
    have whole: nonzeros(N) == nonzeros(A) + nonzeros(A, D) + nonzeros(B) - nonzeros(B, 1) + z by z
    use nonzeros-part at P := A; a := D; b := D
    use nonzeros-part at P := B; a := 1; b := 1
    qed by whole
    """,
    uses=["lemma-b.1/rows", "lemma-b.1/columns"],
    example={"A": UNIT, "B": UNIT, "m": 1},
    control=("<= 2*nonzeros(A)", "<= nonzeros(A)"),
    mark="recalled",
)
section.claim(
    "lemma-b.1/composition-grid",
    f"{COMPOSED}; {GRID}; {allowed('A')}; {allowed('B')}; {place('N')} => {allowed_there('N')}",
    says="If `W` allows the weights of both networks, it allows those of their composition. No output gets a bias.",
    hints=f"""proof
    have first: {allowed("A")}
    have second: {allowed("B")}
    have signs: all(W(-w) == W(w) for w in R)
    let D := depth(A)
    have depth(N) == D + depth(B)
    case k < D
        have matrix(N, k)[i, j] == matrix(A, k)[i, j]; bias(N, k)[i] == bias(A, k)[i]
        qed by first(k, i, j)
    case k > D + 1
        have matrix(N, k)[i, j] == matrix(B, k - D)[i, j]; bias(N, k)[i] == bias(B, k - D)[i]
        qed by second(k - D, i, j)
    case k <= D
        rewrite k == D
        case i < m
            have matrix(N, D)[i, j] == matrix(A, D)[i, j]; bias(N, D)[i] == bias(A, D)[i]
            qed by first(D, i, j)
        have matrix(N, D)[i, j] == -matrix(A, D)[i - m, j]; bias(N, D)[i] == -bias(A, D)[i - m]
        qed by first(D, i - m, j), signs(matrix(A, D)[i - m, j]), signs(bias(A, D)[i - m])
    rewrite k == D + 1
    have bias(N, D + 1)[i] == bias(B, 1)[i]
    case j < m
        have matrix(N, D + 1)[i, j] == matrix(B, 1)[i, j]
        qed by second(1, i, j)
    have matrix(N, D + 1)[i, j] == -matrix(B, 1)[i, j - m]
    qed by second(1, i, j - m), signs(matrix(B, 1)[i, j - m])
    """,
    example=FIRST | {"A": UNIT, "B": UNIT, "m": 1},
    control=NO_WEIGHT,
)

PARTS = """let P := Pad(L - depth(A), A); Q := Pad(L - depth(B), B)
    use one: lemma-b.1/padded/size at t := L - depth(A)
    use two: lemma-b.1/padded/size at A := B; t := L - depth(B)"""
TWO = {"A": UNIT, "B": "relu_net(1)", "d": 1}

section.claim(
    "lemma-b.1/parallel",
    f"{SHARED}; x in [0, inf)^d; i in 0..outputs(A)-1; j in 0..outputs(B)-1 "
    "=> outputs(N) == outputs(A) + outputs(B); N(x)[i] == A(x)[i]; N(x)[outputs(A) + j] == B(x)[j]",
    says="Two networks can share an input that is not negative.",
    hints=f"""proof
    have given: i < outputs(A); j < outputs(B); inputs(A) == d; inputs(B) == d
    {PARTS}
    use first: lemma-b.1/padded/value at t := L - depth(A)
    use second: lemma-b.1/padded/value at A := B; t := L - depth(B); i := j
    use both: lemma-b.1/level/value at P := P; Q := Q by only one, two, given
    rewrite outputs(P) == outputs(A) by only one
    qed by only one, two, first, second, both, given
    """,
    uses=["lemma-b.1/padded/size", "lemma-b.1/padded/value", "lemma-b.1/level/value"],
    example=TWO | {"x": [1], "i": 0, "j": 0},
    control=("[0, inf)^d", "R^d"),
)
section.claim(
    "lemma-b.1/parallel-size",
    f"{SHARED}; s := nonzeros(A) + nonzeros(B) => hidden(N) == max(hidden(A), hidden(B)); "
    "nonzeros(N) == s + d*abs(hidden(A) - hidden(B)) <= s + 2*d*max(hidden(A), hidden(B))",
    says="Sharing an input costs `d` entries for each layer by which their depths differ.",
    hints=f"""proof
    {PARTS}
    use both: lemma-b.1/level/size at P := P; Q := Q by only one, two
    have extra: d*(L - depth(A)) + d*(L - depth(B)) == d*abs(hidden(A) - hidden(B)) <= 2*d*max(hidden(A), hidden(B))
        case depth(A) <= depth(B)
    have deep: hidden(N) == max(hidden(A), hidden(B)) by only one, two
    qed by only one, two, both, extra, deep
    """,
    uses=["lemma-b.1/padded/size", "lemma-b.1/level/size"],
    example=TWO,
    control=("s + d*abs(hidden(A) - hidden(B))", "s"),
    mark="recalled",
)
section.claim(
    "lemma-b.1/parallel-grid",
    f"{SHARED}; {GRID}; {allowed('A')}; {allowed('B')}; {elsewhere(place('N'))} => {elsewhere(allowed_there('N'))}",
    says="If `W` allows the weights of both networks, it allows those of the two in parallel.",
    hints=f"""proof
    have asked: 1 <= l <= depth(N)
    have asked: u <= width(N, l) - 1
    have asked: v <= width(N, l - 1) - 1
    {PARTS}
    {chain("A")}
    {chain("B")}
    use both: lemma-b.1/padded/both at F(r) := Pad(r, A); G(r) := Pad(r, B); a := L - depth(A); b := L - depth(B)
        by only one, two, zero, chain, asked
    qed by only both, one, two, asked
    """,
    uses=["lemma-b.1/padded/size", "lemma-b.1/padded/step", "lemma-b.1/padded/both"],
    example=LATER | TWO,
    control=NO_WEIGHT_LATER,
)
section.claim(
    "lemma-b.1/parallel/signed",
    "x in R^d => Built(x) == concat(A(x), B(x))",
    says="With two units for each coordinate, two networks can share any input. The paper does not need this.",
    over=PAIRS,
    given=partial(joined, how="signed"),
    control=Control(given=partial(joined, how="beside"), says="one unit for each coordinate"),
)
