"""A kernel's machine code, and the instructions in it that decide its speed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyjm._compiler.isa.loops import innermost_loops


@dataclass(frozen=True)
class Counts:
    """Instructions in the listing, not in a run. For AMX, only the first three are counted."""

    mads: int = 0  # dpas, or AMX's tdp*
    block_loads: int = 0  # 2D block messages, or AMX's tileloadd
    block_stores: int = 0
    block_prefetches: int = 0
    other_loads: int = 0  # global memory by rows or by elements, whether for a tile or not
    other_stores: int = 0
    local_loads: int = 0
    local_stores: int = 0


@dataclass(frozen=True)
class KernelCode:
    name: str
    listing: str
    total: Counts
    main_loop: Counts | None  # the innermost loop with the most mads
    mad_instructions: tuple[str, ...]  # their mnemonics
    # The graphics compiler alone reports these. All are for one sub-group's hardware thread.
    sub_group_size: int | None = None
    registers: int | None = None
    spill_bytes: int | None = None
    private_bytes: int | None = None  # arrays and tiles that never reached a register


class Instruction(NamedTuple):
    block: int
    field: str  # of Counts
    mnemonic: str


def _count(instructions: Iterable[Instruction]) -> Counts:
    return Counts(**Counter(instruction.field for instruction in instructions))


def summarise(
    name: str,
    listing: str,
    instructions: Sequence[Instruction],
    successors: Mapping[int, Sequence[int]],
) -> KernelCode:
    mads = [instruction for instruction in instructions if instruction.field == "mads"]
    loops = [
        _count(instruction for instruction in instructions if instruction.block in loop)
        for loop in innermost_loops(successors, around={mad.block for mad in mads})
    ]
    return KernelCode(
        name,
        listing,
        total=_count(instructions),
        main_loop=max(loops, key=lambda counts: counts.mads, default=None),
        mad_instructions=tuple(sorted({mad.mnemonic for mad in mads})),
    )
