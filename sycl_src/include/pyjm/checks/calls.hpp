// What every operation asks before it runs. Without PYJM_CHECKS the answer is a constant yes.
#pragma once

#include <pyjm/address.hpp>
#include <pyjm/tile/joint_matrix.hpp>
#include <pyjm/tile/pointers.hpp>

namespace pyjm::detail {

enum class operation : std::uint8_t { load, store, fill, mad, apply, copy, prefetch };

struct call_site {};

// `place` is nothing in the regular form, a position in the offset form, a window in the checked.
template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename Pointer, typename... Place>
PYJM_INLINE bool may_load(call_site, Group, const joint_matrix<Group, T, Use, Rows, Cols, Layout> &,
                          Pointer, std::size_t, layout, Place...) {
  require_source<T, Pointer>();
  return true;
}

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename Pointer, typename... Place>
PYJM_INLINE bool may_store(call_site, Group,
                           const joint_matrix<Group, T, Use, Rows, Cols, Layout> &, Pointer,
                           std::size_t, layout, Place...) {
  require_destination<T, Pointer>();
  return true;
}

template <typename Ta, typename Tb, typename Tc, typename Td, std::size_t M, std::size_t N,
          std::size_t K, typename Group>
PYJM_INLINE bool may_multiply(call_site, Group) {
  return true;
}

template <operation Operation, typename Group, typename Tile>
PYJM_INLINE bool may_use(call_site, Group, const Tile &) {
  return true;
}

template <typename Group, typename Tile>
PYJM_INLINE bool may_fill(call_site, Group, const Tile &, window) {
  return true;
}

template <std::size_t Rows, std::size_t Cols, typename Group, typename T>
PYJM_INLINE bool may_prefetch(call_site, Group, T *, std::size_t, layout) {
  return true;
}

} // namespace pyjm::detail
