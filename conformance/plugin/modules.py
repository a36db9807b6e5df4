"""Importing test modules: the suite's, or a user's own files."""

import importlib
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import pytest

SUITE_FOLDER = Path(__file__).resolve().parents[1]


def suite_modules(package: str = "pyjm.conformance") -> list[ModuleType]:
    """In a checkout, pytest imports the same files as the package `conformance`."""
    names = sorted(path.stem for path in SUITE_FOLDER.glob("test_*.py"))
    return [importlib.import_module(f"{package}.{name}") for name in names]


def file_of(module: ModuleType) -> Path:
    return Path(module.__file__ or "").resolve()


def modules_to_run(files: Sequence[str]) -> list[ModuleType]:
    """With no files, it is the suite that runs."""
    return list(dict.fromkeys(map(_import_file, files))) or suite_modules()


def _import_file(name: str) -> ModuleType:
    """Imports it as pytest will in the workers, so that it finds its neighbours in the same way."""
    path = Path(name).resolve()
    if not path.is_file():
        raise ValueError(f"{name} is no file. Name a Python file of cases, or select with -k.")
    if path.suffix != ".py" or "." in path.stem:
        raise ValueError(f"{name} cannot be imported. Its name must have one dot, before `py`.")
    if path.parent == SUITE_FOLDER:  # its modules share their sweeps, so none stands alone
        raise ValueError(f"{name} is a part of the suite. Select its cases with --rule or -k.")
    root, parts = path.parent, [path.stem]
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, parts = root.parent, [root.name, *parts]
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))
    try:
        module = importlib.import_module(".".join(parts))
    except (Exception, SystemExit, pytest.skip.Exception) as error:
        raise ValueError(f"{name} cannot be imported: {describe_error(error, path)}") from None
    if getattr(module, "__file__", None) is None or file_of(module) != path:
        raise ValueError(f"{name} has the name of another module, {module}. Rename the file.")
    return module


def describe_error(error: BaseException, path: Path) -> str:
    """With the last line of the user's file that it came through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename).resolve() == path]
    return f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")
