"""The faults that tools/mutation.py plants for the virtual PVC to show."""

from mutation_faults import Fault


def _in(folder: str, header: str, *faults: tuple[str, str, str, str]) -> list[Fault]:
    return [
        Fault(name, header, old, new, suspects, folder, "native")
        for name, old, new, suspects in faults
    ]


_ACC = "accumulator.fp32.8x16.row_major"
_AT = "detail::advance(base, tile_offset(row_index, col_index, stride))"

# fmt: off
BACK_END_FAULTS = [
    *_in(
        "include/pyjm", "backend/native.hpp",
        ("native-load-ignores-layout", "source, where..., given);",
         "source, where..., layout::row_major);",
         "load.accumulator.fp32.8x16.col_major.regular.*"),
        ("native-store-ignores-layout", "dest, where..., given);",
         "dest, where..., layout::row_major);",
         "store.accumulator.fp32.8x16.col_major.regular.*"),
        ("native-load-stride-in-24-bits", "tile, source, given, stride);",
         "tile, source, given, stride & 0xFFFFFF);", "load.b.int8.32x16.packed.regular.*"),
        ("native-store-stride-halved", "tile, dest, given, stride);",
         "tile, dest, given, stride / 2);", "store.a.bf16.8x16.row_major.regular.*"),
        ("native-load-swaps-indices", f"forward_load<Layout>(group, tile, {_AT}",
         "forward_load<Layout>(group, tile, "
         "detail::advance(base, tile_offset(col_index, row_index, stride))",
         f"load.{_ACC}.offset.global.sg16.*"),
        ("native-store-drops-col-index", f"forward_store<Layout>(group, tile, {_AT}",
         "forward_store<Layout>(group, tile, "
         "detail::advance(base, tile_offset(row_index, 0, stride))",
         f"store.{_ACC}.offset.global.sg16.*"),
        ("checked-load-swaps-extents", "stride, given, height, width, row, col); else "
         "intel::joint_matrix_load_checked", "stride, given, width, height, row, col); else "
         "intel::joint_matrix_load_checked", f"load.{_ACC}.checked.*"),
        ("checked-load-ends-at-stride", "load_checked(group, tile, base, stride, height, width,",
         "load_checked(group, tile, base, stride, height, stride,",
         "load.a.bf16.8x16.row_major.checked.*"),
        ("checked-store-one-row-more", "const_cast<Tile &>(tile), base, stride, given, height,",
         "const_cast<Tile &>(tile), base, stride, given, height + 1,", f"store.{_ACC}.checked.*"),
        ("checked-store-swaps-indices",
         "store_checked(group, tile, base, stride, height, width, row, col)",
         "store_checked(group, tile, base, stride, height, width, col, row)",
         "store.a.bf16.8x16.row_major.checked.*"),
        ("native-fill-adds-zero", "oneapi::joint_matrix_fill(group, tile, value);",
         "oneapi::joint_matrix_fill(group, tile, Value(value + Value(0)));",
         f"fill.regular.{_ACC}.*"),
        ("checked-fill-swaps-extents", "limits.height, limits.width,",
         "limits.width, limits.height,", f"fill.checked.{_ACC}.*"),
        ("native-coordinates-swapped", "function(x, row, col);", "function(x, col, row);",
         f"apply.coordinates.{_ACC}.*"),
        ("native-apply-not-written", "{ function(x); }, x); }); assign(tile, alone);",
         "{ function(x); }, x); });", f"apply.one.{_ACC}.*"),
        ("native-second-tile-not-written", "assign(second, second_alone);", "",
         f"apply.two.{_ACC}.sg16"),
        ("native-copy-not-written", "assign(dest, dest_alone);", "", f"copy.same.{_ACC}.*"),
        ("native-mad-adds-to-d", "joint_matrix_mad(group, d, a, b, c)",
         "joint_matrix_mad(group, d, a, b, d)", "mad.int8_int8_int32_int32.8x16x32.*"),
        ("native-tf32-not-rounded", "return oneapi::round_to_tf32(value);", "return value;",
         "tf32.round.*"),
    ),
    *_in(
        "include/pyjm", "backend/dpcpp.hpp",
        ("native-offset-in-32-bits", "static_cast<std::ptrdiff_t>(elements)",
         "static_cast<std::uint32_t>(elements)",
         "load.b.int8.32x16.packed.offset.global.sg16.past_4g"),
    ),
    *_in(
        "include/pyjm", "backend/keep_type.hpp",
        ("kept-float-loses-sign", "return __spirv_ocl_copysign(value, value);",
         "return __spirv_ocl_copysign(value, 1.0F);", f"apply.one.{_ACC}.*"),
    ),
]

# Their suspects are names in mutation_products.py.
MATMUL_FAULTS = [
    *_in(
        "kernels", "matmul/direct.hpp",
        ("a-read-past-its-depth", "round_up(at.depth, per_word)},", "round_up(at.depth, line)},",
         "direct.row_major"),
        ("a-loses-its-last-word", "round_up(at.depth, per_word)},",
         "static_cast<std::size_t>(at.depth / per_word * per_word)},", "direct.bytes"),
        ("b-read-past-its-depth", "b_end_ = in_b(at.depth, cols);",
         "b_end_ = in_b(at.depth + 1, cols);", "direct.row_major"),
        ("ragged-b-lead-forgotten", "b_lead_ = lead;", "", "direct.ragged"),
        ("ragged-b-not-aligned", "b_.base -= lead; b_lead_ = lead;", "", "direct.ragged"),
        ("ragged-b-too-narrow", "if (b_end_.col < line) b_end_.col = line;", "",
         "direct.narrow_tf32"),
        ("ragged-a-too-narrow", "if (a_end_.col < line) a_end_.col = line;", "",
         "direct.odd_depths"),
        ("ragged-b-read-to-the-longest-depth", "b_end_ = in_b(at.depth, cols);",
         "b_end_ = in_b(p.depth, cols);", "direct.even_depths"),
        ("operands-truncated-to-tf32", "if constexpr (Types::rounds_to_tf32)",
         "if constexpr (false)", "direct.tf32"),
        ("tiles-stored-over-each-other", "row + tile_row, col + tile_col);",
         "row + tile_row, col);", "direct.packed"),
        ("dropped-block-not-written",
         "result.write_mask_value(row, col, registers::rows, registers::cols);", "{}",
         "direct.packed"),
    ),
    *_in(
        "kernels", "matmul/direct_result.hpp",
        ("one-row-of-scales-for-a-tile", "scale += scales_.row_stride;", "", "direct.packed"),
    ),
    *_in(
        "kernels", "matmul/registers.hpp",
        ("last-part-of-k-dropped", "start < total_depth;", "start + depth < total_depth;",
         "direct.packed"),
    ),
    *_in(
        "kernels", "matmul/epilogue.hpp",
        ("mask-read-by-one-lane", "return sycl::any_of_group(this_sub_group(), kept != 0);",
         "return sycl::group_broadcast(this_sub_group(), kept) != 0;", "direct.packed"),
    ),
    *_in(
        "kernels", "matmul/staged.hpp",
        ("chunks-do-not-add-up", "!Types::has_wide_total && k > 0", "false", "staged.chunks"),
        ("staged-b-not-packed", "return storage_position<Tuning::b_layout, typename Tuning::b>(k,",
         "return storage_position<layout::row_major, typename Tuning::b>(k,", "staged.short"),
    ),
]
# fmt: on

NATIVE_FAULTS = [*BACK_END_FAULTS, *MATMUL_FAULTS]
