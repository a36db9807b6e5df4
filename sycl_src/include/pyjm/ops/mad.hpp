// joint_matrix_mad: D = A * B + C. D may be C.
#pragma once

#include <pyjm/checks/calls.hpp>
#include <pyjm/tile/joint_matrix.hpp>

namespace pyjm {

template <typename Group, typename Ta, typename Tb, typename Tc, typename Td, std::size_t M,
          std::size_t K, std::size_t N, layout LayoutA, layout LayoutB>
PYJM_INLINE void joint_matrix_mad(Group group, detail::accumulator<Group, Td, M, N> &d,
                                  const joint_matrix<Group, Ta, use::a, M, K, LayoutA> &a,
                                  const joint_matrix<Group, Tb, use::b, K, N, LayoutB> &b,
                                  const detail::accumulator<Group, Tc, M, N> &c,
                                  detail::call_site site = {}) {
  if (detail::may_multiply<Ta, Tb, Tc, Td, M, N, K>(site, group, d, a, b, c))
    detail::backend::mad<M, N, K>(group, d.backend_tile, a.backend_tile, b.backend_tile,
                                  c.backend_tile);
}

} // namespace pyjm
