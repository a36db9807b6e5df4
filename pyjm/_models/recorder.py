"""Watching the operators that PyTorch runs, and judging those that are products."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from pyjm._arrays.pytorch import has_strides
from pyjm._hardware.profiles import Profile
from pyjm._models import operators
from pyjm._models.layers import Layers
from pyjm._models.products import Product, Unchecked, judge_product
from pyjm._models.state import SavedState, written_by
from pyjm._models.values import KnownValues

_COMPOSITE = torch.DispatchKey.CompositeImplicitAutograd


class Recorder(TorchDispatchMode):  # type: ignore[misc]
    """With autograd off, it sees `linear` or attention whole, after autocast has cast them."""

    supports_higher_order_operators = True

    def __init__(
        self, layers: Layers, state: SavedState, values: KnownValues, profile: Profile
    ) -> None:
        super().__init__()
        self._layers, self._state, self._values, self._profile = layers, state, values, profile
        self.products: list[Product] = []
        self.unchecked: list[Unchecked] = []

    def __torch_dispatch__(
        self, operator: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        name = operator.__name__.partition(".")[0]
        is_pytorchs = operator.namespace in ("aten", "higher_order")
        is_ordinary = hasattr(operator, "_schema")  # unlike torch.cond, which takes functions
        written = list(written_by(operator._schema, args, kwargs)) if is_ordinary else []
        self._state.before_writing(written)
        if is_pytorchs and name in operators.READERS:
            result = self._values.call(operator, args, kwargs, written)
            self._judge(name, args, result)
            return result
        if is_pytorchs and (reason := operators.why_never_judged(name)):
            self._skip(name, reason)
        elif is_ordinary and _is_composite(operator, args):
            # Its parts come back here, and autocast must see them as it would have.
            with self, torch.overrides.enable_reentrant_dispatch():
                return operator._op_dk(_COMPOSITE, *args, **kwargs)
        elif operators.may_hide_products(operator.namespace, name):
            shown = name if is_pytorchs else f"{operator.namespace}::{name}"
            self._skip(shown, "pyjm cannot see inside this operator")
        return self._values.call(operator, args, kwargs, written)

    def _judge(self, name: str, args: Sequence[Any], result: Any) -> None:
        if not _all_have_strides(args):
            self._skip(name, "a sparse or nested tensor has no strides")
            return
        for multiplication in operators.READERS[name](name, args, result):
            if reason := operators.why_no_tiles(multiplication):
                self._skip(multiplication.operation, reason)
            else:
                layer = self._layers.running()
                self.products.append(judge_product(layer, multiplication, self._profile))

    def _skip(self, operation: str, reason: str) -> None:
        self.unchecked.append(Unchecked(self._layers.running(), operation, reason))


def _all_have_strides(args: Sequence[Any]) -> bool:
    return all(has_strides(value) for value in args if isinstance(value, torch.Tensor))


def _is_composite(operator: Any, args: Sequence[Any]) -> bool:
    """Whether it computes by calling other operators. Nested tensors have kernels of their own."""
    if operator.namespace == "prim" or operator.is_view or not _all_have_strides(args):
        return False
    return bool(torch._C._dispatch_has_kernel_for_dispatch_key(operator.name(), _COMPOSITE))
