"""Convolutions, pooling, padding and batch normalisation, against onnxruntime and torch."""

import io
import warnings
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import torch
from onnx import helper, numpy_helper
from onnxruntime.capi import onnxruntime_pybind11_state as failures
from torch import nn
from typer.testing import CliRunner

import relunet as rn
from onnx_models import assert_same, ints, model, w
from relucheck.cli import app
from relucheck.kernel.rules.branches import circuit_of
from relucheck.language import parse

PUBLIC = Path(__file__).parents[2].parent / "shared/large-networks"
pytestmark = pytest.mark.filterwarnings("ignore::relunet.RoundingWarning")


def node(op, shape, opset, *constants, **attributes):
    proto = model("", shape, opset)
    names = [f"C{k}" for k in range(len(constants))]
    proto.graph.initializer.extend(map(numpy_helper.from_array, map(np.asarray, constants), names))
    proto.graph.node.append(helper.make_node(op, ["X", *names], ["Y"], **attributes))
    return proto.SerializeToString()


def random_node(op, random):
    count, groups = random.integers(1, 4), random.integers(1, 3).item()

    def numbers(low, high, length=count):
        return random.integers(low, high + 1, length).tolist()

    shape, taps, opset = [*numbers(1, 2, 1), 2 * groups, *numbers(3, 7 - count)], numbers(1, 3), random.choice([10, 19])
    if op == "Pad":
        mode = random.choice(["constant", "reflect", "edge", "wrap"])
        pads = ints(*numbers(-1 if mode == "constant" else 0, 2, 2 * count))
        return node(op, shape, 19, pads, w(), ints(*range(-count, 0)), mode=mode)
    settings = {"strides": numbers(1, 3), "kernel_shape": taps}
    if random.random() < 0.3:
        settings["auto_pad"] = random.choice(["SAME_UPPER", "SAME_LOWER", "VALID"])
    else:
        settings["pads"] = [min(pad, k - 1) for pad, k in zip(numbers(0, 2, 2 * count), 2 * taps, strict=True)]
    if random.random() < 0.4 and (op != "AveragePool" or opset == 19):
        settings["dilations"] = numbers(1, 2)
    if op == "Conv":
        return node(op, shape, opset, w(3 * groups, 2, *taps), w(3 * groups), group=groups, **settings)
    if op == "ConvTranspose":
        settings["output_padding"] = [random.integers(stride).item() for stride in settings["strides"]]
        if random.random() < 0.2:
            settings["output_shape"] = [(n - 1) * s + 1 for n, s in zip(shape[2:], settings["strides"], strict=True)]
        return node(op, shape, opset, w(2 * groups, 1, *taps), w(groups), group=groups, **settings)
    settings |= {"count_include_pad": numbers(0, 1)[0]} if op == "AveragePool" else {}
    return node(op, shape, opset, ceil_mode=numbers(0, 1)[0], **settings)


@pytest.mark.parametrize("op", ["Conv", "ConvTranspose", "AveragePool", "MaxPool", "Pad"])
def test_random_settings_against_onnxruntime(op, count=40):
    random, compared = np.random.default_rng(0), 0
    for _ in range(count):
        try:
            assert_same(rn.from_onnx(data := random_node(op, random)), data)
            compared += 1
        except (rn.FormatError, failures.Fail, failures.InvalidArgument, failures.RuntimeException):
            pass
    assert compared >= 0.6 * count


MODELS = {
    "dense layer as Conv": model("h = Conv(X, W, B) Y = Flatten(h)", (1, 2, 3, 4), W=w(5, 2, 3, 4), B=w(5)),
    "normalised input": model("h = Sub(X, M) Y = Conv<pads=[1,1]>(h, W)", (1, 2, 4), M=w(2, 1), W=w(3, 2, 3)),
    "repeated entries": model(
        'h = Pad<pads=[0,0,2,0,0,1], mode="reflect">(X) Y = Conv(h, W)', (1, 2, 4), opset=9, W=w(3, 2, 3)
    ),
    "Pad by attributes": model("Y = Pad<pads=[0,1,0,2], value=1.5>(X)", opset=9),
    "global pools": model("a = GlobalMaxPool(X) b = GlobalAveragePool(X) Y = Concat<axis=1>(a, b)", (1, 2, 3, 2)),
    "BatchNormalization": model(
        "Y = BatchNormalization<epsilon=0.25>(X, S, B, M, V)", (1, 3, 2), S=w(3), B=w(3), M=w(3), V=abs(w(3))
    ),
}


@pytest.mark.parametrize("name", MODELS)
def test_models_against_onnxruntime(name):
    data = MODELS[name].SerializeToString()
    assert_same(rn.from_onnx(data), data)


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public networks are absent")
@pytest.mark.parametrize("name", ["collins_rul_cnn/NN_rul_small_window_20.onnx", "oval21/cifar_deep_kw.onnx"])
def test_public_files(name):
    assert_same(rn.load(PUBLIC / name), (PUBLIC / name).read_bytes())


ONES = np.ones(3, np.float32)


@pytest.mark.parametrize(
    ("proto", "message"),
    [
        (model("Y = Conv(X, X)", (1, 1, 3)), "not linear"),
        (model("Y = Conv(X, W)", (1, 2, 3), W=w(1, 1, 2)), "does not fit"),
        (model("Y = Conv(X, W)", (1, 1, 3), W=w(1, 1, 4)), "larger than its padded input"),
        (model("Y = Conv<strides=[0]>(X, W)", (1, 1, 3), W=w(1, 1, 2)), "must be positive"),
        (model("Y = Conv<strides=[1.5]>(X, W)", (1, 1, 3), W=w(1, 1, 2)), "must be integers"),
        (model("Y = Conv<kernel_shape=[1]>(X, W)", (1, 1, 3), W=w(1, 1, 2)), "kernel_shape"),
        (model("Y = Conv<pads=[9999999,9999999]>(X, W)", (1, 1, 3), W=w(1, 1, 2)), "more than"),
        (model("Y = Conv<odd=1>(X, W)", (1, 1, 3), W=w(1, 1, 2)), "not understood"),
        (model("Y = Conv(X, W)", (1, 64, 50, 50), W=w(400, 64, 3, 3)), "too large"),
        (model("Y = MaxPool<kernel_shape=[1], pads=[1,0]>(X)", (1, 1, 3)), "wholly in the padding"),
        (model("h, Y = MaxPool<kernel_shape=[2]>(X)", (1, 1, 3)), "never computed"),
        (model('Y = Pad<mode="reflect">(X, P)', P=ints(0, 3, 0, 0)), "runtimes differ"),
        (model("Y = BatchNormalization<training_mode=1>(X, C, C, C, C)", opset=15, C=ONES), "training mode"),
        (model("Y, a, b, c, d = BatchNormalization(X, C, C, C, C)", opset=9, C=ONES), "training mode"),
        (model("Y = BatchNormalization(X, C, C, C, C)", C=-ONES), "not positive"),
    ],
)
def test_refused(proto, message):
    with pytest.raises(rn.FormatError, match=message):
        rn.from_onnx(proto)


def test_far_too_many_weights_are_refused_before_any_is_converted(monkeypatch):
    monkeypatch.delattr("relunet.formats.graph._sparse_rows")
    layers = " ".join(f"z{k} = MatMul(h{k}, W) h{k + 1} = Relu(z{k})" for k in range(40))
    with pytest.raises(rn.FormatError, match="too large"):
        rn.from_onnx(model(f"h0 = Relu(X) {layers} Y = Neg(h40)", (1, 1024), W=np.ones((1024, 1024), np.float32)))


def test_batch_normalisation_says_when_its_factor_is_rounded():
    def read(variance):
        return rn.from_onnx(model("Y = BatchNormalization<epsilon=1.0>(X, C, C, C, V)", C=ONES, V=variance * ONES))

    with warnings.catch_warnings(action="error"):
        assert read(3)([5, 1, 0]) == (3, 1, Fraction(1, 2))
    with pytest.warns(rn.RoundingWarning, match="float64"):
        factor = read(1)([2, 1, 1])[0] - 1
    assert 0 < abs(2 * factor**2 - 1) < Fraction(1, 2**50)


def test_a_command_prints_the_warning_once(tmp_path):
    proto = model("h = BatchNormalization(X, C, C, C, C) Y = BatchNormalization(h, C, C, C, C)", C=ONES)
    (file := tmp_path / "n.onnx").write_bytes(proto.SerializeToString())
    with warnings.catch_warnings(action="default"):
        result = CliRunner().invoke(app, ["show", str(file)])
    assert result.exit_code == 0 and result.stderr.count("warning: batch normalisation has a square root") == 1


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.inner = nn.Sequential(nn.Conv2d(2, 2, 3, padding=1), nn.BatchNorm2d(2), nn.ReLU(), nn.Conv2d(2, 2, 1))

    def forward(self, x):
        return torch.relu(x + self.inner(x))


IMAGE = (1, 2, 5, 6)
MODULES = [
    (nn.Conv1d(2, 4, 3, stride=2, padding=2, dilation=2, groups=2), (2, 2, 7)),
    (nn.Conv2d(2, 3, (2, 3), padding="same", bias=False), IMAGE),
    *((nn.Conv2d(2, 2, 3, padding=(1, 2), padding_mode=mode), IMAGE) for mode in ("reflect", "replicate", "circular")),
    (nn.Conv2d(2, 3, 2), IMAGE[1:]),
    (nn.Conv3d(1, 2, 2, stride=(1, 2, 1)), (1, 1, 3, 4, 3)),
    (nn.ConvTranspose2d(2, 4, 3, stride=2, padding=1, output_padding=(1, 0), groups=2, dilation=(1, 2)), IMAGE),
    (nn.ConvTranspose1d(2, 3, 2, stride=3), (1, 2, 4)),
    (nn.ConstantPad2d((1, -2, 0, 2), 0.3), IMAGE),
    (nn.AvgPool1d(3, 2, 1), (1, 2, 7)),
    (nn.AvgPool2d(3, 2, 1, ceil_mode=True), IMAGE),
    (nn.AvgPool2d(2, 2, 1, ceil_mode=True, count_include_pad=False), IMAGE[1:]),
    (nn.AvgPool3d(2, divisor_override=3), (1, 1, 2, 4, 5)),
    (nn.MaxPool1d(2), (1, 2, 7)),
    (nn.MaxPool2d(3, 2, 1, ceil_mode=True), IMAGE),
    (nn.MaxPool2d(2, 1, dilation=2), IMAGE[1:]),
    (nn.MaxPool3d(2), (1, 1, 2, 4, 5)),
    (nn.AdaptiveAvgPool2d((3, 4)), IMAGE),
    (nn.AdaptiveAvgPool2d(1), IMAGE),
    (nn.AdaptiveAvgPool3d(2), (1, 1, 3, 4, 5)),
    (nn.AdaptiveMaxPool2d((2, None)), IMAGE),
    (nn.BatchNorm1d(3, affine=False), (1, 3)),
    (nn.Sequential(Residual(), Residual(), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(12, 2)), IMAGE),
]


def trained(module):
    """With weights and statistics that are not the defaults."""
    generator = torch.Generator().manual_seed(0)
    for name, tensor in module.state_dict().items():
        if tensor.is_floating_point():
            tensor.uniform_(0.5 if "var" in name else -1, 1, generator=generator)
    return module.eval()


@pytest.mark.filterwarnings("ignore:Using padding='same'")
@pytest.mark.parametrize(("module", "shape"), MODULES, ids=lambda value: type(value).__name__)
def test_against_torch(module, shape):
    network = rn.from_torch(trained(module).double(), shape)
    for x in torch.randn(5, *shape, dtype=torch.float64, generator=torch.Generator().manual_seed(1)):
        np.testing.assert_allclose(network.evaluate(x.numpy().ravel()), module(x).detach().ravel(), atol=1e-12)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_exported_residual_network():
    file, module = io.BytesIO(), trained(MODULES[-1][0]).float()
    torch.onnx.export(module, (torch.zeros(IMAGE),), file, dynamo=False, do_constant_folding=False)
    assert_same(rn.from_onnx(file.getvalue()), file.getvalue())


def test_a_skip_adds_no_hinge_to_branch_and_bound():
    network = rn.from_torch(trained(nn.Sequential(Residual(), Residual(), nn.Flatten(), nn.Linear(60, 1))), IMAGE)
    circuit = circuit_of(parse("x in [-9,9]^60 => N(x) <= 0", {"N": network}))
    assert len(circuit.atoms) - circuit.inputs <= 4 * 60 < sum(network.architecture[1:-1])


class Places(nn.Module):
    def __init__(self, use):
        super().__init__()
        self.use = use

    def forward(self, x):
        return self.use(x, nn.functional.max_pool1d(x, 2, return_indices=True)[1])


@pytest.mark.parametrize(
    ("module", "message"),
    [
        (Places(lambda x, places: x.gather(2, places)), "places of maxima"),
        (Places(lambda x, places: x + places.sum()), "places of maxima"),
        (Places(lambda x, places: places), "places of maxima"),
        (Places(lambda x, places: x[..., places.tolist()[0][0]]), "cannot be followed"),
        (nn.BatchNorm1d(2, track_running_stats=False).eval(), "statistics of its batch"),
        (nn.InstanceNorm1d(2).eval(), "statistics of its batch"),
    ],
)
def test_modules_that_are_refused(module, message):
    with pytest.raises(rn.FormatError, match=message):
        rn.from_torch(module, (1, 2, 4))


def test_a_convolution_asks_for_the_shape():
    with pytest.raises(rn.NetworkError, match=r"shape=\(1, 3, 32, 32\)"):
        rn.from_torch(nn.Sequential(nn.Conv2d(3, 1, 32), nn.Flatten(), nn.Linear(1, 1)))
