"""Reading a torch module: it is traced once, and the network is then held against it at several points."""

import math
import pickle
import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from difflib import get_close_matches
from typing import Any

import numpy as np
import torch
from torch.nn.modules.conv import _ConvNd
from torch.utils._pytree import tree_leaves, tree_map_only

from relunet.errors import FormatError, NetworkError
from relunet.floats import rounded_layers
from relunet.formats.graph import Tensor, number
from relunet.formats.torch_trace import Trace
from relunet.network import Network
from relunet.precision import full_precision

_SCALES = (2**10, 2**7, 2**4, 2**2, 2**-4, 0, 1, 1, 1, 1)
"""The sizes of the points at which the network is compared with the module."""


class _Reached(BaseException):
    """Ends `forward` once the parts that were asked for have given their results. No `except Exception` stops it."""


def from_torch(
    module: torch.nn.Module, shape: Sequence[int] | None = None, *, outputs: str | Sequence[str] = ()
) -> Network:
    """The network that a module computes on one input of this shape; by default (1, n), from its first Linear.

    `outputs` names submodules. What each gives at its first call takes the place of the module's result.
    """
    if not isinstance(module, torch.nn.Module) or any(isinstance(m, torch.jit.ScriptModule) for m in module.modules()):
        raise NetworkError(f"expected a torch.nn.Module with no scripted part, got {type(module).__name__}")
    if any(map(torch.nn.parameter.is_lazy, (*module.parameters(), *module.buffers()))):
        raise NetworkError("the module has lazy parameters without values: call it once first")
    if shape is None:
        first = next((part for part in module.modules() if isinstance(part, torch.nn.Linear | _ConvNd)), None)
        if isinstance(first, _ConvNd):
            example = (1, first.in_channels, *[32] * len(first.kernel_size))
            raise NetworkError(f"a convolution does not tell the size of its input: pass it, as in shape={example}")
        if first is None:
            raise NetworkError("the module has no Linear to tell the shape of its input: pass shape=(1, n)")
        shape = (1, first.in_features)
    if not (isinstance(shape, Sequence) and all(isinstance(n, int | np.integer) and n > 0 for n in shape)):
        raise NetworkError(f"shape lists the sizes of one input, as in shape=(1, 4); got {shape!r:.60}")
    ends = [_part(module, name) for name in ([outputs] if isinstance(outputs, str) else outputs)]
    like = next((p for p in (*module.parameters(), *module.buffers()) if p.is_floating_point()), torch.empty(0))
    with _undisturbed(module), torch.inference_mode(False), torch.no_grad(), full_precision(like.device.type):
        trace = Trace(module)
        x = trace.input(tuple(shape), like)
        try:
            with torch.backends.cudnn.flags(enabled=False), trace.guard, trace:  # cuDNN has operators of its own.
                parts = _outputs(module, x, ends)
        finally:
            if trace.refusal:
                raise trace.refusal from None
        if ends:  # The ReLUs of other heads may have run too.
            trace.graph.spare.update(neuron for neuron, level in enumerate(trace.graph.levels) if level)
        network = _network(trace, [trace.read(part, part.dtype) for part in parts])
        for scale, point in zip(_SCALES, np.random.default_rng(0).normal(size=(len(_SCALES), *shape)), strict=True):
            x = like.new_tensor(scale * point)
            _compare(network, x, parts := _outputs(module, x.clone(), ends), trace.epsilon)
            tracked = parts
            with torch.enable_grad(), suppress(FormatError):  # Some modules run only without gradients.
                tracked = _outputs(module, x.clone(), ends)
            if [part.tolist() for part in tracked] != [part.tolist() for part in parts]:
                _compare(network, x, tracked, trace.epsilon)
    return network


def _part(module: torch.nn.Module, name: str) -> torch.nn.Module:
    parts: dict[str, torch.nn.Module] = dict(module.named_modules(remove_duplicate=False))
    if name not in parts:
        near = get_close_matches(str(name), parts, 3) or [*parts][1:][-5:]
        raise NetworkError(f"the module has no part {name!r:.80}. Some that it has are {near}")
    if sum(part is parts[name] for part in parts.values()) > 1:
        raise NetworkError(f"the part {name!r} stands in several places, so its name does not tell which is meant")
    return parts[name]


def _outputs(module: torch.nn.Module, x: torch.Tensor, ends: list[torch.nn.Module]) -> list[torch.Tensor]:
    try:
        result = _results_of(ends, module, x) if ends else module(x)
    except Exception as error:
        raise FormatError(f"the module fails on an input of shape {tuple(x.shape)}: {error}") from error
    parts = list(result) if isinstance(result, tuple | list) else [result]
    if not all(isinstance(part, torch.Tensor) and not part.is_complex() for part in parts):
        raise FormatError(f"the module returns a {type(result).__name__}, and not a real tensor")
    return parts


def _results_of(ends: list[torch.nn.Module], module: torch.nn.Module, x: torch.Tensor) -> list[Any]:
    """They are copied, since the rest of `forward` may change them in place."""
    found: dict[int, Any] = {}

    def note(part: torch.nn.Module, _: Any, result: Any) -> None:
        found.setdefault(id(part), tree_map_only(torch.Tensor, torch.clone, result))
        if all(id(end) in found for end in ends):
            raise _Reached

    with ExitStack() as hooks, suppress(_Reached):
        for end in ends:
            hooks.enter_context(end.register_forward_hook(note))
        module(x)
        raise FormatError("it does not call each part that `outputs` names")
    return tree_leaves([found[id(end)] for end in ends])


def _network(trace: Trace, outputs: list[Tensor]) -> Network:
    """A clip that gives the whole output becomes the network's own."""
    if (clip := trace.operators.last_clip) and len(outputs) == 1 and list(outputs[0].flat) == list(clip[0].flat):
        return trace.graph.network([clip[1]], [None if math.isinf(end) else number(end) for end in clip[2]])
    return trace.graph.network(outputs)


def _compare(network: Network, x: torch.Tensor, outputs: list[torch.Tensor], epsilon: float) -> None:
    """Refuses unless the module's outputs at x, got without a trace, are the network's as far as rounding allows."""
    y = point = np.array(x.reshape(-1, 1).tolist())
    found = np.array([value for part in outputs for value in part.reshape(-1).tolist()])
    with np.errstate(all="ignore"):
        expected, slack = network.evaluate(point[:, 0]), np.zeros_like(y)
        for weight, bias in rounded_layers(network):
            slack = abs(weight) @ (slack + 32 * epsilon * abs(y)) + 32 * epsilon * (abs(bias) + epsilon)
            y = (weight @ y + bias).clip(0)
        slack = slack[:, 0] + math.sqrt(epsilon) * abs(expected).max()
        if found.shape != expected.shape or (np.isfinite(found) & (abs(found - expected) > slack)).any():
            raise FormatError(
                f"the module gives {found.tolist()!s:.80} at {point[:, 0].tolist()!s:.80}, but the operations that "
                f"were traced give {expected.tolist()!s:.80}: it keeps a state, computes outside torch, or loses "
                "most of its digits to rounding"
            )


def _random_states() -> tuple[Any, Any, Any]:
    return random.getstate(), np.random.get_state(), torch.get_rng_state().numpy()


@contextmanager
def _undisturbed(module: torch.nn.Module) -> Iterator[None]:
    """Puts back the attributes that `forward` sets. Refuses and undoes any use of a global random generator."""
    tables = [vars(part) for part in module.modules()]
    containers = [*tables, *(value for table in tables for value in table.values() if isinstance(value, dict | list))]
    saved: list[tuple[Any, Any]] = [(container, copy(container)) for container in containers]
    states = _random_states()
    try:
        yield
    finally:
        for container, content in saved:
            container.clear()
            (container.update if isinstance(container, dict) else container.extend)(content)
        if pickle.dumps(states) != pickle.dumps(_random_states()):
            random.setstate(states[0])
            np.random.set_state(states[1])
            torch.set_rng_state(torch.from_numpy(states[2]))
            raise FormatError("the module draws random numbers. If it is in training mode, call model.eval() first")
