"""A valid call with some arguments replaced by nonsense ends in a result or a clear error."""

import traceback
import warnings
from pathlib import Path

import numpy as np
import pytest
from helpers import BF16
from hypothesis import given, settings
from hypothesis import strategies as st

import pyjm

SPARE = np.ones((40, 64), np.float32)
NONSENSE = [
    *(None, True, "", "x", "bf16", b"a", object(), {}, int, ..., slice(None), 1j),
    *(0, -1, 1, 3, 2**31, 2**63, -(2**63), 2**64 + 8, 10**400, 0.5, float("nan"), float("inf")),
    *((), (0, 0), (-8, 16), (2**63, 2), (8, 16, 1), [[1], [2]], ["a"], range(3)),
    *(np.float32(2), np.uint64(2**63), np.array(3), np.zeros(0), np.zeros((0, 0), np.float32)),
    *(
        np.zeros((4, 4), kind)
        for kind in (object, complex, "U2", "M8[s]", ">f4", "i4,i4", "V0", "g")
    ),
    *(SPARE[::-1, ::3], SPARE[0], np.broadcast_to(SPARE[0, 0], (2**20, 2**20, 2**20))),
    np.ma.masked_array(SPARE),
    np.zeros(4 * 8 * 16 + 1, np.uint8)[1:].view(np.float32).reshape(8, 16),
    np.lib.stride_tricks.as_strided(SPARE, (8, 16), (6, 2)),
]
ACCESS = dict.fromkeys(("stride", "layout", "height", "width")) | {"row_index": 0, "col_index": 0}
ACCESS |= {"checked": False, "fallback": False}
EPILOGUE = dict.fromkeys(("scale", "mask_value", "out", "out_dtype", "precision"))
PRODUCT = {"a": np.ones((4, 4), BF16), "b": np.ones((4, 4), BF16)} | EPILOGUE


def valid_calls(target):
    memory = np.ones((16, 32), np.float32)
    acc = {"use": "accumulator", "shape": (8, 16)}
    tile = pyjm.joint_matrix_load(memory, **acc, target=target)
    ones, on = np.ones(16, np.float32), {"target": target}
    scan = {"x": ones, "op": "plus", "inclusive": True, "init": None} | on
    judged = {"arch": "pvc", "row_index": 0, "col_index": 0, "checked": False} | acc
    return {
        "check": {"dtype": "fp32", "stride": 32, "address": 0, "height": 9, "width": 32} | judged,
        "check_array": {"array": memory} | judged,
        "padded_stride": {"dtype": "bf16", "cols": 5, "arch": "pvc"},
        "Target": {"device": "cpu", "arch": "pvc", "backend": "auto"},
        "empty": {"shape": (2, 3), "dtype": "bf16"} | on,
        "asarray": {"array": memory} | on,
        "pack": {"b": PRODUCT["b"]} | on,
        "unpack": {"packed": pyjm.pack(PRODUCT["b"], **on)} | on,
        "subarrays": {"x": memory, "axes": 1},
        "joint_matrix_load": {"src": memory, "dtype": None} | acc | ACCESS | on,
        "joint_matrix_store": {"tile": tile, "dest": memory} | ACCESS | on,
        "joint_matrix_fill": {"value": 1, "dtype": "fp32", "row_index": 0, "height": 4} | acc | on,
        "joint_matrix_mad": {"a": tile, "b": tile, "c": tile, "dtype": None},
        "joint_matrix_copy": {"tile": tile, "use": None, "dtype": None},
        "matmul": PRODUCT | {"bias": None, "mask": None} | on,
        "ragged_matmul": PRODUCT | {"offsets": [0, 1, 4], "b_offsets": None} | on,
        "scan": scan | {"axis": 0, "out": None},
        "group_scan": scan | {"local_range": 8, "scope": "sub_group", "sub_group_size": 16},
    }


@pytest.fixture(scope="module")
def calls(target):
    return valid_calls(target)


def attempt(name, arguments):
    try:
        with warnings.catch_warnings(action="ignore"):
            getattr(pyjm, name)(**arguments)
    except (TypeError, ValueError, MemoryError, pyjm.DeviceError) as error:
        # An error that merely escaped from somewhere would not say what to do.
        origin = traceback.extract_tb(error.__traceback__)[-1]
        is_ours = (
            origin.line.startswith("raise")
            and Path(pyjm.__file__).parent in Path(origin.filename).parents
        )
        if not (is_ours or isinstance(error, MemoryError)):
            raise


def test_each_argument_by_itself(calls):
    for name, valid in calls.items():
        for argument in valid:
            for value in NONSENSE:
                attempt(name, valid | {argument: value})


@settings(max_examples=1500)
@given(data=st.data())
def test_several_arguments_at_once(calls, data):
    name = data.draw(st.sampled_from(sorted(calls)))
    places = st.sampled_from(sorted(calls[name]))
    changes = data.draw(st.dictionaries(places, st.sampled_from(range(len(NONSENSE))), max_size=3))
    attempt(name, calls[name] | {place: NONSENSE[index] for place, index in changes.items()})
