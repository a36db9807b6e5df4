// Products on hardware with 2D block IO, straight from operands that meet its restrictions. Checked
// loads supply the zeros at the edges, and are never clipped as regular ones can be.
#pragma once

#include <matmul/epilogue.hpp>
#include <matmul/registers.hpp>

#include <sycl/ext/oneapi/work_group_static.hpp>

namespace pyjm::kernels {

// A piece of an operand, one line wide, that moves down or across with each pass of the loop.
template <typename T, index Rows, index StepDown, index StepAcross> class prefetched_piece {
  static constexpr index cols = rules::surface_alignment_bytes / sizeof(T);

public:
  prefetched_piece() = default;

  // A prefetch has no checked form, so it stops at the last piece that is whole.
  PYJM_INLINE prefetched_piece(matrix_view<T> from, position end, position start)
      : first_(from.base + tile_offset(start.row, start.col, from.row_stride)),
        stride_(from.row_stride) {
    const index spare_rows = static_cast<index>(end.row - start.row) - Rows;
    const index spare_cols = static_cast<index>(end.col - start.col) - cols;
    if (spare_rows >= 0 && spare_cols >= 0)
      passes_ = 1 + (StepDown != 0 ? spare_rows : spare_cols) / (StepDown + StepAcross);
  }

  PYJM_INLINE void prefetch(std::int32_t pass) const {
    if (pass < passes_)
      joint_matrix_prefetch<Rows, cols>(
          this_sub_group(),
          global_pointer(first_ + pass * (StepDown * stride_ + StepAcross)).get_raw(), stride_,
          layout::row_major);
  }

private:
  T *first_ = nullptr;
  index stride_ = 0;
  std::int32_t passes_ = 0;
};

template <typename Tuning, typename Types> class direct_operands {
  using registers = register_block<Tuning>;
  using a_value = const typename Types::a;
  using b_value = const typename Types::b;
  static constexpr index line = rules::surface_alignment_bytes / sizeof(a_value);
  static constexpr index per_word = detail::per_word<typename Tuning::a>;

  // A pass reads one line of each of A's rows. A row of sub-groups reads the same lines of A, and
  // a column the same lines of B, so each sub-group prefetches only its share.
  static_assert(registers::depth == line);
  static constexpr position b_pass =
      storage_position<Tuning::b_layout, typename Tuning::b>(registers::depth, registers::cols);
  static constexpr index b_lines = b_pass.col / line;
  static constexpr index a_share = registers::rows / Tuning::sub_groups_across;
  static constexpr index b_share = b_pass.row * b_lines / Tuning::sub_groups_down;

public:
  // The register block at (`row`, `col`) of block `at`.
  PYJM_INLINE direct_operands(const product<Types> &p, const block &at, index row, index col)
      : a_(p.a.matrix(at.outer, at.inner)), b_(p.b.matrix(at.outer, at.inner)),
        a_end_{static_cast<std::size_t>(at.row + at.rows), round_up(p.depth, per_word)},
        row_(at.row + row), col_(at.col + col) {
    // A checked load needs an aligned base, and a ragged B starts anywhere in its rows.
    const index lead = reinterpret_cast<std::uintptr_t>(b_.base) / sizeof(b_value) % line;
    b_.base -= lead;
    b_lead_ = lead;
    const index cols = length_of(p.col_offsets, at.inner, p.cols);
    if constexpr (Tuning::b_layout == layout::ext_intel_packed) {
      // Packed rows are padded to whole lines. Reading on to there keeps the surface wide enough,
      // and only changes columns that are not kept.
      b_end_ = in_b(a_end_.col, cols);
      b_end_.col = round_up(b_end_.col, line);
    } else {
      // Only a ragged B can end within its first line, and its rows are padded in the same way.
      b_end_ = in_b(p.depth, cols);
      if (b_end_.col < line) b_end_.col = line;
    }
    const std::size_t down = row / registers::rows;
    const std::size_t across = col / registers::cols;
    constexpr index ahead = Tuning::prefetch_passes * registers::depth;
    const position b_start = in_b(ahead, col_);
    a_ahead_ = {a_, a_end_, {row_ + across * a_share, ahead}};
    b_ahead_ = {
        b_,
        b_end_,
        {b_start.row + down / b_lines * b_share, (b_start.col / line + down % b_lines) * line}};
  }

  template <typename Tile> PYJM_INLINE void load_a(Tile &tile, index row, index k) const {
    load(tile, a_, a_end_, {static_cast<std::size_t>(row_ + row), static_cast<std::size_t>(k)});
  }

  template <typename Tile> PYJM_INLINE void load_b(Tile &tile, index k, index col) const {
    load(tile, b_, b_end_, in_b(k, col_ + col));
  }

  PYJM_INLINE void prefetch(index k) const {
    const auto pass = static_cast<std::int32_t>(static_cast<std::size_t>(k) / registers::depth);
    a_ahead_.prefetch(pass);
    b_ahead_.prefetch(pass);
  }

private:
  static constexpr std::size_t round_up(index value, index multiple) {
    return divide_up(value, multiple) * multiple;
  }

  PYJM_INLINE position in_b(index k, index col) const {
    const position at = storage_position<Tuning::b_layout, typename Tuning::b>(k, col);
    return {at.row, at.col + b_lead_};
  }

  template <typename Tile, typename T>
  static PYJM_INLINE void load(Tile &tile, matrix_view<T> from, position end, position at) {
    joint_matrix_load_checked(this_sub_group(), tile, global_pointer(from.base), from.row_stride,
                              end.row, end.col, at.row, at.col);
    if constexpr (Types::rounds_to_tf32)
      joint_matrix_apply(this_sub_group(), tile,
                         [](float &value) PYJM_INLINE_LAMBDA { value = round_to_tf32(value); });
  }

  matrix_view<a_value> a_;
  matrix_view<b_value> b_;
  position a_end_;
  position b_end_{};
  index row_, col_;
  index b_lead_ = 0;
  prefetched_piece<a_value, a_share, 0, line> a_ahead_;
  prefetched_piece<b_value, b_share, b_pass.row, 0> b_ahead_;
};

// A work-group takes one block, and each of its sub-groups one register block of that.
template <typename Tuning, typename Types>
PYJM_INLINE void multiply_direct(const product<Types> &p, index first_block) {
  using registers = register_block<Tuning>;
  using sum = typename Types::sum;
  static_assert(!Types::has_wide_total, "only a staged product adds up its sums in 64 bits");
  static_assert(rules::has_mad(config::engine,
                               {detail::element_of<typename Tuning::a>(),
                                detail::element_of<typename Tuning::b>(), detail::element_of<sum>(),
                                detail::element_of<sum>()},
                               Tuning::m, Tuning::n, Tuning::k));
  // A row of tiles at a time passes through local memory on its way to the epilogue.
  struct alignas(rules::surface_alignment_bytes) strips {
    sum values[Tuning::sub_groups_down * Tuning::sub_groups_across][Tuning::m * registers::cols];
  };
  static sycl::ext::oneapi::experimental::work_group_static<strips> local;

  const auto group = this_sub_group();
  const block at = locate_block(p, first_block + this_item().get_group_linear_id());
  constexpr index across = Tuning::sub_groups_across;
  const index row = group.get_group_linear_id() / across * registers::rows;
  const index col = group.get_group_linear_id() % across * registers::cols;
  if (row >= at.rows || col >= at.cols) return;

  const epilogue<Types> result(p, at);
  sum *strip = static_cast<strips &>(local).values[group.get_group_linear_id()];
  if (!result.template keeps_any<registers::rows, registers::cols>(row, col)) {
    result.write(strip, 0, row, col, registers::rows, registers::cols);
    return;
  }
  registers sums;
  sums.clear();
  // The host sees to this. A way round the loop would cost a second set of registers, and so
  // spills.
  const index depth = p.depth;
  __builtin_assume(depth > 0);
  sums.multiply(direct_operands<Tuning, Types>(p, at, row, col), depth);

  sums.for_each([&](auto &tile, index tile_row, index tile_col) PYJM_INLINE_LAMBDA {
    joint_matrix_store(group, tile, local_pointer(strip), 0, tile_col, registers::cols,
                       layout::row_major);
    if (tile_col + Tuning::n < registers::cols) return;
    sycl::group_barrier(group);
    result.write(strip, registers::cols, row + tile_row, col, Tuning::m, registers::cols);
    sycl::group_barrier(group);
  });
}

} // namespace pyjm::kernels
