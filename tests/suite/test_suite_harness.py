"""The suite's inputs and guards, and a sample of its cases on the CPU device."""

from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("dpctl", reason="Intel's SYCL runtime needs x86-64 Linux")

from pyjm._devices.loading import load_kernel
from pyjm.conformance.case import Mismatch, Unsupported
from pyjm.conformance.harness.compare import expect_equal
from pyjm.conformance.harness.memory import GuardedTile
from pyjm.conformance.harness.values import fingerprints
from pyjm.conformance.oracle.elements import ELEMENTS, FP32
from pyjm.conformance.oracle.layouts import Placement, Tile
from pyjm.conformance.plugin import catalogue
from pyjm.conformance.plugin.builds import source_of
from pyjm.conformance.plugin.receipts import ProvenKernel


@pytest.mark.parametrize("element", ELEMENTS, ids=lambda element: element.name)
@pytest.mark.parametrize("shape", [(1, 1), (2, 127), (5, 51), (32, 64)])
def test_no_two_cells_have_the_same_fingerprint(element, shape):
    rounds = [
        np.append(values, guard)
        for guard, values in fingerprints(np.random.default_rng(0), element, shape)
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
        expect_equal(np.array([[0, 1, 2], [5, 4, 3]]), expected)
    assert caught.value.cell_map == ("...", "X.X")


@pytest.mark.parametrize(
    ("actual", "expected", "options"),
    [
        (np.nan, 1, {"bound": 1e9}),
        (1, np.nan, {}),
        (np.inf, -np.inf, {}),
        (1.5, 1, {"bound": 0.4}),
        (0.0, -0.0, {"signed_zero": True}),
    ],
)
def test_special_values_do_not_slip_through(actual, expected, options):
    with pytest.raises(Mismatch):
        expect_equal(np.array([[actual]]), np.array([[expected]]), **options)


@pytest.mark.parametrize("stride", [24, 2**22])
@pytest.mark.parametrize(("row", "col"), [(-1, 0), (0, -1), (3, 16), (7, 16), (8, 15)])
def test_a_write_to_any_neighbour_of_a_tile_is_seen(target, stride, row, col):
    buffer = GuardedTile(target.queue, Tile("accumulator", FP32, 8, 16), Placement(stride, 1, 4))
    buffer.write(7)
    assert (buffer.read() == 7).all()
    buffer._buffer.write(np.zeros(1, np.float32), 4 * (buffer.start + (1 + row) * stride + 4 + col))
    with pytest.raises(Mismatch, match=f"storage row {row} and column {col} ") as caught:
        buffer.read()
    assert caught.value.cell_map[row + 1][col + 1] == "X"


def run(case, target):
    kernel = case.kernel
    source = source_of([kernel], target.arch, "portable")
    built = ProvenKernel(load_kernel(source, kernel.name, target.queue))
    case.run(SimpleNamespace(target=target, kernel=built, rng=np.random.default_rng(0)))


@pytest.fixture(scope="module")
def quick():
    return {case.id: case for case in catalogue.cases("pvc", "quick")}


@pytest.mark.parametrize("direction", ["load", "store"])
@pytest.mark.parametrize("variant", ["stride_max", "past_4g"])
def test_a_tile_really_moves_at_the_longest_stride_and_past_4_gib(
    target, quick, direction, variant
):
    case = quick[f"{direction}.b.int8.32x16.packed.offset.global.sg16.{variant}"]
    (at,) = case.run.args
    assert at.stride == 2**24 if variant == "stride_max" else at.row_index * at.stride > 2**32
    try:
        run(case, target)
    except Unsupported as reason:
        # Only a device that is too small may refuse: the tile ends within 32 more strides.
        assert target.device.max_mem_alloc_size < (at.row_index + 32) * at.stride
        pytest.skip(str(reason))


@pytest.mark.parametrize("kept", [0, 52, 53])
def test_a_device_must_report_its_whole_table(target, quick, kept, monkeypatch):
    hardware = SimpleNamespace(
        profile=target._profile, combinations=target._profile.combinations[:kept]
    )
    monkeypatch.setattr("pyjm._devices.discovery.hardware_of", lambda device: hardware)
    context = SimpleNamespace(target=target)
    if kept == 53:
        assert quick["combinations.device"].run(context) is None
    else:
        with pytest.raises(Mismatch, match=rf"{kept} are listed, and 53 .* Missing: .*tf32"):
            quick["combinations.device"].run(context)
