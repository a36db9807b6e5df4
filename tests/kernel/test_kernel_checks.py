"""The checks inside pyjm.Kernel: they agree with pyjm.check, and protect memory."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ml_dtypes import bfloat16

import pyjm

pytestmark = [pytest.mark.device, pytest.mark.native, pytest.mark.native_quick]

SOURCE = """#include <sycl/sycl.hpp>
using namespace sycl::ext::oneapi::experimental::matrix;
namespace intel = sycl::ext::intel::experimental::matrix;
using pyjm::bfloat16;
PYJM_KERNEL(1) move(bfloat16 *dest, const bfloat16 *source, long stride, long row, long col,
                    long shift, long step, bool checked, long height, long width) {
  const auto group = pyjm::kernels::this_sub_group();
  const auto base = pyjm::global_pointer(source) + shift + step * group.get_local_linear_id();
  joint_matrix<sycl::sub_group, bfloat16, use::a, 8, 16, layout::row_major> tile;
  if (checked) intel::joint_matrix_load_checked(group, tile, base, stride, height, width, row, col);
  else joint_matrix_load(group, tile, base, row, col, stride);
  intel::joint_matrix_store(group, tile, pyjm::global_pointer(dest), 0, 0, 32);
}"""
MOVE = pyjm.Kernel(SOURCE, "move")
VALUES = (np.arange(1 << 12) % 251).astype(bfloat16)


def move(source=VALUES, stride=64, row=0, col=0, *, shift=0, step=0, extent=None, **keywords):
    dest = keywords.pop("dest", np.zeros((8, 32), bfloat16))
    kernel, lanes = keywords.pop("kernel", MOVE), keywords.pop("lanes", 16)
    keywords.setdefault("target", pyjm.Target(arch="pvc"))  # even on a CPU with AMX
    checked = (extent is not None, *(extent or (0, 0)))
    kernel(4 * lanes, lanes, dest, source, stride, row, col, shift, step, *checked, **keywords)
    return dest[:, :16]


def test_the_offset_overloads_work_under_dpcpps_names():
    np.testing.assert_array_equal(move(row=2, col=16), VALUES.reshape(-1, 64)[2:10, 16:32])


@pytest.mark.forbidden_2d("the pitch is no multiple of 16 bytes")
@given(
    stride=st.integers(0, 72),
    row=st.integers(-1, 9),
    col=st.integers(-1, 40),
    start=st.integers(0, 33),
    extent=st.none() | st.tuples(st.integers(0, 20), st.integers(0, 72)),
)
def test_the_device_finds_what_pyjm_check_finds(stride, row, col, start, extent):
    window = {"checked": True, "height": extent[0], "width": extent[1]} if extent else {}
    verdict = pyjm.check(
        "bf16",
        stride,
        address=2 * start,
        row_index=row,
        col_index=col,
        use="a",
        shape=(8, 16),
        **window,
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            move(VALUES[start:], stride, row, col, extent=extent)
        except pyjm.RestrictionError as error:
            found, expected = [one.rule for one in error.findings], verdict.errors
        else:
            found = [str(one.message).split("]")[0][1:] for one in caught]
            expected = verdict.errors + verdict.warnings
    assert found == [one.rule for one in expected]


def test_a_violation_names_everything_once_and_leaves_host_arrays_alone():
    dest = np.zeros((8, 32), bfloat16)
    with pytest.raises(pyjm.RestrictionError) as caught:
        move(stride=66, row=2, col=4, dest=dest)
    (finding,) = caught.value.findings
    assert finding.rule == "stride-multiple"
    assert finding.message.startswith(
        "<move>:11: joint_matrix_load (8×16 bf16 A, row_major, stride 66, row_index 2, col_index 4)"
    )
    assert "68" in finding.fix
    assert not dest.any()
    assert move().any()  # the next launch starts with an empty log


@pytest.mark.forbidden_2d("the pitch is no multiple of 16 bytes")
def test_a_warning_points_at_the_python_caller_and_the_result_stands():
    with pytest.warns(pyjm.RestrictionWarning, match=r"pitch-multiple\] <move>:11") as caught:
        tile = move(stride=68)
    assert [one.filename for one in caught] == [__file__]
    np.testing.assert_array_equal(tile, VALUES[: 8 * 68].reshape(8, 68)[:, :16])


@pytest.mark.parametrize(
    "call",
    [
        {"source": VALUES[: 7 * 64 + 15]},
        {"row": 1 << 30},
        {"shift": -32},
        {"shift": 1 << 40},
        {"source": None},
        {"source": VALUES[:0]},
        {"dest": np.zeros((7, 32), bfloat16)},
    ],
)
def test_an_access_out_of_bounds_is_reported_and_not_made(call):
    with pytest.raises(pyjm.RestrictionError, match=r"^\[bounds\]"):
        move(**call)


def test_an_access_that_ends_on_the_last_element_is_in_bounds():
    assert move(VALUES[: 7 * 64 + 16])[-1, -1] == VALUES[7 * 64 + 15]


def test_a_device_array_is_not_written_past_its_end():
    whole = pyjm.asarray(np.zeros((16, 32), bfloat16))
    with pytest.raises(pyjm.RestrictionError, match=r"\[bounds\] <move>:12: joint_matrix_store"):
        move(dest=whole[:7])
    assert not np.asarray(whole).any()


def test_only_the_portable_back_end_still_makes_a_misaligned_store(target):
    memory = pyjm.asarray(np.zeros(1 + 8 * 32, bfloat16), target=target)
    with pytest.raises(pyjm.RestrictionError, match=r"^\[base-alignment\] <move>:12"):
        MOVE(16, 16, memory[1:], VALUES, 64, 0, 0, 0, 0, False, 0, 0, target=target)
    expected = np.zeros((8, 32), bfloat16)
    if target.backend == "portable":
        expected[:, :16] = VALUES.reshape(-1, 64)[:8, :16]
    np.testing.assert_array_equal(np.asarray(memory)[1:].reshape(8, 32), expected)


def test_a_pointer_that_differs_between_lanes_is_caught():
    with pytest.raises(pyjm.RestrictionError, match="in lane 1, the pointer is 4 bytes from"):
        move(step=2)


def test_a_partial_sub_group_is_caught():
    with pytest.raises(pyjm.RestrictionError, match="only 4 of its 16"):
        move(lanes=20)


@pytest.mark.not_native("on PVC the result of this stride is undefined")
@pytest.mark.slow
def test_without_checks_nothing_is_reported():
    tile = move(stride=66, kernel=pyjm.Kernel(SOURCE, "move", checks=False))
    np.testing.assert_array_equal(tile, VALUES[: 8 * 66].reshape(8, 66)[:, :16])


@pytest.mark.not_native("a PVC cannot be a DG2")
@pytest.mark.slow
def test_the_targets_profile_decides():
    dg2 = pyjm.Target("cpu", arch="dg2")
    assert move(stride=66, lanes=8, target=dg2).any()
    with pytest.raises(pyjm.RestrictionError, match="dg2 has no checked loads"):
        move(extent=(8, 64), lanes=8, target=dg2)
