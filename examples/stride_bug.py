"""A stride bug that PVC could turn into wrong numbers without a word, found and fixed on a CPU."""

import numpy as np
from ml_dtypes import bfloat16

import pyjm

SOURCE = """
using namespace sycl::ext::oneapi::experimental::matrix;
using pyjm::bfloat16, pyjm::global_pointer, sycl::sub_group;

// The dot products of 8 rows with 16, over their first 16 columns.
PYJM_KERNEL(1) gram(const bfloat16 *x, std::size_t stride, float *out) {
  const sub_group group = sycl::ext::oneapi::this_work_item::get_sub_group();
  joint_matrix<sub_group, bfloat16, use::a, 8, 16, layout::row_major> rows;
  joint_matrix<sub_group, bfloat16, use::b, 16, 16, layout::col_major> transposed;
  joint_matrix<sub_group, float, use::accumulator, 8, 16> sum;
  joint_matrix_fill(group, sum, 0);
  joint_matrix_load(group, rows, global_pointer(x), stride);
  joint_matrix_load(group, transposed, global_pointer(x), stride);
  joint_matrix_mad(group, sum, rows, transposed, sum);
  joint_matrix_store(group, sum, global_pointer(out), 16, layout::row_major);
}
"""

gram = pyjm.Kernel(SOURCE, "gram")
pvc = pyjm.Target(arch="pvc")  # its rules, whatever the device
x = np.random.default_rng(0).integers(-4, 5, (16, 50)).astype(bfloat16)
out = np.zeros((8, 16), np.float32)

try:
    gram(16, 16, x, x.shape[1], out, target=pvc)
except pyjm.RestrictionError as error:
    print(f"With rows of {x.shape[1]} elements:\n{error}\n")

# The fix: pad each row. pyjm.asarray(x) does the same on the device.
stride = pyjm.padded_stride(x.dtype, x.shape[1])
padded = np.pad(x, ((0, 0), (0, stride - x.shape[1])))
gram(16, 16, padded, stride, out, target=pvc)

block = x[:, :16].astype(np.float32)
np.testing.assert_array_equal(out, block[:8] @ block.T)
print(f"With stride {stride}, the result equals NumPy's.")
