"""Constructions that every statement may name. They are definitions like any user's, and have `relunet`'s weights."""

DEFINITIONS = """
identity_matrix(n) := [[ind(i == j) for j in 0..n-1] for i in 0..n-1];
identity_net(n) := parallel(from_layers(affine([[1], [-1]]), affine([[1, -1]])) for t in 1..n);
summation(m, n) := affine([[ind(mod(j, m) == i) for j in 0..m*n-1] for i in 0..m-1]);
copies(m, n) := affine([[ind(mod(i, n) == j) for j in 0..n-1] for i in 0..m*n-1]);
scale_and_shift(c, b) := affine([[c*ind(i == j) for j in 0..len(b)-1] for i in 0..len(b)-1], b);

# Networks of unequal depth. A shallower one is carried on through identity layers.
tunnel(1, n) := affine(identity_matrix(n));
tunnel(D + 1, n) := compose(identity_net(n), tunnel(D, n));
deepen(P, D) := compose(tunnel(D - depth(P) + 1, outputs(P)), P);
stack(P, Q) := parallel(deepen(P, max(depth(P), depth(Q))), deepen(Q, max(depth(P), depth(Q))));
_twice(n) := [[ind(j == i) + ind(j == i + n) for j in 0..2*n-1] for i in 0..n-1];
fan(P, Q) := compose(stack(P, Q), affine(transpose(_twice(inputs(P)))));
add(P, Q) := compose(affine(_twice(outputs(P))), fan(P, Q));
scale(c, P) := compose(affine([[c*ind(i == j) for j in 0..outputs(P)-1] for i in 0..outputs(P)-1]), P);
residual(P) := compose(
    affine(_twice(outputs(P))), parallel(P, tunnel(depth(P), inputs(P))), affine(transpose(_twice(inputs(P))))
);
_paired(n) := affine([[ind(i == 2*j) + ind(i == 2*(j - n) + 1) for j in 0..2*n-1] for i in 0..2*n-1]);
maxout(P, Q) := compose(parallel(max_net(2) for t in 1..outputs(P)), _paired(outputs(P)), fan(P, Q));

# Sections 3 and 4 of Jentzen and Riekert, arXiv 2012.08443.
norm1_net(d) := compose(summation(1, d), parallel(from_layers(affine([[1], [-1]]), affine([[1, 1]])) for t in 1..d));
_pair(t) := from_layers(affine([[1, -1], [0, 1], [0, -1]]), affine([[1, 1, -1]]));
_pairs(n) := parallel(_pair(t) for t in 1..n);
_halving(d) := ifelse(2*ceil(d/2) <= d, _pairs(ceil(d/2)), parallel(_pairs(ceil(d/2) - 1), identity_net(1)));
max_net(2) := _pair(1);
max_net(d) := compose(max_net(ceil(d/2)), _halving(d));
maximum_convolution(X, y, L) := compose(
    max_net(len(y)),
    scale_and_shift(-L, y),
    parallel(compose(norm1_net(len(X[0])), scale_and_shift(1, -X[k])) for k in 0..len(y)-1),
    copies(len(y), len(X[0]))
);

# These three have the architectures of that paper, and all their weights are 0. Two of them go through a recursion
# that takes their depth D, so that the conditions of a logarithm or a quotient stand once, and not in each entry.
interpolation_net(A) := from_layers(affine(zeros(ceil(A) + 1, 1)), affine(zeros(1, ceil(A) + 1)));
_between(d, first, later, D, k) := ind(k == 0)*d + ind(k < D)*(ind(k == 1)*first + ind(k >= 2)*later) + ind(k == D);
_pooling(K, d, D, k) := _between(d, 2*d*K, ceil(K*2^(2 - k)) + ceil(K*2^(1 - k)), D, k);
_pooled(2, d, D) := from_layers(affine(zeros(_pooling(2, d, D, k), _pooling(2, d, D, k - 1))) for k in 1..D);
_pooled(K, d, D) := from_layers(affine(zeros(_pooling(K, d, D, k), _pooling(K, d, D, k - 1))) for k in 1..D);
convolution_net(d, K) := _pooled(K, d, 2 + ceil(lg(K)));
_taper(d, A, r, D, k) := _between(d, ceil(A), 3*ceil(r*2^(-k)), D, k);
_tapered(1, A, r, D) := from_layers(affine(zeros(_taper(1, A, r, D, k), _taper(1, A, r, D, k - 1))) for k in 1..D);
_tapered(d, A, r, D) := from_layers(affine(zeros(_taper(d, A, r, D, k), _taper(d, A, r, D, k - 1))) for k in 1..D);
halving_net(d, A) := _tapered(d, A, A/d, max(1, 2 + ceil(lg(A/(2*d)))));
"""
