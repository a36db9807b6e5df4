"""The calls that a program may make: no gap, no known fault of wrong code, and no ambiguity.

This restates pyjm's table of gaps. That table changes with the compilers, but a program must not.
"""

from dataclasses import dataclass

from ..oracle.combinations import Engine
from ..oracle.elements import FP16, TF32
from ..oracle.layouts import Tile
from ..oracle.products import Product
from ..oracle.rules import is_single_row

_ODD_ROWS = (3, 5, 6, 7)


@dataclass(frozen=True)
class Envelope:
    engine: Engine
    sub_group_size: int

    @property
    def _is_like_pvc(self) -> bool:
        return self.engine.has_block_io

    @property
    def _is_like_dg2(self) -> bool:
        return self.engine.sub_group_sizes == (8,)

    def allows_product(self, product: Product) -> bool:
        (a, _, c, d), (m, _, k) = product.types, product.shape
        if not self._is_like_pvc:
            return k % a.per_word == 0  # a packed B has whole words along K
        if a == TF32:
            return m == 8
        if self.sub_group_size == 32:
            return product.shape[1] == 16 and m <= 8 and c.size == d.size == 4
        return d.size == 4 or not 2 <= m <= 7  # so that D can be stored

    def forms(self, tile: Tile, *, is_store: bool, is_local: bool) -> list[str]:
        """Those in which the tile can be loaded or stored. There may be none."""
        if not self._allows_access(tile, is_store):
            return []
        # The indices of a column-major offset access are ambiguous.
        forms = ["regular"] if tile.layout == "col_major" else ["regular", "offset"]
        if self._is_like_pvc and not is_local and self._allows_checked_access(tile, is_store):
            forms.append("checked")
        return forms

    def _allows_access(self, tile: Tile, is_store: bool) -> bool:
        use, size = tile.use, tile.element.size
        is_narrow_accumulator = use == "accumulator" and size == 2
        if self._is_like_pvc:
            if tile.layout == "col_major":
                is_tall_enough = {"a": tile.rows == 8, "b": True, "accumulator": tile.rows <= 8}
                is_covered = tile.element != TF32 and tile.cols < 64 and not is_narrow_accumulator
                return is_covered and is_tall_enough[use]
            return not (is_store and is_narrow_accumulator and 2 <= tile.rows <= 7)
        if tile.layout != "col_major":
            return not (is_store and (use, size, tile.layout) == ("b", 1, "row_major"))
        if self._is_like_dg2:
            return use != "a" and tile.cols != 32
        return not tile.element.is_integer if use == "accumulator" else not is_store

    def _allows_checked_access(self, tile: Tile, is_store: bool) -> bool:
        if tile.rows in _ODD_ROWS:
            return False
        if not is_store:
            return True
        if is_single_row(tile) and tile.element.size == 2:
            return False  # checked-store-one-lane
        is_unpacked_b = tile.use == "b" and tile.layout == "row_major" and tile.element != TF32
        return tile.layout != "col_major" and not is_unpacked_b

    def allows_fill(self, tile: Tile, value: int) -> bool:
        """This avoids fill-half-accumulator."""
        return value == 0 or (tile.use, tile.element) != ("accumulator", FP16)

    def allows_checked_fill(self, tile: Tile) -> bool:
        """Narrower types meet the faults of the checked fill, and the window of an A is unclear."""
        is_wide_accumulator = tile.use == "accumulator" and tile.element.size == 4
        return self._is_like_pvc and is_wide_accumulator and tile.rows not in _ODD_ROWS

    def allows_coordinates(self, tile: Tile) -> bool:
        if self._is_like_dg2:
            return tile.cols != 32 if tile.use == "b" else tile.rows == 8
        if not self._is_like_pvc:
            return True
        if tile.element == TF32 or tile.cols == 64:
            return False
        if tile.use == "accumulator" and tile.element.size == 2:
            return False
        return tile.use == "b" or tile.rows in (8, 16)

    def pairs_by_position(self, one: Tile, other: Tile) -> bool:
        """Whether a work-item holds the same elements of both, which avoids pairing-by-slot."""
        if one.shape != other.shape:
            return False
        if one.use == other.use:
            return one.use == "accumulator" or one.element.size == other.element.size
        # Each lane holds one column of any tile that is as wide as the sub-group.
        return self._is_like_pvc and one.cols == self.sub_group_size
