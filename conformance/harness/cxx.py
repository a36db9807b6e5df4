"""Writing the C++ of a case's kernel, which is one call of a template in kernels/suite."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pyjm.testing import KernelSource, mad_call, tile_call

from ..oracle.layouts import Placement, Tile
from ..oracle.products import Product

KERNEL_FOLDER = Path(__file__).resolve().parents[1] / "kernels"
# Kernels that differ in their includes cannot share a build, so most take all the templates.
COMMON_HEADER = "suite/common.hpp"

Call = Any  # what `tile_call` and `mad_call` return

# Each access but the one under test has this many bytes from one row to the next.
ALIGNED_PITCH_BYTES = 256
_ARGUMENT_FIELDS = ("start", "size", "stride", "row_index", "col_index", "height", "width")
_ARGUMENTS = np.dtype([(name, np.uint64) for name in _ARGUMENT_FIELDS])
_ELEMENT_TYPES = {
    "bf16": "pyjm::bfloat16",
    "fp16": "pyjm::half",
    "tf32": "pyjm::precision::tf32",
    "fp32": "float",
    "int8": "std::int8_t",
    "uint8": "std::uint8_t",
    "int32": "std::int32_t",
}


def layout_assertions(struct: str, dtype: np.dtype[Any]) -> str:
    """C++ that does not compile unless `struct` has the fields of `dtype`, in the same places."""
    assert dtype.fields is not None
    conditions = [f"sizeof({struct}) == {dtype.itemsize}"]
    for name, (field, offset, *_) in dtype.fields.items():
        conditions.append(f"offsetof({struct}, {name}) == {offset}")
        conditions.append(f"sizeof({struct}::{name}) == {field.itemsize}")
    return "".join(f"static_assert({condition});\n" for condition in conditions)


_HOST_AGREES_WITH_TILES_HPP = (
    layout_assertions("suite::arguments", _ARGUMENTS)
    + f"static_assert(suite::aligned_pitch_bytes == {ALIGNED_PITCH_BYTES});\n"
)


def placement_argument(at: Placement, start: int = 0, size: int = 0) -> np.void:
    """A `suite::arguments`. `start` is where the pointer points, in a buffer of `size` elements."""
    height, width = at.extent or (0, 0)
    fields = (start, size, at.stride, at.row_index, at.col_index, height, width)
    return np.void(fields, dtype=_ARGUMENTS)


def kernel_name(id_prefix: str) -> str:
    """A kernel is named after what the IDs of its cases start with."""
    return id_prefix.replace(".", "_").replace("-", "_")


def tile_kernel(
    id_prefix: str,
    parameters: str,
    statement: str,
    sub_group_size: int,
    calls: Sequence[Call] = (),
    header: str = COMMON_HEADER,
) -> KernelSource:
    return KernelSource(
        kernel_name(id_prefix),
        parameters,
        f"{statement};",
        includes=(header,),
        include_dirs=(KERNEL_FOLDER,),
        preamble=_HOST_AGREES_WITH_TILES_HPP,
        sub_group_size=sub_group_size,
        calls=calls,
    )


def pointer_parameters(*names: str) -> str:
    return ", ".join(f"void *{name}" for name in names)


def tile_type(tile: Tile) -> str:
    layout = "ext_intel_packed" if tile.layout == "packed" else tile.layout
    return (
        f"suite::tile_type<{_ELEMENT_TYPES[tile.element.name]}, pyjm::use::{tile.use}, "
        f"{tile.rows}, {tile.cols}, pyjm::layout::{layout}>"
    )


@cache
def call_on(function: str, tile: Tile, form: str = "regular", memory: str = "global") -> Call:
    return tile_call(
        function,
        tile.element.name,
        tile.use,
        tile.shape,
        layout=tile.layout,
        form=form,
        memory=memory,
    )


@cache
def mad_of(product: Product) -> Call:
    return mad_call([element.name for element in product.types], product.shape)
