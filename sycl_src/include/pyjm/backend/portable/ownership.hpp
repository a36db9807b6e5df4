// Which lane of a sub-group holds which element of a portable tile.
//
// A tile is a row-major grid of cells, dealt out to the lanes in turn. A cell is one element, two
// neighbours in a row of an 8-bit A, or one packed word of B. At sub-group sizes 16 and 32 this is
// PVC's own distribution of its base tiles, which programs rely on inside joint_matrix_apply.
#pragma once

#include <pyjm/tile/types.hpp>

namespace pyjm::detail::portable {

struct lanes {
  std::uint32_t count;
  std::uint32_t own;

  template <typename Group>
  PYJM_INLINE explicit lanes(Group group)
      : count(config::sub_group_size != 0 ? config::sub_group_size
                                          : group.get_max_local_range()[0]),
        own(group.get_local_linear_id()) {}
};

constexpr std::uint32_t divide_up(std::uint32_t value, std::uint32_t divisor) {
  return (value + divisor - 1) / divisor;
}

// The logical element in a slot. The last slots of some lanes hold none.
struct held_element {
  std::size_t row;
  std::size_t col;
  bool exists;
};

struct holder {
  std::uint32_t lane;
  std::uint32_t slot;
};

template <typename T, use Use, std::size_t Rows, std::size_t Cols> struct ownership {
  using distribution = ownership;
  static constexpr std::uint32_t cell_rows = Use == use::b ? per_word<T> : 1;
  static constexpr std::uint32_t cell_cols = Use == use::a && per_word<T> == 4 ? 2 : 1;
  static constexpr std::uint32_t cell_size = cell_rows * cell_cols;
  static constexpr std::uint32_t cells_per_row = divide_up(Cols, cell_cols);
  static constexpr std::uint32_t cells = divide_up(Rows, cell_rows) * cells_per_row;

  static constexpr std::uint32_t slots(std::uint32_t lane_count) {
    return divide_up(cells, lane_count) * cell_size;
  }
  static constexpr std::uint32_t capacity = slots(config::smallest_sub_group);

  // Then a slot has the same row in every lane, and a lane the same columns in every row.
  static constexpr bool has_whole_rows(std::uint32_t lane_count) {
    return cells_per_row % lane_count == 0;
  }

  static PYJM_INLINE held_element element_in(std::uint32_t slot, std::uint32_t lane,
                                             std::uint32_t lane_count) {
    const std::uint32_t first_cell = slot / cell_size * lane_count;
    const std::uint32_t part = slot % cell_size;
    // Adding the lane last lets a compiler see that neighbouring lanes are neighbours in memory.
    const bool whole_rows = has_whole_rows(lane_count);
    const std::uint32_t cell = whole_rows ? first_cell : first_cell + lane;
    const std::size_t cell_col = std::size_t{cell % cells_per_row} + (whole_rows ? lane : 0);
    const std::size_t row = cell / cells_per_row * cell_rows + part % cell_rows;
    const std::size_t col = cell_col * cell_cols + part % cell_cols;
    const bool whole_cells = Rows % cell_rows == 0 && Cols % cell_cols == 0;
    return {row, col, (whole_cells && cells % lane_count == 0) || (row < Rows && col < Cols)};
  }

  static PYJM_INLINE holder holder_of(std::uint32_t row, std::uint32_t col,
                                      std::uint32_t lane_count) {
    const std::uint32_t cell = row / cell_rows * cells_per_row + col / cell_cols;
    return {cell % lane_count, cell / lane_count * cell_size + row % cell_rows + col % cell_cols};
  }
};

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout>
struct tile : ownership<T, Use, Rows, Cols> {
  using element_type = T;
  storage_t<T> values[ownership<T, Use, Rows, Cols>::capacity];
};

// Calls `visit(slot, element)` for each slot of this lane, whether it holds an element or not.
template <typename Tile, typename Visit> PYJM_INLINE void for_each_slot(lanes lane, Visit &&visit) {
  PYJM_TILE_LOOP
  for (std::uint32_t slot = 0; slot < Tile::slots(lane.count); ++slot)
    visit(slot, Tile::element_in(slot, lane.own, lane.count));
}

} // namespace pyjm::detail::portable
