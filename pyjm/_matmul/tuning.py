"""The constants that fit the tile code's main loop to a device."""

from dataclasses import dataclass

from pyjm._devices.backends import NATIVE, PORTABLE, Backend
from pyjm._hardware.elements import ELEMENTS
from pyjm._hardware.profiles import Profile
from pyjm._matmul.product import ProductTypes


@dataclass(frozen=True)
class Tuning:
    """matmul/registers.hpp asserts what these must be."""

    backend: Backend
    operands: tuple[str, str, str]  # the tiles' types: A, B and accumulator
    tile: tuple[int, int, int]  # M, N, K
    tiles: tuple[int, int, int]  # in a register block, and in one pass along K
    lanes: int
    packs_b: bool = False

    @property
    def block(self) -> tuple[int, int, int]:
        (m, n, k), (tiles_m, tiles_n, tiles_k) = self.tile, self.tiles
        return m * tiles_m, n * tiles_n, k * tiles_k

    @property
    def multiplies_floats(self) -> bool:
        """Whether the tiles hold floats, which no matrix engine takes."""
        return self.operands[0] == "fp32"


def portable_tuning(vector_width: int) -> Tuning:
    """Every operand type is exact as a float, and a float FMA is what any device does best.

    Six rows of 16 take 12 of AVX2's 16 registers. Four such tiles take 24 of AVX-512's 32. With so
    few to spare, an unrelated edit of the kernel can make the loop spill: benchmark after each.
    """
    across = 4 if vector_width >= 16 else 1
    return Tuning(PORTABLE, ("fp32", "fp32", "fp32"), (6, 16, 16), (1, across, 1), 16)


def engine_tuning(
    profile: Profile, types: ProductTypes, backend: Backend = NATIVE
) -> Tuning | None:
    """The tuning for a profile's own tiles, if it has any for these types."""
    for row in profile.combinations:
        if (row.a, row.b, row.c, row.d) == (types.a, types.b, types.sum, types.sum):
            if not row.m.is_maximum:
                continue  # not a base tile
            return Tuning(
                backend,
                (types.a, types.b, types.sum),
                (row.m.size, row.n.size, row.k.size),
                (2, 2, 1),  # with two tiles each of A and B, these are AMX's eight registers
                profile.sub_group_size,
                packs_b=ELEMENTS[types.b].per_word > 1,
            )
    return None
