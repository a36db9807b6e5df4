// Adds the specification's offset overloads to DPC++'s own joint_matrix, and nothing else: each is
// the regular call at `base + row_index * stride + col_index`. With a compiler that has them, none
// of these takes part in overload resolution.
#pragma once

#include <pyjm/backend/dpcpp.hpp>

#ifdef PYJM_DETAIL_REPLACES_DPCPP_NAMES // pyjm's own functions have the offset forms already
#include <sycl/ext/oneapi/matrix/matrix-unified.hpp>
#else

namespace pyjm::detail {

template <use Use, bool ForAccumulator>
using if_overload_missing =
    std::enable_if_t<(Use == use::accumulator) == ForAccumulator && !dpcpp::has_offset_overloads,
                     int>;

template <typename Pointer>
PYJM_INLINE auto tile_start(Pointer base, std::size_t row_index, std::size_t col_index,
                            std::size_t stride) {
  return detail::advance(base, tile_offset(row_index, col_index, stride));
}

} // namespace pyjm::detail

namespace sycl {
inline namespace _V1 {
namespace ext::oneapi::experimental::matrix {

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, typename Pointer,
          pyjm::detail::if_overload_missing<Use, true> = 0>
PYJM_INLINE void joint_matrix_load(Group group, joint_matrix<Group, T, Use, Rows, Cols> &tile,
                                   Pointer base, std::size_t row_index, std::size_t col_index,
                                   std::size_t stride, layout memory_layout) {
  joint_matrix_load(group, tile, pyjm::detail::tile_start(base, row_index, col_index, stride),
                    stride, memory_layout);
}

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename Pointer, pyjm::detail::if_overload_missing<Use, false> = 0>
PYJM_INLINE void
joint_matrix_load(Group group, joint_matrix<Group, T, Use, Rows, Cols, Layout> &tile, Pointer base,
                  std::size_t row_index, std::size_t col_index, std::size_t stride) {
  joint_matrix_load(group, tile, pyjm::detail::tile_start(base, row_index, col_index, stride),
                    stride);
}

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, typename Pointer,
          pyjm::detail::if_overload_missing<Use, true> = 0>
PYJM_INLINE void joint_matrix_store(Group group,
                                    const joint_matrix<Group, T, Use, Rows, Cols> &tile,
                                    Pointer base, std::size_t row_index, std::size_t col_index,
                                    std::size_t stride, layout memory_layout) {
  joint_matrix_store(group, tile, pyjm::detail::tile_start(base, row_index, col_index, stride),
                     stride, memory_layout);
}

} // namespace ext::oneapi::experimental::matrix

namespace ext::intel::experimental::matrix {

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename Pointer, pyjm::detail::if_overload_missing<Use, false> = 0>
PYJM_INLINE void
joint_matrix_store(Group group, const joint_matrix<Group, T, Use, Rows, Cols, Layout> &tile,
                   Pointer base, std::size_t row_index, std::size_t col_index, std::size_t stride) {
  joint_matrix_store(group, tile, pyjm::detail::tile_start(base, row_index, col_index, stride),
                     stride);
}

} // namespace ext::intel::experimental::matrix
} // namespace _V1
} // namespace sycl

#endif
