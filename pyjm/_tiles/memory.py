"""joint_matrix_load and joint_matrix_store."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyjm._arrays.pytorch import notify_autograd
from pyjm._arrays.surface import Surface, surface_of
from pyjm._devices.target import Target, backend_of, profile_of, resolve_target
from pyjm._hardware.elements import element_of, tile_shape, use_named
from pyjm._hardware.vocabulary import Form, Kind, Layout
from pyjm._rules.ignoring import without
from pyjm._rules.verdict import enforce
from pyjm._rules.wording import Rule
from pyjm._tiles.buffer import TileBuffer
from pyjm._tiles.interception import interceptable
from pyjm._tiles.kernels import memory_kernel
from pyjm._tiles.request import Request, judge_fallback
from pyjm._tiles.staging import TileMemory, memory_for
from pyjm._tiles.tile import Tile, target_of, type_of
from pyjm._tiles.tile_type import TileType


@interceptable
def joint_matrix_load(
    src: object,
    use: str,
    shape: Sequence[int],
    *,
    row_index: int = 0,
    col_index: int = 0,
    stride: int | None = None,
    layout: str | None = None,
    dtype: object = None,
    checked: bool = False,
    height: int | None = None,
    width: int | None = None,
    fallback: bool = False,
    target: Target | None = None,
) -> Tile:
    """Loads the tile at `src[row_index:, col_index:]` with the offset form.

    From a 1-D buffer, the tile starts at `row_index * stride + col_index`, as in C++. With
    `checked`, cells outside `height` × `width` read 0. With `fallback`, any stride works.
    """
    surface = surface_of(src, "src")
    element = element_of(surface.view.dtype if dtype is None else dtype)
    tile_type = TileType(element, use_named(use), tile_shape(shape), surface.layout)
    target = resolve_target(target, {"src": surface.view.queue})
    request = Request(row_index, col_index, stride, layout, checked, height, width, fallback)
    tile_type, form, memory = _prepare(request, surface, tile_type, target, is_store=False)
    result = TileBuffer(tile_type, target)
    memory.copy_to_device()
    memory_kernel(Kind.LOAD, form, tile_type, target).run(result, *memory.arguments)
    return result.read()


@interceptable
def joint_matrix_store(
    tile: Tile,
    dest: object,
    *,
    row_index: int = 0,
    col_index: int = 0,
    stride: int | None = None,
    layout: str | None = None,
    checked: bool = False,
    height: int | None = None,
    width: int | None = None,
    fallback: bool = False,
    target: Target | None = None,
) -> None:
    """Stores a tile at `dest[row_index:, col_index:]`. The keywords are those of the load."""
    target = target_of({"tile": tile}, target)
    surface = surface_of(dest, "dest")
    target = resolve_target(target, {"dest": surface.view.queue})
    _require_writable(surface)
    request = Request(row_index, col_index, stride, layout, checked, height, width, fallback)
    tile_type, form, memory = _prepare(request, surface, type_of(tile), target, is_store=True)
    source = TileBuffer(tile_type, target, np.asarray(tile))
    notify_autograd(dest)
    memory_kernel(Kind.STORE, form, tile_type, target).run(source, *memory.arguments)
    memory.copy_to_host()


def _prepare(
    request: Request, surface: Surface, tile_type: TileType, target: Target, is_store: bool
) -> tuple[TileType, Form, TileMemory]:
    """The tile's type in the memory's layout, the form to use, and the memory."""
    element = tile_type.element
    if element.dtype != surface.view.dtype:
        raise TypeError(
            f"{surface.name} has dtype {surface.view.dtype}, but the tile is {element.name}, and "
            f"an access converts nothing. Use an array of {element.dtype}, or convert the tile "
            "with pyjm.joint_matrix_copy."
        )
    access = request.access(surface, profile_of(target), element)
    kind = Kind.STORE if is_store else Kind.LOAD
    access = replace(access, use=tile_type.use, shape=tile_type.shape, kind=kind)
    form, backend = request.form, backend_of(target)
    is_fallback = form == Form.FALLBACK
    verdict = judge_fallback(access, surface, is_store) if is_fallback else surface.judge(access)
    if backend.uses_matrix_engine:  # there a gap is no warning: the launch raises DeviceError
        verdict = without([Rule.COMPILER_GAP], verdict)
    enforce(verdict, stacklevel=4)
    if is_fallback and is_store and surface.view.may_overlap_itself():
        raise ValueError(f"dest has strides {surface.view.strides}, so its cells overlap.")
    if backend.needs_fallback(verdict):
        form = Form.FALLBACK
    stored_type = replace(tile_type, layout=Layout(access.layout))
    return stored_type, form, memory_for(surface, access, target)


def _require_writable(surface: Surface) -> None:
    if not surface.view.writable:
        raise ValueError("dest is read-only. Pass a writable array, such as a copy of it.")
    if surface.layout == Layout.PACKED:
        step = element_of(surface.view.dtype).per_word
        if surface.logical_shape[-2] % step:
            raise ValueError(
                f"dest was packed from {surface.logical_shape[-2]} rows, so its last word ends in "
                f"zeros that must stay. Pack a matrix whose rows are a multiple of {step}."
            )
