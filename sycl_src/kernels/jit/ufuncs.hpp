// NumPy's functions of one element, where C++ has none with the same meaning.
//
// A kernel computes with few types. A `float` also holds a 16-bit real, and is rounded after each
// operation. In a tile, an `int32_t` also holds a narrower integer, and is wrapped.
#pragma once

#include <jit/faults.hpp>
#include <pyjm/tile/convert.hpp>

#include <sycl/builtins.hpp>

#include <limits>
#include <type_traits>

namespace pyjm::jit {

template <typename T> inline constexpr T infinity = std::numeric_limits<T>::infinity();
template <typename T> inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

template <typename T> using if_real = std::enable_if_t<std::is_floating_point_v<T>, T>;

template <typename T> PYJM_INLINE float round_to(float x) {
  return convert<float>(convert<T>(x));
}

// Python refuses to divide one of its own floats by zero.
PYJM_INLINE double nonzero(double divisor, int line = __builtin_LINE()) {
  require(divisor != 0, fault::zero_division, line);
  return divisor;
}

// Nor do its `math` functions and `**` make an infinity or a NaN of finite numbers.
PYJM_INLINE double in_domain(double result, double x, double y = 0, int line = __builtin_LINE()) {
  const bool makes_nan = sycl::isnan(result) && !sycl::isnan(x) && !sycl::isnan(y);
  const bool makes_infinity = sycl::isinf(result) && sycl::isfinite(x) && sycl::isfinite(y);
  require(!makes_nan && !makes_infinity, fault::math_domain, line);
  return result;
}

namespace np {

template <typename T> constexpr int32_t wrap(int32_t x) {
  return static_cast<T>(x);
}

// C++ leaves the cast of a real that does not fit undefined.
template <typename T> PYJM_INLINE int32_t saturate(float x) {
  using limits = std::numeric_limits<T>;
  if (sycl::isnan(x)) return 0;
  if (x <= static_cast<float>(limits::min())) return limits::min();
  return x >= static_cast<float>(limits::max()) ? limits::max() : static_cast<int32_t>(x);
}

// clang-format off
constexpr std::uint32_t bits_of(int32_t x) { return static_cast<std::uint32_t>(x); }
constexpr int32_t from_bits(std::uint32_t bits) { return static_cast<int32_t>(bits); }
constexpr int32_t add(int32_t a, int32_t b) { return from_bits(bits_of(a) + bits_of(b)); }
constexpr int32_t subtract(int32_t a, int32_t b) { return from_bits(bits_of(a) - bits_of(b)); }
constexpr int32_t multiply(int32_t a, int32_t b) { return from_bits(bits_of(a) * bits_of(b)); }
constexpr int32_t negative(int32_t x) { return subtract(0, x); }
constexpr int32_t square(int32_t x) { return multiply(x, x); }
constexpr int32_t absolute(int32_t x) { return x < 0 ? negative(x) : x; }
constexpr int32_t sign(int32_t x) { return static_cast<int32_t>(x > 0) - static_cast<int32_t>(x < 0); }
constexpr int32_t minimum(int32_t a, int32_t b) { return a < b ? a : b; }
constexpr int32_t maximum(int32_t a, int32_t b) { return a > b ? a : b; }
// clang-format on

constexpr int32_t left_shift(int32_t x, int32_t count) {
  return bits_of(count) < 32 ? from_bits(bits_of(x) << count) : 0;
}

constexpr int32_t right_shift(int32_t x, int32_t count) {
  return x >> (bits_of(count) < 32 ? count : 31);
}

// NumPy's integer division by zero gives 0.
constexpr int32_t floor_divide(int32_t a, int32_t b) {
  if (b == 0 || b == -1) return multiply(a, b);
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

constexpr int32_t remainder(int32_t a, int32_t b) {
  return b == 0 ? 0 : subtract(a, multiply(floor_divide(a, b), b));
}

template <typename T> PYJM_INLINE if_real<T> square(T x) {
  return x * x;
}

template <typename T> PYJM_INLINE if_real<T> sign(T x) {
  if (x == 0) return 0;
  return sycl::isnan(x) ? x : sycl::copysign(T{1}, x);
}

// These two pass a NaN on, where SYCL's fmin and fmax drop it.
template <typename T> PYJM_INLINE if_real<T> minimum(T a, T b) {
  return a < b || sycl::isnan(a) ? a : b;
}

template <typename T> PYJM_INLINE if_real<T> maximum(T a, T b) {
  return a > b || sycl::isnan(a) ? a : b;
}

template <typename T> PYJM_INLINE if_real<T> remainder(T a, T b) {
  const T rest = sycl::fmod(a, b);
  if (rest == 0) return sycl::copysign(T{0}, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

// It agrees with `remainder`, which floor(a / b) does not: 1 // 0.1 is 9.
template <typename T> PYJM_INLINE if_real<T> floor_divide(T a, T b) {
  if (b == 0) return a / b;
  const T rest = sycl::fmod(a, b);
  const T whole = sycl::rint((a - rest) / b) - (rest != 0 && (rest < 0) != (b < 0) ? 1 : 0);
  return whole == 0 ? sycl::copysign(T{0}, a / b) : whole;
}

} // namespace np
} // namespace pyjm::jit
