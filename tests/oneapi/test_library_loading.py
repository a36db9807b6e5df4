"""Which libraries are loaded, and which devices appear, in other people's environments."""

import re
import shutil
from pathlib import Path

import numpy as np
import probe
import pytest
from tools_needed import require_icpx

import pyjm

LOADED = "{line.split(None, 5)[5].strip() for line in open('/proc/self/maps') if '.so' in line}"

pytestmark = pytest.mark.device


@pytest.fixture
def other_oneapi():
    """What loading another oneAPI's module sets."""
    prefix = Path(require_icpx()).parent.parent
    return {
        "LD_LIBRARY_PATH": f"{prefix}/lib:{prefix}/lib/intel-ocl-cpu",
        "OCL_ICD_FILENAMES": f"{prefix}/lib/intel-ocl-cpu/libintelocl.so",
        "CPATH": f"{prefix}/include",
    }


def test_validation_loads_no_sycl_library():
    loaded = probe.python(f"""
        import numpy, pyjm
        from pyjm._cli.main import main
        pyjm.check("bf16", 1030), pyjm.check_array(numpy.zeros((8, 32), "f2"))
        main(["check", "--dtype", "bf16", "--stride", "32"])
        print({LOADED})
    """)
    assert "_rules" in loaded
    assert not [name for name in ("libsycl", "libOpenCL", "libur_", "dpctl") if name in loaded]


def test_the_cpu_device_needs_no_variable_and_hides_no_driver(tmp_path):
    # The loader tries to open the driver, and the dynamic linker reports that.
    (tmp_path / "gpu.icd").write_text("libsystem_gpu_driver.so\n")
    variables = {"OCL_ICD_VENDORS": str(tmp_path), "LD_DEBUG": "files"}
    output = probe.python("import pyjm; print(pyjm.Target('cpu'))", variables)
    assert "Target(device='opencl:cpu:0'" in output
    assert "libsystem_gpu_driver.so" in output


def test_drivers_that_the_user_named_are_kept():
    code = "import os, pyjm; print(os.environ['OCL_ICD_FILENAMES'])"
    named = probe.python(code, {"OCL_ICD_FILENAMES": "/opt/gpu.so"})
    assert named.endswith("/libintelocl.so:/opt/gpu.so")


def test_a_selector_that_hides_every_device_is_named():
    output = probe.python("import pyjm; pyjm.Target()", {"ONEAPI_DEVICE_SELECTOR": "!*:*"}, 1)
    assert "ONEAPI_DEVICE_SELECTOR" in output.splitlines()[-1]


def test_another_oneapi_on_the_paths_changes_nothing(home, other_oneapi):
    shutil.rmtree(home / "cache")
    (home / "sycl").mkdir()
    (home / "sycl/nd_item.hpp").write_text("#error another oneAPI's header\n")
    variables = other_oneapi | {"CPLUS_INCLUDE_PATH": str(home), "CPATH": str(home)}
    output = probe.python(f"print(probe.run(), *{LOADED}, sep='\\n')", variables).splitlines()
    assert output[0] == str(probe.RIGHT)
    theirs = other_oneapi["LD_LIBRARY_PATH"].split(":")[0]
    families = ("libsycl", "libur_", "libumf", "libintelocl", "libOpenCL", "libcommon_clang")
    assert not [p for p in output if p.startswith(theirs) and Path(p).name.startswith(families)]


def test_another_oneapi_that_is_already_loaded_is_refused_by_name(other_oneapi):
    code = "import ctypes, pyjm; ctypes.CDLL('libur_loader.so.0'); pyjm.Target()"
    refusal = probe.python(code, other_oneapi, status=1).splitlines()[-1]
    assert other_oneapi["LD_LIBRARY_PATH"].split(":")[0] + "/libur_loader.so" in refusal


@pytest.mark.parametrize("library", ["dpctl", "dpnp", "torch"])
def test_a_library_imported_first(home, library):
    assert probe.python(f"import {library}, pyjm; print(probe.run())") == str(probe.RIGHT)


def test_libraries_imported_afterwards(home):
    code = "probe.run(); import dpctl, dpnp, torch; print(probe.run(), dpnp.ones(3).size)"
    assert probe.python(code) == f"{probe.RIGHT} 3"


def test_devices_listed_before_pyjm_was_imported_get_advice_that_works(tmp_path):
    code = "import dpctl; dpctl.get_devices(); import pyjm; print(pyjm.Target('cpu'))"
    no_drivers = {"OCL_ICD_VENDORS": str(tmp_path)}
    refusal = probe.python(code, no_drivers, status=1).splitlines()[-1]
    name, value = re.search(r"Import pyjm first, or set (\w+)=(.*)\.$", refusal).groups()
    assert "opencl:cpu:0" in probe.python(code, no_drivers | {name: value})


def test_a_folder_that_holds_two_runtimes_is_refused(tmp_path):
    """As after `pip install` in a conda environment that has oneAPI 2025."""
    for name in ("dpctl/__init__.py", "lib/libsycl.so", "lib/libsycl.so.9", "lib/libsycl.so.8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    code = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import pyjm; pyjm.Target()"
    refusal = probe.python(code, status=1).splitlines()[-1]
    assert re.search(r"DeviceError: .*libsycl\.so\.8.*python -m venv", refusal)


def test_a_gpu_that_reports_no_combinations_falls_back_aloud(monkeypatch):
    from pyjm._devices import discovery
    from pyjm._hardware.profiles import profile_named

    silent = discovery.Hardware("intel_gpu_pvc", profile_named("pvc"), ())
    monkeypatch.setattr(discovery, "hardware_of", lambda device: silent)
    with pytest.raises(pyjm.DeviceError, match="reports no matrix combinations"):
        pyjm.Target("cpu", backend="native")
    ones = np.ones((8, 8), np.float16)
    with pytest.warns(RuntimeWarning, match="falls back"):
        assert (pyjm.matmul(ones, ones, target=pyjm.Target("cpu")) == 8).all()
