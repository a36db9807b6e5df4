// Which tiles and products an engine has. The table that answers is in profiles.hpp.
#pragma once

#include <pyjm/rules/elements.hpp>
#include <pyjm/rules/mad_shape.hpp>
#include <pyjm/rules/profiles.hpp>

#include <initializer_list>
#include <iterator>

namespace pyjm::rules {

class combination_table {
public:
  constexpr void add(mad_shape shape, std::initializer_list<mad_types> type_sets) {
    for (const mad_types &types : type_sets) rows_[size_++] = {shape, types};
  }
  constexpr const combination *begin() const { return rows_; }
  constexpr const combination *end() const { return rows_ + size_; }

private:
  combination rows_[std::size(detail::combination_rows)]{}; // no engine can have more
  int size_ = 0;
};

constexpr combination_table combinations(engine unit) {
  combination_table table;
  for (const detail::combination_row &row : detail::combination_rows)
    if (row.engines.has(unit)) table.add(row.shape, {row.types});
  return table;
}

constexpr bool has_mad(engine unit, mad_types types, std::int64_t m, std::int64_t n,
                       std::int64_t k) {
  for (const auto &[engines, shape, listed] : detail::combination_rows) {
    if (!engines.has(unit)) continue;
    const bool same_types =
        listed.a == types.a && listed.b == types.b && listed.c == types.c && listed.d == types.d;
    if (same_types && shape.m.admits(m) && shape.n.admits(n) && shape.k.admits(k)) return true;
  }
  return false;
}

constexpr bool takes(const mad_types &types, tile_use use, element type) {
  if (use == tile_use::accumulator) return type == types.c || type == types.d;
  return type == (use == tile_use::a ? types.a : types.b);
}

// Whether some combination has this type in this use, in any shape.
constexpr bool has_type(engine unit, tile_use use, element type) {
  for (const detail::combination_row &row : detail::combination_rows)
    if (row.engines.has(unit) && takes(row.types, use, type)) return true;
  return false;
}

constexpr bool has_tile(engine unit, tile_use use, element type, extent tile) {
  for (const auto &[engines, shape, types] : detail::combination_rows) {
    if (!engines.has(unit) || !takes(types, use, type)) continue;
    const dimension rows = use == tile_use::b ? shape.k : shape.m;
    const dimension cols = use == tile_use::a ? shape.k : shape.n;
    if (rows.admits(tile.rows) && cols.admits(tile.cols)) return true;
  }
  return false;
}

// The specification also allows a packed A, but no Intel compiler builds one.
constexpr bool has_layout(engine unit, tile_use use, element type, tile_layout layout) {
  return layout != tile_layout::packed ||
         (use == tile_use::b && elements_per_word(type) > 1 && !is_nvidia(unit));
}

} // namespace pyjm::rules
