// The arguments of pyjm.scan's kernels, and their division into tasks.
//
// A line is one run of elements along the scanned axis. Lines are the rows of a batch of matrices,
// and neighbouring ones are taken together as a strip. If there are too few strips to keep the
// device busy, they are cut into pieces. A first launch then stores the total of each piece, and a
// second one starts each piece from the totals of those before it.
#pragma once

#include <entry.hpp>
#include <pyjm/address.hpp>

namespace pyjm::kernels {

template <typename T> struct scan_problem {
  batched_view<const T> input;
  batched_view<T> output;
  void *totals; // in the type of scan_codec; there are none unless `pieces` is above 1
  index outer_count, inner_count, lines, length;
  index strip_lines;
  index piece_length, pieces;
  index is_exclusive;
  alignas(index) T first; // `init`, or the operator's identity
};

// One piece of one strip. Its views have a row for each line, and start at the piece.
template <typename T, typename Total> struct scan_task {
  matrix_view<const T> input;
  matrix_view<T> output;
  Total *totals; // of the whole strip: [piece][line], in rows of `strip_lines`
  index lines, length;
  index piece;
};

// Calls `visit` with this work-group's share of the tasks. A work-group is one sub-group.
template <typename Total, typename T, typename Visit>
PYJM_INLINE void for_each_scan_task(const scan_problem<T> &p, Visit visit) {
  const index strips_per_batch = divide_up(p.lines, p.strip_lines);
  const index tasks = p.outer_count * p.inner_count * strips_per_batch * p.pieces;
  const index share = divide_up(tasks, this_item().get_group_range(0));
  const index begin = this_item().get_group_linear_id() * share;

  for (index task = begin; task < smaller(begin + share, tasks); ++task) {
    const index strip = task / p.pieces;
    const index piece = task % p.pieces;
    const index batch = strip / strips_per_batch;
    const index outer = batch / p.inner_count;
    const index inner = batch % p.inner_count;
    const index line = strip % strips_per_batch * p.strip_lines;
    const index start = piece * p.piece_length;
    const index first_total = p.pieces > 1 ? strip * p.pieces * p.strip_lines : 0;
    visit(scan_task<T, Total>{p.input.matrix(outer, inner).from(line, start),
                              p.output.matrix(outer, inner).from(line, start),
                              static_cast<Total *>(p.totals) + first_total,
                              smaller(p.strip_lines, p.lines - line),
                              smaller(p.piece_length, p.length - start), piece});
  }
}

// `Scanner` is along_lines or across_lines.
template <typename Scanner, typename T> PYJM_INLINE void total_pieces(const scan_problem<T> &p) {
  for_each_scan_task<typename Scanner::value>(p, [&](const auto &task) PYJM_INLINE_LAMBDA {
    const bool is_last = task.piece == p.pieces - 1; // no piece needs its total
    if (!is_last) Scanner(p, task).store_totals();
  });
}

template <typename Scanner, typename T> PYJM_INLINE void scan_pieces(const scan_problem<T> &p) {
  for_each_scan_task<typename Scanner::value>(
      p, [&](const auto &task) PYJM_INLINE_LAMBDA { Scanner(p, task).scan(); });
}

} // namespace pyjm::kernels
