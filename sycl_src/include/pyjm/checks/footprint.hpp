// The memory that a load or a store touches, and what the checks find out about that memory.
#pragma once

#include <pyjm/checks/log.hpp>
#include <pyjm/config.hpp>
#include <pyjm/rules/access.hpp>

namespace pyjm::detail::checks {

using rules::rule;

// A rectangle of `rows` by `row_bytes`, in storage order.
struct footprint {
  std::uint64_t base;  // the pointer argument
  std::uint64_t first; // the address of the tile's first element
  std::uint64_t pitch; // the stride in bytes
  std::uint64_t rows, row_bytes;
  std::uint64_t element_bytes;
  std::int64_t end_row, end_col; // those after the last, counted from `base`
  std::int64_t stride;
  rules::tile_layout layout;
  bool is_store, is_regular;

  // In elements, from `base`.
  PYJM_INLINE std::int64_t capacity_to(std::uint64_t address) const {
    return static_cast<std::int64_t>((address - base) / element_bytes);
  }
  PYJM_INLINE bool fits_in(std::int64_t capacity) const {
    return rules::detail::fits({end_row, end_col}, stride, capacity);
  }
};

// `call` has a shape, and indices that are in range.
PYJM_INLINE footprint footprint_of(const rules::access &call, bool is_store) {
  const rules::extent end = rules::detail::reach(
      call, rules::to_storage(call.shape.value_or(rules::extent{}), call.layout, call.type));
  const std::uint64_t size = rules::size_of(call.type);
  const std::uint64_t row = call.row_index.value_or(0), col = call.col_index.value_or(0);
  const std::uint64_t pitch = call.stride * size;
  return {call.address,
          call.address + row * pitch + col * size,
          pitch,
          end.rows - row,
          (end.cols - col) * size,
          size,
          end.rows,
          end.cols,
          call.stride,
          call.layout,
          is_store,
          !call.row_index.has_value()};
}

// The elements that a fallback form copies. With a negative stride, `first` is not the lowest.
struct scattered_footprint {
  std::uint64_t first, last;
  std::uint64_t begin, end; // the span of them all; empty if it cannot be addressed
  std::uint64_t element_bytes;

  PYJM_INLINE bool lies_in(allocation span) const {
    return span.begin <= begin && begin < end && end <= span.end;
  }
};

struct placement {
  rules::rule_set broken;
  std::int64_t capacity = unknown_capacity;
  std::int64_t allocation = unlisted;
  std::int64_t rival_line = 0;

  PYJM_INLINE bool is_nowhere() const { return capacity == outside_allocations; }
};

PYJM_INLINE constexpr rules::rule_set only(rule which, bool condition = true) {
  rules::rule_set set;
  set.add(which, condition);
  return set;
}

PYJM_INLINE constexpr placement nowhere(std::int64_t allocation = unlisted) {
  return {only(rule::bounds), outside_allocations, allocation};
}

} // namespace pyjm::detail::checks
