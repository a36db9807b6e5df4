"""Each variant of the vector route, compiled for a CPU that has its instruction.

No test times anything, so this is what notices an edit that makes a main loop spill.
"""

import io
import re
import shutil
import subprocess
from itertools import pairwise

import pytest
from elftools.elf.elffile import ELFFile
from tools_needed import require_tool

pytest.importorskip("dpctl")

from vector_variants import BY_NAME

import pyjm
from pyjm._compiler.isa.loops import innermost_loops
from pyjm._compiler.translation import translate
from pyjm._devices.loading import machine_code
from pyjm._matmul.product import ProductTypes
from pyjm._matmul.vector.kernel import vector_source
from pyjm._matmul.vector.plan import Method

pytestmark = pytest.mark.device

# The driver's name for the first CPU of its own list that has the instruction.
CPUS = {
    "avx2.vfmadd231ps": "core-avx2",
    "avx2.vpmaddwd": "core-avx2",
    "avx512.vfmadd231ps": "skx",
    "avx512.vpmaddwd": "skx",
    "avx512.vdpbf16ps": "sapphirerapids",
    "avx512.vpdpbusd": "sapphirerapids",
}
# Its loop rounds B as it reads, and the six constants for that do not fit beside eight sums.
SHORT_OF_REGISTERS = ("avx2.vfmadd231ps", "tf32", Method.SKINNY_BY_COLUMNS)


def disassembly(source, folder):
    """Each instruction by its address. The driver's program has an ordinary object file inside."""
    program = machine_code(translate(source)["matmul"], "", pyjm.Target("cpu").device)
    path = folder / "matmul.o"
    path.write_bytes(ELFFile(io.BytesIO(program)).get_section_by_name(".ocl.obj").data())
    command = ["objdump", "--disassemble", "--no-show-raw-insn", path]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    lines = re.findall(r"^ *([0-9a-f]+):\t(.*)", text, re.MULTILINE)
    return {int(address, 16): instruction for address, instruction in lines}


def loops_around(mnemonic, code):
    successors = {}
    for address, following in pairwise([*code, -1]):
        successors[address] = [] if code[address].startswith(("jmp", "ret")) else [following]
        if jump := re.match(r"j\w+ +([0-9a-f]+) ", code[address]):
            successors[address].append(int(jump[1], 16))
    wanted = {address for address, text in code.items() if text.startswith(mnemonic)}
    return [[code[at] for at in sorted(loop)] for loop in innermost_loops(successors, wanted)]


def cases():
    """By CPU, since each change of it starts the compiler afresh."""
    for name in CPUS:
        for number, element in enumerate(BY_NAME[name].elements):
            for method in Method:
                for is_fused in (False, True):
                    is_quick = number == 0 and is_fused == (element == "bf16")
                    marks = [] if is_quick else [pytest.mark.slow]
                    if (name, element, method) == SHORT_OF_REGISTERS:
                        marks.append(pytest.mark.xfail(reason="it spills", strict=True))
                    yield pytest.param(name, element, method, is_fused, marks=marks)


@pytest.mark.parametrize(("name", "element", "method", "is_fused"), list(cases()))
def test_the_main_loop_has_the_instruction_and_no_spill(
    name, element, method, is_fused, tmp_path, monkeypatch
):
    if not shutil.which("objdump"):
        require_tool("objdump", "there is none on PATH.")
    variant, plain = BY_NAME[name], ProductTypes(element, element, "fp32", "fp32")
    types = plain._replace(scales="fp32", bias="fp32", has_mask=True) if is_fused else plain
    types = types if is_fused else types._replace(math=plain.sum, out=plain.sum)
    monkeypatch.setenv("CL_CONFIG_CPU_TARGET_ARCH", CPUS[name])
    code = disassembly(vector_source(variant, method, types), tmp_path)

    def mads(lines):
        return [line for line in lines if line.startswith(variant.instruction)]

    rows, vectors, parts = variant.tile[0], variant.vectors, variant.parts(element)
    steps = variant.pass_words(element) * parts
    in_a_pass = {
        Method.DENSE: rows * vectors * steps,
        Method.SKINNY_BY_ROWS: 4 * vectors,
        Method.SKINNY_BY_COLUMNS: 4 * vectors * parts,
    }
    loops = loops_around(variant.instruction, code)
    assert max(len(mads(loop)) for loop in loops) == in_a_pass[method]
    register = "%ymm" if variant.lanes == 8 else "%zmm"
    for loop in loops:
        listing = "\n".join(loop)
        assert all(line.count(register) == 3 for line in mads(loop)), listing
        assert not re.search(r"\(%rsp\).*%[xyz]mm|%[xyz]mm.*\(%rsp\)", listing), listing
        if method == Method.DENSE:  # only loads and the loop's own counting go with the mads
            per_mad = 2 if variant.instruction == "vpmaddwd" else 1
            loads = steps * (rows + vectors)
            assert len(loop) <= per_mad * len(mads(loop)) + loads + 8, listing
    assert not [line for line in code.values() if re.match("vp?(gather|scatter)", line)]
    assert len(code) < 10_000  # the driver has added no version for several work-items
