"""The sizes of `convolution_net` and `halving_net`, through the recursions by which the prelude defines them."""

from relucheck.library.lemma import Lemma


def _lemmas(name: str, hypotheses: str, arguments: str, counter: str, base: int, width: str) -> list[Lemma]:
    member, own = f"_{name}({arguments})", f"{hypotheses}; N := _{name}({arguments})"
    layers = f"from_layers(affine(zeros({width.format('k')}, {width.format('k - 1')})) for k in 1..D)"
    sizes = f"depth({{0}}) == D and all(arch({{0}})[i] == {width.format('i')} for i in 0..D)"
    start = f"proof\nuse {name}-shape"
    return [
        Lemma(
            f"{name}-whole",
            "These widths are whole numbers from 1 on.",
            f"{hypotheses}; k in 0..D => {width.format('k')} in 1..inf",
            "proof\ncase k == 0\ncase k == D\ncase k == 1",
        ),
        Lemma(
            f"{name}-layers",
            "Layers of zeros with these widths fit together.",
            f"{hypotheses} => {sizes.format(layers)}",
            f"""proof
            have whole: {width.format("k")} in 1..inf for k in 0..D by {name}-whole
            qed by only whole, zero-layers at w(k) := {width.format("k")}
            """,
        ),
        Lemma(
            f"{name}-shape",
            "The network has these layers.",
            f"{own} => {sizes.format('N')}",
            f"""proof
            use {name}-layers
            have {member} == {layers}
                case {counter} == {base}
                    rewrite {counter} == {base}
            rewrite {member} == {layers}
            """,
        ),
        Lemma(f"{name}-depth", "Its depth.", f"{own} => depth(N) == D", start),
        Lemma(f"{name}-width", "Its widths.", f"{own}; k in 0..depth(N) => arch(N)[k] == {width.format('k')}", start),
        Lemma(f"{name}-inputs", "Its inputs.", f"{own} => inputs(N) == d", f"{start}\nqed by {name}-width at k := 0"),
        Lemma(
            f"{name}-outputs",
            "Its outputs.",
            f"{own} => arch(N)[depth(N)] == 1",
            f"{start}\nuse last: {name}-width at k := D\nrewrite depth(N) == D",
        ),
        Lemma(
            f"{name}-params",
            "Its parameters.",
            f"{own} => params(N) == sum({width.format('k')}*({width.format('k - 1')} + 1) for k in 1..D)",
            f"{start}\nqed by params-by-widths at P := N; w(k) := {width.format('k')}",
        ),
    ]


_DEPTH = "max(1, 2 + ceil(lg(A/(2*d))))"
_WIDTH = "_taper(d, A, A/d, D, {})"
_TERM = f"{_WIDTH.format('k')}*({_WIDTH.format('k - 1')} + 1)"
_LATER = "3*ceil(A/(2^k*d))*(3*ceil(A/(2^(k - 1)*d)) + 1)"
_OUTER = "ceil(A)*(d + 1) + 3*ceil(A/(4*d))*(ceil(A) + 1)"
_BOUND = "9/8*A^2 + (d + 19)*A + d + 11"

LEMMAS = [
    Lemma(
        "zero-layers",
        "Layers of zeros make a network of any architecture.",
        "D int >= 1; w function; all(w(k) in 1..inf for k in 0..D); "
        "N := from_layers(affine(zeros(w(k), w(k - 1))) for k in 1..D) "
        "=> depth(N) == D and all(arch(N)[i] == w(i) for i in 0..D)",
        "proof",
    ),
    Lemma(
        "params-by-widths",
        "The widths give the number of parameters.",
        "P network; D int >= 1; w function; depth(P) == D; all(arch(P)[i] == w(i) for i in 0..D) "
        "=> params(P) == sum(w(k)*(w(k - 1) + 1) for k in 1..D)",
        "proof",
    ),
    *_lemmas("pooled", "K int >= 2; d, D int >= 1", "K, d, D", "K", 2, "_pooling(K, d, D, {})"),
    *_lemmas("tapered", "d int >= 1; A, r > 0; D int >= 1", "d, A, r, D", "d", 1, "_taper(d, A, r, D, {})"),
    Lemma(
        "halving-net-room",
        "Its layers have room for those of `convolution_net(d, K)`.",
        "d int >= 1; K int >= 2; A >= 2*d*K; N := halving_net(d, A); i int in 2..ceil(lg(K)) + 1 "
        "=> hidden(N) >= ceil(lg(K)) + 1; width(N, 1) >= 2*d*K; width(N, i) >= 3*ceil(K/2^(i - 1))",
        f"""proof
        have A > 0
        have deep: {_DEPTH} >= 2 + ceil(lg(K))
            have lg(K) <= lg(A/(2*d)) by only
            have ceil(lg(K)) <= ceil(lg(A/(2*d)))
        have wide: ceil(K/2^(i - 1)) <= ceil(A/d*2^(-i))
            have K/2^(i - 1) <= A/d*2^(-i) by only
        set D := {_DEPTH}
        rewrite {_DEPTH} == D by D
        have D >= 2 + ceil(lg(K)); 2 <= i < D by deep
        use tapered-depth at r := A/d
        use first: tapered-width at r := A/d; k := 1
        use later: tapered-width at r := A/d; k := i
        qed by first, later, wide
        """,
    ),
    Lemma(
        "halving-net-count",
        "The sum that counts the parameters of `halving_net(d, A)` is at most quadratic in A.",
        f"d int >= 1; A > 0; D int >= 1; D <= 3 + A/2; A <= 2^(D - 1)*d => sum({_TERM} for k in 1..D) <= {_BOUND}",
        f"""proof
        case D == 1
            rewrite D == 1
        case D == 2
            rewrite D == 2
            have ceil(A)*(d + 2) <= (A + 1)*(d + 2)
        have D >= 3
        have outer: {_OUTER} <= 3/4*A^2 + (d + 11/2)*A + d + 7
            have ceil(A/(4*d)) <= A/4 + 1; ceil(A) <= A + 1
        have last: ceil(A/(2^(D - 1)*d)) <= 1
            have A/(2^(D - 1)*d) <= 1
        have each: {_TERM} <= 18*A^2/4^k + 30*A/2^k + 12 for k in 3..D-1
            have ceil(A/(2^k*d)) <= A/2^k + 1
            have ceil(A/(2^(k - 1)*d)) <= 2*A/2^k + 1
            have {_LATER} <= 18*A^2/4^k + 30*A/2^k + 12
        have series: sum(18*A^2/4^k + 30*A/2^k + 12 for k in 3..D-1) <= 3/8*A^2 + 15/2*A + 12*(D - 3) by only
        have inner: sum({_TERM} for k in 3..D-1) <= sum(18*A^2/4^k + 30*A/2^k + 12 for k in 3..D-1) by only each
        have parts: sum({_TERM} for k in 1..D)
            == {_OUTER} + sum({_TERM} for k in 3..D-1) + 3*ceil(A/(2^(D - 1)*d)) + 1
            by only first-terms at a(k) := {_TERM}; m := 1; n := D
        qed by only outer, last, series, inner, parts
        """,
    ),
    Lemma(
        "halving-net-params",
        "Its number of parameters is at most quadratic in A.",
        f"d int >= 1; A > 0 => params(halving_net(d, A)) <= {_BOUND}",
        f"""proof
        set D := {_DEPTH}
        have D >= 1; D <= 3 + A/2 by only D
        have A <= 2^(D - 1)*d
            have lg(A/d) <= D - 1 by only D
        rewrite {_DEPTH} == D by D
        qed by only tapered-params at r := A/d, halving-net-count
        """,
    ),
]
