"""The reproducer of a case that describes none: its kernel as written, and one launch of it."""

import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from pyjm import _paths
from pyjm._kernel.arguments import LocalMemory
from pyjm._testing.arguments import declarations
from pyjm._testing.device import Range
from pyjm._testing.kernels import KernelSource

from ..oracle.elements import Array
from ..reproducers.literals import cxx_type, has_cxx_type, literal, only_value
from ..reproducers.matrices import for_each_cell, sign_check
from ..reproducers.program import Program

_NOT_JUDGED = 3  # the program's exit status


@dataclass(frozen=True)
class Comparison:
    """A call of `assert_tile_equal` on elements of a buffer."""

    argument: int  # the buffer's place among the kernel's
    indices: Array
    expected: Array
    tolerance: Array
    signed_zero: bool


@dataclass(frozen=True)
class Launch:
    kernel: KernelSource
    global_range: Range
    local_range: Range
    arguments: list[object]  # a buffer is the array of its contents
    number: int  # among those of its test, from 1
    follows_another: bool  # whether an earlier launch had one of its buffers
    comparisons: list[Comparison] = field(default_factory=list)


def program_of_launch(launch: Launch) -> Program:
    program = _with_kernel(launch.kernel, launch.global_range, launch.local_range)
    if launch.number > 1:
        program.caveats.append(f"It makes only launch {launch.number} of the test.")
    buffers: dict[int, str] = {}
    passed = [
        _argument(program, place, declaration, argument, buffers)
        for place, (declaration, argument) in enumerate(
            zip(declarations(launch.kernel.parameters), launch.arguments, strict=True)
        )
    ]
    program.statement(f"::{launch.kernel.name}({', '.join(passed)});")
    comparisons = [it for it in launch.comparisons if _is_numbers(launch.arguments[it.argument])]
    if launch.follows_another:
        _leave_unjudged(program, "its inputs lack what an earlier launch of the test wrote")
    elif not comparisons:
        _leave_unjudged(program, "the test gives assert_tile_equal nothing as a buffer has it")
    else:
        for number, comparison in enumerate(comparisons):
            _compare(
                program, buffers[id(launch.arguments[comparison.argument])], comparison, number
            )
        program.caveats.append("It checks what the test gives straight to assert_tile_equal.")
    return program


def program_that_only_builds(kernel: KernelSource) -> Program:
    """For a kernel whose arguments are not known. Zeros would make it write to address 0."""
    one_sub_group = (1,) * (kernel.dimensions - 1) + (kernel.sub_group_size,)
    program = _with_kernel(kernel, one_sub_group, one_sub_group)
    types = [_type_of(each) for each in declarations(kernel.parameters)]
    program.definitions.append(f"using Arguments = std::tuple<{', '.join(types)}>;")
    program.on_host.append("Arguments *arguments = nullptr; // the kernel is built, but not called")
    call = f"[](auto... each) {{ ::{kernel.name}(each...); }}"
    program.statement(f"if (arguments) std::apply({call}, *arguments);")
    _leave_unjudged(program, "the test's arguments for its kernel could not be recorded")
    return program


def _with_kernel(kernel: KernelSource, global_range: Range, local_range: Range) -> Program:
    program = Program(kernel.sub_group_size, global_range, local_range)
    program.uses_pyjm = True
    program.headers += ["entry.hpp", *kernel.includes]
    program.include_dirs += [_paths.sycl_src() / "kernels", *map(Path, kernel.include_dirs)]
    body = textwrap.indent(textwrap.dedent(kernel.body).strip("\n"), "  ")
    line_end = "\n" * ("//" in kernel.parameters)
    program.definitions += filter(None, [kernel.preamble.strip()])
    program.definitions.append(f"void {kernel.name}({kernel.parameters}{line_end}) {{\n{body}\n}}")
    return program


def _leave_unjudged(program: Program, reason: str) -> None:
    program.caveats.append(f"It judges no result, and exits with {_NOT_JUDGED}, because {reason}.")
    program.checks += ['std::puts("NOT JUDGED: add a check here");', f"return {_NOT_JUDGED};"]


def _type_of(declaration: str) -> str:
    return re.sub(r"\w+$", "", declaration).strip()


def _is_numbers(argument: object) -> bool:
    return isinstance(argument, np.ndarray | np.generic) and has_cxx_type(argument.dtype)


def _argument(
    program: Program, place: int, declaration: str, argument: object, buffers: dict[int, str]
) -> str:
    """Prepares one argument on the host, and returns what the call passes."""
    wanted = _type_of(declaration)
    name = f"{declaration.removeprefix(wanted).strip()}_{place}"  # it can clash with no other
    if isinstance(argument, np.ndarray):
        if id(argument) not in buffers:
            buffers[id(argument)] = name
            _upload(program, name, argument if _is_numbers(argument) else argument.view(np.uint8))
        return f"({wanted}){buffers[id(argument)]}"
    if isinstance(argument, LocalMemory):
        size = f"{argument.nbytes} / sizeof({name}[0]), " if "[]" in wanted else ""
        program.in_command_group.append(f"{wanted} {name}({size}handler);")
    elif isinstance(argument, np.generic) and not _is_numbers(argument):
        listed = ", ".join(map(str, argument.tobytes()))
        raw = f"std::array<unsigned char, {argument.nbytes}>{{{listed}}}"
        program.on_host.append(f"auto {name} = sycl::bit_cast<{wanted}>({raw});")
    else:
        program.on_host.append(f"{wanted.removeprefix('const ')} {name} = {literal(argument)};")
    return name


def _upload(program: Program, name: str, values: Array) -> None:
    filler = only_value(values)
    program.allocate(name, cxx_type(values.dtype), max(values.size, 1), filler)
    if filler is None and values.size:
        value = program.table(f"{name}_values", values, "i")
        program.on_host.append(f"for (int i = 0; i < {values.size}; ++i) {name}[i] = {value};")


def _compare(program: Program, buffer: str, comparison: Comparison, number: int) -> None:
    indices, expected, tolerance = (
        each.reshape(-1, each.shape[-1])
        for each in (comparison.indices, comparison.expected, comparison.tolerance)
    )
    if not indices.size:
        return
    if not _is_numbers(expected):
        expected = expected.astype(np.float64)
    first = indices[0, 0]
    down, across = (np.diff(line[:2]).sum() for line in (indices[:, 0], indices[0]))
    row, col = np.indices(indices.shape)
    index = f"{first} + row * {down} + col * {across}".removeprefix("0 + ").removesuffix(" * 1")
    if not np.array_equal(indices, first + row * down + col * across):
        index = program.table(f"indices_{number}", indices, "row", "col")
    arguments = [f"{buffer}[{index}]", program.table(f"expected_{number}", expected, "row", "col")]
    if tolerance.any():
        program.has_tolerance = True
        arguments.append(program.table(f"tolerance_{number}", tolerance, "row", "col"))
    checks = [f'check("{buffer}", row, col, {", ".join(arguments)});']
    if comparison.signed_zero:
        checks.append(sign_check(buffer, *arguments[:2]))
    program.has_wide_integers |= expected.dtype.kind in "iu" and expected.itemsize == 8
    program.checks.append(for_each_cell(indices.shape, *checks))
