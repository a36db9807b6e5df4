"""A full disk, which compilers report as a crash or not at all."""

import errno
import os
import tempfile
from pathlib import Path
from typing import TypeGuard

from pyjm._errors import DiskFullError


def require_disk_space(folder: Path) -> None:
    """Raises OSError if the disk is full."""
    (folder / "free-space-probe").write_bytes(bytes(4096))


def is_disk_full(error: BaseException) -> TypeGuard[OSError]:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def disk_full_error(error: OSError) -> DiskFullError:
    place = tempfile.tempdir or os.environ.get("TMPDIR") or "/tmp"
    return DiskFullError(
        f"the compiler cannot write its temporary files in {place}: {error.strerror}. Make room "
        "there, or set TMPDIR to another folder."
    )
