"""Intel's CPU compiler, through opencl-aot, and its x86 code as objdump shows it."""

import importlib.metadata
import os
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from pyjm._compiler.executables import find_program, run_program
from pyjm._compiler.isa.code import Instruction, KernelCode, summarise
from pyjm._errors import CompileError, DeviceError
from pyjm._hardware.profiles import Profile
from pyjm._oneapi.installation import cpu_driver

_ADVICE = (
    "It comes with icpx: install Intel's oneAPI compiler or conda-forge's dpcpp_linux-64, and set "
    "PYJM_CXX to icpx or PYJM_OPENCL_AOT to opencl-aot. It needs no AMX."
)
_ELF_MAGIC = b"\x7fELF"
_FIELDS = {"tdp": "mads", "tileloadd": "block_loads", "tilestored": "block_stores"}
_INSTRUCTION = re.compile(r"^ *([0-9a-f]+):\t(\S+) *(\S*)", re.MULTILINE)


def _program() -> str:
    icpx = os.environ.get("PYJM_CXX", "")
    return find_program("opencl-aot", "PYJM_OPENCL_AOT", _ADVICE, beside=icpx)


def _objdump() -> str:
    return find_program("objdump", None, "Install binutils 2.36 or later, to read AMX code.")


def _cpu_runtime() -> Path:
    if (runtime := cpu_driver()) is None:
        raise DeviceError("AMX code needs the CPU runtime: pip install intel-opencl-rt.")
    return runtime


def version(profile: Profile) -> str:
    """opencl-aot only drives the compiler of the CPU runtime, which is the one that pyjm runs."""
    program, runtime = _program(), _cpu_runtime()
    _objdump()
    if f"={profile.name} " not in _help(program):
        raise DeviceError(f"{program} is too old to know {profile.name}. Install a newer one.")
    try:
        return f"intel-opencl-rt {importlib.metadata.version('intel-opencl-rt')}"
    except importlib.metadata.PackageNotFoundError:  # installed by conda
        return runtime.resolve().name


@cache
def _help(program: str) -> str:
    try:
        return run_program([program, "--help"])
    except CompileError as error:
        raise DeviceError(f"{program} does not run: {error.log} {_ADVICE}") from None


def build(module: Path, profile: Profile, options: str) -> list[KernelCode]:
    folder = module.parent
    command = [_program(), "--device=cpu", f"--march={profile.name}", module.name, "-o", "program"]
    command += [f"--bo={options}"] if options else []
    # An icpx brings a CPU runtime of its own. Each of the two OpenCL loaders reads one of these.
    only_ours = dict.fromkeys(("OCL_ICD_FILENAMES", "OCL_ICD_VENDORS"), str(_cpu_runtime()))
    run_program(command, folder, only_ours)
    # The program is an ELF file that binutils cannot read, with an ordinary one inside.
    program = (folder / "program").read_bytes()
    if (start := program.find(_ELF_MAGIC, 1)) < 0:
        raise CompileError("opencl-aot wrote no machine code.")
    (folder / "program.o").write_bytes(program[start:])
    flags = ["--disassemble", "--reloc", "-Mintel", "--no-show-raw-insn"]
    text = run_program([_objdump(), *flags, "program.o"], folder)
    _, *parts = re.split(r"^[0-9a-f]+ <(\S+)>:$", text, flags=re.MULTILINE)
    return [read_listing(*function) for function in zip(parts[::2], parts[1::2], strict=True)]


def read_listing(name: str, text: str) -> KernelCode:
    """Each instruction is a block of its own."""
    lines = [(int(line[1], 16), line[2], line[3]) for line in _INSTRUCTION.finditer(text)]
    successors: dict[int, list[int]] = {}
    instructions = []
    for (address, mnemonic, operand), (following, _, _) in pairwise([*lines, (-1, "", "")]):
        successors[address] = [] if mnemonic in ("jmp", "ret") else [following]
        if mnemonic.startswith("j") and re.fullmatch("[0-9a-f]+", operand):
            successors[address].append(int(operand, 16))
        instructions += [
            Instruction(address, field, mnemonic)
            for prefix, field in _FIELDS.items()
            if mnemonic.startswith(prefix)
        ]
    return summarise(name, text.strip("\n"), instructions, successors)
