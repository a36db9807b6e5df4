// The tile type, over the back end that the build selects.
#pragma once

#include <pyjm/config.hpp>

#if PYJM_PORTABLE
#include <pyjm/backend/portable.hpp>
#else
#include <pyjm/backend/workarounds.hpp>
#endif

// A native tile's size is not known until the driver builds it, so a compiler could misplace a
// member that follows it. That has been tried only with the compiler of pyjm.Kernel.
#if PYJM_CHECKS && (PYJM_PORTABLE || defined(PYJM_DETAIL_LOG))
#define PYJM_DETAIL_TRACKS_TILES 1
#else
#define PYJM_DETAIL_TRACKS_TILES 0
#endif

namespace pyjm {

// Whether the offset overloads are the compiler's own, rather than pyjm's address arithmetic.
inline constexpr bool has_native_offset_overloads = detail::backend::uses_compiler_offset_overloads;

namespace detail {

template <typename Tile, bool = backend::must_stay_a_variable<Tile>> struct tile_holder {
  Tile backend_tile;
};

// DPC++ cannot see through an annotation, so it reads and writes this member wherever the source
// does. The graphics compiler drops the annotation, and then keeps the tile in registers.
template <typename Tile> struct tile_holder<Tile, true> {
  char unused; // an annotation at the start of an object stays, and keeps the object in memory
#ifdef __SYCL_DEVICE_ONLY__
  [[clang::annotate("pyjm-variable")]]
#endif
  Tile backend_tile;
};

} // namespace detail

// A tile that a sub-group holds.
//
// - `Group` is sycl::sub_group.
// - `T` is bfloat16, half, precision::tf32, float, double, int8_t, uint8_t or int32_t.
// - `Rows` and `Cols` are the logical shape: M x K for A, K x N for B, M x N for an accumulator.
//   `pyjm devices --arch ARCH` lists the types and shapes that an architecture has.
// - `Layout` is the layout in memory of an A or a B. An accumulator gets its layout in each call.
//   As in DPC++, generic code may name any other pairing, but cannot load or store it.
template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols,
          layout Layout = layout::dynamic>
struct joint_matrix
    : detail::tile_holder<detail::backend::tile<Group, T, Use, Rows, Cols, Layout>> {
  joint_matrix() = default;
  ~joint_matrix() = default;
  // Native tiles cannot be copied, and what builds on one back end must build on the other.
  joint_matrix(const joint_matrix &) = delete;
  joint_matrix &operator=(const joint_matrix &) = delete;

#if PYJM_DETAIL_TRACKS_TILES
  bool is_set = false; // whether any call has written it
#else
  static constexpr bool is_set = true;
#endif
};

namespace detail {

template <typename Group, typename T, std::size_t Rows, std::size_t Cols>
using accumulator = joint_matrix<Group, T, use::accumulator, Rows, Cols>;

// Code that writes `backend_tile` by itself calls this too.
template <typename... Tiles> PYJM_INLINE void mark_as_set([[maybe_unused]] Tiles &...tiles) {
#if PYJM_DETAIL_TRACKS_TILES
  ((tiles.is_set = true), ...);
#endif
}

template <use Use> using if_operand = std::enable_if_t<Use != use::accumulator, int>;

template <use Use, layout Layout> constexpr void require_layout() {
  static_assert(Use == use::accumulator || Layout != layout::dynamic,
                "to be loaded or stored, an A or a B needs a layout in its type");
}

} // namespace detail
} // namespace pyjm
