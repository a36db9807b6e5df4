// A guard for values on their way into or out of a native tile.
#pragma once

#include <pyjm/tile/types.hpp>

#include <sycl/bit_cast.hpp>

namespace pyjm::detail {

// Returns `value`, bit for bit. DPC++ folds a bit cast into the read or write of a tile's element,
// and the graphics compiler fails or crashes when a float tile is accessed as integers, or the
// reverse. DPC++ cannot see through these built-ins, and the graphics compiler removes them.
template <typename T> PYJM_INLINE T keep_type(T value) {
#if defined(__SYCL_DEVICE_ONLY__) && (defined(__SPIR__) || defined(__SPIRV__))
  if constexpr (std::is_same_v<T, float>) return __spirv_ocl_copysign(value, value);
  if constexpr (std::is_same_v<T, std::int32_t>) return __spirv_ocl_s_max(value, value);
  if constexpr (std::is_same_v<T, half>) {
    const auto native = sycl::bit_cast<_Float16>(value);
    return sycl::bit_cast<half>(__spirv_ocl_copysign(native, native));
  }
#endif
  return value;
}

} // namespace pyjm::detail
