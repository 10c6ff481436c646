"""Sections 2.1 and 2.2: a network as a parameter vector, and as a list of layers."""

import sympy

import relunet as rn
from relucheck import Control, Section
from relunet import Network

section = Section("Sections 2.1 and 2.2: two descriptions of a network")

THETA = sympy.symbols("t:60")
"""Distinct unknowns, more of them than any network here reads."""

AFFINE = "A(s, m, n, y) := [sum(theta[s + i*n + j]*y[j] for j in 0..n-1) + theta[s + m*n + i] for i in 0..m-1]"
ARCHITECTURES = [(1, 1), (3, 2), (1, 2, 1), (2, 3, 2), (3, 2, 3, 1), (2, 1, 3, 2, 2)]
CLIPS: list[dict[str, object]] = [{"u": 0, "v": 1}, {"u": "-5/2", "v": "-1/3"}]


def first_layers(l: tuple[int, ...], s: int = 0, clip: tuple[int, int] | None = None) -> dict[str, object]:
    """N1, N2 and N3 read one, two and three layers from the same vector."""
    networks = {f"N{D}": Network.from_parameters(THETA, l[: D + 1], clip, offset=s) for D in (1, 2, 3)}
    return {**networks, "theta": THETA}


section.claim(
    "def-2.1",
    f"x in R^n; {AFFINE} => N(x) == A(s, m, n, x)",
    says="An affine map reads its matrix by rows from `theta` at offset `s`, then its biases, and ignores the rest.",
    over={"m": [1, 2, 3], "n": [1, 2, 4], "s": [0, 5]},
    given=lambda m, n, s: {"N": Network.from_parameters(THETA, (n, m), offset=s), "theta": THETA},
    control=("s + i*n + j", "s + j*m + i"),
)
section.claim(
    "def-2.2",
    f"a function; x in R^l[0]; {AFFINE}; s1 := s + l[1]*(l[0] + 1); s2 := s1 + l[2]*(l[1] + 1); "
    "y1 := A(s, l[1], l[0], x); y2 := A(s1, l[2], l[1], a(y1)); y3 := A(s2, l[3], l[2], a(y2)) "
    "=> realize(N1, a, x) == y1; realize(N2, a, x) == y2; realize(N3, a, x) == y3",
    says="Affine maps alternate with an activation, and each starts reading where the last one stopped.",
    over={"l": [(1, 2, 2, 1), (3, 2, 3, 2)], "s": [0, 7]},
    given=first_layers,
    control=("l[2]*(l[1] + 1)", "l[2]*l[1]"),
)
section.claim(
    "def-2.3",
    "x real => N(x) == max(x, 0)",
    says="Between two identity layers, the activation is the rectifier.",
    given={"N": Network([([[1]], [0]), ([[1]], [0])])},
    control=("max(x, 0)", "abs(x)"),
)
section.claim(
    "def-2.4",
    "x real => Both(x) == max(min(x, v), u); Lower(x) == max(x, u); Upper(x) == min(x, v); Neither(x) == x",
    says="Clipping to `[u, v]`, where either end may be infinite.",
    over=CLIPS,
    given=lambda u, v: {
        name: rn.affine([[1]]).clipped(*ends)
        for name, ends in {"Both": (u, v), "Lower": (u, None), "Upper": (None, v), "Neither": (None, None)}.items()
    },
    control=("max(min(x, v), u)", "max(min(x, u), v)"),
)
section.claim(
    "def-2.5",
    "a function; x in R^d => realize(N, a, x) == [a(x[i]) for i in 0..d-1]",
    says="An activation acts on each coordinate by itself.",
    over={"d": [1, 2, 7]},
    given=lambda d: {"N": Network(rn.copies(1, d).layers * 2)},
    control=("a(x[i])", "a(x[0])"),
)
section.claim(
    "def-2.6",
    "x in R^d => N(x) == [max(x[i], 0) for i in 0..d-1]",
    says="The rectifier on `d` coordinates.",
    over={"d": [1, 2, 7]},
    given=lambda d: {"N": Network(rn.copies(1, d).layers * 2)},
    control=("max(x[i], 0)", "max(x[i], 10^-30)"),
)
section.claim(
    "def-2.7",
    "x in R^d => N(x) == [max(min(x[i], v), u) for i in 0..d-1]",
    says="The clip on `d` coordinates.",
    over=[{"d": d, **clip} for d in [1, 2, 7] for clip in CLIPS],
    given=lambda d, u, v: {"N": rn.copies(1, d).clipped(u, v)},
    control=("max(min(x[i], v), u)", "max(x[i], u)"),
)
section.claim(
    "def-2.8",
    f"x in R^l[0]; {AFFINE}; s1 := l[1]*(l[0] + 1); s2 := s1 + l[2]*(l[1] + 1); "
    "y1 := A(0, l[1], l[0], x); y2 := A(s1, l[2], l[1], relu(y1)); y3 := A(s2, l[3], l[2], relu(y2)) "
    "=> N1(x) == clip(y1, -1, 2); N2(x) == clip(y2, -1, 2); N3(x) == clip(y3, -1, 2)",
    says="A parameter vector's network has rectifiers inside and a clip at the output, also with one layer.",
    over={"l": [(1, 2, 2, 1), (3, 2, 3, 2)]},
    given=lambda l: first_layers(l, clip=(-1, 2)),
    control=("clip(y1, -1, 2)", "clip(relu(y1), -1, 2)"),
)
section.claim(
    "def-2.9",
    "D := len(l) - 1 => arch(N) == l; depth(N) == D; hidden(N) == D - 1; inputs(N) == l[0]; outputs(N) == l[D]; "
    "params(N) == len(theta(N)) == sum(l[i]*(l[i-1] + 1) for i in 1..D); width(N, D + 1) == 0",
    says="The sizes of a list of layers. Widths past the last layer are 0.",
    over={"l": ARCHITECTURES},
    given=lambda l: {"N": rn.constant(0, l)},
    control=("l[i]*(l[i-1] + 1)", "l[i-1]*(l[i] + 1)"),
)
section.claim(
    "def-2.10",
    "a function; x in R^inputs(N) => realize(N, a, x) == layer(N, 3, a(layer(N, 2, a(layer(N, 1, x)))))",
    says="A realization applies the activation after each layer but the last.",
    over={"l": [(1, 1, 1, 1), (3, 2, 3, 1), (2, 3, 1, 2)]},
    given=lambda l: {"N": rn.generic(l)},
    control=("layer(N, 3, a(layer(N, 2, a(layer(N, 1, x)))))", "a(layer(N, 3, a(layer(N, 2, a(layer(N, 1, x))))))"),
)
section.claim(
    "def-2.11",
    "T == concat([concat(weights(N, k), bias(N, k)) for k in 1..depth(N)])",
    says="The parameter vector `T` lists each layer's matrix by rows, and then its biases.",
    over={"l": ARCHITECTURES},
    given=lambda l: {"N": rn.generic(l), "T": rn.generic(l).parameters()},
    control=("weights(N, k), bias(N, k)", "bias(N, k), weights(N, k)"),
)
section.claim(
    "prop-2.12/instances",
    "x in R^inputs(Phi) => V(x) == clip(Phi(x), u, v); Free(x) == Phi(x)",
    says="The network `V` read from the parameter vector of `Phi` is the clipped realization of `Phi`.",
    over=[{"l": l, **clip} for l in ARCHITECTURES[1::2] for clip in CLIPS],
    instance_of="prop-2.12",
    given=lambda l, u, v: {
        "Phi": (Phi := rn.generic(l)),
        "V": Network.from_parameters(Phi.parameters(), l, (u, v)),
        "Free": Network.from_parameters(Phi.parameters(), l, ("-inf", "inf")),
    },
    control=Control(
        given=lambda l, u, v: {
            "Phi": (Phi := rn.generic(l)),
            "V": Network.from_parameters(Phi.parameters()[::-1], l, (u, v)),
            "Free": Phi,
        },
        says="The parameter vector is read backwards.",
    ),
)
