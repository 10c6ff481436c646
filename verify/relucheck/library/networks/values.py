"""The values of networks that are put together, for the ReLU and for any activation."""

from relucheck.library.lemma import Lemma
from relucheck.library.networks.notation import COMPOSED, FAMILY, GROWN, PARALLEL, PLACES

_OUTPUT = "x in R^inputs(C); i in 0..outputs(C)-1"


def _laws(activated: bool) -> list[Lemma]:
    """Each law is proved twice, so that a proof about the ReLU need not carry the general one."""
    end, own, declared, a, act = (
        ("-activated", "", "a function; ", "a, ", "a") if activated else ("", "-relu", "", "", "relu")
    )
    whatever = ", whatever the activation" * activated

    def at(network: str, x: str) -> str:
        return f"realize({network}, a, {x})" if activated else f"{network}({x})"

    def after(network: str, k: str, x: str) -> str:
        return f"{act}(preactivation({network}, {k}, {a}{x})[j])"

    return [
        Lemma(
            f"same-input{end}",
            f"Equal inputs give equal values in each layer{whatever}.",
            f"{declared}P network; x, y in R^inputs(P); x == y; k in 1..depth(P); i in 0..width(P, k)-1 "
            f"=> preactivation(P, k, {a}x)[i] == preactivation(P, k, {a}y)[i]",
            f"""proof
            have each: all(preactivation(P, l, {a}x)[r] == preactivation(P, l, {a}y)[r] for r in 0..width(P, l)-1)
                    for l in 1..depth(P)
                induction before: l
                    fix r
                    have layer(P, 1, x)[r] == layer(P, 1, y)[r]
                    qed by first-layer{own} at i := r, first-layer{own} at i := r; x := y
                fix r
                have layer(P, l + 1, {act}(preactivation(P, l, {a}x)))[r]
                        == layer(P, l + 1, {act}(preactivation(P, l, {a}y)))[r] by before
                qed by next-layer{own} at k := l + 1; i := r, next-layer{own} at k := l + 1; i := r; x := y
            qed by each(k, i)
            """,
        ),
        Lemma(
            f"compose-inner-values{end}",
            f"Before its new layer, a composition has the values of the inner network{whatever}.",
            f"{declared}{COMPOSED}; x in R^inputs(C); inputs(C) == inputs(Q); k in 1..D-1; k <= depth(C) "
            f"=> all(preactivation(C, k, {a}x)[i] == preactivation(Q, k, {a}x)[i] for i in 0..width(Q, k)-1)",
            f"""proof
            induction before: k
                use compose-inner at k := 1
                fix i
                use same-layer-value at P := Q; k := 1; l := 1; u(j) := x[j]; v(j) := x[j]
                qed by first-layer{own} at P := C, first-layer{own} at P := Q
            use compose-inner at k := k + 1
            fix i
            use same-layer-value at P := Q; k := k + 1; l := k + 1; u(j) := {after("C", "k", "x")};
                    v(j) := {after("Q", "k", "x")} by before
            qed by next-layer{own} at P := C; k := k + 1, next-layer{own} at P := Q; k := k + 1
            """,
        ),
        Lemma(
            f"compose-outer-values{end}",
            f"From its new layer on, a composition has the values of the outer network at the inner one's "
            f"outputs{whatever}.",
            f"{declared}{COMPOSED}; x in R^inputs(C); inputs(C) == inputs(Q); y in R^inputs(P); "
            f"all(y[t] == {at('Q', 'x')}[t] for t in 0..outputs(Q)-1); k in 1..depth(P) "
            f"=> all(preactivation(C, k + D - 1, {a}x)[i] == preactivation(P, k, {a}y)[i] for i in 0..width(P, k)-1)",
            f"""proof
            have outputs: y[t] == {at("Q", "x")}[t] for t in 0..outputs(Q)-1
            use compose-depth
            induction before: k
                have width(C, D) == width(P, 1) by compose-width at k := D
                fix i
                use first-layer{own} at x := y
                case D == 1
                    have last: y[t] == layer(Q, D, x)[t] for t in 0..outputs(Q)-1
                        rewrite D == 1
                        qed by outputs(t), first-layer{own} at P := Q; i := t
                    use compose-fused at u(j) := x[j]; v(j) := x[j]; w(t) := y[t] by last
                    rewrite D == 1
                    qed by first-layer{own} at P := C
                have last: y[t] == layer(Q, D, {act}(preactivation(Q, D - 1, {a}x)))[t] for t in 0..outputs(Q)-1
                    by outputs(t), next-layer{own} at P := Q; k := D; i := t
                use inner: compose-inner-values{end} at k := D - 1
                use compose-fused at u(j) := {after("C", "D - 1", "x")}; v(j) := {after("Q", "D - 1", "x")};
                        w(t) := y[t] by last, inner
                qed by next-layer{own} at P := C; k := D
            use compose-outer at k := k + 1; l := k + D
            fix i
            use same-layer-value at k := k + 1; l := k + D; u(j) := {after("C", "k + D - 1", "x")};
                    v(j) := {after("P", "k", "y")} by before
            qed by next-layer{own} at P := C; k := k + D, next-layer{own} at k := k + 1; x := y
            """,
        ),
        Lemma(
            f"compose-value{end}",
            f"A composition of networks computes the composition of their functions{whatever}.",
            f"{declared}{COMPOSED}; {_OUTPUT} => {at('C', 'x')}[i] == {at('P', at('Q', 'x'))}[i]",
            f"""proof
            use compose-depth
            have inputs(C) == inputs(Q) by compose-width at k := 0
            have outputs(C) == outputs(P) by compose-width at k := depth(C)
            use last: compose-outer-values{end} at k := depth(P); y := {at("Q", "x")}
            use last(i)
            rewrite depth(C) == depth(P) + D - 1
            """,
        ),
        *(
            Lemma(
                f"parallel-{side}-values{end}",
                f"In each layer, the {side} of two networks in parallel has the values that it has alone{whatever}.",
                f"{declared}{PARALLEL}; x in R^inputs(C); y in R^inputs({N}); "
                f"all(x[{start('0')}j] == y[j] for j in 0..inputs({N})-1); "
                f"k in 1..depth({N}) => all(preactivation(C, k, {a}x)[{start('k')}i] "
                f"== preactivation({N}, k, {a}y)[i] for i in 0..width({N}, k)-1)",
                f"""proof
                have inputs: x[{start("0")}j] == y[j] for j in 0..inputs({N})-1
                use parallel-depth
                induction before: k
                    have width(C, 1) == width(P, 1) + width(Q, 1) by parallel-width at k := 1
                    fix i
                    use parallel-{side}-layer at k := 1; u(j) := x[j]; v(j) := y[j] by inputs
                    qed by first-layer{own} at P := C; i := {start("1")}i, first-layer{own} at P := {N}; x := y
                have width(C, k + 1) == width(P, k + 1) + width(Q, k + 1) by parallel-width at k := k + 1
                fix i
                use parallel-{side}-layer at k := k + 1; u(j) := {after("C", "k", "x")}; v(j) := {after(N, "k", "y")}
                        by before
                qed by next-layer{own} at P := C; k := k + 1; i := {start("k + 1")}i, next-layer{own} at P := {N};
                        k := k + 1; x := y
                """,
            )
            for side, N, start in (("first", "P", "".format), ("second", "Q", "width(P, {}) + ".format))
        ),
        Lemma(
            f"parallel-value{end}",
            f"Two networks in parallel act separately on their own inputs{whatever}.",
            f"{declared}{PARALLEL}; {_OUTPUT}; m := outputs(P); n := inputs(P) => {at('C', 'x')}[i] "
            f"== ifelse(i < m, {at('P', 'x[0..n-1]')}[i], {at('Q', '[x[n + j] for j in 0..inputs(Q)-1]')}[i - m])",
            f"""proof
            use parallel-depth
            have inputs(C) == n + inputs(Q) by parallel-width at k := 0
            have outputs(C) == m + outputs(Q)
            case i < m
                use first: parallel-first-values{end} at k := depth(P); y := x[0..n-1]
                use first(i)
                rewrite depth(C) == depth(P)
            use second: parallel-second-values{end} at k := depth(Q); y := [x[n + j] for j in 0..inputs(Q)-1]
            use second(i - m)
            rewrite depth(C) == depth(P)
            rewrite depth(Q) == depth(P)
            """,
        ),
        Lemma(
            f"family-last-value{end}",
            f"The last of any number of networks in parallel acts on the last inputs{whatever}.",
            f"{declared}{FAMILY}; x in R^inputs(C); u int == n - 1; i in 0..outputs(F(u))-1; {PLACES} "
            f"=> {at('C', 'x')}[o + i] == {at('F(u)', '[x[s + j] for j in 0..inputs(F(u))-1]')}[i]",
            f"""proof
            let G := parallel(F(t) for t in 0..n-2); y := [x[s + j] for j in 0..inputs(F(u))-1]
            use family-places
            case n == 1
                have C == F(u)
                    rewrite u == 0
                    use family-first
                have x[j] == y[j] for j in 0..inputs(F(u))-1
                    rewrite s == 0
                use same-input{end} at P := F(u); k := depth(F(u))
                rewrite C == F(u)
                rewrite o == 0
            have n >= 2
            have depth(F(t)) == depth(F(0)) for t in 0..n-2
            use family-ends at n := n - 1
            use family-depth at n := n - 1
            have depth(F(u)) == depth(F(0))
            have s == sum(inputs(F(t)) for t in 0..n-2); o == sum(outputs(F(t)) for t in 0..n-2)
                rewrite u == n - 1
            have s == inputs(G); o == outputs(G)
            have C == parallel(G, F(u))
                rewrite u == n - 1
                use family-next
            use second: parallel-second-values{end} at P := G; Q := F(u); k := depth(F(u))
            use second(i)
            rewrite C == parallel(G, F(u))
            """,
        ),
        Lemma(
            f"family-earlier-value{end}",
            f"The last of any number of networks in parallel does not change the outputs of the others{whatever}.",
            f"{declared}{GROWN}; x in R^inputs(C); y in R^inputs(G); "
            f"all(x[j] == y[j] for j in 0..inputs(G)-1); i in 0..outputs(G)-1; i < outputs(C) "
            f"=> {at('C', 'x')}[i] == {at('G', 'y')}[i]",
            f"""proof
            have depth(F(n)) == depth(F(0))
            use family-depth
            rewrite C == parallel(G, F(n)) by family-next at n := n + 1
            use first: parallel-first-values{end} at P := G; Q := F(n); k := depth(G)
            use first(i)
            rewrite depth(parallel(G, F(n))) == depth(G)
            """,
        ),
        Lemma(
            f"family-member-value{end}",
            f"Any number of networks in parallel act separately on their own inputs{whatever}.",
            f"{declared}{FAMILY}; x in R^inputs(C); u in 0..n-1; i in 0..outputs(F(u))-1; "
            f"{PLACES} "
            f"=> {at('C', 'x')}[o + i] == {at('F(u)', '[x[s + j] for j in 0..inputs(F(u))-1]')}[i]",
            f"""proof
            induction before: n from u + 1
                use family-last-value{end} at n := u + 1
            have depth(F(t)) == depth(F(0)) for t in 0..n-1
            use family-places
            use family-places at n := n + 1
            use family-grows
            use last: family-earlier-value{end} at y := x; i := o + i
            """,
        ),
        Lemma(
            f"family-value{end}",
            f"Networks in parallel that have m outputs each act separately on their own inputs{whatever}.",
            f"{declared}{FAMILY}; m int >= 1; all(outputs(F(t)) == m for t in 0..n-1); {_OUTPUT}; u in 0..n-1; "
            "m*u <= i < m*u + m; s int; s == sum(inputs(F(t)) for t in 0..u-1) "
            f"=> {at('C', 'x')}[i] == {at('F(u)', '[x[s + j] for j in 0..inputs(F(u))-1]')}[i - m*u]",
            f"""proof
            have outputs(F(u)) == m
            have m*u == sum(outputs(F(t)) for t in 0..u-1)
            use family-member-value{end} at o := m*u; i := i - m*u
            """,
        ),
    ]


LEMMAS = [
    Lemma(
        "first-layer-relu",
        "With the ReLU too, the first layer acts on the input.",
        "P network; x in R^inputs(P); i in 0..width(P, 1)-1 => preactivation(P, 1, x)[i] == layer(P, 1, x)[i]",
        """proof
        use relu-activation at k := 1
        use first-layer at a(t) := relu(t)
        """,
    ),
    Lemma(
        "next-layer-relu",
        "Each later layer acts on the ReLU of the values of the one before it.",
        "P network; x in R^inputs(P); k in 2..depth(P); i in 0..width(P, k)-1 "
        "=> preactivation(P, k, x)[i] == layer(P, k, relu(preactivation(P, k - 1, x)))[i]",
        """proof
        let a(t) := relu(t)
        have before: preactivation(P, k - 1, x)[j] == preactivation(P, k - 1, a, x)[j] for j in 0..width(P, k - 1)-1
            use relu-activation at k := k - 1; i := j
        have layer(P, k, relu(preactivation(P, k - 1, x)))[i] == layer(P, k, relu(preactivation(P, k - 1, a, x)))[i]
                by before
        use relu-activation
        use next-layer at a(t) := relu(t)
        """,
    ),
    *_laws(activated=False),
    *_laws(activated=True),
]
