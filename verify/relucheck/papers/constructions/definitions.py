"""The library's networks in the statement language. The claims `*/weights` hold them against `relunet`."""

from relucheck import Construction

MINIMUM = Construction("Min(d) := compose(affine([[-1]]), max_net(d), scale_and_shift(-1, zeros(d)))")
CLIPPING = Construction(
    "Clip(u, v, d) := parallel(from_layers(affine([[1], [1]], [-u, -v]), affine([[1, -1]], [u])) for t in 1..d)"
)
TRAPEZOID = Construction("Rule(n, a, b) := affine([[(b - a)/(2*n)*(ind(j < n) + ind(j > 0)) for j in 0..n]])")
SAWTOOTH = Construction(
    "Hat := from_layers(affine([[1], [1], [1]], [0, -1/2, -1]), affine([[2, -4, 2]])); "
    "S(1) := Hat; S(k + 1) := compose(Hat, S(k))"
)
SQUARING = Construction(
    "Step(k) := from_layers(affine([[1, 0], [1, 0], [1, 0], [0, 1]], [0, -1/2, -1, 0]), "
    "affine([[2, -4, 2, 0], [-2/4^k, 4/4^k, -2/4^k, 1]])); "
    "Q(0) := affine([[1], [1]]); Q(k + 1) := compose(Step(k + 1), Q(k)); Square(m) := compose(affine([[0, 1]]), Q(m))"
)
"""The two outputs of Q(k) are the k-th sawtooth and the sum so far."""
PRODUCT = Construction(
    f"{SQUARING}; Even(m) := compose(Square(m), norm1_net(1)); Product(m, B) := compose("
    "affine([[B^2, -B^2]]), parallel(Even(m), Even(m)), affine([[1/(2*B), 1/(2*B)], [1/(2*B), -1/(2*B)]]))"
)
POLYNOMIAL = Construction(
    f"{PRODUCT}; Wire := tunnel(m + 2, 1); "
    "Multiply := compose(parallel(Wire, Product(m, 1), Wire), affine([[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])); "
    "Add(k) := affine([[1, 0, 0], [0, 1, 0], [0, c(k)*B^k, 1]]); "
    "H(1) := affine([[1/B], [1/B], [c(1)]], [0, 0, c(0)]); H(k + 1) := compose(Add(k + 1), Multiply, H(k)); "
    "Polynomial(n) := compose(affine([[0, 0, 1]]), H(n))"
)
"""For given m, B and coefficients c(k). The outputs of H(k) are x/B, its k-th power and the sum so far."""
