"""The five tile calls. Each takes the arguments of the Python function of the same name."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyjm._arguments import flag
from pyjm._arrays.scalars import scalar
from pyjm._hardware.elements import cxx_layout, element_of, layout_named, tile_shape, use_named
from pyjm._hardware.vocabulary import Form, Kind, Layout, Use
from pyjm._jit.compiler import arrays, elementwise, scalars, tiles
from pyjm._jit.compiler.elementwise import require_tile
from pyjm._jit.compiler.values import Array, Scalar, Tile, Value, constant
from pyjm._jit.compiler.writer import Writer
from pyjm._jit.tile_kind import TileKind, is_mask, is_real, require_supported
from pyjm._rules.access import Access
from pyjm._tiles.compute import judged_mad
from pyjm._tiles.tile_type import TileType
from pyjm._wording import shown


@dataclass(frozen=True)
class Destination:
    """What a call's result is about to be assigned to."""

    name: str = "value"
    variable: Value = None  # the name's present value

    def joint_matrix(self, code: Writer, tile_type: TileType) -> Tile:
        if isinstance(self.variable, Tile) and self.variable.tile_type == tile_type:
            return self.variable
        return replace(tiles.declare_joint_matrix(code, self.name, tile_type), is_unnamed=True)


@dataclass(frozen=True)
class _Memory:
    """Where a load or a store goes."""

    array: Array
    layout: Layout
    arguments: str  # the surface and the indices, in C++
    is_checked: bool
    is_fallback: bool

    @classmethod
    def of(cls, name: str, array: Value, given: dict[str, Any]) -> "_Memory":
        if not isinstance(array, Array) or array.type.ndim > 2:
            raise TypeError(
                f"{name} must be a matrix or a 1-D buffer, not {shown(array)}. Take one matrix of "
                "an argument, as in x[i]."
            )
        is_checked = flag("checked", constant("checked", given["checked"]))
        is_fallback = flag("fallback", constant("fallback", given["fallback"]))
        if not is_checked and (given["height"], given["width"]) != (None, None):
            raise ValueError("height and width belong to the checked form. Pass checked=True.")
        if array.type.ndim == 1:
            layout, surface = _buffer(name, array, given, is_checked)
        else:
            layout, surface = _matrix(name, array, given, is_fallback)
        indices = [scalars.index(each, given[each]) for each in ("row_index", "col_index")]
        return cls(array, layout, ", ".join([surface, *indices]), is_checked, is_fallback)

    def tile_type(self, code: Writer, kind: Kind, plain: TileType) -> TileType:
        """The type of the joint_matrix that makes this access."""
        if plain.element.dtype.type is not self.array.type.number:
            raise TypeError(
                f"the memory is {self.array}, but the tile is {plain.element.name}, and an access "
                "converts nothing. Convert the tile with .astype."
            )
        stored = replace(plain, layout=self.layout)
        require_supported(stored, code.profile, checked=self.is_checked and not self.is_fallback)
        if not self.is_fallback:
            form = Form.CHECKED if self.is_checked else Form.OFFSET
            code.require_buildable(tiles.operation(code, kind, stored, form))
        return plain if plain.use == Use.ACCUMULATOR else stored

    def write_call(self, code: Writer, kind: Kind, tile: Tile) -> None:
        if self.is_fallback:
            checked = f"/*checked=*/{str(self.is_checked).lower()}"
            call = f"{kind}_fallback({tile.code}, {self.arguments}, {checked});"
        else:
            suffix = "_checked" if self.is_checked else ""
            call = f"joint_matrix_{kind}{suffix}({tile.code}, {self.arguments});"
        access = _access(code, tile.kind, self.is_checked)
        access = replace(access, layout=self.layout, logical=self.array.type.ndim == 2)
        code.line(call, access, sets=tile.code if kind == Kind.LOAD else None)


def _access(code: Writer, kind: TileKind, is_checked: bool) -> Access:
    """For the wording of findings. The device supplies the stride, the address and the window."""
    element = element_of(np.uint8 if kind.number is np.bool_ else kind.number)
    return Access(code.profile, element, 0, checked=is_checked, use=kind.use, shape=kind.extent)


def _buffer(name: str, array: Array, given: dict[str, Any], is_checked: bool) -> tuple[Layout, str]:
    needed = ("stride", "height", "width") if is_checked else ("stride",)
    if any(given[each] is None for each in needed):
        raise ValueError(f"{name} is a 1-D buffer, so the call needs {'=, '.join(needed)}=.")
    layout = layout_named(constant("layout", given["layout"] or Layout.ROW_MAJOR))
    stride, *extent = (scalars.index(each, given[each]) for each in needed)
    surface = f"strided<{cxx_layout(layout).removeprefix('pyjm::')}>({array.code}, {stride})"
    return layout, f"{surface}.within({', '.join(extent)})" if extent else surface


def _matrix(
    name: str, array: Array, given: dict[str, Any], is_fallback: bool
) -> tuple[Layout, str]:
    if given["stride"] is not None or given["layout"] is not None:
        raise ValueError(
            f"{name} is a matrix, which has a stride and a layout of its own. Leave them out, or "
            "pass a 1-D buffer."
        )
    layout = Layout.PACKED if array.type.is_packed else Layout.ROW_MAJOR
    if array.type.unit_axis == 0 and not is_fallback:
        layout = Layout.COL_MAJOR
    surface = f"{layout}({array.code})"
    if (given["height"], given["width"]) == (None, None):
        return layout, surface
    extent = (
        scalars.index(each, whole if given[each] is None else given[each])
        for each, whole in zip(("height", "width"), arrays.shape(array), strict=True)
    )
    return layout, f"{surface}.within({', '.join(extent)})"


def _plain_type(use: Value, shape: Value, dtype: Value) -> TileType:
    return TileType.plain(
        element_of(constant("dtype", dtype)),
        use_named(constant("use", use)),
        tile_shape(constant("a tile's shape", shape)),
    )


def load(
    code: Writer, to: Destination, src: Value, use: Value, shape: Value, dtype: Value, **given: Any
) -> Tile:
    memory = _Memory.of("src", src, given)
    number = memory.array.type.number
    is_matrix_fallback = memory.is_fallback and src.type.ndim == 2 and dtype is None
    if is_matrix_fallback and is_mask(number, use_named(constant("use", use))):
        like = _plain_type(use, shape, np.float32)
        require_supported(like, code.profile)
        kind = replace(TileKind.of(like), number=number)
    else:
        if number is np.bool_:
            raise TypeError('a boolean mask loads only with use="accumulator" and fallback=True.')
        plain = _plain_type(use, shape, number if dtype is None else dtype)
        tile_type = memory.tile_type(code, Kind.LOAD, plain)
        kind = TileKind.of(tile_type)
    if memory.is_fallback:
        result = replace(tiles.declare_values(code, to.name, kind), is_unnamed=True)
    else:
        result = to.joint_matrix(code, tile_type)
    memory.write_call(code, Kind.LOAD, result)
    return result


def store(code: Writer, _: Destination, tile: Value, dest: Value, **given: Any) -> None:
    plain = require_tile("joint_matrix_store", tile).kind.tile_type(code.profile)
    memory = _Memory.of("dest", dest, given)
    tile_type = memory.tile_type(code, Kind.STORE, plain)
    code.written |= memory.array.arguments
    if memory.is_fallback:
        memory.write_call(code, Kind.STORE, tiles.as_values(code, tile))
    else:
        memory.write_call(code, Kind.STORE, tiles.as_joint_matrix(code, tile, tile_type))


def fill(
    code: Writer,
    to: Destination,
    value: Value,
    use: Value,
    shape: Value,
    dtype: Value,
    **given: Any,
) -> Tile:
    tile_type = _plain_type(use, shape, dtype)
    is_checked = (given["height"], given["width"]) != (None, None)
    require_supported(tile_type, code.profile, checked=is_checked)
    number = tile_type.element.dtype.type
    if not isinstance(value, Scalar):
        value = scalar("value", value, tile_type.element.dtype)[()]
    elif is_real(value.number) and not is_real(number):
        raise TypeError(f"value is {value}, and the tile holds integers. Convert it with int().")
    element = elementwise.element(code, value, number).code
    result = to.joint_matrix(code, tile_type)
    if not is_checked:
        code.line(
            f"joint_matrix_fill(this_sub_group(), {result.code}, {element});", sets=result.code
        )
        return result
    window = [
        "rules::max_extent" if given[each] is None else scalars.index(each, given[each])
        for each in ("height", "width", "row_index", "col_index")
    ]
    call = f"joint_matrix_fill_checked({result.code}, {element}, {', '.join(window)});"
    code.line(call, _access(code, result.kind, is_checked=True), sets=result.code)
    return result


def mad(code: Writer, to: Destination, a: Value, b: Value, c: Value, dtype: Value) -> Tile:
    kinds = [require_tile("joint_matrix_mad", each).kind for each in (a, b, c)]
    a_type, b_type, c_type = (kind.tile_type(code.profile) for kind in kinds)
    d_type, operation = judged_mad(a_type, b_type, c_type, constant("dtype", dtype), code.profile)
    code.require_buildable(operation)
    operands = ", ".join(tiles.as_joint_matrix(code, each).code for each in (a, b, c))
    result = to.joint_matrix(code, d_type)
    code.line(f"joint_matrix_mad(this_sub_group(), {result.code}, {operands});", sets=result.code)
    return result


def copy(code: Writer, to: Destination, tile: Value, use: Value, dtype: Value) -> Tile:
    """Through plain variables, since DPC++'s own copy never moves an element between lanes."""
    source = require_tile("joint_matrix_copy", tile).kind.tile_type(code.profile)
    dest = _plain_type(
        use or source.use, source.shape, source.element.name if dtype is None else dtype
    )
    require_supported(dest, code.profile)
    kind = TileKind.of(dest)
    converted = tiles.from_element(kind, elementwise.element(code, tile, kind.number))
    result = to.joint_matrix(code, dest)
    tiles.store(code, result, converted)
    return result
