"""The widths and the entries of Mult_m, for every m."""

from relucheck import Section
from relucheck.papers.classification.appendix_b1_steps import (
    FIRST,
    LATER,
    NO_WEIGHT,
    NO_WEIGHT_LATER,
    UNIT,
    elsewhere,
    place,
    there,
)
from relucheck.papers.classification.networks import MULT, TEETH

section = Section("Theorem B.4: the entries of the network that multiplies", mark="derived")


def everywhere(N: str) -> str:
    return f"{there(N)} for {place(N).replace(';', ' for')}"


def unit_entries(N: str, k: str) -> str:
    places = f"for s in 0..width({N}, {k})-1 for t in 0..width({N}, {k} - 1)-1"
    return f"bias({N}, {k})[s] == 0 and matrix({N}, {k})[s, t] == ind(s == t) {places}"


def identity(N: str, k: str) -> str:
    """That the layer k of N is the identity."""
    return f"width({N}, {k}) == width({N}, {k} - 1) and all({unit_entries(N, k)})"


def cases(indent: int, **ranges: tuple[int, int]) -> str:
    """Steps that take each value of these integers in turn."""
    if not ranges:
        return "qed"
    (name, (low, high)), *rest = ranges.items()
    steps = [f"have {name} <= {high}"]
    for value in range(low, high + 1):
        more = 4 * (value < high)
        steps += [f"case {name} <= {value}"] * (value < high)
        steps += [" " * more + step for step in (f"rewrite {name} == {value}", cases(indent + more, **dict(rest)))]
    return f"\n{' ' * indent}".join(steps)


def named(indent: int, name: str, network: str, sizes: str) -> str:
    """Steps after which a fixed network is known only by a name and some of its sizes."""
    steps = [f"set {name} := {network}", f"have {sizes}", f"    rewrite {name} == {network} by only {name}"]
    return f"\n{' ' * indent}".join(steps)


def ends(N: str) -> str:
    """That N leads from three numbers to three, and ends with the identity."""
    D = f"depth({N})"
    biases = [f"bias({N}, {D})[{s}] == 0" for s in range(3)]
    weights = [f"matrix({N}, {D})[{s}, {t}] == {int(s == t)}" for s in range(3) for t in range(3)]
    return " and ".join([f"inputs({N}) == 3", f"outputs({N}) == 3", f"width({N}, {D} - 1) == 3", *biases, *weights])


def chain(F: str) -> str:
    """That each F(r) ends so, and is followed by one more tooth."""
    return f"{ends(f'{F}(r)')} and {F}(r + 1) == compose(Fold(r + 1), {F}(r)) for r in 1..n-1"


SIMPLE = "; ".join(["W function", *(f"W({w}) == 1" for w in ("0", "1", "-1", "1/2", "-1/2", "1/4", "-1/4"))])
"""W is 1 on the entries that are allowed."""
SHIFTS = "all(W(-2/4^r) == 1 for r in 2..n)"
EYE = "affine([[1, 0, 0], [0, 1, 0], [0, 0, 1]])"
COMPOSED = f"W function; P, Q network; inputs(P) == outputs(Q); all({everywhere('P')}); all({everywhere('Q')})"
SEAM = f"""have outer: {everywhere("P")}
    have inner: {everywhere("Q")}
    case k < depth(Q)
        qed by inner(k, i, j)
    case k > depth(Q)
        qed by outer(k - depth(Q) + 1, i, j)
    have k == depth(Q); i <= width(P, 1) - 1; j <= width(Q, k - 1) - 1"""
"""What is left after these steps is the layer in which the two networks meet."""
INNER = "for t in 0..outputs(Q)-1"
SUM = "Sum := affine([[1, -1, 1]])"
FIXED = {"sum": ("Sum", 0, 1, 0, 2), "first": ("First", 2, 2, 5, 5), "last": ("Last", 1, 4, 1, 1)}
"""The networks around the teeth: the layer that is the identity, and the greatest k, i and j."""
CHAINED = f"{SIMPLE}; n int >= 1; {SHIFTS}; F network function; F(1) == {EYE}; all({chain('F')})"

section.claim(
    "thm-b.4/mult/width",
    f"{MULT}; m int >= 1; k in 0..m+5; N := Mult(m) => width(N, k) <= 6; maxweight(N) <= 1; bias(N, depth(N))[0] == 0",
    says="Mult has at most six neurons in a layer, no entry of size above 1, and no output bias.",
    hints="""proof
    have size: maxweight(N) <= 1
    have thin: width(N, k) <= 6
    have last: bias(N, depth(N))[0] == 0
    """,
    control=("<= 6", "<= 5"),
)
section.claim(
    "thm-b.4/grid/after",
    f"{COMPOSED}; {identity('Q', 'depth(Q)')}; N := compose(P, Q); {place('N')} => {there('N')}",
    says="After a network that ends with the identity, a composition has no new entries.",
    hints=f"""proof
    have unit: {unit_entries("Q", "depth(Q)")}
    {SEAM}
    have weights: matrix(Q, k)[t, j] == ind(t == j) {INNER} by unit(t, j)
    have biases: bias(Q, k)[t] == 0 {INNER} by unit(t, j)
    have matrix(N, k)[i, j] == matrix(P, 1)[i, j]
        have sum(matrix(P, 1)[i, t]*matrix(Q, k)[t, j] {INNER}) == sum(matrix(P, 1)[i, t]*ind(t == j) {INNER})
            by weights
    have bias(N, k)[i] == bias(P, 1)[i] by biases
    qed by outer(1, i, j)
    """,
    example=FIRST | {"P": UNIT, "Q": UNIT},
    control=NO_WEIGHT,
)
section.claim(
    "thm-b.4/grid/before",
    f"{COMPOSED}; {identity('P', '1')}; N := compose(P, Q); {place('N')} => {there('N')}",
    says="Neither has it before a network that begins with the identity.",
    hints=f"""proof
    have unit: {unit_entries("P", "1")}
    {SEAM}
    have weights: matrix(P, 1)[i, t] == ind(i == t) {INNER} by unit(i, t)
    have bias(P, 1)[i] == 0 by unit(i, 0)
    have matrix(N, k)[i, j] == matrix(Q, k)[i, j]
        have sum(matrix(P, 1)[i, t]*matrix(Q, k)[t, j] {INNER}) == sum(ind(i == t)*matrix(Q, k)[t, j] {INNER})
            by weights
    have bias(N, k)[i] == bias(Q, k)[i]
        have sum(matrix(P, 1)[i, t]*bias(Q, k)[t] {INNER}) == sum(ind(i == t)*bias(Q, k)[t] {INNER}) by weights
    qed by inner(k, i, j)
    """,
    example=FIRST | {"P": UNIT, "Q": UNIT},
    control=NO_WEIGHT,
)
section.claim(
    "thm-b.4/grid/beside",
    f"W function; W(0) == 1; P network; all({everywhere('P')}); N := parallel(P, P); {place('N')} => {there('N')}",
    says="Two copies of a network side by side have its entries, and zeros.",
    hints=f"""proof
    have own: {everywhere("P")}
    have k <= depth(P); i <= 2*width(P, k) - 1; j <= 2*width(P, k - 1) - 1
    case i < width(P, k)
        case j < width(P, k - 1)
            qed by own(k, i, j)
        qed by own(k, i, 0)
    case j < width(P, k - 1)
        qed by own(k, i - width(P, k), 0)
    qed by own(k, i - width(P, k), j - width(P, k - 1))
    """,
    example=FIRST | {"P": UNIT},
    control=NO_WEIGHT,
)
section.claim(
    "thm-b.4/grid/fold",
    f"{TEETH}; {SIMPLE}; r int; W(-2/4^r) == 1; N := Fold(r); {place('N')} => {there('N')}",
    says="One tooth brings one new entry, its shift.",
    hints=f"proof\n    {cases(4, k=(1, 2), i=(0, 2), j=(0, 2))}",
    example=FIRST | {"r": 1},
    control=NO_WEIGHT,
)
for name, (network, unit, k, i, j) in FIXED.items():
    section.claim(
        f"thm-b.4/grid/{name}",
        f"{MULT}; {SUM}; {SIMPLE}; N := {network}; {place('N')} => {there('N')}; "
        f"k != {unit} or bias(N, k)[i] == 0 and matrix(N, k)[i, j] == ind(i == j)",
        says=f"The fixed network `{network}` has only the simple entries.",
        hints=f"proof\n    {cases(4, k=(1, k), i=(0, i), j=(0, j))}",
        example=FIRST,
        control=NO_WEIGHT,
    )
section.claim(
    "thm-b.4/grid/unit",
    f"Q network; {ends('Q')} => {identity('Q', 'depth(Q)')}",
    says="Twelve entries make the identity on three numbers.",
    hints=f"""proof
    have {unit_entries("Q", "depth(Q)")}
        {cases(8, s=(0, 2), t=(0, 2))}
    """,
    example={"Q": EYE},
    control=("ind(s == t)", "1"),
)
section.claim(
    "thm-b.4/grid/teeth",
    f"{TEETH}; {CHAINED}; N := F(n); {elsewhere(place('N'))} => {elsewhere(there('N'))}",
    says="A chain of `n` teeth has only the entries of its links.",
    hints=f"""proof
    have shifts: {SHIFTS}
    have step: {chain("F")}
    have each: all({everywhere("F(r)")}) for r in 1..n
        induction before: r
            rewrite F(1) == {EYE}
            fix k in Z, i in Z, j in Z
            rewrite k == 1
            {cases(12, i=(0, 2), j=(0, 2))}
        use own: step(r)
        use shift: shifts(r + 1)
        use unit: thm-b.4/grid/unit at Q := F(r) by own
        {named(8, "Link", "Fold(r + 1)", "inputs(Link) == 3")}
        have fold: {everywhere("Link")}
            rewrite Link == Fold(r + 1) by only Link
            qed by shift, thm-b.4/grid/fold at r := r + 1
        have outputs(F(r)) == 3 by only own
        fix k, i, j
        rewrite F(r + 1) == compose(Fold(r + 1), F(r)) by only own
        rewrite Fold(r + 1) == Link by only Link
        use thm-b.4/grid/after at P := Link; Q := F(r) by unit, fold, before
    qed by each(n, l, u, v)
    """,
    uses=["thm-b.4/grid/after", "thm-b.4/grid/fold", "thm-b.4/grid/unit"],
    example=LATER | {"n": 1, "F": f"x -> {EYE}"},
    control=NO_WEIGHT_LATER,
)
section.claim(
    "thm-b.4/grid/whole",
    f"{MULT}; {CHAINED}; {ends('F(n)')}; {SUM}; Half := compose(Sum, F(n)); "
    "Both := parallel(Half, Half); N := compose(Last, Both, First); "
    f"{elsewhere(place('N'))} => {elsewhere(there('N'))}",
    says="The fixed layers around two such chains bring no others.",
    hints=f"""proof
    have shifts: {SHIFTS}
    have step: {chain("F")}
    use unit: thm-b.4/grid/unit at Q := F(n)
    have teeth: {everywhere("F(n)")} by shifts, step, thm-b.4/grid/teeth at l := k; u := i; v := j
    {named(4, "A", "Sum", "inputs(A) == 3; outputs(A) == 1")}
    {named(4, "B", "First", "outputs(B) == 6; width(B, depth(B) - 1) == 6")}
    {named(4, "C", "Last", "inputs(C) == 2; width(C, 1) == 2")}
    have sum: {everywhere("A")}
        rewrite A == Sum by only A
        qed by thm-b.4/grid/sum
    have first: {everywhere("B")}
        rewrite B == First by only B
        qed by thm-b.4/grid/first
    have last: {everywhere("C")}
        rewrite C == Last by only C
        use thm-b.4/grid/last
        {cases(8, k=(1, 4))}
    have ends: {unit_entries("B", "depth(B)")}
        rewrite B == First by only B
        qed by thm-b.4/grid/first at k := 2; i := s; j := t
    have begins: {unit_entries("C", "1")}
        rewrite C == Last by only C
        qed by thm-b.4/grid/last at k := 1; i := s; j := t
    let H := compose(A, F(n)); G := parallel(H, H)
    have inputs(G) == 6; outputs(G) == 2
    have half: {everywhere("H")} by unit, sum, teeth, thm-b.4/grid/after at P := A; Q := F(n)
    have both: {everywhere("G")} by half, thm-b.4/grid/beside at P := H
    have most: {everywhere("compose(G, B)")} by both, first, ends, thm-b.4/grid/after at P := G; Q := B
    rewrite Sum == A by only A
    rewrite First == B by only B
    rewrite Last == C by only C
    use thm-b.4/grid/before at P := C; Q := compose(G, B); k := l; i := u; j := v by last, begins, most
    """,
    uses=[f"thm-b.4/grid/{name}" for name in ("unit", "teeth", "after", "before", "beside", *FIXED)],
    example=LATER | {"n": 1, "F": f"x -> {EYE}"},
    control=NO_WEIGHT_LATER,
)
section.claim(
    "thm-b.4/grid/chain",
    f"{TEETH}; r int >= 1 => depth(T(r)) == r; T(1) == {EYE}; T(r + 1) == compose(Fold(r + 1), T(r)); {ends('T(r)')}",
    says="The network for the teeth is such a chain.",
    hints=f"""proof
    have sizes: depth(T(q)) == q; inputs(T(q)) == 3; outputs(T(q)) == 3 for q in 1..inf
    have step: T(q + 1) == compose(Fold(q + 1), T(q)) for q in 1..inf
    use sizes(r)
    use next: step(r)
    have width(T(r), depth(T(r)) - 1) == 3
    have last: {unit_entries("T(r)", "depth(T(r))")}
        have s <= 2; t <= 2
        case r <= 1
            rewrite r == 1
            {cases(12, s=(0, 2), t=(0, 2))}
        use sizes(r - 1)
        rewrite T(r) == compose(Fold(r), T(r - 1)) by only step(r - 1)
        {cases(8, s=(0, 2), t=(0, 2))}
    qed by next, {", ".join(f"last({s}, {t})" for s in range(3) for t in range(3))}
    """,
    control=("[0, 1] == 0", "[0, 1] == 1"),
)
section.claim(
    "thm-b.4/mult/entries",
    f"{MULT}; {SIMPLE}; m int >= 1; all(W(-2/4^r) == 1 for r in 2..m+1); N := Mult(m); {elsewhere(place('N'))} "
    f"=> {elsewhere(there('N'))}",
    says="Each entry of Mult is 0, has the size 1, 1/2 or 1/4, or is the shift `-2/4^r` of a tooth with `r <= m + 1`.",
    hints=f"""proof
    let n := m + 1
    have shifts: {SHIFTS}
    have asked: l <= depth(N)
    have asked: u <= width(N, l) - 1
    have asked: v <= width(N, l - 1) - 1
    use ends: thm-b.4/grid/chain at r := n
    have chain: all({chain("T")})
        fix r
        use own: thm-b.4/grid/chain
        qed by only own
    use own: thm-b.4/grid/whole at F(r) := T(r); n := m + 1 by chain, ends, asked, shifts
    qed by only own, asked, ends
    """,
    uses=["thm-b.4/grid/chain", "thm-b.4/grid/whole"],
    example=LATER | {"m": 1},
    control=NO_WEIGHT_LATER,
)
