"""A tile under `interpret=True`. Its arithmetic is NumPy's, in the types that a kernel uses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike, NDArray

from pyjm._arguments import flag
from pyjm._jit.promotion import REDUCTIONS, common_number, reduction_types, ufunc_types
from pyjm._jit.tile_kind import Number, TileKind, broadcast, is_real, tile_number
from pyjm._wording import shown


class InterpretedTile(NDArrayOperatorsMixin):
    def __init__(self, kind: TileKind, elements: Any) -> None:
        self.kind = kind
        self.elements: NDArray[Any] = np.broadcast_to(elements, kind.extent)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.kind.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.elements.dtype

    @property
    def use(self) -> str:
        return str(self.kind.use)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.elements.reshape(self.shape), dtype)

    def __repr__(self) -> str:
        return f"{self.kind}:\n{np.asarray(self)}"

    def __bool__(self) -> bool:
        raise TypeError(f"{self.kind} is neither true nor false. Use np.where, .any() or .all().")

    def __getitem__(self, key: object) -> "InterpretedTile":
        return InterpretedTile(self.kind.indexed(key), self.elements)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        if method != "__call__" or keywords:
            raise TypeError(f"in a kernel, np.{ufunc.__name__} takes only its operands.")
        if ufunc is np.power and type(inputs[1]) is int and inputs[1] == 2:
            ufunc, inputs = np.square, inputs[:1]
        types = ufunc_types(ufunc.__name__, _numbers(inputs))
        operands = [_converted(each, types.operands) for each in inputs]
        kind = _broadcast(inputs, types.result)
        with np.errstate(all="ignore"):
            return InterpretedTile(kind, ufunc(*operands).astype(types.result))

    def __array_function__(self, function: Any, _: Any, args: Any, keywords: Any) -> Any:
        name = function.__name__
        if name in REDUCTIONS:
            return getattr(args[0], name)(*args[1:], **keywords)
        if name in _FUNCTIONS:
            return _FUNCTIONS[name](*args, **keywords)
        raise TypeError(f"a kernel has no np.{name}. To debug, call it on np.asarray(tile).")

    def astype(self, dtype: object) -> "InterpretedTile":
        number = tile_number(dtype)
        return InterpretedTile(replace(self.kind, number=number), _converted(self, number))

    def sum(self, axis: object = None, *, keepdims: bool = False) -> Any:
        return self._reduce("sum", axis, keepdims)

    def max(self, axis: object = None, *, keepdims: bool = False) -> Any:
        return self._reduce("max", axis, keepdims)

    def min(self, axis: object = None, *, keepdims: bool = False) -> Any:
        return self._reduce("min", axis, keepdims)

    def any(self, axis: object = None, *, keepdims: bool = False) -> Any:
        return self._reduce("any", axis, keepdims)

    def all(self, axis: object = None, *, keepdims: bool = False) -> Any:
        return self._reduce("all", axis, keepdims)

    def _reduce(self, name: str, axis: object, keepdims: bool) -> Any:
        types, axes = reduction_types(name, self.kind.number), self.kind.reduced_axes(axis)
        kind = replace(self.kind.reduced(axes, flag("keepdims", keepdims)), number=types.result)
        with np.errstate(all="ignore"):
            reduced = getattr(_converted(self, types.operands), name)(axes, keepdims=True)
            reduced = reduced.astype(types.result)
        return InterpretedTile(kind, reduced) if kind.axes else reduced[0, 0]


# A tile is a value, so `t += x` makes a new one and leaves any other name for it alone.
for _operator in "add sub mul truediv floordiv mod pow lshift rshift and or xor".split():  # noqa: SIM905
    setattr(InterpretedTile, f"__i{_operator}__", getattr(InterpretedTile, f"__{_operator}__"))


def coordinates_of(tile: InterpretedTile) -> tuple[InterpretedTile, InterpretedTile]:
    kind = tile.kind.coordinates()
    rows, cols = np.indices(kind.extent, np.int32)
    return InterpretedTile(kind, rows), InterpretedTile(kind, cols)


def _where(condition: Any, x: Any, y: Any) -> InterpretedTile:
    number = common_number(_numbers([x, y]))
    chosen = np.where(_converted(condition, np.bool_), _converted(x, number), _converted(y, number))
    return InterpretedTile(_broadcast([condition, x, y], number), chosen)


def _clip(a: Any, a_min: Any, a_max: Any) -> Any:
    raised = a if a_min is None else np.maximum(a, a_min)
    return raised if a_max is None else np.minimum(raised, a_max)


_FUNCTIONS: dict[str, Callable[..., Any]] = {"where": _where, "clip": _clip}


def _broadcast(operands: Sequence[Any], number: Number) -> TileKind:
    return broadcast([each.kind for each in operands if isinstance(each, InterpretedTile)], number)


def _numbers(operands: Sequence[Any]) -> list[Number]:
    return [_number_of(each) for each in operands]


def _number_of(operand: Any) -> Number:
    if isinstance(operand, InterpretedTile):
        return operand.kind.number
    if isinstance(operand, np.generic | np.ndarray) and operand.ndim == 0:
        return operand.dtype.type
    for number in (bool, int, float):
        if isinstance(operand, number):
            return number
    raise TypeError(
        f"a tile combines with tiles and numbers, not with {shown(operand)}. Load an array with "
        "pyjm.joint_matrix_load first."
    )


def _converted(operand: Any, number: Number) -> NDArray[Any]:
    is_tile = isinstance(operand, InterpretedTile)
    if number is np.bool_:
        return np.asarray(operand.elements if is_tile else operand).astype(bool)
    if is_real(number):
        with np.errstate(all="ignore"):
            return np.asarray(operand.elements if is_tile else operand, np.float32).astype(number)
    if not is_tile:
        return np.array(int(operand), number)  # NumPy refuses what does not fit
    if not is_real(operand.kind.number):
        return np.asarray(operand.elements.astype(number))
    limits = np.iinfo(number)
    with np.errstate(all="ignore"):
        whole = np.nan_to_num(operand.elements.astype(np.float64))
    return np.asarray(np.clip(whole, limits.min, limits.max).astype(number))
