"""One register-blocked GEMM, written twice: for pyjm.jit, and in C++ for pyjm.Kernel."""

import re
from typing import Any

import pyjm

ROWS, COLS = 32, 32  # of the block that one sub-group computes


@pyjm.jit(checks=False)
def in_python(a: Any, b: Any, c: Any) -> None:
    i, j = pyjm.program_id(0) * ROWS, pyjm.program_id(1) * COLS
    rows, cols = [i + m for m in range(0, ROWS, 8)], [j + n for n in range(0, COLS, 16)]
    sums = [[pyjm.joint_matrix_fill(0, "accumulator", (8, 16), "fp32") for _ in cols] for _ in rows]
    for k in range(0, a.shape[1], 16):
        xs = [pyjm.joint_matrix_load(a, "a", (8, 16), row_index=row, col_index=k) for row in rows]
        ys = [pyjm.joint_matrix_load(b, "b", (16, 16), row_index=k, col_index=col) for col in cols]
        for m, x in enumerate(xs):
            for n, y in enumerate(ys):
                sums[m][n] = pyjm.joint_matrix_mad(x, y, sums[m][n])
    for m, row in enumerate(rows):
        for n, col in enumerate(cols):
            pyjm.joint_matrix_store(sums[m][n], c, row_index=row, col_index=col)


_SOURCE = """
using namespace pyjm;
using sycl::sub_group;
constexpr int M = 4, N = 2;

PYJM_KERNEL(2) gemm(const bfloat16 *a, const bfloat16 *b, float *c, std::size_t depth,
                    std::size_t a_stride, std::size_t b_stride, std::size_t c_stride) {
  const auto item = kernels::this_item<2>();
  const sub_group group = item.get_sub_group();
  const std::size_t i = item.get_group(0) * M * 8, j = item.get_group(1) * N * 16;
  joint_matrix<sub_group, float, use::accumulator, 8, 16> sums[M][N];
#pragma unroll
  for (int t = 0; t < M * N; ++t) joint_matrix_fill(group, sums[t / N][t % N], 0);
  for (std::size_t k = 0; k < depth; k += 16) {
    joint_matrix<sub_group, bfloat16, use::a, 8, 16, layout::row_major> xs[M];
    joint_matrix<sub_group, bfloat16, use::b, 16, 16, layout::row_major> ys[N];
#pragma unroll
    for (int m = 0; m < M; ++m)
      joint_matrix_load(group, xs[m], global_pointer(a), i + m * 8, k, a_stride);
#pragma unroll
    for (int n = 0; n < N; ++n)
      joint_matrix_load(group, ys[n], global_pointer(b), k, j + n * 16, b_stride);
#pragma unroll
    for (int t = 0; t < M * N; ++t)
      joint_matrix_mad(group, sums[t / N][t % N], xs[t / N], ys[t % N], sums[t / N][t % N]);
  }
#pragma unroll
  for (int t = 0; t < M * N; ++t)
    joint_matrix_store(group, sums[t / N][t % N], global_pointer(c), i + t / N * 8, j + t % N * 16,
                       c_stride, layout::row_major);
}
"""


def in_cxx(*options: str) -> pyjm.Kernel:
    return pyjm.Kernel(_SOURCE, "gemm", checks=False, options=options)


def main_loop_length(listing: str) -> int:
    """The instructions of the shortest stretch that holds every dpas, and jumps back over them."""
    lines = [code for line in listing.splitlines() if (code := line.partition("//")[0].strip())]
    mads = [number for number, line in enumerate(lines) if "dpas" in line]
    labels = {line[:-1]: number for number, line in enumerate(lines) if line.endswith(":")}
    loops = [
        lines[labels[word] : number + 1]
        for number, line in enumerate(lines)
        for word in re.findall(r"\w+", line)
        if labels.get(word, len(lines)) < mads[0] and number > mads[-1]
    ]
    return sum(not line.endswith(":") for line in min(loops, key=len))
