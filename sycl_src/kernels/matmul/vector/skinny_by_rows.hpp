// A skinny product whose B is row-major or packed. A piece of a few rows of B stays in registers
// while the rows of A go by, and the sums stay in the L1 cache.
#pragma once

#include <matmul/vector/skinny.hpp>

namespace pyjm::kernels::x86 {

template <typename Tuning, typename Types> class row_sweep {
public:
  using instruction = typename Tuning::instruction;

private:
  using sum = typename instruction::sum;
  using b_value = typename Types::b;
  static constexpr index parts = instruction::parts;
  static constexpr index vectors = Tuning::vectors;
  static constexpr index piece_words = 4 / parts; // so that a piece takes half of the registers
  static constexpr index piece_cols = vectors * lanes;
  using piece = words[piece_words][parts][vectors];

public:
  static PYJM_INLINE void add(const staged_rows<instruction> &a, const operand<b_value> &b,
                              const block_sums<sum> &sums, watch_for<instruction> &watch) {
    for (index word = 0; word < b.word_count(); word += piece_words) {
      // `read(line, word)` gives a vector of packed words. Each layout has a loop of its own.
      const auto add_piece = [&](index col, const auto &read) PYJM_INLINE_LAMBDA {
        piece held;
        PYJM_UNROLLED
        for (index w = 0; w < piece_words; ++w) {
          PYJM_UNROLLED
          for (index v = 0; v < vectors; ++v) {
            const words packed = read(w, v);
            watch.inspect(packed);
            PYJM_UNROLLED
            for (index part = 0; part < parts; ++part)
              held[w][part][v] = instruction::template part<b_value>(packed, part);
          }
        }
        multiply_piece(a, word, held, sums, col);
      };

      const index whole_cols =
          b.reaches(0, word + piece_words) ? b.lines / piece_cols * piece_cols : 0;
      const auto now = b.some_words(word, piece_words);
      const index ahead = 2 * piece_words * b.word_stride;
      index col = 0;
      if (b.is_packed()) {
        PYJM_ROLLED
        for (; col < whole_cols; col += piece_cols)
          add_piece(col, [&](index w, index v) PYJM_INLINE_LAMBDA {
            if (v * sizeof(words) % cache_line == 0)
              prefetch(now.base + w * b.word_stride + (col + v * lanes) * b.per_word + ahead);
            return now.across_packed(col + v * lanes, w);
          });
      } else if (b.has_adjacent_lines()) {
        PYJM_ROLLED
        for (; col < whole_cols; col += piece_cols)
          add_piece(col, [&](index w, index v) PYJM_INLINE_LAMBDA {
            if (v * lanes * sizeof(b_value) % cache_line == 0) {
              PYJM_UNROLLED
              for (index value = 0; value < b.per_word; ++value)
                prefetch(now.base + w * b.word_stride + value * b.value_stride + col + v * lanes +
                         ahead);
            }
            return now.across_adjacent(col + v * lanes, w);
          });
      }
      PYJM_ROLLED
      for (; col < b.lines; col += piece_cols) {
        words edge[piece_words * vectors];
        PYJM_ROLLED
        for (index i = 0; i < piece_words * vectors; ++i)
          edge[i] = now.across(col + i % vectors * lanes, i / vectors);
        add_piece(col, [&](index w, index v) PYJM_INLINE_LAMBDA { return edge[w * vectors + v]; });
      }
    }
  }

private:
  // The main loop.
  static PYJM_INLINE void multiply_piece(const staged_rows<instruction> &a, index word,
                                         const piece &held, const block_sums<sum> &sums,
                                         index col) {
    // The driver turns no multiplication into a running sum in a loop that holds assembly.
    const std::uint32_t *a_row = a.at(0, word, 0);
    const index a_step = parts * a.stride;
    sum *to = sums.at(0, col);
    __builtin_assume(sums.rows > 0);
    PYJM_ROLLED
    for (index left = sums.rows; left > 0; --left, a_row += a_step, to += sums.stride) {
      vector<sum> so_far[vectors];
      PYJM_UNROLLED
      for (index v = 0; v < vectors; ++v) so_far[v] = load<sum>(to + v * lanes);
      PYJM_UNROLLED
      for (index w = 0; w < piece_words; ++w) {
        PYJM_UNROLLED
        for (index part = 0; part < parts; ++part) {
          const words a_word = a_row[part * a.stride + w];
          PYJM_UNROLLED
          for (index v = 0; v < vectors; ++v)
            so_far[v] = instruction::mad(so_far[v], a_word, held[w][part][v]);
        }
      }
      PYJM_UNROLLED
      for (index v = 0; v < vectors; ++v) store(to + v * lanes, so_far[v]);
    }
  }
};

template <typename Tuning, typename Types>
using skinny_by_rows = skinny<Types, row_sweep<Tuning, Types>>;

} // namespace pyjm::kernels::x86
