"""Judging the suite's kernels by their instructions, and what CI makes of the result."""

import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from isa_kernels import native

from pyjm._compiler.isa.build import machine_code
from pyjm._compiler.isa.code import Counts, KernelCode
from pyjm._compiler.isa.expected import wrong_instructions
from pyjm._compiler.spirv import unresolved_imports
from pyjm._hardware.operation import MadOperation, TileOperation
from pyjm.conformance.plugin.machine_code import check_machine_code
from pyjm.testing import KernelSource, Mismatch

LOAD = TileOperation("load", "fp32", "accumulator", 8, 16, form="offset")
STORE = replace(LOAD, kind="store")
FALLBACK = replace(LOAD, form="fallback")
MAD = MadOperation(("uint8", "int8", "int32", "int32"), (8, 16, 32))
CI = Path(__file__).parents[2] / "tools" / "ci_compile_only.py"


@pytest.mark.parametrize(
    ("arch", "operations", "counts", "mads", "fault"),
    [
        ("pvc", [LOAD, STORE], Counts(block_loads=1, block_stores=1), (), None),
        ("pvc", [LOAD, STORE], Counts(block_loads=1), (), "0 2D block stores"),
        ("pvc", [LOAD, replace(LOAD, rows=4)], Counts(block_loads=1), (), "not at least 2"),
        ("pvc", [replace(STORE, rows=7)], Counts(), (), None),
        ("pvc", [replace(LOAD, kind="prefetch")], Counts(block_loads=1), (), "prefetch"),
        ("pvc", [FALLBACK, STORE], Counts(block_stores=1), (), None),
        ("pvc", [FALLBACK], Counts(block_loads=1), (), "must be none"),
        ("pvc", [MAD], Counts(), (), "no dpas"),
        ("dg2", [MAD, LOAD], Counts(), ("dpas.8x8",), None),
        ("spr", [MAD], Counts(), ("tdpbusd",), None),
        ("spr", [MAD], Counts(), ("tdpbssd",), "no tdpbusd"),
    ],
)
def test_expected_instructions(arch, operations, counts, mads, fault):
    faults = wrong_instructions(KernelCode("k", "", counts, None, mads), operations, arch)
    assert [fault in found for found in faults] == ([True] if fault else [])


def translated(source):
    from pyjm._compiler.translation import translate

    return translate(source)["k"]


MOVE = """PYJM_KERNEL(1) k(float *data, size_t stride) {
  accumulator<float> tile;
  joint_matrix_load(group, tile, global_pointer(data), 0, 0, stride, by_rows);
  joint_matrix_store(group, tile, global_pointer(data), 8, 0, stride, by_rows);
}"""


@pytest.mark.device
def test_real_code_is_held_to_its_operations(needs_compiler, monkeypatch):
    needs_compiler("pvc")
    spirv = translated(native(MOVE))

    def check(*operations, **how):
        check_machine_code(KernelSource("k", "", "", calls=operations), spirv, "pvc", **how)

    check(LOAD, STORE)
    with pytest.raises(Mismatch, match="no dpas"):
        check(MAD, LOAD, STORE)
    with pytest.raises(Mismatch, match="must be none"):
        check(FALLBACK, STORE)
    monkeypatch.setenv("IGC_JointMatrixLoadStoreOpt", "1")
    check(LOAD, STORE, block_io=False)
    assert machine_code(spirv, "pvc")["k"].total == Counts(other_loads=8, other_stores=8)


@pytest.mark.device
def test_an_unresolved_import_is_not_built(fake_ocloc):
    fake_ocloc()
    whole = native("PYJM_KERNEL(1) k(bfloat16 *to, const float *from) { *to = *from; }")
    bare = replace(whole, text=whole.text.replace("#include <bfloat16_library.hpp>", ""))
    assert unresolved_imports(translated(whole)) == []
    with pytest.raises(Mismatch, match="calls __devicelib_ConvertFToBF16INTEL"):
        check_machine_code(KernelSource("k", "", ""), translated(bare), "pvc")


def ci(*flags):
    command = [sys.executable, CI, "pvc", "-k", "tf32.kernel", "-n", "1", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return result.returncode, result.stdout + result.stderr


@pytest.mark.device
def test_ci_fails_without_a_compiler(monkeypatch):
    monkeypatch.setenv("PYJM_OCLOC", "/no/such/ocloc")
    status, printed = ci()
    assert status == 1
    assert "'/no/such/ocloc', which is no executable file" in printed


@pytest.mark.device
def test_ci_fails_when_a_new_compiler_refuses_a_kernel(fake_ocloc):
    fake_ocloc(version="99.1.0", compile="echo error: not any more; exit 1")
    status, printed = ci()
    assert status == 1
    assert "error: not any more" in printed


@pytest.mark.device
def test_ci_passes_a_new_compiler_that_behaves_the_same(needs_compiler, fake_ocloc):
    needs_compiler("pvc")
    real = shutil.which(os.environ.get("PYJM_OCLOC") or "ocloc")
    fake_ocloc(version="99.1.0", compile=f'exec {shlex.quote(real)} "$@"')
    status, printed = ci()
    assert status == 0, printed
    assert "1 built" in printed


@pytest.mark.device
def test_ci_fails_when_a_kernel_that_should_not_build_does(needs_compiler, tmp_path):
    needs_compiler("pvc")
    (tmp_path / "known.txt").write_text("tf32.kernel.*\n")  # an excuse, as a gap is
    status, printed = ci("--expectations", tmp_path / "known.txt")
    assert status == 1
    assert "expected to fail, and they build:\n  tf32.kernel." in printed
