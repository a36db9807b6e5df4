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

// A `Tuning` is a struct with these members:
//
//   a, b, accumulator          the element types of the three kinds of tile
//   b_layout                   the layout of B's tiles
//   m, n, k                    the shape of one joint_matrix_mad
//   tiles_m, tiles_n, tiles_k  how many tiles a pass of the loop takes in each direction
template <typename Tuning> class register_block {
  using T = Tuning;

  static_assert(T::m > 0 && T::n > 0 && T::k > 0, "a tuning's m, n and k must be positive");
  static_assert(T::tiles_m > 0 && T::tiles_n > 0 && T::tiles_k > 0,
                "a pass of the loop must take at least one tile in each direction");
  static_assert(sizeof(storage_t<typename T::a>) == sizeof(storage_t<typename T::b>),
                "the elements of a tuning's A and B must have the same size");
  static_assert(
      std::is_same_v<typename T::accumulator,
                     std::conditional_t<std::is_integral_v<typename T::a>, std::int32_t, float>>,
      "integer tiles must accumulate in int32_t, and real tiles in float");
  static_assert(T::b_layout == layout::row_major || T::b_layout == layout::ext_intel_packed,
                "a tuning's B must be row_major or ext_intel_packed");
  static_assert(T::b_layout == layout::row_major || T::k % detail::per_word<typename T::b> == 0,
                "with a packed B, k must be a whole number of 32-bit words");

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
