"""The real suite on a device that copies but never executes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.device


@pytest.fixture(scope="module")
def idle_layer(tmp_path_factory):
    from pyjm._oneapi.libraries import FOLDER

    library = tmp_path_factory.mktemp("layer") / "libidle_layer.so"
    source = Path(__file__).with_name("idle_layer.cpp")
    headers = FOLDER.parent / "include"
    subprocess.run(["g++", "-shared", "-fPIC", f"-I{headers}", source, "-o", library], check=True)
    return library


@pytest.mark.parametrize("level", ["quick", pytest.param("full", marks=pytest.mark.slow)])
def test_no_case_with_a_kernel_passes_or_is_excused(idle_layer, tmp_path, level):
    from pyjm.conformance.plugin import catalogue

    (tmp_path / "everything.txt").write_text("*\n")
    flags = ["--device", "opencl:cpu", "--arch", "pvc", "--backend", "portable", "--level", level]
    flags += ["--expectations", "everything.txt", "--json", "run.json"]
    run = subprocess.run(
        [sys.executable, "-m", "pyjm", "conform", *flags],
        cwd=tmp_path,
        env=os.environ | {"OPENCL_LAYERS": str(idle_layer)},
        capture_output=True,
        text=True,
    )
    report = json.loads((tmp_path / "run.json").read_text())
    assert (run.returncode, report["finished"]) == (1, True), run.stdout + run.stderr

    has_kernel = {case.id: case.kernel is not None for case in catalogue.suite("pvc", level).cases}
    tried = [case for case in report["cases"] if case["outcome"] != "unsupported"]
    with_kernel = [case for case in tried if has_kernel[case["id"]]]
    assert len(with_kernel) > 0.9 * sum(has_kernel.values())
    assert [case["id"] for case in with_kernel if case["outcome"] != "fail"] == []
    assert all(case["message"].startswith("the kernel did not run") for case in with_kernel)
    assert {case["outcome"] for case in tried if not has_kernel[case["id"]]} == {"xpass"}
