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
from products import check_long_sums, check_matmul, check_ragged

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


def test_pvc_uses_legal_operands_in_place_and_repacks_the_rest(monkeypatch):
    from pyjm._matmul import surfaces

    copies = []
    for name in ("packed_copy", "_padded_copy"):
        real = getattr(surfaces, name)
        monkeypatch.setattr(surfaces, name, lambda *a, f=real: copies.append(a[0].shape) or f(*a))
    a, b = small_integers((140, 66), BF16), small_integers((66, 72), BF16, seed=1)
    fused = {"bias": np.zeros(1, np.float32), "mask": True, "mask_value": 0}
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
            assert_array_equal(pyjm.matmul(left, right, target=target, **fused), expected)
            assert copies == repacked
    assert {"multiply_direct" in text for text in sources} == {True}


@pytest.mark.slow
@settings(max_examples=40)
@given(data=st.data())
def test_the_tuning_for_avx512(target, data):
    from pyjm._matmul import routes, tuning

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(routes, "tile_tuning", lambda *_: tuning.portable_tuning(16))
        check_matmul(data, target, (BF16, BF16), fused=True)
