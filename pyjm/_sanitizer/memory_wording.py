"""The words of the findings that rest on what a kernel's memory is: an array, or local memory."""

from dataclasses import replace

from pyjm._hardware.vocabulary import Kind, Layout
from pyjm._rules import wording
from pyjm._rules.access import Access
from pyjm._rules.verdict import Finding
from pyjm._rules.wording import Rule
from pyjm._sanitizer.arrays import ListedArray

_IF_MEANT = "If the kernel means to read it so, pass the memory as a 1-D array."


def _in_elements(array: ListedArray, step: int) -> str:
    return f"{step // array.itemsize if step % array.itemsize == 0 else step / array.itemsize}"


def _described(array: ListedArray) -> str:
    strides = ", ".join(_in_elements(array, step) for step in array.byte_strides)
    strides += "," * (len(array.shape) == 1)
    has = "is a Packed whose memory has" if array.is_packed else "has"
    return f"{array.name} {has} shape {array.shape} and strides ({strides}) in elements"


def _own_stride(array: ListedArray) -> str:
    """That of its matrices' stored rows."""
    steps = [abs(step) for step in array.byte_strides[-2:]]
    return _in_elements(array, max(steps))


def beyond_array(access: Access, array: ListedArray) -> Finding:
    if Rule.BOUNDS in access.evaluate().broken:
        found = wording.explain(Rule.BOUNDS, access)
        return replace(found, message=f"{found.message} The pointer's {_described(array)}.")
    return Finding(
        str(Rule.BOUNDS),
        f"the tile is out of bounds: it covers memory between the array's elements, since "
        f"{_described(array)}.",
        "Keep the tile inside the view, use the checked form, or pass the whole array.",
    )


def stride_mismatch(access: Access, array: ListedArray) -> Finding:
    message = f"stride {access.stride} contradicts the array: {_described(array)}."
    if array.itemsize not in map(abs, array.byte_strides):
        message = f"a tile needs elements that lie side by side, but {_described(array)}."
        fix = "Copy the array with pyjm.asarray, or use the fallback form."
    elif access.stride in array.row_strides:
        fix = f"A stride counts elements, not bytes: pass {_in_elements(array, access.stride)}."
    else:
        fix = f"Pass the array's own stride, {_own_stride(array)}. {_IF_MEANT}"
    return Finding(str(Rule.STRIDE_MISMATCH), message, fix)


def layout_mismatch(access: Access, array: ListedArray) -> Finding:
    stride = _own_stride(array)
    if array.layout == Layout.PACKED:
        fix = (
            f"Use a B with layout::ext_intel_packed and stride {stride}, or do not pack the array."
        )
    elif access.layout == Layout.PACKED:
        fix = f"Pass pyjm.pack of it, or use layout::{array.layout} with stride {stride}."
    else:
        fix = (
            f"Use layout::col_major with stride {stride}, or pass a row-major copy. If the kernel "
            "means to read the transpose, pass that."
        )
    return Finding(
        str(Rule.LAYOUT_MISMATCH),
        f"the layout {access.layout} contradicts the array, which is {array.layout}: "
        f"{_described(array)}.",
        fix,
    )


def row_overrun(access: Access, array: ListedArray | None) -> Finding:
    """For a tile whose own arguments do not show it."""
    _, cols = access.stored_shape or (1, 1)
    if array is not None and array.row_strides:
        memory = _described(array)
    else:
        memory = f"its allocation holds rows of {access.stride} elements"
    fix = f"Pad the rows to a multiple of {cols} elements, or use the checked form."
    return Finding(
        str(Rule.ROW_OVERRUN),
        f"the tile's {cols} columns run past the end of a row, since {memory}.",
        "Pass the length of the array's rows as width." if access.checked else fix,
    )


def beyond_local_memory(access: Access) -> Finding:
    found = wording.explain(Rule.BOUNDS, access)
    return replace(found, message=f"in local memory, {found.message}")


def outside_local_memory() -> Finding:
    return Finding(
        str(Rule.BOUNDS),
        "the local pointer is out of bounds: it lies in none of the kernel's local memory.",
        "Keep the offset that is added to it inside the local array, and give local_pointer no "
        "global or private address.",
    )


def scratch_not_local() -> Finding:
    return Finding(
        str(Rule.BOUNDS),
        "the scratch is out of bounds: it does not lie in the kernel's local memory, or not at one "
        "address for all lanes.",
        "Give each sub-group a whole fallback_scratch in work_group_static or local memory.",
    )


def fallback_beyond(array: ListedArray | None) -> Finding:
    memory = "an allocation" if array is None else f"the array, since {_described(array)}"
    return Finding(
        str(Rule.BOUNDS),
        f"the window is out of bounds: not all its elements lie in {memory}.",
        "Pass the matrix's own pointer, strides, height and width.",
    )


def missing_barrier(kind: Kind, rival_line: int) -> Finding:
    """`rival_line` is 0 if the other access is a plain store, and no tile's."""
    does = "loads from" if kind == Kind.STORE else "stores to"
    where = f"at line {rival_line}" if rival_line else "element by element"
    return Finding(
        str(Rule.MISSING_BARRIER),
        f"another sub-group {does} the same local memory {where}, with no barrier between the two.",
        "Call sycl::group_barrier on the work-group between the store and the load, and again "
        "before that memory is stored to once more.",
    )
