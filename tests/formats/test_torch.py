"""torch modules, read directly and through both of torch's exporters; and export."""

import itertools
import pickle
import random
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
    np.testing.assert_allclose(network.evaluate(x.double().reshape(40, -1).numpy()), expected, rtol=1e-5, atol=1e-5)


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


def hooked():
    model = nn.Sequential(nn.Linear(3, 4), nn.ReLU(), nn.Linear(4, 1))
    model[0].register_forward_hook(lambda _, __, out: 3 * out if isinstance(out, torch.Tensor) else out)
    model[2].register_forward_pre_hook(
        lambda part, x: x[0] + 1 if part is model[2] and type(x[0]) is torch.Tensor else x
    )
    return model


def filled(x):
    y = x.new_empty(len(x), 5)
    y[:, 1:4], y[:, 0] = x, 2
    y[:, 4] = y[:, 1].clamp(0, 1)
    y[:, ::2].mul_(-2).relu_()
    return y


def in_inference_mode():
    with torch.inference_mode():
        return nn.Sequential(nn.Linear(3, 4), nn.PReLU(), nn.Flatten(), nn.Dropout(), nn.Linear(4, 1)).eval()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "make",
    [
        hooked,
        in_inference_mode,
        lambda: Calls(filled),
        lambda: Calls(lambda x: x.double().relu_() + x),
        lambda: Calls(lambda x: x.float().relu_() + x),
        lambda: Calls(lambda x: x.data.neg_().contiguous() + x),
        lambda: Calls(lambda x: x.T.flip(0)[[0, 0, 2]].T + torch.stack(x.unbind(1), 1).roll(1, 1)),
        lambda: Calls(lambda x: torch.cat([x.repeat(1, 2), torch.ones(len(x), 1, dtype=int), *x.chunk(2, 1)], 1)),
        lambda: Calls(lambda x: torch.einsum("bi,ij->bj", x, torch.arange(6.0).view(3, 2).sqrt())),
        lambda: Calls(lambda x: x.clamp(x[:, :1], torch.tensor(1.0)) + torch.rsub(x, 2, alpha=3)),
        lambda: Calls(lambda x: x.unsqueeze(1).expand(-1, 2, -1).amin((1, 2)) * x.shape[1] + x[:, 0].type_as(x)),
        lambda: Calls(lambda x: torch.max(torch.as_tensor(x).cpu().to(x), torch.zeros_like(x)).sum(axis=1)),
        lambda: Calls(lambda x: x.max(1).values - torch.min(x, -1, keepdim=True)[0][:, 0] + x.cumsum(1)[:, 1]),
        lambda: nn.utils.spectral_norm(nn.Linear(3, 2)).eval(),
        lambda: nn.utils.parametrizations.spectral_norm(nn.Linear(3, 2)).eval(),
        lambda: nn.utils.parametrizations.weight_norm(nn.Linear(3, 2)),
    ],
)
def test_forward_sees_real_tensors(make):
    module = make()
    network = rn.from_torch(module, (1, 3))
    with torch.no_grad():
        assert_same(network, module, (1, 3))


def caught(x):
    try:
        return x * (2 if x[0, 0].item() > 1e9 else 1)
    except ValueError:
        return x


def through_numpy(x):
    y = torch.zeros(1, 3)
    shared = y.numpy()
    y += x
    return x * (2 if shared[0, 0] > 1e9 else 1)


def counting():
    calls = itertools.count(1)
    return Calls(lambda x: x * next(calls))


@pytest.mark.parametrize(
    ("module", "message"),
    [
        (Calls(lambda x: x * (2 if x.tolist()[0][0] > 1e9 else 1)), "tolist"),
        (Calls(lambda x: x * (2 if np.asarray(x)[0, 0] > 1e9 else 1)), "cannot be followed"),
        (Calls(lambda x: x + (torch.tensor([x[0, 0]]) > 1e9)), "cannot be followed"),
        (Calls(lambda x: x * (2 if "e+" in str(x) else 1)), "cannot be followed"),
        (Calls(lambda x: x.clone().apply_(lambda t: min(t, 1e9))), "apply_"),
        (Calls(caught), "cannot be followed"),
        (Calls(through_numpy), "outlives"),
        (Calls(lambda x: x.view(torch.int32).float()), "bits"),
        (Calls(lambda x: x.long().float()), "int64"),
        (Calls(lambda x: x.half().float()), "float16"),
        (Calls(lambda x: x.div(2, rounding_mode="floor")), "div"),
        (Calls(lambda x: x + torch.empty(3)), "nan"),
        (Calls(lambda x: x + 1e-9 * torch.randn(3)), "random"),
        (Calls(lambda x: x + 1e-9 * random.random()), "random"),
        (Calls(lambda x: x + 1e-9 * np.random.rand()), "random"),
        (Calls(lambda x: x.view(7)), "view"),
        (Calls(lambda x: {"y": x}), "dict"),
        (Calls(lambda x: torch.manual_seed(5) and x), "random"),
        (Calls(lambda x: x * (1 + torch.is_grad_enabled())), "the module gives"),
        (Calls(lambda x: x.clamp(-6, 6) if torch.is_grad_enabled() else x), "the module gives"),
        (Calls(lambda x: x.add_(x[:, :1])), "also reads"),
        (Calls(lambda x: x.gather(1, x.max(1, keepdim=True).indices)), "places of maxima"),
        (nn.Sequential(nn.Linear(3, 2), nn.Softmax(1)), "outputs='0'"),
        (counting(), "keeps a state"),
        (nn.utils.spectral_norm(nn.Linear(3, 2)), "training mode"),
        (nn.utils.parametrizations.spectral_norm(nn.Linear(3, 2)), "training mode"),
        (nn.Sequential(nn.Linear(3, 2), nn.BatchNorm1d(2)), "training mode"),
        (nn.Sequential(nn.Linear(3, 2), nn.RReLU()), "random"),
    ],
)
def test_a_refusal_changes_nothing(module, message):
    def state():
        generators = torch.get_rng_state().tolist(), random.getstate(), np.random.get_state()[1:3]
        return pickle.dumps(generators), {key: value.tolist() for key, value in module.state_dict().items()}

    before = state()
    with pytest.raises(rn.FormatError, match=message):
        rn.from_torch(module, (1, 3))
    assert state() == before


def test_parts_of_a_module_can_be_named_as_its_outputs():
    model = nn.Sequential(nn.Linear(3, 4), nn.ReLU(inplace=True), nn.Linear(4, 2), nn.Softmax(1))
    assert rn.from_torch(model, outputs="2") == rn.from_torch(model[:3])
    assert_same(rn.from_torch(model, outputs=["2", "0"]), lambda x: torch.cat([model[:3](x), model[0](x)], 1), (1, 3))
    assert not any(part._forward_hooks for part in model.modules())
    unused = Calls(torch.relu)
    unused.extra = nn.Linear(3, 1)
    for module, name, message in [
        (model, "22", "no part '22'"),
        (unused, "extra", "does not call"),
        (nn.Sequential(model[0], model[1], model[2], model[1]), "3", "several places"),
    ]:
        with pytest.raises(rn.NetworkError, match=message):
            rn.from_torch(module, outputs=name)


def test_a_named_head_comes_without_the_others():
    policy = Calls(lambda x: (policy.value(x), policy.action(x).softmax(1)))
    policy.action, policy.value = (nn.Sequential(nn.Linear(3, 4), nn.ReLU(), nn.Linear(4, 2)) for _ in range(2))
    with pytest.raises(rn.FormatError, match=r"outputs='action\.2'"):
        rn.from_torch(policy)
    assert rn.from_torch(policy, outputs="action.2") == rn.from_torch(policy.action)


@pytest.mark.parametrize("shape", [3, "13", (1, -3), (1, 2.5)])
def test_a_bad_shape_is_named(shape):
    with pytest.raises(rn.NetworkError, match="shape lists"):
        rn.from_torch(nn.Linear(3, 1), shape)


def test_the_extremes_of_a_whole_tensor():
    assert rn.from_torch(Calls(lambda x: x.max() - 2 * x.min()), (1, 3))([2, -1, 5]) == (7,)


def test_attributes_that_forward_sets_are_put_back():
    module = Calls(lambda x: module.seen.append(x) or setattr(module, "last", x) or x.relu())
    module.seen = [1]
    rn.from_torch(module, (1, 3))
    assert module.seen == [1] and not hasattr(module, "last")


def test_layers_are_fused_without_rounding_whatever_the_settings():
    model = nn.Sequential(nn.Linear(1, 1, bias=False), nn.Linear(1, 1, bias=False))
    with torch.autocast("cpu"), torch.inference_mode():
        assert rn.from_torch(model)([1]) == (rn.exact(model[0].weight.item()) * rn.exact(model[1].weight.item()),)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
def test_rounding_is_not_taken_for_a_disagreement(dtype):
    model = nn.Sequential(nn.Linear(20, 30), nn.ReLU(), nn.Linear(30, 30), nn.Linear(30, 1)).to(dtype)
    assert rn.from_torch(model).architecture == (20, 30, 1)
    assert rn.from_torch(rn.to_torch(rn.sawtooth(30)).to(dtype)) == rn.sawtooth(30)
