"""The constants that fit the one matmul source to a target, and the source that they give."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from pyjm._compiler.source import LARGE_REGISTERS, Source, kernel_source
from pyjm._hardware.elements import ELEMENTS, cxx_layout
from pyjm._hardware.profiles import Profile

# 255 * 255 * 256 is below 2^24, so this many products of 8-bit integers sum exactly as floats.
CHUNK_DEPTH = 256
CACHE_LINE = 64  # bytes


class ProductTypes(NamedTuple):
    """Element names. `a` and `b` are tf32 where float32 is to be rounded."""

    a: str
    b: str
    math: str  # in which scale and bias apply
    out: str
    bias: str | None = None
    has_mask: bool = False
    has_wide_total: bool = False  # the int32 sums of the chunks of K are added up in 64 bits

    @property
    def sum(self) -> str:
        return "int32" if ELEMENTS[self.a].size == 1 else "fp32"


@dataclass(frozen=True)
class Tuning:
    backend: str
    operands: tuple[str, str, str]  # the tiles' types: A, B and accumulator
    tile: tuple[int, int, int]  # M, N, K
    tiles: tuple[int, int, int]  # in a register block, and in one pass along K
    lanes: int
    packs_b: bool = False
    sub_groups: tuple[int, int] | None = None  # of a work-group that loads its operands directly

    @property
    def is_direct(self) -> bool:
        return self.sub_groups is not None

    @property
    def block(self) -> tuple[int, int, int]:
        (m, n, k), (tiles_m, tiles_n, tiles_k) = self.tile, self.tiles
        return m * tiles_m, n * tiles_n, k * tiles_k

    @property
    def staged_a_stride(self) -> int:
        # One line more than a chunk, so that the rows do not compete for the same cache sets.
        return CHUNK_DEPTH + CACHE_LINE // ELEMENTS[self.operands[0]].size


def portable_tuning(vector_width: int) -> Tuning:
    """Every operand type is exact as a float, and a float FMA is what any device does best.

    Six rows of 16 take 12 of AVX2's 16 registers. Four such tiles take 24 of AVX-512's 32. With so
    few to spare, an unrelated edit of the kernel can make the loop spill: benchmark after each.
    """
    across = 4 if vector_width >= 16 else 1
    return Tuning("portable", ("fp32", "fp32", "fp32"), (6, 16, 16), (1, across, 1), 16)


def engine_tuning(profile: Profile, types: ProductTypes, backend: str = "native") -> Tuning | None:
    """The staged tuning for a profile's own tiles, if it has any for these types."""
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


def direct_tuning(staged: Tuning, packs_b: bool) -> Tuning:
    """For PVC. 4×4 accumulators fill half of the large register file, and a pass reads 64 bytes."""
    return replace(staged, tiles=(4, 4, 2), packs_b=packs_b, sub_groups=(4, 4))


@lru_cache(maxsize=256)
def matmul_source(tuning: Tuning, types: ProductTypes, arch: str, checks: bool = False) -> Source:
    def cxx(name: str) -> str:
        return ELEMENTS[name].cxx

    def stored(name: str) -> str:
        return f"storage_t<{cxx(name)}>"

    (m, n, k), (tiles_m, tiles_n, tiles_k) = tuning.tile, tuning.tiles
    if tuning.sub_groups:
        down, across = tuning.sub_groups
        extra = f"sub_groups_down = {down}, sub_groups_across = {across}, prefetch_passes = 3"
        header, rest, call = "direct", "kernels::index rest", "multiply_direct"
    else:
        extra = f"staged_a_stride = {tuning.staged_a_stride}"
        header, rest, call = "staged", "kernels::staging_area rest", "multiply_staged"
    b_layout = cxx_layout("packed" if tuning.packs_b else "row_major")
    body = f"""
using namespace pyjm;
struct tuning {{
  using a = {cxx(tuning.operands[0])};
  using b = {cxx(tuning.operands[1])};
  using accumulator = {cxx(tuning.operands[2])};
  static constexpr layout b_layout = {b_layout};
  static constexpr kernels::index m = {m}, n = {n}, k = {k};
  static constexpr kernels::index tiles_m = {tiles_m}, tiles_n = {tiles_n}, tiles_k = {tiles_k};
  static constexpr kernels::index {extra};
}};
struct types {{
  using a = {stored(types.a)};
  using b = {stored(types.b)};
  using sum = {cxx(types.sum)};
  using math = {cxx(types.math)};
  using bias = {cxx(types.bias or types.math)};
  using out = {cxx(types.out)};
  static constexpr bool has_bias = {int(types.bias is not None)}, has_mask = {int(types.has_mask)};
  static constexpr bool has_wide_total = {int(types.has_wide_total)};
  static constexpr bool rounds_to_tf32 = {int(types.a == "tf32")};
}};
PYJM_KERNEL(1) matmul(kernels::product<types> p, {rest}) {{ kernels::{call}<tuning>(p, rest); }}
"""
    source = kernel_source(
        body,
        arch=arch,
        backend=tuning.backend,
        includes=[f"matmul/{header}.hpp"],
        sub_group_size=tuning.lanes,
        checks=checks,
        unroll=tuning.operands[0] == "fp32",  # the others take minutes to compile unrolled
    )
    if tuning.is_direct and tuning.backend == "native":
        return replace(source, device_options=(LARGE_REGISTERS,))
    return source
