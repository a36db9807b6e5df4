"""The C++ of tiles, and moving their elements between a joint_matrix and plain variables."""

from dataclasses import replace

from pyjm._hardware.elements import cxx_layout
from pyjm._hardware.operation import TileOperation
from pyjm._hardware.vocabulary import Form, Kind, Memory, Use
from pyjm._jit.compiler import scalars
from pyjm._jit.compiler.values import Held, Scalar, Tile
from pyjm._jit.compiler.writer import Writer
from pyjm._jit.tile_kind import TileKind
from pyjm._tiles.tile_type import TileType


def declare_joint_matrix(code: Writer, hint: str, tile_type: TileType) -> Tile:
    rows, cols = tile_type.shape
    parameters = [tile_type.element.cxx, f"use::{tile_type.use}", str(rows), str(cols)]
    if tile_type.use != Use.ACCUMULATOR:
        parameters.append(cxx_layout(tile_type.layout))
    name = code.declare(f"tile<{', '.join(parameters).replace('pyjm::', '')}>", hint)
    code.largest_tile = max(code.largest_tile, rows * cols)
    return Tile(TileKind.of(tile_type), Held.JOINT_MATRIX, name, tile_type)


def declare_values(code: Writer, hint: str, kind: TileKind) -> Tile:
    element = scalars.cxx_type(kind.number, is_element=True)
    name = code.declare(f"values<{element}, {kind.extent[0]}, {kind.extent[1]}>", hint)
    code.largest_tile = max(code.largest_tile, kind.extent[0] * kind.extent[1])
    return Tile(kind, Held.VALUES, name)


def operation(
    code: Writer, kind: Kind, tile_type: TileType, form: Form, memory: Memory = Memory.GLOBAL
) -> TileOperation:
    element, (rows, cols) = tile_type.element.name, tile_type.shape
    lanes = code.profile.sub_group_size
    return TileOperation(
        kind, element, tile_type.use, rows, cols, tile_type.layout, form, memory, lanes
    )


def _route(code: Writer, tile_type: TileType, access: Kind) -> str:
    """How elements get into or out of such a tile. See <jit/tiles.hpp>."""
    has_paired_columns = tile_type.use == Use.A and tile_type.element.size == 1
    has_known_lanes = code.profile.has_block_io or not code.backend.uses_matrix_engine
    has_a_column_a_lane = tile_type.shape[1] == code.profile.sub_group_size
    if has_a_column_a_lane and has_known_lanes and not has_paired_columns:
        return "in_registers"
    code.require_buildable(operation(code, access, tile_type, Form.REGULAR, Memory.LOCAL))
    return "through_memory"


def as_values(code: Writer, tile: Tile) -> Tile:
    if tile.held == Held.VALUES:
        return tile
    if tile.tile_type is None:
        variable = declare_values(code, "values", tile.kind)
        store(code, variable, tile)
        return variable
    name = code.name(f"{tile.code} values")
    code.line(
        f"const auto {name} = unpack_{_route(code, tile.tile_type, Kind.STORE)}({tile.code});"
    )
    return Tile(tile.kind, Held.VALUES, name)


def element_of(code: Writer, tile: Tile) -> Scalar:
    """The element in the slot `at`."""
    if tile.held == Held.NOWHERE:
        return Scalar(tile.kind.number, tile.code, tile.is_compound, is_element=True)
    return Scalar(tile.kind.number, f"{as_values(code, tile).code}[at]", is_element=True)


def from_element(kind: TileKind, element: Scalar) -> Tile:
    kind = replace(kind, number=element.number)
    return Tile(kind, Held.NOWHERE, element.code, is_compound=element.is_compound)


def as_joint_matrix(code: Writer, tile: Tile, tile_type: TileType | None = None) -> Tile:
    """Of `tile_type` if one is given, or else in any layout."""
    if tile.tile_type is not None and tile_type in (None, tile.tile_type):
        return tile
    variable = declare_joint_matrix(code, "tile", tile_type or tile.kind.tile_type(code.profile))
    store(code, variable, tile)
    return variable


def store(code: Writer, variable: Tile, tile: Tile) -> None:
    """The two have the same kind."""
    if variable.tile_type is not None and variable.tile_type == tile.tile_type:
        code.line(f"assign({variable.code}, {tile.code});", sets=variable.code)
        return
    function = f"[&](slot at) {{ return {element_of(code, tile).code}; }}"
    if variable.tile_type is None:
        code.line(f"{variable.code}.set({function});", sets=variable.code)
    else:
        route = _route(code, variable.tile_type, Kind.LOAD)
        code.line(f"set_{route}({variable.code}, {function});", sets=variable.code)
