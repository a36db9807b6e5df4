"""Ordinary SYCL kernels give the same results on the virtual PVC as on the CPU device.

The two devices share nothing below SPIR-V, and neither knows the suite's oracle.
"""

import re
from functools import cache

import generated_arithmetic as arithmetic
import generated_cooperation as cooperation
import generated_programs as programs
import pytest
from both_devices import PVC, compare, executed_in, faults_of, run_simulated
from dpnp_calls import compare_calls
from generated_kernel import INTEGERS, ITEMS, REALS, TYPES
from tools_needed import require_compiler

from pyjm import _paths

pytestmark = pytest.mark.device

STACK_CALLS = {"kind": "stack", "gpu_options": "-igc_opts 'FunctionControl=3'"}
UNOPTIMISED = {"kind": "unoptimised", "gpu_options": "-ze-opt-disable"}
ATOMIC_TYPES = ("i32", "u32", "i64", "u64", "f32", "f64")

# Each family is one translation unit.
FAMILIES = {
    "arithmetic": [
        *arithmetic.every_operator(16),
        *(arithmetic.integer_operators(type, 32) for type in ("i32", "u64")),
        *(arithmetic.conversions(type, 16) for type in ("i32", "u64", "f32")),
        arithmetic.conversions("f64", 32),
        arithmetic.math_functions("f32", 32, ("sin", "exp", "log", "pow")),
    ],
    "programs": [
        programs.program(0, 16),
        programs.program(1, 32, kind="subroutine"),
        programs.program(2, 16, **STACK_CALLS),
        programs.function_pointers(),
        programs.assertion(f"id < {ITEMS}", 16),
        programs.spills(32),
        programs.indices((4, 12, 10), (2, 3, 5), 16),
        programs.indices((24, 20), (8, 5), 32, **STACK_CALLS),
        programs.memory(32),
        programs.printing(16),
    ],
    "cooperation": [
        cooperation.sub_group_functions("i8", 16),
        cooperation.sub_group_functions("f64", 32),
        cooperation.votes(32),
        cooperation.work_group_functions("i32", 16),
        cooperation.atomics("i32", "global", 32),
        cooperation.atomics("u64", "global", 16),
        cooperation.atomics("f32", "global", 16),
        cooperation.atomics("u32", "local", 16),
    ],
}

MORE_FAMILIES = {
    "operators": arithmetic.every_operator(32),
    "conversions": [arithmetic.conversions(type, size) for type in TYPES for size in (16, 32)],
    "math": [arithmetic.math_functions(type, size) for type in REALS for size in (16, 32)],
    "programs": [
        programs.program(seed, 16 << seed % 2, **settings)
        for seed, settings in enumerate(
            [{}] * 8 + [{"kind": "subroutine"}] * 4 + [STACK_CALLS] * 4 + [UNOPTIMISED] * 2, 100
        )
    ],
    "launches": [
        programs.spills(16),
        programs.indices((480,), (1,), 32),
        programs.indices((24, 20), (8, 4), 32),
        programs.indices((4, 12, 10), (4, 3, 5), 16, **STACK_CALLS),
        programs.memory(16),
        programs.printing(32, **STACK_CALLS),
    ],
    "groups": [
        cooperation.votes(16),
        *(cooperation.sub_group_functions(type, 32) for type in (*INTEGERS[1::2], "f16")),
        *(cooperation.sub_group_functions(type, 16) for type in (*INTEGERS[2::2], "f32")),
        *(cooperation.work_group_functions(type, 32) for type in ("u8", "i64", "f32")),
    ],
    "atomics": [
        cooperation.atomics(type, space, size)
        for type in ATOMIC_TYPES
        for space, size in (("global", 32), ("local", 16 if type[0] == "i" else 32))
    ],
}

# No ordinary kernel has dpas or 2D messages, so the suite's oracle judges those.
SUITE_CASES = (
    "mad.int8_uint8_int32_int32.8x16x32.row_major-packed.regular.global.sg16.exact",
    "mad.bf16_bf16_fp32_fp32.8x16x16.row_major-row_major.regular.global.sg16.exact",
    "mad.bf16_bf16_fp32_fp32.8x16x16.row_major-packed.regular.global.sg16.signed_zero",
    "mad.fp16_fp16_fp16_fp16.8x16x16.row_major-packed.regular.global.sg16.exact",
    "mad.tf32_tf32_fp32_fp32.8x16x8.row_major-row_major.regular.global.sg16.exact",
    "load.a.bf16.8x16.col_major.regular.global.sg16.dense",
    "prefetch.a.bf16.8x16.row_major.default.sg16.padded",
)


@pytest.fixture(autouse=True)
def _compiler():
    require_compiler("pvc")


@cache
def compared(family):
    return compare(FAMILIES[family])


@pytest.mark.parametrize("family", FAMILIES)
def test_kernels_agree_with_the_cpu(family):
    assert not compared(family).problems, "\n".join(compared(family).problems)


@cache
def suite_run():
    cases = [word for case in SUITE_CASES for word in ("--case", case)]
    return run_simulated(["-m", "pyjm", "conform", "--device", PVC, "--strict", "-n", 1, *cases])


def test_matrix_instructions_agree_with_the_oracle():
    done, log = suite_run()
    assert (done.returncode, log.faults) == (0, []), done.stdout + done.stderr


def listed_in(header, macro):
    """The last word of each entry of an X macro."""
    text = (_paths.sycl_src() / "simulator/core" / header).read_text()
    entries = re.search(rf"#define {macro}\(X\)((?:.*\\\n)*.*)", text)[1]
    return set(re.findall(r'([\w.]+)"?\)', entries))


def test_every_opcode_and_message_is_executed_by_a_comparison():
    opcodes = listed_in("instruction.hpp", "PYJM_OPCODES")
    messages = listed_in("tally.hpp", "PYJM_MESSAGES")
    executed = sum((compared(it).executed for it in FAMILIES), executed_in(suite_run()[1]))
    cholesky = compare_calls("cholesky")  # it alone has madm
    assert cholesky.problems == []
    assert set(executed + cholesky.executed) == opcodes | messages


@pytest.mark.slow
def test_a_failed_assertion_is_a_fault_that_quotes_it():
    (fault,) = faults_of(programs.assertion("id != 77", 32))
    assert "id != 77" in fault
    assert "[77,0,0]" in fault


@pytest.mark.slow
@pytest.mark.parametrize("family", MORE_FAMILIES)
def test_more_kernels_agree_with_the_cpu_on_other_inputs(family):
    problems = compare(MORE_FAMILIES[family], seed=1).problems
    assert not problems, "\n".join(problems)
