// How the direct route writes its result, one tile at a time.
//
// The general epilogue would cost a GPU about 50 instructions for each row of a tile, mostly for
// 64-bit addresses. Coordinates count from the block's corner.
#pragma once

#include <matmul/result.hpp>
#include <pyjm/matrix.hpp>

namespace pyjm::kernels {

template <typename Types, index TileRows> class direct_result : result_block<Types> {
  using base = result_block<Types>;
  using base::rows_, base::cols_, base::live_cols_;
  using base::scales_, base::bias_, base::mask_, base::out_, base::mask_value_, base::finish;
  using sum = typename Types::sum;

public:
  using base::base;

  // Stores a tile straight from its registers. The result must be a legal surface for 2D stores.
  // That surface starts `first_col` before the block, since a last block alone can be too narrow.
  template <typename Tile>
  PYJM_INLINE void store_tile(Tile &tile, index row, index col, index first_col) const {
    static_assert(
        !Types::has_scales && !Types::has_bias && !Types::has_mask &&
            std::is_same_v<typename Types::out, sum>,
        "only a result with the sums' type, and no scales, bias or mask, is stored as tiles");
    const auto group = this_sub_group();
    joint_matrix_apply(group, tile, [&](sum &value) PYJM_INLINE_LAMBDA {
      value = finish(value, nullptr, nullptr);
    });
    joint_matrix_store_checked(group, tile, global_pointer(out_.base - first_col), out_.row_stride,
                               layout::row_major, rows_, first_col + cols_, row, first_col + col);
  }

  // Writes any kind of result, from a tile that `sums` holds in row-major order. Each lane takes a
  // column, works out its addresses once, and steps down.
  PYJM_INLINE void write_tile(const sum *sums, index row, index first_col) const {
    const index col = first_col + lane();
    if (row >= rows_ || col >= cols_) return;
    const bool is_live = col < live_cols_;
    const sum *own_sum = sums + lane();
    const auto *scale = &scales_(row, col);
    const auto *bias = &bias_(row, col);
    const auto *mask = &mask_(row, col);
    auto *out = &out_(row, col);
#pragma nounroll
    for (auto left = static_cast<std::int32_t>(smaller(TileRows, rows_ - row)); left > 0; --left) {
      const bool is_masked = Types::has_mask && *mask == 0;
      const auto value = finish(*own_sum, scale, bias);
      *out = is_live && !is_masked ? value : mask_value_;
      own_sum += lanes;
      scale += scales_.row_stride;
      bias += bias_.row_stride;
      mask += mask_.row_stride;
      out += out_.row_stride;
    }
  }

  // Writes a part of the result in which no product is kept.
  PYJM_INLINE void write_mask_value(index row, index first_col, index rows, index cols) const {
    for (index col = first_col + lane(); col < smaller(first_col + cols, cols_); col += lanes) {
      auto *out = &out_(row, col);
      for (auto left = static_cast<std::int32_t>(smaller(rows, rows_ - row)); left > 0; --left) {
        *out = mask_value_;
        out += out_.row_stride;
      }
    }
  }

private:
  static constexpr index lanes = config::sub_group_size;

  static PYJM_INLINE index lane() { return this_sub_group().get_local_linear_id(); }
};

} // namespace pyjm::kernels
