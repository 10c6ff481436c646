"""torch modules, read directly and through both of torch's exporters; and export."""

import warnings

import numpy as np
import onnxruntime
import pytest
import torch
from torch import nn

import relunet as rn


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.inner, self.last = nn.Linear(6, 4), nn.Linear(4, 4, bias=False), nn.Linear(10, 2)
        self.rest = nn.Sequential(nn.LeakyReLU(0.1), nn.Dropout(), nn.Hardtanh(-0.25, 0.5))

    def forward(self, x):
        x = (x.view(x.size(0), -1) - 0.5) / 3
        h = torch.relu(self.first(x))
        h = h + self.rest(self.inner(h))
        return self.last(torch.cat([h, 1 - x], dim=1)).clamp(min=-0.4)


class Calls(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def aliased(x):
    y = x * 2
    view = y[:, :2]
    y.relu_()
    return view + y[:, 1:]


def assert_same(network, module, shape):
    x = torch.randn(40, *shape[1:], generator=torch.Generator().manual_seed(0)) * 3
    expected = module(x.clone()).detach().reshape(40, -1)
    np.testing.assert_allclose(network.evaluate(x.double().reshape(40, -1).numpy()), expected, atol=1e-5)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize(
    "make",
    [
        lambda: nn.Sequential(nn.Flatten(), nn.Linear(3, 5), nn.ReLU(inplace=True), nn.Linear(5, 2), nn.ReLU()),
        lambda: nn.Sequential(nn.Linear(3, 5), nn.ReLU6(), nn.PReLU(5), nn.Identity(), nn.Linear(5, 1), nn.Hardtanh()),
        lambda: nn.Sequential(nn.Softshrink(), nn.Linear(3, 3), nn.Hardsigmoid()),
        lambda: Calls(lambda x: torch.maximum(x.abs().sum(1), x.amax(1) * 3) - x.mean(dim=1)),
        lambda: Calls(aliased),
    ],
)
def test_modules(make):
    module = make()
    assert_same(rn.from_torch(module, (1, 3)), module, (1, 3))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dynamo", [False, True])
def test_both_exporters(tmp_path, dynamo):
    module, path = Residual().eval(), tmp_path / "net.onnx"
    open_batch = {"dynamic_shapes": ({0: "batch"},)} if dynamo else {"dynamic_axes": {"x": {0: "batch"}}}
    torch.onnx.export(module, (torch.zeros(2, 2, 3),), path, input_names=["x"], dynamo=dynamo, **open_batch)
    assert_same(rn.load(path), module, (1, 2, 3))
    point = ["1/3", -2, 5, 0, "7/2", -1]
    assert rn.load(path)(point) == rn.from_torch(module, (1, 2, 3))(point)


@pytest.mark.parametrize(
    ("module", "message"),
    [
        (nn.Sequential(nn.Linear(3, 3), nn.Tanh()), r"'1' \(Tanh\)"),
        (nn.Sequential(nn.Linear(3, 3), nn.Dropout()), "training mode"),
        (nn.Sequential(nn.BatchNorm1d(3)).eval(), "fold it"),
        (Calls(lambda x: x * x), "not linear"),
        (Calls(lambda x: x if x.sum() > 0 else -x), "comparison"),
        (Calls(lambda x: x + torch.nan), "(?i)nan"),
    ],
)
def test_refused(module, message):
    with pytest.raises(rn.FormatError, match=message):
        rn.from_torch(module, (1, 3))


@pytest.mark.parametrize("name", ["model.pt", "model.pth.gz", "model.json", "model.onnx", "model.nnet", "model"])
def test_a_pickle_is_refused(tmp_path, name):
    torch.save(nn.Linear(2, 2), tmp_path / name)
    with pytest.raises(rn.FormatError, match="pickle" if ".pt" in name else name):
        rn.load(tmp_path / name)


@pytest.mark.parametrize("clip", [(None, None), (0, "1/2"), (None, 1)])
def test_exact_export_is_silent_and_comes_back(tmp_path, clip):
    network = rn.Network(rn.maximum(5).layers, clip)
    with warnings.catch_warnings():
        warnings.simplefilter("error", rn.RoundingWarning)
        rn.save(network, tmp_path / "net.onnx.gz")
        module, data = rn.to_torch(network), rn.to_onnx(network).SerializeToString()
    assert rn.load(tmp_path / "net.onnx.gz") == rn.from_torch(module) == network
    assert_same(network, module, (1, 5))
    session = onnxruntime.InferenceSession(data)
    assert_same(network, lambda x: torch.from_numpy(session.run(None, {"X": x.numpy()})[0]), (1, 5))


@pytest.mark.parametrize("export", [rn.to_onnx, rn.to_torch])
def test_rounding_warns(export):
    fine = rn.affine([[f"{2**30 + 1}/{2**30}"]], [0])
    for network in (fine, rn.affine([[1]], ["1/3"]), rn.identity(1).clipped(0, "0.1"), rn.affine([["1e-60"]], [0])):
        with pytest.warns(rn.RoundingWarning, match="1 of the network's numbers"):
            export(network)
    with warnings.catch_warnings():
        warnings.simplefilter("error", rn.RoundingWarning)
        export(fine, "float64")
    with pytest.raises(rn.NetworkError, match="too large"):
        export(rn.affine([["1e39"]], [0]))
