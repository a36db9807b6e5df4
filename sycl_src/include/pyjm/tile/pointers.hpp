// The two kinds of pointer that the specification takes: multi_ptr and annotated_ptr.
#pragma once

#include <pyjm/tile/types.hpp>

#include <sycl/multi_ptr.hpp>

namespace pyjm {

template <typename T> PYJM_INLINE auto global_pointer(T *pointer) {
  using namespace sycl::access;
  return sycl::address_space_cast<address_space::global_space, decorated::no>(pointer);
}

template <typename T> PYJM_INLINE auto local_pointer(T *pointer) {
  using namespace sycl::access;
  return sycl::address_space_cast<address_space::local_space, decorated::no>(pointer);
}

namespace detail {

template <typename T> PYJM_INLINE T *raw_pointer(T *pointer) {
  return pointer;
}

// Asking for `get()` serves both kinds, and spares the portable back end annotated_ptr's header.
template <typename Pointer>
using pointee_t =
    sycl::remove_decoration_t<std::remove_pointer_t<decltype(std::declval<Pointer>().get())>>;

template <typename Pointer> PYJM_INLINE pointee_t<Pointer> *raw_pointer(Pointer pointer) {
  return pointer.get();
}

template <typename Pointer> inline constexpr bool is_private_pointer = false;
template <typename T, sycl::access::decorated Decorated>
inline constexpr bool
    is_private_pointer<sycl::multi_ptr<T, sycl::access::address_space::private_space, Decorated>> =
        true;

template <typename Pointer> inline constexpr bool may_be_local_pointer = false;
template <typename T, sycl::access::address_space Space, sycl::access::decorated Decorated>
inline constexpr bool may_be_local_pointer<sycl::multi_ptr<T, Space, Decorated>> =
    Space != sycl::access::address_space::global_space;

template <typename T, typename Pointer> constexpr void require_source() {
  static_assert(std::is_same_v<std::remove_const_t<pointee_t<Pointer>>, storage_t<T>>,
                "the pointer's element type must be the tile's (float for tf32)");
  static_assert(!is_private_pointer<Pointer>, "a tile cannot use private memory");
}

template <typename T, typename Pointer> constexpr void require_destination() {
  require_source<T, Pointer>();
  static_assert(!std::is_const_v<pointee_t<Pointer>>, "a store needs a pointer to non-const");
}

} // namespace detail
} // namespace pyjm
