"""The child process that runs the compilers, which take their process down when they crash."""

import contextlib
import os
import shutil
import sys
import tempfile
import threading
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path

from pyjm._runtime import devices
from pyjm._runtime.libraries import dpctl, sycl
from pyjm._runtime.spirv import entry_points


@cache
def _queue(device_name: str) -> dpctl.SyclQueue:
    return devices.queue_for(device_name)


def translate(text: str, options: list[str], instantiations: list[str]) -> dict[str, bytes]:
    # SPIR-V is the same for every device, and the CPU's driver is the quickest to start.
    device = next((d for d in devices.all_devices() if d.is_cpu), None) or devices.default_device()
    with tempfile.TemporaryDirectory(prefix="pyjm-") as folder, contextlib.chdir(folder):
        sycl.translate(_queue(devices.name_of(device)), text, options, instantiations)
        modules = [path.read_bytes() for path in Path(folder).glob("*.spv")]
        # The dump reports no error of its own, and a full disk cuts it at a whole block.
        has_room = _has_room(Path(folder))
    if not has_room or not modules or any(not module or len(module) % 4 for module in modules):
        raise OSError(f"the compiler could not write to {tempfile.gettempdir()}. Is it full?")
    return {name: module for module in modules for name in entry_points(module)}


def _has_room(folder: Path) -> bool:
    try:
        (folder / "room").write_bytes(bytes(4096))
    except OSError:
        return False
    return True


def build(device_name: str, module: bytes, options: list[str]) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory(prefix="pyjm-") as folder, contextlib.chdir(folder):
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
                reply: dict[str, bytes] | str = globals()[task](*arguments)
            except Exception as error:
                reply = str(error)
            connection.send(reply)
    watcher.join()


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), sys.argv[-1])
