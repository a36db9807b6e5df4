"""Validating a call from its numbers alone."""

from collections.abc import Sequence

from pyjm._arguments import flag, integer, one_of, optional_integer
from pyjm._arithmetic import round_up
from pyjm._hardware.elements import element_of, layout_named, tile_shape, use_named
from pyjm._hardware.profiles import profile_named
from pyjm._hardware.vocabulary import Kind
from pyjm._rules.access import Access
from pyjm._rules.judge import judge
from pyjm._rules.verdict import RestrictionError, Verdict
from pyjm._rules.wording import Rule
from pyjm._wording import digits


def check(
    dtype: object,
    stride: int,
    *,
    arch: str = "pvc",
    address: int = 0,
    row_index: int | None = None,
    col_index: int | None = None,
    layout: str = "row_major",
    use: str | None = None,
    shape: Sequence[int] | None = None,
    height: int | None = None,
    width: int | None = None,
    checked: bool = False,
    operation: str | None = None,
    sub_group_size: int | None = None,
) -> Verdict:
    """Judges a load or store by the arguments that C++ would pass.

    `address` counts bytes, and everything else elements. Indices, height and width are storage
    coordinates; `shape` is the tile's logical rows and columns. `operation` ("load" or "store") and
    `sub_group_size` decide which of the compiler's gaps apply.
    """
    address = integer("address", address)
    if address < 0:
        raise ValueError(f"address {digits(address)} is negative. Give the pointer's value.")
    return judge(
        Access(
            profile=profile_named(arch),
            element=element_of(dtype),
            stride=integer("stride", stride),
            address=address,
            layout=layout_named(layout),
            checked=flag("checked", checked),
            use=None if use is None else use_named(use),
            shape=None if shape is None else tile_shape(shape),
            row_index=optional_integer("row_index", row_index),
            col_index=optional_integer("col_index", col_index),
            height=optional_integer("height", height),
            width=optional_integer("width", width),
            kind=operation_named(operation),
            sub_group_size=optional_integer("sub_group_size", sub_group_size),
        )
    )


def operation_named(name: object) -> str | None:
    return None if name is None else one_of("operation", name, (Kind.LOAD, Kind.STORE))


def padded_stride(dtype: object, cols: int, *, arch: str = "pvc") -> int:
    """The smallest stride for rows of `cols` elements that draws no warning.

    Raises `RestrictionError` if no legal stride is that long.
    """
    profile, element, cols = profile_named(arch), element_of(dtype), integer("cols", cols)
    if cols < 0:
        raise ValueError(f"cols {digits(cols)} is negative. Give the number of columns.")
    stride = round_up(max(cols, 1), profile.preferred_stride_multiple // element.size)
    errors = judge(Access(profile, element, stride)).errors
    too_long = [finding for finding in errors if finding.rule == Rule.STRIDE_MAX]
    if too_long:
        raise RestrictionError(too_long)
    return stride
