import pickle

import numpy as np
import pytest
from helpers import BF16
from hypothesis import given
from hypothesis import strategies as st

import pyjm

SIZES = {"int8": 1, "uint8": 1, "bf16": 2, "fp16": 2, "tf32": 4, "fp32": 4, "int32": 4}


def errors(*args, **keywords):
    return {finding.rule for finding in pyjm.check(*args, **keywords).errors}


def warned(*args, **keywords):
    verdict = pyjm.check(*args, **keywords)
    assert verdict.ok
    return {finding.rule for finding in verdict.warnings}


def specified(stride, size):
    broken = {"stride-multiple": stride * size % 8, "stride-max": stride * size > 2**24}
    return {rule for rule, is_broken in (broken | {"stride-min": stride < 1}).items() if is_broken}


@pytest.mark.parametrize(("dtype", "size"), SIZES.items())
def test_every_residue_and_both_sides_of_the_limit(dtype, size):
    limit = 2**24 // size
    for stride in [*range(64, 81), *range(limit - 9, limit + 10)]:
        assert errors(dtype, stride) == specified(stride, size), stride


@given(
    st.sampled_from(list(SIZES)),
    st.sampled_from([31, 32, 61, 62, 63, 64, 65, 128, 20000]),
    st.sampled_from([1, -1]),
    st.integers(-70, 70),
)
def test_no_integer_wraps_into_a_legal_value(dtype, power, sign, rest):
    number = sign * 2**power + rest
    assert errors(dtype, number) == specified(number, SIZES[dtype])
    if not 0 <= number < 2**31:
        assert "bounds" in errors(dtype, 64, row_index=number)
        assert "bounds" in errors(dtype, 64, col_index=number, checked=True, height=8, width=64)
    assert "combination" in errors(dtype, 64, shape=(number, 16))


def test_a_finding_gives_the_value_the_rule_and_the_fix():
    (finding,) = pyjm.check("bf16", 1030).errors
    assert str(finding) == (
        "stride 1030 × 2 bytes = 2060, not a multiple of 8. "
        "Next legal stride: 1032; padded to 64 bytes: 1056."
    )


def test_the_fix_never_points_beyond_the_limit():
    assert "Largest legal stride: 8388608" in pyjm.check("bf16", 2**23 + 1).errors[0].fix


TILE = {"use": "a", "shape": (8, 16)}
CHECKED = {"checked": True, "height": 8}


@pytest.mark.parametrize(
    ("rule", "broken", "legal"),
    [
        ("base-alignment", {"address": 2}, {"address": 4}),
        ("column-alignment", {"col_index": 1}, {"col_index": 2}),
        ("width-multiple", CHECKED | {"width": 33}, CHECKED | {"width": 34}),
        ("stride-min", CHECKED | {"width": 66}, CHECKED | {"width": 64}),
        ("stride-min", TILE | {"stride": 12}, TILE | {"stride": 16}),
        ("bounds", TILE | {"row_index": 2, "height": 9}, TILE | {"row_index": 2, "height": 10}),
        ("bounds", {"row_index": -2}, {"row_index": 2**31 - 2}),
        ("combination", {"use": "a", "shape": (9, 16)}, TILE),
        ("combination", {"use": "a", "layout": "packed"}, {"use": "b", "layout": "packed"}),
        ("combination", {"checked": True, "arch": "dg2"}, {"checked": True, "arch": "bmg"}),
    ],
)
def test_each_error_and_its_legal_neighbour(rule, broken, legal):
    assert errors("bf16", **{"stride": 64} | broken) == {rule}
    assert errors("bf16", **{"stride": 64} | legal) == set()


ACCUMULATOR = {"dtype": "fp32", "use": "accumulator", "shape": (8, 16), "stride": 20}
ONE_ROW = ACCUMULATOR | {"shape": (1, 64), "stride": 64}


@pytest.mark.parametrize(
    ("rule", "doubtful", "sound"),
    [
        ("row-alignment", {"row_index": 1}, {"row_index": 2}),
        ("pitch-multiple", {"stride": 1044}, {"stride": 1048}),
        ("narrow-surface", {"stride": 24}, {"stride": 32}),
        ("tall-surface", CHECKED | {"height": 2**24 + 1}, CHECKED | {"height": 2**24}),
        ("checked-base-alignment", CHECKED | {"address": 32}, CHECKED | {"address": 64}),
        ("clipping", ACCUMULATOR | {"row_index": 2}, ACCUMULATOR | {"row_index": 1}),
        ("single-row-alignment", ONE_ROW | {"address": 4}, ONE_ROW | {"address": 64}),
    ],
)
def test_each_warning_and_its_quiet_neighbour(rule, doubtful, sound):
    assert warned(**{"dtype": "bf16", "stride": 64} | doubtful) == {rule}
    assert warned(**{"dtype": "bf16", "stride": 64} | sound) == set()


def test_a_tile_moved_in_whole_lines_is_never_clipped():
    assert warned("fp32", 64, use="accumulator", shape=(32, 64), address=60) == set()


def test_rules_without_an_input_are_named():
    assert {"column-alignment", "bounds", "combination"} <= set(pyjm.check("bf16", 64).unchecked)
    whole = pyjm.check("bf16", 64, row_index=0, col_index=0, height=8, width=64, **TILE)
    assert whole.unchecked == ()


def test_other_profiles_have_their_own_stride_rules():
    assert errors("bf16", 2**24 + 1, arch="dg2") == errors("int8", 33, arch="spr") == set()
    assert (
        errors("fp16", 20, arch="sm_80") == errors("fp32", 18, arch="sm_70") == {"stride-multiple"}
    )
    assert errors("fp16", 24, arch="sm_80") == errors("int8", 17, arch="sm_72") == set()
    assert errors("int8", 32, arch="sm_70") == errors("fp16", 32, arch="spr") == {"combination"}


@pytest.mark.parametrize(
    "dtype", ["BF16", "bfloat16", " bf16 ", BF16, BF16.type, np.float16, "half"]
)
@pytest.mark.parametrize("arch", ["PVC", "intel_gpu_pvc", "bmg-g21", "lnl_m"])
def test_names_as_people_type_them(dtype, arch):
    assert errors(dtype, np.int64(1030), arch=arch, layout="Row-Major") == {"stride-multiple"}


@pytest.mark.parametrize(
    ("keywords", "error", "text"),
    [
        ({"dtype": "bfl16"}, ValueError, "Did you mean 'bf16'"),
        ({"dtype": np.int16}, ValueError, "no tile holds the dtype int16"),
        ({"arch": "pcv"}, ValueError, "Did you mean 'pvc'"),
        ({"stride": 64.0}, TypeError, "stride must be an integer, not 64.0"),
        ({"stride": True}, TypeError, "stride must be an integer"),
        ({"shape": (8, 16, 16)}, ValueError, "3 entries"),
        ({"checked": "no"}, TypeError, "checked must be True or False"),
        ({"address": -4}, ValueError, "address -4"),
    ],
)
def test_bad_arguments(keywords, error, text):
    with pytest.raises(error, match=text):
        pyjm.check(**{"dtype": "bf16", "stride": 64} | keywords)


@given(st.sampled_from(list(SIZES)), st.integers(0, 2**22))
def test_a_padded_stride_is_the_next_quiet_one(dtype, cols):
    stride = pyjm.padded_stride(dtype, cols)
    assert stride * SIZES[dtype] % 64 == 0
    assert 0 <= (stride - max(cols, 1)) * SIZES[dtype] < 64
    assert warned(dtype, stride) == set()


def test_a_row_that_no_stride_holds_is_refused_and_the_error_survives_pickling():
    with pytest.raises(pyjm.RestrictionError, match="stride-max") as caught:
        pyjm.padded_stride("bf16", 2**23 + 1)
    assert pickle.loads(pickle.dumps(caught.value)).findings == caught.value.findings
