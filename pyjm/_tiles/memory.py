"""joint_matrix_load and joint_matrix_store."""

from collections.abc import Sequence
from dataclasses import replace

from pyjm._arrays.pytorch import notify_autograd
from pyjm._arrays.surface import Surface, surface_of
from pyjm._devices.target import Target, backend_of, profile_of, resolve_target
from pyjm._hardware.elements import element_of, tile_shape, use_named
from pyjm._rules.verdict import enforce
from pyjm._tiles.kernels import memory_kernel
from pyjm._tiles.request import Request, judge_fallback
from pyjm._tiles.staging import InPlace, device_memory
from pyjm._tiles.tile import Tile, TileBuffer, TileType, target_of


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
    kind = TileType(element, use_named(use), tile_shape(shape), surface.layout)
    target = resolve_target(target, {"src": surface.view.queue})
    request = Request(row_index, col_index, stride, layout, checked, height, width, fallback)
    kind, form, memory = _prepare(request, surface, kind, target, is_store=False)
    result = TileBuffer(kind, target)
    memory.fetch()
    memory_kernel("load", form, kind, target).run(result, *memory.arguments)
    return result.collect()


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
    kind, form, memory = _prepare(request, surface, tile._type, target, is_store=True)
    source = TileBuffer(kind, target, tile._values)
    notify_autograd(dest)
    memory_kernel("store", form, kind, target).run(source, *memory.arguments)
    memory.write_back()


def _prepare(
    request: Request, surface: Surface, kind: TileType, target: Target, is_store: bool
) -> tuple[TileType, str, InPlace]:
    """The tile's type in the memory's layout, the form to use, and the memory."""
    if kind.element.dtype != surface.view.dtype:
        raise TypeError(
            f"{surface.name} has dtype {surface.view.dtype}, but the tile is {kind.element.name}, "
            f"and an access converts nothing. Use an array of {kind.element.dtype}, or convert "
            "the tile with pyjm.joint_matrix_copy."
        )
    access = request.access(surface, profile_of(target), kind.element)
    access = replace(access, use=kind.use, shape=kind.shape)
    form = request.form
    if form == "fallback":
        enforce(judge_fallback(access, surface, is_store))
        if is_store and surface.view.may_overlap_itself():
            raise ValueError(f"dest has strides {surface.view.strides}, so its cells overlap.")
    else:
        verdict = surface.judge(access)
        enforce(verdict, stacklevel=3)
        if backend_of(target).needs_fallback(verdict):
            form = "fallback"
    return replace(kind, layout=access.layout), form, device_memory(surface, access, target)


def _require_writable(surface: Surface) -> None:
    if not surface.view.writable:
        raise ValueError("dest is read-only. Pass a writable array, such as a copy of it.")
    if surface.layout == "packed":
        step = element_of(surface.view.dtype).per_word
        if surface.logical_shape[-2] % step:
            raise ValueError(
                f"dest was packed from {surface.logical_shape[-2]} rows, so its last word ends in "
                f"zeros that must stay. Pack a matrix whose rows are a multiple of {step}."
            )
