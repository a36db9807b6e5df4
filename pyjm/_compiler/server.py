"""The child process that runs the compilers, which take their process down when they crash."""

import contextlib
import os
import shutil
import sys
import tempfile
import threading
from multiprocessing.connection import Connection
from pathlib import Path

from pyjm._compiler import images, sycl_jit
from pyjm._compiler.disk_space import require_disk_space


def translate(text: str, options: list[str], instantiations: list[str]) -> dict[str, bytes]:
    """Starts neither the SYCL runtime nor a driver, so no device can change the result."""
    try:
        compiled = sycl_jit.compile_source(text, options, instantiations)
    except ValueError:
        require_disk_space(Path.cwd())  # then the source is not to blame
        raise
    kernels: dict[str, images.Image] = {}
    for image in compiled:
        kernels |= images.by_kernel(image)
    if not kernels:
        raise ValueError("the source has no kernel.")
    return images.to_files(kernels)


def build(device_name: str, module: bytes, options: str) -> dict[str, bytes]:
    from pyjm._devices.discovery import queue_for
    from pyjm._oneapi.libraries import sycl

    # The drivers' dumps go to the current folder.
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder, contextlib.chdir(folder):
        built = sycl.DeviceModule.from_spirv(queue_for(device_name), module, options)
        return {"code": built.machine_code()}


def _exit_with_parent(folder: str) -> None:
    """Standard input closes when the parent ends, however it ends, and even in mid-compile."""
    os.read(0, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def serve(connection: Connection, folder: str) -> None:
    watcher = threading.Thread(target=_exit_with_parent, args=[folder], daemon=True)
    watcher.start()
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            task, arguments = connection.recv()
            try:
                reply: dict[str, bytes] | OSError | str = globals()[task](*arguments)
            except OSError as error:
                reply = error
            except Exception as error:
                reply = str(error)
            connection.send(reply)
    watcher.join()


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), sys.argv[-1])
