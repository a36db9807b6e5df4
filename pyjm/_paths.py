"""Where the C++ sources are: inside the package once installed, beside it in a checkout."""

import os
from pathlib import Path

from pyjm._errors import DeviceError

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "sycl_src").is_dir() else _PACKAGE.parent
_OWN_SYCL_SRC = _ROOT / "sycl_src"


def sycl_src() -> Path:
    override = os.environ.get("PYJM_SYCL_SRC")
    if override and not Path(override, "include", "pyjm").is_dir():
        raise DeviceError(
            f"PYJM_SYCL_SRC is {override!r}, which holds no include/pyjm. Unset it, or name a copy "
            "of pyjm's sycl_src."
        )
    return Path(override).absolute() if override else _OWN_SYCL_SRC


def include_folders() -> tuple[Path, ...]:
    """The include path of every kernel that is compiled at run time."""
    return (sycl_src() / "include", sycl_src() / "kernels")


def cache_folder() -> Path:
    import platformdirs  # `import pyjm` imports this module, and should stay quick

    root = os.environ.get("PYJM_CACHE_DIR") or platformdirs.user_cache_dir("pyjm")
    try:
        return Path(root).expanduser() / "kernels"
    except RuntimeError:  # no home folder, as for a container's ad hoc user: nothing is kept
        return Path(os.devnull)


def has_space(path: Path) -> bool:
    return any(character.isspace() for character in os.path.realpath(path))
