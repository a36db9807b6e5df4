// Element types, uses and layouts as plain values, and how a tile lies in memory.
#pragma once

#include <cstdint>

namespace pyjm::rules {

enum class element : std::uint8_t { bf16, fp16, tf32, fp32, fp64, int8, uint8, int32 };

// These two have the values of the specification's `use` and `layout`. tile/types.hpp asserts that.
enum class tile_use : std::uint8_t { a, b, accumulator };
enum class tile_layout : std::uint8_t { row_major, col_major, packed };

inline constexpr int word_bytes = 4;

constexpr int size_of(element type) {
  switch (type) {
  case element::int8:
  case element::uint8: return 1;
  case element::bf16:
  case element::fp16: return 2;
  case element::fp64: return 8;
  default: return 4;
  }
}

// Elements in a 32-bit word: the packing (VNNI) factor, and the step of a legal index.
constexpr int elements_per_word(element type) {
  return size_of(type) < word_bytes ? word_bytes / size_of(type) : 1;
}

struct extent {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
};

// The storage coordinates of a logical position, or the storage extent of a logical one. `Pair` is
// a row and a column in any kind of integer.
template <typename Pair = extent>
constexpr Pair to_storage(const Pair &logical, tile_layout layout, element type) {
  const auto &[row, col] = logical;
  const int per_word = elements_per_word(type);
  switch (layout) {
  case tile_layout::col_major: return {col, row};
  case tile_layout::packed: return {row / per_word, col * per_word + row % per_word};
  default: return logical;
  }
}

} // namespace pyjm::rules
