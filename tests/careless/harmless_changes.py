"""The replacements after which a call is still a good one. pyjm may not refuse these."""

import numpy as np
from careless_values import DISGUISES, SCALAR_DISGUISES

_DENSE = {"Fortran", "a subclass"}
_STRIDED = _DENSE | {"reversed", "stepped", "misaligned", "fractional strides"}
_ONLY_TO_READ = {"read-only", "broadcast", "overlapping"}
_OUTPUT = _STRIDED | {"byte-swapped"}
_INPUT = _OUTPUT | _ONLY_TO_READ
_OFFSETS = _INPUT - {"broadcast"} | {"a list"}  # a broadcast one no longer rises
_PRODUCT = dict.fromkeys(("a", "b", "bias", "mask"), _INPUT) | {"out": _OUTPUT}

# Every array argument has an entry, so that a new one cannot be left out.
ARRAY_FORMS = {
    "check_array": {"array": _STRIDED | _ONLY_TO_READ | {"one more axis"}},
    "asarray": {"array": _INPUT | {"one more axis", "a list"}},
    "pack": {"b": _INPUT | {"one more axis"}},
    "subarrays": {"x": _INPUT - {"fractional strides"} | {"one more axis"}},
    "joint_matrix_load": {"src": _DENSE | {"read-only"}},
    "joint_matrix_load, fallback": {"src": _STRIDED | _ONLY_TO_READ},
    "joint_matrix_store": {"dest": _DENSE},
    "joint_matrix_store, fallback": {"dest": _STRIDED},
    "matmul": _PRODUCT,
    "ragged_matmul": _PRODUCT | {"offsets": _OFFSETS, "b_offsets": _OFFSETS},
    "ragged_matmul, depth_offsets": dict.fromkeys(("a", "b", "scale", "bias", "mask"), _INPUT)
    | {"offsets": _OFFSETS, "depth_offsets": _OFFSETS, "like": DISGUISES.keys() - {"a list"}},
    "scan": {"x": _INPUT, "out": _OUTPUT},
    "group_scan": {"x": _INPUT},
    "Kernel, called": {"x": _STRIDED, "y": _STRIDED | _ONLY_TO_READ},
}


def harmless_changes(call_name, argument, valid):
    if isinstance(valid, np.ndarray):
        return ARRAY_FORMS[call_name][argument] | SCALAR_DISGUISES.keys()
    return DISGUISES.keys() | SCALAR_DISGUISES.keys()  # an array's disguise leaves it as it is
