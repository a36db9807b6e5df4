"""Writing a case's folder without losing anything that a user has put or edited there."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

# The digests of the files that the last dump wrote. Only those may be replaced or removed.
_MANIFEST = ".pyjm-dump"


def require_folder(path: Path, reports: Iterable[Path | None] = ()) -> None:
    """Refuses now what would otherwise fail at the end of a long run. It creates nothing."""
    real = Path(os.path.realpath(path))
    for report in filter(None, reports):
        if real.is_relative_to(os.path.realpath(report)):
            raise ValueError(f"--dump {path} needs {report} as a folder. Give each its own name.")
    try:
        nearest = next(step for step in (real, *real.parents) if _exists(step))
    except OSError as error:
        raise ValueError(f"cannot dump into {path}: {error.strerror}. Name another.") from None
    if not nearest.is_dir():
        raise ValueError(f"cannot dump into {path}: {nearest} is not a folder. Name a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise ValueError(f"cannot dump into {path}: {nearest} is not writable. Name another.")


def _exists(path: Path) -> bool:
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def write_folder(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Returns the new names of the user's files that were in the way."""
    Path(os.path.realpath(folder)).mkdir(parents=True, exist_ok=True)
    ours: set[str] = set()
    with suppress(OSError):
        ours = set((folder / _MANIFEST).read_text(errors="replace").splitlines())
    ours |= {_entry(name, content) for name, content in files.items()}
    kept = []
    for path in list(folder.iterdir()):
        may_be_ours = any(entry.endswith(f" {path.name}") for entry in ours)
        is_plain = may_be_ours and path.is_file() and not path.is_symlink()
        if is_plain and _entry(path.name, path.read_bytes()) in ours:
            path.unlink()  # an older dump's listing must not stand beside this one's report
        elif path.name in files:
            kept.append(path.rename(_free_name(path)))
    for name, content in files.items():
        (folder / name).write_bytes(content)
    (folder / _MANIFEST).write_text("".join(f"{_entry(*file)}\n" for file in files.items()))
    return kept


def _entry(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()}  {name}"


def _free_name(path: Path) -> Path:
    names = (path.with_name(f"{path.stem}.edited-{number}{path.suffix}") for number in count(1))
    return next(name for name in names if not _exists(name))
