"""pyjm's headers and Python calls are right where docs/compiler-faults.md says that they are."""

import struct
from itertools import product

import fault_reproducers as reproducers
import numpy as np
import pytest
from fault_reproducers import REPRODUCERS, result_of
from helpers import BF16
from numpy.testing import assert_array_equal
from simulated_faults import on_the_virtual_pvc, pvc

import pyjm
from pyjm._compiler.translation import translate
from pyjm._devices.backends import NATIVE
from pyjm._devices.loading import LocalMemory, kernel_of, load_kernel, load_module
from pyjm._devices.memory import DeviceBuffer
from pyjm._hardware.elements import ELEMENTS
from pyjm._tiles.buffer import TileBuffer
from pyjm._tiles.tile_type import TileType


@on_the_virtual_pvc
def test_the_reproducers_are_right_on_pyjm_s_headers():
    # The manual says what C++ callers get from these.
    not_worked_around = {"clipping", "single-row-clipping", "pairing-by-slot"}
    not_worked_around |= {"odd-rows-last-element", "single-row-wide-move"}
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


TWO_COPIES = """using namespace pyjm;
PYJM_KERNEL(1) k(float *sums, int trips) {
  const auto group = kernels::this_sub_group();
  joint_matrix<sycl::sub_group, half, use::a, 8, 16, layout::row_major> a;
  joint_matrix<sycl::sub_group, half, use::b, 16, 16, layout::row_major> b;
  joint_matrix<sycl::sub_group, float, use::accumulator, 8, 16> first, once, twice;
  joint_matrix_fill(group, a, 1);
  joint_matrix_fill(group, b, 1);
  joint_matrix_load(group, first, global_pointer(sums), 32, layout::row_major);
  joint_matrix_copy(group, first, once);
  joint_matrix_copy(group, first, twice);
  for (int i = 0; i < trips; ++i) {
    joint_matrix_mad(group, twice, a, b, twice);
    joint_matrix_mad(group, twice, a, b, twice);
    joint_matrix_mad(group, once, a, b, once);
  }
  joint_matrix_store(group, once, global_pointer(sums), 32, layout::row_major);
  joint_matrix_store(group, twice, global_pointer(sums + 16), 32, layout::row_major);
}"""


@on_the_virtual_pvc
def test_two_copies_of_one_accumulator_stay_apart_in_a_loop():
    source = NATIVE.source(TWO_COPIES, arch="pvc", includes=["pyjm/matrix.hpp"], sub_group_size=16)
    queue, sums = pvc().queue, np.arange(256, dtype="f4").reshape(8, 32)
    expected = np.hstack([sums[:, :16] + 3 * 16, sums[:, :16] + 3 * 32])
    buffer = DeviceBuffer(queue, sums.nbytes)
    buffer.write(sums)
    kernel = load_kernel(source, "k", queue, reuse_machine_code=False)
    kernel.launch(queue, [16], [16], [buffer.pointer, struct.pack("i", 3)])
    buffer.read(sums)
    assert_array_equal(sums, expected)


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
