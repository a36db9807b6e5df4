"""A product as programs write it: arrays of tiles, a loop over K, and many sub-groups."""

import numpy as np

from pyjm.testing import Device, KernelSource, assert_tile_equal, for_each, rule

from .harness.memory import GuardedMatrix
from .harness.values import small_integers
from .oracle.layouts import Placement, Tile
from .oracle.products import Product, multiply_add
from .reproducers.marks import reproduced_by
from .reproducers.products import blocked_product
from .specifications import ONEAPI
from .sweeps.placements import padded_stride
from .sweeps.products import blocked_products

BLOCK_SIDE = 2  # a sub-group has 2 × 2 accumulators, as in suite/mad.hpp


@rule("tile-arrays", f"{ONEAPI}, the joint_matrix type")
@for_each(blocked_products)
@reproduced_by(blocked_product)
def test_a_blocked_product_is_right(
    device: Device, kernel: KernelSource, product: Product, grid: tuple[int, int, int]
) -> None:
    """Tiles may be elements of arrays, D may be C, and each sub-group has tiles of its own."""
    work_groups, sub_groups, steps = grid
    m, n, k = product.shape
    shape = m * BLOCK_SIDE * work_groups, n * BLOCK_SIDE * sub_groups, k * steps
    a, b, d = map(Product(product.types, shape).tile, "abd")
    a_values = small_integers(device.rng, a.element, a.shape, 100)
    b_values = small_integers(device.rng, b.element, b.shape, 100)
    matrices = [
        GuardedMatrix(device, a, _padded(a), 1, a_values),
        GuardedMatrix(device, b, _padded(b), 1, b_values),
        GuardedMatrix(device, d, _padded(d), -1),
    ]

    work_items = kernel.sub_group_size * sub_groups
    device.run(
        kernel,
        *(matrix.buffer for matrix in matrices),
        *(matrix.placement for matrix in matrices),
        k * steps,
        global_range=work_items * work_groups,
        local_range=work_items,
    )

    expected = multiply_add(a_values, b_values, np.zeros(d.shape, d.element.dtype))
    assert_tile_equal(matrices[2].read_tile(), expected)


def _padded(matrix: Tile) -> Placement:
    return Placement(padded_stride(matrix))
