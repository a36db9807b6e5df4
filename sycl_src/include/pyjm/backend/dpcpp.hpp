// DPC++'s own joint_matrix, and what it takes to add the offset overloads to it.
#pragma once

#include <pyjm/address.hpp>
#include <pyjm/tile/pointers.hpp>

// With sycl_src/compat on the include path, DPC++'s names are pyjm's. That folder's header then
// gives this one the originals, in namespaces of another name.
#define PYJM_DETAIL_WANTS_ORIGINAL
#include <sycl/ext/oneapi/matrix/matrix-unified.hpp>
#undef PYJM_DETAIL_WANTS_ORIGINAL

namespace pyjm::detail {

namespace dpcpp {

#ifdef PYJM_DETAIL_REPLACES_DPCPP_NAMES
namespace oneapi = sycl::ext::oneapi::experimental::original_matrix;
namespace intel = sycl::ext::intel::experimental::original_matrix;
#else
namespace oneapi = sycl::ext::oneapi::experimental::matrix;
namespace intel = sycl::ext::intel::experimental::matrix;
#endif

template <typename Tile, typename = void> inline constexpr bool has_offset_load = false;
template <typename Tile>
inline constexpr bool
    has_offset_load<Tile, std::void_t<decltype(oneapi::joint_matrix_load(
                              std::declval<sycl::sub_group>(), std::declval<Tile &>(),
                              global_pointer(static_cast<float *>(nullptr)), std::size_t{},
                              std::size_t{}, std::size_t{}, layout::row_major))>> = true;

// Evaluated here, before pyjm has declared any overload of its own.
inline constexpr bool has_offset_overloads =
    has_offset_load<oneapi::joint_matrix<sycl::sub_group, float, use::accumulator, 8, 16>>;

} // namespace dpcpp

template <typename T, sycl::access::address_space Space, sycl::access::decorated Decorated>
PYJM_INLINE auto advance(sycl::multi_ptr<T, Space, Decorated> pointer, std::size_t elements) {
  return pointer + static_cast<std::ptrdiff_t>(elements);
}

// A promise of alignment does not survive an offset; the other annotations do.
template <typename T, typename Properties>
PYJM_INLINE auto advance(sycl::ext::oneapi::experimental::annotated_ptr<T, Properties> pointer,
                         std::size_t elements) {
  namespace syclex = sycl::ext::oneapi::experimental;
  if constexpr (Properties::template has_property<syclex::alignment_key>())
    return syclex::annotated_ptr<T>(pointer.get() + elements);
  else return syclex::annotated_ptr<T, Properties>(pointer.get() + elements);
}

} // namespace pyjm::detail
