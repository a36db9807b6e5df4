// joint_matrix_prefetch: a hint that changes no result.
//
// `layout` brings DPC++'s function into every call by ADL. Naming the group's type makes these the
// better match.
#pragma once

#include <pyjm/checks/calls.hpp>
#include <pyjm/tile/joint_matrix.hpp>

#include <sycl/sub_group.hpp>

namespace pyjm {

template <std::size_t Rows, std::size_t Cols, typename T>
PYJM_INLINE void joint_matrix_prefetch(sycl::sub_group group, T *pointer, std::size_t stride,
                                       layout memory_layout, detail::call_site site = {}) {
  if (detail::may_prefetch<Rows, Cols>(site, group, pointer, stride, memory_layout))
    detail::backend::prefetch<Rows, Cols>(group, pointer, stride, memory_layout);
}

// `properties` holds a cache level, such as prefetch_hint_L2. The default is L1.
template <std::size_t Rows, std::size_t Cols, typename T, typename Properties>
PYJM_INLINE void joint_matrix_prefetch(sycl::sub_group group, T *pointer, std::size_t stride,
                                       layout memory_layout, Properties properties,
                                       detail::call_site site = {}) {
  if (detail::may_prefetch<Rows, Cols>(site, group, pointer, stride, memory_layout))
    detail::backend::prefetch<Rows, Cols>(group, pointer, stride, memory_layout, properties);
}

} // namespace pyjm
