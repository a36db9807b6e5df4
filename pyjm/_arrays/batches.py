"""N-dimensional views as the kernels take them: a matrix, and two batch axes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pyjm._arrays.address import CxxBatchAxis, CxxBatchedView, CxxMatrixView
from pyjm._arrays.subarrays import split
from pyjm._arrays.transfer import device_accessible
from pyjm._arrays.view import View, view_of_host
from pyjm._devices.target import Target


class BatchAxis(NamedTuple):
    """`pyjm::batch_axis`: a batch starts at `index * step`, or at `offsets[index] * step`."""

    step: int = 0
    offsets: View | None = None

    def as_struct(self) -> CxxBatchAxis:
        return CxxBatchAxis(0 if self.offsets is None else self.offsets.pointer, self.step)


class BatchedView(NamedTuple):
    """`pyjm::batched_view`. It keeps its tables alive, so hold it until the launch has ended."""

    view: View  # only its last two axes count
    outer: BatchAxis = BatchAxis()
    inner: BatchAxis = BatchAxis()

    def as_struct(self) -> CxxBatchedView:
        first = CxxMatrixView(self.view.pointer, *self.view.strides[-2:])
        return CxxBatchedView(first, self.outer.as_struct(), self.inner.as_struct())


def merge_axes(views: Sequence[View], kept: int = 0) -> list[View]:
    """Joins neighbouring axes wherever all the views allow it. The last `kept` stay as they are."""
    count = views[0].ndim - kept
    shape: list[int] = []
    steps: list[list[int]] = []
    for axis, length in enumerate(views[0].shape[:count]):
        if length == 1:
            continue
        step = [view.strides[axis] for view in views]
        if steps and steps[-1] == [stride * length for stride in step]:
            shape[-1] *= length
            steps[-1] = step
        else:
            shape.append(length)
            steps.append(step)
    return [
        view.as_strided(
            (*shape, *view.shape[count:]), (*(s[i] for s in steps), *view.strides[count:])
        )
        for i, view in enumerate(views)
    ]


def leading_axis(view: View, kept: int, target: Target) -> BatchAxis:
    """All but the last `kept` axes as one. More than one need a table of where batches start."""
    if view.ndim <= kept + 1:
        return BatchAxis(view.strides[0] if view.ndim > kept else 0)
    offsets = split(view, range(view.ndim - kept, view.ndim)).offsets
    return BatchAxis(1, device_accessible(view_of_host(offsets), target))


def batch_matrices(views: Sequence[View], target: Target) -> tuple[int, int, list[BatchedView]]:
    """The outer and inner counts of views that have the same leading axes, and each one's axes."""
    if views[0].ndim == 2:
        return 1, 1, [BatchedView(view) for view in views]
    views = merge_axes(views, kept=2)
    if views[0].ndim == 2:
        return batch_matrices(views, target)
    *outer, inner = views[0].shape[:-2]
    batched = [BatchedView(v, leading_axis(v, 3, target), BatchAxis(v.strides[-3])) for v in views]
    return math.prod(outer), inner, batched
