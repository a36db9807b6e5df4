"""A conformance case of your own. Run it with `pytest` or with `pyjm conform`."""

import numpy as np

from pyjm.testing import Case, Device, KernelSource, assert_tile_equal, for_each, rule

BODY = """
  using namespace pyjm;
  const auto group = sycl::ext::oneapi::this_work_item::get_sub_group();
  joint_matrix<sycl::sub_group, float, use::accumulator, 7, 16> tile;
  joint_matrix_fill(group, tile, 1);
  joint_matrix_store(group, tile, global_pointer(matrix), 2, 4, stride, layout::row_major);
"""
STORE = KernelSource("store_seven_rows", "float *matrix, std::size_t stride", BODY)


@rule("store-offset")
@for_each([Case(f"mine.stride_{n}", {"stride": n}, kernel=STORE) for n in (32, 48)])
def test_a_store_of_seven_rows_writes_no_eighth(device: Device, stride: int) -> None:
    expected = np.zeros((12, stride), np.float32)
    matrix = device.upload(expected)
    device.run(STORE, matrix, stride)
    expected[2:9, 4:20] = 1
    assert_tile_equal(matrix.read(), expected)
