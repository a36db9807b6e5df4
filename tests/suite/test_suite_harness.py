"""The suite's inputs and guards, and a sample of its cases on the CPU device."""

from types import SimpleNamespace

import numpy as np
import pytest
from single_cases import cases_by_id, device_for, run_case

from pyjm import CompileError
from pyjm._devices.target import profile_of
from pyjm.conformance.harness.cxx import layout_assertions
from pyjm.conformance.harness.memory import GuardedMatrix
from pyjm.conformance.harness.values import distinct_tiles
from pyjm.conformance.oracle.elements import ELEMENTS, FP32
from pyjm.conformance.oracle.layouts import Placement, Tile
from pyjm.testing import Case, KernelSource, Mismatch, Unsupported, assert_tile_equal


@pytest.mark.parametrize("element", ELEMENTS, ids=lambda element: element.name)
@pytest.mark.parametrize("shape", [(1, 1), (2, 127), (5, 51), (32, 64)])
def test_no_two_cells_agree_in_every_round(element, shape):
    rounds = [
        np.append(values, guard)
        for guard, values in distinct_tiles(np.random.default_rng(0), element, shape)
    ]
    values = np.array(rounds).astype(np.float64)
    assert np.unique(values, axis=1).shape[1] == shape[0] * shape[1] + 1
    assert np.isfinite(values).all()
    assert values.all()
    assert np.array_equal(element.cast(values).astype(np.float64), values)


def test_a_mismatch_names_the_first_cell_and_where_its_value_belongs():
    expected = np.arange(6).reshape(2, 3)
    message = r"2 of 6 .* first, \(1, 0\), is 5 instead of 3, which is the value for \(1, 2\)"
    with pytest.raises(Mismatch, match=message) as caught:
        assert_tile_equal(np.array([[0, 1, 2], [5, 4, 3]]), expected)
    assert caught.value.cell_map == ("...", "X.X")


@pytest.mark.parametrize(
    ("actual", "expected", "options"),
    [
        (np.nan, 1, {"tolerance": 1e9}),
        (1, np.nan, {}),
        (np.inf, -np.inf, {}),
        (1.5, 1, {"tolerance": 0.4}),
        (0.0, -0.0, {"signed_zero": True}),
    ],
)
def test_special_values_do_not_slip_through(actual, expected, options):
    with pytest.raises(Mismatch):
        assert_tile_equal(np.array([[actual]]), np.array([[expected]]), **options)


@pytest.mark.parametrize("stride", [24, 2**22])
@pytest.mark.parametrize(("row", "col"), [(-1, 0), (0, -1), (3, 16), (7, 16), (8, 15)])
def test_a_write_to_any_neighbour_of_a_tile_is_seen(target, stride, row, col):
    tile, at = Tile("accumulator", FP32, 8, 16), Placement(stride, 1, 4)
    matrix = GuardedMatrix(device_for(Case("a"), target), tile, at, 7)
    assert (matrix.read_tile() == 7).all()
    matrix.buffer.write(np.zeros(1, np.float32), matrix.start + (1 + row) * stride + 4 + col)
    with pytest.raises(Mismatch, match=f"storage row {row} and column {col} ") as caught:
        matrix.read_tile()
    assert caught.value.cell_map[row + 1][col + 1] == "X"


def test_a_structure_that_differs_from_its_dtype_does_not_build(target):
    swapped = layout_assertions("pair", np.dtype([("second", np.int32), ("first", np.int32)]))
    preamble = f"struct pair {{ int first, second; }};\n{swapped}"
    kernel = KernelSource("k", "", "", includes=(), preamble=preamble)
    with pytest.raises(CompileError, match="static assertion failed"):
        device_for(Case("a"), target).run(kernel)


@pytest.mark.parametrize("direction", ["load", "store"])
@pytest.mark.parametrize("variant", ["stride_max", "past_4g"])
def test_a_tile_really_moves_at_the_longest_stride_and_past_4_gib(target, direction, variant):
    case = cases_by_id("quick")[f"{direction}.b.int8.32x16.packed.offset.global.sg16.{variant}"]
    at = case.arguments["at"]
    assert at.stride == 2**24 if variant == "stride_max" else at.row_index * at.stride > 2**32
    try:
        run_case(case.id, target)
    except Unsupported as reason:
        # Only a device that is too small may refuse: the tile ends within 32 more strides.
        assert target.device.max_mem_alloc_size < (at.row_index + 32) * at.stride
        pytest.skip(str(reason))


@pytest.mark.parametrize("kept", [0, 52, 53])
def test_a_device_must_report_its_whole_table(target, kept, monkeypatch):
    profile = profile_of(target)
    hardware = SimpleNamespace(profile=profile, combinations=profile.combinations[:kept])
    monkeypatch.setattr("pyjm._testing.device.hardware_of", lambda device: hardware)
    if kept == 53:
        assert run_case("combinations.device", target) is None
    else:
        with pytest.raises(Mismatch, match=rf"{kept} are listed, and 53 .* Missing: .*tf32"):
            run_case("combinations.device", target)
