"""The ONNX reader against onnxruntime, and on files that it must refuse."""

import gzip
from fractions import Fraction
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper

import relunet as rn
from onnx_models import assert_same, ints, model, w

PUBLIC = sorted(Path(__file__).parents[2].parent.glob("shared/networks/*/*.onnx*"))


MODELS = {
    "transA": model("Y = Gemm<transA=1>(X, W, B)", (3, 1), W=w(3, 2), B=w(2)),
    "transB, square": model("Y = Gemm<transB=1>(X, W, B)", W=w(3, 3), B=w(3)),
    "no transB, square": model("Y = Gemm(X, W)", W=w(3, 3)),
    "alpha and beta": model("Y = Gemm<alpha=0.3, beta=-1.7>(X, W, B)", W=w(3, 2), B=w(1, 2)),
    "weights first": model("Y = Gemm<transA=1, transB=1>(W, X, B)", W=w(3, 3), B=w(3, 1)),
    "input as bias": model("h = Relu(X) Y = Gemm<beta=2.0>(h, W, X)", W=w(3, 3)),
    "matrix times vector": model("h = MatMul(W, X) Y = Relu(h)", (3,), W=w(3, 3)),
    "Constant": model("c = Constant<value=float[3]{1.5,-2,0.1}>() h = Add(c, X) Y = Relu(h)"),
    "constant minus input": model("h = Sub(C, X) r = Relu(h) Y = Sub(r, C)", C=w(3)),
    "scaling": model("a = Mul(C, X) b = Div(a, D) c = Neg(b) Y = Relu(c)", C=w(3), D=w(1, 3)),
    "Reshape -1": model("h = Reshape(X, S) Y = MatMul(h, W)", (1, 2, 3), S=ints(-1, 6), W=w(6, 2)),
    "Reshape 0": model("h = Reshape(X, S) Y = MatMul(h, W)", (1, 2, 3), S=ints(0, -1, 2), W=w(2, 2)),
    "Flatten": model("t = Transpose<perm=[0,2,1]>(X) h = Flatten(t) Y = MatMul(h, W)", (1, 2, 3), W=w(6, 2)),
    "computed shape": model(
        "s = Shape(X) b = Gather(s, I) t = Concat<axis=0>(b, M) h = Reshape(X, t) Y = MatMul(h, W)",
        ("batch", 2, 3), I=ints(0), M=ints(-1), W=w(6, 2),
    ),
    "Gather": model("h = Gather<axis=1>(X, I) Y = Relu(h)", I=ints(2, -3, 2)),
    "Slice": model("Y = Slice(X, A, B, C, D)", (1, 6), A=ints(-1), B=ints(-99), C=ints(1), D=ints(-2)),
    "Split": model("a, b = Split<axis=1>(X) Y = Max(a, b)", (1, 4)),
    "Squeeze": model("a = Squeeze(X, A) b = Unsqueeze(a, B) Y = MatMul(W, b)", A=ints(0), B=ints(1), W=w(2, 3)),
    "open batch": model("h = MatMul(X, W) Y = Relu(h)", ("batch", 3), W=w(3, 2)),
    "weights as inputs": model("h = MatMul(X, W) Y = Add(h, B)", listed=True, W=w(3, 2), B=w(2)),
    "LeakyRelu": model("a = LeakyRelu<alpha=0.2>(X) b = MatMul(a, W) Y = LeakyRelu(b)", W=w(3, 4)),
    "PRelu": model("a = PRelu(X, S) Y = Abs(a)", S=w(3)),
    "inner Clip": model("a = Clip(X, L, H) Y = MatMul(a, W)", L=np.float32(-0.5), H=np.float32(1), W=w(3, 2)),
    "final Clip": model("Y = Clip(X, L, H)", L=np.float32(-0.5), H=np.float32(1)),
    "one-sided Clip": model("a = Clip(X, , H) b = Neg(a) Y = Clip(b, H)", H=np.float32(0.25)),
    "Clip by attributes": model("a = Clip<min=-1.0, max=0.5>(X) Y = Neg(a)", opset=9),
    "HardSigmoid": model("Y = HardSigmoid<alpha=0.4>(X)"),
    "skips": model(
        "a = MatMul(X, U) b = Relu(a) c = MatMul(b, V) d = Relu(c) e = Sum(d, b, X) f = Relu(e) "
        "Y = Concat<axis=1>(f, X, b)", U=w(3, 3), V=w(3, 3),
    ),
    "reductions": model(
        "a = ReduceMax<axes=[1]>(X) b = ReduceMin<axes=[1]>(X) c = ReduceMean<axes=[1]>(X) d = ReduceSum(X, A) "
        "e = Min(c, d) f = Mean(a, b) Y = Concat<axis=1>(a, b, e, f)", (1, 5), A=ints(-1),
    ),
    "no effect": model("a = Identity(X) b = Dropout(a) c = Cast<to=11>(b) Y = Cast<to=1>(c)"),
}  # fmt: skip


@pytest.mark.parametrize("name", MODELS)
def test_against_onnxruntime(name):
    data = MODELS[name].SerializeToString()
    assert_same(rn.from_onnx(data), data)


@pytest.mark.parametrize("path", PUBLIC, ids=lambda path: path.name)
def test_public_files(path):
    assert_same(rn.load(path), gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())


def test_every_bit_is_kept():
    network = rn.from_onnx(model("Y = Gemm<alpha=0.1>(X, W)", (1, 1), W=np.float32([[0.3]])))
    assert network([1]) == (Fraction(float(np.float32(0.1))) * Fraction(float(np.float32(0.3))),)


@pytest.mark.parametrize("kind", [TensorProto.FLOAT16, TensorProto.BFLOAT16, TensorProto.FLOAT, TensorProto.DOUBLE])
def test_element_types(kind):
    proto = model("Y = MatMul(X, W)", (1, 2))
    proto.graph.initializer.append(helper.make_tensor("W", kind, [2, 1], [-1.5, 0.375]))
    assert rn.from_onnx(proto) == rn.affine([["-3/2", "3/8"]], [0])


@pytest.mark.parametrize(
    ("proto", "message"),
    [
        (model("h = Relu(X) Y = Sigmoid(h)"), r"'n1' \(Sigmoid\)"),
        (model("Y = other.Relu(X)"), r"'n0' \(Relu\)"),
        (model("Y = Mul(X, X)"), r"\(Mul\).*not linear"),
        (model("Y = Div(C, X)", C=w(3)), r"\(Div\).*not linear"),
        (model("Y = Div(X, C)", C=np.float32(0)), "divides by zero"),
        (model("Y = Cast<to=7>(X)"), "not continuous"),
        (model("Y = Relu<ceiling=6.0>(X)"), "not understood"),
        (model("Y = Add<axis=0>(X, C)", opset=6, C=w(1)), "not understood"),
        (model("Y = Relu(Z)"), "never computed"),
        (model("Y = Relu(X) Y = Neg(X)"), "two values"),
        (model("Y = Relu(X)", (1, "n")), "not fixed"),
        (model("Y = Relu(X)", (1, 10**9)), "more than"),
        (model("Y = MatMul(X, W)", W=w(2, 2)), "cannot be multiplied"),
        (model("Y = MatMul(X, W)", (1, 1), W=np.float32([[np.nan]])), "(?i)nan"),
        (model("Y = Add(X, B)", B=np.float32(np.inf)), "inf"),
        (model("Y = Clip(X, L)", L=np.float32(np.nan)), "(?i)nan"),
    ],
)
def test_refused(proto, message):
    with pytest.raises(rn.FormatError, match=message):
        rn.from_onnx(proto)


def test_each_truncation_is_refused():
    data = MODELS["skips"].SerializeToString()
    for length in range(len(data)):
        with pytest.raises(rn.FormatError):
            rn.from_onnx(data[:length])


def test_gzip(tmp_path):
    data, path = gzip.compress(MODELS["skips"].SerializeToString()), tmp_path / "NET.ONNX.GZ"
    path.write_bytes(data)
    assert rn.load(path) == rn.from_onnx(MODELS["skips"])
    path.write_bytes(data[:-9])
    with pytest.raises(rn.FormatError, match="truncated"):
        rn.load(path)


@pytest.fixture
def with_sidecar(tmp_path):
    (tmp_path / "model").mkdir()
    path, proto = tmp_path / "model/net.onnx", onnx.load_from_string(MODELS["skips"].SerializeToString())
    onnx.save(proto, path, save_as_external_data=True, location="net.data", size_threshold=0)
    return path


def test_sidecar(with_sidecar):
    assert rn.load(with_sidecar) == rn.from_onnx(MODELS["skips"])
    sidecar = with_sidecar.with_suffix(".data")
    sidecar.write_bytes(sidecar.read_bytes()[:-1])
    with pytest.raises(rn.FormatError, match="truncated"):
        rn.load(with_sidecar)
    sidecar.unlink()
    with pytest.raises(rn.FormatError, match=r"net\.data.*missing"):
        rn.load(with_sidecar)


@pytest.mark.parametrize("way", ["relative", "absolute", "link"])
def test_a_sidecar_stays_in_the_folder(with_sidecar, tmp_path, way):
    outside = with_sidecar.with_suffix(".data").rename(tmp_path / "net.data")
    with_sidecar.with_name("link").symlink_to(outside)
    proto = onnx.load(with_sidecar, load_external_data=False)
    for tensor in proto.graph.initializer:
        tensor.external_data[0].value = {"relative": "../net.data", "absolute": str(outside), "link": "link"}[way]
    with_sidecar.write_bytes(proto.SerializeToString())
    with pytest.raises(rn.FormatError, match="outside the model's folder"):
        rn.load(with_sidecar)


F = np.float32
CONSTANTS = {
    "sum to float16": model("s = Add(A, B) h = Cast<to=10>(s) c = Cast<to=1>(h) Y = Mul(X, c)", A=F(2048), B=F(1)),
    "like float16": model(
        "s = Add(A, B) x = Cast<to=10>(X) h = CastLike(s, x) c = Cast<to=1>(h) Y = Mul(X, c)",
        opset=15, A=F(2048), B=F(1)
    ),
    "like the input": model("c = CastLike(A, X) Y = Mul(X, c)", opset=15, A=np.float64(0.1)),
    "integer like the input": model("c = CastLike(A, X) Y = Mul(X, c)", opset=15, A=ints(2**24 + 1)),
    "absorbed": model("s = Add(A, B) c = Sub(s, A) Y = Mul(X, c)", A=F(2**24), B=F(1)),
    "quotient": model("c = Div(A, B) Y = Mul(X, c)", A=F(1), B=F(3)),
    "value_float": model("a = Constant<value_float=0.1>() c = Mul(a, a) Y = Mul(X, c)"),
    "integer quotient": model(
        "a = Abs(A) n = Neg(a) q = Div(n, B) c = Cast<to=1>(q) Y = Mul(X, c)", A=ints(7), B=ints(2)
    ),
    "truncated": model("s = Add(A, A) i = Cast<to=6>(s) c = Cast<to=1>(i) Y = Mul(X, c)", A=F(-1.3)),
    "beside the input": model(
        "x = Cast<to=11>(X) j = Concat<axis=1>(x, A) Y = Cast<to=1>(j)", A=np.float64([[2**24 + 1]])
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", CONSTANTS)
def test_a_computed_constant_has_the_bits_that_onnxruntime_gives_it(name):
    data = CONSTANTS[name].SerializeToString()
    (expected,) = onnxruntime.InferenceSession(data).run(None, {"X": np.ones((1, 3), F)})
    assert list(rn.from_onnx(data)([1, 1, 1])) == rn.exact(expected.ravel())


@pytest.mark.parametrize(
    ("proto", "message"),
    [
        (model("Y = Add(A, A)", A=ints(2**62)), "does not fit"),
        (model("Y = Neg(A)", A=np.int8(-128)), "does not fit"),
        (model("Y = Div(A, B)", A=ints(1), B=ints(0)), "divides by zero"),
        (model("Y = Cast<to=2>(A)", A=F(-3)), "does not fit"),
        (model("Y = Cast<to=7>(A)", A=F(np.nan)), "does not fit"),
        (model("Y = Cast<to=16>(A)", A=F(257)), "bfloat16"),
        (model("Y = Cast<to=10>(A)", A=np.float64(2049 + 2**-30)), "runtimes differ"),
        (model("Y = Cast<to=17>(X)"), "not read"),
        (model("Y = Add(A, B)", A=np.float16(2048), B=np.float16(1)), "16 bits"),
        (model("Y = Clip<min=0.0>(X, L)", L=F(1)), "both"),
        (model("Y = ReduceSum<axes=[0]>(X, A)", A=ints(1)), "as an input and as an attribute"),
        (model("Y = LeakyRelu<alpha=0.1, alpha=0.2>(X)"), "twice"),
        (model("Y = Reshape(X, S)", S=ints(-2)), "at least -1"),
        (model("a, Y = Split<axis=1>(X, S)", S=ints(1, 1)), "cannot split"),
        (model("Y = Slice(X, A, B, C, A)", A=ints(-1), B=ints(2**63 - 1), C=ints(1)), "runtimes differ"),
        (model("Y = Relu(X)", opset=1000), "opset"),
    ],
)
def test_what_runtimes_leave_open_is_refused(proto, message):
    with pytest.raises(rn.FormatError, match=message):
        rn.from_onnx(proto)
