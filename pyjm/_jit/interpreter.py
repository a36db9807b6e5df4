"""`interpret=True`: the function runs as it is, once for each program, on the Python tile calls."""

import inspect
import itertools
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyjm._arrays.array import Array
from pyjm._arrays.interop import as_view
from pyjm._arrays.view import View
from pyjm._devices.target import Target, profile_of
from pyjm._hardware.elements import use_named
from pyjm._jit.interpreted_tile import InterpretedTile
from pyjm._jit.intrinsics import current_program
from pyjm._jit.tile_kind import TileKind, is_mask
from pyjm._oneapi.libraries import sycl
from pyjm._tiles.interception import interceptor
from pyjm._tiles.memory import joint_matrix_load
from pyjm._tiles.tile import Tile, make_tile, type_of

_USERS_FRAME = 3  # above the interceptor and the tile call's wrapper


class _DeviceArray(Array):
    """Its elements are read and written as a NumPy array's are."""

    def __getitem__(self, key: object) -> Any:
        part = super().__getitem__(key)
        return _DeviceArray(as_view(part)) if part.ndim else np.asarray(part)[()]

    def __setitem__(self, key: object, value: Any) -> None:
        element = as_view(super().__getitem__(key))
        if element.ndim or not element.writable:
            raise ValueError("a kernel assigns to one element at a time, of a writable array.")
        converted = np.empty(1, element.dtype)
        converted[0] = value
        sycl.copy(element.queue, element.pointer, converted.ctypes.data, converted.nbytes)

    @property
    def T(self) -> Array:
        return _DeviceArray(as_view(super().T))


def interpret(
    function: Callable[..., Any], grid: Sequence[int], arguments: dict[str, Any], target: Target
) -> None:
    """`arguments` has each array as `locate` gives it."""
    bound = inspect.signature(function, follow_wrapped=False).bind_partial()
    for name, value in arguments.items():
        bound.arguments[name] = _DeviceArray(value) if isinstance(value, View) else value
    outer_interceptor = interceptor.set(_TileCalls(target))
    outer_program = current_program.set(None)
    try:
        for program in itertools.product(*map(range, grid)):
            current_program.set(program)
            if function(*bound.args, **bound.kwargs) is not None:
                raise TypeError(
                    f"{function.__name__} returns a value, which a kernel cannot. Store it in an "
                    "array."
                )
    finally:
        current_program.reset(outer_program)
        interceptor.reset(outer_interceptor)


class _TileCalls:
    """Makes each tile call on the kernel's target, with tiles that can compute."""

    def __init__(self, target: Target) -> None:
        self._target = target

    def __call__(self, function: Callable[..., Any], args: Any, keywords: Any) -> Any:
        given = inspect.signature(function).bind(*args, **keywords).arguments
        if given.get("target") is not None:
            raise TypeError("a tile call in a kernel takes no target. Give it to the launch.")
        given = {name: self._plain(value) for name, value in given.items()}
        given["target"] = self._target
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            is_load = function is inspect.unwrap(joint_matrix_load)
            result = _load(function, given) if is_load else function(**given)
        for warning in caught:
            warnings.warn(warning.message, stacklevel=_USERS_FRAME)
        if isinstance(result, Tile):
            return InterpretedTile(TileKind.of(type_of(result)), np.asarray(result))
        return result

    def _plain(self, value: Any) -> Any:
        if not isinstance(value, InterpretedTile):
            return value
        tile_type = value.kind.tile_type(profile_of(self._target))
        return make_tile(np.asarray(value), tile_type, self._target)


def _load(function: Callable[..., Any], given: dict[str, Any]) -> Any:
    source = given["src"]
    is_matrix = isinstance(source, np.ndarray | Array) and source.ndim == 2
    has_mask_options = given.get("fallback") and given.get("dtype") is None
    if not (is_matrix and has_mask_options and is_mask(source.dtype.type, use_named(given["use"]))):
        return function(**given)
    # No tile call loads a mask. One on ones judges the arguments, and shows what lies inside.
    inside = function(**given | {"src": np.broadcast_to(np.float32(1), source.shape)})
    rows, cols = np.nonzero(np.asarray(inside))
    row, col = given.get("row_index", 0), given.get("col_index", 0)
    corner = source[row : row + inside.shape[0], col : col + inside.shape[1]]
    elements = np.zeros(inside.shape, source.dtype)
    elements[rows, cols] = np.asarray(corner)[rows, cols]
    kind = TileKind(type_of(inside).use, source.dtype.type, inside.shape)
    return InterpretedTile(kind, elements)
