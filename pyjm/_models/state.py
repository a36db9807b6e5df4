"""Leaving a model as it was found, although its forward pass has run."""

from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import torch

from pyjm._arrays.pytorch import has_strides


class SavedState:
    """The attributes, parameters and buffers of a model's modules.

    A tensor's values are copied only when something is about to write to them.
    """

    def __init__(self, model: Any) -> None:
        self._dicts: list[tuple[dict[Any, Any], dict[Any, Any]]] = []
        self._tensors: list[tuple[Any, Any]] = []  # each with an alias, which keeps its layout
        self._unwritten: dict[Any, list[Any]] = defaultdict(list)  # the aliases, by their storage
        self._values: list[tuple[Any, Any]] = []
        for module in model.modules():
            tensors = [*module.parameters(recurse=False), *module.buffers(recurse=False)]
            # A lazy module's first call gives it its parameters, and cannot be taken back.
            if not any(map(torch.nn.parameter.is_lazy, tensors)):
                self._save(vars(module), filter(has_strides, tensors))

    def _save(self, attributes: dict[str, Any], tensors: Iterable[Any]) -> None:
        # A module keeps its parameters, buffers, children and hooks in dictionaries.
        inner = (value for value in attributes.values() if type(value) in (dict, OrderedDict))
        self._dicts += [(each, each.copy()) for each in (attributes, *inner)]
        for tensor in tensors:
            alias = tensor.data
            self._tensors.append((tensor, alias))
            self._unwritten[alias.untyped_storage()].append(alias)

    def before_writing(self, tensors: Iterable[Any]) -> None:
        for tensor in tensors:
            if has_strides(tensor) and not tensor.is_meta:
                aliases = self._unwritten.pop(tensor.untyped_storage(), ())
                self._values += [(alias, alias.clone()) for alias in aliases]

    def restore(self) -> None:
        for current, saved in self._dicts:
            current.clear()
            current.update(saved)
        with torch.inference_mode():  # which may write to any tensor
            for alias, values in self._values:
                alias.copy_(values)
        for tensor, alias in self._tensors:
            if _placement(tensor) != _placement(alias):  # it was resized, or given other `.data`
                tensor.data = alias


def _placement(tensor: Any) -> tuple[object, ...]:
    return tensor.untyped_storage(), tensor.dtype, tensor.shape, tensor.stride()


def written_by(schema: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Iterator[Any]:
    """The tensors that a call of the operator with this schema may write to."""
    for position, parameter in enumerate(schema.arguments):
        # The schemas of batch normalisation do not declare that it updates its statistics.
        if parameter.is_write or parameter.name in ("running_mean", "running_var"):
            value = args[position] if position < len(args) else kwargs.get(parameter.name)
            values = value if isinstance(value, list | tuple) else [value]
            yield from (each for each in values if isinstance(each, torch.Tensor))
