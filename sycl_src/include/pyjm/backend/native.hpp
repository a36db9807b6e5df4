// The native back end: every call goes to DPC++'s joint_matrix, and so to XMX or AMX.
#pragma once

#include <pyjm/backend/dpcpp.hpp>
#include <pyjm/backend/keep_type.hpp>
#include <pyjm/rules/combinations.hpp>

#include <sycl/ext/oneapi/experimental/prefetch.hpp>

namespace pyjm::detail::native {

using namespace dpcpp;

inline constexpr bool uses_compiler_offset_overloads = has_offset_overloads;
template <typename Tile> inline constexpr bool must_stay_a_variable = false;

// The CPU's compiler aborts the process on a tile or a form that AMX lacks, so none may reach it.
template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout>
struct tile_for {
  static_assert(!rules::is_amx(config::engine) ||
                    rules::has_tile(config::engine, static_cast<rules::tile_use>(Use),
                                    element_of<T>(), {Rows, Cols}),
                "AMX has no tile of this type and shape: `pyjm devices` lists those it has");
  using type = oneapi::joint_matrix<Group, T, Use, Rows, Cols, Layout>;
};

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout>
using tile = typename tile_for<Group, T, Use, Rows, Cols, Layout>::type;

// Naming `Tile` keeps the assertion silent until a checked form is used.
template <typename Tile> constexpr void require_checked_forms() {
  static_assert(
      std::is_class_v<Tile> && rules::has_block_io(config::engine),
      "checked forms need PVC or a later GPU: use the _fallback forms, or pad the matrix");
}

// Only accumulators, whose layout is dynamic, take it as an argument. `where` is the stride, after
// the indices in the offset form.
template <layout Layout, typename Group, typename Tile, typename Pointer, typename... Where>
PYJM_INLINE void forward_load(Group group, Tile &tile, Pointer source, layout given,
                              Where... where) {
  if constexpr (Layout == layout::dynamic)
    oneapi::joint_matrix_load(group, tile, source, where..., given);
  else oneapi::joint_matrix_load(group, tile, source, where...);
}

template <layout Layout, typename Group, typename Tile, typename Pointer, typename... Where>
PYJM_INLINE void forward_store(Group group, const Tile &tile, Pointer dest, layout given,
                               Where... where) {
  if constexpr (Layout == layout::dynamic)
    oneapi::joint_matrix_store(group, tile, dest, where..., given);
  else intel::joint_matrix_store(group, tile, dest, where...);
}

template <layout Layout, typename Group, typename Tile, typename Pointer>
PYJM_INLINE void load(Group group, Tile &tile, Pointer source, std::size_t stride, layout given) {
  forward_load<Layout>(group, tile, source, given, stride);
}

template <layout Layout, typename Group, typename Tile, typename Pointer>
PYJM_INLINE void store(Group group, const Tile &tile, Pointer dest, std::size_t stride,
                       layout given) {
  forward_store<Layout>(group, tile, dest, given, stride);
}

template <layout Layout, typename Group, typename Tile, typename Pointer>
PYJM_INLINE void load_at(Group group, Tile &tile, Pointer base, std::size_t row_index,
                         std::size_t col_index, std::size_t stride, layout given) {
  if constexpr (has_offset_overloads)
    forward_load<Layout>(group, tile, base, given, row_index, col_index, stride);
  else
    forward_load<Layout>(group, tile,
                         detail::advance(base, tile_offset(row_index, col_index, stride)), given,
                         stride);
}

template <layout Layout, typename Group, typename Tile, typename Pointer>
PYJM_INLINE void store_at(Group group, const Tile &tile, Pointer base, std::size_t row_index,
                          std::size_t col_index, std::size_t stride, layout given) {
  if constexpr (has_offset_overloads)
    forward_store<Layout>(group, tile, base, given, row_index, col_index, stride);
  else
    forward_store<Layout>(group, tile,
                          detail::advance(base, tile_offset(row_index, col_index, stride)), given,
                          stride);
}

template <layout Layout, typename Group, typename Tile, typename Pointer>
PYJM_INLINE void load(Group group, Tile &tile, Pointer base, std::size_t stride, layout given,
                      window limits) {
  require_checked_forms<Tile>();
  const auto [height, width, row, col] = limits;
  if constexpr (Layout == layout::dynamic)
    intel::joint_matrix_load_checked(group, tile, base, stride, given, height, width, row, col);
  else intel::joint_matrix_load_checked(group, tile, base, stride, height, width, row, col);
}

template <layout Layout, typename Group, typename Tile, typename Pointer>
PYJM_INLINE void store(Group group, const Tile &tile, Pointer base, std::size_t stride,
                       layout given, window limits) {
  require_checked_forms<Tile>();
  const auto [height, width, row, col] = limits;
  // DPC++ asks for a non-const accumulator, which it only reads; the specification does not.
  if constexpr (Layout == layout::dynamic)
    intel::joint_matrix_store_checked(group, const_cast<Tile &>(tile), base, stride, given, height,
                                      width, row, col);
  else intel::joint_matrix_store_checked(group, tile, base, stride, height, width, row, col);
}

// The specification makes the cache level optional, but DPC++ does not compile without one.
using default_prefetch_level = decltype(sycl::ext::oneapi::experimental::properties{
    sycl::ext::oneapi::experimental::prefetch_hint_L1});

template <std::size_t Rows, std::size_t Cols, typename Group, typename T,
          typename Properties = default_prefetch_level>
PYJM_INLINE void prefetch(Group group, T *pointer, std::size_t stride, layout given,
                          Properties level = {}) {
  // The graphics compiler takes the element type from the addition that made the pointer, and
  // refuses a kernel argument or a loop variable. Only that compiler knows that this one adds 0.
  constexpr std::size_t more_than_any_sub_group = 1024;
  pointer += group.get_max_local_range()[0] / more_than_any_sub_group;
  oneapi::joint_matrix_prefetch<Rows, Cols>(group, pointer, stride, given, level);
}

template <typename Group, typename Tile, typename Value>
PYJM_INLINE void fill(Group group, Tile &tile, Value value) {
  oneapi::joint_matrix_fill(group, tile, value);
}

template <typename Group, typename Tile, typename Value>
PYJM_INLINE void fill(Group group, Tile &tile, Value value, window limits) {
  require_checked_forms<Tile>();
  intel::joint_matrix_fill_checked(group, tile, value, limits.height, limits.width,
                                   limits.row_index, limits.col_index);
}

// DPC++ reaches an element through a pointer to its tile, and can only follow that pointer into a
// tile that is a variable by itself. For a member of a struct, as ours are, it emits SPIR-V that
// crashes the driver. So the element-wise calls work on such variables, which cost no instruction.
template <typename Tile> PYJM_INLINE void assign(Tile &dest, const Tile &source) {
#if defined(__SYCL_DEVICE_ONLY__) && (defined(__SPIR__) || defined(__SPIRV__))
  dest.spvm = source.spvm;
#else
  dest = source;
#endif
}

template <typename Call, typename... Elements>
PYJM_INLINE void keeping_types(Call &&call, Elements &...elements) {
  ((elements = keep_type(elements)), ...);
  call();
  ((elements = keep_type(elements)), ...);
}

template <typename Group, typename Tile, typename F>
PYJM_INLINE void apply_with_coordinates(Group group, Tile &tile, F &&function) {
  Tile alone;
  assign(alone, tile);
  intel::joint_matrix_apply(group, alone,
                            [&](auto &x, std::size_t row, std::size_t col) PYJM_INLINE_LAMBDA {
                              keeping_types([&]() PYJM_INLINE_LAMBDA { function(x, row, col); }, x);
                            });
  assign(tile, alone);
}

template <typename Group, typename Tile, typename F>
PYJM_INLINE void apply(Group group, Tile &tile, F &&function) {
  Tile alone;
  assign(alone, tile);
  oneapi::joint_matrix_apply(group, alone, [&](auto &x) PYJM_INLINE_LAMBDA {
    keeping_types([&]() PYJM_INLINE_LAMBDA { function(x); }, x);
  });
  assign(tile, alone);
}

template <typename Group, typename First, typename Second, typename F>
PYJM_INLINE void apply(Group group, First &first, Second &second, F &&function) {
  First first_alone;
  Second second_alone;
  assign(first_alone, first);
  assign(second_alone, second);
  oneapi::joint_matrix_apply(group, first_alone, second_alone,
                             [&](auto &x, auto &y) PYJM_INLINE_LAMBDA {
                               keeping_types([&]() PYJM_INLINE_LAMBDA { function(x, y); }, x, y);
                             });
  assign(first, first_alone);
  assign(second, second_alone);
}

template <typename Group, typename Source, typename Dest>
PYJM_INLINE void copy(Group group, const Source &source, Dest &dest) {
  Source source_alone;
  Dest dest_alone;
  assign(source_alone, source);
  oneapi::joint_matrix_copy(group, source_alone, dest_alone);
  assign(dest, dest_alone);
}

template <std::size_t M, std::size_t N, std::size_t K, typename Group, typename D, typename A,
          typename B, typename C>
PYJM_INLINE void mad(Group group, D &d, const A &a, const B &b, const C &c) {
  oneapi::joint_matrix_mad(group, d, a, b, c);
}

PYJM_INLINE float round_to_tf32(float value) {
  return oneapi::round_to_tf32(value);
}

} // namespace pyjm::detail::native
