"""Element types, uses and layouts, under every name that people give them."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pyjm import _cxx_rules
from pyjm._arguments import choose, integers
from pyjm._hardware.vocabulary import Layout, Use
from pyjm._wording import shown

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True)
class Element:
    name: str
    dtype_name: str  # of its storage
    cxx: str

    @property
    def size(self) -> int:
        return _cxx_rules.ELEMENTS[self.name][0]

    @property
    def per_word(self) -> int:
        return _cxx_rules.ELEMENTS[self.name][1]

    @cached_property
    def dtype(self) -> "np.dtype[Any]":
        return dtype_of(self.dtype_name)


ELEMENTS = {
    element.name: element
    for element in (
        Element("bf16", "bfloat16", "pyjm::bfloat16"),
        Element("fp16", "float16", "pyjm::half"),
        Element("tf32", "float32", "pyjm::precision::tf32"),
        Element("fp32", "float32", "float"),
        Element("fp64", "float64", "double"),
        Element("int8", "int8", "std::int8_t"),
        Element("uint8", "uint8", "std::uint8_t"),
        Element("int32", "int32", "std::int32_t"),
    )
}
_ALIASES = {
    "half": "fp16",
    "float": "fp32",
    "double": "fp64",
    "f16": "fp16",
    "f32": "fp32",
    "f64": "fp64",
    "i8": "int8",
    "i32": "int32",
    "s8": "int8",
    "sint8": "int8",
    "u8": "uint8",
    "s32": "int32",
    "sint32": "int32",
}
_BY_NAME = (
    ELEMENTS
    | {element.dtype_name: element for element in ELEMENTS.values() if element.name != "tf32"}
    | {alias: ELEMENTS[name] for alias, name in _ALIASES.items()}
)
# Narrow types that no tile holds, by the element that holds all their values.
_NARROW_TYPES = {
    "bf16": re.compile(r"((mx|nv)?fp|bf|hf|float)[468](?!\d)\w*|f?8?_?e\dm\d\w*"),
    "int8": re.compile(r"[su]?int[1-7]"),
}
_USES = {use.value: use for use in Use} | dict.fromkeys(("acc", "c", "d"), Use.ACCUMULATOR)
_LAYOUTS = {layout.value: layout for layout in Layout} | {
    "column_major": Layout.COL_MAJOR,
    "ext_intel_packed": Layout.PACKED,
    "vnni": Layout.PACKED,
}


def _bare_name(dtype: object) -> object:
    """Without the namespace and suffix of `std::int8_t`, `sycl::half` or `torch.bfloat16`."""
    if type(dtype).__module__ == "torch" and type(dtype).__name__ == "dtype":
        dtype = str(dtype)
    if not isinstance(dtype, str):
        return dtype
    unqualified = dtype.strip().split("::")[-1].split(".")[-1]
    return unqualified.removesuffix("_t") or dtype


def _refuse_narrow_type(name: str) -> None:
    """The closest spelling to such a name is no advice: for float8, it is float64."""
    for wider, pattern in _NARROW_TYPES.items():
        if pattern.fullmatch(name.lower()):
            raise ValueError(
                f"no tile holds the type {shown(name)}. Cast to {ELEMENTS[wider].dtype_name}, "
                "which keeps every value."
            )


def _element_named(name: object) -> Element:
    if isinstance(name, str) and name not in _BY_NAME:
        _refuse_narrow_type(name)
    return choose("element type", name, _BY_NAME)


def dtype_of(dtype: Any) -> "np.dtype[Any]":
    """Any NumPy dtype. pyjm's names come first: to it, "i8" has 8 bits and "float" has 32."""
    import ml_dtypes  # noqa: F401  (teaches NumPy "bfloat16")
    import numpy as np

    if dtype is None:
        raise TypeError("dtype must be a NumPy dtype or a name such as 'bf16', not None.")
    dtype = _bare_name(dtype)
    if isinstance(dtype, str) and (element := _BY_NAME.get(dtype.lower())):
        return np.dtype(element.dtype_name)
    try:
        found: np.dtype[Any] = np.dtype(dtype)
    except (TypeError, ValueError, SyntaxError):
        return _element_named(dtype).dtype
    return found


def element_of(dtype: object) -> Element:
    if isinstance(dtype, str):
        return _element_named(_bare_name(dtype))
    if (name := dtype_of(dtype).name) not in _BY_NAME:
        _refuse_narrow_type(name)
        types = ", ".join(dict.fromkeys(element.dtype_name for element in ELEMENTS.values()))
        raise ValueError(f"no tile holds the dtype {name}. Cast to one of {types}.")
    return _BY_NAME[name]


def longest_int32_sum(a: "np.dtype[Any]", b: "np.dtype[Any]") -> int:
    """How many products of these 8-bit types an int32 holds, whatever their values."""
    largest_a, largest_b = (128 if dtype.kind == "i" else 255 for dtype in (a, b))
    return (2**31 - 1) // (largest_a * largest_b)


def use_named(name: object) -> Use:
    return choose("use", name, _USES)


def layout_named(name: object) -> Layout:
    return choose("layout", name, _LAYOUTS)


def cxx_layout(layout: str) -> str:
    return f"pyjm::layout::{'ext_intel_packed' if layout == Layout.PACKED else layout}"


def tile_shape(shape: object) -> tuple[int, int]:
    sides = integers("shape", shape)
    if len(sides) != 2:
        raise ValueError(f"shape must be a tile's (rows, columns), but has {len(sides)} entries.")
    return sides[0], sides[1]


def to_storage(row: int, col: int, layout: str, element: Element) -> tuple[int, int]:
    """The storage coordinates of a logical position, or the storage extent of a logical one."""
    return _cxx_rules.to_storage(row, col, layout, element.name)
