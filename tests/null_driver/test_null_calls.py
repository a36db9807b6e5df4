"""The library's calls build and launch on a GPU, each on the tile that it was given."""

import re

import pytest

pytestmark = pytest.mark.device

CALLS = {
    "bf16 matmul": "pyjm.matmul(halves, halves, target=target)",
    "int8 matmul": "pyjm.matmul(small, small, scale=0.5, out_dtype='f4', target=target)",
    "packed matmul": "pyjm.matmul(halves, pyjm.pack(halves, target=target), target=target)",
    "ragged matmul": "pyjm.ragged_matmul(halves, halves, [0, 10, 64], target=target)",
    "scan": "pyjm.scan(np.ones((64, 64), 'i4'), target=target)",
    "tile": "pyjm.joint_matrix_load(halves, 'a', (8, 16), row_index=8, target=target)",
    "Kernel": "pyjm.Kernel(source, 'k')(16, 16, np.zeros(1, 'i4'), target=target)",
    "dpnp": "pyjm.matmul(on_device, on_device)",
}
SCRIPT = """
import sys, dpnp
target = pyjm.Target({device!r})
assert (target.arch, target.backend) == ("pvc", "native")
halves, small = np.ones((64, 64), bfloat16), np.ones((64, 64), "i1")
source = "PYJM_KERNEL(1) k(int *cell) {{ *cell = 1; }}"
on_device = dpnp.empty((64, 64), dtype="f2", sycl_queue=target.queue)
for name, call in {calls}.items():
    print(f"CALL {{name}}", file=sys.stderr, flush=True)
    result = eval(call)
assert dpnp.asarray(result).sycl_device == target.device
"""


def test_every_kind_of_call_launches(null_driver, second_tile):
    trace = {"UR_ENABLE_LAYERS": "UR_LAYER_TRACING", "UR_LOG_TRACING": "level:info;flush:info"}
    output = null_driver.python(SCRIPT.format(device=second_tile, calls=CALLS), **trace)
    _, *parts = re.split(r"^CALL (.*)\n", output, flags=re.MULTILINE)
    assert parts[::2] == list(CALLS)
    queues = set()
    for name, calls in zip(parts[::2], parts[1::2], strict=True):
        launches = re.findall(r"<--- urEnqueueKernelLaunch\w*\(.hQueue = (\w+).* -> (\w+)", calls)
        assert {status for _, status in launches} == {"UR_RESULT_SUCCESS"}, name
        queues |= {queue for queue, _ in launches}
    assert len(queues) == 1


def test_an_array_on_one_tile_is_refused_on_the_other(null_driver):
    code = """
        import dpnp
        on_first = dpnp.empty(8, dtype="i4", device="level_zero:gpu:0")
        pyjm.scan(on_first, target=pyjm.Target("level_zero:gpu:1"))
    """
    assert "is on a different device" in null_driver.python(code, status=1).splitlines()[-1]


def test_machine_code_is_cached_for_a_gpu_too(null_driver, second_tile):
    code = f"""
        from pyjm._compiler import client
        pyjm.scan(np.ones(4, "u2"), target=pyjm.Target({second_tile!r}))
        print(client._server is not None)
    """
    assert [null_driver.python(code) for _ in range(2)] == ["True", "False"]


def test_amx_products_build_for_the_host(null_driver):
    """They are not launched: the CPU may only claim AMX."""
    output = null_driver.python("""
        from pyjm._oneapi.libraries import sycl
        sycl.DeviceKernel.launch = lambda *_: print("built")
        target = pyjm.Target("cpu")
        assert (target.arch, target.backend) == ("spr", "native")
        for dtype in (bfloat16, "i1"):
            pyjm.matmul(np.ones((64, 64), dtype), np.ones((64, 64), dtype), target=target)
    """)
    assert output.split() == ["built", "built"]
