// Puts each kind of call to the rules. Every function returns whether the call may go ahead.
#pragma once

#include <pyjm/address.hpp>
#include <pyjm/checks/group_call.hpp>
#include <pyjm/rules/access.hpp>
#include <pyjm/tile/joint_matrix.hpp>
#include <pyjm/tile/pointers.hpp>

namespace pyjm::detail::checks {

using sycl::access::address_space;

template <typename Tile> struct tile_traits;
template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout>
struct tile_traits<joint_matrix<Group, T, Use, Rows, Cols, Layout>> {
  static constexpr rules::element type = element_of<T>();

  template <operation Operation, form Used>
  static constexpr signature called{static_cast<int>(Operation),
                                    static_cast<int>(Used),
                                    {static_cast<int>(type)},
                                    static_cast<int>(Use),
                                    Rows,
                                    Cols};

  static constexpr rules::access access_in(layout given, form used) {
    return {type,
            0,
            0,
            static_cast<rules::tile_layout>(given),
            used == form::checked,
            static_cast<rules::tile_use>(Use),
            rules::extent{Rows, Cols}};
  }

  static constexpr layout own_layout = Layout == layout::dynamic ? layout::row_major : Layout;

  template <form Used, layout Given = own_layout>
  static constexpr bool is_available = rules::is_available(config::engine, access_in(Given, Used));
};

// An annotated_ptr always points to global memory.
template <typename Pointer> inline constexpr address_space space_of = address_space::global_space;
template <typename T, address_space Space, sycl::access::decorated Decorated>
inline constexpr address_space space_of<sycl::multi_ptr<T, Space, Decorated>> = Space;

template <typename... Place> inline constexpr form form_of = form::regular;
template <> inline constexpr form form_of<position> = form::offset;
template <> inline constexpr form form_of<window> = form::checked;

template <typename T> PYJM_INLINE std::int64_t word(T value) {
  if constexpr (std::is_pointer_v<T>) return reinterpret_cast<std::int64_t>(value);
  else return static_cast<std::int64_t>(value);
}

// In elements. Only global memory is listed, so any other pointer may rightly be missing.
template <address_space Space>
PYJM_INLINE std::int64_t capacity_at(std::int64_t address, int size) {
  if constexpr (Space == address_space::local_space) return unknown_capacity;
  const std::int64_t bytes = bytes_from(address);
  if (bytes >= 0) return bytes / size;
  return Space == address_space::generic_space ? unknown_capacity : bytes;
}

// 2D block messages never address local memory.
PYJM_INLINE rules::rule_set for_local_memory(rules::rule_set broken) {
  return {broken.bits & ~rules::detail::block_io_warning_bits};
}

// `values` are the fields of `arguments`, in order, as far as the form has them.
template <typename Tile, form Used, address_space Space, typename Group, typename... Values>
PYJM_DETAIL_CHECK bool check_access(Group group, const char *file, int line,
                                    const signature *called, Values... values) {
  using traits = tile_traits<Tile>;
  using optional = std::optional<std::int64_t>;
  group_call call(group, arguments{values...});
  const arguments &first = call.first();
  const auto shared_layout = static_cast<layout>(first.layout);
  call.require_available(shared_layout == layout::col_major
                             ? traits::template is_available<Used, layout::col_major>
                             : shared_layout == traits::own_layout &&
                                   traits::template is_available<Used>);

  const std::int64_t capacity = capacity_at<Space>(first.address, rules::size_of(traits::type));
  rules::access request = traits::access_in(shared_layout, Used);
  request.stride = first.stride;
  request.address = first.address;
  if (Used != form::regular) {
    request.row_index = optional(first.row_index);
    request.col_index = optional(first.col_index);
  }
  if (Used == form::checked) {
    request.height = optional(first.height);
    request.width = optional(first.width);
  }
  if (capacity != unknown_capacity) request.capacity = optional(capacity < 0 ? 0 : capacity);

  const rules::rule_set broken = rules::evaluate_memory(config::engine, request).broken;
  call.add(Space == address_space::local_space ? for_local_memory(broken) : broken);
  // An accumulator that is said to be packed would be moved by rows, past the bounds just checked.
  return call.finish(file, line, called, capacity) &&
         (shared_layout == traits::own_layout || shared_layout == layout::col_major);
}

template <bool Available, typename Group, typename... Values>
PYJM_DETAIL_CHECK bool check_call(Group group, const char *file, int line, const signature *called,
                                  Values... values) {
  group_call call(group, arguments{values...});
  call.require_available(Available);
  return call.finish(file, line, called);
}

// All lanes agree already. Asking them tells the compiler so, and spares the operation its masks.
template <typename Group> PYJM_INLINE bool unanimous(Group group, bool verdict) {
  return sycl::all_of_group(group, verdict);
}

template <operation Operation, typename Group, typename Tile, typename Pointer, typename... Place>
PYJM_INLINE bool inspect_access(call_site site, Group group, const Tile & /*tile*/, Pointer pointer,
                                std::size_t stride, layout given, Place... place) {
  constexpr form used = form_of<Place...>;
  const auto check = [&](auto... rest) PYJM_INLINE_LAMBDA {
    return unanimous(group,
                     check_access<Tile, used, space_of<Pointer>>(
                         group, site.file, site.line,
                         &tile_traits<Tile>::template called<Operation, used>,
                         word(raw_pointer(pointer)), word(stride), word(given), word(rest)...));
  };
  if constexpr (used == form::regular) return check();
  else if constexpr (used == form::offset) return check(place.row..., place.col...);
  else return check(place.row_index..., place.col_index..., place.height..., place.width...);
}

template <typename Ta, typename Tb, typename Tc, typename Td, std::size_t M, std::size_t N,
          std::size_t K, typename Group>
PYJM_INLINE bool inspect_mad(call_site site, Group group) {
  constexpr rules::mad_types types{element_of<Ta>(), element_of<Tb>(), element_of<Tc>(),
                                   element_of<Td>()};
  constexpr bool available = rules::has_mad(config::engine, types, M, N, K);
  static constexpr signature called{static_cast<int>(operation::mad),
                                    0,
                                    {static_cast<int>(types.a), static_cast<int>(types.b),
                                     static_cast<int>(types.c), static_cast<int>(types.d)},
                                    0,
                                    M,
                                    N,
                                    K};
  return unanimous(group, check_call<available>(group, site.file, site.line, &called));
}

template <operation Operation, form Used, typename Tile, typename Group, typename... Values>
PYJM_INLINE bool inspect_tile(call_site site, Group group, Values... values) {
  using traits = tile_traits<Tile>;
  return unanimous(group, check_call<traits::template is_available<Used>>(
                              group, site.file, site.line,
                              &traits::template called<Operation, Used>, word(values)...));
}

// A call on two tiles counts once, and is reported for the one that the profile lacks.
template <operation Operation, typename First, typename Second = First, typename Group>
PYJM_INLINE bool inspect_tiles(call_site site, Group group) {
  constexpr bool has_first = tile_traits<First>::template is_available<form::regular>;
  return inspect_tile<Operation, form::regular, std::conditional_t<has_first, Second, First>>(
      site, group);
}

template <typename Tile, typename Group>
PYJM_INLINE bool inspect_checked_fill(call_site site, Group group, window limits) {
  return inspect_tile<operation::fill, form::checked, Tile>(
      site, group, 0, 0, 0, limits.row_index, limits.col_index, limits.height, limits.width);
}

// The specification's restrictions name loads and stores only, and a prefetch may run past the end.
template <typename Group, typename T>
PYJM_INLINE bool inspect_prefetch(call_site site, Group group, T *pointer, std::size_t stride,
                                  layout given) {
  static constexpr signature called{static_cast<int>(operation::prefetch)};
  return unanimous(group, check_call<true>(group, site.file, site.line, &called, word(pointer),
                                           word(stride), word(given)));
}

} // namespace pyjm::detail::checks
