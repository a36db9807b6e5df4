"""The products that tools/mutation.py holds against the faults that it plants in PVC's matmul."""

import numpy as np
import pytest
from mutation_products import PRODUCTS
from numpy.testing import assert_array_equal

pytestmark = [pytest.mark.native, pytest.mark.native_quick]


@pytest.mark.parametrize("name", PRODUCTS)
def test_each_path_agrees_with_numpy(target, name):
    result, expected = PRODUCTS[name](target)
    assert_array_equal(np.asarray(result), expected)


def test_a_product_with_too_many_blocks_for_one_launch(target, monkeypatch):
    from pyjm._matmul import direct

    monkeypatch.setattr(direct, "_MOST_WORK_GROUPS", 3)
    result, expected = PRODUCTS["direct.packed"](target)
    assert_array_equal(np.asarray(result), expected)
