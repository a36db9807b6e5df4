// joint_matrix_mad: once, and in the loop of a register-blocked product.
#pragma once

#include <suite/access.hpp>

namespace suite {

template <typename Type, typename Form, typename Memory>
PYJM_INLINE void load_operand(Memory memory, typename Type::tile &tile, void *buffer,
                              arguments at) {
  const auto group = kernels::this_sub_group();
  auto *values = static_cast<typename Type::value *>(buffer);
  Form::template load<Type>(group, tile, memory.open(group, values, at), at);
}

struct mad_arguments {
  arguments a, b, c, d;
};

template <typename A, typename B, typename C, typename D, typename Form, typename Memory>
PYJM_INLINE void mad(Memory memory, void *a_buffer, void *b_buffer, void *c_buffer, void *d_buffer,
                     mad_arguments at) {
  const auto group = kernels::this_sub_group();
  typename A::tile a;
  typename B::tile b;
  typename C::tile c;
  typename D::tile d;
  load_operand<A, Form>(memory, a, a_buffer, at.a);
  load_operand<B, Form>(memory, b, b_buffer, at.b);
  load_operand<C, Form>(memory, c, c_buffer, at.c);
  pyjm::joint_matrix_mad(group, d, a, b, c);
  auto *results = static_cast<typename D::value *>(d_buffer);
  Form::template store<D>(group, d, memory.open(group, results, at.d), at.d);
  memory.close(group, results, at.d);
}

// D = A * B, where each sub-group has a block of 2 x 2 accumulators. The work-groups lie one below
// another, and the sub-groups of each side by side. `depth` is K.
template <typename A, typename B, typename D>
PYJM_INLINE void blocked_product(void *a_buffer, void *b_buffer, void *d_buffer, mad_arguments at,
                                 std::size_t depth) {
  constexpr std::size_t side = 2;
  constexpr std::size_t packing =
      B::memory_layout == layout::ext_intel_packed ? 4 / sizeof(typename B::value) : 1;
  const auto group = kernels::this_sub_group();
  const std::size_t row = kernels::this_item().get_group_linear_id() * side * D::rows;
  const std::size_t col = group.get_group_linear_id() * side * D::cols;
  const auto a_base = global_pointer(static_cast<typename A::value *>(a_buffer) + at.a.start);
  const auto b_base = global_pointer(static_cast<typename B::value *>(b_buffer) + at.b.start);
  const auto d_base = global_pointer(static_cast<typename D::value *>(d_buffer) + at.d.start);

  typename D::tile sums[side][side];
#pragma unroll
  for (std::size_t i = 0; i < side * side; ++i)
    pyjm::joint_matrix_fill(group, sums[i / side][i % side], 0);
  for (std::size_t k = 0; k < depth; k += A::cols) {
    typename A::tile a[side];
    typename B::tile b[side];
#pragma unroll
    for (std::size_t i = 0; i < side; ++i) {
      A::load(group, a[i], a_base, row + i * D::rows, k, at.a.stride);
      B::load(group, b[i], b_base, k / packing, (col + i * D::cols) * packing, at.b.stride);
    }
#pragma unroll
    for (std::size_t i = 0; i < side * side; ++i) {
      auto &sum = sums[i / side][i % side];
      pyjm::joint_matrix_mad(group, sum, a[i / side], b[i % side], sum);
    }
  }
#pragma unroll
  for (std::size_t i = 0; i < side * side; ++i)
    D::store(group, sums[i / side][i % side], d_base, row + i / side * D::rows,
             col + i % side * D::cols, at.d.stride);
}

} // namespace suite
