"""The kernels behind the tile functions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import SupportsBytes

from pyjm._arrays.address import CxxMatrixView, CxxWindow
from pyjm._compiler.source import Source
from pyjm._devices.loading import load_kernel
from pyjm._devices.target import Target, backend_of, profile_of
from pyjm._errors import DeviceError
from pyjm._hardware.operation import MadOperation, Operation
from pyjm._tiles.tile import CxxTileBuffer, TileType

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
    operations: Sequence[Operation]

    @property
    def source(self) -> Source:
        return backend_of(self.target).source(
            _PREAMBLE + self.definitions,
            arch=self.target.arch,
            includes=["tiles/operations.hpp"],
            sub_group_size=profile_of(self.target).sub_group_size,
        )

    def run(self, *arguments: SupportsBytes) -> None:
        target = self.target
        # Some of these make the driver's compiler abort, so it never gets to see them.
        if gaps := backend_of(target).gaps(target.arch, self.operations):
            gap = gaps[0]
            raise DeviceError(
                f"this call needs {gap.what}, which {gap.compiler} cannot build for "
                f"{target.arch} ({gap.message}). Use another shape or layout, or "
                'Target(backend="portable").'
            )
        lanes = [profile_of(target).sub_group_size]
        kernel = load_kernel(self.source, self.name, target.queue)
        kernel.launch(target.queue, lanes, lanes, [bytes(argument) for argument in arguments])


def _forms(target: Target) -> list[str]:
    return ["offset", *(["checked"] if profile_of(target).has_block_io else []), "fallback"]


def memory_kernel(verb: str, form: str, kind: TileType, target: Target) -> TileKernel:
    """A load, store or fill. All of one tile type share a build, which is what takes the time."""
    lines = [f"using call = {kind.cxx};"]
    for each in _forms(target):
        lines += [
            f"PYJM_KERNEL(1) {each}_{way}(call::buffer tile, memory_of<call> memory, window at) "
            f"{{ {way}_tile<call, form::{each}>(tile, memory, at); }}"
            for way in ("load", "store")
        ]
        if each != "fallback":
            lines.append(
                f"PYJM_KERNEL(1) {each}_fill(call::buffer tile, window at) "
                f"{{ fill_tile<call, form::{each}>(tile, at); }}"
            )
    operations = [
        # The headers make a checked fill of a plain one, so the compiler sees no other.
        kind.operation(verb, "regular" if verb == "fill" else form, target),
        kind.operation("load" if verb == "store" else "store", "offset", target),
    ]
    return TileKernel(target, f"{form}_{verb}", "\n".join(lines), operations)


def _combining(
    name: str, kinds: Sequence[TileType], operations: list[Operation], target: Target
) -> TileKernel:
    """A kernel that loads all tiles but the first, calls `name`, and stores the first."""
    parameters = ", ".join(f"{kind.cxx}::buffer t{i}" for i, kind in enumerate(kinds))
    call = f"{name}<{', '.join(kind.cxx for kind in kinds)}>"
    arguments = ", ".join(f"t{i}" for i in range(len(kinds)))
    operations.append(kinds[0].operation("store", "offset", target))
    operations += [kind.operation("load", "offset", target) for kind in kinds[1:]]
    definition = f"PYJM_KERNEL(1) {name}({parameters}) {{ kernels::{call}({arguments}); }}"
    return TileKernel(target, name, definition, operations)


def copy_kernel(dest: TileType, source: TileType, target: Target) -> TileKernel:
    copies: list[Operation] = [kind.operation("copy", "regular", target) for kind in (source, dest)]
    return _combining("copy_tile", [dest, source], copies, target)


def mad_kernel(d: TileType, a: TileType, b: TileType, c: TileType, target: Target) -> TileKernel:
    mad = MadOperation(
        (a.element.name, b.element.name, c.element.name, d.element.name),
        (*d.shape, a.shape[1]),
        profile_of(target).sub_group_size,
    )
    return _combining("multiply_tiles", [d, a, b, c], [mad], target)
