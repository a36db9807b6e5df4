// pyjm's element-wise loads and stores, which go through local memory.
#pragma once

#include <suite/access.hpp>

namespace suite {

template <typename Type> struct fallback {
  using value = typename Type::value;
  using scratch =
      fallback_scratch<typename Type::element, Type::rows, Type::cols, Type::memory_layout>;

  static PYJM_INLINE window limits(arguments at) {
    return {at.height, at.width, at.row_index, at.col_index};
  }

  template <typename Readback>
  static PYJM_INLINE void load(local_memory memory, void *buffer, void *identity, void *results,
                               arguments at) {
    const auto group = kernels::this_sub_group();
    const matrix_view<const value> source{static_cast<value *>(buffer) + at.start,
                                          static_cast<std::int64_t>(at.stride), 1};
    typename Type::tile tile;
    joint_matrix_load_fallback(group, tile, source, limits(at), *memory.aligned<scratch>());
    Readback::read(group, tile, identity, results);
  }

  template <typename Source>
  static PYJM_INLINE void store(local_memory memory, void *buffer, void *input, arguments at) {
    const auto group = kernels::this_sub_group();
    const matrix_view<value> dest{static_cast<value *>(buffer) + at.start,
                                  static_cast<std::int64_t>(at.stride), 1};
    typename Type::tile tile;
    Source::load_aligned(group, tile, input);
    joint_matrix_store_fallback(group, tile, dest, limits(at), *memory.aligned<scratch>());
  }
};

} // namespace suite
