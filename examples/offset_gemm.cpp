// C = A * B with the specification's offset overloads, which no released compiler has.
//
//   pyjm run offset_gemm.cpp                                     on any machine, checked
//   icpx -fsycl $(pyjm cflags --offset-overloads) offset_gemm.cpp   for matrix hardware
#include <sycl/sycl.hpp>

#include <cstdio>

using namespace sycl::ext::oneapi::experimental::matrix;
using sycl::sub_group;
using sycl::ext::oneapi::bfloat16;

constexpr std::size_t M = 64, N = 96, K = 128;
constexpr std::size_t tile_m = 8, tile_n = 16, tile_k = 16, lanes = 16;

template <typename T> static auto global(T *pointer) {
  using namespace sycl::access;
  return sycl::address_space_cast<address_space::global_space, decorated::no>(pointer);
}

static void gemm(sycl::queue &queue, const bfloat16 *a, const bfloat16 *b, float *c) {
  const auto one_tile = [=](sycl::nd_item<2> item) [[sycl::reqd_sub_group_size(lanes)]] {
    const sub_group group = item.get_sub_group();
    const std::size_t row = item.get_group(0) * tile_m;
    const std::size_t col = item.get_group(1) * tile_n;
    joint_matrix<sub_group, bfloat16, use::a, tile_m, tile_k, layout::row_major> tile_a;
    joint_matrix<sub_group, bfloat16, use::b, tile_k, tile_n, layout::row_major> tile_b;
    joint_matrix<sub_group, float, use::accumulator, tile_m, tile_n> sum;
    joint_matrix_fill(group, sum, 0);
    for (std::size_t k = 0; k < K; k += tile_k) {
      joint_matrix_load(group, tile_a, global(a), row, k, K); // base, row_index, col_index, stride
      joint_matrix_load(group, tile_b, global(b), k, col, N);
      joint_matrix_mad(group, sum, tile_a, tile_b, sum);
    }
    joint_matrix_store(group, sum, global(c), row, col, N, layout::row_major);
  };
  queue.parallel_for(sycl::nd_range<2>({M / tile_m, N / tile_n * lanes}, {1, lanes}), one_tile)
      .wait();
}

int main() {
  sycl::queue queue;
  auto *a = sycl::malloc_shared<bfloat16>(M * K, queue);
  auto *b = sycl::malloc_shared<bfloat16>(K * N, queue);
  auto *c = sycl::malloc_shared<float>(M * N, queue);
  // Small whole numbers, so that every sum is exact.
  for (std::size_t i = 0; i < M * K; ++i) a[i] = static_cast<float>(i % 7) - 3;
  for (std::size_t i = 0; i < K * N; ++i) b[i] = static_cast<float>(i % 5) - 2;

  gemm(queue, a, b, c);

  std::size_t wrong = 0;
  for (std::size_t row = 0; row < M; ++row) {
    for (std::size_t col = 0; col < N; ++col) {
      float sum = 0;
      for (std::size_t k = 0; k < K; ++k)
        sum += static_cast<float>(a[row * K + k]) * static_cast<float>(b[k * N + col]);
      wrong += sum != c[row * N + col];
    }
  }
  std::printf("%zu of %zu elements are wrong\n", wrong, M * N);
  sycl::free(a, queue);
  sycl::free(b, queue);
  sycl::free(c, queue);
  return wrong == 0 ? 0 : 1;
}
