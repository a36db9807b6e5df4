// A regular load, after a prefetch of the same tile.
#pragma once

#include <suite/access.hpp>

#include <sycl/ext/oneapi/experimental/prefetch.hpp>

namespace suite {

namespace syclex = sycl::ext::oneapi::experimental;

// `Hint` is the type of one cache level's property, or nothing for the default.
template <typename... Hint> struct prefetched {
  template <typename Type, typename Pointer>
  static PYJM_INLINE void load(sycl::sub_group group, typename Type::tile &tile, Pointer source,
                               arguments at) {
    pyjm::joint_matrix_prefetch<Type::rows, Type::cols>(
        group, source.get_raw(), at.stride, Type::memory_layout, syclex::properties{Hint{}}...);
    regular::load<Type>(group, tile, source, at);
  }
};

} // namespace suite
