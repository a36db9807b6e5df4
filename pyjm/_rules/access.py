"""One load or store, as the rules see it."""

from dataclasses import dataclass

from pyjm import _cxx_rules
from pyjm._hardware.elements import Element, to_storage
from pyjm._hardware.profiles import Profile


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

    def evaluate(self) -> tuple[list[str], list[str], int]:
        """The rules that it breaks, those that lack an input, and the tile's place in its line."""
        return _cxx_rules.evaluate(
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
