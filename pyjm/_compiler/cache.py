"""The disk cache. Each entry is a ZIP file, whose checksums expose any damage.

The cache only ever saves time: what cannot be read is compiled again, and what cannot be written
is not kept.
"""

import contextlib
import hashlib
import os
import tempfile
import zipfile
from pathlib import Path

from pyjm._paths import cache_folder

MAX_BYTES = 2 << 30
_BYTES_BETWEEN_TRIMS = 64 << 20
_untrimmed_bytes = _BYTES_BETWEEN_TRIMS  # so that a process's first write trims


def folder() -> Path:
    return cache_folder()


def key_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()


def holds(key: str) -> bool:
    return os.access(folder() / f"{key}.zip", os.R_OK)


def read(key: str) -> dict[str, bytes] | None:
    path = folder() / f"{key}.zip"
    try:
        with zipfile.ZipFile(path) as archive:
            entry = {name: archive.read(name) for name in archive.namelist()}
            if archive.comment != _seal(key, entry):
                return None
    except Exception:  # damage surfaces as any of a dozen types
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # trimming drops what was used longest ago
    return entry


def write(key: str, entry: dict[str, bytes]) -> None:
    global _untrimmed_bytes
    with contextlib.suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(dir=folder(), prefix=key, suffix=".part")
        try:
            with os.fdopen(descriptor, "wb") as file, zipfile.ZipFile(file, "w") as archive:
                archive.comment = _seal(key, entry)
                for member, content in entry.items():
                    archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=1)
            _untrimmed_bytes += Path(name).replace(folder() / f"{key}.zip").stat().st_size
        finally:
            Path(name).unlink(missing_ok=True)
        if _untrimmed_bytes >= _BYTES_BETWEEN_TRIMS:
            _untrimmed_bytes = 0
            trim(MAX_BYTES)


def trim(limit: int) -> None:
    entries = []
    for path in folder().glob("[0-9a-f]" * 64 + "*"):  # the folder may hold a user's files too
        with contextlib.suppress(OSError):  # another process may be trimming too
            status = path.stat()
            entries.append((status.st_mtime, status.st_size, path))
    kept = 0
    for _, size, path in sorted(entries, reverse=True):
        kept += size
        if kept > limit:
            path.unlink(missing_ok=True)


def _seal(key: str, entry: dict[str, bytes]) -> bytes:
    """ZIP checks contents only. This adds that no member is missing, and that none is another's."""
    return key_of(key, sorted(entry)).encode()
