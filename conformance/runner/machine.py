"""The devices that a run judges, and the software that it records."""

import importlib.metadata
import os
import platform
from collections.abc import Sequence

import pyjm
from pyjm._errors import CompileError
from pyjm._runtime import devices
from pyjm._runtime.compiler import stop_compiler
from pyjm._runtime.libraries import dpctl
from pyjm._runtime.program import runtime_version, translate
from pyjm._runtime.source import kernel_source, read_headers_digest
from pyjm._runtime.target import Target

from ..reports.model import Device

LOAD_STORE_OPT = "IGC_JointMatrixLoadStoreOpt"
_NO_DRIVER_CACHES = {"NEO_CACHE_PERSISTENT": "0", "SYCL_CACHE_PERSISTENT": "0"}
_NATIVE, _EMULATED = b"NATIVE__", b"EMULATED"
_OVERLOADS_PROBE = f"""PYJM_KERNEL(1) probe(std::uint64_t *answer) {{
  constexpr std::uint64_t word = pyjm::has_native_offset_overloads
      ? {int.from_bytes(_NATIVE, "little")}u : {int.from_bytes(_EMULATED, "little")}u;
  *answer = word;
}}"""


def choose_targets(names: Sequence[str], arch: str | None, backend: str) -> list[Target]:
    chosen: list[object] = []
    for name in names:
        chosen += _every_gpu_tile() if name.strip().lower() == "all" else [name]
    targets = [_target(device, arch, backend) for device in chosen or [None]]
    targets = list({devices.name_of(target.device): target for target in targets}.values())
    if len({(target.arch, target.backend) for target in targets}) > 1:
        raise ValueError(
            f"one run has one profile and back end, but these devices differ: "
            f"{', '.join(map(repr, targets))}. Run each kind with its own --device flags."
        )
    return targets


def _target(device: object, arch: str | None, backend: str) -> Target:
    target = Target(device, arch, backend)
    if backend == "auto" and target.device.is_gpu and target._hardware.profile:
        # A driver so broken that it hides the matrix engine must not pass as portable.
        return Target(target.queue, arch, "native")
    return target


def _every_gpu_tile() -> list[dpctl.SyclDevice]:
    """Level Zero and OpenCL list the same tiles, so one of them is taken."""
    gpus = [device for device in devices.all_devices() if device.is_gpu]
    gpus = [device for device in gpus if devices.hardware_of(device).profile] or gpus
    if gpus and os.environ.get("ZE_FLAT_DEVICE_HIERARCHY", "").upper() == "COMPOSITE":
        raise ValueError(
            "--device all runs on each tile, but ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE shows whole "
            "cards. Set it to FLAT, or name the cards with --device."
        )
    return [device for device in gpus if device.backend == gpus[0].backend]


def describe(target: Target) -> Device:
    device = target.device
    return Device(
        devices.name_of(device), device.name.strip(), device.driver_version, bool(device.is_gpu)
    )


def driver_settings(has_gpu: bool, load_store_opt: int | None) -> dict[str, str]:
    """The workers' environment. On a GPU, a cache would hide the compiler that is under test."""
    settings = dict(_NO_DRIVER_CACHES) if has_gpu else {}
    if load_store_opt is not None:
        settings[LOAD_STORE_OPT] = str(load_store_opt)
    return settings


def compiler_variables() -> dict[str, str]:
    """The user's own settings that change the machine code."""
    return {
        name: value
        for name, value in sorted(os.environ.items())
        if name.startswith(("IGC_", "SYCL_PROGRAM_")) and name != LOAD_STORE_OPT
    }


def versions() -> dict[str, str]:
    return {
        "pyjm": pyjm.__version__,
        "pyjm headers": read_headers_digest()[:16],
        # The run-time SYCL compiler is a part of the runtime's package.
        "SYCL runtime": runtime_version(),
        "SYCL compiler": f"DPC++ {runtime_version()}",
        "dpctl": dpctl.__version__,
        "NumPy": importlib.metadata.version("numpy"),
        "Python": platform.python_version(),
    }


def whose_offset_overloads(arch: str, backend: str) -> str:
    """Read from a kernel's SPIR-V, which needs no device and can hang none."""
    if backend == "portable":
        return "emulated"
    source = kernel_source(
        _OVERLOADS_PROBE, arch=arch, backend=backend, includes=["pyjm/matrix.hpp"]
    )
    try:
        module = translate(source)["probe"]
    finally:
        stop_compiler()
    if (_NATIVE in module) == (_EMULATED in module):
        raise CompileError("the compiler's SPIR-V does not say whose offset overloads it uses.")
    return "native" if _NATIVE in module else "emulated"
