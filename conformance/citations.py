"""The rules that cases check, and the ambiguities that some of them rest on, in our own words."""

from typing import NamedTuple


class Citation(NamedTuple):
    section: str
    wording: str


_ONEAPI = "sycl_ext_oneapi_matrix"
_INTEL = "sycl_ext_intel_matrix"
_LIMITS = f"{_ONEAPI}, restrictions per architecture"
_SYCL = "SYCL 2020, group algorithms"

RULES = {
    "load": Citation(
        f"{_ONEAPI}, joint_matrix_load",
        "A load fills the tile from rows, or columns, that lie `stride` elements apart.",
    ),
    "store": Citation(
        f"{_ONEAPI}, joint_matrix_store",
        "A store writes an accumulator's rows, or columns, `stride` elements apart, and no more.",
    ),
    "store-operand": Citation(
        f"{_INTEL}, joint_matrix_store",
        "A and B can be stored too, in the layout of their type.",
    ),
    "packed-layout": Citation(
        f"{_INTEL}, layout::ext_intel_packed",
        "A 32-bit word of a packed B holds vertical neighbours; `stride` is between packed rows.",
    ),
    "load-offset": Citation(
        f"{_ONEAPI}, joint_matrix_load with row_index and col_index",
        "The tile is read from `base + row_index * stride + col_index`.",
    ),
    "store-offset": Citation(
        f"{_ONEAPI} and {_INTEL}, joint_matrix_store with row_index and col_index",
        "The tile is written at `base + row_index * stride + col_index`, and nothing else is.",
    ),
    "wide-offset": Citation(
        f"{_ONEAPI} and {_INTEL}, the forms with row_index and col_index",
        "Indices and strides are `size_t`: a tile may lie any distance into its buffer.",
    ),
    "load-checked": Citation(
        f"{_INTEL}, joint_matrix_load_checked",
        "Elements outside `height` × `width` read as 0.",
    ),
    "store-checked": Citation(
        f"{_INTEL}, joint_matrix_store_checked",
        "Elements outside `height` × `width` are not written.",
    ),
    "annotated-ptr": Citation(
        f"{_ONEAPI} and {_INTEL}, the annotated_ptr overloads",
        "Every load and store takes an `annotated_ptr` in place of a `multi_ptr`.",
    ),
    "stride-multiple": Citation(
        _LIMITS, "On PVC and its successors a stride is a multiple of 8 bytes, and any such works."
    ),
    "stride-max": Citation(
        _LIMITS, "On PVC and its successors a stride is at most 2^24 bytes; exactly that is legal."
    ),
    "base-alignment": Citation(
        _LIMITS, "On PVC and its successors the pointer is aligned to 4 bytes, and needs no more."
    ),
    "row-index": Citation(
        _LIMITS, "On PVC and its successors `row_index` is a multiple of the elements in a word."
    ),
    "column-index": Citation(
        f"{_LIMITS}; SPV_INTEL_2d_block_io",
        "A tile starts at a whole word, so `col_index` is a multiple of the elements in one.",
    ),
    "width-multiple": Citation(
        f"{_INTEL}, restrictions of the checked forms",
        "`width` is a multiple of the elements in a word, and any such works.",
    ),
    "unrestricted": Citation(_LIMITS, "DG2 and AMX have no rule for strides, addresses or rows."),
    "clipping": Citation(
        _LIMITS,
        "An access that meets every rule moves the whole tile, even if a row's start within its "
        "64-byte line and the row's length add up to more than the stride.",
    ),
    "single-row": Citation(
        _LIMITS, "A 1×64 accumulator needs no more alignment than any other tile does."
    ),
    "combinations": Citation(
        f"{_ONEAPI}, matrix_combinations and the tables per architecture",
        "A device offers the types and shapes that the table lists for its architecture.",
    ),
    "mad": Citation(
        f"{_ONEAPI}, joint_matrix_mad",
        "D = A·B + C. It is exact for integers, and for floats whose partial sums are all exact.",
    ),
    "mad-rounding": Citation(
        f"{_ONEAPI}, joint_matrix_mad",
        "Order and rounding are left open. We allow |A|·|B| + |C| times one fp32 ulp for each of "
        "K additions, plus one ulp of a 16-bit accumulator for every 16 of them.",
    ),
    "mad-specials": Citation(
        f"{_ONEAPI}, joint_matrix_mad; IEEE 754",
        "NaN and infinity reach the elements whose sums they are in, and no others.",
    ),
    "mad-signed-zero": Citation(
        f"{_ONEAPI}, joint_matrix_mad; IEEE 754", "A sum of zeros is −0 only if all of them are."
    ),
    "mad-wrap": Citation(
        f"{_ONEAPI}, joint_matrix_mad; SPV_KHR_cooperative_matrix",
        "Integer sums wrap modulo 2^32; they do not saturate.",
    ),
    "tile-arrays": Citation(
        f"{_ONEAPI}, the joint_matrix type",
        "Tiles may be elements of arrays, D may be C, and each sub-group has tiles of its own.",
    ),
    "fill": Citation(f"{_ONEAPI}, joint_matrix_fill", "Every element gets the value."),
    "fill-checked": Citation(
        f"{_INTEL}, joint_matrix_fill_checked",
        "Elements inside `height` × `width` get the value, and the others 0.",
    ),
    "apply": Citation(
        f"{_ONEAPI}, joint_matrix_apply", "The function gets each element once, and may change it."
    ),
    "apply-two": Citation(
        f"{_ONEAPI}, joint_matrix_apply on two tiles",
        "The function gets the two elements of each position once, and may change both.",
    ),
    "apply-coordinates": Citation(
        f"{_INTEL}, joint_matrix_apply with coordinates",
        "The function gets each element with its logical row and column in the tile.",
    ),
    "copy": Citation(
        f"{_ONEAPI}, joint_matrix_copy",
        "Each element goes to the same position of a tile whose type, use and layout may differ.",
    ),
    "prefetch": Citation(
        f"{_ONEAPI}, joint_matrix_prefetch", "A prefetch, to any cache level, changes no result."
    ),
    "round-to-tf32": Citation(
        f"{_ONEAPI}, round_to_tf32", "A float is rounded to 10 fraction bits, ties to even."
    ),
    "scan-over-group": Citation(
        f"{_SYCL}, inclusive_scan_over_group and exclusive_scan_over_group",
        "A work-item gets the combination of the values of those before it in its group, by local "
        "linear ID, after `init`; an inclusive scan adds its own.",
    ),
    "joint-scan": Citation(
        f"{_SYCL}, joint_inclusive_scan and joint_exclusive_scan",
        "A group scans a range of memory, which may be longer or shorter than the group.",
    ),
    "load-fallback": Citation(
        "pyjm, joint_matrix_load_fallback", "As a checked load, at any stride and alignment."
    ),
    "store-fallback": Citation(
        "pyjm, joint_matrix_store_fallback", "As a checked store, at any stride and alignment."
    ),
    "stride-min": Citation(
        "pyjm, <pyjm/restrictions.hpp>", "A stride is at least as long as a row, or rows overlap."
    ),
}

COL_MAJOR_INDICES = (
    "The indices of a column-major offset access are not defined. We take them as storage "
    "coordinates, as they are in the checked forms."
)
LITERAL_ROW_RULE = (
    "The specification restricts row_index, where hardware restricts the column. We take that for "
    "a slip, and any row as legal."
)
UNRESTRICTED_STRIDE = (
    "No stride rule is stated for this architecture. We take a stride of part of a word as legal."
)
SIGNED_ZERO = "The specification leaves the arithmetic open. We expect IEEE 754's sign of a zero."
OPERAND_FILL_WINDOW = (
    "The window of a checked fill is not defined for A and B, whose words may hold several "
    "elements. We take it in logical elements."
)
MIXED_OWNERSHIP = (
    "The specification pairs elements by position, but DPC++ pairs them by their slot in a "
    "work-item, which differs between these two tiles. We follow the specification."
)
