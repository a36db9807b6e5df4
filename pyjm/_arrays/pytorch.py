"""What DLPack does not carry of a PyTorch tensor: its storage, and autograd's count of writes."""

import sys
from typing import Any

from pyjm._arrays.view import View


def is_tensor(array: object) -> bool:
    """Imports nothing: whoever has a tensor has imported PyTorch."""
    return isinstance(array, getattr(sys.modules.get("torch"), "Tensor", ()))


def has_strides(tensor: Any) -> bool:
    return tensor.layout is sys.modules["torch"].strided and not tensor.is_nested


def storage_start(tensor: Any) -> int:
    return int(tensor.data_ptr() - tensor.storage_offset() * tensor.element_size())


def require_storage(tensor: Any, view: View, name: str) -> None:
    """PyTorch exports the storage's address plus the tensor's offset, even if nothing is there."""
    if view.size == 0:
        return
    start = view.pointer - tensor.storage_offset() * view.dtype.itemsize
    if start == 0:
        raise no_memory(name)
    needed, held = view.byte_range().stop - start, tensor.untyped_storage().nbytes()
    if needed > held:
        raise ValueError(
            f"{name} reaches {needed} bytes into a storage that has been resized to {held}. Pass a "
            "tensor that holds its values."
        )


def no_memory(name: str) -> ValueError:
    return ValueError(f"{name} has a shape but no memory. Pass a tensor that holds its values.")


def notify_autograd(array: object) -> None:
    """So that autograd refuses to use values that it saved before, as after any in-place call."""
    tensor: Any = array
    if is_tensor(tensor) and not tensor.is_inference():  # those have no count, and are never saved
        sys.modules["torch"].autograd.graph.increment_version(tensor)
