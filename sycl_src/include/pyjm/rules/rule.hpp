// The rules by name, and sets of them.
#pragma once

#include <cstdint>

namespace pyjm::rules {

enum class rule : std::uint8_t {
  // Errors: the specification forbids it, or it cannot give a right result.
  combination,
  stride_multiple,
  stride_max,
  stride_min,
  unit_stride,
  base_alignment,
  column_alignment,
  width_multiple,
  bounds,
  sub_group_size,
  divergent_arguments,
  // Warnings: the hardware's documents or its compiler suggest trouble.
  row_alignment,
  pitch_multiple,
  narrow_surface,
  tall_surface,
  clipping,
  checked_base_alignment,
  single_row_alignment,
};

inline constexpr int rule_count = static_cast<int>(rule::single_row_alignment) + 1;

constexpr bool is_error(rule which) {
  return which < rule::row_alignment;
}

constexpr const char *name_of(rule which) {
  switch (which) {
  case rule::combination: return "combination";
  case rule::stride_multiple: return "stride-multiple";
  case rule::stride_max: return "stride-max";
  case rule::stride_min: return "stride-min";
  case rule::unit_stride: return "unit-stride";
  case rule::base_alignment: return "base-alignment";
  case rule::column_alignment: return "column-alignment";
  case rule::width_multiple: return "width-multiple";
  case rule::bounds: return "bounds";
  case rule::sub_group_size: return "sub-group-size";
  case rule::divergent_arguments: return "divergent-arguments";
  case rule::row_alignment: return "row-alignment";
  case rule::pitch_multiple: return "pitch-multiple";
  case rule::narrow_surface: return "narrow-surface";
  case rule::tall_surface: return "tall-surface";
  case rule::clipping: return "clipping";
  case rule::checked_base_alignment: return "checked-base-alignment";
  case rule::single_row_alignment: return "single-row-alignment";
  }
  return "";
}

struct rule_set {
  std::uint32_t bits = 0;

  constexpr void add(rule which, bool condition = true) {
    bits |= static_cast<std::uint32_t>(condition) << static_cast<int>(which);
  }
  constexpr bool has(rule which) const { return ((bits >> static_cast<int>(which)) & 1U) != 0; }
  constexpr bool empty() const { return bits == 0; }
  constexpr bool has_error() const {
    return (bits & ((1U << static_cast<int>(rule::row_alignment)) - 1)) != 0;
  }
};

struct verdict {
  rule_set broken;
  rule_set unchecked; // they apply, but an input was missing

  constexpr bool ok() const { return !broken.has_error(); }

  constexpr void judge(rule which, bool decidable, bool holds) {
    broken.add(which, decidable && !holds);
    unchecked.add(which, !decidable);
  }
};

} // namespace pyjm::rules
