"""A refused type is told a cast that runs as it is written, and that the call then accepts."""

import re

import ml_dtypes
import numpy as np
import pytest
import torch
from helpers import BF16

pytest.importorskip("dpctl")

import dpnp

import pyjm

pytestmark = pytest.mark.device

MODULES = {"numpy": np, "ml_dtypes": ml_dtypes, "torch": torch, "dpnp": dpnp, "pyjm": pyjm}
NARROW_REALS = [name for name in ml_dtypes.__all__ if name.startswith("float")]
NARROW_INTEGERS = [name for name in ml_dtypes.__all__ if re.fullmatch(r"u?int\d", name)]
TORCH_FLOAT8 = [name for name in NARROW_REALS if hasattr(torch, name)]


def ones(dtype):
    return np.ones((4, 4), dtype)


def advice_of(function, **arguments):
    with pytest.raises(TypeError) as refusal:
        function(**arguments)
    return re.search(r"(Pass|If [a-z ]+, pass) .*", str(refusal.value))[0]


def follow(advice, arguments):
    """The arguments, with the casts that the advice spells out."""
    casts = re.findall(r"[\w.()]+\.(?:astype|to)\([\w.]+\)", advice)
    assert casts
    changed = {"precision": "tf32"} if 'precision="tf32"' in advice else {}
    for cast in casts:
        (name,) = arguments.keys() & set(re.findall(r"\w+", cast))
        changed[name] = eval(cast, MODULES | arguments)
    return arguments | changed


@pytest.fixture
def no_launch(monkeypatch):
    """Whether a product is accepted is known before its kernel is built."""
    from pyjm._matmul import matmul

    monkeypatch.setattr(matmul, "run_product", lambda *_: None)


@pytest.mark.parametrize("name", NARROW_REALS + NARROW_INTEGERS)
@pytest.mark.parametrize("other", [None, BF16, np.float16, np.float32])
def test_a_narrow_operand_is_widened_and_keeps_every_value(no_launch, name, other):
    with np.errstate(all="ignore"):
        a = np.arange(256, dtype=np.uint8).view(name).reshape(64, 4)
        arguments = {"a": a, "b": ones(other or name)}
        advice = advice_of(pyjm.matmul, **arguments)
        cast = follow(advice, arguments)
        np.testing.assert_array_equal(cast["a"].astype(np.float64), a.astype(np.float64))
    assert advice.endswith("which keeps every value.")
    if other is None:
        assert cast["a"].dtype == (BF16 if name in NARROW_REALS else np.int8)
    elif cast["a"].dtype == other:
        pyjm.matmul(**cast)
    else:  # the other type's range is too small
        assert (other, cast["a"].dtype) == (np.float16, BF16)
        assert float(ml_dtypes.finfo(name).max) > float(np.finfo(np.float16).max)


def tensor(dtype):
    return torch.ones(4, 4).to(dtype)


def on_device(dtype):
    return dpnp.asarray(ones(dtype), device="cpu")


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        *[
            (lambda name=name: {"a": tensor(getattr(torch, name))}, "Pass a.to(torch.bfloat16), wh")
            for name in TORCH_FLOAT8
        ],
        (lambda: {"b": tensor(torch.int8)}, "Pass b.to(torch.bfloat16), which keeps"),
        (lambda: {"b": tensor(torch.float64)}, "less precision will do, pass b.to(torch.bfloat16)"),
        (lambda: {"a": ones("i8"), "b": ones("u1")}, "values fit, pass a.astype(numpy.int8)"),
        (lambda: {"a": ones(bool), "b": ones("u1")}, "Pass a.astype(numpy.uint8), which keeps"),
        (lambda: {"a": on_device("f8"), "b": ones("f4")}, 'astype(dpnp.float32) with precision="'),
        (lambda: {"a": on_device("i1")}, "Pass dpnp.asnumpy(a).astype(ml_dtypes.bfloat16)"),
        (lambda: {"a": pyjm.asarray(ones("i1"))}, "Pass numpy.asarray(a).astype(ml_dtypes."),
        (lambda: {"b": pyjm.pack(ones("i1"))}, "Pass numpy.asarray(pyjm.unpack(b)).astype("),
        (lambda: {"a": tensor(torch.float16)}, "a.to(torch.float32) and b.astype(numpy.float32)"),
        (lambda: {"a": ones("f4")}, 'Pass b.astype(numpy.float32) with precision="tf32", which'),
        (lambda: {"scale": tensor(torch.float8_e8m0fnu)}, "Pass scale.to(torch.float32), which"),
        (lambda: {"scale": on_device("f8")}, "will do, pass scale.astype(dpnp.float32)"),
        (lambda: {"bias": tensor(torch.int64)}, "If its values fit, pass bias.to(torch.int32)"),
        (lambda: {"bias": ones("int4")}, "Pass bias.astype(numpy.int32), which keeps"),
    ],
)
def test_one_cast_in_the_callers_spelling_makes_a_product_legal(no_launch, make, expected):
    arguments = {"a": ones(BF16), "b": ones(BF16)} | make()
    advice = advice_of(pyjm.matmul, **arguments)
    assert expected in advice
    pyjm.matmul(**follow(advice, arguments))


@pytest.mark.parametrize(
    ("function", "name", "value", "expected"),
    [
        (pyjm.pack, "b", tensor(torch.float8_e5m2), "Pass b.to(torch.bfloat16), which keeps"),
        (pyjm.pack, "b", ones("f4"), "will do, pass b.astype(ml_dtypes.bfloat16)"),
        (pyjm.pack, "b", ones("uint4"), "Pass b.astype(numpy.int8), which keeps"),
        (pyjm.asarray, "array", tensor(torch.float8_e4m3fn), "Pass array.to(torch.bfloat16)"),
        (pyjm.scan, "x", tensor(torch.float8_e4m3fn), "Pass x.to(torch.float32), which keeps"),
        (pyjm.scan, "x", ones(bool), "Pass x.astype(numpy.int32), which keeps"),
    ],
)
def test_other_calls_advise_a_cast_too(function, name, value, expected):
    advice = advice_of(function, **{name: value})
    assert expected in advice
    function(**follow(advice, {name: value}))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: ones(complex), "a.real and a.imag"),
        (lambda: tensor(torch.complex64), "a.real and a.imag"),
        (lambda: torch.quantize_per_tensor(torch.ones(4, 4), 1, 0, torch.qint8), "a.int_repr()"),
        (lambda: torch.empty(4, 4, dtype=torch.float4_e2m1fn_x2), "Decode it to torch.bfloat16"),
        (lambda: np.zeros((4, 4), "V2"), "Pass an array of integers or of real numbers"),
    ],
)
def test_no_cast_is_advised_where_none_would_do(make, expected):
    with pytest.raises(TypeError, match=re.escape(expected)):
        pyjm.matmul(make(), ones(BF16))


@pytest.mark.parametrize(
    ("dtype", "wider"),
    [
        *[(each, "bfloat16") for each in ("fp8", "FP4", "bf8", "e4m3", "float8", "float8_e4m3fn")],
        *[(each, "bfloat16") for each in (torch.float8_e5m2, ml_dtypes.float6_e2m3fn)],
        *[(each, "int8") for each in ("int4", "uint4", ml_dtypes.int2)],
    ],
    ids=str,
)
def test_a_narrow_type_by_name_is_not_taken_for_a_misspelling(dtype, wider):
    with pytest.raises(ValueError, match=f"Cast to {wider}, which keeps every value"):
        pyjm.check(dtype, 64)
