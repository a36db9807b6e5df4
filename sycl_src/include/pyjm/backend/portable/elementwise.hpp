// Fill, apply and copy on portable tiles.
#pragma once

#include <pyjm/address.hpp>
#include <pyjm/backend/portable/exchange.hpp>

namespace pyjm::detail::portable {

template <typename Group, typename Tile, typename Value>
PYJM_INLINE void fill(Group group, Tile &tile, Value value) {
  for_each_slot<Tile>(lanes(group), [&](std::uint32_t slot, held_element)
                                        PYJM_INLINE_LAMBDA { tile.values[slot] = value; });
}

// A fill has no memory, and so no storage coordinates: its window is logical.
template <typename Group, typename Tile, typename Value>
PYJM_INLINE void fill(Group group, Tile &tile, Value value, window limits) {
  for_each_slot<Tile>(lanes(group), [&](std::uint32_t slot, held_element held) PYJM_INLINE_LAMBDA {
    tile.values[slot] = limits.contains({held.row, held.col}) ? value : convert<Value>(0);
  });
}

template <typename Group, typename Tile, typename F>
PYJM_INLINE void apply_with_coordinates(Group group, Tile &tile, F &&function) {
  for_each_slot<Tile>(lanes(group), [&](std::uint32_t slot, held_element held) PYJM_INLINE_LAMBDA {
    if (held.exists) function(tile.values[slot], held.row, held.col);
  });
}

template <typename Group, typename Tile, typename F>
PYJM_INLINE void apply(Group group, Tile &tile, F &&function) {
  apply_with_coordinates(group, tile,
                         [&](auto &value, std::size_t, std::size_t)
                             PYJM_INLINE_LAMBDA { function(value); });
}

template <typename First, typename Second>
inline constexpr bool same_ownership =
    First::cell_rows == Second::cell_rows && First::cell_cols == Second::cell_cols;

template <typename Group, typename Source, typename Dest>
PYJM_INLINE void copy(Group group, const Source &source, Dest &dest) {
  using value = storage_t<typename Dest::element_type>;
  const lanes lane(group);
  for_each_slot<Dest>(lane, [&](std::uint32_t slot, held_element held) PYJM_INLINE_LAMBDA {
    if constexpr (same_ownership<Source, Dest>) {
      dest.values[slot] = convert<value>(source.values[slot]);
    } else {
      const holder wanted = Source::holder_of(held.row, held.col, lane.count);
      dest.values[slot] =
          convert<value>(gather(group, source, wanted, 0, Source::slots(lane.count) - 1, 1));
    }
  });
}

// `second` with the ownership of `First`, so that equal slots hold equal positions.
template <typename First, typename T> struct dealt_like : First::distribution {
  using element_type = T;
  storage_t<T> values[First::capacity];
};

template <typename Group, typename First, typename Second, typename F>
PYJM_INLINE void apply(Group group, First &first, Second &second, F &&function) {
  if constexpr (same_ownership<First, Second>) {
    for_each_slot<First>(lanes(group),
                         [&](std::uint32_t slot, held_element held) PYJM_INLINE_LAMBDA {
                           if (held.exists) function(first.values[slot], second.values[slot]);
                         });
  } else {
    dealt_like<First, typename Second::element_type> aligned;
    portable::copy(group, second, aligned);
    portable::apply(group, first, aligned, function);
    portable::copy(group, aligned, second);
  }
}

PYJM_INLINE float round_to_tf32(float value) {
  return sycl::bit_cast<float>(round_mantissa<tf32_dropped_bits>(value));
}

} // namespace pyjm::detail::portable
