// The main loop: an array of accumulators that stays in registers while K goes by.
#pragma once

#include <entry.hpp>
#include <pyjm/matrix.hpp>

#include <utility>

namespace pyjm::kernels {

template <typename F, index... I>
PYJM_INLINE void unrolled(F &&body, std::integer_sequence<index, I...> /*indices*/) {
  (body(I), ...);
}

// A tile in an array stays in registers only if every index is a constant.
template <index Count, typename F> PYJM_INLINE void unrolled(F &&body) {
  unrolled(body, std::make_integer_sequence<index, Count>{});
}

// `Tuning` gives the tiles' types (a, b, accumulator), B's layout, their shape (m, n, k), and how
// many of them a pass of the loop takes in each direction (tiles_m, tiles_n, tiles_k).
template <typename Tuning> class register_block {
  using T = Tuning;

public:
  static constexpr index rows = T::m * T::tiles_m;
  static constexpr index cols = T::n * T::tiles_n;
  static constexpr index depth = T::k * T::tiles_k;

  template <typename Element>
  using accumulator = joint_matrix<sycl::sub_group, Element, use::accumulator, T::m, T::n>;

  // Calls `visit(tile, row, col)` for each accumulator.
  template <typename Visit> PYJM_INLINE void for_each(Visit &&visit) {
    unrolled<T::tiles_m * T::tiles_n>([&](index i) PYJM_INLINE_LAMBDA {
      visit(sums_[i], i / T::tiles_n * T::m, i % T::tiles_n * T::n);
    });
  }

  PYJM_INLINE void clear() {
    for_each([](auto &tile, index, index)
                 PYJM_INLINE_LAMBDA { joint_matrix_fill(this_sub_group(), tile, 0); });
  }

  // `operands` loads tiles by their logical position in this block, and 0 beyond `total_depth`.
  template <typename Operands>
  PYJM_INLINE void multiply(const Operands &operands, index total_depth) {
    for (index start = 0; start < total_depth; start += depth) {
      operands.prefetch(start);
      unrolled<T::tiles_k>([&](index step) PYJM_INLINE_LAMBDA {
        const index k = start + step * T::k;
        joint_matrix<sycl::sub_group, typename T::a, use::a, T::m, T::k, layout::row_major>
            a[T::tiles_m];
        joint_matrix<sycl::sub_group, typename T::b, use::b, T::k, T::n, T::b_layout> b[T::tiles_n];
        unrolled<T::tiles_m>([&](index i)
                                 PYJM_INLINE_LAMBDA { operands.load_a(a[i], i * T::m, k); });
        unrolled<T::tiles_n>([&](index j)
                                 PYJM_INLINE_LAMBDA { operands.load_b(b[j], k, j * T::n); });
        for_each([&](auto &sum, index row, index col) PYJM_INLINE_LAMBDA {
          joint_matrix_mad(this_sub_group(), sum, a[row / T::m], b[col / T::n], sum);
        });
      });
    }
  }

private:
  accumulator<typename T::accumulator> sums_[T::tiles_m * T::tiles_n];
};

} // namespace pyjm::kernels
