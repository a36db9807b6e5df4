"""What is exported is kept for good. public_api.txt may gain lines, but must lose none."""

import argparse
import ast
import importlib
import inspect
import re
from pathlib import Path

import pytest

import pyjm
import pytest_pyjm
from pyjm._cli.main import _COMMANDS

PROMISED = Path(__file__).with_name("public_api.txt")
MANUAL = "".join(page.read_text() for page in (Path(__file__).parents[1] / "docs").glob("*.md"))
RESULTS = ("Array", "GroupScan", "Packed", "Subarrays", "Tile")  # only pyjm makes these
RESULTS += ("ModelVerdict", "testing.Buffer", "testing.Device")


def parameters(function):
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return signature.replace(parameters=bare, return_annotation=signature.empty)


def members(kind):
    names = {*vars(kind), *vars(kind).get("__annotations__", ())}
    return sorted(name for name in names if not name.startswith("_"))


def exports():
    from pyjm import testing  # which loads the SYCL runtime

    of_testing = {f"testing.{name}": getattr(testing, name) for name in testing.__all__}
    return {name: getattr(pyjm, name) for name in pyjm.__all__} | of_testing


def interface():
    for name, thing in exports().items():
        has_own_call = inspect.isfunction(thing) or "__init__" in vars(thing)
        yield f"{name}{parameters(thing) if has_own_call and name not in RESULTS else ''}"
        if inspect.isclass(thing):
            for member in members(thing):
                is_method = inspect.isfunction(method := getattr(thing, member, None))
                yield f"{name}.{member}{parameters(method) if is_method else ''}"
    for command, (module, _) in _COMMANDS.items():
        parser = argparse.ArgumentParser(add_help=False)
        importlib.import_module(f"pyjm.{module}").add_arguments(parser)
        flags = [flag for action in parser._actions for flag in action.option_strings]
        yield " ".join(["pyjm", command, *flags])
    yield " ".join(["pytest", *(f"--pyjm-{name}" for name in pytest_pyjm._OPTIONS)])


@pytest.mark.device
def test_the_interface_is_the_promised_one():
    assert list(interface()) == PROMISED.read_text().splitlines()


@pytest.mark.device
def test_the_manual_names_all_of_it():
    names = [name.removeprefix("testing.") for name in exports()]
    names += [each for it in exports().values() if inspect.isclass(it) for each in members(it)]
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
