"""Which products take the vector route, with which variant, and with how much memory."""

import pickle
import shutil
import tracemalloc
import weakref

import numpy as np
import pytest
from helpers import BF16, exact_product, small_integers
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

pytest.importorskip("dpctl")

import vector_mutation
from vector_variants import BY_NAME, only_variants

import pyjm
from pyjm import _paths
from pyjm._matmul import launch, routes
from pyjm._matmul import matmul as matmul_module
from pyjm._matmul.launch import ProductSize
from pyjm._matmul.product import ProductTypes
from pyjm._matmul.vector.plan import Method, Planner, Processor
from pyjm._matmul.vector.variants import VARIANTS, variants_for, variants_on

pytestmark = pytest.mark.device

A, B = small_integers((20, 30), BF16), small_integers((30, 40), BF16, seed=1)
HASWELL = frozenset(["avx2", "fma", "f16c"])
SKYLAKE_X = HASWELL | {"avx512f", "avx512bw", "avx512dq", "avx512vl"}
ZEN_4 = SKYLAKE_X | {"avx512_vnni", "avx512_bf16"}


@pytest.fixture
def cpu():
    target = pyjm.Target("cpu", arch="pvc")
    if not variants_for(target, "bf16"):
        pytest.skip("this CPU has no AVX2")
    return target


@pytest.fixture
def sources(monkeypatch):
    """Those of the products that have run."""
    texts, launch_matmul = [], launch.launch_matmul

    def recorded(source, *arguments):
        texts.append(source.text)
        launch_matmul(source, *arguments)

    monkeypatch.setattr(launch, "launch_matmul", recorded)
    return texts


@pytest.mark.parametrize(
    ("flags", "widest", "element", "best"),
    [
        (HASWELL - {"fma"}, 16, "bf16", None),
        (HASWELL, 16, "bf16", "avx2.vfmadd231ps"),
        (HASWELL, 16, "uint8", "avx2.vpmaddwd"),
        (SKYLAKE_X, 16, "bf16", "avx512.vfmadd231ps"),
        (SKYLAKE_X, 16, "int8", "avx512.vpmaddwd"),
        (ZEN_4, 16, "bf16", "avx512.vdpbf16ps"),
        (ZEN_4, 16, "fp16", "avx512.vfmadd231ps"),
        (ZEN_4, 16, "int8", "avx512.vpdpbusd"),
        (ZEN_4, 8, "bf16", "avx2.vfmadd231ps"),
    ],
)
def test_a_cpu_gets_the_best_instruction_that_it_has(flags, widest, element, best):
    assert next((variant.name for variant in variants_on(flags, widest, element)), None) == best


def test_naming_the_portable_back_end_keeps_the_tile_code_also_after_pickling(cpu, sources):
    tiles = pyjm.Target("cpu", arch="pvc", backend="portable")
    for target, kernel in [(cpu, "x86::multiply"), (tiles, "multiply_staged")]:
        for each in (target, pickle.loads(pickle.dumps(target))):
            assert each.backend == "portable"
            assert_array_equal(pyjm.matmul(A, B, target=each), exact_product(A, B))
            assert kernel in sources[-1]


@pytest.mark.parametrize(
    ("header", "old", "new", "warning"),
    [
        ("instructions.hpp", "sums += x * y;", "sums -= x * y;", "other results than plain C"),
        ("dense.hpp", "load<total>(to) + chunk : chunk", "chunk : -chunk", "trial product"),
        ("dense.hpp", "#pragma once", "#error", "did not build"),
    ],
)
def test_a_variant_that_misbehaves_is_not_used(
    cpu, tmp_path, monkeypatch, header, old, new, warning
):
    copy = shutil.copytree(_paths.sycl_src(), tmp_path / "sycl_src")
    path = copy / "kernels/matmul/vector" / header
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    with only_variants(BY_NAME["avx2.vfmadd231ps"]) as (target, sources):

        def with_the_original_headers(*arguments, run_staged=routes.run_staged):
            monkeypatch.delenv("PYJM_SYCL_SRC")  # whose tile kernel is in the cache
            run_staged(*arguments)

        monkeypatch.setenv("PYJM_SYCL_SRC", str(copy))
        monkeypatch.setattr(routes, "run_staged", with_the_original_headers)
        with pytest.warns(RuntimeWarning, match=f"without its avx2.vfmadd231ps.*{warning}"):
            assert_array_equal(pyjm.matmul(A, B, target=target), exact_product(A, B))
    assert "multiply_staged" in sources[-1]


def test_a_like_call_is_not_checked_again_and_reads_its_own_arrays(cpu, monkeypatch):
    checked, arguments = [], matmul_module.Arguments
    monkeypatch.setattr(matmul_module, "Arguments", lambda *a: checked.append(1) or arguments(*a))
    for seed in range(3):
        a, b = small_integers((20, 30), BF16, seed), small_integers((30, 40), BF16, seed + 1)
        assert_array_equal(pyjm.matmul(a, b, scale=0.5, target=cpu), exact_product(a, b) / 2)
        assert_array_equal(pyjm.matmul(a, pyjm.pack(b), target=cpu), exact_product(a, b))
    assert len(checked) == 2


def test_a_like_call_reads_its_own_scales(cpu):
    for seed in range(3):
        scale = small_integers(40, np.float32, seed)
        how = {"bias": np.zeros(1, np.float32), "mask": np.ones(1, bool), "mask_value": 0}
        result = pyjm.matmul(A, B, scale=scale, target=cpu, **how)
        assert_array_equal(result, scale * exact_product(A, B))


def test_a_call_that_differs_in_anything_is_not_taken_for_a_like_one(cpu):
    a, b = small_integers((20, 20), BF16), small_integers((20, 20), BF16, seed=1)
    halves = a.astype(np.float16), b.astype(np.float16)
    shifted = np.zeros(a.nbytes + 1, np.uint8)[1:].view(BF16).reshape(a.shape)
    shifted[...] = a
    swapped = halves[0].astype(">f2")
    pairs = [
        (a, b),
        (a.T, b),
        (a, b[::-1]),
        (a[:19], b),
        halves,
        (shifted, b),
        (swapped, halves[1]),
    ]
    for left, right in pairs * 2:
        for scale in (None, 2, 0.0, -0.0):
            expected = (1 if scale is None else scale) * exact_product(left, right)
            result = pyjm.matmul(left, right, scale=scale, target=cpu)
            assert result.tobytes() == expected.astype(np.float32).tobytes()
    out = np.zeros((20, 20), np.float32)
    assert pyjm.matmul(a, b, out=out, target=cpu) is out
    assert_array_equal(out, exact_product(a, b))


def test_a_large_tf32_product_stages_a_four_times_and_b_once():
    size, types = (
        ProductSize(1, 1, 1024, 1024, 1024, False),
        ProductTypes("tf32", "tf32", "fp32", "fp32"),
    )
    variant, zen_3 = BY_NAME["avx2.vfmadd231ps"], Processor(cores=2, l2_bytes=512 << 10)
    plan = Planner(Method.DENSE, variant, types, size, 2 << 20, False, False, zen_3).plan()
    assert (plan.block_rows, plan.block_cols, plan.workers) == (1026, 256, 2)


def test_a_remembered_call_keeps_no_array_alive(cpu):
    a = A.copy()
    result = pyjm.matmul(a, B, target=cpu)
    references = weakref.ref(a), weakref.ref(result)
    del a, result
    assert [reference() for reference in references] == [None, None]


@pytest.mark.parametrize(("m", "n", "k"), [(1024, 1024, 1024), (1, 2048, 2048), (4096, 4096, 64)])
def test_a_call_takes_less_scratch_than_its_operands_as_floats(cpu, m, n, k):
    a, b = np.ones((m, k), BF16), np.ones((k, n), BF16)
    pyjm.matmul(a, b, target=cpu)
    tracemalloc.start()
    result = pyjm.matmul(a, b, target=cpu)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result == k).all()
    assert 0 < peak - result.nbytes <= 4 * (a.size + b.size)


@settings(max_examples=300)
@given(
    variant=st.sampled_from(VARIANTS),
    method=st.sampled_from(Method),
    sides=st.tuples(*[st.sampled_from([1, 7, 16, 100, 1024, 5000, 1 << 20])] * 3),
    processor=st.builds(
        Processor, st.sampled_from([1, 2, 112]), st.sampled_from([1 << 18, 1 << 21])
    ),
    a_is_transposed=st.booleans(),
    data=st.data(),
)
def test_scratch_is_within_the_packed_operands_on_any_processor(
    variant, method, sides, processor, a_is_transposed, data
):
    (m, n, k), element = sides, data.draw(st.sampled_from(variant.elements))
    size, values = ProductSize(1, 1, m, n, k, is_ragged=False), m * k + k * n
    types = ProductTypes(element, element, "fp32", "fp32")
    plan = Planner(method, variant, types, size, values, a_is_transposed, False, processor).plan()
    packed_bytes = values * 4 // variant.values_per_lane
    assert 1 <= plan.workers <= processor.cores
    assert plan.workers * plan.layout.worker_bytes <= max(packed_bytes, plan.workers * (64 << 10))


@pytest.mark.parametrize("fault", vector_mutation.FAULTS, ids=lambda fault: fault.name)
def test_each_planted_fault_still_fits_its_header(fault):
    original = fault.path(vector_mutation.SYCL_SRC).read_text()
    assert vector_mutation.mutated_text(fault) != original
