"""Validating every product of a PyTorch module."""

import sys
from importlib.util import find_spec
from typing import Any

from pyjm._hardware.profiles import profile_named
from pyjm._models.verdict import ModelVerdict
from pyjm._wording import shown


def check_model(model: Any, *inputs: Any, arch: str = "pvc", **named_inputs: Any) -> ModelVerdict:
    """Runs `model(*inputs, **named_inputs)` once, and judges the matrices of each product in it.

    The model may be on the `meta` device. It keeps its parameters and buffers.
    """
    profile = profile_named(arch)
    _require_module(model)
    from pyjm._models.run import run_and_judge  # which imports PyTorch

    return run_and_judge(model, inputs, named_inputs, profile)


def _require_module(model: object) -> None:
    """Imports nothing: whoever has a module has imported PyTorch."""
    if isinstance(model, getattr(sys.modules.get("torch.nn"), "Module", ())):
        return
    fix = "Pass a module, or wrap a function in one."
    if sys.modules.get("torch") is None and find_spec("torch") is None:
        fix = "PyTorch is not installed; `pip install torch` adds it."
    raise TypeError(f"model must be a torch.nn.Module, not {shown(model)}. {fix}")
