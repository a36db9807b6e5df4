// Fill, apply, copy and round_to_tf32.
#pragma once

#include <suite/tiles.hpp>

namespace suite {

template <typename Type, typename Readback>
PYJM_INLINE void fill(void *value, void *identity, void *results) {
  const auto group = kernels::this_sub_group();
  typename Type::tile tile;
  pyjm::joint_matrix_fill(group, tile, *static_cast<typename Type::value *>(value));
  Readback::read(group, tile, identity, results);
}

template <typename Type, typename Readback>
PYJM_INLINE void fill_checked(void *value, void *identity, void *results, arguments at) {
  const auto group = kernels::this_sub_group();
  typename Type::tile tile;
  pyjm::joint_matrix_fill(group, tile, 1); // so that a zero can only be the checked fill's
  pyjm::joint_matrix_fill_checked(group, tile, *static_cast<typename Type::value *>(value),
                                  at.height, at.width, at.row_index, at.col_index);
  Readback::read(group, tile, identity, results);
}

// The inputs are small integers. Applied twice, or never, these functions give other results.
template <typename Type, typename Readback>
PYJM_INLINE void apply(void *input, void *identity, void *results) {
  using value = typename Type::value;
  const auto group = kernels::this_sub_group();
  typename Type::tile tile;
  Type::load_aligned(group, tile, input);
  pyjm::joint_matrix_apply(group, tile,
                           [](value &x) { x = convert<value>(2 * convert<float>(x) + 1); });
  Readback::read(group, tile, identity, results);
}

template <typename First, typename FirstReadback, typename Second, typename SecondReadback>
PYJM_INLINE void apply_two(void *first_input, void *second_input, void *first_identity,
                           void *first_results, void *second_identity, void *second_results) {
  const auto group = kernels::this_sub_group();
  typename First::tile first;
  typename Second::tile second;
  First::load_aligned(group, first, first_input);
  Second::load_aligned(group, second, second_input);
  pyjm::joint_matrix_apply(group, first, second,
                           [](typename First::value &x, typename Second::value &y) {
                             const auto old_x = convert<float>(x);
                             const auto old_y = convert<float>(y);
                             x = convert<typename First::value>(2 * old_x + old_y);
                             y = convert<typename Second::value>(old_x + 2 * old_y + 1);
                           });
  FirstReadback::read(group, first, first_identity, first_results);
  SecondReadback::read(group, second, second_identity, second_results);
}

// Swaps the tile with a dense row-major table, by coordinates. An element that is visited twice
// swaps back, and one outside the tile goes to the table's extra, last entry.
template <typename Type, typename Readback>
PYJM_INLINE void apply_coordinates(void *input, void *table, void *identity, void *results) {
  using value = typename Type::value;
  const auto group = kernels::this_sub_group();
  auto *entries = static_cast<value *>(table);
  typename Type::tile tile;
  Type::load_aligned(group, tile, input);
  pyjm::joint_matrix_apply(group, tile, [=](value &x, std::size_t row, std::size_t col) {
    const bool inside = row < Type::rows && col < Type::cols;
    value &entry = entries[inside ? row * Type::cols + col : Type::rows * Type::cols];
    const value held = x;
    x = entry;
    entry = held;
  });
  Readback::read(group, tile, identity, results);
}

template <typename Source, typename Dest, typename Readback>
PYJM_INLINE void copy(void *input, void *identity, void *results) {
  const auto group = kernels::this_sub_group();
  typename Source::tile source;
  typename Dest::tile dest;
  Source::load_aligned(group, source, input);
  pyjm::joint_matrix_copy(group, source, dest);
  Readback::read(group, dest, identity, results);
}

PYJM_INLINE void round_each_to_tf32(float *values) {
  const auto own = kernels::this_item().get_global_linear_id();
  values[own] = pyjm::round_to_tf32(values[own]);
}

} // namespace suite
