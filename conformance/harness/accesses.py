"""Running one load or one store, and judging it: the host's side of suite/access.hpp."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial, wraps

import numpy as np

from pyjm import LocalMemory
from pyjm.testing import Buffer, Device, KernelSource, assert_tile_equal, by_interpretation

from ..oracle.compiler_faults import faults_of_load, faults_of_store, faults_of_stray_writes
from ..oracle.elements import WORD_BYTES, Array
from ..oracle.layouts import Placement, Tile
from ..oracle.rules import LINE_BYTES, round_up
from .compare import naming_known_faults
from .cxx import (
    ALIGNED_PITCH_BYTES,
    COMMON_HEADER,
    Call,
    call_on,
    pointer_parameters,
    tile_kernel,
    tile_type,
)
from .memory import AlignedTiles, GuardedMatrix
from .readback import Readback, ReadbackMemory
from .values import distinct_tiles


@dataclass(frozen=True)
class Access:
    """A kernel with one load or one store under test. Strides and indices are its arguments."""

    id_prefix: str
    direction: str  # load, store
    readback: Readback  # of its tile
    form: str  # regular, offset, checked, fallback
    memory: str  # global, local, annotated
    sub_group_size: int
    prefetch_level: str | None = None  # default or l1 to l4, if a prefetch precedes the load

    @property
    def tile(self) -> Tile:
        return self.readback.tile

    def load(self, device: Device, matrix: GuardedMatrix) -> Array:
        """Loads the tile from `matrix`, and returns what the tile then holds."""
        output = ReadbackMemory(device, self.readback)
        self._run(device, matrix, output.buffers)
        return output.read_tile()

    def store(self, device: Device, values: Array, matrix: GuardedMatrix) -> None:
        """Stores a tile that holds `values` into `matrix`."""
        self._run(device, matrix, [AlignedTiles(device, self._input_tile, values).buffer])

    def _run(self, device: Device, matrix: GuardedMatrix, others: list[Buffer]) -> None:
        arguments: list[object] = [matrix.buffer, *others, matrix.placement]
        if self.form == "fallback":
            scratch_bytes = self.tile.stored_shape[0] * ALIGNED_PITCH_BYTES
            arguments.append(LocalMemory(scratch_bytes + LINE_BYTES))
        elif self.memory == "local":
            arguments.append(LocalMemory(matrix.nbytes + LINE_BYTES))
        device.run(self.kernel, *arguments)

    @property
    def _input_tile(self) -> Tile:
        """What a store's tile is first loaded as. The load tests vouch for that load."""
        has_dynamic_layout = self.tile.use == "accumulator"
        return replace(self.tile, layout="row_major") if has_dynamic_layout else self.tile

    @cached_property
    def kernel(self) -> KernelSource:
        if self.direction == "load":
            pointers, other_side = ["buffer", "identity", "results"], self.readback.cxx
        else:
            pointers, other_side = ["buffer", "input"], tile_type(self._input_tile)
        parameters = f"{pointer_parameters(*pointers)}, suite::arguments at"
        memory = f"suite::{self.memory}_memory{{}}"
        if self.memory == "local" or self.form == "fallback":
            parameters += ", suite::local_bytes local"
            memory = "suite::local_memory{&local[0]}"
        tile = tile_type(self.tile)
        if self.form == "fallback":
            function = f"suite::fallback<{tile}>::{self.direction}<{other_side}>"
        else:
            function = f"suite::{self.direction}<{tile}, {self._form_type}, {other_side}>"
        statement = f"{function}({memory}, {', '.join(pointers)}, at)"
        return tile_kernel(
            self.id_prefix, parameters, statement, self.sub_group_size, self._calls, self._header
        )

    @property
    def _form_type(self) -> str:
        if self.prefetch_level is None:
            return f"suite::{self.form}"
        hint = f"decltype(suite::syclex::prefetch_hint_{self.prefetch_level.upper()})"
        return f"suite::prefetched<{'' if self.prefetch_level == 'default' else hint}>"

    @property
    def _header(self) -> str:
        if self.prefetch_level:
            return "suite/prefetch.hpp"
        return "suite/annotated.hpp" if self.memory == "annotated" else COMMON_HEADER

    @property
    def _calls(self) -> list[Call]:
        space = "local" if self.memory == "local" else "global"
        calls = [call_on("prefetch", self.tile)] if self.prefetch_level else []
        calls.append(call_on(self.direction, self.tile, self.form, space))
        if self.direction == "store":
            return [*calls, call_on("load", self._input_tile)]
        if self.form == "checked":
            calls.append(call_on("fill", self.tile))
        return [*calls, *self.readback.calls]


def assert_loaded(loaded: Array, expected: Array, matrix: GuardedMatrix) -> None:
    with naming_known_faults(partial(faults_of_load, matrix.tile, matrix.at, loaded, expected)):
        assert_tile_equal(loaded, expected, note=f"Guard cells hold {matrix.guard}. {matrix.at}")


def assert_stored(access: Access, matrix: GuardedMatrix, values: Array) -> None:
    """The cells inside the matrix hold `values`, and no other cell has changed."""
    tile, at, guard = matrix.tile, matrix.at, matrix.guard
    expected = np.where(matrix.inside, values, guard)
    call = tile, access.memory, access.sub_group_size
    with naming_known_faults(lambda: faults_of_stray_writes(*call, expected, *matrix.inspect())):
        stored = matrix.read_tile()
    with naming_known_faults(partial(faults_of_store, tile, at, stored, expected, guard)):
        assert_tile_equal(stored, expected, note=f"Unwritten cells hold {guard}. {at}")


def assert_moves_the_tile(device: Device, access: Access, at: Placement) -> None:
    """The test of any load or store, for the rules that apply to both."""
    for guard, values in distinct_tiles(device.rng, access.tile.element, access.tile.shape):
        if access.direction == "load":
            matrix = GuardedMatrix(device, access.tile, at, guard, values)
            assert_loaded(access.load(device, matrix), np.where(matrix.inside, values, 0), matrix)
        else:
            matrix = GuardedMatrix(device, access.tile, at, guard)
            access.store(device, values, matrix)
            assert_stored(access, matrix, values)


AccessTest = Callable[[Device, Access, Placement], None]


def first_without_ambiguity(test: AccessTest) -> AccessTest:
    """A case that rests on an interpretation first runs without its ambiguous argument.

    No interpretation lets that run fail, so only a failure of the second can be excused.
    """

    @wraps(test)
    def run(device: Device, access: Access, at: Placement) -> None:
        if device.case.interpretation is None:
            return test(device, access, at)
        test(device, access, without_ambiguity(access, at))
        with by_interpretation():
            return test(device, access, at)

    return run


def without_ambiguity(access: Access, at: Placement) -> Placement:
    element = access.tile.element
    if access.form == "offset":  # the indices are ambiguous, so the pointer is moved to the tile
        to_tile = (at.row_index * at.stride + at.col_index) * element.size
        return Placement(at.stride, misalignment=(at.misalignment + to_tile) % LINE_BYTES)
    # Otherwise it is a stride that ends in the middle of a word.
    return replace(at, stride=round_up(element, at.stride, WORD_BYTES))
