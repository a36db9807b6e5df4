"""Finding the installed package, for a Python that was started in a checkout.

There, `import pyjm` finds the source folder first, and that has no compiled extensions. So
`__init__.py` points the package's `__path__` at the installed folder. Every module, extension and
header then comes from the one installation, as it does in pyjm's child processes.
"""

import importlib.util
import sys
from importlib.machinery import PathFinder
from pathlib import Path

_EXTENSION = "pyjm._cxx_rules"  # every build has this one


def has_extensions() -> bool:
    """True in an installed package, and in a checkout that is installed as editable."""
    return importlib.util.find_spec(_EXTENSION) is not None


def installed_package() -> Path:
    """The first folder named pyjm on `sys.path` that was built."""
    source = Path(__file__).resolve().parent
    folders = (Path(entry, "pyjm").absolute() for entry in sys.path)
    installed = next(filter(_is_built, folders), None)
    if installed is None:
        raise ImportError(
            f"{source.parent} holds pyjm's source, which is not built. Run `pip install .` there."
        )
    # The checkout's __init__.py is already running, and does the work of the installed one.
    if (source / "__init__.py").read_bytes() != (installed / "__init__.py").read_bytes():
        raise ImportError(
            f"{source.parent} holds the source of another version of pyjm than the one in "
            f"{installed}. Run `pip install .` there, or start Python in another folder."
        )
    return installed


def _is_built(folder: Path) -> bool:
    is_package = (folder / "__init__.py").is_file()
    return is_package and PathFinder.find_spec(_EXTENSION, [str(folder)]) is not None
