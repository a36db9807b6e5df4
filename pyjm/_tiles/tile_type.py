"""The template arguments of a joint_matrix."""

from dataclasses import dataclass

from pyjm._devices.target import Target, profile_of
from pyjm._hardware.elements import Element, cxx_layout
from pyjm._hardware.operation import TileOperation
from pyjm._hardware.vocabulary import Form, Kind, Layout, Memory, Use
from pyjm._rules.access import Access
from pyjm._rules.judge import require_rule
from pyjm._rules.wording import Rule


@dataclass(frozen=True)
class TileType:
    element: Element
    use: Use
    shape: tuple[int, int]
    layout: Layout

    @classmethod
    def plain(cls, element: Element, use: Use, shape: tuple[int, int]) -> "TileType":
        """In the layout that the hardware handles best, for calls that name none."""
        packs = use == Use.B and element.per_word > 1 and shape[0] % element.per_word == 0
        return cls(element, use, shape, Layout.PACKED if packs else Layout.ROW_MAJOR)

    def __str__(self) -> str:
        return f"{self.use} {self.shape[0]}×{self.shape[1]} {self.element.name}"

    @property
    def cxx(self) -> str:
        (rows, cols), layout = self.shape, cxx_layout(self.layout)
        return f"tile_call<{self.element.cxx}, use::{self.use}, {rows}, {cols}, {layout}>"

    def operation(self, kind: Kind, form: Form, target: Target) -> TileOperation:
        """A call on such a tile, for looking up the compiler's gaps."""
        rows, cols = self.shape
        return TileOperation(
            kind=kind,
            element=self.element.name,
            use=self.use,
            rows=rows,
            cols=cols,
            layout=self.layout,
            form=form,
            memory=Memory.LOCAL if form == Form.FALLBACK else Memory.GLOBAL,
            sub_group_size=profile_of(target).sub_group_size,
        )

    def require_supported(self, target: Target, checked: bool = False) -> None:
        """Raises RestrictionError unless one of the target's combinations has such a tile."""
        access = Access(
            profile_of(target), self.element, 0, use=self.use, shape=self.shape, checked=checked
        )
        require_rule(Rule.COMBINATION, access)
