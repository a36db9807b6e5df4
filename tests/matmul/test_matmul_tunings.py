"""The tunings for other hardware, run on the portable back end with every access checked."""

import contextlib
import weakref
from functools import partial

import numpy as np
import pytest
from helpers import BF16, exact_product, small_integers
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from products import (
    NEUTRAL_EPILOGUE,
    check_long_sums,
    check_matmul,
    check_ragged,
    check_ragged_depths,
    product_by_depths,
)

import pyjm
from pyjm._devices.backends.portable import PortableBackend

pytestmark = pytest.mark.device


class CheckedBackend(PortableBackend):
    def source(self, body, **settings):
        return super().source(body, **settings, checks=True)


CHECKED = CheckedBackend()


@contextlib.contextmanager
def as_if_on(arch):
    """A target that has that architecture's tiles and, like a GPU, no access to host memory."""
    from pyjm._devices.memory import DeviceBuffer
    from pyjm._matmul import launch, routes, tuning
    from pyjm._sanitizer.module import checked_module, with_log

    target = pyjm.Target("cpu", arch=arch, backend="portable")
    target._shares_host_memory = False
    buffers, sources, allocate = weakref.WeakSet(), [], DeviceBuffer.__init__

    def tracked(buffer, *arguments):
        allocate(buffer, *arguments)
        buffers.add(buffer)

    def checked_launch(source, target, groups, items, arguments):
        spans = [(buffer.pointer, buffer.pointer + buffer.nbytes) for buffer in buffers]
        module = checked_module(with_log(source), target.queue)
        verdict = module.launch(
            "matmul", target, [groups * items], [items], arguments, spans
        ).verdict
        # A tile row of packed B is one word high, so the specification's literal row rule aside.
        assert not [f for f in (*verdict.errors, *verdict.warnings) if f.rule != "row-alignment"]
        sources.append(source.text)

    def engine_tiles(types, target):
        return tuning.engine_tuning(target._profile, types, CHECKED)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(DeviceBuffer, "__init__", tracked)
        patch.setattr(launch, "launch_matmul", checked_launch)
        patch.setattr(routes, "tile_tuning", engine_tiles)
        yield target, sources


def test_a_single_row_keeps_its_stride_when_it_is_repeated_for_a_batch():
    a, b = np.ones(64, BF16), np.ones((2, 64, 64), BF16)
    with as_if_on("pvc") as (target, sources):
        assert (pyjm.matmul(a, b, target=target) == 64).all()
    assert "direct.hpp" in sources[0]


slow = partial(pytest.param, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("arch", "types", "fused"),
    [
        ("pvc", (BF16, BF16), True),
        ("spr", ("int8", "uint8"), False),
        slow("pvc", ("uint8", "int8"), False),
        slow("pvc", ("float32", "float32"), False),
        slow("pvc", ("float16", "float16"), False),
        slow("dg2", (BF16, BF16), True),
    ],
    ids=str,
)
@settings(max_examples=40)
@given(data=st.data())
def test_products(arch, types, fused, data):
    with as_if_on(arch) as (target, _):
        check_matmul(data, target, types, fused)


@settings(max_examples=40)
@given(data=st.data())
def test_ragged_products_on_pvc(data):
    with as_if_on("pvc") as (target, _):
        check_ragged(data, target, BF16)


@settings(max_examples=40)
@given(data=st.data())
def test_ragged_depths_on_pvc(data):
    with as_if_on("pvc") as (target, _):
        check_ragged_depths(data, target, BF16)


@pytest.mark.parametrize(
    ("m", "n", "k", "splits_depth"),
    [(3, 170, 530, True), slow(20, 170, 530, True), slow(170, 5, 530, True), (40, 264, 66, False)],
)
def test_pvc_splits_k_of_skinny_products_and_stores_others_as_tiles(m, n, k, splits_depth):
    a, b = small_integers((m, k), BF16), small_integers((k, n), BF16, seed=1)
    with as_if_on("pvc") as (target, sources):
        assert_array_equal(pyjm.matmul(a, b, target=target), exact_product(a, b))
    (source,) = sources
    assert f"splits_depth = {int(splits_depth)}" in source
    assert f"stores_tiles = {int(not splits_depth)}" in source


@pytest.mark.slow
@settings(max_examples=40)
@given(data=st.data())
def test_the_skinny_tunings_on_any_shape_and_strides(data):
    from pyjm._matmul import direct

    with as_if_on("pvc") as (target, _), pytest.MonkeyPatch.context() as patch:
        patch.setattr(direct, "_LEAST_SKINNY_ELEMENTS", 0)
        patch.setattr(direct, "_THREADS_PER_COMPUTE_UNIT", 1000)  # so that a CPU splits K too
        check_matmul(data, target, (BF16, BF16), fused=True)


@pytest.mark.parametrize("arch", ["pvc", slow("spr")])
def test_long_sums(arch):
    with as_if_on(arch) as (target, _):
        check_long_sums(target)


@pytest.fixture
def copies(monkeypatch):
    """The shapes of the operands that the direct route has copied."""
    from pyjm._matmul import surfaces

    shapes = []
    for name in ("packed_copy", "_padded_copy", "packed_by_sequence", "with_zeros_after_rows"):
        real = getattr(surfaces, name)
        monkeypatch.setattr(surfaces, name, lambda *a, f=real: shapes.append(a[0].shape) or f(*a))
    return shapes


def test_pvc_uses_legal_operands_in_place_and_repacks_the_rest(copies):
    a, b = small_integers((140, 66), BF16), small_integers((66, 72), BF16, seed=1)
    with as_if_on("pvc") as (target, sources):
        legal_a, legal_b = pyjm.asarray(a, target=target), pyjm.asarray(b, target=target)
        for left, right, repacked in [
            (legal_a, pyjm.pack(legal_b), []),
            (legal_a, legal_b, []),
            (legal_a, legal_b[:, 1:], [(66, 71)]),
            (legal_a[::-1], pyjm.pack(legal_b), [(140, 66)]),
        ]:
            copies.clear()
            expected = exact_product(left, b[:, -right.shape[1] :])
            assert_array_equal(
                pyjm.matmul(left, right, target=target, **NEUTRAL_EPILOGUE), expected
            )
            assert copies == repacked
    assert {"multiply_direct" in text for text in sources} == {True}


@pytest.mark.parametrize(
    ("depths", "repacked"),
    [
        ([32, 0, 70], []),  # the second sequence has no rows, so its K does not count
        ([30, 0, 70], [(9, 70)]),
        ([33, 0, 70], [(9, 70), (103, 40)]),
        ([0, 0, 70], [(9, 70), (70, 40)]),
    ],
)
def test_pvc_repacks_for_a_ragged_k_only_where_it_must(copies, depths, repacked):
    offsets, depth_offsets = [0, 4, 4, 9], np.cumsum([0, *depths])
    a, b = small_integers((9, 70), BF16), small_integers((sum(depths), 40), BF16, seed=1)
    with as_if_on("pvc") as (target, sources):
        operands = pyjm.asarray(a, target=target), pyjm.asarray(b, target=target)
        how = NEUTRAL_EPILOGUE | {"depth_offsets": depth_offsets, "target": target}
        result = pyjm.ragged_matmul(*operands, offsets, **how)
    assert_array_equal(result, product_by_depths(a, b, offsets, depth_offsets))
    assert copies == repacked
    assert "multiply_direct" in sources[-1]


@pytest.mark.parametrize("dtype", [np.float16, np.int8])
def test_pvc_never_loads_a_row_major_b_whose_height_ends_within_a_word(dtype, monkeypatch):
    """Only a row-major load packs as it reads, which hardware is reported to get wrong there."""
    from pyjm._matmul import routes

    products = []
    monkeypatch.setattr(routes, "run_direct", lambda product, *_: products.append(product))
    with as_if_on("pvc") as (target, _):
        for k in range(64, 73):
            a, b = (pyjm.empty(shape, dtype, target=target) for shape in ((40, k), (2 * k, 64)))
            pyjm.matmul(a, b[:k], target=target)
            pyjm.ragged_matmul(a, b[:k], [0, 9, 40], target=target)
            pyjm.ragged_matmul(a, b, [0, 9, 40], depth_offsets=[0, k, 2 * k], target=target)
            has_whole_words = k * a.dtype.itemsize % 4 == 0
            assert [product.b_is_packed for product in products] == [not has_whole_words] * 3
            products.clear()


@pytest.mark.slow
@settings(max_examples=40)
@given(data=st.data())
def test_the_tuning_for_avx512(target, data):
    from pyjm._matmul import routes, tuning

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(routes, "tile_tuning", lambda *_: tuning.portable_tuning(16))
        check_matmul(data, target, (BF16, BF16), fused=True)
