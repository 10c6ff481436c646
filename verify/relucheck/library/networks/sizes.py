"""The depths, the widths and the numbers of neurons and parameters of networks that are put together."""

from relucheck.library.lemma import Lemma
from relucheck.library.networks.notation import (
    COMPOSED,
    FAMILY,
    GROWN,
    LAYERS,
    PARALLEL,
    PLACES,
    RANGED,
    SAME_LAYER,
    by_members,
)

_COUNTED = {"params": "parameters", "neurons": "neurons", "nonzeros": "parameters that are not 0"}
_ROWS = (
    "sum(ind(bias({0}, k)[i] != 0) + "
    "sum(ind(matrix({0}, k)[i, j] != 0) for j in 0..width({0}, k - 1)-1) for i in 0..width({0}, k)-1)"
)

LEMMAS = [
    Lemma(
        "family-depth",
        "Any number of networks in parallel keep their depth.",
        f"{FAMILY} => depth(C) == depth(F(0))",
        by_members("depth(G({r})) == depth(F(0))"),
    ),
    Lemma(
        "family-width",
        "The widths of any number of networks in parallel add.",
        f"{FAMILY}; k in 0..depth(C) => width(C, k) == sum(width(F(t), k) for t in 0..n-1)",
        by_members(
            "width(G({r}), k) == sum(width(F(t), k) for t in 0..{r}-1)",
            "use family-depth at n := r",
        ),
    ),
    Lemma(
        "family-ends",
        "Any number of networks in parallel have the inputs and the outputs of them all.",
        f"{FAMILY} => inputs(C) == sum(inputs(F(t)) for t in 0..n-1); outputs(C) == sum(outputs(F(t)) for t in 0..n-1)",
        """proof
        have depths: depth(F(t)) == depth(F(0)) for t in 0..n-1
        use family-depth by depths
        have inputs(C) == sum(inputs(F(t)) for t in 0..n-1) by family-width at k := 0, depths
        have each: width(F(t), depth(C)) == outputs(F(t)) for t in 0..n-1 by depths(t)
        have sum(width(F(t), depth(C)) for t in 0..n-1) == sum(outputs(F(t)) for t in 0..n-1) by each
        use family-width at k := depth(C) by depths
        """,
    ),
    Lemma(
        "family-grows",
        "One more network in parallel adds to the inputs.",
        f"{GROWN} => inputs(G) <= inputs(C)",
        """proof
        use family-ends
        use family-ends at n := n + 1
        """,
    ),
    Lemma(
        "family-places",
        "Among any number of networks in parallel, the inputs and the outputs of each have room after those of the "
        "earlier ones.",
        f"{FAMILY}; u in 0..n-1; {PLACES} => 0 <= s <= inputs(C) - inputs(F(u)); 0 <= o <= outputs(C) - outputs(F(u))",
        """proof
        use family-ends
        use sum-in-two at a(t) := inputs(F(t)); m := 0; c := u; n := n - 1
        use sum-in-two at a(t) := inputs(F(t)); m := 0; c := u - 1; n := u
        use sum-in-two at a(t) := outputs(F(t)); m := 0; c := u; n := n - 1
        use sum-in-two at a(t) := outputs(F(t)); m := 0; c := u - 1; n := u
        """,
    ),
    Lemma(
        "params-layer",
        "A layer has a row of weights and a bias for each of its neurons.",
        "P network; k in 1..depth(P) => params(P, k) == width(P, k)*(width(P, k - 1) + 1)",
        "proof\nuse params at a := k; b := k",
    ),
    Lemma(
        "neurons-layer",
        "The number of neurons in a layer is its width.",
        "P network; k in 1..depth(P) => neurons(P, k) == width(P, k)",
        "proof\nuse neurons at a := k; b := k",
    ),
    Lemma(
        "nonzeros-layer",
        "The parameters of a layer that are not 0 are counted row by row.",
        f"P network; k in 1..depth(P) => nonzeros(P, k) == {_ROWS.format('P')}",
        "proof\nuse nonzeros at a := k; b := k",
    ),
    *(
        Lemma(
            f"{name}-by-layers",
            f"The {what} of some layers are counted layer by layer.",
            f"{LAYERS} => {name}(P, a, b) == sum({name}(P, k) for k in a..b)",
            f"""proof
            have each: {name}(P, k) == {term} for k in a..b by {name} at a := k; b := k
            have sum({name}(P, k) for k in a..b) == sum({term} for k in a..b) by each
            use {name}
            """,
        )
        for (name, what), term in zip(
            _COUNTED.items(), ["width(P, k)*(width(P, k - 1) + 1)", "width(P, k)", _ROWS.format("P")], strict=True
        )
    ),
    Lemma(
        "params-ends",
        "The parameters of a network are those of its first layer, of its last, and of the layers between them.",
        "P network; D := depth(P) "
        "=> params(P) == params(P, 1) + sum(params(P, k) for k in 2..D-1) + ifelse(D > 1, params(P, D), 0)",
        """proof
        use params-by-layers at a := 1; b := D
        case D == 1
        use sum-in-two at a(k) := params(P, k); m := 1; c := 1; n := D
        use sum-in-two at a(k) := params(P, k); m := 2; c := D - 1; n := D
        """,
    ),
    Lemma(
        "same-layer-nonzeros",
        "Equal layers have equally many parameters that are not 0.",
        f"{SAME_LAYER} => nonzeros(C, l) == nonzeros(P, k)",
        """proof
        let row(N, k, i) := ind(bias(N, k)[i] != 0) + sum(ind(matrix(N, k)[i, j] != 0) for j in 0..width(N, k - 1)-1)
        have rows: row(C, l, i) == row(P, k, i) for i in 0..width(P, k)-1
            have ind(bias(C, l)[i] != 0) == ind(bias(P, k)[i] != 0)
            use sum-same at a(j) := ind(matrix(C, l)[i, j] != 0); b(j) := ind(matrix(P, k)[i, j] != 0);
                    m := width(C, l - 1); n := width(P, k - 1)
        use sum-same at a(i) := row(C, l, i); b(i) := row(P, k, i); m := width(C, l); n := width(P, k) by rows
        use nonzeros-layer
        use nonzeros-layer at P := C; k := l
        """,
    ),
    Lemma(
        "compose-nonzeros-layer",
        "Each layer of a composition but the new one has the zeros of the layer that it comes from.",
        f"{COMPOSED}; k in 1..depth(C) => nonzeros(C, k) == ifelse(k < D, nonzeros(Q, k), "
        "ifelse(k > D, nonzeros(P, k - D + 1), sum(ind(bias(C, k)[i] != 0) "
        "+ sum(ind(matrix(C, k)[i, j] != 0) for j in 0..width(C, k - 1)-1) for i in 0..width(C, k)-1)))",
        """proof
        use compose-depth
        case k < D
            use compose-inner
            use same-layer-nonzeros at P := Q; l := k
        case k > D
            use compose-outer at k := k - D + 1; l := k
            use same-layer-nonzeros at k := k - D + 1; l := k
        use nonzeros-layer at P := C
        """,
    ),
    *(
        Lemma(
            f"compose-{name}",
            f"A composition has the {what} of its parts, with those of one new layer for the two that touch.",
            f"{COMPOSED} => {name}(C) == {name}(P) + {name}(Q) - {name}(P, 1) - {name}(Q, D) + {name}(C, D)",
            f"""proof
            use compose-depth
            have inner: {name}(C, k) == {name}(Q, k) for k in 1..D-1
            have outer: {name}(C, k + D - 1) == {name}(P, k) for k in 2..depth(P)
            use fused: sum-fused at f(k) := {name}(P, k); g(k) := {name}(Q, k); h(k) := {name}(C, k); m := depth(P);
                    n := D; r := depth(C) by inner, outer
            use first: {name}-by-layers at P := Q; a := 1; b := D
            use second: {name}-by-layers at a := 1; b := depth(P)
            use whole: {name}-by-layers at P := C; a := 1; b := depth(C)
            """,
        )
        for name, what in _COUNTED.items()
    ),
    Lemma(
        "parallel-nonzeros-layer",
        "A block diagonal has the entries of its blocks, and zeros.",
        f"{PARALLEL}; k in 1..depth(C) => nonzeros(C, k) == nonzeros(P, k) + nonzeros(Q, k)",
        """proof
        let row(N, i) := sum(ind(matrix(N, k)[i, j] != 0) for j in 0..width(N, k - 1)-1)
        let m := width(P, k); n := width(P, k - 1)
        use parallel-depth
        use parallel-width
        use parallel-width at k := k - 1
        have upper: ind(bias(C, k)[i] != 0) + row(C, i) == ind(bias(P, k)[i] != 0) + row(P, i) for i in 0..m-1
            use sum-of-block at a(j) := ind(matrix(C, k)[i, j] != 0); b(j) := ind(matrix(P, k)[i, j] != 0); s := 0;
                    m := n; n := width(C, k - 1)
            have ind(bias(C, k)[i] != 0) == ind(bias(P, k)[i] != 0)
        have lower: ind(bias(C, k)[i + m] != 0) + row(C, i + m) == ind(bias(Q, k)[i] != 0) + row(Q, i)
                for i in 0..width(Q, k)-1
            use sum-of-block at a(j) := ind(matrix(C, k)[i + m, j] != 0); b(j) := ind(matrix(Q, k)[i, j] != 0); s := n;
                    m := width(Q, k - 1); n := width(C, k - 1)
            have ind(bias(C, k)[i + m] != 0) == ind(bias(Q, k)[i] != 0)
        use rows: sum-joined at c(i) := ind(bias(C, k)[i] != 0) + row(C, i);
                a(i) := ind(bias(P, k)[i] != 0) + row(P, i);
            b(i) := ind(bias(Q, k)[i] != 0) + row(Q, i); n := width(Q, k); r := width(C, k) by upper, lower
        use first: nonzeros-layer
        use second: nonzeros-layer at P := Q
        use whole: nonzeros-layer at P := C
        """,
    ),
    *(
        Lemma(
            f"parallel-{name}",
            f"Two networks in parallel have the {_COUNTED[name]} of both.",
            f"{PARALLEL}; {RANGED} => {name}(C, a, b) == {name}(P, a, b) + {name}(Q, a, b)",
            f"""proof
            use parallel-depth
            have each: {name}(C, k) == {name}(P, k) + {name}(Q, k) for k in a..b{reason}
            have sum({name}(C, k) for k in a..b) == sum({name}(P, k) + {name}(Q, k) for k in a..b) by each
            use first: {name}-by-layers
            use second: {name}-by-layers at P := Q
            use whole: {name}-by-layers at P := C
            """,
        )
        for name, reason in (("neurons", ""), ("nonzeros", " by parallel-nonzeros-layer"))
    ),
    *(
        Lemma(
            f"family-{name}",
            f"Any number of networks in parallel have the {_COUNTED[name]} of them all.",
            f"{FAMILY}; {RANGED} => {name}(C, a, b) == sum({name}(F(t), a, b) for t in 0..n-1)",
            by_members(
                f"{name}(G({{r}}), a, b) == sum({name}(F(t), a, b) for t in 0..{{r}}-1)",
                "use family-depth at n := r",
            ),
        )
        for name in ("neurons", "nonzeros")
    ),
    Lemma(
        "params-scaled",
        "If all the widths are multiplied by n, then so is the number of biases, and that of the weights by n^2.",
        "P, C network; n real; depth(C) == depth(P); all(width(C, k) == n*width(P, k) for k in 0..depth(P)) "
        "=> params(C) == n^2*params(P) - n*(n - 1)*neurons(P)",
        """proof
        have widths: width(C, k) == n*width(P, k) for k in 0..depth(P)
        let size(N, k) := width(N, k)*(width(N, k - 1) + 1)
        have each: size(C, k) == n^2*size(P, k) - n*(n - 1)*width(P, k) for k in 1..depth(P) by widths(k), widths(k - 1)
        have sum(size(C, k) for k in 1..depth(P)) == sum(n^2*size(P, k) - n*(n - 1)*width(P, k) for k in 1..depth(P))
                by each
        use params at P := C; a := 1; b := depth(C)
        use params at a := 1; b := depth(P)
        use neurons at a := 1; b := depth(P)
        """,
    ),
    Lemma(
        "parallel-twice",
        "Two copies of a network in parallel have four times its weights, and twice its biases.",
        "P network => params(parallel(P, P)) == 4*params(P) - 2*neurons(P)",
        "proof\nuse params-scaled at C := parallel(P, P); n := 2",
    ),
    Lemma(
        "family-copies",
        "In parallel, n copies of a network have n^2 times its weights, and n times its biases.",
        "P network; n int >= 1 => params(parallel(P for t in 0..n-1)) == n^2*params(P) - n*(n - 1)*neurons(P)",
        "proof\nuse params-scaled at C := parallel(P for t in 0..n-1)",
    ),
    Lemma(
        "params-part",
        "Some layers have at least two parameters for each neuron, and no more parameters than the whole network.",
        f"{LAYERS} => 0 <= 2*neurons(P, a, b) <= params(P, a, b) <= params(P)",
        """proof
        let size(k) := width(P, k)*(width(P, k - 1) + 1)
        have 0 <= sum(width(P, k) for k in a..b)
        have each: 2*width(P, k) <= size(k) for k in a..b
        have sum(2*width(P, k) for k in a..b) <= sum(size(k) for k in a..b) by each
        use sum-of-part at f(k) := size(k); n := depth(P)
        use params
        use params at a := 1; b := depth(P)
        use neurons
        """,
    ),
    Lemma(
        "nonzeros-part",
        "Of the parameters of some layers, those that are not 0 are no more than all, and no more than the whole "
        "network has.",
        f"{LAYERS} => 0 <= nonzeros(P, a, b) <= params(P, a, b); nonzeros(P, a, b) <= nonzeros(P)",
        """proof
        let size(k) := width(P, k)*(width(P, k - 1) + 1)
        let row(k, i) := sum(ind(matrix(P, k)[i, j] != 0) for j in 0..width(P, k - 1)-1)
        have each: 0 <= nonzeros(P, k) <= size(k) for k in 1..depth(P)
            have rows: row(k, i) <= width(P, k - 1) for i in 0..width(P, k)-1
            have sum(ind(bias(P, k)[i] != 0) + row(k, i) for i in 0..width(P, k)-1)
                    <= sum(1 + width(P, k - 1) for i in 0..width(P, k)-1) by rows
            use nonzeros-layer
        have 0 <= sum(nonzeros(P, k) for k in a..b) <= sum(size(k) for k in a..b) by each
        use sum-of-part at f(k) := nonzeros(P, k); n := depth(P) by each
        use params
        use nonzeros-by-layers
        use nonzeros-by-layers at a := 1; b := depth(P)
        """,
    ),
]
