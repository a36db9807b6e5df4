"""What is exported is kept for good. public_api.txt may gain lines, but must lose none."""

import argparse
import ast
import importlib
import inspect
import re
from pathlib import Path

import pytest

import pyjm
from pyjm._cli.main import _COMMANDS

PROMISED = Path(__file__).with_name("public_api.txt")
MANUAL = "".join(page.read_text() for page in (Path(__file__).parents[1] / "docs").glob("*.md"))
RESULTS = ("Array", "GroupScan", "Packed", "Subarrays", "Tile")  # only pyjm makes these


def parameters(function):
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return signature.replace(parameters=bare, return_annotation=signature.empty)


def members(kind):
    names = {*vars(kind), *vars(kind).get("__annotations__", ())}
    return sorted(name for name in names if not name.startswith("_"))


def interface():
    for name in pyjm.__all__:
        thing = getattr(pyjm, name)
        has_own_call = inspect.isfunction(thing) or "__init__" in vars(thing)
        yield f"{name}{parameters(thing) if has_own_call and name not in RESULTS else ''}"
        if inspect.isclass(thing):
            yield from (f"{name}.{member}" for member in members(thing))
    for command, (module, _) in _COMMANDS.items():
        parser = argparse.ArgumentParser(add_help=False)
        importlib.import_module(f"pyjm.{module}").add_arguments(parser)
        flags = [flag for action in parser._actions for flag in action.option_strings]
        yield " ".join(["pyjm", command, *flags])


@pytest.mark.device
def test_the_interface_is_the_promised_one():
    assert list(interface()) == PROMISED.read_text().splitlines()


@pytest.mark.device
def test_the_manual_names_all_of_it():
    things = [getattr(pyjm, name) for name in pyjm.__all__]
    names = [*pyjm.__all__, *(each for it in things if inspect.isclass(it) for each in members(it))]
    assert not [name for name in names if not re.search(rf"[`.(]{name}\b", MANUAL)]


def test_type_checkers_see_the_same_exports():
    """A stub exports only what it imports as `name as name`."""
    imports = ast.walk(ast.parse(Path(pyjm.__file__).with_suffix(".pyi").read_text()))
    exported = [
        node.name for node in imports if isinstance(node, ast.alias) and node.asname == node.name
    ]
    assert sorted(exported) == pyjm.__all__


def test_a_misspelt_name_is_an_error_and_dir_lists_only_the_exports():
    with pytest.raises(AttributeError, match="matmull"):
        _ = pyjm.matmull
    assert dir(pyjm) == sorted([*pyjm.__all__, "__version__"])
