// Definitions of the device library functions that bfloat16's conversions call.
//
// The SYCL runtime links its own when it loads a kernel. pyjm keeps kernels as SPIR-V, where those
// calls would stay unresolved, so a kernel that may make them includes this file.
#pragma once

#include <pyjm/backend/keep_type.hpp>
#include <pyjm/tile/convert.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier, misc-definitions-in-headers): the names are DPC++'s
#define PYJM_LIBRARY_FUNCTION extern "C" __DPCPP_SYCL_EXTERNAL __attribute__((always_inline)) inline

PYJM_LIBRARY_FUNCTION float __devicelib_ConvertBF16ToFINTEL(const std::uint16_t &bits) noexcept {
  return pyjm::detail::keep_type(pyjm::convert<float>(sycl::bit_cast<pyjm::bfloat16>(bits)));
}

PYJM_LIBRARY_FUNCTION std::uint16_t __devicelib_ConvertFToBF16INTEL(const float &value) noexcept {
  return sycl::bit_cast<std::uint16_t>(
      pyjm::convert<pyjm::bfloat16>(pyjm::detail::keep_type(value)));
}

#define PYJM_VECTOR_CONVERSIONS(N)                                                                 \
  PYJM_LIBRARY_FUNCTION void __devicelib_ConvertBF16ToFINTELVec##N(const std::uint16_t *from,      \
                                                                   float *to) noexcept {           \
    for (int i = 0; i < (N); ++i) to[i] = __devicelib_ConvertBF16ToFINTEL(from[i]);                \
  }                                                                                                \
  PYJM_LIBRARY_FUNCTION void __devicelib_ConvertFToBF16INTELVec##N(const float *from,              \
                                                                   std::uint16_t *to) noexcept {   \
    for (int i = 0; i < (N); ++i) to[i] = __devicelib_ConvertFToBF16INTEL(from[i]);                \
  }

PYJM_VECTOR_CONVERSIONS(1)
PYJM_VECTOR_CONVERSIONS(2)
PYJM_VECTOR_CONVERSIONS(3)
PYJM_VECTOR_CONVERSIONS(4)
PYJM_VECTOR_CONVERSIONS(8)
PYJM_VECTOR_CONVERSIONS(16)

#undef PYJM_VECTOR_CONVERSIONS
#undef PYJM_LIBRARY_FUNCTION
// NOLINTEND(bugprone-reserved-identifier, misc-definitions-in-headers)
