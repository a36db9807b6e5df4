"""joint_matrix_fill, joint_matrix_mad and joint_matrix_copy."""

from collections.abc import Sequence
from dataclasses import replace

from pyjm._arguments import integer, optional_integer
from pyjm._arrays.address import CxxWindow
from pyjm._arrays.scalars import scalar
from pyjm._devices.target import Target, backend_of, profile_of, resolve_target
from pyjm._errors import DeviceError
from pyjm._hardware.elements import element_of, tile_shape, use_named
from pyjm._hardware.operation import MadOperation
from pyjm._hardware.profiles import Profile
from pyjm._hardware.vocabulary import Form, Kind, Use
from pyjm._rules.access import Access
from pyjm._rules.judge import require_mad, require_rule
from pyjm._rules.wording import Rule
from pyjm._tiles.buffer import TileBuffer
from pyjm._tiles.interception import interceptable
from pyjm._tiles.kernels import copy_kernel, mad_kernel, memory_kernel
from pyjm._tiles.tile import Tile, target_of, type_of
from pyjm._tiles.tile_type import TileType


@interceptable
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
    tile_type = TileType.plain(element_of(dtype), use_named(use), tile_shape(shape))
    row, col = integer("row_index", row_index), integer("col_index", col_index)
    height, width = optional_integer("height", height), optional_integer("width", width)
    checked = (height, width) != (None, None)
    target = resolve_target(target, {})
    tile_type.require_supported(target, checked)
    access = Access(
        profile_of(target), tile_type.element, 1, checked=True, row_index=row, col_index=col
    )
    require_rule(Rule.BOUNDS, replace(access, height=height, width=width))
    result = TileBuffer(tile_type, target, scalar("value", value, tile_type.element.dtype))
    rows, cols = tile_type.shape
    window = CxxWindow(height or row + rows, width or col + cols, row, col)
    kernel = memory_kernel(Kind.FILL, Form.CHECKED if checked else Form.OFFSET, tile_type, target)
    kernel.run(result, window)
    return result.read()


@interceptable
def joint_matrix_mad(
    a: Tile, b: Tile, c: Tile, *, dtype: object = None, target: Target | None = None
) -> Tile:
    """The accumulator `a @ b + c`, of type `dtype` or else of `c`'s."""
    target = target_of({"a": a, "b": b, "c": c}, target)
    a_type, b_type, c_type = type_of(a), type_of(b), type_of(c)
    d_type, _ = judged_mad(a_type, b_type, c_type, dtype, profile_of(target))
    result = TileBuffer(d_type, target)
    operands = [TileBuffer.holding(tile, target) for tile in (a, b, c)]
    mad_kernel(d_type, a_type, b_type, c_type, target).run(result, *operands)
    return result.read()


def judged_mad(
    a: TileType, b: TileType, c: TileType, dtype: object, profile: Profile
) -> tuple[TileType, MadOperation]:
    """The result's type and the operation, if the operands fit and the profile has that mad."""
    for name, tile, use in (("a", a, Use.A), ("b", b, Use.B), ("c", c, Use.ACCUMULATOR)):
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
    d = c if dtype is None else replace(c, element=element_of(dtype))
    names = (a.element.name, b.element.name, c.element.name, d.element.name)
    require_mad(profile, names, m, n, k)
    return d, MadOperation(names, (m, n, k), profile.sub_group_size)


@interceptable
def joint_matrix_copy(
    tile: Tile, *, use: str | None = None, dtype: object = None, target: Target | None = None
) -> Tile:
    """The same values with another use, or converted to another type."""
    target = target_of({"tile": tile}, target)
    source = type_of(tile)
    dest = TileType.plain(
        source.element if dtype is None else element_of(dtype),
        source.use if use is None else use_named(use),
        source.shape,
    )
    source.require_supported(target)
    dest.require_supported(target)
    if not backend_of(target).copies_between_lanes(profile_of(target)):
        _require_same_lanes(source, dest, target)
    result = TileBuffer(dest, target)
    copy_kernel(dest, source, target).run(result, TileBuffer.holding(tile, target))
    return result.read()


def _require_same_lanes(source: TileType, dest: TileType, target: Target) -> None:
    """DPC++ copies what each lane holds, and never moves an element to another lane."""
    if source.use == dest.use:
        is_same = source.use == Use.ACCUMULATOR or source.element.size == dest.element.size
    else:
        is_same = source.shape[1] == profile_of(target).sub_group_size  # a column for each lane
    if not is_same:
        raise DeviceError(
            f"the tiles ({source}) and ({dest}) may be spread differently over {target.arch}'s "
            "lanes, and DPC++'s copy would then mix up their elements. Store the tile and load it "
            'again, or use Target(backend="portable").'
        )
