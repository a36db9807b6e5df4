"""Where a host array's memory starts. Alignment counts from there, so malloc has no say in it."""

from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray

from pyjm._arrays import pytorch

_MALLOC_ALIGNMENT = 16  # bytes


def origin_of(array: NDArray[Any]) -> int:
    """The lowest address of the array, buffer or PyTorch storage that `array` is a view of."""
    start = byte_bounds(array)[0]
    holder: object = array
    seen = set()
    while holder is not None and id(holder) not in seen:
        seen.add(id(holder))
        start = min(start, _start_of(holder) or start)
        # The stand-ins that NumPy's stride tricks and `View.on_host` make have a `base` too.
        holder = holder.obj if isinstance(holder, memoryview) else getattr(holder, "base", None)
    # An owner that hides its own, as `torch.from_numpy(x[1:])` does, may start off malloc's grid.
    return start - start % _MALLOC_ALIGNMENT


def _start_of(holder: Any) -> int | None:
    if isinstance(holder, np.ndarray):
        return byte_bounds(holder)[0]
    if pytorch.is_tensor(holder):
        return pytorch.storage_start(holder)
    try:
        return int(np.frombuffer(holder, np.uint8).ctypes.data)
    except (TypeError, ValueError, BufferError):  # it is no buffer, or not a contiguous one
        return None
