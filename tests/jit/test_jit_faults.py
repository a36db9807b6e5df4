"""What goes wrong at run time raises Python's own exception, for the user's own line."""

import inspect
import math

import numpy as np
import pytest

import pyjm
from pyjm import joint_matrix_fill as fill
from pyjm import joint_matrix_load as load
from pyjm import joint_matrix_store as store
from pyjm._jit.faults import Fault

pytestmark = [pytest.mark.device, pytest.mark.native]


@pyjm.jit
def element(row, i):
    return row[i]  # index


@pyjm.jit
def mistakes(case, n, x, small, packed, out):
    out[0, 0] = 5
    if case == 0:
        assert n > 0  # assertion
    elif case == 1:
        while element(x[0], n) == 0:  # after the fault, this would never end
            n += 1
    elif case == 2:
        out[0, 1] = 7 // n  # zero_division
    elif case == 3:
        out[0, 1] = n * n  # overflow
    elif case == 4:
        small[0] = n  # does_not_fit
    elif case == 5:
        out[0, 1] = 1 << n  # negative_count
    elif case == 6:
        for i in range(0, 4, n):  # zero_step
            out[1, i] = 1
    elif case == 7:
        out[0, 1] = int(math.inf * n if n < 0 else 0.0)  # not_an_integer
    elif case == 8:
        out[0, 1] = math.log(n)  # math_domain
    elif case == 9:
        load(x[:8], "accumulator", (8, 16), row_index=n, fallback=True)  # tile_outside_matrix
    elif case == 10:
        load(x[0], "accumulator", (2, 16), stride=n, fallback=True)  # tile_outside_buffer
    elif case == 11:
        load(x[:n], "accumulator", (8, 16), checked=True, fallback=True)  # empty_window
    elif case == 12:
        load(x, "accumulator", (8, 16), checked=True, height=n)  # window_beyond_matrix
    elif case == 13:
        load(packed, "b", (16, 16), height=n, checked=True)  # inside_packed_word
    elif case == 14:
        load((x[:, ::2] if n else x[:, ::-2])[:8], "accumulator", (8, 16))  # no_unit_stride
    elif case == 15:
        store(fill(1, "accumulator", (2, 16), "fp32"), out[1], stride=n)  # rows_overlap
    elif case == 16:
        load(x[0], "accumulator", (2, 16), stride=n)  # broken_rules
    elif case == 17:
        out[n][0] = 1  # a bad view


def line_of(remark):
    lines = inspect.getsource(inspect.getmodule(line_of)).splitlines()
    return next(n for n, line in enumerate(lines, 1) if line.endswith(f"  # {remark}"))


def arguments(target):
    packed = pyjm.pack(np.zeros((32, 32), np.float16), target=target)
    return np.zeros((16, 64), "f4"), np.zeros(1, "i1"), packed, np.zeros((2, 64), "f4")


# The case, an `n` that is wrong, one that is right, the exception, and some of its words.
CASES = {
    "assertion": (0, 0, 1, AssertionError, "does not hold"),
    "index": (1, 60, None, IndexError, "index 64 is outside an axis of length 64"),
    "zero_division": (2, 0, 1, ZeroDivisionError, "division by zero"),
    "overflow": (3, 2**32, 2**31, OverflowError, "64 bits"),
    "does_not_fit": (4, 128, -128, OverflowError, "128 does not fit .* -128 to 127"),
    "negative_count": (5, -1, 0, ValueError, "-1 is negative"),
    "zero_step": (6, 0, 2**63 - 1, ValueError, "must not be zero"),
    "not_an_integer": (7, -1, 1, ValueError, "cannot become an integer"),
    "math_domain": (8, 0, 1, ValueError, "no finite real"),
    "tile_outside_matrix": (9, 1, 0, pyjm.RestrictionError, "bounds"),
    "tile_outside_buffer": (10, 49, 48, pyjm.RestrictionError, "bounds"),
    "empty_window": (11, 0, 1, pyjm.RestrictionError, "bounds"),
    "window_beyond_matrix": (12, 17, 16, pyjm.RestrictionError, "bounds.*height 17"),
    "inside_packed_word": (13, 3, 4, ValueError, "height 3 ends inside a packed word"),
    "no_unit_stride": (14, 1, None, pyjm.RestrictionError, "unit-stride.*fallback"),
    "rows_overlap": (15, 8, 32, pyjm.RestrictionError, "stride-min"),
    "broken_rules": (16, 33, 32, pyjm.RestrictionError, "stride-multiple.*Next legal stride"),
    "a bad view": (17, -(2**40), -2, IndexError, "outside an axis of length 2"),
}


def test_every_fault_has_a_case():
    assert {fault.name.lower() for fault in Fault} - set(CASES) == {"warning"}


@pytest.mark.parametrize("name", CASES)
def test_the_exception_names_the_line_and_no_host_array_changes(target, name):
    case, wrong, right, exception, words = CASES[name]
    *inputs, out = arguments(target)
    with pytest.raises(exception, match=words) as caught:
        mistakes[2](case, wrong, *inputs, out, target=target)
    assert f"{__file__}:{line_of(name)}: " in str(caught.value)
    assert not out.any()
    if right is not None:
        mistakes[1](case, right, *inputs, out, target=target)
        assert out[0, 0] in (5, 1)


@pytest.mark.not_native("Python itself runs it")
@pytest.mark.parametrize(
    "name", [name for name in CASES if name not in ("overflow", "not_an_integer")]
)
def test_interpreted_it_raises_the_same(target, name):
    case, wrong, _, exception, _ = CASES[name]
    with pytest.raises(exception):
        pyjm.jit(mistakes, interpret=True)[1](case, wrong, *arguments(target), target=target)


def test_a_fault_in_a_helper_names_its_caller(target):
    with pytest.raises(
        IndexError, match=f"called from .*:{line_of('after the fault, this would never end')}"
    ):
        mistakes[1](1, 0, *arguments(target), target=target)
