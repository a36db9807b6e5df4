"""The most that the CPU's multiply-add instruction can do: on every core, from registers alone."""

import time
from dataclasses import dataclass, replace

import numpy as np

import pyjm
from pyjm._devices.backends import PORTABLE
from pyjm._devices.loading import load_kernel
from pyjm._hardware.elements import ELEMENTS
from pyjm._matmul.vector.variants import variants_for

_ACCUMULATORS = 12  # enough to hide the instruction's latency, and few enough for AVX2's registers
_PASSES = 1 << 20


@dataclass(frozen=True)
class Peak:
    instruction: str  # such as "avx2.vfmadd231ps"
    operations_per_second: float  # a multiplication and an addition count as two


def measure_peak(target: pyjm.Target, element: str, rounds: int = 100) -> Peak | None:
    """For the instruction that multiplies "bf16", "int8" and so on. None if pyjm uses tiles."""
    if not (variants := variants_for(target, element)):
        return None
    variant, stored = variants[0], f"pyjm::storage_t<{ELEMENTS[element].cxx}>"
    body = f"""
#define PYJM_VECTOR_LANES {variant.lanes}
#include <matmul/vector/instructions.hpp>
using namespace pyjm::kernels::x86;
using instruction = {variant.instruction}<{stored}, {stored}, false>;
PYJM_KERNEL(1) peak(const std::uint32_t *zeros) {{
  const words operand = load<std::uint32_t>(zeros);
  vector<instruction::sum> sums[{_ACCUMULATORS}] = {{}};
  // The instruction is volatile assembly, so it runs although nothing reads the sums.
  PYJM_ROLLED for (int pass = 0; pass < {_PASSES}; ++pass) {{
    PYJM_UNROLLED for (auto &sum : sums) sum = instruction::mad(sum, operand, operand);
  }}
}}
"""
    source = replace(PORTABLE.source(body, arch="pvc"), vector_lanes=variant.lanes)
    kernel = load_kernel(source, "peak", target.queue)
    zeros, cores = np.zeros(variant.lanes, np.uint32), target.device.max_compute_units
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        kernel.launch(target.queue, [cores], [1], [zeros.ctypes.data])
        seconds.append(time.perf_counter() - start)
    mads = cores * _PASSES * _ACCUMULATORS
    return Peak(variant.name, 2 * mads * variant.lanes * variant.values_per_lane / min(seconds))


if __name__ == "__main__":
    for name in ("bf16", "fp16", "int8"):
        if peak := measure_peak(pyjm.Target("cpu"), name):
            print(f"{name}: {peak.operations_per_second / 1e9:.0f} Gop/s with {peak.instruction}")
