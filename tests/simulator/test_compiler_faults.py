"""The faults of docs/compiler-faults.md: that they are as described, named, and worked around.

The saved listings must show each fault. The installed compiler may have mended any of them.
"""

import functools
import json
import os
import re
import struct
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

import fault_reproducers as reproducers
import numpy as np
import pytest
from fault_reproducers import REPRODUCERS, result_of
from helpers import BF16
from numpy.testing import assert_array_equal
from tools_needed import require_compiler

import pyjm
from pyjm._compiler.translation import translate
from pyjm._devices.backends import NATIVE
from pyjm._devices.loading import LocalMemory, kernel_of, load_kernel, load_module
from pyjm._devices.memory import DeviceBuffer
from pyjm._hardware.elements import ELEMENTS
from pyjm._simulator.machine import virtual_pvc
from pyjm._tiles.buffer import TileBuffer
from pyjm._tiles.tile_type import TileType
from pyjm.conformance.oracle import compiler_faults, elements
from pyjm.conformance.oracle.layouts import Placement, Tile
from pyjm.conformance.plugin import catalogue
from pyjm.conformance.reports.expectations import read_expectations

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
LISTINGS = HERE / "fault_listings"
EXPECTATIONS = ROOT / "conformance/expectations/virtual-pvc.txt"


def run_simulated(*arguments):
    require_compiler("pvc")
    folders = os.pathsep.join(map(str, (HERE, HERE.parent, ROOT / "tools")))
    with virtual_pvc() as gpu:
        variables = os.environ | gpu.variables | {"PYTHONPATH": folders}
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, env=variables, capture_output=True, text=True)


def on_the_virtual_pvc(test):
    """Runs the test's body in a child, since a process cannot gain a device after it starts."""

    @functools.wraps(test)
    def in_a_child():
        run = run_simulated("-c", f"import {__name__} as it; it.{test.__name__}.__wrapped__()")
        assert run.returncode == 0, run.stdout + run.stderr

    return pytest.mark.device(in_a_child)


def pvc():
    return pyjm.Target("level_zero:gpu:0", arch="pvc", backend="native")


def described_result(fault):
    """What the manual says that the reproducer gives. NaN marks what is never written."""
    result = REPRODUCERS[fault].expected.copy()
    match fault:
        case "checked-fill-address":
            result = (2 * np.arange(8, dtype="<u4")).view("f2")[None]
        case "checked-fill-partial":
            result = np.where([[True], [False]], result, np.nan)
        case "fill-half-accumulator":
            result = result.view(BF16)
        case "fill-half-as-integers":
            result = result.view(np.int16)
        case "large-accumulator-merge":
            result[...] = 2
        case "loop-exit-copy":
            result[1] -= 16
        case "odd-rows-last-element":
            result[-1, -1] = np.nan
        case "checked-store-one-lane":
            result[0, 17:32] = result[0, 49:64] = np.nan
        case "clipping":
            result[:, 12:] = 0
        case "single-row-clipping":
            result.reshape(4, 16)[:, 12:] = 0
        case "single-row-overrun":
            result[1] = 7
        case "pairing-by-slot":
            result = result.reshape(16, 2).T.reshape(1, 32)
    return result.astype(np.float64)


def assert_shows(fault, actual):
    described = described_result(fault)
    is_noise = np.isnan(described)
    assert_array_equal(actual[~is_noise], described[~is_noise], err_msg=fault)
    if is_noise.any():
        assert (actual != REPRODUCERS[fault].expected)[is_noise].mean() > 0.9, fault


@on_the_virtual_pvc
def test_each_saved_listing_shows_its_fault():
    for fault, reproducer in REPRODUCERS.items():
        actual = result_of(fault, reproducers.from_listing(fault, pvc(), LISTINGS), pvc())
        assert not np.array_equal(actual, reproducer.expected), fault
        assert_shows(fault, actual)


@on_the_virtual_pvc
def test_each_reproducer_is_right_or_wrong_as_described():
    for fault, reproducer in REPRODUCERS.items():
        actual = result_of(fault, reproducers.built(fault, pvc()), pvc())
        if not np.array_equal(actual, reproducer.expected):
            assert_shows(fault, actual)


def test_the_manual_quotes_the_saved_listings():
    page = (ROOT / "docs/compiler-faults.md").read_text()
    for fault in REPRODUCERS:
        section = page.partition(f"\n## {fault}\n")[2].partition("\n## ")[0]
        listing = (LISTINGS / f"{reproducers.kernel_name(fault)}.asm").read_text()
        (quoted,) = re.findall(r"```text\n(.*?)\n```", section, re.DOTALL)
        for line in quoted.splitlines():
            assert " ".join(line.partition("//")[0].split()) in listing, (fault, line)


# The library


@on_the_virtual_pvc
def test_the_reproducers_are_right_on_pyjm_s_headers():
    # The manual says what C++ callers get from these.
    not_worked_around = {"clipping", "single-row-clipping", "pairing-by-slot"}
    not_worked_around |= {"loop-exit-copy", "odd-rows-last-element"}
    for fault in REPRODUCERS.keys() - not_worked_around:
        module = reproducers.built(fault, pvc(), with_pyjm_headers=True)
        assert_array_equal(result_of(fault, module, pvc()), REPRODUCERS[fault].expected, fault)


LOOP_ON_A_MEMBER = """using namespace pyjm;
struct holder { joint_matrix<sycl::sub_group, float, use::accumulator, 32, 64> c; };
PYJM_KERNEL(1) k(float *sums, half *halves, int trips) {
  const auto group = kernels::this_sub_group();
  joint_matrix<sycl::sub_group, half, use::a, 32, 16, layout::row_major> a;
  joint_matrix<sycl::sub_group, half, use::b, 16, 64, layout::row_major> b;
  holder it;
  joint_matrix_fill(group, a, 1);
  joint_matrix_fill(group, b, 1);
  if (trips > 9) joint_matrix_fill(group, it.c, 0);
  else joint_matrix_load(group, it.c, global_pointer(sums), 64, layout::row_major);
  for (int i = 0; i < trips; ++i) joint_matrix_mad(group, it.c, a, b, it.c);
  joint_matrix_store(group, it.c, global_pointer(sums), 64, layout::row_major);

  joint_matrix<sycl::sub_group, half, use::accumulator, 1, 64> row;
  joint_matrix_fill(group, row, 0);
  joint_matrix_apply(group, row, [](half &x) { x = x + 1; });
  joint_matrix_store(group, row, global_pointer(halves), 64, layout::row_major);
}"""


@on_the_virtual_pvc
def test_a_large_accumulator_survives_a_loop_in_registers_and_filled_halves_can_be_read():
    includes = ["pyjm/matrix.hpp"]
    source = NATIVE.source(LOOP_ON_A_MEMBER, arch="pvc", includes=includes, sub_group_size=16)
    queue, sums, halves = pvc().queue, np.arange(2048, dtype="f4"), np.zeros(64, "f2")
    buffers = DeviceBuffer(queue, sums.nbytes), DeviceBuffer(queue, halves.nbytes)
    buffers[0].write(sums)
    module = load_module(source, "k", queue, reuse_machine_code=False)
    arguments = [*(buffer.pointer for buffer in buffers), struct.pack("i", 3)]
    kernel_of(module, "k").launch(queue, [16], [16], arguments)
    buffers[0].read(sums)
    buffers[1].read(halves)
    assert_array_equal(sums, np.arange(2048) + 3 * 16)
    assert_array_equal(halves, 1)
    assert b"private_size" not in module.machine_code()  # its metadata has no private memory


@pytest.mark.device
def test_the_headers_refuse_to_pair_an_8_bit_a_with_a_wider_one():
    body = """using pyjm::use, pyjm::layout;
    template <typename T>
    using row = pyjm::joint_matrix<sycl::sub_group, T, use::a, 1, 32, layout::row_major>;
    PYJM_KERNEL(1) k() {
      const auto group = pyjm::kernels::this_sub_group();
      row<std::int8_t> narrow; row<std::uint8_t> alike; row<pyjm::half> wide;
      pyjm::joint_matrix_copy(group, narrow, alike);
      pyjm::joint_matrix_copy(group, narrow, wide);
      pyjm::joint_matrix_apply(group, wide, alike, [](auto &, auto &) {});
    }"""
    with pytest.raises(pyjm.CompileError) as caught:
        translate(NATIVE.source(body, arch="pvc", includes=["pyjm/matrix.hpp"]))
    errors = [line for line in caught.value.log.splitlines() if "error:" in line]
    assert ["would mix up its elements" in line for line in errors] == [True, True]


def check_checked_fills(tiles, lanes):
    """One build has a kernel for each tile, which fills it and stores it."""
    kinds = [TileType.plain(ELEMENTS[element], use, shape) for use, element, shape in tiles]
    body = "using namespace pyjm; using namespace pyjm::kernels;\n" + "".join(
        f"PYJM_KERNEL(1) k{number}({kind.cxx}::buffer tile, window at) "
        f"{{ fill_tile<{kind.cxx}, form::checked>(tile, at); }}\n"
        for number, kind in enumerate(kinds)
    )
    source = NATIVE.source(
        body, arch="pvc", includes=["tiles/operations.hpp"], sub_group_size=lanes
    )
    target = pvc()
    for number, kind in enumerate(kinds):
        kernel = load_kernel(source, f"k{number}", target.queue, reuse_machine_code=False)
        rows, cols = kind.shape
        windows = [(rows, cols), (1, 1), (0, cols), (2**32 - 6, 2**32 - 4)]
        windows += [(rows - 1, cols - 1), (rows // 2 + 1, cols // 2 + 1), (3, 5), (rows, 19)]
        for height, width in windows:
            tile = TileBuffer(kind, target, np.array(7, kind.element.dtype))
            window = struct.pack("4Q", 5 + height, 3 + width, 5, 3)
            kernel.launch(target.queue, [lanes], [lanes], [bytes(tile), window])
            expected = np.zeros(kind.shape)
            expected[:height, :width] = 7
            assert_array_equal(tile.read(), expected, f"{kind} in {height}×{width}")


@on_the_virtual_pvc
def test_a_checked_fill_is_right_for_each_way_of_holding_a_tile():
    tiles = [("a", "int8", (7, 32)), ("a", "tf32", (8, 8)), ("a", "bf16", (1, 32))]
    tiles += [("b", "uint8", (32, 16)), ("b", "fp16", (16, 64)), ("accumulator", "fp32", (5, 16))]
    check_checked_fills(tiles, lanes=16)


@pytest.mark.slow
@on_the_virtual_pvc
def test_a_checked_fill_is_right_for_every_tile_that_can_be_stored():
    base = [("a", "tf32", (8, 8)), ("b", "tf32", (8, 16)), ("b", "int8", (32, 16))]
    base += [("b", "bf16", (16, 16))]
    for rows in range(1, 9):
        base += [("a", "uint8", (rows, 32)), ("a", "fp16", (rows, 16))]
        base += [("accumulator", "int32", (rows, 16))]
    large = [("a", "bf16", shape) for shape in ((16, 16), (1, 32), (32, 16), (32, 32))]
    large += [("b", "bf16", shape) for shape in ((16, 64), (32, 64))]
    for element in ("fp32", "fp16", "bf16"):
        shapes = (1, 16), (8, 16), (16, 16), (1, 64), (32, 64)
        large += [("accumulator", element, shape) for shape in shapes]
    check_checked_fills(base + large, lanes=16)
    check_checked_fills(base, lanes=32)


@pytest.mark.slow
@on_the_virtual_pvc
def test_a_filled_half_accumulator_is_right_in_a_mad():
    """The value comes at run time, with which only the tiles of one row are at fault."""
    body = """using namespace pyjm;
    template <std::size_t N> PYJM_INLINE void add_to_zero(const half *value, float *out) {
      const auto group = kernels::this_sub_group();
      joint_matrix<sycl::sub_group, half, use::a, 1, 16, layout::row_major> a;
      joint_matrix<sycl::sub_group, half, use::b, 16, N, layout::ext_intel_packed> b;
      joint_matrix<sycl::sub_group, half, use::accumulator, 1, N> c;
      joint_matrix<sycl::sub_group, float, use::accumulator, 1, N> d;
      joint_matrix_fill(group, a, 0);
      joint_matrix_fill(group, b, 0);
      joint_matrix_fill(group, c, *value);
      joint_matrix_mad(group, d, a, b, c);
      joint_matrix_store(group, d, global_pointer(out), 64, layout::row_major);
      joint_matrix_fill_checked(group, c, *value, 1, N, 0, 0);
      joint_matrix_mad(group, d, a, b, c);
      joint_matrix_store(group, d, global_pointer(out + N), 64, layout::row_major);
    }
    PYJM_KERNEL(1) k(const half *value, float *out) {
      add_to_zero<64>(value, out);
      add_to_zero<16>(value, out + 128);
    }"""
    source = NATIVE.source(body, arch="pvc", includes=["pyjm/matrix.hpp"], sub_group_size=16)
    queue, sums = pvc().queue, np.zeros(160, np.float32)
    value, out = DeviceBuffer(queue, 2), DeviceBuffer(queue, sums.nbytes)
    value.write(np.array([2.5], np.float16))
    kernel = load_kernel(source, "k", queue, reuse_machine_code=False)
    kernel.launch(queue, [16], [16], [value.pointer, out.pointer])
    out.read(sums)
    assert_array_equal(sums, 2.5)


@pytest.mark.slow
@on_the_virtual_pvc
def test_one_row_is_stored_to_local_memory_and_nothing_after_it():
    rows = [("accumulator", "fp32", 16), ("accumulator", "bf16", 16), ("accumulator", "int32", 16)]
    rows += [("a", "fp16", 16), ("a", "int8", 32)]
    body = """using namespace pyjm;
    template <typename T, use Use, std::size_t Cols>
    PYJM_INLINE void through_local(T *data, T *to) {
      const auto group = kernels::this_sub_group();
      const auto lane = group.get_local_linear_id();
      constexpr bool is_a = Use == use::a;
      constexpr layout order = is_a ? layout::row_major : layout::dynamic;
      joint_matrix<sycl::sub_group, T, Use, 1, Cols, order> row;
      for (int i = lane; i < 128; i += 32) to[i] = data[i];
      sycl::group_barrier(group);
      if constexpr (is_a) {
        joint_matrix_load(group, row, global_pointer(data), 64);
        joint_matrix_store(group, row, local_pointer(to), 2, 0, Cols);
      } else {
        joint_matrix_load(group, row, global_pointer(data), 64, layout::row_major);
        joint_matrix_store(group, row, local_pointer(to), 2, 0, Cols, layout::row_major);
      }
      sycl::group_barrier(group);
      for (int i = lane; i < 128; i += 32) data[i] = to[i];
    }
    template <typename T> using local = sycl::ext::oneapi::experimental::work_group_memory<T[]>;
    """
    for number, (use, element, cols) in enumerate(rows):
        cxx = ELEMENTS[element].cxx
        body += f"PYJM_KERNEL(1) k{number}({cxx} *data, local<{cxx}> to) "
        body += f"{{ through_local<{cxx}, use::{use}, {cols}>(data, &to[0]); }}\n"
    includes = ["pyjm/matrix.hpp", "sycl/sycl.hpp"]
    known_size = NATIVE.source(body, arch="pvc", includes=includes, sub_group_size=32)
    options = ["-fsycl-default-sub-group-size=32"]
    any_size = NATIVE.source(body, arch="pvc", includes=includes, options=options)
    queue = pvc().queue
    for source, (number, (use, element, cols)) in product([known_size, any_size], enumerate(rows)):
        values = np.arange(128).astype(ELEMENTS[element].dtype)
        expected, data = values.copy(), DeviceBuffer(queue, values.nbytes)
        expected[2 * cols : 3 * cols] = values[:cols]
        data.write(values)
        kernel = load_kernel(source, f"k{number}", queue, reuse_machine_code=False)
        kernel.launch(queue, [32], [32], [data.pointer, LocalMemory(values.nbytes)])
        data.read(values)
        assert_array_equal(values, expected, f"{use} {element}")


def check_a_clipped_access(shape, dtype, stride, rule, **at):
    (rows, cols), row, col = shape, at.get("row_index", 0), at.get("col_index", 0)
    matrix = np.arange(1, (row + rows) * stride + 1).reshape(-1, stride).astype(dtype)
    values = matrix[row:, col : col + cols].copy()
    with pytest.warns(pyjm.RestrictionWarning, match=rule):
        tile = pyjm.joint_matrix_load(matrix, "accumulator", shape, **at, target=pvc())
    assert_array_equal(tile, values)
    matrix[...] = 0
    with pytest.warns(pyjm.RestrictionWarning, match=rule):
        pyjm.joint_matrix_store(tile, matrix, **at)
    assert_array_equal(matrix, np.pad(values, [(row, 0), (col, stride - col - cols)]))
    return tile


@on_the_virtual_pvc
def test_the_python_calls_are_right():
    tile = pyjm.joint_matrix_fill(
        7, "accumulator", (8, 16), "bf16", height=8, width=16, target=pvc()
    )
    assert_array_equal(np.asarray(tile), np.full((8, 16), 7, BF16), strict=True)
    check_a_clipped_access((8, 16), BF16, 40, "clipping", row_index=2, col_index=12)
    row = check_a_clipped_access((1, 64), np.float16, 128, "single-row-alignment", col_index=4)

    dest = pyjm.asarray(np.zeros((3, 96), np.float16), target=pvc())
    pyjm.joint_matrix_store(row, dest, row_index=2, col_index=32, checked=True, width=90)
    pyjm.joint_matrix_store(row, dest, row_index=1, checked=True, height=1)  # below the matrix
    assert_array_equal(dest, np.pad(np.asarray(row)[:, :58], [(2, 0), (32, 6)]))


# The suite

CASES = {
    "fill.checked.a.bf16.8x16.row_major.sg16.corner": "checked-fill-address",
    "fill.checked.b.int8.32x16.packed.sg16.inside": "checked-fill-partial",
    "fill.regular.accumulator.fp16.1x64.row_major.sg16.random": "fill-half-accumulator",
    "store.accumulator.bf16.1x64.row_major.checked.global.sg16.inside": "checked-store-one-lane",
    "store.accumulator.fp32.1x16.row_major.regular.local.sg32.padded": "single-row-overrun",
    "clipping.store.a.fp16.32x32.row_major.regular.global.sg16.last_word_of_line": "clipping",
    "clipping.load.accumulator.fp32.1x64.row_major.offset.global.sg16.both": "single-row-clipping",
}


@on_the_virtual_pvc
def test_the_suite_fails_on_each_fault_that_the_compiler_has_and_names_it():
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [sys.executable, "-m", "pyjm", "conform", "--backend", "native", "-n", "1"]
        command += ["--level", "full", "--json", report, *(f"--case={case}" for case in CASES)]
        subprocess.run(command, check=False)
        records = {record["id"]: record for record in json.loads(report.read_text())["cases"]}
    for case, fault in CASES.items():
        actual = result_of(fault, reproducers.built(fault, pvc()), pvc())
        if np.array_equal(actual, REPRODUCERS[fault].expected):
            assert records[case]["outcome"] == "pass", records[case]
        else:
            assert records[case]["outcome"] == "fail", records[case]
            assert records[case]["message"].startswith(f"Known compiler fault [{fault}]")


def names_for(fault, actual):
    """What the suite would call this result of the fault's reproducer."""
    expected = REPRODUCERS[fault].expected
    value, row = expected[0, :1], Tile("accumulator", elements.FP16, *expected.shape)
    floats = Tile("accumulator", elements.FP32, *expected.shape)
    match fault:
        case "checked-fill-address":
            return compiler_faults.faults_of_checked_fill(row, value, actual, expected)
        case "checked-fill-partial":
            narrow = Tile("a", elements.INT8, *expected.shape)
            return compiler_faults.faults_of_checked_fill(narrow, value, actual, expected)
        case "fill-half-accumulator":
            return compiler_faults.faults_of_fill(row, value, actual)
        case "checked-store-one-lane":
            at = Placement(64, extent=(1, 64))
            return compiler_faults.faults_of_store(row, at, actual, expected, guard=0)
        case "clipping":
            return compiler_faults.faults_of_load(floats, Placement(20, 2), actual, expected)
        case "single-row-clipping":
            return compiler_faults.faults_of_load(floats, Placement(128, 0, 4), actual, expected)
        case "single-row-overrun":
            store = Tile("accumulator", elements.FP32, 1, 16), "local", 32
            strays = np.flatnonzero(actual != expected)
            return compiler_faults.faults_of_stray_writes(*store, expected[:1], actual[:1], strays)


@pytest.mark.parametrize("fault", CASES.values())
def test_only_the_described_result_gets_the_name(fault):
    described = described_result(fault)
    if fault == "single-row-overrun":  # the idle lanes of a loaded tile may hold anything
        described[1] = np.nan
    is_noise = np.isnan(described)
    described[is_noise] = 99
    assert names_for(fault, described) == [fault]
    assert names_for(fault, np.zeros_like(described)) == []
    for cell in np.argwhere(~is_noise):
        other = described.copy()
        other[tuple(cell)] = -5
        assert names_for(fault, other) == [], cell


def test_each_expectation_names_a_fault_and_shares_no_case():
    ids = [case.id for case in catalogue.suite("pvc", "full").cases]
    modules = ("clipping.", "fill.", "store.a", "interactions.", "generated.")
    ids = [each for each in ids if each.startswith(modules)]
    lines = read_expectations(EXPECTATIONS)
    matched = [[each for each in ids if line.matches(each)] for line in lines]
    assert all(matched)
    assert len(set().union(*matched)) == sum(map(len, matched))
    assert {line.outcomes for line in lines} == {("fail",)}  # never a crash or a timeout
    names = {*CASES.values(), "apply-on-filled-half-row"}
    assert {name for line in lines for name in line.reason.split(", ")} == names
    for case, fault in CASES.items():
        assert [line.reason for line in lines if line.matches(case)] == [fault]
