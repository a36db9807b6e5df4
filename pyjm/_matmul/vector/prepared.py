"""A launch of the vector route, prepared so that it can be repeated."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyjm._arrays.view import View
from pyjm._compiler.source import Source
from pyjm._devices.target import Target
from pyjm._matmul import launch
from pyjm._matmul.launch import Batch
from pyjm._matmul.product import Product
from pyjm._matmul.vector.kernel import CxxAddresses, vector_source
from pyjm._matmul.vector.plan import Method, Planner, Processor
from pyjm._matmul.vector.variants import Variant


class VectorLaunch(NamedTuple):
    """All of a launch but the arrays' addresses. It serves any arrays with the same strides."""

    source: Source
    target: Target
    workers: int
    scratch_bytes: int
    arguments: tuple[bytes, bytes]  # the product and the plan
    tables: tuple[View, ...]  # the offsets that the product points to
    is_transposed: bool = False  # then the kernel takes B for A, and A for B

    def run(self, a: int, b: int, scales: int, bias: int, mask: int, out: int) -> bool:
        """False if the instruction met a value that it might flush. The result is then void."""
        scratch = np.empty(self.scratch_bytes // 8, np.int64)
        scratch[:2] = 0  # `progress` of matmul/vector/worker.hpp
        left, right = (b, a) if self.is_transposed else (a, b)
        addresses = CxxAddresses(left, right, scales, bias, mask, out, scratch.ctypes.data)
        arguments = [*self.arguments, bytes(addresses)]
        launch.launch_matmul(self.source, self.target, self.workers, 1, arguments)
        return not scratch[1]


def prepare(product: Product, method: Method, variant: Variant, target: Target) -> VectorLaunch:
    batch = Batch(product, target)
    planner = Planner(
        method,
        variant,
        product.types,
        batch.size,
        operand_values=product.a.without_repeats().size + product.b.without_repeats().size,
        a_is_transposed=product.a.strides[-2] == 1,
        a_is_packed=product.a_is_packed,
        processor=_processor_of(target),
    )
    plan = _plan_of(planner)
    return VectorLaunch(
        vector_source(variant, method, product.types),
        target,
        plan.workers,
        plan.scratch_bytes,
        (batch.kernel_argument(plan.block_rows, plan.block_cols), bytes(plan.layout)),
        batch.tables,
    )


def addresses_of(product: Product) -> list[int]:
    return [0 if view is None else view.pointer for view in product.arrays]


_plan_of = lru_cache(maxsize=256)(Planner.plan)


@lru_cache(maxsize=64)
def _processor_of(target: Target) -> Processor:
    # The driver reports the L2 cache. The limits guard against a virtual machine's fictions.
    l2_bytes = min(max(target.device.global_mem_cache_size, 256 << 10), 2 << 20)
    return Processor(target.device.max_compute_units, l2_bytes)
