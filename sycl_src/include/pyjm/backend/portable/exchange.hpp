// Reading elements of a tile that other lanes hold. All lanes must call these together.
#pragma once

#include <pyjm/backend/portable/ownership.hpp>
#include <pyjm/tile/convert.hpp>

#include <sycl/group_algorithm.hpp>

namespace pyjm::detail::portable {

// The type in which elements are multiplied, and in which they travel between lanes.
template <typename T>
using wide_t = std::conditional_t<std::is_integral_v<T>, std::int32_t,
                                  std::conditional_t<std::is_same_v<T, double>, double, float>>;

template <typename Tile> PYJM_INLINE auto wide_slot(const Tile &tile, std::uint32_t slot) {
  return convert<wide_t<typename Tile::element_type>>(tile.values[slot]);
}

// Every lane asks for the same element.
template <typename Group, typename Tile>
PYJM_INLINE auto broadcast(Group group, lanes lane, const Tile &tile, std::uint32_t row,
                           std::uint32_t col) {
  const holder source = Tile::holder_of(row, col, lane.count);
  return sycl::group_broadcast(group, wide_slot(tile, source.slot), source.lane);
}

// Each lane asks for its own element. A shuffle reads one slot, the same in every lane, so there
// is one for each slot that may be asked for: every `step`th from `first` to `last`.
template <typename Group, typename Tile>
PYJM_INLINE auto gather(Group group, const Tile &tile, holder wanted, std::uint32_t first,
                        std::uint32_t last, std::uint32_t step) {
  wide_t<typename Tile::element_type> found{};
  for (std::uint32_t slot = first; slot <= last; slot += step) {
    const auto value = sycl::select_from_group(group, wide_slot(tile, slot), wanted.lane);
    found = slot == wanted.slot ? value : found;
  }
  return found;
}

} // namespace pyjm::detail::portable
