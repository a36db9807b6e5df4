// Loads and stores of portable tiles: each lane moves the elements that it holds.
#pragma once

#include <pyjm/address.hpp>
#include <pyjm/backend/portable/ownership.hpp>
#include <pyjm/tile/convert.hpp>
#include <pyjm/tile/pointers.hpp>

namespace pyjm::detail::portable {

// Stands in for a window in the forms that check nothing.
struct everywhere {
  static constexpr std::size_t row_index = 0;
  static constexpr std::size_t col_index = 0;
  static constexpr bool contains(position /*in_tile*/) { return true; }
};

// Calls `move(slot, offset, inside)` for each slot of this lane.
template <layout Layout, typename Tile, typename Window, typename Move>
PYJM_INLINE void for_each_address(lanes lane, std::size_t stride, Window limits, Move &&move) {
  for_each_slot<Tile>(lane, [&](std::uint32_t slot, held_element held) PYJM_INLINE_LAMBDA {
    const position at = storage_position<Layout, typename Tile::element_type>(held.row, held.col);
    move(slot, tile_offset(limits.row_index + at.row, limits.col_index + at.col, stride),
         held.exists && limits.contains(at));
  });
}

// An accumulator's layout arrives at run time; that of A and B is in their type.
template <layout Layout, typename Tile, typename... Arguments>
PYJM_INLINE void in_layout(layout given, Arguments &&...arguments) {
  if constexpr (Layout != layout::dynamic) for_each_address<Layout, Tile>(arguments...);
  else if (given == layout::col_major) for_each_address<layout::col_major, Tile>(arguments...);
  else for_each_address<layout::row_major, Tile>(arguments...);
}

template <layout Layout, typename Group, typename Tile, typename Pointer,
          typename Window = everywhere>
PYJM_INLINE void load(Group group, Tile &tile, Pointer source, std::size_t stride, layout given,
                      Window limits = {}) {
  using value = storage_t<typename Tile::element_type>;
  const value *base = raw_pointer(source);
  in_layout<Layout, Tile>(
      given, lanes(group), stride, limits,
      [&](std::uint32_t slot, std::size_t offset, bool inside)
          PYJM_INLINE_LAMBDA { tile.values[slot] = inside ? base[offset] : convert<value>(0); });
}

template <layout Layout, typename Group, typename Tile, typename Pointer,
          typename Window = everywhere>
PYJM_INLINE void store(Group group, const Tile &tile, Pointer dest, std::size_t stride,
                       layout given, Window limits = {}) {
  auto *base = raw_pointer(dest);
  in_layout<Layout, Tile>(given, lanes(group), stride, limits,
                          [&](std::uint32_t slot, std::size_t offset, bool inside)
                              PYJM_INLINE_LAMBDA {
                                if (inside) base[offset] = tile.values[slot];
                              });
}

template <layout Layout, typename Group, typename Tile, typename Pointer>
PYJM_INLINE void load_at(Group group, Tile &tile, Pointer base, std::size_t row_index,
                         std::size_t col_index, std::size_t stride, layout given) {
  load<Layout>(group, tile, raw_pointer(base) + tile_offset(row_index, col_index, stride), stride,
               given);
}

template <layout Layout, typename Group, typename Tile, typename Pointer>
PYJM_INLINE void store_at(Group group, const Tile &tile, Pointer base, std::size_t row_index,
                          std::size_t col_index, std::size_t stride, layout given) {
  store<Layout>(group, tile, raw_pointer(base) + tile_offset(row_index, col_index, stride), stride,
                given);
}

// A hint, and no result depends on it.
template <std::size_t Rows, std::size_t Cols, typename... Arguments>
PYJM_INLINE void prefetch(Arguments... /*unused*/) {}

} // namespace pyjm::detail::portable
