"""Reading the assembly that Intel's graphics compiler dumps."""

import re
from dataclasses import replace

from pyjm._compiler.isa.code import Instruction, KernelCode, summarise

_BLOCK = re.compile(r"// B(\d+): .*Succs:\{(.*)\}")
_INSTRUCTION = re.compile(r"(?:\(\S+\))?\s+([a-z]\S*)\s+(.*)")
_PRIVATE_SURFACE = re.compile(r"\bb?ss\[|scratch")
_PROLOGUE = re.compile(r"(per|cross)_thread_prolog:")


def _field(mnemonic: str, rest: str) -> str | None:
    """The field of `Counts` that counts this instruction, if any does."""
    opcode, _, unit = mnemonic.partition(".")
    if opcode in ("dpas", "dpasw"):
        return "mads"
    if opcode == "load_block2d":
        return "block_prefetches" if " null" in rest.partition("[")[0] else "block_loads"
    if opcode == "store_block2d":
        return "block_stores"
    if _PRIVATE_SURFACE.search(rest):
        return None
    if opcode.startswith("send") and unit.startswith("dc"):  # an older message, named by a comment
        if " read" in rest:
            return "other_loads"
        return "other_stores" if " write" in rest else None
    direction = opcode.partition("_")[0]
    if direction not in ("load", "store"):
        return None
    memory = "local" if unit.startswith("slm") else "other"
    return f"{memory}_{direction}s"


def _number(pattern: str, text: str) -> int:
    found = re.search(pattern, text, re.MULTILINE)
    return int(found[1]) if found else 0


def read_listing(text: str, sub_group_size: int | None = None) -> KernelCode:
    name = re.search(r"^//\.kernel (\S+)", text, re.MULTILINE)
    lines = [line.rstrip() for line in text.splitlines() if not line.startswith("//.declare")]
    successors: dict[int, list[int]] = {}
    instructions = []
    block, in_prologue = 0, False  # the prologue only loads the kernel's arguments
    for line in lines:
        if header := _BLOCK.match(line):
            block, in_prologue = int(header[1]), False
            successors[block] = [int(number) for number in re.findall(r"B(\d+)", header[2])]
        elif _PROLOGUE.search(line):
            in_prologue = True
        elif (parts := _INSTRUCTION.match(line)) and not in_prologue:
            mnemonic, rest = parts.groups()
            if field := _field(mnemonic, rest):
                instructions.append(Instruction(block, field, mnemonic))
    return replace(
        summarise(name[1] if name else "", "\n".join(lines), instructions, successors or {0: []}),
        sub_group_size=sub_group_size,
        registers=_number(r"numGRF=(\d+)", text),
        spill_bytes=_number(r"^//\.spill size (\d+)", text),
        private_bytes=_number(r"^//\.private memory size (\d+)", text),
    )
