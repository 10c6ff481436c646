"""The results of Section 2, for every architecture. Only the items on continuity ask anything of the activation a."""

from relucheck import Section
from relucheck.library.networks.continuity import CONTINUOUS, continuous_at

section = Section("Section 2: the calculus, for every network")

COMPOSED = "P, Q network; inputs(P) == outputs(Q); C := compose(P, Q)"
SIDE_BY_SIDE = (
    "Phi network function; n int >= 1; all(depth(Phi(k)) == depth(Phi(0)) for k in 0..n-1); "
    "C := parallel(Phi(k) for k in 0..n-1)"
)
AFFINE = "m, n int >= 1; W in R^(m, n); B in R^m; A := affine(W, B)"
AFTER = f"{AFFINE}; Psi network; outputs(Psi) == n; C := compose(A, Psi)"
BEFORE = f"{AFFINE}; Phi network; inputs(Phi) == m; C := compose(Phi, A)"
SUMMED = "m, n int >= 1; Phi network; outputs(Phi) == m*n; C := compose(summation(m, n), Phi)"
COPIED = "m, n int >= 1; Phi network; inputs(Phi) == m*n; C := compose(Phi, copies(m, n))"


def continuous(id: str, network: str, hypotheses: str, inputs: str, outputs: str, **example: object) -> None:
    """An item which says that `C` computes a continuous function between spaces of these dimensions."""
    section.claim(
        id,
        f"{hypotheses}; a function; {CONTINUOUS}; x in R^inputs(C); eps > 0 "
        f"=> inputs(C) == {inputs}; outputs(C) == {outputs}; {continuous_at('C')}",
        says=f"With a continuous activation, {network} computes a continuous function, and has these dimensions.",
        hints=f"""proof
        have continuous: {CONTINUOUS}
        have sizes: inputs(C) == {inputs}; outputs(C) == {outputs}{" by family-ends at F := Phi" * ("sum" in inputs)}
        use near: continuous-realization at P := C by continuous
        """,
        example={"a": "t -> 0", "eps": 1, "x": [0], **example},
        control=(f"outputs(C) == {outputs}", f"outputs(C) == 1 + {outputs}"),
    )


UNIT = "affine([[1]])"
SCALAR = {"m": 1, "n": 1, "W": [[1]], "B": [0]}

section.claim(
    "prop-2.12",
    "Phi network; u real; v > u; x in R^inputs(Phi); i in 0..outputs(Phi)-1; "
    "y := network(arch(Phi), theta(Phi))(x)[i]; z := Phi(x)[i] "
    "=> clip(y, u, v) == clip(z, u, v); max(y, u) == max(z, u); min(y, v) == min(z, v); y == z",
    says="The network that is read from the parameter vector of `Phi`, and clipped at both ends, at one or at none, "
    "computes the clipped realization of `Phi`.",
    hints="""proof
    use params at P := Phi; a := 1; b := depth(Phi)
    rewrite network(arch(Phi), theta(Phi)) == Phi by parameters-read at P := Phi
    """,
    control=("arch(Phi), theta(Phi)", "arch(Phi), -theta(Phi)"),
)
section.claim(
    "prop-2.14/i",
    f"{COMPOSED} => depth(C) == depth(P) + depth(Q) - 1",
    says="The depth of the composition `C` of `P` after `Q`.",
    control=(" - 1", ""),
)
section.claim(
    "prop-2.14/ii",
    f"{COMPOSED} => hidden(C) == hidden(P) + hidden(Q)",
    says="In a composition, the hidden layers add up.",
    control=("+", "+ 1 +"),
)
section.claim(
    "prop-2.14/iii",
    f"{COMPOSED}; D := depth(Q) => all(width(C, i) == width(Q, i) for i in 0..D-1); "
    "all(width(C, i) == width(P, i - D + 1) for i in D..depth(P)+D-1); all(width(C, i) == 0 for i in depth(P)+D..inf)",
    says="A composition has the inner network's widths, and then the outer one's.",
    control=("0..D-1", "0..D"),
)
section.claim(
    "prop-2.14/iv",
    f"{COMPOSED}; a function; x in R^inputs(Q) => realize(C, a, x) == realize(P, a, realize(Q, a, x))",
    says="The realization of a composition is the composition of the realizations.",
    hints="proof",
    control=("realize(P, a, realize(Q, a, x))", "realize(P, a, a(realize(Q, a, x)))"),
)
section.claim(
    "lemma-2.15",
    "P, Q, S network; inputs(P) == outputs(Q); inputs(Q) == outputs(S) "
    "=> compose(compose(P, Q), S) == compose(P, compose(Q, S))",
    says="Composition is associative: the two networks have the same layers.",
    hints="proof\nuse compose-associative",
    control=("compose(P, compose(Q, S))", "compose(P, compose(Q, relu_net(inputs(Q)), S))"),
)
section.claim(
    "prop-2.17/i",
    f"{SIDE_BY_SIDE}; i int >= 0 => width(C, i) == sum(width(Phi(k), i) for k in 0..n-1)",
    says="In a parallelization `C`, the widths add up.",
    hints="proof",
    control=("sum(", "max("),
)
continuous(
    "prop-2.17/ii",
    "a parallelization",
    SIDE_BY_SIDE,
    "sum(inputs(Phi(k)) for k in 0..n-1)",
    "sum(outputs(Phi(k)) for k in 0..n-1)",
    n=1,
    Phi=f"x -> {UNIT}",
)
section.claim(
    "prop-2.17/iii",
    f"{SIDE_BY_SIDE}; a function; x in R^inputs(C); k in 0..n-1; i in 0..outputs(Phi(k))-1; "
    "s := sum(inputs(Phi(t)) for t in 0..k-1); o := sum(outputs(Phi(t)) for t in 0..k-1) "
    "=> realize(C, a, x)[o + i] == realize(Phi(k), a, [x[s + j] for j in 0..inputs(Phi(k))-1])[i]",
    says="Each block of the output of a parallelization is what its own network makes of its own block of the input.",
    hints="""proof
    have s in Z by sum-whole at a(t) := inputs(Phi(t)); m := 0; n := k - 1
    have o in Z by sum-whole at a(t) := outputs(Phi(t)); m := 0; n := k - 1
    use family-places at F := Phi; u := k
    use family-member-value-activated at F := Phi; u := k
    """,
    control=("x[s + j]", "x[j]"),
)
section.claim(
    "prop-2.19/i",
    f"{AFFINE} => arch(A) == (n, m)",
    says="The architecture of the affine network of an `m` by `n` matrix.",
    control=("== (n, m)", "== (m, n)"),
)
continuous("prop-2.19/ii", "an affine network", f"{AFFINE}; C network; C == A", "n", "m", C=UNIT, **SCALAR)
section.claim(
    "prop-2.19/iii",
    f"{AFFINE}; a function; x in R^n => realize(A, a, x) == W @ x + B",
    says="Whatever the activation, the affine network computes its affine map.",
    control=(" + B", ""),
)
section.claim(
    "prop-2.20/i",
    f"{AFTER} => arch(C) == concat(arch(Psi)[0..depth(Psi)-1], m)",
    says="An affine network after `Psi` changes only the last width.",
    control=("-1], m)", "-1], n)"),
)
continuous("prop-2.20/ii", "an affine network after `Psi`", AFTER, "inputs(Psi)", "m", Psi=UNIT, **SCALAR)
section.claim(
    "prop-2.20/iii",
    f"{AFTER}; a function; x in R^inputs(Psi) => realize(C, a, x) == W @ realize(Psi, a, x) + B",
    says="An affine network after `Psi` applies its map to the output of `Psi`.",
    hints="proof",
    control=("@ realize(Psi, a, x)", "@ a(realize(Psi, a, x))"),
)
section.claim(
    "prop-2.20/iv",
    f"{BEFORE} => arch(C) == concat(n, arch(Phi)[1..depth(Phi)])",
    says="An affine network before `Phi` changes only the first width.",
    control=("concat(n,", "concat(m,"),
)
continuous("prop-2.20/v", "`Phi` after an affine network", BEFORE, "n", "outputs(Phi)", Phi=UNIT, **SCALAR)
section.claim(
    "prop-2.20/vi",
    f"{BEFORE}; a function; x in R^n => realize(C, a, x) == realize(Phi, a, W @ x + B)",
    says="After an affine network, `Phi` acts on the affine map's value. This is the item as it is meant (E2).",
    hints="proof",
    control=("W @ x + B", "a(W @ x + B)"),
)
continuous("prop-2.23/i", "the summing network after `Phi`", SUMMED, "inputs(Phi)", "m", m=1, n=1, Phi=UNIT)
section.claim(
    "prop-2.23/ii",
    f"{SUMMED}; a function; x in R^inputs(Phi); y := realize(Phi, a, x); i in 0..m-1 "
    "=> realize(C, a, x)[i] == sum(y[k*m + i] for k in 0..n-1)",
    says="The summing network adds the `n` blocks of the output of `Phi`.",
    hints="""proof
    have 0 <= k*m + i <= m*n - 1 for k in 0..n-1
    use sum-by-remainder at f(j) := y[j]
    """,
    control=("k in 0..n-1", "k in 1..n-1"),
)
continuous("prop-2.26/i", "`Phi` after the copying network", COPIED, "n", "outputs(Phi)", m=1, n=1, Phi=UNIT)
section.claim(
    "prop-2.26/ii",
    f"{COPIED}; a function; x in R^n; z in R^(m*n); all(z[k*n + j] == x[j] for k in 0..m-1 for j in 0..n-1); "
    "i in 0..outputs(Phi)-1 => realize(C, a, x)[i] == realize(Phi, a, z)[i]",
    says="The copying network feeds `Phi` the vector `z` that consists of `m` copies of `x`.",
    hints="""proof
    have blocks: z[k*n + j] == x[j] for k in 0..m-1 for j in 0..n-1
    have places: 0 <= floor(j/n) <= m - 1 and 0 <= mod(j, n) <= n - 1 for j in 0..m*n-1
    set T := copies(m, n)
    have inputs(T) == n; outputs(T) == m*n by T
    have copied: realize(T, a, x)[j] == z[j] for j in 0..m*n-1
        use places(j)
        qed by T, blocks(floor(j/n), mod(j, n))
    have realize(compose(Phi, T), a, x)[i] == realize(Phi, a, z)[i]
        use same-input-activated at P := Phi; x := realize(T, a, x); y := z; k := depth(Phi) by copied
        use compose-value-activated at P := Phi; Q := T
    rewrite copies(m, n) == T by T
    """,
    control=("realize(Phi, a, z)", "realize(Phi, a, a(z))"),
)
