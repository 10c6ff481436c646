"""Section 4 at a few targets, with the weights that `relunet` builds. Suprema and Lipschitz constants are exact."""

from typing import Any

import relunet as rn
from relucheck import Control, Formula, Section, graph
from relucheck.papers.overall_error import section4_cube as cube
from relucheck.papers.overall_error import section4_line as line
from relucheck.papers.overall_error.section4_points import DISTANCE, POINT_ENTRIES
from relunet import Network

section = Section("Section 4: exact instances")

ON_LINE = "lipschitz(f(x) for x in [a, b]) <= L"
ON_CUBE = "lipschitz(f(x) for x in [a, b]^d) <= L"
LINE_BOUNDS = f"maxweight(N) <= {line.ENTRIES}; sup(abs(N(x) - f(x)) for x in [a, b]) <= L*(b - a)/A"
ERROR = "sup(abs(N(x) - f(x)) for x in [a, b]^d)"
RADIUS = f"sup({DISTANCE} for x in [a, b]^d)"


def target(text: str, L: Any, a: Any = 0, b: Any = 1, **more: Any) -> dict[str, Any]:
    return {"f": Formula(text), "L": L, "a": a, "b": b, **more}


ZIGZAG = target("min(abs(x - k/4) for k in 0..4)", 1, A=4)
KINK = target("abs(3*x - 1) - 5", 3, -2, 3)
TENT = target("min(x, 1 - x)", 1, d=1, K=2, X=((0,), (1,)))
FOLD = target("abs(x[0] - x[1])", 1, d=2, K=3, X=((0, 0), (1, "1/4"), ("1/3", 1)))
OFF_GRID = target("sum(min(abs(x[i] - (k + 1/2)/3) for k in 0..2) for i in 0..len(x)-1)", 1)
"""The distance to the centres of a grid: the worst target for Proposition 4.8."""


def interpolant(f: Formula, A: Any, a: Any, b: Any) -> Network:
    return rn.interpolant(f, A=A, domain=(a, b))


def convolution(f: Formula, X: Any, L: Any) -> Network:
    return rn.maximum_convolution(X, [f(point) for point in X], L)


def embedded(network: Network, l: tuple[int, ...], clip: Any) -> dict[str, Any]:
    """The network in the architecture l, as it is read back from its vector of parameters."""
    return {"N": Network.from_parameters(rn.embed(network, l).parameters(), l, clip)}


def accurate(f: Formula, d: int, eps: Any, L: Any, a: Any, b: Any) -> dict[str, Network]:
    return {"N": rn.epsilon_approximant(f, d=d, epsilon=eps, lipschitz=L, domain=(a, b))}


section.claim(
    "lemma-4.1/instances",
    f"{ON_LINE} => {line.SHAPE.replace('P', 'N')}; {LINE_BOUNDS}",
    says="The interpolating network (61) meets the bounds of Lemma 4.1. The distance to the nodes, for which the "
    "network is 0, uses half of the bound on the error.",
    instance_of="lemma-4.1",
    over=[ZIGZAG, KINK | {"A": "1/2"}, target("x^2", 2, A="5/2")],
    given=lambda f, A, a, b: {"N": interpolant(f, A, a, b)},
    control=("<= L*(b - a)/A", "< L*(b - a)/(2*A)"),
    ratio=True,
    show=lambda: graph(interpolant(ZIGZAG["f"], 4, 0, 1), target=ZIGZAG["f"], title="The interpolant for A = 4"),
)
section.claim(
    "cor-4.3/instances",
    f"{ON_LINE} => arch(N) == l; {LINE_BOUNDS}",
    says="The interpolant meets its bounds in a larger architecture, with its output clipped to `[-5, 3]`.",
    instance_of="cor-4.3",
    over=[ZIGZAG | {"l": (1, 6, 2, 1)}, KINK | {"A": "5/2", "l": (1, 9, 2, 5, 2, 1)}],
    given=lambda f, A, a, b, l: embedded(interpolant(f, A, a, b), l, (-5, 3)),
    control=Control(
        given=lambda f, A, a, b, l: embedded(interpolant(f, A, a, b), l, (-6, -5)),
        says="The clip cuts off values of `f`.",
    ),
    ratio=True,
)
section.claim(
    "prop-4.4/instances",
    f"{ON_CUBE} => {ERROR} <= 2*L*{RADIUS}",
    says="The maximum convolution on the rows of `X` meets the bound (74). The first case attains it.",
    instance_of="prop-4.4",
    over=[TENT, FOLD],
    given=lambda f, X, L: {"N": convolution(f, X, L)},
    control=("<= 2*L", "< 2*L"),
    ratio=True,
    show=lambda: graph(convolution(TENT["f"], TENT["X"], 1), target=TENT["f"], title="The case that attains the bound"),
)
section.claim(
    "cor-4.6/instances",
    f"{ON_CUBE} => arch(N) == l; maxweight(N) <= {POINT_ENTRIES}; {ERROR} <= 2*L*{RADIUS}",
    says="The maximum convolution meets its bounds in a larger architecture, with its output clipped to `[0, 1]`.",
    instance_of="cor-4.6",
    over=[TENT | {"l": (1, 6, 5, 5, 5, 1)}, FOLD | {"l": (2, 12, 6, 3, 1)}],
    given=lambda f, X, L, l: embedded(convolution(f, X, L), l, (0, 1)),
    control=("<= 2*L", "<= L/2"),
    ratio=True,
)
section.claim(
    "prop-4.8/instances",
    f"{ON_CUBE} => depth(N) == 1 + (ceil(lg(A/(2*d))) + 1)*{cube.BIG}; width(N, 1) == max(ceil(A)*{cube.BIG}, 1); "
    f"all(width(N, i) == 3*ceil(A/(2^i*d)) for i in 2..depth(N)-1); maxweight(N) <= {cube.ENTRIES}; "
    f"{ERROR} <= {cube.ERROR}",
    says="The approximant meets (84) in the least architecture that is allowed. The constant network attains the "
    "bound at `A == 6^d`. Above that, the distance to the grid comes close to `8/9` of it.",
    instance_of="prop-4.8",
    over=[
        target("sum(x)", 1, d=2, A=36),
        OFF_GRID | {"d": 1, "A": "799/100"},
        OFF_GRID | {"d": 2, "A": "6399/100"},
        KINK | {"d": 1, "A": 30},
    ],
    given=lambda f, d, A, L, a, b: {"N": rn.approximant(f, d=d, A=A, lipschitz=L, domain=(a, b))},
    control=("<= 3*d", "< 3*d"),
    ratio=True,
    show=lambda: graph(
        rn.approximant(OFF_GRID["f"], d=1, A="799/100", lipschitz=1, domain=(0, 1)),
        target=OFF_GRID["f"],
        title="The worst target for d = 1, with A just below 8",
    ),
)
section.claim(
    "cor-4.9/instances",
    f"{ON_CUBE}; {cube.CONSTANTS} => arch(N) == l; hidden(N) <= {cube.HIDDEN}; params(N) <= {cube.COUNT}; "
    f"maxweight(N) <= {cube.ENTRIES}; {ERROR} <= eps",
    says="The network for the accuracy `eps` meets its bounds, in an architecture that was worked out separately.",
    instance_of="cor-4.9",
    over=[
        target("abs(x - 1/3)", 1, d=1, eps="1/10", l=(1, 30, 24, 12, 6, 3, 1)),
        target("abs(x[0] - x[1])", 1, d=2, eps=1, l=(2, 36, 15, 9, 6, 3, 1)),
        target("2/9*x[0]", "2/9", d=2, eps=1, l=(2, 1)),
    ],
    given=accurate,
    control=("eps^(-2*d)", "eps^(-d)"),
    ratio=True,
)
