"""Intel's graphics compiler, fetched for one user. No wheel has it."""

from pathlib import Path

import platformdirs

from pyjm._compiler.isa import debian
from pyjm._errors import DeviceError

_PACKAGES = ("intel-ocloc", "libigc2", "libze-dev")


def default_folder() -> Path:
    return platformdirs.user_data_path("pyjm") / "ocloc"


def fetch_ocloc(folder: Path) -> Path:
    """Returns the program, which is bin/ocloc in `folder`."""
    folder = folder.absolute()
    root, launcher = folder / "root", folder / "bin/ocloc"
    if ":" in str(folder):
        raise ValueError(f"{folder} has a colon, which splits a library path. Name another folder.")
    if root.exists() and not launcher.exists():
        raise ValueError(f"{root} would be replaced, and is not pyjm's. Name an empty folder.")
    try:
        debian.unpack(_PACKAGES, root)
    except DeviceError as error:
        raise DeviceError(
            f"{error} Without Debian's archive, install intel-ocloc and libze-dev from Intel's GPU "
            "repository."
        ) from None
    programs = sorted(path for path in root.glob("usr/bin/ocloc*") if not path.is_symlink())
    if not programs:
        raise DeviceError("Debian's package intel-ocloc holds no ocloc program.")
    libraries = [root / debian.LIBRARIES, root / "usr/lib"]
    debian.write_launcher(launcher, root, programs[0], libraries=libraries)
    return launcher
