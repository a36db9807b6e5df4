"""The kernels behind the tile functions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import SupportsBytes

from pyjm._arrays.address import CxxMatrixView, CxxWindow
from pyjm._compiler.source import Source
from pyjm._devices.loading import load_kernel
from pyjm._devices.target import Target, backend_of, profile_of
from pyjm._errors import DeviceError
from pyjm._hardware.gaps import Gap
from pyjm._hardware.operation import MadOperation, Operation
from pyjm._hardware.vocabulary import Form, Kind
from pyjm._tiles.buffer import CxxTileBuffer
from pyjm._tiles.tile_type import TileType

_PREAMBLE = (
    CxxTileBuffer.static_asserts("float")
    + CxxMatrixView.static_asserts("float")
    + CxxWindow.static_asserts()
    + "using namespace pyjm;\nusing namespace pyjm::kernels;\n"
)


@dataclass(frozen=True)
class TileKernel:
    target: Target
    name: str
    definitions: str
    operations: Sequence[Operation]  # all that the kernel `name` does to tiles

    @cached_property
    def source(self) -> Source:
        return backend_of(self.target).source(
            _PREAMBLE + self.definitions,
            arch=self.target.arch,
            includes=["tiles/operations.hpp"],
            sub_group_size=profile_of(self.target).sub_group_size,
        )

    @cached_property
    def gaps(self) -> list[Gap]:
        return backend_of(self.target).gaps(self.target.arch, self.operations)

    def run(self, *arguments: SupportsBytes) -> None:
        """Launches one sub-group, and waits for it."""
        target = self.target
        # Some of these make the driver's compiler abort, so it never gets to see them.
        if self.gaps:
            gap = self.gaps[0]
            raise DeviceError(
                f"this call needs {gap.what}, which {gap.compiler} cannot build for "
                f"{target.arch} ({gap.message}). {gap.fix} "
                'Or use Target(backend="portable").'
            )
        lanes = [profile_of(target).sub_group_size]
        kernel = load_kernel(self.source, self.name, target.queue)
        kernel.launch(target.queue, lanes, lanes, [bytes(argument) for argument in arguments])


@lru_cache(maxsize=256)
def memory_kernel(kind: Kind, form: Form, tile_type: TileType, target: Target) -> TileKernel:
    """A load, store or fill. All of one tile type share a build, which is what takes the time."""
    # A tile comes from its buffer by an offset load, and returns there by an offset store.
    buffer_access = Kind.LOAD if kind == Kind.STORE else Kind.STORE
    # The headers make a checked fill of a plain one, so the compiler sees no other.
    compiled_form = Form.REGULAR if kind == Kind.FILL else form
    operations = [
        tile_type.operation(kind, compiled_form, target),
        tile_type.operation(buffer_access, Form.OFFSET, target),
    ]
    return TileKernel(target, f"{form}_{kind}", _memory_definitions(tile_type, target), operations)


def _memory_definitions(tile_type: TileType, target: Target) -> str:
    forms = [Form.OFFSET, Form.CHECKED, Form.FALLBACK]
    if not profile_of(target).has_block_io:
        forms.remove(Form.CHECKED)
    lines = [f"using call = {tile_type.cxx};"]
    for form in forms:
        lines += [
            f"PYJM_KERNEL(1) {form}_{kind}(call::buffer tile, memory_of<call> memory, window at) "
            f"{{ {kind}_tile<call, form::{form}>(tile, memory, at); }}"
            for kind in (Kind.LOAD, Kind.STORE)
        ]
        if form != Form.FALLBACK:
            lines.append(
                f"PYJM_KERNEL(1) {form}_fill(call::buffer tile, window at) "
                f"{{ fill_tile<call, form::{form}>(tile, at); }}"
            )
    return "\n".join(lines)


@lru_cache(maxsize=256)
def copy_kernel(dest: TileType, source: TileType, target: Target) -> TileKernel:
    copies = [each.operation(Kind.COPY, Form.REGULAR, target) for each in (source, dest)]
    return _compute_kernel("copy_tile", dest, [source], copies, target)


@lru_cache(maxsize=256)
def mad_kernel(d: TileType, a: TileType, b: TileType, c: TileType, target: Target) -> TileKernel:
    mad = MadOperation(
        (a.element.name, b.element.name, c.element.name, d.element.name),
        (*d.shape, a.shape[1]),
        profile_of(target).sub_group_size,
    )
    return _compute_kernel("multiply_tiles", d, [a, b, c], [mad], target)


def _compute_kernel(
    name: str,
    result: TileType,
    operands: Sequence[TileType],
    operations: Sequence[Operation],
    target: Target,
) -> TileKernel:
    """A kernel that calls `name` of tiles/operations.hpp on the buffers of result and operands."""
    cxx_types = [each.cxx for each in (result, *operands)]
    parameters = ", ".join(f"{cxx_type}::buffer t{i}" for i, cxx_type in enumerate(cxx_types))
    arguments = ", ".join(f"t{i}" for i in range(len(cxx_types)))
    call = f"kernels::{name}<{', '.join(cxx_types)}>({arguments})"
    store = result.operation(Kind.STORE, Form.OFFSET, target)
    loads = [each.operation(Kind.LOAD, Form.OFFSET, target) for each in operands]
    definition = f"PYJM_KERNEL(1) {name}({parameters}) {{ {call}; }}"
    return TileKernel(target, name, definition, [*operations, store, *loads])
