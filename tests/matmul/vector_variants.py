"""Running any variant of the vector route on this CPU, between guard pages."""

import contextlib
import ctypes
import mmap
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import pyjm
from pyjm._matmul import launch
from pyjm._matmul.vector import plan, prepared, run
from pyjm._matmul.vector.variants import VARIANTS, variants_for

BY_NAME = {variant.name: variant for variant in VARIANTS}
TWINS = {variant.name: replace(variant, is_twin=True) for variant in VARIANTS}
# Caches so small that a modest product has several blocks and chunks.
CRAMPED = plan.Processor(cores=3, l2_bytes=16 << 10)

_mprotect = ctypes.CDLL(None).mprotect
_mprotect.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int)


def guarded(values, at_end):
    """A copy that touches a forbidden page at its start or its end: a stray access is a crash."""
    size = -(-values.nbytes // mmap.PAGESIZE) * mmap.PAGESIZE
    pages = np.frombuffer(mmap.mmap(-1, size + 2 * mmap.PAGESIZE), np.uint8)
    for guard in (0, mmap.PAGESIZE + size):
        assert _mprotect(pages.ctypes.data + guard, mmap.PAGESIZE, 0) == 0
    start = mmap.PAGESIZE + (size - values.nbytes if at_end else 0)
    copy = pages[start : start + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def runnable(name):
    """The variant itself if this CPU has its instruction, and else its twin."""
    variant = BY_NAME[name]
    return (
        variant if variant in variants_for(pyjm.Target("cpu"), variant.elements[0]) else TWINS[name]
    )


@contextlib.contextmanager
def only_variants(*variants):
    """Yields a target that has just these, and a list of the kernels' sources as they run.

    Even small products take the skinny methods, and scratch memory starts out full of NaNs.
    """
    sources, launch_matmul = [], launch.launch_matmul

    def recorded(source, *arguments):
        sources.append(source.text)
        launch_matmul(source, *arguments)

    def scratch(count, dtype):
        return guarded(np.full(count, -1, dtype), at_end=True)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "variants_for", lambda *_: variants)
        patch.setattr(launch, "launch_matmul", recorded)
        patch.setattr(plan, "_LEAST_SKINNY_OPERAND", 1)
        patch.setattr(plan, "_LEAST_DOT_DEPTH", 1)
        patch.setattr(prepared, "_processor_of", lambda _: CRAMPED)
        patch.setattr(prepared, "np", SimpleNamespace(empty=scratch, int64=np.int64))
        yield pyjm.Target("cpu", arch="pvc"), sources
