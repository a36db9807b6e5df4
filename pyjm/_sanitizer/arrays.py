"""A kernel's array argument as the checks know it: where its elements lie, and in what layout."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyjm import _cxx_rules
from pyjm._hardware.vocabulary import Layout

GEOMETRY = np.dtype(_cxx_rules.log_layout())["arrays"].base

_AXIS_COUNT = GEOMETRY["row_strides"].shape[0]
_LAYOUT_CODES = {name: code for code, name in _cxx_rules.LAYOUT_BY_CODE.items()}


@dataclass(frozen=True)
class ListedArray:
    name: str
    shape: tuple[int, ...]  # of its memory, if it is packed
    byte_strides: tuple[int, ...]
    itemsize: int
    is_packed: bool

    @cached_property
    def reach(self) -> tuple[int, int]:
        """From the first element, the bytes to the lowest one and to the end of the highest."""
        ends = [(n - 1) * step for n, step in zip(self.shape, self.byte_strides, strict=True)]
        return sum(min(end, 0) for end in ends), sum(max(end, 0) for end in ends) + self.itemsize

    @property
    def layout(self) -> Layout:
        if self.is_packed:
            return Layout.PACKED
        if len(self.shape) >= 2 and min(self.shape[-2:]) > 1:
            row_step, col_step = self.byte_strides[-2:]
            if row_step == self.itemsize < abs(col_step):
                return Layout.COL_MAJOR
        return Layout.ROW_MAJOR

    @property
    def row_strides(self) -> list[int]:
        """In bytes and descending, of the axes along which elements do not lie side by side."""
        return [step for step, _ in reversed(self._axes) if step != self.itemsize]

    @cached_property
    def geometry(self) -> NDArray[Any]:
        """The `array_geometry` of <pyjm/checks/log.hpp>, which is all zeros for flat memory."""
        geometry = np.zeros((), GEOMETRY)
        strides = self.row_strides
        if not (strides or self.is_packed) or len(strides) > _AXIS_COUNT or self._overlaps_itself:
            return geometry
        run = self.itemsize
        outer: list[tuple[int, int]] = []
        for step, length in self._axes:
            if step == run:
                run *= length
            elif outer and step == outer[0][0] * outer[0][1]:  # it only continues that axis
                outer[0] = (outer[0][0], outer[0][1] * length)
            else:
                outer.insert(0, (step, length))
        geometry["element_bytes"], geometry["run_bytes"] = self.itemsize, run
        geometry["layout"] = _LAYOUT_CODES[self.layout]
        geometry["row_strides"][: len(strides)] = strides
        geometry["run_strides"][: len(outer)] = [step for step, _ in outer]
        geometry["run_counts"][: len(outer)] = [length for _, length in outer]
        return geometry

    @cached_property
    def _axes(self) -> list[tuple[int, int]]:
        """The step and the length of each axis that leads to other memory, shortest step first."""
        axes = zip(map(abs, self.byte_strides), self.shape, strict=True)
        return sorted((step, length) for step, length in axes if step and length > 1)

    @property
    def _overlaps_itself(self) -> bool:
        span = self.itemsize
        for step, length in self._axes:
            if step < span:
                return True
            span += (length - 1) * step
        return False


# A kernel is called again and again with arrays of one shape.
listed_array = lru_cache(maxsize=1024)(ListedArray)
