"""Loading Intel's CPU driver when the path of its folder has a space.

The driver (as of 2026.2) finds its other files by reading its own path from /proc/self/maps. It
cuts that path at the first space, so from "/home/a b/lib" it searches "/home", and no context can
be created. pyjm therefore gives it a second folder, whose path has no space. That folder holds a
hard link to the driver, and symbolic links to the rest. Only where a hard link is impossible, as on
another file system, are the driver's 100 MB copied.

Nothing plainer works:

- A symbolic link to the driver or its folder does not, since /proc/self/maps shows the target.
- No environment variable or setting of cl.cfg names the folder. LD_LIBRARY_PATH has no effect,
  because the files are opened by full path, and neither has OVERRIDE_OCL_LIBRARY_DIR.
- A small library that forwards to the driver would not, since the driver looks up the mapping of
  its own code. One that replaced the C library's `fopen` would need LD_PRELOAD, which has to be
  set before Python starts.
"""

import contextlib
import hashlib
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pyjm._paths import cache_folder, has_space


def driver_without_spaces(driver: Path, drivers_in_use: Iterable[str]) -> Path:
    """The same driver in a folder whose path has no space, or `driver` if none can be made."""
    for folder in _candidate_folders(driver, drivers_in_use):
        with contextlib.suppress(OSError):
            # Other processes may be taking these steps too, so each one can be repeated.
            _make_private_folder(folder)
            _link_other_files(driver, folder)
            _link_or_copy_driver(driver, folder)
            return folder / driver.name
    return driver


def _candidate_folders(driver: Path, drivers_in_use: Iterable[str]) -> list[Path]:
    name = _folder_name(driver)
    # The one in use comes first, also in children, which get temporary folders of their own.
    folders = [Path(path).parent for path in drivers_in_use if Path(path).parent.name == name]
    for parent in (cache_folder(), os.environ.get("TMPDIR") or "/tmp", "/tmp"):
        folders.append(Path(os.path.realpath(parent), name))
    # The variable that names drivers is split at colons.
    return [folder for folder in folders if not has_space(folder) and ":" not in str(folder)]


def _folder_name(driver: Path) -> str:
    """Each user has one folder for each installation."""
    identity = repr((os.getuid(), str(driver.parent.resolve())))
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()
    return f"pyjm-driver-{digest[:16]}"


def _make_private_folder(folder: Path) -> None:
    folder.mkdir(0o700, parents=True, exist_ok=True)
    status = folder.lstat()
    # In /tmp, anybody may have made it. A symbolic link's mode lets all write, so it is refused.
    if status.st_uid != os.getuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise PermissionError(f"others can write to {folder}")
    if os.statvfs(folder).f_flag & os.ST_NOEXEC:
        raise PermissionError(f"no library can be loaded from {folder}")


def _link_other_files(driver: Path, folder: Path) -> None:
    present = {path.name for path in folder.iterdir()}
    for path in driver.parent.resolve().iterdir():
        if path.name != driver.name and path.name not in present:
            with contextlib.suppress(FileExistsError):
                (folder / path.name).symlink_to(path)


def _link_or_copy_driver(driver: Path, folder: Path) -> None:
    original, destination = driver.resolve(), folder / driver.name
    if destination.exists() and _size_and_time(destination) == _size_and_time(original):
        return
    # It gets its name in one step, so that no process loads half a copy.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        unfinished = Path(scratch, driver.name)
        try:
            unfinished.hardlink_to(original)
        except OSError:
            shutil.copy2(original, unfinished)
        unfinished.replace(destination)


def _size_and_time(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, int(status.st_mtime)
