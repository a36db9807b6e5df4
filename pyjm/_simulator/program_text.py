"""A decoded module, as the records that sycl_src/simulator/core/program.cpp reads.

Each line is a record: its kind, and then its fields in the order in which they are written here.
An address in code is absolute. One in data counts from its section, which the simulator allocates.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from pyjm._errors import CompileError
from pyjm._simulator.listing import Instruction, Operand, read_listing
from pyjm._simulator.zebin import CODE_PREFIX, DATA_PREFIX, Relocation, Zebin

_SECTION_SPACING = 1 << 24  # `section_spacing` in instruction.hpp
_ABSOLUTE = "absolute"  # a section that starts at address 0
_RELOCATED_PARTS = {1: "whole", 2: "low", 3: "high"}
# Where a kernel's own arguments start, after those that the functions it calls may read.
_PAYLOAD_START = "__INTEL_PATCH_CROSS_THREAD_OFFSET_OFF_R0"
_IMPLICIT_ARGUMENT_BYTES = 128
_NO_KERNEL = "Intel_Symbol_Table_Void_Program"  # it holds the functions that kernels share


def program_text(module: Zebin, listings: Mapping[str, str]) -> str:
    """`listings` has the disassembly of each section of code."""
    starts = {name: _SECTION_SPACING * number for number, name in enumerate(listings, 1)}
    instructions: list[Instruction] = []
    for section, listing in listings.items():
        instructions += read_listing(listing, starts[section])
    # A relocation points at a word inside an instruction.
    instruction_at = {
        instruction.address + offset: instruction.address
        for instruction in instructions
        for offset in range(0, instruction.size, 4)
    }

    records = [_instruction(instruction) for instruction in instructions]
    for entry in module.metadata["kernels"]:
        if entry["name"] != _NO_KERNEL:
            records.append(_kernel(entry, module, starts))
    for name, size, data in module.data_sections():
        records.append(["data", _quoted(name), size, _quoted(data.hex())])
    records += _symbols(module)
    for relocation in module.relocations():
        records.append(_relocation(relocation, module, starts, instruction_at))
    return "".join(" ".join(map(_field, record)) + "\n" for record in records)


def _field(value: object) -> str:
    return str(int(value) if isinstance(value, bool) else value)


def _quoted(text: str) -> str:
    """As C++'s std::quoted reads it."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _instruction(instruction: Instruction) -> list[object]:
    source_count = len(instruction.operands) - 1
    record: list[object] = [
        "instruction",
        instruction.address,
        _quoted(instruction.text),
        _quoted(instruction.operation),
        instruction.function,
        instruction.lanes,
        instruction.first_channel,
        instruction.ignores_mask,
        instruction.predicate,
        instruction.predicate_inverted,
        instruction.condition,
        *instruction.flag,
        instruction.saturate,
        instruction.ends_thread,
        source_count,
    ]
    for operand in instruction.operands:
        record += _operand(operand)
    return record


def _operand(operand: Operand) -> list[object]:
    if operand.place == "null":
        return [operand.place, operand.type]
    if operand.place == "immediate":
        return [operand.place, operand.type, operand.bits]
    modifiers = [operand.sign == "-", operand.absolute, operand.sign == "~"]
    return [
        operand.place,
        operand.type,
        operand.number,
        operand.element,
        *operand.region,
        *modifiers,
    ]


def _kernel(entry: dict[str, Any], module: Zebin, starts: Mapping[str, int]) -> list[object]:
    section = CODE_PREFIX + entry["name"]
    environment = entry["execution_env"]
    scratch_bytes, private_bytes = _thread_memory(entry)
    per_thread_arguments = entry.get("per_thread_payload_arguments", ())
    arguments = entry.get("payload_arguments", ())
    record: list[object] = [
        "kernel",
        _quoted(entry["name"]),
        starts[section],
        environment["simd_size"],
        environment["grf_count"],
        entry.get("user_attributes", {}).get("intel_reqd_sub_group_size", 0),
        *environment.get("required_work_group_size", (0, 0, 0)),
        *_walk_order(environment),
        _argument_count(entry, module),
        environment.get("slm_size", 0),
        *scratch_bytes,
        private_bytes,
        sum(argument["size"] for argument in per_thread_arguments),
        _payload_start(section, module),
        len(arguments),
    ]
    for argument in arguments:
        record += _payload_field(argument)
    return record


def _thread_memory(entry: dict[str, Any]) -> tuple[list[int], int]:
    """A thread's bytes in each of the two slots of scratch memory, and in private memory."""
    scratch_bytes, private_bytes = [0, 0], 0
    for buffer in entry.get("per_thread_memory_buffers", ()):
        size = buffer["size"]
        if buffer.get("is_simt_thread"):  # then the size is that of one lane
            size *= entry["execution_env"]["simd_size"]
        if buffer["type"] == "scratch":
            scratch_bytes[buffer.get("slot", 0)] += size
        else:
            private_bytes += size
    return scratch_bytes, private_bytes


def _walk_order(environment: dict[str, Any]) -> list[int]:
    order: list[int] = environment.get("work_group_walk_order_dimensions", [])
    return order if sorted(order) == [0, 1, 2] else [0, 1, 2]


def _argument_count(entry: dict[str, Any], module: Zebin) -> int:
    """The payload alone does not tell, since it lacks the arguments that the kernel never reads."""
    indices = [argument.get("arg_index", -1) for argument in entry.get("payload_arguments", ())]
    for description in module.metadata.get("kernels_misc_info", ()):
        if description["name"] == entry["name"]:
            indices += [argument["index"] for argument in description.get("args_info", ())]
    return 1 + int(max(indices, default=-1))


def _payload_start(section: str, module: Zebin) -> int:
    for entry in module.metadata["kernels"]:
        if CODE_PREFIX + entry["name"] == section:
            environment = entry["execution_env"]
            if environment.get("has_stack_calls") or environment.get("require_iab"):
                return _IMPLICIT_ARGUMENT_BYTES
    return 0


def _payload_field(argument: dict[str, Any]) -> list[object]:
    place = [argument["offset"], argument["size"], argument.get("arg_index", 0)]
    mode = argument.get("addrmode", "stateless")
    if mode == "slm":
        return ["local_pointer", *place, argument.get("slm_alignment", 16)]
    kind = argument["arg_type"] if mode == "stateless" else f"{mode}_{argument['arg_type']}"
    return [kind, *place, max(argument.get("source_offset", 0), 0)]


def _symbols(module: Zebin) -> Iterator[list[object]]:
    """The variables that the host may ask for, also under the names that SYCL has for them."""
    table = module.metadata.get("global_host_access_table", ())
    host_names = {entry["device_name"]: entry["host_name"] for entry in table}
    for symbol in module.symbols:
        if symbol.name and symbol.section and symbol.section.startswith(DATA_PREFIX):
            for name in {symbol.name, host_names.get(symbol.name, symbol.name)}:
                yield ["symbol", _quoted(name), _quoted(symbol.section), symbol.offset, symbol.size]


def _relocation(
    relocation: Relocation,
    module: Zebin,
    starts: Mapping[str, int],
    instruction_at: Mapping[int, int],
) -> list[object]:
    symbol = relocation.symbol
    if symbol.section is None:  # the definition is another entry of the table, if there is one
        definitions = (
            other for other in module.symbols if other.section and other.name == symbol.name
        )
        symbol = next(definitions, symbol)
    if symbol.name == _PAYLOAD_START:
        target, offset = _ABSOLUTE, _payload_start(relocation.section, module)
    elif symbol.section is None:
        raise CompileError(f"error: unresolved external symbol {symbol.name}")
    elif symbol.section in starts:
        target, offset = _ABSOLUTE, starts[symbol.section] + symbol.offset
    else:
        target, offset = symbol.section, symbol.offset
    if relocation.type not in _RELOCATED_PARTS:
        raise CompileError(f"the simulator lacks relocations of type {relocation.type}")
    place: list[object] = [_quoted(relocation.section), relocation.offset]
    if relocation.section in starts:
        place = [_ABSOLUTE, instruction_at[starts[relocation.section] + relocation.offset]]
    part = _RELOCATED_PARTS[relocation.type]
    return ["relocation", *place, part, _quoted(target), offset + relocation.addend]
