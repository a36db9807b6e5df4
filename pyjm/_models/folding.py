"""Showing the calls of repeated layers as one."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import groupby
from typing import TypeVar

from pyjm._arrays.view import Shape
from pyjm._models.products import Product, Unchecked, matrices_of, rules_of

Call = TypeVar("Call", Product, Unchecked)
_NUMBER = re.compile(r"([0-9]+)")


def fold_products(products: Iterable[Product]) -> list[list[Product]]:
    """Row counts may differ within a group, since each expert of a mixture gets other tokens."""

    def likeness(product: Product) -> Hashable:
        return tuple(
            (it.dtype, len(it.shape), it.shape[-1], it.strides[-2:], it.size, rules_of(it.verdict))
            for it in matrices_of(product)
        )

    return _fold(products, likeness)


def fold_unchecked(calls: Iterable[Unchecked]) -> list[list[Unchecked]]:
    return _fold(calls, lambda call: call.reason)


def _fold(calls: Iterable[Call], likeness: Callable[[Call], Hashable]) -> list[list[Call]]:
    groups: dict[Hashable, list[Call]] = {}
    for call in calls:
        words = tuple(_NUMBER.split(call.layer)[::2])
        groups.setdefault((words, call.operation, likeness(call)), []).append(call)
    return list(groups.values())


def folded_name(names: Iterable[str]) -> str:
    """`h.0.mlp`, `h.1.mlp`, `h.2.mlp` and `h.7.mlp` give `h.{0-2,7}.mlp`."""
    parts = map(set, zip(*map(_NUMBER.split, names), strict=True))
    return "".join(it.pop() if len(it) == 1 else f"{{{_runs(map(int, it))}}}" for it in parts)


def _runs(numbers: Iterable[int]) -> str:
    ranked = enumerate(sorted(numbers))
    runs = ([number for _, number in run] for _, run in groupby(ranked, lambda it: it[1] - it[0]))
    return ",".join(_span(run, "-") for run in runs)


def folded_numbers(shapes: Iterable[Shape]) -> list[str]:
    """(3, 64) and (9, 64) give `3..9` and `64`."""
    return [_span(values, "..") for values in zip(*shapes, strict=True)]


def _span(values: Sequence[int], dash: str) -> str:
    low, high = min(values), max(values)
    return str(low) if low == high else f"{low}{dash}{high}"
