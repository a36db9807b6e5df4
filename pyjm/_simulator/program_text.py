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
    code = [it for name, text in listings.items() for it in read_listing(text, starts[name])]
    kernels = [entry for entry in module.metadata["kernels"] if entry["name"] != _NO_KERNEL]
    relocations = list(module.relocations())
    instruction_at = {it.address + at: it.address for it in code for at in range(0, it.size, 4)}
    records = [
        *map(_instruction, code),
        *(_kernel(entry, module, starts) for entry in kernels),
        *(
            ["data", _text(name), size, _text(data.hex())]
            for name, size, data in module.data_sections()
        ),
        *_symbols(module),
        *(_relocation(it, module, starts, instruction_at) for it in relocations),
    ]
    return "".join(" ".join(map(_field, record)) + "\n" for record in records)


def _field(value: object) -> str:
    return str(int(value) if isinstance(value, bool) else value)


def _text(text: str) -> str:
    """As C++'s std::quoted reads it."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _instruction(it: Instruction) -> list[object]:
    return [
        *("instruction", it.address, _text(it.text), _text(it.operation), it.function),
        *(it.lanes, it.first_channel, it.ignores_mask, it.predicate, it.predicate_inverted),
        *(it.condition, *it.flag, it.saturate, it.ends_thread, len(it.operands) - 1),
        *(field for operand in it.operands for field in _operand(operand)),
    ]


def _operand(it: Operand) -> list[object]:
    if it.place == "null":
        return [it.place, it.type]
    if it.place == "immediate":
        return [it.place, it.type, it.bits]
    modifiers = [it.sign == "-", it.absolute, it.sign == "~"]
    return [it.place, it.type, it.number, it.element, *it.region, *modifiers]


def _kernel(entry: dict[str, Any], module: Zebin, starts: Mapping[str, int]) -> list[object]:
    name, environment = entry["name"], entry["execution_env"]
    lanes = environment["simd_size"]
    scratch, private = [0, 0], 0
    for buffer in entry.get("per_thread_memory_buffers", ()):
        size = buffer["size"] * (lanes if buffer.get("is_simt_thread") else 1)
        if buffer["type"] == "scratch":
            scratch[buffer.get("slot", 0)] += size
        else:
            private += size
    payload = entry.get("payload_arguments", [])
    return [
        *("kernel", _text(name), starts[CODE_PREFIX + name], lanes, environment["grf_count"]),
        entry.get("user_attributes", {}).get("intel_reqd_sub_group_size", 0),
        *environment.get("required_work_group_size", (0, 0, 0)),
        *_walk_order(environment),
        _argument_count(entry, module),
        *(environment.get("slm_size", 0), *scratch, private),
        sum(part["size"] for part in entry.get("per_thread_payload_arguments", ())),
        _payload_start(CODE_PREFIX + name, module),
        len(payload),
        *(field for argument in payload for field in _payload_field(argument)),
    ]


def _walk_order(environment: dict[str, Any]) -> list[int]:
    order: list[int] = environment.get("work_group_walk_order_dimensions", [])
    return order if sorted(order) == [0, 1, 2] else [0, 1, 2]


def _argument_count(entry: dict[str, Any], module: Zebin) -> int:
    """One that the kernel never reads has no place in the payload."""
    described = (
        it for it in module.metadata.get("kernels_misc_info", ()) if it["name"] == entry["name"]
    )
    indices = [argument["index"] for it in described for argument in it.get("args_info", ())]
    indices += [argument.get("arg_index", -1) for argument in entry.get("payload_arguments", ())]
    return 1 + int(max(indices, default=-1))


def _payload_start(section: str, module: Zebin) -> int:
    environments = (
        it["execution_env"]
        for it in module.metadata["kernels"]
        if CODE_PREFIX + it["name"] == section
    )
    has_calls = any(it.get("has_stack_calls") or it.get("require_iab") for it in environments)
    return _IMPLICIT_ARGUMENT_BYTES if has_calls else 0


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
                yield ["symbol", _text(name), _text(symbol.section), symbol.offset, symbol.size]


def _relocation(
    it: Relocation, module: Zebin, starts: Mapping[str, int], instruction_at: Mapping[int, int]
) -> list[object]:
    symbol = it.symbol
    if symbol.section is None:  # the definition is another entry of the table, if there is one
        symbol = next((s for s in module.symbols if s.section and s.name == symbol.name), symbol)
    if symbol.name == _PAYLOAD_START:
        target, offset = _ABSOLUTE, _payload_start(it.section, module)
    elif symbol.section is None:
        raise CompileError(f"error: unresolved external symbol {symbol.name}")
    elif symbol.section in starts:
        target, offset = _ABSOLUTE, starts[symbol.section] + symbol.offset
    else:
        target, offset = symbol.section, symbol.offset
    if it.type not in _RELOCATED_PARTS:
        raise CompileError(f"the simulator lacks relocations of type {it.type}")
    place: list[object] = [_text(it.section), it.offset]
    if it.section in starts:
        place = [_ABSOLUTE, instruction_at[starts[it.section] + it.offset]]
    return ["relocation", *place, _RELOCATED_PARTS[it.type], _text(target), offset + it.addend]
