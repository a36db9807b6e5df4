// Writes a part of the result: by vectors where its rows are contiguous, and else cell by cell.
#pragma once

#include <matmul/result.hpp>
#include <matmul/vector/vectors.hpp>

namespace pyjm::kernels::x86 {

// Rows and columns of a block. They may reach past its end.
struct region {
  index row, col, rows, cols;
};

template <typename Types> class epilogue : result_block<Types> {
  using base = result_block<Types>;
  using base::rows_, base::cols_, base::live_cols_;
  using base::scales_, base::bias_, base::mask_, base::out_, base::scale_, base::mask_value_,
      base::finish;
  using typename base::math, typename base::out_type, typename base::wrapping;

public:
  using base::base;

  // Whether any product in this part will be used.
  PYJM_INLINE bool keeps_any(region part) const {
    if (part.col >= live_cols_) return false;
    if constexpr (!Types::has_mask) return true;
    const index cols = mask_.col_stride == 0 ? 1 : smaller(part.cols, live_cols_ - part.col);
    PYJM_ROLLED
    for (index r = 0; r < smaller(part.rows, rows_ - part.row); ++r) {
      const std::uint8_t *mask = &mask_(part.row + r, part.col);
      index c = 0;
      if (mask_.col_stride == 1) {
        PYJM_ROLLED
        for (; c + 8 <= cols; c += 8)
          if (reinterpret_cast<const eight_cells *>(mask + c)->bits != 0) return true;
      }
      PYJM_ROLLED
      for (; c < cols; ++c)
        if (mask[c * mask_.col_stride] != 0) return true;
    }
    return false;
  }

  // Fetches what `write` will need, while the sums are being computed.
  PYJM_INLINE void prepare(region part) const {
    PYJM_ROLLED
    for (index r = 0; r < part.rows; ++r) {
      if constexpr (Types::has_bias) prefetch(&bias_(part.row + r, part.col), part.cols);
      prefetch(&out_(part.row + r, part.col), part.cols);
    }
  }

  // For a part of which `keeps_any` said no.
  PYJM_INLINE void write_dropped(region part) const {
    const index cols = smaller(part.cols, cols_ - part.col);
    const index whole = out_.col_stride == 1 ? cols / lanes * lanes : 0;
    PYJM_ROLLED
    for (index r = 0; r < smaller(part.rows, rows_ - part.row); ++r) {
      out_type *out = &out_(part.row + r, part.col);
      PYJM_ROLLED
      for (index c = 0; c < whole; c += lanes) store(out + c, broadcast(mask_value_));
      PYJM_ROLLED
      for (index c = whole; c < cols; ++c) {
        stay_scalar();
        out[c * out_.col_stride] = mask_value_;
      }
    }
  }

  // `sums` holds this part, as far as B has columns for it.
  template <typename Sum> PYJM_INLINE void write(const Sum *sums, index stride, region part) const {
    const index cols = smaller(part.cols, cols_ - part.col);
    const index live = smaller(cols, live_cols_ - part.col);
    const index whole = out_.col_stride == 1 ? live / lanes * lanes : 0;
    PYJM_ROLLED
    for (index r = 0; r < smaller(part.rows, rows_ - part.row); ++r) {
      const Sum *sum = sums + r * stride;
      const auto *scale = &scales_(part.row + r, part.col);
      const auto *bias = &bias_(part.row + r, part.col);
      const auto *mask = &mask_(part.row + r, part.col);
      out_type *out = &out_(part.row + r, part.col);
      PYJM_ROLLED
      for (index c = 0; c < whole; c += lanes)
        store(out + c, finish_lanes(sum + c, scale + c * scales_.col_stride,
                                    bias + c * bias_.col_stride, mask + c * mask_.col_stride));
      PYJM_ROLLED
      for (index c = whole; c < cols; ++c) {
        stay_scalar();
        const bool keep = c < live && (!Types::has_mask || mask[c * mask_.col_stride] != 0);
        out[c * out_.col_stride] =
            keep ? finish(sum[c], scale + c * scales_.col_stride, bias + c * bias_.col_stride)
                 : mask_value_;
      }
    }
  }

private:
  struct __attribute__((packed, may_alias)) eight_cells {
    std::uint64_t bits;
  };

  // `finish` and the mask, in every lane.
  template <typename Sum>
  PYJM_INLINE vector<out_type> finish_lanes(const Sum *sums, const typename Types::scales *scale,
                                            const typename Types::bias *bias,
                                            const std::uint8_t *mask) const {
    vector<wrapping> value = convert_lanes<wrapping, Sum>(load<Sum>(sums));
    if constexpr (Types::has_scales)
      value *=
          convert_lanes<wrapping, typename Types::scales>(load_strided(scale, scales_.col_stride));
    else value *= static_cast<wrapping>(scale_);
    if constexpr (Types::has_bias)
      value += convert_lanes<wrapping, typename Types::bias>(load_strided(bias, bias_.col_stride));
    const auto kept = convert_lanes<out_type, math>(same_bits<vector<math>>(value));
    if constexpr (!Types::has_mask) return kept;
    // A choice between vectors needs a condition with lanes of their size.
    using bits = std::conditional_t<sizeof(out_type) == 2, std::uint16_t, std::uint32_t>;
    const auto keep = convert_lanes<bits, std::uint8_t>(load_strided(mask, mask_.col_stride)) != 0;
    const auto dropped = broadcast(same_bits<bits>(mask_value_));
    return same_bits<vector<out_type>>(keep ? same_bits<vector<bits>>(kept) : dropped);
  }
};

} // namespace pyjm::kernels::x86
