"""pyjm.Kernel: arguments, memory, templates and errors. Few sources, since each is a build."""

import os
import subprocess
import sys
import warnings

import numpy as np
import pytest
from ml_dtypes import bfloat16

import pyjm

pytestmark = [pytest.mark.device, pytest.mark.native]

PRELUDE = """
#include <sycl/sycl.hpp>
namespace syclex = sycl::ext::oneapi::experimental;
using sycl::ext::oneapi::bfloat16;
"""

AXPY = pyjm.Kernel(
    "\N{BYTE ORDER MARK}"
    + PRELUDE
    + """
struct shift { float amount; int times; };
PYJM_KERNEL(1) axpy(float *y, std::ptrdiff_t y_step, const bfloat16 *x, std::ptrdiff_t x_step,
                    sycl::half scale, shift extra, std::uint64_t *addresses, const void *other) {
  const std::ptrdiff_t i = pyjm::kernels::this_item().get_global_id(0);
  y[i * y_step] += bfloat16(scale * static_cast<float>(x[i * x_step])) + extra.amount * extra.times;
  if (addresses != nullptr) {
    addresses[0] = reinterpret_cast<std::uint64_t>(y);
    addresses[1] = reinterpret_cast<std::uint64_t>(other);
  }
}""",
    "axpy",
)
SHIFT = np.array((0.25, 2), [("amount", "f4"), ("times", "i4")])[()]


def axpy(y, x, *, addresses=None, other=None, scale=2, extra=SHIFT, y_step=None, ranges=None):
    y_step = y.strides[0] // 4 if y_step is None else y_step
    AXPY(*(ranges or (16, 8)), y, y_step, x, x.strides[0] // 2, scale, extra, addresses, other)


def ramp():
    return np.arange(16).astype(bfloat16)


@pytest.mark.parametrize("view", [np.s_[:16], np.s_[3:51:3], np.s_[40:8:-2]])
def test_a_host_array_keeps_its_strides(view):
    y, x = np.ones(64, np.float32), ramp()[::-1]
    expected = y.copy()
    expected[view] += 2 * x.astype(np.float32) + 0.5
    axpy(y[view], x)
    np.testing.assert_array_equal(y, expected)


def test_only_an_arrays_own_elements_are_written_back():
    y = np.zeros(32, np.float32)
    axpy(y[::2], ramp(), y_step=1)  # the kernel also writes between the view's elements
    assert not y[1::2].any()
    np.testing.assert_array_equal(y[:16:2], 2 * np.arange(0, 16, 2) + 0.5)


def test_alignment_and_aliasing_survive_the_copy():
    y, addresses = np.zeros(40, np.float32), np.zeros(2, np.uint64)
    axpy(y[5:21], ramp(), addresses=addresses, other=y[7:])
    assert addresses[0] % 64 == 20
    assert addresses[1] - addresses[0] == 8


def test_device_arrays_are_used_in_place():
    import dpnp

    y, addresses = dpnp.ones(16, dtype="f4"), np.zeros(2, np.uint64)
    AXPY(16, 8, y, 1, ramp(), 1, 2, SHIFT, addresses, None)
    assert addresses[0] == y.__sycl_usm_array_interface__["data"][0]
    np.testing.assert_array_equal(dpnp.asnumpy(y), 2 * np.arange(16) + 1.5)


def test_torch_tensors_are_read_and_written():
    import torch

    y = torch.zeros(16)
    AXPY(16, 8, y, 1, torch.arange(16, dtype=torch.bfloat16), 1, 2, SHIFT, None, None)
    np.testing.assert_array_equal(y.numpy(), 2 * np.arange(16) + 0.5)


@pytest.mark.parametrize(
    ("change", "error", "text"),
    [
        (
            {"addresses": np.zeros(2)},
            TypeError,
            "argument 7 .* uint64, but got an array of float64",
        ),
        ({"addresses": np.zeros(2, ">u8")}, TypeError, "got an array of >u8"),
        ({"addresses": 4096}, TypeError, "Pass an array"),
        ({"addresses": np.broadcast_to(np.uint64(0), 2)}, ValueError, "read-only.*const"),
        ({"other": np.array([None])}, TypeError, "array of object"),
        ({"scale": np.ones(2)}, TypeError, "argument 5 .* float16.*Pass a number"),
        ({"scale": "2"}, TypeError, "real number"),
        ({"scale": 1e6}, ValueError, "overflows float16"),
        ({"y_step": 1.5}, TypeError, "an int64, but got 1.5"),
        ({"y_step": 1 << 63}, ValueError, "no int64"),
        ({"extra": b"1234"}, TypeError, "structure of 8 bytes"),
        ({"ranges": (16, 5)}, ValueError, "not a multiple"),
        ({"ranges": (16, 0)}, ValueError, "at least 1"),
        ({"ranges": (-16, 8)}, ValueError, "at least 0"),
        ({"ranges": (1 << 70, 8)}, ValueError, "at most"),
        ({"ranges": ((4, 4), 4)}, ValueError, "same number"),
        ({"ranges": ((4, 4), (4, 4))}, ValueError, "1-D kernel"),
        ({"ranges": (1 << 20, 1 << 20)}, ValueError, "smaller work-groups"),
        ({"ranges": (16.0, 8)}, TypeError, "integer"),
    ],
)
def test_a_bad_argument_is_refused_before_anything_is_written(change, error, text):
    y = np.zeros(16, np.float32)
    with pytest.raises(error, match=text):
        axpy(y, ramp(), **change)
    assert not y.any()


def test_a_wrong_count_lists_the_parameters():
    with pytest.raises(TypeError, match=r"takes 8 .*\(a pointer to float32, an int64, .*but got 1"):
        AXPY(16, 8, np.zeros(16, np.float32))


def test_an_empty_range_runs_nothing():
    y = np.zeros(16, np.float32)
    axpy(y, ramp(), ranges=(0, 8))
    assert not y.any()


@pytest.mark.parametrize(
    ("arguments", "keywords", "error", "text"),
    [
        ((b"", "k"), {}, TypeError, "source must be"),
        (("\0", "k"), {}, ValueError, "source has"),
        (("// \udc80", "k"), {}, ValueError, "source has"),
        (("", "k; int x"), {}, ValueError, "names no function"),
        (("", "k"), {"options": "-O2"}, TypeError, "options must be"),
        (("", "k"), {"options": ["-DPYJM_CHECKS=0"]}, ValueError, "PYJM_CHECKS"),
        (("", "k"), {"checks": "no"}, TypeError, "checks must be"),
    ],
)
def test_a_bad_definition_is_refused(arguments, keywords, error, text):
    with pytest.raises(error, match=text):
        pyjm.Kernel(*arguments, **keywords)


REVERSE = (
    PRELUDE
    + """
namespace demo {
template <typename T, int Add>
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((syclex::nd_range_kernel<2>))
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((syclex::sub_group_size<LANES>))
void reverse(T *x, syclex::work_group_memory<T[]> first, sycl::local_accessor<T, 1> second,
             syclex::work_group_memory<int[4]> fixed) {
  const auto item = sycl::ext::oneapi::this_work_item::get_nd_item<2>();
  const std::size_t own = item.get_local_id(1), count = second.size();
  first[own] = x[item.get_global_linear_id()];
  fixed[3] = item.get_sub_group().get_max_local_range()[0];
  sycl::group_barrier(item.get_group());
  second[count - 1 - own] = first[own];
  sycl::group_barrier(item.get_group());
  x[item.get_global_linear_id()] = second[own] + Add + fixed[3];
}
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((syclex::nd_range_kernel<1>)) void bystander(int *x) { *x = 1; }
}
auto *another_instantiation = &demo::reverse<short, 1>;
"""
)


@pytest.mark.native_quick
def test_a_template_with_local_memory_and_its_own_sub_group_size():
    kernel = pyjm.Kernel(REVERSE, "demo::reverse<short, 50 + 50>", options=["-DLANES=32"])
    x = np.arange(128, dtype=np.int16).reshape(2, 64)
    expected = x[:, ::-1] + 100 + 32
    local = pyjm.LocalMemory(128)
    kernel((2, 64), (1, 64), x, local, local, pyjm.LocalMemory(16))
    np.testing.assert_array_equal(x, expected)

    with pytest.raises(ValueError, match="needs 16 bytes"):
        kernel((2, 64), (1, 64), x, local, local, pyjm.LocalMemory(15))
    with pytest.raises(ValueError, match="bytes of local memory, and"):
        kernel((2, 64), (1, 64), x, pyjm.LocalMemory(1 << 70), local, local)
    with pytest.raises(TypeError, match=r"pyjm\.LocalMemory"):
        kernel((2, 64), (1, 64), x, x, local, local)
    with pytest.raises(ValueError, match="at least 1 byte"):
        pyjm.LocalMemory(0)


@pytest.mark.parametrize(
    ("items", "nbytes", "words"),
    [
        (1024, 128 << 10, None),
        (2048, 128 << 10, "has 2048 work-items, and pvc allows 1024"),
        (1024, (128 << 10) + 2, "131074 bytes of local memory, and pvc has 131072"),
    ],
)
def test_a_launch_that_pvc_would_refuse_runs_with_a_warning(items, nbytes, words):
    if pyjm.Target().backend == "native":
        pytest.skip("the device has the limits itself")
    kernel = pyjm.Kernel(REVERSE, "demo::reverse<short, 50 + 50>", options=["-DLANES=32"])
    x = np.arange(items, dtype=np.int16).reshape(1, items)
    expected = x[:, ::-1] + 100 + 32
    memories = map(pyjm.LocalMemory, (nbytes - 2 * items - 16, 2 * items, 16))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        kernel(x.shape, x.shape, x, *memories)
    np.testing.assert_array_equal(x, expected)
    found = [(each.category, each.filename, words in str(each.message)) for each in caught]
    assert found == ([(pyjm.RestrictionWarning, __file__, True)] if words else [])


def test_a_compile_error_has_the_users_line_number():
    with pytest.raises(pyjm.CompileError, match=r"<broken>:3:\d+: error: .*'missing'"):
        pyjm.Kernel("PYJM_KERNEL(1) broken(int *x) {\n\n  *x = missing;\n}", "broken")(1, 1, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("PYJM_KERNEL(1) other() {}", "undeclared identifier 'wanted'"),
        ("void wanted(int *) {}", "no nd_range kernel"),
    ],
)
def test_a_name_that_is_no_kernel_is_explained(source, text):
    with pytest.raises(pyjm.CompileError, match=text):
        pyjm.Kernel(source, "wanted")(1, 1, None)


def test_a_compiler_crash_is_an_exception():
    with pytest.raises(pyjm.CompileError, match="crashed"):
        pyjm.Kernel("#pragma clang __debug crash\nPYJM_KERNEL(1) k() {}", "k")(1, 1)
    y = np.zeros(16, np.float32)
    axpy(y, ramp())
    assert y.all()


@pytest.mark.not_native("it starts a pytest of its own, without --native")
def test_bfloat16_converts_with_the_runtimes_disk_cache_on(tmp_path):
    call = f"{__file__}::test_only_an_arrays_own_elements_are_written_back"
    variables = os.environ | {"SYCL_CACHE_PERSISTENT": "1", "SYCL_CACHE_DIR": str(tmp_path)}
    for _ in range(2):  # a miss, then a hit
        subprocess.run([sys.executable, "-m", "pytest", "-q", call], env=variables, check=True)
