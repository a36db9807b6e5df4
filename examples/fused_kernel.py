"""relu(x @ weights + bias) in one kernel of your own, with the bias added in the accumulator."""

import numpy as np
from ml_dtypes import bfloat16

import pyjm

SOURCE = """
using namespace pyjm;
using sycl::sub_group;

PYJM_KERNEL(2) dense_relu(const bfloat16 *x, const bfloat16 *weights, const float *bias, float *out,
                          std::size_t inputs, std::size_t outputs) {
  const auto item = sycl::ext::oneapi::this_work_item::get_nd_item<2>();
  const sub_group group = item.get_sub_group();
  const std::size_t row = item.get_group(0) * 8, col = item.get_group(1) * 16;
  joint_matrix<sub_group, bfloat16, use::a, 8, 16, layout::row_major> a;
  joint_matrix<sub_group, bfloat16, use::b, 16, 16, layout::row_major> b;
  joint_matrix<sub_group, float, use::accumulator, 8, 16> sum;
  joint_matrix_fill(group, sum, 0);
  for (std::size_t k = 0; k < inputs; k += 16) {
    joint_matrix_load(group, a, global_pointer(x), row, k, inputs);
    joint_matrix_load(group, b, global_pointer(weights), k, col, outputs);
    joint_matrix_mad(group, sum, a, b, sum);
  }
  joint_matrix_apply(group, sum, [&](float &value, std::size_t, std::size_t j) {
    value = sycl::fmax(value + bias[col + j], 0.0F);
  });
  joint_matrix_store(group, sum, global_pointer(out), row, col, outputs, layout::row_major);
}
"""

batch, inputs, outputs = 32, 128, 64
random = np.random.default_rng(0)
x = random.standard_normal((batch, inputs)).astype(bfloat16)
weights = random.standard_normal((inputs, outputs)).astype(bfloat16)
bias = random.standard_normal(outputs).astype(np.float32)
out = np.empty((batch, outputs), np.float32)

dense_relu = pyjm.Kernel(SOURCE, "dense_relu")
# One sub-group of 16 work-items for each 8×16 tile of the result.
dense_relu((batch // 8, outputs), (1, 16), x, weights, bias, out, inputs, outputs)

expected = np.maximum(x.astype(np.float64) @ weights.astype(np.float64) + bias, 0)
np.testing.assert_allclose(out, expected, atol=1e-4)
print(f"largest difference from NumPy: {np.abs(out - expected).max():.1e}")
