"""Structures that are declared in Python, against the compiler's own layout of them."""

import struct

import numpy as np
import pytest

import pyjm
from pyjm._compiler.source import Source
from pyjm._compiler.structs import AnyScalar, CxxStruct, Int32, Int64, Pointer, UInt32
from pyjm._compiler.translation import translate


class Inner(CxxStruct, name="inner"):
    address: Pointer
    count: UInt32


class Outer(CxxStruct, name="outer"):
    first: Int32
    nested: Inner
    last: Int32
    value: AnyScalar


DECLARATIONS = """
struct inner { float *address; unsigned count; };
template <typename T> struct outer { int first; inner nested; int last; alignas(8) T value; };
"""


def test_a_kernel_reads_what_python_packed(target):
    source = f"""{DECLARATIONS} {Outer.static_asserts("float")}
        PYJM_KERNEL(1) unpack(outer<float> s, long *out) {{
          out[0] = s.first, out[1] = long(s.nested.address), out[2] = s.nested.count;
          out[3] = s.last, out[4] = long(s.value);
        }}"""
    given = Outer(-1, Inner(1 << 40, 3), -4, np.float32(5).tobytes())
    out = np.zeros(5, np.int64)
    pyjm.Kernel(source, "unpack", checks=False)(1, 1, bytes(given), out, target=target)
    assert out.tolist() == [-1, 1 << 40, 3, -4, 5]


@pytest.mark.device
def test_every_kind_of_mismatch_fails_the_build():
    class Swapped(CxxStruct, name="inner"):
        count: UInt32
        address: Pointer

    class TooWide(CxxStruct, name="inner"):
        address: Pointer
        count: Int64

    class TooShort(CxxStruct, name="inner"):
        address: Pointer

    checks = [each.static_asserts() for each in (Inner, Swapped, TooWide, TooShort)]
    with pytest.raises(pyjm.CompileError) as raised:
        translate(Source(DECLARATIONS + "".join(checks) + Outer.static_asserts("inner")))
    errors = "\n".join(line for line in raised.value.log.splitlines() if "error:" in line)
    assert "Swapped differ in the field count" in errors
    assert "TooWide differ in the field count" in errors
    assert "TooShort differ in its size" in errors
    assert "Outer differ in the field value" in errors
    assert "Inner differ" not in errors


def test_a_value_that_does_not_fit_is_refused():
    with pytest.raises(struct.error):
        bytes(Inner(0, 1 << 32))


def test_a_field_needs_a_cxx_type():
    with pytest.raises(TypeError, match=r"count has no C\+\+ type"):

        class Vague(CxxStruct, name="inner"):
            count: int
