// What every operation asks before it runs. Without PYJM_CHECKS the answer is a constant yes.
//
// A tile that a call would write counts as set even if the call is skipped, so that one mistake
// draws one finding.
#pragma once

#include <pyjm/address.hpp>
#include <pyjm/checks/requirements.hpp>
#include <pyjm/checks/site.hpp>
#include <pyjm/tile/joint_matrix.hpp>
#include <pyjm/tile/pointers.hpp>

#if PYJM_CHECKS && !defined(PYJM_DETAIL_LOG)
#include <pyjm/checks/printed.hpp>
#endif

#if PYJM_CHECKS && defined(__SYCL_DEVICE_ONLY__)
#include <pyjm/checks/inspect.hpp>
#define PYJM_DETAIL_ASK(...) checks::__VA_ARGS__
#else
#define PYJM_DETAIL_ASK(...) true
#endif

// The parameters go unused when the checks are off.
// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

namespace pyjm::detail {

// `place` is nothing in the regular form, a position in the offset form, a window in the checked.
template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename Pointer, typename... Place>
PYJM_INLINE bool may_load(call_site site, Group group,
                          joint_matrix<Group, T, Use, Rows, Cols, Layout> &tile, Pointer source,
                          std::size_t stride, layout given, Place... place) {
  mark_as_set(tile);
  require_layout<Use, Layout>();
  require_source<T, Pointer>();
  PYJM_DETAIL_REQUIRE(require_tile<operation::load>(site, tile));
  return PYJM_DETAIL_ASK(
      inspect_access<operation::load>(site, group, tile, source, stride, given, place...));
}

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename Pointer, typename... Place>
PYJM_INLINE bool may_store(call_site site, Group group,
                           const joint_matrix<Group, T, Use, Rows, Cols, Layout> &tile,
                           Pointer dest, std::size_t stride, layout given, Place... place) {
  require_layout<Use, Layout>();
  require_destination<T, Pointer>();
  PYJM_DETAIL_REQUIRE(require_tile<operation::store>(site, tile));
  return PYJM_DETAIL_ASK(
      inspect_access<operation::store>(site, group, tile, dest, stride, given, place...));
}

// The copy between a fallback form's matrix and its scratch.
template <operation Operation, layout Layout, typename Group, typename Tile, typename T,
          typename Scratch>
PYJM_INLINE bool may_exchange(call_site site, Group group, const Tile &tile, matrix_view<T> view,
                              window limits, const Scratch &scratch) {
  return PYJM_DETAIL_ASK(
      inspect_exchange<Operation, Layout>(site, group, tile, view, limits, scratch));
}

template <typename Ta, typename Tb, typename Tc, typename Td, std::size_t M, std::size_t N,
          std::size_t K, typename Group, typename D, typename... Operands>
PYJM_INLINE bool may_multiply(call_site site, Group group, D &d, const Operands &...operands) {
  PYJM_DETAIL_REQUIRE(require_mad<Ta, Tb, Tc, Td, M, N, K>(site));
  const bool may = PYJM_DETAIL_ASK(
      inspect_mad<Ta, Tb, Tc, Td, M, N, K>(site, group, checks::unset_among(operands...)));
  mark_as_set(d);
  return may;
}

// A fill or an apply. Nothing tells whether an apply's function reads, so it counts as a write.
template <operation Operation, bool WithCoordinates = false, typename Group, typename... Tiles>
PYJM_INLINE bool may_use(call_site site, Group group, Tiles &...tiles) {
  PYJM_DETAIL_REQUIRE(require_tiles<Operation>(site, tiles...));
  mark_as_set(tiles...);
  return PYJM_DETAIL_ASK(inspect_tiles<Operation, WithCoordinates, Tiles...>(site, group));
}

template <typename Group, typename Source, typename Dest>
PYJM_INLINE bool may_copy(call_site site, Group group, const Source &source, Dest &dest) {
  PYJM_DETAIL_REQUIRE(require_tiles<operation::copy>(site, source, dest));
  const bool may = PYJM_DETAIL_ASK(inspect_tiles<operation::copy, false, Source, Dest>(
      site, group, checks::unset_among(source)));
  mark_as_set(dest);
  return may;
}

template <typename Group, typename Tile>
PYJM_INLINE bool may_fill(call_site site, Group group, Tile &tile, window limits) {
  PYJM_DETAIL_REQUIRE(require_tile<operation::fill>(site, tile));
  mark_as_set(tile);
  return PYJM_DETAIL_ASK(inspect_checked_fill<Tile>(site, group, limits));
}

template <std::size_t Rows, std::size_t Cols, typename Group, typename T>
PYJM_INLINE bool may_prefetch(call_site site, Group group, T *pointer, std::size_t stride,
                              layout given) {
  return PYJM_DETAIL_ASK(inspect_prefetch<Rows, Cols>(site, group, pointer, stride, given));
}

} // namespace pyjm::detail

#pragma GCC diagnostic pop
// NOLINTEND(misc-unused-parameters)
#undef PYJM_DETAIL_ASK
