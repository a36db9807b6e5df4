// A batch of products, and its division into blocks of the result.
#pragma once

#include <entry.hpp>
#include <pyjm/address.hpp>

namespace pyjm::kernels {

// `Types` names a, b, scales, bias and out as they are in memory, sum (the type of a @ b) and math
// (the type in which scale and bias apply). It says has_scales (they then stand in for `scale`),
// has_bias, has_mask, rounds_to_tf32 and has_wide_total (a @ b may outgrow `sum`, so its parts are
// added up in 64 bits).
template <typename Types> struct product {
  batched_view<const typename Types::a> a;
  batched_view<const typename Types::b> b; // in storage coordinates if it is packed
  batched_view<const typename Types::scales> scales;
  batched_view<const typename Types::bias> bias;
  batched_view<const std::uint8_t> mask;
  batched_view<typename Types::out> out;
  const std::int64_t *row_offsets;   // if the inner batches are ragged: `rows` is then their total
  const std::int64_t *col_offsets;   // if B's columns are too: `cols` is then the longest
  const std::int64_t *depth_offsets; // if B's rows are: `depth` is then the longest
  index outer_count, inner_count, rows, cols, depth;
  index block_rows, block_cols;
  index b_is_packed;
  alignas(index) typename Types::math scale;
  alignas(index) typename Types::out mask_value;
};

// A work-group's share of one product. `row` and `col` count within that product.
struct block {
  index outer, inner;
  index row, col;
  index rows, cols;
  index live_cols; // the first of `cols` that B has; the rest lie past a ragged B's end
  index depth;
};

// Sequence `i` has its row blocks from slot `offsets[i] / block_rows + i` on. That leaves room for
// all of them without a table, at the price of at most one empty slot for each sequence.
template <typename Types> PYJM_INLINE index first_slot(const product<Types> &p, index inner) {
  if (p.row_offsets != nullptr) return p.row_offsets[inner] / p.block_rows + inner;
  return inner * divide_up(p.rows, p.block_rows);
}

template <typename Types> PYJM_INLINE index block_count(const product<Types> &p) {
  return p.outer_count * first_slot(p, p.inner_count) * divide_up(p.cols, p.block_cols);
}

template <typename Types> PYJM_INLINE index batch_in_slot(const product<Types> &p, index slot) {
  if (p.row_offsets == nullptr) return slot / divide_up(p.rows, p.block_rows);
  index low = 0;
  for (index high = p.inner_count; high - low > 1;) {
    const index middle = (low + high) / 2;
    if (first_slot(p, middle) <= slot) low = middle;
    else high = middle;
  }
  return low;
}

PYJM_INLINE index length_of(const std::int64_t *offsets, index inner, index regular) {
  return offsets != nullptr ? offsets[inner + 1] - offsets[inner] : regular;
}

// The block has no rows if its slot is empty.
template <typename Types> PYJM_INLINE block locate_block(const product<Types> &p, index number) {
  const index col_blocks = divide_up(p.cols, p.block_cols);
  const index slots = first_slot(p, p.inner_count);
  const index slot = number / col_blocks % slots;
  const index inner = batch_in_slot(p, slot);
  const index row = (slot - first_slot(p, inner)) * p.block_rows;
  const index col = number % col_blocks * p.block_cols;
  const index live_cols = smaller(p.block_cols, length_of(p.col_offsets, inner, p.cols) - col);
  return {number / col_blocks / slots,
          inner,
          row,
          col,
          smaller(p.block_rows, length_of(p.row_offsets, inner, p.rows) - row),
          smaller(p.block_cols, p.cols - col),
          live_cols < 0 ? 0 : live_cols,
          length_of(p.depth_offsets, inner, p.depth)};
}

} // namespace pyjm::kernels
