// Products on hardware with 2D block IO, straight from operands that meet its restrictions. Checked
// loads supply the zeros at the edges, and are never clipped as regular ones can be.
#pragma once

#include <matmul/direct_result.hpp>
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
        stride_(from.row_stride), step_(StepDown * from.row_stride + StepAcross) {
    const index spare_rows = static_cast<index>(end.row - start.row) - Rows;
    const index spare_cols = static_cast<index>(end.col - start.col) - cols;
    if (spare_rows >= 0 && spare_cols >= 0)
      passes_ = 1 + (StepDown != 0 ? spare_rows : spare_cols) / (StepDown + StepAcross);
  }

  PYJM_INLINE void prefetch(std::uint32_t pass) const {
    if (pass < passes_)
      joint_matrix_prefetch<Rows, cols>(
          this_sub_group(), global_pointer(first_ + std::uint64_t{pass} * step_).get_raw(), stride_,
          layout::row_major);
  }

private:
  T *first_ = nullptr;
  index stride_ = 0;
  // A GPU multiplies these in three instructions, and 64-bit numbers in ten.
  std::uint32_t step_ = 0, passes_ = 0;
};

template <typename Tuning, typename Types> class direct_operands {
  using registers = register_block<Tuning>;
  using a_value = const typename Types::a;
  using b_value = const typename Types::b;
  static constexpr index line = rules::surface_alignment_bytes / sizeof(a_value);
  static constexpr index per_word = detail::per_word<typename Tuning::a>;

  // A pass reads one line of each of A's rows. A row of sub-groups reads the same lines of A, and
  // a column the same lines of B, so each sub-group prefetches only its share.
  static constexpr bool prefetches = Tuning::prefetch_passes > 0;
  static_assert(registers::depth == line, "a pass must read 64 bytes of each of A's rows");
  static_assert(!prefetches || !Tuning::splits_depth, "prefetches start from the first k");
  static constexpr position b_pass =
      storage_position<Tuning::b_layout, typename Tuning::b>(registers::depth, registers::cols);
  static constexpr index b_lines = b_pass.col / line;
  static constexpr index a_share = registers::rows / Tuning::sub_groups_across;
  static constexpr index b_share = b_pass.row * b_lines / Tuning::sub_groups_down;

public:
  // The register block at (`row`, `col`) of block `at`, from `first_k` on.
  PYJM_INLINE direct_operands(const product<Types> &p, const block &at, index row, index col,
                              index first_k)
      : a_(p.a.matrix(at.outer, at.inner)), b_(p.b.matrix(at.outer, at.inner)),
        a_end_{static_cast<std::size_t>(at.row + at.rows), round_up(at.depth, per_word)},
        row_(at.row + row), col_(at.col + col), first_k_(first_k) {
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
      // Only a padded copy of B can end within its first line.
      b_end_ = in_b(at.depth, cols);
      if (b_end_.col < line) b_end_.col = line;
    }
    // Only a sequence with a short K of its own ends within A's first line, and zeros follow it.
    if (a_end_.col < line) a_end_.col = line;
    if constexpr (!prefetches) return;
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
    load(tile, a_, a_end_,
         {static_cast<std::size_t>(row_ + row), static_cast<std::size_t>(first_k_ + k)});
  }

  template <typename Tile> PYJM_INLINE void load_b(Tile &tile, index k, index col) const {
    load(tile, b_, b_end_, in_b(first_k_ + k, col_ + col));
  }

  PYJM_INLINE void prefetch(index k) const {
    const auto pass = static_cast<std::uint32_t>(static_cast<std::size_t>(k) / registers::depth);
    if constexpr (prefetches) {
      a_ahead_.prefetch(pass);
      b_ahead_.prefetch(pass);
    }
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
  index row_, col_, first_k_;
  index b_lead_ = 0;
  prefetched_piece<a_value, a_share, 0, line> a_ahead_;
  prefetched_piece<b_value, b_share, b_pass.row, 0> b_ahead_;
};

// Adds up one tile over the sub-groups that have split K among them, into the first one's place.
template <typename Sum, std::size_t Cells> PYJM_INLINE void add_parts(Sum (*parts)[Cells]) {
  using wrapping = std::conditional_t<std::is_integral_v<Sum>, std::uint32_t, Sum>;
  const auto item = this_item();
  const std::uint32_t count = this_sub_group().get_group_linear_range();
  const std::uint32_t items = item.get_local_range(0);
  sycl::group_barrier(item.get_group());
  for (std::uint32_t cell = item.get_local_linear_id(); cell < Cells; cell += items) {
    wrapping total = parts[0][cell];
    for (std::uint32_t part = 1; part < count; ++part) total += parts[part][cell];
    parts[0][cell] = total;
  }
  sycl::group_barrier(item.get_group());
}

// Takes the register block at (`row`, `col`) to the result, one tile after another.
template <typename Tuning, typename Types>
PYJM_INLINE void write_through_local_memory(register_block<Tuning> &sums,
                                            const direct_result<Types, Tuning::m> &result,
                                            index row, index col) {
  static_assert(Tuning::n == lanes, "a tile must have one column for each lane");
  struct alignas(rules::surface_alignment_bytes) local_tiles {
    typename Types::sum of_sub_group[Tuning::most_sub_groups][Tuning::m * Tuning::n];
  };
  static sycl::ext::oneapi::experimental::work_group_static<local_tiles> local;
  auto &tiles = static_cast<local_tiles &>(local).of_sub_group;

  const auto group = this_sub_group();
  const index id = group.get_group_linear_id();
  sums.for_each([&](auto &tile, index tile_row, index tile_col) PYJM_INLINE_LAMBDA {
    joint_matrix_store(group, tile, local_pointer(tiles[id]), Tuning::n, layout::row_major);
    if constexpr (Tuning::splits_depth) add_parts(tiles);
    else sycl::group_barrier(group);
    const bool has_whole_sums = !Tuning::splits_depth || id == 0;
    if (has_whole_sums) result.write_tile(tiles[id], row + tile_row, col + tile_col);
    sycl::group_barrier(group);
  });
}

// A work-group takes one block of the result. A `Tuning` adds these members to register_block's:
//
//   sub_groups_down, sub_groups_across  a block's register blocks, each of which has a sub-group
//   splits_depth     a block is one register block, and each sub-group takes a part of its K
//   most_sub_groups  how many a work-group can have
//   prefetch_passes  how far the prefetches run ahead of the loads, or 0 for no prefetches
//   stores_tiles     the result is written by 2D stores, and not through local memory
template <typename Tuning, typename Types>
PYJM_INLINE void multiply_direct(const product<Types> &p, index first_block) {
  using registers = register_block<Tuning>;
  using sum = typename Types::sum;
  constexpr index across = Tuning::sub_groups_across;
  static_assert(!Types::has_wide_total, "only a staged product adds up its sums in 64 bits");
  static_assert(rules::has_mad(config::engine,
                               {detail::element_of<typename Tuning::a>(),
                                detail::element_of<typename Tuning::b>(), detail::element_of<sum>(),
                                detail::element_of<sum>()},
                               Tuning::m, Tuning::n, Tuning::k),
                "the architecture has no joint_matrix_mad of this tuning's types and shape");
  static_assert(!Tuning::splits_depth || Tuning::sub_groups_down * across == 1,
                "sub-groups that split K meet at barriers, so they must share one register block");
  static_assert(!Tuning::splits_depth || !Tuning::stores_tiles,
                "the parts of a split K are added up in local memory");

  const auto group = this_sub_group();
  const index id = group.get_group_linear_id();
  const block at = locate_block(p, first_block + this_item().get_group_linear_id());
  const index row = Tuning::splits_depth ? 0 : id / across * registers::rows;
  const index col = Tuning::splits_depth ? 0 : id % across * registers::cols;
  if (row >= at.rows || col >= at.cols) return;

  const index part = Tuning::splits_depth ? id : 0;
  const direct_result<Types, Tuning::m> result(p, at);
  if (!epilogue<Types>(p, at).template keeps_any<registers::rows, registers::cols>(row, col)) {
    if (part == 0) result.write_mask_value(row, col, registers::rows, registers::cols);
    return;
  }

  // A part that reaches past the end of K loads zeros there.
  const index parts = Tuning::splits_depth ? group.get_group_linear_range() : 1;
  const index depth = divide_up(at.depth, parts * registers::depth) * registers::depth;
  // The host sends no empty K. A way round the loop would cost a second set of registers, and so
  // make the kernel spill.
  __builtin_assume(depth > 0);
  registers sums;
  sums.clear();
  sums.multiply(direct_operands<Tuning, Types>(p, at, row, col, part * depth), depth);

  if constexpr (Tuning::stores_tiles) {
    sums.for_each([&](auto &tile, index tile_row, index tile_col) PYJM_INLINE_LAMBDA {
      result.store_tile(tile, row + tile_row, col + tile_col, at.col);
    });
  } else {
    write_through_local_memory(sums, result, row, col);
  }
}

} // namespace pyjm::kernels
