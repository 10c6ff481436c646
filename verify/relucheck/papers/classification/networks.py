"""The networks of the appendix in the statement language. The claims `*/weights` hold them against `relunet`."""

from relucheck import Construction

TWICE = "from_layers(affine([[1], [1]]), affine([[1, 1]]))"
DOUBLING = Construction(
    f"Twice := {TWICE}; Times(0) := affine([[1]]); "
    "Times(k + 1) := compose(Twice, Times(k)); Constant(k) := compose(Times(k), relu_net(1), affine([[0]], [1]))"
)
TEETH = Construction(
    "Fold(k) := compose(relu_net(3), affine([[1/2, -1/2, 0], [1, -1, 0], [1, -1, 1]], [0, -2/4^k, 0])); "
    "T(1) := affine([[1, 0, 0], [0, 1, 0], [0, 0, 1]]); T(k + 1) := compose(Fold(k + 1), T(k)); "
    "Total(k) := compose(affine([[1, -1, 1]]), T(k))"
)
"""T(k) leads from (p, q, z) to a triple in which p - q is the k-th tooth, and z has gained the teeth before it."""
PARABOLA = Construction(
    f"{TEETH}; Parabola(m) := compose(Total(m), relu_net(3), affine([[1/2], [1], [0]], [0, -1/2, 0]))"
)
MULT = Construction(
    f"{TEETH}; First := compose(relu_net(6), "
    "affine([[1/4, -1/4], [1/2, -1/2], [1/2, 1/2], [1/4, 1/4], [1/2, 1/2], [0, 0]], [1/4, 0, 0, 0, -1/2, 1/4])); "
    "Last := from_layers(affine([[1, 0], [0, 1]]), affine([[-1, 1]], [1]), affine([[-1]], [1]), affine([[1]])); "
    "Mult(m) := compose(Last, parallel(Total(m + 1), Total(m + 1)), First)"
)
CONCATENATE = Construction(
    "Signs := [[ind(i == j) - ind(i == j + m) for j in 0..m-1] for i in 0..2*m-1]; "
    "Through := from_layers(affine(Signs), affine(transpose(Signs))); X := compose(Through, A); N := compose(B, X)"
)
"""B after A, which has m outputs."""
SHARE = "affine([[ind(i == j) + ind(i == j + d) for j in 0..d-1] for i in 0..2*d-1])"
PAD = "Pad(0, P) := P; Pad(k + 1, P) := compose(Pad(k, P), relu_net(d))"
PARALLELIZE = Construction(
    f"{PAD}; L := max(depth(A), depth(B)); N := compose(parallel(Pad(L - depth(A), A), Pad(L - depth(B), B)), {SHARE})"
)
"""A beside B, on the same d inputs."""
