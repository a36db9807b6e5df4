"""One forward pass under the recorder, with PyTorch set up so that no product stays hidden."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import torch

from pyjm._hardware.profiles import Profile
from pyjm._models.layers import Layers
from pyjm._models.recorder import Recorder
from pyjm._models.state import SavedState
from pyjm._models.values import KnownValues
from pyjm._models.verdict import ModelVerdict

_NO_AUTOCAST = (
    "Autocast has no effect on `meta`, so the model was judged in its own types. Cast it with "
    "model.to(dtype)."
)
_NO_VALUES = (
    " A tensor on `meta` has no values. If the layer needs those of an input, such as a mask, pass "
    "that input on the CPU. If it needs its weights', check a model with few layers on the CPU."
)


def run_and_judge(
    model: Any, inputs: Sequence[Any], named_inputs: Mapping[str, Any], profile: Profile
) -> ModelVerdict:
    layers, state, values = Layers(model), SavedState(model), KnownValues()
    is_on_meta = any(tensor.is_meta for tensor in (*model.parameters(), *model.buffers()))
    if is_on_meta:
        inputs, named_inputs = values.moved_to_meta((inputs, named_inputs))
    recorder = Recorder(layers, state, values, profile)
    try:
        with _plain_operators(), torch.random.fork_rng(devices=[]), recorder:
            model(*inputs, **named_inputs)
    except Exception as error:
        note = f"pyjm.check_model was running {layers.that_raised(error)}, without gradients."
        error.add_note(note + (_NO_VALUES if is_on_meta else ""))
        raise
    finally:
        state.restore()
    wants_autocast = any(map(torch.is_autocast_enabled, ("cpu", "cuda", "xpu")))
    notes = (_NO_AUTOCAST,) if is_on_meta and wants_autocast else ()
    return ModelVerdict(profile.name, tuple(recorder.products), tuple(recorder.unchecked), notes)


@contextmanager
def _plain_operators() -> Iterator[None]:
    """Turns off torch.compile and the fused transformer layers, which hide their products.

    Autograd goes too, since it takes attention apart in a way that depends on the device. Inference
    mode would do the same, but a tensor that the model cached then could never be trained with.
    """
    had_fast_path = torch.backends.mha.get_fastpath_enabled()
    torch.backends.mha.set_fastpath_enabled(False)
    try:
        with (
            torch.compiler.set_stance("force_eager"),
            torch.no_grad(),
            torch._C._AutoDispatchBelowAutograd(),
        ):
            yield
    finally:
        torch.backends.mha.set_fastpath_enabled(had_fast_path)
        torch.clear_autocast_cache()  # the casts in it were made without gradients
