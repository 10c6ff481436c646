"""The steps of the proof of Lemma B.1: counting in one layer, padding, and two networks of one depth."""

import re

from relucheck import Section
from relucheck.papers.classification.networks import PAD, SHARE

section = Section("The steps of the proof of Lemma B.1", mark="derived")

ROW = "let row(N, k, i) := sum(ind(matrix(N, k)[i, j] != 0) for j in 0..width(N, k - 1)-1)"
GRID = "W function; W(0) == 1; W(1) == 1; all(W(-w) == W(w) for w in R)"
"""W is 1 on the weights that are allowed."""
UNIT = "affine([[1]])"
FIRST = {"W": "w -> ind(abs(w) <= 1)", "k": 1, "i": 0, "j": 0}
LATER = {"W": FIRST["W"], "l": 1, "u": 0, "v": 0}
NO_WEIGHT = ("W(matrix(N, k)[i, j]) == 1", "matrix(N, k)[i, j] == 0")
NO_WEIGHT_LATER = ("W(matrix(N, l)[u, v]) == 1", "matrix(N, l)[u, v] == 0")


def place(N: str) -> str:
    return f"k in 1..depth({N}); i in 0..width({N}, k)-1; j in 0..width({N}, k - 1)-1"


def there(N: str) -> str:
    """That W allows the weight and the bias at one place."""
    return f"W(bias({N}, k)[i]) == 1 and W(matrix({N}, k)[i, j]) == 1"


def allowed_there(N: str) -> str:
    """The same, and that the output has no bias."""
    return f"{there(N)} and (k < depth({N}) or bias({N}, k)[i] == 0)"


def allowed(N: str) -> str:
    return f"all({allowed_there(N)} for {place(N).replace(';', ' for')})"


def elsewhere(text: str) -> str:
    """At the place (l, u, v), which leaves the names k, i and j to the proof."""
    return re.sub(r"\b[kij]\b", lambda name: "luv"["kij".index(name[0])], text)


def padding(F: str, t: str) -> str:
    """That each F(r) up to F(t) is the one before it, with one more identity layer in front."""
    member, following = F.format("r"), F.format("r + 1")
    return f"all(inputs({member}) == d and {following} == compose({member}, relu_net(d)) for r in 0..{t}-1)"


def pads(F: str, A: str, t: str) -> str:
    """That F(t) is A with t identity layers in front, and that W allows A."""
    return f"{A} network; {allowed(A)}; {F} network function; {F}(0) == {A}; {t} int >= 0; {padding(F + '({})', t)}"


def rows_of(network: str, shift: str, sign: str) -> str:
    """That the rows of layer k of C, from some place on, are those of layer k of a network."""
    rows, columns = f"for i in 0..width({network}, k)-1", f"for j in 0..width({network}, k - 1)-1"
    return (
        f"all(bias(C, k)[i{shift}] == {sign}bias({network}, k)[i] {rows}); "
        f"all(matrix(C, k)[i{shift}, j] == {sign}matrix({network}, k)[i, j] {rows} {columns})"
    )


section.claim(
    "lemma-b.1/rows",
    "P, Q, C network; k in 1..depth(C); k <= depth(P); k <= depth(Q); s in {-1, 1}; m int == width(P, k); "
    "width(C, k) == m + width(Q, k); width(C, k - 1) == width(P, k - 1); width(C, k - 1) == width(Q, k - 1); "
    f"{rows_of('P', '', '')}; {rows_of('Q', ' + m', 's*')} => nonzeros(C, k) == nonzeros(P, k) + nonzeros(Q, k)",
    says="A layer with the rows of two others, up to a sign, has the entries of both.",
    hints=f"""proof
    {ROW}
    let whole(N, i) := ind(bias(N, k)[i] != 0) + row(N, k, i)
    have upper: whole(C, i) == whole(P, i) for i in 0..m-1
        have ind(bias(C, k)[i] != 0) == ind(bias(P, k)[i] != 0)
        use sum-same at a(j) := ind(matrix(C, k)[i, j] != 0); b(j) := ind(matrix(P, k)[i, j] != 0);
            m := width(C, k - 1); n := width(P, k - 1)
    have lower: whole(C, i + m) == whole(Q, i) for i in 0..width(Q, k)-1
        have same: bias(C, k)[i + m] == s*bias(Q, k)[i]
        have sign: ind(s*w != 0) == ind(w != 0) for w in R by only
        have ind(bias(C, k)[i + m] != 0) == ind(bias(Q, k)[i] != 0)
            rewrite bias(C, k)[i + m] == s*bias(Q, k)[i] by same
            qed by sign(bias(Q, k)[i])
        have each: ind(matrix(C, k)[i + m, j] != 0) == ind(matrix(Q, k)[i, j] != 0) for j in 0..width(Q, k - 1)-1
            have matrix(C, k)[i + m, j] == s*matrix(Q, k)[i, j]
        use sum-same at a(j) := ind(matrix(C, k)[i + m, j] != 0); b(j) := ind(matrix(Q, k)[i, j] != 0);
            m := width(C, k - 1); n := width(Q, k - 1) by each
    use rows: sum-joined at c(i) := whole(C, i); a(i) := whole(P, i); b(i) := whole(Q, i); m := width(P, k);
        n := width(Q, k); r := width(C, k) by upper, lower
    use first: nonzeros-layer
    use second: nonzeros-layer at P := Q
    use third: nonzeros-layer at P := C
    """,
    example={"P": UNIT, "Q": UNIT, "C": "affine([[1], [-1]])", "k": 1, "s": -1, "m": 1},
    control=("+ nonzeros(Q, k)", "+ s*nonzeros(Q, k)"),
)
section.claim(
    "lemma-b.1/columns",
    "P, C network; k in 1..depth(C); m int == inputs(P); width(C, k) == width(P, 1); width(C, k - 1) == 2*m; "
    "all(bias(C, k)[i] == bias(P, 1)[i] for i in 0..width(P, 1)-1); all(matrix(C, k)[i, j] == matrix(P, 1)[i, j] and "
    "matrix(C, k)[i, j + m] == -matrix(P, 1)[i, j] for i in 0..width(P, 1)-1 for j in 0..m-1) "
    "=> nonzeros(C, k) <= 2*nonzeros(P, 1)",
    says="A layer with two copies of each column has at most twice the entries.",
    hints=f"""proof
    {ROW}
    let whole(N, k, i) := ind(bias(N, k)[i] != 0) + row(N, k, i)
    have each: whole(C, k, i) <= 2*whole(P, 1, i) for i in 0..width(P, 1)-1
        have ind(bias(C, k)[i] != 0) == ind(bias(P, 1)[i] != 0)
        have both: ind(matrix(C, k)[i, j] != 0) == ind(matrix(P, 1)[i, j] != 0);
                ind(matrix(C, k)[i, j + m] != 0) == ind(matrix(P, 1)[i, j] != 0) for j in 0..inputs(P)-1
            have matrix(C, k)[i, j] == matrix(P, 1)[i, j]; matrix(C, k)[i, j + m] == -matrix(P, 1)[i, j]
        use sum-joined at c(j) := ind(matrix(C, k)[i, j] != 0); a(j) := ind(matrix(P, 1)[i, j] != 0);
            b(j) := ind(matrix(P, 1)[i, j] != 0); m := inputs(P); n := inputs(P); r := width(C, k - 1) by both
    have sums: sum(whole(C, k, i) for i in 0..width(C, k)-1) <= 2*sum(whole(P, 1, i) for i in 0..width(P, 1)-1)
        rewrite width(C, k) == width(P, 1)
        qed by only each
    use first: nonzeros-layer at k := 1
    use second: nonzeros-layer at P := C
    """,
    example={"P": UNIT, "C": "affine([[1, -1]])", "k": 1, "m": 1},
    control=("2*nonzeros", "nonzeros"),
)

ONCE = "P network; d int >= 1; inputs(P) == d; N := compose(P, relu_net(d))"
PADDED = f"A network; d int >= 1; inputs(A) == d; {PAD}; t int >= 0; N := Pad(t, A)"
LEVEL = (
    "P, Q network; d int >= 1; inputs(P) == d; inputs(Q) == d; depth(P) == depth(Q); "
    f"N := compose(parallel(P, Q), {SHARE})"
)

section.claim(
    "lemma-b.1/pad/size",
    f"{ONCE} => nonzeros(N) == nonzeros(P) + d",
    says="An identity layer in front costs `d` entries.",
    hints="""proof
    use same-layer-nonzeros at C := N; k := 1; l := 2
    """,
    example={"P": UNIT, "d": 1},
    control=(" + d", ""),
)
section.claim(
    "lemma-b.1/pad/grid",
    f"{ONCE}; {GRID}; {allowed('P')}; {place('N')} => {allowed_there('N')}",
    says="Its weights are allowed.",
    hints=f"""proof
    have own: {allowed("P")}
    case k == 1
        rewrite k == 1
        case i == j
            have matrix(N, 1)[i, j] == 1; bias(N, 1)[i] == 0
        have matrix(N, 1)[i, j] == 0; bias(N, 1)[i] == 0
    have matrix(N, k)[i, j] == matrix(P, k - 1)[i, j]; bias(N, k)[i] == bias(P, k - 1)[i]
        case k == 2
            rewrite k == 2
    qed by own(k - 1, i, j)
    """,
    example=FIRST | {"P": UNIT, "d": 1},
    control=NO_WEIGHT,
)
section.claim(
    "lemma-b.1/level/size",
    f"{LEVEL} => nonzeros(N) == nonzeros(P) + nonzeros(Q)",
    says="Two networks of one depth share their input at no cost.",
    hints="""proof
    use lemma-b.1/rows at C := N; k := 1; s := 1; m := width(P, 1)
    """,
    uses="lemma-b.1/rows",
    example={"P": UNIT, "Q": UNIT, "d": 1},
    control=(" + nonzeros(Q)", ""),
)
section.claim(
    "lemma-b.1/level/value",
    f"{LEVEL}; x in R^d; i in 0..outputs(P)-1; j in 0..outputs(Q)-1 "
    "=> outputs(N) == outputs(P) + outputs(Q); N(x)[i] == P(x)[i]; N(x)[outputs(P) + j] == Q(x)[j]",
    says="Each computes what it does alone.",
    hints="proof",
    example={"P": UNIT, "Q": UNIT, "d": 1, "x": [1], "i": 0, "j": 0},
    control=("== Q(x)[j]", "== -Q(x)[j]"),
)
section.claim(
    "lemma-b.1/level/grid",
    f"{LEVEL}; {GRID}; {allowed('P')}; {allowed('Q')}; {place('N')} => {allowed_there('N')}",
    says="Their weights stay allowed.",
    hints=f"""proof
    have first: {allowed("P")}
    have second: {allowed("Q")}
    let u := i - width(P, k); v := j - width(P, k - 1)
    have depth(N) == depth(P)
    case k == 1
        rewrite k == 1
        case i < width(P, 1)
            have matrix(N, 1)[i, j] == matrix(P, 1)[i, j]; bias(N, 1)[i] == bias(P, 1)[i]
            qed by first(1, i, j)
        have i < width(P, 1) + width(Q, 1); j < d
        have matrix(N, 1)[i, j] == matrix(Q, 1)[i - width(P, 1), j]
        have bias(N, 1)[i] == bias(Q, 1)[i - width(P, 1)]
        qed by second(1, i - width(P, 1), j)
    case i < width(P, k)
        have bias(N, k)[i] == bias(P, k)[i]
        case j < width(P, k - 1)
            have matrix(N, k)[i, j] == matrix(P, k)[i, j]
            qed by first(k, i, j)
        have matrix(N, k)[i, j] == 0
        qed by first(k, i, 0)
    have bias(N, k)[i] == bias(Q, k)[u]
    case j < width(P, k - 1)
        have matrix(N, k)[i, j] == 0
        qed by second(k, u, 0)
    have matrix(N, k)[i, j] == matrix(Q, k)[u, v]
    qed by second(k, u, v)
    """,
    example=FIRST | {"P": UNIT, "Q": UNIT, "d": 1},
    control=NO_WEIGHT,
)

ENDS = """have ends: depth(Pad(r, A)) == depth(A) + r; inputs(Pad(r, A)) == d; outputs(Pad(r, A)) == outputs(A)
        for r in 0..inf
    have step: Pad(r + 1, A) == compose(Pad(r, A), relu_net(d)) for r in 0..inf"""

section.claim(
    "lemma-b.1/padded/size",
    f"{PADDED} => depth(N) == depth(A) + t; inputs(N) == d; outputs(N) == outputs(A); nonzeros(N) == nonzeros(A) + d*t",
    says="Each of `t` identity layers costs `d` entries.",
    hints=f"""proof
    {ENDS}
    have each: nonzeros(Pad(r, A)) == nonzeros(A) + d*r for r in 0..inf
        induction before: r
        use next: ends(r + 1)
        rewrite Pad(r + 1, A) == compose(Pad(r, A), relu_net(d)) by only step(r)
        use own: lemma-b.1/pad/size at P := Pad(r, A) by only ends(r)
        qed by only own, before, next
    qed by only each(t), ends(t)
    """,
    uses="lemma-b.1/pad/size",
    example={"A": UNIT, "d": 1, "t": 1},
    control=(" + d*t", ""),
)
section.claim(
    "lemma-b.1/padded/value",
    f"{PADDED}; x in [0, inf)^d; i in 0..outputs(A)-1 => N(x)[i] == A(x)[i]",
    says="They pass on an input that is not negative.",
    hints=f"""proof
    {ENDS}
    have signs: x[j] >= 0 for j in 0..d-1
    have given: inputs(A) == d; i < outputs(A)
    have each: Pad(r, A)(x)[i] == A(x)[i] for r in 0..inf
        induction before: r
        use next: ends(r + 1)
        use old: ends(r)
        rewrite Pad(r + 1, A) == compose(Pad(r, A), relu_net(d)) by only step(r)
        have same: relu(x)[j] == x[j] for j in 0..inputs(Pad(r, A))-1
            have j < d by old
            qed by only signs(j)
        use own: same-input at P := Pad(r, A); x := relu(x); y := x; k := depth(Pad(r, A)) by only old, same, given
        qed by only own, before, old, next, given
    qed by only each(t), ends(t), given
    """,
    example={"A": UNIT, "d": 1, "t": 1, "x": [1], "i": 0},
    control=("== A(x)[i]", "== -A(x)[i]"),
)
section.claim(
    "lemma-b.1/padded/step",
    f"{PADDED} => t >= 1 or N == A; inputs(N) == d; Pad(t + 1, A) == compose(N, relu_net(d))",
    says="These three facts are all that the next claims need of padding.",
    hints=f"proof\n    {ENDS}\n    have start: t >= 1 or N == A\n        case t < 1\n"
    "            rewrite t == 0\n    qed by only start, ends(t), ends(t + 1), step(t)",
    example={"A": UNIT, "d": 1, "t": 1},
    control=("t >= 1 or", "t >= 2 or"),
)
section.claim(
    "lemma-b.1/padded/grid",
    f"d int >= 1; {GRID}; {pads('F', 'A', 't')}; N := F(t); {elsewhere(place('N'))} => {elsewhere(allowed_there('N'))}",
    says="Any number of identity layers keeps the weights allowed.",
    hints=f"""proof
    have step: {padding("F({})", "t")}
    have first: {allowed("A")}
    have each: {allowed("F(r)")} for r in 0..t
        induction before: r
            rewrite F(0) == A
            qed by first
        use own: step(r)
        fix k, i, j
        rewrite F(r + 1) == compose(F(r), relu_net(d)) by own
        use lemma-b.1/pad/grid at P := F(r) by before, own
    qed by each(t, l, u, v)
    """,
    uses="lemma-b.1/pad/grid",
    example=LATER | {"A": UNIT, "F": f"x -> {UNIT}", "d": 1, "t": 0},
    control=NO_WEIGHT_LATER,
)
section.claim(
    "lemma-b.1/padded/both",
    f"d int >= 1; {GRID}; {pads('F', 'A', 'a')}; {pads('G', 'B', 'b')}; inputs(F(a)) == d; inputs(G(b)) == d; "
    f"depth(F(a)) == depth(G(b)); N := compose(parallel(F(a), G(b)), {SHARE}); {elsewhere(place('N'))} "
    f"=> {elsewhere(allowed_there('N'))}",
    says="So it is for two padded networks on one input.",
    hints=f"""proof
    have first: {allowed("F(a)")}
        fix k, i, j
        use lemma-b.1/padded/grid at t := a; l := k; u := i; v := j
    have second: {allowed("G(b)")}
        fix k, i, j
        use lemma-b.1/padded/grid at A := B; F := G; t := b; l := k; u := i; v := j
    use lemma-b.1/level/grid at P := F(a); Q := G(b); k := l; i := u; j := v by first, second
    """,
    uses=["lemma-b.1/padded/grid", "lemma-b.1/level/grid"],
    example=LATER | {"A": UNIT, "B": UNIT, "F": f"x -> {UNIT}", "G": f"x -> {UNIT}", "d": 1, "a": 0, "b": 0},
    control=NO_WEIGHT_LATER,
)
