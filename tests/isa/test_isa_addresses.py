"""The evidence for the warnings about alignment: the surfaces in real 2D block messages.

A small interpreter follows the scalar arithmetic from a kernel's arguments to each message.
"""

import operator
import re
import struct
from itertools import product
from typing import NamedTuple

import pytest
from gap_survey import probe_modules

import pyjm
from pyjm._compiler.isa.build import machine_code
from pyjm._hardware.elements import ELEMENTS, to_storage
from pyjm._hardware.operation import TileOperation

pytestmark = pytest.mark.device

BASE = 1 << 40
REGISTER_BYTES = 64
SIZES = {"b": 1, "w": 2, "d": 4, "f": 4, "q": 8}
OPERATORS = {
    "mov": lambda value: value,
    "add": operator.add,
    "add3": lambda *values: sum(values),
    "mul": operator.mul,
    "and": operator.and_,
    "shl": operator.lshift,
    "shr": operator.rshift,
}
SCALAR = re.compile(r"\(W\) +(\w+) \((\d+)\|M0\) +r(\d+)\.(\d+)<(\d+)>:u?(\w) +([^{/]*)")
MESSAGE = re.compile(r"_block2d\.ugm\.d(\d+).*\[r(\d+):1\]")


class Message(NamedTuple):
    base: int
    width: int  # this and what follows are in bytes
    pitch: int
    x: int
    block_width: int

    @property
    def is_clipped(self):
        return self.x + self.block_width > self.width


def messages(listing, address, stride):
    registers = bytearray(128 * REGISTER_BYTES)

    def write(start, size, value):
        registers[start : start + size] = (value % 256**size).to_bytes(size, "little")

    def read(operand, lane):
        found = re.fullmatch(r"r(\d+)\.(\d+)<(\d+)\S*>:(u?)(\w)", operand)
        if not found:
            return int(operand.partition(":")[0], 0)
        size = SIZES[found[5]]
        start = int(found[1]) * REGISTER_BYTES + (int(found[2]) + lane * int(found[3])) * size
        return int.from_bytes(registers[start : start + size], "little", signed=not found[4])

    for kind, value in (("uq", address), ("q", stride)):  # the first pointer, the first size
        register, byte = re.search(rf"\| :{kind} .*?\| r(\d+)(?:\+(\w+))? ", listing).groups()
        write(int(register) * REGISTER_BYTES + int(byte or "0", 16), 8, value)

    for line in listing.partition("_main:")[2].splitlines():
        if found := MESSAGE.search(line):
            size, start = int(found[1]) // 8, int(found[2]) * REGISTER_BYTES
            base, width, _, pitch, x, _, columns = struct.unpack_from("<Q5IB", registers, start)
            yield Message(base, width + 1, pitch + 1, x * size, (columns + 1) * size)
        elif (found := SCALAR.match(line)) and found[1] in OPERATORS and "acc" not in found[7]:
            lanes, register, first, step = map(int, found.groups()[1:5])
            size, operands = SIZES[found[6]], found[7].split()
            if all(re.match(r"r\d|-?\d", operand) for operand in operands):
                values = [[read(operand, lane) for operand in operands] for lane in range(lanes)]
                for lane, given in enumerate(values):
                    start = register * REGISTER_BYTES + (first + lane * step) * size
                    write(start, size, OPERATORS[found[1]](*given))


FLOATS = TileOperation("load", "fp32", "accumulator", 8, 16)
CHECKED = TileOperation("load", "fp32", "accumulator", 8, 16, form="checked")
REGULAR = [
    FLOATS,
    TileOperation("store", "fp32", "accumulator", 8, 16),
    TileOperation("load", "bf16", "a", 8, 16),
    TileOperation("load", "bf16", "a", 8, 16, "col_major"),
    TileOperation("load", "bf16", "a", 32, 32),
    TileOperation("load", "int8", "b", 32, 16),
    TileOperation("load", "int8", "b", 32, 16, "packed"),
    TileOperation("load", "fp16", "b", 16, 64),
    TileOperation("load", "tf32", "a", 8, 8),
    TileOperation("load", "fp32", "accumulator", 1, 64),
    TileOperation("store", "bf16", "accumulator", 1, 64),
]


@pytest.fixture
def listing_of(needs_compiler):
    needs_compiler("pvc")

    def listing(operation):
        (code,) = machine_code(probe_modules("pvc", [*REGULAR, CHECKED])[operation], "pvc").values()
        return code.listing

    return listing


def test_the_surface_does_not_grow_with_the_remainder(listing_of):
    (message,) = messages(listing_of(FLOATS), BASE + 2 * 20 * 4, stride=20)
    assert message == Message(BASE + 128, width=80, pitch=80, x=32, block_width=64)


def test_a_checked_base_is_not_rounded(listing_of):
    (message,) = messages(listing_of(CHECKED), BASE + 4, stride=20)
    assert (message.base, message.pitch) == (BASE + 4, 80)


@pytest.mark.parametrize("tile", REGULAR, ids=lambda tile: "-".join(map(str, vars(tile).values())))
def test_check_warns_exactly_when_a_block_leaves_its_surface(listing_of, tile):
    listing, element = listing_of(tile), ELEMENTS[tile.element]
    row_bytes = to_storage(tile.rows, tile.cols, tile.layout, element)[1] * element.size
    described = {"use": tile.use, "shape": (tile.rows, tile.cols), "layout": tile.layout}
    for remainder, padding in product(range(0, 64, 4), (0, 8, 16, 32, 56, 64)):
        stride = (row_bytes + padding) // element.size
        verdict = pyjm.check(tile.element, stride, address=remainder, **described)
        warned = {found.rule for found in verdict.warnings} & {"clipping", "single-row-alignment"}
        sent = list(messages(listing, BASE + remainder, stride))
        assert sent
        assert all(message.base % 64 == 0 and message.base >= BASE for message in sent)
        assert any(message.is_clipped for message in sent) == bool(warned), (remainder, stride)
