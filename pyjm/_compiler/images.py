"""A device image: one SPIR-V module, and what its source asks of the driver that builds it."""

import json
from dataclasses import asdict, dataclass, replace

from pyjm._compiler.spirv import annotations, entry_points

_GRF_SIZES = {"num-thread-per-eu 0": 0, "num-thread-per-eu 4": 256, "num-thread-per-eu 8": 128}


@dataclass(frozen=True)
class Image:
    """The defaults are those of an ordinary kernel, compiled with no flags."""

    spirv: bytes
    grf_size: int | None = None  # the kernel property: registers for each thread, 0 for automatic
    opt_level: int | None = 2
    is_esimd: bool = False
    driver_options: str = ""  # from -Xs


def by_kernel(image: Image) -> dict[str, Image]:
    """Kernels that share a module get one grf_size between them, so each one's own is restored."""
    names = entry_points(image.spirv)
    if len(names) == 1 or image.grf_size is None:
        return dict.fromkeys(names, image)
    sizes = {name: _annotated_grf_size(image.spirv, name) for name in names}
    if image.grf_size not in sizes.values():  # a size that has no annotation
        return dict.fromkeys(names, image)
    return {name: replace(image, grf_size=size) for name, size in sizes.items()}


def _annotated_grf_size(spirv: bytes, name: str) -> int | None:
    return next((_GRF_SIZES[text] for text in annotations(spirv, name) if text in _GRF_SIZES), None)


def to_files(images: dict[str, Image]) -> dict[str, bytes]:
    """As the disk cache holds them."""
    files = {}
    for name, image in images.items():
        properties = asdict(image)
        files[f"{name}.spv"] = properties.pop("spirv")
        files[f"{name}.json"] = json.dumps(properties).encode()
    return files


def from_files(files: dict[str, bytes]) -> dict[str, Image]:
    names = [file.removesuffix(".spv") for file in files if file.endswith(".spv")]
    return {
        name: Image(files[f"{name}.spv"], **json.loads(files[f"{name}.json"])) for name in names
    }
