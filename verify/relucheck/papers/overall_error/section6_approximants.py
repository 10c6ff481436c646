"""The networks of Section 4 lie in the cube of the starts, so Proposition 6.1 can compare with them."""

import re
from functools import partial

from relucheck import Control, Section
from relucheck.papers.overall_error import bounds as b
from relucheck.papers.overall_error import examples, setting
from relucheck.papers.overall_error.setting import ARCHITECTURE, INPUTS, LIPSCHITZ, NET, STARTS, TARGET

section = Section("Sections 6.2 and 6.4: the approximation term")


def whatever_the_target(statement: str) -> Control:
    smaller = re.sub(r"(2\*)?abs\([uv]\), ", "", statement)
    return Control(smaller, says="The cube of the parameters need not grow with the values of the target.")


claim = partial(setting.written, section, control=whatever_the_target)

LINE_SIZES = "d == 1; D >= 2; l[1] >= A + 2; all(l[i] >= 2 for i in 2..D-1)"
DEEP_ENOUGH, WIDE_ENOUGH = "D >= 1 + (ceil(lg(A/(2*d))) + 1)*ind(A > 6^d)", "l[1] >= A*ind(A > 6^d)"
CUBE_SIZES = f"{DEEP_ENOUGH}; {WIDE_ENOUGH}; all(l[i] >= 3*ceil(A/(2^i*d))*ind(A > 6^d) for i in 2..D-1)"
GIVEN = f"{ARCHITECTURE}; a real; b > a; u real; v > u; {NET}; A > 0; L >= 0; {TARGET}; {LIPSCHITZ}"
CLIP = "clip(network(l, theta)(x), u, v)"
SHORT = "have short: abs(clip(s, u, v) - clip(t, u, v)) <= abs(s - t) for s in R for t in R by only"
IN_THE_CUBE = """have small: norminf(theta) <= c by found
    have inside: abs(theta[i]) <= c for i in 0..dim-1 by only small
    take theta by only inside
    fix x"""
TOO_HIGH = {"a": 0, "b": 1, "u": 0, "v": 9, "A": 1, "L": 0, "c": 1, "f": 9}


def exists(accuracy: str) -> str:
    return f"any(all(abs(net(theta, x) - f(x)) <= {accuracy} for x in {INPUTS}) for theta in {STARTS})"


section.claim(
    "thm-6.2/one-input",
    f"{ARCHITECTURE}; d == 1; theta in R^dim; x in R^d => network(l, theta)(x) == network(l, theta)(x[0])",
    says="A network has the same value at a number, as in Section 4, and at the vector of that one entry.",
    control=("(x[0])", "(-x[0])"),
    hints="""proof
    let N := network(l, theta); y := [x[0] for i in 0..d-1]
    have inputs(N) == d; depth(N) == D; outputs(N) == 1
    have x[i] == x[0] for i in 0..d-1
        rewrite i == 0
    have same: N(x) == N(y) by same-input at P := N; y := y; k := D; i := 0
    rewrite d == 1
    """,
)
claim(
    "thm-6.2/approximant",
    f"{GIVEN}; c >= max(1, abs(u), abs(v), abs(a), abs(b), 2*L); {LINE_SIZES} => {exists(b.COR_4_3.total)}",
    says="(141) and (142): if the target has its values in `[u, v]`, the parameters of Corollary 4.3 lie in `[-c, c]`.",
    uses=["cor-4.3", "thm-6.2/one-input"],
    example=examples.SHALLOW | TOO_HIGH,
    proof=f"""
    {SHORT}
    let point(t) := [t for i in 0..d-1]
    set g(t) := f(point(t))
    have on_line: abs(g(x) - g(y)) <= L*abs(x - y) for x in [a, b] for y in [a, b]
        by only g(x), g(y), lipschitz(point(x), point(y))
    have ranged: g(x) in [u, v] for x in [a, b] by only g(x), target(point(x))
    have kept: clip(g(x), u, v) == g(x) for x in [a, b] by only ranged(x)
    have sizes: abs(g(x)) <= c for x in [a, b] by only ranged(x)
    have sup(abs(g(x)) for x in [a, b]) <= c by only sizes
    obtain found: norminf(theta) <= max(1, 2*L, sup(abs(g(x)) for x in [a, b]), abs(a), abs(b));
        all(abs({CLIP} - g(x)) <= L*(b - a)/A for x in [a, b]) for theta in R^dim
        by short, kept, on_line, cor-4.3 at cut(t) := clip(t, u, v); f := g
    {IN_THE_CUBE}
    have a <= x[0] <= b
    have value: f(x) == g(x[0])
        use g(x[0])
        use lipschitz(x, point(x[0]))
        rewrite d == 1
    have same: output(theta, x) == network(l, theta)(x[0]) by only realization(theta, x), thm-6.2/one-input
    qed by only value, same, found(x[0])
    """,
)
TOP = f"sup(abs(f(x)) for x in {INPUTS})"
claim(
    "thm-6.6/approximant",
    f"{GIVEN}; c >= max(1, 2*abs(u), 2*abs(v), abs(a), abs(b), L); {CUBE_SIZES} => {exists(b.PROP_4_8.total)}",
    says="(158) and (159): if the target has its values in `[u, v]`, the parameters of Proposition 4.8 lie in "
    "`[-c, c]`.",
    uses="prop-4.8",
    example=examples.AFFINE | TOO_HIGH,
    proof=f"""
    {SHORT}
    have kept: clip(f(x), u, v) == f(x) for x in {INPUTS} by only target(x)
    have sizes: 0 <= abs(f(x)) <= c/2 for x in {INPUTS} by only target(x)
    have {TOP} <= c/2 by only sizes, sup-on-cube at g(x) := abs(f(x)); c := c/2
    obtain found: norminf(theta) <= max(1, L, abs(a), abs(b), 2*{TOP});
        all(abs({CLIP} - f(x)) <= {b.PROP_4_8.total} for x in {INPUTS}) for theta in R^dim
        by short, kept, prop-4.8 at cut(t) := clip(t, u, v)
    {IN_THE_CUBE}
    qed by only found(x), realization(theta, x)
    """,
)
