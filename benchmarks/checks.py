"""What the device-side checks cost: one portable GEMM through pyjm.Kernel, with and without."""

import argparse
import time

import numpy as np
from ml_dtypes import bfloat16

import pyjm

GEMM = """
using namespace pyjm;
using sycl::sub_group;

PYJM_KERNEL(2) gemm(const bfloat16 *a, const bfloat16 *b, float *c, std::size_t size) {
  const auto item = kernels::this_item<2>();
  const sub_group group = item.get_sub_group();
  const std::size_t row = item.get_group(0) * 8, col = item.get_global_id(1) / 16 * 16;
  joint_matrix<sub_group, bfloat16, use::a, 8, 16, layout::row_major> tile_a;
  joint_matrix<sub_group, bfloat16, use::b, 16, 16, layout::row_major> tile_b;
  joint_matrix<sub_group, float, use::accumulator, 8, 16> sum;
  joint_matrix_fill(group, sum, 0);
  for (std::size_t k = 0; k < size; k += 16) {
    joint_matrix_load(group, tile_a, global_pointer(a), row, k, size);
    joint_matrix_load(group, tile_b, global_pointer(b), k, col, size);
    joint_matrix_mad(group, sum, tile_a, tile_b, sum);
  }
  joint_matrix_store(group, sum, global_pointer(c), row, col, size, layout::row_major);
}
"""


def best_seconds(size: int, options: tuple[str, ...], rounds: int) -> tuple[float, float]:
    """Without checks and with, in CPU time of all threads, which a busy machine changes least."""
    target = pyjm.Target("cpu", backend="portable")
    a, b = np.random.default_rng(0).integers(-3, 4, (2, size, size)).astype(np.float32)
    operands = [pyjm.asarray(x.astype(bfloat16), target=target) for x in (a, b)]
    kernels = [pyjm.Kernel(GEMM, "gemm", checks=on, options=options) for on in (False, True)]
    results = [pyjm.empty((size, size), np.float32, target=target) for _ in kernels]
    best = [np.inf, np.inf]
    for _ in range(rounds + 1):  # the first compiles
        for index, (kernel, c) in enumerate(zip(kernels, results, strict=True)):
            start = time.process_time()
            kernel((size // 8, size), (1, 64), *operands, c, size, target=target)
            best[index] = min(best[index], time.process_time() - start)
    for c in results:
        np.testing.assert_array_equal(np.asarray(c), a @ b)
    return best[0], best[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=512, help="M, N and K: a multiple of 64")
    parser.add_argument("--rounds", type=int, default=20)
    args = parser.parse_args()
    if args.size < 64 or args.size % 64 or args.rounds < 1:
        parser.error("--size must be a positive multiple of 64, and --rounds at least 1")
    print("| Build | Checks off | Checks on | Ratio |\n|---|---|---|---|")
    for name, options in (("default", ()), ("`-DPYJM_UNROLL=1`", ("-DPYJM_UNROLL=1",))):
        off, on = best_seconds(args.size, options, args.rounds)
        print(f"| {name} | {off * 1e3:.1f} ms | {on * 1e3:.1f} ms | {on / off:.2f} |")


if __name__ == "__main__":
    main()
