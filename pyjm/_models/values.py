"""The values of those `meta` tensors that depend on no weight.

Models branch on their masks and positions, as in `if attention_mask.all()`, which fails on `meta`.
So whatever is computed from the caller's CPU inputs and from constants is computed on the CPU too.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch.utils._pytree import tree_leaves, tree_map, tree_map_only

from pyjm._arrays.pytorch import has_strides

_MOST_BYTES = 1 << 22  # of a result whose values are kept


class KnownValues:
    def __init__(self) -> None:
        # By storage, so that views share their values.
        self._on_cpu: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()

    def moved_to_meta(self, tree: Any) -> Any:
        """The CPU tensors in these nested containers move, and keep their strides and values."""
        return tree_map_only(torch.Tensor, self._to_meta, tree, is_leaf=_must_stay_whole)

    def call(
        self, operator: Any, args: Sequence[Any], kwargs: Mapping[str, Any], written: Sequence[Any]
    ) -> Any:
        """Calls the operator, which may write to the tensors in `written`."""
        given = tree_leaves((args, kwargs))
        if not any(map(_is_meta, given)):
            return operator(*args, **kwargs)
        if not all(map(self._is_known, given)):
            for tensor in filter(_is_meta, written):
                self._on_cpu.pop(tensor.untyped_storage(), None)
            return operator(*args, **kwargs)
        try:
            result = operator(*args, **kwargs)
        except RuntimeError:  # it needs the values, as `item` and `nonzero` do
            result = self._call_on_cpu(operator, args, kwargs)
            leaves_meta = any(isinstance(it, torch.device) and not _is_meta(it) for it in given)
            return result if leaves_meta or written else self.moved_to_meta(result)
        outputs = tree_leaves(result)
        is_wanted = [
            not self._is_known(it)
            and has_strides(it)
            and it.untyped_storage().nbytes() <= _MOST_BYTES
            for it in outputs
        ]
        if written or any(is_wanted):
            values = tree_leaves(self._call_on_cpu(operator, args, kwargs))
            for output, value, wanted in zip(outputs, values, is_wanted, strict=True):
                if wanted:
                    storage = output.untyped_storage()
                    self._on_cpu[storage] = torch.UntypedStorage(storage.nbytes(), device="cpu")
                    self._to_cpu(output).copy_(value)
        return result

    def _is_known(self, value: Any) -> bool:
        if not isinstance(value, torch.Tensor):
            return True
        return has_strides(value) and (value.is_cpu or value.untyped_storage() in self._on_cpu)

    def _call_on_cpu(self, operator: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        return operator(*tree_map(self._to_cpu, args), **tree_map(self._to_cpu, kwargs))

    def _to_cpu(self, value: Any) -> Any:
        if not _is_meta(value):
            return value
        if isinstance(value, torch.device):
            return torch.device("cpu")
        return _laid_out_like(value, self._on_cpu[value.untyped_storage()])

    def _to_meta(self, tensor: Any) -> Any:
        if not tensor.is_cpu or not has_strides(tensor):
            return tensor
        values = tensor.untyped_storage()
        storage = torch.UntypedStorage(values.nbytes(), device="meta")
        self._on_cpu[storage] = values
        return _laid_out_like(tensor, storage)


def _must_stay_whole(value: Any) -> bool:
    return isinstance(value, torch.nn.utils.rnn.PackedSequence)  # its lengths belong on the CPU


def _is_meta(value: Any) -> bool:
    device = value.device if isinstance(value, torch.Tensor) else value
    return isinstance(device, torch.device) and device.type == "meta"


def _laid_out_like(tensor: Any, storage: Any) -> Any:
    empty = torch.empty(0, dtype=tensor.dtype, device=storage.device)
    return empty.set_(storage, tensor.storage_offset(), tensor.shape, tensor.stride())
