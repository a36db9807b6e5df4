// Writes a part of the result, with the lanes of a sub-group side by side. The sums come from
// memory, so this is the same on every architecture.
#pragma once

#include <matmul/result.hpp>

#include <sycl/group_algorithm.hpp>

namespace pyjm::kernels {

inline constexpr index lanes = config::sub_group_size;

PYJM_INLINE index this_lane() {
  return this_sub_group().get_local_linear_id();
}

template <typename Types> class epilogue : result_block<Types> {
  using base = result_block<Types>;
  using base::rows_, base::cols_, base::live_cols_;
  using base::scales_, base::bias_, base::mask_, base::out_, base::mask_value_, base::finish;
  using typename base::out_type;

public:
  using base::base;

  // Whether any product in this part will be used.
  template <index Rows, index Cols> PYJM_INLINE bool keeps_any(index row, index col) const {
    if (row >= rows_ || col >= live_cols_) return false;
    if constexpr (!Types::has_mask) return true;
    const auto mask = mask_.from(row, col);
    const index rows = smaller(Rows, rows_ - row);
    const index cols = smaller(Cols, live_cols_ - col);
    std::uint8_t kept = 0;
    if (cols == Cols && mask.col_stride == 1) {
      for (index r = 0; r < rows; ++r)
        for (index c = 0; c < Cols; c += lanes) kept |= (&mask(r, 0))[c + this_lane()];
    } else {
      for (index r = 0; r < rows; ++r)
        for (index c = this_lane(); c < cols; c += lanes) kept |= mask(r, c);
    }
    return sycl::any_of_group(this_sub_group(), kept != 0);
  }

  // `sums` holds this part. Where `keeps_any` said no, it may hold anything.
  template <typename Sum>
  PYJM_INLINE void write(const Sum *sums, index stride, index row, index col, index rows,
                         index cols) const {
    const bool contiguous =
        out_.col_stride == 1 && (!Types::has_scales || scales_.col_stride == 1) &&
        (!Types::has_bias || bias_.col_stride == 1) && (!Types::has_mask || mask_.col_stride == 1);
    const index live = smaller(cols, live_cols_ - col);
    const index whole = contiguous && live > 0 ? live / lanes * lanes : 0;
    for (index r = 0; r < smaller(rows, rows_ - row); ++r) {
      const auto *sum = sums + r * stride;
      const auto *scale = &scales_(row + r, col);
      const auto *bias = &bias_(row + r, col);
      const auto *mask = &mask_(row + r, col);
      out_type *out = &out_(row + r, col);
      // Kept apart from the general loop so that a CPU sees whole vectors.
      for (index start = 0; start < whole; start += lanes) {
        const index c = start + this_lane();
        const bool keep = !Types::has_mask || mask[c] != 0;
        if (Types::has_mask && !sycl::any_of_group(this_sub_group(), keep)) {
          out[c] = mask_value_;
        } else {
          const out_type value = finish(sum[c], scale + c, bias + c);
          out[c] = keep ? value : mask_value_;
        }
      }
      for (index c = whole + this_lane(); c < smaller(cols, cols_ - col); c += lanes) {
        const bool keep = c < live && (!Types::has_mask || mask[c * mask_.col_stride] != 0);
        out[c * out_.col_stride] =
            keep ? finish(sum[c], scale + c * scales_.col_stride, bias + c * bias_.col_stride)
                 : mask_value_;
      }
    }
  }
};

} // namespace pyjm::kernels
