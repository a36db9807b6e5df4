"""Where pyjm's C++ headers are, and the flags that select each way to use them."""

from pathlib import Path

from pyjm import _paths
from pyjm._hardware.profiles import Profile


def get_include() -> str:
    """The folder that holds <pyjm/matrix.hpp>, for a compiler's -I."""
    return str(_paths.sycl_src() / "include")


def compat_folder() -> Path:
    """On the include path, it gives pyjm's functions DPC++'s names."""
    return _paths.sycl_src() / "compat"


def cmake_folder() -> Path:
    return _paths.sycl_src() / "cmake"


def compiler_flags(
    profile: Profile | None = None,
    *,
    portable: bool = False,
    checks: bool = False,
    dpcpp_names: bool = False,
) -> list[str]:
    flags = [f"-I{compat_folder()}"] if dpcpp_names else []
    flags.append(f"-I{get_include()}")
    if profile:
        flags.append(f"-DPYJM_ARCH={profile.name}")
    if portable:
        flags.append("-DPYJM_PORTABLE=1")
    if checks:
        flags.append("-DPYJM_CHECKS=1")
    return flags


def offset_overloads_flags() -> list[str]:
    return [f"-I{compat_folder() / 'offset_overloads'}", f"-I{get_include()}"]
