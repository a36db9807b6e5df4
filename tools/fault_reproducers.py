"""Runs the kernels of examples/compiler_faults.cpp on a GPU, and says which give wrong results.

pyjm simulate -- python tools/fault_reproducers.py
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from saved_listings import assemble, save_listing

from pyjm import Target, _paths
from pyjm._compiler.source import Source
from pyjm._devices.backends import NATIVE
from pyjm._devices.loading import kernel_of, load_module
from pyjm._devices.memory import DeviceBuffer
from pyjm._oneapi.libraries import sycl

KERNELS = Path(__file__).resolve().parents[1] / "examples/compiler_faults.cpp"
_ELEMENTS = 2048  # of `in` and of `out`


@dataclass(frozen=True)
class Reproducer:
    input_type: str
    expected: NDArray[Any]  # the tile, in the type of `out`
    stride: int  # of `out`
    lanes: int = 16


_COUNTING = np.arange(1, _ELEMENTS + 1)
REPRODUCERS = {
    "checked-fill-address": Reproducer("f2", np.full((1, 16), 7, "f2"), 32),
    "checked-fill-partial": Reproducer("i1", np.full((2, 32), 7, "i1"), 64),
    "fill-half-accumulator": Reproducer("f2", np.full((8, 16), 3, "f2"), 32),
    "fill-half-as-integers": Reproducer("f2", np.full((8, 16), -2, "f2"), 32),
    "large-accumulator-merge": Reproducer("f4", np.full((32, 64), 1, "f4"), 64),
    "loop-exit-copy": Reproducer("f4", np.add(_COUNTING[:16], [[32], [64]]).astype("f4"), 16),
    "single-row-wide-move": Reproducer(
        "f4", np.add(_COUNTING[:16], [[16], [16]]).astype("f4"), 16, 32
    ),
    "odd-rows-last-element": Reproducer(
        "f4", np.tile(_COUNTING[:48], 2).reshape(6, 16).astype("f4"), 16, 32
    ),
    "checked-store-one-lane": Reproducer("f2", _COUNTING[None, :64].astype("f2"), 64),
    "clipping": Reproducer("f4", _COUNTING[40:200].reshape(8, 20)[:, :16].astype("f4"), 16),
    "single-row-clipping": Reproducer("f4", _COUNTING[None, 4:68].astype("f4"), 64),
    "single-row-overrun": Reproducer("f4", np.repeat([[7], [3]], 16, 1).astype("f4"), 16, 32),
    "pairing-by-slot": Reproducer("i1", _COUNTING[None, :32].astype("f2"), 32),
}


def kernel_name(fault: str) -> str:
    return fault.replace("-", "_")


def source(lanes: int = 16, *, with_pyjm_headers: bool = False) -> Source:
    options = [f"-I{_paths.sycl_src() / 'compat'}"] if with_pyjm_headers else []
    return NATIVE.source(KERNELS.read_text(), arch="pvc", sub_group_size=lanes, options=options)


def built(fault: str, target: Target, *, with_pyjm_headers: bool = False) -> sycl.DeviceModule:
    text = source(REPRODUCERS[fault].lanes, with_pyjm_headers=with_pyjm_headers)
    return load_module(text, kernel_name(fault), target.queue, reuse_machine_code=False)


def from_listing(fault: str, target: Target, folder: Path) -> sycl.DeviceModule:
    return sycl.DeviceModule.from_machine_code(target.queue, assemble(folder, kernel_name(fault)))


def result_of(fault: str, module: sycl.DeviceModule, target: Target) -> NDArray[Any]:
    reproducer = REPRODUCERS[fault]
    arrays = _COUNTING.astype(reproducer.input_type), np.zeros(_ELEMENTS, reproducer.expected.dtype)
    buffers = [DeviceBuffer(target.queue, array.nbytes) for array in arrays]
    for buffer, array in zip(buffers, arrays, strict=True):
        buffer.write(array)
    kernel = kernel_of(module, kernel_name(fault))
    lanes = [reproducer.lanes]
    kernel.launch(target.queue, lanes, lanes, [buffer.pointer for buffer in buffers])
    buffers[1].read(arrays[1])
    rows, cols = reproducer.expected.shape
    return arrays[1].reshape(-1, reproducer.stride)[:rows, :cols]


def verdict(actual: NDArray[Any], expected: NDArray[Any]) -> str:
    if not len(wrong := np.argwhere(actual != expected)):
        return "right"
    first = tuple(wrong[0].tolist())
    return (
        f"{len(wrong)} of {actual.size} elements are wrong; the first, {first}, is "
        f"{actual[first]:g} instead of {expected[first]:g}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="level_zero:gpu:0")
    parser.add_argument(
        "--save-listings", type=Path, metavar="FOLDER", help="keep the wrong kernels' machine code"
    )
    args = parser.parse_args()
    target = Target(args.device, arch="pvc", backend="native")
    print(f"{target.device.name}, driver {target.device.driver_version}")
    status = 0
    for fault, reproducer in REPRODUCERS.items():
        module = built(fault, target)
        words = verdict(result_of(fault, module, target), reproducer.expected)
        print(f"{fault:24}{words}")
        if words != "right":
            status = 1
            if args.save_listings:
                save_listing(args.save_listings, kernel_name(fault), module.machine_code())
    return status


if __name__ == "__main__":
    sys.exit(main())
