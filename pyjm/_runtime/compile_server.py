"""The child process that runs the compilers, which take their process down when they crash."""

import contextlib
import errno
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path

from pyjm._runtime import devices
from pyjm._runtime.libraries import dpctl, sycl
from pyjm._runtime.room import require_room
from pyjm._runtime.spirv import entry_points, is_cut_short


@cache
def _queue(device_name: str) -> dpctl.SyclQueue:
    return devices.queue_for(device_name)


@contextlib.contextmanager
def _empty_folder() -> Iterator[Path]:
    """The compilers write to the current folder."""
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder, contextlib.chdir(folder):
        yield Path(folder)


def translate(text: str, options: list[str], instantiations: list[str]) -> dict[str, bytes]:
    # SPIR-V is the same for every device, and the CPU's driver is the quickest to start.
    device = next((d for d in devices.all_devices() if d.is_cpu), None) or devices.default_device()
    with _empty_folder() as folder:
        try:
            sycl.translate(_queue(devices.name_of(device)), text, options, instantiations)
        finally:  # the dump reports no error of its own when a full disk cuts it short
            require_room(folder)
        modules = [path.read_bytes() for path in folder.glob("*.spv")]
    if not modules:
        raise ValueError("the source has no kernel.")
    # There may be room again by now, and a limit on a file's size cuts it too.
    if any(map(is_cut_short, modules)):
        raise OSError(errno.EIO, "its output was cut short")
    return {name: module for module in modules for name in entry_points(module)}


def build(device_name: str, module: bytes, options: list[str]) -> dict[str, bytes]:
    with _empty_folder():
        built = sycl.DeviceModule.from_spirv(_queue(device_name), module, options)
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
