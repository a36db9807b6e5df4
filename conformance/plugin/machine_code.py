"""Judging a kernel by its machine code, where there is no hardware to run it on."""

from pyjm._compiler.isa.build import machine_code
from pyjm._compiler.isa.expected import wrong_instructions
from pyjm._errors import CompileError
from pyjm._testing.failures import Mismatch
from pyjm._testing.kernels import KernelSource


def check_machine_code(
    kernel: KernelSource, spirv: bytes, arch: str, *, block_io: bool = True
) -> None:
    """Raises Mismatch unless the kernel builds, and into the instructions that its calls need."""
    try:
        code = machine_code(spirv, arch)[kernel.name]
    except CompileError as error:
        raise Mismatch(str(error)) from None
    if faults := wrong_instructions(code, kernel.calls, arch, block_io=block_io):
        raise Mismatch(f"it builds, but {'; and '.join(faults)}.")
