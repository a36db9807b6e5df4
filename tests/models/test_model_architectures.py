"""`check_model` on real architectures, which are built from their configurations."""

import re
from pathlib import Path

import pytest
import torch
import transformers
from modules import errors, shapes

import pyjm

pytestmark = pytest.mark.slow  # for the import; the manual's example checks GPT-2 in every run

PAGE = Path(__file__).parents[2] / "docs/check-a-model.md"
# As a tokenizer gives them: on the CPU, and with a mask that the model reads.
TEXT = dict.fromkeys(("input_ids", "attention_mask"), torch.ones(2, 128, dtype=torch.long))


def build(name, device="meta", **configuration):
    kind = getattr(transformers, name)
    with torch.device(device):
        return kind(kind.config_class(**configuration)).bfloat16().eval()


def illegal(verdict):
    return {(product.layer, *errors(product)) for product in verdict.products if not product.ok}


def test_gpt2_shows_its_vocabulary_and_the_padded_one_is_legal():
    verdict = pyjm.check_model(build("GPT2LMHeadModel"), **TEXT)
    assert (len(verdict.products), illegal(verdict)) == (12 * 6 + 1, {("lm_head", "result")})
    assert "error [stride-multiple]  50257 → 50272" in str(verdict)
    assert "transformer.h.{0-11}.attn.c_attn" in str(verdict)
    (in_manual,) = re.findall(r"```text\n(.*?)```", PAGE.read_text(), re.DOTALL)
    assert set(in_manual.splitlines()) - set(str(verdict).splitlines()) == {"..."}
    padded = build("GPT2LMHeadModel", n_layer=1, vocab_size=verdict.products[-1].result.padded_size)
    assert pyjm.check_model(padded, **TEXT).ok


def test_llama_with_seven_billion_parameters():
    model = build("LlamaForCausalLM")
    assert round(model.num_parameters() / 1e9) == 7
    verdict = pyjm.check_model(model, input_ids=TEXT["input_ids"], use_cache=False)
    assert (verdict.ok, len(verdict.products)) == (True, 32 * 9 + 1)
    assert str(verdict).count("32 calls") == 9


def test_bert():
    verdict = pyjm.check_model(build("BertForMaskedLM", num_hidden_layers=1), **TEXT)
    assert illegal(verdict) == {("cls.predictions.decoder", "result")}
    assert "30522 → 30528" in str(verdict)


def test_t5_has_its_cross_attention_judged():
    model = build("T5ForConditionalGeneration", num_layers=1)
    verdict = pyjm.check_model(model, **TEXT, decoder_input_ids=TEXT["input_ids"][:, :32])
    scores = [it.result.shape[2:] for it in verdict.products if it.operation == "attention scores"]
    assert (verdict.ok, scores) == (True, [(128, 128), (32, 32), (32, 128)])


@pytest.mark.parametrize("attention", ["sdpa", "eager"])
def test_vit_has_197_tokens_and_a_convolution(attention):
    model = build("ViTModel", num_hidden_layers=1, attn_implementation=attention)
    verdict = pyjm.check_model(model, torch.zeros(1, 3, 224, 224, dtype=torch.bfloat16))
    assert {matrix for _, matrix in illegal(verdict)} == {"a", "result"}
    assert str(verdict).count("197 → 224") == 2
    assert [call.operation for call in verdict.unchecked] == ["conv2d"]


def test_a_mixture_of_experts_on_meta():
    verdict = pyjm.check_model(build("MixtralForCausalLM", num_hidden_layers=1), **TEXT)
    experts = [shapes(it)[1] for it in verdict.products if it.operation == "_grouped_mm"]
    assert experts == [(8, 4096, 2 * 14336), (8, 14336, 4096)]
    assert (verdict.ok, verdict.unchecked) == (True, ())


def test_experts_that_are_chosen_in_python_need_their_weights():
    small = {"hidden_size": 64, "intermediate_size": 70, "num_attention_heads": 2}
    small |= {"num_key_value_heads": 1, "num_hidden_layers": 1, "vocab_size": 128}
    small |= {"experts_implementation": "eager"}
    with pytest.raises(RuntimeError, match=r"was running model\.layers\.0\.mlp\.experts"):
        pyjm.check_model(build("MixtralForCausalLM", **small), **TEXT)
    verdict = pyjm.check_model(build("MixtralForCausalLM", "cpu", **small), **TEXT)
    assert illegal(verdict) == {("model.layers.0.mlp.experts", "a", "b")}
