"""What pyjm.jit costs, against the same kernel in C++. Each ratio is jit's figure over C++'s."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from blocked_gemm import COLS, ROWS, in_cxx, in_python, main_loop_length
from ml_dtypes import bfloat16
from tables import print_table
from timing import median_seconds

import pyjm

_LANES = 16
_ROUNDS = 9


def operands(size: int, target: pyjm.Target) -> tuple[Any, ...]:
    a, b = np.random.default_rng(0).integers(-3, 4, (2, size, size)).astype(bfloat16)
    c = np.zeros((size, size), np.float32)
    return tuple(pyjm.asarray(each, target=target) for each in (a, b, c))


def milliseconds(size: int, target: pyjm.Target) -> tuple[float, float]:
    """Of jit, and of the faster of two builds of the C++."""
    a, b, c = operands(size, target)
    grid = (size // ROWS, size // COLS)
    ranges = ((grid[0], grid[1] * _LANES), (1, _LANES))
    numbers = (size, *(each.strides[0] for each in (a, b, c)))
    rolled, unrolled = in_cxx(), in_cxx("-DPYJM_UNROLL=1")
    contenders: dict[str, Callable[[], None]] = {
        "jit": lambda: in_python[grid](a, b, c, target=target),
        "rolled": lambda: rolled(*ranges, a, b, c, *numbers, target=target),
        "unrolled": lambda: unrolled(*ranges, a, b, c, *numbers, target=target),
    }
    expected = np.asarray(a, np.float32) @ np.asarray(b, np.float32)
    for name, launch in contenders.items():
        c = pyjm.asarray(np.zeros_like(expected), target=target)
        launch()
        np.testing.assert_array_equal(np.asarray(c), expected, err_msg=name)
    seconds = median_seconds(contenders, _ROUNDS)
    return seconds.pop("jit") * 1e3, min(seconds.values()) * 1e3


def main_loop_lengths(target: pyjm.Target) -> tuple[int, int]:
    reports = in_python.specialize(*operands(ROWS, target), target=target).isa(), in_cxx().isa()
    return main_loop_length(reports[0].listing), main_loop_length(reports[1].listing)


def main() -> int:
    target = pyjm.Target("cpu", backend="portable")
    results = [
        ("instructions in PVC's main loop", *main_loop_lengths(target), 1.1),
        ("512³ on the CPU, ms", *milliseconds(512, target), 1.1),
        ("a launch of one program, ms", *milliseconds(ROWS, target), 1.2),
    ]
    print_table(
        ["Measure", "jit", "C++", "Ratio"],
        [
            [name, f"{ours:.3g}", f"{cxx:.3g}", f"{ours / cxx:.2f}"]
            for name, ours, cxx, _ in results
        ],
    )
    missed = [(name, goal) for name, ours, cxx, goal in results if ours / cxx > goal]
    for name, goal in missed:
        print(f"missed: {name} should be at most {goal} times that of C++")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
