// The types that an operand can have, under the disassembler's names.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace pyjm::simulator {

// `v` and `uv` are immediates that hold eight 4-bit integers, and `vf` holds four 8-bit reals.
enum class type : std::uint8_t { ub, b, uw, w, ud, d, uq, q, uv, v, hf, bf, tf32, f, df, vf };

constexpr int size_of(type t) {
  switch (t) {
  case type::ub:
  case type::b: return 1;
  case type::uw:
  case type::w:
  case type::uv:
  case type::v:
  case type::hf:
  case type::bf: return 2;
  case type::uq:
  case type::q:
  case type::df: return 8;
  default: return 4;
  }
}

constexpr bool is_real(type t) {
  return t == type::hf || t == type::bf || t == type::tf32 || t == type::f || t == type::df ||
         t == type::vf;
}

constexpr bool is_signed(type t) {
  return t == type::b || t == type::w || t == type::d || t == type::q || t == type::v;
}

template <typename T> T load(const void *place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <typename T> void store(void *place, T value) {
  std::memcpy(place, &value, sizeof value);
}

template <typename To, typename From> To bit_cast(From value) {
  static_assert(sizeof(To) == sizeof(From));
  return load<To>(&value);
}

// The low bits of `value`, read as integer type `t`.
constexpr std::int64_t truncate_to(type t, std::uint64_t value) {
  const int unused = 64 - 8 * size_of(t);
  if (is_signed(t)) return static_cast<std::int64_t>(value << unused) >> unused;
  return static_cast<std::int64_t>(value << unused >> unused);
}

inline float half_to_float(std::uint16_t bits) {
  const std::uint32_t sign = (bits & 0x8000U) << 16;
  const std::uint32_t rest = (bits & 0x7fffU) << 13;
  if ((bits & 0x7c00) == 0x7c00) return bit_cast<float>(sign | 0x7f800000U | rest);
  return bit_cast<float>(sign | rest) * 0x1p112F; // the difference of the exponents' biases
}

// The value of real type `t` that these bits hold. A double holds every one exactly.
inline double real_from_bits(type t, std::uint64_t bits) {
  switch (t) {
  case type::hf: return half_to_float(bits);
  case type::bf: return bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
  case type::tf32: return bit_cast<float>(static_cast<std::uint32_t>(bits & ~0x1fffULL));
  case type::f: return bit_cast<float>(static_cast<std::uint32_t>(bits));
  default: return bit_cast<double>(bits);
  }
}

// Rounds, in the host's current mode, to an IEEE format that the host has no type for.
inline std::uint64_t encode_real(double value, int exponent_bits, int fraction_bits) {
  const std::uint64_t sign = std::uint64_t{std::signbit(value)} << (exponent_bits + fraction_bits);
  const std::uint64_t infinity = ((1ULL << exponent_bits) - 1) << fraction_bits;
  if (std::isnan(value)) return sign | infinity | 1ULL << (fraction_bits - 1);
  if (std::isinf(value)) return sign | infinity;
  if (value == 0) return sign;
  const int lowest_exponent = 2 - (1 << (exponent_bits - 1));
  const int exponent = std::max(std::ilogb(value), lowest_exponent);
  const double units = std::fabs(std::nearbyint(std::ldexp(value, fraction_bits - exponent)));
  // The leading one of `units` carries into the exponent, and so does a rounding that overflows.
  const std::uint64_t bits =
      (static_cast<std::uint64_t>(exponent - lowest_exponent) << fraction_bits) +
      static_cast<std::uint64_t>(units);
  if (bits < infinity) return sign | bits;
  const bool rounds_away_from_zero = std::nearbyint(std::copysign(0.75, value)) != 0;
  return sign | (rounds_away_from_zero ? infinity : infinity - 1);
}

inline std::uint64_t bits_of_real(type t, double value) {
  switch (t) {
  case type::hf: return encode_real(value, 5, 10);
  case type::bf: return encode_real(value, 8, 7);
  case type::tf32: // this conversion flushes denormals
    return encode_real(std::fabs(value) < std::numeric_limits<float>::min() ? value * 0 : value, 8,
                       10)
           << 13;
  case type::f: return bit_cast<std::uint32_t>(static_cast<float>(value));
  default: return bit_cast<std::uint64_t>(value);
  }
}

} // namespace pyjm::simulator
