// The specification's vocabulary, and how its element types map to storage and to the rules.
#pragma once

#include <pyjm/config.hpp>
#include <pyjm/rules/elements.hpp>

#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/ext/oneapi/matrix/matrix-unified-utils.hpp>
#include <sycl/half_type.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace pyjm {

// DPC++'s own types, so that code may mix the two namespaces.
using sycl::half;
using sycl::ext::oneapi::bfloat16;
using sycl::ext::oneapi::experimental::matrix::layout;
using sycl::ext::oneapi::experimental::matrix::use;
namespace precision = sycl::ext::oneapi::experimental::matrix::precision;

// The type in memory of a tile's elements.
template <typename T>
using storage_t = std::conditional_t<std::is_same_v<T, precision::tf32>, float, T>;

namespace detail {

template <typename Ours, typename Theirs> constexpr bool same_value(Ours ours, Theirs theirs) {
  return static_cast<int>(ours) == static_cast<int>(theirs);
}

static_assert(same_value(rules::tile_use::a, use::a) && same_value(rules::tile_use::b, use::b) &&
                  same_value(rules::tile_use::accumulator, use::accumulator),
              "pyjm casts this compiler's `use` to rules::tile_use, so their values must agree");
static_assert(
    same_value(rules::tile_layout::row_major, layout::row_major) &&
        same_value(rules::tile_layout::col_major, layout::col_major) &&
        same_value(rules::tile_layout::packed, layout::ext_intel_packed),
    "pyjm casts this compiler's `layout` to rules::tile_layout, so their values must agree");

template <typename T> constexpr rules::element element_of() {
  using rules::element;
  if constexpr (std::is_same_v<T, precision::tf32>) return element::tf32;
  // DPC++'s matrix_params knows bf16 only as the unsigned short that holds its bits.
  else if constexpr (std::is_same_v<T, bfloat16> || std::is_same_v<T, std::uint16_t>)
    return element::bf16;
  else if constexpr (std::is_same_v<T, half>) return element::fp16;
  else if constexpr (std::is_same_v<T, float>) return element::fp32;
  else if constexpr (std::is_same_v<T, double>) return element::fp64;
  else if constexpr (std::is_integral_v<T> && sizeof(T) == 1)
    return std::is_signed_v<T> ? element::int8 : element::uint8;
  else {
    static_assert(std::is_same_v<T, std::int32_t>,
                  "a tile holds bfloat16, half, precision::tf32, float, double, int8_t, uint8_t "
                  "or int32_t");
    return element::int32;
  }
}

template <typename T> inline constexpr int per_word = rules::elements_per_word(element_of<T>());

} // namespace detail
} // namespace pyjm
