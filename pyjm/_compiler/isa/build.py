"""From SPIR-V to machine code, by the compiler that a profile needs."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pyjm._compiler.driver_options import Driver, driver_options
from pyjm._compiler.images import Image
from pyjm._compiler.isa import amx, ocloc
from pyjm._compiler.isa.code import KernelCode
from pyjm._compiler.spirv import KERNEL_PREFIX, entry_points, unresolved_imports
from pyjm._errors import CompileError
from pyjm._hardware.profiles import Family, Profile, profile_named


def _intel_profile(arch: str) -> Profile:
    profile = profile_named(arch)
    if profile.family == Family.NVIDIA:
        raise ValueError(
            f"pyjm makes no machine code for {profile.name}. Name an Intel architecture, such as "
            "pvc, bmg, dg2 or spr."
        )
    return profile


def compiler_version(arch: str) -> str:
    """Raises DeviceError, saying what to install, if the compiler is missing or too old."""
    profile = _intel_profile(arch)
    return amx.version(profile) if profile.family == Family.AMX else ocloc.version(profile)


def machine_code(
    image: Image | bytes, arch: str, flags: Sequence[str] = ()
) -> dict[str, KernelCode]:
    """Each kernel of the module, by name, as the driver would build it for a SYCL program.

    Bare SPIR-V counts as an ordinary kernel. `flags` are those that it was compiled with.
    """
    profile = _intel_profile(arch)
    image = Image(image) if isinstance(image, bytes) else image
    spirv, is_gpu = image.spirv, profile.family == Family.XMX
    driver = Driver(is_gpu, is_pvc=profile.name == "pvc", is_level_zero=is_gpu)
    options = driver_options(image, flags, driver)
    compiler_version(arch)
    # ocloc turns these into calls to nothing, and may still report success.
    if missing := unresolved_imports(spirv):
        raise CompileError(f"the module calls {', '.join(missing)}, which it does not define.")
    with tempfile.TemporaryDirectory(prefix="pyjm-") as folder:
        module = Path(folder, "kernel.spv")
        module.write_bytes(spirv)
        build = ocloc.build if is_gpu else amx.build
        functions = build(module, profile, options)
    by_name = {code.name.removeprefix(KERNEL_PREFIX): code for code in functions}
    kernels = entry_points(spirv)
    if lost := [name for name in kernels if name not in by_name]:
        raise CompileError(f"the compiler reported success, but left no code for {lost[0]}.")
    return {name: replace(by_name[name], name=name) for name in kernels}
