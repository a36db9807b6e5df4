"""From SPIR-V to a kernel on a device.

A kernel becomes machine code when it is first needed, so one that the driver cannot build costs no
other. The machine code is cached.
"""

import contextlib
import hashlib
import tempfile
import threading
from functools import cache, lru_cache
from pathlib import Path

from pyjm._compiler import cache as disk
from pyjm._compiler.client import driver_environment, run_compiler
from pyjm._compiler.driver_options import driver_options
from pyjm._compiler.images import Image
from pyjm._compiler.source import Source, headers_digest
from pyjm._compiler.spirv import symbol_of
from pyjm._compiler.translation import forget_translations, runtime_version, translate_to_images
from pyjm._devices import discovery
from pyjm._errors import CompileError, DeviceError
from pyjm._oneapi.libraries import dpctl, sycl

DeviceKernel = sycl.DeviceKernel
LocalMemory = sycl.LocalMemory

_building = threading.RLock()  # threads that miss together compile once


def load_module(
    source: Source, name: str, queue: dpctl.SyclQueue, *, reuse_machine_code: bool = True
) -> sycl.DeviceModule:
    """The module that holds kernel `name`.

    Without `reuse_machine_code`, the driver compiles it afresh, and in this process.
    """
    images = translate_to_images(source)
    if name not in images:
        raise CompileError(f"the source has no kernel {name!r}. It has: {', '.join(images)}.")
    return load_image(images[name], source, name, queue, reuse_machine_code=reuse_machine_code)


def load_image(
    image: Image,
    source: Source,
    name: str,
    queue: dpctl.SyclQueue,
    *,
    reuse_machine_code: bool = True,
) -> sycl.DeviceModule:
    """`image` is what `source` gave for kernel `name`, or was made from that."""
    device = queue.sycl_device
    options = driver_options(image, source.options, discovery.driver_of(device))
    try:
        if not reuse_machine_code:
            return sycl.DeviceModule.from_spirv(queue, image.spirv, options)
        code = machine_code(image.spirv, options, device)
        return sycl.DeviceModule.from_machine_code(queue, code)
    except (CompileError, DeviceError):
        raise
    except RuntimeError as error:
        raise CompileError(f"the driver did not build {name}.", str(error)) from None


def kernel_of(module: sycl.DeviceModule, name: str) -> DeviceKernel:
    try:
        return module.kernel(symbol_of(name))
    except RuntimeError as error:
        raise CompileError(
            f"the build left no kernel {name}. Check its options.", str(error)
        ) from None


def load_kernel(
    source: Source, name: str, queue: dpctl.SyclQueue, *, reuse_machine_code: bool = True
) -> DeviceKernel:
    return _load_kernel(source, name, queue, reuse_machine_code, headers_digest())


def forget_kernels() -> None:
    """Empties the caches in memory."""
    _load_kernel.cache_clear()
    forget_translations()


@lru_cache(maxsize=256)
def _load_kernel(
    source: Source, name: str, queue: dpctl.SyclQueue, reuse_machine_code: bool, _headers: str
) -> DeviceKernel:
    module = load_module(source, name, queue, reuse_machine_code=reuse_machine_code)
    return kernel_of(module, name)


def machine_code(module: bytes, options: str, device: dpctl.SyclDevice) -> bytes:
    key = disk.key_of(
        hashlib.sha256(module).hexdigest(),
        options,
        (device.name, device.backend.name, device.driver_version),
        processor_features() if device.is_cpu else discovery.hardware_of(device).architecture,
        runtime_version(),
        driver_environment(),
    )
    with _building:
        if (entry := disk.read(key)) is None:
            entry = run_compiler(
                _compile_to_machine_code, discovery.name_of(device), module, options
            )
            disk.write(key, entry)
    return entry["code"]


def _compile_to_machine_code(device_name: str, module: bytes, options: str) -> dict[str, bytes]:
    """Runs in the compile server, where a crash of the driver costs only this build."""
    # The drivers' dumps go to the current folder.
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder, contextlib.chdir(folder):
        built = sycl.DeviceModule.from_spirv(discovery.queue_for(device_name), module, options)
        return {"code": built.machine_code()}


@cache
def processor_features() -> str:
    """Nodes that share a home folder can have one CPU name and different instructions."""
    with Path("/proc/cpuinfo").open() as lines:
        return next((line for line in lines if line.startswith("flags")), "")
