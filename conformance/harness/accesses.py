"""A load or a store under test: its kernel, and how one case of it runs."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from pyjm._devices.loading import LocalMemory
from pyjm._hardware.operation import Operation

from ..case import Case, Context, KernelSource, by_our_reading
from ..oracle.compiler_faults import faults_of_load, faults_of_store
from ..oracle.elements import WORD_BYTES
from ..oracle.layouts import Placement, Tile
from ..oracle.rules import LINE_BYTES, round_up
from ..sweeps.placements import Variant
from ..sweeps.sweep import Sweep, tile_id
from .compare import expect_equal, naming
from .cxx import COMMON_INCLUDES, arguments, entry_point, kind, tile_call
from .memory import PLAIN_PITCH_BYTES, GuardedTile, PlainArea
from .readback import Observation, Witness
from .values import fingerprints


@dataclass(frozen=True)
class Access:
    sweep: Sweep
    direction: str  # load, store
    tile: Tile
    form: str  # regular, offset, checked, fallback
    memory: str  # global, local, annotated
    size: int  # of the sub-group

    @cached_property
    def stem(self) -> str:
        return f"{self.direction}.{tile_id(self.tile)}.{self.form}.{self.memory}.sg{self.size}"

    @cached_property
    def _witness(self) -> Witness:
        return Witness.of(self.sweep, self.tile)

    @property
    def _source(self) -> Tile:
        """What a store's tile is loaded as. The load module vouches for that load."""
        is_free = self.tile.use == "accumulator"
        return replace(self.tile, layout="row_major") if is_free else self.tile

    @property
    def _uses_local_memory(self) -> bool:
        return self.memory == "local" or self.form == "fallback"

    @cached_property
    def kernel(self) -> KernelSource:
        is_load = self.direction == "load"
        pointers = ("buffer", "selectors", "results") if is_load else ("buffer", "input")
        helper = self._witness.cxx if is_load else kind(self._source)
        parameters = [*(f"void *{name}" for name in pointers), "suite::arguments at"]
        memory = f"suite::{self.memory}_memory{{}}"
        if self._uses_local_memory:
            parameters.append("suite::local_bytes local")
            memory = "suite::local_memory{&local[0]}"
        if self.form == "fallback":
            function = f"suite::fallback<{kind(self.tile)}>::{self.direction}<{helper}>"
        else:
            function = f"suite::{self.direction}<{kind(self.tile)}, {self.form_type}, {helper}>"
        return entry_point(
            self.stem,
            ", ".join(parameters),
            f"{function}({memory}, {', '.join(pointers)}, at)",
            self.size,
            self.operations(),
            self.includes,
        )

    @property
    def form_type(self) -> str:
        return f"suite::{self.form}"

    @property
    def includes(self) -> tuple[str, ...]:
        return ("suite/annotated.hpp",) if self.memory == "annotated" else COMMON_INCLUDES

    def operations(self) -> list[Operation]:
        space = "local" if self.memory == "local" else "global"
        tested = tile_call(self.direction, self.tile, self.size, self.form, space)
        if self.direction == "store":
            return [tested, tile_call("load", self._source, self.size)]
        prefill = [tile_call("fill", self.tile, self.size)] if self.form == "checked" else []
        return [tested, *prefill, *self._witness.operations(self.size)]

    def case(self, variant: Variant, cell: tuple[str, str], module: str = "") -> Case:
        """`module` starts the ID, if the case is not of the load or the store module."""
        name = f"{module}.{self.stem}" if module else self.stem
        run = self._run_doubtful if variant.interpretation else self._run
        return Case(
            f"{name}.{variant.name}",
            variant.rule or self._rule,
            cell,
            partial(run, variant.at),
            self.kernel,
            variant.interpretation,
        )

    @property
    def _rule(self) -> str:
        if self.form != "regular":
            return f"{self.direction}-{self.form}"
        if self.tile.layout == "packed":
            return "packed-layout"
        is_operand_store = self.direction == "store" and self.tile.use != "accumulator"
        return "store-operand" if is_operand_store else self.direction

    def _run(self, at: Placement, context: Context, *, by_pointer: bool = False) -> None:
        (self._load if self.direction == "load" else self._store)(at, context, by_pointer)

    def _run_doubtful(self, at: Placement, context: Context) -> None:
        """First makes the access without its doubtful argument. No reading lets that one fail."""
        if self.form == "offset":  # the doubt is about the indices
            self._run(at, context, by_pointer=True)
        else:  # it is about a stride of part of a word
            whole_words = round_up(self.tile.element, at.stride, WORD_BYTES)
            self._run(replace(at, stride=whole_words), context)
        with by_our_reading():
            self._run(at, context)

    def _launch(
        self, context: Context, buffer: GuardedTile, pointers: list[int], by_pointer: bool
    ) -> None:
        """With `by_pointer`, the pointer is moved to the tile, and the indices are 0."""
        at, start = buffer.at, buffer.start
        if by_pointer:
            start += at.row_index * at.stride + at.col_index
            at = replace(at, row_index=0, col_index=0)
        given: list[int | bytes | LocalMemory] = [buffer.pointer, *pointers]
        given.append(arguments(at, start, buffer.size))
        if self.form == "fallback":
            given.append(LocalMemory(self.tile.stored_shape[0] * PLAIN_PITCH_BYTES + LINE_BYTES))
        elif self.memory == "local":
            given.append(LocalMemory(buffer.size * self.tile.element.size + LINE_BYTES))
        context.kernel.launch(context.target.queue, (self.size,), (self.size,), given)

    def _load(self, at: Placement, context: Context, by_pointer: bool) -> None:
        queue = context.target.queue
        buffer, seen = GuardedTile(queue, self.tile, at), Observation(queue, self._witness)
        for guard, values in fingerprints(context.rng, self.tile.element, self.tile.shape):
            buffer.write(guard, values)
            self._launch(context, buffer, seen.pointers, by_pointer)
            expected = np.where(at.inside(self.tile), values, np.zeros_like(values))
            actual = seen.read()
            with naming(partial(faults_of_load, self.tile, at, actual, expected)):
                expect_equal(actual, expected, note=f"Guard cells hold {guard}. {at}")

    def _store(self, at: Placement, context: Context, by_pointer: bool) -> None:
        queue = context.target.queue
        buffer, source = GuardedTile(queue, self.tile, at), PlainArea(queue, self._source)
        for guard, values in fingerprints(context.rng, self.tile.element, self.tile.shape):
            buffer.write(guard)
            self._launch(context, buffer, [source.write(values).pointer], by_pointer)
            actual = buffer.read()
            # `read` has judged the cells outside the matrix, as guards.
            expected = np.where(at.inside(self.tile), values, actual)
            with naming(partial(faults_of_store, self.tile, at, actual, expected, guard)):
                expect_equal(actual, expected, note=f"Unwritten cells hold {guard}. {at}")
