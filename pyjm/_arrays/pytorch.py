"""What DLPack does not carry of a PyTorch tensor: its storage, and autograd's count of writes."""

import sys
from typing import Any

from pyjm._arrays.view import View, complex_refused


def is_tensor(array: object) -> bool:
    """Imports nothing: whoever has a tensor has imported PyTorch."""
    return isinstance(array, getattr(sys.modules.get("torch"), "Tensor", ()))


def has_strides(tensor: Any) -> bool:
    return tensor.layout is sys.modules["torch"].strided and not tensor.is_nested


def require_plain_type(tensor: Any, name: str) -> None:
    """Refuses the types that NumPy has no match for, and that `tensor.to` does not convert."""
    if tensor.is_complex():
        raise complex_refused(name, tensor.dtype)
    if tensor.is_quantized:
        raise TypeError(
            f"{name} has the quantised dtype {tensor.dtype}. Pass {name}.dequantize(), or pass "
            f"{name}.int_repr() and apply its scale and zero point yourself."
        )
    if str(tensor.dtype).startswith(("torch.bits", "torch.float4")):
        raise TypeError(
            f"{name} has dtype {tensor.dtype}, which PyTorch stores but cannot convert. Decode it "
            "to torch.bfloat16 or torch.int8, with one value in each element."
        )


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
