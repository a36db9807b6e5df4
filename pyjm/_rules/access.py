"""One load or store, as the rules see it."""

from dataclasses import dataclass
from typing import NamedTuple

from pyjm import _cxx_rules
from pyjm._hardware.elements import Element, to_storage
from pyjm._hardware.profiles import Profile
from pyjm._hardware.vocabulary import Kind, Layout, Use


class Evaluation(NamedTuple):
    broken: list[str]  # the names of rules
    unchecked: list[str]  # the rules that apply, but lack an input
    line_offset: int  # where the tile starts within its 64-byte line


@dataclass(frozen=True)
class Access:
    """A call's arguments as C++ takes them: in elements and storage coordinates."""

    profile: Profile
    element: Element
    stride: int
    address: int = 0  # bytes
    layout: Layout | str = Layout.ROW_MAJOR
    checked: bool = False
    use: Use | str | None = None
    shape: tuple[int, int] | None = None  # logical
    row_index: int | None = None
    col_index: int | None = None
    height: int | None = None
    width: int | None = None
    capacity: int | None = None  # elements from the pointer to the end of its allocation
    logical: bool = False  # the caller gave logical coordinates, so findings must use them too
    kind: Kind | str | None = None  # load or store; only the compiler's gaps tell them apart
    sub_group_size: int | None = None  # the profile's own by default

    @property
    def stored_shape(self) -> tuple[int, int] | None:
        return self.shape and to_storage(*self.shape, self.layout, self.element)

    def evaluate(self) -> Evaluation:
        """Asks `evaluate` in sycl_src/include/pyjm/rules/access.hpp, where the rules are."""
        answer = _cxx_rules.evaluate(
            self.profile.name,
            self.element.name,
            self.stride,
            self.address,
            self.layout,
            self.checked,
            self.use,
            self.shape,
            self.row_index,
            self.col_index,
            self.height,
            self.width,
            self.capacity,
        )
        return Evaluation(*answer)
