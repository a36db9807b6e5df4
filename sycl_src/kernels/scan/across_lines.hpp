// A scan in which each lane of a sub-group has a line of its own. It suits lines that lie side by
// side, as the columns of a matrix do, and lines that are too short to fill a sub-group.
#pragma once

#include <scan/codec.hpp>
#include <scan/problem.hpp>

namespace pyjm::kernels {

// `Contiguous` promises that neighbouring lines are one element apart, in the input and the output.
// A strip has at most `MostLines`. A CPU wants many, so that it reads long runs of memory.
template <typename T, typename Op, bool Contiguous, index MostLines> class across_lines {
  using codec = scan_codec<T, Op>;
  static constexpr index lanes = config::sub_group_size;
  static_assert(MostLines % lanes == 0, "a strip must be a whole number of sub-groups wide");

  // A line is scanned in runs, and only a run's total is added to the carry. Rounding errors then
  // grow as slowly as they do in along_lines.
  static constexpr index run_length = lanes;

public:
  using value = typename codec::type;

  PYJM_INLINE across_lines(const scan_problem<T> &p, const scan_task<T, value> &task)
      : task_(task), strip_lines_(p.strip_lines), first_(codec::encode(p.first)),
        is_exclusive_(p.is_exclusive != 0) {}

  PYJM_INLINE void store_totals() const {
    value totals[MostLines / lanes];
    for_each_line([&](index slot, index) PYJM_INLINE_LAMBDA { totals[slot] = codec::identity; });
    for_each_run([&](index slot, index line, index begin, index end) PYJM_INLINE_LAMBDA {
      value partial = codec::identity;
      for (index i = begin; i < end; ++i) partial = Op{}(partial, read(line, i));
      totals[slot] = Op{}(totals[slot], partial);
    });
    for_each_line([&](index slot, index line)
                      PYJM_INLINE_LAMBDA { total_of(task_.piece, line) = totals[slot]; });
  }

  PYJM_INLINE void scan() const {
    value carries[MostLines / lanes];
    for_each_line([&](index slot, index line) PYJM_INLINE_LAMBDA {
      value carry = first_;
      for (index piece = 0; piece < task_.piece; ++piece)
        carry = Op{}(carry, total_of(piece, line));
      carries[slot] = carry;
    });
    for_each_run([&](index slot, index line, index begin, index end) PYJM_INLINE_LAMBDA {
      carries[slot] = scan_run(line, begin, end, carries[slot]);
    });
  }

private:
  // Returns the carry for the next run.
  PYJM_INLINE value scan_run(index line, index begin, index end, value carry) const {
    value partial = codec::identity;
    value result = carry;
    for (index i = begin; i < end; ++i) {
      const value before = result;
      partial = Op{}(partial, read(line, i));
      result = Op{}(carry, partial);
      element(task_.output, line, i) = codec::decode(is_exclusive_ ? before : result);
    }
    return result;
  }

  // Calls `visit(slot, line)` for this lane's lines, which `slot` counts. The lanes that are left
  // over come apart from the loop, so that a CPU needs no masks in it.
  template <typename Visit> PYJM_INLINE void for_each_line(Visit visit) const {
    const index whole = task_.lines / lanes;
    for (index slot = 0; slot < whole; ++slot) visit(slot, slot * lanes + lane_);
    if (whole * lanes + lane_ < task_.lines) visit(whole, whole * lanes + lane_);
  }

  // Calls `visit(slot, line, begin, end)` for the first run of every line, then for the second...
  template <typename Visit> PYJM_INLINE void for_each_run(Visit visit) const {
    for (index begin = 0; begin < task_.length; begin += run_length) {
      const index end = smaller(begin + run_length, task_.length);
      for_each_line([&](index slot, index line)
                        PYJM_INLINE_LAMBDA { visit(slot, line, begin, end); });
    }
  }

  PYJM_INLINE value read(index line, index i) const {
    return codec::encode(element(task_.input, line, i));
  }

  PYJM_INLINE value &total_of(index piece, index line) const {
    return task_.totals[piece * strip_lines_ + line];
  }

  template <typename U> static PYJM_INLINE U &element(matrix_view<U> strip, index line, index i) {
    return Contiguous ? (&strip(0, i))[line] : strip(line, i);
  }

  scan_task<T, value> task_;
  index strip_lines_;
  value first_;
  bool is_exclusive_;
  index lane_ = this_sub_group().get_local_linear_id();
};

} // namespace pyjm::kernels
