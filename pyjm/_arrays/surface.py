"""An array as the memory of a tile access: its layout, stride and address."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from pyjm._arrays.interop import locate
from pyjm._arrays.origin import origin_of
from pyjm._arrays.packed import Packed
from pyjm._arrays.view import View, view_of_host
from pyjm._hardware.elements import Element, element_of, to_storage
from pyjm._hardware.profiles import Profile
from pyjm._hardware.vocabulary import Layout
from pyjm._rules import wording
from pyjm._rules.access import Access
from pyjm._rules.judge import judge
from pyjm._rules.verdict import Finding, Verdict, verdict_of


@dataclass(frozen=True)
class Surface:
    name: str
    view: View  # a matrix or a batch of them in storage order, or a 1-D buffer
    layout: Layout
    address: int  # of the first element, as the rules see it
    logical_shape: tuple[int, ...]
    host: NDArray[Any] | None  # like `view`, and exact even where its strides are not whole

    @property
    def stride(self) -> int:
        rows, cols = self.view.shape[-2:]
        # NumPy gives a single row any stride, even 0.
        return self.view.strides[-2] if rows > 1 else max(self.view.strides[-2], cols)

    @property
    def byte_strides(self) -> Sequence[int]:
        if self.host is not None:
            return self.host.strides
        return [stride * self.view.dtype.itemsize for stride in self.view.strides]

    def unit_stride_error(self) -> Finding | None:
        """Why no stride describes this array, if none does."""
        size, steps = self.view.dtype.itemsize, self.byte_strides
        if self.view.size == 0:
            return None
        has_contiguous_rows = steps[-1] == size or self.view.shape[-1] == 1
        if has_contiguous_rows and steps[-2:][0] % size == 0:
            return None
        return wording.no_unit_stride(self.name, steps, size)

    def access(
        self, profile: Profile, element: Element, row: int | None, col: int | None
    ) -> Access:
        """An access to this matrix at a logical position."""
        stored = to_storage(row or 0, col or 0, self.layout, element)
        # A stored index is unknown if the logical index that it comes from is.
        known = (col, row) if self.layout == Layout.COL_MAJOR else (row, col)
        if self.layout == Layout.PACKED and row is not None:
            known = (row, row)  # the row alone decides where in a word the tile starts
        return Access(
            profile,
            element,
            self.stride,
            self.address,
            self.layout,
            row_index=None if known[0] is None else stored[0],
            col_index=None if known[1] is None else stored[1],
            height=self.view.shape[-2],
            width=self.view.shape[-1],
            logical=True,
        )

    def judge(self, access: Access) -> Verdict:
        if not (error := self.unit_stride_error()):
            return judge(access)
        rest = judge(access)
        kept = (f for f in rest.errors if not f.rule.startswith("stride-"))
        return verdict_of([error, *kept], rest.unchecked)

    def transposed(self, layout: Layout) -> "Surface":
        host = None if self.host is None else self.host.mT
        view = self.view.transposed([*range(self.view.ndim - 2), -1, -2])
        return replace(self, view=view, layout=layout, host=host)


def surface_of(array: object, name: str) -> Surface:
    found = locate(array.storage if isinstance(array, Packed) else array, name)
    host = None if isinstance(found, View) else found
    view = found if isinstance(found, View) else view_of_host(found)
    if not view.dtype.isnative:
        raise TypeError(
            f"{name} has dtype {view.dtype}, whose bytes a device reads in the wrong order. Pass "
            f"{name}.astype('{view.dtype.name}')."
        )
    element_of(view.dtype)
    address = view.pointer if host is None else view.pointer - origin_of(host)
    if isinstance(array, Packed):
        return Surface(name, view, Layout.PACKED, address, array.shape, host)
    return _in_storage_order(Surface(name, view, Layout.ROW_MAJOR, address, view.shape, host))


def surface_without_memory(
    name: str, dtype: object, shape: Sequence[int], strides: Sequence[int], offset: int
) -> Surface:
    """For judging only. The array starts `offset` elements into an aligned allocation."""
    element = element_of(dtype)
    view = View(0, tuple(shape), tuple(strides), element.dtype, owner=None)
    address = offset * element.size
    return _in_storage_order(Surface(name, view, Layout.ROW_MAJOR, address, view.shape, None))


def _in_storage_order(surface: Surface) -> Surface:
    strides = surface.view.strides
    if len(strides) >= 2 and strides[-2] == 1 and strides[-1] != 1:
        return surface.transposed(Layout.COL_MAJOR)
    return surface
