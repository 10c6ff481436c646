"""ONNX models as exporters write them, against onnxruntime."""

import json
import warnings
from fractions import Fraction

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from onnx import helper
from torch import nn
from typer.testing import CliRunner

import relunet as rn
from onnx_models import assert_same, ints, model, w
from relucheck.cli import app
from relunet.formats import onnx_reference

F = np.float32


def with_ml(text, *arguments, **weights):
    proto = model(text, *arguments, **weights)
    proto.opset_import.append(helper.make_opsetid("ai.onnx.ml", 1))
    return proto


def with_functions(text, *functions, opset=13, **weights):
    proto = model(text, **weights)
    proto.opset_import.append(helper.make_opsetid("my", 1))
    head = f'<domain: "my", opset_import: ["": {opset}, "my": 1]>'
    proto.functions.extend(onnx.parser.parse_function(head + function) for function in functions)
    return proto


LEAKY = "Leaky<slope: float = 0.25>(x) => (y) { h = LeakyRelu<alpha: float = @slope>(x) y = Neg(h) }"
TWICE = "Twice<s>(x) => (h) { y = my.Leaky<slope: float = @s>(x) h = my.Leaky(y) }"
SQUEEZE = """s = Shape(X) n = Gather(s, A) c = Equal(n, N)
Y = If(c) <then_branch = a () => (float t) { t = Neg(X) }, else_branch = b () => (float e) { e = Relu(X) }>"""
ZERO, HALF = F(0), F(0.5)

MODELS = {
    "Scaler": with_ml("h = ai.onnx.ml.Scaler<offset=[1.0,0.1,-2.0], scale=[0.3,2.0,-1.0]>(X) Y = Relu(h)"),
    "one scale": with_ml("Y = ai.onnx.ml.Scaler<offset=[1.0], scale=[0.3]>(X)", (2, 3)),
    "LinearRegressor": with_ml(
        "Y = ai.onnx.ml.LinearRegressor<coefficients=[1.,2.,3.,4.,5.,0.5], intercepts=[7.,8.], targets=2>(X)"
    ),
    "columns": with_ml("h = ai.onnx.ml.ArrayFeatureExtractor(X, I) Y = MatMul(h, W)", (3,), I=ints(2, 0), W=w(2, 2)),
    "Tile": model("Y = Tile(X, R)", (2, 3), R=ints(2, 3)),
    "mask": model("Y = Where(M, X, C)", M=np.array([[True], [False]]), C=w(3)),
    "Trilu": model("Y = Trilu<upper=0>(X, K)", (3, 4), opset=14, K=np.int64(1)),
    "GatherElements": model("Y = GatherElements<axis=1>(X, I)", (2, 3), I=ints(2, -3, 1, 1).reshape(2, 2)),
    "GatherND": model("Y = GatherND<batch_dims=1>(X, I)", (2, 3, 2), I=ints(2, -3).reshape(2, 1)),
    "ScatterND": model("h = Relu(X) Y = ScatterND(C, I, h)", (2, 3), C=w(4, 3), I=ints(3, -3).reshape(2, 1)),
    "ScatterElements": model("Y = ScatterElements<axis=-1>(X, I, C)", I=ints(-1, 0)[None], C=w(1, 2)),
    "DepthToSpace": model(
        'h = DepthToSpace<blocksize=2, mode="CRD">(X) Y = SpaceToDepth<blocksize=2>(h)', (1, 8, 1, 2)
    ),
    "CumSum": model("h = CumSum(X, A) Y = CumSum<exclusive=1, reverse=1>(h, B)", (3, 4), A=np.int64(0), B=np.int64(-1)),
    "Einsum": model('Y = Einsum<equation="abic, ojia -> oba">(X, W)', (2, 3, 4, 2), W=w(5, 3, 4, 2)),
    "Einsum of one": model('Y = Einsum<equation="abc->ca">(X)', (2, 3, 4)),
    "Range": model("r = Range(A, B, C) Y = Gather<axis=1>(X, r)", A=np.int64(2), B=np.int64(-1), C=np.int64(-2)),
    "whole sums": model("n = ReduceSum(A) m = ReduceProd(A) s = Concat<axis=0>(n, m) Y = Tile(X, s)", A=ints(2, 3)),
    "Shrink": model("Y = Shrink<bias=0.3, lambd=0.3>(X)"),
    "leaky by Where": model("c = Greater(X, Z) h = Mul(X, H) Y = Where(c, X, h)", Z=ZERO, H=HALF),
    "maximum by Where": model("h = MatMul(X, W) c = LessOrEqual(X, h) Y = Where(c, h, X)", W=w(3, 3)),
    "gate": model("c = Less(X, Z) n = Not(c) g = Cast<to=1>(n) Y = Mul(g, X)", Z=ZERO),
    "sign times input": model("s = Sign(X) Y = Mul(X, s)"),
    "unused nodes": model("t = Tanh(X) u = other.Thing(t, S) Y = Relu(X) v = Mul(Y, Y)", S=np.array(["a"])),
    "a float attribute": model("a = Constant<value_float=0.5>() c = Less(C, a) Y = Where(c, X, a)", C=F([0, 1, 0])),
    "If": model(SQUEEZE, A=np.int64(1), N=np.int64(3)),
    "else": model(SQUEEZE, A=np.int64(0), N=np.int64(3)),
    "functions": with_functions("h = my.Twice<s=2.0>(X) Y = my.Leaky<slope=-1.5>(h)", LEAKY, TWICE),
    "a function's default": with_functions("Y = my.Leaky(X)", LEAKY),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", MODELS)
def test_against_onnxruntime(name):
    reference = model("Y = Relu(X)") if name == "unused nodes" else MODELS[name]
    assert_same(rn.from_onnx(MODELS[name].SerializeToString()), reference.SerializeToString())


@pytest.mark.parametrize("op", sorted(onnx_reference.EXACT | onnx_reference.ROUNDING))
def test_each_operator_on_constants_is_onnxruntimes(op):
    a, b = F([[0.3, -0.9, 0.5], [0.7, 0.7, -0.25]]), F([0.3, 0.6, -0.25])
    a = {"Acosh": a + 2, "Round": a * 5, "Floor": a * 5, "Ceil": a * 5}.get(op, a)
    a = abs(a) if op in ("Log", "Sqrt", "Pow", "ReduceLogSum") else a
    if op in ("Not", "And", "Or", "Xor"):
        a, b = a > 0, b > 0
    if op.startswith(("Bitwise", "Mod")):
        a, b = (a * 20).astype(np.int64), (b * 20).astype(np.int64)
    inputs = "A, B" if onnx.defs.get_schema(op).min_input == 2 else "A"
    proto = model(f"c = {op}({inputs}) f = Cast<to=1>(c) Y = Add(X, f)", (1,), opset=20, A=a, B=b)
    proto.ir_version = 9
    (expected,) = onnxruntime.InferenceSession(proto.SerializeToString()).run(None, {"X": np.zeros(1, F)})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = [float(value) for value in rn.from_onnx(proto)([0])]
    rounds = op in onnx_reference.ROUNDING
    assert [each.category for each in caught] == [rn.RoundingWarning] * rounds
    np.testing.assert_allclose(found, expected.ravel(), rtol=2e-6 * rounds)
    assert found == F(found).tolist()


@pytest.mark.filterwarnings("error")
def test_a_constant_that_only_gives_a_shape_rounds_nothing():
    assert rn.from_onnx(model("e = Exp(C) s = Shape(e) Y = Expand(X, s)", C=w(2, 3)))([1, 2, 3]) == (1, 2, 3) * 2


SMALL = st.integers(-2, 2)
LINE = st.tuples(SMALL, SMALL, st.sampled_from([0, 0, 1]))
CHOICE = st.tuples(st.sampled_from(["Less", "GreaterOrEqual", "Equal"]), LINE, LINE, LINE, st.booleans())


@given(st.lists(CHOICE, min_size=1, max_size=2))
def test_a_choice_is_read_exactly_and_only_if_it_is_continuous(choices):
    """Each line is a x + b + c |x - 1|. The choices are added up."""
    nodes, weights, total = ["d = Sub(X, One) k = Abs(d)"], {"One": F(1), "Z": ZERO}, "Z"
    choices = [(t, p, np.add(p, t).tolist() if joined else q, op) for op, t, p, q, joined in choices]
    for i, (*lines, op) in enumerate(choices):
        for name, line in zip((f"t{i}", f"p{i}", f"q{i}"), lines, strict=True):
            weights |= {f"{name}{part}": F(value) for part, value in zip("ABC", line, strict=True)}
            nodes.append(f"{name}a = Mul(X, {name}A) {name}c = Mul(k, {name}C) {name} = Sum({name}a, {name}B, {name}c)")
        nodes.append(f"c{i} = {op}(t{i}, Z) w{i} = Where(c{i}, p{i}, q{i}) s{i} = Add({total}, w{i})")
        total = f"s{i}"

    def value(x):
        found = 0
        for *lines, op in choices:
            t, p, q = (a * x + b + c * abs(x - 1) for a, b, c in lines)
            found += p if {"Less": t < 0, "GreaterOrEqual": t >= 0, "Equal": t == 0}[op] else q
        return found

    points, tiny = [Fraction(n, 6) for n in range(-30, 31)], Fraction(1, 10**6)
    jumps = any(abs(value(x + side) - value(x)) > 20 * tiny for x in points for side in (tiny, -tiny))
    try:
        network = rn.from_onnx(model(" ".join(nodes) + f" Y = Identity({total})", (1,), **weights))
    except rn.FormatError as error:
        assert jumps and "not continuous" in str(error)
    else:
        assert all(network([x]) == (value(x),) for x in [*points, *(x + tiny for x in points)])


DOUBLING = [f"F{k + 1}(x) => (y) {{ h = my.F{k}(x) y = my.F{k}(h) }}" for k in range(40)]


@pytest.mark.parametrize(
    ("proto", "message"),
    [
        (model("Y = Sign(X)"), r"the output.*\(Sign\).*not continuous"),
        (model("c = Greater(X, H) h = Where(c, X, Z) Y = Relu(h)", H=HALF, Z=ZERO), r"\(Greater\).*not continuous"),
        (model("c = Equal(X, H) Y = Where(c, Z, X)", H=HALF, Z=ZERO), "not continuous"),
        (model("h = MatMul(X, W) c = Less(h, Z) Y = Where(c, X, Z)", W=w(3, 3), Z=ZERO), "not continuous"),
        (model("c = Less(X, Z) Y = Cast(c)", Z=ZERO), "not understood"),
        (model("Y = Shrink(X)"), "continuous only if"),
        (model("c = RandomNormal<shape=[3]>() Y = Add(X, c)"), "not read"),
        (model("e = Exp(C) f = Floor(e) Y = Add(X, f)", C=w(3)), "last digits of Exp"),
        (model("e = Sqrt(C) i = Cast<to=7>(e) Y = Tile(X, i)", C=F([2, 5])), "last digits of Sqrt"),
        (model("e = Log(C) Y = Add(X, e)", C=F(-1)), "nan"),
        (model("Y = Exp(C)", C=np.float16(1)), "16 bits"),
        (model("Y = Exp<base=2>(C)", C=F(1)), "cannot carry it out"),
        (model("Y = Softmax(C)", opset=11, C=w(2, 2, 2)), "another meaning"),
        (model("Y = Tile(X, R)", R=ints(10**6, 10**6)), "more than"),
        (model("Y = Pow(A, B)", A=np.ones((10**5, 1), F), B=np.ones(10**5, F)), "more than"),
        (model("Y = Range(A, B, C)", A=ZERO, B=F(1), C=F(0.1)), "whole numbers"),
        (model("Y = ScatterElements<axis=1>(X, I, X)", I=ints(0, 1, 0)[None]), "one entry twice"),
        (model('Y = ScatterElements<reduction="add">(X, I, X)', opset=16, I=ints(0, 0, 0)[None]), "reduction"),
        (model("Y = GatherElements<axis=1>(X, I)", I=ints(3)[None]), "cannot carry it out"),
        (model('Y = Einsum<equation="ii->i">(X)', (3, 3)), "repeated index"),
        (model(SQUEEZE.replace("Equal(n, N)", "Less(X, Z)"), A=np.int64(1), Z=ZERO), "does not depend on the input"),
        (model("Y = ai.onnx.ml.Scaler<offset=[1.0], scale=[0.3]>(X)"), "not read"),
        (with_ml("Y = ai.onnx.ml.Scaler<offset=[1.0], scale=[1.,2.,3.]>(X)"), "for each feature"),
        (with_ml('Y = ai.onnx.ml.LinearRegressor<coefficients=[1.,2.,3.], post_transform="LOGISTIC">(X)'), "linear"),
        (with_functions("Y = my.F(X)", "F(x) => (y) { y = my.F(x) }"), "calls itself"),
        (with_functions("Y = my.F40(X)", *DOUBLING), "once inlined"),
        (with_functions("Y = my.Twice(X)", LEAKY, TWICE), "no value for 's'"),
        (with_functions("Y = my.Leaky(X)", LEAKY, LEAKY), "twice"),
        (with_functions("Y = my.Leaky(X)", LEAKY, opset=6), "another opset"),
    ],
)
def test_refused(proto, message):
    with pytest.raises(rn.FormatError, match=message):
        rn.from_onnx(proto)


LAYERS = {"U": w(3, 4), "V": w(4, 2)}
BODY = "h = MatMul(X, U) r = Relu(h) z = MatMul(r, V) "


@pytest.mark.parametrize(
    "head",
    [
        "Y = Softmax(z)",
        "p = Sigmoid(z) q = Neg(p) b = Concat<axis=1>(p, q) Y = ArgMax(b)",
        "e = ReduceLogSumExp(z) n = Sub(z, e) Y = Softmax(n)",
    ],
)
def test_logits_can_be_named(head):
    proto, expected = model(BODY + head, **LAYERS), rn.from_onnx(model(BODY + "Y = Identity(z)", **LAYERS))
    with pytest.raises(rn.FormatError, match=r"'FILE#z', or in Python outputs='z'"):
        rn.from_onnx(proto)
    assert rn.from_onnx(proto, outputs="logits") == rn.from_onnx(proto, outputs=["z"]) == expected


@pytest.mark.parametrize(
    "head",
    [
        "g = MatMul(r, V) s = Sigmoid(g) m = Mul(s, z) Y = Softmax(m)",
        "g = MatMul(r, V) s = Softmax(g) Y = Add(s, z)",
        "s = Softmax(z) m = Mul(s, P) Y = ArgMax<axis=1>(m)",
        "s = Sigmoid(z) Y = ai.onnx.ml.LinearRegressor<coefficients=[1.,-2.]>(s)",
    ],
)
def test_a_gate_or_a_part_is_not_taken_for_the_logits(head):
    with pytest.raises(rn.FormatError, match="'logits' stands for"):
        rn.from_onnx(with_ml(BODY + head, P=w(2), **LAYERS), outputs="logits")


def test_a_hidden_layer_is_not_taken_for_the_logits():
    proto = model(BODY.replace("Relu", "Sigmoid") + "Y = Softmax(z)", **LAYERS)
    with pytest.raises(rn.FormatError, match=r"\(Sigmoid\).*networks are$"):
        rn.from_onnx(proto, outputs="logits")
    with pytest.raises(rn.FormatError, match="found none"):
        rn.from_onnx(model(BODY.replace("Relu", "Sigmoid") + "Y = Neg(z)", **LAYERS), outputs="logits")


def test_the_commands_name_outputs_after_the_file(tmp_path, monkeypatch):
    def run(*words):
        return CliRunner().invoke(app, [*words, "--json"])

    monkeypatch.chdir(tmp_path)
    onnx.save(model("e = Exp(C) z = Mul(X, e) Y = Softmax(z)", (1, 1), C=F([0, 1])), "a#b.onnx")
    assert json.loads(run("show", "a#b.onnx#z#z").stdout)["architecture"] == [1, 4]
    done = run("prove", "x in [0,1] => N(x)[0] <= N(x)[1]", "--net", "N=a#b.onnx#logits")
    assert json.loads(done.stdout)["verdict"] == "proved" and done.stderr.startswith("warning: the model computes")
    assert json.loads(run("convert", "a#b.onnx#z", "a.json").stdout)["exact"] is False
    assert "computes no value 'zz'" in run("show", "a#b.onnx#zz").stderr
    with pytest.raises(rn.FormatError, match="only an ONNX model"):
        rn.load("a.json", outputs="z")


class Ordinary(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.shrink = nn.utils.parametrizations.weight_norm(nn.Linear(6, 4)), nn.Softshrink(0.3)
        self.last, self.log_scale = nn.Linear(4, 2), nn.Parameter(torch.randn(2))

    def forward(self, x):
        h = self.shrink(self.first(x.repeat(1, 2)))
        h[:, 0] = x[:, 1]
        return self.last(h) * self.log_scale.exp().expand(len(x), -1) + x[:, :1].expand(-1, 2)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dynamo", [False, True])
def test_torchs_exports(tmp_path, dynamo):
    torch.manual_seed(0)
    path = tmp_path / "net.onnx"
    torch.onnx.export(Ordinary().eval(), (torch.zeros(1, 3),), path, dynamo=dynamo)
    network = rn.load(path)
    assert_same(network, str(path))
    assert network.architecture[1] <= 2 * 4 + 2 * 2  # Two ReLUs for each Softshrink, and for each input that skips.
