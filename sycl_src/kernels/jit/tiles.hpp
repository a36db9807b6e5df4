// Moving elements between a joint_matrix and `values`.
#pragma once

#include <jit/values.hpp>
#include <pyjm/matrix.hpp>

#include <sycl/ext/oneapi/work_group_static.hpp>

namespace pyjm::jit {

template <typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout = layout::dynamic>
using tile = joint_matrix<sycl::sub_group, T, Use, Rows, Cols, Layout>;

template <typename T>
using element_t = std::conditional_t<std::is_same_v<T, bool>, bool,
                                     std::conditional_t<std::is_integral_v<T>, int32_t, float>>;

// A joint_matrix has no assignment, and joint_matrix_copy goes element by element.
template <typename Tile> PYJM_INLINE void assign(Tile &dest, const Tile &source) {
#if PYJM_PORTABLE
  dest.backend_tile = source.backend_tile;
#else
  detail::native::assign(dest.backend_tile, source.backend_tile);
  detail::workarounds::after_writing(this_sub_group(), dest.backend_tile);
#endif
}

// For the accumulators that a loop changes. If two of them enter it with the same value, Intel's
// compiler may mix them up: see loop-exit-copy in docs/compiler-faults.md. This changes no element,
// but that compiler cannot know it.
template <typename... Tiles> PYJM_INLINE void keep_apart([[maybe_unused]] Tiles &...tiles) {
  if constexpr (!PYJM_PORTABLE && rules::has_block_io(config::engine)) {
    const bool never = kernels::this_item<3>().get_local_range(0) != 1;
    int number = 0;
    const auto mark = [&](auto &element) PYJM_INLINE_LAMBDA {
      element = never ? convert<std::remove_reference_t<decltype(element)>>(number) : element;
    };
    ((++number, joint_matrix_apply(this_sub_group(), tiles, mark)), ...);
  }
}

// For a tile that gives each lane one column, whose rows joint_matrix_apply visits in order.
template <typename T, use Use, std::size_t Rows, layout Layout>
PYJM_INLINE auto unpack_in_registers(tile<T, Use, Rows, lanes, Layout> &source) {
  values<element_t<T>, Rows, lanes> result;
  int row = 0;
  joint_matrix_apply(this_sub_group(), source, [&](storage_t<T> &element) PYJM_INLINE_LAMBDA {
    result.held[row++][0] = convert<element_t<T>>(element);
  });
  return result;
}

template <typename T, use Use, std::size_t Rows, layout Layout, typename Element>
PYJM_INLINE void set_in_registers(tile<T, Use, Rows, lanes, Layout> &dest, Element &&element) {
  values<element_t<T>, Rows, lanes> source;
  source.set(element);
  joint_matrix_fill(this_sub_group(), dest, 0);
  int row = 0;
  joint_matrix_apply(this_sub_group(), dest, [&](storage_t<T> &own) PYJM_INLINE_LAMBDA {
    own = convert<storage_t<T>>(source.held[row++][0]);
  });
}

// Any other tile goes through local memory, so it does not matter which lane holds what. A
// work-group is one sub-group, and so has this memory to itself.
template <typename T, std::size_t Rows, std::size_t Cols, layout TileLayout> struct staging_area {
  static constexpr layout stored = TileLayout == layout::dynamic ? layout::row_major : TileLayout;
  using scratch = fallback_scratch<T, Rows, Cols, stored>;

  static PYJM_INLINE storage_t<T> *memory() {
    static sycl::ext::oneapi::experimental::work_group_static<scratch> local;
    return static_cast<scratch &>(local).values;
  }

  static PYJM_INLINE storage_t<T> &element(slot at) {
    const position place = storage_position<stored, T>(at.row, at.col);
    return memory()[tile_offset(place.row, place.col, scratch::stride)];
  }
};

template <typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout>
PYJM_INLINE auto unpack_through_memory(const tile<T, Use, Rows, Cols, Layout> &source) {
  using area = staging_area<T, Rows, Cols, Layout>;
  const auto group = this_sub_group();
  const auto memory = local_pointer(area::memory());
  sycl::group_barrier(group);
  if constexpr (Use == use::accumulator)
    joint_matrix_store(group, source, memory, area::scratch::stride, area::stored);
  else joint_matrix_store(group, source, memory, area::scratch::stride);
  sycl::group_barrier(group);
  values<element_t<T>, Rows, Cols> result;
  result.set([](slot at) PYJM_INLINE_LAMBDA {
    return at.exists ? convert<element_t<T>>(area::element(at)) : 0;
  });
  return result;
}

template <typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout, typename Element>
PYJM_INLINE void set_through_memory(tile<T, Use, Rows, Cols, Layout> &dest, Element &&element) {
  using area = staging_area<T, Rows, Cols, Layout>;
  const auto group = this_sub_group();
  const auto memory = local_pointer(area::memory());
  sycl::group_barrier(group);
  values<element_t<T>, Rows, Cols>::for_each_slot([&](slot at) PYJM_INLINE_LAMBDA {
    if (at.exists) area::element(at) = convert<storage_t<T>>(element(at));
  });
  sycl::group_barrier(group);
  if constexpr (Use == use::accumulator)
    joint_matrix_load(group, dest, memory, area::scratch::stride, area::stored);
  else joint_matrix_load(group, dest, memory, area::scratch::stride);
}

} // namespace pyjm::jit
