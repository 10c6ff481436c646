"""The hypotheses that the results of Sections 5 and 6 share. One that a proof cites has a name before it.

Where the statement language has no word for a hypothesis of the paper, the statements have a consequence of it instead,
so they are more general. `NOTES` says which.
"""

import re
from collections.abc import Callable
from typing import Any

from relucheck import Control, Section

_NAMED = re.compile(r"(\w+): ([^;]*?)(?=;| =>)")


def unnamed(statement: str) -> str:
    return _NAMED.sub(r"\2", statement)


def without(statement: str, *names: str) -> str:
    """The statement less the hypotheses of these names."""
    return re.sub(rf"; ({'|'.join(names)}): [^;]*?(?=;| =>)", "", statement)


def written(
    section: Section, id: str, statement: str, *, proof: str, control: Callable[[str], Control], **options: Any
) -> None:
    """Declare a claim whose proof can cite the named hypotheses. `control` makes the false variant."""
    names = "".join(f"\n    have {name}: {text}" for name, text in _NAMED.findall(statement))
    variant = control(statement)
    variant = Control(unnamed(variant.statement or statement), says=variant.says)
    section.claim(id, unnamed(statement), hints=f"proof{names}{proof}", control=variant, **options)


def sample(output: str, cube: str) -> str:
    """The risks of the models whose parameters lie in a cube, on an i.i.d. sample."""
    return (
        f"loss(theta, j) := ({output} - Y(j))^2; "
        f"independence: all(independent(loss(theta, j) for j in 1..M) for theta in {cube}); "
        f"alike: all(expect(loss(theta, j)) == expect(loss(theta, 1)) for theta in {cube} for j in 1..M); "
        "risk(theta) := expect(loss(theta, 1)); empirical(theta) := sum(loss(theta, j) for j in 1..M)/M; "
        "gap(theta) := abs(empirical(theta) - risk(theta))"
    )


def greatest_gap(cube: str) -> str:
    return f"sup(gap(theta) for theta in {cube})"


VECTORS = "xi random function; X(j) := [xi(j, i) for i in 0..d-1]"
DISTANCE = "max(abs(theta[i] - phi[i]) for i in 0..P-1)"
"""In the sup norm, between the first P entries. A network does not read the others."""

# Networks

ARCHITECTURE = (
    "d int >= 1; D int >= 1; l in Z^(D + 1); l >= 1; l[0] == d; l[D] == 1; W int == max(l) + 1; "
    "P int == sum(l[i]*(l[i - 1] + 1) for i in 1..D); dim int >= 1; sum(l[i]*(l[i - 1] + 1) for i in 1..D) <= dim"
)
CLIPPED = "net(theta, x) := clip(output(theta, x), u, v)"
NET = (
    "output function; realization: all(output(theta, x) == network(l, theta)(x) for theta in R^dim for x in R^d); "
    f"{CLIPPED}"
)
INPUTS, STARTS, WEIGHTS = "[a, b]^d", "[-c, c]^dim", "[-beta, beta]^dim"
GAP = greatest_gap(WEIGHTS)

# Training

TARGET = f"f function; target: all(f(x) in [u, v] for x in {INPUTS})"
LIPSCHITZ = f"lipschitz: all(abs(f(x) - f(y)) <= L*norm1(x - y) for x in {INPUTS} for y in {INPUTS})"
FEATURES = f"{VECTORS}; inputs: all(X(j) in {INPUTS} for j in 1..M)"
LABELS = "Y random function; labels: all(Y(j) in [u, v] for j in 1..M)"
RISKS = sample("net(theta, X(j))", WEIGHTS)
REGRESSION = f"orthogonal: all(expect(net(theta, X(1))*(Y(1) - f(X(1)))) == 0 for theta in {WEIGHTS})"
DATA = f"{TARGET}; {FEATURES}; {LABELS}; {RISKS}; {REGRESSION}"

BOX = "s <= Theta(k, 0) <= t"
ITERATES = "zeta random function; Theta(k, n) := [zeta(k, n, i) for i in 0..dim-1]"
UNIFORM = (
    f"starts: all(Theta(k, 0) in {STARTS} for k in 1..K); "
    f"separate: all(independent(ind({BOX}) for k in 1..K) for s in {STARTS} for t in {STARTS}); "
    f"uniform: all(prob({BOX}) == prod(relu(t[i] - s[i])/(2*c) for i in 0..dim-1) "
    f"for s in {STARTS} for t in {STARTS} for k in 1..K)"
)
SELECTED = "kappa, nu random; selected := Theta(kappa, nu); confined: norminf(selected) <= beta"


def selection(among: str = "") -> str:
    """Of the iterates in the cube, at the steps n that meet a condition, one of least empirical risk is selected."""
    return (
        f"N int >= 1; {SELECTED}; restart: kappa in 1..K; step: nu in 0..N; "
        f"minimal: all(not ({among}norminf(Theta(k, n)) <= beta) or empirical(selected) <= empirical(Theta(k, n)) "
        "for k in 1..K for n in 0..N)"
    )


RUN = (
    f"{NET}; {DATA}; {ITERATES}; {UNIFORM}; allowed function; allowed(0) > 0; {selection('allowed(n) > 0 and ')}; "
    "admitted: allowed(nu) > 0"
)
DIFFERENCE = "net(theta, X(1)) - f(X(1))"
ERROR = f"error function; errors: all(error(theta) == expect(({DIFFERENCE})^2) for theta in {WEIGHTS})"
DEVIATION = f"deviation function; deviations: all(deviation(theta) == expect(abs({DIFFERENCE})) for theta in {WEIGHTS})"

NOTES = {
    "sample": "Where the paper has an i.i.d. sample, the statements ask only that the losses of each single model are "
    "independent and have the same mean. An input `X(j)` is the vector with the entries `xi(j, i)`. A hypothesis on "
    "random variables need only hold almost surely.",
    "networks": "The architecture is `l`, with the depth `D`, and `W` is its greatest width plus 1. A network has `P` "
    "parameters, which are the first of the `dim` entries of `theta`. It computes `output(theta, x)`, "
    "and `net(theta, x)` is that value clipped.",
    "target": "The paper's target `f` is the conditional mean of a label. The statements ask only that the noise "
    "`Y(1) - f(X(1))` is orthogonal to each network's output. The integrals of the squared and of the absolute error "
    "against the law of an input are `error(theta)` and `deviation(theta)`.",
    "training": "Iterate `n` of restart `k` is `Theta(k, n)`, with the entries `zeta(k, n, i)`. Each start lies in a "
    "box with a probability in proportion to its volume, and for each box these events are independent. The selected "
    "iterate is `Theta(kappa, nu)`, and the steps that may be selected are those with `allowed(n) > 0`.",
}
