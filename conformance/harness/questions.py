"""Asking <pyjm/restrictions.hpp> on the device: the host's side of suite/restrictions.hpp."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pyjm.testing import Device, KernelSource

from ..oracle.combinations import ENGINES, Types
from ..oracle.elements import ELEMENTS
from ..oracle.layouts import LAYOUTS, Placement, Tile
from ..oracle.rules import RULE_NAMES, Verdict
from .cxx import KERNEL_FOLDER, layout_assertions

_ACCESS_FIELDS = "element layout rows cols stride address row_index col_index height width"
_QUESTIONS = {
    "access": np.dtype([(name, np.int64) for name in _ACCESS_FIELDS.split()]),
    "mad": np.dtype([(name, np.int64) for name in "abcdmnk"]),
}
_UNANSWERED = 2**32 - 1

# The M, N and K that are asked about: each in any table, and its neighbours where a range ends.
MAD_SIZES = (0, 1, 2, 8, 9, 16, 17, 32), (1, 8, 16, 17, 32, 64), (8, 16, 32, 33, 64, 65)


def types_of_any_engine() -> list[Types]:
    return list(dict.fromkeys(row.types for each in ENGINES.values() for row in each.combinations))


def _enumerators(enum: str, names: Iterable[str]) -> str:
    listed = ", ".join(f"pyjm::rules::{enum}::{name.replace('-', '_')}" for name in names)
    return f"{{{listed}}}"


def judging_kernel(subject: str, sub_group_size: int) -> KernelSource:
    """`subject` is access or mad."""
    lists = [_enumerators("element", (element.name for element in ELEMENTS))]
    if subject == "access":
        lists += [_enumerators("tile_layout", LAYOUTS), _enumerators("rule", RULE_NAMES)]
    return KernelSource(
        f"judge_{subject}",
        f"const suite::{subject}_question *questions, std::uint32_t *answers",
        f"suite::judge_{subject}(questions, answers, {', '.join(lists)});",
        includes=("suite/restrictions.hpp",),
        include_dirs=(KERNEL_FOLDER,),
        preamble="".join(
            layout_assertions(f"suite::{name}_question", dtype)
            for name, dtype in _QUESTIONS.items()
        ),
        sub_group_size=sub_group_size,
    )


def header_verdicts(device: Device, tile: Tile, placements: Sequence[Placement]) -> list[Verdict]:
    described = ELEMENTS.index(tile.element), LAYOUTS.index(tile.layout), *tile.shape
    questions = [
        (*described, at.stride, at.misalignment, at.row_index, at.col_index, *(at.extent or (0, 0)))
        for at in placements
    ]
    return [
        Verdict(
            is_legal=bool(answer >> len(RULE_NAMES)),
            broken={rule for bit, rule in enumerate(RULE_NAMES) if answer >> bit & 1},
        )
        for answer in _ask(device, "access", questions)
    ]


def header_offers(device: Device, mads: Sequence[tuple[Types, tuple[int, int, int]]]) -> list[int]:
    """1 for each mad that the header has a combination for, and 0 for each other."""
    return _ask(device, "mad", [(*map(ELEMENTS.index, types), *shape) for types, shape in mads])


def _ask(device: Device, subject: str, questions: Sequence[tuple[Any, ...]]) -> list[int]:
    """Runs the case's own kernel, with one work-item for each question."""
    assert device.case.kernel is not None
    asked = device.upload(np.array(questions, _QUESTIONS[subject]))
    answers = device.upload(np.full(len(questions), _UNANSWERED, np.uint32))
    device.run(device.case.kernel, asked, answers, global_range=len(questions), local_range=1)
    return list(answers.read().tolist())
