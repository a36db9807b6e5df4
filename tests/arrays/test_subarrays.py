import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import pyjm


@given(st.data(), hnp.array_shapes(max_dims=5, min_side=0, max_side=4))
def test_offsets_and_strides_reach_every_element(data, shape):
    # Each element holds its own index in memory.
    memory = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)
    x = memory[tuple(slice(None, None, data.draw(st.sampled_from([1, 2, -1]))) for _ in shape)]
    axes = data.draw(hnp.valid_tuple_axes(x.ndim))
    parts = pyjm.subarrays(x, axes)
    moved = np.moveaxis(x, axes, range(-len(axes), 0))
    assert parts.shape == tuple(x.shape[axis] for axis in axes)
    assert len(parts) == len(parts.offsets) == np.prod(moved.shape[: x.ndim - len(axes)])
    within = [np.dot(index, parts.strides) for index in np.ndindex(parts.shape)]
    if x.size:
        assert (np.add.outer(parts.offsets, within) + x.flat[0]).ravel().tolist() == list(
            moved.flat
        )


@pytest.mark.parametrize(("axes", "text"), [(3, "out of range"), ((0, -2), "twice")])
def test_bad_axes(axes, text):
    with pytest.raises(ValueError, match=text):
        pyjm.subarrays(np.zeros((2, 3)), axes)
