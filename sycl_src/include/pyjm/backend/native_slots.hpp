// Which element of a native tile a work-item meets at each step of joint_matrix_apply, on PVC and
// later. The compiler's own coordinates exist for only a few shapes.
//
// A tile is a grid of cells. A cell is one element, two neighbours in a row of an 8-bit A, or one
// packed word of B. The grid is cut into strips of 16 columns, and the cells of one strip after
// another are dealt out to the lanes, row by row.
#pragma once

#include <pyjm/address.hpp>

namespace pyjm::detail::native {

template <typename T, use Use, std::size_t Rows, std::size_t Cols> struct slots {
  static constexpr std::uint32_t cell_rows = Use == use::b ? per_word<T> : 1;
  static constexpr std::uint32_t cell_cols = Use == use::a && per_word<T> == 4 ? 2 : 1;
  static constexpr std::uint32_t strip_rows = Rows / cell_rows;
  static constexpr std::uint32_t strip_cols = Cols / cell_cols < 16 ? Cols / cell_cols : 16;

  // In logical elements. A last slot that holds nothing gets the position of some other element.
  template <typename Group>
  static PYJM_INLINE position element_in(Group group, std::uint32_t slot) {
    constexpr std::uint32_t cell_size = cell_rows * cell_cols;
    const std::uint32_t lanes = group.get_max_local_range()[0];
    const std::uint32_t cell = slot / cell_size * lanes + group.get_local_linear_id();
    const std::uint32_t part = slot % cell_size;
    const std::uint32_t strip = cell / (strip_rows * strip_cols);
    const std::uint32_t row = cell / strip_cols % strip_rows;
    const std::uint32_t col = (strip * strip_cols + cell % strip_cols) % (Cols / cell_cols);
    return {row * cell_rows + part % cell_rows, col * cell_cols + part % cell_cols};
  }
};

} // namespace pyjm::detail::native
