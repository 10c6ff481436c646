"""The hypotheses that several laws share."""

from relucheck.library.lemma import Lemma

LAYERS = "P network; a int >= 1; b int <= depth(P)"
COMPOSED = "P, Q network; inputs(P) == outputs(Q); C := compose(P, Q); D := depth(Q)"
PARALLEL = "P, Q network; depth(P) == depth(Q); C := parallel(P, Q)"
FAMILY = (
    "F network function; n int >= 1; all(depth(F(t)) == depth(F(0)) for t in 0..n-1); "
    "C := parallel(F(t) for t in 0..n-1)"
)
GROWN = (
    "F network function; n int >= 1; all(depth(F(t)) == depth(F(0)) for t in 0..n); "
    "all(depth(F(t)) == depth(F(0)) for t in 0..n-1); G := parallel(F(t) for t in 0..n-1); "
    "C := parallel(F(t) for t in 0..n)"
)
PLACES = "s int == sum(inputs(F(t)) for t in 0..u-1); o int == sum(outputs(F(t)) for t in 0..u-1)"
"""Where the inputs and the outputs of the network F(u) begin."""
RANGED = "a int >= 1; b int <= depth(C)"
ROW = "k in 1..depth(C); i in 0..width(C, k)-1"


def same_layer(network: str, k: str, own: str) -> str:
    """That the layer k of a network is a layer of C."""
    rows, columns = f"for i in 0..width({network}, {k})-1", f"for j in 0..width({network}, {k} - 1)-1"
    return (
        f"width(C, {own}) == width({network}, {k}); width(C, {own} - 1) == width({network}, {k} - 1); "
        f"all(bias(C, {own})[i] == bias({network}, {k})[i] {rows}); "
        f"all(matrix(C, {own})[i, j] == matrix({network}, {k})[i, j] {rows} {columns})"
    )


SAME_LAYER = f"P, C network; k in 1..depth(P); l in 1..depth(C); {same_layer('P', 'k', 'l')}"


def by_members(claim: str, *steps: str) -> str:
    """A proof by induction of a claim about G(r), the first r networks in parallel. The steps lead from r to r + 1."""
    inner = "\n            ".join(steps)
    return f"""proof
    let G(r) := parallel(F(t) for t in 0..r-1)
    have depths: depth(F(t)) == depth(F(0)) for t in 0..n-1
    {"use family-depth by depths" if steps else ""}
    have each: r < 1 or {claim.format(r="r")} for r in 0..n
        induction before: r
        have depth(F(t)) == depth(F(0)) for t in 0..r by depths
        have {claim.format(r="(r + 1)")}
            case r == 0
                rewrite G(r + 1) == F(0) by family-first at n := r + 1
            have depth(F(r)) == depth(F(0)) by depths(r)
            have {claim.format(r="r")} by before
            {inner}
            rewrite G(r + 1) == parallel(G(r), F(r)) by family-next at n := r + 1
    qed by each(n)
    """


def with_example(lemmas: list[Lemma], **values: object) -> list[Lemma]:
    """Those that say which network a variable is get sizes and networks at which that holds."""
    return [
        lemma._replace(example=values) if any(f"{name} network;" in lemma.statement for name in values) else lemma
        for lemma in lemmas
    ]
