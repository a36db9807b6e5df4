// A scan in which the lanes of a sub-group hold consecutive elements of one line. A strip is then
// a single line.
#pragma once

#include <pyjm/scan.hpp>
#include <scan/codec.hpp>
#include <scan/problem.hpp>

namespace pyjm::kernels {

// `Contiguous` promises that a line's elements are next to each other, in the input and the output.
template <typename T, typename Op, bool Contiguous> class along_lines {
  using codec = scan_codec<T, Op>;
  static constexpr index lanes = config::sub_group_size;

public:
  using value = typename codec::type;

  PYJM_INLINE along_lines(const scan_problem<T> &p, const scan_task<T, value> &task)
      : task_(task), first_(codec::encode(p.first)), is_exclusive_(p.is_exclusive != 0) {}

  PYJM_INLINE void store_totals() const {
    const value total = reduce(task_.length, [&](index i) { return read(i); });
    if (group_.leader()) task_.totals[task_.piece] = total;
  }

  PYJM_INLINE void scan() const {
    const value earlier_pieces = reduce(task_.piece, [&](index i) { return task_.totals[i]; });
    value carry = Op{}(first_, earlier_pieces);
    index start = 0;
    for (; start + lanes <= task_.length; start += lanes) carry = scan_vector(start, lanes, carry);
    if (start < task_.length) scan_vector(start, task_.length - start, carry);
  }

private:
  // Scans `count` elements, one in each lane. Returns the carry for those that follow.
  PYJM_INLINE value scan_vector(index start, index count, value carry) const {
    const bool is_inside = count == lanes || lane_ < count;
    const value own = is_inside ? read(start + lane_) : codec::identity;
    const value partial = scan_by_shifts<lanes>(group_, own, Op{});
    value result = Op{}(carry, partial);
    if (is_exclusive_) {
      const value before = sycl::shift_group_right(group_, result);
      result = lane_ == 0 ? carry : before;
    }
    if (is_inside) element(task_.output, start + lane_) = codec::decode(result);
    return Op{}(carry, sycl::group_broadcast(group_, partial, lanes - 1));
  }

  template <typename Read> PYJM_INLINE value reduce(index count, Read value_at) const {
    if (count == 0) return codec::identity;
    value total = codec::identity;
    index start = 0;
    for (; start + lanes <= count; start += lanes) total = Op{}(total, value_at(start + lane_));
    if (start + lane_ < count) total = Op{}(total, value_at(start + lane_));
    return sycl::reduce_over_group(group_, total, Op{});
  }

  PYJM_INLINE value read(index i) const { return codec::encode(element(task_.input, i)); }

  template <typename U> static PYJM_INLINE U &element(matrix_view<U> line, index i) {
    return Contiguous ? line.base[i] : line(0, i);
  }

  scan_task<T, value> task_;
  value first_;
  bool is_exclusive_;
  sycl::sub_group group_ = this_sub_group();
  index lane_ = group_.get_local_linear_id();
};

} // namespace pyjm::kernels
