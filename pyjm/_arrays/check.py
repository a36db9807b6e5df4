"""Validating an array as the memory of a tile."""

from collections.abc import Sequence
from dataclasses import replace

from pyjm._arguments import flag, optional_integer
from pyjm._arrays.surface import surface_of
from pyjm._hardware.elements import ELEMENTS, element_of, tile_shape, use_named
from pyjm._hardware.profiles import profile_named
from pyjm._hardware.vocabulary import Use
from pyjm._rules.verdict import Verdict


def check_array(
    array: object,
    *,
    arch: str = "pvc",
    row_index: int | None = None,
    col_index: int | None = None,
    use: str | None = None,
    shape: Sequence[int] | None = None,
    checked: bool = False,
) -> Verdict:
    """Judges an access to the tile at `array[row_index:, col_index:]`.

    Layout, stride and address come from the array. A float32 A or B is judged as tf32.
    """
    surface = surface_of(array, "array")
    if surface.view.ndim != 2:
        raise ValueError(
            f"array has shape {surface.logical_shape}, but must be 2-D. Take one matrix of it, or "
            "give a buffer's stride to pyjm.check."
        )
    use = None if use is None else use_named(use)
    element = element_of(surface.view.dtype)
    if element.name == "fp32" and use in (Use.A, Use.B):
        element = ELEMENTS["tf32"]
    access = surface.access(
        profile_named(arch),
        element,
        optional_integer("row_index", row_index),
        optional_integer("col_index", col_index),
    )
    sides = None if shape is None else tile_shape(shape)
    return surface.judge(replace(access, use=use, shape=sides, checked=flag("checked", checked)))
