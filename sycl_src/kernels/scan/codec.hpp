// The type in which a scan combines its elements, and the conversions to it and back.
#pragma once

#include <entry.hpp>
#include <pyjm/tile/convert.hpp>

#include <sycl/functional.hpp>
#include <sycl/known_identity.hpp>

#include <limits>

namespace pyjm::kernels {

// `T` is the array's element type, and `Op` is one of SYCL's function objects.
template <typename T, typename Op> class scan_codec {
  static constexpr bool is_minimum = std::is_same_v<Op, sycl::minimum<>>;
  static constexpr bool compares = is_minimum || std::is_same_v<Op, sycl::maximum<>>;
  static constexpr bool is_real = !std::is_integral_v<T>;

  using real = std::conditional_t<sizeof(T) == 8, double, float>;
  using signed_word = std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>;
  using unsigned_word = std::make_unsigned_t<signed_word>;
  // Reals are compared as integers, so that a NaN can win every comparison, as it does in NumPy.
  // SYCL's minimum and maximum would drop it.
  using compared = std::conditional_t<std::is_unsigned_v<T>, unsigned_word, signed_word>;
  // Sums and products of integers are unsigned, so that they wrap.
  using computed = std::conditional_t<is_real, real, unsigned_word>;

public:
  using type = std::conditional_t<compares, compared, computed>;
  static constexpr type identity = sycl::known_identity_v<Op, type>;

  static PYJM_INLINE type encode(const T &element) {
    if constexpr (std::is_same_v<T, bool>) {
      // NumPy takes any byte but 0 as true, and C++ only 1.
      return reinterpret_cast<const std::uint8_t &>(element) != 0;
    } else if constexpr (is_real && compares) {
      const auto wide = convert<real>(element);
      if (__builtin_isnan(wide)) return is_minimum ? lowest : highest;
      return reverse_negatives(sycl::bit_cast<signed_word>(wide));
    } else {
      return convert<type>(element);
    }
  }

  static PYJM_INLINE T decode(type value) {
    if constexpr (is_real && compares)
      return convert<T>(sycl::bit_cast<real>(reverse_negatives(value)));
    else return convert<T>(value);
  }

private:
  static constexpr signed_word lowest = std::numeric_limits<signed_word>::min();
  static constexpr signed_word highest = std::numeric_limits<signed_word>::max();

  // The bits of positive reals are in the order of their values. Negative ones run backwards.
  static PYJM_INLINE signed_word reverse_negatives(signed_word bits) {
    return bits < 0 ? bits ^ highest : bits;
  }
};

} // namespace pyjm::kernels
