// joint_matrix_load in its regular, offset and checked forms. Accumulators take their layout as an
// argument. Strides and indices count elements, and indices, height and width are storage
// coordinates: the tile starts at `base + row_index * stride + col_index` in every layout.
//
// `Pointer` is a multi_ptr to global or local memory, or an annotated_ptr. It points to the tile's
// element type (float for tf32).
#pragma once

#include <pyjm/checks/calls.hpp>
#include <pyjm/tile/joint_matrix.hpp>

namespace pyjm {

template <typename Group, typename T, std::size_t Rows, std::size_t Cols, typename Pointer>
PYJM_INLINE void joint_matrix_load(Group group, detail::accumulator<Group, T, Rows, Cols> &tile,
                                   Pointer source, std::size_t stride, layout memory_layout,
                                   detail::call_site site = {}) {
  if (detail::may_load(site, group, tile, source, stride, memory_layout))
    detail::backend::load<layout::dynamic>(group, tile.backend_tile, source, stride, memory_layout);
}

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename Pointer, detail::if_operand<Use> = 0>
PYJM_INLINE void
joint_matrix_load(Group group, joint_matrix<Group, T, Use, Rows, Cols, Layout> &tile,
                  Pointer source, std::size_t stride, detail::call_site site = {}) {
  if (detail::may_load(site, group, tile, source, stride, Layout))
    detail::backend::load<Layout>(group, tile.backend_tile, source, stride, Layout);
}

template <typename Group, typename T, std::size_t Rows, std::size_t Cols, typename Pointer>
PYJM_INLINE void joint_matrix_load(Group group, detail::accumulator<Group, T, Rows, Cols> &tile,
                                   Pointer base, std::size_t row_index, std::size_t col_index,
                                   std::size_t stride, layout memory_layout,
                                   detail::call_site site = {}) {
  if (detail::may_load(site, group, tile, base, stride, memory_layout,
                       position{row_index, col_index}))
    detail::backend::load_at<layout::dynamic>(group, tile.backend_tile, base, row_index, col_index,
                                              stride, memory_layout);
}

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename Pointer, detail::if_operand<Use> = 0>
PYJM_INLINE void joint_matrix_load(Group group,
                                   joint_matrix<Group, T, Use, Rows, Cols, Layout> &tile,
                                   Pointer base, std::size_t row_index, std::size_t col_index,
                                   std::size_t stride, detail::call_site site = {}) {
  if (detail::may_load(site, group, tile, base, stride, Layout, position{row_index, col_index}))
    detail::backend::load_at<Layout>(group, tile.backend_tile, base, row_index, col_index, stride,
                                     Layout);
}

// Elements outside `height` x `width` read as 0, and their memory is not touched.
template <typename Group, typename T, std::size_t Rows, std::size_t Cols, typename Pointer>
PYJM_INLINE void
joint_matrix_load_checked(Group group, detail::accumulator<Group, T, Rows, Cols> &tile,
                          Pointer base, std::size_t stride, layout memory_layout,
                          std::size_t height, std::size_t width, std::size_t row_index,
                          std::size_t col_index, detail::call_site site = {}) {
  const window limits{height, width, row_index, col_index};
  if (detail::may_load(site, group, tile, base, stride, memory_layout, limits))
    detail::backend::load<layout::dynamic>(group, tile.backend_tile, base, stride, memory_layout,
                                           limits);
}

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename Pointer, detail::if_operand<Use> = 0>
PYJM_INLINE void joint_matrix_load_checked(Group group,
                                           joint_matrix<Group, T, Use, Rows, Cols, Layout> &tile,
                                           Pointer base, std::size_t stride, std::size_t height,
                                           std::size_t width, std::size_t row_index,
                                           std::size_t col_index, detail::call_site site = {}) {
  const window limits{height, width, row_index, col_index};
  if (detail::may_load(site, group, tile, base, stride, Layout, limits))
    detail::backend::load<Layout>(group, tile.backend_tile, base, stride, Layout, limits);
}

} // namespace pyjm
