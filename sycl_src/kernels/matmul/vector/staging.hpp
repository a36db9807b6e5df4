// Copying parts of A and B into a worker's scratch memory, in the form that the instruction takes.
#pragma once

#include <matmul/vector/instructions.hpp>
#include <matmul/vector/operand.hpp>

namespace pyjm::kernels::x86 {

// Rows of A. Each part of a row's words has a run of its own, `stride` after the one before.
template <typename Instruction> struct staged_rows {
  std::uint32_t *memory;
  index stride;

  PYJM_INLINE std::uint32_t *at(index row, index word, index part) const {
    return memory + (row * Instruction::parts + part) * stride + word;
  }

  // Fills `rows` rows up to a whole vector of words, with zeros where `a` has nothing.
  template <typename T>
  PYJM_INLINE void fill(const operand<T> &a, index rows, watch_for<Instruction> &watch) const {
    const index word_count = a.word_count();
    const auto put = [&](index row, index word, words packed) PYJM_INLINE_LAMBDA {
      watch.inspect(packed);
      PYJM_UNROLLED
      for (index part = 0; part < Instruction::parts; ++part)
        store(at(row, word, part),
              Instruction::template part<T>(packed ^ Instruction::a_flip, part));
    };
    index row = 0;
    if (a.has_adjacent_lines() && !a.has_contiguous_lines()) {
      const index transposed_rows = smaller(a.lines, rows) / lanes * lanes;
      for (index word = 0; word < word_count; word += lanes)
        for (index first = 0; first < transposed_rows; first += lanes) {
          words square[lanes];
          PYJM_ROLLED
          for (index i = 0; i < lanes; ++i) square[i] = a.across(first, word + i);
          transpose(square);
          PYJM_ROLLED
          for (index i = 0; i < lanes; ++i) put(first + i, word, square[i]);
        }
      row = transposed_rows;
    }
    for (; row < rows; ++row) {
      index word = 0;
      if (a.has_contiguous_lines() && row < a.lines) {
        PYJM_ROLLED
        for (; a.reaches(0, word + lanes); word += lanes)
          put(row, word, load<std::uint32_t>(a.address(row, 0) + word * a.per_word));
      }
      PYJM_ROLLED
      for (; word < word_count; word += lanes) put(row, word, a.along(row, word));
    }
  }
};

// Columns of B, in panels that are `Cols` wide. The main loop reads a panel from start to end.
template <typename Instruction, index Cols> struct staged_panels {
  std::uint32_t *memory;
  index word_count;

  // A panel has one row more than it needs. That row holds the first values of the sums, and keeps
  // the panels from competing for the same cache sets.
  PYJM_INLINE std::uint32_t *at(index col, index word, index part) const {
    const auto position = static_cast<std::size_t>(col);
    const index rows = word_count * Instruction::parts + 1;
    return memory + (position / Cols * rows + word * Instruction::parts + part) * Cols +
           position % Cols;
  }
  PYJM_INLINE std::uint32_t *first_sums(index col) const { return at(col, word_count, 0); }

  // Fills the columns up to a whole vector, with zeros where `b` has nothing.
  template <typename T>
  PYJM_INLINE void fill(const operand<T> &b, watch_for<Instruction> &watch) const {
    const auto put = [&](index col, index word, words packed) PYJM_INLINE_LAMBDA {
      watch.inspect(packed);
      PYJM_UNROLLED
      for (index part = 0; part < Instruction::parts; ++part)
        store(at(col, word, part), Instruction::template part<T>(packed, part));
    };
    if (b.has_contiguous_lines()) copy_transposed(b, put);
    else copy_across(b, put);
    if constexpr (Instruction::a_flip != 0) undo_flip(b.lines);
  }

private:
  static constexpr index words_ahead = 4; // of the loads, for the prefetches

  template <typename T, typename Put>
  PYJM_INLINE void copy_across(const operand<T> &b, const Put &put) const {
    for (index word = 0; word < word_count; ++word) {
      const index whole_cols = b.reaches(0, word + 1) ? b.lines / lanes * lanes : 0;
      const T *ahead = b.address(0, word + words_ahead);
      index col = 0;
      if (b.is_packed()) {
        PYJM_ROLLED
        for (; col < whole_cols; col += lanes) {
          prefetch(ahead + col * b.per_word);
          put(col, word, b.across_packed(col, word));
        }
      } else if (b.has_adjacent_lines()) {
        PYJM_ROLLED
        for (; col < whole_cols; col += lanes) {
          PYJM_UNROLLED
          for (index value = 0; value < b.per_word; ++value)
            prefetch(ahead + col + value * b.value_stride);
          put(col, word, b.across_adjacent(col, word));
        }
      }
      PYJM_ROLLED
      for (; col < b.lines; col += lanes) put(col, word, b.across(col, word));
    }
  }

  template <typename T, typename Put>
  PYJM_INLINE void copy_transposed(const operand<T> &b, const Put &put) const {
    for (index col = 0; col < b.lines; col += lanes) {
      index word = 0;
      for (; b.reaches(col + lanes, word + lanes); word += lanes) {
        words square[lanes];
        PYJM_UNROLLED
        for (index i = 0; i < lanes; ++i) {
          prefetch(b.address(col + lanes + i, word));
          square[i] = load<std::uint32_t>(b.address(col + i, word));
        }
        transpose(square);
        PYJM_UNROLLED
        for (index i = 0; i < lanes; ++i) put(col, word + i, square[i]);
      }
      PYJM_ROLLED
      for (; word < word_count; ++word) put(col, word, b.across(col, word));
    }
  }

  // Starts the sums at minus the product with a flipped row of zeros. See `vpdpbusd`.
  PYJM_INLINE void undo_flip(index cols) const {
    for (index col = 0; col < cols; col += lanes) {
      words excess = 0;
      for (index word = 0; word < word_count; ++word)
        excess =
            Instruction::mad(excess, Instruction::a_flip, load<std::uint32_t>(at(col, word, 0)));
      store(first_sums(col), -excess);
    }
  }
};

} // namespace pyjm::kernels::x86
