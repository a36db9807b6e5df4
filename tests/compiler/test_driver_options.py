"""The driver's options. tests/null_driver compares the usual ones with a stock program's."""

import numpy as np
import pytest

import pyjm
from pyjm._compiler.driver_options import Driver, driver_options
from pyjm._compiler.images import Image

PVC = Driver(is_gpu=True, is_pvc=True, is_level_zero=True)
BMG = Driver(is_gpu=True, is_pvc=False, is_level_zero=True)
CPU = Driver(is_gpu=False, is_pvc=False, is_level_zero=False)
LARGE = Image(b"", grf_size=256)


def test_register_options_go_only_to_devices_that_know_them():
    flags = ["-ftarget-register-alloc-mode=pvc:small"]
    assert driver_options(Image(b""), flags, PVC) == "-ze-intel-128-GRF-per-thread -ze-opt-level=2"
    assert driver_options(LARGE, flags, BMG) == "-ze-opt-large-register-file -ze-opt-level=2"
    assert driver_options(LARGE, flags, CPU) == ""


def test_the_runtimes_variables_replace_the_flags_or_add_to_them(monkeypatch):
    monkeypatch.setenv("SYCL_PROGRAM_APPEND_COMPILE_OPTIONS", "-last")
    assert driver_options(Image(b""), ["-g"], CPU) == "-g -last"
    monkeypatch.setenv("SYCL_PROGRAM_COMPILE_OPTIONS", "-mine")
    assert driver_options(LARGE, ["-g"], PVC) == "-mine -ze-opt-large-register-file -last"


def test_an_unknown_register_mode_is_refused_on_any_device():
    with pytest.raises(ValueError, match=r"=pvc:huge is no register mode.*pvc:large"):
        driver_options(Image(b""), ["-ftarget-register-alloc-mode=pvc:huge"], CPU)


@pytest.mark.parametrize("options", [[], ["-O0", "-g"]])
def test_a_kernel_with_a_grf_size_runs_on_the_cpu(target, options):
    source = """
        #include <sycl/ext/intel/experimental/grf_size_properties.hpp>
        SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::intel::experimental::grf_size<256>))
        PYJM_PROPERTY(nd_range_kernel<1>) void k(int *cell) { *cell = 7; }
    """
    cell = np.zeros(1, np.int32)
    pyjm.Kernel(source, "k", options=options)(16, 16, cell, target=target)
    assert cell[0] == 7
