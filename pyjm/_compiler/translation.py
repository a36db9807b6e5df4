"""From source to SPIR-V, which is the same for every device. The result is cached."""

import importlib.metadata
import threading
from dataclasses import replace
from functools import cache, lru_cache

from pyjm import _paths
from pyjm._compiler import cache as disk
from pyjm._compiler import images
from pyjm._compiler.client import run_compiler
from pyjm._compiler.images import Image
from pyjm._compiler.source import Source, headers_digest, read_headers_digest
from pyjm._compiler.spirv import with_vec_type_hint
from pyjm._compiler.sycl_jit import compile_to_spirv

# Arguments are set by position, so none may be optimised away.
_OPTIONS = ("-fsycl-device-code-split=per_kernel", "-fno-sycl-dead-args-optimization")
_translating = threading.RLock()  # threads that miss together compile once


@cache
def runtime_version() -> str:
    try:
        return importlib.metadata.version("intel-sycl-rt")
    except importlib.metadata.PackageNotFoundError:  # installed by conda
        from pyjm._oneapi.libraries import FOLDER

        return f"libsycl-jit of {(FOLDER / 'libsycl-jit.so').stat().st_size} bytes"


def translate(source: Source) -> dict[str, bytes]:
    """Each entry point's SPIR-V module, by name."""
    return {name: image.spirv for name, image in translate_to_images(source).items()}


def translate_to_images(source: Source) -> dict[str, Image]:
    with _translating:
        return _translate(source, headers_digest())


def is_translated(source: Source) -> bool:
    """Whether the disk cache has an entry for it, which may yet prove damaged."""
    return disk.holds(_translation_key(source, headers_digest()))


@lru_cache(maxsize=32)
def _translate(source: Source, _headers: str) -> dict[str, Image]:
    headers = read_headers_digest()
    key = _translation_key(source, headers)
    if (files := disk.read(key)) is None:
        includes = [f"-I{folder}" for folder in _paths.include_folders()]
        options = [*_OPTIONS, *source.options, *includes]
        files = run_compiler(
            compile_to_spirv, source.text, options, list(source.instantiations), leaks=True
        )
        if headers == read_headers_digest():  # else nobody knows which version was compiled
            disk.write(key, files)
    compiled = images.from_files(files)
    if not source.vector_lanes:
        return compiled
    return {
        name: replace(image, spirv=with_vec_type_hint(image.spirv, source.vector_lanes))
        for name, image in compiled.items()
    }


def _translation_key(source: Source, headers: str) -> str:
    options = [*_OPTIONS, *source.options]
    return disk.key_of(
        "images", source.text, options, source.instantiations, headers, runtime_version()
    )


def forget_translations() -> None:
    """Empties the cache in memory."""
    _translate.cache_clear()
