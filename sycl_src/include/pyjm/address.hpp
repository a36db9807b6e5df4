// All of pyjm's address arithmetic on the device. It is in 64 bits and counts elements.
#pragma once

#include <pyjm/tile/types.hpp>

namespace pyjm {

// Where the offset and checked forms start. The indices are storage coordinates in every layout.
PYJM_INLINE std::size_t tile_offset(std::size_t row_index, std::size_t col_index,
                                    std::size_t stride) {
  return row_index * stride + col_index;
}

struct position {
  std::size_t row;
  std::size_t col;
};

// The storage coordinates of a logical element.
template <layout Layout, typename T>
PYJM_INLINE constexpr position storage_position(std::size_t row, std::size_t col) {
  return rules::to_storage(position{row, col}, static_cast<rules::tile_layout>(Layout),
                           detail::element_of<T>());
}

// The arguments of a checked form: the matrix's extent and the tile's place, as stored.
struct window {
  std::size_t height;
  std::size_t width;
  std::size_t row_index;
  std::size_t col_index;

  PYJM_INLINE bool contains(position in_tile) const {
    return row_index + in_tile.row < height && col_index + in_tile.col < width;
  }
};

// One batch dimension of a view. A regular batch starts at `index * step`. A ragged one starts at
// `offsets[index] * step`, where `step` is the stride of the dimension that the offsets count.
struct batch_axis {
  const std::int64_t *offsets = nullptr;
  std::int64_t step = 0;

  PYJM_INLINE std::int64_t start(std::int64_t index) const {
    return (offsets != nullptr ? offsets[index] : index) * step;
  }
};

// A matrix with any strides: negative and zero too.
template <typename T> struct matrix_view {
  T *base = nullptr;
  std::int64_t row_stride = 0;
  std::int64_t col_stride = 0;

  PYJM_INLINE T &operator()(std::int64_t row, std::int64_t col) const {
    return base[row * row_stride + col * col_stride];
  }
  PYJM_INLINE matrix_view from(std::int64_t row, std::int64_t col) const {
    return {&(*this)(row, col), row_stride, col_stride};
  }
};

// Matrices along two batch dimensions, such as heads and sequences.
template <typename T> struct batched_view {
  matrix_view<T> first;
  batch_axis outer;
  batch_axis inner;

  PYJM_INLINE matrix_view<T> matrix(std::int64_t outer_index, std::int64_t inner_index) const {
    return {first.base + outer.start(outer_index) + inner.start(inner_index), first.row_stride,
            first.col_stride};
  }
};

} // namespace pyjm
