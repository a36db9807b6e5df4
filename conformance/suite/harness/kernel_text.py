"""The C++ that names a kernel's tiles, and the records of the matrix calls that it makes."""

import struct
from collections.abc import Iterable

from pyjm._restrictions.operation import MadOperation, Operation, TileOperation

from ...case import KernelSource
from ...oracle.layouts import Placement, Tile
from .sweep import Product

CXX_TYPES = {
    "bf16": "pyjm::bfloat16",
    "fp16": "pyjm::half",
    "tf32": "pyjm::precision::tf32",
    "fp32": "float",
    "int8": "std::int8_t",
    "uint8": "std::uint8_t",
    "int32": "std::int32_t",
}

# Kernels that differ in their includes cannot share a build, so most take all of these.
COMMON_INCLUDES = ("suite/common.hpp",)


def kind(tile: Tile) -> str:
    layout = "ext_intel_packed" if tile.layout == "packed" else tile.layout
    return (
        f"suite::kind<{CXX_TYPES[tile.element.name]}, pyjm::use::{tile.use}, "
        f"{tile.rows}, {tile.cols}, pyjm::layout::{layout}>"
    )


def tile_call(
    call: str, tile: Tile, size: int, form: str = "regular", memory: str = "global"
) -> TileOperation:
    return TileOperation(
        call, tile.element.name, tile.use, tile.rows, tile.cols, tile.layout, form, memory, size
    )


def mad_call(product: Product, size: int) -> MadOperation:
    a, b, c, d = (element.name for element in product.types)
    return MadOperation((a, b, c, d), product.shape, size)


def entry_point(
    stem: str,
    parameters: str,
    body: str,
    size: int,
    operations: Iterable[Operation] = (),
    includes: tuple[str, ...] = COMMON_INCLUDES,
    dimensions: int = 1,
) -> KernelSource:
    """`stem` is what the IDs of the kernel's cases start with."""
    name = stem.replace(".", "_").replace("-", "_")
    definition = f"PYJM_KERNEL({dimensions}) {name}({parameters}) {{\n  {body};\n}}\n"
    return KernelSource(name, definition, includes, size, tuple(operations))


def arguments(at: Placement, start: int = 0, size: int = 0) -> bytes:
    """A `suite::arguments`."""
    return struct.pack(
        "=7Q", start, size, at.stride, at.row_index, at.col_index, *(at.extent or (0, 0))
    )
