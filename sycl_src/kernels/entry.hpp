// What every kernel compiled at run time starts from.
#pragma once

#include <pyjm/config.hpp>

#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/ext/oneapi/kernel_properties/properties.hpp>
#include <sycl/nd_item.hpp>
#include <sycl/sub_group.hpp>

#include <cstdint>

#define PYJM_PROPERTY(...)                                                                         \
  SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::experimental::__VA_ARGS__))

// Declares an entry point. With C linkage, its name in SPIR-V is its name in the source.
#if PYJM_SUB_GROUP_SIZE
#define PYJM_KERNEL(dimensions)                                                                    \
  extern "C" PYJM_PROPERTY(nd_range_kernel<dimensions>)                                            \
      PYJM_PROPERTY(sub_group_size<PYJM_SUB_GROUP_SIZE>) void
#else
#define PYJM_KERNEL(dimensions) extern "C" PYJM_PROPERTY(nd_range_kernel<dimensions>) void
#endif

namespace pyjm::kernels {

using index = std::int64_t;

template <int Dimensions = 1> PYJM_INLINE sycl::nd_item<Dimensions> this_item() {
  return sycl::ext::oneapi::this_work_item::get_nd_item<Dimensions>();
}

PYJM_INLINE sycl::sub_group this_sub_group() {
  return sycl::ext::oneapi::this_work_item::get_sub_group();
}

constexpr index divide_up(index value, index divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr index smaller(index first, index second) {
  return first < second ? first : second;
}

} // namespace pyjm::kernels
