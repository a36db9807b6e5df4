"""Intel's CPU driver under another path, for an environment whose own has a space.

The driver looks for its other files beside the path that /proc/self/maps gives for it, and cuts
that path at the first space.
"""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pyjm._compiler import cache as disk
from pyjm._paths import has_space


def stand_in_for(driver: Path, in_use: Iterable[str]) -> Path:
    """`in_use` are the drivers that the environment names. With no place to use, gives `driver`."""
    for place in _places(driver.parent, in_use):
        with contextlib.suppress(OSError):
            _furnish(place, driver)
            return place / driver.name
    return driver


def _places(folder: Path, in_use: Iterable[str]) -> list[Path]:
    name = f"pyjm-driver-{disk.key_of(os.getuid(), str(folder.resolve()))[:16]}"
    # The one in use comes first, also in children, which get temporary folders of their own.
    inherited = [Path(n).parent for n in in_use if Path(n).parent.name == name]
    places = [str(disk.folder()), os.environ.get("TMPDIR") or "/tmp", "/tmp"]
    paths = [*inherited, *(Path(os.path.realpath(place), name) for place in places)]
    # The variable that names drivers is split at colons.
    return [path for path in paths if not has_space(path) and ":" not in str(path)]


def _furnish(stand_in: Path, driver: Path) -> None:
    """Makes or repairs the stand-in, which other processes may be doing too."""
    folder = driver.parent
    stand_in.mkdir(0o700, parents=True, exist_ok=True)
    status = stand_in.lstat()
    # In /tmp, anybody may have made it. A symbolic link fails the test of the mode.
    if status.st_uid != os.getuid() or status.st_mode & 0o022:
        raise PermissionError(f"others can write to {stand_in}")
    if os.statvfs(stand_in).f_flag & os.ST_NOEXEC:
        raise PermissionError(f"no library can be loaded from {stand_in}")

    present = {driver.name, *(path.name for path in stand_in.iterdir())}
    for path in folder.resolve().iterdir():
        if path.name not in present:
            with contextlib.suppress(FileExistsError):
                (stand_in / path.name).symlink_to(path)

    # The kernel reports a symbolic link's target, so the driver itself is a hard link or a copy.
    original, double = driver.resolve(), stand_in / driver.name
    if not double.exists() or _version(double) != _version(original):
        with tempfile.TemporaryDirectory(dir=stand_in) as private:
            try:
                Path(private, driver.name).hardlink_to(original)
            except OSError:
                shutil.copy2(original, Path(private, driver.name))
            Path(private, driver.name).replace(double)


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, int(status.st_mtime)
