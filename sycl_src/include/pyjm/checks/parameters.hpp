// Tells pyjm.Kernel what a kernel takes. The answer is spelt in the mangled names of two empty
// kernels, so it needs no device. pyjm/_kernel/signature.py reads it.
#pragma once

#include <pyjm/tile/types.hpp>

#include <sycl/accessor.hpp>
#include <sycl/ext/oneapi/experimental/work_group_memory.hpp>
#include <sycl/ext/oneapi/kernel_properties/properties.hpp>

#include <utility>

namespace pyjm::detail::parameters {

// Python reads these by their numbers.
enum passing : std::uint8_t {
  by_value = 0,
  const_pointer = 1,
  pointer = 2,
  local = 3,
  local_accessor = 4,
  unsupported = 5,
};
enum category : std::uint8_t {
  opaque = 0,
  boolean = 1,
  signed_integer = 2,
  unsigned_integer = 3,
  real = 4,
  bf16 = 5,
};

template <typename T> constexpr category category_of() {
  if constexpr (std::is_enum_v<T>) return category_of<std::underlying_type_t<T>>();
  else if constexpr (std::is_same_v<T, bool>) return boolean;
  else if constexpr (std::is_integral_v<T>)
    return std::is_signed_v<T> ? signed_integer : unsigned_integer;
  else if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, half>) return real;
  else return std::is_same_v<T, bfloat16> ? bf16 : opaque;
}

// `bytes` is a value's size, an element's, or that of local memory whose type fixes it.
constexpr std::uint64_t code(passing how, category what, std::uint64_t bytes) {
  return bytes << 8 | what << 4 | how;
}

template <typename T> constexpr std::uint64_t pointer_code() {
  using element = std::remove_cv_t<std::remove_all_extents_t<sycl::remove_decoration_t<T>>>;
  constexpr passing how = std::is_const_v<T> ? const_pointer : pointer;
  if constexpr (category_of<element>() == opaque) return code(how, opaque, 0);
  else return code(how, category_of<element>(), sizeof(element));
}

template <typename T>
inline constexpr std::uint64_t code_of =
    code(std::is_trivially_copyable_v<T> ? by_value : unsupported, category_of<T>(), sizeof(T));

template <typename T> inline constexpr std::uint64_t code_of<T *> = pointer_code<T>();

template <typename T, typename Properties>
inline constexpr std::uint64_t
    code_of<sycl::ext::oneapi::experimental::work_group_memory<T, Properties>> =
        code(local, opaque, sizeof(T));

template <typename T, typename Properties>
inline constexpr std::uint64_t
    code_of<sycl::ext::oneapi::experimental::work_group_memory<T[], Properties>> =
        code(local, opaque, 0);

template <typename T, int Dimensions>
inline constexpr std::uint64_t code_of<sycl::local_accessor<T, Dimensions>> =
    code(Dimensions == 1 ? local_accessor : unsupported, opaque, sizeof(T));

template <std::uint64_t Dimensions, typename... Parameters>
std::integer_sequence<std::uint64_t, Dimensions, code_of<Parameters>...>
describe(void (*)(Parameters...));

template <auto *Kernel> struct named {};

} // namespace pyjm::detail::parameters

template <typename Codes>
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::experimental::nd_range_kernel<1>))
void pyjm_detail_parameters(int /*unused*/) {}

template <typename Named>
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::experimental::nd_range_kernel<1>))
void pyjm_detail_name(int /*unused*/) {}

// A macro, since the builtin takes a function's name and no constant that points to it.
#define PYJM_DETAIL_HAS_DIMENSIONS(count, ...)                                                     \
  __builtin_sycl_is_nd_range_kernel((decltype(&__VA_ARGS__))__VA_ARGS__, count)

#define PYJM_DETAIL_DESCRIBE(...)                                                                  \
  using pyjm_detail_named = ::pyjm::detail::parameters::named<&__VA_ARGS__>;                       \
  using pyjm_detail_codes =                                                                        \
      decltype(::pyjm::detail::parameters::describe<                                               \
               PYJM_DETAIL_HAS_DIMENSIONS(1, __VA_ARGS__) +                                        \
               2 * PYJM_DETAIL_HAS_DIMENSIONS(2, __VA_ARGS__) +                                    \
               3 * PYJM_DETAIL_HAS_DIMENSIONS(3, __VA_ARGS__)>(&__VA_ARGS__));
