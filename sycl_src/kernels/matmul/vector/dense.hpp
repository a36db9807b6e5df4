// Products with many rows and many columns.
//
// A chunk of K of the block's columns of B is staged so that it stays in the L2 cache, and a few
// rows of A so that they stay in L1. A tile of the result stays in registers while K goes by.
#pragma once

#include <matmul/vector/worker.hpp>

namespace pyjm::kernels::x86 {

template <typename Tuning, typename Types> class dense {
  using instruction = typename Tuning::instruction;
  using sum = typename instruction::sum;
  // What the chunks' sums are added up in, and the type that the epilogue takes that for.
  using total = std::conditional_t<Types::has_wide_total, std::int64_t, sum>;
  using result_sum = std::conditional_t<Types::has_wide_total, std::int64_t, typename Types::sum>;
  static constexpr index parts = instruction::parts;
  static constexpr index tile_rows = Tuning::rows;
  static constexpr index tile_cols = Tuning::vectors * lanes;
  static constexpr index pass_words = Tuning::pass_words;
  static_assert(lanes % pass_words == 0,
                "a pass must end within the zeros that follow a staged row");
  using panels = staged_panels<instruction, tile_cols>;

public:
  static PYJM_INLINE void run(const product<Types> &p, const block &at, const plan &layout,
                              worker_memory &own, watch_for<instruction> &watch) {
    const epilogue<Types> result(p, at);
    const auto all_of_a = rows_of_a(p, at, layout.a_is_packed != 0);
    const auto all_of_b = columns_of_b(p, at);
    const staged_rows<instruction> a_rows{own.a, Tuning::a_stride};
    const index word_count = all_of_a.word_count();
    // With one chunk, no sums are carried on, and every tile uses the same memory.
    const index tile_step = word_count > layout.chunk_words ? tile_rows * tile_cols : 0;
    const index tiles_across = divide_up(at.cols, tile_cols);

    index first_word = 0;
    do {
      const auto a = all_of_a.some_words(first_word, layout.chunk_words);
      const panels b_panels{own.b, divide_up(a.word_count(), pass_words) * pass_words};
      b_panels.fill(all_of_b.some_words(first_word, layout.chunk_words), watch);
      const bool continues = first_word > 0;
      first_word += layout.chunk_words;
      const bool is_last = first_word >= word_count;

      auto *totals = static_cast<total *>(own.sums);
      index staged_first = -layout.staged_rows; // no rows are staged until a tile needs them
      for (index row = 0; row < at.rows; row += tile_rows)
        for (index across = 0; across < tiles_across; ++across, totals += tile_step) {
          const region tile{row, across * tile_cols, tile_rows, tile_cols};
          if (!result.keeps_any(tile)) {
            if (is_last) result.write_dropped(tile);
            continue;
          }
          if (row >= staged_first + layout.staged_rows) {
            staged_first = row;
            const index rows =
                smaller(layout.staged_rows, divide_up(at.rows - row, tile_rows) * tile_rows);
            a_rows.fill(a.some_lines(row, rows), rows, watch);
          }
          // Each tile fetches its share of the next rows of A.
          if (a.has_contiguous_lines()) {
            PYJM_ROLLED
            for (index next = across; next < tile_rows; next += tiles_across)
              prefetch(a.address(row + tile_rows + next, 0), a.depth);
          }
          if (tile_step != 0) prefetch(totals, tile_rows * tile_cols);
          if (is_last) result.prepare(tile);
          multiply_tile({a_rows.at(row - staged_first, 0, 0), Tuning::a_stride}, b_panels, tile.col,
                        at.live_cols - tile.col, totals, continues);
          if (is_last) result.write(reinterpret_cast<const result_sum *>(totals), tile_cols, tile);
        }
    } while (first_word < word_count);
  }

private:
  // The main loop. The last panel may need fewer vectors than a tile has.
  template <index Vectors = Tuning::vectors>
  static PYJM_INLINE void multiply_tile(const staged_rows<instruction> &a, const panels &b,
                                        index col, index cols_left, total *totals, bool continues) {
    if constexpr (Vectors > 1)
      if (cols_left <= (Vectors - 1) * lanes)
        return multiply_tile<Vectors - 1>(a, b, col, cols_left, totals, continues);

    vector<sum> sums[tile_rows][Vectors];
    PYJM_UNROLLED
    for (index row = 0; row < tile_rows; ++row) {
      PYJM_UNROLLED
      for (index v = 0; v < Vectors; ++v)
        sums[row][v] = instruction::a_flip != 0 ? load<sum>(b.first_sums(col) + v * lanes) : 0;
    }

    as_the_hottest_loop([&]() PYJM_INLINE_LAMBDA {
      const std::uint32_t *panel = b.at(col, 0, 0);
      PYJM_ROLLED
      for (index word = 0; word < b.word_count; word += pass_words) {
        PYJM_UNROLLED
        for (index step = 0; step < pass_words * parts; ++step, panel += tile_cols) {
          words b_row[Vectors];
          PYJM_UNROLLED
          for (index v = 0; v < Vectors; ++v) b_row[v] = load<std::uint32_t>(panel + v * lanes);
          PYJM_UNROLLED
          for (index row = 0; row < tile_rows; ++row) {
            const words a_word = *a.at(row, word + step / parts, step % parts);
            PYJM_UNROLLED
            for (index v = 0; v < Vectors; ++v)
              sums[row][v] = instruction::mad(sums[row][v], a_word, b_row[v]);
          }
        }
      }
    });

    PYJM_UNROLLED
    for (index row = 0; row < tile_rows; ++row) {
      PYJM_UNROLLED
      for (index v = 0; v < Vectors; ++v) {
        total *to = totals + row * tile_cols + v * lanes;
        const auto chunk = convert_lanes<total, typename Types::sum>(
            same_bits<vector<typename Types::sum>>(sums[row][v]));
        store(to, continues ? load<total>(to) + chunk : chunk);
      }
    }
  }
};

} // namespace pyjm::kernels::x86
