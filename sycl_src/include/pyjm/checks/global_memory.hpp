// Holds a tile against the allocations that the log lists, and against the arrays that lie in them.
//
// A pointer does not say which argument it came from, and arguments may overlap. So a tile is
// judged by the allocation that suits it best.
#pragma once

#include <pyjm/checks/footprint.hpp>
#include <pyjm/checks/to_log.hpp>

#include <sycl/group_algorithm.hpp>

namespace pyjm::detail::checks {

inline constexpr std::uint64_t between_elements = ~std::uint64_t{0};

// How many bytes into one of the array's runs an offset lies.
PYJM_INLINE std::uint64_t place_in_run(const array_geometry &array, std::uint64_t offset) {
#pragma nounroll
  for (int axis = 0; axis < axis_count && array.run_strides[axis] != 0; ++axis) {
    const std::uint64_t index = offset / array.run_strides[axis];
    if (index >= array.run_counts[axis]) return between_elements;
    offset -= index * array.run_strides[axis];
  }
  return offset < array.run_bytes ? offset : between_elements;
}

PYJM_INLINE bool has_gaps(const array_geometry &array) {
  return array.run_strides[0] != 0;
}

PYJM_INLINE bool is_element(const array_geometry &array, std::uint64_t offset) {
  return !has_gaps(array) || place_in_run(array, offset) != between_elements;
}

PYJM_INLINE bool is_stride_of(const array_geometry &array, std::uint64_t pitch) {
#pragma nounroll
  for (int axis = 0; axis < axis_count && array.row_strides[axis] != 0; ++axis)
    if (array.row_strides[axis] == pitch) return true;
  return false;
}

// Whether a stride that the array lacks still makes sense: it takes every nth row, or it takes each
// row for a sequence of whole tiles. A stride that was given in bytes would pass for the former.
PYJM_INLINE bool is_other_reading(const array_geometry &array, const footprint &tile) {
  std::uint64_t shortest = 0;
#pragma nounroll
  for (int axis = 0; axis < axis_count && array.row_strides[axis] != 0; ++axis) {
    shortest = array.row_strides[axis];
    if (shortest * tile.element_bytes == tile.pitch) return false;
  }
  if (shortest == 0 || tile.pitch % shortest == 0) return true;
  return tile.pitch == tile.row_bytes && !has_gaps(array) &&
         shortest % (tile.rows * tile.pitch) == 0;
}

PYJM_INLINE rules::rule_set judge_in_array(const array_geometry &array, std::uint64_t begin,
                                           const footprint &tile) {
  using rules::tile_layout;
  // A row-major array may be read as its transpose, or may have been packed by its owner.
  const auto layout = static_cast<tile_layout>(array.layout);
  if (layout != tile_layout::row_major && layout != tile.layout) return only(rule::layout_mismatch);

  const bool is_own_stride = is_stride_of(array, tile.pitch);
  if (!is_own_stride && tile.end_row > 1) {
    if (tile.layout != layout && tile.layout == tile_layout::packed)
      return only(rule::layout_mismatch);
    if (!is_other_reading(array, tile)) return only(rule::stride_mismatch);
  }

  const std::uint64_t offset = tile.first - begin;
  const std::uint64_t place = place_in_run(array, offset);
  if (place == between_elements) return only(rule::bounds);
  if (place + tile.row_bytes > array.run_bytes) {
    if (array.run_bytes == tile.element_bytes) return only(rule::stride_mismatch);
    // What lies between the rows may be padding, which is harmless to read.
    return only(tile.is_store ? rule::bounds : rule::row_overrun);
  }
  if (!is_element(array, offset + (tile.rows - 1) * tile.pitch)) return only(rule::bounds);
  const bool has_rows_in_run = is_own_stride && tile.pitch < array.run_bytes;
  return only(rule::row_overrun,
              has_rows_in_run && place % tile.pitch + tile.row_bytes > tile.pitch);
}

// Flat memory has no rows, but one that is a whole number of strides long is taken for one matrix.
// Its rows are overrun if a kernel steps through them by tiles, and the last tile does not fit.
PYJM_INLINE rules::rule_set judge_in_flat_memory(allocation span, const footprint &tile) {
  if (!tile.is_regular || tile.rows == 1 || tile.pitch % tile.row_bytes == 0) return {};
  const std::uint64_t place = (tile.first - span.begin) % tile.pitch;
  return only(rule::row_overrun, place + tile.row_bytes > tile.pitch &&
                                     place % tile.row_bytes == 0 &&
                                     (span.end - span.begin) % tile.pitch == 0);
}

PYJM_INLINE bool has_geometry(std::uint64_t index, std::uint64_t element_bytes) {
  return index < array_count && the_log().arrays[index].element_bytes == element_bytes;
}

PYJM_INLINE placement outside_global_memory() {
  return the_log().incomplete != 0 ? placement{} : nowhere();
}

// Returns the best allocation's index in the upper half of a word, and the broken rules in the
// lower. `fields` are those of a `footprint`, one by one for the reason that group_call.hpp gives.
// `has_rows` is false if the stride is an error, and so says nothing about rows.
template <typename Group, typename... Fields>
__attribute__((noinline)) std::uint64_t search_allocations(Group group, bool has_rows,
                                                           Fields... fields) {
  constexpr int not_its_element = 3, worst = 2 * not_its_element;
  // The lanes agree. Telling the compiler so spares it a division for each lane.
  const footprint tile{
      static_cast<Fields>(sycl::group_broadcast(group, static_cast<std::uint64_t>(fields)))...};
  const log &shared = the_log();
  std::uint64_t best = static_cast<std::uint64_t>(unlisted) << 32;
  int best_rank = worst;
#pragma nounroll
  for (std::uint64_t index = 0; index < shared.allocations_used && best_rank != 0; ++index) {
    const allocation span = shared.allocations[index];
    if (tile.base < span.begin || tile.base >= span.end) continue;
    const bool is_array = has_geometry(index, tile.element_bytes);
    rules::rule_set broken;
    if (!tile.fits_in(tile.capacity_to(span.end))) broken = only(rule::bounds);
    else if (has_rows && is_array) broken = judge_in_array(shared.arrays[index], span.begin, tile);
    else if (has_rows) broken = judge_in_flat_memory(span, tile);

    // Where two views interleave, the pointer came from the one that has an element there.
    const bool is_foreign = is_array && !is_element(shared.arrays[index], tile.base - span.begin);
    const int rank = !broken.empty() + broken.has_error() + (is_foreign ? not_its_element : 0);
    if (rank >= best_rank) continue;
    best = index << 32 | broken.bits;
    best_rank = rank;
  }
  return best;
}

// Whether the tile lies within the rows of an allocation whose rows are all one stride apart. Most
// tiles do. This has no branches, since a CPU's compiler turns each into much work on masks.
PYJM_INLINE bool is_plainly_inside(const footprint &tile, allocation span, std::uint64_t index) {
  const array_geometry &array = the_log().arrays[index % array_count];
  const bool is_flat = (index >= array_count) | (array.element_bytes != tile.element_bytes);
  const bool is_dense = !has_gaps(array) & ((array.row_strides[0] == tile.pitch) |
                                            (array.row_strides[1] == tile.pitch) |
                                            (array.row_strides[2] == tile.pitch));
  const bool is_padded = (array.run_strides[0] == tile.pitch) & (array.run_strides[1] == 0);
  const bool has_layout =
      (array.layout == static_cast<std::uint64_t>(rules::tile_layout::row_major)) |
      (array.layout == static_cast<std::uint64_t>(tile.layout));
  const std::uint64_t row_bytes = (is_padded & !is_flat) != 0 ? array.run_bytes : tile.pitch;
  const std::uint64_t tile_end = tile.end_col * tile.element_bytes;
  return (is_flat | (has_layout & (is_dense | is_padded))) &
         ((tile.base - span.begin) % tile.pitch + tile_end <= row_bytes) &
         ((tile.end_row - 1) * tile.pitch + tile_end <= span.end - tile.base);
}

template <typename Group>
PYJM_INLINE placement place_in_global_memory(Group group, const footprint &tile, bool has_rows) {
  const log &shared = the_log();
  // With such a stride, no product above can overflow.
  if (has_rows && tile.stride <= rules::max_stride_bytes) {
#pragma nounroll
    for (std::uint64_t index = 0; index < shared.allocations_used; ++index) {
      const allocation span = shared.allocations[index];
      if (tile.base >= span.begin && tile.base < span.end && is_plainly_inside(tile, span, index))
        return {{}, unknown_capacity, static_cast<std::int64_t>(index)};
    }
  }
  const std::uint64_t best = sycl::group_broadcast(
      group, search_allocations(group, has_rows, tile.base, tile.first, tile.pitch, tile.rows,
                                tile.row_bytes, tile.element_bytes, tile.end_row, tile.end_col,
                                tile.stride, tile.layout, tile.is_store, tile.is_regular));
  const auto index = static_cast<std::int32_t>(best >> 32);
  if (index == unlisted) return outside_global_memory();
  return {
      {static_cast<std::uint32_t>(best)}, tile.capacity_to(shared.allocations[index].end), index};
}

PYJM_INLINE placement place_in_global_memory(const scattered_footprint &cells) {
  const log &shared = the_log();
  std::int64_t missed = unlisted;
#pragma nounroll
  for (std::uint64_t index = 0; index < shared.allocations_used; ++index) {
    const allocation span = shared.allocations[index];
    if (cells.first < span.begin || cells.first >= span.end) continue;
    const bool is_array = has_geometry(index, cells.element_bytes);
    const bool has_first = !is_array || is_element(shared.arrays[index], cells.first - span.begin);
    if (has_first && cells.lies_in(span) &&
        (!is_array || is_element(shared.arrays[index], cells.last - span.begin)))
      return {};
    if (has_first || missed == unlisted) missed = static_cast<std::int64_t>(index);
  }
  return missed == unlisted ? outside_global_memory()
                            : placement{only(rule::bounds), unknown_capacity, missed};
}

} // namespace pyjm::detail::checks
