"""Leaves out the copies that turn out to be needless, so that the C++ reads like the Python.

Python's names share a value, where C++'s variables each hold one. So the compiler copies a value
whenever it gets a second name, in case one of the two is assigned to later. Few ever are.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from pyjm._jit.compiler.writer import Line, depths_of

_VARIABLE = re.compile(r"\b\w+_\b")


def without_needless_copies(lines: Sequence[Line]) -> list[Line]:
    originals = _originals(lines)
    return [
        line if line.is_comment else replace(line, text=_renamed(line.text, originals))
        for line in lines
        if line.copies is None or line.copies.copy not in originals
    ]


def _renamed(text: str, originals: dict[str, str]) -> str:
    return _VARIABLE.sub(lambda found: originals.get(found[0], found[0]), text)


def _originals(lines: Sequence[Line]) -> dict[str, str]:
    """For each copy that keeps the value of another variable for as long as it is used."""
    depths = depths_of(lines)
    last_use: dict[str, int] = {}
    assignments = defaultdict(list)
    for number, line in enumerate(lines):
        if not line.is_comment:
            last_use |= dict.fromkeys(_VARIABLE.findall(line.text), number)
        if line.copies is None:
            assignments[line.sets].append(number)

    originals: dict[str, str] = {}
    for number, line in enumerate(lines):
        if line.copies is None or assignments[line.copies.copy]:
            continue
        original = originals.get(line.copies.original, line.copies.original)
        end = last_use[line.copies.copy]
        while max(depths[end : end + 2]) > depths[number]:  # a loop may come back to that use
            end += 1
        if not any(number < each <= end for each in assignments[original]):
            originals[line.copies.copy] = original
    return originals
