// Reading A or B as packed words, whatever its strides.
//
// A line is a row of A or a column of B, so K runs along the lines of both. A word is the 1, 2 or 4
// neighbours in a line that fit in 32 bits.
#pragma once

#include <matmul/problem.hpp>
#include <matmul/vector/vectors.hpp>

namespace pyjm::kernels::x86 {

template <typename T> struct operand {
  static constexpr index per_word = detail::per_word<T>;

  const T *base;
  index line_stride, word_stride, value_stride; // the last is within a word
  index lines, depth;

  // `by_lines` has a line in each row. If it is packed, it has a word of a line in each column.
  static PYJM_INLINE operand of(matrix_view<const T> by_lines, bool is_packed, index lines,
                                index depth) {
    const index step = by_lines.col_stride;
    if (is_packed) return {by_lines.base, per_word, step, 1, lines, depth};
    return {by_lines.base, by_lines.row_stride, per_word * step, step, lines, depth};
  }

  PYJM_INLINE index word_count() const { return divide_up(depth, per_word); }

  PYJM_INLINE const T *address(index line, index word) const {
    return base + line * line_stride + word * word_stride;
  }

  // At most `count` lines, from `first` on.
  PYJM_INLINE operand some_lines(index first, index count) const {
    operand part = *this;
    part.base = address(first, 0);
    part.lines = smaller(count, lines - first);
    return part;
  }

  // At most `count` words of each line, from `first` on.
  PYJM_INLINE operand some_words(index first, index count) const {
    operand part = *this;
    part.base = address(0, first);
    part.depth = smaller(count * per_word, depth - first * per_word);
    return part;
  }

  // The layouts from which whole vectors can be loaded.
  PYJM_INLINE bool has_contiguous_lines() const {
    return value_stride == 1 && word_stride == per_word;
  }
  PYJM_INLINE bool has_adjacent_lines() const { return line_stride == 1; }
  PYJM_INLINE bool is_packed() const { return value_stride == 1 && line_stride == per_word; }

  // Whether there are so many lines, with so many whole words each.
  PYJM_INLINE bool reaches(index line_end, index word_end) const {
    return line_end <= lines && word_end * per_word <= depth;
  }

  // One word of `lanes` lines. These two need the layout that they name, and check no bounds.
  PYJM_INLINE words across_packed(index line, index word) const {
    return load<std::uint32_t>(base + line * per_word + word * word_stride);
  }
  PYJM_INLINE words across_adjacent(index line, index word) const {
    words packed = 0;
    PYJM_UNROLLED
    for (index value = 0; value < per_word; ++value) {
      const auto values = load<bits>(base + line + word * word_stride + value * value_stride);
      packed |= convert_lanes<std::uint32_t, bits>(values) << (value * value_bits);
    }
    return packed;
  }

  // One word of `lanes` lines, in any layout. What lies beyond the operand reads as 0.
  PYJM_INLINE words across(index line, index word) const {
    if (reaches(line + lanes, word + 1)) {
      if (is_packed()) return across_packed(line, word);
      if (has_adjacent_lines()) return across_adjacent(line, word);
    }
    return gather(line, word, 1, 0);
  }

  // `lanes` words of one line, in any layout. What lies beyond the operand reads as 0.
  PYJM_INLINE words along(index line, index word) const {
    if (has_contiguous_lines() && reaches(line + 1, word + lanes))
      return load<std::uint32_t>(address(line, word));
    return gather(line, word, 0, 1);
  }

private:
  static constexpr int value_bits = 8 * sizeof(T);
  using bits = std::conditional_t<per_word == 4, std::uint8_t,
                                  std::conditional_t<per_word == 2, std::uint16_t, std::uint32_t>>;

  PYJM_INLINE words gather(index line, index word, index line_step, index word_step) const {
    std::uint32_t gathered[lanes];
    store(gathered, 0);
    PYJM_ROLLED
    for (index lane = 0; lane < lanes && line < lines && word * per_word < depth; ++lane) {
      stay_scalar();
      const T *first = address(line, word);
      std::uint32_t packed = 0;
      PYJM_UNROLLED
      for (index value = 0; value < per_word; ++value)
        if (word * per_word + value < depth)
          packed |= std::uint32_t{same_bits<bits>(first[value * value_stride])}
                    << (value * value_bits);
      gathered[lane] = packed;
      line += line_step;
      word += word_step;
    }
    return load<std::uint32_t>(gathered);
  }
};

// The rows of A that a block needs. A is packed if it began as B, in a product that was transposed.
template <typename Types>
PYJM_INLINE auto rows_of_a(const product<Types> &p, const block &at, bool is_packed) {
  const auto a = p.a.matrix(at.outer, at.inner);
  return operand<typename Types::a>::of(a, is_packed, at.row + at.rows, at.depth)
      .some_lines(at.row, at.rows);
}

template <typename Types> PYJM_INLINE auto columns_of_b(const product<Types> &p, const block &at) {
  const auto b = p.b.matrix(at.outer, at.inner);
  return operand<typename Types::b>::of({b.base, b.col_stride, b.row_stride}, p.b_is_packed != 0,
                                        at.col + at.live_cols, at.depth)
      .some_lines(at.col, at.live_cols);
}

} // namespace pyjm::kernels::x86
