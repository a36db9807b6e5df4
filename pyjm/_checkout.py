"""Python started in a checkout finds the source folder first, and that has no extensions."""

import importlib.util
import sys
from importlib.machinery import PathFinder
from pathlib import Path


def defer_to_installed_package() -> None:
    """Replaces the half-imported source package with the installed one."""
    if importlib.util.find_spec("pyjm._cxx_rules") is not None:
        return
    checkout = Path(__file__).resolve().parent.parent
    spec = PathFinder.find_spec("pyjm", [p for p in sys.path if Path(p).resolve() != checkout])
    if spec is None or spec.loader is None:
        raise ImportError(
            f"{checkout} holds pyjm's source, which is not built. Run `pip install .` there."
        )
    for name in [name for name in sys.modules if name.startswith("pyjm.")]:
        del sys.modules[name]
    sys.modules["pyjm"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["pyjm"])
