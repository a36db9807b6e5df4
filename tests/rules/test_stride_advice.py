"""Following a finding's advice must not lead to the next finding."""

import re
from itertools import count

import pytest

import pyjm

TILE = {"use": "accumulator", "shape": (8, 16), "row_index": 2, "col_index": 0, "address": 40}
ADVICE = re.compile(
    r"(?:no warning:|Use stride|to a stride of|legal stride:(?!.*no warning)) (\d+)"
)


@pytest.mark.parametrize(
    ("dtype", "keywords"), [("bf16", {}), ("int8", {}), ("fp32", {}), ("fp32", TILE)]
)
def test_the_first_stride_with_no_finding_is_named(dtype, keywords):
    def findings(stride):
        verdict = pyjm.check(dtype, stride, **keywords)
        return [*verdict.errors, *verdict.warnings]

    for stride in (*range(-1, 70), 50257):
        first_clean = next(each for each in count(stride) if not findings(each))
        for finding in findings(stride):
            if finding.rule != "clipping":  # whose advice also moves the matrix
                assert int(ADVICE.search(finding.fix)[1]) == first_clean, (stride, finding)
            for padded in re.findall(r"padded to 64 bytes: (\d+)", finding.fix):
                assert not findings(int(padded))


def test_a_warning_that_no_stride_cures_does_not_move_the_advice():
    (finding,) = pyjm.check("bf16", 2**23 - 7, address=4, checked=True).errors
    assert f"first with no warning: {2**23};" in finding.fix
