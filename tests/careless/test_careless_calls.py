"""A valid call with some arguments replaced gives the right answer, or a clear error.

After a harmless replacement, only the right answer will do.
"""

import inspect
import traceback
import warnings
from pathlib import Path

import numpy as np
import pytest
from careless_calls import is_modest_array, public_calls
from careless_values import REPLACEMENTS
from harmless_changes import ARRAY_FORMS, harmless_changes
from hypothesis import given, settings
from hypothesis import strategies as st

import pyjm

LONGEST_MESSAGE = 1500


@pytest.fixture(scope="module")
def calls(target):
    return public_calls(target)


def require_clear(error):
    """An error that merely escaped from somewhere would not say what to do."""
    origin = traceback.extract_tb(error.__traceback__)[-1]
    in_pyjm = Path(pyjm.__file__).parent in Path(origin.filename).parents
    is_ours = in_pyjm and origin.line.startswith("raise") and "set_int_max" not in str(error)
    if not (is_ours or isinstance(error, MemoryError)) or len(str(error)) > LONGEST_MESSAGE:
        raise error


def attempt(calls, call_name, changes):
    call = calls[call_name]
    arguments = call.arguments()
    is_good = all(
        how in harmless_changes(call_name, name, arguments[name]) for name, how in changes.items()
    )
    arguments |= {name: REPLACEMENTS[how](arguments[name]) for name, how in changes.items()}
    before = {name: np.copy(value) for name, value in arguments.items() if is_modest_array(value)}
    with warnings.catch_warnings(action="ignore"):
        try:
            result = call.function(**arguments)
        except (TypeError, ValueError, IndexError, MemoryError, pyjm.DeviceError) as error:
            if is_good:
                raise AssertionError(f"a good call was refused: {error}") from error
            require_clear(error)
            for name, values in before.items():
                assert arguments[name].tobytes() == values.tobytes(), f"{name} was written"
        else:
            call.judge(result, **arguments | before)


def test_every_public_function_is_tried(calls):
    functions = {name for name in pyjm.__all__ if inspect.isfunction(getattr(pyjm, name))}
    # The first takes nothing, and the others work only inside a kernel.
    assert functions - calls.keys() == {"get_include", "program_id", "coordinates"}
    for name in calls:
        attempt(calls, name, {})


def test_every_harmless_change_is_tried(calls):
    for name, arguments in ARRAY_FORMS.items():
        assert arguments.keys() <= calls[name].arguments().keys()
        assert set().union(*arguments.values()) <= REPLACEMENTS.keys()


def test_each_argument_by_itself(calls):
    faults = []
    for name, call in calls.items():
        for argument in call.arguments():
            for how in REPLACEMENTS:
                try:
                    attempt(calls, name, {argument: how})
                except Exception as error:
                    faults.append(f"{name}, {argument} as {how}: {error!r:.200}")
    assert not faults, "\n".join(faults)


@settings(max_examples=2000)
@given(data=st.data())
def test_several_arguments_at_once(calls, data):
    name = data.draw(st.sampled_from(sorted(calls)))
    arguments = st.sampled_from(sorted(calls[name].arguments()))
    replacements = st.sampled_from(list(REPLACEMENTS)[::-1])  # the disguises are favoured
    changes = data.draw(st.dictionaries(arguments, replacements, min_size=1, max_size=3))
    attempt(calls, name, changes)


def test_the_valid_calls_of_the_checkers_are_judged_legal(calls):
    """They refuse by their verdict, and not by an error."""
    for name in ("check", "check_array"):
        assert calls[name].function(**calls[name].arguments()).errors == ()


@pytest.mark.parametrize("name", ["Array", "Packed", "Tile"])
@pytest.mark.device
def test_a_result_type_cannot_be_made_around_any_memory(name):
    with pytest.raises(TypeError, match=f"make an? {name} with pyjm"):
        getattr(pyjm, name)(np.zeros((2, 8), np.int8)[:, ::-1])
