"""The devices that a run judges, and the software that it records."""

import importlib.metadata
import os
import platform
from collections.abc import Sequence

import pyjm
from pyjm._compiler import cache
from pyjm._compiler.client import driver_environment, stop_compiler
from pyjm._compiler.source import read_headers_digest
from pyjm._compiler.translation import runtime_version, translate
from pyjm._console import plain_console
from pyjm._devices import discovery, host_gpus
from pyjm._devices.backends import BACKENDS, NATIVE
from pyjm._devices.target import Target
from pyjm._errors import CompileError, DeviceError
from pyjm._oneapi.libraries import dpctl

from ..harness.cxx import KERNEL_FOLDER
from ..reports.model import Device

LOAD_STORE_OPT = "IGC_JointMatrixLoadStoreOpt"
LOAD_STORE_OPTS = ("0", "1", "2", "3")
_NO_DRIVER_CACHES = {"NEO_CACHE_PERSISTENT": "0", "SYCL_CACHE_PERSISTENT": "0"}
_NATIVE, _EMULATED = b"NATIVE__", b"EMULATED"
_OVERLOADS_PROBE = f"""PYJM_KERNEL(1) probe(std::uint64_t *answer) {{
  constexpr std::uint64_t word = pyjm::has_native_offset_overloads
      ? {int.from_bytes(_NATIVE, "little")}u : {int.from_bytes(_EMULATED, "little")}u;
  *answer = word;
}}"""


def choose_targets(names: Sequence[str], arch: str | None, backend: str) -> list[Target]:
    if not names or any(map(_means_all, names)):
        _look_for_lost_gpus(is_fatal=bool(names) or backend == NATIVE.name)
    chosen: list[object] = []
    for name in names:
        chosen += _every_gpu_tile() if _means_all(name) else [name]
    targets = [_target(device, arch, backend) for device in chosen or [None]]
    targets = list({discovery.name_of(target.device): target for target in targets}.values())
    if len({(target.arch, target.backend) for target in targets}) > 1:
        raise ValueError(
            f"one run has one profile and back end, but these devices differ: "
            f"{', '.join(map(repr, targets))}. Run each kind with its own --device flags."
        )
    return targets


def _means_all(name: str) -> bool:
    return name.strip().lower() == "all"


def _look_for_lost_gpus(*, is_fatal: bool) -> None:
    """With no GPU the run falls to the CPU, and the AMX of a PVC's host would pass natively.

    Integrated graphics do not count: they often lack a compute driver, and no AMX CPU has any.
    """
    cards = [card for card in host_gpus.intel_gpus() if not host_gpus.is_integrated(card)]
    if not cards or any(device.is_gpu for device in discovery.all_devices()):
        return
    complaint = (
        f"this host has Intel GPU hardware (PCI {', '.join(cards)}), but SYCL shows no GPU. Check "
        "the driver, access to /dev/dri, ONEAPI_DEVICE_SELECTOR and ZE_AFFINITY_MASK. To judge the "
        "CPU instead, pass --device cpu."
    )
    if is_fatal:
        raise DeviceError(complaint)
    plain_console(stderr=True).print(f"Warning: {complaint}", style="yellow")


def _target(device: object, arch: str | None, backend: str) -> Target:
    target = Target(device, arch, backend)
    should_have_engine = target.device.is_gpu and discovery.hardware_of(target.device).profile
    if backend not in BACKENDS and should_have_engine:
        # A driver so broken that it hides the matrix engine must not pass as portable.
        return Target(target.queue, arch, NATIVE.name)
    return target


def _every_gpu_tile() -> list[dpctl.SyclDevice]:
    """Level Zero and OpenCL list the same tiles, so one of them is taken."""
    gpus = [device for device in discovery.all_devices() if device.is_gpu]
    gpus = [device for device in gpus if discovery.hardware_of(device).profile] or gpus
    if gpus and os.environ.get("ZE_FLAT_DEVICE_HIERARCHY", "").upper() == "COMPOSITE":
        raise ValueError(
            "--device all runs on each tile, but ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE shows whole "
            "cards. Set it to FLAT, or name the cards with --device."
        )
    return [device for device in gpus if device.backend == gpus[0].backend]


def describe(target: Target) -> Device:
    device = target.device
    return Device(
        discovery.name_of(device), device.name.strip(), device.driver_version, bool(device.is_gpu)
    )


def load_store_opt(flag: str | None) -> int | None:
    """The driver obeys the variable whoever set it, so the run has to know."""
    value = flag or os.environ.get(LOAD_STORE_OPT, "").strip()
    if value and value not in LOAD_STORE_OPTS:
        raise ValueError(f"{LOAD_STORE_OPT} is {value!r}. Unset it, or set it to 0 to 3.")
    return int(value) if value else None


def driver_settings(has_gpu: bool, load_store_opt: int | None) -> dict[str, str]:
    """The workers' environment. On a GPU, a cache would hide the compiler that is under test."""
    settings = dict(_NO_DRIVER_CACHES) if has_gpu else {}
    if load_store_opt is not None:
        settings[LOAD_STORE_OPT] = str(load_store_opt)
    return settings


def compiler_variables() -> dict[str, str]:
    """The user's own settings that change the machine code. One has a field of its own."""
    return {name: value for name, value in driver_environment() if name != LOAD_STORE_OPT}


def versions() -> dict[str, str]:
    suite_headers = [path.read_bytes() for path in sorted(KERNEL_FOLDER.rglob("*.hpp"))]
    return {
        "pyjm": pyjm.__version__,
        "pyjm headers": cache.key_of(read_headers_digest(), suite_headers)[:16],
        # The run-time SYCL compiler is a part of the runtime's package.
        "SYCL runtime": runtime_version(),
        "SYCL compiler": f"DPC++ {runtime_version()}",
        "dpctl": dpctl.__version__,
        "NumPy": importlib.metadata.version("numpy"),
        "Python": platform.python_version(),
    }


def whose_offset_overloads(arch: str, backend: str) -> str:
    """Read from a kernel's SPIR-V, which needs no device and can hang none."""
    if not BACKENDS[backend].uses_matrix_engine:
        return "emulated"
    source = BACKENDS[backend].source(_OVERLOADS_PROBE, arch=arch, includes=["pyjm/matrix.hpp"])
    try:
        module = translate(source)["probe"]
    finally:
        stop_compiler()
    if (_NATIVE in module) == (_EMULATED in module):
        raise CompileError("the compiler's SPIR-V does not say whose offset overloads it uses.")
    return "native" if _NATIVE in module else "emulated"
