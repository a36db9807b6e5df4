// Conversions between element types.
//
// bfloat16's own conversions call a device library that stays unresolved in SPIR-V and crashes the
// runtime's disk cache. These use integer operations alone.
#pragma once

#include <pyjm/tile/types.hpp>

#include <sycl/bit_cast.hpp>

namespace pyjm {
namespace detail {

inline constexpr int bf16_dropped_bits = 16;
inline constexpr int tf32_dropped_bits = 13;

// Clears the low bits of a float's mantissa, rounding to nearest, ties to even. A NaN stays one.
template <int Dropped> PYJM_INLINE std::uint32_t round_mantissa(float value) {
  constexpr std::uint32_t low = (1U << Dropped) - 1;
  constexpr std::uint32_t infinity = 0x7F800000;
  constexpr std::uint32_t quiet = 0x00400000;
  const auto bits = sycl::bit_cast<std::uint32_t>(value);
  const bool is_nan = (bits << 1) > (infinity << 1);
  return (is_nan ? bits | quiet : bits + (low >> 1) + ((bits >> Dropped) & 1)) & ~low;
}

PYJM_INLINE float truncate_to_tf32(float value) {
  return sycl::bit_cast<float>(sycl::bit_cast<std::uint32_t>(value) >> tf32_dropped_bits
                                                                           << tf32_dropped_bits);
}

} // namespace detail

// static_cast, for every element type.
template <typename To, typename From> PYJM_INLINE To convert(const From &value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_same_v<From, bfloat16>) {
    const std::uint32_t bits = sycl::bit_cast<std::uint16_t>(value);
    return convert<To>(sycl::bit_cast<float>(bits << detail::bf16_dropped_bits));
  } else if constexpr (std::is_same_v<To, bfloat16>) {
    const auto bits = detail::round_mantissa<detail::bf16_dropped_bits>(static_cast<float>(value));
    return sycl::bit_cast<bfloat16>(static_cast<std::uint16_t>(bits >> detail::bf16_dropped_bits));
  } else if constexpr (std::is_same_v<From, half> || std::is_same_v<To, half>) {
    return static_cast<To>(static_cast<float>(value));
  } else {
    return static_cast<To>(value);
  }
}

} // namespace pyjm
