// The CPU's driver lacks the sub-group block read and write of sixteen 16-bit elements a lane,
// which group_load and group_store use. These definitions take their place, under their symbols.
#pragma once

#include <pyjm/config.hpp>

#if PYJM_PORTABLE && defined(__SYCL_DEVICE_ONLY__) && defined(__SPIR__)

#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/sub_group.hpp>

#include <cstdint>

namespace pyjm::detail::block_io {

inline constexpr int length = 16;
using elements = std::uint16_t __attribute__((ext_vector_type(length)));

// A lane's elements lie a whole sub-group apart.
PYJM_INLINE std::size_t place_of(int index) {
  const auto group = sycl::ext::oneapi::this_work_item::get_sub_group();
  return index * group.get_max_local_range()[0] + group.get_local_linear_id();
}

#define PYJM_DETAIL_BLOCK_IO(space, mangled_space)                                                 \
  extern "C" __DPCPP_SYCL_EXTERNAL PYJM_INLINE elements                                            \
  _Z30__spirv_SubgroupBlockReadINTELIDv16_tET_PU3##mangled_space##Kt(                              \
      const __attribute__((space)) std::uint16_t *source) noexcept {                               \
    elements values;                                                                               \
    for (int index = 0; index < length; ++index) values[index] = source[place_of(index)];          \
    return values;                                                                                 \
  }                                                                                                \
  extern "C" __DPCPP_SYCL_EXTERNAL PYJM_INLINE void                                                \
  _Z31__spirv_SubgroupBlockWriteINTELPU3##mangled_space##tDv16_t(                                  \
      __attribute__((space)) std::uint16_t *dest, elements values) noexcept {                      \
    for (int index = 0; index < length; ++index) dest[place_of(index)] = values[index];            \
  }

PYJM_DETAIL_BLOCK_IO(opencl_global, AS1)
PYJM_DETAIL_BLOCK_IO(opencl_local, AS3)
#undef PYJM_DETAIL_BLOCK_IO

} // namespace pyjm::detail::block_io

#endif
