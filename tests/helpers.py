"""What the tests of the Python API share."""

import ml_dtypes
import numpy as np
import pytest
from hypothesis import strategies as st

BF16 = np.dtype(ml_dtypes.bfloat16)


def quick(*values):
    """A set of parameters that CI also runs natively. Each new kernel costs it some seconds."""
    return pytest.param(*values, marks=pytest.mark.native_quick)


def small_integers(shape, dtype, seed=0):
    """Products of these sum exactly in every type, so results compare with ==."""
    dtype = np.dtype(dtype)
    low, high = (np.iinfo(dtype).min, np.iinfo(dtype).max) if dtype.itemsize == 1 else (-8, 8)
    return np.random.default_rng(seed).integers(low, high, shape, endpoint=True).astype(dtype)


def exact_product(a, b):
    return np.asarray(a).astype(np.float64) @ np.asarray(b).astype(np.float64)


@st.composite
def any_strides(draw, values, may_repeat=True):
    """An array of the shape and type of `values`: permuted, stepped, reversed or broadcast."""
    order = draw(st.permutations(range(values.ndim)))
    steps = [draw(st.sampled_from([1, 1, 1, 2, -1, -3])) for _ in values.shape]
    room = [values.shape[axis] * abs(steps[axis]) + 1 for axis in order]
    # NaN around the elements spoils any result that a stray read takes part in.
    filler = 1 if values.dtype.kind in "biu" else np.nan
    memory = np.full(room, filler, values.dtype).transpose(np.argsort(order).tolist())
    array = memory[(*(slice(None, None, step) for step in steps), ...)]
    array = array[(*(slice(length) for length in values.shape), ...)]
    array[...] = values
    if may_repeat and values.size and values.ndim and draw(st.integers(0, 5)) == 0:
        axis = draw(st.integers(0, values.ndim - 1))
        return np.broadcast_to(array.take([0], axis), values.shape)
    return array


def compile_kernel(source, name, arch):
    """The machine code of one kernel of a native source."""
    from pyjm._compiler.isa.build import machine_code
    from pyjm._compiler.translation import translate_to_images  # loads the SYCL runtime

    return machine_code(translate_to_images(source)[name], arch, source.options)[name]
