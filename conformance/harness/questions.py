"""Asking the kernels of suite/restrictions.hpp."""

from collections.abc import Sequence

import numpy as np

from pyjm import _cxx_rules

from ..case import Context, KernelSource
from .cxx import entry_point
from .memory import download, upload

# The values of pyjm::rules::element and pyjm::rules::tile_layout.
ELEMENT_CODES = {name: code for code, name in enumerate(_cxx_rules.ELEMENTS)}
LAYOUT_CODES = {name: code for code, name in enumerate(_cxx_rules.LAYOUTS)}


def judge(subject: str, size: int) -> KernelSource:
    """`subject` is access or mad."""
    return entry_point(
        f"judge_{subject}",
        f"const suite::{subject}_question *questions, std::uint32_t *answers",
        f"suite::judge_{subject}(questions, answers)",
        size,
        includes=("suite/restrictions.hpp",),
    )


def ask(context: Context, questions: Sequence[Sequence[int]]) -> list[int]:
    queue = context.target.queue
    unanswered = np.full(len(questions), 2**32 - 1, np.uint32)
    asked, answers = upload(queue, np.array(questions, np.int64)), upload(queue, unanswered)
    context.kernel.launch(queue, (len(questions),), (1,), [asked.pointer, answers.pointer])
    return list(download(answers, unanswered).tolist())
