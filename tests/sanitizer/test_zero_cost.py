"""With checks off, pyjm's functions give PVC the machine code that DPC++'s own do."""

import re

import pytest
from helpers import compile_kernel
from tools_needed import require_compiler

from pyjm._devices.backends import NATIVE
from pyjm._hardware.profiles import profile_named
from pyjm._kernel.translation import UserKernel
from pyjm._sanitizer.build_flags import compiler_flags, offset_overloads_flags

pytestmark = pytest.mark.device

STOCK = "sycl::ext::oneapi::experimental::matrix"
GEMM = """
#include <sycl/sycl.hpp>
using sycl::ext::oneapi::bfloat16, sycl::sub_group, api::layout, api::use;
template <typename T> auto global(T *pointer) {
  using namespace sycl::access;
  return sycl::address_space_cast<address_space::global_space, decorated::no>(pointer);
}
PYJM_KERNEL(2) gemm(const bfloat16 *a, const bfloat16 *b, float *c, std::size_t n) {
  const auto item = pyjm::kernels::this_item<2>();
  const sub_group group = item.get_sub_group();
  const std::size_t row = item.get_group(0) * 8, col = item.get_group(1) * 16;
  api::joint_matrix<sub_group, bfloat16, use::a, 8, 16, layout::row_major> tile_a;
  api::joint_matrix<sub_group, bfloat16, use::b, 16, 16, layout::ext_intel_packed> tile_b;
  api::joint_matrix<sub_group, float, use::accumulator, 8, 16> sum;
  api::joint_matrix_fill(group, sum, 0);
  for (std::size_t k = 0; k < n; k += 16) {
    api::joint_matrix_load(group, tile_a, AT(a, row, k, n));
    api::joint_matrix_load(group, tile_b, AT(b, k / 2, col * 2, n * 2));
    api::joint_matrix_mad(group, sum, tile_a, tile_b, sum);
  }
  api::joint_matrix_apply(group, sum, [](float &x) { x *= 2; });
  api::joint_matrix_store(group, sum, AT(c, row, col, n), layout::row_major);
}"""
REGULAR = "global(base) + ((row) * (stride) + (col)), stride"
OFFSET = "global(base), row, col, stride"


def text_of(api, form):
    return f"namespace api = {api};\n#define AT(base, row, col, stride) {form}\n{GEMM}"


def source_of(api, form, options=()):
    header = "pyjm/matrix.hpp" if api == "pyjm" else "sycl/sycl.hpp"
    return NATIVE.source(
        text_of(api, form),
        arch="pvc",
        includes=[header],
        sub_group_size=16,
        options=options,
    )


def mnemonics(source):
    code = compile_kernel(source, "gemm", "pvc")
    assert (code.main_loop.mads, code.main_loop.block_loads) == (1, 2)
    lines = (line.split("//")[0] for line in code.listing.splitlines())
    found = (re.match(r"(?:\(\S+\))?\s+([a-z][\w.]*)\s", line) for line in lines)
    return sorted(match[1] for match in found if match)


@pytest.fixture(scope="module")
def stock():
    require_compiler("pvc")
    instructions = mnemonics(source_of(STOCK, REGULAR))
    assert len(instructions) > 50
    return instructions


def test_pyjms_names_cost_nothing(stock):
    assert mnemonics(source_of("pyjm", REGULAR)) == stock


def test_dpcpps_names_cost_nothing(stock):
    assert mnemonics(source_of(STOCK, REGULAR, compiler_flags(dpcpp_names=True))) == stock


def test_the_offset_overloads_alone_cost_nothing(stock):
    assert mnemonics(source_of(STOCK, OFFSET, offset_overloads_flags())) == stock


def test_a_checked_kernel_builds_for_pvc_around_the_same_matrix_instructions():
    require_compiler("pvc")
    kernel = UserKernel(text_of(STOCK, OFFSET), "gemm", checks=True, options=())
    source, signature = kernel.translate(profile_named("pvc"), NATIVE)
    code = compile_kernel(source, signature.entry, "pvc")
    assert (code.total.mads, code.total.block_loads, code.total.block_stores) == (1, 2, 1)
    assert "atomic" in code.listing
