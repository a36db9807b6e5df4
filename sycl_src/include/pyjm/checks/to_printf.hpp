// Violations are printed by the device, in a program that pyjm's tools do not run. Nothing lists
// its allocations, so bounds are known only as far as a call's own arguments give them.
#pragma once

#include <pyjm/checks/claim.hpp>
#include <pyjm/checks/printed.hpp>
#include <pyjm/rules/access.hpp>

#include <sycl/ext/oneapi/experimental/builtins.hpp>

namespace pyjm::detail::checks {

using sycl::ext::oneapi::experimental::printf;

PYJM_INLINE std::uint64_t *reported_keys() {
  return pyjm_detail_printed_keys.get();
}

template <typename Group> PYJM_INLINE void count_operation(Group /*group*/) {}

constexpr const char *name_of(operation called) {
  switch (called) {
  case operation::load: return "load";
  case operation::store: return "store";
  case operation::fill: return "fill";
  case operation::mad: return "mad";
  case operation::apply: return "apply";
  case operation::copy: return "copy";
  default: return "prefetch";
  }
}

// What to change, and the number that completes the sentence. The full messages are in
// pyjm/_rules/wording.py, but no Python runs here. A rule needs no advice of its own.
struct advice {
  const char *text;
  std::int64_t number;
};

constexpr advice advice_for(rules::rule which, const signature &call, const violation &what) {
  using namespace rules;
  const auto type = static_cast<element>(call.types[0]);
  const int size = size_of(type);
  const std::int64_t line = surface_alignment_bytes;
  const std::int64_t tile_row =
      to_storage({call.rows, call.cols}, static_cast<tile_layout>(what.first.layout), type).cols;
  switch (which) {
  case rule::combination:
    return {
        "take the types, shape and layout from matrix_combinations; the usual sub-group size is",
        default_sub_group_size(config::engine)};
  case rule::stride_max: return {"keep the stride at or below", max_stride_bytes / size};
  case rule::stride_min:
    return {"make the stride at least",
            call.form == static_cast<int>(form::checked) ? what.first.width : tile_row};
  case rule::base_alignment:
    return {"make the address a multiple of", required_base_alignment(config::engine, type)};
  case rule::column_alignment: return {"make col_index a multiple of", elements_per_word(type)};
  case rule::row_alignment: return {"make row_index a multiple of", elements_per_word(type)};
  case rule::width_multiple: return {"make width a multiple of", elements_per_word(type)};
  case rule::bounds: return {"keep height and width positive, and indices from 0 to", max_index};
  case rule::sub_group_size:
    return {"fill every sub-group, and use the size", default_sub_group_size(config::engine)};
  case rule::divergent_arguments:
    return {"make the call with equal arguments in all lanes, which number", what.lanes};
  case rule::narrow_surface:
    return {"make the stride and width at least", min_surface_width_bytes / size};
  case rule::tall_surface: return {"keep the height at or below", max_surface_height};
  case rule::checked_height_multiple:
    return {"pad the matrix until its height is a multiple of", elements_per_word(type)};
  case rule::row_overrun:
    return {"use the checked form, or keep col_index at or below", what.first.stride - tile_row};
  case rule::compiler_gap:
    return {"use a shape, layout and form that pyjm's table of gaps lacks, at sub-group size",
            what.lanes};
  case rule::unset_tile:
    return {"first fill or load the call's input tile number",
            1 + __builtin_ctzll(what.known.unset_tiles)};
  case rule::checked_base_alignment:
  case rule::single_row_alignment: return {"make the address a multiple of", line};
  case rule::stride_multiple:
  case rule::pitch_multiple:
  case rule::clipping:
    return {"pad the stride to a multiple of", preferred_stride_multiple(config::engine) / size};
  default: return {"for advice, give `pyjm check` this call, whose stride is", what.first.stride};
  }
}

PYJM_INLINE void report(std::uint64_t key, const char *file, const signature &call,
                        const violation &what) {
  if (try_claim(reported_keys(), key) == claim::lost) return;
  const arguments &given = what.first;
#pragma nounroll
  for (int index = 0; index < rules::rule_count; ++index) {
    const auto which = static_cast<rules::rule>(index);
    if (!rules::rule_set{static_cast<std::uint32_t>(what.rules)}.has(which)) continue;
    const advice fix = advice_for(which, call, what);
    // One call, or the lines of different work-groups would mix.
    printf("%s:%ld: %s: joint_matrix_%s%s breaks a rule of " PYJM_DETAIL_TEXT(
               PYJM_ARCH) " [%s]\n"
                          "  tile %ldx%ld, address 0x%lx, stride %ld, row_index %ld, col_index "
                          "%ld, height %ld, "
                          "width %ld, in lane %ld of %ld\n"
                          "  fix: %s %ld\n",
           file, what.line, rules::is_error(which) ? "error" : "warning",
           name_of(static_cast<operation>(call.operation)),
           call.form == static_cast<int>(form::checked) ? "_checked" : "", rules::name_of(which),
           call.rows, call.cols, given.address, given.stride, given.row_index, given.col_index,
           given.height, given.width, what.lane, what.lanes_calling, fix.text, fix.number);
  }
}

} // namespace pyjm::detail::checks
