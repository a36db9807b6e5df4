// Finds the memory that a load or a store touches. Only pyjm's tools list a kernel's memory, so in
// any other build nothing is found, and nothing is held against the call.
#pragma once

#include <pyjm/checks/footprint.hpp>

#ifdef PYJM_DETAIL_LOG
#include <pyjm/checks/global_memory.hpp>
#include <pyjm/checks/local_memory.hpp>
#endif

#include <sycl/access/access.hpp>

namespace pyjm::detail::checks {

using sycl::access::address_space;

template <address_space Space>
inline constexpr placement unplaced{
    {}, unknown_capacity, Space == address_space::local_space ? in_local_memory : unlisted};

// `broken` is what the call's arguments break by themselves.
template <address_space Space, typename Group>
PYJM_INLINE placement place_tile([[maybe_unused]] Group group,
                                 [[maybe_unused]] const footprint &tile,
                                 [[maybe_unused]] rules::rule_set broken,
                                 [[maybe_unused]] int line) {
#ifdef PYJM_DETAIL_LOG
  if (!broken.has(rule::bounds) && tile.end_row != 0) {
    const bool has_rows = (broken.bits & rules::detail::unsafe_bits) == 0;
    if constexpr (Space == address_space::local_space)
      return place_in_local_memory(group, tile, has_rows, line);
    const placement global = place_in_global_memory(group, tile, has_rows);
    if constexpr (Space == address_space::generic_space) {
      if (global.allocation != unlisted) return global;
      const placement local = place_in_local_memory(group, tile, has_rows, line);
      if (!local.is_nowhere()) return local;
    }
    return global;
  }
#endif
  return unplaced<Space>;
}

// One axis of a fallback form's window: the first index that it touches, and the steps to the last.
struct window_axis {
  std::int64_t first, steps;

  // Indices wrap, so a tile may start before its matrix.
  PYJM_INLINE window_axis(std::int64_t index, std::int64_t length, std::uint64_t limit)
      : first(index < 0 && index >= -length ? 0 : index) {
    const std::uint64_t in_tile = length - (first - index);
    const auto start = static_cast<std::uint64_t>(first);
    steps = start >= limit ? -1 : static_cast<std::int64_t>(std::min(in_tile, limit - start)) - 1;
    // So large a limit would let the wrapped indices in.
    if (index < 0 && limit > std::uint64_t{1} << 63) first = index, steps = length - 1;
  }
};

// `call` has a fallback form's arguments, and `tile` is the tile's extent in storage.
template <typename Group>
PYJM_INLINE placement place_elements([[maybe_unused]] Group group,
                                     [[maybe_unused]] const arguments &call,
                                     [[maybe_unused]] rules::extent tile,
                                     [[maybe_unused]] std::uint64_t element_bytes) {
#ifdef PYJM_DETAIL_LOG
  const window_axis rows(call.row_index, tile.rows, call.height);
  const window_axis cols(call.col_index, tile.cols, call.width);
  if (rows.steps < 0 || cols.steps < 0) return {};
  // These wrap as the call's own arithmetic will.
  const std::uint64_t row_pitch = call.stride * element_bytes;
  const std::uint64_t col_pitch = call.col_stride * element_bytes;
  const std::uint64_t first = call.address + rows.first * row_pitch + cols.first * col_pitch;
  scattered_footprint cells{first, first, first, first + element_bytes, element_bytes};
  bool is_addressable = true;
  const auto extend = [&](std::uint64_t steps, std::uint64_t pitch) PYJM_INLINE_LAMBDA {
    constexpr std::uint64_t beyond_any_memory = std::uint64_t{1} << 48;
    const bool is_backwards = static_cast<std::int64_t>(pitch) < 0;
    is_addressable &= steps == 0 || (is_backwards ? -pitch : pitch) < beyond_any_memory;
    cells.last += steps * pitch;
    cells.begin += is_backwards ? steps * pitch : 0;
    cells.end += is_backwards ? 0 : steps * pitch;
  };
  extend(rows.steps, row_pitch);
  extend(cols.steps, col_pitch);
  if (!is_addressable) cells.end = cells.begin;

  const placement global = place_in_global_memory(cells);
  if (!global.is_nowhere() || !is_in_local_memory(group, cells.begin, cells.end)) return global;
#endif
  return {};
}

template <typename Group>
PYJM_INLINE placement place_scratch([[maybe_unused]] Group group,
                                    [[maybe_unused]] std::uint64_t address,
                                    [[maybe_unused]] std::uint64_t bytes) {
#ifdef PYJM_DETAIL_LOG
  const std::uint64_t shared = sycl::group_broadcast(group, address);
  const bool is_local = is_in_local_memory(group, shared, shared + bytes);
  if (!sycl::all_of_group(group, is_local && shared == address)) return nowhere(in_scratch);
#endif
  return {};
}

} // namespace pyjm::detail::checks
