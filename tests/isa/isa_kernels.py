from pyjm._devices.backends import NATIVE

PREAMBLE = """
using namespace pyjm;
using std::size_t;
template <typename T, size_t Rows = 8, size_t Cols = 16>
using accumulator = joint_matrix<sycl::sub_group, T, use::accumulator, Rows, Cols>;
constexpr auto by_rows = layout::row_major;
#define group kernels::this_sub_group()
"""

# Two products a pass, in the inner of two loops.
GEMM = """
PYJM_KERNEL(1) gemm(const bfloat16 *a, const bfloat16 *b, float *c, size_t stride, int n) {
  for (int block = 0; block < n; ++block) {
    accumulator<float> sums[2];
    joint_matrix<sycl::sub_group, bfloat16, use::a, 8, 16, by_rows> left;
    joint_matrix<sycl::sub_group, bfloat16, use::b, 16, 16, layout::ext_intel_packed> right;
    for (auto &sum : sums) joint_matrix_fill(group, sum, 0);
#pragma nounroll
    for (int k = 0; k < n; ++k) {
      joint_matrix_load(group, right, global_pointer(b), k * 8, block * 32, stride);
      joint_matrix_prefetch<8, 16>(group, a + k * 16, stride, by_rows);
      for (int i = 0; i < 2; ++i) {
        joint_matrix_load(group, left, global_pointer(a), i * 8, k * 16, stride);
        joint_matrix_mad(group, sums[i], left, right, sums[i]);
      }
    }
    for (int i = 0; i < 2; ++i)
      joint_matrix_store(group, sums[i], global_pointer(c), i * 8, block * 16, stride, by_rows);
  }
}
"""


def native(body, arch="pvc", includes=()):
    return NATIVE.source(
        PREAMBLE + body,
        arch=arch,
        includes=["pyjm/matrix.hpp", *includes],
        sub_group_size=16,
    )
