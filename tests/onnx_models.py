"""Small ONNX models, and onnxruntime as the oracle for what they compute."""

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

RANDOM = np.random.default_rng(0)


def w(*shape):
    return RANDOM.normal(size=shape).astype(np.float32)


def ints(*values):
    return np.array(values, dtype=np.int64)


def model(text, shape=(1, 3), opset=13, listed=False, **weights):
    """The nodes in ONNX's own text format, from X to Y."""
    proto = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": {opset}]> g () => () {{ {text} }}')
    proto.graph.input.append(helper.make_tensor_value_info("X", TensorProto.FLOAT, shape))
    proto.graph.output.append(helper.make_tensor_value_info("Y", TensorProto.FLOAT, None))
    for name, array in weights.items():
        proto.graph.initializer.append(numpy_helper.from_array(np.asarray(array), name))
        if listed:
            proto.graph.input.insert(0, helper.make_tensor_value_info(name, TensorProto.FLOAT, array.shape))
    for k, node in enumerate(proto.graph.node):
        node.name = f"n{k}"
    return proto


def assert_same(network, source):
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 3, 1
    session = onnxruntime.InferenceSession(source, options)
    (entry,) = session.get_inputs()
    shape = [n if isinstance(n, int) else 1 for n in entry.shape]
    points = np.random.default_rng(1).normal(size=(30, *shape)).astype(np.float32) * 2
    expected = np.array([session.run(None, {entry.name: x})[0].ravel() for x in points])
    assert np.ptp(expected, axis=0).max() > 0
    found = network.evaluate(points.reshape(30, -1).astype(float))
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-5 * abs(expected).max())
