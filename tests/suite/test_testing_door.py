"""pyjm.testing refuses what would reach outside a buffer, and keeps the suite's headers apart."""

import numpy as np
import pytest
from single_cases import device_for

import pyjm
from pyjm.conformance.plugin.builds import source_of
from pyjm.testing import (
    Case,
    Device,
    KernelSource,
    Mismatch,
    Unsupported,
    assert_tile_equal,
    for_each,
    mad_call,
    tile_call,
)

PARAMETERS = "float *to /* a, b */, const std::uint32_t n, std::pair<int, int> both"
KERNEL = KernelSource("k", PARAMETERS, "")
BOTH = np.void((1, 2), dtype="i4,i4")


def taking(parameter):
    return KernelSource("k", parameter, "")


@pytest.fixture
def launches():
    return []


@pytest.fixture
def device(target, launches):
    return Device(Case("a"), target, 0, lambda *launch: launches.append(launch))


def test_arguments_become_the_declared_types(device, launches):
    device.run(KERNEL, device.empty(1, "fp32"), 7, BOTH, global_range=32)
    ((_, whole, local, (_, n, both)),) = launches
    assert (whole, local, n, both) == ((32,), (16,), b"\7\0\0\0", b"\1\0\0\0\2\0\0\0")


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda d, b: d.run(KERNEL, b, 1), "takes 3 arguments, but got 2"),
        (lambda d, b: d.run(KERNEL, np.zeros(4), 1, BOTH), "needs a Buffer"),
        (lambda d, b: d.run(KERNEL, 4096, 1, BOTH), "needs a Buffer"),
        (lambda d, b: d.run(KERNEL, b, -1, BOTH), "-1 is no uint32"),
        (lambda d, b: d.run(KERNEL, b, 1, b), "needs a NumPy scalar"),
        (lambda d, b: d.run(KERNEL, d.upload([0.5]), 1, BOTH), "of float32, not one of float64"),
        (lambda d, b: d.run(taking("work_group_memory<float[2 * 8]> x"), b), "a pyjm.LocalMemory"),
        (lambda d, b: d.run(taking("local_accessor<int> x"), pyjm.LocalMemory(4)), "cannot be"),
        (lambda d, b: d.run(taking("work_group_memory<int> x"), pyjm.LocalMemory(2**40)), "less"),
        (lambda d, b: assert_tile_equal(np.zeros(3)[3:], 0), "nothing would be compared"),
        (lambda d, b: d.run("k", b), "must be a KernelSource"),
        (lambda d, b: d.run(KERNEL, b, 1, BOTH, global_range=24), "must divide"),
        (lambda d, b: d.run(KERNEL, b, 1, BOTH, local_range=0), "must be positive"),
        (lambda d, b: d.run(KERNEL, b, 1, BOTH, local_range=(4, 4)), "1 dimension"),
        (lambda d, b: d.run(KERNEL, b, 1, BOTH, global_range=2**40), "Launch fewer"),
        (lambda d, b: d.upload([None]), "cannot hold the dtype object"),
        (lambda d, b: d.empty((-2, -2), "fp32"), "negative"),
        (lambda d, b: b.read(-1), "do not lie within"),
        (lambda d, b: b.read(2, 5), "do not lie within"),
        (lambda d, b: b.read(7), "do not lie within"),
        (lambda d, b: b.write(np.zeros(2, np.float32), 5), "do not lie within"),
        (lambda d, b: b.write(np.zeros(2)), "these values are float64"),
        (lambda d, b: KernelSource("a b", "", ""), "no C++ name"),
        (lambda d, b: KernelSource("k", "", "", includes="a.hpp"), "must be a list"),
        (lambda d, b: KernelSource("k", "", "", calls=["load"]), "must be a list"),
        (lambda d, b: tile_call("lod", "bf16", "a", (8, 16)), "Did you mean 'load'"),
        (lambda d, b: tile_call("mad", "bf16", "a", (8, 16)), "unknown function"),
        (lambda d, b: mad_call(["bf16"], (8, 16, 16)), "four types"),
        (lambda d, b: for_each([]), "one Case or more"),
        (lambda d, b: assert_tile_equal(np.zeros((2, 3)), np.zeros(3)), "one shape"),
        (lambda d, b: assert_tile_equal(b, 0), "read()"),
    ],
)
def test_bad_input_is_explained_and_launches_nothing(device, launches, call, complaint):
    with pytest.raises((TypeError, ValueError)) as caught:
        call(device, device.empty((2, 3), np.float32))
    assert complaint in str(caught.value)
    assert launches == []


def test_a_buffer_keeps_its_shape_whatever_the_strides_of_its_source(device):
    values = np.arange(12, dtype=np.int16).reshape(3, 4).T[::-1]
    buffer = device.upload(values)
    assert np.array_equal(buffer.read(), values)
    assert np.array_equal(buffer.read(2, 3), values.ravel()[2:5])


def test_an_empty_buffer_never_holds_an_earlier_answer(device):
    answer = np.arange(16, dtype=np.float32)
    device.upload(answer)
    assert not (device.empty(16, np.float32).read() == answer).any()


def test_memory_beyond_the_device_is_unsupported(device):
    with pytest.raises(Unsupported, match="bytes at once"):
        device.empty(2**60, "int8")


def test_large_integers_are_compared_exactly():
    with pytest.raises(Mismatch):
        assert_tile_equal(np.array([2**62 + 1]), np.array([2**62]))


def test_an_edit_of_a_cases_own_header_is_a_new_build(tmp_path):
    from pyjm.conformance.plugin.builds import _head_and_options

    kernel = KernelSource("k", "", "", includes=["mine.hpp"], include_dirs=[tmp_path])
    sources = set()
    for text in ("int a;", "int b;"):
        (tmp_path / "mine.hpp").write_text(text)
        _head_and_options.cache_clear()  # as in a new run
        sources.add(source_of([kernel], "pvc", "portable"))
    assert len(sources) == 2


def test_a_users_kernel_cannot_include_the_suites_headers(target):
    source = "#include <suite/tiles.hpp>\nPYJM_KERNEL(1) k() {}"
    with pytest.raises(pyjm.CompileError, match=r"suite/tiles\.hpp' file not found"):
        pyjm.Kernel(source, "k")(16, 16, target=target)


def test_a_value_of_the_wrong_size_is_an_error_and_no_crash(target):
    kernel = KernelSource("k", "word a, word b", "", includes=(), preamble="using word = short;")
    with pytest.raises(RuntimeError):
        device_for(Case("a"), target).run(kernel, np.int64(1), pyjm.LocalMemory(4))
