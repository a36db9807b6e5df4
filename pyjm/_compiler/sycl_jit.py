"""The SYCL runtime's own compiler, libsycl-jit, called directly.

SYCL's kernel_compiler extension wraps the same library, but it needs a device, hands the result to
that device's driver, and never returns the SPIR-V. The structures below are those of runtime 2026.
Only the compile server calls into this module: the compiler can take its process down.
"""

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, Structure, c_bool, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

from pyjm._compiler import images
from pyjm._compiler.disk_space import require_disk_space
from pyjm._compiler.images import Image
from pyjm._oneapi.installation import library_folder

SOURCE_NAME = "rtc_0.cpp"  # what the extension calls a source, and so what messages say

_SPIRV_FORMAT = 2


def _array_of(item: Any) -> type[Structure]:
    class Array(Structure):
        _fields_ = (("items", POINTER(item)), ("length", c_size_t))

        def __iter__(self) -> Any:
            return iter(self.items[: self.length])

    return Array


_Bytes = _array_of(ctypes.c_char)
_Strings = _array_of(c_char_p)


class _File(Structure):
    _fields_ = (("name", c_char_p), ("text", c_char_p))


class _Property(Structure):
    _fields_ = (("name", c_char_p), ("is_number", c_bool), ("number", c_uint32), ("bytes", _Bytes))


class _PropertySet(Structure):
    _fields_ = (("name", c_char_p), ("properties", _array_of(_Property)))


class _Image(Structure):
    _fields_ = (
        ("format", c_uint32),
        ("address_bits", c_uint64),
        ("start", c_void_p),
        ("size", c_uint64),
        ("symbols", _Strings),
        ("property_sets", _array_of(_PropertySet)),
    )


class _Result(Structure):
    _fields_ = (
        ("error", c_uint32),
        ("images", _array_of(_Image)),
        ("driver_options", c_char_p),
        ("saved_ir", _Bytes),
        ("log", c_char_p),
    )


@cache
def _compile_sycl() -> Any:
    function = ctypes.CDLL(f"{library_folder()}/libsycl-jit.so").compileSYCL
    # The source, more files, options, IR to start from, whether to save the IR, the output's format
    function.argtypes = (_File, _Bytes, _Strings, _Bytes, c_bool, c_uint32)
    function.restype = _Result
    return function


def compile_to_spirv(text: str, options: list[str], instantiations: list[str]) -> dict[str, bytes]:
    """Starts neither the SYCL runtime nor a driver, so no device can change the result."""
    try:
        compiled = _compile(text, options, instantiations)
    except ValueError:
        require_disk_space(Path.cwd())  # on a full disk, the source is not to blame
        raise
    kernels: dict[str, Image] = {}
    for image in compiled:
        kernels |= images.by_kernel(image)
    if not kernels:
        raise ValueError("the source has no kernel.")
    return images.to_files(kernels)


def _compile(text: str, options: Sequence[str], instantiations: Sequence[str]) -> list[Image]:
    """Raises ValueError with the compiler's log. Nothing is freed: the process is short-lived."""
    if instantiations:
        entries = ",\n".join(f'  {{"{name}", {name}}}' for name in instantiations)
        text += f"\n[[__sycl_detail__::__registered_kernels__(\n{entries}\n)]];\n"
    words = (c_char_p * len(options))(*(each.encode(errors="surrogateescape") for each in options))
    source = _File(SOURCE_NAME.encode(), text.encode(errors="surrogateescape"))
    result = _compile_sycl()(
        source, _Bytes(), _Strings(words, len(words)), _Bytes(), False, _SPIRV_FORMAT
    )
    if result.error:
        raise ValueError(result.log.decode(errors="replace"))
    driver_options = (result.driver_options or b"").decode(errors="replace")
    return [_read_image(image, driver_options) for image in result.images]


def _read_image(image: _Image, driver_options: str) -> Image:
    numbers = {
        entry.name: entry.number
        for group in image.property_sets
        if group.name == b"SYCL/misc properties"
        for entry in group.properties
    }
    return Image(
        ctypes.string_at(image.start, image.size),
        grf_size=numbers.get(b"sycl-grf-size"),
        opt_level=numbers.get(b"optLevel"),
        is_esimd=bool(numbers.get(b"isEsimdImage")),
        driver_options=driver_options,
    )
