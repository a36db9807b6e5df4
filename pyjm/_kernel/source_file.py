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
from pyjm._compiler.names import readable_names
from pyjm._compiler.source import LARGE_REGISTERS
from pyjm._compiler.spirv import entry_points, require_whole, required_sub_group_size
from pyjm._compiler.translation import translate_to_images
from pyjm._devices.backends import NATIVE
from pyjm._errors import CompileError
from pyjm._hardware.profiles import Family, Profile
from pyjm._kernel.preamble import INCLUDES, guess_sub_group_size
from pyjm._sanitizer.build_flags import compat_folder

# This kernel gives the compiler something to write when the file has none.
_PLACEHOLDER = "pyjm_isa_placeholder"
_MAIN_FUNCTION = re.compile(rb"\bint\s+main\s*\(")


@dataclass(frozen=True)
class Kernels:
    images: dict[str, Image]  # by symbol, and in the symbols' order
    names: dict[str, str]  # for each symbol, a name to read
    has_pyjm_functions: bool  # under DPC++'s names, as in a pyjm.Kernel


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

    def kernels(self, wanted: Sequence[str] | None = None) -> Kernels:
        """Those that `wanted` has the name or the symbol of, or else all."""
        images, has_pyjm_functions = self._images()
        if not images:
            raise ValueError(
                f"{self.path} has no kernel. Declare one as PYJM_KERNEL(1) name(...) or with the "
                "nd_range_kernel property, and name a template's with --instantiate."
            )
        names = readable_names(images)
        symbols = {name: symbol for symbol, name in names.items()} | {each: each for each in names}
        for name in wanted or ():
            if name not in symbols:
                known = ", ".join(map(repr, sorted(names.values())))
                raise ValueError(f"{self.path} has no kernel {name!r}. It has: {known}.")
        chosen = sorted(symbols[name] for name in wanted or images)
        return Kernels({symbol: images[symbol] for symbol in chosen}, names, has_pyjm_functions)

    def build(
        self, kernels: Mapping[str, Image]
    ) -> Iterator[tuple[str, KernelCode | CompileError]]:
        """Each kernel's symbol, with its machine code or the reason why it has none."""
        options = LARGE_REGISTERS if self.large_registers else ""

        @cache  # the kernels of a .spv file share one image
        def build_image(image: Image) -> dict[str, KernelCode]:
            return machine_code(replace(image, driver_options=options), self.profile.name)

        for name, image in kernels.items():
            try:
                yield name, build_image(image)[name]
            except CompileError as error:
                yield name, error

    def _images(self) -> tuple[dict[str, Image], bool]:
        """By symbol; and whether pyjm's functions had to take the place of DPC++'s."""
        content = self.path.read_bytes()  # an unreadable file is reported by its own name
        if self.path.suffix == ".spv":
            require_whole(content)
            return dict.fromkeys(entry_points(content), Image(content)), False
        # What builds by itself must reach DPC++'s own functions, with no workaround in between.
        try:
            return self._translate(self.sub_group_size or self.profile.sub_group_size), False
        except CompileError as error:
            by_itself = error
        try:
            return self._translate_as_kernel(content.decode(errors="replace")), True
        except CompileError as as_kernel:
            # The way that the source was not written for adds errors that are no mistakes.
            nearest = min(by_itself, as_kernel, key=lambda error: error.log.count("error:"))
        if not _MAIN_FUNCTION.search(content):
            raise nearest
        raise CompileError(
            f"{self.path} did not compile. Its host code has to compile too, so give the -I and -D "
            "of its own build. Or run it with SYCL_DUMP_IMAGES=1, and name a .spv file that it "
            "leaves.",
            nearest.log or str(nearest),
        )

    def _translate_as_kernel(self, text: str) -> dict[str, Image]:
        """With pyjm.Kernel's headers, and each kernel at the size that pyjm.Kernel gives it."""

        def translate(lanes: int, *options: str) -> dict[str, Image]:
            return self._translate(lanes, INCLUDES, [f"-I{compat_folder()}", *options])

        if self.sub_group_size:
            return translate(self.sub_group_size)
        guess, default = guess_sub_group_size(text, self.profile), self.profile.sub_group_size
        images = translate(guess)
        for symbol, image in images.items():
            asked = required_sub_group_size(image.spirv, symbol)
            if asked != guess:
                imposed = () if asked else (f"-fsycl-default-sub-group-size={default}",)
                images[symbol] = translate(asked or default, *imposed).get(symbol, image)
        return images

    def _translate(
        self, lanes: int, includes: Sequence[str] = (), more_options: Sequence[str] = ()
    ) -> dict[str, Image]:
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
            includes=includes,
            sub_group_size=lanes,
            options=[*more_options, *options],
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
