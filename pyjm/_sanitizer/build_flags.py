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
    return [
        *[f"-I{compat_folder()}"] * dpcpp_names,
        f"-I{get_include()}",
        *([f"-DPYJM_ARCH={profile.name}"] if profile else []),
        *["-DPYJM_PORTABLE=1"] * portable,
        *["-DPYJM_CHECKS=1"] * checks,
    ]


def offset_overloads_flags() -> list[str]:
    return [f"-I{compat_folder() / 'offset_overloads'}", f"-I{get_include()}"]
