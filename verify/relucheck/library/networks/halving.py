"""The first two layers of `max_net`, which take the maxima of pairs. An input that is left over passes through."""

from relucheck.library.lemma import Lemma
from relucheck.library.networks.notation import with_example

_PAIRS = "n int >= 1; P network; P == _pairs(n)"
HALVING = "d int >= 3; h := ceil(d/2); H network; H == _halving(d)"
_BLOCKS = (("first", 1, 3, 2), ("second", 2, 1, 3))
"""For each layer: its name, its number, and the rows and columns of one block."""


def _entries(network: str, k: int, m: int, w: int) -> str:
    entry = f"matrix({network}, {k})[i, j]"
    return f"bias({network}, {k})[i] == 0; {entry} in {{-1, 0, 1}}; abs({entry}) <= ind(floor(i/{m}) == floor(j/{w}))"


LEMMAS = [
    Lemma(
        "quotient",
        "The quotient in a division with a remainder.",
        "m > 0; u int; m*u <= i < m*u + m => floor(i/m) == u",
    ),
    Lemma(
        "pairs-shape",
        "The architecture of the network for the maxima of n pairs.",
        f"{_PAIRS} => depth(P) == 2; inputs(P) == 2*n; width(P, 1) == 3*n; width(P, 2) == n; outputs(P) == n",
        "proof\nrewrite P == _pairs(n)",
    ),
    Lemma(
        "pairs-value",
        "That network computes the maximum of each pair.",
        f"{_PAIRS}; x in R^(2*n); i in 0..n-1 => P(x)[i] == max(x[2*i], x[2*i + 1])",
        "proof\nrewrite P == _pairs(n)",
    ),
    Lemma(
        "halving-exists",
        "The network that halves the number of inputs of a maximum is defined.",
        "d int >= 3 => _halving(d) == _halving(d)",
    ),
    Lemma(
        "halving-odd",
        "If that number is odd, the last input passes through the identity network.",
        f"{HALVING}; {_PAIRS}; d == 2*n + 1 => H == parallel(P, identity_net(1))",
        """proof
        have h == n + 1
        rewrite H == _halving(d)
        rewrite P == _pairs(n)
        rewrite h == n + 1
        """,
    ),
    Lemma(
        "halving-shape",
        "The architecture of that network.",
        f"{HALVING} => depth(H) == 2; inputs(H) == d; width(H, 1) == d + h; width(H, 2) == h; outputs(H) == h",
        "proof\nrewrite H == _halving(d)",
    ),
    Lemma(
        "halving-value",
        "Each of its outputs is the maximum of two inputs, or the last input.",
        f"{HALVING}; x in R^d; i in 0..h-1 => H(x)[i] == max(x[2*i], x[min(2*i + 1, d - 1)])",
        """proof
        rewrite H == _halving(d)
        case 2*h <= d
            rewrite min(2*i + 1, d - 1) == 2*i + 1
        have d == 2*h - 1
        case i < h - 1
            rewrite min(2*i + 1, d - 1) == 2*i + 1
        rewrite min(2*i + 1, d - 1) == 2*i
        """,
    ),
    *(
        Lemma(
            f"pairs-{name}-layer",
            f"In the {name} layer of the network for n pairs, the biases are 0, and the weights are signs in blocks.",
            f"{_PAIRS}; i in 0..{m}*n-1; j in 0..{w}*n-1 => {_entries('P', k, m, w)}",
            f"""proof
            use pairs-shape
            have bias(P, {k})[i] == 0
                rewrite P == _pairs(n)
            set u := floor(i/{m})
            have {m}*u <= i < {m}*u + {m}; u == floor(i/{m}) by u
            case j < {w}*u or {w}*u + {w} <= j
                have matrix(P, {k})[i, j] == 0
                    rewrite P == _pairs(n)
            use quotient at m := {w}; i := j
            set r := i - {m}*u
            set c := j - {w}*u
            have 0 <= r <= {m - 1}; 0 <= c <= {w - 1} by r, c
            have matrix(P, {k})[i, j] == matrix(_pair(1), {k})[r, c]
                rewrite P == _pairs(n)
                qed by r, c
            have matrix(_pair(1), {k})[r, c] in {{-1, 0, 1}}
            """,
        )
        for name, k, m, w in _BLOCKS
    ),
    *(
        Lemma(
            f"halving-{name}-layer",
            f"So it is in the {name} layer of the network that halves the number of inputs.",
            f"{HALVING}; i in 0..width(H, {k})-1; j in 0..width(H, {k - 1})-1 => {_entries('H', k, m, w)}",
            f"""proof
            have halving: H == _halving(d)
            use halving-shape
            case 2*h <= d
                have own: H == _pairs(h) by halving
                use pairs-{name}-layer at P := H; n := h
                qed
            set n := h - 1
            have n >= 1; d == 2*n + 1; h == n + 1 by only n
            set P := _pairs(n)
            use pairs-shape
            use parts: halving-odd
            case i < {m}*n
                have bias(H, {k})[i] == bias(P, {k})[i] by parts
                case j < {w}*n
                    have matrix(H, {k})[i, j] == matrix(P, {k})[i, j] by parts
                    use pairs-{name}-layer
                    qed
                have matrix(H, {k})[i, j] == 0 by parts
                use pairs-{name}-layer at j := 0
                qed
            have bias(H, {k})[i] == 0 by parts
            case j < {w}*n
                have matrix(H, {k})[i, j] == 0 by parts
            have {m}*n <= i < {m}*n + {m}; {w}*n <= j < {w}*n + {w}
            use quotient at m := {m}; u := n
            use quotient at m := {w}; i := j; u := n
            have {"j" if k < 2 else "i"} == {w if k < 2 else m}*n
            case {"i" if k < 2 else "j"} <= 3*n
                have matrix(H, {k})[i, j] == 1 by parts
                qed
            have {"i" if k < 2 else "j"} == 3*n + 1
            have matrix(H, {k})[i, j] == -1 by parts
            qed
            """,
        )
        for name, k, m, w in _BLOCKS
    ),
    Lemma(
        "halving-corners",
        "Both of its matrices begin with 1.",
        f"{HALVING} => matrix(H, 1)[0, 0] == 1; matrix(H, 2)[0, 0] == 1",
        "proof\nrewrite H == _halving(d)",
    ),
]
LEMMAS = with_example(LEMMAS, d=3, n=1, H="_halving(3)", P="_pairs(1)")
