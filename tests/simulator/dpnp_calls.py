"""Calls of dpnp, each made on the CPU device and on the virtual PVC.

As a script, it takes the names of groups of calls, and prints a verdict on each call.
"""

import sys

import numpy as np
from both_devices import CPU, PVC, Comparison, executed_in, run_simulated

# In each call, x and y are float32 matrices, d is a float64 one, z a complex one, i and j are int32
# ones, k is an index into their rows, and s is a symmetric, positive definite matrix.
CALLS = {
    "quick": ("x + y", "i // 7", "np.sum(i, axis=1)", "np.take(d, k, axis=0)"),
    "elementwise": (
        *("x * y - x", "i % (j | 1)", "i << (j & 7)", "np.maximum(x, y)", "np.where(x > y, i, j)"),
        *("x.astype('f2')", "i.astype('i1')", "np.isnan(d / d)", "z * z", "np.abs(z)"),
        *("np.clip(i, -9, 9)", "x.T + y.T", "np.hypot(x, y)"),
    ),
    "vector math": ("np.sin(x)", "np.exp(d)", "np.sqrt(np.abs(d))", "x / y", "np.tanh(x)"),
    "reductions": (
        *("np.sum(d)", "np.max(x, axis=0)", "np.argmin(x, axis=1)", "np.any(i > 990, axis=1)"),
        *("np.cumsum(i, axis=1)", "np.mean(x, axis=0)", "np.histogram(d, bins=7)[0]"),
    ),
    "sorting": (
        *("np.sort(x, axis=1)", "np.argsort(i.ravel(), kind='stable')", "np.unique(i % 50)"),
        "np.searchsorted(np.sort(x[0]), y[0])",
    ),
    "indexing": (
        *("x[x > 0]", "i[k]", "np.nonzero(i > 0)[1]", "np.concatenate([x, y])", "np.triu(d)"),
        *("np.roll(i, 5)", "np.repeat(k, 3)", "np.arange(99, device=x.device)"),
    ),
    "products": ("i @ j.T", "np.vecdot(i, j)", "np.outer(x[0], y[0])"),
    "blas": ("x @ y.T", "d @ d.T", "np.dot(d[0], d[1])", "x @ y[0]"),
    # From 5 rows on, oneMKL's kernel reads local memory that it never wrote, and needs zeros there.
    "cholesky": ("np.linalg.cholesky(s[:4, :4])",),
    "lapack": ("np.linalg.solve(s, s[0])", "np.linalg.inv(s)"),
}


def operands():
    rng = np.random.default_rng(0)
    shape = (19, 70)
    x, y, d = (rng.normal(size=shape).astype(dtype) for dtype in ("f4", "f4", "f8"))
    i, j = rng.integers(-1000, 1000, (2, *shape), np.int32)
    k = rng.integers(0, shape[0], 30)
    return {"x": x, "y": y, "d": d, "z": x + 1j * y, "i": i, "j": j, "k": k, "s": d @ d.T}


def agree(expected, found):
    """Sums may be taken in any order, and each device has its own math functions."""
    if (expected.shape, expected.dtype) != (found.shape, found.dtype):
        return False
    if expected.dtype.kind not in "fc":
        return np.array_equal(expected, found)
    tolerance = 16 * np.finfo(expected.dtype).eps * np.abs(expected).max()
    return np.allclose(found, expected, rtol=0, atol=tolerance)


def compare_calls(group):
    done, log = run_simulated([__file__, group])
    assert done.returncode == 0, done.stderr[-6000:]
    verdicts = done.stdout.splitlines()
    problems = [call for call in CALLS[group] if f"agrees: {call}" not in verdicts]
    return Comparison(log.faults + problems, executed_in(log))


def main(groups):
    from pyjm._oneapi.libraries import dpctl  # isort: skip  (it makes the CPU device visible)
    import dpnp

    queues = [dpctl.SyclQueue(name) for name in (CPU, PVC)]
    scopes = [
        {name: dpnp.asarray(array, sycl_queue=queue) for name, array in operands().items()}
        for queue in queues
    ]
    for call in (call for group in groups for call in CALLS[group]):
        results = [eval(call, {"np": dpnp}, scope) for scope in scopes]
        assert results[1].sycl_device.is_gpu
        print("agrees:" if agree(*map(dpnp.asnumpy, results)) else "DIFFERS:", call, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
