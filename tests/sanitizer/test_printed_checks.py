"""The checks in a build of the user's own, where the device prints each violation itself."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from pyjm._cli.main import main

RULES = Path(__file__).parent / "programs" / "rules.cpp"


@pytest.mark.native
@pytest.mark.slow
def test_the_device_prints_a_violation_and_nothing_else(icpx, target, tmp_path, capsys):
    backend = ["--portable"] if target.backend == "portable" else []
    assert main(["cflags", "--dpcpp-names", "--checks", *backend]) == 0
    flags = ["-fsycl", "-fsycl-device-code-split=per_kernel", *shlex.split(capsys.readouterr().out)]
    subprocess.run([icpx, *flags, RULES, "-o", tmp_path / "rules"], check=True)

    libraries = Path(icpx).resolve().parents[1] / "lib"
    search = filter(None, [os.environ.get("LD_LIBRARY_PATH"), str(libraries)])
    variables = os.environ | {"LD_LIBRARY_PATH": ":".join(search)}
    variables["ONEAPI_DEVICE_SELECTOR"] = "opencl:cpu" if backend else "level_zero:gpu"
    if drivers := sorted(libraries.rglob("libintelocl.so")):
        variables["OCL_ICD_FILENAMES"] = str(drivers[0])

    def run(*arguments):
        return subprocess.check_output([tmp_path / "rules", *arguments], env=variables, text=True)

    assert run("regular") == ""
    place, values, fix = run("regular", "stride=66").splitlines()
    assert "rules.cpp:" in place
    assert place.endswith("error: joint_matrix_load breaks a rule of pvc [stride-multiple]")
    assert "stride 66" in values
    assert fix == "  fix: pad the stride to a multiple of 32"

    place, _, fix = run("checked_b", "height=15").splitlines()
    assert place.endswith("[checked-height-multiple]")
    assert fix.endswith("height is a multiple of 2")
    assert run("swap") == ""
    if backend:
        place, _, fix = run("mad", "row=1").splitlines()
        assert place.endswith("error: joint_matrix_mad breaks a rule of pvc [unset-tile]")
        assert fix.endswith("input tile number 3")
