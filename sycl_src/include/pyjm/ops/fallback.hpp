// Loads and stores that take any stride and alignment: the sub-group copies the elements one by
// one, and the tile only ever meets a scratch area that breaks no rule. Views and windows are in
// storage coordinates.
#pragma once

#include <pyjm/ops/load.hpp>
#include <pyjm/ops/store.hpp>
#include <pyjm/rules/access.hpp>
#include <pyjm/tile/convert.hpp>

#include <sycl/group_barrier.hpp>

namespace pyjm {

// Local memory for one sub-group's fallback accesses to one type of tile. `Layout` is the layout
// in memory, so it is never `dynamic`. For an A or a B, it must be the layout in the tile's type.
template <typename T, std::size_t Rows, std::size_t Cols, layout Layout> struct fallback_scratch {
  static constexpr rules::extent stored = rules::to_storage(
      {Rows, Cols}, static_cast<rules::tile_layout>(Layout), detail::element_of<T>());
  static constexpr std::size_t line = rules::surface_alignment_bytes / sizeof(storage_t<T>);
  static constexpr std::size_t stride = (stored.cols + line - 1) / line * line;

  alignas(rules::surface_alignment_bytes) storage_t<T> values[stored.rows * stride];

  // Calls `move(scratch element, row, col, inside)` once for each element of the tile.
  template <typename Group, typename Move>
  PYJM_INLINE void exchange(Group group, window limits, Move &&move) {
    sycl::group_barrier(group);
    for (std::size_t index = group.get_local_linear_id(); index < stored.rows * stored.cols;
         index += group.get_local_linear_range()) {
      const position at{index / stored.cols, index % stored.cols};
      move(values[tile_offset(at.row, at.col, stride)], limits.row_index + at.row,
           limits.col_index + at.col, limits.contains(at));
    }
    sycl::group_barrier(group);
  }
};

// The meaning of joint_matrix_load_checked, on every architecture.
template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols,
          layout TileLayout, layout Layout>
PYJM_INLINE void
joint_matrix_load_fallback(Group group, joint_matrix<Group, T, Use, Rows, Cols, TileLayout> &tile,
                           matrix_view<const storage_t<T>> source, window limits,
                           fallback_scratch<T, Rows, Cols, Layout> &scratch,
                           detail::call_site site = {}) {
  if (!detail::may_exchange<detail::operation::load, Layout>(site, group, tile, source, limits,
                                                             scratch))
    return detail::mark_as_set(tile);
  scratch.exchange(group, limits, [&](auto &staged, std::size_t row, std::size_t col, bool inside) {
    staged = inside ? source(row, col) : convert<storage_t<T>>(0);
  });
  if constexpr (Use == use::accumulator)
    joint_matrix_load(group, tile, local_pointer(scratch.values), scratch.stride, Layout, site);
  else joint_matrix_load(group, tile, local_pointer(scratch.values), scratch.stride, site);
}

// The meaning of joint_matrix_store_checked, on every architecture.
template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols,
          layout TileLayout, layout Layout>
PYJM_INLINE void joint_matrix_store_fallback(
    Group group, const joint_matrix<Group, T, Use, Rows, Cols, TileLayout> &tile,
    matrix_view<storage_t<T>> dest, window limits, fallback_scratch<T, Rows, Cols, Layout> &scratch,
    detail::call_site site = {}) {
  if (!detail::may_exchange<detail::operation::store, Layout>(site, group, tile, dest, limits,
                                                              scratch))
    return;
  if constexpr (Use == use::accumulator)
    joint_matrix_store(group, tile, local_pointer(scratch.values), scratch.stride, Layout, site);
  else joint_matrix_store(group, tile, local_pointer(scratch.values), scratch.stride, site);
  scratch.exchange(group, limits, [&](auto &staged, std::size_t row, std::size_t col, bool inside) {
    if (inside) dest(row, col) = staged;
  });
}

} // namespace pyjm
