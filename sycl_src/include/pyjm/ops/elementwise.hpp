// Fill, apply, copy and round_to_tf32.
#pragma once

#include <pyjm/checks/calls.hpp>
#include <pyjm/tile/convert.hpp>
#include <pyjm/tile/joint_matrix.hpp>

namespace pyjm {

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename Value>
PYJM_INLINE void joint_matrix_fill(Group group,
                                   joint_matrix<Group, T, Use, Rows, Cols, Layout> &tile,
                                   const Value &value, detail::call_site site = {}) {
  if (detail::may_use<detail::operation::fill>(site, group, tile))
    detail::backend::fill(group, tile.backend_tile, convert<storage_t<T>>(value));
}

// Elements outside `height` x `width` get 0.
template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename Value>
PYJM_INLINE void joint_matrix_fill_checked(Group group,
                                           joint_matrix<Group, T, Use, Rows, Cols, Layout> &tile,
                                           const Value &value, std::size_t height,
                                           std::size_t width, std::size_t row_index,
                                           std::size_t col_index, detail::call_site site = {}) {
  const window limits{height, width, row_index, col_index};
  if (detail::may_fill(site, group, tile, limits))
    detail::backend::fill(group, tile.backend_tile, convert<storage_t<T>>(value), limits);
}

// `function` takes (element &), or (element &, row, col) with logical, tile-local coordinates.
template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename F>
PYJM_INLINE void joint_matrix_apply(Group group,
                                    joint_matrix<Group, T, Use, Rows, Cols, Layout> &tile,
                                    F &&function, detail::call_site site = {}) {
  constexpr bool with_coordinates =
      std::is_invocable_v<F &, storage_t<T> &, std::size_t &, std::size_t &>;
  if (!detail::may_use<detail::operation::apply, with_coordinates>(site, group, tile)) return;
  if constexpr (with_coordinates)
    detail::backend::apply_with_coordinates(group, tile.backend_tile, function);
  else {
    static_assert(std::is_invocable_v<F &, storage_t<T> &>,
                  "joint_matrix_apply's function must take (element &) or (element &, row, col), "
                  "where an element has the tile's type (float for tf32)");
    detail::backend::apply(group, tile.backend_tile, function);
  }
}

// `function` takes the two elements at one position, and may write both.
template <typename Group, typename T0, typename T1, use Use, std::size_t Rows, std::size_t Cols,
          layout Layout, typename F>
PYJM_INLINE void joint_matrix_apply(Group group,
                                    joint_matrix<Group, T0, Use, Rows, Cols, Layout> &first,
                                    joint_matrix<Group, T1, Use, Rows, Cols, Layout> &second,
                                    F &&function, detail::call_site site = {}) {
  static_assert(std::is_invocable_v<F &, storage_t<T0> &, storage_t<T1> &>,
                "joint_matrix_apply's function for two tiles must take (first's element &, "
                "second's element &)");
  if (detail::may_use<detail::operation::apply>(site, group, first, second))
    detail::backend::apply(group, first.backend_tile, second.backend_tile, function);
}

template <typename Group, typename T0, typename T1, std::size_t Rows, std::size_t Cols, use Use0,
          use Use1, layout Layout0, layout Layout1>
PYJM_INLINE void joint_matrix_copy(Group group,
                                   const joint_matrix<Group, T0, Use0, Rows, Cols, Layout0> &source,
                                   joint_matrix<Group, T1, Use1, Rows, Cols, Layout1> &dest,
                                   detail::call_site site = {}) {
  if (detail::may_copy(site, group, source, dest))
    detail::backend::copy(group, source.backend_tile, dest.backend_tile);
}

// To nearest, ties to even.
PYJM_INLINE float round_to_tf32(float value) {
  return detail::backend::round_to_tf32(value);
}

} // namespace pyjm
