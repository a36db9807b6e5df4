"""`pyjm run` on a program with the habits of real ones, which knows nothing of pyjm."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from pyjm._cli.main import main
from pyjm._hardware.profiles import profile_named

PROGRAMS = Path(__file__).parent / "programs"
MATRIX_TYPES = {"bf16": 0, "fp16": 1, "tf32": 2, "fp32": 3, "int8": 5, "int32": 7, "uint8": 9}


def operand(rows, cols, seed):
    row, col = np.indices((rows, cols))
    return (row * 7 + col * 3 + row * col + seed) % 9 - 4


A, B, C = operand(32, 64, 0), operand(64, 64, 1), operand(32, 64, 2)


@pytest.mark.slow
def test_real_programs_work_as_they_are(icpx):
    flags = ["-O2", "-Wall", "-Wextra", "-Werror", "-fsycl-targets=intel_gpu_pvc"]
    command = ["run", PROGRAMS / "habits.cpp", *flags, "--strict"]
    done = subprocess.run([sys.executable, "-m", "pyjm", *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "ignoring -fsycl-targets=intel_gpu_pvc" in done.stderr
    # Sub-groups times the calls of each, for the five kernels in turn.
    operations = 16 * 14 + 4 * 44 + 4 * 26 + 5 + 7
    assert done.stderr.splitlines()[-1].startswith(f"pyjm: {operations} matrix operations ran")

    edge = np.pad(C[28:, 56:], ((0, 4), (0, 8))) + np.add.outer(2 * np.arange(8), np.arange(16))
    expected = {
        "combinations": [
            [size.size * size.is_maximum for size in row[:3]]
            + [size.size * (not size.is_maximum) for size in row[:3]]
            + [MATRIX_TYPES[name] for name in row[3:]]
            for row in profile_named("pvc").combinations
        ],
        "is_pvc": 1,
        "sub_group_sizes": [16, 32],
        "is_a_gpu": [1] * 7,
        "is_another_kind": [0] * 3,
        "limits": [1024, 1024, 128 << 10],
        "asked_size": 16,
        "buffers": A @ B + C,
        "blocked_bf16": A @ B,
        "blocked_int8": A @ B,
        "staged": A[:8, :16] @ B[:16, :16].T + 1,
        "property_size": 32,
        "row_sums": C[:8, :16].sum(axis=1),
        "extension": np.pad(edge + C[:8, :16], ((0, 0), (0, 16))),
        "block_io": operand(16, 16, 0) * np.arange(16)[:, None],
    }
    printed = {name: values for name, *values in map(str.split, done.stdout.splitlines())}
    assert printed.keys() == expected.keys()
    for name, values in expected.items():
        np.testing.assert_array_equal(np.array(printed[name], float), np.ravel(values), name)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["habits.cpp", "rules.cpp"])
def test_the_programs_compile_with_stock_icpx(icpx, name, tmp_path):
    subprocess.run([icpx, "-fsycl", "-c", PROGRAMS / name, "-o", tmp_path / "o"], check=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "refusal"),
    [
        ("-O2", "other_profiles.cpp:9: joint_matrix_fill: dg2 has no 8×16 fp32 accumulator tile"),
        ("-O0", "[combination]: dg2 has no 8×16 fp32 accumulator tile"),
    ],
)
def test_another_gpu_has_its_own_sub_group_size_and_combinations(icpx, capfd, level, refusal):
    assert main(["run", "--arch", "dg2", str(PROGRAMS / "other_profiles.cpp"), level]) == 134
    printed = capfd.readouterr()
    assert printed.out == "lanes 8, is_pvc 0, is_gpu 1, intel_gpu 1\n"
    assert "the sub-group size is 32, and dg2 needs 8" in printed.err
    assert refusal in printed.err
    assert ("Build with -O2 to see the line" in printed.err) == (level == "-O0")


@pytest.mark.slow
def test_under_a_cpus_profile_the_device_stays_a_cpu(icpx, capfd):
    assert main(["run", "--arch", "spr", str(PROGRAMS / "other_profiles.cpp"), "--strict"]) == 0
    assert capfd.readouterr().out == "lanes 16, is_pvc 0, is_gpu 0, intel_gpu 0\n"


@pytest.mark.parametrize("compiler", ["", "/no/such/icpx"])
def test_a_missing_compiler_says_how_to_get_one(compiler, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PYJM_CXX", compiler)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["run", str(PROGRAMS / "habits.cpp")]) == 1
    assert "conda-forge dpcpp_linux-64" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["missing.cpp"], "missing.cpp is no file"),
        ([str(PROGRAMS / "habits.cpp"), "-c"], "no program to run"),
        ([str(PROGRAMS / "habits.cpp"), "--arch", "pcv"], "Did you mean 'pvc'"),
    ],
)
def test_a_bad_command_line_is_explained(words, text, capsys):
    assert main(["run", *words]) == 2
    assert text in capsys.readouterr().err
