"""One load or store, and the verdict of the C++ rules on it."""

from dataclasses import dataclass

from pyjm import _rules
from pyjm._restrictions.elements import Element, to_storage
from pyjm._restrictions.explain import explain
from pyjm._restrictions.profiles import Profile
from pyjm._restrictions.verdict import Verdict, verdict_of


@dataclass(frozen=True)
class Access:
    """A call's arguments as C++ takes them: in elements and storage coordinates."""

    profile: Profile
    element: Element
    stride: int
    address: int = 0  # bytes
    layout: str = "row_major"
    checked: bool = False
    use: str | None = None
    shape: tuple[int, int] | None = None  # logical
    row_index: int | None = None
    col_index: int | None = None
    height: int | None = None
    width: int | None = None
    capacity: int | None = None  # elements from the pointer to the end of its allocation
    logical: bool = False  # the caller gave logical coordinates, so findings must use them too

    @property
    def stored_shape(self) -> tuple[int, int] | None:
        return self.shape and to_storage(*self.shape, self.layout, self.element)


def judge(access: Access) -> Verdict:
    broken, unchecked, line_offset = _rules.evaluate(
        access.profile.name,
        access.element.name,
        access.stride,
        access.address,
        access.layout,
        access.checked,
        access.use,
        access.shape,
        access.row_index,
        access.col_index,
        access.height,
        access.width,
        access.capacity,
    )
    return verdict_of((explain(rule, access, line_offset) for rule in broken), unchecked)
