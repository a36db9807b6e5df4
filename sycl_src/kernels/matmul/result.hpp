// A block of the result, and the formula that every route applies to its sums:
// where(mask, scale * sums + bias, mask_value). Every array may have any strides.
#pragma once

#include <matmul/problem.hpp>
#include <pyjm/tile/convert.hpp>

namespace pyjm::kernels {

template <typename Types> class result_block {
public:
  // Coordinates then count from the block's corner.
  PYJM_INLINE result_block(const product<Types> &p, const block &at)
      : scales_(p.scales.matrix(at.outer, at.inner).from(at.row, at.col)),
        bias_(p.bias.matrix(at.outer, at.inner).from(at.row, at.col)),
        mask_(p.mask.matrix(at.outer, at.inner).from(at.row, at.col)),
        out_(p.out.matrix(at.outer, at.inner).from(at.row, at.col)), scale_(p.scale),
        mask_value_(p.mask_value), rows_(at.rows), cols_(at.cols), live_cols_(at.live_cols) {}

protected:
  using math = typename Types::math;
  using out_type = typename Types::out;
  // Unsigned, so that integers wrap.
  using wrapping = std::conditional_t<std::is_integral_v<math>, std::uint32_t, math>;

  // The value of a cell that the mask keeps.
  template <typename Sum>
  PYJM_INLINE out_type finish(Sum sum, const typename Types::scales *scale,
                              const typename Types::bias *bias) const {
    auto value = convert<wrapping>(sum);
    if constexpr (Types::has_scales) value *= convert<wrapping>(*scale);
    else value *= static_cast<wrapping>(scale_);
    if constexpr (Types::has_bias) value += convert<wrapping>(*bias);
    return convert<out_type>(static_cast<math>(value));
  }

  matrix_view<const typename Types::scales> scales_;
  matrix_view<const typename Types::bias> bias_;
  matrix_view<const std::uint8_t> mask_;
  matrix_view<out_type> out_;
  math scale_;
  out_type mask_value_;
  index rows_, cols_, live_cols_;
};

} // namespace pyjm::kernels
