"""Faults that users of this hardware have reported elsewhere. Numbers are intel/llvm's issues."""

import os
import subprocess
import sys

import numpy as np
import pytest
from helpers import BF16, exact_product, quick, small_integers
from numpy.testing import assert_array_equal

import pyjm
from pyjm._cli.main import main

lenient = pytest.mark.filterwarnings("ignore::pyjm.RestrictionWarning")


def mad_of_ones(target, operand, accumulator, shape, start):
    m, n, k = shape
    a = pyjm.joint_matrix_fill(1, "a", (m, k), operand, target=target)
    b = pyjm.joint_matrix_fill(1, "b", (k, n), operand, target=target)
    c = pyjm.joint_matrix_fill(start, "accumulator", (m, n), accumulator, target=target)
    return pyjm.joint_matrix_mad(a, b, c)


@pytest.mark.device
def test_16851_a_device_without_matrix_hardware_still_multiplies():
    target = pyjm.Target("cpu", arch="pvc")
    assert target.backend == "portable"
    assert_array_equal(mad_of_ones(target, "bf16", "fp32", (8, 16, 16), 0), np.full((8, 16), 16))


@pytest.mark.device
def test_22926_a_matrix_device_that_reports_no_combinations(monkeypatch, capsys):
    from pyjm._devices import discovery
    from pyjm._hardware.profiles import PROFILES

    silent = discovery.Hardware("intel_gpu_bmg_g31", PROFILES["bmg_g31"], ())
    monkeypatch.setattr(discovery, "hardware_of", lambda device: silent)
    ones = np.ones((2, 2), BF16)
    with pytest.warns(RuntimeWarning, match="falls back to the portable back end"):
        assert_array_equal(pyjm.matmul(ones, ones, target=pyjm.Target("cpu")), 2 * ones)
    with pytest.raises(pyjm.DeviceError, match="reports no matrix combinations"):
        pyjm.Target("cpu", backend="native")
    assert main(["conform", "--device", "cpu", "--backend", "native"]) == 1
    assert "reports no matrix combinations" in capsys.readouterr().err


@pytest.mark.native
def test_16407_an_unsupported_tile_names_a_supported_one(target):
    with pytest.raises(pyjm.RestrictionError, match="8×16×32"):
        pyjm.joint_matrix_load(np.ones((16, 64), np.int8), "a", (16, 32), target=target)


def test_igcit_1501_combinations_read_as_ranges(capsys):
    assert main(["devices", "--arch", "pvc"]) == 0
    assert "M 1..8, N 16, K 16" in capsys.readouterr().out


@pytest.mark.native
def test_16146_tf32_mad_adds_the_product(target):
    assert_array_equal(mad_of_ones(target, "tf32", "fp32", (8, 16, 8), 5), np.full((8, 16), 13))


@pytest.mark.native
@pytest.mark.parametrize("packed", [False, True])
def test_20594_sixteen_bit_accumulators(target, packed):
    ones = np.ones((32, 64), BF16)
    a = pyjm.joint_matrix_load(ones, "a", (32, 32), target=target)
    b_memory = pyjm.pack(ones, target=target) if packed else ones
    b = pyjm.joint_matrix_load(b_memory, "b", (32, 64), target=target)
    c = pyjm.joint_matrix_load(ones, "accumulator", (32, 64), target=target)
    assert_array_equal(
        np.asarray(pyjm.joint_matrix_mad(a, b, c)), ones * BF16.type(33), strict=True
    )


MAD_FROM_BOTH_MEMORIES = """
#include <sycl/ext/oneapi/work_group_static.hpp>
using namespace pyjm;
template <typename Pointer> void multiply(Pointer values, float *out) {
  const auto group = kernels::this_sub_group();
  joint_matrix<sycl::sub_group, bfloat16, use::a, 8, 16, layout::row_major> a;
  joint_matrix<sycl::sub_group, bfloat16, use::b, 16, 16, layout::row_major> b;
  joint_matrix<sycl::sub_group, float, use::accumulator, 8, 16> c;
  joint_matrix_load(group, a, values, 32);
  joint_matrix_load(group, b, values, 0, 16, 32);
  joint_matrix_fill(group, c, 0);
  joint_matrix_mad(group, c, a, b, c);
  joint_matrix_store(group, c, global_pointer(out), 16, layout::row_major);
}
sycl::ext::oneapi::experimental::work_group_static<bfloat16[512]> staged;
PYJM_KERNEL(1) both(const bfloat16 *values, float *out) {
  const auto group = kernels::this_sub_group();
  for (int i = group.get_local_linear_id(); i < 512; i += PYJM_SUB_GROUP_SIZE)
    staged[i] = values[i];
  sycl::group_barrier(group);
  multiply(global_pointer(values), out);
  multiply(local_pointer(&staged[0]), out + 128);
}
"""


@pytest.mark.native
@pytest.mark.parametrize(
    "lanes",
    [pytest.param(8, marks=pytest.mark.not_native("PVC has no sub-groups of 8")), 16, quick(32)],
)
def test_21094_and_clpeak_185_every_memory_and_sub_group_size_agree(target, lanes):
    from pyjm._arrays.transfer import download_span, upload
    from pyjm._devices.loading import load_kernel
    from pyjm._devices.target import backend_of

    values, out = small_integers((16, 32), BF16), np.zeros((2, 8, 16), np.float32)
    buffers = [upload(array, target.queue) for array in (values, out)]
    settings = {"arch": "pvc", "sub_group_size": lanes}
    source = backend_of(target).source(
        MAD_FROM_BOTH_MEMORIES, includes=["pyjm/matrix.hpp"], **settings
    )
    kernel = load_kernel(source, "both", target.queue)
    kernel.launch(target.queue, [lanes], [lanes], [buffer.pointer for buffer in buffers])
    assert_array_equal(
        download_span(buffers[1]), [exact_product(values[:8, :16], values[:, 16:])] * 2
    )


def test_clpeak_185_dg2_has_no_sixteen_columns():
    (finding,) = pyjm.check("fp32", 16, arch="dg2", use="accumulator", shape=(8, 16)).errors
    assert "8×8×16" in finding.fix


@pytest.mark.native
@lenient
def test_triton_3373_a_misaligned_base(target):
    matrix = small_integers((8, 64), np.float16)
    with pytest.raises(pyjm.RestrictionError, match="base-alignment"):
        pyjm.joint_matrix_load(matrix[:, 1:], "a", (8, 16), target=target)
    for moved in (2, 8, 16):
        tile = pyjm.joint_matrix_load(matrix[:, moved:], "a", (8, 16), target=target)
        assert_array_equal(tile, matrix[:, moved : moved + 16])


@pytest.mark.native
def test_adaptivecpp_1900_a_joint_scan_longer_than_its_group(target):
    how = {"scope": "work_group", "inclusive": False, "joint": True, "sub_group_size": 16}
    result = pyjm.group_scan(np.ones(10, np.int32), local_range=5, target=target, **how)
    assert_array_equal(result.values, [range(10)])


@pytest.mark.native
def test_onedpl_2604_an_exclusive_sub_group_scan(target):
    how = {"local_range": 64, "sub_group_size": 16, "inclusive": False}
    result = pyjm.group_scan(np.ones(64, np.int32), target=target, **how)
    assert_array_equal(result.values, [range(16)] * 4)


def test_sycl_cts_804_sub_groups_of_two_sizes(target):
    x = np.arange(1, 13, dtype=np.int32)
    result = pyjm.group_scan(x, local_range=12, sub_group_size=8, target=target)
    assert result.values.tolist() == [[1, 3, 6, 10, 15, 21, 28, 36], [9, 19, 30, 42, 0, 0, 0, 0]]
    assert result.global_ids[1].tolist() == [8, 9, 10, 11, -1, -1, -1, -1]
    assert result.sizes.tolist() == [8, 4]


@pytest.mark.native
def test_sycl_cts_804_with_a_size_that_pvc_has(target):
    x = np.arange(1, 21, dtype=np.int32)
    result = pyjm.group_scan(x, local_range=20, sub_group_size=16, target=target)
    assert_array_equal(result.values, [np.cumsum(x[:16]), np.pad(np.cumsum(x[16:]), (0, 12))])
    assert result.sizes.tolist() == [16, 4]


@pytest.mark.device
def test_dpctl_1751_the_cpu_is_found_with_no_variable_set():
    command = [sys.executable, "-m", "pyjm", "devices"]
    shown = subprocess.check_output(command, env={"PATH": os.defpath}, text=True)
    assert "opencl:cpu:0" in shown
