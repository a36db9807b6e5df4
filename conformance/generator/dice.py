"""Random choices that are the same in every version of Python."""

import random
from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


class Dice:
    """Python promises to keep the sequence of `random()`, but not of its other methods."""

    def __init__(self, seed: int) -> None:
        self._fraction = random.Random(seed).random

    def chance(self, probability: float) -> bool:
        return self._fraction() < probability

    def between(self, lowest: int, highest: int) -> int:
        return lowest + int(self._fraction() * (highest - lowest + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]
