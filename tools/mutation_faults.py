"""The faults that tools/mutation.py plants. Each replaces one piece of text in one header."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Fault:
    name: str
    header: str
    old: str  # occurs once, whatever its line breaks
    new: str
    suspects: str  # a glob for the IDs of the cases to try first; it only saves time
    folder: str = "include/pyjm"  # the header's, under sycl_src
    backend: str = "portable"  # a native fault is tried on its suspects alone

    def path(self, sycl_src: Path) -> Path:
        return sycl_src / self.folder / self.header


def _in(header: str, *faults: tuple[str, str, str, str]) -> list[Fault]:
    return [Fault(name, header, old, new, suspects) for name, old, new, suspects in faults]


_ACC = "accumulator.fp32.8x16.row_major"
_OFFSET = "return row_index * stride + col_index;"
_STORE = "if (inside) base[offset] = tile.values[slot];"
_LOAD = "tile.values[slot] = inside ? base[offset] : convert<value>(0);"
_MAX = "call.stride <= max_stride_bytes / size_of(call.type)"
_RULES = "restrictions.header.*"

# fmt: off
FAULTS = [
    *_in(
        "address.hpp",
        ("indices-swapped", _OFFSET, "return col_index * stride + row_index;",
         f"load.{_ACC}.offset.*"),
        ("offset-in-32-bits", _OFFSET, "return std::uint32_t(row_index * stride + col_index);",
         "load.b.int8.*.offset.global.sg16.past_4g"),
        ("stride-in-24-bits", _OFFSET, "return row_index * (stride & 0xFFFFFF) + col_index;",
         "load.b.int8.*.stride_max"),
        ("row-index-in-16-bits", _OFFSET, "return std::uint16_t(row_index) * stride + col_index;",
         f"load.{_ACC}.*.row_past_64k"),
        ("col-index-in-16-bits", _OFFSET, "return row_index * stride + std::uint16_t(col_index);",
         f"store.{_ACC}.*.column_past_64k"),
        ("height-inclusive", "in_tile.row < height", "in_tile.row <= height",
         f"load.{_ACC}.checked.*"),
        ("width-inclusive", "in_tile.col < width", "in_tile.col <= width",
         f"store.{_ACC}.checked.*"),
        ("window-ignores-col-index", "col_index + in_tile.col < width", "in_tile.col < width",
         f"load.{_ACC}.checked.*"),
    ),
    *_in(
        "rules/elements.hpp",
        ("col-major-as-row-major", "return {col, row};", "return {row, col};",
         "load.a.bf16.*.col_major.regular.*"),
        ("packing-off-by-one", "+ row % per_word}", "+ (row + 1) % per_word}",
         "load.b.int8.*.packed.*"),
        ("packing-always-by-two", "per_word = elements_per_word(type);", "per_word = 2;",
         "load.b.int8.*.packed.*"),
    ),
    *_in(
        "backend/portable/memory.hpp",
        ("stride-as-bytes", "limits.col_index + at.col, stride)",
         "limits.col_index + at.col, stride / sizeof(storage_t<typename Tile::element_type>))",
         f"load.{_ACC}.regular.*"),
        ("stride-rounded-to-16-bytes", "limits.col_index + at.col, stride)",
         "limits.col_index + at.col, stride & -(16 / sizeof(Tile::values[0])))",
         f"load.{_ACC}.regular.*"),
        ("base-rounded-to-16-bytes", "const value *base = raw_pointer(source);",
         "const value *base = raw_pointer(source);"
         "base -= reinterpret_cast<std::uintptr_t>(base) % 16 / sizeof(value);",
         f"load.{_ACC}.regular.*"),
        ("load-clipped-at-the-stride", _LOAD,
         "const auto x = reinterpret_cast<std::uintptr_t>(base) % 64 / sizeof(value);"
         "const bool kept = !std::is_same_v<Window, everywhere> || x + offset % stride < stride;"
         "tile.values[slot] = inside && kept ? base[offset] : convert<value>(0);",
         "clipping.load.accumulator.*"),
        ("store-one-element-too-wide", _STORE,
         "if (inside && offset % stride % 16 == 15) base[offset + 1] = tile.values[slot];" + _STORE,
         f"store.{_ACC}.regular.*"),
        ("store-from-empty-slots", "held.exists && limits.contains(at)", "limits.contains(at)",
         "store.accumulator.fp32.7x16.*.sg32.*"),
        ("checked-store-writes-zeros", _STORE,
         "base[offset] = inside ? tile.values[slot] : std::decay_t<decltype(*base)>{};",
         f"store.{_ACC}.checked.*"),
        ("checked-load-keeps-old-values", _LOAD, "if (inside) tile.values[slot] = base[offset];",
         f"load.{_ACC}.checked.*"),
        ("window-in-logical-coordinates", "limits.contains(at))",
         "limits.contains({held.row, held.col}))", "load.b.int8.*.packed.checked.*"),
        ("accumulator-layout-ignored", "given == layout::col_major", "given == layout::dynamic",
         "store.accumulator.fp32.*.col_major.regular.*"),
        ("rows-swapped-in-load-and-store", "(held.row, held.col); move",
         "(Tile::cell_rows == 4 ? held.row ^ 4 : held.row, held.col); move",
         "load.b.int8.*.packed.*"),
    ),
    *_in(
        "ops/load.hpp",
        ("operand-load-swaps-indices",
         "load_at<Layout>(group, tile.backend_tile, base, row_index, col_index,",
         "load_at<Layout>(group, tile.backend_tile, base, col_index, row_index,",
         "load.a.bf16.*.row_major.offset.*"),
    ),
    *_in(
        "ops/store.hpp",
        ("operand-store-drops-col-index",
         "store_at<Layout>(group, tile.backend_tile, base, row_index, col_index,",
         "store_at<Layout>(group, tile.backend_tile, base, row_index, 0,",
         "store.a.bf16.*.row_major.offset.*"),
    ),
    *_in(
        "ops/fallback.hpp",
        ("fallback-store-unchecked", "if (inside) dest(row, col) = staged;",
         "dest(row, col) = staged;", "fallback.store.*"),
    ),
    *_in(
        "backend/portable/mad.hpp",
        ("c-dropped", "sums[slot] = wide_slot(c, slot);", "sums[slot] = 0;", "mad.int8_int8*"),
        ("last-k-dropped", "k < K; ++k", "k + 1 < K; ++k", "mad.int8_int8*"),
        ("integers-saturate",
         "static_cast<Wide>(static_cast<std::uint32_t>(a * b) + static_cast<std::uint32_t>(sum))",
         "__builtin_elementwise_add_sat(a * b, sum)", "mad.int8_int8*"),
        ("product-in-16-bits", "static_cast<std::uint32_t>(a * b)",
         "static_cast<std::uint32_t>(static_cast<std::int16_t>(a * b))", "mad.uint8_uint8*"),
        ("sums-in-fp16", "a * b + sum",
         "convert<float>(convert<half>(a * b + sum))", "mad.bf16_bf16_fp32_fp32*"),
        ("zero-factors-skipped", "a * b + sum",
         "a == 0 ? sum : a * b + sum", "mad.bf16_bf16_fp32_fp32*"),
        ("wide-sub-group-takes-last-row", "row == own.row ? value : found.a", "value",
         "mad.*.sg32.*"),
    ),
    *_in(
        "backend/portable/exchange.hpp",
        ("uint8-sign-extended",
         "return convert<wide_t<typename Tile::element_type>>(tile.values[slot]);",
         "using T = typename Tile::element_type;"
         "using as = std::conditional_t<sizeof(storage_t<T>) == 1, std::int8_t, storage_t<T>>;"
         "return convert<wide_t<T>>(static_cast<as>(tile.values[slot]));", "mad.uint8_int8*"),
        ("gather-misses-last-slot", "slot <= last;", "slot < last;", "mad.*.sg32.*"),
    ),
    *_in(
        "backend/portable/ownership.hpp",
        ("slots-rounded-down", "divide_up(cells, lane_count) * cell_size",
         "cells / lane_count * cell_size", "load.accumulator.fp32.7x16.*.sg32.*"),
    ),
    *_in(
        "backend/portable/elementwise.hpp",
        ("coordinates-swapped", "function(tile.values[slot], held.row, held.col)",
         "function(tile.values[slot], held.col, held.row)", "apply.coordinates.accumulator.*"),
        ("apply-on-empty-slots", "if (held.exists) function(tile.values[slot], held",
         "function(tile.values[slot], held", "apply.coordinates.*.sg32"),
        ("apply-twice", "{ function(value); }", "{ function(value); function(value); }",
         "apply.one.accumulator.*"),
        ("second-tile-not-written", "function(first.values[slot], second.values[slot]);",
         "{ auto y = second.values[slot]; function(first.values[slot], y); }",
         "apply.two.accumulator.*"),
        ("checked-fill-transposed", "limits.contains({held.row, held.col})",
         "limits.contains({held.col, held.row})", "fill.checked.accumulator.*"),
        ("fill-loses-sign-of-zero", "{ tile.values[slot] = value; }",
         "{ tile.values[slot] = convert<double>(value) == 0 ? convert<Value>(0) : value; }",
         "fill.regular.accumulator.*"),
        ("copy-through-an-integer", "convert<value>(source.values[slot])",
         "convert<value>(convert<std::int32_t>(source.values[slot]))", "copy.same.accumulator.*"),
    ),
    *_in(
        "tile/convert.hpp",
        ("ties-away-from-zero", "+ ((bits >> Dropped) & 1))", "+ 1)", "tf32.*"),
        ("nan-rounded-to-infinity", "is_nan ? bits | quiet :", "is_nan ? bits :", "tf32.*"),
        ("bf16-truncated", "detail::round_mantissa<detail::bf16_dropped_bits>(",
         "sycl::bit_cast<std::uint32_t>(", "copy.type.*.rounding"),
        ("tf32-loses-a-bit", "tf32_dropped_bits = 13", "tf32_dropped_bits = 14", "mad.tf32*"),
    ),
    *_in(
        "rules/access.hpp",
        ("stride-max-exclusive", _MAX, _MAX.replace("<=", "<"), _RULES),
        ("stride-max-in-elements", _MAX, "call.stride <= max_stride_bytes", _RULES),
        ("stride-bytes-overflow", _MAX,
         "std::uint64_t(call.stride) * size_of(call.type) <= max_stride_bytes", _RULES),
        ("stride-multiple-of-4", " stride_multiple_bytes = 8;", " stride_multiple_bytes = 4;",
         _RULES),
        ("stride-multiple-in-elements", "(count) * size_of(type) % modulus", "(count) % modulus",
         _RULES),
        ("dense-stride-refused", "call.stride >= row_length", "call.stride > row_length", _RULES),
        ("base-aligned-to-2", "base_alignment_bytes = 4;", "base_alignment_bytes = 2;", _RULES),
        ("column-rule-reads-the-row", "call.col_index.value_or(0) % step",
         "call.row_index.value_or(0) % step", _RULES),
        ("width-rule-reads-the-height", "call.width.value_or(0) % step",
         "call.height.value_or(0) % step", _RULES),
    ),
    *_in(
        "rules/mad_shape.hpp",
        ("largest-m-refused", "wanted <= size", "wanted < size", "combinations.header"),
    ),
    *_in(
        "scan.hpp",
        ("scan-stored-by-global-id", "slot = row * table.slots_per_row + local_id;",
         "slot = item.get_global_linear_id();", "scan.over.sub_group.plus.*.2d.*"),
        ("scan-rows-as-long-as-the-group", "row * table.slots_per_row + local_id;",
         "row * group.get_local_linear_range() + local_id;", "scan.over.sub_group.plus.*.2d.*"),
        ("lane-from-the-linear-id", "local_id = group.get_local_linear_id();",
         "local_id = item.get_local_linear_id() % table.slots_per_row;",
         "scan.over.sub_group.plus.*.2d.*"),
        ("work-groups-share-rows", "item.get_group_linear_id() * table.rows_per_work_group",
         "item.get_group(0) * table.rows_per_work_group", "scan.over.work_group.plus.*"),
        ("exclusive-scan-drops-init", "(group, value, init..., op)", "(group, value, op)",
         "scan.over.sub_group.plus.*"),
        ("joint-scan-always-inclusive",
         "joint_exclusive_scan(group, first, last, result, init..., op)",
         "joint_inclusive_scan(group, first, last, result, op, init...)", "scan.joint.*"),
    ),
]
# fmt: on
