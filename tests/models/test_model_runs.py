"""How `check_model` runs a model, what it leaves behind, and what it prints."""

import copy

import probe
import pytest
import torch
from modules import Calls, ones, shapes
from torch import nn

import pyjm


class Named(nn.Module):
    def __init__(self):
        super().__init__()
        self.inner = nn.Sequential(nn.Linear(32, 32), nn.Linear(32, 33))

    def forward(self, *, batch, scale):
        return {"logits": self.inner[1].forward(self.inner[0](batch["x"] * scale))}


def layers(verdict):
    return [product.layer for product in verdict.products]


def test_keyword_inputs_and_a_forward_that_is_called_directly():
    verdict = pyjm.check_model(Named(), batch={"x": torch.ones(8, 32)}, scale=2)
    assert layers(verdict) == ["inner.0", "inner.1"]
    assert [product.ok for product in verdict.products] == [True, False]


def test_a_compiled_model_runs_eagerly_and_still_compiles_afterwards():
    graphs = []

    def backend(graph, _):
        graphs.append(graph)
        return graph

    model, x = torch.compile(Named().inner, backend=backend, fullgraph=True), torch.ones(8, 32)
    assert (layers(pyjm.check_model(model, x)), len(graphs)) == (["0", "1"], 0)
    model(x)
    assert (layers(pyjm.check_model(model, x)), len(graphs)) == (["0", "1"], 1)


@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_a_traced_model_has_its_products_but_no_layers():
    x = torch.ones(8, 32)
    verdict = pyjm.check_model(torch.jit.trace(Named().inner, x), x)
    assert [product.result.shape for product in verdict.products] == [(8, 32), (8, 33)]


class Restless(nn.Module):
    """Changes itself in every way that it can."""

    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(4, 32, max_norm=0.1)
        self.layers = nn.Sequential(
            nn.utils.parametrizations.spectral_norm(nn.Linear(32, 32)),
            nn.BatchNorm1d(32),
            nn.Dropout(),
        )
        self.calls = 0
        for name in ("replaced", "rebound", "resized", "sliced"):
            self.register_buffer(name, torch.zeros(3))

    def forward(self, ids, fails=False):
        self.calls += 1
        self.cached = self.replaced = self.replaced + 1
        self.rebound.data = self.rebound + 1
        self.resized.resize_(5).fill_(1)
        self.sliced[1:] += 1
        result = self.layers(self.embedding(ids))
        if fails:
            raise KeyError("on purpose")
        return result


def settings():
    return (
        torch.get_rng_state().tolist(),
        torch.is_grad_enabled(),
        torch.backends.mha.get_fastpath_enabled(),
        torch._C._len_torch_dispatch_stack(),
        str(torch._C._dispatch_tls_local_exclude_set()),
    )


@pytest.mark.parametrize("fails", [False, True])
def test_a_model_in_training_is_left_as_it_was(fails):
    model, ids = Restless(), torch.arange(4)
    before, tensors, found = copy.deepcopy(model.state_dict()), list(model.buffers()), settings()
    if fails:
        with pytest.raises(KeyError, match="was running Restless"):
            pyjm.check_model(model, ids, fails=True)
    else:
        assert "layers.0" in layers(pyjm.check_model(model, ids))
    torch.testing.assert_close(model.state_dict(), before, rtol=0, atol=0)
    assert list(map(id, model.buffers())) == list(map(id, tensors))
    assert (model.training, model.calls, hasattr(model, "cached")) == (True, 0, False)
    assert settings() == found
    model(ids).sum().backward()
    assert model.embedding.weight.grad is not None


def test_training_goes_on_under_the_same_autocast():
    model, x = nn.Linear(32, 32), torch.ones(8, 32)
    with torch.autocast("cpu"):
        pyjm.check_model(model, x)
        model(x).sum().backward()
    assert (model.weight.grad == 8).all()


def test_a_packed_sequence_keeps_its_lengths_on_the_cpu():
    sequences = nn.utils.rnn.pack_sequence([torch.ones(3, 8), torch.ones(2, 8)]).to("meta")
    (call,) = pyjm.check_model(nn.GRU(8, 8, device="meta"), sequences).unchecked
    assert call.operation == "gru"


def test_a_lazy_module_gets_its_parameters():
    model = nn.Sequential(nn.LazyLinear(32))
    assert shapes(pyjm.check_model(model, torch.ones(8, 64)).products[0])[1] == (64, 32)
    assert model(torch.ones(8, 64)).shape == (8, 32)


def test_a_caller_in_inference_mode():
    with torch.inference_mode():
        model = nn.Sequential(nn.Linear(32, 33), nn.BatchNorm1d(33))
        assert not pyjm.check_model(model, torch.ones(8, 32)).ok
    assert not model[1].running_mean.any()


class Selects(nn.Module):
    """Its shapes depend on the values of a mask, or on those of its weights."""

    def __init__(self, select):
        super().__init__()
        self.select, self.linear = Calls(select), nn.Linear(32, 32, device="meta")

    def forward(self, x, mask):
        return self.linear(x[: self.select(mask, self.linear.weight)])


def written_through_a_view(mask, weight):
    copied = mask.clone()
    copied[:2].zero_()
    return int(copied.sum())


@pytest.mark.parametrize(
    ("select", "rows"),
    [
        (lambda mask, _: mask.sum().item(), 5),
        (lambda mask, _: 1 if mask.bool().all() else 2, 2),
        (lambda mask, _: len(mask.nonzero()), 5),
        (lambda mask, _: sum(mask.tolist()), 5),
        (lambda mask, _: int(torch.arange(8, device=mask.device)[mask == 0].min()), 5),
        (written_through_a_view, 3),
    ],
)
def test_a_model_on_meta_may_read_inputs_that_came_on_the_cpu(select, rows):
    verdict = pyjm.check_model(Selects(select), torch.ones(8, 32), (torch.arange(8) < 5).long())
    assert verdict.products[0].a.shape == (rows, 32)


@pytest.mark.parametrize(
    "select",
    [
        lambda _, weight: int(weight.sum()),
        lambda mask, weight: int(mask.clone().copy_(weight[0, :8]).sum()),
    ],
)
def test_no_value_is_made_up_for_a_weight_on_meta(select):
    with pytest.raises(RuntimeError, match="meta") as raised:
        pyjm.check_model(Selects(select), torch.ones(8, 32), torch.ones(8))
    (note,) = raised.value.__notes__
    assert note.startswith("pyjm.check_model was running select, ")
    assert "on the CPU" in note


def test_an_input_keeps_its_strides_on_its_way_to_meta():
    model, x = nn.Linear(32, 32, dtype=torch.bfloat16), ones(8, 64)[:, 1:33]
    on_cpu = pyjm.check_model(model, x)
    assert on_cpu == pyjm.check_model(model.to("meta"), x)
    assert "error [base-alignment]  32, in a copy" in str(on_cpu)


def test_the_table_folds_repeated_layers_and_starts_with_the_errors():
    widths = [64, 64, 64, 64, 64, 70]
    model = nn.Sequential(*(nn.Linear(64, n, dtype=torch.bfloat16) for n in widths))
    model[3] = nn.ReLU()
    verdict = pyjm.check_model(model, ones(8, 64))
    assert repr(verdict) == str(verdict)
    assert str(verdict).splitlines() == [
        "Layer              Matrix  Type      Shape  Strides  Finding                  Padded size",
        "5                  A       bfloat16  8×64   64, 1    legal",
        "  linear, 1 call   B       bfloat16  64×70  1, 64    legal",
        "                   result  bfloat16  8×70   70, 1    error [stride-multiple]  70 → 96",
        "{0-2,4}            A       bfloat16  8×64   64, 1    legal",
        "  linear, 4 calls  B       bfloat16  64×64  1, 64    legal",
        "                   result  bfloat16  8×64   64, 1    legal",
        "",
        str(pyjm.check("bf16", 70)),
        "",
        "5 products on pvc: 1 with errors, 0 with warnings only, 4 legal.",
        "This is what a joint_matrix kernel would meet in these tensors. PyTorch's own kernels "
        "accept any stride.",
    ]


def test_calls_that_differ_only_in_their_rows_are_folded_and_a_warning_is_no_error():
    model = Calls(lambda x, weight: [x[:rows] @ weight for rows in (3, 9, 5)])
    verdict = pyjm.check_model(model, ones(9, 64), ones(64, 68))
    assert verdict.ok
    assert "3..9×68  68, 1    warning [pitch-multiple]  68 → 96" in str(verdict)
    assert "0 with errors, 3 with warnings only, 0 legal" in str(verdict)


def test_bad_arguments_are_refused_before_the_model_runs():
    with pytest.raises(TypeError, match=r"must be a torch\.nn\.Module.*wrap a function"):
        pyjm.check_model(torch.relu, torch.ones(1))
    with pytest.raises(ValueError, match="Did you mean 'pvc'"):
        pyjm.check_model(Calls(pytest.fail), "it ran", arch="pvcc")


def test_pytorch_is_optional_and_no_sycl_runtime_is_needed():
    said = probe.python("""
        import sys, pyjm
        pyjm.check_model, pyjm.ModelVerdict
        assert not {"torch", "dpctl", "pyjm._sycl"} & sys.modules.keys()
        sys.modules["torch"] = None  # as if it were not installed
        try:
            pyjm.check_model(len)
        except TypeError as error:
            print(error)
    """)
    assert "PyTorch is not installed" in said
