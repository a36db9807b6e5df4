"""Which calls `check_model` judges, and what it finds in them."""

import re

import pytest
import torch
from modules import Calls, check_call, errors, matrices, ones, shapes
from torch import nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

import pyjm

BAD_STRIDE = ["stride-multiple"]
on_both = pytest.mark.parametrize("device", ["cpu", "meta"])
aten = torch.ops.aten

# Each multiplies 8×64 by 64×70, whose rows of 140 bytes are illegal.
PRODUCTS = {
    "@": lambda a, b: a @ b,
    "mm": torch.mm,
    "mm with out": lambda a, b: torch.mm(a, b, out=a.new_empty(8, 70)),
    "bmm": lambda a, b: torch.bmm(a[None], b[None]),
    "addmm": lambda a, b: torch.addmm(b[0], a, b),
    "addmm_": lambda a, b: a.new_zeros(8, 70).addmm_(a, b),
    "addmm and relu": lambda a, b: torch._addmm_activation(b[0], a, b),
    "baddbmm": lambda a, b: torch.baddbmm(b[0], a[None], b[None]),
    "addbmm": lambda a, b: torch.addbmm(b[0], a[None], b[None]),
    "linear": lambda a, b: functional.linear(a, weight=b.T),
    "einsum": lambda a, b: torch.einsum("mk,kn->mn", a, b),
    "tensordot": lambda a, b: torch.tensordot(a, b, dims=1),
    "linalg.matmul": torch.linalg.matmul,
    "multi_dot": lambda a, b: torch.linalg.multi_dot([a, b]),
}


@on_both
@pytest.mark.parametrize("name", PRODUCTS)
def test_every_spelling_of_a_product(name, device):
    verdict = check_call(PRODUCTS[name], ones(8, 64, device=device), ones(64, 70, device=device))
    (product,) = verdict.products
    assert [shape[-2:] for shape in shapes(product)] == [(8, 64), (64, 70), (8, 70)]
    assert errors(product) == {"b": BAD_STRIDE, "result": BAD_STRIDE}
    assert (product.result.size, product.result.padded_size) == (70, 96)
    assert (verdict.ok, bool(verdict), verdict.unchecked) == (False, False, ())


@pytest.mark.parametrize("arch", ["pvc", "dg2", "spr", "sm_80"])
def test_the_verdicts_are_those_of_check_array(arch):
    memory = ones(3, 40, 130)
    operands = [
        (memory[:, :8, :64], ones(64, 96)),
        (memory[:, :8, 1:33], memory[:, :32, 2:66]),
        (memory.mT[:, :8, :32], memory[0, :32, ::2]),
        (ones(1, 64).expand(8, 64), ones(3, 64, 20)),
        (ones(8, 36).float(), ones(36, 18).float()),
    ]
    for a, b in operands:
        (product,) = check_call(torch.matmul, a, b, arch=arch).products
        uses = {"a": (a, "a"), "b": (b, "b"), "result": (a @ b, "accumulator")}
        for name, matrix in matrices(product).items():
            tensor, use = uses[name]
            assert (matrix.shape, matrix.strides) == (tensor.shape, tensor.stride())
            expected = str(pyjm.check_array(tensor, use=use, arch=arch))
            assert re.sub(r"\b(A|B|result)(?=\[| has)", "array", str(matrix.verdict)) == expected


def test_the_padded_sizes_make_the_model_legal():
    def check(inputs, outputs):
        layer = nn.Linear(inputs, outputs, dtype=torch.bfloat16, device="meta")
        return pyjm.check_model(layer, ones(8, inputs))

    (product,) = check(1030, 10).products
    assert errors(product) == dict.fromkeys(("a", "b", "result"), BAD_STRIDE)
    (padded,) = check(product.b.padded_size, product.result.padded_size).products
    assert shapes(padded) == ((8, 1056), (1056, 32), (8, 32))
    for matrix in matrices(padded).values():
        assert (str(matrix.verdict), matrix.padded_size) == ("legal", None)


def test_no_padding_is_advised_where_it_cannot_help():
    wide = ones(64, 2**23 + 32, device="meta")
    (product,) = check_call(torch.mm, ones(8, 64, device="meta"), wide).products
    assert (errors(product)["b"], product.b.padded_size) == (["stride-max"], None)


def test_a_vector_is_a_row_on_the_left_and_a_column_on_the_right():
    def found(function, *inputs):
        (product,) = check_call(function, *inputs).products
        assert product.ok
        return shapes(product)

    assert found(torch.mv, ones(32, 64), ones(64)) == ((32, 64), (64, 1), (32, 1))
    assert found(torch.matmul, ones(2, 32, 64), ones(64)) == ((2, 32, 64), (64, 1), (2, 32, 1))
    assert found(torch.matmul, ones(64), ones(2, 64, 32)) == ((1, 64), (2, 64, 32), (2, 1, 32))
    assert found(functional.linear, ones(64), ones(32, 64)) == ((1, 64), (64, 32), (1, 32))


def attend(query, key, value):
    return functional.scaled_dot_product_attention(query, key, value, enable_gqa=True)


def heads(device, key_heads=4):
    return [ones(2, n, length, 32, device=device) for n, length in [(4, 8), *[(key_heads, 34)] * 2]]


def assert_both_products_of_attention(verdict, key_heads=4):
    scores, output = verdict.products
    assert (scores.operation, output.operation) == ("attention scores", "attention output")
    assert shapes(scores) == ((2, 4, 8, 32), (2, key_heads, 32, 34), (2, 4, 8, 34))
    assert shapes(output) == ((2, 4, 8, 34), (2, key_heads, 34, 32), (2, 4, 8, 32))
    assert (errors(scores), errors(output)) == ({"result": BAD_STRIDE}, {"a": BAD_STRIDE})
    assert {it.dtype for it in (*matrices(scores).values(), output.b)} == {"bfloat16"}


@pytest.mark.parametrize("key_heads", [4, 2])
@pytest.mark.parametrize(
    ("device", "backend"),
    [("cpu", SDPBackend.MATH), ("cpu", SDPBackend.FLASH_ATTENTION), ("meta", SDPBackend.MATH)],
)
def test_attention_has_one_verdict_on_every_back_end(device, backend, key_heads):
    with sdpa_kernel(backend):
        assert_both_products_of_attention(check_call(attend, *heads(device, key_heads)), key_heads)


@pytest.mark.parametrize(
    "kernel",
    [
        aten._scaled_dot_product_attention_math,
        aten._scaled_dot_product_flash_attention,
        aten._scaled_dot_product_flash_attention_for_cpu,
        aten._scaled_dot_product_fused_attention_overrideable,
        lambda *qkv: aten._scaled_dot_product_efficient_attention(*qkv, None, False),
        lambda *qkv: aten._scaled_dot_product_cudnn_attention(*qkv, None, False),
    ],
    ids=["math", "flash", "cpu", "xpu", "efficient", "cudnn"],
)
def test_a_back_end_of_attention_that_is_called_by_name(kernel):
    assert_both_products_of_attention(check_call(kernel, *heads("meta")))


@pytest.mark.filterwarnings("ignore:flex_attention called without")
def test_flex_attention():
    from torch.nn.attention.flex_attention import flex_attention

    assert_both_products_of_attention(check_call(flex_attention, *heads("cpu")))


@on_both
def test_the_fused_transformer_layers_show_their_products(device):
    layer = nn.TransformerEncoderLayer(64, 2, 70, batch_first=True, device=device)
    model = nn.TransformerEncoder(layer, 1).bfloat16().eval()
    padding = torch.zeros(2, 32, dtype=torch.bool)
    verdict = pyjm.check_model(model, ones(2, 32, 64), src_key_padding_mask=padding)
    assert [(it.layer, it.operation, it.ok) for it in verdict.products] == [
        ("layers.0.self_attn", "linear", True),
        ("layers.0.self_attn", "attention scores", True),
        ("layers.0.self_attn", "attention output", True),
        ("layers.0.self_attn", "linear", True),
        ("layers.0.linear1", "linear", False),
        ("layers.0.linear2", "linear", False),
    ]
    x = ones(2, 32, 64, device=device)
    with_weights = pyjm.check_model(model.layers[0].self_attn, x, x, x)
    assert [it.operation for it in with_weights.products] == ["linear", "bmm", "bmm", "linear"]
    assert verdict.unchecked == with_weights.unchecked == ()


def test_integer_products():
    a, b = ones(32, 68, dtype=torch.int8), ones(68, 64, dtype=torch.int8)
    (product,) = check_call(torch._int_mm, a, b).products
    assert (errors(product), product.a.padded_size) == ({"a": BAD_STRIDE}, 128)
    assert product.result.dtype == "int32"


def test_operands_whose_types_no_mad_pairs():
    weight = ones(32, 64, dtype=torch.int8)
    (product,) = check_call(torch._weight_int8pack_mm, ones(8, 64), weight, ones(32)).products
    assert errors(product) == {"b": ["combination"]}
    assert product.b.verdict.errors[0].message == "pvc has no mad of bf16 × int8."


def test_types_that_no_tile_holds():
    def scaled(a, b):
        one = torch.ones((), device="meta")
        return torch._scaled_mm(a, b.T, one, one, out_dtype=torch.bfloat16)

    fp8 = ones(32, 64, dtype=torch.float8_e4m3fn, device="meta")
    (product,) = check_call(scaled, fp8, fp8).products
    assert errors(product) == {"a": ["combination"], "b": ["combination"]}
    assert "no tile holds float8_e4m3fn" in str(product.a.verdict)
    for dtype in (torch.float64, torch.int64, torch.complex64):
        (product,) = check_call(torch.mm, *[ones(32, 32, dtype=dtype)] * 2).products
        assert errors(product) == {name: ["combination"] for name in ("a", "b", "result")}
        assert product.a.padded_size is None


def test_float32_is_judged_as_tf32():
    verdict = pyjm.check_model(nn.Linear(32, 32), torch.ones(8, 32))
    assert verdict.ok
    assert "judged as tf32" in str(verdict)
    assert not pyjm.check_model(nn.Linear(32, 32), torch.ones(8, 32), arch="dg2").ok


@pytest.mark.parametrize("name", ["@", "linear", "einsum"])
def test_autocast_decides_the_types(name):
    a, b = torch.ones(8, 64), torch.ones(64, 70)
    assert check_call(PRODUCTS[name], a, b).ok
    with torch.autocast("cpu", torch.bfloat16):
        (product,) = check_call(PRODUCTS[name], a, b).products
    assert (product.b.dtype, errors(product)["b"]) == ("bfloat16", BAD_STRIDE)


def test_autocast_is_said_not_to_reach_meta():
    with torch.autocast("cpu", torch.bfloat16):
        verdict = pyjm.check_model(nn.Linear(64, 70, device="meta"), torch.ones(8, 64))
    assert verdict.products[0].a.dtype == "float32"
    assert "Autocast has no effect on `meta`" in str(verdict)


@torch.library.custom_op("pyjm_tests::square", mutates_args=())
def square(x: torch.Tensor) -> torch.Tensor:
    return x @ x


NOT_JUDGED = {
    "conv2d": (lambda: nn.Conv2d(3, 4, 3), [(1, 3, 8, 8)], "convolution"),
    "conv_transpose1d": (lambda: nn.ConvTranspose1d(3, 4, 3), [(1, 3, 8)], "convolution"),
    "lstm": (lambda: nn.LSTM(6, 6), [(2, 1, 6)], "recurrent"),
    "gru": (lambda: nn.GRU(6, 6), [(2, 1, 6)], "recurrent"),
    "rnn_tanh": (lambda: nn.RNN(6, 6), [(2, 1, 6)], "recurrent"),
    "_trilinear": (lambda: nn.Bilinear(6, 6, 6), [(2, 6)] * 2, "cannot see inside"),
    "pyjm_tests::square": (lambda: Calls(square), [(6, 6)], "cannot see inside"),
    "mm": (lambda: Calls(lambda x: torch.mm(x.to_sparse(), x)), [(6, 6)], "sparse"),
    "matmul": (lambda: Calls(torch.matmul), [(6, 1), (1, 6)], "outer product"),
    "dot": (lambda: Calls(torch.dot), [(6,), (6,)], "dot product"),
    "linear": (lambda: nn.Linear(6, 6), [(0, 6)], "no elements"),
}


@pytest.mark.parametrize("operation", NOT_JUDGED)
def test_what_is_not_judged_is_named(operation):
    make, sizes, reason = NOT_JUDGED[operation]
    verdict = pyjm.check_model(make(), *map(torch.ones, sizes))
    (call,) = verdict.unchecked
    assert (verdict.products, call.operation) == ((), operation)
    assert reason in call.reason
    assert f"not judged: {call.layer} ({operation}, 1 call): {call.reason}." in str(verdict)


def test_a_model_with_no_product():
    model = nn.Sequential(nn.Upsample(scale_factor=2, mode="bilinear"), nn.GELU(), nn.Softmax(-1))
    verdict = pyjm.check_model(model, torch.ones(1, 1, 4, 4))
    assert (verdict.ok, verdict.products, verdict.unchecked) == (True, (), ())
    assert str(verdict) == "The model ran no matrix product that pyjm judges."
