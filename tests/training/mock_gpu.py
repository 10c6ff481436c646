"""A stand-in for a GPU. It computes on the CPU, and counts what would make a real one wait.

Like a GPU it refuses to mix its tensors with the host's. Like a CUDA graph, its graph records operations with their
arguments and addresses, runs no Python when it is replayed, and allows no sync or copy while it is captured.
"""

import contextlib
from collections import Counter

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

aten = torch.ops.aten
GPU = torch.device("cuda", 0)
WAITING = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}


def tensors(*values):
    return [leaf for leaf in tree_leaves(values) if isinstance(leaf, torch.Tensor)]


def on_gpu(tensor):
    return getattr(tensor.untyped_storage(), "on_gpu", False)


def placed(value):
    for tensor in tensors(value):
        tensor.untyped_storage().on_gpu = True
    return value


class Graph:
    def __init__(self, gpu):
        self.gpu, self.operations = gpu, []

    def replay(self):
        self.gpu.counts["launches"] += 1
        with torch._C._DisableTorchDispatch(), torch._C.DisableTorchFunction():
            for operation, args, kwargs, result in self.operations:
                for old, new in zip(tensors(result), tensors(operation(*args, **kwargs)), strict=True):
                    if old.data_ptr() != new.data_ptr():
                        old.copy_(new)


class Calls(TorchFunctionMode):
    """Whatever names a device, or takes values out of torch."""

    def __init__(self, gpu):
        super().__init__()
        self.gpu = gpu

    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if func == torch.Tensor.device.__get__ and on_gpu(args[0]):
            return GPU
        if func is torch.Tensor.to and isinstance(args[1], torch.device) and args[1].type == "cuda":
            self.gpu.count("copies")
            return placed(args[0].clone())
        if torch.device(kwargs.get("device") or "cpu").type == "cuda":
            if func in (torch.tensor, torch.as_tensor):
                self.gpu.count("copies")
            return placed(self.making(func, args, kwargs | {"device": "cpu"}))
        if func is torch.nn.functional.embedding_bag and on_gpu(args[0]):  # It makes its offsets there.
            return self.making(func, args, kwargs)
        if func is torch.Tensor.new_tensor and on_gpu(args[0]):
            self.gpu.count("copies")
            return placed(func(*args, **kwargs))
        if func in (torch.Tensor.tolist, torch.Tensor.numpy, torch.Tensor.cpu) and on_gpu(args[0]):
            self.gpu.count("syncs")
        return func(*args, **kwargs)

    def making(self, func, args, kwargs):
        self.gpu.making = True
        result, self.gpu.making = func(*args, **kwargs), False
        return result


class Operations(TorchDispatchMode):
    def __init__(self, gpu):
        super().__init__()
        self.gpu = gpu

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        kwargs, gpu = kwargs or {}, self.gpu
        given = tensors(args, kwargs)
        if not (gpu.capturing or gpu.making or any(map(on_gpu, given))):
            return func(*args, **kwargs)
        if func is aten.copy_.default and on_gpu(args[0]) != on_gpu(args[1]):
            gpu.count("copies" if on_gpu(args[0]) else "syncs")
            return func(*args, **kwargs)
        assert all(on_gpu(tensor) or not tensor.dim() for tensor in given), f"{func} mixes two devices"
        masked = func is aten.index.Tensor and any(index.dtype == torch.bool for index in tensors(args[1]))
        if func in (aten.item.default, aten.is_nonzero.default) or (
            masked if func is aten.index.Tensor else WAITING & {*func.tags}
        ):
            gpu.count("syncs")
        if gpu.capturing:
            gpu.save(given)
        result = placed(func(*args, **kwargs))
        if gpu.capturing:
            gpu.capturing.operations.append((func, args, kwargs, result))
        elif not func.is_view:
            gpu.counts["launches"] += 1
        return result


class MockGPU:
    """`counts` has the `syncs`, the `copies` to the device, the `launches` of kernels or graphs, and the `graphs`."""

    def __init__(self, monkeypatch, free=2**36):
        self.counts, self.capturing, self.making, self.saved, self.free = Counter(), None, False, {}, free
        for name, value in {
            "device_count": lambda: 1,
            "get_device_name": lambda device: "mock",
            "mem_get_info": lambda device: (self.free, 2**36),
            "memory_reserved": lambda device: 0,
            "memory_allocated": lambda device: 0,
            "stream": lambda stream: self.running(),
            "graph_pool_handle": lambda: None,
            "CUDAGraph": lambda: Graph(self),
            "graph": self.capture,
        }.items():
            monkeypatch.setattr(torch.cuda, name, value)
        monkeypatch.setattr("relunet.training.graphs._stream", lambda device: None)

    def count(self, what):
        assert not self.capturing, f"{what} cannot be captured"
        self.counts[what] += 1

    def save(self, given):
        for storage in (tensor.untyped_storage() for tensor in given):
            self.saved.setdefault(storage.data_ptr(), (storage, storage.clone()))

    @contextlib.contextmanager
    def running(self):
        with Calls(self), Operations(self):
            yield

    @contextlib.contextmanager
    def capture(self, graph, pool, stream, capture_error_mode):
        """A capture computes nothing, so what the operations wrote is undone."""
        self.counts["graphs"] += 1
        self.capturing, self.saved = graph, {}
        yield
        self.capturing = None
        with torch._C._DisableTorchDispatch():
            for storage, before in self.saved.values():
                storage.copy_(before)
