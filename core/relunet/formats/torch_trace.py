"""Follows a torch module while it runs on a real tensor, and notes the exact meaning of every entry in memory.

torch reduces each call to ATen operators, and a dispatch mode sees them all. Entries are noted by their place in a
storage, so views, aliases and in-place operations are whatever torch makes them. A tensor that does not depend on the
input is a weight, and has the value that torch gives it.
"""

import math
import traceback
from typing import Any, NoReturn

import numpy as np
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from relunet.errors import FormatError
from relunet.formats.graph import Graph, Tensor, bounded, rounded
from relunet.formats.torch_operators import Operators

_VIEWS = {"_unsafe_view", "unsafe_split", "squeeze_", "unsqueeze_", "t_", "transpose_", "detach_", "as_strided_"}
"""Operators that touch no entry, beside those that torch itself calls views."""
_MOVES = {"cat", "stack", "flip", "roll", "repeat", "index", "index_select", "gather"}
_MOVES |= {f"{mode}_pad{count}d" for mode in ("reflection", "replication") for count in (1, 2, 3)}
_BLANKS = {"empty_like", "zeros_like", "ones_like", "full_like", "new_empty", "new_zeros", "new_ones", "new_full"}
_QUESTIONS = {"__get__", "__len__", "__hash__", "size", "dim", "ndimension", "numel", "nelement", "stride", "type"}
_QUESTIONS |= {"is_contiguous", "is_floating_point", "is_complex"}
"""Methods whose answer is no tensor, and does not depend on the entries."""
_HEADS = {"_softmax", "_log_softmax", "logsumexp", "sigmoid", "tanh", "argmax", "exp", "eq"}
"""What classifiers and policies do after their last layer."""
_UNSEEN_WRITES = {"__set__", "apply_", "map_", "map2_"}

_NOT_READ = "it is not read: only piecewise linear networks are"
_LOOKS = "a branch on the input, or a number or array taken from it, cannot be followed"
_EVAL = "If the module is in training mode, call model.eval() first"


def _tensors(tree: Any) -> list[torch.Tensor]:
    return [leaf for leaf in tree_leaves(tree) if isinstance(leaf, torch.Tensor)]


def _floats(tensor: torch.Tensor) -> Tensor:
    return tensor.detach().to("cpu", torch.float64, copy=True).numpy()


class Trace(TorchDispatchMode):
    """Enter it, together with its `guard`, around one call of `module` on `self.input(...)`."""

    def __init__(self, module: torch.nn.Module) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.graph = Graph()
        self.operators, self.guard = Operators(self.graph), _Guard(self)
        self.epsilon = 0.0
        """That of the coarsest floating-point type in which the input has been computed with."""
        self.refusal: FormatError | None = None
        """Kept, since the module may catch it and carry on."""
        self._names = {id(part): name for name, part in module.named_modules()}
        self._last: str | None = None
        """The name of the Linear that ran last."""
        self._made: set[torch.UntypedStorage] = set()
        self._entries: dict[torch.UntypedStorage, Tensor] = {}
        self._hidden: set[torch.UntypedStorage] = set()
        """Further results of operators, such as the places of maxima. They depend on the input, and have no entries."""

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        """Otherwise torch loads its compiler, which takes seconds."""
        return False

    def input(self, shape: tuple[int, ...], like: torch.Tensor) -> torch.Tensor:
        """It holds NaNs, so that a value which leaves torch unseen cannot come back as a weight."""
        x = like.new_full(bounded(shape), math.nan)
        self._made.add(x.untyped_storage())
        self._write(x, self.graph.inputs(shape))
        return x

    def follows(self, tree: Any) -> bool:
        """Whether any tensor in it lies in memory that depends on the input."""
        storages = (t.untyped_storage() for t in _tensors(tree) if t.layout == torch.strided)
        return any(storage in self._entries or storage in self._hidden for storage in storages)

    def _refuse_hidden(self, tensors: list[torch.Tensor]) -> None:
        if any(t.layout == torch.strided and t.untyped_storage() in self._hidden for t in tensors):
            raise FormatError("it uses the places of maxima, which do not depend continuously on the input")

    def read(self, tensor: torch.Tensor, dtype: torch.dtype) -> Tensor:
        """Its entries, as an operator with a result of this type takes them."""
        if not self.follows(tensor):
            return _floats(tensor.to(dtype))
        self._refuse_hidden([tensor])
        entries = np.asarray(self._entries[tensor.untyped_storage()][self._places(tensor)], dtype=object)
        if dtype.itemsize < 4 and dtype != tensor.dtype:
            raise FormatError(f"it rounds a value that depends on the input to {dtype}")
        return rounded(entries, np.float32) if dtype.itemsize < tensor.dtype.itemsize else entries

    def _running(self) -> Any:
        """The innermost part of the module that is being called."""
        callers = (frame.f_locals.get("self") for frame, _ in traceback.walk_stack(None))
        return next((caller for caller in callers if id(caller) in self._names), None)

    def refuse(self, call: str, reason: object) -> NoReturn:
        part = self._running()
        kind, name = type(part).__name__, self._names.get(id(part))
        label = f"module {name!r} ({kind})" if name else kind
        advice = f". To read the module up to a part of it, name that part, as in outputs={self._last!r}"
        advice *= bool(self._last and call in _HEADS)
        self.refusal = self.refusal or FormatError(f"{label} calls {call}: {reason}{advice}")
        raise self.refusal from None

    def __torch_dispatch__(self, operator: Any, types: Any, args: Any = (), options: Any = None) -> Any:
        with self:  # On tensors that were made in inference mode, torch leaves this step out.
            result = operator.decompose(*args, **options or {})
        try:
            with torch._C.DisableTorchFunction():
                return self._run(operator, args, options or {}) if result is NotImplemented else result
        except (ValueError, TypeError, IndexError, RuntimeError) as error:
            self.refuse(operator.overloadpacket.__name__, error)

    def _run(self, operator: Any, args: Any, options: dict[str, Any]) -> Any:
        name, operands = operator.overloadpacket.__name__, _tensors((args, options))
        if operator.namespace != "aten":
            raise FormatError(_NOT_READ)
        if torch.Tag.nondeterministic_seeded in operator.tags:
            raise FormatError(f"it draws random numbers. {_EVAL}")
        if "batch_norm" in name and name not in vars(Operators):
            raise FormatError(f"it uses the statistics of its batch, which is not linear. {_EVAL}")
        for k, argument in enumerate(operator._schema.arguments):
            written = argument.alias_info is not None and argument.alias_info.is_write
            for target in _tensors(args[k] if k < len(args) else options.get(argument.name)) if written else ():
                # Memory that numpy shares is not resizable.
                if target.untyped_storage() not in self._made or not target.untyped_storage().resizable():
                    raise FormatError(f"it changes a tensor that outlives the call. {_EVAL}")
        if name in _BLANKS or not self.follows(operands):
            return self._constant(name, operator(*args, **options), operands)
        if name == "_local_scalar_dense" or name in ("lt", "le", "gt", "ge", "eq", "ne", "equal"):
            raise FormatError(f"it makes a comparison or takes a number, and {_LOOKS}")
        if operator.is_view or name in _VIEWS:
            views = operator(*args, **options)
            if any(view.dtype != args[0].dtype or view.is_neg() for view in _tensors(views)):
                raise FormatError("it reads the bits of its entries as something else")
            return views
        return self._computed(operator, name.removesuffix("_"), args, options)

    def _constant(self, name: str, result: Any, operands: list[torch.Tensor]) -> Any:
        old = {t.untyped_storage() for t in operands if t.layout == torch.strided and name != "lift_fresh"}
        self._made |= {t.untyped_storage() for t in _tensors(result) if t.layout == torch.strided} - old
        return result.fill_(math.nan) if "empty" in name and result.is_floating_point() else result

    def _computed(self, operator: Any, name: str, args: Any, options: dict[str, Any]) -> Any:
        self._refuse_hidden(_tensors((args, options)))
        if "out" in options or not (name in _MOVES or name in vars(Operators)):
            raise FormatError(_NOT_READ)
        if name in ("mm", "addmm") and isinstance(part := self._running(), torch.nn.Linear):
            self._last = self._names[id(part)]
        results = operator(*args, **options) if not operator._schema.is_mutable else args[0]
        result, *others = _tensors(results)
        self._hidden |= {other.untyped_storage() for other in others}
        if not result.is_floating_point():
            raise FormatError(f"it turns a value that depends on the input into {result.dtype}")
        if name in _MOVES:
            entries = self._moved(operator, args, options, result.dtype)
        else:
            self.operators.dtype = result.dtype
            arrays = tree_map_only(torch.Tensor, lambda tensor: self.read(tensor, result.dtype), args)
            entries = getattr(self.operators, name)(*arrays, **options)
        if operator._schema.is_mutable:
            self._refuse_overlap(result, _tensors(args[1:]))
            operator(*args, **options)
        self._made.add(result.untyped_storage())
        self._write(result, entries)
        return results

    def _refuse_overlap(self, target: torch.Tensor, sources: list[torch.Tensor]) -> None:
        """torch's result then depends on the order in which it happens to go through the entries."""
        written = self._places(target)
        others = (self._places(t) for t in sources if t.untyped_storage() is target.untyped_storage())
        clash = any(np.isin(read, written).any() and not np.array_equal(read, written) for read in others)
        if clash or np.unique(written).size < written.size:
            raise FormatError("it writes to entries that it also reads, or to one entry twice")

    def _moved(self, operator: Any, args: Any, options: dict[str, Any], dtype: torch.dtype) -> Tensor:
        """torch itself moves the entries' numbers."""
        table: list[Any] = []

        def numbered(tensor: torch.Tensor) -> torch.Tensor:
            table.extend(self.read(tensor, dtype).flat)
            return torch.arange(len(table) - tensor.numel(), len(table), device=tensor.device).view(tensor.shape)

        numbers = operator(tree_map_only(torch.Tensor, numbered, args[0]), *args[1:], **options)
        return np.asarray(np.array(table, dtype=object)[numbers.cpu().numpy()], dtype=object)

    def _places(self, tensor: torch.Tensor) -> Tensor:
        places = np.full(tensor.shape, tensor.storage_offset())
        for index, stride in zip(np.indices(tensor.shape, sparse=True), tensor.stride(), strict=True):
            places += index * stride
        return places

    def _write(self, tensor: torch.Tensor, entries: Tensor) -> None:
        storage = tensor.untyped_storage()
        if storage not in self._entries:
            whole = tensor.as_strided(bounded([storage.nbytes() // tensor.element_size()]), [1], 0)
            self._entries[storage] = _floats(whole).astype(object)
        self._entries[storage][self._places(tensor).ravel()] = np.broadcast_to(entries, tensor.shape).ravel()
        self.epsilon = max(self.epsilon, torch.finfo(tensor.dtype).eps)


class _Guard(TorchFunctionMode):
    """Refuses the calls that reach a tensor's memory without an ATen operator, such as `numpy` and `tolist`."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace

    def __torch_function__(self, function: Any, types: Any, args: Any = (), options: Any = None) -> Any:
        trace, name, given = self._trace, function.__name__, [*args, *(options or {}).values()]
        if name in _UNSEEN_WRITES:
            trace.refuse(name, "it changes a tensor in a way that cannot be followed")
        result = function(*args, **options or {})
        if name not in _QUESTIONS and trace.follows(given):
            escapes = any(not isinstance(leaf, torch.Tensor | None) for leaf in tree_leaves(result))
            listed = trace.follows([value for value in given if isinstance(value, list | tuple)])
            if escapes or (listed and not trace.follows(result)):
                trace.refuse(name, _LOOKS)
        return result
