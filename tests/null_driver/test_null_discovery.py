"""Which devices pyjm finds and chooses."""

import ctypes.util
import os
import re
import subprocess
import sys

import pytest
from tools_needed import TOOLS, require_tool

pytestmark = pytest.mark.device

TILES = ["level_zero:gpu:0", "level_zero:gpu:1", "opencl:gpu:0", "opencl:gpu:1"]


def listed(output):
    return re.findall(r"^(\w+:[cg]pu:\d)(?: \(default\))?: ", output, re.MULTILINE)


def test_devices_lists_every_tile_and_each_table_once(null_driver):
    output = null_driver.run("pyjm", "devices")
    assert listed(output) == [*TILES, "opencl:cpu:0"]
    assert output.startswith("level_zero:gpu:0 (default)")
    assert re.findall(r"profile +(\w+)\n +back end +(\w+)", output) == [
        *[("pvc", "native")] * 4,
        ("spr", "native"),
    ]
    assert re.findall(r"^The (\d+) combinations of (.*)", output, re.MULTILINE) == [
        ("53", ", ".join(TILES)),
        ("5", "opencl:cpu:0"),
    ]
    assert output.count("tf32    tf32") == 1


def test_a_gpu_that_level_zero_does_not_show_is_remarked_on(null_driver):
    output = null_driver.run("pyjm", "devices", ONEAPI_DEVICE_SELECTOR="opencl:*")
    assert "Only OpenCL shows a GPU" in output


@pytest.fixture
def old_loader():
    """Version 1.9.9, which crashes the SYCL runtime's search for devices."""
    folder = TOOLS / "old-loader/lib"
    if not folder.is_dir():
        require_tool("an old Level Zero loader", f"{folder} is missing.")
    return {"ZEL_LIBRARY_PATH": str(folder)}


def test_an_old_loader_is_named_and_opencl_still_serves(null_driver, old_loader):
    output = null_driver.run("pyjm", "devices", **old_loader)
    assert listed(output) == ["opencl:gpu:0", "opencl:gpu:1", "opencl:cpu:0"]
    assert re.search(r"old-loader/lib/libze_loader\S* is too old.*1\.21", output.splitlines()[-1])

    code = "pyjm.scan(np.ones(4, 'i4')); print(pyjm.Target()); pyjm.Target('level_zero:gpu')"
    output = null_driver.python(code, status=1, **old_loader)
    assert output.count("RuntimeWarning: Level Zero's loader") == 1
    assert "device='opencl:gpu:0'" in output
    assert re.match(r"pyjm.DeviceError: no device matches.*is too old", output.splitlines()[-1])


def test_an_old_loader_with_no_driver_to_lose_draws_no_word(old_loader):
    if ctypes.util.find_library("ze_intel_gpu"):
        pytest.skip("this machine has a Level Zero driver")
    command = [sys.executable, "-Werror", "-c", "import pyjm; pyjm.Target('cpu')"]
    subprocess.run(command, env=os.environ | old_loader, check=True)
