"""Running joint_matrix_mad: the host's side of suite/mad.hpp."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyjm import LocalMemory
from pyjm.testing import Device, KernelSource

from ..oracle.elements import Array
from ..oracle.layouts import Placement, Tile
from ..oracle.products import Product
from ..oracle.rules import LINE_BYTES
from .cxx import call_on, mad_of, pointer_parameters, tile_kernel, tile_type
from .memory import GuardedMatrix

GUARD = 77  # what the cells around each operand hold
_PLACEMENTS = ", ".join(f"suite::arguments {operand}_at" for operand in "abcd")


@dataclass(frozen=True)
class Mad:
    """A kernel that loads A, B and C, multiplies once, and stores D."""

    id_prefix: str
    product: Product
    tiles: tuple[Tile, ...]  # A, B, C and D, each with its layout
    placements: tuple[Placement, ...]
    form: str  # of the loads and the store
    memory: str
    sub_group_size: int

    def run(self, device: Device, a: Array, b: Array, c: Array) -> Array:
        """Returns D."""
        matrices = [
            GuardedMatrix(device, tile, at, GUARD, values)
            for tile, at, values in zip(self.tiles, self.placements, (a, b, c, None), strict=True)
        ]
        arguments: list[object] = [matrix.buffer for matrix in matrices]
        arguments += [matrix.placement for matrix in matrices]
        if self.memory == "local":
            arguments.append(LocalMemory(max(matrix.nbytes for matrix in matrices) + LINE_BYTES))
        device.run(self.kernel, *arguments)
        return matrices[3].read_tile()

    def as_loaded(self, *operands: Array) -> list[Array]:
        """A, B and C with zeros where a checked load leaves their matrices."""
        return [
            np.where(at.inside(tile), values, np.zeros_like(values))
            for tile, at, values in zip(self.tiles, self.placements, operands, strict=False)
        ]

    def as_stored(self, d: Array) -> Array:
        """D with the guard value where a checked store leaves its matrix."""
        return np.where(self.placements[3].inside(self.tiles[3]), d, GUARD)

    @cached_property
    def kernel(self) -> KernelSource:
        parameters = f"{pointer_parameters(*'abcd')}, {_PLACEMENTS}"
        memory = "suite::global_memory{}"
        if self.memory == "local":
            parameters += ", suite::local_bytes local"
            memory = "suite::local_memory{&local[0]}"
        function = f"suite::mad<{', '.join(map(tile_type, self.tiles))}, suite::{self.form}>"
        statement = f"{function}({memory}, a, b, c, d, {{a_at, b_at, c_at, d_at}})"

        *inputs, d = self.tiles
        calls = [mad_of(self.product)]
        calls += [call_on("load", tile, self.form, self.memory) for tile in inputs]
        calls.append(call_on("store", d, self.form, self.memory))
        if self.form == "checked":
            calls += [call_on("fill", tile) for tile in inputs]
        return tile_kernel(self.id_prefix, parameters, statement, self.sub_group_size, calls)


def blocked_product_kernel(id_prefix: str, product: Product, sub_group_size: int) -> KernelSource:
    """Its arguments are the buffers of A, B and D, their placements, and K."""
    a, b, d = map(product.tile, "abd")
    placements = ", ".join(f"suite::arguments {operand}_at" for operand in "abd")
    function = f"suite::blocked_product<{tile_type(a)}, {tile_type(b)}, {tile_type(d)}>"
    calls = [mad_of(product), call_on("load", a, "offset"), call_on("load", b, "offset")]
    calls += [call_on("fill", d), call_on("store", d, "offset")]
    return tile_kernel(
        id_prefix,
        f"{pointer_parameters(*'abd')}, {placements}, std::size_t depth",
        f"{function}(a, b, d, {{a_at, b_at, {{}}, d_at}}, depth)",
        sub_group_size,
        calls,
    )
