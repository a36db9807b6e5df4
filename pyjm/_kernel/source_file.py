"""The kernels of a user's file, which holds C++ or SPIR-V, and their machine code."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pyjm._compiler import user_headers
from pyjm._compiler.images import Image
from pyjm._compiler.isa.build import machine_code
from pyjm._compiler.isa.code import KernelCode
from pyjm._compiler.source import LARGE_REGISTERS
from pyjm._compiler.spirv import entry_points, require_whole
from pyjm._devices.backends import NATIVE
from pyjm._errors import CompileError
from pyjm._hardware.profiles import Family, Profile

# This kernel gives the compiler something to write when the file has none.
_PLACEHOLDER = "pyjm_isa_placeholder"
_MAIN_FUNCTION = re.compile(rb"\bint\s+main\s*\(")


@dataclass(frozen=True)
class SourceFile:
    """A file, with the settings that it is compiled with."""

    path: Path
    profile: Profile
    macros: Sequence[str] = ()  # NAME or NAME=VALUE
    include_folders: Sequence[Path] = ()
    instantiations: Sequence[str] = ()
    sub_group_size: int | None = None
    large_registers: bool = False

    def __post_init__(self) -> None:
        if self.large_registers and self.profile.family == Family.AMX:
            raise ValueError(
                f"--large-registers is for GPUs, and {self.profile.name} is a CPU. Drop it."
            )
        if not self.path.is_file():
            raise ValueError(f"{self.path} is not a file. Name a C++ source or a .spv module.")
        for folder in self.include_folders:
            if not folder.is_dir():
                raise ValueError(f"-I {folder} is not a folder. Name one that holds headers.")

    def kernels(self, names: Sequence[str] | None = None) -> dict[str, Image]:
        """The SPIR-V of the named kernels, or else of all, in the order of their names."""
        images = self._images()
        if not images:
            raise ValueError(
                f"{self.path} has no kernel. Declare one as PYJM_KERNEL(1) name(...) or with the "
                "nd_range_kernel property, and name a template's with --instantiate."
            )
        for name in names or ():
            if name not in images:
                raise ValueError(
                    f"{self.path} has no kernel {name!r}. It has: {', '.join(images)}."
                )
        return {name: images[name] for name in sorted(names or images)}

    def build(
        self, kernels: Mapping[str, Image]
    ) -> Iterator[tuple[str, KernelCode | CompileError]]:
        """Each kernel's name, with its machine code or the reason why it has none."""
        options = LARGE_REGISTERS if self.large_registers else ""

        @cache  # the kernels of a .spv file share one image
        def build_image(image: Image) -> dict[str, KernelCode]:
            return machine_code(replace(image, driver_options=options), self.profile.name)

        for name, image in kernels.items():
            try:
                yield name, build_image(image)[name]
            except CompileError as error:
                yield name, error

    def _images(self) -> dict[str, Image]:
        content = self.path.read_bytes()  # an unreadable file is reported by its own name
        if self.path.suffix == ".spv":
            require_whole(content)
            return dict.fromkeys(entry_points(content), Image(content))
        try:
            return self._translate_cxx()
        except CompileError as error:
            if not _MAIN_FUNCTION.search(content):
                raise
            first_error = next((line for line in error.log.splitlines() if "error:" in line), "")
            raise CompileError(
                f"{self.path} is a whole program, and only free-function kernels can be compiled "
                "here. Run it with SYCL_DUMP_IMAGES=1, and name a .spv file that it leaves.",
                first_error,
            ) from None

    def _translate_cxx(self) -> dict[str, Image]:
        from pyjm._compiler.translation import translate_to_images  # loads the SYCL runtime

        path = str(self.path.absolute())
        if '"' in path or "\n" in path:
            raise ValueError(
                f"C++ cannot include {path!r}, for its quote or line break. Rename it."
            )
        options = self._compiler_options()
        include = f'#include "{path}"'
        stamp = user_headers.stamp(include, options)
        source = NATIVE.source(
            f"{include} {stamp}\nPYJM_KERNEL(1) {_PLACEHOLDER}() {{}}",
            arch=self.profile.name,
            sub_group_size=self.sub_group_size or self.profile.sub_group_size,
            options=options,
        )
        images = translate_to_images(replace(source, instantiations=tuple(self.instantiations)))
        return {name: image for name, image in images.items() if name != _PLACEHOLDER}

    def _compiler_options(self) -> list[str]:
        options = [f"-D{macro}" for macro in self.macros]
        options += [f"-I{folder.absolute()}" for folder in self.include_folders]
        if (size := self.sub_group_size) is not None:
            if size not in self.profile.sub_group_sizes:
                sizes = " or ".join(map(str, self.profile.sub_group_sizes))
                raise ValueError(
                    f"{self.profile.name} has no tiles at sub-group size {size}. Use {sizes}."
                )
            options.append(f"-fsycl-default-sub-group-size={size}")  # overrides a kernel's own
        return options
