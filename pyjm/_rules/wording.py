"""The words of every finding: a message that says what is wrong, and a fix.

Nothing here decides whether a rule is broken. A new rule needs a member of `Rule`, and a function
that is marked with `@_explains`. The findings that describe a kernel's arrays or its local memory
are worded in pyjm/_sanitizer/memory_wording.py.
"""

from collections.abc import Callable, Sequence

from pyjm import _cxx_rules
from pyjm._arithmetic import round_up
from pyjm._hardware.gaps import Gap
from pyjm._hardware.profiles import Profile
from pyjm._hardware.vocabulary import Layout, Name
from pyjm._rules import strides
from pyjm._rules.access import Access
from pyjm._rules.combinations import MadTypes, explain_mad, explain_tile
from pyjm._rules.verdict import Finding
from pyjm._wording import digits


class Rule(Name):
    """The names that sycl_src/include/pyjm/rules/access.hpp gives the rules."""

    COMBINATION = "combination"
    STRIDE_MULTIPLE = "stride-multiple"
    STRIDE_MAX = "stride-max"
    STRIDE_MIN = "stride-min"
    UNIT_STRIDE = "unit-stride"
    BASE_ALIGNMENT = "base-alignment"
    COLUMN_ALIGNMENT = "column-alignment"
    WIDTH_MULTIPLE = "width-multiple"
    BOUNDS = "bounds"
    SUB_GROUP_SIZE = "sub-group-size"
    DIVERGENT_ARGUMENTS = "divergent-arguments"
    ROW_ALIGNMENT = "row-alignment"
    PITCH_MULTIPLE = "pitch-multiple"
    NARROW_SURFACE = "narrow-surface"
    TALL_SURFACE = "tall-surface"
    CLIPPING = "clipping"
    CHECKED_BASE_ALIGNMENT = "checked-base-alignment"
    SINGLE_ROW_ALIGNMENT = "single-row-alignment"
    CHECKED_HEIGHT_MULTIPLE = "checked-height-multiple"
    ROW_OVERRUN = "row-overrun"
    COMPILER_GAP = "compiler-gap"
    STRIDE_MISMATCH = "stride-mismatch"
    LAYOUT_MISMATCH = "layout-mismatch"
    UNSET_TILE = "unset-tile"
    MISSING_BARRIER = "missing-barrier"


Words = tuple[str, str]  # the message and the fix
Explainer = Callable[[Access], Words]

_EXPLAINERS: dict[str, Explainer] = {}
_LINE = _cxx_rules.SURFACE_ALIGNMENT_BYTES
_START_NEARER = "Address the tile from a pointer or a slice that starts just before it."
_TRANSPOSED = {
    "row_index": "col_index",
    "col_index": "row_index",
    "height": "width",
    "width": "height",
}


def explain(rule: str, access: Access) -> Finding:
    """The finding for a rule that this load or store breaks."""
    return _finding(rule, *_EXPLAINERS[rule](access))


def _finding(rule: str, message: str, fix: str) -> Finding:
    return Finding(str(rule), message, fix)


def _explains(rule: Rule) -> Callable[[Explainer], Explainer]:
    def register(explainer: Explainer) -> Explainer:
        _EXPLAINERS[rule] = explainer
        return explainer

    return register


# Phrases that several rules share.


def _in_bytes(access: Access, name: str, count: int) -> str:
    size = access.element.size
    unit = "byte" if size == 1 else "bytes"
    return f"{name} {digits(count)} × {size} {unit} = {digits(count * size)}"


def _stride_in_bytes(access: Access) -> str:
    return _in_bytes(access, "stride", access.stride)


def _is_logically_packed(access: Access) -> bool:
    return access.logical and access.layout == Layout.PACKED


def _as_given(access: Access, field: str) -> tuple[str, int]:
    """A storage coordinate under the name, and with the value, that the caller used."""
    value, per_word = getattr(access, field) or 0, access.element.per_word
    if access.logical and access.layout == Layout.COL_MAJOR:
        return _TRANSPOSED[field], value
    if not _is_logically_packed(access):
        return field, value
    if field in ("col_index", "width"):
        return field, value // per_word
    within_word = (access.col_index or 0) % per_word if field == "row_index" else 0
    return field, value * per_word + within_word


def _padded_advice(access: Access) -> str:
    """What follows a stride that is advised, for whoever would rather keep whole lines."""
    padding = access.profile.preferred_stride_multiple
    return f"padded to {padding} bytes: {digits(strides.next_padded(access))}."


def _largest_stride_advice(access: Access) -> str:
    return (
        f"Largest legal stride: {_cxx_rules.MAX_STRIDE_BYTES // access.element.size}. Split the "
        "matrix into narrower ones, or use fallback=True."
    )


def _stride_advice(access: Access) -> str:
    legal = strides.next_legal(access)
    if access.profile.has_block_io and legal * access.element.size > _cxx_rules.MAX_STRIDE_BYTES:
        return _largest_stride_advice(access)
    quiet = strides.next_without_warning(access)
    quiet_advice = "" if quiet == legal else f"first with no warning: {digits(quiet)}; "
    return f"Next legal stride: {digits(legal)}; {quiet_advice}{_padded_advice(access)}"


def _nearest_multiples(name: str, value: int, step: int) -> str:
    below = max(value, 0) // step * step
    return f"Use a {name} that is, such as {digits(below)} or {digits(below + step)}."


# The rules of a load or a store.


@_explains(Rule.COMBINATION)
def _combination(access: Access) -> Words:
    return explain_tile(access)


@_explains(Rule.STRIDE_MULTIPLE)
def _stride_multiple(access: Access) -> Words:
    return (
        f"{_stride_in_bytes(access)}, not a multiple of {strides.required_multiple(access)}.",
        _stride_advice(access),
    )


@_explains(Rule.STRIDE_MAX)
def _stride_max(access: Access) -> Words:
    return (
        f"{_stride_in_bytes(access)}, above the limit of 2^24 = {_cxx_rules.MAX_STRIDE_BYTES}.",
        _largest_stride_advice(access),
    )


@_explains(Rule.STRIDE_MIN)
def _stride_min(access: Access) -> Words:
    stride = digits(access.stride)
    if access.stride < 1:
        return f"stride {stride} is not positive.", _stride_advice(access)
    return (
        f"stride {stride} is less than the {digits(strides.row_length(access))} elements of a "
        "stored row, so rows overlap.",
        _stride_advice(access),
    )


@_explains(Rule.BASE_ALIGNMENT)
def _base_alignment(access: Access) -> Words:
    needed = _cxx_rules.required_base_alignment(access.profile.name, access.element.name)
    extra = access.address % needed
    return (
        f"address {digits(access.address)} is not a multiple of {needed} bytes.",
        f"Start {extra} bytes earlier or {needed - extra} later, or copy the data with "
        "pyjm.asarray.",
    )


@_explains(Rule.COLUMN_ALIGNMENT)
def _column_alignment(access: Access) -> Words:
    name, value = _as_given(access, "row_index" if _is_logically_packed(access) else "col_index")
    step = access.element.per_word
    return (
        f"{name} {digits(value)} is not a multiple of {step}, so the tile would start inside a "
        f"32-bit word of {access.element.name}.",
        _nearest_multiples(name, value, step),
    )


@_explains(Rule.ROW_ALIGNMENT)
def _row_alignment(access: Access) -> Words:
    name, value = _as_given(access, "row_index")
    step = access.element.per_word
    if _is_logically_packed(access):  # each stored row holds that many logical ones
        step *= access.element.per_word
    return (
        f"{name} {digits(value)} is not a multiple of {step}, as the specification's wording "
        "asks. The hardware restricts only the other index.",
        _nearest_multiples(name, value, step),
    )


@_explains(Rule.WIDTH_MULTIPLE)
def _width_multiple(access: Access) -> Words:
    name, value = _as_given(access, "width")
    step = access.element.per_word
    return (
        f"{name} {digits(value)} is not a multiple of {step}, which a checked access to "
        f"{access.element.name} needs.",
        f"Pad the matrix to a {name} of {digits(round_up(value, step))}, or use fallback=True.",
    )


@_explains(Rule.BOUNDS)
def _bounds(access: Access) -> Words:
    return _out_of_range(access) or _past_the_edge(access) or _past_the_allocation(access)


def _out_of_range(access: Access) -> Words | None:
    for field, low, high, fix_if_too_low in (
        ("row_index", 0, _cxx_rules.MAX_INDEX, "Count from the matrix's start."),
        ("col_index", 0, _cxx_rules.MAX_INDEX, "Count from the matrix's start."),
        ("height", 1, _cxx_rules.MAX_EXTENT, "Pass a matrix with cells."),
        ("width", 1, _cxx_rules.MAX_EXTENT, "Pass a matrix with cells."),
    ):
        stored = getattr(access, field)
        if stored is not None and not low <= stored <= high:
            name, value = _as_given(access, field)
            return (
                f"{name} {digits(value)} is out of bounds: it must lie in {low}..{high}.",
                fix_if_too_low if stored < low else _START_NEARER,
            )
    return None


def _past_the_edge(access: Access) -> Words | None:
    if access.checked:
        return None
    tile_rows, tile_cols = access.stored_shape or (1, 1)
    for index, extent, span in (
        ("row_index", "height", tile_rows),
        ("col_index", "width", tile_cols),
    ):
        limit = getattr(access, extent)
        if limit is None or (getattr(access, index) or 0) + span <= limit:
            continue
        name, start = _as_given(access, index)
        extent_name, size = _as_given(access, extent)
        if _is_logically_packed(access):
            per_word = access.element.per_word
            span = span * per_word if index == "row_index" else span // per_word
        fix = f"Use a {name} of at most {size - span}" if size >= span else "Pad it"
        return (
            f"{name} {start} + {span} = {start + span} is out of bounds: the matrix's "
            f"{extent_name} is {size}.",
            f"{fix}, or use the checked form.",
        )
    return None


def _past_the_allocation(access: Access) -> Words:
    tile_rows, tile_cols = access.stored_shape or (1, 1)
    row_index, col_index = access.row_index or 0, access.col_index or 0
    rows, cols = row_index + tile_rows, col_index + tile_cols
    if access.checked:
        rows, cols = min(rows, access.height or rows), min(cols, access.width or cols)
    needed = digits((rows - 1) * access.stride + cols)
    return (
        f"the tile at row_index {row_index}, col_index {col_index} with stride "
        f"{digits(access.stride)} is out of bounds: it needs {needed} elements, and the buffer "
        f"has {access.capacity}.",
        f"Lower the indices or the stride, or allocate {needed} elements.",
    )


@_explains(Rule.ROW_OVERRUN)
def _row_overrun(access: Access) -> Words:
    _, cols = access.stored_shape or (1, 1)
    start = access.col_index or 0
    return (
        f"col_index {digits(start)} + {cols} = {digits(start + cols)} is beyond stride "
        f"{digits(access.stride)}, so the tile runs into the next row.",
        f"Pad the rows to a multiple of {cols} elements, or use the checked form.",
    )


@_explains(Rule.PITCH_MULTIPLE)
def _pitch_multiple(access: Access) -> Words:
    pitch = _cxx_rules.PITCH_MULTIPLE_BYTES
    return (
        f"{_stride_in_bytes(access)}, not a multiple of {pitch}. That is legal, but 2D block IO "
        f"is documented for multiples of {pitch}, and BMG has failed without.",
        f"Use stride {digits(strides.next_without_warning(access))}; {_padded_advice(access)}",
    )


@_explains(Rule.NARROW_SURFACE)
def _narrow_surface(access: Access) -> Words:
    least = _cxx_rules.MIN_SURFACE_WIDTH_BYTES
    width = access.width if access.checked else None
    if width is None:
        name, enough = "stride", strides.next_without_warning(access)
    else:
        name, enough = "stored width", least // access.element.size
    return (
        f"{_in_bytes(access, name, width or access.stride)}, narrower than the {least} bytes "
        "that 2D block IO is documented for.",
        f"Pad the matrix to a {name} of {enough}.",
    )


@_explains(Rule.TALL_SURFACE)
def _tall_surface(access: Access) -> Words:
    name, value = _as_given(access, "height")
    return (
        f"{name} {digits(value)} is above the 2^24 stored rows that 2D block IO is documented for.",
        _START_NEARER,
    )


@_explains(Rule.CLIPPING)
def _clipping(access: Access) -> Words:
    _, tile_cols = access.stored_shape or (1, 1)
    offset, size = access.evaluate().line_offset, access.element.size
    return (
        f"the tile starts {offset} bytes into a {_LINE}-byte line, and {offset} + "
        f"{tile_cols * size} exceeds the stride's {access.stride * size} bytes. Intel's compiler "
        "makes the 2D surface only one stride wide, so the last columns load as 0 and are not "
        "stored, as its machine code shows.",
        f"Use stride {strides.next_multiple(access, _LINE)} on a {_LINE}-byte aligned matrix, as "
        "pyjm.asarray gives.",
    )


@_explains(Rule.CHECKED_BASE_ALIGNMENT)
def _checked_base_alignment(access: Access) -> Words:
    return (
        f"the base address is {access.address % _LINE} bytes past a multiple of {_LINE}. "
        f"A checked access hands it to the hardware as it is, which asks for {_LINE}.",
        "Pass the aligned start of the matrix, and move the offset into the indices.",
    )


@_explains(Rule.SINGLE_ROW_ALIGNMENT)
def _single_row_alignment(access: Access) -> Words:
    return (
        f"a 1×64 accumulator starts {access.evaluate().line_offset} bytes into a {_LINE}-byte "
        f"line. Intel's compiler accesses it as rows of {_LINE} bytes, which must be aligned.",
        f"Start it on a multiple of {_LINE} bytes.",
    )


@_explains(Rule.CHECKED_HEIGHT_MULTIPLE)
def _checked_height_multiple(access: Access) -> Words:
    height, step = access.height or 0, access.element.per_word
    return (
        f"height {digits(height)} is not a multiple of {step}, and a load of a row-major "
        f"{access.element.name} B packs {step} rows into each word. PVC is reported to corrupt "
        "the rows of a word that the height cuts through (intel-xpu-backend-for-triton PR 7965), "
        "which pyjm has not confirmed.",
        f"Pad the matrix with zeros to a height of {digits(round_up(height, step))}, pack it with "
        "pyjm.pack, or use fallback=True.",
    )


# Findings about Python arrays and about mads.


def no_unit_stride(array_name: str, byte_strides: Sequence[int], element_size: int) -> Finding:
    return _finding(
        Rule.UNIT_STRIDE,
        f"{array_name} has strides of {tuple(byte_strides)} bytes. A tile needs the "
        f"{element_size}-byte elements of one axis side by side, and whole elements between rows.",
        "Copy it with pyjm.asarray, or use fallback=True on a 2-D array.",
    )


def extent_beyond_array(array_name: str, name: str, value: int, limit: int) -> Finding:
    """`name` is height or width."""
    return _finding(
        Rule.BOUNDS,
        f"{name} {digits(value)} is out of bounds: {array_name}'s is {limit}.",
        f"Use at most {limit}.",
    )


def empty_batch(array_name: str, shape: Sequence[int]) -> Finding:
    return _finding(
        Rule.BOUNDS,
        f"{array_name} has shape {tuple(shape)}, so it holds no matrix.",
        "Pass a batch of at least one.",
    )


def in_batch(finding: Finding, array_name: str, index: Sequence[int]) -> Finding:
    """For a rule that the first matrix of a batch keeps, and the one at `index` breaks."""
    return _finding(
        finding.rule,
        f"in {array_name}[{', '.join(map(str, index))}], {finding.message}",
        f"Put the matrices a multiple of {_LINE} bytes apart, as pyjm.asarray does.",
    )


def missing_mad(profile: Profile, types: MadTypes, m: int, n: int, k: int) -> Finding:
    return _finding(Rule.COMBINATION, *explain_mad(profile, types, m, n, k))


def no_tile_type(profile: Profile, dtype_name: str) -> Finding:
    operands = ", ".join(dict.fromkeys(row.a for row in profile.combinations))
    return _finding(
        Rule.COMBINATION,
        f"no tile holds {dtype_name}.",
        f"Convert it first: {profile.name} multiplies {operands}.",
    )


def mixed_operands(profile: Profile, a: str, b: str) -> Finding:
    return _finding(
        Rule.COMBINATION, f"{profile.name} has no mad of {a} × {b}.", "Convert both to one type."
    )


def compiler_gap(gap: Gap, profile: Profile) -> Finding:
    outcome = "builds this wrongly" if gap.is_silent else "cannot build this"
    return _finding(
        Rule.COMPILER_GAP, f"{gap.compiler} {outcome} for {profile.name}: {gap.what}.", gap.fix
    )


# Findings that only the checks inside a kernel make.


def unset_tiles(names: Sequence[str]) -> Finding:
    listed = f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
    verb, pronoun = ("are", "them") if len(names) > 1 else ("is", "it")
    return _finding(
        Rule.UNSET_TILE,
        f"{listed} {verb} read before any call has set {pronoun}, and a new tile holds garbage.",
        f"First set {pronoun} with joint_matrix_fill or joint_matrix_load.",
    )


def dynamic_layout() -> Finding:
    return _finding(
        Rule.COMBINATION, "memory cannot have a dynamic layout.", "Pass row_major or col_major."
    )


def outside_allocations(address: int) -> Finding:
    return _finding(
        Rule.BOUNDS,
        f"the pointer {address:#x} is out of bounds: it lies in none of the device's allocations.",
        "Keep the offset that is added to it inside the array, and do not free it early.",
    )


def wrong_sub_group_size(profile: Profile, lanes: int, lanes_present: int) -> Finding:
    if lanes not in profile.sub_group_sizes:
        allowed = " or ".join(map(str, profile.sub_group_sizes))
        message = f"the sub-group size is {digits(lanes)}, and {profile.name} needs {allowed}."
        fix = f"Give the kernel the sub-group size {profile.sub_group_size}."
    elif lanes_present != lanes:
        message = f"the sub-group has only {lanes_present} of its {lanes} work-items."
        fix = f"Make the last dimension of the local range a multiple of {lanes}."
    else:
        message = f"the sub-group size is {lanes}, which is not the build's PYJM_SUB_GROUP_SIZE."
        fix = f"Define it as {lanes}, or leave it out."
    return _finding(Rule.SUB_GROUP_SIZE, message, fix)


def divergent_control_flow(lanes: int, lanes_calling: int) -> Finding:
    return _finding(
        Rule.DIVERGENT_ARGUMENTS,
        f"only {lanes_calling} of the sub-group's {lanes} work-items reach this call.",
        "Move it out of any branch or loop that depends on the lane.",
    )


def divergent_argument(name: str, lane: int, value: int, value_in_lane_0: int) -> Finding:
    if name == "address":
        difference = f"the pointer is {value - value_in_lane_0} bytes from lane 0's"
    else:
        difference = f"{name} is {value}, where lane 0 has {value_in_lane_0}"
    return _finding(
        Rule.DIVERGENT_ARGUMENTS,
        f"in lane {lane}, {difference}.",
        "Every lane must pass the same arguments: derive them from the sub-group's ID, not from "
        "the work-item's.",
    )


def log_is_full(rule: str) -> Finding:
    return _finding(rule, "more calls break this rule than the log holds.", "Fix the others first.")
