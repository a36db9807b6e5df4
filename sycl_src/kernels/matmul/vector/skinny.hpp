// Products with a few rows, whose cost is reading B. They read it once, where it is.
//
// Only A is staged. There are two ways through B, for its two layouts: see skinny_by_rows.hpp and
// skinny_by_columns.hpp. A product with a few columns arrives here transposed.
#pragma once

#include <matmul/vector/worker.hpp>

namespace pyjm::kernels::x86 {

// The sums of a block, in a worker's scratch memory. Its rows are padded to whole tiles.
template <typename Sum> struct block_sums {
  Sum *memory;
  index rows, stride;

  PYJM_INLINE Sum *at(index row, index col) const { return memory + row * stride + col; }
};

// `Sweep::add(a, b, sums, watch)` adds the product of a chunk of K to the sums.
template <typename Types, typename Sweep> struct skinny {
  using instruction = typename Sweep::instruction;
  using sum = typename instruction::sum;
  static_assert(!Types::has_wide_total, "only a dense product adds up its sums in 64 bits");

  static PYJM_INLINE void run(const product<Types> &p, const block &at, const plan &layout,
                              worker_memory &own, watch_for<instruction> &watch) {
    const epilogue<Types> result(p, at);
    const region whole{0, 0, at.rows, at.cols};
    if (!result.keeps_any(whole)) return result.write_dropped(whole);

    const auto a = rows_of_a(p, at, layout.a_is_packed != 0);
    const auto b = columns_of_b(p, at);
    const staged_rows<instruction> a_rows{own.a, layout.a_stride};
    // If A is flipped, a row of zeros follows it. See `vpdpbusd`.
    constexpr bool is_flipped = instruction::a_flip != 0;
    const block_sums<sum> sums{static_cast<sum *>(own.sums), at.rows + is_flipped,
                               layout.sums_stride};
    PYJM_ROLLED
    for (index i = 0; i < sums.rows * sums.stride; i += lanes) store(sums.memory + i, 0);

    const bool is_staged =
        own.staged_a == a.base && own.staged_a_rows == at.rows && own.staged_a_depth == at.depth;
    own.staged_a = a.word_count() <= layout.chunk_words ? a.base : nullptr;
    own.staged_a_rows = at.rows;
    own.staged_a_depth = at.depth;
    for (index word = 0; word < a.word_count(); word += layout.chunk_words) {
      if (!is_staged) a_rows.fill(a.some_words(word, layout.chunk_words), sums.rows, watch);
      Sweep::add(a_rows, b.some_words(word, layout.chunk_words), sums, watch);
    }

    if constexpr (is_flipped)
      for (index row = 0; row < at.rows; ++row) {
        PYJM_ROLLED
        for (index col = 0; col < at.live_cols; col += lanes)
          store(sums.at(row, col), load<sum>(sums.at(row, col)) - load<sum>(sums.at(at.rows, col)));
      }
    result.write(reinterpret_cast<const typename Types::sum *>(sums.memory), sums.stride, whole);
  }
};

} // namespace pyjm::kernels::x86
