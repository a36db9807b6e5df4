// The type and shape combinations of each engine. Intel's are in the form and the order in which
// the runtime reports them, since programs take the first entry that suits them.
#pragma once

#include <pyjm/rules/elements.hpp>
#include <pyjm/rules/profiles.hpp>

#include <initializer_list>

namespace pyjm::rules {

// One dimension of a combination: exactly `size`, or anything from 1 up to it.
struct dimension {
  int size = 0;
  bool is_maximum = false;

  constexpr bool admits(std::int64_t wanted) const {
    return is_maximum ? wanted >= 1 && wanted <= size : wanted == size;
  }
};

struct mad_shape {
  dimension m, n, k;
};

struct mad_types {
  element a{}, b{}, c{}, d{};
};

struct combination {
  mad_shape shape;
  mad_types types;
};

class combination_table {
public:
  constexpr void add(mad_shape shape, std::initializer_list<mad_types> type_sets) {
    for (const mad_types &types : type_sets) rows_[size_++] = {shape, types};
  }
  constexpr const combination *begin() const { return rows_; }
  constexpr const combination *end() const { return rows_ + size_; }

private:
  static constexpr int capacity = 53; // PVC's, the longest
  combination rows_[capacity]{};
  int size_ = 0;
};

namespace detail {

constexpr dimension up_to(int size) {
  return {size, true};
}

constexpr mad_shape exactly(int m, int n, int k) {
  return {{m}, {n}, {k}};
}

constexpr mad_types into_fp32(element operand) {
  return {operand, operand, element::fp32, element::fp32};
}

constexpr mad_types into_int32(element a, element b) {
  return {a, b, element::int32, element::int32};
}

constexpr void add_integer_pairs(combination_table &table, mad_shape shape) {
  for (const element a : {element::uint8, element::int8})
    for (const element b : {element::uint8, element::int8}) table.add(shape, {into_int32(a, b)});
}

// C and D are each fp32 or the operands' type.
struct accumulator_choices {
  mad_types wide, narrow_c, narrow_d, narrow;

  constexpr explicit accumulator_choices(element type)
      : wide{into_fp32(type)}, narrow_c{type, type, type, element::fp32},
        narrow_d{type, type, element::fp32, type}, narrow{type, type, type, type} {}
};

constexpr combination_table xmx16_combinations() {
  combination_table table;
  add_integer_pairs(table, {up_to(8), {16}, {32}});
  const mad_shape base{up_to(8), {16}, {16}};
  const mad_shape square = exactly(16, 16, 16);
  for (const element type : {element::fp16, element::bf16}) {
    const accumulator_choices with(type);
    if (type == element::fp16) {
      table.add(base, {with.wide, with.narrow_c, with.narrow_d, with.narrow});
      table.add(square, {with.wide, with.narrow_d, with.narrow_c, with.narrow});
    } else {
      table.add(base, {with.narrow, with.narrow_d, with.narrow_c, with.wide});
      table.add(square, {with.wide, with.narrow_c, with.narrow_d, with.narrow});
    }
    for (const int k : {16, 32})
      for (const int m : {1, 32})
        table.add(exactly(m, 64, k), {with.wide, with.narrow_c, with.narrow_d, with.narrow});
  }
  table.add({up_to(8), {16}, {8}}, {into_fp32(element::tf32)});
  return table;
}

constexpr combination_table xmx8_combinations() {
  combination_table table;
  add_integer_pairs(table, {up_to(8), {8}, {32}});
  table.add({up_to(8), {8}, {16}}, {into_fp32(element::fp16), into_fp32(element::bf16)});
  // The specification lists this shape for fp16 too, but the runtime does not report it.
  table.add(exactly(32, 32, 16), {into_fp32(element::bf16)});
  return table;
}

constexpr combination_table amx_combinations(engine unit) {
  combination_table table;
  add_integer_pairs(table, {up_to(16), up_to(16), up_to(64)});
  const mad_shape sixteen_bit{up_to(16), up_to(16), up_to(32)};
  table.add(sixteen_bit, {into_fp32(element::bf16)});
  if (unit >= engine::amx_gnr) table.add(sixteen_bit, {into_fp32(element::fp16)});
  if (unit >= engine::amx_dmr)
    table.add({up_to(16), up_to(16), up_to(16)}, {into_fp32(element::tf32)});
  return table;
}

constexpr combination_table nvidia_combinations(engine unit) {
  combination_table table;
  const accumulator_choices with(element::fp16);
  for (const mad_shape shape : {exactly(16, 16, 16), exactly(8, 32, 16), exactly(32, 8, 16)}) {
    table.add(shape, {with.wide, with.narrow_c, with.narrow_d, with.narrow});
    if (unit >= engine::sm_72)
      for (const element type : {element::int8, element::uint8})
        table.add(shape, {into_int32(type, type)});
    if (unit >= engine::sm_80) table.add(shape, {into_fp32(element::bf16)});
  }
  if (unit >= engine::sm_80) {
    table.add(exactly(16, 16, 8), {into_fp32(element::tf32)});
    table.add(exactly(8, 8, 4), {{element::fp64, element::fp64, element::fp64, element::fp64}});
  }
  return table;
}

} // namespace detail

constexpr combination_table combinations(engine unit) {
  if (unit == engine::xmx16) return detail::xmx16_combinations();
  if (unit == engine::xmx8) return detail::xmx8_combinations();
  if (is_amx(unit)) return detail::amx_combinations(unit);
  if (is_nvidia(unit)) return detail::nvidia_combinations(unit);
  return {};
}

constexpr bool has_mad(engine unit, mad_types types, std::int64_t m, std::int64_t n,
                       std::int64_t k) {
  for (const auto &[shape, listed] : combinations(unit))
    if (listed.a == types.a && listed.b == types.b && listed.c == types.c && listed.d == types.d &&
        shape.m.admits(m) && shape.n.admits(n) && shape.k.admits(k))
      return true;
  return false;
}

constexpr bool takes(const mad_types &types, tile_use use, element type) {
  if (use == tile_use::accumulator) return type == types.c || type == types.d;
  return type == (use == tile_use::a ? types.a : types.b);
}

// Whether some combination has this type in this use, in any shape.
constexpr bool has_type(engine unit, tile_use use, element type) {
  for (const combination &row : combinations(unit))
    if (takes(row.types, use, type)) return true;
  return false;
}

constexpr bool has_tile(engine unit, tile_use use, element type, extent tile) {
  for (const auto &[shape, types] : combinations(unit)) {
    const dimension rows = use == tile_use::b ? shape.k : shape.m;
    const dimension cols = use == tile_use::a ? shape.k : shape.n;
    if (takes(types, use, type) && rows.admits(tile.rows) && cols.admits(tile.cols)) return true;
  }
  return false;
}

// The specification also allows a packed A, but no Intel compiler builds one.
constexpr bool has_layout(engine unit, tile_use use, element type, tile_layout layout) {
  return layout != tile_layout::packed ||
         (use == tile_use::b && elements_per_word(type) > 1 && !is_nvidia(unit));
}

} // namespace pyjm::rules
