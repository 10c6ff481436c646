"""Networks that carry their input along, and the sums, skip connections and maxout units that are built with them."""

from relucheck.library.lemma import Lemma

_TUNNEL = "D, n int >= 1; T := tunnel(D, n)"
_LONGER = "rewrite tunnel(D + 1, n) == compose(identity_net(n), tunnel(D, n)) by tunnel-next"

_TUNNELS = [
    Lemma(
        "identity-value",
        "The identity network after another one does not change its values.",
        "P network; n int >= 1; outputs(P) == n; x in R^inputs(P); i in 0..n-1 "
        "=> compose(identity_net(n), P)(x)[i] == P(x)[i]",
        "proof",
    ),
    Lemma(
        "tunnel-next",
        "A tunnel grows by one identity network.",
        f"{_TUNNEL}; outputs(T) == n => tunnel(D + 1, n) == compose(identity_net(n), T)",
        "proof",
    ),
    Lemma(
        "tunnel-shape",
        "A tunnel has the depth that is asked for, and n inputs and outputs.",
        f"{_TUNNEL} => depth(T) == D and inputs(T) == n and outputs(T) == n",
        """proof
        induction D
        use tunnel-next
        rewrite tunnel(D + 1, n) == compose(identity_net(n), T)
        """,
    ),
    *(
        Lemma(
            f"tunnel-{name}", f"The {name} of a tunnel.", f"{_TUNNEL} => {name}(T) == {size}", "proof\nuse tunnel-shape"
        )
        for name, size in (("depth", "D"), ("inputs", "n"), ("outputs", "n"))
    ),
    Lemma(
        "tunnel-widths",
        "A tunnel has two neurons in each hidden layer for each input.",
        f"{_TUNNEL} => all(width(T, k) == 2*n for k in 1..D-1)",
        f"""proof
        induction before: D
        {_LONGER}
        fix k
        case k < D
            qed by before(k)
        rewrite k == D
        """,
    ),
    Lemma(
        "tunnel-width",
        "The width of any layer of a tunnel.",
        f"{_TUNNEL}; k in 0..depth(T) => width(T, k) == n + n*ind(1 <= k)*ind(k < D)",
        """proof
        use tunnel-shape
        use hidden: tunnel-widths
        case k < 1
            rewrite k == 0
        case k < D
            qed by hidden(k)
        rewrite k == D
        """,
    ),
    Lemma(
        "tunnel-value",
        "A tunnel computes the identity.",
        f"{_TUNNEL}; x in R^n; i in 0..n-1 => T(x)[i] == x[i]",
        f"""proof
        induction D
        {_LONGER}
        use identity-value at P := T
        """,
    ),
    Lemma(
        "tunnel-neurons",
        "The neurons of a tunnel.",
        f"{_TUNNEL} => neurons(T) == (2*D - 1)*n",
        f"proof\ninduction D\n{_LONGER}",
    ),
    Lemma(
        "tunnel-params",
        "The parameters of a tunnel.",
        f"{_TUNNEL} => params(T) == ifelse(D < 2, n*(n + 1), 2*n*(2*n + 1)*(D - 1) + n)",
        f"proof\ninduction D\n{_LONGER}\ncase D < 2",
    ),
]

LEMMAS = _TUNNELS
