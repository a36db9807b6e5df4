"""Running a jit function both ways. Interpreted, it is Python itself that says what it means."""

import copy
import importlib.util

import numpy as np

import pyjm


def results_of(function, grid, *args, target):
    """The arguments after a launch on copies of them."""
    args = copy.deepcopy(args)
    function[grid](*args, target=target)
    return [each for each in args if isinstance(each, np.ndarray)]


def assert_modes_agree(function, grid, *args, target, rtol=0):
    """Returns the compiled kernel's arrays."""
    compiled = results_of(function, grid, *args, target=target)
    with np.errstate(all="ignore"):
        interpreted = results_of(pyjm.jit(function, interpret=True), grid, *args, target=target)
    for got, expected in zip(compiled, interpreted, strict=True):
        if got.dtype.kind in "biu":
            np.testing.assert_array_equal(got, expected)
        else:
            np.testing.assert_allclose(got.astype(float), expected.astype(float), rtol, rtol)
    return compiled


def module_of(text, folder, name="kernels"):
    """A module from a real file, since the compiler reads a function's source."""
    path = folder / f"{name}.py"
    path.write_text(text)
    spec = importlib.util.spec_from_file_location(name, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
