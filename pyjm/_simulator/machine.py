"""The virtual PVC from outside: the environment in which a process tree sees it."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pyjm._compiler.isa import ocloc
from pyjm._errors import DeviceError
from pyjm._hardware.profiles import PROFILES, Profile
from pyjm._simulator import library
from pyjm._simulator.driver_reports import DEVICE_NAME, LIBRARY_NAME
from pyjm._simulator.log import Log, read_log


class VirtualPVC:
    def __init__(self, folder: Path, *, stats: bool) -> None:
        compiler = ocloc.version(PROFILES["pvc"])
        _require_loadable_from(folder)
        (folder / LIBRARY_NAME).write_bytes(library.library())
        (folder / "log").touch()
        (folder / "interrupts").write_bytes(bytes(8))
        self._folder = folder
        self._interrupts = 0
        libraries = filter(None, [str(folder), os.environ.get("LD_LIBRARY_PATH")])
        self.variables = {
            "ZEL_LIBRARY_PATH": str(folder),
            "LD_LIBRARY_PATH": ":".join(libraries),
            # A pool would hide the bounds of its parts.
            "UR_L0_DISABLE_USM_ALLOCATOR": "1",
            "PYJM_OCLOC": ocloc.find_ocloc(),
            "PYJM_SIMULATOR_FOLDER": str(folder),
            "PYJM_SIMULATOR_PYTHON": sys.executable,
            "PYJM_SIMULATOR_DEVICE_NAME": DEVICE_NAME,
            "PYJM_SIMULATOR_COMPILER": compiler,
            "PYJM_SIMULATOR_DRIVER_VERSION": str(_packed_version(compiler)),
            "PYJM_SIMULATOR_STATS": "1" if stats else "",
        }

    def interrupt(self) -> None:
        """Ends every kernel that is running."""
        self._interrupts += 1
        with (self._folder / "interrupts").open("r+b") as counter:
            counter.write(self._interrupts.to_bytes(8, "little"))

    def log(self) -> Log:
        return read_log(self._folder / "log")


@contextlib.contextmanager
def virtual_pvc(*, stats: bool = False) -> Iterator[VirtualPVC]:
    with tempfile.TemporaryDirectory(prefix="pyjm-simulate-") as folder:
        yield VirtualPVC(Path(folder), stats=stats)


def require_simulated(profile: Profile) -> None:
    if profile.name != "pvc":
        raise ValueError(f"there is no virtual {profile.name}. Only --arch pvc is simulated.")


def _require_loadable_from(folder: Path) -> None:
    """Otherwise the runtime would find no GPU, and quietly run the command on the CPU."""
    if ":" in str(folder) or os.statvfs(folder).f_flag & os.ST_NOEXEC:
        raise DeviceError(
            f"no library can be loaded from {folder.parent}: it is mounted noexec, or its path has "
            "a colon. Set TMPDIR to another folder."
        )


def _packed_version(compiler: str) -> int:
    """From "ocloc 26.27.039122", the number that SYCL prints as 26.27.39122."""
    version = compiler.split()[1]
    year, week, *rest = version.split(".")
    build = int(rest[0]) if rest else 0
    return (int(year) << 24) | (int(week) << 16) | (build & 0xFFFF)
