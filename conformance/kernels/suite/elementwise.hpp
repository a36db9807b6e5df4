// Fill, apply, copy and round_to_tf32.
#pragma once

#include <suite/tiles.hpp>

namespace suite {

template <typename Kind, typename Witness>
PYJM_INLINE void fill(void *value, void *selectors, void *results) {
  const auto group = kernels::this_sub_group();
  typename Kind::tile tile;
  pyjm::joint_matrix_fill(group, tile, *static_cast<typename Kind::value *>(value));
  Witness::reveal(group, tile, selectors, results);
}

template <typename Kind, typename Witness>
PYJM_INLINE void fill_checked(void *value, void *selectors, void *results, arguments at) {
  const auto group = kernels::this_sub_group();
  typename Kind::tile tile;
  pyjm::joint_matrix_fill(group, tile, 1); // so that a zero can only be the checked fill's
  pyjm::joint_matrix_fill_checked(group, tile, *static_cast<typename Kind::value *>(value),
                                  at.height, at.width, at.row_index, at.col_index);
  Witness::reveal(group, tile, selectors, results);
}

// The inputs are small integers. Applied twice, or never, these functions give other results.
template <typename Kind, typename Witness>
PYJM_INLINE void apply(void *input, void *selectors, void *results) {
  using value = typename Kind::value;
  const auto group = kernels::this_sub_group();
  typename Kind::tile tile;
  Kind::load_plain(group, tile, input);
  pyjm::joint_matrix_apply(group, tile,
                           [](value &x) { x = convert<value>(2 * convert<float>(x) + 1); });
  Witness::reveal(group, tile, selectors, results);
}

template <typename First, typename FirstWitness, typename Second, typename SecondWitness>
PYJM_INLINE void apply_two(void *first_input, void *second_input, void *first_selectors,
                           void *first_results, void *second_selectors, void *second_results) {
  const auto group = kernels::this_sub_group();
  typename First::tile first;
  typename Second::tile second;
  First::load_plain(group, first, first_input);
  Second::load_plain(group, second, second_input);
  pyjm::joint_matrix_apply(group, first, second,
                           [](typename First::value &x, typename Second::value &y) {
                             const auto old_x = convert<float>(x);
                             const auto old_y = convert<float>(y);
                             x = convert<typename First::value>(2 * old_x + old_y);
                             y = convert<typename Second::value>(old_x + 2 * old_y + 1);
                           });
  FirstWitness::reveal(group, first, first_selectors, first_results);
  SecondWitness::reveal(group, second, second_selectors, second_results);
}

// Swaps the tile with a dense row-major table, by coordinates. An element that is visited twice
// swaps back, and one outside the tile goes to the table's extra, last entry.
template <typename Kind, typename Witness>
PYJM_INLINE void apply_coordinates(void *input, void *table, void *selectors, void *results) {
  using value = typename Kind::value;
  const auto group = kernels::this_sub_group();
  auto *entries = static_cast<value *>(table);
  typename Kind::tile tile;
  Kind::load_plain(group, tile, input);
  pyjm::joint_matrix_apply(group, tile, [=](value &x, std::size_t row, std::size_t col) {
    const bool inside = row < Kind::rows && col < Kind::cols;
    value &entry = entries[inside ? row * Kind::cols + col : Kind::rows * Kind::cols];
    const value held = x;
    x = entry;
    entry = held;
  });
  Witness::reveal(group, tile, selectors, results);
}

template <typename Source, typename Dest, typename Witness>
PYJM_INLINE void copy(void *input, void *selectors, void *results) {
  const auto group = kernels::this_sub_group();
  typename Source::tile source;
  typename Dest::tile dest;
  Source::load_plain(group, source, input);
  pyjm::joint_matrix_copy(group, source, dest);
  Witness::reveal(group, dest, selectors, results);
}

PYJM_INLINE void round_each_to_tf32(float *values) {
  const auto own = kernels::this_item().get_global_linear_id();
  values[own] = pyjm::round_to_tf32(values[own]);
}

} // namespace suite
