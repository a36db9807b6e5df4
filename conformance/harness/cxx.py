"""The C++ that names a kernel's tiles, and the records of the matrix calls that it makes."""

import struct
from collections.abc import Iterable

from pyjm._hardware.elements import ELEMENTS, cxx_layout
from pyjm._hardware.operation import MadOperation, Operation, TileOperation

from ..case import KernelSource
from ..oracle.layouts import Placement, Tile
from ..sweeps.sweep import Product

# Kernels that differ in their includes cannot share a build, so most take all of these.
COMMON_INCLUDES = ("suite/common.hpp",)


def kind(tile: Tile) -> str:
    return (
        f"suite::kind<{ELEMENTS[tile.element.name].cxx}, pyjm::use::{tile.use}, "
        f"{tile.rows}, {tile.cols}, {cxx_layout(tile.layout)}>"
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
    """`stem` is what the IDs of the kernel's cases start with.

    The kernel ends by signing a receipt, whose two arguments the runner adds to each launch.
    """
    name = stem.replace(".", "_").replace("-", "_")
    signature = ", ".join(filter(None, [parameters, "std::uint64_t *receipt, std::uint64_t token"]))
    definition = (
        f"PYJM_KERNEL({dimensions}) {name}({signature}) {{\n"
        f"  {body};\n"
        f"  suite::sign_receipt<{dimensions}>(receipt, token);\n"
        "}\n"
    )
    return KernelSource(name, definition, (*includes, "suite/receipt.hpp"), size, tuple(operations))


def arguments(at: Placement, start: int = 0, size: int = 0) -> bytes:
    """A `suite::arguments`."""
    return struct.pack(
        "=7Q", start, size, at.stride, at.row_index, at.col_index, *(at.extent or (0, 0))
    )
