"""Kernel.isa, which reports what `pyjm isa` does."""

import pytest
from tools_needed import require_compiler

import pyjm

pytestmark = pytest.mark.device

SOURCE = """
using namespace sycl::ext::oneapi::experimental::matrix;

template <typename T>
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::experimental::nd_range_kernel<1>))
void gemm(const T *a, const T *b, float *c, std::size_t n) {
  auto group = sycl::ext::oneapi::this_work_item::get_sub_group();
  joint_matrix<sycl::sub_group, T, use::a, 8, 16, layout::row_major> left;
  joint_matrix<sycl::sub_group, T, use::b, 16, 16, layout::row_major> right;
  joint_matrix<sycl::sub_group, float, use::accumulator, 8, 16> sum;
  joint_matrix_fill(group, sum, 0);
  for (std::size_t k = 0; k < n; k += 16) {
    joint_matrix_load(group, left, pyjm::global_pointer(a), 0, k, n);
    joint_matrix_load(group, right, pyjm::global_pointer(b), k, 0, n);
    joint_matrix_mad(group, sum, left, right, sum);
  }
  joint_matrix_store(group, sum, pyjm::global_pointer(c), n, layout::row_major);
}
"""


def test_the_report_is_of_the_kernel_without_its_checks():
    require_compiler("pvc")
    code = pyjm.Kernel(SOURCE, "gemm<sycl::half>", checks=True).isa()
    assert (code.name, code.arch, code.sub_group_size) == ("gemm<sycl::half>", "pvc", 16)
    assert (code.main_loop.mads, code.main_loop.block_loads, code.spill_bytes) == (1, 2, 0)
    assert (code.total.other_loads, code.total.other_stores) == (0, 0)
    assert "dpas.8x8" in code.listing
    assert "2D block loads              2          2" in str(code)


@pytest.mark.parametrize(("arch", "words"), [("sm_90", "Name an Intel"), ("pvcc", "pvcc")])
def test_an_architecture_without_machine_code_is_refused(arch, words):
    with pytest.raises(ValueError, match=words):
        pyjm.Kernel(SOURCE, "gemm<sycl::half>").isa(arch)
