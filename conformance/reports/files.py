"""Reading what people saved, and writing so that no reader sees half a file."""

import codecs
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def read_text(path: Path, kind: str) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise OSError(f"cannot read {path}: {error.strerror}. It should be {kind}.") from None
    # PowerShell's `>` writes UTF-16.
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{path} is damaged, or is not {kind}: byte {error.start} is not UTF-8. "
            "Save it as UTF-8."
        ) from None


def require_writable(outputs: Iterable[Path | None], inputs: Iterable[Path | None] = ()) -> None:
    """Refuses now what would otherwise fail, or destroy a file, at the end of a long run."""
    taken = {_real(path) for path in inputs if path}
    for path in filter(None, outputs):
        real = _real(path)
        if real in taken:
            raise ValueError(f"{path} is named twice. Give each file a name of its own.")
        taken.add(real)
        if real.is_dir():
            raise ValueError(f"cannot write {path}: it is a folder. Name a file.")
        if is_stream(path):
            continue
        folder = next(parent for parent in real.parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
            raise ValueError(f"cannot write {path}: {folder} is not a writable folder.")


def _real(path: Path) -> Path:
    real = Path(os.path.realpath(path))
    if any(step.is_symlink() for step in (real, *real.parents)) and not path.exists():
        raise ValueError(f"{path} leads into a loop of symbolic links. Name another file.")
    return real


def is_stream(path: Path) -> bool:
    """True for /dev/stdout and the like, which must be written once and never replaced."""
    return path.exists() and (not path.is_file() or path.parent.match("/dev"))


def write_atomically(path: Path, text: str) -> None:
    data = text.encode(errors="backslashreplace")
    if is_stream(path):
        with path.open("ab") as stream:
            stream.write(data)
        return
    real = _real(path)
    draft = real.with_name(f".{real.name}.{os.getpid()}.tmp")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())  # a bad driver can take the machine down
        draft.replace(real)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
