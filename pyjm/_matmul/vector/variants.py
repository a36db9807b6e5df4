"""The variants of the vector route: an instruction, and the width of its registers."""

import os
from dataclasses import dataclass
from functools import lru_cache

from pyjm._devices.loading import processor_features
from pyjm._devices.target import Target, allows_vector_code
from pyjm._hardware.elements import ELEMENTS

TILE_ROWS = 6

_REALS, _BYTES = ("bf16", "fp16", "tf32"), ("int8", "uint8")
_AVX2 = ("avx2", "fma", "f16c")
_AVX512 = (*_AVX2, "avx512f", "avx512bw", "avx512dq", "avx512vl")
# CL_CONFIG_CPU_TARGET_ARCH can make the driver compile for one of these, whatever the CPU is.
_LANES_OF_OLDER_CPUS = {"corei7": 4, "corei7-avx": 4, "core-avx2": 8}


@dataclass(frozen=True, eq=False)
class Variant:
    instruction: str  # also the name of its struct in matmul/vector/instructions.hpp
    lanes: int  # of 32 bits
    vectors: int  # in each row of the register block
    values_per_lane: int  # of each operand, that the instruction multiplies at once
    elements: tuple[str, ...]  # the operand types that it takes
    cpu_flags: tuple[str, ...]  # what it needs, as /proc/cpuinfo spells it
    is_twin: bool = False  # plain C++ stands in for the instruction, so any CPU can test the rest

    @property
    def name(self) -> str:
        return f"{'avx2' if self.lanes == 8 else 'avx512'}.{self.instruction}"

    @property
    def tile(self) -> tuple[int, int]:
        """The rows and columns of the register block."""
        return TILE_ROWS, self.vectors * self.lanes

    def parts(self, element: str) -> int:
        """How many instructions it takes to multiply a 32-bit word of such elements."""
        return ELEMENTS[element].per_word // self.values_per_lane

    def pass_words(self, element: str) -> int:
        """How many words of K a pass of the dense main loop takes.

        With under 16 mads for a word, as for tf32 on AVX2, the loop's own counting slows them down.
        """
        return 4 if TILE_ROWS * self.vectors * self.parts(element) < 16 else 1


# The fastest comes first. vpmaddwd needs a register for its products, and with 24 accumulators the
# driver spills two.
VARIANTS = (
    Variant("vdpbf16ps", 16, 4, 2, ("bf16",), (*_AVX512, "avx512_bf16")),
    Variant("vpdpbusd", 16, 4, 4, _BYTES, (*_AVX512, "avx512_vnni")),
    Variant("vfmadd231ps", 16, 4, 1, _REALS, _AVX512),
    Variant("vpmaddwd", 16, 3, 2, _BYTES, _AVX512),
    Variant("vfmadd231ps", 8, 2, 1, _REALS, _AVX2),
    Variant("vpmaddwd", 8, 2, 2, _BYTES, _AVX2),
)


def variants_on(cpu_flags: frozenset[str], widest: int, element: str) -> tuple[Variant, ...]:
    """Those that multiply `element` on such a CPU, in registers of at most `widest` lanes."""
    return tuple(
        variant
        for variant in VARIANTS
        if element in variant.elements
        and variant.lanes <= widest
        and cpu_flags.issuperset(variant.cpu_flags)
    )


@lru_cache(maxsize=256)
def variants_for(target: Target, element: str) -> tuple[Variant, ...]:
    if not allows_vector_code(target):
        return ()
    widest = _LANES_OF_OLDER_CPUS.get(os.environ.get("CL_CONFIG_CPU_TARGET_ARCH", ""), 16)
    return variants_on(frozenset(processor_features().split()), widest, element)
