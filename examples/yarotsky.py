"""Yarotsky's squaring and product networks, and Telgarsky's sawtooth, for every depth.

Run it with `relucheck run examples/yarotsky.py`. Each definition serves the proofs, and gives the exact networks too.
"""

from relucheck import Construction, Formula, Paper, graph, linear_pieces

paper = Paper("yarotsky", "Squares and products from sawtooth functions", source="arXiv 1610.01145 and 1509.08101")

sawtooth = Construction("""Hat := from_layers(affine([[1], [1], [1]], [0, -1/2, -1]), affine([[2, -4, 2]]));
    S(1) := Hat; S(k + 1) := compose(Hat, S(k))""")
# Q(m) has two outputs: the sawtooth g_m(x), and x - g_1(x)/4 - ... - g_m(x)/4^m.
square = Construction("""Q(0) := affine([[1], [1]]); Q(k + 1) := compose(
    affine([[2, -4, 2, 0], [-2/4^(k + 1), 4/4^(k + 1), -2/4^(k + 1), 1]]), relu_net(4),
    affine([[1, 0], [1, 0], [1, 0], [0, 1]], [0, -1/2, -1, 0]), Q(k)); Square(m) := compose(affine([[0, 1]]), Q(m))""")
# xy = 2 (|x + y|/2)^2 - 2 (|x|/2)^2 - 2 (|y|/2)^2.
product = Construction(f"""{square}; F(m) := compose(Square(m), norm1_net(1)); Product(m) := compose(
    affine([[2, -2, -2]]), parallel(F(m), F(m), F(m)), affine([[1/2, 1/2], [1/2, 0], [0, 1/2]]))""")

paper.claim(
    "pieces/sawtooth",
    f"{sawtooth}; s int >= 1; x in [0, 1] => S(s)(x) == 1 - abs(mod(2^s*x, 2) - 1); params(S(s)) <= 12*s",
    says="With at most `12*s` parameters, the sawtooth runs between 0 and 1 in `2^s` linear pieces.",
    hints="""proof
    have S(r)(x) == 1 - abs(mod(2^r*x, 2) - 1) for r in 1..inf
        induction r
        rewrite S(r + 1) == compose(Hat, S(r))
        rewrite floor(2^(r + 1)*x/2) == 2*floor(2^r*x/2) + ind(mod(2^r*x, 2) >= 1) by only""",
    control=("2^s*x", "2*s*x"),
    show=lambda: graph(sawtooth(4)),
)
paper.claim(
    "pieces/count",
    "pieces == 2^s <= prod(width(N, i) + 1 for i in 1..hidden(N))",
    says="Each neuron cuts each piece at most once, so a shallow network would need `2^s - 1` neurons for this.",
    over={"s": [1, 2, 8]},
    given=lambda s: {"N": sawtooth(s)},
    compute=lambda N: {"pieces": linear_pieces(N)},
    control=("2^s", "2*s"),
)
paper.claim(
    "square",
    f"{square}; m int >= 0; x in [0, 1]; y := Q(m)(x) "
    "=> 0 <= y[0] <= 1; y[1] - x^2 == (y[0] - y[0]^2)/4^m; 0 <= Square(m)(x) - x^2 <= 2^(-2*m - 2)",
    says="The error of the squaring network falls by a factor of 4 with each layer, and the bound is attained.",
    control=("<= 2^", "< 2^"),
    show=lambda: graph(square(2), target=Formula("x^2"), title="m = 2"),
)
paper.claim(
    "product/error",
    f"{product}; m int >= 0; x, y in [-1, 1] => abs(Product(m)(x, y) - x*y) <= 6*2^(-2*m - 2)",
    says="The product network adds the errors of three squares, each twice.",
    hints="""proof
    have ends: depth(Q(m)) == m + 1; inputs(Q(m)) == 1; outputs(Q(m)) == 2
    have near: 0 <= F(m)(t) - t^2 <= 2^(-2*m - 2) for t in [-1, 1] by only ends, square at x := relu(t) + relu(-t)
    qed by only ends, near((x + y)/2), near(x/2), near(y/2)""",
    uses="square",
    control=("6*", "3*"),
    show=lambda: graph(product(2), (-1, 1)),
)
paper.claim(
    "product/zero",
    f"{product}; m int >= 0; x real => Q(m)(0) == (0, 0); Product(m)(x, 0) == 0; Product(m)(0, x) == 0",
    says="It is exactly 0 if a factor is.",
    control=("(x, 0) == 0", "(x, 1) == x"),
)
