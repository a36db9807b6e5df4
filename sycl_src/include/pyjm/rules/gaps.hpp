// tools/gaps_header.py writes this file from pyjm/_hardware/gaps.toml.
//
// The calls that the specifications promise, and that Intel's compilers do not build.
#pragma once

#include <pyjm/rules/profiles.hpp>

namespace pyjm::rules::detail {

enum class call_kind : std::uint8_t { load, store, fill, mad, apply, apply_coordinates, prefetch };

// For a mad, `type` is that of A, and `rows`, `cols` and `depth` are M, N and K.
struct compiled_call {
  call_kind kind{};
  bool checked = false;
  element type{};
  tile_use use{};
  tile_layout layout{};
  std::int64_t rows = 0, cols = 0, depth = 0;
  int sub_group_size = 0;

  constexpr bool has_shape(std::int64_t m, std::int64_t n, std::int64_t k = 0) const {
    return rows == m && cols == n && depth == k;
  }
};

template <typename T, typename... Choices> constexpr bool is_any(T value, Choices... choices) {
  return ((value == choices) || ...);
}

// clang-format off
constexpr bool is_gap(engine unit, const compiled_call &call) {
  // checked store to column-major memory
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::store) &&
      call.checked &&
      is_any(call.layout, tile_layout::col_major))
    return true;
  // checked load of 3, 5, 6 or 7 rows
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::load) &&
      call.checked &&
      is_any(call.rows, 3, 5, 6, 7))
    return true;
  // checked store of 3, 5, 6 or 7 rows
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::store) &&
      call.checked &&
      is_any(call.rows, 3, 5, 6, 7))
    return true;
  // checked store of a row-major 8- or 16-bit B
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::store) &&
      call.checked &&
      is_any(call.use, tile_use::b) &&
      is_any(call.layout, tile_layout::row_major) &&
      !is_any(call.type, element::tf32))
    return true;
  // column-major load or store, except of an 8- or 16-bit A with 8 rows, an 8- or 16-bit B with 16
  // columns, or a 32-bit accumulator up to 8×16
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::load, call_kind::store) &&
      is_any(call.layout, tile_layout::col_major) &&
      is_any(call.type, element::tf32))
    return true;
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::load, call_kind::store) &&
      is_any(call.layout, tile_layout::col_major) &&
      is_any(call.cols, 64))
    return true;
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::load, call_kind::store) &&
      is_any(call.layout, tile_layout::col_major) &&
      is_any(call.use, tile_use::a) &&
      !is_any(call.rows, 8))
    return true;
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::load, call_kind::store) &&
      is_any(call.layout, tile_layout::col_major) &&
      is_any(call.use, tile_use::accumulator) &&
      is_any(call.type, element::bf16, element::fp16))
    return true;
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::load, call_kind::store) &&
      is_any(call.layout, tile_layout::col_major) &&
      is_any(call.use, tile_use::accumulator) &&
      is_any(call.rows, 16))
    return true;
  // load or store of a tf32 A with fewer than 8 rows
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::load, call_kind::store) &&
      is_any(call.type, element::tf32) &&
      is_any(call.use, tile_use::a) &&
      !is_any(call.rows, 8))
    return true;
  // store of a 16-bit accumulator with 2 to 7 rows
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::store) &&
      is_any(call.type, element::bf16, element::fp16) &&
      is_any(call.use, tile_use::accumulator) &&
      is_any(call.rows, 2, 3, 4, 5, 6, 7))
    return true;
  // checked fill that gives a work-item 3, 5, 6 or 7 rows
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::fill) &&
      call.checked &&
      is_any(call.sub_group_size, 16) &&
      !is_any(call.type, element::tf32) &&
      is_any(call.rows, 3, 5, 6, 7))
    return true;
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::fill) &&
      call.checked &&
      is_any(call.sub_group_size, 16) &&
      is_any(call.type, element::tf32) &&
      is_any(call.rows, 5, 6))
    return true;
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::fill) &&
      call.checked &&
      is_any(call.sub_group_size, 32) &&
      !is_any(call.type, element::tf32) &&
      is_any(call.rows, 5, 6))
    return true;
  // apply with coordinates, except on an 8-bit A 8×32 or B 32×16, a 16-bit A 8×16 or 16×16, a
  // 16-bit B 16×16, or a 32-bit accumulator 8×16 or 16×16
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::apply_coordinates) &&
      is_any(call.type, element::tf32))
    return true;
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::apply_coordinates) &&
      is_any(call.cols, 64))
    return true;
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::apply_coordinates) &&
      !is_any(call.use, tile_use::b) &&
      !is_any(call.rows, 8, 16))
    return true;
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::apply_coordinates) &&
      is_any(call.use, tile_use::accumulator) &&
      is_any(call.type, element::bf16, element::fp16))
    return true;
  // prefetch of other than 1, 2, 4, 8, 16 or 32 rows
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::prefetch) &&
      !is_any(call.rows, 1, 2, 4, 8, 16, 32))
    return true;
  // prefetch of other than 8, 16, 32 or 64 columns
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::prefetch) &&
      !is_any(call.cols, 8, 16, 32, 64))
    return true;
  // prefetch of more than 64 bytes a row
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::prefetch) &&
      is_any(call.type, element::bf16, element::fp16) &&
      is_any(call.cols, 64))
    return true;
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::prefetch) &&
      is_any(call.type, element::tf32, element::fp32, element::int32) &&
      is_any(call.cols, 32, 64))
    return true;
  // at sub-group size 32, load or store of a 16-bit accumulator other than 1×16
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::load, call_kind::store) &&
      is_any(call.sub_group_size, 32) &&
      is_any(call.use, tile_use::accumulator) &&
      is_any(call.type, element::bf16, element::fp16) &&
      !call.has_shape(1, 16))
    return true;
  // at sub-group size 32, load or store of a tile that only shapes beyond 8×16×K have, except the
  // store of a 16×16 tile
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::load, call_kind::store) &&
      is_any(call.sub_group_size, 32) &&
      is_any(call.cols, 64))
    return true;
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::load, call_kind::store) &&
      is_any(call.sub_group_size, 32) &&
      is_any(call.use, tile_use::a) &&
      is_any(call.type, element::bf16, element::fp16) &&
      (call.has_shape(1, 32) || call.has_shape(32, 16) || call.has_shape(32, 32)))
    return true;
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::load) &&
      is_any(call.sub_group_size, 32) &&
      !is_any(call.use, tile_use::b) &&
      is_any(call.rows, 16))
    return true;
  // at sub-group size 32, a 16×16×16 or 1×64×16 mad: the compiler reports success, and drops the
  // kernel's code
  if (is_any(unit, engine::xmx16) &&
      is_any(call.kind, call_kind::mad) &&
      is_any(call.sub_group_size, 32) &&
      (call.has_shape(16, 16, 16) || call.has_shape(1, 64, 16)))
    return true;
  // column-major load or store of an A, or of a tile with 32 columns
  if (is_any(unit, engine::xmx8) &&
      is_any(call.kind, call_kind::load, call_kind::store) &&
      is_any(call.layout, tile_layout::col_major) &&
      is_any(call.use, tile_use::a))
    return true;
  if (is_any(unit, engine::xmx8) &&
      is_any(call.kind, call_kind::load, call_kind::store) &&
      is_any(call.layout, tile_layout::col_major) &&
      is_any(call.cols, 32))
    return true;
  // store of a row-major 8-bit B
  if (is_any(unit, engine::xmx8) &&
      is_any(call.kind, call_kind::store) &&
      is_any(call.use, tile_use::b) &&
      is_any(call.type, element::int8, element::uint8) &&
      is_any(call.layout, tile_layout::row_major))
    return true;
  // apply with coordinates, except on the tiles of 8×8×16 and 8×8×32
  if (is_any(unit, engine::xmx8) &&
      is_any(call.kind, call_kind::apply_coordinates) &&
      !is_any(call.use, tile_use::b) &&
      !is_any(call.rows, 8))
    return true;
  if (is_any(unit, engine::xmx8) &&
      is_any(call.kind, call_kind::apply_coordinates) &&
      is_any(call.use, tile_use::b) &&
      is_any(call.cols, 32))
    return true;
  // prefetch
  if (is_any(unit, engine::xmx8) &&
      is_any(call.kind, call_kind::prefetch))
    return true;
  // column-major store of an A or a B
  if (is_any(unit, engine::amx_spr, engine::amx_gnr, engine::amx_dmr) &&
      is_any(call.kind, call_kind::store) &&
      is_any(call.layout, tile_layout::col_major) &&
      is_any(call.use, tile_use::a, tile_use::b))
    return true;
  // column-major load or store of an int32 accumulator
  if (is_any(unit, engine::amx_spr, engine::amx_gnr, engine::amx_dmr) &&
      is_any(call.kind, call_kind::load, call_kind::store) &&
      is_any(call.layout, tile_layout::col_major) &&
      is_any(call.type, element::int32))
    return true;
  // store of a row-major 8-bit B
  if (is_any(unit, engine::amx_spr, engine::amx_gnr, engine::amx_dmr) &&
      is_any(call.kind, call_kind::store) &&
      is_any(call.use, tile_use::b) &&
      is_any(call.type, element::int8, element::uint8) &&
      is_any(call.layout, tile_layout::row_major))
    return true;
  // apply or copy on a 1×1 tile of integers or bf16
  if (is_any(unit, engine::amx_spr, engine::amx_gnr, engine::amx_dmr) &&
      is_any(call.kind, call_kind::apply, call_kind::apply_coordinates) &&
      call.has_shape(1, 1) &&
      !is_any(call.type, element::fp16, element::fp32, element::tf32))
    return true;
  return false;
}
// clang-format on

} // namespace pyjm::rules::detail
