#!/usr/bin/env python
"""Writes <pyjm/rules/gaps.hpp> from gaps.toml. With --check, exits 1 if it is out of date."""

import sys
import textwrap
from pathlib import Path

from gaps_page import write_or_check

from pyjm._hardware.gaps import Gap, Pattern, all_gaps
from pyjm._hardware.profiles import PROFILES

HEADER = Path(__file__).resolve().parent.parent / "sycl_src/include/pyjm/rules/gaps.hpp"
OPENING = """\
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
constexpr bool is_gap(engine unit, const compiled_call &call) {"""
CLOSING = """\
  return false;
}
// clang-format on

} // namespace pyjm::rules::detail
"""
# For each field of a pattern: the member of compiled_call, and what precedes each of its values.
MEMBERS = {
    "kind": ("kind", "call_kind::"),
    "element": ("type", "element::"),
    "use": ("use", "tile_use::"),
    "layout": ("layout", "tile_layout::"),
    "rows": ("rows", ""),
    "cols": ("cols", ""),
    "sub_group_size": ("sub_group_size", ""),
}


def test_of(key: str, values: list[str | int]) -> str:
    field = key.removeprefix("not_")
    if field == "shape":
        shapes = (f"call.has_shape({str(value).replace('x', ', ')})" for value in values)
        test = f"({' || '.join(shapes)})" if len(values) > 1 else next(shapes)
    elif (field, values) == ("form", ["checked"]):
        test = "call.checked"
    elif field in MEMBERS:
        member, prefix = MEMBERS[field]
        test = f"is_any(call.{member}, {', '.join(f'{prefix}{value}' for value in values)})"
    else:
        sys.exit(f"gaps.toml has {key} = {values}, which the device cannot test. Extend this tool.")
    return test if field == key else f"!{test}"


def engines_of(gap: Gap) -> list[str]:
    if profiles := set(gap.archs) & set(PROFILES):
        sys.exit(f"gaps.toml names {', '.join(profiles)}, but a device knows only its engine.")
    named = (each.engine for each in PROFILES.values() if {each.engine, each.family} & {*gap.archs})
    return [f"engine::{engine}" for engine in dict.fromkeys(named)]


def statement(gap: Gap, pattern: Pattern) -> str:
    tests = [f"is_any(unit, {', '.join(engines_of(gap))})"]
    tests += [test_of(key, values) for key, values in pattern.items()]
    return "  if (" + " &&\n      ".join(tests) + ")\n    return true;"


def header() -> str:
    lines = [OPENING]
    for gap in all_gaps():
        lines += textwrap.wrap(gap.what, 100, initial_indent="  // ", subsequent_indent="  // ")
        lines += [statement(gap, pattern) for pattern in gap.patterns]
    return "\n".join([*lines, CLOSING])


if __name__ == "__main__":
    sys.exit(write_or_check(HEADER, header(), __doc__))
