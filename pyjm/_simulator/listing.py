"""Reading the instructions that Intel's disassembler prints.

A line looks like this, where the parts before `add` and in braces are optional:

    (W&~f0.1) add (16|M0) (lt)f1.0 (sat)r5.0<1>:d -r2.3<0;1,0>:d 0x10:uw {Compacted,I@1} // comment
"""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

_LINE = re.compile(
    r"(?:\((?P<no_mask>W)?&?(?:(?P<inverted>~)?f(?P<guard>\d\.\d)(?:\.(?P<grouping>\w+))?)?\) ?)?"
    r"(?P<mnemonic>[\w.]+)"
    r"(?: \((?P<lanes>\d+)\|M(?P<first_channel>\d+)\))?"
    r"(?: \((?P<condition>\w+)\)f(?P<flag>\d\.\d))?"
    r"(?P<operands>[^{]*)"
    r"(?:\{(?P<marks>.*)\})?"
)
_REGISTER = re.compile(
    r"(?P<sign>[-~])?(?P<absolute>\(abs\))?"
    r"(?:r\[a0\.(?P<slot>\d+)(?:,(?P<displacement>-?\w+))?\]"
    r"|(?P<file>[a-z]+)(?P<number>\d*)(?:\.(?P<element>\d+)|\.(?:no)?mme\d?)?)"
    r"(?:<(?P<region>[\d;,]+)>)?"
    r"(?::(?P<type>[a-z]\w*))?"
)
_IMMEDIATE = re.compile(r"(?P<value>-?(?:\d[\w.+-]*|inf|[qs]nan\(\w+\)))(?::(?P<type>\w+))?")
_LABEL = re.compile(r"L(\d+)")

# The struct code of each real type, and its bits of exponent and of fraction.
_REALS = {"hf": ("e", 5, 10), "f": ("f", 8, 23), "df": ("d", 11, 52)}
_TYPE_ALIASES = {"u8": "ub", "s8": "b"}
_WITHOUT_DESTINATION = ("jmpi", "goto", "join", "ret", "sync.bar")


@dataclass(frozen=True)
class Operand:
    place: str  # null, immediate, indirect, or a register's letters, such as r or acc
    type: str = "ud"
    bits: int = 0  # of an immediate, or a label's address
    number: int = 0  # of the register; if indirect, of the address register's slot
    element: int = 0  # the first in that register; if indirect, the bytes added to the address
    # Lane i takes element (i // width) * vertical + (i % width) * horizontal. A vertical of -1
    # gives each row an address of its own.
    region: tuple[int, int, int] = (1, 1, 0)
    sign: str = ""  # "-" negates, and "~" inverts the bits
    absolute: bool = False


@dataclass(frozen=True)
class Instruction:
    address: int
    size: int  # in bytes
    text: str
    operation: str
    function: int = 0  # bfn's truth table, dpas's rows, or the registers of data that a send takes
    lanes: int = 1
    first_channel: int = 0
    ignores_mask: bool = False
    predicate: str = "none"  # or per_lane; or a grouping, such as any, which the simulator lacks
    predicate_inverted: bool = False
    condition: str = "none"
    flag: tuple[int, int] = (0, 0)  # its register, and which half
    saturate: bool = False
    ends_thread: bool = False
    operands: tuple[Operand, ...] = (Operand("null"),)  # the destination first


def read_listing(listing: str, start: int) -> Iterator[Instruction]:
    """The instructions of one section that is loaded at `start`, and an illegal one after them."""
    address = start
    for line in listing.splitlines():
        text = " ".join(line.partition("//")[0].split())
        if label := re.fullmatch(r"L(\d+):", text):
            address = start + int(label[1])
        elif text:
            size = 8 if "Compacted" in text else 16
            undecoded = Instruction(address, size, text.partition(" {")[0], operation=text)
            try:
                yield _decoded(undecoded, text, start)
            except ValueError:  # no opcode has this name, so the simulator stops if it gets here
                yield replace(undecoded, operation="in this form")
            address += size
    yield Instruction(address, 16, "past the end of the code", "illegal")


def _decoded(undecoded: Instruction, text: str, start: int) -> Instruction:
    if not (parts := _LINE.fullmatch(text)):
        raise ValueError(text)
    operation, function = _operation(parts["mnemonic"])
    if operation == "nop":
        return replace(undecoded, operation=operation)
    words = parts["operands"].replace("(sat)", "").replace(", ", ",").split()
    if operation.startswith("send"):
        words[2], _, length = words[2].partition(":")
        function = int(length)
    if operation in _WITHOUT_DESTINATION:
        words.insert(0, "null")
    labelled = (_LABEL.sub(lambda label: str(start + int(label[1])), word) for word in words)
    operands = tuple(map(_operand, labelled)) or undecoded.operands
    if operation.startswith("send"):  # its operands only say where their data starts
        operands = tuple(replace(operand, region=(0, 1, 0)) for operand in operands)
    flag_register, flag_half = (parts["flag"] or parts["guard"] or "0.0").split(".")
    return replace(
        undecoded,
        operation=operation,
        function=function,
        lanes=int(parts["lanes"] or 1),
        first_channel=int(parts["first_channel"] or 0),
        ignores_mask=bool(parts["no_mask"]),
        predicate=(parts["grouping"] or "per_lane") if parts["guard"] else "none",
        predicate_inverted=bool(parts["inverted"]),
        condition=parts["condition"] or "none",
        flag=(int(flag_register), int(flag_half)),
        saturate="(sat)" in text,
        ends_thread="EOT" in (parts["marks"] or ""),
        operands=operands,
    )


def _operation(mnemonic: str) -> tuple[str, int]:
    name, _, suffix = mnemonic.partition(".")
    if name == "bfn":
        return name, int(suffix, 16)
    if name == "dpas" and suffix.startswith("8x"):
        return name, int(suffix.removeprefix("8x"))
    if name == "goto":  # its targets tell whether it goes backward
        return name, 0
    if mnemonic in ("sync.nop", "sync.allrd", "sync.allwr"):  # they wait for earlier instructions
        return "nop", 0
    return mnemonic, 0


@lru_cache(maxsize=1 << 16)
def _operand(word: str) -> Operand:
    if found := _IMMEDIATE.fullmatch(word):
        kind = found["type"] or "ud"
        return Operand("immediate", kind, _immediate_bits(found["value"], kind))
    if not (found := _REGISTER.fullmatch(word)):
        raise ValueError(word)
    is_indirect = found["slot"] is not None
    return Operand(
        place="indirect" if is_indirect else found["file"],
        type=_TYPE_ALIASES.get(found["type"], found["type"] or "ud"),
        number=int(found["slot"] or found["number"] or 0),
        element=int(found["displacement"] or found["element"] or "0", 0),
        region=_region(found["region"]),
        sign=found["sign"] or "",
        absolute=bool(found["absolute"]),
    )


def _region(text: str | None) -> tuple[int, int, int]:
    match [int(number) for number in re.findall(r"\d+", text or "1")]:
        case [step]:
            return step, 1, 0
        case [vertical, width, horizontal]:
            return vertical, width, horizontal
        case [width, horizontal] if text and "," in text:
            return -1, width, horizontal
        case [vertical, horizontal]:  # instructions with three sources leave the width out
            return vertical, vertical // horizontal if horizontal else 1, horizontal
    raise ValueError(text)


def _immediate_bits(value: str, kind: str) -> int:
    """The disassembler prints a real in decimal only if that reads back as the same bits."""
    if kind not in _REALS or value.startswith("0x"):
        return int(value, 0) % 2**64
    code, exponent_bits, fraction_bits = _REALS[kind]
    if nan := re.fullmatch(r"(-?)([qs])nan\((\w+)\)", value):
        minus, quiet_or_signalling, payload = nan.groups()
        sign = int(minus == "-") << (exponent_bits + fraction_bits)
        exponent = ((1 << exponent_bits) - 1) << fraction_bits
        quiet = int(quiet_or_signalling == "q") << (fraction_bits - 1)
        return sign | exponent | quiet | int(payload, 0)
    return int.from_bytes(struct.pack(f"<{code}", float(value)), "little")
