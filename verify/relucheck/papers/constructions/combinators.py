"""Networks of unequal depth, put together. The weights are unknowns."""

import relunet as rn
from relucheck import Section
from relunet import Network

section = Section("Tunnels, stacks, sums and multiples")

TUNNELS = {"D": range(1, 9), "d": [1, 2, 5]}
PAIRS = {"p": [(2, 1), (2, 2, 1)], "q": [(2, 1), (2, 1, 1), (2, 2, 1, 1)]}


def pair(p: tuple[int, ...], q: tuple[int, ...]) -> dict[str, Network]:
    P, Q = rn.generic(p, "p"), rn.generic(q, "q")
    return {"P": P, "Q": Q, "Stack": rn.stack(P, Q), "Fan": rn.fan(P, Q), "Sum": P + Q, "Deep": rn.deepen(Q, 5)}


section.claim(
    "tunnel/size",
    "depth(T) == D; all(width(T, i) == 2*d for i in 1..D-1); maxweight(T) == 1",
    says="A tunnel has two neurons for each coordinate in each hidden layer.",
    over=TUNNELS,
    given=lambda D, d: {"T": rn.tunnel(D, d)},
    control=("2*d", "d"),
)
section.claim(
    "tunnel/value",
    "x in R^d => T(x) == x",
    says="A tunnel computes the identity.",
    over=TUNNELS,
    given=lambda D, d: {"T": rn.tunnel(D, d)},
    control=("== x", "== relu(x)"),
)
WIDTHS = "D := max(depth(P), depth(Q)); w(N, i) := width(N, i)*ind(i < depth(N)) + 2*outputs(N)*ind(i >= depth(N))"
for name, says in [("Stack", "A stack"), ("Fan", "A fan"), ("Sum", "A sum")]:
    section.claim(
        f"{name.lower()}/size",
        f"{WIDTHS} => depth({name}) == D; all(width({name}, i) == w(P, i) + w(Q, i) for i in 1..D-1)",
        says=f"{says} is as deep as its deepest part. The widths add up, with a tunnel after the shallower one.",
        over=PAIRS,
        given=pair,
        control=("2*outputs", "outputs"),
    )
for id, says, statement, control in [
    (
        "deepen",
        "Deepening keeps the function.",
        "x in R^2 => depth(Deep) == 5; Deep(x) == Q(x)",
        ("Q(x)", "relu(Q(x))"),
    ),
    (
        "stack/value",
        "Each part of a stack has its own input.",
        "x in R^2; y in R^2 => Stack(x, y) == (P(x), Q(y))",
        ("Q(y)", "Q(x)"),
    ),
    (
        "fan/value",
        "The parts of a fan share one input.",
        "x in R^2 => Fan(x) == (P(x), Q(x))",
        ("P(x), Q(x)", "Q(x), P(x)"),
    ),
    ("sum/value", "A sum adds the outputs of its parts.", "x in R^2 => Sum(x) == P(x) + Q(x)", ("+", "-")),
]:
    section.claim(id, statement, says=says, over=PAIRS, given=pair, control=control)
section.claim(
    "multiple",
    "x in R^2 => arch(S) == arch(P); S(x) == c*P(x)",
    says="A multiple has the same architecture.",
    over={"p": [(2, 1), (2, 2, 2), (2, 1, 2, 1)], "c": [0, -1, "7/3"]},
    given=lambda p, c: {"P": (P := rn.generic(p)), "S": rn.scale(c, P)},
    control=("c*P(x)", "P(c*x)"),
)
