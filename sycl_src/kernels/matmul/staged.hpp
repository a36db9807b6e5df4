// Products of operands with any strides. A sub-group copies a block of B and a few rows of A into
// scratch memory of its own, in the tiles' type and padded with zeros, and multiplies from there.
// On a CPU that scratch stays in the caches, and its size does not grow with the operands.
#pragma once

#include <matmul/epilogue.hpp>
#include <matmul/registers.hpp>

#include <sycl/atomic_ref.hpp>

namespace pyjm::kernels {

// Each work-group has `bytes` of `memory`: A first, then B, then the sums, then any wide totals.
struct staging_area {
  std::byte *memory;
  index bytes, b_offset, sums_offset;
  index sums_stride;
  index chunk_depth;   // how much of K is staged at a time
  index *blocks_taken; // starts at 0
};

template <typename Tuning> struct staged_operands {
  using registers = register_block<Tuning>;
  using a_value = storage_t<typename Tuning::a>;
  using b_value = storage_t<typename Tuning::b>;
  static constexpr index a_stride = Tuning::staged_a_stride;
  static constexpr index b_stride =
      storage_position<Tuning::b_layout, typename Tuning::b>(0, registers::cols).col;

  a_value *a;
  b_value *b; // a panel as wide as the register block

  static PYJM_INLINE position in_b(index k, index col) {
    return storage_position<Tuning::b_layout, typename Tuning::b>(k, col);
  }
  template <typename Tile> PYJM_INLINE void load_a(Tile &tile, index row, index k) const {
    joint_matrix_load(this_sub_group(), tile, global_pointer(a), row, k, a_stride);
  }
  template <typename Tile> PYJM_INLINE void load_b(Tile &tile, index k, index col) const {
    const position at = in_b(k, col);
    joint_matrix_load(this_sub_group(), tile, global_pointer(b), at.row, at.col, b_stride);
  }
  PYJM_INLINE void prefetch(index /*k*/) const {}
};

template <typename Tuning, typename Types> class staged_product {
  using registers = register_block<Tuning>;
  using operands = staged_operands<Tuning>;
  using sum = typename Types::sum;

public:
  PYJM_INLINE staged_product(const product<Types> &p, const staging_area &area)
      : p_(p), area_(area), memory_(area.memory + this_item().get_group_linear_id() * area.bytes) {}

  PYJM_INLINE void run(const block &at) const {
    const epilogue<Types> result(p_, at);
    const auto a = p_.a.matrix(at.outer, at.inner).from(at.row, 0);
    // Sums that do not carry on into the next chunk can all use the same rows of scratch.
    const bool shares_rows = Types::has_wide_total || at.depth <= area_.chunk_depth;
    index k = 0;
    do {
      const index depth = smaller(area_.chunk_depth, at.depth - k);
      const index padded_depth = divide_up(depth, registers::depth) * registers::depth;
      stage_b(at, k, depth, padded_depth);
      for (index row = 0; row < at.rows; row += registers::rows) {
        sum *sums = region<sum>(area_.sums_offset) + (shares_rows ? 0 : row * area_.sums_stride);
        bool a_is_staged = false;
        for (index col = 0; col < at.live_cols; col += registers::cols) {
          if (!result.template keeps_any<registers::rows, registers::cols>(row, col)) continue;
          if (!a_is_staged) stage_a(a.from(row, k), at.rows - row, depth, padded_depth);
          a_is_staged = true;
          accumulate(panels(col, padded_depth), padded_depth, sums + col,
                     !Types::has_wide_total && k > 0);
          if constexpr (Types::has_wide_total) add_to_totals(sums + col, totals(row) + col, k > 0);
        }
        sycl::group_barrier(this_sub_group());
        if (k + depth == at.depth) {
          if constexpr (Types::has_wide_total)
            result.write(totals(row), area_.sums_stride, row, 0, registers::rows, at.cols);
          else result.write(sums, area_.sums_stride, row, 0, registers::rows, at.cols);
        }
      }
      k += depth;
    } while (k < at.depth);
  }

private:
  template <typename T> PYJM_INLINE T *region(index offset) const {
    return reinterpret_cast<T *>(memory_ + offset);
  }

  PYJM_INLINE std::int64_t *totals(index row) const {
    const index sums_bytes = registers::rows * area_.sums_stride * sizeof(sum);
    return region<std::int64_t>(area_.sums_offset + sums_bytes) + row * area_.sums_stride;
  }

  // Of one register block.
  PYJM_INLINE void add_to_totals(const sum *sums, std::int64_t *totals, bool continues) const {
    sycl::group_barrier(this_sub_group());
    for (index row = 0; row < registers::rows; ++row)
      for (index col = this_lane(); col < registers::cols; col += lanes) {
        const index at = row * area_.sums_stride + col;
        totals[at] = (continues ? totals[at] : 0) + sums[at];
      }
  }

  PYJM_INLINE operands panels(index col, index padded_depth) const {
    return {region<typename operands::a_value>(0),
            region<typename operands::b_value>(area_.b_offset) + col * padded_depth};
  }

  template <typename To, typename From> static PYJM_INLINE To as_operand(From value) {
    if constexpr (Types::rounds_to_tf32) return round_to_tf32(value);
    else return convert<To>(value);
  }

  // Calls `put(row, first column, value)` with one value for each lane, all over `padded`. Within
  // `size`, they come from `start_of(row)` on, `step` apart, and beyond it they are 0. It goes down
  // one `strip` of columns at a time.
  template <typename To, typename Start, typename Put>
  static PYJM_INLINE void stage(rules::extent size, rules::extent padded, index step, index strip,
                                Start start_of, Put put) {
    const index lane = this_lane();
    for (index first = 0; first < padded.cols; first += strip) {
      for (index row = 0; row < padded.rows; ++row) {
        const auto *from = start_of(row);
        const index end = row < size.rows ? smaller(size.cols, first + strip) : 0;
        index col = first;
        // Apart from the general loop so that a CPU sees whole vectors.
        if (step == 1)
          for (; col + lanes <= end; col += lanes) put(row, col, as_operand<To>(from[col + lane]));
        for (; col + lanes <= end; col += lanes)
          put(row, col, as_operand<To>(from[(col + lane) * step]));
        for (; col < first + strip; col += lanes)
          put(row, col,
              col + lane < end ? as_operand<To>(from[(col + lane) * step]) : convert<To>(0));
      }
    }
    sycl::group_barrier(this_sub_group());
  }

  PYJM_INLINE void stage_a(matrix_view<const typename Types::a> from, index rows, index depth,
                           index padded_depth) const {
    using value = typename operands::a_value;
    stage<value>(
        {rows, depth}, {registers::rows, padded_depth}, from.col_stride, padded_depth,
        [&](index row) PYJM_INLINE_LAMBDA { return &from(row, 0); },
        [&](index row, index k, value v) PYJM_INLINE_LAMBDA {
          region<value>(0)[tile_offset(row, k + this_lane(), operands::a_stride)] = v;
        });
  }

  PYJM_INLINE void stage_b(const block &at, index first_k, index depth, index padded_depth) const {
    using value = typename operands::b_value;
    using source = typename Types::b;
    const auto from = p_.b.matrix(at.outer, at.inner);
    const index padded_cols = divide_up(at.live_cols, registers::cols) * registers::cols;
    const bool packed = p_.b_is_packed != 0;
    // In a transposed B each column has cache lines of its own. A narrow strip is done with them
    // before the next ones push them out.
    const index strip = !packed && from.col_stride > lanes ? lanes : padded_cols;
    stage<value>(
        {depth, at.live_cols}, {padded_depth, padded_cols},
        packed ? detail::per_word<source> : from.col_stride, strip,
        [&](index k) PYJM_INLINE_LAMBDA {
          const position start =
              packed ? storage_position<layout::ext_intel_packed, source>(first_k + k, at.col)
                     : storage_position<layout::row_major, source>(first_k + k, at.col);
          return &from(start.row, start.col);
        },
        [&](index k, index col, value v) PYJM_INLINE_LAMBDA {
          const index within = col % registers::cols;
          const position to = operands::in_b(k, within + this_lane());
          panels(col - within, padded_depth).b[tile_offset(to.row, to.col, operands::b_stride)] = v;
        });
  }

  PYJM_INLINE void accumulate(operands staged, index depth, sum *sums, bool continues) const {
    const auto group = this_sub_group();
    const auto memory = global_pointer(sums);
    const index stride = area_.sums_stride;
    // 8-bit integers may be multiplied as floats: a chunk is short enough for its sums to be exact.
    constexpr bool converts = !std::is_same_v<typename Tuning::accumulator, sum>;
    registers block;
    block.clear();
    if constexpr (!converts) {
      if (continues)
        block.for_each([&](auto &tile, index row, index col) PYJM_INLINE_LAMBDA {
          joint_matrix_load(group, tile, memory, row, col, stride, layout::row_major);
        });
    }
    block.multiply(staged, depth);
    block.for_each([&](auto &tile, index row, index col) PYJM_INLINE_LAMBDA {
      if constexpr (converts) {
        typename registers::template accumulator<sum> total;
        joint_matrix_fill(group, total, 0);
        if (continues) joint_matrix_load(group, total, memory, row, col, stride, layout::row_major);
        joint_matrix_apply(group, total, tile, [](sum &so_far, float &chunk) PYJM_INLINE_LAMBDA {
          so_far = static_cast<sum>(static_cast<std::uint32_t>(so_far) + static_cast<sum>(chunk));
        });
        joint_matrix_store(group, total, memory, row, col, stride, layout::row_major);
      } else {
        joint_matrix_store(group, tile, memory, row, col, stride, layout::row_major);
      }
    });
  }

  const product<Types> &p_;
  const staging_area &area_;
  std::byte *memory_;
};

// A work-group is one sub-group. There is one for each core, and each takes blocks until none is
// left, which evens out ragged batches and masks.
template <typename Tuning, typename Types>
PYJM_INLINE void multiply_staged(const product<Types> &p, const staging_area &area) {
  const auto item = this_item();
  const auto group = this_sub_group();
  const staged_product<Tuning, Types> worker(p, area);
  const sycl::atomic_ref<index, sycl::memory_order::relaxed, sycl::memory_scope::device,
                         sycl::access::address_space::global_space>
      taken(*area.blocks_taken);
  for (index number = item.get_group_linear_id(); number < block_count(p);) {
    const block at = locate_block(p, number);
    if (at.rows > 0) worker.run(at);
    number = item.get_group_range(0) +
             sycl::group_broadcast(group, group.leader() ? taken.fetch_add(1) : 0);
  }
}

} // namespace pyjm::kernels
