// The native back end as users call it. The calls that Intel's compiler is known to get wrong are
// replaced here, and all others go on to native.hpp. docs/compiler-faults.md describes each fault.
#pragma once

#include <pyjm/backend/native.hpp>
#include <pyjm/backend/native_slots.hpp>
#include <pyjm/tile/convert.hpp>

#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/group_algorithm.hpp>

// 0: every call goes to DPC++ as it is, right or wrong. This is for judging a compiler.
#ifndef PYJM_WORKAROUNDS
#define PYJM_WORKAROUNDS 1
#endif

namespace pyjm::detail {
namespace workarounds {

using namespace native;
// The overloads below are more specialised, and so preferred.
using native::store, native::store_at;

inline constexpr bool is_pvc_or_later = rules::has_block_io(config::engine);

// large-accumulator-merge: the graphics compiler may lose a 32x64 accumulator where DPC++ merges
// two values of it, after a branch or a loop. It merges those of a variable itself, and rightly.
template <typename Tile> inline constexpr bool must_stay_a_variable = false;
template <typename Group, typename T>
inline constexpr bool
    must_stay_a_variable<oneapi::joint_matrix<Group, T, use::accumulator, 32, 64>> = true;

// Follows each write of a tile. If two branches both ended with one, DPC++ would merge the values
// and write once. It moves nothing past this fill, which the graphics compiler removes.
template <typename Group, typename Tile>
PYJM_INLINE void after_writing([[maybe_unused]] Group group, const Tile &) {
  if constexpr (must_stay_a_variable<Tile>) {
    oneapi::joint_matrix<Group, float, use::accumulator, 32, 64> unused;
    native::fill(group, unused, 0.0F);
  }
}

template <layout Layout, typename Group, typename Tile, typename... Where>
PYJM_INLINE void load(Group group, Tile &tile, Where... where) {
  native::load<Layout>(group, tile, where...);
  after_writing(group, tile);
}

template <layout Layout, typename Group, typename Tile, typename... Where>
PYJM_INLINE void load_at(Group group, Tile &tile, Where... where) {
  native::load_at<Layout>(group, tile, where...);
  after_writing(group, tile);
}

template <std::size_t M, std::size_t N, std::size_t K, typename Group, typename D, typename... ABC>
PYJM_INLINE void mad(Group group, D &d, const ABC &...operands) {
  native::mad<M, N, K>(group, d, operands...);
  after_writing(group, d);
}

template <typename Group, typename Tile, typename Value>
PYJM_INLINE void fill(Group group, Tile &tile, Value value) {
  native::fill(group, tile, value);
  after_writing(group, tile);
}

// fill-half-accumulator, fill-half-as-integers and apply-on-filled-half-row: a plain fill, even
// with 0, puts integers where the compiler expects halves. Copy and apply write halves.
template <typename Group, std::size_t Rows, std::size_t Cols>
PYJM_INLINE void fill(Group group,
                      oneapi::joint_matrix<Group, half, use::accumulator, Rows, Cols> &tile,
                      half value) {
  oneapi::joint_matrix<Group, float, use::accumulator, Rows, Cols> zeros;
  native::fill(group, zeros, 0.0F);
  native::copy(group, zeros, tile);
  native::apply(group, tile, [&](half &element) PYJM_INLINE_LAMBDA { element = value; });
  after_writing(group, tile);
}

// checked-fill-address and checked-fill-partial: no 8- or 16-bit tile gets the value. Wider types
// come this way too, since the compiler has no checked fill for some numbers of rows.
template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename Value>
PYJM_INLINE void fill(Group group, oneapi::joint_matrix<Group, T, Use, Rows, Cols, Layout> &tile,
                      Value value, window limits) {
  require_checked_forms<std::remove_reference_t<decltype(tile)>>();
  const auto zero = convert<Value>(0);
  workarounds::fill(group, tile, zero);
  std::uint32_t slot = 0;
  native::apply(group, tile, [&](Value &element) PYJM_INLINE_LAMBDA {
    const position at = slots<T, Use, Rows, Cols>::element_in(group, slot++);
    element = limits.contains(at) ? value : zero;
  });
  after_writing(group, tile);
}

// checked-store-one-lane: two of the four messages of a 16-bit 1x64 accumulator carry only the
// first lane's element. So each lane stores its own.
template <layout Layout, typename Group, typename T, typename Pointer,
          std::enable_if_t<sizeof(T) == 2 && is_pvc_or_later, int> = 0>
PYJM_INLINE void store(Group group,
                       const oneapi::joint_matrix<Group, T, use::accumulator, 1, 64> &tile,
                       Pointer base, std::size_t stride, layout given, window limits) {
  oneapi::joint_matrix<Group, T, use::accumulator, 1, 64> changeable;
  assign(changeable, tile);
  std::uint32_t slot = 0;
  native::apply(group, changeable, [&](T &element) PYJM_INLINE_LAMBDA {
    position at = slots<T, use::accumulator, 1, 64>::element_in(group, slot++);
    if (given == layout::col_major) at = {at.col, at.row};
    if (!limits.contains(at)) return;
    raw_pointer(base)[tile_offset(limits.row_index + at.row, limits.col_index + at.col, stride)] =
        element;
  });
}

// single-row-overrun: with 32 lanes, a store of one row to local memory also writes what the lanes
// without an element hold. So each lane that has elements stores its own.
template <typename T, use Use, std::size_t Cols>
inline constexpr std::uint32_t lanes_of_a_row = Cols / slots<T, Use, 1, Cols>::cell_cols;

template <typename T, use Use, std::size_t Cols, typename Pointer>
inline constexpr bool may_overrun =
    is_pvc_or_later && may_be_local_pointer<Pointer> && lanes_of_a_row<T, Use, Cols> < 32 &&
    (config::sub_group_size == 32 || config::sub_group_size == 0);

template <layout Layout, typename Group, typename T, use Use, std::size_t Cols, layout TileLayout,
          typename Pointer, std::enable_if_t<may_overrun<T, Use, Cols, Pointer>, int> = 0>
PYJM_INLINE void store(Group group,
                       const oneapi::joint_matrix<Group, T, Use, 1, Cols, TileLayout> &tile,
                       Pointer dest, std::size_t stride, layout given) {
  if (group.get_max_local_range()[0] != 32 || given != layout::row_major)
    return native::store<Layout>(group, tile, dest, stride, given);
  oneapi::joint_matrix<Group, T, Use, 1, Cols, TileLayout> changeable;
  assign(changeable, tile);
  std::uint32_t slot = 0;
  native::apply(group, changeable, [&](storage_t<T> &element) PYJM_INLINE_LAMBDA {
    const position at = slots<T, Use, 1, Cols>::element_in(group, slot++);
    if (group.get_local_linear_id() < lanes_of_a_row<T, Use, Cols>)
      raw_pointer(dest)[at.col] = element;
  });
}

template <layout Layout, typename Group, typename T, use Use, std::size_t Cols, layout TileLayout,
          typename Pointer, std::enable_if_t<may_overrun<T, Use, Cols, Pointer>, int> = 0>
PYJM_INLINE void store_at(Group group,
                          const oneapi::joint_matrix<Group, T, Use, 1, Cols, TileLayout> &tile,
                          Pointer base, std::size_t row_index, std::size_t col_index,
                          std::size_t stride, layout given) {
  const auto dest = detail::advance(base, tile_offset(row_index, col_index, stride));
  workarounds::store<Layout>(group, tile, dest, stride, given);
}

// pairing-by-slot: DPC++ pairs the elements of two tiles by their slots, not by their positions.
template <typename Tile> inline constexpr bool has_two_columns_a_lane = false;
template <typename Group, typename T, std::size_t Rows, std::size_t Cols, layout Layout>
inline constexpr bool
    has_two_columns_a_lane<oneapi::joint_matrix<Group, T, use::a, Rows, Cols, Layout>> =
        is_pvc_or_later && per_word<T> == 4;

template <typename First, typename Second> constexpr void require_same_slots() {
  static_assert(has_two_columns_a_lane<First> == has_two_columns_a_lane<Second>,
                "an 8-bit A is spread over the lanes unlike any other tile, and DPC++'s copy and "
                "apply would mix up its elements: store the tile, convert it and load it again");
}

// loop-exit-copy: two accumulators that enter a loop as one value may overwrite each other. A copy
// that converts its elements makes new values by itself.
template <typename Source, typename Dest> inline constexpr bool may_be_mistaken_for_source = false;
template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout>
inline constexpr bool
    may_be_mistaken_for_source<oneapi::joint_matrix<Group, T, Use, Rows, Cols, Layout>,
                               oneapi::joint_matrix<Group, T, use::accumulator, Rows, Cols>> =
        is_pvc_or_later;

// No compiler knows that this is false, or that two calls give the same, since it is a vote.
template <typename Group> PYJM_INLINE bool secretly_false(Group group) {
  const auto work_item = sycl::ext::oneapi::this_work_item::get_nd_item<1>();
  return sycl::any_of_group(group, work_item.get_group_range(0) == 0);
}

// Changes no element, and costs one instruction for each.
template <typename Group, typename T, std::size_t Rows, std::size_t Cols>
PYJM_INLINE void make_distinct(Group group,
                               oneapi::joint_matrix<Group, T, use::accumulator, Rows, Cols> &tile) {
  const bool never = secretly_false(group);
  native::apply(group, tile,
                [&](T &element) PYJM_INLINE_LAMBDA { element = never ? convert<T>(0) : element; });
}

template <typename Group, typename Source, typename Dest>
PYJM_INLINE void copy(Group group, const Source &source, Dest &dest) {
  require_same_slots<Source, Dest>();
  native::copy(group, source, dest);
  if constexpr (may_be_mistaken_for_source<Source, Dest>) make_distinct(group, dest);
  after_writing(group, dest);
}

template <typename Group, typename Tile, typename F>
PYJM_INLINE void apply(Group group, Tile &tile, F &&function) {
  native::apply(group, tile, function);
  after_writing(group, tile);
}

template <typename Group, typename First, typename Second, typename F>
PYJM_INLINE void apply(Group group, First &first, Second &second, F &&function) {
  require_same_slots<First, Second>();
  native::apply(group, first, second, function);
  after_writing(group, first);
  after_writing(group, second);
}

} // namespace workarounds

#if PYJM_WORKAROUNDS
namespace backend = workarounds;
#else
namespace backend = native;
#endif

} // namespace pyjm::detail
