// Copies between two views of the same shape and any strides. Packing is such a copy.
#pragma once

#include <entry.hpp>
#include <pyjm/address.hpp>

namespace pyjm::kernels {

struct copy_extent {
  index outer_count, inner_count, rows, cols;
  index piece_cols; // a work-group copies this much of a row at a time
};

template <typename Word>
PYJM_INLINE void copy(batched_view<Word> dest, batched_view<const Word> source, copy_extent size) {
  const auto item = this_item();
  const index pieces = divide_up(size.cols, size.piece_cols);
  const index count = size.outer_count * size.inner_count * size.rows * pieces;
  for (index task = item.get_group_linear_id(); task < count; task += item.get_group_range(0)) {
    const index start = task % pieces * size.piece_cols;
    const index row = task / pieces % size.rows;
    const index batch = task / pieces / size.rows;
    const auto to = dest.matrix(batch / size.inner_count, batch % size.inner_count);
    const auto from = source.matrix(batch / size.inner_count, batch % size.inner_count);
    const index end = smaller(start + size.piece_cols, size.cols);
    for (index col = start + item.get_local_linear_id(); col < end; col += item.get_local_range(0))
      to(row, col) = from(row, col);
  }
}

} // namespace pyjm::kernels
