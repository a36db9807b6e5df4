// Puts each kind of call to the rules. Every function returns whether the call may go ahead.
#pragma once

#include <pyjm/address.hpp>
#include <pyjm/checks/group_call.hpp>
#include <pyjm/checks/memory.hpp>
#include <pyjm/rules/access.hpp>
#include <pyjm/rules/gaps.hpp>
#include <pyjm/tile/joint_matrix.hpp>
#include <pyjm/tile/pointers.hpp>

namespace pyjm::detail::checks {

using rules::detail::call_kind;

// The bitwise or of the sub-group sizes at which the profile's compiler cannot build a call.
constexpr std::uint32_t gap_sizes_of(rules::detail::compiled_call call) {
  std::uint32_t sizes = 0;
  for (call.sub_group_size = 8; call.sub_group_size <= 32; call.sub_group_size *= 2)
    if (rules::detail::is_gap(config::engine, call)) sizes |= call.sub_group_size;
  return sizes;
}

constexpr call_kind kind_of(operation called) {
  switch (called) {
  case operation::load: return call_kind::load;
  case operation::store: return call_kind::store;
  case operation::fill: return call_kind::fill;
  default: return call_kind::apply;
  }
}

// With its workarounds, pyjm makes a checked fill of a plain one.
#if defined(PYJM_WORKAROUNDS) && !PYJM_WORKAROUNDS
inline constexpr bool compiles_checked_fill = true;
#else
inline constexpr bool compiles_checked_fill = false;
#endif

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

  template <call_kind Kind, form Used, layout Given = layout::row_major>
  static constexpr std::uint32_t gap_sizes = gap_sizes_of(
      {Kind, Used == form::checked && (Kind != call_kind::fill || compiles_checked_fill), type,
       static_cast<rules::tile_use>(Use), static_cast<rules::tile_layout>(Given), Rows, Cols});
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

// A bit for each tile that nothing has written yet, from the lowest on.
template <typename... Tiles> PYJM_INLINE std::uint32_t unset_among(const Tiles &...tiles) {
  std::uint32_t bits = 0;
  [[maybe_unused]] int position = 0;
  ((bits |= static_cast<std::uint32_t>(!tiles.is_set) << position++), ...);
  return bits;
}

// Drops the findings about a call's arguments that its place in memory makes pointless.
PYJM_INLINE rules::rule_set given_place(rules::rule_set broken, const placement &found) {
  // 2D block messages never address local memory.
  if (found.allocation == in_local_memory) broken.bits &= ~rules::detail::block_io_warning_bits;
  if (found.broken.has(rule::bounds)) broken.bits &= ~only(rule::row_overrun).bits;
  return broken;
}

// `values` are the fields of `arguments`, in order, as far as the form has them.
template <operation Operation, typename Tile, form Used, address_space Space, typename Group,
          typename... Values>
PYJM_DETAIL_ACCESS_CHECK bool check_access(Group group, const char *file, int line,
                                           std::uint32_t unset_tiles, Values... values) {
  constexpr bool is_store = Operation == operation::store;
  constexpr call_kind kind = kind_of(Operation);
  using traits = tile_traits<Tile>;
  using optional = std::optional<std::int64_t>;
  group_call call(group, arguments{values...});
  const arguments &first = call.first();
  const auto shared_layout = static_cast<layout>(first.layout);
  if (shared_layout == layout::col_major)
    call.require_available(traits::template is_available<Used, layout::col_major>,
                           traits::template gap_sizes<kind, Used, layout::col_major>);
  else
    call.require_available(shared_layout == traits::own_layout &&
                               traits::template is_available<Used>,
                           traits::template gap_sizes<kind, Used, traits::own_layout>);
  if (is_store) call.require_set(unset_tiles);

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

  const rules::rule_set broken = rules::evaluate_memory(config::engine, request).broken;
  // Memory is searched by all lanes together.
  const placement found =
      call.is_whole() ? place_tile<Space>(group, footprint_of(request, is_store), broken, line)
                      : unplaced<Space>;
  call.add(given_place(broken, found));
  call.add(found);
  count_operation(group);
  // An accumulator that is said to be packed would be moved by rows, past the bounds just checked.
  return call.finish(file, line, &traits::template called<Operation, Used>) &&
         (shared_layout == traits::own_layout || shared_layout == layout::col_major);
}

// The copy between a fallback form's matrix and its scratch. The tile's own access to the scratch
// is checked, and counted, like any other.
template <operation Operation, typename Tile, layout Layout, std::size_t ScratchBytes,
          typename Group, typename... Values>
PYJM_DETAIL_ACCESS_CHECK bool check_exchange(Group group, const char *file, int line,
                                             std::uint64_t scratch, Values... values) {
  using traits = tile_traits<Tile>;
  constexpr rules::access tile = traits::access_in(Layout, form::fallback);
  constexpr rules::extent stored = rules::to_storage(*tile.shape, tile.layout, tile.type);
  group_call call(group, arguments{values...});
  if (call.is_whole()) {
    const placement staging = place_scratch(group, scratch, ScratchBytes);
    call.add(staging.is_nowhere()
                 ? staging
                 : place_elements(group, call.first(), stored, rules::size_of(tile.type)));
  }
  const bool is_safe = call.finish(file, line, &traits::template called<Operation, form::fallback>);
  if (!is_safe) count_operation(group);
  return is_safe;
}

template <bool Available, std::uint32_t GapSizes, typename Group, typename... Values>
PYJM_DETAIL_CHECK bool check_call(Group group, const char *file, int line, const signature *called,
                                  std::uint32_t unset_tiles, Values... values) {
  group_call call(group, arguments{values...});
  call.require_available(Available, GapSizes);
  call.require_set(unset_tiles);
  count_operation(group);
  return call.finish(file, line, called);
}

// All lanes agree already. Asking them tells the compiler so, and spares the operation its masks.
template <typename Group> PYJM_INLINE bool unanimous(Group group, bool verdict) {
  return sycl::all_of_group(group, verdict);
}

template <operation Operation, typename Group, typename Tile, typename Pointer, typename... Place>
PYJM_INLINE bool inspect_access(call_site site, Group group, const Tile &tile, Pointer pointer,
                                std::size_t stride, layout given, Place... place) {
  constexpr form used = form_of<Place...>;
  const auto check = [&](auto... rest) PYJM_INLINE_LAMBDA {
    return unanimous(group,
                     check_access<Operation, Tile, used, space_of<Pointer>>(
                         group, site.file, site.line,
                         Operation == operation::store ? unset_among(tile) : 0,
                         word(raw_pointer(pointer)), word(stride), word(given), word(rest)...));
  };
  if constexpr (used == form::regular) return check();
  else if constexpr (used == form::offset) return check(place.row..., place.col...);
  else return check(place.row_index..., place.col_index..., place.height..., place.width...);
}

template <operation Operation, layout Layout, typename Group, typename Tile, typename T,
          typename Scratch>
PYJM_INLINE bool inspect_exchange(call_site site, Group group, const Tile & /*tile*/,
                                  matrix_view<T> view, window limits, const Scratch &scratch) {
  return unanimous(group, check_exchange<Operation, Tile, Layout, sizeof(Scratch)>(
                              group, site.file, site.line, word(&scratch), word(view.base),
                              view.row_stride, word(Layout), word(limits.row_index),
                              word(limits.col_index), word(limits.height), word(limits.width),
                              view.col_stride));
}

template <typename Ta, typename Tb, typename Tc, typename Td, std::size_t M, std::size_t N,
          std::size_t K, typename Group>
PYJM_INLINE bool inspect_mad(call_site site, Group group, std::uint32_t unset_tiles) {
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
  constexpr std::uint32_t gap_sizes =
      gap_sizes_of({call_kind::mad, false, types.a, {}, {}, M, N, K});
  return unanimous(
      group, check_call<available, gap_sizes>(group, site.file, site.line, &called, unset_tiles));
}

template <operation Operation, call_kind Kind, form Used, typename Tile, typename Group,
          typename... Values>
PYJM_INLINE bool inspect_tile(call_site site, Group group, std::uint32_t unset_tiles,
                              Values... values) {
  using traits = tile_traits<Tile>;
  return unanimous(
      group,
      check_call<traits::template is_available<Used>, traits::template gap_sizes<Kind, Used>>(
          group, site.file, site.line, &traits::template called<Operation, Used>, unset_tiles,
          word(values)...));
}

// A call on two tiles counts once, and is reported for the one that the profile lacks.
template <operation Operation, bool WithCoordinates, typename First, typename Second = First,
          typename Group>
PYJM_INLINE bool inspect_tiles(call_site site, Group group, std::uint32_t unset_tiles = 0) {
  constexpr call_kind kind = WithCoordinates ? call_kind::apply_coordinates : kind_of(Operation);
  constexpr bool has_first = tile_traits<First>::template is_available<form::regular>;
  return inspect_tile<Operation, kind, form::regular, std::conditional_t<has_first, Second, First>>(
      site, group, unset_tiles);
}

template <typename Tile, typename Group>
PYJM_INLINE bool inspect_checked_fill(call_site site, Group group, window limits) {
  return inspect_tile<operation::fill, call_kind::fill, form::checked, Tile>(
      site, group, 0, 0, 0, 0, limits.row_index, limits.col_index, limits.height, limits.width);
}

// A prefetch takes a pointer to any type, of which only the size matters.
constexpr rules::element element_of_size(std::size_t bytes) {
  using rules::element;
  if (bytes <= 2) return bytes == 1 ? element::int8 : element::bf16;
  return bytes <= 4 ? element::fp32 : element::fp64;
}

// The specification's restrictions name loads and stores only, and a prefetch may run past the end.
template <std::size_t Rows, std::size_t Cols, typename Group, typename T>
PYJM_INLINE bool inspect_prefetch(call_site site, Group group, T *pointer, std::size_t stride,
                                  layout given) {
  constexpr rules::element type =
      element_of_size(sizeof(std::conditional_t<std::is_void_v<T>, char, T>));
  static constexpr signature called{
      static_cast<int>(operation::prefetch), 0, {static_cast<int>(type)}, 0, Rows, Cols};
  constexpr std::uint32_t gap_sizes =
      gap_sizes_of({call_kind::prefetch, false, type, {}, {}, Rows, Cols});
  return unanimous(group, check_call<true, gap_sizes>(group, site.file, site.line, &called, 0,
                                                      word(pointer), word(stride), word(given)));
}

} // namespace pyjm::detail::checks
