"""Naming the layer that is running, from Python's stack.

Hooks would miss a `forward` that is called directly, and TorchScript's modules refuse them.
"""

import inspect
import traceback
from collections.abc import Iterable
from types import FrameType
from typing import Any

_COMPILED = "_orig_mod"  # the attribute in which torch.compile's wrapper holds its module


class Layers:
    """A layer has its name in `named_modules`. The model itself has the name of its class."""

    def __init__(self, model: Any) -> None:
        self._model_name = type(getattr(model, _COMPILED, model)).__name__
        self._names = {
            id(module): ".".join(part for part in name.split(".") if part != _COMPILED)
            for name, module in model.named_modules()
        }

    def running(self) -> str:
        return self._innermost(traceback.walk_stack(inspect.currentframe()))

    def that_raised(self, error: BaseException) -> str:
        return self._innermost(reversed(list(traceback.walk_tb(error.__traceback__))))

    def _innermost(self, stack: Iterable[tuple[FrameType, int]]) -> str:
        for frame, _ in stack:
            if frame.f_code.co_varnames[:1] == ("self",):
                name = self._names.get(id(frame.f_locals.get("self")))
                if name is not None:
                    return name or self._model_name
        return self._model_name
