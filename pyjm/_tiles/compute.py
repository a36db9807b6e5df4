"""joint_matrix_fill, joint_matrix_mad and joint_matrix_copy."""

from collections.abc import Sequence
from dataclasses import replace

from pyjm._arguments import integer, optional_integer
from pyjm._arrays.address import CxxWindow
from pyjm._arrays.scalars import scalar
from pyjm._devices.target import Target, backend_of, profile_of, resolve_target
from pyjm._errors import DeviceError
from pyjm._hardware.elements import element_of, tile_shape, use_named
from pyjm._rules.access import Access
from pyjm._rules.judge import judge, require_mad
from pyjm._rules.verdict import RestrictionError
from pyjm._tiles.kernels import copy_kernel, mad_kernel, memory_kernel
from pyjm._tiles.tile import Tile, TileBuffer, TileType, target_of


def joint_matrix_fill(
    value: float,
    use: str,
    shape: Sequence[int],
    dtype: object,
    *,
    row_index: int = 0,
    col_index: int = 0,
    height: int | None = None,
    width: int | None = None,
    target: Target | None = None,
) -> Tile:
    """A tile of one value. Given `height` or `width`, it is the checked form: 0 outside them."""
    kind = TileType.plain(element_of(dtype), use_named(use), tile_shape(shape))
    row, col = integer("row_index", row_index), integer("col_index", col_index)
    height, width = optional_integer("height", height), optional_integer("width", width)
    checked = (height, width) != (None, None)
    target = resolve_target(target, {})
    kind.require_in(target, checked)
    window = Access(profile_of(target), kind.element, 1, checked=True, row_index=row, col_index=col)
    errors = judge(replace(window, height=height, width=width)).errors
    if out_of_range := [finding for finding in errors if finding.rule == "bounds"]:
        raise RestrictionError(out_of_range)
    result = TileBuffer(kind, target, scalar("value", value, kind.element.dtype))
    limits = (height or row + kind.shape[0], width or col + kind.shape[1], row, col)
    kernel = memory_kernel("fill", "checked" if checked else "offset", kind, target)
    kernel.run(result, CxxWindow(*limits))
    return result.collect()


def joint_matrix_mad(
    a: Tile, b: Tile, c: Tile, *, dtype: object = None, target: Target | None = None
) -> Tile:
    """The accumulator `a @ b + c`, of type `dtype` or else of `c`'s."""
    target = target_of({"a": a, "b": b, "c": c}, target)
    for name, tile, use in (("a", a, "a"), ("b", b, "b"), ("c", c, "accumulator")):
        if tile.use != use:
            raise ValueError(
                f"{name} has use {tile.use!r}, but must have {use!r}. Load it so, or convert it "
                "with pyjm.joint_matrix_copy."
            )
    (m, k), n = a.shape, b.shape[1]
    if b.shape[0] != k or c.shape != (m, n):
        raise ValueError(
            f"tile shapes {a.shape}, {b.shape} and {c.shape} do not fit. They must be M×K, K×N and "
            "M×N."
        )
    d = c._type if dtype is None else replace(c._type, element=element_of(dtype))
    names = (a._type.element.name, b._type.element.name, c._type.element.name, d.element.name)
    require_mad(profile_of(target), names, m, n, k)
    result = TileBuffer(d, target)
    operands = [TileBuffer(tile._type, target, tile._values) for tile in (a, b, c)]
    mad_kernel(d, a._type, b._type, c._type, target).run(result, *operands)
    return result.collect()


def joint_matrix_copy(
    tile: Tile, *, use: str | None = None, dtype: object = None, target: Target | None = None
) -> Tile:
    """The same values with another use, or converted to another type."""
    target = target_of({"tile": tile}, target)
    kind = TileType.plain(
        tile._type.element if dtype is None else element_of(dtype),
        tile.use if use is None else use_named(use),
        tile.shape,
    )
    tile._type.require_in(target)
    kind.require_in(target)
    if not backend_of(target).copies_between_lanes(profile_of(target)):
        _require_same_lanes(tile._type, kind, target)
    result = TileBuffer(kind, target)
    copy_kernel(kind, tile._type, target).run(result, TileBuffer(tile._type, target, tile._values))
    return result.collect()


def _require_same_lanes(source: TileType, dest: TileType, target: Target) -> None:
    """DPC++ copies what each lane holds, and never moves an element to another lane."""
    if source.use == dest.use:
        is_same = source.use == "accumulator" or source.element.size == dest.element.size
    else:
        is_same = source.shape[1] == profile_of(target).sub_group_size  # a column for each lane
    if not is_same:
        raise DeviceError(
            f"the tiles ({source}) and ({dest}) may be spread differently over {target.arch}'s "
            "lanes, and DPC++'s copy would then mix up their elements. Store the tile and load it "
            'again, or use Target(backend="portable").'
        )
