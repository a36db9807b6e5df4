"""A translation unit, and the digest of the headers that it may include."""

import hashlib
import time
from dataclasses import dataclass
from pathlib import Path

from pyjm import _paths

LARGE_REGISTERS = "-ze-opt-large-register-file"  # a device option: 256 a thread, not 128

_SECONDS_BETWEEN_LOOKS = 1.0


@dataclass(frozen=True)
class Source:
    text: str
    options: tuple[str, ...] = ()  # for the SYCL compiler, which passes `-Xs OPTION` to the driver
    instantiations: tuple[str, ...] = ()  # template kernels to instantiate
    # If not 0, its kernels spell out vectors of so many lanes, and the driver is to add none.
    vector_lanes: int = 0


def read_headers_digest() -> str:
    """Of names and contents, so that an edit that keeps a file's size and time still counts."""
    digest = hashlib.sha256()
    for folder in (*_paths.include_folders(), _paths.sycl_src() / "compat"):
        for path in sorted(folder.rglob("*.hpp")):
            content = path.read_bytes()
            digest.update(f"{path.relative_to(folder)} {len(content)}\n".encode() + content)
    return digest.hexdigest()


_last_look: tuple[float, Path | None, str] = (0.0, None, "")


def headers_digest() -> str:
    """Reading the headers costs more than a small kernel, so it is done once a second at most."""
    global _last_look
    when, folder, digest = _last_look
    if time.monotonic() - when > _SECONDS_BETWEEN_LOOKS or folder != _paths.sycl_src():
        digest = read_headers_digest()
        _last_look = (time.monotonic(), _paths.sycl_src(), digest)
    return digest
