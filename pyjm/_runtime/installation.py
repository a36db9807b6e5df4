"""Finding Intel's runtime wheels. This runs on `import pyjm`, so it loads nothing."""

import contextlib
import importlib.util
import os
from functools import cache
from pathlib import Path

_DRIVER = "libintelocl.so"


@cache
def library_folder() -> Path | None:
    """The wheels put their libraries in <prefix>/lib, which is where dpctl looks too."""
    spec = importlib.util.find_spec("dpctl")
    if spec is None or spec.origin is None:
        return None
    package = Path(spec.origin).parent
    # The second is where `pip install --target` puts them.
    folders = (package.parent.parent.parent, package.parent / "lib")
    return next((folder for folder in folders if (folder / "libsycl.so").exists()), None)


def cpu_driver() -> Path | None:
    """The file to load Intel's CPU driver from, if it is installed.

    The driver looks for its other files beside the path that /proc/self/maps gives for it, and cuts
    that path at the first space. From such a folder it must be loaded through a stand-in.
    """
    folder = library_folder()
    if folder is None or not (folder / _DRIVER).exists():
        return None
    if has_space(folder):
        for stand_in in _possible_stand_ins(folder):
            with contextlib.suppress(OSError):
                _furnish(stand_in, folder)
                return stand_in / _DRIVER
    return folder / _DRIVER


def expose_cpu_device() -> None:
    """The wheel's own ICD file holds a wrong path. This variable adds to the system's drivers."""
    if driver := cpu_driver():
        # Two builds of the CPU driver cannot share a process: their libraries have the same names.
        others = [n for n in _named_drivers() if not Path(n).name.startswith("libintelocl")]
        os.environ["OCL_ICD_FILENAMES"] = ":".join([str(driver), *others])


def has_space(path: Path) -> bool:
    return any(character.isspace() for character in os.path.realpath(path))


def _named_drivers() -> list[str]:
    return [name for name in os.environ.get("OCL_ICD_FILENAMES", "").split(":") if name]


def _possible_stand_ins(folder: Path) -> list[Path]:
    from pyjm._runtime import cache as disk

    name = f"pyjm-driver-{disk.key_of(os.getuid(), str(folder.resolve()))[:16]}"
    # The one in use comes first, also in children, which get temporary folders of their own.
    inherited = [Path(n).parent for n in _named_drivers() if Path(n).parent.name == name]
    places = [str(disk.folder()), os.environ.get("TMPDIR") or "/tmp", "/tmp"]
    paths = [*inherited, *(Path(os.path.realpath(place), name) for place in places)]
    # The variable that names drivers is split at colons.
    return [path for path in paths if not has_space(path) and ":" not in str(path)]


def _furnish(stand_in: Path, folder: Path) -> None:
    """Makes or repairs the stand-in, which other processes may be doing too."""
    import shutil
    import tempfile

    stand_in.mkdir(0o700, parents=True, exist_ok=True)
    status = stand_in.lstat()
    # In /tmp, anybody may have made it. A symbolic link fails the test of the mode.
    if status.st_uid != os.getuid() or status.st_mode & 0o022:
        raise PermissionError(f"others can write to {stand_in}")
    if os.statvfs(stand_in).f_flag & os.ST_NOEXEC:
        raise PermissionError(f"no library can be loaded from {stand_in}")

    present = {_DRIVER, *(path.name for path in stand_in.iterdir())}
    for path in folder.resolve().iterdir():
        if path.name not in present:
            with contextlib.suppress(FileExistsError):
                (stand_in / path.name).symlink_to(path)

    # The kernel reports a symbolic link's target, so the driver itself is a hard link or a copy.
    original, double = (folder / _DRIVER).resolve(), stand_in / _DRIVER
    if not double.exists() or _version(double) != _version(original):
        with tempfile.TemporaryDirectory(dir=stand_in) as private:
            try:
                Path(private, _DRIVER).hardlink_to(original)
            except OSError:
                shutil.copy2(original, Path(private, _DRIVER))
            Path(private, _DRIVER).replace(double)


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, int(status.st_mtime)
