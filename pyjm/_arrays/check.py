"""Validating an array as the memory of a tile."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pyjm import _cxx_rules
from pyjm._arguments import flag, optional_integer
from pyjm._arrays import pytorch
from pyjm._arrays.surface import Surface, surface_of, surface_without_memory
from pyjm._hardware.elements import ELEMENTS, Element, element_of, tile_shape, use_named
from pyjm._hardware.profiles import profile_named
from pyjm._hardware.vocabulary import Use
from pyjm._rules import wording
from pyjm._rules.access import Access
from pyjm._rules.check import operation_named
from pyjm._rules.verdict import Finding, Verdict, verdict_of

_LINE = _cxx_rules.SURFACE_ALIGNMENT_BYTES  # no rule asks more of an address


def check_array(
    array: object,
    *,
    arch: str = "pvc",
    row_index: int | None = None,
    col_index: int | None = None,
    use: str | None = None,
    shape: Sequence[int] | None = None,
    checked: bool = False,
    operation: str | None = None,
    sub_group_size: int | None = None,
) -> Verdict:
    """Judges an access to the tile at `array[..., row_index:, col_index:]`, in every matrix.

    Layout, stride and address come from the array. A float32 A or B is judged as tf32.
    """
    surface = _surface_of_tensor(array) if pytorch.is_tensor(array) else surface_of(array, "array")
    if surface.view.ndim < 2:
        raise ValueError(
            f"array has shape {surface.logical_shape}, but must be 2-D or a batch of matrices. "
            "Reshape it, or give a buffer's stride to pyjm.check."
        )
    use = None if use is None else use_named(use)
    access = surface.access(
        profile_named(arch),
        tile_element(surface.view.dtype, use),
        optional_integer("row_index", row_index),
        optional_integer("col_index", col_index),
    )
    sides = None if shape is None else tile_shape(shape)
    access = replace(
        access,
        use=use,
        shape=sides,
        checked=flag("checked", checked),
        kind=operation_named(operation),
        sub_group_size=optional_integer("sub_group_size", sub_group_size),
    )
    return judge_every_matrix(surface, access)


def _surface_of_tensor(tensor: Any) -> Surface:
    """DLPack refuses a tensor on `meta` or one that requires a gradient, but no value is needed."""
    if not pytorch.has_strides(tensor):
        raise TypeError(
            "array is a sparse, nested or opaque tensor, which has no strides. Pass a dense one."
        )
    if tensor.is_meta:
        return surface_without_memory(
            "array", tensor.dtype, tensor.shape, tensor.stride(), tensor.storage_offset()
        )
    return surface_of(tensor.detach() if tensor.requires_grad else tensor, "array")


def tile_element(dtype: object, use: str | None) -> Element:
    """The element type of a tile that is loaded from, or stored to, memory of this type."""
    element = element_of(dtype)
    return ELEMENTS["tf32"] if element.name == "fp32" and use in (Use.A, Use.B) else element


def judge_every_matrix(surface: Surface, access: Access) -> Verdict:
    """`access` is to the first matrix. A rule is reported for the first matrix that breaks it."""
    if 0 in surface.view.shape[:-2]:
        return verdict_of([wording.empty_batch(surface.name, surface.logical_shape)])
    first = surface.judge(access)
    found: dict[str, Finding] = {each.rule: each for each in (*first.errors, *first.warnings)}
    for index, offset in _differently_aligned(surface)[1:]:
        verdict = surface.judge(replace(access, address=access.address + offset))
        for finding in (*verdict.errors, *verdict.warnings):
            found.setdefault(finding.rule, wording.in_batch(finding, surface.name, index))
    return verdict_of(found.values(), first.unchecked)


def _differently_aligned(surface: Surface) -> list[tuple[tuple[int, ...], int]]:
    """The index and the offset in bytes of the first matrix to start at each place in a line.

    The matrices of a batch differ in nothing else, so at most 64 of them stand for all.
    """
    starts: list[tuple[tuple[int, ...], int]] = [((), 0)]
    for length, step in zip(surface.view.shape[:-2], surface.byte_strides[:-2], strict=True):
        by_place: dict[int, tuple[tuple[int, ...], int]] = {}
        for index, offset in starts:
            for position in range(min(length, _LINE)):
                start = offset + position * step
                by_place.setdefault(start % _LINE, ((*index, position), start))
        starts = list(by_place.values())
    return starts
