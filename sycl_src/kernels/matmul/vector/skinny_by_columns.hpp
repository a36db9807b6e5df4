// A skinny product whose B is column-major, so that K is contiguous in both operands. Each cell is
// a dot product, with a vector of partial sums in a register.
#pragma once

#include <matmul/vector/skinny.hpp>

namespace pyjm::kernels::x86 {

// A dot product may take K in any order that A and B agree on. The first and the second half of a
// vector of fp16 take one instruction each to convert, and its even and odd values take four.
template <typename Instruction> struct in_any_order : Instruction {
  template <typename T> static PYJM_INLINE words part(words packed, index which) {
    if constexpr (std::is_same_v<T, half>) {
      const auto values = same_bits<vector<half>>(which == 0 ? packed.lo : packed.hi);
      return same_bits<words>(convert_lanes<float, half>(values));
    } else {
      return Instruction::template part<T>(packed, which);
    }
  }
};

template <typename Tuning, typename Types> class column_sweep {
public:
  using instruction = in_any_order<typename Tuning::instruction>;

private:
  using sum = typename instruction::sum;
  using b_value = typename Types::b;
  static constexpr index parts = instruction::parts;
  static constexpr index tile_cols = 4;
  static constexpr index tile_rows = Tuning::vectors; // so that a tile takes half of the registers

  // A few columns of B. They come from memory for the first rows of A, and then from the L1 cache.
  struct columns {
    const b_value *starts[tile_cols];
    index whole_words;              // those in whole vectors
    bool has_rest;                  // whether more follow them
    const words *rest;              // those, padded with zeros
    const std::byte *ahead;         // what to prefetch next, in the first of the following columns
    index ahead_step, ahead_stride; // in bytes: with each vector, and between columns
  };

public:
  static PYJM_INLINE void add(const staged_rows<instruction> &a, const operand<b_value> &b,
                              const block_sums<sum> &sums, watch_for<instruction> &watch) {
    words rest[tile_cols];
    columns part;
    part.whole_words = b.depth / (lanes * b.per_word) * lanes;
    part.has_rest = part.whole_words < b.word_count();
    part.rest = rest;
    // The prefetches are spread over all the passes, so that memory is never idle.
    part.ahead_step = divide_up(sizeof(words), divide_up(sums.rows, tile_rows));
    part.ahead_stride = b.line_stride * static_cast<index>(sizeof(b_value));
    for (index col = 0; col < b.lines; col += tile_cols) {
      // Past the last column, that one is read again. Those sums go to the padding.
      PYJM_UNROLLED
      for (index c = 0; c < tile_cols; ++c)
        part.starts[c] = b.address(smaller(col + c, b.lines - 1), 0);
      if (part.has_rest) {
        PYJM_ROLLED
        for (index c = 0; c < tile_cols; ++c) rest[c] = b.along(col + c, part.whole_words);
      }
      part.ahead = reinterpret_cast<const std::byte *>(b.address(col + tile_cols, 0));
      for (index row = 0; row < sums.rows; row += tile_rows)
        multiply_tile({a.at(row, 0, 0), a.stride}, part,
                      {sums.at(row, col), sums.rows - row, sums.stride}, watch);
    }
  }

private:
  // The main loop. The last rows of A may be fewer than a tile has.
  template <index Rows = tile_rows>
  static PYJM_INLINE void multiply_tile(const staged_rows<instruction> &a, columns &b,
                                        const block_sums<sum> &to, watch_for<instruction> &watch) {
    if constexpr (Rows > 1)
      if (to.rows < Rows) return multiply_tile<Rows - 1>(a, b, to, watch);

    vector<sum> sums[Rows][tile_cols];
    PYJM_UNROLLED
    for (index row = 0; row < Rows; ++row) {
      PYJM_UNROLLED
      for (index col = 0; col < tile_cols; ++col) sums[row][col] = 0;
    }

    const auto add_vector = [&](index word, const auto &read) PYJM_INLINE_LAMBDA {
      words a_words[Rows][parts];
      PYJM_UNROLLED
      for (index row = 0; row < Rows; ++row) {
        PYJM_UNROLLED
        for (index part = 0; part < parts; ++part)
          a_words[row][part] = load<std::uint32_t>(a.at(row, word, part));
      }
      PYJM_UNROLLED
      for (index col = 0; col < tile_cols; ++col) {
        const words packed = read(col);
        watch.inspect(packed);
        PYJM_UNROLLED
        for (index part = 0; part < parts; ++part) {
          const words b_words = instruction::template part<b_value>(packed, part);
          PYJM_UNROLLED
          for (index row = 0; row < Rows; ++row)
            sums[row][col] = instruction::mad(sums[row][col], a_words[row][part], b_words);
        }
      }
    };
    PYJM_ROLLED
    for (index word = 0; word < b.whole_words; word += lanes, b.ahead += b.ahead_step)
      add_vector(word, [&](index col) PYJM_INLINE_LAMBDA {
        prefetch(b.ahead + col * b.ahead_stride);
        return load<std::uint32_t>(b.starts[col] + word * detail::per_word<b_value>);
      });
    if (b.has_rest)
      add_vector(b.whole_words, [&](index col) PYJM_INLINE_LAMBDA { return b.rest[col]; });

    PYJM_UNROLLED
    for (index row = 0; row < Rows; ++row) {
      const vector<sum> cells = add_up_lanes(sums[row]);
      PYJM_UNROLLED
      for (index col = 0; col < tile_cols; ++col) *to.at(row, col) += cells[col];
    }
  }

  // Lane i of the result is the sum of all lanes of `partial[i]`.
  static PYJM_INLINE vector<sum> add_up_lanes(const vector<sum> (&partial)[tile_cols]) {
    vector<sum> all = merge<2>(merge<1>(partial[0], partial[1]), merge<1>(partial[2], partial[3]));
    all = merge<4>(all, all);
    if constexpr (lanes > 8) all = merge<lanes / 2>(all, all);
    return all;
  }

  // Adds each two neighbouring runs of lanes. The sums of `first` and of `second` then alternate.
  template <index Run> static PYJM_INLINE vector<sum> merge(vector<sum> first, vector<sum> second) {
    auto even = same_bits<words>(first);
    auto odd = same_bits<words>(second);
    exchange_runs<Run>(even, odd);
    return same_bits<vector<sum>>(even) + same_bits<vector<sum>>(odd);
  }
};

template <typename Tuning, typename Types>
using skinny_by_columns = skinny<Types, column_sweep<Tuning, Types>>;

} // namespace pyjm::kernels::x86
