// Products on hardware with 2D block IO, straight from operands that meet its restrictions. Checked
// loads supply the zeros at the edges, and are never clipped as regular ones can be.
#pragma once

#include <matmul/epilogue.hpp>
#include <matmul/registers.hpp>

#include <sycl/ext/oneapi/work_group_static.hpp>

namespace pyjm::kernels {

template <typename Tuning, typename Types> class direct_operands {
  using registers = register_block<Tuning>;
  using a_value = const typename Types::a;
  using b_value = const typename Types::b;
  static constexpr index line = rules::surface_alignment_bytes / sizeof(a_value);
  static constexpr index per_word = detail::per_word<typename Tuning::a>;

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
      b_end_ = in_b(p.depth, cols);
    }
  }

  template <typename Tile> PYJM_INLINE void load_a(Tile &tile, index row, index k) const {
    load(tile, a_, a_end_, {static_cast<std::size_t>(row_ + row), static_cast<std::size_t>(k)});
  }

  template <typename Tile> PYJM_INLINE void load_b(Tile &tile, index k, index col) const {
    load(tile, b_, b_end_, in_b(k, col_ + col));
  }

  // One pass of the loop reads one line of each of A's rows, and `b_rows` of B's.
  PYJM_INLINE void prefetch(index k) const {
    static_assert(registers::depth == line);
    constexpr position b_size = stored_in_b(registers::depth, registers::cols);
    const index ahead = k + Tuning::prefetch_passes * registers::depth;
    prefetch<registers::rows, line>(a_, a_end_, row_, ahead);
    const position start = in_b(ahead, col_);
    constexpr index most_rows = 32;
    constexpr index b_rows = smaller(b_size.row, most_rows);
    unrolled<b_size.row / b_rows *(b_size.col / line)>([&](index i) PYJM_INLINE_LAMBDA {
      constexpr index across = b_size.col / line;
      prefetch<b_rows, line>(b_, b_end_, start.row + i / across * b_rows,
                             start.col / line * line + i % across * line);
    });
  }

private:
  static constexpr std::size_t round_up(index value, index multiple) {
    return divide_up(value, multiple) * multiple;
  }

  static constexpr position stored_in_b(index k, index col) {
    return storage_position<Tuning::b_layout, typename Tuning::b>(k, col);
  }

  PYJM_INLINE position in_b(index k, index col) const {
    const position at = stored_in_b(k, col);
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

  // A prefetch has no checked form, so the edges go without.
  template <index Rows, index Cols, typename T>
  static PYJM_INLINE void prefetch(matrix_view<T> from, position end, std::size_t row,
                                   std::size_t col) {
    if (row + Rows <= end.row && col + Cols <= end.col)
      joint_matrix_prefetch<Rows, Cols>(this_sub_group(), global_pointer(&from(row, col)).get_raw(),
                                        from.row_stride, layout::row_major);
  }

  matrix_view<a_value> a_;
  matrix_view<b_value> b_;
  position a_end_;
  position b_end_{};
  index row_, col_;
  index b_lead_ = 0;
};

// A work-group takes one block, and each of its sub-groups one register block of that.
template <typename Tuning, typename Types>
PYJM_INLINE void multiply_direct(const product<Types> &p, index first_block) {
  using registers = register_block<Tuning>;
  using sum = typename Types::sum;
  static_assert(rules::has_mad(config::engine,
                               {detail::element_of<typename Tuning::a>(),
                                detail::element_of<typename Tuning::b>(), detail::element_of<sum>(),
                                detail::element_of<sum>()},
                               Tuning::m, Tuning::n, Tuning::k));
  // A row of tiles at a time passes through local memory on its way to the epilogue.
  struct alignas(rules::surface_alignment_bytes) strips {
    sum values[Tuning::sub_groups][Tuning::m * registers::cols];
  };
  static sycl::ext::oneapi::experimental::work_group_static<strips> local;

  const auto group = this_sub_group();
  const block at = locate_block(p, first_block + this_item().get_group_linear_id());
  const index across = p.block_cols / registers::cols;
  const index row = group.get_group_linear_id() / across * registers::rows;
  const index col = group.get_group_linear_id() % across * registers::cols;
  if (row >= at.rows || col >= at.cols) return;

  const epilogue<Types> result(p, at);
  const bool needed = result.template keeps_any<registers::rows, registers::cols>(row, col);
  registers sums;
  sums.clear();
  sums.multiply(direct_operands<Tuning, Types>(p, at, row, col), needed ? p.depth : 0);

  sum *strip = static_cast<strips &>(local).values[group.get_group_linear_id()];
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
