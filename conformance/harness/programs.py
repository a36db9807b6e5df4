"""The kernel of a generated program, and running it."""

from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from itertools import accumulate

import numpy as np

from pyjm import LocalMemory
from pyjm.testing import Device, KernelSource, assert_tile_equal

from ..oracle.combinations import ENGINES
from ..oracle.elements import Array
from ..oracle.evaluation import evaluate
from ..oracle.program_faults import Diagnosis
from ..oracle.programs import Access, Apply, ApplyTwo, Copy, Fill, Load, Mad, Matrix, Program
from ..oracle.rules import LINE_BYTES
from .compare import naming_known_faults
from .cxx import Call, call_on, mad_of, tile_kernel
from .program_text import ProgramText, value_type


def kernel_of(case_id: str, program: Program) -> KernelSource:
    """It takes a buffer for each matrix, the text's arguments, and perhaps local memory.

    A local matrix is copied from its buffer at the start, and back at the end.
    """
    text, local = ProgramText(program), _local_matrices(program)
    parameters = [f"void *{matrix.name}_buffer" for matrix in program.matrices]
    parameters += [f"int {name}" for name in text.arguments]
    parameters += ["suite::local_bytes scratch"] if local else []
    starts = dict(zip(local, accumulate(map(_room_for, local), initial=0), strict=False))
    opening = ["using namespace pyjm;", "const auto group = kernels::this_sub_group();"]
    closing = []
    for matrix in program.matrices:
        buffer = f"static_cast<{value_type(matrix.element)} *>({matrix.name}_buffer)"
        if matrix.is_local:
            memory = f"suite::local_memory{{&scratch[{starts[matrix]}]}}"
            arguments = f"group, {buffer}, {{0, {matrix.rows * matrix.stride}}}"
            opening.append(f"const auto {matrix.name} = {memory}.open({arguments});")
            closing.append(f"{memory}.close({arguments});")
        else:
            opening.append(f"const auto {matrix.name} = global_pointer({buffer});")
    body = "\n  ".join([*opening, *text.lines, *closing]).removesuffix(";")
    calls = list(dict.fromkeys(_calls(program)))
    return tile_kernel(case_id, ", ".join(parameters), body, program.sub_group_size, calls)


def check_program(device: Device, kernel: KernelSource, program: Program) -> None:
    """Compares every element of every matrix with the oracle's."""
    inputs = random_inputs(device.rng, program)
    results = run_program(device, kernel, program, inputs)
    diagnosis = Diagnosis(program, inputs, results)
    naming = naming_known_faults(diagnosis.known_faults, diagnosis.possible_faults)
    # A fault of another back end or compiler could look the same.
    is_like_pvc = device.target.backend == "native" and ENGINES[device.target.arch].has_block_io
    with naming if is_like_pvc else nullcontext():
        for matrix, values in evaluate(program, inputs).items():
            assert_tile_equal(results[matrix], values, note=f"This is the matrix {matrix.name}.")


def random_inputs(rng: np.random.Generator, program: Program) -> dict[Matrix, Array]:
    return {
        matrix: rng.integers(*matrix.bounds, (matrix.rows, matrix.stride), endpoint=True)
        for matrix in program.matrices
    }


def run_program(
    device: Device, kernel: KernelSource, program: Program, inputs: Mapping[Matrix, Array]
) -> dict[Matrix, Array]:
    """Returns what the matrices hold afterwards."""
    buffers = {it: device.upload(it.element.cast(inputs[it])) for it in program.matrices}
    local_bytes = sum(map(_room_for, _local_matrices(program)))
    scratch = [LocalMemory(local_bytes)] if local_bytes else []
    device.run(kernel, *buffers.values(), *ProgramText(program).arguments.values(), *scratch)
    return {matrix: buffer.read() for matrix, buffer in buffers.items()}


def _local_matrices(program: Program) -> list[Matrix]:
    return [matrix for matrix in program.matrices if matrix.is_local]


def _room_for(matrix: Matrix) -> int:
    """A line more than it needs, since local memory may start anywhere."""
    return matrix.rows * matrix.stride * matrix.element.size + LINE_BYTES


def _calls(program: Program) -> Iterator[Call]:
    for call in program.calls:
        match call:
            case Access():
                function = "load" if isinstance(call, Load) else "store"
                memory = "local" if call.matrix.is_local else "global"
                yield call_on(function, call.tile, call.form, memory)
            case Fill():
                yield call_on("fill", call.variable.tile, "checked" if call.window else "regular")
            case Mad():
                yield mad_of(call.product)
            case Apply():
                function = "apply_coordinates" if call.function == "coordinates" else "apply"
                yield call_on(function, call.variable.tile)
            case ApplyTwo():
                yield from (call_on("apply_two", it.tile) for it in (call.first, call.second))
            case Copy():
                yield from (call_on("copy", it.tile) for it in (call.source, call.dest))
