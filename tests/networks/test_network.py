import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import relunet as rn
from oracles import forward
from relucheck.strategies import disguises, mutants, networks, points

SOME = networks(outputs=st.integers(1, 2))
CLIPPED = SOME | networks(clip=(0, 1)) | networks(clip=(None, "1/2")) | networks(clip=(-1, None))


def exact(network, x):
    return [Fraction(str(y)) for y in network(x)]


@given(CLIPPED, st.data())
def test_exact_and_floating_values_agree_with_a_plain_loop(network, data):
    x = data.draw(points(network.inputs))
    assert exact(network, x) == exact(network.lowered(), x) == forward(network, x)
    assert network.evaluate([[*map(float, x)]])[0] == pytest.approx([*map(float, forward(network, x))])


def test_tensors_keep_their_precision_and_gradient():
    import torch

    x = torch.randn(50, 300, generator=torch.Generator().manual_seed(0), requires_grad=True)
    y = rn.maximum(300).evaluate(x)
    y.sum().backward()
    assert y.dtype == torch.float32
    assert torch.allclose(y[:, 0], x.max(dim=1).values, atol=1e-5)
    assert x.grad.argmax(dim=1).tolist() == x.argmax(dim=1).tolist()


@given(SOME)
def test_the_two_descriptions_are_inverse(network):
    assert rn.Network.from_parameters(network.parameters(), network.architecture) == network
    assert pickle.loads(pickle.dumps(network)) == network


@given(networks(inputs=2, clip=(0, 3)), networks(outputs=2, clip=(-1, 1)) | networks(outputs=2), st.data())
def test_composition(outer, inner, data):
    x = data.draw(points(inner.inputs))
    assert forward(outer @ inner, x) == forward(outer, forward(inner, x))


@given(networks(inputs=2), networks(inputs=2) | networks(inputs=2, clip=(0, 1)), points(2), points(2))
def test_networks_of_unequal_depth(P, Q, x, y):
    (p,), (q,) = forward(P, x), forward(Q, x)
    assert forward(P + Q, x) == [p + q]
    assert forward(P - Fraction(2, 3) * Q, x) == [p - 2 * q / 3]
    assert forward(rn.fan(P, Q), x) == [p, q]
    assert forward(rn.stack(P, Q), x + y) == [p, *forward(Q, y)]
    assert forward(rn.deepen(Q, 6), x) == [q]


@given(networks(), st.data())
def test_embedding_keeps_the_function_and_the_bound(network, data):
    l, x = (network.inputs, 3, 4, 3, 2, 1), data.draw(points(network.inputs))
    larger = rn.embed(network, l)
    assert larger.architecture == l
    assert forward(larger, x) == forward(network, x)
    assert larger.max_weight <= max(1, network.max_weight)


@given(SOME, st.data())
def test_a_disguise_is_the_same_function_and_a_mutant_differs_in_one_entry(network, data):
    x = data.draw(points(network.inputs))
    assert forward(data.draw(disguises(network)), x) == forward(network, x)
    changes = [a - b for a, b in zip(data.draw(mutants(network)).parameters(), network.parameters(), strict=True)]
    assert [abs(change) for change in changes if change] == [sympy.Rational(1, 10**30)]


@pytest.mark.parametrize("weight", [0.5, np.float32(1), sympy.Float(2), 0.5 * sympy.Symbol("w")])
def test_a_float_is_not_a_weight(weight):
    with pytest.raises(rn.NetworkError, match="float"):
        rn.affine([[weight]])


def test_a_float_converts_bit_for_bit():
    assert rn.exact(np.float32([0.1])) == [sympy.Rational(13421773, 2**27)]
    assert rn.affine([["0.1"]])(10) == (1,)


@pytest.mark.parametrize(
    ("build", "shapes"),
    [
        (lambda: rn.maximum(2) @ rn.norm1(3), ["(2, 3, 1)", "(3, 6, 1)"]),
        (lambda: rn.parallel(rn.maximum(4), rn.norm1(1)), ["(4, 6, 3, 1)", "(1, 2, 1)"]),
        (lambda: rn.maximum(2) + rn.norm1(3), ["(2, 3, 1)", "(3, 6, 1)"]),
        (lambda: rn.Network([([[1, 2]], [0]), ([[1, 2, 3]], [0])]), ["1 x 2", "1 x 3"]),
        (lambda: rn.embed(rn.maximum(2), (2, 2, 1)), ["(2, 3, 1)", "(2, 2, 1)"]),
        (lambda: rn.maximum(2).evaluate(np.zeros((5, 3))), ["(2, 3, 1)", "(5, 3)"]),
    ],
)
def test_a_mismatch_names_both_shapes(build, shapes):
    with pytest.raises(rn.ShapeError) as error:
        build()
    assert all(shape in str(error.value) for shape in shapes)


def test_networks_are_immutable():
    network = rn.maximum(2)
    network.layers[0].weight[0, 0] = sympy.QQ(5)
    assert network == rn.maximum(2)
    with pytest.raises(AttributeError):
        network.layers = ()


def test_symbolic_weights():
    w, x = sympy.symbols("w x")
    network = rn.Network([([[w]], [1]), ([[2]], [w**2])])
    assert network(x) == (2 * sympy.Max(w * x + 1, 0) + w**2,)
    assert network.subs({w: 3})(1) == (17,)


@pytest.mark.parametrize(
    ("d", "K", "l", "P"),
    [
        (1, 2, (1, 4, 3, 1), 27),
        (1, 3, (1, 6, 5, 3, 1), 69),
        (2, 4, (2, 16, 6, 3, 1), 175),
        (2, 9, (2, 36, 14, 8, 5, 3, 1), 813),
        (3, 8, (3, 48, 12, 6, 3, 1), 883),
        (5, 16, (5, 160, 24, 12, 6, 3, 1), 5227),
    ],
)
def test_sizes_of_the_maximum_convolution(d, K, l, P):
    network = rn.maximum_convolution([[k] * d for k in range(K)], range(K), 1)
    assert (network.architecture, network.parameter_count) == (l, P)


@pytest.mark.parametrize(
    ("network", "target", "error"),
    [
        (rn.power(4, 8, 2), lambda x: x**4, 3 * 16 / 4**9),
        (rn.polynomial([1, -1, "1/2"], 9, 2), lambda x: 1 - x + x**2 / 2, 2 / 4**10),
        (rn.polynomial([5], 3), lambda x: 5 + 0 * x, 0),
        (rn.exponential(14, 12, 2), np.exp, 1e-6),
        (rn.sine(14, 12, 2), np.sin, 1e-6),
        (rn.cosine(14, 12, 2), np.cos, 1e-6),
    ],
)
def test_approximations_against_numpy(network, target, error):
    x = np.linspace(-2, 2, 1001)[:, None]
    assert np.abs(network.evaluate(x) - target(x)).max() <= error + 1e-12


@pytest.mark.parametrize("build", [lambda: rn.squaring(10**9), lambda: rn.power(10**9, 1), lambda: rn.product(2, 0)])
def test_impossible_sizes_are_refused(build):
    with pytest.raises(rn.NetworkError):
        build()
